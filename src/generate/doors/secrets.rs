//! Hides ways to a prize and shortcuts, but never the only way to the end.

use super::{Doorway, Joiner};
use crate::generate::context::graph::UNREACHABLE;
use crate::generate::context::rng::StageRng;
use crate::model::dungeon::{Door, DoorKind};

const ROOMS_PER_SECRET: usize = 9;
/// A smaller floor needs all its rooms for the story.
const LEAST_ROOMS: usize = 6;
/// Beside the prizes at its ends.
const SHORTCUT_WEIGHT: u32 = 6;

impl Joiner<'_> {
    /// Gives the rooms that are hidden altogether.
    pub(super) fn add_secrets(&mut self, rng: &mut StageRng) -> Vec<usize> {
        let rooms = self.floor.rooms.len();
        let mut wanted = if rooms < LEAST_ROOMS {
            0
        } else {
            (rooms + rng.index(ROOMS_PER_SECRET)) / ROOMS_PER_SECRET
        };
        let mut candidates: Vec<Vec<usize>> = (0..self.doorways.len())
            .filter_map(|doorway| self.to_hide(doorway))
            .collect();
        let mut hidden = Vec::new();
        while wanted > 0
            && let Some(ends) = rng.take(&mut candidates, |ends| {
                SHORTCUT_WEIGHT
                    + ends
                        .iter()
                        .map(|&end| self.prize(self.doorways[end].room))
                        .sum::<u32>()
            })
        {
            let is_chosen = |doorway: &Doorway| {
                ends.iter()
                    .any(|&end| std::ptr::eq(doorway, &self.doorways[end]))
            };
            let steps = self
                .without(|doorway| doorway.is(DoorKind::Secret) || is_chosen(doorway))
                .steps_from(0);
            let lost: Vec<usize> = (0..rooms)
                .filter(|&room| steps[room] == UNREACHABLE && !hidden.contains(&room))
                .collect();
            let passage = self.doorways[ends[0]].passage;
            let is_first_on_passage = !self
                .doorways
                .iter()
                .any(|other| other.passage == passage && other.is(DoorKind::Secret));
            let is_optional = |&room: &usize| {
                room != self.end
                    && self.graph.is_dead_end(room)
                    && self
                        .floor
                        .stairs_in(&self.floor.rooms[room])
                        .next()
                        .is_none()
            };
            // A secret door hides one room at most, so that a party which misses it misses little.
            if is_first_on_passage
                && lost.len() <= 1
                && lost.iter().all(is_optional)
                && ends
                    .iter()
                    .all(|&end| !hidden.contains(&self.doorways[end].room))
            {
                let opens_with = rng.pick(&self.context.content.common.catches).clone();
                // Each end that can be come upon is hidden, or a corridor would be seen to end at a blank wall.
                for &end in &ends {
                    if self.doorways[end].door.is_none()
                        && (ends.len() == 1 || !lost.contains(&self.doorways[end].room))
                    {
                        self.fit(
                            end,
                            &Door {
                                opens_with: opens_with.clone(),
                                ..Door::new(self.doorways[end].at(), DoorKind::Secret)
                            },
                        );
                    }
                }
                hidden.extend(lost);
                wanted -= 1;
            }
        }
        hidden
    }

    /// The doorways that must be hidden together, if this is the first of them.
    fn to_hide(&self, index: usize) -> Option<Vec<usize>> {
        let doorway = &self.doorways[index];
        let passage = &self.floor.passages[doorway.passage];
        let ends: Vec<usize> = (0..self.doorways.len())
            .filter(|&end| self.doorways[end].passage == doorway.passage)
            .collect();
        let ends = match ends[..] {
            [first, _] if first == index && passage.squares.len() != 2 => ends,
            [_, _, _, ..] if passage.is_junction() && self.is_in_side_of_corridor(doorway) => {
                vec![index]
            }
            _ => return None,
        };
        // Rails or water that ran up to a wall would give it away.
        let is_discreet = |end: &Doorway| {
            !self
                .floor
                .terrain
                .iter()
                .any(|terrain| terrain.squares.iter().any(|at| at.distance(end.at()) <= 1))
        };
        ends.iter()
            .map(|&end| &self.doorways[end])
            .all(|end| end.takes_single_door() && is_discreet(end))
            .then_some(ends)
    }

    fn is_in_side_of_corridor(&self, doorway: &Doorway) -> bool {
        let side = doorway.mouth.side;
        [side.left(), side.right()]
            .into_iter()
            .all(|across| self.floor.is_open(doorway.at().step(side).step(across)))
    }
}
