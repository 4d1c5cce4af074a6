//! Tests of stat blocks as people write and paste them.

use super::{EEL, EEL_SCORES, eel_with, read_clean, read_one, rules_of};
use crate::import;
use crate::import::monsters::report::Remark;
use crate::model::creature::CreatureRule;
use crate::model::english::FromWords;
use crate::testing::CONTENT;

const MARKED_HEAD: &str = "*Large beast, unaligned*
- **Armor Class** 13
- **Hit Points** 52 (7d10 + 14)
- **Speed** 5 ft.
|STR|DEX|CON|INT|WIS|CHA|
|:-:|:-:|:-:|:-:|:-:|:-:|
|16 (+3)|14 (+2)|15 (+2)|2 (&minus;4)|12 (+1)|4 (-3)|
- **Challenge** 3 (700 XP)";
const MARKED_BITE: &str =
    "***Bite.*** *Melee Weapon Attack:* +5 to hit. *Hit:* 12 (2d8 + 3) piercing damage.";
const BITE: &str = "Bite: +5 to hit, 12 (2d8+3) piercing";

/// Fills in the HEAD and the BITE of some Markdown, in a quotation if its line starts with one.
fn marked(template: &str) -> String {
    let quoted_head = format!("> {}", MARKED_HEAD.replace('\n', "\n> "));
    template
        .replace("> HEAD", &quoted_head)
        .replace("HEAD", MARKED_HEAD)
        .replace("BITE", MARKED_BITE)
}

#[test]
fn scores_are_found_in_every_layout() {
    for layout in [
        "STR\nDEX\nCON\nINT\nWIS\nCHA\n16 (+3)\t14 (+2)\t15 (+2)\t2 (–4)\t12 (+1)\t4 (–3)",
        "Str\n16\n(+3)\nDex\n14\n(+2)\nCon\n15\n(+2)\nInt\n2\n(-4)\nWis\n12\n(+1)\nCha\n4\n(-3)",
        "STR 16 DEX 14 CON 15 INT 2 WIS 12 CHA 4",
        "Ability Scores: Strength: 16, Dexterity: 14, Constitution: 15, Intelligence: 2, Wisdom: 12, Charisma: 4",
        "STR DEX CON\n16 14 15\nINT WIS CHA\n2 12 4",
        "STR DEX CON INT WIS CHA\nScore 16 14 15 2 12 4\nMod +3 +2 +2 -4 +1 -3",
        "STR DEX CON INT WIS CHA\n+3 (16) +2 (14) +2 (15) -4 (2) +1 (12) -3 (4)",
        "MOD SAVE MOD SAVE\nS tr 16 +3 +3 D ex 14 +2 +2 C on 15 +2 +4\nI nt 2 −4 −4 W is 12 +1 +1 C ha 4 −3 −3",
    ] {
        assert_eq!(
            read_clean(&eel_with(EEL_SCORES, layout)),
            read_clean(EEL),
            "{layout}"
        );
    }
}

#[test]
fn figures_may_share_a_line_or_a_table() {
    let usual =
        "Armour Class: 13 (natural armor)\nHit Points 52 (7d10 + 14)\nSpeed 5 ft., swim 50 ft.";
    for head in [
        "AC 13; HP 52 (7d10+14); Speed 5 ft., swim 50 ft.",
        "HP: 7d10 + 14\nAC: 13\nSpeed: 5 feet, swim 50 feet",
        "**AC:**13 | **HP:**7d10+14 (52) | **Speed:**5ft., swim 50ft.",
        "| AC | HP | Speed |\n|---|---|---|\n| 13 | 52 (7d10 + 14) | 5 ft., swim 50 ft. |",
        "AC\n13\nHP\n52 (7d10)\nSpeed\n5 ft., swim 50 ft.",
    ] {
        assert_eq!(
            read_clean(&eel_with(usual, head)),
            read_clean(EEL),
            "{head}"
        );
    }
}

