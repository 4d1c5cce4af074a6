//! Builds a [`View`], by copying from a dungeon only what one audience may know.
//!
//! This file has the floors and the rooms. `passages.rs` and `creatures.rs` have the rest.

use std::borrow::Cow;

use super::passages::KnownPassage;
use super::{DoorView, FloorView, Progress, RoomView, TrapView, View, handouts};
use crate::content::Content;
use crate::model::dungeon::{
    Door, DoorKind, Dungeon, Floor, Id, Mount, Room, RoomNumber, Terrain, Trap,
};
use crate::model::run::{Run, Secret, Witness};
use crate::util::geometry::{Grid, Square};

/// Whom a view is for.
#[derive(Clone, Copy)]
pub enum ViewMode<'a> {
    /// The GM, who sees all of the dungeon as it was made.
    Gm,
    /// The GM, who sees all of the dungeon as the party of this run has left it.
    Running(&'a Run),
    /// The players of this run, who see only what has been revealed to them.
    Players(&'a Run),
}

impl<'a> ViewMode<'a> {
    /// Returns the run whose progress the view shows, if it shows any.
    fn run(self) -> Option<&'a Run> {
        match self {
            Self::Gm => None,
            Self::Running(run) | Self::Players(run) => Some(run),
        }
    }

    /// Returns whether this audience may see a secret. The GM sees them all, and players see those
    /// that have been revealed.
    pub(super) fn sees(self, secret: Secret) -> bool {
        match self {
            Self::Gm | Self::Running(_) => true,
            Self::Players(run) => run.shows(secret),
        }
    }

    /// Returns whether the party has opened, sprung, killed or taken the thing with this id.
    pub(super) fn has_spent(self, id: Id) -> bool {
        self.run().is_some_and(|run| run.has_spent(id))
    }

    /// Returns whether the party has killed the creature with this id, and not just driven it off.
    pub(super) fn has_killed(self, id: Id) -> bool {
        self.run().is_some_and(|run| run.has_killed(id))
    }

    pub(super) fn is_gm(self) -> bool {
        !matches!(self, Self::Players(_))
    }
}

impl View {
    /// Returns all that one audience may see of a dungeon. A floor on which they have seen no room
    /// is left out.
    pub fn new(content: &Content, dungeon: &Dungeon, mode: ViewMode) -> Self {
        let changed = match mode {
            ViewMode::Gm => Cow::Borrowed(dungeon),
            ViewMode::Running(run) => content.dungeon_as_changed(dungeon, run, Witness::Gm),
            ViewMode::Players(run) => content.dungeon_as_changed(dungeon, run, Witness::Players),
        };
        let dungeon = changed.as_ref();
        let as_left = match mode.run() {
            Some(run) => run.dungeon_as_left(dungeon),
            None => Cow::Borrowed(dungeon),
        };
        let mut floors = Vec::new();
        for (index, floor) in as_left.floors.iter().enumerate() {
            let viewer = FloorViewer {
                content,
                dungeon: &as_left,
                floor,
                floor_as_made: &dungeon.floors[index],
                mode,
            };
            let view = viewer.floor_view(index as u8 + 1);
            if !view.rooms.is_empty() {
                floors.push(view);
            }
        }

        // The tagline hints at the story, so players do not get it.
        let tagline = if mode.is_gm() {
            dungeon.tagline.to_string()
        } else {
            String::new()
        };
        let is_natural = dungeon.options.layout.traits().is_natural;
        Self {
            name: dungeon.name.to_string(),
            tagline,
            art: content.art.clone(),
            content: Box::new(content.clone()),
            is_for_gm: mode.is_gm(),
            look: content.theme(&dungeon.options).look(is_natural),
            is_natural,
            floors,
        }
    }
}

/// Works out what one audience sees of one floor.
pub(super) struct FloorViewer<'a> {
    pub content: &'a Content,
    /// The dungeon as the party has left it.
    pub dungeon: &'a Dungeon,
    /// The floor as the party has left it.
    pub floor: &'a Floor,
    /// The same floor as the GM prepared it, with the monsters that are dead and the loot taken.
    floor_as_made: &'a Floor,
    pub mode: ViewMode<'a>,
}

