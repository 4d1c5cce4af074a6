//! Dice as people write them: `d20+5`, `2d6 + 3`, `2d20kh1`.

use std::str::FromStr;
use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use crate::util::text;

pub const MOST_DICE: u32 = 100;
pub const MOST_SIDES: u32 = 1000;
pub const LONGEST_EXPRESSION: usize = 100;

static TERM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^([+-])(?:(\d*)d(\d+)(?:(kh|kl)(\d*))?|(\d{1,6}))").expect("it is a valid pattern")
});

/// Rolls one die of so many sides.
pub trait Die: FnMut(u32) -> u32 {}
impl<F: FnMut(u32) -> u32> Die for F {}

pub fn fair_die(sides: u32) -> u32 {
    rand::random_range(1..=sides)
}

#[derive(Debug, Clone, PartialEq)]
pub struct Expression(Vec<(Sign, Term)>);

type Sign = i32;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Term {
    Flat(u32),
    Dice { count: u32, sides: u32, keep: Keep },
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Keep {
    Highest(u32),
    Lowest(u32),
}

#[derive(Debug, PartialEq)]
pub struct Rolled {
    /// Each die, with those that do not count in brackets: "[17, (4)] + 5".
    pub working: String,
    pub total: i32,
}

impl FromStr for Expression {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let quoted = text::excerpt(typed, LONGEST_EXPRESSION);
        let unreadable = || format!("\"{quoted}\" is not dice. Try d20+5, 2d6 + 3 or 2d20kh1.");
        // A space may stand beside a sign, but "2 3" is not 23.
        let spaced = text::fold(typed)
            .replace(['−', '–'], "-")
            .replace('+', " +")
            .replace('-', " -");
        let mut terms = Vec::new();
        for word in spaced
            .replace("+ ", "+")
            .replace("- ", "-")
            .split_whitespace()
        {
            let signed = if terms.is_empty() && !word.starts_with(['+', '-']) {
                format!("+{word}")
            } else {
                word.to_owned()
            };
            terms.push(term(&signed).ok_or_else(unreadable)?);
        }
        let dice = terms.iter().filter_map(|&(_, term)| {
            if let Term::Dice { count, sides, .. } = term {
                Some((count, sides))
            } else {
                None
            }
        });
        let (count, sides) = dice.fold((0_u32, 0), |(all, most), (count, sides)| {
            (all.saturating_add(count), sides.max(most))
        });
        if terms.is_empty() || text::length(typed) > LONGEST_EXPRESSION {
            Err(unreadable())
        } else if count > MOST_DICE || sides > MOST_SIDES {
            Err(format!(
                "One roll takes up to {MOST_DICE} dice of up to {MOST_SIDES} sides, such as 8d6."
            ))
        } else {
            Ok(Self(terms))
        }
    }
}

fn term(word: &str) -> Option<(Sign, Term)> {
    let parts = TERM
        .captures(word)
        .filter(|parts| parts[0].len() == word.len())?;
    let number = |index: usize| {
        parts
            .get(index)
            .filter(|digits| !digits.is_empty())
            .map(|digits| digits.as_str().parse().unwrap_or(u32::MAX))
    };
    let sign = if &parts[1] == "-" { -1 } else { 1 };
    let Some(sides) = number(3) else {
        return Some((sign, Term::Flat(number(6)?)));
    };
    let (count, kept) = (number(2).unwrap_or(1), number(5).unwrap_or(1));
    let keep = match parts.get(4).map(|keep| keep.as_str()) {
        None => Keep::Highest(count),
        Some("kh") => Keep::Highest(kept),
        Some(_) => Keep::Lowest(kept),
    };
    (sides > 0 && (1..=count).contains(&kept)).then_some((sign, Term::Dice { count, sides, keep }))
}

impl Expression {
    pub fn roll(&self, die: &mut impl Die) -> Rolled {
        let (mut working, mut total) = (String::new(), 0);
        for &(sign, term) in &self.0 {
            let (shown, value) = term.roll(die);
            working += &format!(" {} {shown}", if sign < 0 { '−' } else { '+' });
            total += sign * value as i32;
        }
        Rolled {
            working: working.trim_start_matches([' ', '+']).to_owned(),
            total,
        }
    }
}

impl Term {
    fn roll(self, die: &mut impl Die) -> (String, u32) {
        let (count, sides, keep) = match self {
            Self::Flat(value) => return (value.to_string(), value),
            Self::Dice { count, sides, keep } => (count, sides, keep),
        };
        let faces: Vec<u32> = (0..count).map(|_| die(sides)).collect();
        let rising = (0..faces.len()).sorted_by_key(|&index| faces[index]);
        let kept: Vec<usize> = match keep {
            Keep::Highest(kept) => rising.rev().take(kept as usize).collect(),
            Keep::Lowest(kept) => rising.take(kept as usize).collect(),
        };
        let mut shown = faces.iter().enumerate().map(|(index, face)| {
            if kept.contains(&index) {
                face.to_string()
            } else {
                format!("({face})")
            }
        });
        (
            format!("[{}]", shown.join(", ")),
            kept.iter().map(|&index| faces[index]).sum(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rolled(typed: &str) -> (String, i32) {
        let mut faces = [4, 17, 2, 6].into_iter();
        let Rolled { working, total } = typed
            .parse::<Expression>()
            .unwrap()
            .roll(&mut |_| faces.next().unwrap());
        (working, total)
    }

    #[test]
    fn dice_are_read_as_people_type_them() {
        assert_eq!(rolled(" D20 + 5\r\n"), ("[4] + 5".into(), 9));
        assert_eq!(rolled("2d20kh1−1"), ("[(4), 17] − 1".into(), 16));
        assert_eq!(rolled("2d20kl +2d6"), ("[4, (17)] + [2, 6]".into(), 12));
    }

    #[test]
    fn what_is_not_dice_gets_an_example_or_the_limit() {
        for typed in [
            "", "d", "2d", "d0", "0d6", "2d6+", "2 3", "2d6kh3", "1d6*2", "fireball",
        ] {
            assert!(
                typed.parse::<Expression>().unwrap_err().contains("d20+5"),
                "{typed}"
            );
        }
        for typed in ["101d6", "60d6+60d6", "d1001", "99999999999999999999d6"] {
            assert!(
                typed
                    .parse::<Expression>()
                    .unwrap_err()
                    .contains("up to 100 dice"),
                "{typed}"
            );
        }
    }
}
