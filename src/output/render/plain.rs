//! Draws exactly the squares within some bounds, with no frame round them.
//!
//! The edges of these pictures fall on the edges of squares, so they line up with a virtual
//! tabletop's grid, with each other, and across printed pages.

use super::budget::Budget;
use super::drawing::Drawing;
use super::painter::Painter;
use super::sprites::door_marker_name;
use crate::model::dungeon::DoorKind;
use crate::output::paint::Lighting;
use crate::util::geometry::{Point, Rect};
use crate::view::{FloorView, View};

/// The diameter of the disc that holds a room's number, in squares.
const BADGE_DIAMETER: f32 = 1.5;

/// Draws part of a floor with no lettering and no markers, for everyone at a table to play on. If it
/// is painted its light is even, because a virtual tabletop adds its own.
pub fn battlemap(view: &View, floor: &FloorView, bounds: Rect, budget: Budget) -> Drawing {
    // The players see this picture, so it must not show where terrain runs on through the rock.
    let mut floor = floor.clone();
    for terrain in &mut floor.terrain {
        terrain.buried.clear();
    }
    let mut painter = painter_for(view, bounds, budget);
    painter.add_floor(&floor, budget, Lighting::Even);
    painter.finish()
}

/// Draws the GM's layer to lay over a battle map: locked and stuck doors, markers and room numbers,
/// on a transparent background.
pub fn overlay(view: &View, floor: &FloorView, bounds: Rect, budget: Budget) -> Drawing {
    let mut painter = painter_for(view, bounds, budget);
    for door in floor.doors() {
        if matches!(door.kind, DoorKind::Locked | DoorKind::Stuck) {
            let [_, facing] = door.sides();
            painter.draw_marker_facing(door_marker_name(door.kind), door.at.centre(), facing);
        }
    }
    painter.draw_markers(floor);
    painter.number_rooms(floor, BADGE_DIAMETER);
    Drawing {
        is_transparent: true,
        ..painter.finish()
    }
}

/// Draws part of a floor with its markers and room numbers, for a map that is too large to print on
/// one page.
pub fn detail(view: &View, floor: &FloorView, bounds: Rect, budget: Budget) -> Drawing {
    let mut painter = painter_for(view, bounds, budget);
    painter.add_floor(floor, budget, Lighting::Baked);
    painter.draw_markers(floor);
    painter.number_rooms(floor, BADGE_DIAMETER);
    painter.finish()
}

/// Returns a painter whose blank canvas covers exactly `bounds`, as large as the budget allows.
pub fn painter_for(view: &View, bounds: Rect, budget: Budget) -> Painter<'_> {
    let size_in_squares = bounds.size().vector();
    let scale = budget.scale_for(size_in_squares);
    Painter::new(
        view,
        size_in_squares * scale as f32,
        scale,
        bounds.at(),
        Point::ZERO,
    )
}
