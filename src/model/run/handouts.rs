//! The creatures, people, things, clues and treasure of a room, as parts that the GM can reveal.

use super::{Part, Secret};
use crate::model::dungeon::{Dungeon, Id, Person, Room, RoomNumber};
use crate::util::text;

/// How many characters of a name a menu has space for.
const LONGEST_NAME_IN_LABEL: usize = 50;

/// Returns the parts of a room that are described or handed to the players rather than drawn on the
/// map. All the creatures are one part, and so is all the loot. Everything else is a part by
/// itself.
pub fn handout_parts(dungeon: &Dungeon, room: &Room) -> Vec<Part> {
    let story = dungeon.story();
    let here = room.number;
    let mut parts = Vec::new();

    let creatures = room
        .monsters
        .iter()
        .map(|monster| Secret::Creature(monster.id));
    let token = format!("creatures.{here}");
    parts.push(Part::new(
        here,
        token,
        "Creatures".into(),
        creatures.collect(),
    ));

    parts.push(Part::new(
        here,
        format!("bystanders.{here}"),
        "Bystanders".into(),
        Vec::from_iter(bystanders(dungeon, room)),
    ));

    for person in story.people_in(here) {
        parts.push(single_part(
            here,
            "Person",
            &person.name,
            person.serial,
            Secret::Person,
        ));
    }
    for thing in story.things_in(here) {
        parts.push(single_part(
            here,
            "Thing",
            &thing.name,
            thing.serial,
            Secret::Thing,
        ));
    }
    for clue in story.clues_in(here) {
        parts.push(single_part(
            here,
            "Clue",
            clue.gist(),
            clue.serial,
            Secret::Clue,
        ));
    }

    for mechanism in story.mechanisms_in(here) {
        parts.push(single_part(
            here,
            "Mechanism",
            &mechanism.name,
            mechanism.serial,
            Secret::Workings,
        ));
    }

    let mut loot = Vec::new();
    for treasure in &room.treasure {
        if treasure.is_handout() {
            parts.push(single_part(
                here,
                "Handout",
                &treasure.item,
                treasure.id,
                Secret::Loot,
            ));
        } else {
            loot.push(Secret::Loot(treasure.id));
        }
    }
    parts.push(Part::new(here, loot_token(here), "Treasure".into(), loot));

    // A room may have no creatures, no bystanders, or no loot.
    parts.retain(|part| !part.secrets.is_empty());
    parts
}

/// Returns the token of the part that is all of a room's loot.
pub(super) fn loot_token(room: RoomNumber) -> String {
    format!("loot.{room}")
}

/// Returns the secret of how a room's peaceful people look, or `None` if it has no such people.
pub fn bystanders(dungeon: &Dungeon, room: &Room) -> Option<Secret> {
    let mut people = dungeon.story().people_in(room.number);
    let has_peaceful_person = people.any(Person::is_bystander);
    let has_odd_person = room.oddity.as_ref().is_some_and(|oddity| oddity.person);
    (has_peaceful_person || has_odd_person).then_some(Secret::Bystanders(room.number))
}

/// Returns the part that reveals one thing, with a label such as "Clue: torn map" and a token such
/// as `clue.4`. `secret` is the variant of [`Secret`] for that kind of thing.
fn single_part(room: RoomNumber, kind: &str, name: &str, id: Id, secret: fn(Id) -> Secret) -> Part {
    let token = format!("{}.{}", kind.to_lowercase(), id.number());
    let label = format!("{kind}: {}", text::excerpt(name, LONGEST_NAME_IN_LABEL));
    Part::new(room, token, label, vec![secret(id)])
}