#[test]
fn attacks_become_the_same_line_however_they_are_worded() {
    for (written, expected) in [
        (
            "Melee Weapon Attack: +4 to hit, reach 10ft., one target. 6 (1d8 + 2) fire damage.",
            "+4 to hit, reach 10 ft, 6 (1d8+2) fire",
        ),
        (
            "Melee Attack Roll: +4, Reach 5 feet. Hit 3 (1d4 +1) Cold.",
            "+4 to hit, reach 5 ft, 3 (1d4+1) cold",
        ),
        ("MWA: +4, 1d6+2 slashing", "+4 to hit, 1d6+2 slashing"),
        ("+4 to hit, 1d10 + 4 piercing", "+4 to hit, 1d10+4 piercing"),
        (
            "Ranged Weapon Attack +4 to hit, range 20 ft./60 ft., 1 target. Hit: 1 acid damage",
            "+4 to hit, range 20/60 ft, 1 acid",
        ),
        (
            "It coughs. Ranged Spell Attack: +4 to hit. Hit: The target takes 7 (2d6) fire damage.",
            "+4 to hit, 7 (2d6) fire. It coughs",
        ),
        (
            "+4 to hit. Hit: 2d6 magical slashing damage and 1d4 cold damage, and the target falls.",
            "+4 to hit, 2d6 slashing + 1d4 cold. The target falls",
        ),
        (
            "+4 to hit. Hit: 2d6 slashing damage, plus 1d4 cold damage while it is wet.",
            "+4 to hit, 2d6 slashing. Plus 1d4 cold damage while it is wet",
        ),
        (
            "+4 to hit. Hit: 1d8 slashing damage, or 1d10 slashing damage if used with two hands, plus 1d6 fire damage.",
            "+4 to hit, 1d8 slashing + 1d6 fire. Or 1d10 slashing damage if used with two hands",
        ),
        (
            "+4 to hit. Hit: The target is pulled 10 feet.",
            "+4 to hit. The target is pulled 10 feet",
        ),
    ] {
        let block = read_clean(&format!("{EEL}Tail. {written}"));
        assert_eq!(block.actions[2].as_str(), format!("Tail: {expected}"));
        assert_eq!(block.attacks().last().unwrap().bonus, 4);
    }
}

#[test]
fn markup_and_the_prose_around_a_block_stay_out_of_it() {
    for template in [
        "# The Locks\nBoatmen beware.\n\n___\n> ## Lock Eel <!-- draft -->\n> HEAD\n> ### Actions\n> BITE\n\n**Old Tales.** It ate 3 men.",
        "<style>\n.phb { color: red }\n</style>\n> ## Lock Eel\n> HEAD\n\n\\page\n___\n> ### Actions\n> BITE\n\n> ##### Note\n> It has 2 eyes.",
        "{{monster,frame\n## Lock Eel\nHEAD\n\\column\n### Actions\nBITE\n![eel](eel.png) {top:40px,width:300px}\n}}\n{{footnote Part 2}}\nProse. It has 2 eyes.",
        "<h2>Lock Eel</h2>\n<!--\n**Hit Points** 90\n-->\nHEAD\n<h3>Actions</h3><p>BITE</p><img\nsrc='eel.png'>",
        "# Lock Eel\n## Bio\nIt is long.\n## Stat Block\nHEAD\n## Actions\n### Bite\nMelee Weapon Attack: +5 to hit. Hit: 12 (2d8 + 3) [[Damage|piercing]] damage.",
        "---\ntitle: Lock Eel\n---\nHEAD\n\n**Actions**\n\n**Bite**\n+5 to hit, `dice: 2d8+3|text(12)` (2d8 + 3) piercing damage.",
        "###### Lock Eel\n> [!infobox]\n> ###### Details:\n> HEAD\n> ### Actions\n> BITE",
        "# Eels\n```ad-statblock\ntitle: Lock Eel\nHEAD\n## Actions\nBITE\n```\n^statblock\n## Environment\nCanals",
        "# Lock Eel\nLevel 3 Lurker\n**Tags:** canal\nHEAD\n## Actions\n1. **Bite:** +5 to hit\n   - **Hit:** 12 (2d8+3) piercing",
        "# Lock Eel\nHEAD\n### Saves & Skills\n**Saves** Con +4\n### Actions\nBITE",
        "> [!statblock] Lock Eel\n> HEAD\n> ## Actions\n> **Bite.**Melee Weapon Attack: +5 to hit. Hit: 12 (2d8 + 3) piercing damage.",
    ] {
        let monster = read_one(&marked(template));
        assert!(!monster.is_doubtful(), "{}\n{template}", monster.describe());
        assert_eq!(
            (monster.name.as_str(), monster.block.hp),
            ("Lock Eel", 52),
            "{template}"
        );
        assert_eq!(rules_of(&monster.block), [BITE], "{template}");
    }
}

#[test]
fn a_name_may_look_like_a_label_or_a_size() {
    for name in ["Treasure Mimic", "Speed Demon", "Giant Eel", "Tiny Beast"] {
        let text = format!("{EEL}\n{}", eel_with("Lock Eel", name));
        let read = import::monsters(&CONTENT, text.as_bytes()).unwrap().read;
        assert_eq!([&read[0].name, &read[1].name], ["Lock Eel", name]);
        assert_eq!(rules_of(&read[0].block), rules_of(&read[1].block));
    }
}

