//! Paints flights of steps and spiral stairs.
//!
//! Seen from above, a tread shows its depth only by its light. So each is darker than the one above
//! it, and darkest under that one's nose.

use glam::Vec4;

use super::field::mix;
use super::maths::{Luck, heading, salt};
use super::site::Site;
use super::slab::Slab;
use super::surface::Surface;
use crate::model::dungeon::{Leads, Stairs};
use crate::output::scene::TerrainPart;
use crate::util::geometry::{Direction, Point, Rect, Square};

const TREADS_PER_SQUARE: i32 = 3;
/// The number of treads in one turn of a spiral.
const SPIRAL_TREADS: i32 = 13;

/// Paints all the stairs and steps of a site.
pub fn paint(site: &Site, surface: &mut Surface) {
    let colour = mix(site.colours.paving[0], site.colours.wall, 0.5) * 0.95;
    for part in &site.scene.terrain {
        if let TerrainPart::Steps { squares, downward } = part {
            let bounds = Rect::around(squares.iter().copied());
            let flight = Flight {
                bounds,
                downward: *downward,
                colour,
                brightness: [1.2, 0.65],
            };
            for &at in squares {
                flight.paint_square(surface, at);
            }
        }
    }
    for stairs in site.scene.rooms.iter().flat_map(|room| &room.stairs) {
        let Some(outward) = stairs.toward else {
            paint_spiral(surface, stairs, colour);
            continue;
        };
        // The flight goes on past its own squares, into the darkness.
        let bounds = stairs.rect().union(stairs.rect().beyond(outward));
        let flight = if stairs.leads == Leads::Down {
            Flight {
                bounds,
                downward: outward,
                colour,
                brightness: [1.1, 0.05],
            }
        } else {
            Flight {
                bounds,
                downward: outward.opposite(),
                colour,
                brightness: [1.5, 0.6],
            }
        };
        for at in bounds.squares() {
            flight.paint_square(surface, at);
        }
    }
}

/// A straight flight of steps.
struct Flight {
    bounds: Rect,
    downward: Direction,
    colour: Vec4,
    /// How bright its highest and its lowest treads are.
    brightness: [f32; 2],
}

impl Flight {
    /// Paints the treads on one square of the flight.
    fn paint_square(&self, surface: &mut Surface, at: Square) {
        if surface.window(at.corner(), at.corner() + 1.0).is_none() {
            return;
        }
        let down = self.downward.vector();
        let length = self.bounds.size().vector().dot(down.abs());
        let tread_width = 1.0 / TREADS_PER_SQUARE as f32;
        let half_size = (down.abs() * tread_width + down.perp().abs()) / 2.0;
        let mut luck = Luck::of_square(at, salt::STAIRS);
        for index in 0..TREADS_PER_SQUARE {
            let middle = at.centre() + down * ((index as f32 + 0.5) * tread_width - 0.5);
            let descent = 0.5 + (middle - self.bounds.centre()).dot(down) / length;
            let tread = Slab {
                shading: down * (1.75 / tread_width),
                bevel: 0.035,
                gap: 0.0,
                wear: 1.0,
                ..Slab::of_stone(self.colour * mix(self.brightness[0], self.brightness[1], descent))
            };
            let backing = Slab {
                gap: -0.05,
                ..Slab::of_stone(self.colour * 0.06)
            };
            backing.paint_rect(surface, middle - half_size, middle + half_size, &mut luck);
            tread.paint_rect(surface, middle - half_size, middle + half_size, &mut luck);
        }
    }
}

/// Paints spiral stairs: wedges round a post, inside a kerb that is open at the first tread. They
/// wind down into darkness, or up into the light.
fn paint_spiral(surface: &mut Surface, stairs: &Stairs, colour: Vec4) {
    const KERB_WIDTH: f32 = 0.17;

    let centre = stairs.rect().centre();
    let radius = stairs.size.vector().min_element() / 2.0 - 0.04;
    if surface.window(centre - radius, centre + radius).is_none() {
        return;
    }
    let mut luck = Luck::of_square(stairs.at, salt::STAIRS);
    let spoke = |index: i32| heading(0.2 + index as f32 / SPIRAL_TREADS as f32);
    let inner_radius = radius - KERB_WIDTH;
    for index in 0..SPIRAL_TREADS {
        let [first, second] = [spoke(index), spoke(index + 1)];
        let progress = index as f32 / (SPIRAL_TREADS - 1) as f32;
        let onward = (second - first).normalize();
        let (brightness, height, shading) = if stairs.leads == Leads::Down {
            (
                1.15 * (1.0 - progress).powi(2) + 0.01,
                -0.5 * progress,
                onward,
            )
        } else {
            (0.35 + 1.5 * progress, 0.9 * progress, -onward)
        };
        let wedge = [centre, centre + first * radius, centre + second * radius];
        let backing = Slab {
            gap: -0.05,
            height,
            ..Slab::of_stone(colour * 0.04)
        };
        backing.paint(surface, &wedge, &mut luck);
        let tread = Slab {
            height,
            shading: shading * 2.6,
            bevel: 0.03,
            gap: 0.0,
            wear: 0.5,
            ..Slab::of_stone(colour * brightness)
        };
        tread.paint(surface, &wedge, &mut luck);

        if index > 0 {
            let corners = [
                first * inner_radius,
                first * radius,
                second * radius,
                second * inner_radius,
            ];
            let kerb = Slab {
                height: height.max(0.0) + 0.2,
                wear: 0.6,
                gap: -0.004,
                ..Slab::of_stone(colour)
            };
            kerb.paint(surface, &corners.map(|corner| centre + corner), &mut luck);
        }
    }
    let post: Vec<Point> = (0..8)
        .map(|corner| centre + heading((corner as f32 + 0.5) / 8.0) * 0.3)
        .collect();
    let top = if stairs.leads == Leads::Down {
        0.25
    } else {
        1.0
    };
    Slab {
        height: top,
        wear: 0.4,
        ..Slab::of_stone(colour * 0.8)
    }
    .paint(surface, &post, &mut luck);
}
