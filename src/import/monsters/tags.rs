//! Prints the tags that 5etools puts in text, such as `{@hit 5}` and `{@spell fog cloud|phb}`.

use super::build::{ABILITY_NAMES, ability_index};
use crate::util::text::pattern;

/// Tags may lie within tags, to this depth.
const DEEPEST_TAG: usize = 4;

/// Returns the text with each tag replaced by the words that 5etools shows for it.
pub fn printed(text: &str) -> String {
    let innermost_tag = pattern!(r"\{@(\w+) ?([^{}]*)\}");
    let mut text = text.to_owned();
    for _ in 0..DEEPEST_TAG {
        if !text.contains("{@") {
            break;
        }
        let print = |found: &regex_lite::Captures| print_tag(&found[1], found[2].trim());
        text = innermost_tag.replace_all(&text, print).into_owned();
    }
    // A careless converter leaves the book of a tag behind, as in "Prone|XPHB".
    if text.contains("|X") {
        text = pattern!(r"\|X(PHB|DMG|MM)\b")
            .replace_all(&text, "")
            .into_owned();
    }
    text
}

/// Prints one tag. Its `body` has parts that are divided by bars.
fn print_tag(tag: &str, body: &str) -> String {
    let parts: Vec<&str> = body.split('|').collect();
    let first = parts[0];
    // Most tags can name the words to show in place of their first part.
    let part_or_first = |index: usize| match parts.get(index) {
        Some(part) if !part.is_empty() => *part,
        _ => first,
    };
    match tag {
        "atk" => format!("{} Attack:", attack_kind(first)),
        "atkr" => format!("{} Attack Roll:", attack_kind(first)),
        "hit" | "d20" if first.starts_with(['+', '-']) => first.to_owned(),
        "hit" | "d20" => format!("+{first}"),
        "h" => "Hit: ".to_owned(),
        "m" => "Miss: ".to_owned(),
        "hom" => "Hit or Miss: ".to_owned(),
        "dc" => format!("DC {}", part_or_first(1)),
        "dcYourSpellSave" if first.is_empty() => "your spell save DC".to_owned(),
        "hitYourSpellAttack" if first.is_empty() => "your spell attack modifier".to_owned(),
        "recharge" if first.is_empty() || first == "6" => "(Recharge 6)".to_owned(),
        "recharge" => format!("(Recharge {first}-6)"),
        "actSave" => format!("{} Saving Throw:", ability_name(first)),
        "actSaveFail" if first == "1" => "First Failure:".to_owned(),
        "actSaveFail" if first == "2" => "Second Failure:".to_owned(),
        "actSaveFail" => "Failure:".to_owned(),
        "actSaveFailBy" => format!("Failure by {first} or More:"),
        "actSaveSuccess" => "Success:".to_owned(),
        "actSaveSuccessOrFail" => "Failure or Success:".to_owned(),
        "actTrigger" => "Trigger:".to_owned(),
        "actResponse" => "Response:".to_owned(),
        "chance" if parts.len() == 1 => format!("{first} percent"),
        "chance" | "damage" | "dice" => part_or_first(1).to_owned(),
        "skillCheck" | "savingThrow" => match first.rsplit_once(' ') {
            Some((_, bonus)) => print_tag("hit", bonus),
            None => first.to_owned(),
        },
        "quickref" => part_or_first(4).to_owned(),
        "deity" | "card" => part_or_first(3).to_owned(),
        "adventure" | "book" | "filter" | "footnote" | "link" => first.to_owned(),
        _ => part_or_first(2).to_owned(),
    }
}

/// Spells out a code such as "mw,rw", which stands for "Melee or Ranged Weapon".
fn attack_kind(code: &str) -> String {
    let distance = match (code.contains('m'), code.contains('r')) {
        (true, true) => "Melee or Ranged",
        (false, true) => "Ranged",
        _ => "Melee",
    };
    if code.contains('w') {
        format!("{distance} Weapon")
    } else if code.contains('s') {
        format!("{distance} Spell")
    } else {
        distance.to_owned()
    }
}

fn ability_name(short: &str) -> &str {
    match ability_index(short) {
        Some(index) => ABILITY_NAMES[index],
        None => short,
    }
}
