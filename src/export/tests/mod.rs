mod uvtt;

use super::*;
use crate::generate::Request;
use crate::testing::{CONTENT, half_played};

fn order(format: Format) -> Order {
    Order { style: Style::Print, ..Order::whole(format, "test".into()) }
}

fn small() -> (Dungeon, Run) {
    half_played(&Request { seed: Some("small".into()), rooms: Some(4), floors: Some(2), ..Request::default() }, 1)
}

#[test]
fn a_file_over_the_limit_is_scaled_down_with_a_word() {
    let (dungeon, run) = small();
    for format in [Format::Png, Format::Uvtt, Format::Pdf] {
        let full = export(&CONTENT, &dungeon, &run, &order(format)).unwrap().files[0].bytes.len();
        let shrunk = export(&CONTENT, &dungeon, &run, &Order { size_limit: full * 2 / 3, ..order(format) }).unwrap();
        assert!(shrunk.files.iter().all(|file| file.bytes.len() <= full * 2 / 3), "{format}");
        assert!(shrunk.remarks[0].contains("scaled down"));
    }
    let packed = export(&CONTENT, &dungeon, &run, &Order { size_limit: 20_000, ..order(Format::Json) }).unwrap();
    assert!(
        packed.files[0].name == "test.json.gz" && packed.files[0].bytes.len() <= 20_000 && packed.remarks.len() == 1
    );
}

#[test]
fn markdown_carries_edits_and_notes_as_text() {
    let (mut dungeon, run) = small();
    dungeon.name = "<b>[x](y)</b> #tag".into();
    dungeon.room_mut(2).unwrap().description = "# One\n1. two".into();
    let files = export(&CONTENT, &dungeon, &run, &order(Format::Markdown)).unwrap().files;
    let key = String::from_utf8(files[0].bytes.clone()).unwrap();
    for expected in [
        "# \\<b\\>\\[x\\](y)\\</b\\> \\#tag\n",
        "\n>\n> 1\\. two\n",
        " \\# One\n",
        "- **Note:** A \\*note\\* on room 1.\n- **Note:** À suivre.\n",
        "(test-floor-2.png)",
    ] {
        assert!(key.contains(expected), "{expected}");
    }
    assert_eq!(files[2].name, "test-floor-2.png");
}
