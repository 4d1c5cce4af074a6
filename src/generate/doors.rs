//! Hangs doors, hides some and locks others, so that the floor can always be finished.

use std::collections::BTreeSet;

use super::dice::{Dice, Usage};
use super::graph::{Graph, ends};
use crate::content::{ThemeContent, WORDS};
use crate::dungeon::{Door, DoorKind, Floor, Layout, Options, Passage, RoomNumber, Theme, Treasure};
use crate::geometry::Square;

/// The SRD's figure for picking a lock. It gives none for other doors, so those rise from it by tier.
const LOCK_DC: u8 = 15;
const DOOR_DCS: [u8; 4] = [13, 15, 17, 20];

pub fn hang(floor: &mut Floor, end: RoomNumber, theme: &'static ThemeContent, options: &Options, dice: &mut Dice) {
    let end = usize::from(end - floor.rooms[0].number);
    let is_guarded = |room: usize| theme.function(&floor.rooms[room].function).is_some_and(|function| function.guarded);
    let graph = Graph::of(floor, |_| true);
    let prize = |room: usize| match (room == end, room != 0 && is_guarded(room), graph.is_dead_end(room)) {
        (true, ..) => 12,
        (_, true, true) => 30,
        (_, true, false) => 8,
        (_, false, dead_end) => u32::from(dead_end),
    };
    let dc = Some(DOOR_DCS[options.tier()]);
    let plain = |at, kind| Door { at, kind, key_room: None, dc: None, opens_with: String::new() };
    let mut doors = Vec::new();

    let secret = choose_secrets(floor, end, &prize, dice);
    for passage in floor.passages.iter().filter(|passage| secret.contains(&passage.id)) {
        // Each end that can be come upon is hidden, or a corridor would be seen to end at a blank wall.
        let opens_with = dice.pick(&WORDS.catches);
        let spots: BTreeSet<Square> = {
            let ends = doorways(floor, passage).into_iter().zip(ends(floor, passage));
            ends.filter(|&(_, room)| !graph.is_dead_end(room)).filter_map(|(at, _)| at).collect()
        };
        doors.extend(spots.into_iter().map(|at| Door {
            dc,
            opens_with: opens_with.clone(),
            ..plain(at, DoorKind::Secret)
        }));
    }

    let mut locks = choose_locks(floor, &secret, &prize, dice);
    let mut keys = Vec::new();
    let mut names = Usage::default();
    // Each key lies where the party can get to while this lock and all the later ones are shut.
    while let Some(lock) = locks.last() {
        let is_open =
            |passage: &Passage| !secret.contains(&passage.id) && !locks.iter().any(|lock| lock.passage == passage.id);
        let reachable =
            Graph::of(floor, is_open).walk(0).into_iter().filter(|&(room, _)| room != lock.room && room != end);
        if let Some(room) = dice.weighted(reachable.map(|(room, depth)| (room, depth.min(4)))) {
            let name = names.fresh(dice, &theme.keys).to_owned();
            let key_room = Some(floor.rooms[room].number);
            doors.push(Door {
                key_room,
                dc: Some(LOCK_DC),
                opens_with: name.clone(),
                ..plain(lock.at, DoorKind::Locked)
            });
            keys.push((
                room,
                Treasure { item: name, place: String::new(), opens: Some(floor.rooms[lock.room].number) },
            ));
        }
        locks.pop();
    }

    for (passage, at) in floor
        .passages
        .iter()
        .flat_map(|passage| doorways(floor, passage).into_iter().flatten().map(move |at| (passage, at)))
    {
        if !doors.iter().any(|door| door.at.distance(at) <= 1) {
            // A passage that has no door yet gets a second chance of one.
            let is_doorless = !doors.iter().any(|door| passage.squares.contains(&door.at));
            let kind = ordinary_door(options, dice).or_else(|| ordinary_door(options, dice).filter(|_| is_doorless));
            let is_heavy = matches!(kind, Some(DoorKind::Stuck | DoorKind::Portcullis));
            doors.extend(kind.map(|kind| Door { dc: dc.filter(|_| is_heavy), ..plain(at, kind) }));
        }
    }
    for door in &doors {
        let x = door.at.x as usize;
        floor.tiles[door.at.y as usize].replace_range(x..=x, "+");
    }
    floor.doors = doors;
    keys.into_iter().for_each(|(room, key)| floor.rooms[room].treasure.push(key));
}

