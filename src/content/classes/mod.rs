//! Builds a ready-made character of any class and level, from `assets/classes.toml`.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde::Deserialize;
use strum::VariantArray;

use super::Content;
use super::effect_template::EffectTemplate;
use crate::model::character::{
    ActionCost, ActionTarget, Character, CharacterAction, CharacterId, Class, Figures, Health,
    Knack, Resource, Resources, TypedFigures, ability_of_skill, xp_for_level,
};
use crate::model::effect::{Ability, CheckKind, Skill};
use crate::model::money::Money;
use crate::model::rules::modifier;
use crate::util::text;

/// The levels at which every class adds 2 to its ability scores.
const IMPROVEMENT_LEVELS: [u8; 5] = [4, 8, 12, 16, 19];
/// No improvement takes a score above this.
const HIGHEST_SCORE: u8 = 20;
/// What a class's last feature adds to each score that it `raises`.
const LAST_RAISE: u8 = 4;
const USUAL_SPEED: u16 = 30;

/// How the ready-made character of one class is built.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClassTemplate {
    hit_die: u8,
    /// The ability scores at level 1, in the order of [`Ability`].
    scores: [u8; 6],
    /// The abilities that improvements go to, each until it is 20. The first is the class's own.
    improves: Vec<Ability>,
    /// The levels at which this class gets an improvement and others do not.
    #[serde(default)]
    extra_improvements: Vec<u8>,
    /// What it gains as it rises, in the order of the levels.
    gains: Vec<LevelGain>,
    #[serde(default, rename = "action")]
    actions: Vec<ActionTemplate>,
}

/// What a class gains at one level. Lists add to what it had, and any other field replaces that.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LevelGain {
    level: u8,
    saves: Vec<Ability>,
    /// The ability whose modifier is added to every save, as by a paladin's aura.
    saves_add: Option<Ability>,
    skills: Vec<Skill>,
    /// The skills that add twice the proficiency bonus.
    expertise: Vec<Skill>,
    /// Whether every other skill adds half the proficiency bonus.
    half_proficiency: bool,
    thieves_tools: bool,
    /// The AC before the modifiers of the abilities in `armour_adds`.
    armour: Option<u8>,
    armour_adds: Vec<Ability>,
    speed: Option<u16>,
    raises: Vec<Ability>,
    uses: BTreeMap<Resource, u8>,
}

/// A [`CharacterAction`] as it is written, with placeholders for the figures that grow.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct ActionTemplate {
    name: String,
    /// The lowest and the highest level that have it.
    levels: [u8; 2],
    text: String,
    #[serde(default)]
    cost: ActionCost,
    spends: Option<Resource>,
    #[serde(default)]
    target: ActionTarget,
    /// The ability that it uses, if that is not the class's own.
    ability: Option<Ability>,
    /// Whether it needs an attack roll.
    #[serde(default)]
    attacks: bool,
    repeats: Option<u8>,
    /// The levels at each of which it is played once more, as by Extra Attack.
    #[serde(default)]
    repeats_from: Vec<u8>,
    #[serde(default)]
    effect: EffectTemplate,
    sneak_attack: Option<String>,
    knack: Option<Knack>,
}

impl Content {
    /// Returns an unhurt character that nobody plays yet, with the figures of its class at a level
    /// from 1 to 20. One with no class has a fighter's.
    pub fn ready_made(&self, name: &str, class: Option<Class>, level: u8) -> Character {
        let template = self.class_template(class.unwrap_or_default());
        let figures = template.figures(level);
        let mut resources = Resources::default();
        resources.most = template.uses(level);
        Character {
            id: CharacterId::default(),
            player: None,
            name: name.to_owned(),
            class,
            level,
            health: Health::full(hit_points(&figures, level)),
            figures,
            typed: TypedFigures::default(),
            resources,
            xp: xp_for_level(level),
            gold: Money::ZERO,
            loot: Vec::new(),
        }
    }

