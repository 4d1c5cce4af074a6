//! What becomes of the data of traps, furniture and terrain when a file is old or has been edited.

use serde_json::{Value, json};

use super::{FileError, read, write};
use crate::generate::DungeonRequest;
use crate::model::dungeon::{Dungeon, Layout, Trap};
use crate::model::effect::Effect;
use crate::model::run::Run;
use crate::testing::{CONTENT, in_layout, in_theme, make, themes};

fn json_of(dungeon: &Dungeon) -> Value {
    serde_json::from_str(&write(&CONTENT, dungeon, &Run::default())).unwrap()
}

fn open(json: &Value) -> Result<Dungeon, FileError> {
    let opened = read(&CONTENT, &serde_json::value::to_raw_value(json).unwrap())?;
    assert_eq!(opened.remarks, Vec::<String>::new());
    Ok(opened.dungeon)
}

/// Removes the fields that releases 0.1 and 0.2 did not write beside the words of a rule.
fn remove_rule_data(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(remove_rule_data),
        Value::Object(fields) => {
            fields.retain(|name, _| !["does", "notice", "disarm"].contains(&name.as_str()));
            if fields.contains_key("item") {
                fields.remove("find");
            }
            fields.values_mut().for_each(remove_rule_data);
        }
        _ => {}
    }
}

/// Returns a dungeon whose first room has only one trap: a Poisoned needle, for level 3.
fn with_needle() -> Dungeon {
    let mut dungeon = make("needle", in_layout(Layout::Halls));
    let needle = CONTENT
        .traps
        .iter()
        .find(|kind| kind.name == "Poisoned needle");
    let party = dungeon.options.party();
    let room = dungeon.room_mut(1).unwrap();
    room.traps = vec![needle.unwrap().set(room.squares[0], party)];
    dungeon
}

/// Opens the file of [`with_needle`] after some of the trap's fields have been edited.
fn edit_needle(fields: Value) -> Result<Trap, FileError> {
    let mut json = json_of(&with_needle());
    for (name, value) in fields.as_object().unwrap() {
        json["floors"][0]["rooms"][0]["traps"][0][name] = value.clone();
    }
    Ok(open(&json)?.room(1).unwrap().traps[0].clone())
}

#[test]
fn words_alone_get_the_data_that_the_generator_gave_them() {
    for (theme, level) in themes().iter().zip([1, 4, 5, 11, 17, 20]) {
        let request = DungeonRequest {
            party_level: Some(level),
            rooms: Some(30),
            ..in_theme(theme)
        };
        let made = make("words", request);
        let mut json = json_of(&made);
        remove_rule_data(&mut json);
        json.as_object_mut().unwrap().remove("facts");
        assert!(
            json_of(&open(&json).unwrap())["floors"] == json_of(&made)["floors"],
            "{theme}"
        );
    }
}

#[test]
fn edited_words_win_over_the_data_beside_them() {
    let trap = edit_needle(json!({
        "effect": "a jab; Con save 14 or 3d6 poison, half on a success",
        "find": "Investigation 18",
    }))
    .unwrap();
    let does = json!({ "save": "Con 14 half", "damage": ["3d6 poison"], "needs_gm": true });
    assert_eq!(json!(trap.does), does);
    assert_eq!(json!(trap.notice), "Investigation 18");
    // These words were not edited.
    let disarm = json!({ "check": "Sleight of Hand 15", "springs_on_failure": true });
    assert_eq!(json!(trap.disarm), disarm);

    let words = json!({ "effect": "it sings", "find": "by smell", "defeat": "sing along" });
    let trap = edit_needle(words).unwrap();
    assert_eq!(
        (trap.does, trap.notice, trap.disarm),
        (Effect::words_only(), None, None)
    );
}

#[test]
fn words_that_are_copied_from_another_piece_do_not_keep_this_ones_data() {
    let made = with_needle();
    let pieces = &made.room(1).unwrap().furniture;
    let other = pieces
        .iter()
        .find(|piece| piece.does != pieces[0].does)
        .unwrap();
    let mut json = json_of(&made);
    let edited = &mut json["floors"][0]["rooms"][0]["furniture"][0];
    edited["kind"] = json!(other.kind);
    edited["use"] = json!(other.use_in_play);
    assert_eq!(
        open(&json).unwrap().room(1).unwrap().furniture[0].does,
        other.does
    );
}

#[test]
fn data_that_is_written_by_hand_is_kept_within_limits() {
    let does = json!({ "damage": ["7d4 cold"], "riders": [{ "conditions": ["stunned"], "lasts": { "rounds": 2 } }] });
    let trap = edit_needle(json!({ "effect": "frost stuns", "does": does })).unwrap();
    assert_eq!(json!(trap.does), does);

    for (does, cause) in [
        (
            json!({ "damage": vec!["1d6"; 9] }),
            "in room 1, the \"does\" of a trap has a list",
        ),
        (
            json!({ "damage": ["900d6 fire"] }),
            "\"900d6\" is not up to 100 dice",
        ),
        (json!({ "save": "Luck 12" }), "\"Luck 12\" is not a save"),
    ] {
        let refusal = edit_needle(json!({ "does": does }))
            .unwrap_err()
            .to_string();
        assert!(
            refusal.contains(cause) && refusal.contains("room 1"),
            "{refusal}"
        );
    }
}

#[test]
fn every_rule_in_the_files_of_earlier_releases_gets_data() {
    for file in [
        include_str!("../../tests/fixtures/release-0.1.json"),
        include_str!("../../tests/fixtures/release-0.2.json"),
    ] {
        let dungeon = read(&CONTENT, serde_json::from_str(file).unwrap())
            .unwrap()
            .dungeon;
        for room in dungeon.rooms() {
            assert!(
                room.furniture
                    .iter()
                    .all(|piece| piece.does != Effect::default())
            );
            for trap in &room.traps {
                assert!(
                    trap.notice.is_some() && trap.does != Effect::default(),
                    "{trap:?}"
                );
            }
        }
    }
}
