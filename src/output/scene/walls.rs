//! Works out the one outline of a floor, which a picture draws and a virtual tabletop is given.
//!
//! Each room and passage is made into a polygon that overlaps those that it opens into, and
//! `i_overlay` unites them all, so that no wall is left across an opening. Where a passage or some
//! stairs lead on to something that is not shown, the outline still closes, but that stretch is an
//! "open end" and is not drawn.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use serde::Serialize;

use crate::model::dungeon::DoorKind;
use crate::util::geometry::{Direction, Grid, Point, Rect, Square, outline};
use crate::view::{DoorView, FloorView, PassageView, RoomView};

/// The walls of one floor. All positions are in squares.
#[derive(Serialize)]
pub struct Walls {
    /// The edge of all the floor, as closed loops with the floor on their right hand.
    pub rings: Vec<Vec<Point>>,
    /// The stretches of wall that are secret doors.
    pub secret: Vec<[Point; 2]>,
    /// The sides of squares that are open ends.
    pub open_ends: Vec<(Square, Direction)>,
    /// For each square, a bit for each of its sides that is an open end.
    #[serde(skip)]
    open_sides: Grid<u8>,
    /// Whether the walls are rough rock, which bulges out from its squares.
    is_natural: bool,
}

impl Walls {
    /// Returns the walls of a floor as a picture shows them. Each secret door's square is left as
    /// rock, so that no notch or shadow gives the door away.
    pub fn hiding_secret_doors(floor: &FloorView, is_natural: bool) -> Self {
        if !floor.doors().any(|door| door.kind == DoorKind::Secret) {
            return Self::of(floor, is_natural);
        }
        let mut floor = floor.clone();
        for passage in &mut floor.passages {
            wall_up_secret_doors(passage);
        }
        Self::of(&floor, is_natural)
    }

    /// Returns the walls round all the rooms and passages of a floor, with every doorway left open.
    /// They are rough rock if `is_natural`, and otherwise straight.
    pub fn of(floor: &FloorView, is_natural: bool) -> Self {
        let finder = WallFinder::new(floor, is_natural);

        let mut open_sides = Grid::new(finder.is_floor.bounds());
        let mut open_ends = Vec::new();
        for (at, side) in possible_open_ends(floor) {
            let beyond = at.step(side);
            if !finder.is_floor.get(beyond) {
                open_sides.set(at, open_sides.get(at) | side_bit(side));
                open_ends.push((at, side));
            }
        }

        Self {
            rings: finder.united_outline(),
            secret: finder.secret_door_lines(),
            open_ends,
            open_sides,
            is_natural,
        }
    }

    /// Returns the walls to draw, cut into straight segments of at most `max_length` squares. The
    /// segments across open ends are left out.
    pub fn segments(&self, max_length: f32) -> Vec<[Point; 2]> {
        /// This keeps a rounding error from adding a segment to a side that divides exactly.
        const TOLERANCE: f32 = 0.01;

        let mut segments = Vec::new();
        for [from, to] in self.rings.iter().flat_map(|ring| outline::sides(ring)) {
            let count = (from.distance(to) / max_length - TOLERANCE).ceil().max(1.0);
            for index in 0..count as usize {
                let start = from.lerp(to, index as f32 / count);
                let end = from.lerp(to, (index + 1) as f32 / count);
                if !self.is_on_open_end(start.midpoint(end)) {
                    segments.push([start, end]);
                }
            }
        }
        segments
    }

    /// Returns whether a point of the outline lies across an open end, where a passage or some
    /// stairs lead off the picture and no wall should be drawn.
    fn is_on_open_end(&self, at: Point) -> bool {
        // These are distances in squares. A rough wall strays further from its square's side.
        const BUILT_TOLERANCE: f32 = 0.05;
        const NATURAL_TOLERANCE: f32 = 0.2;
        const FURTHEST_BULGE: f32 = 0.5;

        let tolerance = if self.is_natural {
            NATURAL_TOLERANCE
        } else {
            BUILT_TOLERANCE
        };
        for side in Direction::ALL {
            // The point is on a square's side if that square is just behind it and not just ahead.
            let ahead = Square::holding(at + side.vector() * tolerance);
            for distance_back in [tolerance, FURTHEST_BULGE] {
                let behind = Square::holding(at - side.vector() * distance_back);
                let is_open = self.open_sides.get(behind) & side_bit(side) != 0;
                if is_open && behind != ahead {
                    return true;
                }
            }
        }
        false
    }
}

/// Returns the bit that stands for one side of a square in a set of sides.
fn side_bit(side: Direction) -> u8 {
    1 << side as u8
}

/// Removes the secret doors from a passage, along with their squares, which become solid rock.
fn wall_up_secret_doors(passage: &mut PassageView) {
    for door in passage
        .doors
        .extract_if(.., |door| door.kind == DoorKind::Secret)
    {
        passage.squares.retain(|&at| at != door.at);
    }
    passage
        .open_ends
        .retain(|(at, _)| passage.squares.contains(at));
}

/// Returns the sides of squares through which a floor may lead on to something that is not shown:
/// the unexplored ends of passages, and the far ends of straight flights of stairs.
fn possible_open_ends(floor: &FloorView) -> Vec<(Square, Direction)> {
    let mut ends = Vec::new();
    for passage in &floor.passages {
        ends.extend_from_slice(&passage.open_ends);
    }
    for stairs in floor.rooms.iter().flat_map(|room| &room.stairs) {
        let Some(outward) = stairs.toward else {
            continue;
        };
        for beyond in stairs.rect().beyond(outward).squares() {
            let last_step = beyond.step(outward.opposite());
            ends.push((last_step, outward));
        }
    }
    ends
}

