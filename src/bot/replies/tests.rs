//! Players learn nothing of what is hidden, and no message outgrows Discord's limits.

use proptest::prelude::*;

use super::*;
use crate::dungeon::{DoorKind, Dungeon, Furniture, MAX_DESCRIPTION, MAX_NAME, MAX_NOTES, Passage};
use crate::export::{Audience, Format, Order, export};
use crate::generate::Request;
use crate::play::{Campaign, CampaignId, DungeonId, EditId, Revealed, RunId, Saved, UserId};
use crate::render::Style;
use crate::run::{self, Event, Run, Secret};
use crate::testing::{CONTENT, cases, half_played, in_theme, make, players_view, requests, themes};
use crate::view::View;

const ID: DungeonId = DungeonId(i64::MAX);

fn medium() -> Medium {
    Medium { content: CONTENT.clone(), size_limit: 10 << 20 }
}

fn revealed(view: View) -> Revealed {
    Revealed { id: ID, run: RunId(1), view, subject: None, news: String::new() }
}

fn saved(dungeon: Dungeon, run: Run) -> Saved {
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
        used: 1,
        draft: Default::default(),
    };
    Saved { listing, dungeon, run, run_id: RunId(1), runs: Vec::new(), undoable: Some(EditId(i64::MAX)) }
}

/// Every byte that a player can be sent about a dungeon: messages, pictures and handouts.
fn all_that_players_get(dungeon: &Dungeon, run: &Run) -> Vec<Vec<u8>> {
    let (view, medium) = (players_view(dungeon, run), medium());
    let viewing = Viewing::for_players(ID, &view);
    let maps = view.floors.iter().map(|floor| map(&medium, &viewing, Some(floor.number), Style::Print));
    let cards = view.rooms().map(|room| player_room(&medium, ID, &view, room.number, 0));
    let post = reveal(&medium, &revealed(view.clone()), 1);
    let mut bytes = Vec::new();
    for (body, files) in maps.chain(cards).chain([post]).map(|reply| reply.unwrap().into_request()) {
        bytes.push(body.to_string().into_bytes());
        bytes.extend(files.into_iter().map(|(_, file)| file.to_vec()));
    }
    let order = Order { audience: Audience::Players, ..Order::whole(Format::Markdown, "x".into()) };
    bytes.extend(export(&CONTENT, dungeon, run, &order).unwrap().files.into_iter().map(|file| file.bytes));
    bytes
}

