//! An untrusted file is read whole, or refused with its cause.

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};
use strum::VariantArray;

use super::{FileError, MAX_FILE_BYTES, Opened};
use crate::generate::DungeonRequest;
use crate::model::dungeon::{Dungeon, Layout, RoomNumber};
use crate::model::rules::Grade;
use crate::model::run::{self, Run};
use crate::output::export::{Format, Order, export};
use crate::output::key::{Card, Explained};
use crate::output::render::{self, Budget};
use crate::testing::{
    CONTENT, cases, gm_view, half_played, in_layout, players_view, requests, restock, small_dungeon,
};

/// Returns the text of the file for a dungeon and its run.
fn written((dungeon, run): &(Dungeon, Run)) -> String {
    super::write(&CONTENT, dungeon, run)
}

/// Returns the file for a dungeon and its run as a tree, for a test to change.
fn json_of(played: &(Dungeon, Run)) -> Value {
    serde_json::from_str(&written(played)).unwrap()
}

/// Reads a file as `/import` would, and returns its dungeon and its run.
fn import(bytes: &[u8]) -> Result<(Dungeon, Run), FileError> {
    crate::import::dungeon(&CONTENT, bytes).map(|opened| (opened.dungeon, opened.run))
}

#[test]
fn a_file_saved_again_by_an_editor_reads_the_same() {
    let dungeon = small_dungeon();
    let mut json = json_of(&dungeon);
    json["added by another tool"] = json!({ "nested": [1, null] });
    let pretty = format!("\u{FEFF}{json:#}\n").replace('\n', "\r\n");
    let utf16: Vec<u8> = pretty.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [pretty.into_bytes(), utf16] {
        assert_eq!(import(&bytes).unwrap(), dungeon);
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let sound = written(&small_dungeon());
    let changed = |pointer: &str, value: Value| {
        let mut json: Value = serde_json::from_str(&sound).unwrap();
        *json.pointer_mut(pointer).unwrap() = value;
        json.to_string().into_bytes()
    };
    for (bytes, cause) in [
        (sound.as_bytes()[..900].to_vec(), "cut short"),
        (b"{\"name\": \"Caf\xC3".to_vec(), "cut short"),
        (b"{\"name\": \"Caf\xE9\"}".to_vec(), "not UTF-8"),
        (b"\x89PNG\r\n\x1A\n".to_vec(), "type PNG"),
        (
            br#"{"format": 0.3, "portals": []}"#.to_vec(),
            "not a Lairwright dungeon",
        ),
        (changed("/format", json!(2)), "format 2"),
        (vec![b' '; MAX_FILE_BYTES + 1], "larger than 16 MB"),
        (
            format!("{{\"format\":1,\"x\":{}", "[".repeat(100_000)).into_bytes(),
            "nested",
        ),
        (
            changed("/floors/0/rooms/1/squares/0", json!([900, 4])),
            "room 2 is off the map",
        ),
        (
            changed("/floors/0/rooms/0/furniture/0/size", json!([3000, 3000])),
            "1 to 64 squares",
        ),
        (
            changed("/floors/0/rooms/1/number", json!(1)),
            "room 2 is numbered 1",
        ),
    ] {
        let refusal = import(&bytes).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

/// Makes a change to room 3 in the file of a small dungeon, and reads the file. The error is the
/// message that a user would get.
fn with_room_edited(change: impl FnOnce(&mut Value)) -> Result<Opened, String> {
    let mut json = json_of(&small_dungeon());
    change(&mut json["floors"][0]["rooms"][2]);
    crate::import::dungeon(&CONTENT, json.to_string().as_bytes()).map_err(|why| why.to_string())
}

#[test]
fn a_room_may_be_written_as_people_write_it() {
    let opened = with_room_edited(|room| {
        let at = &room["squares"][4];
        *room = json!({
            "Number": "3", "NAME": "Den", "squares": room["squares"], "encounter": "High",
            "water": null, "monsers": [], "treasure": room["treasure"],
            "Monsters": [{ "Stat Block": " giant rat", "at": at }],
            "furniture": [{ "kind": "Barrel", "at": at, "facing": "WEST" }],
        });
    });
    let Opened {
        dungeon, remarks, ..
    } = opened.unwrap();
    let room = dungeon.room(3).unwrap();
    assert_eq!(room.monsters[0].stat_block, "Giant Rat");
    assert_eq!(room.encounter, Some(Grade::Low));
    assert!(room.furniture[0].blocks && !room.furniture[0].use_in_play.is_empty());
    assert_eq!(
        remarks,
        ["These are no fields of the format, and were skipped: room 3, \"monsers\"."]
    );
}

#[test]
fn what_cannot_be_understood_is_refused_by_its_room_and_field() {
    for (field, value, refusal) in [
        (
            "treasure",
            json!([{ "name": "50 gp" }]),
            "in room 3, treasure 1: \"item\" is missing",
        ),
        (
            "traps",
            json!([{ "name": "Pit", "at": "C4" }]),
            "in room 3, trap 1, \"at\": a list of 2 numbers is needed, not \"C4\"",
        ),
        (
            "encounter",
            json!("deadly"),
            "in room 3, \"encounter\": \"deadly\" is not low, moderate or high",
        ),
        (
            "restocks",
            json!(-1),
            "in room 3, \"restocks\": a whole number from 0 to 4294967295 is needed, not -1",
        ),
        (
            "name",
            json!(["Den"]),
            "in room 3, \"name\": text in quotes is needed, not [\"Den\"]",
        ),
    ] {
        assert_eq!(
            with_room_edited(|room| room[field] = value).unwrap_err(),
            refusal
        );
    }
    let unknown = with_room_edited(|room| {
        room["monsters"] = json!([{ "stat_block": "Gobln", "at": room["squares"][0] }])
    });
    assert!(
        unknown
            .unwrap_err()
            .starts_with("in room 3, \"stat_block\": \"Gobln\" is not in the SRD")
    );
}

#[test]
fn what_the_first_release_took_still_opens_with_a_warning() {
    let fixture = include_str!("../../tests/fixtures/release-0.1.json");
    let mut json: Value = serde_json::from_str(fixture).unwrap();
    let room = &mut json["floors"][0]["rooms"][0];
    room["monsters"] = json!([{ "stat_block": "Gobln", "at": room["squares"][0] }]);
    room["treasure"] = json!([{ "item": "", "place": "" }]);

    let opened = crate::import::dungeon(&CONTENT, json.to_string().as_bytes()).unwrap();
    let expected = [
        "In room 1, \"stat_block\": \"Gobln\" is not in the SRD, the campaign or the file's \
         \"stat_blocks\".",
        "In room 1: a treasure with an empty \"item\" was left out.",
    ];
    assert_eq!(opened.remarks, expected);
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn a_round_trip_loses_nothing(request in requests(12), salt: u32) {
        let (mut dungeon, run) = half_played(&request, salt);
        restock(&mut dungeon, 2, None);
        // What the party had found in the old room 2 is in no file.
        let run = run.events(&dungeon).into_iter().collect();
        let played = (dungeon, run);
        prop_assert_eq!(import(written(&played).as_bytes()).unwrap(), played);
    }
}

/// Follows a random `path` down into some JSON, and spoils the value that it ends at or removes its
/// field. `how` picks among the ways to do so.
fn mutate(json: &mut Value, path: &[Index], how: u8) {
    let Some((step, rest)) = path.split_first() else {
        return spoil(json, how);
    };
    match json {
        Value::Object(fields) if !fields.is_empty() => {
            let name = choose_field(fields, step);
            if rest.is_empty() && how.is_multiple_of(2) {
                fields.remove(&name);
            } else {
                mutate(&mut fields[&name], rest, how);
            }
        }
        Value::Array(items) if !items.is_empty() => mutate(step.get_mut(items), rest, how),
        _ => spoil(json, how),
    }
}

/// Returns the name of a random field of an object. It favours `floors` and `rooms`, since most of
/// a file is within those.
fn choose_field(fields: &serde_json::Map<String, Value>, choice: &Index) -> String {
    let prefers_a_main_list = !choice.index(7).is_multiple_of(3);
    for name in ["floors", "rooms"] {
        if prefers_a_main_list && fields.get(name).is_some_and(Value::is_array) {
            return name.to_owned();
        }
    }
    fields
        .keys()
        .nth(choice.index(fields.len()))
        .unwrap()
        .clone()
}

/// Changes a JSON value to an awkward one: a list is doubled or cut short, a text or a number is
/// replaced, and a boolean is flipped. `how` picks among the ways to do so.
fn spoil(json: &mut Value, how: u8) {
    let how = usize::from(how);
    match json {
        Value::Array(items) if how.is_multiple_of(2) => items.extend_from_within(..),
        Value::Array(items) => items.truncate(how % 3),
        Value::String(text) => {
            let awkward = ["", "\n", "*_`<@1>", "龍", "Tarrasque", "pillar"];
            let repeats = if how < 128 { 1 } else { 10 };
            *text = awkward[how % awkward.len()].repeat(repeats);
        }
        Value::Bool(flag) => *flag = !*flag,
        other => {
            let one_more = other.as_i64().unwrap_or(0) + 1;
            let awkward = [0, 1, 3, -1, 255, 32767, one_more];
            *other = json!(awkward[how % awkward.len()]);
        }
    }
}

/// Returns sound files to mutate: a tiny dungeon of each layout, and one of two floors.
fn files_to_mutate() -> Vec<Value> {
    let mut files = Vec::new();
    for &layout in Layout::VARIANTS {
        let request = DungeonRequest {
            seed: Some("mutant".into()),
            rooms: Some(3),
            ..in_layout(layout)
        };
        files.push(json_of(&half_played(&request, 3)));
    }
    files.push(json_of(&small_dungeon()));
    files
}

/// Draws every map and close-up of a dungeon, for the GM and for the players, to see that none
/// panics.
fn draw_everything(dungeon: &Dungeon, run: &Run) {
    let tiny = Budget {
        scale: 12,
        ..Budget::CLOSEUP
    };
    for view in [gm_view(dungeon), players_view(dungeon, run)] {
        for floor in &view.floors {
            render::map(&view, floor, tiny);
        }
        for room in view.rooms() {
            render::closeup(&view, room, tiny);
            Card::for_players(&view, room);
        }
    }
}

/// Shows each room to the GM and restocks it. A restock may be refused, but the dungeon must stay
/// valid.
fn show_and_restock_every_room(dungeon: &mut Dungeon) {
    for number in 1..=dungeon.room_count() as RoomNumber {
        let room = dungeon.room(number).unwrap();
        run::parts(dungeon, number);
        Card::for_gm(&CONTENT, dungeon, room, &mut Explained::default());
        let edit = crate::edit::restock(&CONTENT, dungeon, room, None, None).unwrap();
        _ = edit.apply(dungeon);
        assert_eq!(dungeon.validate(), Ok(()));
    }
}

#[test]
fn whatever_mutated_file_is_accepted_can_be_shown_restocked_and_exported() {
    /// Exports are slow, so each format is tried on one accepted file in so many.
    const EXPORT_INTERVAL: usize = 40;

    let originals = files_to_mutate();
    let paths = prop::collection::vec(any::<Index>(), 1..9);
    let mutations = prop::collection::vec((paths, any::<u8>()), 1..3);
    let accepted = std::cell::Cell::new(0_usize);
    proptest!(cases(900), |(original in 0..originals.len(), mutations in mutations)| {
        let mut json = originals[original].clone();
        for (path, how) in &mutations {
            mutate(&mut json, path, *how);
        }
        let Ok((mut dungeon, run)) = import(json.to_string().as_bytes()) else {
            return Ok(());
        };
        draw_everything(&dungeon, &run);
        show_and_restock_every_room(&mut dungeon);
        if let Some(&format) = Format::VARIANTS.get(accepted.get() % EXPORT_INTERVAL) {
            let order = Order::whole(format, "x".into());
            let files = export(&CONTENT, &dungeon, &run, &order).unwrap().files;
            prop_assert!(!files.is_empty());
        }
        accepted.set(accepted.get() + 1);
    });
    let accepted = accepted.get();
    assert!((150..800).contains(&accepted), "{accepted} accepted");
}