    /// Gives a character the figures of another class or level, with those that its player typed
    /// laid over them. It keeps its wounds, what it has spent and what it has earned.
    pub fn rebuild_character(&self, character: &mut Character, class: Option<Class>, level: u8) {
        let rebuilt = self.ready_made(&character.name, class, level);
        let typed = character.typed;
        character.figures = Figures {
            ac: typed.ac.unwrap_or(rebuilt.figures.ac),
            initiative: typed.initiative.unwrap_or(rebuilt.figures.initiative),
            passive_perception: typed
                .passive_perception
                .unwrap_or(rebuilt.figures.passive_perception),
            ..rebuilt.figures
        };
        let most_hp = typed.most_hp.unwrap_or(rebuilt.health.most_hp);
        character.health.set_most_hp(most_hp);
        character.resources.most = rebuilt.resources.most;

        if level < character.level {
            // The higher level was a mistake, so only what was earned on top of it is kept.
            let earned = character.xp.saturating_sub(xp_for_level(character.level));
            character.xp = xp_for_level(level) + earned;
        } else {
            character.xp = character.xp.max(xp_for_level(level));
        }
        character.class = class;
        character.level = level;
    }

    /// Changes a character's level. Hit points that its player typed move by as much as a ready-made
    /// character's would, so that they need not be typed again.
    pub fn change_level(&self, character: &mut Character, level: u8) {
        if let Some(typed_hp) = character.typed.most_hp {
            let before = self.ready_made("", character.class, character.level);
            let after = self.ready_made("", character.class, level);
            let moved = (typed_hp + after.health.most_hp).saturating_sub(before.health.most_hp);
            character.typed.most_hp = Some(moved.max(1));
        }
        self.rebuild_character(character, character.class, level);
    }

    /// Returns all that a character can do in a fight, whether or not it has a use of each left.
    pub fn actions_of(&self, character: &Character) -> Vec<CharacterAction> {
        let template = self.class_template(character.class.unwrap_or_default());
        let mut actions = Vec::new();
        for action in &template.actions {
            let [lowest, highest] = action.levels;
            if (lowest..=highest).contains(&character.level) {
                let ability = action.ability.unwrap_or(template.improves[0]);
                actions.push(action.fill(character, ability));
            }
        }
        actions
    }

    fn class_template(&self, class: Class) -> &ClassTemplate {
        let id: &str = class.into();
        &self.classes[id]
    }
}

impl ClassTemplate {
    /// Returns what the class has gained by a level, the earliest first.
    fn gains_by(&self, level: u8) -> impl Iterator<Item = &LevelGain> {
        self.gains.iter().filter(move |gain| gain.level <= level)
    }

    /// Returns the ability scores at a level, in the order of [`Ability`].
    fn scores_at(&self, level: u8) -> [u8; 6] {
        let mut scores = self.scores;
        let improvements = IMPROVEMENT_LEVELS.iter().chain(&self.extra_improvements);
        let mut points = 2 * improvements.filter(|&&at| at <= level).count() as u8;
        for &ability in &self.improves {
            let score = &mut scores[ability as usize];
            let added = points.min(HIGHEST_SCORE - *score);
            *score += added;
            points -= added;
        }
        for gain in self.gains_by(level) {
            for &ability in &gain.raises {
                scores[ability as usize] += LAST_RAISE;
            }
        }
        scores
    }

    fn figures(&self, level: u8) -> Figures {
        let modifiers = self.scores_at(level).map(modifier);
        let mut figures = Figures {
            ac: 0,
            passive_perception: 0,
            initiative: modifiers[Ability::Dexterity as usize],
            speed: USUAL_SPEED,
            proficiency: 2 + (level as i8 - 1) / 4,
            hit_die: self.hit_die,
            modifiers,
            saves: modifiers,
            skills: BTreeMap::new(),
            has_thieves_tools: false,
        };
        for gain in self.gains_by(level) {
            gain.add_to(&mut figures);
        }
        let perception = figures.check_bonus(CheckKind::Skill(Skill::Perception));
        figures.passive_perception = 10_u8.saturating_add_signed(perception);
        figures
    }

