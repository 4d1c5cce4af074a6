//! What can be done with the furniture.

use std::collections::BTreeSet;

use super::{Line, Section};
use crate::model::dungeon::{Furniture, FurnitureGroup, Room};

const USES_ON_CARD: usize = 3;

/// The uses that a key has printed so far, so that it prints none twice.
#[derive(Default)]
pub struct Explained(BTreeSet<String>);

/// "(f) Long tables ×2"
pub fn tagged(group: &FurnitureGroup) -> Line {
    let count = if group.pieces.len() > 1 {
        format!(" ×{}", group.pieces.len())
    } else {
        String::new()
    };
    Line::of(format!("({}) ", group.tag)).bold(format!("{}{count}", group.name()))
}

/// A use is written for one piece, however many the room has: "Torch: snatch it".
fn use_of(piece: &Furniture) -> Line {
    Line::default()
        .bold(format!("{}:", piece.name))
        .plain(format!(" {}.", piece.use_in_play))
}

fn is_oddity(room: &Room, group: &FurnitureGroup) -> bool {
    group.pieces.iter().all(|piece| {
        room.oddity
            .as_ref()
            .is_some_and(|oddity| oddity.at == Some(piece.at))
    })
}

impl Explained {
    /// Those that matter most: a room's furniture is listed with its signature first, and what stands beats what lies.
    pub fn main_uses(&mut self, room: &Room) -> Option<Line> {
        let mut groups = FurnitureGroup::all(&room.furniture);
        // An oddity has rules of its own.
        groups.retain(|group| !is_oddity(room, group));
        groups.sort_by_key(|group| (group.pieces[0].built_in, group.pieces[0].flat));
        let fresh = groups
            .iter()
            .filter(|group| self.0.insert(group.pieces[0].use_in_play.clone()));
        let uses: Vec<Line> = fresh
            .take(USES_ON_CARD)
            .map(|group| use_of(group.pieces[0]))
            .collect();
        (!uses.is_empty()).then(|| Line::joined(uses, " "))
    }

    /// The uses that no room's entry had space for.
    pub fn the_rest<'a>(mut self, rooms: impl Iterator<Item = &'a Room>) -> Option<Section> {
        let mut pieces: Vec<_> = rooms
            .flat_map(|room| {
                FurnitureGroup::all(&room.furniture)
                    .into_iter()
                    .filter(|group| !is_oddity(room, group))
            })
            .map(|group| group.pieces[0])
            .filter(|piece| self.0.insert(piece.use_in_play.clone()))
            .collect();
        pieces.sort_by_key(|piece| &piece.name);
        Section::new("Other furniture", pieces.into_iter().map(use_of))
    }
}

pub fn all_uses(room: &Room) -> Option<Section> {
    let groups = FurnitureGroup::all(&room.furniture);
    Section::new(
        "Furniture",
        groups.iter().map(|group| {
            tagged(group).plain(format!(
                " · {}.",
                if is_oddity(room, group) {
                    "see the room's card"
                } else {
                    &group.pieces[0].use_in_play
                }
            ))
        }),
    )
}
