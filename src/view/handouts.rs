//! What players are told when they are shown a creature, a person, a clue, a sign or a treasure.

use itertools::Itertools;

use super::without_unseen_numbers;
use crate::content::Content;
use crate::content::headcount::looks_in_room;
use crate::model::dungeon::{
    DoorKind, Dungeon, Feature, Floor, Monster, Mouth, Room, Way, letters,
};
use crate::model::run::{Run, Secret};
use crate::util::grouping::grouped;
use crate::util::text::capitalised;

/// A heading and a few words that tell the players of something that was revealed to them.
#[derive(Debug, Clone, PartialEq)]
pub struct Handout {
    /// The secrets that it tells of.
    pub secrets: Vec<Secret>,
    pub title: String,
    pub text: String,
}

impl Handout {
    /// Returns whether it tells how a creature or a person looks.
    pub fn is_of_somebody(&self) -> bool {
        matches!(
            self.secrets.first(),
            Some(Secret::Creature(_) | Secret::Bystanders(_) | Secret::Person(_))
        )
    }

    /// Returns a handout that tells of one secret. Its title is given a capital.
    fn new(secret: Secret, title: &str, text: &str) -> Self {
        Self {
            secrets: vec![secret],
            title: capitalised(title),
            text: text.to_owned(),
        }
    }
}

/// Returns a handout for all that the players of a run have been shown in a room.
///
/// `dungeon` is as the party has left it, but `room` is as it was made, so that the players can
/// still read of loot that they have taken.
pub fn in_room(content: &Content, dungeon: &Dungeon, room: &Room, run: &Run) -> Vec<Handout> {
    let mut handouts = of_shown_creatures(content, dungeon, room, run);
    handouts.extend(of_shown_bystanders(dungeon, room, run));

    let mut possible = of_story_and_papers(dungeon, room, run);
    for trap in &room.traps {
        possible.push(Handout::new(
            Secret::Tell(trap.id),
            "Something odd",
            &trap.tell,
        ));
    }
    possible.extend(of_ways_out(dungeon, room, run));
    possible.retain(|handout| run.shows(handout.secrets[0]));
    handouts.extend(possible);

    handouts.extend(of_shown_loot(room, run));
    // A row of identical traps has one sign, however many of them were noticed.
    handouts.dedup_by(|one, other| one.text == other.text && one.title == other.title);
    handouts
}

/// Returns a handout for each kind of living monster that the players have been shown in a room.
/// Its title is the letter on those monsters' tokens, and its text says how they look.
fn of_shown_creatures(
    content: &Content,
    dungeon: &Dungeon,
    room: &Room,
    run: &Run,
) -> Vec<Handout> {
    let mut shown: Vec<&Monster> = room.monsters.iter().collect();
    shown.retain(|monster| run.shows(Secret::Creature(monster.id)) && !run.has_spent(monster.id));
    let lettered = letters(shown.iter().copied()).into_iter().zip(shown);

    let mut handouts = Vec::new();
    for group in grouped(lettered, |&(letter, _)| letter) {
        let (letter, _) = group[0];
        let monsters: Vec<&Monster> = group.into_iter().map(|(_, monster)| monster).collect();
        handouts.push(Handout {
            secrets: monsters
                .iter()
                .map(|monster| Secret::Creature(monster.id))
                .collect(),
            title: letter.into(),
            text: describe_looks(content, dungeon, room, &monsters),
        });
    }
    handouts
}

/// Returns a handout for each peaceful person whom the players can see in a room, but whose name
/// they have not been told. Its title is the letter on that person's token.
fn of_shown_bystanders(dungeon: &Dungeon, room: &Room, run: &Run) -> Vec<Handout> {
    let secret = Secret::Bystanders(room.number);
    if !run.shows(secret) {
        return Vec::new();
    }
    let mut glimpses = Vec::new();
    for person in dungeon.story().people_in(room.number) {
        if person.is_bystander() && !run.shows(Secret::Person(person.serial)) {
            glimpses.push(&person.glimpse);
        }
    }
    if let Some(oddity) = &room.oddity
        && oddity.person
    {
        glimpses.push(&oddity.glimpse);
    }

    let mut handouts = Vec::new();
    for glimpse in glimpses {
        if let Some(initial) = glimpse.noun.chars().next() {
            handouts.push(Handout::new(secret, &initial.to_string(), &glimpse.sight));
        }
    }
    handouts
}

