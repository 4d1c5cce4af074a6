//! What a document says, whichever format it is written in.

use itertools::Itertools;

use super::{Audience, ExportError, Order};
use crate::content::{Content, Paving};
use crate::model::dungeon::{ClueKind, Dungeon, Room, RoomNumber};
use crate::model::run::Run;
use crate::output::key::{self, Card, Explained, Line, Section};
use crate::util::text::{self, capitalised};
use crate::view::{FloorView, RoomView, View, ViewMode};

/// An order for a document or pictures.
pub struct Document<'a> {
    pub order: &'a Order,
    pub content: &'a Content,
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

/// Something written, for the players to hold.
pub struct Paper<'a> {
    pub room: RoomNumber,
    pub title: String,
    pub text: &'a str,
}

fn view(content: &Content, dungeon: &Dungeon, mode: ViewMode, order: &Order) -> View {
    let mut view = View::new(content, dungeon, mode);
    if !order.grid {
        view.look.paving = Paving::Gridless;
    }
    view
}

impl<'a> Document<'a> {
    pub fn new(
        content: &'a Content,
        dungeon: &'a Dungeon,
        run: &Run,
        order: &'a Order,
    ) -> Result<Self, ExportError> {
        let view = view(content, dungeon, order.audience.mode(run), order);
        let document = Self {
            order,
            content,
            view,
            secrets: (order.audience == Audience::Gm).then_some(dungeon),
        };
        if document.floors().is_empty() {
            Err(ExportError::NothingRevealed)
        } else {
            Ok(document)
        }
    }

    /// What players would see of the GM's dungeon after some run. An order for players has only their own view.
    pub fn after(&self, run: impl FnOnce(&Dungeon) -> Run) -> View {
        self.secrets.map_or_else(
            || self.view.clone(),
            |dungeon| {
                view(
                    self.content,
                    dungeon,
                    ViewMode::Players(&run(dungeon)),
                    self.order,
                )
            },
        )
    }

    /// Those that were asked for: at least one.
    pub fn floors(&self) -> Vec<&FloorView> {
        self.view
            .floors
            .iter()
            .filter(|floor| self.order.floor.is_none_or(|wanted| wanted == floor.number))
            .collect()
    }

    pub fn rooms(&self) -> impl Iterator<Item = &RoomView> {
        self.floors().into_iter().flat_map(|floor| &floor.rooms)
    }

    /// The GM's own, of those.
    fn whole_rooms(&self) -> impl Iterator<Item = &'a Room> {
        self.rooms()
            .filter_map(|room| self.secrets?.room(room.number))
    }

    pub fn has_room(&self, number: RoomNumber) -> bool {
        self.rooms().any(|room| room.number == number)
    }

    pub fn stem(&self) -> String {
        format!(
            "{}{}",
            self.order.stem,
            if self.secrets.is_some() {
                ""
            } else {
                "-players"
            }
        )
    }

    pub fn floor_stem(&self, floor: &FloorView) -> String {
        if self.view.has_several_floors() {
            format!("{}-floor-{}", self.stem(), floor.number)
        } else {
            self.stem()
        }
    }

    pub fn front_matter(&self) -> Option<FrontMatter<'a>> {
        let dungeon = self.secrets?;
        let (rooms, options) = (
            text::counted(dungeon.room_count(), "room"),
            &dungeon.options,
        );
        let party = key::party(options.party_size, options.party_level);
        let others = [
            key::inhabitants(dungeon),
            key::wandering(self.content, dungeon),
        ];
        Some(FrontMatter {
            summary: format!("{rooms} for {party} · {} difficulty", options.difficulty),
            hook: &dungeon.hook,
            sections: key::story_page(self.content, dungeon)
                .into_iter()
                .chain(others.into_iter().flatten())
                .collect(),
        })
    }

    pub fn card(&self, room: &RoomView, explained: &mut Explained) -> Card {
        match self
            .secrets
            .and_then(|dungeon| Some((dungeon, dungeon.room(room.number)?)))
        {
            Some((dungeon, room)) => Card::for_gm(self.content, dungeon, room, explained),
            None => Card::for_players(&self.view, room),
        }
    }

    /// The furniture that the rooms' entries did not explain.
    pub fn other_furniture(&self, explained: Explained) -> Option<Section> {
        explained.the_rest(self.whole_rooms())
    }

    /// Each once.
    pub fn stat_blocks(&self) -> Vec<Section> {
        self.secrets.map_or_else(Vec::new, |dungeon| {
            key::stat_blocks(self.content, dungeon, dungeon.creature_names().sorted())
        })
    }

    pub fn magic_items(&self) -> Vec<Section> {
        let items = self
            .whole_rooms()
            .flat_map(|room| &room.treasure)
            .map(|treasure| &treasure.item)
            .sorted()
            .dedup();
        items
            .flat_map(|item| key::magic_item(self.content, item))
            .unique_by(|rules| rules.title.clone())
            .collect()
    }

    pub fn papers(&self) -> Vec<Paper<'a>> {
        let mut papers = Vec::new();
        for (dungeon, room) in self
            .whole_rooms()
            .filter_map(|room| Some((self.secrets?, room)))
        {
            let clues = dungeon
                .story()
                .clues_in(room.number)
                .filter(|clue| clue.medium == ClueKind::Written);
            let own = room
                .treasure
                .iter()
                .filter(|treasure| !treasure.reads.is_empty());
            let all = clues
                .map(|clue| (&clue.glimpse.noun, &clue.text))
                .chain(own.map(|paper| (&paper.item, &paper.reads)));
            papers.extend(all.map(|(title, text)| Paper {
                room: room.number,
                title: capitalised(title),
                text,
            }));
        }
        papers
    }

    /// With links to the rooms that are in it.
    pub fn linked(&self, line: &Line) -> Line {
        line.linked(|number| self.has_room(number))
    }

    /// The small print at the end of a document.
    pub fn colophon(&self) -> Vec<String> {
        let for_gm = |dungeon: &Dungeon| {
            let made = format!(
                "Made by Lairwright (generator {}): {}",
                dungeon.generator,
                key::command(dungeon)
            );
            vec![made, key::SRD_ATTRIBUTION.to_owned()]
        };
        self.secrets
            .map_or_else(|| vec!["Made by Lairwright.".to_owned()], for_gm)
    }
}
