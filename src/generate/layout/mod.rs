//! The shape of a floor: bare rooms, and the passages between them.

mod board;
mod caves;
mod descent;
mod halls;
mod packing;
mod plot;
mod warren;

use super::dice::Dice;
use super::graph::Graph;
use super::setting::Setting;
use crate::dungeon::{Board, Floor, Layout, Leads, Passage, Room, RoomNumber, Stairs};
use crate::geometry::{Direction, Grid, Rect, Square, outline, size, square};

/// Squares of rock round the edge of a floor.
const MARGIN: i32 = 2;

/// What a layout makes. Coordinates may be negative, and the first room is the way in.
struct Plan {
    rooms: Vec<Room>,
    links: Vec<Link>,
    /// The room that holds the leader or the stairs down.
    end: usize,
    /// The straight flight by which the floor is entered, if it is not by a spiral stair.
    steps: Option<Flight>,
    /// Its path holds indices of rooms.
    board: Option<Board>,
}

struct Link {
    rooms: [usize; 2],
    /// In order from the first room to the second.
    squares: Vec<Square>,
}

/// Straight steps out of a room.
#[derive(Clone, Copy)]
struct Flight {
    rect: Rect,
    toward: Direction,
}

impl Flight {
    /// `from` is a square at the edge of the room.
    fn leaving(from: Square, toward: Direction) -> Self {
        Self { rect: Rect::of(from).adjoining(toward, size(3, 3)), toward }
    }
}

/// One floor of bare rooms, and the number of its end room.
pub fn floor(setting: Setting, index: u8) -> (Floor, RoomNumber) {
    let (options, dice) = (setting.options, &mut setting.dice("layout", index.into()));
    let layout = match options.layout {
        Layout::Halls => halls::plan,
        Layout::Warren => warren::plan,
        Layout::Descent => descent::plan,
        Layout::Caves => caves::plan,
    };
    let mut plan = layout(setting.content, options.rooms.into(), dice);
    plan.move_onto_map();

    let leads = if index == 0 { Leads::Out } else { Leads::Up };
    let (entrance, way_in) = if let Some(Flight { rect: flight, toward }) = plan.steps {
        (
            flight.adjoining(toward, size(1, 1)).at().step(toward.opposite()),
            Stairs { at: flight.at(), size: flight.size(), leads, toward: Some(toward) },
        )
    } else {
        let stairs = plan.spiral_in(0, leads, dice);
        (stairs.at, stairs)
    };
    let way_down = (index + 1 < options.floors).then(|| plan.spiral_in(plan.end, Leads::Down, dice));

    let mut numbers = vec![0; plan.rooms.len()];
    let outward = Graph::new(plan.rooms.len(), plan.links.iter().map(|link| link.rooms)).walk(0);
    for (number, (room, _)) in (RoomNumber::from(index) * options.rooms + 1..).zip(outward) {
        (numbers[room], plan.rooms[room].number) = (number, number);
    }
    let tiles = plan.tiles();
    plan.rooms.sort_by_key(|room| room.number);
    plan.board.iter_mut().flat_map(|board| &mut board.path).for_each(|room| *room = numbers[usize::from(*room)]);
    let passages = (u32::from(index) * 1000 + 1..).zip(plan.links).map(|(id, link)| Passage {
        id,
        rooms: link.rooms.map(|room| numbers[room]).into(),
        squares: link.squares,
        traps: Vec::new(),
    });
    let floor = Floor {
        tiles,
        entrance,
        exit: way_down.map(|stairs| stairs.at),
        stairs: [way_in].into_iter().chain(way_down).collect(),
        doors: Vec::new(),
        passages: passages.collect(),
        rooms: plan.rooms,
        debug: plan.board,
    };
    (floor, numbers[plan.end])
}

impl Plan {
    fn open_squares(&self) -> impl Iterator<Item = Square> {
        let rooms = self.rooms.iter().flat_map(|room| &room.squares);
        rooms.chain(self.links.iter().flat_map(|link| &link.squares)).copied()
    }

    fn move_onto_map(&mut self) {
        let by = square(MARGIN, MARGIN) - Rect::around(self.open_squares()).at();
        for room in &mut self.rooms {
            let pieces = room.furniture.iter_mut().map(|piece| &mut piece.at);
            room.squares.iter_mut().chain(&mut room.water).chain(pieces).for_each(|at| *at = *at + by);
            room.squares.sort();
            for point in &mut room.outline {
                *point = outline::hundredths(*point + by.corner());
            }
        }
        self.links.iter_mut().flat_map(|link| &mut link.squares).for_each(|at| *at = *at + by);
        self.steps = self.steps.map(|flight| Flight { rect: flight.rect.moved(by), ..flight });
    }

    fn tiles(&self) -> Vec<String> {
        let map = Rect::around(self.open_squares()).grown(MARGIN);
        let mut open = Grid::new(map);
        self.open_squares().for_each(|at| open.set(at, true));
        (0..map.h).map(|y| (0..map.w).map(|x| if open.get(square(x, y)) { '.' } else { '#' }).collect()).collect()
    }

    /// A spiral stair in a corner of a room, as far as can be from its doors.
    fn spiral_in(&self, room: usize, leads: Leads, dice: &mut Dice) -> Stairs {
        let Room { squares, water, furniture, .. } = &self.rooms[room];
        let mut dry = Grid::of(squares);
        water.iter().copied().chain(furniture.iter().map(|piece| piece.at)).for_each(|at| dry.set(at, false));
        let mouths: Vec<Square> = self
            .links
            .iter()
            .filter(|link| link.rooms.contains(&room))
            .flat_map(|link| link.squares.iter().copied())
            .collect();
        let (middle, salt) = (Rect::around(squares.iter().copied()).twice_centre(), dice.bits());
        let candidates = squares.iter().map(|&at| Stairs::spiral(at, 2, leads));
        let seclusion = |stairs: &Stairs| {
            let centre = stairs.rect().twice_centre();
            let nearest_door = mouths.iter().map(|&at| Rect::of(at).twice_centre().distance(centre)).min();
            (nearest_door.unwrap_or(0).min(8) + centre.distance(middle), stairs.at.noise(salt))
        };
        let fitting = candidates.filter(|stairs| stairs.rect().squares().all(|at| dry.get(at)));
        fitting.max_by_key(seclusion).expect("every room has two dry squares by two")
    }
}

/// A room with built walls, which cut across the rock squares that are slivers.
fn built_room(squares: Vec<Square>, is_sliver: impl Fn(Square) -> bool) -> Room {
    Room { outline: outline::built(&outline::boundaries(&squares)[0], is_sliver), squares, ..Room::default() }
}
