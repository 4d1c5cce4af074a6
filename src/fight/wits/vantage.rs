//! Where a fighter could stand in this turn, and how it gets to foes that are further off.

use std::cmp::Reverse;

use super::temper::Temper;
use crate::fight::paths::Stop;
use crate::fight::sight::{NEXT_TO, feet_between};
use crate::fight::{Battle, Goal};
use crate::model::effect::CoverDegree;
use crate::util::geometry::Rect;

/// One who keeps back sees no gain in being further than this from its foes.
const SAFE_FEET: u16 = 30;
/// One who keeps back would stand this many feet nearer its foes to have cover, or to stay inside its
/// room.
const COVER_FEET: i32 = 15;
const ROOM_FEET: i32 = 20;
/// It would walk this many feet to stand one foot further from them.
const WALKED_PER_FOOT_GAINED: i32 = 3;
/// A way to a foe is looked for within this many feet, before the whole floor is searched.
const NEARBY_FEET: u16 = 80;

/// A square that a fighter can reach in this turn.
#[derive(Debug, Clone, Copy)]
pub(super) struct Vantage {
    pub stop: Stop,
    /// The squares that the fighter would fill.
    pub space: Rect,
    /// Whether a foe who can act would be next to it, which spoils its shots.
    pub is_crowded: bool,
    /// Whether going there takes it out of the reach of a foe who is next to it.
    pub leaves_melee: bool,
    /// Whether it would have cover from the nearest foe. Only one who keeps back looks for any.
    has_cover: bool,
    /// How well it suits the fighter's temper.
    merit: i32,
}

/// What a fighter sees as it decides on an action. It takes one search for paths.
pub(super) struct Outlook {
    pub temper: Temper,
    /// The standing foes that it knows of, the nearest first.
    pub opponents: Vec<usize>,
    /// Where it could stand, the best first. Those that it could reach only by turning its back on a
    /// foe come last.
    pub vantages: Vec<Vantage>,
}

