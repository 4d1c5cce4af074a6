//! Finds what lights each room.

use serde::Serialize;

use crate::model::dungeon::LightKind;
use crate::model::rules::FEET_PER_SQUARE;
use crate::util::geometry::{Grid, Point};
use crate::view::RoomView;

/// A light that is bright for less than this many feet does not light a room by itself.
const LEAST_ROOM_LIGHT_FEET: u8 = 15;
/// The radius of a lantern's bright light, in squares.
const LANTERN_RADIUS: f32 = 6.0;

/// A point from which light shines.
#[derive(Serialize)]
pub struct SceneLight {
    pub at: Point,
    pub source: LightSource,
    /// The radius of its bright light.
    pub radius: f32,
    /// What is this near is part of the lamp itself, and casts no shadow.
    pub body_radius: f32,
}

/// What gives a light.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum LightSource {
    Furniture(LightKind),
    /// The party's own lantern, which is not drawn.
    Lantern,
}

/// Returns the lights of a room's furniture. If they are too weak to see the room by, the party's
/// lantern is added.
pub fn in_room(room: &RoomView) -> Vec<SceneLight> {
    let mut lights = Vec::new();
    let mut is_lit = false;
    for piece in &room.furniture {
        let Some(light) = piece.light else {
            continue;
        };
        is_lit |= light.feet >= LEAST_ROOM_LIGHT_FEET;
        lights.push(SceneLight {
            at: piece.centre(),
            source: LightSource::Furniture(light.kind),
            radius: f32::from(light.feet) / FEET_PER_SQUARE as f32,
            body_radius: piece.size.vector().max_element() * 0.55,
        });
    }
    if !is_lit {
        lights.push(SceneLight {
            at: lantern_position(room),
            source: LightSource::Lantern,
            radius: LANTERN_RADIUS,
            body_radius: 0.5,
        });
    }
    lights
}

/// Returns the middle of the clear square that is nearest to the middle of a room. The lantern does
/// not follow a token, because then each move would need the room painted again.
fn lantern_position(room: &RoomView) -> Point {
    let mut is_clear = Grid::of(&room.squares);
    for piece in room.furniture.iter().filter(|piece| !piece.flat) {
        is_clear.set_all(piece.rect().squares(), false);
    }
    let sum: Point = room.squares.iter().map(|at| at.centre()).sum();
    let middle = sum / room.squares.len() as f32;
    let clear_squares = room.squares.iter().filter(|&&at| is_clear.get(at));
    clear_squares
        .map(|at| at.centre())
        .min_by(|a, b| {
            a.distance_squared(middle)
                .total_cmp(&b.distance_squared(middle))
        })
        .unwrap_or(middle)
}
