//! The tracker's two rows of buttons, which hold what the GM is likeliest to want.

use itertools::Itertools;
use serenity::all::{ButtonStyle, CreateButton};

use super::{MOST_ATTACK_BUTTONS, TrackerControls};
use crate::bot::action::{Action, FightAction};
use crate::bot::replies::tracker::fraction;
use crate::fight::{Destination, Reminder};
use crate::model::dungeon::Rout;
use crate::model::run::Retreat;

/// The changes of hit points that have a button.
const HP_STEPS: [i16; 4] = [-1, -3, -5, -10];
/// The first row has this many buttons between "Next turn" and "Undo".
const MOST_LEADING_BUTTONS: usize = 3;
/// One button makes no more creatures than this flee or yield, as its id names them all.
const MOST_ROUTED: usize = 10;

impl TrackerControls<'_> {
    /// Returns the first row: "Next turn", which never moves from under the GM's thumb, then what is
    /// likeliest to be wanted now, and "Undo".
    pub(super) fn turn_buttons(&self) -> Vec<CreateButton> {
        let fight = &self.battle.fight;
        let mut buttons = Vec::new();
        if self.battle.is_won() {
            let end = self.act(FightAction::End).button("End the fight");
            buttons.push(end.style(ButtonStyle::Success));
        }
        buttons.extend(self.morale_button());
        buttons.extend(self.death_save_button());
        buttons.extend(self.doorway_button());
        buttons.extend(self.opportunity_buttons());
        if let Some(creature) = self
            .creature
            .filter(|&creature| self.may_want_to_act(creature))
        {
            buttons.extend(self.creature_buttons(creature));
        }
        buttons.truncate(MOST_LEADING_BUTTONS);
        let next = Action::InFight(self.id, fight.turn_serial, FightAction::Next);
        buttons.insert(0, next.button("Next turn").style(ButtonStyle::Primary));
        if let Some(step) = fight.undoable_step() {
            buttons.push(self.act(FightAction::Undo(step)).button("Undo"));
        }
        buttons
    }

    /// Returns whether the open creature's attacks deserve buttons. In a character's turn they would
    /// invite a wrong tap, unless the GM has picked it or it has a legendary action.
    fn may_want_to_act(&self, creature: usize) -> bool {
        let acting = self.battle.fight.acting();
        let is_characters_turn = acting.is_some_and(|fighter| fighter.is_character());
        let has_legendary = self.battle.legendary_left(creature) > 0;
        self.battle.can_act(creature) && (!is_characters_turn || self.is_picked || has_legendary)
    }

    /// Returns a button for each creature that can make an Opportunity Attack now.
    fn opportunity_buttons(&self) -> Vec<CreateButton> {
        let mut buttons = Vec::new();
        for index in self.battle.everyone() {
            // A character has its button on the board.
            if !self.battle.fighter(index).is_character()
                && let Some(target) = self.battle.opportunity(index)
            {
                let words = format!(
                    "{}: Opportunity Attack → {}",
                    self.name(index),
                    self.name(target)
                );
                buttons.push(
                    self.act(FightAction::React(self.label(index)))
                        .button(&words),
                );
            }
        }
        buttons.truncate(MOST_ATTACK_BUTTONS);
        buttons
    }

    /// Returns the button that rolls the death save of the character whose turn it is, if one is due.
    fn death_save_button(&self) -> Option<CreateButton> {
        let acting = self.battle.fight.acting_index()?;
        if !self.battle.owes_death_save(acting) {
            return None;
        }
        let roll = self.act(FightAction::DeathSave(self.label(acting), None));
        let words = format!("{}: death save", self.name(acting));
        Some(roll.button(&words).style(ButtonStyle::Danger))
    }

    /// Returns the button that takes the acting character on through the way out that it has just
    /// walked to, and reveals the room beyond.
    fn doorway_button(&self) -> Option<CreateButton> {
        let battle = self.battle;
        let acting = battle.fight.acting_index()?;
        if !battle.fighter(acting).is_character() || !battle.is_at_edge_of_the_known(acting) {
            return None;
        }
        let mut ways = battle.ways_to_explore(acting).into_iter();
        let way = ways.find(|way| way.option.feet == 0)?;
        let (room, name) = (way.room, self.name(acting));
        let words = match way.shut_door {
            Some(door) => format!("Open the {} to room {room} ({name} enters)", door.name()),
            None => format!("Reveal room {room} ({name} enters)"),
        };
        let walk = self.act(FightAction::Walk(
            self.label(acting),
            way.option.destination,
        ));
        Some(walk.button(&words).style(ButtonStyle::Success))
    }

    /// Returns the button by which creatures whose morale is up do what their plan says.
    fn morale_button(&self) -> Option<CreateButton> {
        let (who, then) = self.reminders.iter().find_map(|reminder| match reminder {
            Reminder::MoraleBroken { who, then } => Some((who, then)),
            _ => None,
        })?;
        let labels = who.iter().take(MOST_ROUTED).join(" ");
        let (action, words) = match then {
            Rout::Flee => (FightAction::Retreat(labels, Retreat::Fled), "They flee"),
            Rout::Yield => (FightAction::Retreat(labels, Retreat::Yielded), "They yield"),
            Rout::FetchHelp(_) => (FightAction::Help, "Call for help"),
        };
        Some(self.act(action).button(words).style(ButtonStyle::Success))
    }

    /// Returns buttons for a creature's likeliest deeds: playing its own turn, its best attacks, and
    /// the best use of the furniture. If it can reach nobody, closing in comes before the attacks.
    fn creature_buttons(&self, creature: usize) -> Vec<CreateButton> {
        let battle = self.battle;
        let who = self.label(creature);
        let is_to_act = battle.has_turn(creature) && battle.has_action(creature);
        let mut buttons = Vec::new();
        if is_to_act
            && let Some(target) = self.target
            && self
                .legal
                .iter()
                .all(|attack| attack.target != self.label(target))
            && battle.speed(creature) > 0
        {
            let walk = FightAction::Walk(who.clone(), Destination::Beside(self.label(target)));
            buttons.push(
                self.act(walk)
                    .button(&format!("Close on {}", self.name(target))),
            );
        }
        for action in self.usual_actions() {
            let button = self
                .act(self.aimed(creature, action))
                .button(&self.aim_label(action));
            let is_first_choice = is_to_act && buttons.is_empty();
            buttons.push(if is_first_choice {
                button.style(ButtonStyle::Danger)
            } else {
                button
            });
        }
        if is_to_act {
            let play = self.act(FightAction::Play(who.clone()));
            buttons.insert(0, play.button("Play this turn"));
            let mut stunts = battle.stunts(creature).into_iter();
            if let Some(stunt) = stunts.find(|stunt| stunt.worth > 0 && stunt.is_showy()) {
                let action = FightAction::Use(who, stunt.piece, stunt.caught.first().cloned());
                buttons.truncate(MOST_LEADING_BUTTONS - 1);
                buttons.push(self.act(action).button(&self.teller.offer(&stunt)));
            }
        }
        buttons
    }

    /// Returns the row of hit points: the subject's own, which opens a form, and steps of damage.
    pub(super) fn hp_buttons(&self) -> Vec<CreateButton> {
        let subject = self.subject.filter(|&index| !self.battle.is_guest(index));
        let Some(index) = subject.or(self.creature) else {
            return Vec::new();
        };
        let Some(hp) = self.battle.hit_points(index) else {
            return Vec::new();
        };
        let words = format!("{} {} HP", self.name(index), fraction(hp));
        let mut buttons = vec![
            self.act(FightAction::HpForm(self.label(index)))
                .button(&words),
        ];
        for change in HP_STEPS {
            let action = self.act(FightAction::Hp(self.label(index), change));
            buttons.push(action.button(&change.to_string()));
        }
        buttons
    }
}
