//! Paints a floor onto a canvas: rock, floor, water, furniture, walls and doors.

use super::Drawing;
use super::canvas::Canvas;
use super::palette::Material;
use super::runs::Runs;
use super::sprites::{self, Pose};
use super::texture::Texture;
use super::walls::Walls;
use crate::dungeon::view::{FloorView, RoomView, View};
use crate::dungeon::{DoorKind, Furniture, Leads, Stairs, Theme};
use crate::geometry::{Direction, Grid, Point, Square, square};
use crate::outline;

/// All in squares.
const WALL_WIDTH: f32 = 0.19;
const WALL_WOBBLE: f32 = 0.025;
const SHADOW_DEPTH: f32 = 0.3;
/// How far from a wall the middle of a hatched cell may be, and the radius that is searched for such cells.
const HATCH_DEPTH: f32 = 0.8;
const HATCH_REACH: f32 = 0.52;
/// With more sprites than this still to be drawn, a second thread helps.
const MANY_COLD_SPRITES: usize = 24;

pub struct Painter {
    pub canvas: Canvas,
    /// Pixels to a square.
    pub scale: i32,
    /// The pixel at the corner of square `[0, 0]`.
    origin: [i32; 2],
}

impl Painter {
    /// A blank canvas of `extent` pixels, on which `square` starts at the pixel `corner`.
    pub fn new(extent: Point, scale: i32, square: Square, corner: Point) -> Self {
        Self {
            canvas: Canvas::new(extent[0] as u32, extent[1] as u32),
            scale,
            origin: [corner[0] as i32 - square.x * scale, corner[1] as i32 - square.y * scale],
        }
    }

    pub fn finish(self, theme: Theme) -> Drawing {
        Drawing { canvas: self.canvas, theme, scale: self.scale }
    }

    pub fn place(&self, point: Point) -> Point {
        [0, 1].map(|axis| point[axis] * self.scale as f32 + self.origin[axis] as f32)
    }

    pub fn pixel(&self, point: Point) -> [i32; 2] {
        self.place(point).map(|axis| (axis + 0.5).floor() as i32)
    }

    /// A marker `size` squares across.
    pub fn mark(&mut self, name: &str, at: Point, size: f32) {
        self.mark_posed(name, at, Pose::upright((size * self.scale as f32) as i32));
    }

    pub fn mark_posed(&mut self, name: &str, at: Point, pose: Pose) {
        let at = self.pixel(at);
        self.canvas.stamp(&sprites::marker(name, pose), at);
    }

    /// Everything that is physically there. Secret doors are painted as wall.
    pub fn paint(&mut self, view: &View, floor: &FloorView) -> Walls {
        let scale = self.scale;
        let posed = floor.rooms.iter().flat_map(|room| {
            room.furniture.iter().map(move |piece| (piece.kind.as_str(), pose(piece, room, view.theme, scale)))
        });
        let cold: Vec<(&str, Pose)> = posed.filter(|&(kind, pose)| !sprites::is_drawn(kind, pose)).collect();
        std::thread::scope(|scope| {
            if cold.len() > MANY_COLD_SPRITES {
                scope.spawn(|| cold.iter().rev().for_each(|&(kind, pose)| drop(sprites::furniture(kind, pose))));
            }
            self.paint_layers(view, floor)
        })
    }

    fn paint_layers(&mut self, view: &View, floor: &FloorView) -> Walls {
        let walls = Walls::of(floor, view.natural);
        let texture = Texture::get(view.theme, view.natural, self.scale);
        let pieces: Vec<[Point; 2]> = walls.pieces(0.5).collect();
        self.hatch(floor, &pieces, &texture);
        for at in walls.beyond_open_ends() {
            let corner = self.pixel(at.corner());
            self.canvas.fill_rect(corner, [self.scale; 2], Material::Paper.inked(0));
        }
        self.lay_floor(&walls, &texture);
        for room in &floor.rooms {
            self.wear(room, view);
            self.flood(room);
            room.stairs.iter().for_each(|stairs| self.build_stairs(stairs));
            self.furnish(room, view.theme);
        }
        let wobbled = |point: Point| {
            let key = square((point[0] * 8.0).round() as i32, (point[1] * 8.0).round() as i32);
            [0, 1].map(|axis| point[axis] + WALL_WOBBLE * (key.fraction(axis as u32) - 0.5))
        };
        for piece in pieces.iter().chain(&walls.secret) {
            let line = piece.map(|end| self.place(wobbled(end)));
            self.canvas.stroke(line, WALL_WIDTH * self.scale as f32);
        }
        for door in floor.doors().filter(|door| door.kind != DoorKind::Secret) {
            self.mark_posed(
                door_marker(door.kind),
                door.at.centre(),
                Pose::upright(self.scale).facing(door.sides()[1]),
            );
        }
        walls
    }

