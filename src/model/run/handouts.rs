//! The creatures, people, things, clues and treasure of a room, as things that can be shown.

use super::Secret;
use crate::model::dungeon::{Dungeon, Id, Room};
use crate::util::text;

/// The characters that a menu has space for.
const WORDS_IN_LABEL: usize = 50;

pub struct Showable {
    /// As buttons and suggestions carry it: `clue.4`.
    pub token: String,
    pub label: String,
    pub secrets: Vec<Secret>,
}

pub fn of_room(dungeon: &Dungeon, room: &Room) -> Vec<Showable> {
    let (story, here) = (dungeon.story(), room.number);
    let all = |kind: &str, label: &str, secrets| Showable {
        token: format!("{kind}.{here}"),
        label: label.into(),
        secrets,
    };
    let one = |kind: &str, about: &str, id: Id, secret: fn(Id) -> Secret| Showable {
        token: format!("{}.{}", kind.to_lowercase(), id.number()),
        label: format!("{kind}: {}", text::excerpt(about, WORDS_IN_LABEL)),
        secrets: vec![secret(id)],
    };
    let creatures = room
        .monsters
        .iter()
        .map(|monster| Secret::Creature(monster.id));
    let mut offers = vec![all("creatures", "Creatures", creatures.collect())];
    offers.extend(
        story
            .people_in(here)
            .map(|who| one("Person", &who.name, who.serial, Secret::Person)),
    );
    offers.extend(
        story
            .things_in(here)
            .map(|thing| one("Thing", &thing.name, thing.serial, Secret::Thing)),
    );
    offers.extend(
        story
            .clues_in(here)
            .map(|clue| one("Clue", clue.gist(), clue.serial, Secret::Clue)),
    );
    let (loot, papers): (Vec<_>, Vec<_>) = room
        .treasure
        .iter()
        .partition(|treasure| treasure.reads.is_empty());
    offers.extend(
        papers
            .iter()
            .map(|paper| one("Handout", &paper.item, paper.id, Secret::Loot)),
    );
    offers.push(all(
        "loot",
        "Treasure",
        loot.iter()
            .map(|treasure| Secret::Loot(treasure.id))
            .collect(),
    ));
    offers.retain(|offer| !offer.secrets.is_empty());
    offers
}
