//! Players learn nothing of what is hidden, and no message outgrows Discord's limits.

use proptest::prelude::*;

use super::*;
use crate::dungeon::view::View;
use crate::dungeon::{DoorKind, Dungeon, Furniture, MAX_DESCRIPTION, MAX_NAME, MAX_NOTES, Passage, Spot};
use crate::export::{Audience, Format, Order, export};
use crate::generate::Request;
use crate::play::{self, Campaign, CampaignId, DungeonId, Named, Pick, Revealed, Saved, UserId};
use crate::render::Style;
use crate::testing::{cases, half_played, make, requests};

const ID: DungeonId = DungeonId(i64::MAX);
const LIMIT: usize = 10 << 20;

/// Every byte that a player can be sent about a dungeon: messages, pictures, suggestions, refusals and handouts.
fn all_that_players_get(dungeon: &Dungeon) -> Vec<Vec<u8>> {
    let view = View::for_players(dungeon);
    let viewing = Viewing::for_players(ID, &view);
    let maps = view.floors.iter().map(|floor| map(&viewing, floor, Style::Print, LIMIT));
    let cards = view.rooms().map(|room| player_room(ID, &view, room.number, 0, LIMIT));
    let post = reveal(&Revealed { id: ID, view: view.clone(), room: 1, part: None }, LIMIT);
    let mut bytes = Vec::new();
    for (body, files) in maps.chain(cards).chain([post]).map(Reply::into_request) {
        bytes.push(body.to_string().into_bytes());
        bytes.extend(files.into_iter().map(|(_, file)| file.to_vec()));
    }
    for typed in (0..40).map(|number| number.to_string()).chain(["", "room", "hall", "throne", "e"].map(String::from)) {
        bytes.push(
            format!("{:?} {:?}", Pick(typed.clone()).in_view(&view), play::matching(&Named::seen_in(&view), &typed))
                .into_bytes(),
        );
    }
    let order = Order {
        format: Format::Markdown,
        style: Style::Print,
        audience: Audience::Players,
        floor: None,
        size_limit: LIMIT,
        stem: "x".into(),
    };
    bytes.extend(export(dungeon, &order).unwrap().files.into_iter().map(|file| file.bytes));
    bytes
}

/// Changes or removes all that has not been revealed, judging by the record of reveals alone.
fn scramble(mut dungeon: Dungeon) -> Dungeon {
    let play = dungeon.play.clone();
    let is_seen = |room: &u16| play.revealed_rooms.contains(room);
    (dungeon.seed, dungeon.hook, dungeon.tagline, dungeon.goal) = ("other".into(), "Other.".into(), "Other".into(), 1);
    (dungeon.inhabitants, dungeon.wandering, dungeon.stat_blocks, dungeon.play.notes) = Default::default();
    (dungeon.options.rooms, dungeon.options.floors, dungeon.options.party_level, dungeon.options.faction) =
        (99, 5, 20, "other".into());
    for (index, floor) in dungeon.floors.iter_mut().enumerate() {
        let spot = |at| Spot::new(index, at);
        let hidden_doors: Vec<_> = floor
            .doors
            .iter()
            .filter(|door| door.kind == DoorKind::Secret && !play.found_doors.contains(&spot(door.at)))
            .map(|door| door.at)
            .collect();
        let seen_squares: Vec<_> =
            floor.rooms.iter().filter(|room| is_seen(&room.number)).flat_map(|room| room.squares.clone()).collect();
        let is_visible_mouth = |at: &crate::geometry::Square| {
            !hidden_doors.contains(at) && at.neighbours().iter().any(|next| seen_squares.contains(next))
        };
        let is_walked = |passage: &Passage| {
            play.revealed_passages.contains(&spot(passage.squares[0]))
                || passage.rooms.iter().all(is_seen) && !passage.squares.iter().any(|at| hidden_doors.contains(at))
        };
        let kept_rooms: Vec<u16> = floor
            .passages
            .iter()
            .filter(|passage| is_walked(passage))
            .flat_map(|passage| passage.rooms.clone())
            .collect();
        for passage in &mut floor.passages {
            passage.id += 7;
            passage.traps.retain(|trap| play.found_traps.contains(&spot(trap.at)));
        }
        // Of a passage that nobody has walked, only the mouths are left: one a room, leading nowhere known.
        let (walked, unwalked): (Vec<Passage>, Vec<Passage>) = floor.passages.drain(..).partition(is_walked);
        let mouths = unwalked.iter().flat_map(|passage| {
            floor.rooms.iter().filter(|room| is_seen(&room.number)).map(move |room| (passage, room))
        });
        let mouths = mouths.map(|(passage, room)| {
            let touches = |at: &crate::geometry::Square| at.neighbours().iter().any(|next| room.squares.contains(next));
            let squares = passage.squares.iter().copied().filter(|at| is_visible_mouth(at) && touches(at)).collect();
            Passage { rooms: vec![room.number, 999], squares, ..passage.clone() }
        });
        floor.passages = mouths.filter(|passage| !passage.squares.is_empty()).chain(walked).rev().collect();
        floor.doors.retain(|door| floor.passages.iter().any(|passage| passage.squares.contains(&door.at)));
        for door in floor
            .doors
            .iter_mut()
            .filter(|door| matches!(door.kind, DoorKind::Door | DoorKind::Locked | DoorKind::Stuck))
        {
            (door.kind, door.dc, door.key_room) =
                (if door.kind == DoorKind::Door { DoorKind::Locked } else { DoorKind::Door }, Some(30), Some(1));
        }
        floor.rooms.retain(|room| is_seen(&room.number) || kept_rooms.contains(&room.number));
        for room in &mut floor.rooms {
            (room.monsters, room.treasure, room.oddity, room.encounter, room.activity, room.function) =
                Default::default();
            room.traps.retain(|trap| play.found_traps.contains(&spot(trap.at)));
            room.furniture.iter_mut().for_each(|piece: &mut Furniture| piece.use_in_play.clear());
            if !is_seen(&room.number) {
                (room.name, room.description, room.furniture, room.outline) = Default::default();
            }
        }
    }
    let deepest = dungeon.floors.iter().rposition(|floor| floor.rooms.iter().any(|room| is_seen(&room.number)));
    dungeon.floors.truncate(deepest.unwrap() + 1);
    dungeon
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn nothing_that_players_get_depends_on_what_is_hidden(request in requests(10), salt: u32) {
        let dungeon = half_played(&request, salt);
        let (before, after) = (all_that_players_get(&dungeon), all_that_players_get(&scramble(dungeon)));
        prop_assert_eq!(before.len(), after.len());
        for (before, after) in before.iter().zip(&after) {
            prop_assert!(before == after, "{:.900}", String::from_utf8_lossy(before));
        }
    }
}

