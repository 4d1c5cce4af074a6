//! Reads rules in each wording, and compares their data with values that were worked out by hand.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::routines::rule_id;
use super::{read_check, read_disarm, read_object_effect};
use crate::model::creature::{CreatureRule, UseLimit};
use crate::model::effect::{Ability, Condition, DamageType, Effect};
use crate::model::english::FromWords;
use crate::testing::{CONTENT, cases};

/// Returns one of a built-in creature's rules.
fn built_in(creature: &str, name: &str) -> &'static CreatureRule {
    let rule = CONTENT.bestiary[creature].rule(&rule_id(name));
    rule.unwrap_or_else(|| panic!("{creature} has no {name}"))
}

/// Returns the effect of an action that has this text, as JSON.
fn effect_of(text: &str) -> Value {
    json!(CreatureRule::from_words(&format!("Action: {text}")).effect)
}

/// Returns a rule's routine as "2 claw, 1 bit/tail", or `None` if it has none.
fn routine_of(rule: &CreatureRule) -> Option<String> {
    let mut steps = Vec::new();
    for step in &rule.routine.as_ref()?.steps {
        let ids: Vec<&str> = step.choices.iter().map(|id| id.0.as_str()).collect();
        steps.push(format!("{} {}", step.uses, ids.join("/")));
    }
    Some(steps.join(", "))
}

fn grapple(dc: u8) -> Value {
    json!([format!("Athletics {dc}"), format!("Acrobatics {dc}")])
}

#[test]
fn built_in_attacks_have_their_figures() {
    for (creature, name, expected) in [
        (
            "Wolf",
            "Bite",
            json!({
                "attack_bonus": 4, "reach": 5, "damage": ["1d6+2 piercing"],
                "riders": [{ "max_size": "medium", "conditions": ["prone"] }],
            }),
        ),
        (
            "Goblin Warrior",
            "Shortbow",
            json!({
                "attack_bonus": 4, "range": 80, "long_range": 320, "damage": ["1d6+2 piercing"],
                "riders": [{ "when": "advantage", "damage": ["1d4 piercing"] }],
            }),
        ),
        (
            "Ghoul",
            "Claw",
            json!({
                "attack_bonus": 4, "reach": 5, "damage": ["1d4+2 slashing"],
                "riders": [{
                    "spares": ["undead", "elves"], "save": "Con 10",
                    "conditions": ["paralyzed"], "lasts": "target-turn-end",
                }],
            }),
        ),
        (
            "Swarm of Rats",
            "Bites",
            json!({
                "attack_bonus": 2, "reach": 5, "damage": ["2d4 piercing"],
                "riders": [{ "when": "source-bloodied", "damage": ["1d4 piercing"], "replaces_damage": true }],
            }),
        ),
        (
            "Boar",
            "Gore",
            json!({
                "attack_bonus": 3, "reach": 5, "damage": ["1d6+1 piercing"],
                "riders": [
                    { "when": { "charge": 20 }, "max_size": "medium", "damage": ["1d6 piercing"] },
                    { "when": { "charge": 20 }, "max_size": "medium", "conditions": ["prone"] },
                ],
            }),
        ),
        (
            "Crocodile",
            "Bite",
            json!({
                "attack_bonus": 4, "reach": 5, "damage": ["1d8+2 piercing"],
                "riders": [{ "max_size": "medium", "conditions": ["grappled", "restrained"], "escape": grapple(12) }],
            }),
        ),
        (
            "Wyvern",
            "Sting",
            json!({
                "attack_bonus": 7, "reach": 10, "damage": ["2d6+4 piercing", "7d6 poison"],
                "riders": [{ "conditions": ["poisoned"], "lasts": "source-turn-start" }],
            }),
        ),
        (
            "Ogre",
            "Javelin",
            json!({
                "attack_bonus": 6, "reach": 5, "range": 30, "long_range": 120, "damage": ["2d6+4 piercing"],
            }),
        ),
        (
            "Shadow",
            "Draining Swipe",
            json!({
                "attack_bonus": 4, "reach": 5, "damage": ["1d6+2 necrotic"], "needs_gm": true,
            }),
        ),
    ] {
        assert_eq!(
            json!(built_in(creature, name).effect),
            expected,
            "{creature}"
        );
    }
}