#[test]
fn a_trait_may_look_like_a_fact_and_a_rule_like_a_block() {
    let block = read_clean(&eel_with(
        "ACTIONS",
        "Treasure Sense. It smells gold from afar.\nSpeed Burst. It can Dash.\nACTIONS",
    ));
    assert_eq!(
        rules_of(&block)[1..3],
        [
            "Treasure Sense: It smells gold from afar",
            "Speed Burst: It can Dash"
        ]
    );

    let block = read_clean(&format!(
        "{EEL}Net. The target is caught in a net that has\nAC 10; HP 5; and no more."
    ));
    assert_eq!(
        block.actions[2],
        "Net: The target is caught in a net that has AC 10; HP 5; and no more"
    );
}

#[test]
fn spell_lists_and_lair_actions_keep_their_places() {
    let rules = "**Spellcasting.** It has these spells (+4 to hit with spell attacks):\n\nCantrips (at will): *light*\n\n\
        **1st level (2 slots):** *sleep*\n### Actions\nBITE\n### Legendary Actions\nThe eel can take two legendary actions.\n\n\
        **Dart (Costs 2 Actions).** It moves.\n### Lair Actions\n- The water rises 5 feet.";
    let block = read_clean(&marked(&format!("## Lock Eel\nHEAD\n\n{rules}")));
    let expected = [
        "Spellcasting: It has these spells (+4 to hit with spell attacks): Cantrips (at will): light; 1st level (2 slots): sleep",
        "Lair Action: The water rises 5 feet",
        BITE,
        "Dart (Costs 2 Actions): It moves",
    ];
    assert_eq!(rules_of(&block), expected);
    assert_eq!(block.legendary_uses, "2");
}

#[test]
fn damage_with_no_average_or_type_is_rolled() {
    for hit in [
        "1d12 + 4 plus 1d8",
        "1d12+4 + 1d8.",
        "10 (1d12 + 4) + 4 (1d8)",
        "1d12 + 4 + 4 (1d8) fire damage",
        "ld12 + 4 and 1d8, and it falls.",
    ] {
        let block = read_clean(&format!("{EEL}Tail. +4 to hit, reach 5 ft. Hit: {hit}"));
        let tail = CreatureRule::from_words(block.actions[2].as_str());
        let damage = tail.effect.unwrap().damage;
        let dice: Vec<String> = damage.iter().map(|kind| kind.dice.to_string()).collect();
        assert_eq!(dice, ["1d12+4", "1d8"], "{hit}");
    }
    let formula = "Tail. +4 to hit. Hit: 5 (2d4) + its level in cold damage, or half if it is dry.";
    assert!(read_one(&format!("{EEL}{formula}")).is_doubtful());
}

#[test]
fn a_size_and_a_challenge_are_found_in_other_places() {
    let kind = "Large beast (aquatic), unaligned";
    let without_challenge = eel_with("Challenge 3 (700 XP)\n", "");
    let front_matter = "---\nsize: Large\ncreature_type: beast (aquatic)\ncr: 3\n---\n";
    for text in [
        eel_with(kind, &format!("Size/Type: {kind}")),
        without_challenge.replace(kind, &format!("*{kind}* | **CR** 3 (XP 700)")),
        format!("{front_matter}{}", without_challenge.replace(kind, "")),
    ] {
        assert_eq!(read_clean(&text), read_clean(EEL), "{text}");
    }
    let one_line = "**Lock Eel** *Large or Huge Beast.* They are old.";
    let eel = read_one(&eel_with(&format!("Lock Eel\n{kind}"), one_line));
    assert_eq!(
        (eel.name.as_str(), eel.block.kind.as_str()),
        ("Lock Eel", "Large or Huge Beast")
    );
}

#[test]
fn saves_may_be_a_row_of_the_table_and_a_speed_may_be_blank() {
    let row = eel_with(
        "Saving Throws Con +4",
        "| Saving Throw | +3 | +2 | +4 | -4 | +1 | -3 |",
    );
    assert_eq!(read_clean(&row), read_clean(EEL));

    let eel = read_one(&eel_with("Speed 5 ft., swim 50 ft.", "Speed"));
    assert_eq!(eel.block.abilities, [16, 14, 15, 2, 12, 4]);
    assert_eq!(eel.remarks, [Remark::NoSpeed]);
}

#[test]
fn names_that_end_in_a_stop_and_in_a_colon_may_be_mixed() {
    let traits = "Cold Blood: It sleeps all winter.\nMud bath: It heals in silt.\nACTIONS";
    let block = read_clean(&eel_with("ACTIONS", traits));
    assert_eq!(
        rules_of(&block)[1..3],
        [
            "Cold Blood: It sleeps all winter",
            "Mud bath: It heals in silt"
        ]
    );
}