/// Returns a sentence that tells the players how some monsters of one kind look. If the first is a
/// person of the story, it is the story's own sentence for them.
fn describe_looks(
    content: &Content,
    dungeon: &Dungeon,
    room: &Room,
    monsters: &[&Monster],
) -> String {
    if let Some(id) = &monsters[0].person
        && let Some(person) = dungeon.story().person(id)
        && !person.glimpse.sight.is_empty()
    {
        return person.glimpse.sight.clone();
    }
    let looks = looks_in_room(content, dungeon, room, monsters.iter().copied());
    format!("{}.", capitalised(&looks))
}

/// Returns a handout for each person, thing, clue and readable treasure in a room, whether or not
/// it has been revealed. The caller must leave out those that have not.
fn of_story_and_papers(dungeon: &Dungeon, room: &Room, run: &Run) -> Vec<Handout> {
    let story = dungeon.story();
    let mut handouts = Vec::new();
    for person in story.people_in(room.number) {
        let secret = Secret::Person(person.serial);
        let words = if person.is_with_party {
            "With you."
        } else {
            &person.glimpse.sight
        };
        handouts.push(Handout::new(secret, &person.name, words));
    }
    for thing in story.things_in(room.number) {
        let secret = Secret::Thing(thing.serial);
        handouts.push(Handout::new(secret, &thing.name, &thing.glimpse.sight));
    }
    for mechanism in story.mechanisms_in(room.number) {
        let secret = Secret::Workings(mechanism.serial);
        handouts.push(Handout::new(secret, &mechanism.name, &mechanism.hint));
    }
    for clue in story.clues_in(room.number) {
        let secret = Secret::Clue(clue.serial);
        let words = without_unseen_numbers(&clue.words_for_players(), run);
        // A companion's words come along to rooms in which somebody else could seem to say them.
        let title = match clue.by.as_ref().and_then(|id| story.person(id)) {
            Some(teller) if teller.is_with_party => format!("{} told you", teller.short_name),
            _ => clue.title_for_players().to_owned(),
        };
        handouts.push(Handout::new(secret, &title, &words));
    }
    for paper in room
        .treasure
        .iter()
        .filter(|treasure| treasure.is_handout())
    {
        handouts.push(Handout::new(
            Secret::Loot(paper.id),
            &paper.item,
            &paper.reads,
        ));
    }
    handouts
}

/// Returns a handout for each lock and each trap's telltale sign in the passages that the players
/// can see to leave a room. The caller must leave out those that have not been revealed.
fn of_ways_out(dungeon: &Dungeon, room: &Room, run: &Run) -> Vec<Handout> {
    let floor = dungeon.floor_containing(room);
    let mut handouts = Vec::new();
    for exit in dungeon.exits(room.number) {
        let Way::Passage { mouth, routes, .. } = exit.way else {
            continue;
        };
        if is_behind_unfound_door(floor, &mouth, run) {
            continue;
        }
        let title = mouth.side.to_string();
        for feature in routes.into_iter().flat_map(|route| route.features) {
            match feature {
                Feature::Door(door) if door.kind == DoorKind::Locked => {
                    let text = "A door this way is locked.";
                    handouts.push(Handout::new(Secret::Lock(door.id), &title, text));
                }
                Feature::Trap(trap) => {
                    handouts.push(Handout::new(Secret::Tell(trap.id), &title, &trap.tell));
                }
                _ => {}
            }
        }
    }
    handouts
}

/// Returns whether the mouth of a passage is closed by a secret door that the party has not found.
fn is_behind_unfound_door(floor: &Floor, mouth: &Mouth, run: &Run) -> bool {
    let Some(door) = floor.door_at(mouth.outside[0]) else {
        return false;
    };
    door.kind == DoorKind::Secret && !run.shows(Secret::Door(door.id))
}

/// Returns one handout that lists the loot and keys that the players have been shown in a room, or
/// `None` if they have been shown none.
fn of_shown_loot(room: &Room, run: &Run) -> Option<Handout> {
    let mut shown = room.treasure.iter().collect_vec();
    shown.retain(|treasure| !treasure.is_handout() && run.shows(Secret::Loot(treasure.id)));
    if shown.is_empty() {
        return None;
    }
    let items = shown.iter().map(|treasure| &treasure.item).join("; ");
    Some(Handout {
        secrets: shown
            .iter()
            .map(|treasure| Secret::Loot(treasure.id))
            .collect(),
        title: "Found".into(),
        text: format!("{items}."),
    })
}
