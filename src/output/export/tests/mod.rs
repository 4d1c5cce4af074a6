mod uvtt;

use serde_json::Value;

use super::*;
use crate::generate::DungeonRequest;
use crate::model::dungeon::DoorKind;
use crate::testing::{CONTENT, half_played, make};
use crate::util::text::pattern;

fn order(format: Format) -> Order {
    Order {
        style: Style::Print,
        ..Order::whole(format, "test".into())
    }
}

fn small() -> (Dungeon, Run) {
    half_played(
        &DungeonRequest {
            seed: Some("small".into()),
            rooms: Some(4),
            floors: Some(2),
            ..DungeonRequest::default()
        },
        1,
    )
}

#[test]
fn a_file_over_the_limit_is_scaled_down_with_a_word() {
    let (dungeon, run) = small();
    for format in [Format::Png, Format::Uvtt, Format::Pdf] {
        let full = export(&CONTENT, &dungeon, &run, &order(format))
            .unwrap()
            .files[0]
            .bytes
            .len();
        let shrunk = export(
            &CONTENT,
            &dungeon,
            &run,
            &Order {
                size_limit: full * 2 / 3,
                ..order(format)
            },
        )
        .unwrap();
        assert!(
            shrunk
                .files
                .iter()
                .all(|file| file.bytes.len() <= full * 2 / 3),
            "{format}"
        );
        assert!(shrunk.remarks[0].contains("scaled down"));
    }
    let packed = export(
        &CONTENT,
        &dungeon,
        &run,
        &Order {
            size_limit: 20_000,
            ..order(Format::Json)
        },
    )
    .unwrap();
    assert!(
        packed.files[0].name == "test.json.gz"
            && packed.files[0].bytes.len() <= 20_000
            && packed.remarks.len() == 1
    );
}

#[test]
fn markdown_carries_edits_and_notes_as_text() {
    let (mut dungeon, run) = small();
    dungeon.name = "<b>[x](y)</b> #tag".into();
    dungeon.room_mut(2).unwrap().description = "# One\n1. two".into();
    let files = export(&CONTENT, &dungeon, &run, &order(Format::Markdown))
        .unwrap()
        .files;
    let key = String::from_utf8(files[0].bytes.clone()).unwrap();
    for expected in [
        "# \\<b\\>\\[x\\](y)\\</b\\> \\#tag\n",
        "\n>\n> 1\\. two\n",
        " \\# One\n",
        "- **Note:** A \\*note\\* on [room 1](#1-",
        ").\n- **Note:** À suivre.\n",
        "(test-floor-2.png)",
    ] {
        assert!(key.contains(expected), "{expected}");
    }
    assert_eq!(files[2].name, "test-floor-2.png");
}

#[test]
fn every_link_in_markdown_leads_to_a_heading_or_a_file_that_comes_with_it() {
    let (dungeon, run) = small();
    let files = export(&CONTENT, &dungeon, &run, &order(Format::Markdown))
        .unwrap()
        .files;
    let key = String::from_utf8(files[0].bytes.clone()).unwrap();
    let headings = key.lines().filter_map(|line| line.strip_prefix("### "));
    let anchors = headings.map(|heading| {
        format!(
            "#{}",
            heading
                .to_lowercase()
                .replace(' ', "-")
                .replace(['.', '\'', ','], "")
        )
    });
    let known: Vec<String> = anchors
        .chain(files.iter().map(|file| file.name.clone()))
        .collect();
    let targets: Vec<String> = pattern!(r"\]\(([^)]+)\)")
        .captures_iter(&key)
        .map(|link| link[1].to_owned())
        .collect();
    assert_eq!(targets.iter().find(|target| !known.contains(target)), None);
    assert!((1..=8).all(|room| targets.contains(&format!("test-room-{room}.png"))));
    assert!((1..=8).all(|room| {
        targets
            .iter()
            .any(|target| target.starts_with(&format!("#{room}-")))
    }));

    let few = export(
        &CONTENT,
        &dungeon,
        &run,
        &Order {
            most_files: 5,
            ..order(Format::Markdown)
        },
    )
    .unwrap()
    .files;
    assert_eq!(
        zip::ZipArchive::new(std::io::Cursor::new(&few[3].bytes))
            .unwrap()
            .len(),
        8
    );
}

#[test]
fn long_notes_run_on_over_more_pages() {
    let (mut dungeon, run) = small();
    let pages = |dungeon: &Dungeon| -> usize {
        let pdf = export(&CONTENT, dungeon, &run, &order(Format::Pdf))
            .unwrap()
            .files
            .remove(0)
            .bytes;
        String::from_utf8_lossy(&pdf).matches("/MediaBox").count()
    };
    let before = pages(&dungeon);
    dungeon.room_mut(1).unwrap().notes = format!("{}\n", "The cook lies. ".repeat(14)).repeat(95);
    assert!(pages(&dungeon) >= before + 3);
}

#[test]
fn tiles_are_the_same_whatever_secrets_their_rooms_hold() {
    let dungeon = make(
        "tiles",
        DungeonRequest {
            rooms: Some(6),
            ..DungeonRequest::default()
        },
    );
    let mut bare = dungeon.clone();
    for number in 1..=6 {
        let room = bare.room_mut(number).unwrap();
        (room.monsters, room.traps, room.treasure, room.notes) = Default::default();
    }
    let doors = bare.floors[0].doors.iter_mut();
    doors
        .filter(|door| door.kind == DoorKind::Locked)
        .for_each(|door| door.kind = DoorKind::Door);
    let tiles = |dungeon| {
        export(&CONTENT, dungeon, &Run::default(), &order(Format::Tiles))
            .unwrap()
            .files
            .remove(0)
            .bytes
    };
    assert!(bare != dungeon && tiles(&bare) == tiles(&dungeon));
}

#[test]
fn a_foundry_macro_holds_text_as_text_and_is_split_by_floor_when_too_large() {
    let (mut dungeon, run) = small();
    dungeon.room_mut(1).unwrap().notes = "<img src=x> `${y}` @UUID[z]".into();
    let whole = export(&CONTENT, &dungeon, &run, &order(Format::Foundry))
        .unwrap()
        .files;
    let data = |file: &ExportFile| -> Value {
        let script = serde_json::from_slice::<Value>(&file.bytes).unwrap()["command"].take();
        let first_line = script.as_str().unwrap().lines().next().unwrap();
        serde_json::from_str(
            first_line
                .trim_start_matches("const dungeon = ")
                .trim_end_matches(';'),
        )
        .unwrap()
    };
    let pages = data(&whole[0])["pages"].to_string();
    assert!(
        pages.contains("&lt;img src=x&gt;")
            && !pages.contains("<img src=x")
            && !pages.contains("@UUID[z]")
    );
    assert_eq!(
        (
            whole.len(),
            data(&whole[0])["scenes"].as_array().unwrap().len()
        ),
        (1, 2)
    );

    let size_limit = whole[0].bytes.len() - 1;
    let split = export(
        &CONTENT,
        &dungeon,
        &run,
        &Order {
            size_limit,
            ..order(Format::Foundry)
        },
    )
    .unwrap()
    .files;
    assert!(
        split.len() == 2
            && split
                .iter()
                .all(|file| data(file)["scenes"].as_array().unwrap().len() == 1)
    );
}
