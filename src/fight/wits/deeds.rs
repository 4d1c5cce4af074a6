//! Decides what a fighter does with its action, and with the knacks of its class.

use super::appraisal::StrikePlan;
use super::ploys::PLANNED_ROUNDS;
use super::temper::Temper;
use super::vantage::Outlook;
use crate::fight::actions::usual_range;
use crate::fight::sight::NEXT_TO;
use crate::fight::strikes::Targeting;
use crate::fight::{ActionKind, BadMove, Battle, CombatAction, Goal, Stunt, Wounds};
use crate::model::character::Knack;
use crate::model::effect::Condition;
use crate::model::resolve::Edge;
use crate::model::roll::Die;

/// One who is burning puts the flames out first if it has no more hit points than this.
const BURNING_OUT_HP: u16 = 6;
/// A companion spends Action Surge if the danger is at least this.
const SURGE_DANGER: f32 = 0.3;
impl Battle<'_> {
    /// Spends a fighter's action on the best thing that it can do with it.
    pub(super) fn take_main_action(
        &mut self,
        index: usize,
        actions: &[CombatAction],
        die: &mut impl Die,
    ) -> Result<(), BadMove> {
        let hp = self.hit_points(index).map_or(0, |hp| hp.left);
        if self.fighter(index).is_burning && hp <= BURNING_OUT_HP {
            return self.break_free(index, die);
        }
        if self.is_the_one_to_exploit(index) && self.open_weakness(index).is_some() {
            return self.use_weakness(index, die);
        }
        let temper = self.temper(index, actions);
        // One who fights hand to hand is of little use while it is held out of reach.
        let is_held_off = !temper.keeps_back && self.speed(index) == 0 && !self.is_engaged(index);
        if is_held_off && self.can_break_free(index) {
            return self.break_free(index, die);
        }
        if self.sound_alarm(index, temper) {
            return Ok(());
        }

        let mut outlook = self.wary_outlook(index, temper);
        let is_shy = self.is_hurt_ally(index);
        if is_shy {
            outlook.vantages.retain(|vantage| vantage.stop.feet == 0);
        }
        if let Some(stunt) = self.planned_stunt(index, temper) {
            return self.use_piece(index, stunt.piece, stunt.caught.first(), die);
        }
        if let Some(post) = self.outlook_from_post(index, &outlook) {
            if let Some(plan) = self.best_strike(index, &post, actions, ActionKind::Action) {
                self.carry_out_strike(index, temper, &plan, die);
                return Ok(());
            }
            if self.wait_at_post(index, &post) {
                return Ok(());
            }
        }
        let strike = self.best_strike(index, &outlook, actions, ActionKind::Action);
        let to_beat = strike.as_ref().map_or(0.0, |plan| plan.worth);
        if let Some(stunt) = self.stunt_worth_more(index, &outlook, to_beat) {
            return self.use_piece(index, stunt.piece, stunt.caught.first(), die);
        }
        if let Some(plan) = strike {
            self.carry_out_strike(index, temper, &plan, die);
            return Ok(());
        }
        if self.can_break_free(index) {
            return self.break_free(index, die);
        }
        if is_shy || self.lies_in_wait(index, temper) {
            self.stand_on_guard(index);
            return Ok(());
        }
        self.advance(index, die)
    }

    /// Returns whether a character should use the leader's weakness. A companion leaves that moment
    /// to a player, as long as any can act.
    fn is_the_one_to_exploit(&self, index: usize) -> bool {
        let is_played = |other| self.fighter(other).player.is_some() && self.can_act(other);
        is_played(index) || !self.everyone().any(is_played)
    }

    /// Returns whether a fighter is one of the party's allies and is Bloodied. It goes looking for no
    /// more trouble then, since the story may need it alive.
    fn is_hurt_ally(&self, index: usize) -> bool {
        let foe = self.fighter(index).foe.as_ref();
        foe.is_some_and(|foe| foe.is_ally) && self.wounds(index) == Some(Wounds::Bloodied)
    }

    /// Returns whether a creature that can strike nobody lets the party come to it. One that lurks
    /// with no friend in view shows itself instead, so that the party is not left staring at nothing.
    fn lies_in_wait(&mut self, index: usize, temper: Temper) -> bool {
        if !self.fighter(index).is_hidden() {
            return temper.holds_ground() && self.fight.round <= 1;
        }
        let mut friends = self.enemies_of_party().into_iter();
        if friends.any(|friend| self.is_in_view(friend)) {
            return self.fight.round <= PLANNED_ROUNDS;
        }
        if self.fight.round > 1 {
            self.come_out_of_hiding(index);
        }
        false
    }

    /// Dashes at the foe. One who can get no nearer Dodges, or gives up on a fight that has stalled.
    pub(super) fn advance(&mut self, index: usize, die: &mut impl Die) -> Result<(), BadMove> {
        if self.dash_at_foes(index) {
            self.rouse_room_of(index, die);
        } else if self.is_out_of_patience(index) {
            self.withdraw(&[index])?;
        } else {
            self.stand_on_guard(index);
        }
        Ok(())
    }

    /// Stands up if need be, and takes the Dodge action.
    pub(super) fn stand_on_guard(&mut self, index: usize) {
        self.walk(index, self.standstill(index));
        self.dodge(index);
    }

    /// Returns whether a foe who can act is next to a fighter.
    pub(super) fn is_engaged(&self, index: usize) -> bool {
        let mut opponents = self.opponents(index).into_iter();
        opponents.any(|other| self.feet_apart(index, other) <= NEXT_TO && self.can_act(other))
    }

    /// Returns the best use of the furniture, if that is worth more than `to_beat` and catches only
    /// standing foes.
    fn stunt_worth_more(&self, index: usize, outlook: &Outlook, to_beat: f32) -> Option<Stunt> {
        if !outlook.temper.uses_furniture {
            return None;
        }
        let mut best = None;
        let mut best_worth = to_beat;
        for stunt in self.stunts(index).into_iter().filter(Stunt::is_showy) {
            let mut vantages = outlook.vantages.iter();
            let is_in_reach = vantages.any(|vantage| vantage.stop.at == stunt.stop.at);
            let Some(victims) = self.victims_of(index, &stunt).filter(|_| is_in_reach) else {
                continue;
            };
            let mut pieces = self.ground.pieces.iter();
            let piece = &pieces.find(|placed| placed.key == stunt.piece)?.furniture;
            let effect = self.effect_of(index, piece, stunt.manner);
            // A trick that hurts nobody is not worth playing again and again, nor on the helpless.
            let is_stale =
                self.was_lately_used(&stunt.kind) || victims.iter().all(|&one| !self.can_act(one));
            if effect.damage.is_empty() && is_stale {
                continue;
            }
            let worth: f32 = victims
                .iter()
                .map(|&one| self.worth_of(&effect, one, 0))
                .sum();
            if worth > best_worth {
                best_worth = worth;
                best = Some(stunt);
            }
        }
        best
    }

    /// Returns those whom a stunt would catch, if there are any and all of them are standing foes.
    pub(super) fn victims_of(&self, index: usize, stunt: &Stunt) -> Option<Vec<usize>> {
        let labels = stunt.caught.iter();
        let victims: Vec<usize> = labels.filter_map(|one| self.fight.index_of(one)).collect();
        let is_fair = victims.iter().all(|&one| self.is_fair_game(index, one));
        (is_fair && !victims.is_empty()).then_some(victims)
    }

    /// Plays the best of the `actions` of this `kind`. Returns false if none is worth playing.
    pub(super) fn strike_if_able(
        &mut self,
        index: usize,
        actions: &[CombatAction],
        kind: ActionKind,
        die: &mut impl Die,
    ) -> bool {
        let is_creature = !self.fighter(index).is_character();
        if !is_creature || actions.iter().all(|action| action.kind != kind) {
            return false;
        }
        let temper = self.temper(index, actions);
        let outlook = self.wary_outlook(index, temper);
        let Some(plan) = self.best_strike(index, &outlook, actions, kind) else {
            return false;
        };
        self.carry_out_strike(index, temper, &plan, die);
        true
    }

    /// Walks a fighter to the vantage of a plan, and plays its action from there.
    pub(super) fn carry_out_strike(
        &mut self,
        index: usize,
        temper: Temper,
        plan: &StrikePlan,
        die: &mut impl Die,
    ) {
        self.take_vantage(index, temper, plan.vantage, plan.target);
        let targeting = Targeting {
            targets: vec![plan.target],
            is_aimed: true,
            charged_feet: plan.vantage.stop.feet,
        };
        self.play_action(index, plan.action, targeting, Edge::NONE, die);
    }

    /// Plays an action on a friend or on the fighter itself, after any walk that it takes to reach.
    pub(super) fn act_on_friend(
        &mut self,
        index: usize,
        action: &CombatAction,
        friend: usize,
        die: &mut impl Die,
    ) {
        let range = action.effects().map(usual_range).max().unwrap_or(NEXT_TO);
        self.walk_to_friend(index, friend, range);
        let targeting = Targeting {
            targets: vec![friend],
            is_aimed: true,
            charged_feet: 0,
        };
        self.play_action(index, action, targeting, Edge::NONE, die);
    }

    /// Walks a fighter to within `range` feet of a friend, if it is not so near already.
    pub(super) fn walk_to_friend(&mut self, index: usize, friend: usize, range: u16) {
        if let Some(stop) = self.stop_within(index, self.fighter(friend).rect(), range) {
            self.go(index, stop, Goal::Fighter(self.label(friend)));
        }
    }

    /// Uses Steady Aim before an attack, or Action Surge or hiding after one, if that would help.
    /// Returns whether it did.
    pub(super) fn use_knack(
        &mut self,
        index: usize,
        actions: &[CombatAction],
        die: &mut impl Die,
    ) -> bool {
        let is_helpful = |action: &&CombatAction| match action.knack {
            Some(Knack::SteadyAim) => self.has_clear_shot(index, actions),
            Some(Knack::ExtraAction) => {
                self.has_foe_at_hand(index) && self.danger() >= SURGE_DANGER
            }
            Some(Knack::CunningAction) => !self.has_action(index),
            _ => false,
        };
        let Some(action) = actions.iter().find(is_helpful) else {
            return false;
        };
        self.act_on_friend(index, action, index, die);
        true
    }

    /// Returns whether a fighter could shoot a foe from where it stands, and has no Advantage yet.
    fn has_clear_shot(&self, index: usize, actions: &[CombatAction]) -> bool {
        let conditions = self.conditions(index);
        if conditions.contains(&Condition::Invisible)
            || conditions.contains(&Condition::Prone)
            || self.is_engaged(index)
        {
            return false;
        }
        let effects = actions.iter().flat_map(CombatAction::effects);
        let range = effects.filter_map(|effect| effect.range).max().unwrap_or(0);
        let from = self.fighter(index).rect();
        let mut opponents = self.opponents(index).into_iter();
        opponents.any(|other| self.reaches(from, self.fighter(other).rect(), range))
    }

    /// Returns whether a fighter has the movement left to get next to a foe, as the crow flies.
    pub(super) fn has_foe_at_hand(&self, index: usize) -> bool {
        let reach = self.feet_left(index).saturating_add(NEXT_TO);
        let nearest = self.opponents(index).first().copied();
        nearest.is_some_and(|other| self.feet_apart(index, other) <= reach)
    }
}
