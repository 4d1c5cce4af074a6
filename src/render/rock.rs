//! The rock behind a wall, as cells that are each drawn whole or not at all.

use std::f32::consts::PI;

use super::palette::{INK, Material};
use super::stamp::Stamp;
use super::texture::TILE_SQUARES;
use crate::dungeon::Theme;
use crate::geometry::{Point, Rect, Square, size, square};
use crate::outline;

/// How the cells of rock along a wall are drawn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Rock {
    /// Parallel strokes, at an angle unlike the neighbours'.
    Hatched,
    /// Strokes that all lean one way, like an engraving.
    Engraved,
    Stippled,
    Rubble,
    Blocks,
}

impl Rock {
    pub fn of(theme: Theme, natural: bool) -> Self {
        match theme {
            Theme::Lair | Theme::Temple => Self::Hatched,
            Theme::Crypt => Self::Stippled,
            Theme::Sanctum => Self::Engraved,
            Theme::Prison if !natural => Self::Blocks,
            Theme::Mine | Theme::Prison => Self::Rubble,
        }
    }

    /// How many cells make a tile.
    pub fn lattice(self) -> Square {
        if self == Self::Blocks { square(12, 20) } else { square(19, 19) }
    }

    /// The middle of a cell, in squares.
    pub fn seed(self, cell: Square) -> Point {
        let lattice = self.lattice();
        let wrapped = square(cell.x.rem_euclid(lattice.x), cell.y.rem_euclid(lattice.y));
        let [x, y] = match self {
            Self::Blocks => [0.25 + 0.5 * (cell.y & 1) as f32, 0.5],
            _ => [0, 1].map(|salt| 0.12 + 0.76 * wrapped.fraction(salt)),
        };
        [
            (cell.x as f32 + x) * TILE_SQUARES as f32 / lattice.x as f32,
            (cell.y as f32 + y) * TILE_SQUARES as f32 / lattice.y as f32,
        ]
    }

    pub fn cell_at(self, [x, y]: Point) -> Square {
        let (lattice, tile) = (self.lattice(), TILE_SQUARES as f32);
        square((x * lattice.x as f32 / tile).floor() as i32, (y * lattice.y as f32 / tile).floor() as i32)
    }
}

/// Cuts a tile into Voronoi cells (or blocks) and draws each.
pub fn rock_cells(rock: Rock, scale: i32) -> Vec<Stamp> {
    let (lattice, pixels) = (rock.lattice(), scale as f32);
    let reach = (0.5 * pixels) as i32;
    let draw = |cell: Square| {
        let seed = rock.seed(cell);
        // Each neighbour bounds the cell by the line half way to it.
        let borders: Vec<(Point, f32)> = if rock == Rock::Blocks {
            let half = [lattice.x, lattice.y].map(|count| TILE_SQUARES as f32 / count as f32 / 2.0);
            vec![([1.0, 0.0], half[0]), ([-1.0, 0.0], half[0]), ([0.0, 1.0], half[1]), ([0.0, -1.0], half[1])]
        } else {
            let others = Rect::of(cell).grown(1).squares().filter(|&other| other != cell).map(|other| rock.seed(other));
            let border = |other: Point| {
                let apart = outline::distance(seed, other);
                ([(other[0] - seed[0]) / apart, (other[1] - seed[1]) / apart], apart / 2.0)
            };
            others.map(border).collect()
        };
        let angle = match rock {
            Rock::Engraved => PI / 4.0,
            _ => ((cell.x + 2 * cell.y) as f32 / 3.0 + 0.25 * cell.fraction(6)) * PI,
        };
        let (sin, cos) = libm::sincosf(angle);
        let corner = seed.map(|axis| (axis * pixels) as i32 - reach);
        let mut stamp = Stamp::clear(corner, 2 * reach as usize, 2 * reach as usize);
        for (index, at) in Rect::new(square(corner[0], corner[1]), size(2 * reach, 2 * reach)).squares().enumerate() {
            let [x, y] = at.centre().map(|axis| axis / pixels);
            let (dx, dy) = (x - seed[0], y - seed[1]);
            let inset = borders.iter().map(|(toward, half)| half - dx * toward[0] - dy * toward[1]).fold(1.0, f32::min);
            // The cover of a line of some width at some distance, both in squares.
            let line = |width: f32, distance: f32| ((width / 2.0 - distance) * pixels + 0.5).clamp(0.0, 1.0);
            let stripes = |across: f32, apart: f32| ((across / apart).rem_euclid(1.0) - 0.5).abs() * apart;
            let cover = match rock {
                _ if inset < -0.02 => continue,
                Rock::Hatched => line(0.036, stripes(dx * cos + dy * sin, 0.115)) * line(0.0, 0.012 - inset),
                Rock::Engraved => line(0.03, stripes(x * cos + y * sin, 8.0 * cos / 50.0)),
                Rock::Stippled => {
                    let speck = square((x * 7.0).floor() as i32, (y * 7.0).floor() as i32);
                    let middle =
                        [0, 1].map(|axis| (speck.corner()[axis] + 0.25 + 0.5 * speck.fraction(axis as u32)) / 7.0);
                    line(0.025 + 0.05 * speck.fraction(2), outline::distance([x, y], middle))
                }
                Rock::Rubble | Rock::Blocks => line(0.04, inset.abs()),
            };
            let tone =
                if matches!(rock, Rock::Rubble | Rock::Blocks) { [0, 0, 2, 4][cell.noise(7) as usize % 4] } else { 0 };
            // Few shades of edge keep the file small, and cannot be told from many.
            let ink = INK[usize::from((cover * 3.0).round() as u8 * 76)].max(tone);
            (stamp.pixels[index], stamp.through[index]) =
                if inset >= 0.0 { (Material::Rock.inked(ink), 0) } else { (ink, 0xFF) };
        }
        stamp.trimmed()
    };
    Rect::new(square(0, 0), size(lattice.x, lattice.y)).squares().map(draw).collect()
}
