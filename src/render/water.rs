//! Pools.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

use super::walls::{arrays, clockwise, points};
use crate::geometry::{Grid, Point, Rect, outline};
use crate::view::RoomView;

/// The edges of a room's pools, which run up to its walls.
pub fn shores(room: &RoomView) -> Vec<Vec<Point>> {
    let (dry, wet) = (Grid::of(&room.squares), Grid::of(&room.water));
    let lapped = Rect::around(room.water.iter().copied()).grown(1).squares();
    let lapped =
        lapped.filter(|&at| wet.get(at) || !dry.get(at) && at.neighbours().into_iter().any(|near| wet.get(near)));
    let pools: Vec<Vec<Point>> = outline::boundaries(&lapped.collect::<Vec<_>>())
        .iter()
        .map(|edge| outline::rounded(&outline::natural(edge)))
        .collect();
    points(arrays(&pools).overlay(&arrays(&[clockwise(room)]), OverlayRule::Intersect, FillRule::NonZero))
}