#[test]
fn built_in_saves_have_their_figures_and_limits() {
    let breath = built_in("Young Red Dragon", "Fire Breath");
    let expected = json!({ "area": "cone 30", "save": "Dex 17 half", "damage": ["16d6 fire"] });
    assert_eq!(json!(breath.effect), expected);
    assert_eq!(breath.limit, Some(UseLimit::Recharge(5)));

    let expected = json!({
        "range": 5, "max_size": "medium", "save": "Str 12", "damage": ["3d4 bludgeoning"],
        "riders": [{ "conditions": ["grappled"], "escape": grapple(12) }],
    });
    assert_eq!(
        json!(built_in("Constrictor Snake", "Constrict").effect),
        expected
    );

    let expected = json!({
        "when": "source-dies", "area": "emanation 10", "save": "Dex 11 half", "damage": ["2d6 fire"],
    });
    assert_eq!(json!(built_in("Magmin", "Death Burst").effect), expected);

    let resistance = built_in("Lich", "Legendary Resistance");
    assert_eq!(resistance.limit, Some(UseLimit::PerDay(4)));
}

#[test]
fn most_of_the_bestiary_is_wholly_data() {
    // A guise only repeats the stat block that it is on.
    let blocks = CONTENT.bestiary.iter();
    let own_blocks = blocks.filter(|(name, _)| !CONTENT.guises.contains_key(*name));
    let rules = own_blocks.flat_map(|(_, block)| block.rules());
    let effects = rules.filter_map(|rule| rule.data().effect.as_ref());
    let (attacks, saves): (Vec<&Effect>, Vec<&Effect>) =
        effects.partition(|effect| effect.attack_bonus.is_some());
    let whole = |effects: &[&Effect]| effects.iter().filter(|effect| !effect.needs_gm).count();
    assert_eq!(
        [whole(&attacks), attacks.len(), whole(&saves), saves.len()],
        [363, 423, 95, 172]
    );
}

#[test]
fn every_built_in_routine_names_actions_that_its_creature_has() {
    let mut unread = Vec::new();
    for (name, block) in CONTENT.bestiary.iter() {
        if block
            .multiattack()
            .is_some_and(|rule| rule.routine.is_none())
        {
            unread.push(name.as_str());
        }
        for routine in block
            .rules()
            .filter_map(|rule| rule.data().routine.as_ref())
        {
            for id in routine.steps.iter().flat_map(|step| &step.choices) {
                assert!(block.rule(id).is_some(), "{name}: {id:?}");
            }
        }
    }
    // Its number of bites is its number of heads.
    assert_eq!(unread, ["Hydra"]);

    let pounce = built_in("Adult Red Dragon", "Pounce");
    assert_eq!(routine_of(pounce).unwrap(), "1 rend");
}

#[test]
fn a_multiattack_is_read_in_each_wording() {
    for (text, expected) in [
        (
            "1 Ram, 1 Claw and 2 Horns; one may be Roar instead",
            Some("1 ram, 1 claw, 2 horn"),
        ),
        (
            "3 attacks, any mix of Claw, Horn and Tail",
            Some("3 claw/horn/tail"),
        ),
        (
            "The bog king makes two Claw attacks and uses Roar or Spit.",
            Some("2 claw, 1 roar/spit"),
        ),
        (
            "The eel makes two attacks, using Fin, Jaw, or Tail in any combination.",
            Some("2 fin/jaw/tail"),
        ),
        (
            "The eel makes three attacks: one with its jaw and two with its fins.",
            Some("1 jaw, 2 fin"),
        ),
        (
            "The eel can use its Glare. It then makes two melee attacks.",
            Some("2 "),
        ),
        (
            "The eel makes one Jaw attack, and it uses either Roar or Spit.",
            Some("1 jaw, 1 roar/spit"),
        ),
        ("The eel makes as many attacks as it has heads.", None),
        ("The eel makes two Jaw attacks if it is wet.", None),
    ] {
        let rule = CreatureRule::from_words(&format!("Multiattack: {text}"));
        assert_eq!(routine_of(&rule).as_deref(), expected, "{text}");
    }
}

