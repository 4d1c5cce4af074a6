//! Gathers what an exported document says, whichever format it is then written in.

use itertools::Itertools;

use super::{Audience, ExportError, Order};
use crate::content::{Content, Paving};
use crate::model::dungeon::{ClueKind, Dungeon, Room, RoomNumber};
use crate::model::run::Run;
use crate::output::key::{self, Card, Explained, Line, Section};
use crate::util::text::{self, capitalised};
use crate::view::{FloorView, RoomView, View, ViewMode};

/// The part of a dungeon that an order asks for, as its audience may see it.
pub struct Document<'a> {
    pub order: &'a Order,
    pub content: &'a Content,
    pub view: View,
    /// The dungeon with all its secrets. A players' document has none, so it cannot leak them.
    pub gm_dungeon: Option<&'a Dungeon>,
}

/// What comes before the rooms in the GM's document.
pub struct FrontMatter<'a> {
    /// A line such as "12 rooms for 4 characters of level 3 · moderate difficulty".
    pub summary: String,
    /// The job that brings the party to the dungeon.
    pub hook: &'a str,
    pub sections: Vec<Section>,
}

/// A letter, a map's note or other writing that the GM can print and hand to the players.
pub struct WrittenHandout<'a> {
    /// The room in which it is found.
    pub room: RoomNumber,
    pub title: String,
    pub text: &'a str,
}

/// Returns the view of `dungeon` for `mode`, with its grid lines removed if the order wants none.
fn view_for_order(content: &Content, dungeon: &Dungeon, mode: ViewMode, order: &Order) -> View {
    let mut view = View::new(content, dungeon, mode);
    if !order.grid {
        view.look.paving = Paving::Gridless;
    }
    view
}

impl<'a> Document<'a> {
    /// Returns the document that `order` asks for, or an error if its audience can see nothing on
    /// the floors that it names.
    pub fn new(
        content: &'a Content,
        dungeon: &'a Dungeon,
        run: &Run,
        order: &'a Order,
    ) -> Result<Self, ExportError> {
        let document = Self {
            order,
            content,
            view: view_for_order(content, dungeon, order.audience.mode(run), order),
            gm_dungeon: (order.audience == Audience::Gm).then_some(dungeon),
        };
        if document.floors().is_empty() {
            return Err(ExportError::NothingRevealed);
        }
        Ok(document)
    }

    pub fn is_for_gm(&self) -> bool {
        self.gm_dungeon.is_some()
    }

    /// Returns what players would see after the imaginary run that `make_run` builds, for pictures
    /// that the GM puts in front of them. A players' document returns its own view instead, because
    /// it must show no more than they have really seen.
    pub fn players_view_after(&self, make_run: impl FnOnce(&Dungeon) -> Run) -> View {
        let Some(dungeon) = self.gm_dungeon else {
            return self.view.clone();
        };
        let run = make_run(dungeon);
        view_for_order(self.content, dungeon, ViewMode::Players(&run), self.order)
    }

    /// Returns the floors that the order asks for. There is always at least one.
    pub fn floors(&self) -> Vec<&FloorView> {
        self.floors_of(&self.view)
    }

