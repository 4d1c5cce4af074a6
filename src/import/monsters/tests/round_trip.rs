//! Prints the built-in stat blocks in every layout, and expects to read the same ones back.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use strum::VariantArray;

use super::layouts::{PageLayout, USUAL_WIDTH, print};
use crate::import;
use crate::import::monsters::report::{ImportedMonster, Remark};
use crate::model::dungeon::StatBlock;
use crate::testing::{CONTENT, cases};
use crate::util::text::{capitalised, pattern};

/// Returns a block without what printing adds or the layout has no place for, in a form to compare.
fn comparable(block: &StatBlock, layout: PageLayout) -> StatBlock {
    let mut block = block.clone();
    block.plural.clear();
    let lists = [
        &mut block.traits,
        &mut block.actions,
        &mut block.bonus_actions,
        &mut block.reactions,
        &mut block.legendary_actions,
    ];
    for rule in lists.into_iter().flatten() {
        let (name, text) = rule.split_once(": ").unwrap_or((rule, ""));
        let without_averages = pattern!(r"\d+ \((\d+d[\d+-]+)\)").replace_all(text, "$1");
        *rule = format!("{name}: {}", capitalised(&without_averages)).into();
    }
    if matches!(
        layout,
        PageLayout::TetraCube | PageLayout::ImprovedInitiative
    ) {
        block.gear.clear();
        // They cannot tell a creature of CR 0 that is worth 10 XP from one that is worth none.
        block.xp = block.xp.max(10);
    }
    if layout == PageLayout::TetraCube {
        // Its skills, and the passive Perception that follows from them, are tested with its fields.
        block.skills.clear();
        block.perception = 0;
        block.initiative = 0;
        block.senses = pattern!(r" \(.*\)").replace(&block.senses, "").into_owned();
    }
    block
}

/// Returns what is wrong with a monster that was read back, if anything is.
fn find_fault(read: &ImportedMonster, name: &str, layout: PageLayout) -> Option<String> {
    let original = &CONTENT.srd[name];
    let (expected, got) = (
        comparable(original, layout),
        comparable(&read.block, layout),
    );
    if expected != got {
        let expected = serde_json::to_value(expected).unwrap();
        let got = serde_json::to_value(got).unwrap();
        let mut fields = expected
            .as_object()
            .unwrap()
            .keys()
            .chain(got.as_object().unwrap().keys());
        let field = fields.find(|&field| expected[field] != got[field]).unwrap();
        return Some(format!(
            "{name}, {layout:?}: {field} is\n{}, not\n{}",
            got[field], expected[field]
        ));
    }
    let has_same_attacks = read.block.attacks().eq(original.attacks());
    let is_fair = |remark: &Remark| {
        matches!(remark, Remark::NoActions | Remark::NoAttack) && original.attacks().count() == 0
    };
    let is_right = read.name == name && has_same_attacks && read.remarks.iter().all(is_fair);
    (!is_right).then(|| format!("{name}, {layout:?}: {}", read.describe()))
}

#[test]
fn every_built_in_block_comes_back_through_every_layout() {
    let mut faults = Vec::new();
    for &layout in PageLayout::VARIANTS {
        for (name, block) in CONTENT.srd.iter() {
            let printed = print(name, block, layout, USUAL_WIDTH);
            match import::monsters(&CONTENT, printed.as_bytes()) {
                Ok(bestiary) => faults.extend(find_fault(&bestiary.read[0], name, layout)),
                Err(cause) => faults.push(format!("{name}, {layout:?}: {cause}")),
            }
        }
    }
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults.join("\n")
    );
}

/// Returns a text as some other system would save it.
fn saved_elsewhere(text: &str, system: u8) -> Vec<u8> {
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    match system {
        0 => windows.into_bytes(),
        1 => windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        2 => text
            .replace(" ft", "\u{A0}ft")
            .replace(" (", "\u{A0}(")
            .into_bytes(),
        3 => text
            .replace("fi", "ﬁ")
            .replace("damage", "dam\u{AD}age")
            .replace("1/4", "¼")
            .into_bytes(),
        4 => text
            .replace('−', "–")
            .replace("1/2", "1\u{2044}2")
            .into_bytes(),
        _ => text.as_bytes().to_vec(),
    }
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn several_blocks_come_back_from_one_text_however_it_is_saved(
        picks in prop::collection::vec(any::<Index>(), 1..4),
        layout in select(&PageLayout::VARIANTS[..=PageLayout::Html as usize]),
        width in 48..100_usize,
        system in 0..6_u8,
    ) {
        let all: Vec<&String> = CONTENT.srd.keys().collect();
        let names: indexmap::IndexSet<&String> = picks.iter().map(|pick| *pick.get(&all)).collect();
        let printed: Vec<String> = names.iter().map(|&name| print(name, &CONTENT.srd[name], layout, width)).collect();
        let bestiary = import::monsters(&CONTENT, &saved_elsewhere(&printed.join("\n\n"), system)).unwrap();
        prop_assert_eq!(bestiary.read.len(), names.len());
        for (read, name) in bestiary.read.iter().zip(names) {
            prop_assert_eq!(find_fault(read, name, layout), None);
        }
    }
}
