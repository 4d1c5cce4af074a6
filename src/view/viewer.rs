//! Decides what an audience sees. All that players know passes through here.

use super::{CreatureView, DoorView, ExitView, FloorView, PassageView, RoomView, TrapView, View};
use crate::content::Content;
use crate::dungeon::{DoorKind, Dungeon, Floor, Mount, Mouth, Passage, Room, RoomNumber, Trap};
use crate::geometry::{Direction, Grid, Square};
use crate::run::{Run, Secret};

#[derive(Clone, Copy)]
pub enum Eyes<'a> {
    Gm,
    /// Those who have played this run.
    Players(&'a Run),
}

impl Eyes<'_> {
    fn see(self, secret: Secret) -> bool {
        match self {
            Self::Gm => true,
            Self::Players(run) => run.shows(secret),
        }
    }

    fn are_gm(self) -> bool {
        matches!(self, Self::Gm)
    }
}

impl View {
    pub fn new(content: &Content, dungeon: &Dungeon, eyes: Eyes) -> Self {
        let mut floors = Vec::new();
        for (number, floor) in (1..).zip(&dungeon.floors) {
            let view = Viewer { content, dungeon, floor, eyes }.floor(number);
            if !view.rooms.is_empty() {
                floors.push(view);
            }
        }
        let is_natural = dungeon.options.layout.traits().is_natural;
        Self {
            name: dungeon.name.clone(),
            tagline: if eyes.are_gm() { dungeon.tagline.clone() } else { String::new() },
            art: content.art.clone(),
            look: content.theme(&dungeon.options).look(is_natural),
            is_natural,
            floors,
        }
    }
}

/// Looks at one floor.
struct Viewer<'a> {
    content: &'a Content,
    dungeon: &'a Dungeon,
    floor: &'a Floor,
    eyes: Eyes<'a>,
}

impl Viewer<'_> {
    fn floor(&self, number: u8) -> FloorView {
        let seen = self.floor.rooms.iter().filter(|room| self.sees_room(room.number));
        let rooms: Vec<RoomView> = seen.map(|room| self.room(room)).collect();
        let mut passages: Vec<PassageView> = Vec::new();
        for passage in &self.floor.passages {
            let ends = rooms.iter().filter(|room| passage.rooms.contains(&room.number));
            let exits =
                ends.flat_map(|room| &room.exits).filter(|exit| passage.squares.contains(&exit.mouth.outside[0]));
            if self.sees_along(passage) {
                passages.extend(self.passage(passage, exits));
            } else {
                for stub in exits.map(ExitView::stub) {
                    passages.push(PassageView { traps: self.traps(&passage.traps, &stub.squares), ..stub });
                }
            }
        }
        // The order of the dungeon's own list would tell of passages that are not shown.
        passages.sort_by_key(|passage| passage.squares[0]);
        FloorView { number, rooms, passages }
    }

    fn sees_room(&self, number: RoomNumber) -> bool {
        self.eyes.see(Secret::Room(number))
    }

    fn is_hidden_door(&self, at: Square) -> bool {
        let door = self.floor.door_at(at);
        door.is_some_and(|door| door.kind == DoorKind::Secret && !self.eyes.see(Secret::Door(door.id)))
    }

    fn is_unbroken(&self, passage: &Passage) -> bool {
        !passage.squares.iter().any(|&at| self.is_hidden_door(at))
    }

    fn sees_along(&self, passage: &Passage) -> bool {
        self.eyes.see(Secret::Passage(passage.id))
            || passage.rooms.iter().all(|&room| self.sees_room(room)) && self.is_unbroken(passage)
    }

    /// A passage as far as it can be walked from the known `exits` without finding a secret door.
    fn passage<'e>(&self, passage: &Passage, exits: impl Iterator<Item = &'e ExitView>) -> Option<PassageView> {
        let walkable: Vec<Square> = passage.squares.iter().copied().filter(|&at| !self.is_hidden_door(at)).collect();
        let mut squares = Grid::of(&walkable).drain_from(exits.flat_map(|exit| exit.mouth.outside.iter().copied()));
        squares.sort();
        let mut open_ends = Vec::new();
        for room in &self.floor.rooms {
            if passage.rooms.contains(&room.number)
                && !self.sees_room(room.number)
                && let Some(mouth) = Mouth::of(passage, &Grid::of(&room.squares))
            {
                let reached = mouth.outside.into_iter().filter(|at| squares.contains(at));
                open_ends.extend(reached.map(|at| (at, mouth.side.opposite())));
            }
        }
        let doors = squares.iter().filter_map(|&at| self.door(at)).collect();
        let traps = self.traps(&passage.traps, &squares);
        (!squares.is_empty()).then_some(PassageView { squares, doors, traps, open_ends })
    }

    fn door(&self, at: Square) -> Option<DoorView> {
        let kind = match self.floor.door_at(at)?.kind {
            DoorKind::Locked | DoorKind::Stuck if !self.eyes.are_gm() => DoorKind::Door,
            kind => kind,
        };
        Some(DoorView { at, kind, vertical: !self.floor.is_open(at.step(Direction::West)) })
    }

    /// The known traps that lie on `squares` or in their walls.
    fn traps(&self, traps: &[Trap], squares: &[Square]) -> Vec<TrapView> {
        let mut known = Vec::new();
        for trap in traps.iter().filter(|trap| self.eyes.see(Secret::Trap(trap.id))) {
            let reach = i32::from(trap.mount == Mount::Wall);
            if squares.iter().any(|at| at.distance(trap.at) <= reach) {
                known.push(TrapView { name: trap.name.clone(), mount: trap.mount, at: trap.at });
            }
        }
        known
    }

    fn exits(&self, room: &Room) -> Vec<ExitView> {
        let mut exits = Vec::new();
        for (passage, mouth) in self.floor.mouths(room) {
            if self.is_hidden_door(mouth.outside[0]) {
                continue;
            }
            let mut to = Vec::new();
            if self.sees_along(passage) && self.is_unbroken(passage) {
                to.extend(passage.rooms.iter().filter(|&&other| other != room.number && self.sees_room(other)));
            }
            exits.push(ExitView { door: self.door(mouth.outside[0]), to, mouth });
        }
        exits
    }

    fn room(&self, room: &Room) -> RoomView {
        let creatures = room.monsters.iter().filter(|_| self.eyes.are_gm()).map(|monster| CreatureView {
            name: monster.stat_block.clone(),
            space: self.content.space_of(self.dungeon, monster),
            leader: monster.leader,
        });
        RoomView {
            number: room.number,
            name: room.name.clone(),
            description: room.description.clone(),
            squares: room.squares.clone(),
            outline: room.outline.clone(),
            water: room.water.clone(),
            furniture: room.furniture.clone(),
            stairs: self.floor.stairs_in(room).copied().collect(),
            exits: self.exits(room),
            traps: self.traps(&room.traps, &room.squares),
            creatures: creatures.collect(),
            oddity: room.oddity.as_ref().filter(|_| self.eyes.are_gm()).and_then(|oddity| oddity.at),
        }
    }
}
