//! Tests of the slips, other names and loose wording that homebrew has.

use super::{EEL, eel_with, read_clean, read_one, remarks_on, rules_of};
use crate::import::monsters::report::Remark;

const KIND: &str = "Large beast (aquatic), unaligned";

#[test]
fn the_head_of_a_block_may_be_worded_in_other_ways() {
    for (usual, other) in [
        ("Armour Class", "Armor"),
        ("Armour Class", "Amor Class"),
        ("Hit Points", "Health"),
        ("Hit Points", "**Hit Point**"),
        ("52 (7d10 + 14)", "(7d10 + 14) average 52"),
        ("52 (7d10 + 14)", "52 ($7d10 + 14$)"),
        ("5 ft., swim 50 ft.", "Walk 5', swim 50"),
        ("STR DEX", "Attributes: STR DEX"),
        ("Con +4", "+4 Con"),
        ("Con +4", "Con"),
        ("Damage Resistances", "Damage Resistences"),
        ("Damage Resistances", "Resistant to"),
        ("Challenge", "Challange"),
        ("Challenge", "Challenge Level"),
        (KIND, "Large beast (aquatic) chaotic evil"),
        (KIND, "Unaligned Large beast (aquatic)"),
        (KIND, "Beast (Large) (aquatic), unaligned"),
        (KIND, "Large beast (aquatic), unaligned (CR 3, 700 XP)"),
        (
            KIND,
            "Type/Size/Alignment: Beast (aquatic), Large, unaligned",
        ),
        (
            KIND,
            "Large beast (aquatic), unaligned - CR 3\n**Count:** 4",
        ),
        ("unaligned\nArmour Class:", "unaligned Armor Class"),
        ("Hit Points", "| :FasHeart: HP |"),
        ("lightning\nSenses", "lightning ✦ Senses"),
        ("ACTIONS", "Attacks & Actions"),
        ("ACTIONS", "### Actons"),
        ("ACTIONS", "null\nStandard Actions"),
        ("ACTIONS", "Art by Marl\nACTIONS"),
        ("Bite. ", "Bite "),
        ("Bite. ", "Bite—"),
    ] {
        let block = read_clean(&eel_with(usual, other));
        assert_eq!(block, read_clean(EEL), "{other}");
    }
}

#[test]
fn a_trait_that_opens_with_another_name_for_a_label_stays_a_trait() {
    for name in ["Weakness.", "**Weakness to Salt**", "Immune System:"] {
        let line = format!("XP)\n{name} Salt burns it.\n");
        let block = read_clean(&eel_with("XP)", &line));
        assert!(block.traits[0].as_str().ends_with(": Salt burns it"));
    }
}

#[test]
fn a_trait_may_be_named_as_a_fact_is() {
    for name in ["Source", "Treasure", "Challenge"] {
        let text = "Eels within 60 feet of it glow in the dark";
        let block = read_clean(&eel_with(
            "ACTIONS",
            &format!("**{name}.** {text}.\nACTIONS"),
        ));
        assert_eq!(block.traits[1].as_str(), format!("{name}: {text}"));
    }
}

#[test]
fn passive_perception_is_told_from_the_other_senses() {
    let usual = EEL.lines().find(|line| line.starts_with("Senses")).unwrap();
    for (written, senses) in [
        ("passice Perception 17", ""),
        ("17 passive Perception", ""),
        ("darkvision 60 ft., PP 17", "darkvision 60 ft"),
        ("passive perception of 17", ""),
        (
            "passive Insight 9, passive Perception 17",
            "passive Insight 9",
        ),
    ] {
        let block = read_clean(&eel_with(usual, &format!("Senses {written}")));
        assert_eq!((block.perception, block.senses.as_str()), (17, senses));
    }
}