#[test]
fn an_attack_means_the_same_in_each_wording() {
    let expected = json!({
        "attack_bonus": 5, "reach": 10, "damage": ["2d8+3 piercing", "1d6 lightning"],
        "riders": [{ "save": "Str 13", "conditions": ["prone"] }],
    });
    for text in [
        "+5 to hit, reach 10 ft, 2d8+3 piercing + 1d6 lightning. DC 13 Str save or Prone",
        "+5 to hit, reach 10 ft, 12 (2d8+3) piercing + 3 (1d6) lightning. The target must succeed on \
         a DC 13 Strength saving throw or be knocked prone",
        "Melee Weapon Attack: +5 to hit, reach 10 ft., one target. Hit: 12 (2d8 + 3) piercing damage \
         plus 3 (1d6) lightning damage. If the target is a creature, it must succeed on a DC 13 \
         Strength saving throw or be knocked prone.",
        "Melee Attack Roll: +5, reach 10 ft. Hit: 12 (2d8 + 3) Piercing damage plus 3 (1d6) \
         Lightning damage, and the target is subjected to the following effect. Strength Saving \
         Throw: DC 13. Failure: The target has the Prone condition.",
    ] {
        assert_eq!(effect_of(text), expected, "{text}");
    }
}

#[test]
fn a_breath_means_the_same_in_each_wording() {
    let expected =
        json!({ "area": "line 60 by 10", "save": "Con 14 half", "damage": ["5d8 cold"] });
    for text in [
        "60 ft line, 10 ft wide, DC 14 Con save, 5d8 cold, half on a success",
        "The eel spits brine in a 60-foot line that is 10 feet wide. Each creature in that line must \
         make a DC 14 Constitution saving throw, taking 22 (5d8) cold damage on a failed save, or \
         half as much damage on a successful one.",
        "Constitution Saving Throw: DC 14, each creature in a 60-foot-long, 10-foot-wide Line. \
         Failure: 22 (5d8) Cold damage. Success: Half damage.",
    ] {
        assert_eq!(effect_of(text), expected, "{text}");
    }
}

#[test]
fn riders_are_read_in_the_wordings_of_both_editions() {
    for (after_damage, riders) in [
        (
            ", and the target must make a DC 12 Constitution saving throw, taking 10 (3d6) poison \
             damage on a failed save, or half as much damage on a successful one",
            json!([{ "save": "Con 12 half", "damage": ["3d6 poison"] }]),
        ),
        (
            ", and the target must succeed on a DC 12 Constitution saving throw or be poisoned for 1 \
             minute. The target can repeat the saving throw at the end of each of its turns, ending \
             the effect on itself on a success",
            json!([{ "save": "Con 12", "conditions": ["poisoned"], "lasts": { "minutes": 1 }, "repeats_save": true }]),
        ),
        (
            ", and the target is grappled (escape DC 15). Until this grapple ends, the target is restrained",
            json!([{ "conditions": ["grappled", "restrained"], "escape": grapple(15) }]),
        ),
        (
            ". If the target is a Large or smaller creature, it has the Grappled condition (escape DC \
             15) from one of two fins",
            json!([{ "max_size": "large", "conditions": ["grappled"], "escape": grapple(15), "most_held": 2 }]),
        ),
        (
            ", plus 2 (1d4) Cold damage if the attack roll had Advantage",
            json!([{ "when": "advantage", "damage": ["1d4 cold"] }]),
        ),
        (
            ", or 3 (1d6) piercing damage if the swarm has half of its hit points or fewer",
            json!([{ "when": "source-bloodied", "damage": ["1d6 piercing"], "replaces_damage": true }]),
        ),
    ] {
        let text = format!(
            "Melee Attack Roll: +3, reach 5 ft. Hit: 7 (2d6) Piercing damage{after_damage}."
        );
        let expected =
            json!({ "attack_bonus": 3, "reach": 5, "damage": ["2d6 piercing"], "riders": riders });
        assert_eq!(effect_of(&text), expected, "{text}");
    }
}

