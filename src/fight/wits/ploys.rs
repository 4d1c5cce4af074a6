//! Carries out the ploy of a room's plan, which is what its line of tactics says.

use super::temper::Temper;
use super::vantage::{Outlook, Vantage};
use crate::fight::sight::{NEXT_TO, feet_between};
use crate::fight::{Battle, Goal, Happening, Stunt};
use crate::model::dungeon::Ploy;
use crate::util::geometry::Rect;

/// Whoever means to use a piece waits beside it for this many rounds, and one who lurks waits as long
/// for somebody to come near.
pub(super) const PLANNED_ROUNDS: u32 = 2;
/// The round in which an alarm is sounded, which leaves the party one in which to prevent it.
const ALARM_ROUND: u32 = 2;
/// Those who hold a prop stand no further from it than this, in feet.
const HOLDING_FEET: u16 = 10;

impl Battle<'_> {
    /// Returns the use of its plan's piece that a creature can make now, on foes alone, even if it must
    /// turn its back on one to get there. A piece that outlasts its use is then left for a round or two,
    /// until the log has forgotten it.
    pub(super) fn planned_stunt(&self, index: usize, temper: Temper) -> Option<Stunt> {
        let prop = temper.prop?;
        if !matches!(temper.ploy, Ploy::Topple | Ploy::Wield | Ploy::Shove) {
            return None;
        }
        let has_gm = !self.dungeon.options.wishes.data_only;
        let is_prop = |stunt: &Stunt| {
            let mut pieces = self.ground.pieces.iter();
            pieces.any(|one| one.key == stunt.piece && one.furniture.rect() == prop)
        };
        self.stunts(index).into_iter().find(|stunt| {
            is_prop(stunt)
                && (has_gm || !stunt.needs_gm)
                && !self.was_lately_used(&stunt.kind)
                && self.victims_of(index, stunt).is_some()
        })
    }

    /// Returns whether a piece of this kind was used in this round or the last.
    pub(super) fn was_lately_used(&self, piece: &str) -> bool {
        let mut happenings = self.fight.log.iter().map(|entry| &entry.happening);
        happenings.any(|one| matches!(one, Happening::UsedPiece { kind, .. } if kind == piece))
    }

    /// Returns the outlook of a creature from only the squares at which its plan posts it. It is `None`
    /// if the plan posts it nowhere now, or nowhere that it can reach.
    pub(super) fn outlook_from_post(&self, index: usize, outlook: &Outlook) -> Option<Outlook> {
        let Temper { ploy, prop, .. } = outlook.temper;
        let prop = prop?;
        let round = self.fight.round;
        let is_posted = match ploy {
            Ploy::Cover | Ploy::HighGround => true,
            Ploy::Topple | Ploy::Wield | Ploy::Shove => {
                let is_piece = self.name_of_prop(outlook.temper).is_some();
                is_piece && round <= PLANNED_ROUNDS && self.is_nearest_actor(index, prop)
            }
            Ploy::Alarm => round < ALARM_ROUND && self.is_nearest_actor(index, prop),
            Ploy::Hold => round <= 1,
            Ploy::Charge | Ploy::Barrier | Ploy::Ambush | Ploy::Flank => false,
        };
        if !is_posted || self.is_engaged(index) || self.fighter(index).is_hidden() {
            return None;
        }
        let is_post = |vantage: &&Vantage| match ploy {
            Ploy::HighGround => self.ground.at(vantage.stop.at).is_raised,
            Ploy::Hold => feet_between(vantage.space, prop) <= HOLDING_FEET,
            _ => feet_between(vantage.space, prop) <= NEXT_TO,
        };
        let vantages: Vec<Vantage> = outlook.vantages.iter().filter(is_post).copied().collect();
        (!vantages.is_empty()).then(|| Outlook {
            temper: outlook.temper,
            opponents: outlook.opponents.clone(),
            vantages,
        })
    }

    /// Returns whether a creature is the nearest of its kind to a `prop`, and so the one to work it.
    fn is_nearest_actor(&self, index: usize, prop: Rect) -> bool {
        let name = &self.fighter(index).name;
        let mut actors = self.enemies_of_party();
        actors.retain(|&other| self.fighter(other).name == *name && self.can_act(other));
        let gap = |&other: &usize| feet_between(self.fighter(other).rect(), prop);
        actors.into_iter().min_by_key(gap) == Some(index)
    }

    /// Has a creature that can strike nobody from its `post` wait there. Returns false if it has waited
    /// long enough.
    pub(super) fn wait_at_post(&mut self, index: usize, post: &Outlook) -> bool {
        if self.fight.round > PLANNED_ROUNDS {
            return false;
        }
        let piece = self.name_of_prop(post.temper);
        self.go(
            index,
            post.vantages[0].stop,
            piece.map_or(Goal::Square, Goal::Cover),
        );
        self.dodge(index);
        true
    }

    /// Returns the name of the piece that a fighter's ploy uses, in small letters, if it uses one.
    pub(super) fn name_of_prop(&self, temper: Temper) -> Option<String> {
        let mut pieces = self.ground.pieces.iter().map(|placed| &placed.furniture);
        let piece = pieces.rfind(|piece| Some(piece.rect()) == temper.prop)?;
        Some(piece.name.to_lowercase())
    }

    /// Spends a creature's action on the alarm that its plan names, if that is due and in its reach.
    /// Returns whether it did.
    pub(super) fn sound_alarm(&mut self, index: usize, temper: Temper) -> bool {
        let is_due = temper.ploy == Ploy::Alarm
            && self.fight.round == ALARM_ROUND
            && self.fight.help.is_empty()
            && self.fight.roused_rooms.is_empty();
        let Some(prop) = temper.prop.filter(|_| is_due) else {
            return false;
        };
        let Some(stop) = self.stop_within(index, prop, NEXT_TO) else {
            return false;
        };
        if (stop.feet > 0 && self.is_engaged(index)) || self.call_for_help(None).is_err() {
            return false;
        }
        self.walk(index, stop);
        self.fight.fighters[index].spent.action = true;
        true
    }
}
