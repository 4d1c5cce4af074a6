//! What a document says, whichever format it is written in.

use super::{Audience, ExportError, Order};
use crate::dungeon::Dungeon;
use crate::dungeon::view::{FloorView, RoomView, View};
use crate::key::{self, Card, Section};
use crate::text;

/// An order for a document or pictures.
pub struct Job<'a> {
    pub order: &'a Order,
    pub view: &'a View,
    /// Those that were asked for: at least one.
    pub floors: Vec<&'a FloorView>,
    /// The dungeon itself is here only when the order is for the GM.
    pub secrets: Option<&'a Dungeon>,
}

/// What comes before the rooms.
pub struct FrontMatter<'a> {
    /// "12 rooms for 4 characters of level 3 · moderate difficulty"
    pub summary: String,
    pub hook: &'a str,
    pub sections: Vec<Section>,
}

impl<'a> Job<'a> {
    pub fn new(dungeon: &'a Dungeon, view: &'a View, order: &'a Order) -> Result<Self, ExportError> {
        let is_wanted = |floor: &&FloorView| order.floor.is_none_or(|wanted| wanted == floor.number);
        let floors: Vec<&FloorView> = view.floors.iter().filter(is_wanted).collect();
        if floors.is_empty() {
            return Err(ExportError::NothingRevealed);
        }
        Ok(Self { order, view, floors, secrets: (order.audience == Audience::Gm).then_some(dungeon) })
    }

    pub fn stem(&self) -> String {
        format!("{}{}", self.order.stem, if self.secrets.is_some() { "" } else { "-players" })
    }

    pub fn floor_stem(&self, floor: &FloorView) -> String {
        if self.view.has_several_floors() { format!("{}-floor-{}", self.stem(), floor.number) } else { self.stem() }
    }

    pub fn front_matter(&self) -> Option<FrontMatter<'a>> {
        let dungeon = self.secrets?;
        let (rooms, options) = (text::counted(dungeon.room_count(), "room"), &dungeon.options);
        let party = key::party(options.party_size, options.party_level);
        let sections = [key::inhabitants(dungeon), key::wandering(dungeon), key::bestiary(dungeon)];
        Some(FrontMatter {
            summary: format!("{rooms} for {party} · {} difficulty", options.difficulty),
            hook: &dungeon.hook,
            sections: sections.into_iter().flatten().collect(),
        })
    }

    pub fn card(&self, room: &RoomView) -> Card {
        match self.secrets.and_then(|dungeon| Some((dungeon, dungeon.room(room.number)?))) {
            Some((dungeon, room)) => Card::for_gm(dungeon, room),
            None => Card::for_players(self.view, room),
        }
    }

    /// The small print at the end of a document.
    pub fn colophon(&self) -> Vec<String> {
        let for_gm = |dungeon: &Dungeon| {
            let made = format!("Made by Lairwright (generator {}): {}", dungeon.generator, key::command(dungeon));
            vec![key::DAGGER_NOTE.to_owned(), made, key::SRD_ATTRIBUTION.to_owned()]
        };
        self.secrets.map_or_else(|| vec!["Made by Lairwright.".to_owned()], for_gm)
    }
}
