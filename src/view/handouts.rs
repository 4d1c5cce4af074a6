//! What players are told when they are shown a creature, a person, a clue, a sign or a treasure.

use itertools::Itertools;

use crate::content::Content;
use crate::content::headcount::appearances;
use crate::model::dungeon::{DoorKind, Dungeon, Feature, Monster, Room, RoomNumber, Way, letters};
use crate::model::run::{Run, Secret};
use crate::util::grouping::grouped;
use crate::util::text::capitalised;

#[derive(Debug, Clone, PartialEq)]
pub struct Handout {
    /// Those that it tells of.
    pub secrets: Vec<Secret>,
    pub title: String,
    pub text: String,
}

impl Handout {
    fn new(secret: Secret, title: &str, text: &str) -> Self {
        Self {
            secrets: vec![secret],
            title: capitalised(title),
            text: text.to_owned(),
        }
    }
}

/// `standing` is the dungeon as the party has left it, and `room` is as it was made.
pub fn in_room(content: &Content, standing: &Dungeon, room: &Room, run: &Run) -> Vec<Handout> {
    let living: Vec<&Monster> = room
        .monsters
        .iter()
        .filter(|one| run.shows(Secret::Creature(one.id)) && !run.has_spent(one.id))
        .collect();
    let mut handouts = Vec::new();
    for same in grouped(
        living.iter().zip(letters(living.iter().copied())),
        |(_, letter)| *letter,
    ) {
        let who = same[0]
            .0
            .person
            .as_ref()
            .and_then(|id| standing.story().person(id))
            .filter(|who| !who.glimpse.sight.is_empty());
        let look = || {
            format!(
                "{}.",
                capitalised(&appearances(
                    content,
                    standing,
                    same.iter().map(|(one, _)| &one.stat_block)
                ))
            )
        };
        let secrets = same
            .iter()
            .map(|(one, _)| Secret::Creature(one.id))
            .collect();
        handouts.push(Handout {
            secrets,
            title: same[0].1.into(),
            text: who.map_or_else(look, |who| who.glimpse.sight.clone()),
        });
    }
    handouts.extend(
        of_story(standing, run)
            .into_iter()
            .filter(|&(place, _)| place == room.number)
            .map(|(_, handout)| handout),
    );
    let tells = room
        .traps
        .iter()
        .filter(|trap| run.shows(Secret::Tell(trap.id)));
    handouts
        .extend(tells.map(|trap| Handout::new(Secret::Tell(trap.id), "Something odd", &trap.tell)));
    handouts.extend(on_the_ways_out(standing, room, run));
    let loot: Vec<_> = room
        .treasure
        .iter()
        .filter(|one| one.reads.is_empty() && run.shows(Secret::Loot(one.id)))
        .collect();
    if !loot.is_empty() {
        let secrets = loot
            .iter()
            .map(|treasure| Secret::Loot(treasure.id))
            .collect();
        handouts.push(Handout {
            secrets,
            title: "Found".into(),
            text: format!("{}.", loot.iter().map(|treasure| &treasure.item).join("; ")),
        });
    }
    handouts.dedup_by(|a, b| a.text == b.text && a.title == b.title);
    handouts
}

/// Each with its room.
pub fn of_story(dungeon: &Dungeon, run: &Run) -> Vec<(RoomNumber, Handout)> {
    let story = dungeon.story();
    let people = story.people.iter().map(|who| {
        (
            who.room,
            Handout::new(Secret::Person(who.serial), &who.name, &who.glimpse.sight),
        )
    });
    let things = story.things.iter().map(|thing| {
        (
            thing.room,
            Handout::new(
                Secret::Thing(thing.serial),
                &thing.name,
                &thing.glimpse.sight,
            ),
        )
    });
    let clues = story.clues.iter().map(|clue| {
        let title = clue.title_for_players();
        (
            clue.room,
            Handout::new(Secret::Clue(clue.serial), title, &clue.text),
        )
    });
    let papers = dungeon.rooms().flat_map(|room| {
        let papers = room
            .treasure
            .iter()
            .filter(|treasure| !treasure.reads.is_empty());
        papers.map(|paper| {
            (
                room.number,
                Handout::new(Secret::Loot(paper.id), &paper.item, &paper.reads),
            )
        })
    });
    people
        .chain(things)
        .chain(clues)
        .chain(papers)
        .filter(|(_, handout)| run.shows(handout.secrets[0]))
        .collect()
}

fn on_the_ways_out(dungeon: &Dungeon, room: &Room, run: &Run) -> Vec<Handout> {
    let floor = &dungeon.floors[dungeon.locate(room.number).map_or(0, |(index, _)| index)];
    let mut handouts = Vec::new();
    for exit in dungeon.exits(room.number) {
        let Way::Passage { mouth, routes, .. } = exit.way else {
            continue;
        };
        if floor.door_at(mouth.outside[0]).is_some_and(|door| {
            floor.has_secret_door_at(door.at) && !run.shows(Secret::Door(door.id))
        }) {
            continue;
        }
        for feature in routes.into_iter().flat_map(|route| route.features) {
            handouts.extend(match feature {
                Feature::Door(door) if door.kind == DoorKind::Locked => Some(Handout::new(
                    Secret::Lock(door.id),
                    &mouth.side.to_string(),
                    "A door this way is locked.",
                )),
                Feature::Trap(trap) => Some(Handout::new(
                    Secret::Tell(trap.id),
                    &mouth.side.to_string(),
                    &trap.tell,
                )),
                _ => None,
            });
        }
    }
    handouts.retain(|handout| run.shows(handout.secrets[0]));
    handouts
}
