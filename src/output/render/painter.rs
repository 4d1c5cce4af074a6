//! Paints a floor onto a canvas: rock, floor, water, furniture, walls and doors.

use std::ops::Range;

use glam::IVec2;
use itertools::Itertools;

use super::canvas::Canvas;
use super::drawing::Drawing;
use super::pose::SpritePose;
use super::runs::Runs;
use super::sprites;
use super::texture::Texture;
use super::walls::Walls;
use crate::content::{Material, Paving};
use crate::model::dungeon::{DoorKind, Furniture, Leads, Stairs};
use crate::util::geometry::{Direction, Grid, Point, Square, point};
use crate::view::{DoorView, FloorView, RoomView, View};

/// All in squares.
const WALL_WIDTH: f32 = 0.19;
const WALL_WOBBLE: f32 = 0.025;
const WALL_PIECE: f32 = 0.5;
const SHADOW_DEPTH: f32 = 0.3;
/// How far from a wall the middle of a hatched cell may be, and the radius that is searched for such cells.
const HATCH_DEPTH: f32 = 0.8;
const HATCH_REACH: f32 = 0.52;
const STONE_DEPTH: f32 = 0.65;

/// One cell of rock in so many has a loose stone.
const STONE_RARITY: u32 = 70;
/// With more sprites than this still to be drawn, a second thread helps.
const MANY_COLD_SPRITES: usize = 24;
/// In one room.
const MOST_PIECES_TURNED: usize = 60;

pub struct Painter<'a> {
    pub canvas: Canvas,
    pub view: &'a View,
    /// Pixels to a square.
    pub scale: i32,
    /// The pixel at the corner of square `[0, 0]`.
    origin: IVec2,
}

impl<'a> Painter<'a> {
    /// A blank canvas of `extent` pixels, on which `square` starts at the pixel `corner`.
    pub fn new(view: &'a View, extent: Point, scale: i32, square: Square, corner: Point) -> Self {
        let origin = corner.as_ivec2() - IVec2::new(square.x, square.y) * scale;
        Self {
            canvas: Canvas::new(extent.as_uvec2()),
            view,
            scale,
            origin,
        }
    }

    pub fn finish(self) -> Drawing {
        Drawing {
            canvas: self.canvas,
            look: self.view.look,
            scale: self.scale,
            is_clear: false,
        }
    }

    pub fn place(&self, at: Point) -> Point {
        at * self.scale as f32 + self.origin.as_vec2()
    }

    pub fn pixel(&self, at: Point) -> IVec2 {
        (self.place(at) + 0.5).floor().as_ivec2()
    }

    /// A marker `size` squares across.
    pub fn mark(&mut self, name: &str, at: Point, size: f32) {
        self.mark_posed(
            name,
            at,
            SpritePose::upright((size * self.scale as f32) as i32),
        );
    }

    pub fn mark_facing(&mut self, name: &str, at: Point, facing: Direction) {
        self.mark_posed(name, at, SpritePose::upright(self.scale).facing(facing));
    }

    fn mark_posed(&mut self, name: &str, at: Point, pose: SpritePose) {
        let at = self.pixel(at);
        self.canvas
            .stamp(&sprites::marker(&self.view.art, name, pose), at);
    }

    pub(super) fn stroke(&mut self, line: [Point; 2], width: f32) {
        let line = line.map(|end| self.place(end));
        self.canvas.stroke(line, width * self.scale as f32);
    }

    /// Everything that is physically there. Secret doors are painted as wall.
    pub fn paint(&mut self, floor: &FloorView) {
        let art = &self.view.art;
        let mut cold: Vec<(&str, SpritePose)> = Vec::new();
        for room in &floor.rooms {
            cold.extend(
                room.furniture
                    .iter()
                    .map(|piece| (piece.kind.as_str(), self.pose(piece, room))),
            );
        }
        cold.retain(|&(kind, pose)| !sprites::is_drawn(art, kind, pose));
        std::thread::scope(|scope| {
            if cold.len() > MANY_COLD_SPRITES {
                scope.spawn(|| {
                    cold.iter()
                        .rev()
                        .for_each(|&(kind, pose)| drop(sprites::furniture(art, kind, pose)))
                });
            }
            self.paint_layers(floor);
        });
    }