#[test]
fn an_unknown_label_with_no_colon_is_reported_and_joins_no_fact() {
    let senses = EEL.lines().find(|line| line.starts_with("Senses")).unwrap();
    for gap in [" ", "\n"] {
        let eel = read_one(&eel_with(senses, &format!("{senses}{gap}Role Lurker")));
        assert_eq!(eel.block, read_clean(EEL));
        assert_eq!(eel.remarks, [Remark::StrayLine("Role Lurker".into())]);
    }
}

#[test]
fn a_name_is_told_from_what_decorates_it() {
    for line in [
        "## 🐟 Lock Eel",
        "=== Lock Eel ===",
        "### 3.2 Lock Eel",
        "## Lock Eel {#eel}",
        "Boss Stat Block: Lock Eel",
        "Lock Eel see page 4",
        "Lock Eel\nTerror of Boatmen",
    ] {
        let eel = eel_with("Nets and", "The eel is slick. Nets and");
        let eel = read_one(&eel.replace("Lock Eel", line));
        assert_eq!((eel.name.as_str(), eel.is_doubtful()), ("Lock Eel", false));
    }
    for name in ["Lock Eel - Young", "Old Snap: Lock Eel", "Swarm of eels"] {
        assert_eq!(remarks_on(&eel_with("Lock Eel", name)), []);
    }
    for line in ["Lock Eel for tonight", "Lock Eel needs work"] {
        let remarks = remarks_on(&eel_with("Lock Eel", line));
        assert_eq!(remarks, [Remark::NameHasMore]);
    }
}

#[test]
fn loosely_worded_attacks_are_rolled_in_full() {
    let fiery = "+4 to hit, 1d8 slashing + 1d6 fire";
    for (written, expected) in [
        (
            "+4 to hit. Hit: 1d8 slashing damage, 1d6 fire damage.",
            fiery,
        ),
        ("+4 to hit. Hit: 1d8 slashing. Plus 1d6 fire damage.", fiery),
        (
            "+4 to hit. Hit: 1d8 slashing and takes an extra 1d6 fire.",
            fiery,
        ),
        ("+4 to hit. Hit: 8 (1d8 slashing + 1d6 fire) damage.", fiery),
        (
            "+4 to hit. Hit: 8 (1d8 + 1d6) fire damage.",
            "+4 to hit, 1d8 fire + 1d6 fire",
        ),
        (
            "+4 to hit. Hit: 1d8 fire, 2d8 fire if dry.",
            "+4 to hit, 1d8 fire. 2d8 fire if dry",
        ),
        ("+4, 1d8 fire", "+4 to hit, 1d8 fire"),
        ("1d20+4 to hit. Hit:, 1d8 fire.", "+4 to hit, 1d8 fire"),
        (
            "Melee Fin Attack: +4, 10 ft. Hit: 1d8 fire.",
            "+4 to hit, reach 10 ft, 1d8 fire",
        ),
        (
            "Melee Attack Roll or Ranged Attack Roll: +4, range 20J60 ft. Hit: 1d8 fire.",
            "+4 to hit, range 20/60 ft, 1d8 fire",
        ),
    ] {
        let block = read_clean(&format!("{EEL}Tail. {written}"));
        assert_eq!(block.actions[2].as_str(), format!("Tail: {expected}"));
    }
    for written in [
        "It lashes at +4, 1d8 fire",
        "It strikes with +4 to hit. It deals 1d8 damage.",
    ] {
        let remarks = remarks_on(&format!("{EEL}Tail. {written}"));
        assert_eq!(remarks, [Remark::AttackNotRead("Tail".into())]);
    }
}

#[test]
fn a_name_may_give_a_rule_its_section_and_its_recharge() {
    let rules = "\n**Spit(5-6).** It can spit.\n\n**Ink.** (Recharge 6) It can hide.\n\n\
        **Dive (Bonus Action).** It can dive.\n\n**Reaction - Flinch.** It can use its reaction.\n\n\
        **Design Notes.** It deals 2d6 too much.";
    let block = read_clean(&format!("{EEL}{rules}"));
    assert_eq!(block.actions[2], "Spit (Recharge 5-6): It can spit");
    assert_eq!(block.actions[3], "Ink (Recharge 6): It can hide");
    let counts = [&block.actions, &block.bonus_actions, &block.reactions].map(|list| list.len());
    assert_eq!(counts, [4, 1, 1]);
}

