//! Locks doors that cannot be walked round, and leaves each key where it can be had first.

use std::cmp::Reverse;

use super::{Doorway, Joiner};
use crate::generate::context::graph::UNREACHABLE;
use crate::generate::context::rng::StageRng;
use crate::generate::describe::usage::Usage;
use crate::model::dungeon::{Door, DoorKind, Treasure};

const ROOMS_PER_LOCK: usize = 10;
/// A floor is taken to have this many rooms more than it has, so that a small one may have a lock.
const LUCK: std::ops::RangeInclusive<i32> = 3..=10;
/// A key is likelier in a deeper room, down to this depth.
const DEEP_ENOUGH: u32 = 4;

impl Joiner<'_> {
    /// Gives the rooms just behind them.
    pub(super) fn add_locks(&mut self, rng: &mut StageRng) -> Vec<usize> {
        let depths = self
            .without(|doorway| doorway.is(DoorKind::Secret))
            .steps_from(0);
        let is_worth_it =
            |doorway: &Doorway| self.prize(doorway.room) > 0 && depths[doorway.room] != UNREACHABLE;
        let mut candidates: Vec<usize> = (0..self.doorways.len())
            .filter(|&index| is_worth_it(&self.doorways[index]))
            .collect();
        let wanted = (self.floor.rooms.len() + rng.roll(LUCK) as usize) / ROOMS_PER_LOCK;
        let mut locks: Vec<usize> = Vec::new();
        while locks.len() < wanted
            && let Some(index) = rng.take(&mut candidates, |&index| {
                self.prize(self.doorways[index].room)
            })
        {
            let passage = self.doorways[index].passage;
            if locks
                .iter()
                .all(|&other| self.doorways[other].passage != passage)
                && self.is_only_way(index)
            {
                locks.push(index);
            }
        }
        // The deepest first: each key lies where the party can get to while this lock and the deeper ones are shut.
        locks.sort_by_key(|&index| Reverse(depths[self.doorways[index].room]));
        let mut names = Usage::default();
        locks.retain(|&index| {
            let Some(holder) = self.key_room(index, rng) else {
                return false;
            };
            let name = names.fresh(rng, &self.context.theme.keys).to_owned();
            let [key_room, opens] =
                [holder, self.doorways[index].room].map(|room| Some(self.floor.rooms[room].number));
            self.fit(
                index,
                &Door {
                    key_room,
                    opens_with: name.clone(),
                    ..Door::new(self.doorways[index].at(), DoorKind::Locked)
                },
            );
            self.floor.rooms[holder].treasure.push(Treasure {
                item: name.into(),
                opens,
                ..Treasure::default()
            });
            true
        });
        locks
            .into_iter()
            .map(|index| self.doorways[index].room)
            .collect()
    }

    /// Whether its room cannot be got to otherwise, from any way in.
    fn is_only_way(&self, index: usize) -> bool {
        let lock = &self.doorways[index];
        let graph =
            self.without(|doorway| doorway.is(DoorKind::Secret) || std::ptr::eq(doorway, lock));
        let reached = graph.walk_round(&self.floor.ways_in(), |_| false);
        lock.takes_single_door()
            && self.is_bare(lock)
            && reached.iter().all(|&(room, _)| room != lock.room)
    }

    /// Neither by the lock nor past the end.
    fn key_room(&self, index: usize, rng: &mut StageRng) -> Option<usize> {
        let lock = &self.doorways[index];
        let is_shut = |doorway: &Doorway| {
            doorway.is(DoorKind::Secret)
                || doorway.is(DoorKind::Locked)
                || std::ptr::eq(doorway, lock)
        };
        let beside = &self.floor.passages[lock.passage].rooms;
        let reached = self
            .without(is_shut)
            .walk_round(&[0], |room| room == self.end)
            .into_iter();
        let fitting = reached.filter(|&(room, _)| {
            room != self.end && !beside.contains(&self.floor.rooms[room].number)
        });
        rng.weighted(fitting.map(|(room, depth)| (room, 1 + depth.min(DEEP_ENOUGH).pow(2))))
    }
}
