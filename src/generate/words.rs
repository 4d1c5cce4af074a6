//! Titles, room names and read-aloud text.

use super::dice::Dice;
use super::furnish::Sight;
use super::usage::Usage;
use crate::content::{Function, Theme};
use crate::dungeon::Dungeon;
use crate::text::{self, capitalised};

pub fn title(theme: &Theme, dice: &mut Dice) -> String {
    let mut usage = Usage::default();
    let pattern: &String = dice.pick(&theme.titles);
    text::fill(pattern, |list| Some(usage.fresh(dice, theme.words.get(list)?).to_owned()))
}

/// A name that no other room has, for as long as names and epithets last.
pub fn room_name(dungeon: &Dungeon, function: &Function, theme: &Theme, dice: &mut Dice) -> String {
    let taken: Vec<&str> =
        dungeon.rooms().filter(|room| room.function == function.id).map(|room| room.name.as_str()).collect();
    if let Some(name) = dice.any(function.names.iter().filter(|name| !taken.contains(&name.as_str()))) {
        return name.clone();
    }
    let longer =
        theme.epithets.iter().flat_map(|epithet| function.names.iter().map(move |name| format!("{epithet} {name}")));
    dice.any(longer.filter(|name| !taken.contains(&name.as_str())))
        .unwrap_or_else(|| dice.pick(&function.names).clone())
}

/// What is there to be described. It holds nothing that is hidden.
pub struct Scene<'a> {
    pub function: &'a Function,
    pub theme: &'a Theme,
    pub sights: Vec<Sight<'a>>,
    pub odd_sight: Option<&'a str>,
    /// The sound or smell of the monsters.
    pub cue: Option<&'a str>,
}

/// Three sentences: what the room is, what else is in it, and a sound or a smell.
pub fn read_aloud<'a>(scene: &Scene<'a>, usage: &mut Usage<'a>, dice: &mut Dice) -> String {
    let opener = usage.fresh(dice, &scene.function.openers);
    let senses = if dice.percent(75) { &scene.function.senses } else { &scene.theme.senses };
    let sense = scene.cue.unwrap_or_else(|| usage.fresh(dice, senses));

    let mut sights: Vec<&Sight> = scene.sights.iter().collect();
    let mut clauses = Vec::new();
    for _ in 0..2 {
        let Some(sight) = dice.take(&mut sights, |sight| sight.prominence) else { break };
        // Two things said to be in the same place would sound like a list.
        sights.retain(|other| other.place != sight.place);
        let word =
            |name: &str| Some(if name == "n" { number_word(sight.count).to_owned() } else { sight.place.clone() });
        let clause = usage.fresh(dice, sight.clauses);
        clauses.push((clause.starts_with("{where}"), text::fill(clause, word)));
    }
    // "By the wall stands a chest" can open a sentence, but is clumsy after "and".
    clauses.sort_by_key(|(is_inverted, _)| !is_inverted);
    let is_second_inverted = clauses.get(1).is_some_and(|(is_inverted, _)| *is_inverted);
    let clauses: Vec<String> = clauses.into_iter().map(|(_, clause)| clause).collect();

    let sentence = |clause: &str| format!("{}.", capitalised(clause));
    let pair = |first: &str, joint: &str, second: &str| sentence(&format!("{first}{joint} {second}"));
    let joint = if is_second_inverted { ";" } else { *dice.pick(&[", and", ", and", ";", ", while"]) };
    let sentences = match (scene.odd_sight, clauses.as_slice(), dice.roll(1..=6)) {
        (Some(odd), [first, ..], _) => [opener.to_owned(), pair(first, ", and", sense), odd.to_owned()],
        (Some(odd), [], _) => [opener.to_owned(), sentence(sense), odd.to_owned()],
        (None, [first, second], 1..=3) => [opener.to_owned(), pair(first, joint, second), sentence(sense)],
        (None, [first, second], 4) => [sentence(sense), opener.to_owned(), pair(first, joint, second)],
        (None, [first, second], _) => [opener.to_owned(), sentence(first), pair(second, ", and", sense)],
        (None, [first, ..], _) => [opener.to_owned(), sentence(first), sentence(sense)],
        (None, [], _) => return format!("{opener} {}", sentence(sense)),
    };
    sentences.join(" ")
}

fn number_word(count: usize) -> &'static str {
    const WORDS: [&str; 11] =
        ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
    count.checked_sub(2).and_then(|index| WORDS.get(index)).unwrap_or(&"many")
}
