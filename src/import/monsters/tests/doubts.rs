//! Tests that whatever is doubtful, skipped or too large is reported.

use super::{EEL, EEL_SCORES, eel_with, read_one, refusal_of, remarks_on};
use crate::import;
use crate::import::monsters::report::{Remark, SkippedMonster};
use crate::testing::CONTENT;

#[test]
fn a_sound_block_gets_no_remark() {
    assert_eq!(remarks_on(EEL), []);
}

#[test]
fn each_figure_that_disagrees_with_another_is_named() {
    for (old, new, expected) in [
        (
            "52 (7d10",
            "25 (7d10",
            "It has 25 hit points, but 7d10+14 averages 52.",
        ),
        (
            "700 XP",
            "1,100 XP",
            "It gives 1100 XP, but CR 3 is worth 700.",
        ),
        (
            "16 (+3)",
            "16 (+4)",
            "Str 16 does not give a modifier of +4.",
        ),
        (
            "3 (1d6)",
            "9 (1d6)",
            "Bite says 9 damage, but 1d6 averages 3.",
        ),
        (
            "13 (natural armor)",
            "13 + PB",
            "Its Armor Class of \"13 + PB\" was taken as 13.",
        ),
        (
            "52 (7d10 + 14)",
            "5 + five times your level",
            "was taken as 5.",
        ),
        (
            "Con +4",
            "Fortitude +4",
            "Its list of saving throws of \"Fortitude +4\" could not be read.",
        ),
        ("Challenge 3 (700 XP)\n", "", "It has no CR"),
        (
            EEL_SCORES,
            "STR DEX CON INT WIS CHA\n16 14 15 2 12",
            "ability scores were not found",
        ),
        (
            "Large beast (aquatic), unaligned\n",
            "",
            "Its size was not found",
        ),
        (
            "Saving Throws",
            "Hit Points 90\nSaving Throws",
            "was not read: \"90\".",
        ),
        (
            "Saving Throws",
            "morale is high\nSaving Throws",
            "was not read: \"morale is high\".",
        ),
        (
            "Attack: +5",
            "Attack: your bonus",
            "Bite looks like an attack",
        ),
        (
            "piercing damage plus",
            "+ PB piercing damage plus",
            "The damage of Bite could not be read",
        ),
        (
            "pulled in.",
            "pulled in. tail Melee Weapon Attack: +5 to hit.",
            "Bite seems to run into another action.",
        ),
        (
            "+5 to hit",
            "+3 plus PB to hit",
            "Bite looks like an attack",
        ),
        ("Nets", "Netâ€™s", "garbled"),
    ] {
        let monster = read_one(&eel_with(old, new));
        let report = monster.describe();
        assert!(
            monster.is_doubtful() && report.contains(expected),
            "{new}: {report}"
        );
    }
}

#[test]
fn lore_is_named_as_left_out_but_is_no_cause_for_doubt() {
    let monster = read_one(&format!("{EEL}Habitat: Canals\n## Tactics\nIt lurks."));
    let left_out = vec!["Tactics".to_owned(), "Habitat".to_owned()];
    assert_eq!(monster.remarks, [Remark::LeftOut(left_out)]);
    assert!(!monster.is_doubtful());
}

#[test]
fn a_block_that_lacks_a_figure_is_skipped_and_not_joined_to_the_one_before() {
    let elver = eel_with("Hit Points 52 (7d10 + 14)\n", "").replace("Lock Eel", "Elver");
    let bestiary = import::monsters(&CONTENT, format!("{EEL}\n{elver}").as_bytes()).unwrap();
    assert_eq!(bestiary.read[0].block, read_one(EEL).block);
    let name = "Elver".to_owned();
    assert_eq!(
        bestiary.skipped,
        [SkippedMonster::MissingFigure {
            name,
            what: "Hit Points"
        }]
    );
}

#[test]
fn text_from_older_windows_programs_is_read_with_a_warning() {
    let text = eel_with("Lock Eel", "Bête").replace('−', "-");
    let (bytes, ..) = encoding_rs::WINDOWS_1252.encode(&text);
    let bestiary = import::monsters(&CONTENT, &bytes).unwrap();
    assert_eq!(bestiary.read[0].name, "Bête");
    assert!(bestiary.describe_file()[0].contains("not UTF-8"));
}

#[test]
fn each_limit_is_named_in_its_refusal() {
    let mut alias_bomb = "a0: &a0 [x, x, x, x]\n".to_owned();
    for level in 1..30 {
        let inner = level - 1;
        alias_bomb += &format!("a{level}: &a{level} [*a{inner}, *a{inner}, *a{inner}]\n");
    }
    let fenced = |yaml: &str| format!("```statblock\nname: Eel\n{yaml}\n```");
    for (source, cause) in [
        (fenced(&alias_bomb), "more than 200 kB"),
        (
            fenced(&format!("a: {}{}", "[".repeat(40), "]".repeat(40))),
            "nested more than 16 deep",
        ),
        (fenced("hp: 1\nhp: 2"), "\"hp\" twice"),
        (
            format!("{EEL}Roar. {}", "It roars. ".repeat(1300)),
            "more than 12000 characters",
        ),
        (
            format!("{EEL}{}", "Roar. It can roar.\n".repeat(50)),
            "traits and actions",
        ),
        ("x\n".repeat(100_001), "100000 lines"),
    ] {
        let refusal = refusal_of(&source);
        assert!(refusal.contains(cause), "{refusal}");
    }
}
