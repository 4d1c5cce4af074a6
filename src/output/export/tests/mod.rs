//! Tests of whole exports, made as the bot and the command line make them.

mod uvtt;

use serde_json::Value;

use super::*;
use crate::generate::DungeonRequest;
use crate::model::dungeon::DoorKind;
use crate::testing::{CONTENT, make, small_dungeon};
use crate::util::text::pattern;

/// Returns an order for the GM's whole dungeon, in the print style and with no limits.
fn order(format: Format) -> Order {
    Order {
        style: Style::Print,
        ..Order::whole(format, "test".into())
    }
}

fn order_with_size_limit(format: Format, size_limit: usize) -> Order {
    Order {
        size_limit,
        ..order(format)
    }
}

/// Returns the files of an export that is expected to succeed.
fn exported_files(dungeon: &Dungeon, run: &Run, order: &Order) -> Vec<ExportFile> {
    export(&CONTENT, dungeon, run, order).unwrap().files
}

/// Returns the bytes of the first file of an export with no limits, which is its main file.
fn main_file(dungeon: &Dungeon, run: &Run, format: Format) -> Vec<u8> {
    exported_files(dungeon, run, &order(format)).remove(0).bytes
}

#[test]
fn a_file_over_the_limit_is_scaled_down_with_a_remark() {
    let (dungeon, run) = small_dungeon();
    for format in [Format::Png, Format::Uvtt, Format::Pdf] {
        let size_limit = main_file(&dungeon, &run, format).len() * 2 / 3;
        let order = order_with_size_limit(format, size_limit);
        let shrunk = export(&CONTENT, &dungeon, &run, &order).unwrap();
        for file in &shrunk.files {
            assert!(file.bytes.len() <= size_limit, "{format}");
        }
        assert!(shrunk.remarks[0].contains("scaled down"));
    }
}

#[test]
fn text_over_the_limit_is_gzipped_with_a_remark() {
    let (dungeon, run) = small_dungeon();
    let order = order_with_size_limit(Format::Json, 20_000);
    let packed = export(&CONTENT, &dungeon, &run, &order).unwrap();
    assert_eq!(packed.files[0].name, "test.json.gz");
    assert!(packed.files[0].bytes.len() <= order.size_limit);
    assert_eq!(packed.remarks.len(), 1);
}

