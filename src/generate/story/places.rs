//! Each room as the story and the stocking see it: how deep, how large, and how it is got to.

use crate::content::Depth;
use crate::generate::context::GeneratorContext;
use crate::generate::context::graph::UNREACHABLE;
use crate::generate::context::rng::StageRng;
use crate::generate::doors::Reachability;
use crate::model::dungeon::{Dungeon, RoomNumber};

/// A room is so many times less likely to be chosen for each thing that it holds already, up to so many things.
const CROWDING: u32 = 7;
const MOST_CROWDED: u32 = 3;

/// The leader's side is so many times less likely to camp next to its enemies.
const WARINESS: u32 = 50;

/// An imported map's rooms are small, and count as so many times their size.
const MAP_SCALE: u32 = 2;

#[derive(Clone, Copy)]
pub struct Place {
    pub number: RoomNumber,
    pub floor: usize,
    pub area: u32,
    /// From 0 at the entrance to 100 at the deepest room of the last floor.
    pub remoteness: u32,
    pub is_goal: bool,
    /// It is a way in from outside, or next to the entrance.
    pub is_at_threshold: bool,
    /// It can be reached without a secret door.
    pub is_plain: bool,
    /// And without passing the leader.
    pub is_early: bool,
    /// It is locked or hidden, and so owes a prize.
    pub is_shut_away: bool,
    /// By its function, it is worth guarding; or is where guards stand.
    pub is_guarded: bool,
    pub is_post: bool,
    pub is_dead_end: bool,
    /// It may hold no monster and no trap.
    pub is_safe: bool,
    /// It is next to a room that the rival's side holds.
    pub faces_rivals: bool,
    /// How much its entry has to tell so far.
    pub load: u32,
}

impl Place {
    /// A weight for the leader's side, which would rather not be in sight of the rival's.
    pub fn peace(&self) -> u32 {
        if self.faces_rivals { 1 } else { WARINESS }
    }
}

/// In the order of their numbers.
pub struct Places(pub Vec<Place>);

impl Places {
    pub fn new(
        context: GeneratorContext,
        dungeon: &Dungeon,
        reachabilities: &[Reachability],
    ) -> Self {
        let mut places = Vec::new();
        for (index, (floor, access)) in dungeon.floors.iter().zip(reachabilities).enumerate() {
            let depths = access.plain.steps_from(0);
            let deepest = depths
                .iter()
                .copied()
                .filter(|&depth| depth != UNREACHABLE)
                .max()
                .unwrap_or(0)
                .max(1);
            let ways_in = floor.ways_in();
            let early = access
                .plain
                .walk_round(&[0], |room| floor.rooms[room].number == dungeon.goal);
            for (nth, room) in floor.rooms.iter().enumerate() {
                let (function, is_goal) = (
                    context.theme.function(&room.function),
                    room.number == dungeon.goal,
                );
                places.push(Place {
                    number: room.number,
                    floor: index,
                    area: room.squares.len() as u32
                        * if context.options.wishes.map {
                            MAP_SCALE
                        } else {
                            1
                        },
                    remoteness: (100 * index as u32 + 100 * depths[nth].min(deepest) / deepest)
                        / dungeon.floors.len() as u32,
                    is_goal,
                    is_at_threshold: index == 0 && (depths[nth] <= 1 || ways_in.contains(&nth)),
                    is_plain: depths[nth] != UNREACHABLE,
                    is_early: !is_goal && early.iter().any(|&(reached, _)| reached == nth),
                    is_shut_away: access.shut_away.contains(&nth),
                    is_guarded: nth > 0 && function.is_some_and(|function| function.guarded),
                    is_post: nth > 0
                        && function.is_some_and(|function| function.depth == Some(Depth::Near)),
                    is_dead_end: access.plain.is_dead_end(nth),
                    is_safe: nth == 0 && context.options.layout.traits().is_layered,
                    faces_rivals: false,
                    load: u32::from(is_goal) * MOST_CROWDED,
                });
            }
        }
        Self(places)
    }

    pub fn get(&mut self, number: RoomNumber) -> &mut Place {
        &mut self.0[usize::from(number) - 1]
    }

    /// Draws a room by `weight`, preferring those that hold little so far, and adds `load` to it.
    pub fn take(
        &mut self,
        rng: &mut StageRng,
        load: u32,
        weight: impl Fn(&Place) -> u32,
    ) -> Option<RoomNumber> {
        let weighted = self.0.iter().map(|place| {
            (
                place.number,
                weight(place) * CROWDING.pow(MOST_CROWDED.saturating_sub(place.load)),
            )
        });
        let number = rng.weighted(weighted)?;
        self.get(number).load += load;
        Some(number)
    }
}
