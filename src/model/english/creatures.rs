//! Reads the lines at the head of a stat block: its kind, its speeds and its defences.

use super::FromWords;
use crate::model::creature::{CreatureKind, Defences, LegendaryUses, Speeds};
use crate::model::effect::DamageType;

impl FromWords for CreatureKind {
    /// Reads "Medium or Small Undead (Cleric)".
    fn from_words(words: &str) -> Self {
        let (without_tags, _) = words.split_once(" (").unwrap_or((words, ""));
        let first_word = without_tags.split(' ').next().unwrap_or_default();
        let last_word = without_tags.rsplit(' ').next().unwrap_or_default();
        Self {
            size: first_word.to_lowercase().parse().ok(),
            type_name: last_word.to_owned(),
        }
    }
}

impl FromWords for LegendaryUses {
    /// Reads "3" or "3, or 4 in lair".
    fn from_words(words: &str) -> Self {
        let mut numbers = words.split(|letter: char| !letter.is_ascii_digit());
        Self(numbers.find_map(|digits| digits.parse().ok()).unwrap_or(0))
    }
}

impl FromWords for Speeds {
    /// Reads "5 ft, fly 40 ft (hover)".
    fn from_words(words: &str) -> Self {
        let mut speeds = Self::default();
        let words = words.to_lowercase();
        for part in words.split([',', ';']).map(str::trim) {
            add_speed(&mut speeds, part);
        }
        speeds
    }
}

/// Adds one speed, such as "fly 40 ft (hover)". Returns `None`, and adds nothing, if the words limit it.
fn add_speed(speeds: &mut Speeds, part: &str) -> Option<()> {
    let (mode, distance) = part.split_at(part.find(|letter: char| letter.is_ascii_digit())?);
    let (feet, unit) = distance.split_once(' ').unwrap_or((distance, ""));
    let feet = feet.parse().ok()?;
    let (unit, note) = unit.split_once(" (").unwrap_or((unit, ""));
    if !matches!(unit, "" | "ft" | "ft." | "feet") {
        return None;
    }
    // "30 ft (40 ft in wolf form)" still gives its usual speed.
    if !matches!(note, "" | "hover)") && !note.starts_with(|letter: char| letter.is_ascii_digit()) {
        return None;
    }
    match mode.trim() {
        "" | "walk" => speeds.walk = feet,
        "climb" => speeds.climb = feet,
        "fly" => speeds.fly = feet,
        "swim" => speeds.swim = feet,
        _ => return None,
    }
    Some(())
}

impl FromWords for Defences {
    /// Reads "necrotic, poison; Charmed, Exhaustion".
    fn from_words(words: &str) -> Self {
        let mut defences = Self::default();
        for list in words.to_lowercase().split(';') {
            add_defences(&mut defences, list);
        }
        defences
    }
}

/// Adds one list, such as "cold, fire" or "piercing and slashing from nonmagical attacks".
fn add_defences(defences: &mut Defences, list: &str) {
    let (names, _) = list.split_once(" from nonmagical ").unwrap_or((list, ""));
    let mut damage_types = Vec::new();
    for name in names.replace(" and ", ",").split(',').map(str::trim) {
        if let Ok(kind) = name.parse::<DamageType>() {
            damage_types.push(kind);
        } else if let Ok(condition) = name.parse() {
            defences.conditions.push(condition);
        } else if !name.is_empty() {
            // "cold and fire while in water" may limit both types.
            damage_types.clear();
        }
    }
    defences.damage.extend(damage_types);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::effect::DamageType::{Bludgeoning, Cold, Fire, Piercing, Poison, Slashing};
    use crate::model::effect::{Condition, CreatureSize};

    #[test]
    fn a_speed_that_has_a_condition_is_left_to_the_gm() {
        let ghost = Speeds {
            walk: 5,
            fly: 40,
            ..Speeds::default()
        };
        assert_eq!(Speeds::from_words("5 ft., Fly 40 ft. (hover)"), ghost);

        let werebear = Speeds {
            walk: 30,
            ..Speeds::default()
        };
        for words in [
            "30 ft, 40 ft (bear form only), climb 30 ft (bear form only)",
            "30 ft. (40 ft. in bear form)",
        ] {
            assert_eq!(Speeds::from_words(words), werebear, "{words}");
        }
    }

    #[test]
    fn defences_are_read_in_both_editions() {
        let modern = Defences::from_words("Fire, Poison; Charmed (with Mind Blank), Poisoned");
        assert_eq!(modern.damage, [Fire, Poison]);
        assert_eq!(modern.conditions, [Condition::Poisoned]);

        let older = "cold, bludgeoning, piercing, and slashing from nonmagical attacks";
        let older = Defences::from_words(older);
        assert_eq!(older.damage, [Cold, Bludgeoning, Piercing, Slashing]);

        let limited = Defences::from_words("poison; cold and fire while in water");
        assert_eq!(limited.damage, [Poison]);
    }

    #[test]
    fn the_first_size_and_the_first_count_are_the_usual_ones() {
        let kind = CreatureKind::from_words("Medium or Small Undead (Cleric)");
        assert_eq!(kind.size, Some(CreatureSize::Medium));
        assert_eq!(kind.type_name, "Undead");
        assert_eq!(
            LegendaryUses::from_words("3, or 4 in lair"),
            LegendaryUses(3)
        );
    }
}
