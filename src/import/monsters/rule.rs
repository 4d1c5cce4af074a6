//! One trait or action as a line of ours, so that an attack in either edition's wording can be rolled.

use itertools::Itertools;

use crate::model::creature::CreatureRule;
use crate::model::dungeon::MAX_DESCRIPTION;
use crate::model::english::Worded;
use crate::util::text::{self, pattern};

/// Leaves space for its name.
const LONGEST_PART: usize = MAX_DESCRIPTION - 200;
const LONGEST_NAME: usize = 150;

/// Several, if it is very long.
pub fn lines(name: &str, text: &str) -> Vec<Worded<CreatureRule>> {
    let (name, text) = (
        text::excerpt(&name.replace(':', ","), LONGEST_NAME),
        text::tidy_line(text),
    );
    let letters = attack(&text)
        .unwrap_or(text)
        .trim_end_matches('.')
        .chars()
        .collect_vec();
    let title = |nth: usize| {
        if nth == 0 {
            name.clone()
        } else {
            format!("{name} (continued)")
        }
    };
    let parts = letters
        .chunks(LONGEST_PART)
        .enumerate()
        .map(|(nth, part)| format!("{}: {}", title(nth), String::from_iter(part)));
    if letters.is_empty() {
        vec![name.clone().into()]
    } else {
        parts.map(Worded::from).collect()
    }
}

/// "+5 to hit, reach 5 ft, 12 (2d8+3) piercing + 3 (1d6) fire. What else it does"
fn attack(text: &str) -> Option<String> {
    let opening = pattern!(
        r"(?i)^(?:[a-z ]{0,40}attack(?: roll)?[:.]? )?([+-]) ?(\d{1,2})\b(?: to hit)?,?(.*?)\bhit[:.] ?(.*)$"
    );
    let (_, [sign, bonus, range, mut rest]) = opening.captures(text)?.extract();
    let range = range.replace('.', "");
    let is_needless = |part: &str| ["", "one target", "one creature"].contains(&part);
    let mut parts = vec![format!("{sign}{bonus} to hit")];
    parts.extend(
        range
            .split(',')
            .map(str::trim)
            .filter(|part| !is_needless(part))
            .map(str::to_owned),
    );
    let harm = pattern!(
        r"(?i)^(?:,? ?(?:plus|and) )?(?:(\d+) ?\(([\dd +-]+)\)|(\d+(?: ?d ?\d+(?: ?[+-] ?\d+)?)?)) ([a-z]{4,}) damage"
    );
    let mut damage = Vec::new();
    // "plus 7 (2d6) damage if it had Advantage" is not dealt by every hit.
    while let Some(found) = harm
        .captures(rest)
        .filter(|found| damage.is_empty() || !rest[found[0].len()..].starts_with(" if"))
    {
        let part = |index: usize| {
            found.get(index).map_or(String::new(), |part| {
                part.as_str().to_lowercase().replace(' ', "")
            })
        };
        let amount = if found.get(3).is_some() {
            part(3)
        } else {
            format!("{} ({})", part(1), part(2))
        };
        damage.push(format!("{amount} {}", part(4)));
        rest = &rest[found[0].len()..];
    }
    parts.extend((!damage.is_empty()).then(|| damage.join(" + ")));
    let rider = rest
        .trim_start_matches(['.', ',', ' '])
        .trim_start_matches("and ");
    Some(
        [parts.join(", "), text::capitalised(rider)]
            .iter()
            .filter(|half| !half.is_empty())
            .join(". "),
    )
}
