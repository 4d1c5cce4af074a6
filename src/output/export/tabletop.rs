//! One floor as any virtual tabletop wants it: a plain picture, walls, doors and lights.

use super::Document;
use crate::model::dungeon::{DoorKind, Furniture, Light, LightKind};
use crate::output::render::{self, Budget, Fitted, Walls};
use crate::util::geometry::{Point, Rect, outline};
use crate::view::FloorView;

/// Owlbear Rodeo reads a grid from a picture's name only if both sides are at least this.
const LEAST_SIDE: i32 = 11;
const SURROUND: i32 = 2;
/// Roll20's limit for a free account.
const MOST_BYTES: usize = 10_000_000;
const PILLAR_RADIUS: f32 = 0.42;

pub struct Tabletop<'a> {
    document: &'a Document<'a>,
    pub floor: &'a FloorView,
    /// Everyone sees the picture, so it must not tell a locked door from another.
    pub as_met: FloorView,
    pub walls: Walls,
    pub bounds: Rect,
}

pub fn colour(light: Light) -> &'static str {
    if light.kind == LightKind::Glow {
        "a9c4f5"
    } else {
        "eccd8b"
    }
}

impl<'a> Tabletop<'a> {
    pub fn new(document: &'a Document, floor: &'a FloorView) -> Self {
        let mut as_met = floor.clone();
        for door in as_met
            .passages
            .iter_mut()
            .flat_map(|passage| &mut passage.doors)
        {
            let is_found = door.kind == DoorKind::Secret && document.secrets.is_none();
            if is_found || matches!(door.kind, DoorKind::Locked | DoorKind::Stuck) {
                door.kind = DoorKind::Door;
            }
        }
        let bounds = floor.bounds().grown(SURROUND);
        let bounds = Rect {
            w: bounds.w.max(LEAST_SIDE),
            h: bounds.h.max(LEAST_SIDE),
            ..bounds
        };
        Self {
            document,
            floor,
            walls: Walls::of(&as_met, document.view.is_natural),
            as_met,
            bounds,
        }
    }

    /// For a file that holds it in base64, which makes it a third larger, beside `other_bytes`.
    pub fn picture(&self, other_bytes: usize) -> Fitted {
        let Document { order, view, .. } = self.document;
        let limit = (order.size_limit.saturating_sub(other_bytes) / 4 * 3).min(MOST_BYTES);
        Budget::TABLETOP.png_within(limit, order.style, |budget| {
            render::battlemap(view, &self.as_met, self.bounds, budget)
        })
    }

    /// In squares from the picture's corner.
    pub fn place(&self, at: Point) -> Point {
        at - self.bounds.at().corner()
    }

    fn furniture(&self) -> impl Iterator<Item = &Furniture> {
        self.floor.rooms.iter().flat_map(|room| &room.furniture)
    }

    /// The closed loops that block sight: walls, and pillars.
    pub fn rings(&self) -> impl Iterator<Item = Vec<Point>> {
        let pillars = self
            .furniture()
            .filter(|piece| piece.tall && piece.size.area() == 1);
        let pillars = pillars
            .map(|piece| outline::arc(piece.centre(), PILLAR_RADIUS, 0.0625, 1.0, 8).collect());
        self.walls.rings.iter().cloned().chain(pillars)
    }

    pub fn lights(&self) -> impl Iterator<Item = (Point, Light)> {
        self.furniture()
            .filter_map(|piece| Some((piece.centre(), piece.light?)))
    }
}