#[test]
fn what_has_a_condition_that_is_not_understood_is_left_to_the_gm() {
    let expected =
        json!({ "attack_bonus": 3, "reach": 5, "damage": ["2d6 piercing"], "needs_gm": true });
    for after_damage in [
        " plus 3 (1d6) fire damage if the target is dry",
        ", or 9 (2d8) piercing damage if used with two hands",
        ". If the target is a dwarf, it has the Prone condition",
        ", and the target is poisoned until the moon sets",
        ". It takes 3 (1d6) fire damage on a miss",
    ] {
        let text = format!(
            "Melee Attack Roll: +3, reach 5 ft. Hit: 7 (2d6) Piercing damage{after_damage}."
        );
        assert_eq!(effect_of(&text), expected, "{text}");
    }
    assert_eq!(
        effect_of("It makes a DC 10 Constitution saving throw to stay up."),
        Value::Null
    );
    assert_eq!(
        effect_of("15 ft cone, DC 12 Dex save or 2d6 fire; elves take half"),
        Value::Null
    );
}

#[test]
fn a_block_knows_its_defences_saves_and_speeds() {
    let ghost = &CONTENT.bestiary["Ghost"];
    assert_eq!(ghost.damage_taken(9, DamageType::Fire), 4);
    assert_eq!(ghost.damage_taken(9, DamageType::Poison), 0);
    assert_eq!(ghost.damage_taken(9, DamageType::Radiant), 9);
    assert!(ghost.is_immune_to(Condition::Prone) && !ghost.is_immune_to(Condition::Blinded));
    assert_eq!(ghost.save_bonus(Ability::Charisma), 3);
    assert_eq!(ghost.speed.data().fly, 40);

    let skeleton = &CONTENT.bestiary["Skeleton"];
    assert_eq!(skeleton.damage_taken(9, DamageType::Bludgeoning), 18);
    assert_eq!(CONTENT.bestiary["Lich"].legendary_uses.data().0, 3);
}

#[test]
fn the_edited_rule_of_a_trap_or_a_piece_is_read_as_far_as_is_certain() {
    for (words, expected) in [
        (
            "pull it down (Athletics 18): Dex 14 or 2d6 bludgeoning and Prone",
            json!({
                "check": "Athletics 18", "save": "Dex 14", "damage": ["2d6 bludgeoning"],
                "riders": [{ "conditions": ["prone"] }], "needs_gm": true,
            }),
        ),
        (
            "DC 15 Dexterity saving throw or take 4d6 fire damage.",
            json!({ "save": "Dex 15", "damage": ["4d6 fire"] }),
        ),
        (
            "Half cover; difficult terrain",
            json!({ "cover": "half", "difficult_terrain": true }),
        ),
        (
            "only if it is lit: Dex 12 or 1d6 fire",
            json!({ "needs_gm": true }),
        ),
    ] {
        assert_eq!(json!(read_object_effect(words)), expected, "{words}");
    }
    assert_eq!(json!(read_check("DC 14 Investigation")), "Investigation 14");
    assert_eq!(read_check("Perception 14 in daylight"), None);
    assert_eq!(
        json!(read_disarm("Thieves' Tools 12")),
        json!({ "check": "Thieves' Tools 12" })
    );
}

proptest! {
    #![proptest_config(cases(2000))]

    #[test]
    fn no_splice_of_two_rules_panics_or_passes_the_limits(
        picks in any::<[prop::sample::Index; 4]>(),
        joint in "[ 0-9dé−(),.:;+-]{0,4}",
    ) {
        let blocks = CONTENT.bestiary.values();
        let rules: Vec<&str> = blocks.flat_map(|block| block.rules()).map(|rule| rule.as_str()).collect();
        let (first, second) = (*picks[0].get(&rules), *picks[1].get(&rules));
        let start: String = first.chars().take(picks[2].index(first.len())).collect();
        let end: String = second.chars().skip(picks[3].index(second.len())).collect();
        let spliced = format!("{start}{joint}{end}");

        let effect = CreatureRule::from_words(&spliced).effect.unwrap_or_default();
        prop_assert!(effect.is_within_limits());
        prop_assert!(read_object_effect(&spliced).is_within_limits());
    }
}

#[test]
fn a_very_long_rule_of_an_object_stays_words() {
    let rule = "Half cover. ".repeat(200);
    assert_eq!(read_object_effect(&rule), Effect::words_only());
}
