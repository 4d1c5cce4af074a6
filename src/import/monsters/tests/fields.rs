//! Tests of what is particular to each format that has named fields.

use serde_json::json;

use super::{read_clean, read_one, refusal_of, rules_of};
use crate::import;
use crate::testing::CONTENT;

const EEL_YAML: &str = "name: Lock Eel
size: Large
type: beast
ac: 13
hp: 52
hit_dice: 7d10 + 14
speed: 5 ft.
stats: [16, 14, 15, 2, 12, 4]
cr: 0.25
";

#[test]
fn five_tools_has_its_tags_and_nested_fields_spelt_out() {
    let eel = json!({
        "name": "Lock Eel", "size": ["L"], "type": { "type": "beast", "tags": ["fish"] }, "cr": { "cr": "5" },
        "ac": [13, { "ac": 15, "condition": "in water" }], "hp": { "average": 52, "formula": "7d10 + 14" },
        "speed": { "walk": 5.0, "swim": { "number": 50 }, "fly": true, "canHover": true },
        "str": 16, "dex": 14, "con": 15, "int": 2, "wis": 12, "cha": 4, "initiative": { "proficiency": 2 },
        "resist": ["cold", { "resist": ["fire"], "note": "in water" }],
        "trait": [{ "name": "Hide", "entries": [{ "items": ["Never {@condition grappled|xphb|held}."] }] }],
        "action": [{ "name": "Bite {@recharge 5}", "entries": ["{@atkr m} {@hit 5}, reach 10 ft. {@h}12 ({@damage 2d8 + 3}) Piercing damage."] }],
        "spellcasting": [{ "name": "Spells", "daily": { "1e": ["{@spell sleep}", "{@spell light}"] }, "displayAs": "bonus" }],
    });
    let block = read_clean(&eel.to_string());
    assert_eq!(
        [&*block.kind, &*block.speed, &*block.resistant],
        [
            "Large Beast (Fish)",
            "5 ft, fly 5 ft (hover), swim 50 ft",
            "cold; fire in water"
        ]
    );
    assert_eq!(block.initiative, 8);
    let rules = [
        "Armor Class: 13, 15 in water",
        "Hide: Never held",
        "Bite (Recharge 5-6): +5 to hit, reach 10 ft, 12 (2d8+3) piercing",
        "Spells: 1/day each: sleep, light",
    ];
    assert_eq!(rules_of(&block), rules);

    let file = json!({ "monster": [eel, { "name": "Elver", "_copy": { "name": "Lock Eel" } }] });
    let bestiary = import::monsters(&CONTENT, file.to_string().as_bytes()).unwrap();
    assert_eq!(
        bestiary.describe_file(),
        ["Left out: Elver is a copy of Lock Eel, and has no figures of its own."]
    );
}

#[test]
fn tetra_cube_has_its_figures_and_shorthands_worked_out() {
    let guard = json!({
        "name": "Lock Keeper", "shortName": "keeper", "size": "medium", "type": "humanoid", "cr": "5", "speed": 30,
        "armorName": "breastplate", "shieldBonus": 2, "otherArmorDesc": "10 (armor)", "hitDice": "8", "hpText": "4 (1d8)",
        "strPoints": 16, "dexPoints": 18, "conPoints": 12, "intPoints": 10, "wisPoints": 14, "chaPoints": 8,
        "skills": [{ "name": "perception", "stat": "wis", "note": " (ex)" }, { "name": "stealth", "stat": "dex" }],
        "actions": [
            { "name": "Hook", "desc": "_Melee Weapon Attack:_ [STR ATK] to hit. _Hit:_ [STR 2D6] piercing damage." },
            { "name": "Shout", "desc": "The [MON] shouts (DC [WIS SAVE + 1])." },
        ],
        "damagetypes": [
            { "name": "cold", "note": " (Resistant)", "type": "r" }, { "name": "fire", "note": " (in water)", "type": "r" },
        ],
        "isLegendary": false, "legendaries": [{ "name": "Hidden", "desc": "It is switched off." }],
    });
    let block = read_clean(&guard.to_string());
    assert_eq!((block.ac, block.hp, block.perception), (18, 44, 18));
    assert_eq!(&*block.resistant, "cold, fire (in water)");
    assert_eq!(
        [&block.hit_dice, &block.skills],
        ["8d8+8", "Perception +8, Stealth +7"]
    );
    assert_eq!(
        rules_of(&block),
        [
            "Hook: +6 to hit, 10 (2d6+3) piercing",
            "Shout: The keeper shouts (DC 14)"
        ]
    );
}

