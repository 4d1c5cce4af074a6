//! Judges whether a map gives a story's shape what it needs, before the story is cast on it.

use super::courses::barrier_in;
use super::paths::{ENTRANCE, Paths};
use crate::content::StoryTemplate;
use crate::generate::doors::Reachability;
use crate::model::dungeon::{Barrier, Dungeon, Person, RoomNumber, StoryShape};

/// Returns whether a dungeon that has its set pieces and doors suits its story's shape: a heist has
/// every kind of way into its vault, a race has a long way, and a quarry can reach its ground.
pub fn suits_shape(
    template: &StoryTemplate,
    dungeon: &Dungeon,
    reachabilities: &[Reachability],
) -> bool {
    let set_pieces = &dungeon.story().set_pieces;
    let prizes_set_piece = template.set_piece_holding(Person::PRIZE);
    let prizes_room = prizes_set_piece.map(|index| set_pieces[index]);
    let paths = &Paths::new(dungeon, reachabilities);
    match (template.shape, prizes_room) {
        (StoryShape::Heist, Some(vault)) => has_every_way_in(dungeon, paths, vault),
        (StoryShape::Race, Some(finish)) => has_safe_long_way(template, dungeon, paths, finish),
        (StoryShape::Hunt, _) => has_clear_way_to_ground(template, dungeon, paths),
        _ => true,
    }
}

/// Returns whether a vault has an open way in, a locked one and a secret one, none from a dead end.
fn has_every_way_in(dungeon: &Dungeon, paths: &Paths, vault: RoomNumber) -> bool {
    let room = dungeon.room(vault).expect("a set piece is a room");
    let floor = dungeon.floor_containing(room);
    let approaches = paths.approaches_to(vault);
    let barriers: Vec<Barrier> = floor
        .passages_of(vault)
        .filter(|passage| passage.rooms.iter().any(|room| approaches.contains(room)))
        .map(|passage| barrier_in(floor, passage, vault))
        .collect();
    let wanted = [Barrier::Guards, Barrier::Lock, Barrier::Secret];
    wanted.iter().all(|barrier| barriers.contains(barrier))
}

/// Returns whether a race has a long way to its `finish` that passes no set piece with a guard.
fn has_safe_long_way(
    template: &StoryTemplate,
    dungeon: &Dungeon,
    paths: &Paths,
    finish: RoomNumber,
) -> bool {
    let mut dangers = Vec::new();
    for (order, &room) in template.set_pieces.iter().zip(&dungeon.story().set_pieces) {
        if order.holds.iter().any(|id| template.brings_danger(id)) {
            dangers.push(room);
        }
    }
    let short_way = paths.shortest_round(ENTRANCE, finish, &[dungeon.goal]);
    paths.has_race_course(finish, dungeon.goal)
        && paths.safe_long_way(dungeon, &short_way, &dangers).is_some()
}

/// Returns whether a quarry can walk from its den to its ground without passing through a set piece
/// that holds somebody peaceful.
fn has_clear_way_to_ground(template: &StoryTemplate, dungeon: &Dungeon, paths: &Paths) -> bool {
    let hunt = template.hunt.as_ref().expect("a hunt has its table");
    let mut ground = dungeon.goal;
    let mut refuges = Vec::new();
    for (order, &room) in template.set_pieces.iter().zip(&dungeon.story().set_pieces) {
        if order.id == hunt.ground {
            ground = room;
        } else if order.holds.iter().any(|id| template.is_peaceful(id)) {
            refuges.push(room);
        }
    }
    paths.shortest(dungeon.goal, ground, &refuges).is_some()
}
