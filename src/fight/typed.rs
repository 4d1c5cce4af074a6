//! Reads what users type in a fight: tokens, initiatives and changes of hit points.

use std::str::FromStr;

use itertools::Itertools;

use super::{BadMove, Fight, Fighter, HpChange};
use crate::model::roll::Die;
use crate::util::text;

/// What a player can type in place of their own token.
const OWN_TOKEN: &str = "me";

impl Fight {
    /// Returns the fighter whose label was typed, or else the only one whose name was.
    ///
    /// `user` is who typed it, whose own character is also "me". Unless they `see_hidden`, a hidden
    /// creature is refused exactly as one that does not exist, and no creature is found by its name,
    /// which may be a secret.
    pub fn find_token(
        &self,
        typed: &str,
        user: i64,
        sees_hidden: bool,
    ) -> Result<&Fighter, BadMove> {
        let wanted = text::fold(typed);
        let known = self
            .fighters
            .iter()
            .filter(|one| sees_hidden || !one.is_hidden());
        let by_label = known.clone().find(|one| text::fold(&one.label) == wanted);
        let mut characters = known.clone().filter(|one| one.is_character());
        let is_own = |one: &&Fighter| wanted == OWN_TOKEN && one.player == Some(user);
        // Of several characters, "me" is the one whose turn it is.
        let own = self
            .acting()
            .filter(is_own)
            .or(characters.clone().find(is_own));
        let has_name = |one: &&Fighter| text::fold(&one.name) == wanted;
        let character = characters.find(has_name);
        let is_of_kind = |one: &&Fighter| {
            let foe = one.foe.as_ref();
            has_name(one) || foe.is_some_and(|foe| text::fold(&foe.stat_block) == wanted)
        };
        let creature = match known.clone().filter(is_of_kind).exactly_one() {
            Ok(only) if sees_hidden => Some(only),
            _ => None,
        };
        own.or(by_label)
            .or(character)
            .or(creature)
            .ok_or_else(|| BadMove::NoSuchToken {
                typed: typed.to_owned(),
                labels: known.map(|fighter| fighter.label.clone()).collect(),
            })
    }
}

/// Returns each name in a list such as "G1, G2 and Mira", once. Words between commas are one name if
/// `is_name` says so, and otherwise one each. An empty list gives one empty name, so that it is
/// refused like any other that is unknown.
pub fn listed_names(typed: &str, is_name: impl Fn(&str) -> bool) -> Vec<String> {
    let mut names = Vec::new();
    for part in text::fold(typed).split(',').map(str::trim) {
        if is_name(part) {
            names.push(part.to_owned());
            continue;
        }
        let words = part
            .split(' ')
            .filter(|word| !word.is_empty() && *word != "and");
        names.extend(words.map(str::to_owned));
    }
    if names.is_empty() {
        names.push(String::new());
    }
    names.into_iter().unique().collect()
}

/// Returns the initiative that was typed. A plain number is the total, and a number with a sign is
/// a bonus, to which a d20 is added.
pub fn read_initiative(typed: &str, die: &mut impl Die) -> Result<i32, BadMove> {
    let typed = with_plain_signs(typed);
    let number: i8 = typed.parse().map_err(|_| BadMove::BadInitiative)?;
    if typed.starts_with(['+', '-']) {
        Ok(die(20) as i32 + i32::from(number))
    } else {
        Ok(number.into())
    }
}

impl FromStr for HpChange {
    type Err = BadMove;

    /// Reads "-7", "-7 fire", "+3" or "5 temp". A plain "7" is refused, since it could mean damage
    /// or healing.
    fn from_str(typed: &str) -> Result<Self, BadMove> {
        let typed = with_plain_signs(typed);
        let (number, word) = typed.split_at(typed.find(char::is_alphabetic).unwrap_or(typed.len()));
        let signed: i16 = number.parse().map_err(|_| BadMove::BadHpChange)?;
        let amount = signed.unsigned_abs();
        let is_damage = number.starts_with('-');
        match word {
            "" if is_damage => Ok(Self::Damage(amount, None)),
            "" if number.starts_with('+') => Ok(Self::Healing(amount)),
            "t" | "temp" | "temporary" if !is_damage => Ok(Self::Temporary(amount)),
            kind if is_damage => {
                let kind = kind.parse().map_err(|_| BadMove::BadHpChange)?;
                Ok(Self::Damage(amount, Some(kind)))
            }
            _ => Err(BadMove::BadHpChange),
        }
    }
}

/// Returns typing in lower case, without spaces, and with any dash as a minus sign.
fn with_plain_signs(typed: &str) -> String {
    text::fold(typed)
        .replace(char::is_whitespace, "")
        .replace(['−', '–'], "-")
}