    fn paint_layers(&mut self, floor: &FloorView) {
        let walls = Walls::as_they_look(floor, self.view.is_natural);
        let texture = Texture::get(&self.view.look, self.scale);
        let pieces = walls.pieces(WALL_PIECE);
        self.bury_scars(floor);
        self.hatch(floor, &pieces, &texture);
        for at in walls.beyond_open_ends() {
            let corner = self.pixel(at.corner());
            self.canvas
                .fill_rect(corner, IVec2::splat(self.scale), Material::Paper.inked(0));
        }
        self.lay_floor(&walls, &texture);
        for room in &floor.rooms {
            self.wear(room);
        }
        self.lay_terrain(floor, &walls);
        for room in &floor.rooms {
            for stairs in &room.stairs {
                self.build_stairs(stairs);
            }
            self.furnish(room);
        }
        for piece in &pieces {
            self.stroke(piece.map(wobbled), WALL_WIDTH);
        }
        self.hang_doors(floor);
    }

    fn hang_doors(&mut self, floor: &FloorView) {
        let doors: Vec<&DoorView> = floor
            .doors()
            .filter(|door| door.kind != DoorKind::Secret)
            .collect();
        for door in &doors {
            let facing = door.sides()[1];
            let beside = [facing.left(), facing.right()].map(|side| door.at.step(side));
            match doors
                .iter()
                .find(|twin| twin.kind == DoorKind::Door && beside.contains(&twin.at))
            {
                Some(twin) => self.mark_facing(
                    "double-door",
                    door.at.centre().midpoint(twin.at.centre()),
                    facing,
                ),
                None => self.mark_facing(door_marker(door.kind), door.at.centre(), facing),
            }
        }
    }

    fn hatch(&mut self, floor: &FloorView, pieces: &[[Point; 2]], texture: &Texture) {
        let mut drawn = Grid::<bool>::new(texture.cells_within(floor.bounds().grown(4)));
        let mut stones = Vec::new();
        for &[from, to] in pieces {
            let (middle, outward) = (from.midpoint(to), (from - to).normalize_or_zero().perp());
            let probe = middle + outward * (HATCH_DEPTH - HATCH_REACH);
            for cell in texture.cells_round(probe, HATCH_REACH).squares() {
                if drawn.get(cell) || texture.middle_of(cell).distance(probe) >= HATCH_REACH {
                    continue;
                }
                drawn.set(cell, true);
                let (stamp, corner) = texture.cell(cell);
                let at = self.pixel(corner.corner());
                self.canvas.stamp(stamp, at);
                if cell.noise(8).is_multiple_of(STONE_RARITY) {
                    stones.push((middle + outward * STONE_DEPTH, any_facing(cell)));
                }
            }
        }
        for (at, facing) in stones {
            self.mark_facing("stone", at, facing);
        }
    }

    /// Floor is in shadow unless the floor up and to the left of it is open to the light.
    fn lay_floor(&mut self, walls: &Walls, texture: &Texture) {
        let runs = self.runs(&walls.rings);
        let depth = (SHADOW_DEPTH * self.scale as f32) as i32;
        for y in runs.rows() {
            for run in runs.in_row(y) {
                let mut done = run.start;
                for light in runs.in_row(y - depth) {
                    let lit = (light.start + depth).max(run.start + depth).max(done)
                        ..(light.end + depth).min(run.end);
                    if !lit.is_empty() {
                        self.tile(y, done..lit.start, texture.shaded_floor(), texture.side);
                        self.tile(y, lit.clone(), texture.lit_floor(), texture.side);
                        done = lit.end;
                    }
                }
                self.tile(y, done..run.end, texture.shaded_floor(), texture.side);
            }
        }
    }

