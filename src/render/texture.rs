//! The floor's pattern and the rock's hatching, as tiles that repeat every eight squares. Both
//! depend on position alone, so a players' map tells nothing of what lies beyond it.

use std::f32::consts::PI;
use std::sync::Arc;

use super::cache::{Cache, Weigh};
use super::canvas::Stamp;
use super::palette::{INK, Material};
use crate::dungeon::Theme;
use crate::geometry::{Point, Rect, Square, size, square};
use crate::outline;

pub const TILE_SQUARES: i32 = 8;
const SHADOW_INK: u8 = 4;

static FLOORS: Cache<(Theme, i32), Vec<u8>> = Cache::new(6 << 20);
static ROCKS: Cache<(Rock, i32), Vec<Stamp>> = Cache::new(10 << 20);

pub struct Texture {
    /// The side of the tile in pixels.
    pub side: i32,
    /// The tile in the light, and then in shadow.
    floor: Arc<Vec<u8>>,
    rock: Rock,
    /// Each cell of the rock, row by row, placed from the tile's corner.
    cells: Arc<Vec<Stamp>>,
}

impl Weigh for Vec<u8> {
    fn bytes(&self) -> usize {
        self.len()
    }
}

impl Weigh for Vec<Stamp> {
    fn bytes(&self) -> usize {
        self.iter().map(Stamp::bytes).sum()
    }
}

/// How the cells of rock along a wall are drawn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Rock {
    /// Parallel strokes, at an angle unlike the neighbours'.
    Hatched,
    /// Strokes that all lean one way, like an engraving.
    Engraved,
    Stippled,
    Rubble,
    Blocks,
}

impl Rock {
    fn of(theme: Theme, natural: bool) -> Self {
        match theme {
            Theme::Lair | Theme::Temple => Self::Hatched,
            Theme::Crypt => Self::Stippled,
            Theme::Sanctum => Self::Engraved,
            Theme::Prison if !natural => Self::Blocks,
            Theme::Mine | Theme::Prison => Self::Rubble,
        }
    }

    /// How many cells make a tile.
    fn lattice(self) -> Square {
        if self == Self::Blocks { square(12, 20) } else { square(19, 19) }
    }

    /// The middle of a cell, in squares.
    fn seed(self, cell: Square) -> Point {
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

    fn cell_at(self, [x, y]: Point) -> Square {
        let (lattice, tile) = (self.lattice(), TILE_SQUARES as f32);
        square((x * lattice.x as f32 / tile).floor() as i32, (y * lattice.y as f32 / tile).floor() as i32)
    }
}

impl Texture {
    pub fn get(theme: Theme, natural: bool, scale: i32) -> Self {
        let (side, rock) = (TILE_SQUARES * scale, Rock::of(theme, natural));
        // Nobody paves a cave.
        let paving = if natural && theme != Theme::Mine { Theme::Lair } else { theme };
        let floor = FLOORS.get((paving, scale), || {
            let pixels = Rect::new(square(0, 0), size(side, side)).squares();
            let lit: Vec<u8> = pixels.map(|at| Material::Floor.inked(floor_ink(paving, at, scale))).collect();
            let shaded = lit.iter().map(|&pixel| (pixel + 2).max(Material::Floor.inked(SHADOW_INK))).collect();
            [lit, shaded].concat()
        });
        Self { side, floor, rock, cells: ROCKS.get((rock, scale), || rock_cells(rock, scale)) }
    }

    pub fn lit_floor(&self) -> &[u8] {
        &self.floor[..self.floor.len() / 2]
    }

    pub fn shaded_floor(&self) -> &[u8] {
        &self.floor[self.floor.len() / 2..]
    }

    /// The cells that could lie within `reach` of a point.
    pub fn cells_round(&self, point: Point, reach: f32) -> Rect {
        let corners = [-1.0, 1.0].map(|sign: f32| self.rock.cell_at(point.map(|axis| axis + sign * reach)));
        Rect::spanning(corners[0], corners[1])
    }

    pub fn middle_of(&self, cell: Square) -> Point {
        self.rock.seed(cell)
    }

    pub fn cells_within(&self, squares: Rect) -> Rect {
        let [top_left, _, bottom_right, _] = squares.corners();
        Rect::spanning(self.rock.cell_at(top_left.corner()), self.rock.cell_at(bottom_right.corner()))
    }

    /// A cell's stamp, and the square at the corner of its tile.
    pub fn cell(&self, cell: Square) -> (&Stamp, Square) {
        let Square { x: columns, y: rows } = self.rock.lattice();
        let corner = square(cell.x.div_euclid(columns) * TILE_SQUARES, cell.y.div_euclid(rows) * TILE_SQUARES);
        (&self.cells[(cell.y.rem_euclid(rows) * columns + cell.x.rem_euclid(columns)) as usize], corner)
    }
}

fn floor_ink(theme: Theme, at: Square, scale: i32) -> u8 {
    let (tile, x, y) = (square(at.x / scale, at.y / scale), at.x % scale, at.y % scale);
    let line = (scale + 16) / 32;
    let is_dot = |along: i32| along * 5 % scale < 5 * (scale + 10) / 24;
    let (on_grid, on_dot) = (x < line || y < line, x < line && is_dot(y) || y < line && is_dot(x));
    let from_corner = x.min(scale - x) + y.min(scale - y);
    match theme {
        Theme::Crypt | Theme::Temple | Theme::Prison | Theme::Sanctum if on_grid => 6,
        Theme::Crypt => [0, 0, 1, 2][tile.noise(4) as usize % 4],
        Theme::Temple => 2 * ((tile.x + tile.y) % 2) as u8,
        Theme::Prison => {
            let course = y * 3 / scale;
            let is_joint = y * 3 % scale < 3 * line || (x + course % 2 * scale / 4) * 2 % scale < 2 * line;
            2 * u8::from(is_joint)
        }
        Theme::Sanctum => 5 * u8::from(from_corner * 8 < scale),
        _ if on_dot => 10,
        Theme::Mine => 6 * u8::from(square(at.x / line.max(2), at.y / line.max(2)).noise(5).is_multiple_of(90)),
        _ => 0,
    }
}

/// Cuts a tile into Voronoi cells (or blocks) and draws each.
fn rock_cells(rock: Rock, scale: i32) -> Vec<Stamp> {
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
