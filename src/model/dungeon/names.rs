//! The names in a story, and carrying a new one into every text.

use std::cmp::Reverse;

use super::{Dungeon, Glimpse, Person};
use crate::util::text::{capitalised, opens_sentence};

/// Of a person, a thing or a side.
#[derive(Debug, Clone, PartialEq)]
pub struct Name {
    /// Whose it is: "leader", "side 2".
    pub part: String,
    pub full: String,
    /// What texts call them after the first time.
    pub short: String,
}

impl Dungeon {
    pub fn names(&self) -> Vec<Name> {
        let story = self.story();
        let name = |id: &str, full: &str, short: &str| Name {
            part: if id == story.objective {
                "objective"
            } else {
                id
            }
            .to_owned(),
            full: full.to_owned(),
            short: if short.is_empty() { full } else { short }.to_owned(),
        };
        let mut names: Vec<Name> = story
            .people
            .iter()
            .map(|who| name(&who.id, &who.name, &who.short_name))
            .collect();
        names.extend(
            story
                .things
                .iter()
                .map(|thing| name(&thing.id, &thing.name, "")),
        );
        names.extend(
            (1..)
                .zip(&story.sides)
                .map(|(nth, side)| name(&format!("side {nth}"), &side.name, "")),
        );
        if let Some(they) = self.inhabitants.as_ref().filter(|_| self.story.is_none()) {
            names.extend([
                name(Person::LEADER, &they.leader, ""),
                name("side 1", &they.band, ""),
            ]);
        }
        names.retain(|name| !name.full.is_empty());
        names
    }

    /// `new` is [`Self::names`], with some changed. They change at once, so two can be swapped.
    pub fn rename_all(&mut self, new: &[Name]) {
        let old = self.names();
        let changes = old
            .iter()
            .zip(new)
            .flat_map(|(old, new)| [(&old.full, &new.full), (&old.short, &new.short)]);
        // A name that stays, or that is new already, may have an old one inside it.
        let kept = new.iter().map(|new| (&new.full, &new.full));
        let mut pairs: Vec<(String, String)> = changes
            .chain(kept)
            .flat_map(|(from, to)| spellings(from, to))
            .collect();
        pairs.sort_by_key(|(from, _)| Reverse(from.len()));
        for text in self.texts_mut() {
            *text = replaced(text, &pairs);
        }
        let people = self
            .story
            .iter_mut()
            .flat_map(|story| &mut story.people)
            .filter(|who| !who.name.is_empty());
        for (who, new) in people.zip(new) {
            (who.name, who.short_name) = (new.full.clone(), new.short.clone());
        }
    }

    fn texts_mut(&mut self) -> Vec<&mut String> {
        fn seen(glimpse: &mut Glimpse) -> [&mut String; 3] {
            [&mut glimpse.sight, &mut glimpse.noun, &mut glimpse.sign]
        }
        let mut texts = vec![&mut self.name, &mut self.tagline, &mut self.hook];
        texts.extend(self.wandering.iter_mut().map(|entry| &mut entry.doing));
        if let Some(they) = &mut self.inhabitants {
            texts.extend([
                &mut they.band,
                &mut they.leader,
                &mut they.want,
                &mut they.weakness,
            ]);
        }
        if let Some(story) = &mut self.story {
            texts.extend([&mut story.history, &mut story.truth, &mut story.peace]);
            texts.extend(story.clock.iter_mut().chain(&mut story.endings));
            texts.extend(story.sides.iter_mut().map(|side| &mut side.name));
            texts.extend(
                story
                    .facts
                    .iter_mut()
                    .flat_map(|fact| [&mut fact.text, &mut fact.rule]),
            );
            for who in &mut story.people {
                texts.extend([
                    &mut who.name,
                    &mut who.role,
                    &mut who.doing,
                    &mut who.wants,
                    &mut who.offers,
                ]);
                texts.extend(
                    [&mut who.alarm, &mut who.yields]
                        .into_iter()
                        .chain(seen(&mut who.glimpse)),
                );
            }
            for thing in &mut story.things {
                texts.extend(
                    [&mut thing.name, &mut thing.text]
                        .into_iter()
                        .chain(seen(&mut thing.glimpse)),
                );
            }
            for clue in &mut story.clues {
                texts.extend([&mut clue.text].into_iter().chain(seen(&mut clue.glimpse)));
            }
        }
        for room in self.floors.iter_mut().flat_map(|floor| &mut floor.rooms) {
            texts.extend([
                &mut room.name,
                &mut room.description,
                &mut room.sign,
                &mut room.activity,
                &mut room.notes,
            ]);
            texts.extend(
                room.treasure
                    .iter_mut()
                    .flat_map(|one| [&mut one.item, &mut one.place, &mut one.reads]),
            );
            texts.extend(room.oddity.iter_mut().map(|oddity| &mut oddity.text));
        }
        texts
    }
}

/// A name that begins with "the" is written one way to open a sentence, and another within one.
fn spellings(from: &str, to: &str) -> [(String, String); 3] {
    let within = |name: &str| {
        name.strip_prefix("The ")
            .map_or(name.to_owned(), |rest| format!("the {rest}"))
    };
    [
        (from.to_owned(), to.to_owned()),
        (capitalised(from), capitalised(to)),
        (within(from), within(to)),
    ]
}

/// Whole words only, and the first pair that fits.
fn replaced(text: &str, pairs: &[(String, String)]) -> String {
    let (mut done, mut rest, mut is_in_word) = (String::new(), text, false);
    while let Some(letter) = rest.chars().next() {
        let found = pairs.iter().filter(|_| !is_in_word).find_map(|(from, to)| {
            Some((
                to,
                rest.strip_prefix(from.as_str())
                    .filter(|after| !after.starts_with(char::is_alphanumeric))?,
            ))
        });
        match found {
            Some((to, after)) => {
                done += &if opens_sentence(&done, text) {
                    capitalised(to)
                } else {
                    to.clone()
                };
                (rest, is_in_word) = (after, true);
            }
            None => {
                done.push(letter);
                (rest, is_in_word) = (&rest[letter.len_utf8()..], letter.is_alphanumeric());
            }
        }
    }
    done
}
