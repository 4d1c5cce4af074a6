//! Sorts a map's rectangles into rooms and the passages between them.

use itertools::Itertools;

use super::source::{MapFile, OpeningKind};
use crate::model::dungeon::{Floor, Leads, Passage, Room, RoomNumber, Stairs};
use crate::util::geometry::{Grid, Rect, Square, Walk, outline, pieces_of, size};

const LEAST_ROOMS: usize = 3;
const MOST_ROOMS: usize = 120;

/// A map's floor, with bare rooms and no doors yet.
pub struct TracedFloor {
    pub floor: Floor,
    pub goal: RoomNumber,
}

/// A room before it has a number.
struct MapChamber {
    squares: Vec<Square>,
    /// The bounds of its circle, if it is round.
    circle: Option<Rect>,
    is_ending: bool,
}

/// A map whose floor is being shared out among its rooms.
struct Tracing {
    chambers: Vec<MapChamber>,
    /// The index of the chamber that each square belongs to.
    owners: Grid<Option<usize>>,
    /// The squares of corridor and doorway that no chamber has taken, in order.
    corridors: Vec<Square>,
}

/// Returns the floor that a map describes, with its rooms numbered from the entrance. The error
/// says why it could not be played.
pub fn trace(file: &MapFile) -> Result<TracedFloor, String> {
    let mut tracing = Tracing::of(file)?;
    let room_count = tracing.chambers.len();
    if !(LEAST_ROOMS..=MOST_ROOMS).contains(&room_count) {
        return Err(format!(
            "a map needs {LEAST_ROOMS} to {MOST_ROOMS} rooms, and it has {room_count}"
        ));
    }
    let stairs = tracing.add_stairs(file);
    let way_in = stairs.iter().find(|stairs| stairs.leads == Leads::Out);
    let entrance = way_in.ok_or("the map has no entrance")?.at;

    let open_squares = tracing.open_squares();
    let walk = Walk::new(&open_squares, &[entrance]);
    if open_squares.iter().any(|&at| walk.steps_to(at).is_none()) {
        return Err("some of its floor cannot be walked to from the entrance".into());
    }
    tracing.give_dead_ends_to_rooms();
    tracing.sort_chambers_by_distance(&walk);

    let rooms = (1..).zip(&tracing.chambers);
    let floor = Floor {
        tiles: tiles(file.bounds(), &open_squares),
        entrance,
        stairs,
        passages: tracing.passages(),
        rooms: rooms
            .map(|(number, chamber)| chamber.room(number))
            .collect(),
        ..Floor::default()
    };
    let goal = tracing.goal();
    Ok(TracedFloor { floor, goal })
}

impl Tracing {
    /// Makes a chamber of each rectangle that is at least two squares wide. The rest are corridors.
    fn of(file: &MapFile) -> Result<Self, String> {
        let mut tracing = Self {
            chambers: Vec::new(),
            owners: Grid::new(file.bounds()),
            corridors: Vec::new(),
        };
        let mut corridors = Vec::new();
        for floor_rect in &file.rects {
            let rect = file.rect(floor_rect);
            if rect.w.min(rect.h) == 1 {
                corridors.extend(rect.squares());
                continue;
            }
            let is_round = floor_rect.rotunda && rect.w == rect.h;
            let mut squares = rect.squares().collect_vec();
            if is_round {
                squares.retain(|at| 2.0 * at.centre().distance(rect.centre()) <= rect.w as f32);
            }
            if !tracing.chambers_beside(&squares).is_empty() {
                return Err("two of its rooms touch, with no doorway between them".into());
            }
            tracing.chambers.push(MapChamber {
                squares: Vec::new(),
                circle: is_round.then_some(rect),
                is_ending: floor_rect.ending,
            });
            tracing.give(tracing.chambers.len() - 1, &squares);
        }
        corridors.retain(|&at| tracing.owners.get(at).is_none());
        tracing.corridors = corridors.into_iter().sorted().dedup().collect();
        Ok(tracing)
    }

    /// Makes some squares part of the chamber that has this index.
    fn give(&mut self, chamber: usize, squares: &[Square]) {
        self.owners.set_all(squares.iter().copied(), Some(chamber));
        self.chambers[chamber].squares.extend(squares);
        self.corridors.retain(|&at| self.owners.get(at).is_none());
    }

    /// Returns the index of each chamber that touches any of `squares`, in order.
    fn chambers_beside(&self, squares: &[Square]) -> Vec<usize> {
        let neighbours = squares.iter().flat_map(|at| at.neighbours());
        let owners = neighbours.filter_map(|at| self.owners.get(at));
        owners.sorted().dedup().collect()
    }

    /// Returns every square of the floor, in order.
    fn open_squares(&self) -> Vec<Square> {
        let in_chambers = self.chambers.iter().flat_map(|chamber| &chamber.squares);
        let all = in_chambers.chain(&self.corridors).copied();
        all.sorted().collect()
    }