fn ordinary_door(options: &Options, dice: &mut Dice) -> Option<DoorKind> {
    use DoorKind::{Arch, Door, Portcullis, Stuck};
    let weights = match (options.layout, options.theme) {
        (Layout::Caves, _) => [60, 0, 3, 1, 1],
        (_, Theme::Lair | Theme::Sanctum) => [16, 4, 22, 1, 1],
        (_, Theme::Crypt) => [6, 6, 5, 3, 2],
        (_, Theme::Temple) => [5, 9, 7, 1, 1],
        (_, Theme::Mine) => [12, 4, 4, 2, 1],
        (_, Theme::Prison) => [5, 1, 7, 1, 7],
    };
    dice.weighted([None, Some(Arch), Some(Door), Some(Stuck), Some(Portcullis)].into_iter().zip(weights)).flatten()
}

/// The square at each end of a passage, where it is narrow enough for a door.
fn doorways(floor: &Floor, passage: &Passage) -> [Option<Square>; 2] {
    let is_open = |at: Square| floor.tiles[at.y as usize].as_bytes()[at.x as usize] != b'#';
    [passage.squares.first(), passage.squares.last()].map(|end| {
        end.copied().filter(|at| {
            let [north, east, south, west] = at.neighbours().map(is_open);
            north == south && east == west && north != east
        })
    })
}

/// Passages to hide: ways to a prize and shortcuts, but never the only way to the end.
fn choose_secrets(floor: &Floor, end: usize, prize: &impl Fn(usize) -> u32, dice: &mut Dice) -> BTreeSet<u32> {
    let rooms = floor.rooms.len();
    let mut secret = BTreeSet::new();
    let can_hide =
        |passage: &&Passage| passage.squares.len() != 2 && doorways(floor, passage).iter().all(Option::is_some);
    let mut candidates: Vec<&Passage> = floor.passages.iter().filter(can_hide).collect();
    let wanted = (rooms + dice.index(10)) / 9;
    for _ in 0..candidates.len() {
        let weights = candidates.iter().map(|passage| 2 + ends(floor, passage).map(prize).iter().sum::<u32>());
        let Some(index) = dice.weighted(weights.enumerate()).filter(|_| secret.len() < wanted) else { break };
        let passage = candidates.swap_remove(index);
        let reached = Graph::of(floor, |other| other.id != passage.id && !secret.contains(&other.id)).walk(0);
        // A secret door hides one room at most, so that a party which misses it misses little.
        if reached.iter().any(|&(room, _)| room == end) && reached.len() + secret.len() + 1 >= rooms {
            secret.insert(passage.id);
        }
    }
    secret
}

struct Lock {
    passage: u32,
    at: Square,
    /// The room that it guards.
    room: usize,
}

/// Locks on the ways into a few prize rooms, the deepest first.
fn choose_locks(floor: &Floor, secret: &BTreeSet<u32>, prize: &impl Fn(usize) -> u32, dice: &mut Dice) -> Vec<Lock> {
    let graph = Graph::of(floor, |passage| !secret.contains(&passage.id));
    let depths = graph.steps_from(0);
    let mut candidates: Vec<Lock> = Vec::new();
    for passage in floor.passages.iter().filter(|passage| !secret.contains(&passage.id)) {
        let [a, b] = ends(floor, passage);
        let inner = usize::from(depths[b] > depths[a]);
        let room = [a, b][inner];
        candidates.extend(doorways(floor, passage)[inner].map(|at| Lock { passage: passage.id, at, room }));
    }
    let mut locks: Vec<Lock> = Vec::new();
    for _ in 0..(floor.rooms.len() + 3 + dice.index(8)) / 10 {
        let weight = |lock: &Lock| prize(lock.room) * if graph.is_dead_end(lock.room) { 3 } else { 1 };
        let Some(index) = dice.weighted(candidates.iter().map(weight).enumerate()) else { break };
        locks.push(candidates.swap_remove(index));
    }
    locks.sort_by_key(|lock| std::cmp::Reverse(depths[lock.room]));
    locks
}
