//! Finds the people, things, sides and rooms that some words name, so that they follow a rename.

use std::cmp::Reverse;

use crate::model::dungeon::{Dungeon, Mention, NameForm, RoomNumber, Story, Subject, Text};
use crate::util::text::{self, capitalised, pattern};

/// Returns typed words as a text that refers to whoever they name in the dungeon.
pub fn link(dungeon: &Dungeon, typed: &str) -> Text {
    NameFinder::new(dungeon.story(), dungeon).link(typed)
}

/// Knows every way in which a dungeon's names may be written.
pub struct NameFinder {
    /// The longest come first, so that a full name wins over the short one inside it.
    spellings: Vec<Spelling>,
    room_names: Vec<(RoomNumber, String)>,
}

struct Spelling {
    words: String,
    /// This is `None` for a room's name that only happens to hold somebody's, as the Urn Vault does
    /// when the leader is called Urn.
    meaning: Option<(Subject, NameForm)>,
    /// The name itself is in lower case, and this spelling gives it a capital.
    is_capitalised: bool,
}

impl NameFinder {
    /// Looks for the names in `story`, and for those of the rooms in `dungeon`.
    pub fn new(story: &Story, dungeon: &Dungeon) -> Self {
        let mut spellings = Vec::new();
        for name in story.names() {
            // Where the two forms are the same, the short one is listed first and so is chosen.
            add_spellings(&mut spellings, &name.short, &name.subject, NameForm::Short);
            add_spellings(&mut spellings, &name.full, &name.subject, NameForm::Full);
        }

        let mut coincidences = Vec::new();
        for room in dungeon.rooms().filter(|room| !room.pins.name) {
            if spellings.iter().any(|name| room.name.contains(&name.words)) {
                coincidences.push(Spelling {
                    words: room.name.to_string(),
                    meaning: None,
                    is_capitalised: false,
                });
            }
        }
        spellings.extend(coincidences);
        spellings.sort_by_key(|spelling| Reverse(spelling.words.len()));

        let room_names = dungeon
            .rooms()
            .map(|room| (room.number, room.name.to_string()));
        Self {
            spellings,
            room_names: room_names.collect(),
        }
    }

    /// Returns the words as a text that refers to whatever they name.
    pub fn link(&self, words: &str) -> Text {
        let rooms = self.find_rooms(words);
        let mut mentions = self.find_names(words);
        mentions.retain(|name| !rooms.iter().any(|room| room.overlaps(name)));
        mentions.extend(rooms);
        mentions.sort_by_key(|mention| mention.start);
        Text::with_mentions(words.to_owned(), mentions)
    }

    /// Finds each person, thing and side that is named in whole words.
    fn find_names(&self, words: &str) -> Vec<Mention> {
        let mut mentions = Vec::new();
        let mut read_up_to = 0;
        for (start, _) in words.char_indices() {
            let (before, rest) = words.split_at(start);
            if start < read_up_to || before.ends_with(char::is_alphanumeric) {
                continue;
            }
            let Some(spelling) = self.spellings.iter().find(|name| name.begins(rest)) else {
                continue;
            };
            read_up_to = start + spelling.words.len();
            if let Some((subject, form)) = &spelling.meaning {
                mentions.push(Mention {
                    is_capitalised: spelling.is_capitalised || text::opens_sentence(before, words),
                    ..Mention::new(start..read_up_to, subject.clone(), *form)
                });
            }
        }
        mentions
    }

    /// Finds each room that is named as clues name them, with its number: "the Mead Hall (4)".
    fn find_rooms(&self, words: &str) -> Vec<Mention> {
        let mut mentions = Vec::new();
        if !words.contains(" (") {
            return mentions;
        }
        for found in pattern!(r" \((\d+)\)").captures_iter(words) {
            let end = found.get(0).expect("group 0 is the whole match").start();
            let number = found[1].parse().ok();
            let room = self
                .room_names
                .iter()
                .find(|(room, _)| Some(*room) == number);
            if let Some((number, name)) = room
                && words[..end].ends_with(name)
            {
                let place = end - name.len()..end;
                mentions.push(Mention::new(place, Subject::Room(*number), NameForm::Full));
            }
        }
        mentions
    }
}

impl Spelling {
    /// Returns whether `words` begin with this spelling, and it is not part of a longer word.
    fn begins(&self, words: &str) -> bool {
        let rest = words.strip_prefix(&self.words);
        rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    }
}

/// Adds a name as it is written within a sentence, and as it is written to open one.
fn add_spellings(spellings: &mut Vec<Spelling>, name: &str, subject: &Subject, form: NameForm) {
    let within_sentence = text::with_small_article(name);
    let opening_sentence = capitalised(name);
    if opening_sentence != within_sentence {
        spellings.push(Spelling {
            words: opening_sentence,
            meaning: Some((subject.clone(), form)),
            is_capitalised: true,
        });
    }
    spellings.push(Spelling {
        words: within_sentence,
        meaning: Some((subject.clone(), form)),
        is_capitalised: false,
    });
}
