//! What a document says, whichever format it is written in.

use itertools::Itertools;

use super::{Audience, ExportError, Order};
use crate::content::Content;
use crate::dungeon::Dungeon;
use crate::key::{self, Card, Explained, Section};
use crate::run::Run;
use crate::text;
use crate::view::{FloorView, RoomView, View};

/// An order for a document or pictures.
pub struct Document<'a> {
    pub order: &'a Order,
    content: &'a Content,
    pub view: View,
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

impl<'a> Document<'a> {
    pub fn new(content: &'a Content, dungeon: &'a Dungeon, run: &Run, order: &'a Order) -> Result<Self, ExportError> {
        let view = View::new(content, dungeon, order.audience.eyes(run));
        let document = Self { order, content, view, secrets: (order.audience == Audience::Gm).then_some(dungeon) };
        if document.floors().is_empty() { Err(ExportError::NothingRevealed) } else { Ok(document) }
    }

    /// Those that were asked for: at least one.
    pub fn floors(&self) -> Vec<&FloorView> {
        self.view.floors.iter().filter(|floor| self.order.floor.is_none_or(|wanted| wanted == floor.number)).collect()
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
        let others = [key::inhabitants(dungeon), key::wandering(self.content, dungeon)];
        Some(FrontMatter {
            summary: format!("{rooms} for {party} · {} difficulty", options.difficulty),
            hook: &dungeon.hook,
            sections: key::story_page(self.content, dungeon).into_iter().chain(others.into_iter().flatten()).collect(),
        })
    }

    /// What comes after the rooms: the furniture that they did not explain, and each stat block once.
    pub fn back_matter(&self, explained: Explained) -> Vec<Section> {
        let Some(dungeon) = self.secrets else { return Vec::new() };
        let rooms =
            self.floors().into_iter().flat_map(|floor| &floor.rooms).filter_map(|room| dungeon.room(room.number));
        let blocks = key::stat_blocks(self.content, dungeon, dungeon.creature_names().sorted());
        explained.the_rest(rooms).into_iter().chain(blocks).collect()
    }

    pub fn card(&self, room: &RoomView, explained: &mut Explained) -> Card {
        match self.secrets.and_then(|dungeon| Some((dungeon, dungeon.room(room.number)?))) {
            Some((dungeon, room)) => Card::for_gm(self.content, dungeon, room, explained),
            None => Card::for_players(&self.view, room),
        }
    }

    /// The small print at the end of a document.
    pub fn colophon(&self) -> Vec<String> {
        let for_gm = |dungeon: &Dungeon| {
            let made = format!("Made by Lairwright (generator {}): {}", dungeon.generator, key::command(dungeon));
            vec![made, key::SRD_ATTRIBUTION.to_owned()]
        };
        self.secrets.map_or_else(|| vec!["Made by Lairwright.".to_owned()], for_gm)
    }
}
