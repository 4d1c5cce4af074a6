//! The names in a story, and carrying a new one into every text that mentions it.

use std::collections::BTreeMap;

use super::{Dungeon, MAX_NAME, Mention, NameForm, Room, Story, Subject, Text};
use crate::model::english;
use crate::util::text;

/// A clue may name a room, which is named for a side, which is named for a person.
const LONGEST_CHAIN_OF_NAMES: usize = 3;

/// The name of a person, a thing or a side.
#[derive(Debug, Clone, PartialEq)]
pub struct Name {
    pub subject: Subject,
    /// What the story's form calls its owner: "leader", "side 2".
    pub part: String,
    pub full: String,
    /// What texts call them after the first time.
    pub short: String,
}

/// One of a dungeon's texts, with the name of the field that holds it.
pub struct TextField<'a> {
    pub field: &'static str,
    pub text: &'a mut Text,
}

impl<'a> TextField<'a> {
    pub const ROOM_NAME: &'static str = "room.name";
    pub const ROOM_DESCRIPTION: &'static str = "room.description";

    fn new(field: &'static str, text: &'a mut Text) -> Self {
        Self { field, text }
    }
}

impl Story {
    /// Returns the name of every person, thing and side that has one.
    pub fn names(&self) -> Vec<Name> {
        let mut names = Vec::new();
        for person in &self.people {
            let has_short_name = !person.short_name.is_empty();
            let short = if has_short_name {
                &person.short_name
            } else {
                &person.name
            };
            names.push(Name {
                subject: Subject::Person(person.id.clone()),
                part: self.part_played_by(&person.id),
                full: person.name.clone(),
                short: short.clone(),
            });
        }
        for thing in &self.things {
            names.push(Name {
                subject: Subject::Thing(thing.id.clone()),
                part: self.part_played_by(&thing.id),
                full: thing.name.clone(),
                short: thing.name.clone(),
            });
        }
        for (index, side) in self.sides.iter().enumerate() {
            names.push(Name {
                subject: Subject::Side(index as u8),
                part: format!("side {}", index + 1),
                full: side.name.to_string(),
                short: side.name.to_string(),
            });
        }
        names.retain(|name| !name.full.is_empty());
        names
    }

    /// Returns the word by which the GM knows the person or thing that has this id.
    pub fn part_played_by(&self, id: &str) -> String {
        if id == self.objective {
            "objective".to_owned()
        } else {
            id.to_owned()
        }
    }

    fn texts_mut(&mut self) -> Vec<TextField<'_>> {
        let mut texts = vec![
            TextField::new("story.history", &mut self.history),
            TextField::new("story.truth", &mut self.truth),
            TextField::new("story.peace", &mut self.peace),
        ];
        for step in &mut self.clock {
            texts.push(TextField::new("story.clock", step));
        }
        for ending in &mut self.endings {
            texts.push(TextField::new("story.endings", ending));
        }
        for terms in &mut self.ending_terms {
            if let Some(sequel) = &mut terms.sequel {
                texts.push(TextField::new("sequel.opening", &mut sequel.opening));
            }
        }
        if let Some(follows) = &mut self.follows {
            for name in &mut follows.people {
                texts.push(TextField::new("follows.people", name));
            }
        }
        if let Some(feud) = &mut self.feud {
            texts.push(TextField::new("feud.spark", &mut feud.spark));
            texts.push(TextField::new("feud.battle", &mut feud.battle));
        }
        if let Some(heist) = &mut self.heist {
            for stage in &mut heist.alarm {
                texts.push(TextField::new("heist.alarm", &mut stage.text));
            }
            for way in &mut heist.ways_in {
                texts.push(TextField::new("heist.ways_in", &mut way.text));
            }
        }
        if let Some(mystery) = &mut self.mystery {
            texts.push(TextField::new("mystery.question", &mut mystery.question));
            texts.push(TextField::new("mystery.if_right", &mut mystery.if_right));
            texts.push(TextField::new("mystery.if_wrong", &mut mystery.if_wrong));
        }
        for side in &mut self.sides {
            texts.push(TextField::new("side.name", &mut side.name));
        }
        for fact in &mut self.facts {
            texts.push(TextField::new("fact.text", &mut fact.text));
            texts.push(TextField::new("fact.rule", &mut fact.rule));
        }
        for person in &mut self.people {
            texts.push(TextField::new("person.role", &mut person.role));
            texts.push(TextField::new("person.doing", &mut person.doing));
            texts.push(TextField::new("person.wants", &mut person.wants));
            texts.push(TextField::new("person.offers", &mut person.offers));
            texts.push(TextField::new("person.alarm", &mut person.alarm));
            texts.push(TextField::new("person.yields", &mut person.yields));
        }
        for thing in &mut self.things {
            texts.push(TextField::new("thing.text", &mut thing.text));
        }
        for clue in &mut self.clues {
            texts.push(TextField::new("clue.text", &mut clue.text));
        }
        for mechanism in &mut self.mechanisms {
            texts.push(TextField::new("mechanism.text", &mut mechanism.text));
        }
        texts
    }
}