    /// Returns the floors that the order asks for, as another `view` of the dungeon has them.
    pub fn floors_of<'view>(&self, view: &'view View) -> Vec<&'view FloorView> {
        view.floors
            .iter()
            .filter(|floor| self.order.floor.is_none_or(|wanted| wanted == floor.number))
            .collect()
    }

    /// Returns the rooms on the floors that the order asks for.
    pub fn rooms(&self) -> impl Iterator<Item = &RoomView> {
        self.floors().into_iter().flat_map(|floor| &floor.rooms)
    }

    /// Returns the document's rooms with all their secrets, or no rooms if it is for the players.
    fn gm_rooms(&self) -> impl Iterator<Item = &'a Room> {
        self.rooms()
            .filter_map(|room| self.gm_dungeon?.room(room.number))
    }

    /// Returns the start of the files' names. The players' files are marked as theirs, so that they
    /// are not mistaken for the GM's.
    pub fn file_stem(&self) -> String {
        if self.is_for_gm() {
            self.order.stem.clone()
        } else {
            format!("{}-players", self.order.stem)
        }
    }

    /// Returns the start of the name of a file about one floor. It has the floor's number only if
    /// the dungeon has several.
    pub fn floor_file_stem(&self, floor: &FloorView) -> String {
        if self.view.has_several_floors() {
            format!("{}-floor-{}", self.file_stem(), floor.number)
        } else {
            self.file_stem()
        }
    }

    /// Returns the introduction to the adventure, or `None` for the players, whom it would spoil.
    pub fn front_matter(&self) -> Option<FrontMatter<'a>> {
        let dungeon = self.gm_dungeon?;
        let options = &dungeon.options;
        let rooms = text::counted(dungeon.room_count(), "room");
        let party = key::party(options.party_size, options.party_level);

        let mut sections = key::story_page(self.content, dungeon, &Run::default());

        sections.extend(key::wandering(self.content, dungeon));
        Some(FrontMatter {
            summary: format!("{rooms} for {party} · {} difficulty", options.difficulty),
            hook: &dungeon.hook,
            sections,
        })
    }

    /// Returns a room's entry in the key, as this document's audience may read it. `explained`
    /// records the uses of furniture that have been printed, so that none is printed twice.
    pub fn room_card(&self, room: &RoomView, explained: &mut Explained) -> Card {
        if let Some(dungeon) = self.gm_dungeon
            && let Some(gm_room) = dungeon.room(room.number)
        {
            Card::for_gm(self.content, dungeon, gm_room, explained)
        } else {
            Card::for_players(&self.view, room)
        }
    }

    /// Returns a section on the uses of furniture that the rooms' entries had no space for, if
    /// there are any.
    pub fn other_furniture(&self, explained: Explained) -> Option<Section> {
        explained.the_rest(self.gm_rooms())
    }

    /// Returns the stat block of each kind of creature in the dungeon, in alphabetical order. The
    /// players get none.
    pub fn stat_blocks(&self) -> Vec<Section> {
        let Some(dungeon) = self.gm_dungeon else {
            return Vec::new();
        };
        key::stat_blocks(self.content, dungeon, dungeon.creature_names().sorted())
    }

    /// Returns the rules of each magic item in the rooms' treasure, once each. The players get
    /// none.
    pub fn magic_items(&self) -> Vec<Section> {
        let item_names = self
            .gm_rooms()
            .flat_map(|room| &room.treasure)
            .map(|treasure| treasure.item.as_str())
            .sorted()
            .dedup();
        item_names
            .flat_map(|name| key::magic_item(self.content, name))
            .unique_by(|rules| rules.title.clone())
            .collect()
    }

    /// Returns the written clues and the treasure that can be read, room by room, for the GM to
    /// hand out. The players' document has none.
    pub fn written_handouts(&self) -> Vec<WrittenHandout<'a>> {
        let Some(dungeon) = self.gm_dungeon else {
            return Vec::new();
        };
        let mut handouts = Vec::new();
        for room in self.gm_rooms() {
            for clue in dungeon.story().clues_in(room.number) {
                if clue.medium == ClueKind::Written {
                    handouts.push(WrittenHandout {
                        room: room.number,
                        title: capitalised(&clue.glimpse.noun),
                        text: &clue.text,
                    });
                }
            }
            for treasure in &room.treasure {
                if !treasure.reads.is_empty() {
                    handouts.push(WrittenHandout {
                        room: room.number,
                        title: capitalised(&treasure.item),
                        text: &treasure.reads,
                    });
                }
            }
        }
        handouts
    }

    /// Returns `line` with a link wherever it mentions a room of this document. Other rooms get no
    /// link, because it would lead nowhere.
    pub fn with_room_links(&self, line: &Line) -> Line {
        line.linked(|number| self.rooms().any(|room| room.number == number))
    }

    /// Returns the small print for the end of the document. Only the GM's gives the command that
    /// makes the dungeon again, with which players could see all of it.
    pub fn credits(&self) -> Vec<String> {
        let Some(dungeon) = self.gm_dungeon else {
            return vec!["Made by Lairwright.".to_owned()];
        };
        let made_by = format!(
            "Made by Lairwright (generator {}): {}",
            dungeon.generator,
            key::command(dungeon)
        );
        vec![made_by, key::SRD_ATTRIBUTION.to_owned()]
    }
}