/// A floor, with the look-ups that are needed to work out its walls.
struct WallFinder<'a> {
    floor: &'a FloorView,
    is_natural: bool,
    is_in_room: Grid<bool>,
    /// Whether each square is in any room or passage.
    is_floor: Grid<bool>,
}

impl<'a> WallFinder<'a> {
    fn new(floor: &'a FloorView, is_natural: bool) -> Self {
        let bounds = floor.bounds().grown(1);
        let mut is_in_room = Grid::new(bounds);
        for room in &floor.rooms {
            is_in_room.set_all(room.squares.iter().copied(), true);
        }
        let mut is_floor = Grid::new(bounds);
        is_floor.set_all(floor.squares(), true);
        Self {
            floor,
            is_natural,
            is_in_room,
            is_floor,
        }
    }

    /// Returns the closed loops that run round all the floor's rooms and passages taken together.
    fn united_outline(&self) -> Vec<Vec<Point>> {
        // A clockwise loop adds floor, and an anticlockwise one cuts a hole in it.
        let mut rings = Vec::new();
        for room in &self.floor.rooms {
            rings.push(clockwise_outline(room));
            // Every boundary after the first is that of an island of rock within the room.
            for island in outline::boundaries(&room.squares).iter().skip(1) {
                rings.push(self.wall_along(island));
            }
        }
        for passage in &self.floor.passages {
            for boundary in outline::boundaries(&self.squares_to_outline(passage)) {
                rings.push(self.wall_along(&boundary));
            }
        }
        if self.is_natural {
            rings.extend(self.floor.doors().map(|door| self.straight_doorway(door)));
        }
        from_overlay_shapes(to_overlay_rings(&rings).simplify_shape(FillRule::Positive))
    }

    /// Returns the line of a wall that follows a loop of squares' corners. It is rough in a cave,
    /// and straight elsewhere.
    fn wall_along(&self, boundary: &[Square]) -> Vec<Point> {
        if self.is_natural {
            outline::natural(boundary)
        } else {
            let cuts_corner = |_| false;
            outline::built(boundary, cuts_corner)
        }
    }

    /// Returns the squares round which a passage's walls run.
    ///
    /// They reach one square into each room, to meet a wall that curves away from the opening. In a
    /// cave they leave out the doorways, which get straight walls of their own.
    fn squares_to_outline(&self, passage: &PassageView) -> Vec<Square> {
        let mut squares = passage.squares.clone();
        if self.is_natural {
            squares.retain(|&at| !passage.doors.iter().any(|door| door.at == at));
        }
        let neighbours = squares.iter().flat_map(|at| at.neighbours());
        let in_rooms: Vec<Square> = neighbours.filter(|&at| self.is_in_room.get(at)).collect();
        squares.extend(in_rooms);
        squares
    }

    /// Returns the corners of a rectangle that covers a door's square and the floor before and
    /// behind it. Even in a cave, a doorway must be cut straight for its door to fit.
    fn straight_doorway(&self, door: &DoorView) -> Vec<Point> {
        let mut doorway = Rect::of(door.at);
        for side in door.sides() {
            let next = door.at.step(side);
            if self.is_floor.get(next) {
                doorway = doorway.union(Rect::of(next));
            }
        }
        doorway.corners().map(Square::corner).to_vec()
    }

    /// Returns the lines that close the floor's secret doors, for a virtual tabletop.
    ///
    /// A door gets a line flush with the wall on each side from which a recess could be noticed. If
    /// there is no such side, it gets one across the middle of its square. So does a door in a
    /// cave, because a rough wall bulges almost that far.
    fn secret_door_lines(&self) -> Vec<[Point; 2]> {
        let mut lines = Vec::new();
        for door in self
            .floor
            .doors()
            .filter(|door| door.kind == DoorKind::Secret)
        {
            let mut has_flush_line = false;
            for side in door.sides() {
                if !self.is_natural && self.is_set_in_wall(door, side) {
                    lines.push(door.at.edge(side).map(Square::corner));
                    has_flush_line = true;
                }
            }
            if !has_flush_line {
                lines.push(door.span());
            }
        }
        lines
    }

    /// Returns whether one side of a door is part of a longer wall, that of a room or of a passage
    /// that runs past it. It is not if it only faces the end of a narrow passage.
    fn is_set_in_wall(&self, door: &DoorView, side: Direction) -> bool {
        let in_front = door.at.step(side);
        self.is_in_room.get(in_front)
            || self.is_floor.get(in_front.step(side.left()))
            || self.is_floor.get(in_front.step(side.right()))
    }
}

/// Returns a room's outline, reversed if need be so that it runs clockwise. When outlines are
/// united, an anticlockwise one would count as a hole.
fn clockwise_outline(room: &RoomView) -> Vec<Point> {
    let mut ring = room.outline.clone();
    if !outline::is_clockwise(&ring) {
        ring.reverse();
    }
    ring
}

/// Converts closed loops of points to the arrays that the `i_overlay` crate takes.
pub fn to_overlay_rings(rings: &[Vec<Point>]) -> Vec<Vec<[f32; 2]>> {
    rings
        .iter()
        .map(|ring| ring.iter().map(Point::to_array).collect())
        .collect()
}

/// Converts the shapes that the `i_overlay` crate returns, each an outer loop and its holes, to one
/// list of closed loops of points.
pub fn from_overlay_shapes(shapes: Vec<Vec<Vec<[f32; 2]>>>) -> Vec<Vec<Point>> {
    let rings = shapes.into_iter().flatten();
    rings
        .map(|ring| ring.into_iter().map(Point::from).collect())
        .collect()
}
