//! An untrusted file is read whole, or refused with its cause.

use proptest::prelude::*;
use serde_json::{Value, json};
use strum::VariantArray;

use super::{FileError, MAX_FILE_BYTES};
use crate::generate::DungeonRequest;
use crate::model::dungeon::{Dungeon, Layout};
use crate::model::run::{self, Run};
use crate::output::export::{Format, Order, export};
use crate::output::key::{Card, Explained};
use crate::output::render::{self, Budget};
use crate::testing::{
    CONTENT, cases, gm_view, half_played, in_layout, players_view, requests, restock,
};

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

fn written((dungeon, run): &(Dungeon, Run)) -> String {
    super::write(&CONTENT, dungeon, run)
}

fn import(bytes: &[u8]) -> Result<(Dungeon, Run), FileError> {
    crate::import::dungeon(&CONTENT, bytes).map(|opened| (opened.dungeon, opened.run))
}

#[test]
fn a_file_saved_again_by_an_editor_reads_the_same() {
    let dungeon = small();
    let mut json: Value = serde_json::from_str(&written(&dungeon)).unwrap();
    json["added by another tool"] = json!({ "nested": [1, null] });
    let pretty = format!("\u{FEFF}{json:#}\n").replace('\n', "\r\n");
    let utf16: Vec<u8> = pretty.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [pretty.into_bytes(), utf16] {
        assert_eq!(import(&bytes).unwrap(), dungeon);
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let sound = written(&small());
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

fn edited(change: impl FnOnce(&mut Value)) -> Result<super::Opened, String> {
    let mut json: Value = serde_json::from_str(&written(&small())).unwrap();
    change(&mut json["floors"][0]["rooms"][2]);
    crate::import::dungeon(&CONTENT, json.to_string().as_bytes()).map_err(|why| why.to_string())
}

#[test]
fn a_room_may_be_written_as_people_write_it() {
    let opened = edited(|room| {
        let at = &room["squares"][4];
        *room = json!({
            "Number": "3", "NAME": "Den", "squares": room["squares"], "encounter": "High", "water": null, "monsers": [],
            "Monsters": [{ "Stat Block": " giant rat", "at": at }], "furniture": [{ "kind": "Barrel", "at": at, "facing": "WEST" }],
        });
    });
    let super::Opened {
        dungeon, remarks, ..
    } = opened.unwrap();
    let room = dungeon.room(3).unwrap();
    assert_eq!(
        (room.monsters[0].stat_block.as_str(), room.encounter),
        ("Giant Rat", Some(crate::model::rules::Grade::Low))
    );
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
        assert_eq!(edited(|room| room[field] = value).unwrap_err(), refusal);
    }
    let unknown = edited(|room| {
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
    let mut json: Value =
        serde_json::from_str(include_str!("../../tests/fixtures/release-0.1.json")).unwrap();
    let room = &mut json["floors"][0]["rooms"][0];
    (room["monsters"], room["treasure"]) = (
        json!([{ "stat_block": "Gobln", "at": room["squares"][0] }]),
        json!([{ "item": "", "place": "" }]),
    );
    let remarks = crate::import::dungeon(&CONTENT, json.to_string().as_bytes())
        .unwrap()
        .remarks;
    assert!(
        remarks.len() == 2 && remarks[0].contains("Gobln") && remarks[1].contains("item"),
        "{remarks:?}"
    );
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

/// Walks down the file by `path`, and spoils what it finds.
fn mutate(json: &mut Value, path: &[prop::sample::Index], how: u8) {
    match (json, path) {
        (Value::Object(fields), [step, rest @ ..]) if !fields.is_empty() => {
            let key = fields.keys().nth(step.index(fields.len())).unwrap().clone();
            // Most of a file is its floors and their rooms.
            let key = ["floors", "rooms"]
                .into_iter()
                .find(|main| {
                    fields.get(*main).is_some_and(Value::is_array) && step.index(7) % 3 != 0
                })
                .map_or(key, str::to_owned);
            if rest.is_empty() && how.is_multiple_of(2) {
                drop(fields.remove(&key));
            } else {
                mutate(&mut fields[&key], rest, how);
            }
        }
        (Value::Array(items), [step, rest @ ..]) if !items.is_empty() => {
            let index = step.index(items.len());
            mutate(&mut items[index], rest, how);
        }
        (Value::Array(items), _) if how.is_multiple_of(2) => items.extend_from_within(..),
        (Value::Array(items), _) => items.truncate(usize::from(how % 3)),
        (Value::String(text), _) => {
            *text = ["", "\n", "*_`<@1>", "龍", "Tarrasque", "pillar"][usize::from(how % 6)]
                .repeat(1 + usize::from(how / 128) * 9);
        }
        (Value::Bool(flag), _) => *flag = !*flag,
        (other, _) => {
            *other = json!(
                [0, 1, 3, -1, 255, 32767, other.as_i64().unwrap_or(0) + 1][usize::from(how % 7)]
            )
        }
    }
}

#[test]
fn whatever_mutated_file_is_accepted_can_be_shown_restocked_and_exported() {
    let played = |&layout: &Layout| {
        half_played(
            &DungeonRequest {
                seed: Some("mutant".into()),
                rooms: Some(3),
                ..in_layout(layout)
            },
            3,
        )
    };
    let originals: Vec<Value> = Layout::VARIANTS
        .iter()
        .map(played)
        .chain([small()])
        .map(|played| serde_json::from_str(&written(&played)).unwrap())
        .collect();
    let accepted = std::cell::Cell::new(0_usize);
    let mutations = prop::collection::vec(
        (
            prop::collection::vec(any::<prop::sample::Index>(), 1..9),
            any::<u8>(),
        ),
        1..3,
    );
    proptest!(cases(900), |(original in 0..originals.len(), mutations in mutations)| {
        let mut json = originals[original].clone();
        mutations.iter().for_each(|(path, how)| mutate(&mut json, path, *how));
        let Ok((mut dungeon, run)) = import(json.to_string().as_bytes()) else { return Ok(()) };
        let nth = accepted.replace(accepted.get() + 1);
        let tiny = Budget { scale: 12, megapixels: 1.0 };
        for view in [gm_view(&dungeon), players_view(&dungeon, &run)] {
            view.floors.iter().for_each(|floor| _ = render::map(&view, floor, tiny));
            view.rooms().for_each(|room| _ = (render::closeup(&view, room, tiny), Card::for_players(&view, room)));
        }
        for number in 1..=dungeon.room_count() as u16 {
            _ = (run::parts(&dungeon, number), Card::for_gm(&CONTENT, &dungeon, dungeon.room(number).unwrap(), &mut Explained::default()));
            // It may be refused, but must leave a dungeon that can be read again.
            _ = crate::edit::restock(&CONTENT, &dungeon, dungeon.room(number).unwrap(), None, None).unwrap().apply(&mut dungeon);
            prop_assert_eq!(dungeon.validate(), Ok(()));
        }
        // The slower formats take turns.
        if let Some(&format) = Format::VARIANTS.get(nth % 40) {
            prop_assert!(!export(&CONTENT, &dungeon, &run, &Order::whole(format, "x".into())).unwrap().files.is_empty());
        }
    });
    assert!(
        (150..800).contains(&accepted.get()),
        "{} accepted",
        accepted.get()
    );
}
