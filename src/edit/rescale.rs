//! Changes the DCs, damage and sums of gold that were written for one party into those for another.
//!
//! A story's texts are stored finished, and the GM may have reworded them, so they cannot be filled in
//! again from their templates. Instead each figure that is one of the old tier's becomes the new one's.

use regex_lite::Captures;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::generate::stock::treasure;
use crate::model::dungeon::Text;
use crate::model::money::Money;
use crate::model::rules::Party;
use crate::util::text::pattern;

/// The party that some figures were made for, and the party that they are to suit.
#[derive(Clone, Copy)]
pub struct Rescale {
    pub from: Party,
    pub to: Party,
}

impl Rescale {
    /// Returns the new tier's easy, usual or hard DC for the old tier's. Any other DC stays.
    fn dc(self, old: u8) -> u8 {
        let (from, to) = (self.from.tier(), self.to.tier());
        match old {
            _ if old == from.easy_dc => to.easy_dc,
            _ if old == from.dc => to.dc,
            _ if old == from.hard_dc => to.hard_dc,
            _ => old,
        }
    }

    /// Returns a sum that is worth as much to the new party as `old` was to the old one.
    pub fn money(self, old: Money) -> Money {
        if old < Money::GOLD_PIECE {
            return old;
        }
        let scaled = old.times(self.to.base_treasure_gp().into());
        let gold = scaled
            .divided_by(self.from.base_treasure_gp().into())
            .whole_gold();
        treasure::rounded_gold(gold.try_into().unwrap_or(u32::MAX))
    }

    /// Changes the figures in a text, and leaves the names that it mentions alone.
    pub fn text(self, text: &mut Text) {
        text.rewrite_between_names(|words| self.words(words));
    }

    /// Changes the figures in some data, such as an effect. Checks, saves and damage are saved as short
    /// strings in the same notation as texts use, so one rule keeps the data and the words alike.
    pub fn data<T: Serialize + DeserializeOwned>(self, data: &mut T) {
        let mut json = serde_json::to_value(&*data).expect("a dungeon is plain data");
        self.json(&mut json);
        if let Ok(rescaled) = serde_json::from_value(json) {
            *data = rescaled;
        }
    }

    fn json(self, value: &mut Value) {
        match value {
            Value::String(words) => *words = self.words(words),
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.json(field)),
            _ => {}
        }
    }

    /// Returns some words with each DC, roll and sum of gold changed.
    fn words(self, words: &str) -> String {
        let figure = pattern!(concat!(
            r"\b(?<test>DC|save|Str|Dex|Con|Int|Wis|Cha|Strength|Dexterity|Constitution|",
            r"Intelligence|Wisdom|Charisma|Acrobatics|Handling|Arcana|Athletics|Deception|History|",
            r"Insight|Intimidation|Investigation|Medicine|Nature|Perception|Performance|Persuasion|",
            r"Religion|Hand|Stealth|Survival|Tools) (?<dc>\d\d)\b",
            r"|\b(?<dice>\d+d\d+(?:\+\d+)?)\b",
            r"|\b(?<gold>\d{1,3}(?:,\d{3})+|\d+) gp\b",
        ));
        let (from, to) = (self.from.tier(), self.to.tier());
        let rescaled = figure.replace_all(words, |found: &Captures| {
            if let Some(dc) = found.name("dc")
                && let Ok(dc) = dc.as_str().parse()
            {
                format!("{} {}", &found["test"], self.dc(dc))
            } else if let Some(gold) = found.name("gold")
                && let Ok(gold) = gold.as_str().replace(',', "").parse()
            {
                self.money(Money::from_gold(gold)).to_string()
            } else if found[0] == *from.damage {
                to.damage.to_owned()
            } else if found[0] == *from.healing {
                to.healing.to_owned()
            } else {
                found[0].to_owned()
            }
        });
        rescaled.into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_old_tiers_figures_change() {
        let rescale = Rescale {
            from: Party { level: 3, size: 4 },
            to: Party { level: 11, size: 4 },
        };
        let before = "In room 13, Athletics 13 or Dex save 10: 1d10 fire and 1d6 more. \
                      AC 13, Insight 14. It pays 260 gp.";
        let after = "In room 13, Athletics 17 or Dex save 12: 4d10 fire and 1d6 more. \
                     AC 13, Insight 14. It pays 8100 gp.";
        assert_eq!(rescale.words(before), after);
    }
}