#[test]
fn the_last_sentence_of_a_rule_is_not_doubted_for_being_plain() {
    let with_ending = |ending: &str| format!("{EEL}Parry. The eel adds 2 to its AC. {ending}");
    for ending in [
        "To do so, the eel must see the attacker.",
        "The eel dies.",
        "Summoned eels remain for 1 minute.",
        "All players take 1d4 damage.",
        "\nThis uses up its attack.",
    ] {
        assert_eq!(remarks_on(&with_ending(ending)), [], "{ending}");
    }
    let remarks = remarks_on(&with_ending(
        "It is feared by every creature of the canals.",
    ));
    assert!(matches!(remarks[..], [Remark::MayBeLore(_)]));
}

#[test]
fn what_is_left_of_the_obsidian_template_is_no_part_of_a_monster() {
    let block = read_clean(
        "```statblock\nname: Eel\nsize: Large\ntype: beast\nsubtype: string\nac: 13\nhp: 52\n\
         speed: 5\nstats: [16, 14, 15, 2, 12, 4]\npassive: 15\ncr: 3\nactions:\n\
         - [<trait-name>, <trait-description>]\n- [Dive, It dives.]\n- ...\n```",
    );
    assert_eq!(rules_of(&block), ["Dive: It dives"]);
    assert_eq!((block.kind.as_str(), block.perception), ("Large Beast", 15));
}

#[test]
fn what_a_converter_has_mangled_in_an_obsidian_note_is_put_back() {
    let block = read_clean(
        "```statblock\nname: Eel\nsize: Large\ntype: beast\nac: 13\nhp: 52\nspeed: 5\ncr: 3\n\
         stats: [16, 14, 15, 2, 12, 4]\ntraits:\n  0: {name: Magic, desc: It casts these.}\n  \
         traits: [' 1/day: light']\nactions: [{name: Jolt (Recharge 56), desc: It jolts.}]\n\
         combat: [{name: It lurks, desc: Then it bites.}]\n```",
    );
    let expected = [
        "Magic: It casts these. 1/day: light",
        "Jolt (Recharge 5-6): It jolts",
    ];
    assert_eq!(rules_of(&block), expected);
}

#[test]
fn a_heading_may_limit_its_actions_to_one_form() {
    let usual = read_clean(EEL);
    for (heading, form) in [
        ("Actions for Type 1", "Type 1"),
        ("Actions in eel form:", "Eel form"),
        ("### Actions - Second Phase", "Second Phase"),
        ("Wet Form Actions", "Wet Form"),
    ] {
        let block = read_clean(&eel_with("ACTIONS", heading));
        assert_eq!(
            (&block.traits, block.actions.len()),
            (&usual.traits, 2),
            "{heading}"
        );
        assert!(
            block.actions[0].starts_with(&format!("Bite ({form}): +5 to hit")),
            "{heading}"
        );
    }
    assert_eq!(
        read_clean(&eel_with("ACTIONS", "Actions for the Lock Eel")),
        usual
    );
}

#[test]
fn the_bold_of_a_name_may_stop_inside_its_brackets() {
    let block = read_clean(&format!("{EEL}***Dive (1/Day.***) It can dive."));
    assert_eq!(block.actions[2], "Dive (1/Day): It can dive");
}

#[test]
fn a_roll_that_repeats_its_button_is_read_once() {
    let tail = "**Tail.** `dice: d20+4` (+4 to hit). Hit: 11 (`dice: 2d8 + 2|avg` (`2d8 + 2`)) cold damage.";
    let block = read_clean(&format!("{EEL}{tail}"));
    assert_eq!(block.actions[2], "Tail: +4 to hit, 11 (2d8+2) cold");
}
