//! Tests of telling a stat block from the lore and the page around it.

use super::{EEL, eel_with, read_clean, read_one, remarks_on, rules_of};
use crate::import::monsters::report::Remark;

const LORE: &str = "Lock eels grow to 12 feet, and can live for a century. Boatmen know the \
                    creature by its wake, and few will attack one that has settled under a gate.";

/// Returns the eel with each of its paragraphs on one line, as a web page gives it.
fn unwrapped_eel() -> String {
    let eel = eel_with("cold,\n", "cold, ").replace("of\n", "of ");
    eel.replace("one\n", "one ").replace("+\n", "+ ")
}

#[test]
fn lore_that_the_layout_sets_apart_is_cut_off_and_named() {
    let wrapped_lore = LORE.replace(" know", "\nknow").replace(" that", "\nthat");
    let short_last_line = eel_with("7 (2d6) lightning", "7 (2d6)\nlightning");
    for text in [
        format!("{EEL}\n{LORE}"),
        format!("{}{LORE}", unwrapped_eel()),
        format!("{}Boatmen fear them.", unwrapped_eel()),
        format!("{short_last_line}{wrapped_lore}"),
        format!("{EEL}\n{LORE}\n\nGate Keepers. Eels stay in one lock for years."),
        format!("{EEL}\nBoatmen fear them.\n\nGate Keepers. Eels stay in one lock for years."),
        format!("{EEL}Tactics: It uses its action to hide."),
    ] {
        let eel = read_one(&text);
        assert_eq!(rules_of(&eel.block), rules_of(&read_clean(EEL)), "{text}");
        assert!(matches!(eel.remarks[..], [Remark::LeftOut(_)]), "{text}");
    }
}

#[test]
fn what_may_be_lore_is_kept_with_a_doubt() {
    for ending in [
        "Boatmen fear them, and leave\nthem fish.",
        "\nWhen the canals froze, all 3 went to sea.",
        "\nScholars who pass a DC 12 check know its habits.",
        "Gate Keepers. Eels stay in one lock for years.",
    ] {
        let remarks = remarks_on(&format!("{EEL}{ending}"));
        assert!(matches!(remarks[..], [Remark::MayBeLore(_)]), "{ending}");
    }
}

#[test]
fn a_further_paragraph_of_the_last_rule_stays_in_it() {
    for ending in [
        "If the eel takes 10 damage, it cannot jolt on its next turn",
        "The eel can use this action only in water",
        "The charge lasts until the eel drops to 0 Hit Points",
    ] {
        let block = read_clean(&format!("{EEL}\n{ending}."));
        assert!(block.actions[1].as_str().ends_with(ending));
    }
    assert_eq!(
        read_clean(&format!("{EEL}Sink. The eel moves down."))
            .actions
            .len(),
        3
    );
}

#[test]
fn the_furniture_of_a_page_is_no_part_of_a_rule() {
    for text in [
        format!("{EEL}114"),
        format!("{EEL}\nMonster Tags: Canal Creature"),
        eel_with("ACTIONS\n", "Actions "),
        eel_with("Slippery Hide", "\u{1B}[1mSlippery Hide\u{1B}[0m"),
        format!("{EEL}Reactions\nNone."),
        eel_with("ACTIONS", "=== Actions ==="),
        format!("## Pasted\n```\n{EEL}```\nIt takes 3 turns to read."),
        format!(
            "<summary>{}",
            eel_with("Lock Eel", "Lock Eel<button>Pin</button></summary>")
        ),
    ] {
        let eel = read_one(&text);
        assert_eq!(
            (eel.name.as_str(), &eel.block),
            ("Lock Eel", &read_clean(EEL)),
            "{text}"
        );
    }
}

#[test]
fn a_distant_heading_is_a_doubtful_name_unless_the_rules_use_it() {
    let eel = eel_with("Nets and", "The eel is slick. Nets and");
    let under = |heading| eel.replace("Lock Eel", &format!("# {heading}\nRead this aloud."));
    assert!(remarks_on(&under("Third Session")).contains(&Remark::NameFromAfar));
    assert!(!read_one(&under("Lock Eel")).is_doubtful());
}

#[test]
fn lore_that_only_its_wording_shows_is_doubted() {
    let eel = unwrapped_eel();
    let eel = eel.trim_end();
    for ending in [
        " Boatmen fear them.",
        " It can attack any creature that nears its nest.",
        " A lock eel deals damage to 3 barges a year, and so is hated.",
        " Boatmen have advantage on checks to spot one within 30 feet.",
        " Lock eels take no damage from the gates.",
        "\nIt usually spends its turn under a barge.",
        "\nBoatmen who pass a DC 12 check know its habits.",
    ] {
        let plain = format!("{eel}{ending}");
        let framed = format!("> {}", plain.replace('\n', "\n>\n> "));
        for text in [plain, framed] {
            assert!(
                matches!(remarks_on(&text)[..], [Remark::MayBeLore(_)]),
                "{text}"
            );
        }
    }
}