impl Room {
    /// Returns every text of the room that can name something.
    pub fn texts_mut(&mut self) -> Vec<TextField<'_>> {
        let mut texts = vec![
            TextField::new(TextField::ROOM_NAME, &mut self.name),
            TextField::new(TextField::ROOM_DESCRIPTION, &mut self.description),
            TextField::new("room.activity", &mut self.activity),
            TextField::new("room.tactics", &mut self.tactics),
            TextField::new("room.notes", &mut self.notes),
        ];
        for treasure in &mut self.treasure {
            texts.push(TextField::new("treasure.item", &mut treasure.item));
            texts.push(TextField::new("treasure.reads", &mut treasure.reads));
        }
        if let Some(set_piece) = &mut self.set_piece {
            texts.push(TextField::new("set_piece.text", &mut set_piece.text));
        }
        if let Some(oddity) = &mut self.oddity {
            texts.push(TextField::new("oddity.text", &mut oddity.text));
        }
        texts
    }
}

impl Dungeon {
    /// Gives people, things and sides their new names, and rewrites every text that mentions them.
    ///
    /// `new_names` is [`Story::names`] with some changed. They change at once, so two can swap.
    pub fn rename_all(&mut self, new_names: &[Name]) {
        let old_names = self.story().names();
        let changed_names = new_names.iter().filter(|name| !old_names.contains(name));
        let (sides, others): (Vec<&Name>, Vec<&Name>) =
            changed_names.partition(|name| matches!(name.subject, Subject::Side(_)));

        // A side's new name may hold a person's, so people are renamed first.
        for name in others.into_iter().chain(sides) {
            self.set_name(name);
        }
        self.update_names();
    }

    /// Changes one name where it is kept, and in no text.
    fn set_name(&mut self, name: &Name) {
        let linked_name = english::names::link(self, &name.full);
        let Some(story) = &mut self.story else {
            return;
        };
        match &name.subject {
            Subject::Person(id) => {
                for person in story.people.iter_mut().filter(|person| person.id == *id) {
                    person.name = name.full.clone();
                    person.short_name = name.short.clone();
                }
            }
            Subject::Thing(id) => {
                for thing in story.things.iter_mut().filter(|thing| thing.id == *id) {
                    thing.name = name.full.clone();
                }
            }
            Subject::Side(index) => story.sides[usize::from(*index)].name = linked_name,
            Subject::Room(_) => {}
        }
    }

    /// Writes every subject's present name into the texts that mention it, and returns whether any
    /// text changed. Rooms that were not loaded are neither read nor changed.
    pub fn update_names(&mut self) -> bool {
        let mut has_changed = false;
        for _ in 0..LONGEST_CHAIN_OF_NAMES {
            if !self.update_texts_once() {
                break;
            }
            has_changed = true;
        }
        has_changed
    }

    fn update_texts_once(&mut self) -> bool {
        let story_names = self.story().names();
        let room_names: BTreeMap<Subject, String> = self
            .rooms()
            .map(|room| (Subject::Room(room.number), room.name.to_string()))
            .collect();
        let name_of = |mention: &Mention| {
            let name = story_names
                .iter()
                .find(|name| name.subject == mention.subject);
            match (name, mention.form) {
                (Some(name), NameForm::Full) => Some(name.full.as_str()),
                (Some(name), NameForm::Short) => Some(name.short.as_str()),
                (None, _) => room_names.get(&mention.subject).map(String::as_str),
            }
        };

        let mut has_changed = false;
        for TextField { field, text } in self.texts_mut() {
            // A name that mentioned its own kind could hold itself, and grow at every update.
            has_changed |= text.update_names(|mention| match (field, &mention.subject) {
                ("side.name" | TextField::ROOM_NAME, Subject::Room(_)) => None,
                ("side.name", Subject::Side(_)) => None,
                _ => name_of(mention).filter(|name| text::length(name) <= MAX_NAME),
            });
        }
        has_changed
    }

    /// Returns every text of the dungeon that can name something.
    pub fn texts_mut(&mut self) -> Vec<TextField<'_>> {
        let mut texts = vec![
            TextField::new("name", &mut self.name),
            TextField::new("tagline", &mut self.tagline),
            TextField::new("hook", &mut self.hook),
        ];
        for entry in &mut self.wandering {
            texts.push(TextField::new("wandering.doing", &mut entry.doing));
        }
        if let Some(inhabitants) = &mut self.inhabitants {
            texts.push(TextField::new("inhabitants.band", &mut inhabitants.band));
            texts.push(TextField::new(
                "inhabitants.leader",
                &mut inhabitants.leader,
            ));
            texts.push(TextField::new("inhabitants.want", &mut inhabitants.want));
            texts.push(TextField::new(
                "inhabitants.weakness",
                &mut inhabitants.weakness,
            ));
        }
        if let Some(story) = &mut self.story {
            texts.extend(story.texts_mut());
        }
        for floor in &mut self.floors {
            texts.extend(floor.rooms.iter_mut().flat_map(Room::texts_mut));
        }
        texts
    }
}
