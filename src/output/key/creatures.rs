//! Creatures in words: how many there are, and the figures to run them.

use itertools::Itertools;

use super::Line;
use crate::content::Content;
use crate::content::headcount::headcount;
use crate::model::dungeon::{Dungeon, StatBlock};
use crate::util::grouping::grouped;
use crate::util::text;

/// Of a creature that makes no attack roll.
const LONGEST_ACTION: usize = 70;
const LONGEST_MULTIATTACK: usize = 64;

/// A line of figures for each kind of creature.
pub fn creatures<'a>(
    content: &Content,
    dungeon: &Dungeon,
    names: impl IntoIterator<Item = &'a String>,
) -> Vec<Line> {
    let mut lines = Vec::new();
    for same in grouped(names, |name| *name) {
        let block = content.stat_block(dungeon, same[0]);
        lines.push(
            Line::default()
                .bold(headcount(block, &same))
                .plain(figures(block)),
        );
    }
    lines
}

/// ": AC 15, HP 10, Scimitar +4 (1d6+2)": enough for a first round.
pub fn figures(block: Option<&StatBlock>) -> String {
    let Some(block) = block else {
        return String::new();
    };
    let rolled = block
        .attacks()
        .find(|attack| !attack.damage.is_empty())
        .map(|attack| {
            format!(
                "{} {:+} ({})",
                attack.name,
                attack.bonus,
                attack.damage.iter().map(|(dice, _)| dice).join(" + ")
            )
        });
    let other = block
        .actions
        .iter()
        .find(|action| !action.starts_with("Multiattack"))
        .map(|action| text::clip(action, LONGEST_ACTION));
    let count = block
        .actions
        .iter()
        .find_map(|action| action.strip_prefix("Multiattack: "))
        .map(|rule| {
            let gist = [";", ".", ", any", ", plus", ", and may"]
                .iter()
                .filter_map(|end| rule.find(end))
                .min();
            text::clip(&rule[..gist.unwrap_or(rule.len())], LONGEST_MULTIATTACK)
        });
    let parts = [
        Some(format!("AC {}, HP {}", block.ac, block.hp)),
        rolled.or(other),
        count,
    ];
    format!(": {}", parts.into_iter().flatten().join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::CONTENT;

    #[test]
    fn no_built_in_multiattack_is_cut_short() {
        for (name, block) in CONTENT.bestiary.iter() {
            let has_multiattack = block
                .actions
                .iter()
                .any(|action| action.starts_with("Multiattack"));
            assert!(
                !(has_multiattack && figures(Some(block)).ends_with('…')),
                "{name}"
            );
        }
    }
}