    /// Returns the map's stairs, with those that lead out first, and makes each part of a chamber.
    fn add_stairs(&mut self, file: &MapFile) -> Vec<Stairs> {
        let is_open = Grid::of(&self.open_squares());
        let mut all_stairs = Vec::new();
        for opening in &file.doors {
            let (leads, toward) = match opening.kind() {
                OpeningKind::StairsIn => (Leads::Out, opening.ahead().opposite()),
                OpeningKind::StairsDown => (Leads::Down, opening.ahead()),
                _ => continue,
            };
            let at = file.square(opening);
            // A few maps have stairs and a door on one square, with floor on both sides of it.
            let leaves_the_map = self.corridors.contains(&at) && !is_open.get(at.step(toward));
            if leaves_the_map && self.join_to_nearest_chamber(at) {
                all_stairs.push(Stairs {
                    at,
                    size: size(1, 1),
                    leads,
                    toward: Some(toward),
                });
            }
        }
        all_stairs.sort_by_key(|stairs| stairs.leads != Leads::Out);
        all_stairs
    }

    /// Gives a corridor's square to the nearest chamber, with the corridor that leads there, and
    /// returns whether that could be done.
    ///
    /// Stairs must stand in a room. Those at the end of a corridor would otherwise need a room of
    /// one square, which the map's author never drew.
    fn join_to_nearest_chamber(&mut self, start: Square) -> bool {
        let mut doorsteps = self.corridors.clone();
        doorsteps.retain(|&at| !self.chambers_beside(&[at]).is_empty());
        let walk = Walk::new(&self.corridors, &[start]);
        doorsteps.retain(|&at| walk.steps_to(at).is_some());
        if doorsteps.is_empty() {
            return false;
        }
        let way = walk.path_to(&doorsteps);
        let [chamber] = self.chambers_beside(&way)[..] else {
            return false;
        };
        self.give(chamber, &way);
        true
    }

    /// Makes each corridor that opens on only one chamber a part of it, since a passage must join
    /// two rooms.
    fn give_dead_ends_to_rooms(&mut self) {
        for corridor in pieces_of(&self.corridors) {
            if let [only_chamber] = self.chambers_beside(&corridor)[..] {
                self.give(only_chamber, &corridor);
            }
        }
    }

    /// Puts the chambers in the order in which a `walk` from the entrance reaches them.
    fn sort_chambers_by_distance(&mut self, walk: &Walk) {
        self.chambers.sort_by_cached_key(|chamber| {
            let distances = chamber.squares.iter().filter_map(|&at| walk.steps_to(at));
            distances.min()
        });
        for (index, chamber) in self.chambers.iter().enumerate() {
            let squares = chamber.squares.iter().copied();
            self.owners.set_all(squares, Some(index));
        }
    }

    /// Returns a passage for each corridor. The chambers must be in the order of their numbers.
    fn passages(&self) -> Vec<Passage> {
        let mut passages = Vec::new();
        for (id, mut squares) in (1..).zip(pieces_of(&self.corridors)) {
            squares.sort();
            let chambers = self.chambers_beside(&squares).into_iter();
            passages.push(Passage {
                id,
                rooms: chambers.map(room_number).collect(),
                squares,
                traps: Vec::new(),
            });
        }
        passages
    }

    /// Returns the number of the room that the map marks as its ending. The farthest room is used
    /// instead if there is none, or if it is the entrance.
    fn goal(&self) -> RoomNumber {
        let ending = self.chambers.iter().rposition(|chamber| chamber.is_ending);
        let farthest = self.chambers.len() - 1;
        room_number(ending.filter(|&index| index > 0).unwrap_or(farthest))
    }
}

impl MapChamber {
    /// Returns this chamber as an empty room, with its walls.
    fn room(&self, number: RoomNumber) -> Room {
        let squares = self.squares.iter().copied().sorted().collect_vec();
        let outline = match self.circle {
            Some(bounds) => outline::round(bounds, &squares),
            None => outline::built(&outline::boundaries(&squares)[0], |_| false),
        };
        Room {
            number,
            name: format!("Room {number}").into(),
            squares,
            outline,
            ..Room::default()
        }
    }
}

/// Returns the number of the room that the chamber with this index becomes. Rooms count from 1.
fn room_number(chamber: usize) -> RoomNumber {
    chamber as RoomNumber + 1
}

/// Returns the rows of a floor's tiles, with `.` for each of the open squares and `#` for rock.
fn tiles(bounds: Rect, open_squares: &[Square]) -> Vec<String> {
    let is_open = Grid::of(open_squares);
    let mut rows = Vec::new();
    for y in 0..bounds.h {
        let mut row = String::new();
        for x in 0..bounds.w {
            let is_floor = is_open.get(Square { x, y });
            row.push(if is_floor { '.' } else { '#' });
        }
        rows.push(row);
    }
    rows
}
