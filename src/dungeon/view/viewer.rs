//! Decides what an audience sees. All that players know passes through here.

use super::{CreatureView, DoorView, ExitView, FloorView, PassageView, RoomView, TrapView, View};
use crate::dungeon::{DoorKind, Dungeon, Floor, Layout, Mount, Mouth, Passage, Room, RoomNumber, Spot, Trap};
use crate::geometry::{Direction, Grid, Square};

impl View {
    pub fn for_gm(dungeon: &Dungeon) -> Self {
        Viewer { dungeon, sees_all: true }.view()
    }

    pub fn for_players(dungeon: &Dungeon) -> Self {
        Viewer { dungeon, sees_all: false }.view()
    }

    /// One room for the GM, without the cost of viewing the rest.
    pub fn of_room(dungeon: &Dungeon, number: RoomNumber) -> Self {
        let viewer = Viewer { dungeon, sees_all: true };
        let alone = |(index, room)| FloorView {
            number: index as u8 + 1,
            rooms: vec![viewer.room(index, room)],
            passages: Vec::new(),
        };
        viewer.view_of(dungeon.locate(number).map(alone).into_iter())
    }
}

struct Viewer<'a> {
    dungeon: &'a Dungeon,
    sees_all: bool,
}

impl Viewer<'_> {
    fn view(&self) -> View {
        self.view_of(self.dungeon.floors.iter().enumerate().map(|(index, floor)| self.floor(index, floor)))
    }

    fn view_of(&self, floors: impl Iterator<Item = FloorView>) -> View {
        let dungeon = self.dungeon;
        View {
            name: dungeon.name.clone(),
            tagline: if self.sees_all { dungeon.tagline.clone() } else { String::new() },
            theme: dungeon.options.theme,
            natural: dungeon.options.layout == Layout::Caves,
            floors: floors.filter(|floor| !floor.rooms.is_empty()).collect(),
        }
    }

    fn floor(&self, index: usize, floor: &Floor) -> FloorView {
        let seen = floor.rooms.iter().filter(|room| self.sees_room(room.number));
        let rooms: Vec<RoomView> = seen.map(|room| self.room(index, room)).collect();
        let mut passages: Vec<PassageView> = Vec::new();
        for passage in &floor.passages {
            let ends = rooms.iter().filter(|room| passage.rooms.contains(&room.number));
            let exits: Vec<&ExitView> = ends
                .flat_map(|room| &room.exits)
                .filter(|exit| passage.squares.contains(&exit.mouth.outside[0]))
                .collect();
            if self.sees_along(index, passage) {
                passages.extend(self.passage(index, passage, &exits));
            } else {
                let stubs = exits.iter().map(|exit| exit.stub());
                passages.extend(
                    stubs.map(|stub| PassageView { traps: self.traps(index, &passage.traps, &stub.squares), ..stub }),
                );
            }
        }
        // The order of the dungeon's own list would tell of passages that are not shown.
        passages.sort_by_key(|passage| passage.squares[0]);
        FloorView { number: index as u8 + 1, rooms, passages }
    }

    fn sees_room(&self, number: RoomNumber) -> bool {
        self.sees_all || self.dungeon.play.revealed_rooms.contains(&number)
    }

    fn is_hidden_door(&self, index: usize, at: Square) -> bool {
        !self.sees_all
            && self.dungeon.floors[index].has_secret_door_at(at)
            && !self.dungeon.play.found_doors.contains(&Spot::new(index, at))
    }

    fn is_unbroken(&self, index: usize, passage: &Passage) -> bool {
        !passage.squares.iter().any(|&at| self.is_hidden_door(index, at))
    }

    fn sees_along(&self, index: usize, passage: &Passage) -> bool {
        self.dungeon.play.revealed_passages.contains(&Spot::new(index, passage.squares[0]))
            || passage.rooms.iter().all(|&room| self.sees_room(room)) && self.is_unbroken(index, passage)
    }

    /// A passage as far as it can be walked from the known `exits` without finding a secret door.
    fn passage(&self, index: usize, passage: &Passage, exits: &[&ExitView]) -> Option<PassageView> {
        let floor = &self.dungeon.floors[index];
        let walkable: Vec<Square> =
            passage.squares.iter().copied().filter(|&at| !self.is_hidden_door(index, at)).collect();
        let mut squares =
            Grid::of(&walkable).drain_from(exits.iter().flat_map(|exit| exit.mouth.outside.iter().copied()));
        squares.sort();
        let unseen =
            floor.rooms.iter().filter(|room| passage.rooms.contains(&room.number) && !self.sees_room(room.number));
        let mouths = unseen.filter_map(|room| Mouth::of(passage, &Grid::of(&room.squares)));
        let ends = mouths.flat_map(|mouth| mouth.outside.into_iter().map(move |at| (at, mouth.side.opposite())));
        let open_ends = ends.filter(|(at, _)| squares.contains(at)).collect();
        let doors = squares.iter().filter_map(|&at| self.door(index, at)).collect();
        let traps = self.traps(index, &passage.traps, &squares);
        (!squares.is_empty()).then_some(PassageView { squares, doors, traps, open_ends })
    }

    fn door(&self, index: usize, at: Square) -> Option<DoorView> {
        let floor = &self.dungeon.floors[index];
        let kind = match floor.door_at(at)?.kind {
            DoorKind::Locked | DoorKind::Stuck if !self.sees_all => DoorKind::Door,
            kind => kind,
        };
        Some(DoorView { at, kind, vertical: !floor.is_open(at.step(Direction::West)) })
    }

    /// The known traps that lie on `squares` or in their walls.
    fn traps(&self, index: usize, traps: &[Trap], squares: &[Square]) -> Vec<TrapView> {
        let is_known =
            |trap: &&Trap| self.sees_all || self.dungeon.play.found_traps.contains(&Spot::new(index, trap.at));
        let is_here =
            |trap: &&Trap| squares.iter().any(|at| at.distance(trap.at) <= (trap.mount == Mount::Wall).into());
        let view = |trap: &Trap| TrapView { name: trap.name.clone(), mount: trap.mount, at: trap.at };
        traps.iter().filter(is_known).filter(is_here).map(view).collect()
    }

    fn room(&self, index: usize, room: &Room) -> RoomView {
        let floor = &self.dungeon.floors[index];
        let mouths = floor.mouths(room).into_iter().filter(|(_, mouth)| !self.is_hidden_door(index, mouth.outside[0]));
        let exits = mouths.map(|(passage, mouth)| {
            let is_walked = self.sees_along(index, passage) && self.is_unbroken(index, passage);
            let is_known = |&other: &RoomNumber| is_walked && other != room.number && self.sees_room(other);
            ExitView {
                door: self.door(index, mouth.outside[0]),
                to: passage.rooms.iter().copied().filter(is_known).collect(),
                mouth,
            }
        });
        let creatures = room.monsters.iter().filter(|_| self.sees_all).map(|monster| CreatureView {
            name: monster.stat_block.clone(),
            space: self.dungeon.space_of(monster),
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
            stairs: floor.stairs_in(room).copied().collect(),
            exits: exits.collect(),
            traps: self.traps(index, &room.traps, &room.squares),
            creatures: creatures.collect(),
            oddity: room.oddity.as_ref().filter(|_| self.sees_all).and_then(|oddity| oddity.at),
        }
    }
}
