//! What the GM should know just now, and could easily forget.

use itertools::Itertools;

use super::actions::usual_range;
use super::state::FoeOrigin;
use super::{Battle, Happening, LogEntry};
use crate::model::creature::CombatRole;
use crate::model::dungeon::{Losses, Room, RoomNumber, Rout};
use crate::model::effect::Circumstance;

/// Something that is due in a fight. All of it is secret.
#[derive(Debug, Clone, PartialEq)]
pub enum Reminder {
    /// The creatures with these labels have lost their nerve.
    MoraleBroken { who: Vec<String>, then: Rout },
    /// A creature can take legendary actions when this turn ends.
    Legendary { who: String, left: u8 },
    /// The fighter whose turn it is has started it within a creature's aura of this name.
    Aura { who: String, name: String },
    /// The creatures of a room are on their way.
    HelpComing { from: RoomNumber, round: u32 },
}

impl Battle<'_> {
    pub fn reminders(&self) -> Vec<Reminder> {
        let mut reminders = Vec::new();
        for number in self.fight.rooms() {
            if let Some(room) = self.ground.room(number) {
                reminders.extend(self.broken_morale(room));
            }
        }
        for index in self.everyone() {
            reminders.extend(self.aura_due(index));
            let left = self.legendary_left(index);
            if left > 0 && self.fight.turn.is_some() && !self.has_turn(index) && self.can_act(index)
            {
                let who = self.label(index);
                reminders.push(Reminder::Legendary { who, left });
            }
        }
        for help in self.fight.help.iter().sorted_by_key(|help| help.round) {
            reminders.push(Reminder::HelpComing {
                from: help.from,
                round: help.round,
            });
        }
        reminders
    }

    /// Returns the rules that the GM must finish by hand, the latest first. Each is due when it has just
    /// been played, and again in the turns of its user and its victims, until the next round is over.
    pub fn rulings_due(&self) -> Vec<&LogEntry> {
        let fight = &self.fight;
        let has_turn = |label: &String| fight.turn.as_ref() == Some(label);
        let mut due = Vec::new();
        for entry in fight.log.iter().rev() {
            if let Happening::RuleToRead {
                who, victims, name, ..
            } = &entry.happening
                && (entry.step + 1 >= fight.steps || has_turn(who) || victims.iter().any(has_turn))
            {
                due.push((name, entry));
            }
        }
        let distinct = due.into_iter().unique_by(|&(name, _)| name);
        distinct.map(|(_, ruling)| ruling).collect()
    }

    /// Returns the aura of a creature, if an opponent has the turn and has yet to move out of it.
    fn aura_due(&self, index: usize) -> Option<Reminder> {
        let acting = self.fight.acting_index()?;
        if !self.are_opposed(index, acting) || !self.is_standing(index) {
            return None;
        }
        let mut traits = self.block(index)?.traits.iter().map(|rule| rule.data());
        let aura = traits.find(|rule| {
            rule.effect.as_ref().is_some_and(|effect| {
                effect.when == Some(Circumstance::TargetStartsTurn)
                    && self.feet_apart(index, acting) <= usual_range(effect)
            })
        })?;
        (self.fighter(acting).spent.feet == 0).then(|| Reminder::Aura {
            who: self.label(index),
            name: aura.name.clone(),
        })
    }

    /// Returns those of a room's creatures who still fight, if their losses have broken their morale.
    /// The story's people are left out, as each has their own point of giving up.
    fn broken_morale(&self, room: &Room) -> Option<Reminder> {
        let morale = self.dungeon.morale_in(room)?;
        let mut losses = Losses::default();
        let mut who = Vec::new();
        for fighter in &self.fight.fighters {
            let Some(foe) = &fighter.foe else {
                continue;
            };
            let mut monsters = room.monsters.iter();
            let Some(monster) = monsters.find(|one| foe.origin == FoeOrigin::Resident(one.id))
            else {
                continue;
            };
            losses.creatures += 1;
            losses.full_hp += u32::from(foe.most_hp);
            if foe.is_overcome() {
                losses.down += 1;
                let role = self.content.role_of(self.dungeon, monster);
                losses.is_leader_down |= role == CombatRole::Leader;
                continue;
            }
            losses.hp += u32::from(foe.hp);
            if !foe.is_ally && !monster.is_named() {
                who.push(fighter.label.clone());
            }
        }
        // Those who would fetch help hold on once it is called, and flee when it has come in vain.
        let then = match morale.then {
            Rout::FetchHelp(from) if self.fight.help.iter().any(|one| one.from == from) => {
                return None;
            }
            Rout::FetchHelp(from) if self.fight.has_roused(from) => Rout::Flee,
            then => then,
        };
        (morale.is_broken(losses) && !who.is_empty())
            .then_some(Reminder::MoraleBroken { who, then })
    }
}