#[test]
fn markdown_carries_edits_and_notes_as_text() {
    let (mut dungeon, run) = small_dungeon();
    dungeon.name = "<b>[x](y)</b> #tag".into();
    dungeon.room_mut(2).unwrap().description = "# One\n1. two".into();
    let files = exported_files(&dungeon, &run, &order(Format::Markdown));
    let key = str::from_utf8(&files[0].bytes).unwrap();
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

/// Returns the anchor that GitHub gives a Markdown heading, worked out apart from the export's own
/// code.
fn github_anchor(heading: &str) -> String {
    let hyphenated = heading.to_lowercase().replace(' ', "-");
    format!("#{}", hyphenated.replace(['.', '\'', ','], ""))
}

#[test]
fn every_link_in_markdown_leads_to_a_heading_or_a_file_that_comes_with_it() {
    let (dungeon, run) = small_dungeon();
    let files = exported_files(&dungeon, &run, &order(Format::Markdown));
    let key = str::from_utf8(&files[0].bytes).unwrap();

    let headings = key.lines().filter_map(|line| line.strip_prefix("### "));
    let mut valid_targets: Vec<String> = headings.map(github_anchor).collect();
    valid_targets.extend(files.iter().map(|file| file.name.clone()));
    let targets: Vec<String> = pattern!(r"\]\(([^)]+)\)")
        .captures_iter(key)
        .map(|link| link[1].to_owned())
        .collect();

    for target in &targets {
        assert!(valid_targets.contains(target), "{target}");
    }
    for room in 1..=8 {
        assert!(targets.contains(&format!("test-room-{room}.png")));
        let anchor = format!("#{room}-");
        assert!(targets.iter().any(|target| target.starts_with(&anchor)));
    }
}

#[test]
fn closeups_are_zipped_when_there_would_be_too_many_files() {
    let (dungeon, run) = small_dungeon();
    let order = Order {
        most_files: 5,
        ..order(Format::Markdown)
    };
    let files = exported_files(&dungeon, &run, &order);
    // The key and two maps come first.
    let zip = zip::ZipArchive::new(std::io::Cursor::new(&files[3].bytes)).unwrap();
    assert_eq!(zip.len(), 8);
}

#[test]
fn pictures_are_scaled_down_to_share_the_total_size() {
    let (dungeon, run) = small_dungeon();
    let size_of = |order: &Order| -> usize {
        let files = exported_files(&dungeon, &run, order);
        files.iter().map(|file| file.bytes.len()).sum()
    };
    for format in [Format::Png, Format::Uvtt, Format::Markdown] {
        let total_size_limit = size_of(&order(format)) / 2;
        let limited = Order {
            total_size_limit,
            ..order(format)
        };
        assert!(size_of(&limited) <= total_size_limit, "{format}");
    }
}

/// Exports a PDF and counts its pages, each of which states its size in a `/MediaBox`.
fn pdf_page_count(dungeon: &Dungeon, run: &Run) -> usize {
    let pdf = main_file(dungeon, run, Format::Pdf);
    String::from_utf8_lossy(&pdf).matches("/MediaBox").count()
}

#[test]
fn long_notes_run_on_over_more_pages() {
    let (mut dungeon, run) = small_dungeon();
    let pages_before = pdf_page_count(&dungeon, &run);
    let paragraph = format!("{}\n", "The cook lies. ".repeat(14));
    dungeon.room_mut(1).unwrap().notes = paragraph.repeat(95).into();
    assert!(pdf_page_count(&dungeon, &run) >= pages_before + 3);
}

#[test]
fn tiles_are_the_same_whatever_secrets_their_rooms_hold() {
    let request = DungeonRequest {
        rooms: Some(6),
        ..DungeonRequest::default()
    };
    let dungeon = make("tiles", request);
    let mut without_secrets = dungeon.clone();
    for number in 1..=6 {
        let room = without_secrets.room_mut(number).unwrap();
        room.monsters.clear();
        room.traps.clear();
        room.treasure.clear();
        room.notes.clear();
    }
    for door in &mut without_secrets.floors[0].doors {
        if door.kind == DoorKind::Locked {
            door.kind = DoorKind::Door;
        }
    }
    let tiles = |dungeon| main_file(dungeon, &Run::default(), Format::Tiles);
    assert!(without_secrets != dungeon);
    assert!(tiles(&without_secrets) == tiles(&dungeon));
}

/// Returns the dungeon's data from an exported Foundry macro, whose script declares it as a JSON
/// literal on its first line.
fn foundry_macro_data(file: &ExportFile) -> Value {
    let macro_json: Value = serde_json::from_slice(&file.bytes).unwrap();
    let script = macro_json["command"].as_str().unwrap();
    let first_line = script.lines().next().unwrap();
    let literal = first_line
        .trim_start_matches("const dungeon = ")
        .trim_end_matches(';');
    serde_json::from_str(literal).unwrap()
}

fn foundry_scene_count(file: &ExportFile) -> usize {
    foundry_macro_data(file)["scenes"].as_array().unwrap().len()
}

#[test]
fn the_first_stable_build_of_foundry_13_can_import_the_macro() {
    let (dungeon, run) = small_dungeon();
    let file: Value = serde_json::from_slice(&main_file(&dungeon, &run, Format::Foundry)).unwrap();
    assert_eq!(file["_stats"]["coreVersion"], "13.341");
}

#[test]
fn a_foundry_macro_holds_text_as_text_and_is_split_by_floor_when_too_large() {
    let (mut dungeon, run) = small_dungeon();
    dungeon.room_mut(1).unwrap().notes = "<img src=x> `${y}` @UUID[z]".into();
    let whole = exported_files(&dungeon, &run, &order(Format::Foundry));
    let pages = foundry_macro_data(&whole[0])["pages"].to_string();
    assert!(pages.contains("&lt;img src=x&gt;"));
    assert!(!pages.contains("<img src=x"));
    assert!(!pages.contains("@UUID[z]"));
    assert_eq!(whole.len(), 1);
    assert_eq!(foundry_scene_count(&whole[0]), 2);

    let one_byte_short = order_with_size_limit(Format::Foundry, whole[0].bytes.len() - 1);
    let split = exported_files(&dungeon, &run, &one_byte_short);
    assert_eq!(split.len(), 2);
    for file in &split {
        assert_eq!(foundry_scene_count(file), 1);
    }
}
