//! The creatures, people, things, clues and treasure of a room, as things that can be shown.

use super::Secret;
use crate::dungeon::{Dungeon, Medium, Room};
use crate::text;

/// The characters of a clue that a menu has space for.
const CLUE_IN_LABEL: usize = 50;

pub struct Offer {
    /// As buttons and suggestions carry it: `clue.4`.
    pub token: String,
    pub label: String,
    pub secrets: Vec<Secret>,
}

pub fn of_room(dungeon: &Dungeon, room: &Room) -> Vec<Offer> {
    let (story, here) = (dungeon.story(), room.number);
    let offer = |kind: &str, nth: u16, label: String, secrets: Vec<Secret>| Offer {
        token: format!("{kind}.{nth}"),
        label,
        secrets,
    };
    let mut offers = vec![offer(
        "creatures",
        here,
        "Creatures".into(),
        room.monsters.iter().map(|monster| Secret::Creature(monster.id)).collect(),
    )];
    for (nth, who) in (0..).zip(&story.people).filter(|(_, who)| who.room == here) {
        offers.push(offer("person", nth.into(), format!("Person: {}", who.name), vec![Secret::Person(nth)]));
    }
    for (nth, thing) in (0..).zip(&story.things).filter(|(_, thing)| thing.room == here) {
        offers.push(offer("thing", nth.into(), format!("Thing: {}", thing.name), vec![Secret::Thing(nth)]));
    }
    for (nth, clue) in (0..).zip(&story.clues).filter(|(_, clue)| clue.room == here) {
        let about = if matches!(clue.medium, Medium::Seen | Medium::Written) && !clue.glimpse.noun.is_empty() {
            &clue.glimpse.noun
        } else {
            &clue.text
        };
        offers.push(offer(
            "clue",
            nth.into(),
            format!("Clue: {}", text::excerpt(about, CLUE_IN_LABEL)),
            vec![Secret::Clue(nth)],
        ));
    }
    offers.push(offer(
        "loot",
        here,
        "Treasure".into(),
        room.treasure.iter().map(|treasure| Secret::Loot(treasure.id)).collect(),
    ));
    offers.retain(|offer| !offer.secrets.is_empty());
    offers
}
