//! The rock behind a wall, as cells that are each drawn whole or not at all.

use std::f32::consts::PI;

use super::palette::INK;
use super::stamp::Stamp;
use crate::content::{Material, Rock};
use crate::util::geometry::{Point, Rect, Square, point, size, square};

/// Rock and paving both repeat after so many squares.
pub const TILE_SQUARES: i32 = 8;
const TILE: f32 = TILE_SQUARES as f32;

/// In squares.
const HATCH_WIDTH: f32 = 0.036;
const HATCH_SPACING: f32 = 0.115;
const ENGRAVING_WIDTH: f32 = 0.03;
const JOINT_WIDTH: f32 = 0.04;
/// How far beyond its cell a joint may be drawn.
const OVERHANG: f32 = 0.02;
/// A whole number of them to a tile, so that tiles meet.
const ENGRAVED_LINES: f32 = 50.0;
const SPECKS_PER_SQUARE: f32 = 7.0;
const STONE_INKS: [u8; 4] = [0, 0, 2, 4];

/// How many cells make a tile.
pub fn lattice(rock: Rock) -> Square {
    if rock == Rock::Blocks {
        square(12, 20)
    } else {
        square(19, 19)
    }
}

/// The middle of a cell, in squares.
pub fn middle_of(rock: Rock, cell: Square) -> Point {
    let lattice = lattice(rock);
    let wrapped = square(cell.x.rem_euclid(lattice.x), cell.y.rem_euclid(lattice.y));
    let within = match rock {
        Rock::Blocks => point(0.25 + 0.5 * (cell.y & 1) as f32, 0.5),
        _ => 0.12 + 0.76 * point(wrapped.fraction(0), wrapped.fraction(1)),
    };
    (cell.corner() + within) * TILE / lattice.corner()
}

pub fn cell_at(rock: Rock, at: Point) -> Square {
    Square::holding(at * lattice(rock).corner() / TILE)
}

/// Cuts a tile into Voronoi cells (or blocks) and draws each.
pub fn cells(rock: Rock, scale: i32) -> Vec<Stamp> {
    let lattice = lattice(rock);
    let cells = Rect::new(square(0, 0), size(lattice.x, lattice.y)).squares();
    cells
        .map(|cell| RockCell::new(rock, cell, scale).draw())
        .collect()
}

struct RockCell {
    rock: Rock,
    /// Pixels to a square.
    pixels: f32,
    middle: Point,
    /// The direction of each edge from the middle, and its distance.
    edges: Vec<(Point, f32)>,
    /// At right angles to its strokes.
    grain: Point,
    stone_ink: u8,
}

impl RockCell {
    fn new(rock: Rock, cell: Square, scale: i32) -> Self {
        let middle = middle_of(rock, cell);
        let mut edges = Vec::new();
        if rock == Rock::Blocks {
            let half = TILE / lattice(rock).corner() / 2.0;
            edges.extend([
                (Point::X, half.x),
                (-Point::X, half.x),
                (Point::Y, half.y),
                (-Point::Y, half.y),
            ]);
        } else {
            // Each neighbour bounds the cell by the line half way to it.
            for other in Rect::of(cell)
                .grown(1)
                .squares()
                .filter(|&other| other != cell)
            {
                let (toward, apart) = (middle_of(rock, other) - middle).normalize_and_length();
                edges.push((toward, apart / 2.0));
            }
        }
        let half_turns = match rock {
            Rock::Engraved => 0.25,
            _ => (cell.x + 2 * cell.y) as f32 / 3.0 + 0.25 * cell.fraction(6),
        };
        let stone_ink = match rock {
            Rock::Rubble | Rock::Blocks => STONE_INKS[cell.noise(7) as usize % STONE_INKS.len()],
            _ => 0,
        };
        Self {
            rock,
            pixels: scale as f32,
            middle,
            edges,
            grain: Point::from_angle(half_turns * PI),
            stone_ink,
        }
    }

    fn draw(&self) -> Stamp {
        let reach = (self.pixels / 2.0) as i32;
        let corner = (self.middle * self.pixels).as_ivec2() - reach;
        let mut stamp = Stamp::clear(corner, 2 * reach as usize, 2 * reach as usize);
        for (index, pixel) in Rect::new(square(corner.x, corner.y), size(2 * reach, 2 * reach))
            .squares()
            .enumerate()
        {
            let at = pixel.centre() / self.pixels;
            let inset = self
                .edges
                .iter()
                .map(|&(toward, far)| far - toward.dot(at - self.middle))
                .fold(1.0, f32::min);
            if inset < -OVERHANG {
                continue;
            }
            // Few shades of edge keep the file small, and cannot be told from many.
            let opacity = (self.cover(at, inset) * 3.0).round() as u8 * 76;
            let ink = INK[usize::from(opacity)].max(self.stone_ink);
            (stamp.pixels[index], stamp.through[index]) = if inset >= 0.0 {
                (Material::Rock.inked(ink), 0)
            } else {
                (ink, 0xFF)
            };
        }
        stamp.trimmed()
    }

    /// How much of a pixel its pattern covers, `inset` from the cell's edge.
    fn cover(&self, at: Point, inset: f32) -> f32 {
        match self.rock {
            Rock::Hatched => {
                let stroke = self.line(
                    HATCH_WIDTH,
                    off_stripe(self.grain.dot(at - self.middle), HATCH_SPACING),
                );
                stroke * self.line(0.0, HATCH_WIDTH / 3.0 - inset)
            }
            Rock::Engraved => self.line(
                ENGRAVING_WIDTH,
                off_stripe(self.grain.dot(at), TILE * self.grain.x / ENGRAVED_LINES),
            ),
            Rock::Stippled => {
                let speck = Square::holding(at * SPECKS_PER_SQUARE);
                let middle =
                    speck.corner() + 0.25 + 0.5 * point(speck.fraction(0), speck.fraction(1));
                self.line(
                    0.025 + 0.05 * speck.fraction(2),
                    at.distance(middle / SPECKS_PER_SQUARE),
                )
            }
            Rock::Rubble | Rock::Blocks => self.line(JOINT_WIDTH, inset.abs()),
        }
    }

    /// The cover of a line of some width at some distance, both in squares.
    fn line(&self, width: f32, distance: f32) -> f32 {
        ((width / 2.0 - distance) * self.pixels + 0.5).clamp(0.0, 1.0)
    }
}

/// The distance to the nearest of some evenly spaced stripes.
fn off_stripe(across: f32, spacing: f32) -> f32 {
    ((across / spacing).rem_euclid(1.0) - 0.5).abs() * spacing
}
