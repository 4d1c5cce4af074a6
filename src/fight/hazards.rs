//! Plays the harm that nobody aims: a fall from a ledge or into a chasm, a step into burning oil, and
//! the burst of a creature that dies.
//!
//! A blow or a move only notes that a fighter has met a hazard. It is rolled afterwards, so that the
//! log tells of the cause first.

use serde::{Deserialize, Serialize};

use super::{Battle, Happening};
use crate::model::dungeon::Terrain;
use crate::model::effect::{Circumstance, Condition, Effect, MovementKind};
use crate::model::roll::Die;
use crate::util::geometry::Square;

/// The way in which a fighter has met a hazard.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mishap {
    /// It was hurt on the planks over a drop, or pushed to the brink of one.
    Teeters,
    /// It was pushed off a ledge.
    KnockedOff,
    /// It was pushed onto something that harms whoever enters it, or set down there.
    LandsIn,
}

/// A hazard that a fighter has met, and that has yet to be rolled.
#[derive(Clone)]
pub(super) struct DueHazard {
    /// The label of the fighter.
    who: String,
    mishap: Mishap,
    name: String,
    effect: Effect,
}

impl<'a> Battle<'a> {
    /// Returns the terrain on a square whose effect happens in this circumstance.
    fn terrain_that_acts(&self, at: Square, when: Circumstance) -> Option<&'a Terrain> {
        let mut all = self.ground.floor.terrain.iter();
        all.find(|terrain| terrain.does.when == Some(when) && terrain.squares.contains(&at))
    }

    /// Notes that a fighter may fall, if the square `at` is a drop or the planks over one.
    pub(super) fn note_drop(&mut self, index: usize, at: Square) {
        if let Some(drop) = self.terrain_that_acts(at, Circumstance::TargetTakesDamage) {
            self.note_hazard(index, Mishap::Teeters, &drop.name, fall_from(drop));
        }
    }

    /// Notes that a fighter has been pushed off the ledge that covers the square `from`.
    pub(super) fn note_fall_from_ledge(&mut self, index: usize, from: Square) {
        if let Some(ledge) = self.terrain_that_acts(from, Circumstance::TargetShoved) {
            self.note_hazard(index, Mishap::KnockedOff, &ledge.name, fall_from(ledge));
        }
    }

    /// Notes that a fighter has come to rest on a harmful piece, if it has.
    pub(super) fn note_landing(&mut self, index: usize) {
        let space = self.fighter(index).rect();
        let mut pieces = self.ground.pieces.iter().map(|placed| &placed.furniture);
        let underfoot =
            pieces.find(|piece| piece.harms_underfoot() && piece.rect().overlaps(space));
        if let Some(piece) = underfoot.cloned() {
            self.note_hazard(index, Mishap::LandsIn, &piece.name, piece.does);
        }
    }

    /// Notes a hazard, unless the fighter flies or has one to be rolled already.
    fn note_hazard(&mut self, index: usize, mishap: Mishap, name: &str, effect: Effect) {
        let who = self.label(index);
        if self.flies(index) || self.due_hazards.iter().any(|due| due.who == who) {
            return;
        }
        self.due_hazards.push(DueHazard {
            who,
            mishap,
            name: name.to_lowercase(),
            effect,
        });
    }

    /// Plays the bursts of those who have just fallen, and then each hazard that has been noted. One
    /// who is down or trapped is spared a hazard, as is a guest, whose saves are not known.
    pub(super) fn play_hazards(&mut self, die: &mut impl Die) {
        // One burst may set off the next.
        while let Some(label) = self.just_fallen.pop() {
            if let Some(index) = self.fight.index_of(&label) {
                self.play_death_burst(index, die);
            }
        }
        for due in std::mem::take(&mut self.due_hazards) {
            if let Some(index) = self.fight.index_of(&due.who)
                && self.is_standing(index)
                && !self.is_trapped(index)
                && !self.is_guest(index)
            {
                let met = |blow| Happening::MetHazard {
                    mishap: due.mishap,
                    name: due.name.clone(),
                    blow,
                };
                self.suffer(index, &due.effect, met, die);
            }
        }
        // The damage of a fall must not cause another.
        self.due_hazards.clear();
    }
}

/// Returns the effect of falling off or into some terrain. Whoever falls lands Prone, and at the
/// bottom of a drop is trapped until they climb out.
fn fall_from(terrain: &Terrain) -> Effect {
    let mut effect = terrain.does.clone();
    for rider in &mut effect.riders {
        let fall = rider.movement.take_if(|one| one.kind == MovementKind::Fall);
        if fall.is_none() {
            continue;
        }
        rider.conditions.push(Condition::Prone);
        if terrain.blocks {
            rider.trapped = true;
            rider.escape.extend(terrain.does.climb);
        }
    }
    effect
}