    fn hatch(&mut self, floor: &FloorView, pieces: &[[Point; 2]], texture: &Texture) {
        let mut drawn = Grid::<bool>::new(texture.cells_within(floor.bounds().grown(4)));
        let mut stones = Vec::new();
        for &[from, to] in pieces {
            let length = outline::distance(from, to).max(1e-3);
            let [x, y] = outline::between(from, to, 0.5);
            let outward = |by: f32| [x + (to[1] - from[1]) / length * by, y + (from[0] - to[0]) / length * by];
            let probe = outward(HATCH_DEPTH - HATCH_REACH);
            for cell in texture.cells_round(probe, HATCH_REACH).squares() {
                if !drawn.get(cell) && outline::distance(texture.middle_of(cell), probe) < HATCH_REACH {
                    drawn.set(cell, true);
                    let (stamp, corner) = texture.cell(cell);
                    let at = self.pixel(corner.corner());
                    self.canvas.stamp(stamp, at);
                    stones.extend(cell.noise(8).is_multiple_of(70).then(|| (outward(0.65), cell.noise(9))));
                }
            }
        }
        for (at, noise) in stones {
            self.mark_posed("stone", at, Pose::upright(self.scale).facing(Direction::ALL[noise as usize % 4]));
        }
    }

    /// Floor is in shadow unless the floor up and to the left of it is open to the light.
    fn lay_floor(&mut self, walls: &Walls, texture: &Texture) {
        let runs = self.runs(&walls.rings);
        let depth = (SHADOW_DEPTH * self.scale as f32) as i32;
        for y in 0..self.canvas.height() as i32 {
            for run in runs.in_row(y) {
                let mut done = run.start;
                for light in runs.in_row(y - depth) {
                    let lit = (light.start + depth).max(run.start + depth).max(done)..(light.end + depth).min(run.end);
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

    fn tile(&mut self, y: i32, columns: std::ops::Range<i32>, tile: &[u8], side: i32) {
        let source = &tile[((y - self.origin[1]).rem_euclid(side) * side) as usize..][..side as usize];
        let mut from = (columns.start.max(0) - self.origin[0]).rem_euclid(side) as usize;
        let (mut row, _) = self.canvas.row(y, columns);
        while !row.is_empty() {
            let (part, rest) = row.split_at_mut(row.len().min(source.len() - from));
            part.copy_from_slice(&source[from..][..part.len()]);
            (row, from) = (rest, 0);
        }
    }

    pub fn runs(&self, rings: &[Vec<Point>]) -> Runs {
        Runs::inside(
            rings.iter().map(|ring| ring.iter().map(|&point| self.place(point)).collect()),
            self.canvas.height(),
        )
    }

    /// A few cracks and loose stones.
    fn wear(&mut self, room: &RoomView, view: &View) {
        let is_flagged = view.theme == Theme::Lair && !view.natural;
        for &at in &room.squares {
            let name = match at.noise(10) % 40 {
                0..=2 if is_flagged => "flagstones",
                1..=2 if view.natural => "grit",
                3 => "grit",
                4 => "crack",
                _ => continue,
            };
            let facing = if name == "flagstones" { 2 * (at.noise(11) % 2) } else { at.noise(11) % 4 };
            self.mark_posed(name, at.centre(), Pose::upright(self.scale).facing(Direction::ALL[facing as usize]));
        }
    }

    fn build_stairs(&mut self, stairs: &Stairs) {
        let facing = stairs.toward.map_or(Direction::South, Direction::opposite);
        let pose = Pose { size: Some(stairs.size.facing(facing)), ..Pose::upright(self.scale).facing(facing) };
        self.mark_posed(stairs_marker(stairs), stairs.rect().centre(), pose);
    }

    fn furnish(&mut self, room: &RoomView, theme: Theme) {
        let (rugs, others): (Vec<_>, Vec<_>) = room.furniture.iter().partition(|piece| piece.flat);
        for piece in rugs.into_iter().chain(others) {
            let at = self.pixel(piece.centre());
            self.canvas.stamp(&sprites::furniture(&piece.kind, pose(piece, room, theme, self.scale)), at);
        }
    }
}

/// All the cloth in a room is of one colour, from the few that its theme favours.
fn pose(piece: &Furniture, room: &RoomView, theme: Theme, scale: i32) -> Pose {
    use Material::{Blue, Green, Red, Violet};
    let cloths = match theme {
        Theme::Lair => [Red, Blue, Red, Green],
        Theme::Crypt => [Violet, Green, Violet, Blue],
        Theme::Temple => [Red, Red, Red, Blue],
        Theme::Mine | Theme::Prison => [Green, Red, Blue, Red],
        Theme::Sanctum => [Violet, Blue, Violet, Blue],
    };
    Pose {
        scale,
        size: Some(piece.size.facing(piece.facing)),
        degrees: Pose::upright(scale).facing(piece.facing).degrees + i32::from(piece.turn),
        accent: cloths[room.squares[0].noise(13) as usize % cloths.len()],
    }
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
