//! A dungeon as one audience sees it. Pictures, and all that players are told, are made from a
//! [`View`] alone, so nothing downstream of [`View::for_players`] can leak what it left out.

use super::{
    DoorKind, Dungeon, Floor, Furniture, FurnitureGroup, Layout, Leads, Mount, Mouth, Passage, Room, RoomNumber, Spot,
    Stairs, Theme, Trap,
};
use crate::geometry::{Direction, Grid, Point, Rect, Square};
use crate::text;

#[derive(Debug, Clone, PartialEq)]
pub struct View {
    pub name: String,
    pub tagline: String,
    pub theme: Theme,
    /// Walls are rough rock.
    pub natural: bool,
    /// The floors on which there is something to see.
    pub floors: Vec<FloorView>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct FloorView {
    /// From 1.
    pub number: u8,
    pub rooms: Vec<RoomView>,
    pub passages: Vec<PassageView>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct RoomView {
    pub number: RoomNumber,
    pub name: String,
    pub description: String,
    pub squares: Vec<Square>,
    pub outline: Vec<Point>,
    pub water: Vec<Square>,
    pub furniture: Vec<Furniture>,
    pub stairs: Vec<Stairs>,
    pub exits: Vec<ExitView>,
    pub traps: Vec<TrapView>,
    pub creatures: Vec<CreatureView>,
    pub oddity: Option<Square>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ExitView {
    pub mouth: Mouth,
    pub door: Option<DoorView>,
    /// The rooms that it is known to lead to.
    pub to: Vec<RoomNumber>,
}

/// As much of a passage as is known.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PassageView {
    pub squares: Vec<Square>,
    pub doors: Vec<DoorView>,
    pub traps: Vec<TrapView>,
    /// The sides of squares beyond which nothing is shown.
    pub open_ends: Vec<(Square, Direction)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DoorView {
    pub at: Square,
    pub kind: DoorKind,
    /// One walks through it northward or southward.
    pub vertical: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TrapView {
    pub name: String,
    pub mount: Mount,
    pub at: Square,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CreatureView {
    pub name: String,
    pub space: Rect,
    pub leader: bool,
}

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

    pub fn rooms(&self) -> impl Iterator<Item = &RoomView> + Clone {
        self.floors.iter().flat_map(|floor| &floor.rooms)
    }

    pub fn room(&self, number: RoomNumber) -> Option<&RoomView> {
        self.rooms().find(|room| room.number == number)
    }

    pub fn floor(&self, number: u8) -> Option<&FloorView> {
        self.floors.iter().find(|floor| floor.number == number)
    }

    /// Whether floors need telling apart, as far as this audience knows.
    pub fn has_several_floors(&self) -> bool {
        self.floors.iter().any(|floor| floor.number > 1)
    }

    /// Alt text for a floor's map.
    pub fn describe(&self, floor: &FloorView) -> String {
        let which = if self.has_several_floors() { format!("floor {} of ", floor.number) } else { String::new() };
        format!("A map of {which}{}, showing {}.", self.name, text::counted(floor.rooms.len(), "room"))
    }

    pub fn floor_of(&self, room: RoomNumber) -> Option<&FloorView> {
        self.floors.iter().find(|floor| floor.rooms.iter().any(|other| other.number == room))
    }
}

impl RoomView {
    pub fn bounds(&self) -> Rect {
        Rect::around(self.squares.iter().copied())
    }

    /// Alt text for its close-up.
    pub fn describe(&self) -> String {
        let furniture = FurnitureGroup::all(&self.furniture);
        let names = furniture.iter().map(|group| group.name().to_lowercase()).chain(["a grid of squares".into()]);
        format!("A plan of room {}, {}, with {}.", self.number, self.name, text::listed(names, "and"))
    }
}

impl ExitView {
    /// Just the squares that touch the room, open on their far side.
    pub fn stub(&self) -> PassageView {
        PassageView {
            squares: self.mouth.outside.clone(),
            doors: self.door.into_iter().collect(),
            traps: Vec::new(),
            open_ends: self.mouth.outside.iter().map(|&at| (at, self.mouth.side)).collect(),
        }
    }
}

impl Leads {
    pub fn name(self) -> &'static str {
        match self {
            Self::Out => "way out",
            Self::Up => "stairs up",
            Self::Down => "stairs down",
        }
    }
}

/// "A" to "Z", then "AA".
pub fn column_name(index: usize) -> String {
    let letter = |index: usize| char::from(b'A' + (index % 26) as u8);
    (index / 26).checked_sub(1).map(letter).into_iter().chain([letter(index)]).collect()
}

/// "C4": a square as a close-up of the room labels it. A square in the wall takes its neighbour's name.
pub fn square_name(room: Rect, at: Square) -> String {
    let (column, row) = ((at.x - room.x).clamp(0, room.w - 1), (at.y - room.y).clamp(0, room.h - 1));
    format!("{}{}", column_name(column as usize), row + 1)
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
            && self.dungeon.floors[index].door_at(at).is_some_and(|door| door.kind == DoorKind::Secret)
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
        let west = floor.tiles.get(at.y as usize).and_then(|row| row.as_bytes().get((at.x - 1) as usize));
        Some(DoorView { at, kind, vertical: west == Some(&b'#') })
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