impl FloorViewer<'_> {
    /// Returns the rooms, passages and terrain of this floor that the audience may see. `number` is
    /// the floor's, from 1.
    fn floor_view(&self, number: u8) -> FloorView {
        let known_passages = self.known_passages();
        let mut rooms = Vec::new();
        for (room, as_made) in self.floor.rooms.iter().zip(&self.floor_as_made.rooms) {
            if self.sees_room(room.number) {
                rooms.push(self.room_view(room, as_made, &known_passages));
            }
        }
        let mut view = FloorView {
            number,
            rooms,
            passages: self.passage_views(&known_passages),
            terrain: Vec::new(),
        };
        let visible_squares: Vec<Square> = view.squares().collect();
        view.terrain = self.terrain_on(&visible_squares, self.mode.is_gm());
        view
    }

    pub fn sees_room(&self, number: RoomNumber) -> bool {
        self.mode.sees(Secret::Room(number))
    }

    /// Returns what the audience sees of a room that has been revealed to them. `room` is as the
    /// party has left it, and `as_made` is the same room as the GM prepared it.
    fn room_view(&self, room: &Room, as_made: &Room, passages: &[KnownPassage]) -> RoomView {
        let exits = self.exit_views(room.number, passages);
        let mut squares_in_sight = room.squares.clone();
        for exit in &exits {
            squares_in_sight.extend(&exit.stub.squares);
        }
        let handouts = match self.mode {
            ViewMode::Players(run) => handouts::in_room(self.content, self.dungeon, as_made, run),
            ViewMode::Gm | ViewMode::Running(_) => Vec::new(),
        };
        RoomView {
            number: room.number,
            name: room.name.to_string(),
            description: room.description.to_string(),
            squares: room.squares.clone(),
            outline: room.outline.clone(),
            water: room.water.clone(),
            furniture: room.furniture.clone(),
            stairs: self.floor.stairs_in(room).copied().collect(),
            doors: self.doors_on(&room.squares),
            terrain: self.terrain_on(&squares_in_sight, false),
            exits,
            traps: self.known_traps_on(&room.traps, &room.squares),
            creatures: self.creature_views(room),
            dead: self.dead_in(as_made),
            looted: self.looted_in(as_made),
            oddity: self.oddity_marker(room),
            objective: self.objective_marker(room),
            progress: self.progress_in(as_made),
            handouts,
        }
    }

    /// Returns the squares of the furniture in a room, as it was made, whose treasure has been taken.
    fn looted_in(&self, room: &Room) -> Vec<Square> {
        let traps = self.known_traps_on(&room.traps, &room.squares);
        let traps: Vec<Square> = traps.iter().map(|trap| trap.at).collect();
        let mut looted = Vec::new();
        for treasure in &room.treasure {
            if self.mode.has_spent(treasure.id)
                && self.mode.sees(Secret::Loot(treasure.id))
                && let Some(stash) = &treasure.stash
                && let Some(piece) = stash.piece_among(&room.furniture, &traps)
            {
                looted.push(piece.at);
            }
        }
        looted
    }

    /// Returns how far the party has got with a room, for the mark on the map. Players are shown
    /// only where the party is. The room must be as it was made, or a cleared one would have no
    /// monsters.
    fn progress_in(&self, room_as_made: &Room) -> Option<Progress> {
        let run = self.mode.run()?;
        if run.party == Some(room_as_made.number) {
            Some(Progress::Party)
        } else if !self.mode.is_gm() {
            None
        } else if run.has_cleared(room_as_made) {
            Some(Progress::Cleared)
        } else if run.has_seen(room_as_made.number) {
            Some(Progress::Explored)
        } else {
            None
        }
    }

    /// Returns the square on which the GM's map marks a room's oddity. Players get no marker, and
    /// an oddity that is a person has a token instead.
    fn oddity_marker(&self, room: &Room) -> Option<Square> {
        let oddity = room.oddity.as_ref()?;
        if !self.mode.is_gm() || oddity.person {
            return None;
        }
        oddity.at
    }

    /// Returns the square on which the GM's map marks the story's objective, if it is in this room.
    /// Players get no marker.
    fn objective_marker(&self, room: &Room) -> Option<Square> {
        let objective = self.dungeon.story().find_objective()?;
        if !self.mode.is_gm() || objective.room != room.number {
            return None;
        }
        objective.at
    }

    /// Returns the floor's terrain, cut down to what lies on `squares` and without its rules.
    /// `with_buried` keeps its course through the rock as well, which only the GM may see.
    fn terrain_on(&self, squares: &[Square], with_buried: bool) -> Vec<Terrain> {
        let visible = Grid::of(squares);
        let mut stretches = Vec::new();
        for terrain in &self.floor.terrain {
            // Each field is copied by name, so that nothing else about the terrain reaches a view.
            let mut seen = Terrain::bare(terrain.kind, terrain.squares.clone(), terrain.toward);
            seen.squares.retain(|&at| visible.get(at));
            if seen.squares.is_empty() {
                continue;
            }
            seen.name.clone_from(&terrain.name);
            seen.blocks = terrain.blocks;
            seen.crossings.clone_from(&terrain.crossings);
            seen.crossings.retain(|&at| visible.get(at));
            if with_buried {
                seen.buried.clone_from(&terrain.buried);
            }
            stretches.push(seen);
        }
        stretches
    }

    /// Returns the doors that stand on `squares`, as they look to the audience.
    pub fn doors_on(&self, squares: &[Square]) -> Vec<DoorView> {
        let doors = self.floor.doors_on(squares);
        doors.map(|door| self.door_view(door)).collect()
    }

    /// Returns a door as it looks to the audience. Players see a plain door in place of a stuck
    /// one, and in place of a locked one until they have been told of its lock.
    fn door_view(&self, door: &Door) -> DoorView {
        let looks_plain = match door.kind {
            DoorKind::Locked => !self.mode.sees(Secret::Lock(door.id)),
            DoorKind::Stuck => !self.mode.is_gm(),
            _ => false,
        };
        DoorView {
            at: door.at,
            kind: if looks_plain {
                DoorKind::Door
            } else {
                door.kind
            },
            vertical: self.floor.is_crossed_vertically(door.at),
            is_open: self.mode.has_spent(door.id),
        }
    }

    /// Returns those of `traps` that the audience knows of, and that lie on `squares` or in a wall
    /// beside them.
    pub fn known_traps_on(&self, traps: &[Trap], squares: &[Square]) -> Vec<TrapView> {
        let mut known = Vec::new();
        for trap in traps {
            if !self.mode.sees(Secret::Trap(trap.id)) {
                continue;
            }
            let farthest = if trap.mount == Mount::Wall { 1 } else { 0 };
            if squares.iter().any(|at| at.distance(trap.at) <= farthest) {
                known.push(TrapView {
                    name: trap.name.clone(),
                    mount: trap.mount,
                    at: trap.at,
                    is_sprung: self.mode.has_spent(trap.id),
                });
            }
        }
        known
    }
}
