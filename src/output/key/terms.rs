//! What a story asks of the party, in the GM's words.

use itertools::Itertools;

use super::story::fact_label;
use crate::model::dungeon::{Deed, Person, Story};
use crate::model::effect::Check;
use crate::util::grouping::grouped;
use crate::util::text;

/// A deed in words, with what it is done to kept apart from the verb.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Phrase {
    verb: &'static str,
    object: String,
}

/// Returns a list of deeds as words that follow "they": "hold the bell and finish in time". Deeds that are
/// done to one person share the name: "bring out and win over Stoat".
pub fn in_words(story: &Story, deeds: &[Deed]) -> String {
    joined(deeds.iter().map(|deed| phrase_for(story, deed)))
}

/// Returns those of a person's needs that the words of their want leave out, as words that follow "they".
/// It is empty if the want says it all. `dc` is that of any check.
pub fn unspoken_needs(story: &Story, person: &Person, dc: u8) -> String {
    let mut phrases = Vec::new();
    for deed in &person.needs {
        let mut phrase = phrase_for(story, deed);
        if let Deed::Passes(skill) = deed {
            phrase.object = Check::of_skill(*skill, dc).to_string();
        }
        let want = person.wants.to_lowercase();
        if !want.contains(&text::without_article(&phrase.object).to_lowercase()) {
            phrases.push(phrase);
        }
    }
    joined(phrases.into_iter())
}

/// Joins phrases into a list, in which those with the same object share it.
fn joined(phrases: impl Iterator<Item = Phrase>) -> String {
    let phrases: Vec<Phrase> = phrases.unique().collect();
    let mut clauses = Vec::new();
    for alike in grouped(&phrases, |phrase| phrase.object.clone()) {
        let verbs = text::listed(alike.iter().map(|phrase| phrase.verb), "and");
        clauses.push(format!("{verbs} {}", alike[0].object));
    }
    // A comma tells the "and" between clauses from one between verbs.
    if clauses.len() < phrases.len() {
        return clauses.join(", and ");
    }
    text::listed(clauses, "and")
}

fn phrase_for(story: &Story, deed: &Deed) -> Phrase {
    let (verb, object) = match deed {
        Deed::Knows(id) => {
            let label = story.fact(id).map_or("truth".to_owned(), fact_label);
            ("know", format!("the {}", label.to_lowercase()))
        }
        Deed::Holds(id) if story.person(id).is_some() => ("bring out", name_of(story, id)),
        Deed::Holds(id) => ("hold", name_of(story, id)),
        Deed::Overcame(id) => ("overcome", name_of(story, id)),
        Deed::Spared(id) => ("spare", name_of(story, id)),
        Deed::Satisfied(id) => ("win over", name_of(story, id)),
        Deed::Worked(id) => ("work", name_of(story, id)),
        Deed::Accused(id) => ("accuse", name_of(story, id)),
        Deed::Unseen => ("stay", "unseen".to_owned()),
        Deed::InTime => ("finish", "in time".to_owned()),
        Deed::Pays => ("pay", story.fee.to_string()),
        Deed::Passes(skill) => ("pass", format!("a check of {skill}")),
    };
    Phrase { verb, object }
}

/// Returns the name of the person, thing or mechanism with this id. One that the GM has removed is
/// called by its id.
pub(super) fn name_of(story: &Story, id: &str) -> String {
    let person = story.person(id).map(|person| &person.short_name);
    let thing = story.thing(id).map(|thing| &thing.name);
    let mechanism = story.mechanisms.iter().find(|mechanism| mechanism.id == id);
    match person
        .or(thing)
        .or(mechanism.map(|mechanism| &mechanism.name))
    {
        Some(name) => text::with_small_article(name),
        None => format!("the {id}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::effect::Skill;

    #[test]
    fn a_person_is_brought_out_and_named_once() {
        let stoat = Person {
            id: "prize".into(),
            short_name: "Stoat".into(),
            ..Person::default()
        };
        let story = Story {
            people: vec![stoat],
            ..Story::default()
        };
        let brought_out = Deed::Holds("prize".into());
        let deeds = [
            brought_out.clone(),
            Deed::InTime,
            Deed::Satisfied("prize".into()),
        ];
        assert_eq!(
            in_words(&story, &deeds),
            "bring out and win over Stoat, and finish in time"
        );
        let deeds = [Deed::Holds("bell".into()), brought_out];
        assert_eq!(
            in_words(&story, &deeds),
            "hold the bell and bring out Stoat"
        );
    }

    #[test]
    fn a_check_is_given_unless_the_want_gives_it() {
        let needs_of = |wants: &str| {
            let person = Person {
                wants: wants.into(),
                needs: vec![Deed::Holds("mask".into()), Deed::Passes(Skill::Insight)],
                ..Person::default()
            };
            unspoken_needs(&Story::default(), &person, 13)
        };
        assert_eq!(needs_of("an order"), "hold the mask and pass Insight 13");
        assert_eq!(needs_of("her mask, and pity (Insight 13)"), "");
    }
}