    fn tile(&mut self, y: i32, columns: Range<i32>, tile: &[u8], side: i32) {
        let source =
            &tile[((y - self.origin.y).rem_euclid(side) * side) as usize..][..side as usize];
        let mut from = (columns.start.max(0) - self.origin.x).rem_euclid(side) as usize;
        let (mut row, _) = self.canvas.row(y, columns);
        while !row.is_empty() {
            let (part, rest) = row.split_at_mut(row.len().min(source.len() - from));
            part.copy_from_slice(&source[from..][..part.len()]);
            (row, from) = (rest, 0);
        }
    }

    pub(super) fn runs(&self, rings: &[Vec<Point>]) -> Runs {
        let placed = rings
            .iter()
            .map(|ring| ring.iter().map(|&at| self.place(at)).collect());
        Runs::inside(placed, self.canvas.height())
    }

    /// A few cracks and loose stones, each on so many squares in forty.
    fn wear(&mut self, room: &RoomView) {
        for &at in &room.squares {
            let name = match at.noise(10) % 40 {
                0..=2 if self.view.look.paving == Paving::Flagged => "flagstones",
                1..=2 if self.view.is_natural => "grit",
                3 => "grit",
                4 => "crack",
                _ => continue,
            };
            let facing = any_facing(at);
            // Courses of flagstones all run one way.
            let is_across = name == "flagstones" && !facing.is_vertical();
            self.mark_facing(
                name,
                at.centre(),
                if is_across { facing.right() } else { facing },
            );
        }
    }

    fn build_stairs(&mut self, stairs: &Stairs) {
        let facing = stairs.toward.map_or(Direction::South, Direction::opposite);
        let pose = SpritePose {
            size: Some(stairs.size.facing(facing)),
            ..SpritePose::upright(self.scale).facing(facing)
        };
        self.mark_posed(stairs_marker(stairs), stairs.rect().centre(), pose);
    }

    fn furnish(&mut self, room: &RoomView) {
        for piece in room
            .furniture
            .iter()
            .sorted_by_key(|piece| (!piece.flat, piece.is_between_squares()))
        {
            let stamp = sprites::furniture(&self.view.art, &piece.kind, self.pose(piece, room));
            let at = self.pixel(piece.centre());
            self.canvas.stamp(&stamp, at);
        }
    }

    /// All the cloth in a room is of one colour, from the few that its theme favours.
    fn pose(&self, piece: &Furniture, room: &RoomView) -> SpritePose {
        let cloths = self.view.look.cloths;
        // Each angle is another sprite to draw, so a file is allowed few.
        let steps = if room.furniture.len() > MOST_PIECES_TURNED {
            0
        } else {
            piece.turn / Furniture::TURN_STEP
        };
        SpritePose {
            scale: self.scale,
            size: Some(piece.size.facing(piece.facing)),
            degrees: SpritePose::upright(self.scale).facing(piece.facing).degrees
                + i32::from(steps * Furniture::TURN_STEP),
            accent: cloths[room.squares[0].noise(13) as usize % cloths.len()],
        }
    }
}

pub fn any_facing(at: Square) -> Direction {
    Direction::ALL[at.noise(11) as usize % Direction::ALL.len()]
}

/// Moved a little, as by an unsteady hand, and always in the same way so that lines still meet.
fn wobbled(at: Point) -> Point {
    let key = Square::holding((at * 8.0).round());
    at + WALL_WOBBLE * (point(key.fraction(0), key.fraction(1)) - 0.5)
}

pub fn door_marker(kind: DoorKind) -> &'static str {
    match kind {
        DoorKind::Arch => "arch",
        DoorKind::Door => "door",
        DoorKind::Stuck => "stuck",
        DoorKind::Portcullis => "portcullis",
        DoorKind::Locked => "locked",
        DoorKind::Secret => "secret",
    }
}

pub fn stairs_marker(stairs: &Stairs) -> &'static str {
    match (stairs.toward, stairs.leads) {
        (Some(_), _) => "steps",
        (None, Leads::Down) => "spiral-down",
        (None, Leads::Up | Leads::Out) => "spiral-up",
    }
}