impl Battle<'_> {
    /// Returns the outlook of a fighter who will not turn its back on a foe.
    pub(super) fn wary_outlook(&self, index: usize, temper: Temper) -> Outlook {
        let mut outlook = self.outlook(index, temper);
        if !self.can_slip_away(index, temper) {
            outlook.vantages.retain(|vantage| !vantage.leaves_melee);
        }
        outlook
    }

    pub(super) fn outlook(&self, index: usize, temper: Temper) -> Outlook {
        let fighter = self.fighter(index);
        let opponents = self.opponents(index);
        let able = opponents.iter().filter(|&&other| self.can_act(other));
        let threats: Vec<Rect> = able.map(|&other| self.fighter(other).rect()).collect();

        let mut vantages = Vec::new();
        for stop in self.paths(index, self.feet_left(index)).stops {
            if stop.feet == 0 || self.is_within_the_fight(stop) {
                vantages.push(self.vantage(index, temper, stop, &threats));
            }
        }
        let is_pinned = !self.can_slip_away(index, temper);
        vantages.sort_by_key(|one| {
            let is_exposed = is_pinned && one.leaves_melee;
            (is_exposed, Reverse(one.merit), one.space != fighter.rect())
        });
        Outlook {
            temper,
            opponents,
            vantages,
        }
    }

    pub(super) fn can_slip_away(&self, index: usize, temper: Temper) -> bool {
        temper.keeps_back && temper.slips_away && !self.fighter(index).spent.bonus_action
    }

    /// Returns whether a stop is in the players' sight, and in no room that the fight has left alone.
    fn is_within_the_fight(&self, stop: Stop) -> bool {
        let patch = self.ground.at(stop.at);
        patch.is_known && patch.room.is_none_or(|room| self.fight.has_roused(room))
    }

    /// Judges one stop, for a fighter whose foes fill the spaces `threats`.
    fn vantage(&self, index: usize, temper: Temper, stop: Stop, threats: &[Rect]) -> Vantage {
        let here = self.fighter(index).rect();
        let space = self.fighter(index).rect_at(stop.at);
        let nearest = threats.iter().min_by_key(|&&one| feet_between(space, one));
        let gap = nearest.map_or(SAFE_FEET, |&one| feet_between(space, one));
        let is_left =
            |&one: &Rect| feet_between(here, one) <= NEXT_TO && feet_between(space, one) > NEXT_TO;
        let mut vantage = Vantage {
            stop,
            space,
            is_crowded: gap <= NEXT_TO,
            leaves_melee: threats.iter().any(is_left),
            has_cover: false,
            merit: -i32::from(stop.effort()),
        };
        if !temper.keeps_back {
            return vantage;
        }

        let cover = nearest.and_then(|&one| self.ground.cover_between(one, space));
        vantage.has_cover = cover.is_some_and(|cover| cover != CoverDegree::Total);
        let mut feet = i32::from(gap.min(SAFE_FEET));
        if vantage.has_cover {
            feet += COVER_FEET;
        }
        if self.ground.at(stop.at).room.is_some() {
            feet += ROOM_FEET;
        }
        vantage.merit += feet * WALKED_PER_FOOT_GAINED;
        vantage
    }

    /// Walks a fighter to a vantage from which it means to strike a `target`, and tells of that.
    pub(super) fn take_vantage(
        &mut self,
        index: usize,
        temper: Temper,
        vantage: Vantage,
        target: usize,
    ) {
        if vantage.leaves_melee && self.can_slip_away(index, temper) {
            self.fight.fighters[index].spent.bonus_action = true;
        }
        let mut goal = Goal::Square;
        if feet_between(vantage.space, self.fighter(target).rect()) <= NEXT_TO {
            goal = Goal::Fighter(self.label(target));
        } else if temper
            .prop
            .is_some_and(|prop| feet_between(prop, vantage.space) <= NEXT_TO)
            && temper.keeps_back
            && let Some(piece) = self.name_of_prop(temper)
        {
            goal = Goal::Cover(piece);
        } else if vantage.has_cover {
            let mut pieces = self.ground.pieces.iter().map(|placed| &placed.furniture);
            let shelter = pieces
                .find(|piece| piece.blocks && feet_between(piece.rect(), vantage.space) <= NEXT_TO);
            if let Some(piece) = shelter {
                goal = Goal::Cover(piece.name.to_lowercase());
            }
        }
        self.go(index, vantage.stop, goal);
    }

    /// Has a character who keeps back spend what is left of its movement on getting clear, if a foe is
    /// within a stride of it and none is next to it.
    pub(super) fn fall_back(&mut self, index: usize) {
        let Some(&nearest) = self.opponents(index).first() else {
            return;
        };
        let is_pressed = self.feet_apart(index, nearest) < SAFE_FEET / 2;
        if self.character(index).is_some()
            && is_pressed
            && self.can_act(index)
            && !self.is_engaged(index)
        {
            self.get_clear(index);
        }
    }

    /// Walks a fighter who keeps back to the square that suits it best, if that is further from its foes.
    pub(super) fn get_clear(&mut self, index: usize) {
        let temper = self.temper(index, &self.actions(index));
        if let Some(vantage) = self.way_clear(index, temper) {
            self.fight.fighters[index].spent.bonus_action |= vantage.leaves_melee;
            self.go(index, vantage.stop, Goal::Square);
        }
    }

    /// Returns where a fighter who keeps back would go to be further from its foes, if it can.
    pub(super) fn way_clear(&self, index: usize, temper: Temper) -> Option<Vantage> {
        if !temper.keeps_back {
            return None;
        }
        let outlook = self.wary_outlook(index, temper);
        let gap_from = |space| {
            let foes = outlook
                .opponents
                .iter()
                .map(|&foe| self.fighter(foe).rect());
            foes.map(|foe| feet_between(space, foe)).min()
        };
        let gap = gap_from(self.fighter(index).rect());
        let mut vantages = outlook.vantages.iter().copied();
        vantages.find(|vantage| gap_from(vantage.space) > gap)
    }

    /// Walks a fighter to a stop. If it is there already it only stands up, and nothing is told.
    pub(super) fn go(&mut self, index: usize, stop: Stop, goal: Goal) {
        if stop.feet == 0 {
            self.walk(index, stop);
        } else {
            self.walk_and_tell(index, stop, goal, true);
        }
    }

    /// Returns the stop on which a fighter is.
    pub(super) fn standstill(&self, index: usize) -> Stop {
        Stop {
            at: self.fighter(index).at,
            feet: 0,
            is_squeezed: false,
        }
    }

    /// Returns the easiest stop of this turn from which a `space` is within `range` feet and in sight.
    pub(super) fn stop_within(&self, index: usize, space: Rect, range: u16) -> Option<Stop> {
        let fighter = self.fighter(index);
        if self.reaches(fighter.rect(), space, range) {
            return Some(self.standstill(index));
        }
        let paths = self.paths(index, self.feet_left(index));
        paths.easiest(|at| self.reaches(fighter.rect_at(at), space, range))
    }

    /// Spends a fighter's action on a Dash at the foe that is easiest to get to. Returns false, and
    /// spends nothing, if it can get no nearer to any.
    pub(super) fn dash_at_foes(&mut self, index: usize) -> bool {
        let speed = self.speed(index);
        let opponents = self.opponents(index);
        if speed == 0 || opponents.is_empty() {
            return false;
        }
        let fighter = self.fighter(index);
        let feet_to = |at, other| feet_between(fighter.rect_at(at), self.fighter(other).rect());
        let gap_at = |at| {
            let gaps = opponents.iter().map(|&other| feet_to(at, other));
            gaps.min().unwrap_or(0)
        };

        let mut paths = self.paths(index, NEARBY_FEET);
        if paths.easiest(|at| gap_at(at) <= NEXT_TO).is_none() {
            paths = self.paths(index, u16::MAX);
        }
        // If every square beside a foe is taken or cut off, the nearest to one will do.
        let least_gap = paths.stops.iter().map(|stop| gap_at(stop.at)).min();
        let least_gap = least_gap.unwrap_or(0).max(NEXT_TO);
        let Some(end) = paths.easiest(|at| gap_at(at) <= least_gap) else {
            return false;
        };
        let stop = paths.as_far_as(end, self.feet_left(index).saturating_add(speed));
        let quarry = opponents
            .iter()
            .min_by_key(|&&other| feet_to(end.at, other));
        let Some(&quarry) = quarry.filter(|_| stop.feet > 0) else {
            return false;
        };
        let has_arrived = gap_at(stop.at) <= NEXT_TO;

        let spent = &mut self.fight.fighters[index].spent;
        spent.extra_feet = spent.extra_feet.saturating_add(speed);
        spent.action = true;
        self.walk_and_tell(index, stop, Goal::Fighter(self.label(quarry)), has_arrived);
        true
    }
}
