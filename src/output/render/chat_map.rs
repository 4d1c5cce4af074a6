//! Draws a floor for a chat, where a picture may be shown no wider than a phone.
//!
//! There is no frame, title or legend, since none could be read at that size. The plan fills the
//! picture, and its room numbers grow with it.

use super::budget::Budget;
use super::drawing::Drawing;
use super::plain::painter_for;
use crate::output::paint::Lighting;
use crate::util::geometry::Rect;
use crate::view::{FloorView, View};

/// The squares left round the floor for its rock and for the arrow at its entrance.
const SURROUND: i32 = 2;
/// The width in pixels at which a phone shows a picture in a chat.
const PHONE_WIDTH: f32 = 290.0;
/// The diameter in a phone's pixels of a disc whose number is easily read.
const LEGIBLE_DIAMETER: f32 = 16.0;
/// A disc is kept between these diameters, in squares. A larger one would hide a whole room.
const MIN_DIAMETER: f32 = 1.25;
const MAX_DIAMETER: f32 = 6.5;

/// Draws the map of a floor with nothing round it, and with room numbers that a phone can show.
pub fn chat_map(view: &View, floor: &FloorView, budget: Budget) -> Drawing {
    let bounds = floor.bounds().grown(SURROUND);
    let mut painter = painter_for(view, bounds, budget);
    painter.add_floor(floor, budget, Lighting::Baked);
    painter.draw_markers(floor);
    painter.number_rooms_at_full_size(floor, badge_diameter(bounds));
    painter.finish()
}

/// Returns the diameter, in squares, of the discs for the room numbers on a picture of `bounds`.
fn badge_diameter(bounds: Rect) -> f32 {
    // A chat limits a picture's height too, so the longer side decides how small it is shown.
    let longest_side = bounds.size().vector().max_element();
    let diameter = LEGIBLE_DIAMETER * longest_side / PHONE_WIDTH;
    // It goes up by quarters of a square, so that few sizes of disc are ever cached.
    ((4.0 * diameter).ceil() / 4.0).clamp(MIN_DIAMETER, MAX_DIAMETER)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::DungeonRequest;
    use crate::testing::{gm_view, make};

    #[test]
    fn a_rooms_number_is_16_pixels_across_on_a_phone_at_40_rooms_too() {
        for rooms in [3, 12, 40] {
            let request = DungeonRequest {
                rooms: Some(rooms),
                ..DungeonRequest::default()
            };
            let view = gm_view(&make("phone", request));
            let bounds = view.floors[0].bounds().grown(SURROUND);
            let pixels = badge_diameter(bounds) * 290.0 / bounds.w as f32;
            assert!(pixels >= 16.0, "{pixels} at {rooms} rooms");
        }
    }
}
