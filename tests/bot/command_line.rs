//! The program without Discord.

use std::path::Path;

use serde_json::{Value, json};

use crate::generated;
use crate::support::lairwright;

/// The exit status, and the lines printed or else the complaint.
fn run(folder: &Path, arguments: &str) -> (i32, Vec<String>) {
    let output = lairwright(folder)
        .args(arguments.split_whitespace())
        .output()
        .unwrap();
    let printed = if output.status.success() {
        output.stdout
    } else {
        output.stderr
    };
    (
        output.status.code().unwrap(),
        String::from_utf8(printed)
            .unwrap()
            .lines()
            .map(str::to_owned)
            .collect(),
    )
}

#[test]
fn generate_writes_a_key_and_a_map_and_never_overwrites_another_dungeon() {
    let folder = tempfile::tempdir().unwrap();
    let files = |arguments: &str| {
        run(
            folder.path(),
            &format!("generate --rooms 3 --name ../Den {arguments}"),
        )
        .1
        .join(" ")
        .replace('\\', "/")
    };
    let key_and_pictures = |stem: &str| {
        [".md", ".png", "-room-1.png", "-room-2.png", "-room-3.png"]
            .map(|end| format!("dungeons/{stem}{end}"))
            .join(" ")
    };
    assert_eq!(files("--seed a"), key_and_pictures("den"));
    assert_eq!(files("--seed a --format PNG"), "dungeons/den.png");
    assert_eq!(files("--seed b"), key_and_pictures("den-2"));
    assert!(
        std::fs::read_to_string(folder.path().join("dungeons/den-2.md"))
            .unwrap()
            .contains("(den-2.png)")
    );
    // Namesakes in one batch, and then the same batch again.
    for _ in 0..2 {
        assert_eq!(
            files("--seed c --count 2 --format png --out batch"),
            "batch/den.png batch/den-2.png"
        );
    }
}

#[test]
fn count_numbers_the_seeds_and_stdout_writes_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let (_, lines) = run(
        folder.path(),
        "generate --seed Run --count 2 --stdout --theme Crypt",
    );
    assert_eq!(
        serde_json::from_str::<Value>(&lines[1]).unwrap(),
        generated("--seed run-2 --theme crypt")
    );
    assert_eq!(
        (lines.len(), folder.path().read_dir().unwrap().count()),
        (2, 0)
    );
}

#[test]
fn export_reads_a_file_that_has_only_the_required_fields() {
    let folder = tempfile::tempdir().unwrap();
    let room = |number: u8, x: u8| {
        let idol = json!({
            "kind": "strange-idol", "at": [x, 2], "size": [1, 1], "facing": "north", "placement": "side",
            "blocks": true, "use": "pray",
        });
        json!({
            "number": number, "function": "den", "name": "Den", "description": "A den.",
            "squares": [[x, 1], [x + 1, 1], [x, 2], [x + 1, 2]],
            "outline": [[x, 1], [x, 3], [x + 2, 3], [x + 2, 1]], "water": [], "furniture": [idol], "traps": [],
            "encounter": "low",
            "monsters": [{ "stat_block": "Goblin Warrior", "at": [x + 1, 2] }], "treasure": [], "oddity": null,
        })
    };
    let floor = json!({
        "tiles": ["#######", "#..+..#", "#..#..#", "#######"], "entrance": [1, 1], "exit": null,
        "doors": [{ "at": [3, 1], "kind": "door" }],
        "passages": [{ "id": 1, "rooms": [1, 2], "squares": [[3, 1]], "traps": [] }], "rooms": [room(1, 1), room(2, 4)],
    });
    let file = json!({
        "format": 1, "generator": 1, "name": "Plain", "seed": "", "options": generated("--seed x")["options"],
        "goal": 2, "floors": [floor],
    });
    std::fs::write(folder.path().join("source.json"), file.to_string()).unwrap();

    assert_eq!(
        run(
            folder.path(),
            "export source.json --format markdown,pdf,uvtt,json --out ."
        )
        .1
        .len(),
        10
    );
    let key = std::fs::read_to_string(folder.path().join("plain.md")).unwrap();
    assert!(
        key.contains("**Strange idol:** pray") && key.contains("AC 15, HP 10"),
        "{key}"
    );
    run(folder.path(), "export source.json --revealed 1 --out .");
    let handout = std::fs::read_to_string(folder.path().join("plain-players.md")).unwrap();
    assert!(
        handout.contains("1. Den") && !handout.contains("2. Den") && !handout.contains("Goblin")
    );
}

#[test]
fn a_mistake_is_named() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("notes.txt"), "hello").unwrap();
    for (arguments, status, words) in [
        ("", 2, "Reset Token"),
        ("generate --party-level 21", 2, "from 1 to 20"),
        ("generate --format gif", 2, "uvtt"),
        ("export missing.json", 1, "cannot read missing.json"),
        ("export notes.txt", 1, "it is text"),
        ("backup copy.db", 1, "no database"),
    ] {
        let (code, lines) = run(folder.path(), arguments);
        assert!(
            code == status && lines.concat().contains(words),
            "{arguments}: {code} {lines:?}"
        );
    }
}
