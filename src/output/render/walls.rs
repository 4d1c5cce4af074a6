//! The one outline of a floor, which the picture draws and a virtual tabletop is given.

use std::borrow::Cow;

use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;

use crate::model::dungeon::DoorKind;
use crate::util::geometry::{Direction, Grid, Point, Rect, Square, outline};
use crate::view::{FloorView, RoomView};

pub struct Walls {
    /// The edge of all the floor, as closed loops with the floor on their right hand.
    pub rings: Vec<Vec<Point>>,
    /// The stretches of wall that are secret doors.
    pub secret: Vec<[Point; 2]>,
    /// For each square, the sides on which the wall is left undrawn, a bit each.
    open_ends: Grid<u8>,
    beyond: Vec<Square>,
    natural: bool,
}

impl Walls {
    /// With each secret door's square left as rock, so that no shadow or notch tells of it.
    pub fn as_they_look(floor: &FloorView, natural: bool) -> Self {
        let mut floor = Cow::Borrowed(floor);
        if floor.doors().any(|door| door.kind == DoorKind::Secret) {
            for passage in &mut floor.to_mut().passages {
                let secret: Vec<_> = passage
                    .doors
                    .extract_if(.., |door| door.kind == DoorKind::Secret)
                    .collect();
                passage
                    .squares
                    .retain(|&at| secret.iter().all(|door| door.at != at));
                passage
                    .open_ends
                    .retain(|(at, _)| passage.squares.contains(at));
            }
        }
        Self::of(&floor, natural)
    }

    pub fn of(floor: &FloorView, natural: bool) -> Self {
        let bounds = floor.bounds().grown(1);
        let (mut in_room, mut shown) = (Grid::new(bounds), Grid::new(bounds));
        floor
            .rooms
            .iter()
            .flat_map(|room| &room.squares)
            .for_each(|&at| in_room.set(at, true));
        floor.squares().for_each(|at| shown.set(at, true));
        let wall = |boundary: &Vec<Square>| {
            if natural {
                outline::natural(boundary)
            } else {
                outline::built(boundary, |_| false)
            }
        };

        let mut shapes: Vec<Vec<Point>> = Vec::new();
        for room in &floor.rooms {
            shapes.push(clockwise(room));
            let islands = outline::boundaries(&room.squares).into_iter().skip(1);
            shapes.extend(islands.map(|boundary| wall(&boundary)));
        }
        for passage in &floor.passages {
            // A passage reaches a square into each room, to meet a wall that curves away.
            let is_hewn = |at: &Square| natural && passage.doors.iter().any(|door| door.at == *at);
            let mut squares: Vec<Square> = passage
                .squares
                .iter()
                .copied()
                .filter(|at| !is_hewn(at))
                .collect();
            let reach: Vec<Square> = squares
                .iter()
                .flat_map(|at| at.neighbours())
                .filter(|&at| in_room.get(at))
                .collect();
            squares.extend(reach);
            shapes.extend(outline::boundaries(&squares).iter().map(wall));
        }
        if natural {
            // A doorway is cut square even in a cave, so that its door fits.
            shapes.extend(floor.doors().map(|door| {
                let ends = door
                    .sides()
                    .map(|side| door.at.step(side))
                    .map(|at| if shown.get(at) { at } else { door.at });
                Rect::spanning(ends[0], ends[1])
                    .corners()
                    .map(Square::corner)
                    .to_vec()
            }));
        }

        let mut secret = Vec::new();
        for door in floor.doors().filter(|door| door.kind == DoorKind::Secret) {
            // It is flush with the wall on each side from which it could be noticed. A rough wall bulges almost
            // to the middle of its square, and is met there.
            let is_wall_line = |&side: &Direction| {
                let before = door.at.step(side);
                in_room.get(before)
                    || shown.get(before.step(side.left()))
                    || shown.get(before.step(side.right()))
            };
            let flush: Vec<Direction> = door
                .sides()
                .into_iter()
                .filter(|_| !natural)
                .filter(is_wall_line)
                .collect();
            secret.extend(
                flush
                    .iter()
                    .map(|&side| door.at.edge(side).map(Square::corner)),
            );
            if flush.is_empty() {
                secret.push(door.span());
            }
        }

        let flights = floor
            .rooms
            .iter()
            .flat_map(|room| &room.stairs)
            .filter_map(|stairs| Some((stairs.rect(), stairs.toward?)));
        let tops = flights.flat_map(|(flight, toward)| {
            flight
                .beyond(toward)
                .squares()
                .map(move |at| (at.step(toward.opposite()), toward))
        });
        let (mut open_ends, mut beyond) = (Grid::new(bounds), Vec::new());
        for (at, side) in floor
            .passages
            .iter()
            .flat_map(|passage| passage.open_ends.iter().copied())
            .chain(tops)
        {
            if !shown.get(at.step(side)) {
                open_ends.set(at, open_ends.get(at) | 1 << side as u8);
                beyond.push(at.step(side));
            }
        }
        Self {
            rings: points(arrays(&shapes).simplify_shape(FillRule::Positive)),
            secret,
            open_ends,
            beyond,
            natural,
        }
    }

    /// The squares that an open end leads on to, which are left blank.
    pub fn beyond_open_ends(&self) -> impl Iterator<Item = Square> {
        self.beyond.iter().copied()
    }

    /// The walls to draw, in pieces no longer than `longest`.
    pub fn pieces(&self, longest: f32) -> Vec<[Point; 2]> {
        let mut pieces = Vec::new();
        for [from, to] in self.rings.iter().flat_map(|ring| outline::sides(ring)) {
            let count = (from.distance(to) / longest - 0.01).ceil().max(1.0);
            for nth in 0..count as usize {
                pieces.push([nth, nth + 1].map(|end| from.lerp(to, end as f32 / count)));
            }
        }
        pieces.retain(|&[from, to]| !self.is_open_at(from.midpoint(to)));
        pieces
    }

    fn is_open_at(&self, at: Point) -> bool {
        let depth = if self.natural { 0.2 } else { 0.05 };
        Direction::ALL.into_iter().any(|side| {
            let behind = [depth, 0.5].map(|back| Square::holding(at - side.vector() * back));
            let ahead = Square::holding(at + side.vector() * depth);
            behind
                .into_iter()
                .any(|at| self.open_ends.get(at) & 1 << side as u8 != 0 && ahead != at)
        })
    }
}

/// Loops as `i_overlay` takes them.
pub fn arrays(rings: &[Vec<Point>]) -> Vec<Vec<[f32; 2]>> {
    rings
        .iter()
        .map(|ring| ring.iter().map(Point::to_array).collect())
        .collect()
}

/// The loops of the shapes that `i_overlay` gives.
pub fn points(shapes: Vec<Vec<Vec<[f32; 2]>>>) -> Vec<Vec<Point>> {
    shapes
        .into_iter()
        .flatten()
        .map(|ring| ring.into_iter().map(Point::from).collect())
        .collect()
}

fn clockwise(room: &RoomView) -> Vec<Point> {
    let mut ring = room.outline.clone();
    if !outline::is_clockwise(&ring) {
        ring.reverse();
    }
    ring
}