    /// Returns how many uses of each resource the class has at a level.
    fn uses(&self, level: u8) -> BTreeMap<Resource, u8> {
        let mut uses = BTreeMap::from([(Resource::HitDice, level)]);
        for gain in self.gains_by(level) {
            uses.extend(&gain.uses);
        }
        uses
    }
}

impl LevelGain {
    /// Adds this gain to `figures`, whose modifiers and proficiency bonus must be final.
    fn add_to(&self, figures: &mut Figures) {
        let proficiency = figures.proficiency;
        for &ability in &self.saves {
            figures.saves[ability as usize] += proficiency;
        }
        if let Some(ability) = self.saves_add {
            let added = figures.modifier(ability);
            figures.saves = figures.saves.map(|save| save + added);
        }
        if self.half_proficiency {
            train(figures, Skill::VARIANTS, proficiency / 2);
        }
        train(figures, &self.skills, proficiency);
        train(figures, &self.expertise, 2 * proficiency);
        figures.has_thieves_tools |= self.thieves_tools;

        if let Some(armour) = self.armour {
            figures.ac = armour;
            for &ability in &self.armour_adds {
                figures.ac = figures.ac.saturating_add_signed(figures.modifier(ability));
            }
        }
        figures.speed = self.speed.unwrap_or(figures.speed);
    }
}

/// Makes each of `skills` add `training` to its ability's modifier, unless it adds more already.
fn train(figures: &mut Figures, skills: &[Skill], training: i8) {
    for &skill in skills {
        let trained = figures.modifier(ability_of_skill(skill)) + training;
        let bonus = figures.skills.entry(skill).or_insert(trained);
        *bonus = trained.max(*bonus);
    }
}

/// Returns the SRD's fixed hit points: a whole hit die at level 1, and half of one plus 1 for each
/// later level, with the Constitution modifier added at every level.
fn hit_points(figures: &Figures, level: u8) -> u16 {
    let hit_die = u16::from(figures.hit_die);
    let from_dice = hit_die + u16::from(level - 1) * (hit_die / 2 + 1);
    let constitution = i16::from(figures.modifier(Ability::Constitution));
    from_dice.saturating_add_signed(constitution * i16::from(level))
}

impl ActionTemplate {
    /// Returns the action with the figures of a character who uses `ability` for it.
    fn fill(&self, character: &Character, ability: Ability) -> CharacterAction {
        let level = character.level;
        let modifier = character.figures.modifier(ability);
        let bonus = modifier + character.figures.proficiency;
        // A cantrip gains a die, and a monk's die grows, at levels 5, 11 and 17.
        let tier = (level + 7) / 6;
        let figure = |placeholder: &str| match placeholder {
            "mod" => Some(modifier.to_string()),
            "dc" => Some((8 + bonus).to_string()),
            "level" => Some(level.to_string()),
            "half_level" => Some(level.div_ceil(2).to_string()),
            "cantrip" => Some(tier.to_string()),
            "martial_die" => Some((4 + 2 * tier).to_string()),
            _ => None,
        };

        let mut effect = self.effect.fill(figure);
        effect.attack_bonus = self.attacks.then_some(bonus);
        let sneak_attack = self.sneak_attack.as_ref().map(|template| {
            let damage = text::fill(template, figure).parse();
            damage.expect("the tests fill every action at every level")
        });
        let further_repeats = self.repeats_from.iter().filter(|&&from| from <= level);
        CharacterAction {
            name: self.name.clone(),
            text: self.text.clone(),
            cost: self.cost,
            spends: self.spends,
            target: self.target,
            repeats: self.repeats.unwrap_or(1) + further_repeats.count() as u8,
            effect,
            sneak_attack,
            knack: self.knack,
        }
    }
}