#[test]
fn each_part_appears_when_it_is_revealed_and_goes_when_it_is_hidden() {
    let mut dungeon = make("parts", Request::default());
    let mut tried = 0;
    for number in 1..=12 {
        dungeon.play.revealed_rooms = [number].into();
        let hidden = View::for_players(&dungeon);
        for part in dungeon.parts(number).into_iter().filter(|part| !part.is_passage()) {
            let mut played = dungeon.clone();
            if !played.play.hides_way_to(&part) {
                played.play.show(&part);
                let shown = View::for_players(&played);
                assert!(played.play.hide(&part));
                assert!(shown != hidden && View::for_players(&played) == hidden, "{}", part.label);
                tried += 1;
            }
        }
    }
    assert!(tried >= 3);
}

#[test]
fn the_longest_words_in_the_largest_dungeon_fit_a_message() {
    let mut dungeon =
        make("`long`", Request { rooms: Some(45), party_level: Some(20), party_size: Some(8), ..Request::default() });
    (dungeon.name, dungeon.hook) = ("*".repeat(MAX_NAME), "_".repeat(800));
    for number in 1..=45 {
        let room = dungeon.room_mut(number).unwrap();
        (room.name, room.description) = ("|".repeat(MAX_NAME), "~".repeat(MAX_DESCRIPTION));
        dungeon.play.notes.insert(number, "@".repeat(MAX_NOTES));
        dungeon.play.revealed_rooms.insert(number);
    }
    let campaign = Campaign {
        id: CampaignId(1),
        owner: UserId(1),
        name: "#".repeat(MAX_NAME),
        party_level: None,
        party_size: None,
    };
    let (name, seed, options) = (dungeon.name.clone(), dungeon.seed.clone(), dungeon.options.clone());
    let listing = Listing {
        id: ID,
        campaign,
        name,
        seed,
        options,
        floors: 1,
        rooms: 45,
        revealed: 45,
        draft: Default::default(),
    };
    let revealed = Revealed { id: ID, view: View::for_players(&dungeon), room: dungeon.goal, part: None };
    let saved = Saved { listing, dungeon, undoable: vec![revealed.room] };

    let cards: Vec<Value> = (0..12).map(|page| gm_room(&saved, revealed.room, page, LIMIT).into_request().0).collect();
    let last = cards.iter().position(|card| !card["components"].to_string().contains("More")).unwrap();
    let notes = cards[..=last].iter().map(|card| card["embeds"][0]["description"].to_string().matches('@').count());
    assert_eq!(notes.sum::<usize>(), MAX_NOTES);
    let others = [
        overview(&saved, 1, LIMIT),
        reveal(&revealed, LIMIT),
        Reply::notice(&"*".repeat(6000)).about(&saved.listing),
        help(),
    ];
    for message in cards.iter().cloned().chain(others.map(|reply| reply.into_request().0)) {
        assert_eq!(limits::broken_by(&message), None);
    }
}

#[path = "../../../tests/bot/support/limits.rs"]
mod limits;
