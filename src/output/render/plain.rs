//! Exactly the squares of some bounds, with no sheet round them.

use super::budget::Budget;
use super::drawing::Drawing;
use super::painter::{Painter, door_marker};
use crate::model::dungeon::{DoorKind, Terrain};
use crate::util::geometry::{Point, Rect};
use crate::view::{FloorView, View};

/// In squares.
const BADGE: f32 = 1.5;

fn painter(view: &View, bounds: Rect, budget: Budget) -> Painter<'_> {
    let scale = budget.scale_for(bounds.size().vector());
    Painter::new(
        view,
        bounds.size().vector() * scale as f32,
        scale,
        bounds.at(),
        Point::ZERO,
    )
}

/// With no lettering and no markers, for a table.
pub fn battlemap(view: &View, floor: &FloorView, bounds: Rect, budget: Budget) -> Drawing {
    let mut painter = painter(view, bounds, budget);
    painter.paint(&FloorView {
        terrain: floor.terrain.iter().map(unburied).collect(),
        ..floor.clone()
    });
    painter.finish()
}

/// Everyone at a table sees the picture, and nobody sees into rock.
fn unburied(terrain: &Terrain) -> Terrain {
    Terrain {
        buried: Vec::new(),
        ..terrain.clone()
    }
}

/// All that a battle map leaves out, on a clear ground.
pub fn overlay(view: &View, floor: &FloorView, bounds: Rect, budget: Budget) -> Drawing {
    let mut painter = painter(view, bounds, budget);
    for door in floor
        .doors()
        .filter(|door| matches!(door.kind, DoorKind::Locked | DoorKind::Stuck))
    {
        painter.mark_facing(door_marker(door.kind), door.at.centre(), door.sides()[1]);
    }
    painter.mark_floor(floor);
    painter.number_rooms(floor, BADGE);
    Drawing {
        is_clear: true,
        ..painter.finish()
    }
}

/// Part of a map that is too large for one page.
pub fn detail(view: &View, floor: &FloorView, bounds: Rect, budget: Budget) -> Drawing {
    let mut painter = painter(view, bounds, budget);
    painter.paint(floor);
    painter.mark_floor(floor);
    painter.number_rooms(floor, BADGE);
    painter.finish()
}