/// Changes or removes all that has not been revealed, judging by the record of reveals alone.
fn scramble(mut dungeon: Dungeon, run: &Run) -> Dungeon {
    let is_seen = |room: &u16| run.has_seen(*room);
    (dungeon.seed, dungeon.hook, dungeon.tagline, dungeon.goal) = ("other".into(), "Other.".into(), "Other".into(), 1);
    (dungeon.inhabitants, dungeon.wandering, dungeon.stat_blocks, dungeon.story) = Default::default();
    (dungeon.options.plot, dungeon.options.tone) = Default::default();
    (dungeon.options.rooms, dungeon.options.floors, dungeon.options.party_level, dungeon.options.faction) =
        (99, 5, 20, "other".into());
    for floor in &mut dungeon.floors {
        let hidden_doors: Vec<_> = floor
            .doors
            .iter()
            .filter(|door| door.kind == DoorKind::Secret && !run.shows(Secret::Door(door.id)))
            .map(|door| door.at)
            .collect();
        let seen_squares: Vec<_> =
            floor.rooms.iter().filter(|room| is_seen(&room.number)).flat_map(|room| room.squares.clone()).collect();
        let is_visible_mouth = |at: &crate::geometry::Square| {
            !hidden_doors.contains(at) && at.neighbours().iter().any(|next| seen_squares.contains(next))
        };
        let is_walked = |passage: &Passage| {
            // What shows of a junction that is partly walked has a test of its own, beside the view.
            let arms = passage.rooms.iter().filter(|room| is_seen(room) || run.shows(Secret::Arm(passage.id, **room)));
            run.shows(Secret::Passage(passage.id))
                || passage.is_junction() && arms.count() > 1
                || passage.rooms.iter().all(is_seen) && !passage.squares.iter().any(|at| hidden_doors.contains(at))
        };
        let kept_rooms: Vec<u16> = floor
            .passages
            .iter()
            .filter(|passage| is_walked(passage))
            .flat_map(|passage| passage.rooms.clone())
            .collect();
        for passage in &mut floor.passages {
            passage.traps.retain(|trap| run.shows(Secret::Trap(trap.id)));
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
        let is_kept = |at: &crate::geometry::Square| {
            seen_squares.contains(at) || floor.passages.iter().any(|passage| passage.squares.contains(at))
        };
        floor.doors.retain(|door| is_kept(&door.at));
        for terrain in &mut floor.terrain {
            (terrain.rule, terrain.buried) = Default::default();
            terrain.squares.retain(is_kept);
            terrain.crossings.retain(is_kept);
        }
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
            (room.monsters, room.treasure, room.oddity, room.encounter, room.activity, room.function, room.notes) =
                Default::default();
            (room.district, room.sign) = Default::default();
            room.traps.retain(|trap| run.shows(Secret::Trap(trap.id)));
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
        let (dungeon, run) = half_played(&request, salt);
        let (before, after) = (all_that_players_get(&dungeon, &run), all_that_players_get(&scramble(dungeon, &run), &run));
        prop_assert_eq!(before.len(), after.len());
        for (before, after) in before.iter().zip(&after) {
            prop_assert!(before == after, "{:.900}", String::from_utf8_lossy(before));
        }
    }
}

#[test]
fn each_part_appears_when_it_is_revealed_and_goes_when_it_is_hidden() {
    let dungeon = make("parts", Request::default());
    let mut tried = 0;
    for number in 1..=12 {
        let run = Run::from_iter([Event::room_shown(number)]);
        let hidden = players_view(&dungeon, &run).floors;
        for part in run::parts(&dungeon, number).iter().filter(|part| !part.is_passage() && !part.is_out_of_reach(&run))
        {
            let mut run = run.clone();
            run.extend(part.showing());
            assert!(players_view(&dungeon, &run).floors != hidden, "{}", part.label);
            run.extend(part.hiding());
            assert!(players_view(&dungeon, &run).floors == hidden, "{}", part.label);
            tried += 1;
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
        room.notes = "@".repeat(MAX_NOTES);
    }
    let (run, goal, medium) = ((1..=45).map(Event::room_shown).collect(), dungeon.goal, medium());
    let revealed = revealed(players_view(&dungeon, &run));
    let saved = saved(dungeon, run);

    let cards: Vec<Value> =
        (0..12).map(|page| gm_room(&medium, &saved, goal, page).unwrap().into_request().0).collect();
    let last = cards.iter().position(|card| !card["components"].to_string().contains("More")).unwrap();
    let notes = cards[..=last].iter().map(|card| card["embeds"][0]["description"].to_string().matches('@').count());
    assert_eq!(notes.sum::<usize>(), MAX_NOTES);
    let others = [
        overview(&medium, &saved, 1),
        reveal(&medium, &revealed, goal).unwrap(),
        Reply::notice(&"*".repeat(6000)).about(&saved.listing),
        help(),
    ];
    for message in cards.iter().cloned().chain(others.map(|reply| reply.into_request().0)) {
        assert_eq!(limits::broken_by(&message), None);
    }
}

#[test]
fn a_rooms_card_fits_a_phones_screen() {
    let mut lengths = Vec::new();
    for (seed, theme) in (0..30).zip(themes().iter().cycle()) {
        let rooms = [12, 12, 12, 3, 30][seed % 5];
        let request = Request {
            rooms: Some(rooms),
            party_level: Some(1 + seed as i64 % 20),
            layout: Some("any".into()),
            ..in_theme(theme)
        };
        let dungeon = make(seed, request);
        for room in dungeon.rooms() {
            let card = key::Card::for_gm(&CONTENT, &dungeon, room, &mut key::Explained::default());
            lengths.push(text::length(&rooms::written_out(&card).into_page(0).0));
        }
    }
    lengths.sort_unstable();
    assert!(lengths[lengths.len() / 2] < 1200 && lengths[lengths.len() - 1] <= 2000, "{lengths:?}");
}

#[path = "../../../tests/bot/support/limits.rs"]
mod limits;

#[test]
fn a_rooms_cards_read_as_they_did() {
    let dungeon = make("snapshot", Request::default());
    let (goal, run) = (dungeon.goal, Run::from_iter([Event::room_shown(dungeon.goal)]));
    let for_players = player_room(&medium(), ID, &players_view(&dungeon, &run), goal, 0);
    let for_gm = gm_room(&medium(), &saved(dungeon, run), goal, 0);
    for (name, card) in [("gm", for_gm), ("players", for_players)] {
        insta::assert_snapshot!(name, card.unwrap().into_request().0["embeds"][0]["description"].as_str().unwrap());
    }
}
