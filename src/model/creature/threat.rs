//! How dangerous a creature is to one character, which its XP alone does not say.

use super::{CreatureRule, RoutineStep, UseLimit};
use crate::model::dungeon::StatBlock;
use crate::model::effect::{Condition, Effect};

/// A fight lasts about this many rounds, so an action with limited uses is one turn in so many.
const ROUNDS_IN_A_FIGHT: u32 = 3;
/// The conditions that take a character out of a fight.
const DISABLING_CONDITIONS: [Condition; 3] = [
    Condition::Paralyzed,
    Condition::Petrified,
    Condition::Charmed,
];
/// The starts of the names of actions that disable in ways that only their words describe.
const DISABLING_ACTIONS: [&str; 5] = ["Petrif", "Paraly", "Charm", "Dominat", "Possess"];
/// The spells that take a character over, or paralyse several at once.
const DISABLING_SPELLS: [&str; 4] = [
    "Dominate Person",
    "Dominate Monster",
    "Dream",
    "Hold Person (level 3)",
];

impl Effect {
    /// Returns the average damage to one target that is hit and fails every save. Damage that needs
    /// a special circumstance, such as a charge, is left out.
    pub fn average_damage(&self) -> u32 {
        let riders = self.riders.iter();
        let usual_riders = riders.filter(|rider| rider.when.is_none() && !rider.replaces_damage);
        let extra_damage = usual_riders.flat_map(|rider| &rider.damage);
        let all_damage = self.damage.iter().chain(extra_damage);
        let once: u32 = all_damage.map(|damage| damage.dice.average()).sum();
        once * self.times.map_or(1, |times| times.average())
    }
}

impl StatBlock {
    /// Returns the damage that the creature deals to one character in an average turn of a short
    /// fight, if everything hits. Spells are not counted.
    pub fn average_turn_damage(&self) -> u32 {
        let mut usual_turn = 0;
        let mut best_turn = 0;
        for action in &self.actions {
            let action = action.data();
            let damage = self.damage_of(action);
            best_turn = best_turn.max(damage);
            if matches!(action.limit, None | Some(UseLimit::OncePerRound)) {
                usual_turn = usual_turn.max(damage);
            }
        }
        (best_turn + usual_turn * (ROUNDS_IN_A_FIGHT - 1)) / ROUNDS_IN_A_FIGHT
    }

    /// Returns whether the creature has Advantage on a foe who is next to one of its friends.
    pub fn has_pack_tactics(&self) -> bool {
        self.traits
            .iter()
            .any(|rule| rule.data().id.0 == "pack tactic")
    }

    /// Returns whether the creature can petrify, paralyse or take over a character. Several such
    /// creatures together can end a fight before the party has acted.
    pub fn can_disable(&self) -> bool {
        self.rules().any(|rule| disables(rule.data()))
    }

    /// Returns whether a program can play the creature's usual turn with no GM: any Multiattack is
    /// known, and an action that is wholly data deals at least half as much damage as any other.
    pub fn needs_no_gm(&self) -> bool {
        let actions = self.actions.iter();
        let effects: Vec<&Effect> = actions
            .filter_map(|action| action.data().effect.as_ref())
            .collect();
        let is_routine_known = self.multiattack().is_none_or(|rule| rule.routine.is_some());
        let damages = effects.iter().map(|effect| effect.average_damage());
        let enough_damage = damages.max().unwrap_or(0).div_ceil(2).max(1);
        let is_mainstay =
            |effect: &&Effect| !effect.needs_gm && effect.average_damage() >= enough_damage;
        is_routine_known && effects.iter().any(is_mainstay)
    }

    /// Returns the average damage of one action, with all of its steps if it is a routine.
    fn damage_of(&self, action: &CreatureRule) -> u32 {
        if let Some(routine) = &action.routine {
            let steps = routine.steps.iter();
            return steps.map(|step| self.damage_of_step(step)).sum();
        }
        action.effect.as_ref().map_or(0, Effect::average_damage)
    }

    /// Returns the average damage of a routine's step, if the most harmful choice is made each time.
    fn damage_of_step(&self, step: &RoutineStep) -> u32 {
        let mut most = 0;
        for rule in self.rules() {
            let rule = rule.data();
            let Some(effect) = &rule.effect else {
                continue;
            };
            let is_choice = if step.choices.is_empty() {
                effect.attack_bonus.is_some()
            } else {
                step.choices.contains(&rule.id)
            };
            if is_choice {
                most = most.max(effect.average_damage());
            }
        }
        most * u32::from(step.uses)
    }
}

/// Returns whether one trait or action can take a character out of a fight.
fn disables(rule: &CreatureRule) -> bool {
    let riders = rule.effect.iter().flat_map(|effect| &effect.riders);
    let mut conditions = riders.flat_map(|rider| &rider.conditions);
    conditions.any(|condition| DISABLING_CONDITIONS.contains(condition))
        || DISABLING_ACTIONS
            .iter()
            .any(|start| rule.name.starts_with(start))
        || DISABLING_SPELLS
            .iter()
            .any(|spell| rule.text.contains(spell))
}

#[cfg(test)]
mod tests {
    use crate::testing::CONTENT;

    #[test]
    fn an_average_turn_counts_every_attack_and_a_third_of_a_breath() {
        let damage = |name: &str| CONTENT.srd[name].average_turn_damage();
        assert_eq!(damage("Ogre"), 13);
        assert_eq!(damage("Owlbear"), 28);
        // Two Rends deal 24, and the breath deals 24 too.
        assert_eq!(damage("Red Dragon Wyrmling"), 24);
    }

    #[test]
    fn creatures_that_petrify_paralyse_or_dominate_are_known() {
        let disabling = "Basilisk,Chuul,Cockatrice,Ghost,Ghoul,Gorgon,Incubus,Medusa,Spirit Naga,Succubus,Vampire";
        for name in disabling.split(',') {
            assert!(CONTENT.srd[name].can_disable(), "{name}");
        }
        for name in ["Ogre", "Wolf", "Mage", "Giant Spider"] {
            assert!(!CONTENT.srd[name].can_disable(), "{name}");
        }
    }
}