#[test]
fn a_backup_of_improved_initiative_gives_each_of_its_creatures() {
    let creature =
        |name: &str| json!({ "Name": name, "AC": { "Value": 12 }, "HP": { "Value": 9 } });
    let backup = json!({
        "Creatures.a": creature("Elver"),
        "ImprovedInitiative.Creatures.b": creature("Lamprey").to_string(),
        "Spells.c": { "Name": "Light" },
    });
    let read = import::monsters(&CONTENT, backup.to_string().as_bytes())
        .unwrap()
        .read;
    assert_eq!(
        Vec::from_iter(read.iter().map(|monster| &monster.name)),
        ["Elver", "Lamprey"]
    );
}

#[test]
fn obsidian_actions_are_read_in_each_of_their_shapes() {
    for actions in [
        "  - name: Bite.\n    desc: \"*Melee Weapon Attack:* +5 to hit. *Hit:* 2d8 + 3 [[Damage|piercing]] damage.\"",
        "  - name: Bite\n    desc: Melee Weapon Attack: +5 to hit. Hit: 2d8 + 3 piercing damage.",
        "  - \"desc\": \"+5 to hit, 2d8 + 3\\\n      \\ piercing\"\n    \"name\": !!str \"Bite\"",
        "  0: { name: Bite, desc: '+5 to hit, 2d8 + 3 piercing' }",
        "  - [Bite, '+5 to hit, 2d8 + 3 piercing']",
        "  - Bite: +5 to hit, 2d8 + 3 piercing",
        "  - { name: Bite, attack_bonus: 5, damage_dice: 2d8, damage_bonus: 3, damage_type: piercing }",
    ] {
        let block = read_clean(&format!("```statblock\n{EEL_YAML}actions:\n{actions}\n```"));
        assert_eq!(
            rules_of(&block),
            ["Bite: +5 to hit, 2d8+3 piercing"],
            "{actions}"
        );
        assert_eq!(block.cr, "1/4");
    }
}

#[test]
fn an_obsidian_note_that_gives_its_monster_twice_gives_one_monster() {
    let full = format!("{EEL_YAML}actions:\n  - Bite: +5 to hit, 2d8 piercing\n");
    for note in [
        full.clone(),
        format!("---\n{EEL_YAML}---\n```statblock\n{full}```"),
        format!("---\n{full}---\n```statblock\nmonster: Lock Eel\n```"),
        format!(
            "# Lock Eel\nAC 13\nHP 52\n\n> [!info]\n> ```statblock\n> {}```",
            full.replace('\n', "\n> ")
        ),
    ] {
        let monster = read_one(&note);
        assert_eq!(
            (monster.name.as_str(), monster.block.actions.len()),
            ("Lock Eel", 1),
            "{note}"
        );
    }
    assert!(
        refusal_of("```statblock\nmonster: Goblin\nname: Grik\n```")
            .contains("Grik is a copy of Goblin")
    );
}

#[test]
fn improved_initiative_does_not_count_dexterity_twice() {
    let old_bite = "Melee Weapon Attack: +5 to hit. Hit: 1d8 piercing damage.";
    let new_bite = "Melee Attack Roll: +5. Hit: 1d8 Piercing damage.";
    for (stated, bite, initiative) in [
        (0, old_bite, 2),
        (2, old_bite, 2),
        (5, old_bite, 7),
        (2, new_bite, 4),
    ] {
        let eel = json!({
            "Name": "Eel", "Type": "Large beast", "Challenge": "3", "Speed": ["5 ft."],
            "AC": { "Value": 13 }, "HP": { "Value": 52, "Notes": "(1d1+0)" }, "InitiativeModifier": stated,
            "Abilities": { "Str": 16, "Dex": 14, "Con": 15, "Int": 2, "Wis": 12, "Cha": 4 },
            "Actions": [{ "Name": "Bite", "Content": bite }],
        });
        let block = read_clean(&eel.to_string());
        assert_eq!(
            (block.initiative, block.hit_dice.as_str()),
            (initiative, "")
        );
    }
    assert!(refusal_of(r#"{"ImprovedInitiative.Creatures": "[]"}"#).contains("it has no monsters"));
}

#[test]
fn an_obsidian_note_may_list_its_initiative_with_its_senses() {
    let fields =
        "senses: darkvision 9 ft., Initiative +4 (14)\nactions: [[Trip, It falls Prone|XPHB.]]";
    let block = read_clean(&format!("```statblock\n{EEL_YAML}{fields}\n```"));
    assert_eq!(
        (block.initiative, block.senses.as_str()),
        (4, "darkvision 9 ft")
    );
    assert_eq!(rules_of(&block), ["Trip: It falls Prone"]);
}

#[test]
fn a_nul_does_not_end_a_text_of_yaml() {
    let eel = read_one("```statblock\nname: Eel\nac: 13\nhp: 9\0\ncr: 2\n```");
    assert_eq!(eel.block.xp, 450);
}
