//! Paints everything that is physically on a floor, in layers from the bottom up.
//!
//! Each layer simply covers those under it, so none needs clipping. Rock is stamped loosely along
//! the walls, the paving then covers whatever strayed inside, and the line of the walls hides the
//! join. Stairs, furniture, walls and doors are painted here; `ground` and `terrain` do the rest.

use glam::IVec2;
use itertools::Itertools;

use super::noise::{self, salt};
use super::painter::Painter;
use super::pose::SpritePose;
use super::sprites::{self, door_marker_name, stairs_marker_name};
use super::texture::Texture;
use super::walls::Walls;
use crate::content::Material;
use crate::model::dungeon::{DoorKind, Furniture, Stairs};
use crate::util::geometry::{Direction, Point, Square};
use crate::view::{DoorView, FloorView, RoomView};

// These three are in squares.
const WALL_WIDTH: f32 = 0.19;
/// The range over which the ends of a wall's segments are moved, to look drawn by hand.
const WALL_WOBBLE: f32 = 0.025;
const MAX_WALL_SEGMENT_LENGTH: f32 = 0.5;

/// If more pieces of furniture than this have no cached stamp, a second thread helps to draw them.
const MAX_UNCACHED_FOR_ONE_THREAD: usize = 24;
/// In a room with more pieces than this, none is drawn askew. Each angle is another sprite to draw,
/// and an imported file could ask for thousands.
const MAX_PIECES_DRAWN_ASKEW: usize = 60;

impl Painter<'_> {
    /// Paints everything that is physically on a floor, with secret doors as plain wall.
    ///
    /// If much of the furniture is not in the sprite cache, a second thread fills the cache while
    /// this one paints.
    pub fn paint_floor(&mut self, floor: &FloorView) {
        let art = &self.view.art;
        let uncached = self.uncached_furniture(floor);
        std::thread::scope(|scope| {
            if uncached.len() > MAX_UNCACHED_FOR_ONE_THREAD {
                scope.spawn(|| {
                    // This works from the far end, so that the threads do not draw the same piece.
                    for &(kind, pose) in uncached.iter().rev() {
                        sprites::furniture_stamp(art, kind, pose);
                    }
                });
            }
            self.paint_layers(floor);
        });
    }

    /// Returns the kind and pose of each piece of furniture whose sprite has yet to be drawn.
    fn uncached_furniture<'f>(&self, floor: &'f FloorView) -> Vec<(&'f str, SpritePose)> {
        let mut uncached = Vec::new();
        for room in &floor.rooms {
            for piece in &room.furniture {
                let pose = self.furniture_pose(piece, room);
                if sprites::needs_drawing(&self.view.art, &piece.kind, pose) {
                    uncached.push((piece.kind.as_str(), pose));
                }
            }
        }
        uncached
    }

    /// Paints a floor from the bottom up: rock, paving, terrain, furniture, walls and doors.
    fn paint_layers(&mut self, floor: &FloorView) {
        let walls = Walls::hiding_secret_doors(floor, self.view.is_natural);
        let wall_segments = walls.segments(MAX_WALL_SEGMENT_LENGTH);
        let texture = Texture::cached(&self.view.look, self.scale);

        self.paint_buried_terrain(floor);
        self.paint_rock(floor, &wall_segments, &texture);
        for &at in &walls.beyond_open_ends {
            self.erase_square(at);
        }
        self.paint_paving(&walls, &texture);
        for room in &floor.rooms {
            self.paint_wear(room);
        }
        self.paint_terrain(floor, &walls);
        for room in &floor.rooms {
            for stairs in &room.stairs {
                self.paint_stairs(stairs);
            }
            self.paint_furniture(room);
        }
        for &[from, to] in &wall_segments {
            self.draw_line([wobbled(from), wobbled(to)], WALL_WIDTH);
        }
        self.paint_doors(floor);
    }

    /// Turns one square back into blank paper.
    fn erase_square(&mut self, at: Square) {
        let top_left = self.nearest_pixel(at.corner());
        self.canvas
            .fill_rect(top_left, IVec2::splat(self.scale), Material::Paper.inked(0));
    }

    /// Paints straight or spiral stairs, sized to fill their squares. A straight flight faces into
    /// its room.
    fn paint_stairs(&mut self, stairs: &Stairs) {
        let facing = stairs.toward.map_or(Direction::South, Direction::opposite);
        let pose = SpritePose {
            size: Some(stairs.size.facing(facing)),
            ..SpritePose::upright(self.scale).facing(facing)
        };
        self.draw_marker_posed(stairs_marker_name(stairs), stairs.rect().centre(), pose);
    }

    /// Paints a room's furniture: first flat things such as rugs, then what stands on them, and
    /// last the columns between squares, which overlap their neighbours.
    fn paint_furniture(&mut self, room: &RoomView) {
        let bottom_first = room
            .furniture
            .iter()
            .sorted_by_key(|piece| (!piece.flat, piece.is_between_squares()));
        for piece in bottom_first {
            let pose = self.furniture_pose(piece, room);
            let stamp = sprites::furniture_stamp(&self.view.art, &piece.kind, pose);
            let centre = self.nearest_pixel(piece.centre());
            self.canvas.stamp(&stamp, centre);
        }
    }

    /// Returns the size, angle and cloth colour with which to draw a piece of furniture. All the
    /// cloth in one room has the same colour, which is one of the few that the theme favours.
    fn furniture_pose(&self, piece: &Furniture, room: &RoomView) -> SpritePose {
        let mut pose = SpritePose::upright(self.scale).facing(piece.facing);
        pose.size = Some(piece.size.facing(piece.facing));
        pose.accent = noise::pick_for(room.squares[0], salt::CLOTH, &self.view.look.cloths);
        if room.furniture.len() <= MAX_PIECES_DRAWN_ASKEW {
            let whole_steps = piece.turn / Furniture::TURN_STEP;
            pose.degrees += i32::from(whole_steps * Furniture::TURN_STEP);
        }
        pose
    }

    /// Paints every door that is not secret. A door with a plain door beside it is painted as a
    /// double door across both squares.
    fn paint_doors(&mut self, floor: &FloorView) {
        let doors: Vec<&DoorView> = floor
            .doors()
            .filter(|door| door.kind != DoorKind::Secret)
            .collect();
        for door in &doors {
            let [_, facing] = door.sides();
            let beside = [door.at.step(facing.left()), door.at.step(facing.right())];
            let other_leaf = doors
                .iter()
                .find(|other| other.kind == DoorKind::Door && beside.contains(&other.at));
            if let Some(other_leaf) = other_leaf {
                let between = door.at.centre().midpoint(other_leaf.at.centre());
                self.draw_marker_facing("double-door", between, facing);
            } else {
                self.draw_marker_facing(door_marker_name(door.kind), door.at.centre(), facing);
            }
        }
    }
}

/// Returns a point of a wall moved a little, so that the wall looks drawn by hand. One point is
/// always moved in the same way, so segments that share an end still meet.
fn wobbled(at: Point) -> Point {
    const NOISE_CELLS_PER_SQUARE: f32 = 8.0;
    let noise_cell = Square::holding((at * NOISE_CELLS_PER_SQUARE).round());
    at + WALL_WOBBLE * (noise::offset_for(noise_cell) - 0.5)
}
