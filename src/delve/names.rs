//! What the party calls people and creatures, which is never more than it knows.

use super::Referee;
use crate::fight::{Battle, Fighter};
use crate::model::dungeon::{Person, Subject};
use crate::model::run::Secret;

/// What the party calls somebody of whom it knows neither a name nor any looks.
const STRANGE_LEADER: &str = "whoever is in charge";

impl Referee<'_> {
    /// Returns what the party calls a person who is in front of it: their name once they have met, or
    /// else how they look.
    pub(super) fn called(&self, person: &Person) -> String {
        let has_met = self.run.shows(Secret::Person(person.serial));
        if has_met || self.run.is_companion(self.story(), person) {
            return person.short_name.clone();
        }
        match person.glimpse.noun.as_str() {
            "" if self.is_in_hook(&Subject::Person(person.id.clone())) => person.short_name.clone(),
            "" => STRANGE_LEADER.to_owned(),
            noun => format!("the {noun}"),
        }
    }

    /// Returns what the party calls a person who may be elsewhere, and whom its job may have named.
    pub(super) fn known_as(&self, person: &Person) -> String {
        if self.is_in_hook(&Subject::Person(person.id.clone())) {
            return person.short_name.clone();
        }
        self.called(person)
    }

    /// Returns the name of somebody of whom the party has only heard, with how to know them: "Brakk (the
    /// guide)".
    pub(super) fn introduced(&self, person: &Person) -> String {
        let noun = &person.glimpse.noun;
        if noun.is_empty() || self.run.shows(Secret::Person(person.serial)) {
            return person.short_name.clone();
        }
        format!("{} (the {noun})", person.short_name)
    }

    /// Returns the label of each fighter of a battle, with what it is called.
    pub(super) fn names_in(&self, battle: &Battle) -> Vec<(String, String)> {
        let fighters = battle.fight.fighters.iter();
        let named = fighters.map(|fighter| (fighter.label.clone(), self.name_of(fighter)));
        named.collect()
    }

    /// Returns a character's or a person's name, or for any other creature "goblin G1".
    fn name_of(&self, fighter: &Fighter) -> String {
        let Some(foe) = &fighter.foe else {
            return fighter.name.clone();
        };
        if let Some(person) = foe.person(self.dungeon)
            && self.called(person) != STRANGE_LEADER
        {
            return self.called(person);
        }
        let appearance = self.content.appearances.get(&foe.stat_block);
        match appearance.and_then(|looks| noun_of(&looks.one, &looks.many)) {
            Some(noun) => format!("{noun} {}", fighter.label),
            None => fighter.label.clone(),
        }
    }
}

/// Returns the noun of a creature's looks. It is the first word after the article that is different for
/// `one` and for `many`.
fn noun_of<'a>(one: &'a str, many: &str) -> Option<&'a str> {
    let mut pairs = one.split(' ').skip(1).zip(many.split(' '));
    let (noun, _) = pairs.find(|(single, plural)| single != plural)?;
    Some(noun.trim_end_matches(','))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::CONTENT;

    #[test]
    fn every_creature_has_a_noun() {
        let one = "a wiry goblin with a notched scimitar";
        let many = "wiry goblins with notched scimitars";
        assert_eq!(noun_of(one, many), Some("goblin"));
        for (name, looks) in CONTENT.appearances.iter() {
            assert!(noun_of(&looks.one, &looks.many).is_some(), "{name}");
        }
    }
}