#[test]
fn an_unknown_label_is_taken_out_of_a_fact_and_reported() {
    for label in ["Speed", "Senses", "Hit Points"] {
        let line = EEL.lines().find(|line| line.starts_with(label)).unwrap();
        let eel = read_one(&eel_with(line, &format!("{line} Mood: sulky")));
        assert_eq!(eel.block, read_clean(EEL));
        assert_eq!(eel.remarks, [Remark::StrayLine("Mood: sulky".into())]);
    }
}

#[test]
fn a_note_beside_the_name_is_cut_off_or_doubted() {
    let named = |line: &str| read_one(&eel_with("Lock Eel", line));
    for note in ["[edit]", " (homebrew)", " - p. 12", " v1.2"] {
        assert_eq!(named(&format!("Lock Eel{note}")).name, "Lock Eel");
    }
    for note in [
        " Mood: sulky",
        " by Marl",
        " x3",
        " - canal fight",
        " ★★",
        " Needs Work",
        " (Third Session)",
    ] {
        assert_eq!(
            named(&format!("Lock Eel{note}")).remarks,
            [Remark::NameHasMore],
            "{note}"
        );
    }
    for name in ["Lock Eel (Young)", "Zoë’s Half-Eel", "Eel, Lock"] {
        assert_eq!(named(name).remarks, []);
    }
}

#[test]
fn a_shortened_label_is_a_fact_and_no_trait() {
    assert_eq!(
        read_clean(&eel_with("Damage Resistances", "Resist")),
        read_clean(EEL)
    );
}

#[test]
fn words_after_the_name_that_the_rules_use_are_doubted_unless_they_are_a_title() {
    let eel = eel_with("Nets and", "The eel is slick. Nets and");
    for note in ["Lock Eel - Canal Fight", "Lock Eel Bring Blue Dice"] {
        assert_eq!(
            remarks_on(&eel.replace("Lock Eel", note)),
            [Remark::NameHasMore],
            "{note}"
        );
    }
    for name in [
        "Eel War Chief",
        "Eel of Nine Cold Locks",
        "Eel, Old Canal King",
    ] {
        assert_eq!(remarks_on(&eel.replace("Lock Eel", name)), [], "{name}");
    }
}

#[test]
fn small_print_is_no_part_of_a_name() {
    for line in [
        "Lock Eel<sup>HB</sup>",
        "## Lock Eel ^HB^",
        "## Lock Eel <sup>Marl's Canal Book</sup>",
        "## Lock Eel <small>Old Snapper</small>",
    ] {
        let eel = read_one(&eel_with("Lock Eel", line));
        assert_eq!(
            (eel.name.as_str(), &eel.block),
            ("Lock Eel", &read_clean(EEL)),
            "{line}"
        );
    }
    let block = read_clean(&format!(
        "{EEL}Cast. It casts light<sup>PHB</sup> at 1<sup>st</sup> level."
    ));
    assert_eq!(block.actions[2], "Cast: It casts light at 1st level");
}

#[test]
fn an_unknown_label_with_no_colon_is_taken_out_of_a_list() {
    let with_line = |line: &str| eel_with("Challenge", &format!("{line}\nChallenge"));
    for (list, note) in [
        ("Languages Common, Aquan", " Temper Sulky, Elvish"),
        ("Languages Common", ", Role Lurker, Aquan"),
        ("Damage Immunities poison", " Nerve 8, acid"),
        ("Condition Immunities Charmed", " Temper Sulky"),
        ("Skills Stealth +4", " Nerve 8, Athletics +5"),
    ] {
        let eel = read_one(&with_line(&format!("{list}{note}")));
        assert_eq!(eel.block, read_clean(&with_line(list)), "{list}");
        assert_eq!(
            eel.remarks,
            [Remark::StrayLine(note.trim_matches([',', ' ']).into())]
        );
    }
    for list in [
        "Languages Common Sign Language, Giant Owl, Aquan Telepathy 30 ft.",
        "Damage Immunities Fire Poison; Slashing From Nonmagical Attacks That Aren't Silvered",
    ] {
        assert_eq!(remarks_on(&with_line(list)), [], "{list}");
    }
}

#[test]
fn an_authors_note_with_dice_is_left_out_or_doubted() {
    let eel = read_one(&format!(
        "{EEL}\n**Scaling.** For a level 5 party, add 2d6 damage."
    ));
    assert_eq!(eel.block, read_clean(EEL));
    assert_eq!(eel.remarks, [Remark::LeftOut(vec!["Scaling".into()])]);
    for note in [
        "**Note.** The bite once dealt 3d8.",
        "**Running the Eel.** Open with 2d6 lightning damage.",
        "**Big Teeth.** I raised the bite to 2d8.",
        "**More Bite.** If your players are bored, add 1d6.",
    ] {
        let remarks = remarks_on(&format!("{EEL}\n{note}"));
        assert!(matches!(remarks[..], [Remark::MayBeLore(_)]), "{note}");
    }
}
