//! Cuts the rock behind the walls into small cells, and draws the pattern of each.
//!
//! A map shows each cell whole or not at all, which gives the rock its ragged edge. The cells lie
//! on a lattice, and a cell is named by its column and row there, held in a `Square`. Most patterns
//! move each cell's middle a little and give it all the rock that is nearer to that middle than to
//! any other (a Voronoi cell). Masonry has rectangular cells instead, in staggered courses.
//!
//! The cells repeat in tiles, so those of one tile are drawn once as stamps and serve every map.

use std::f32::consts::PI;

use super::palette::INK;
use super::stamp::{OPAQUE, Stamp};
use crate::content::{Material, Rock};
use crate::output::scene::noise::{self, salt};
use crate::util::geometry::{Point, Rect, Size, Square, point, size, square};

/// Rock and paving both repeat after this many squares.
pub const TILE_SQUARES: i32 = 8;
const TILE_WIDTH: f32 = TILE_SQUARES as f32;

// These are in squares.
const HATCH_WIDTH: f32 = 0.036;
const HATCH_SPACING: f32 = 0.115;
/// Hatching stops this far short of its cell's edge.
const HATCH_GAP: f32 = HATCH_WIDTH / 3.0;
const ENGRAVING_WIDTH: f32 = 0.03;
const JOINT_WIDTH: f32 = 0.04;
/// How far outside its cell a joint may be drawn.
const JOINT_OVERHANG: f32 = 0.02;
const MIN_SPECK_WIDTH: f32 = 0.025;
const SPECK_WIDTH_RANGE: f32 = 0.05;

/// This is a whole number, so that the lines of one tile meet those of the next.
const ENGRAVED_LINES_PER_TILE: f32 = 50.0;
const SPECKS_PER_SQUARE: f32 = 7.0;
/// Each stone of rubble or masonry is shaded with one of these.
const STONE_INKS: [u8; 4] = [0, 0, 2, 4];
/// A line's edge fades in only this many steps, which compress well and cannot be told from more.
const SHADE_STEPS: f32 = 3.0;
const OPACITY_PER_SHADE_STEP: u8 = 76;

/// Returns how many columns and rows of cells make one tile of a pattern of rock.
fn cells_per_tile(rock: Rock) -> Size {
    if rock == Rock::Blocks {
        size(12, 20)
    } else {
        size(19, 19)
    }
}

/// Returns the column and row that a cell of rock has within its own tile.
fn position_in_tile(rock: Rock, cell: Square) -> Square {
    let per_tile = cells_per_tile(rock);
    square(cell.x.rem_euclid(per_tile.w), cell.y.rem_euclid(per_tile.h))
}

/// Returns the index of a cell's stamp among those that [`draw_tile`] returns.
pub fn stamp_index(rock: Rock, cell: Square) -> usize {
    let in_tile = position_in_tile(rock, cell);
    (in_tile.y * cells_per_tile(rock).w + in_tile.x) as usize
}

/// Returns the top left corner, in squares, of the tile that a cell of rock is in. That is where
/// the cell's stamp must be stamped.
pub fn tile_corner(rock: Rock, cell: Square) -> Point {
    let per_tile = cells_per_tile(rock);
    let tile_column = cell.x.div_euclid(per_tile.w);
    let tile_row = cell.y.div_euclid(per_tile.h);
    square(tile_column * TILE_SQUARES, tile_row * TILE_SQUARES).corner()
}

/// Returns the position, in squares, of the middle of a cell of rock.
pub fn cell_middle(rock: Rock, cell: Square) -> Point {
    // An irregular cell's middle keeps this far inside its place on the lattice, as a share of it.
    const MARGIN: f32 = 0.12;
    const RANGE: f32 = 0.76;

    let within_place = if rock == Rock::Blocks {
        // Every other course of masonry is shifted by half a block.
        let is_odd_course = cell.y & 1 == 1;
        point(if is_odd_course { 0.75 } else { 0.25 }, 0.5)
    } else {
        MARGIN + RANGE * noise::offset_for(position_in_tile(rock, cell))
    };
    (cell.corner() + within_place) * TILE_WIDTH / cells_per_tile(rock).vector()
}

/// Returns the cell of rock whose place on the lattice holds a point, which is in squares.
fn cell_at(rock: Rock, at: Point) -> Square {
    Square::holding(at * cells_per_tile(rock).vector() / TILE_WIDTH)
}

/// Returns the columns and rows of the cells of rock whose middles could be within `radius` squares
/// of `centre`.
pub fn cells_near(rock: Rock, centre: Point, radius: f32) -> Rect {
    Rect::spanning(
        cell_at(rock, centre - radius),
        cell_at(rock, centre + radius),
    )
}

/// Returns the columns and rows of the cells of rock that cover a rectangle of squares.
pub fn cells_covering(rock: Rock, squares: Rect) -> Rect {
    let [top_left, _, bottom_right, _] = squares.corners();
    Rect::spanning(
        cell_at(rock, top_left.corner()),
        cell_at(rock, bottom_right.corner()),
    )
}

/// Draws every cell in one tile of rock, and returns their stamps row by row. Each stamp's offset
/// is measured from the tile's top left corner.
pub fn draw_tile(rock: Rock, scale: i32) -> Vec<Stamp> {
    let cells = Rect::new(square(0, 0), cells_per_tile(rock)).squares();
    cells
        .map(|cell| RockCell::new(rock, cell, scale).draw())
        .collect()
}

/// One straight side of a cell of rock.
struct CellEdge {
    /// The direction from the cell's middle straight toward the edge, as a vector of length one.
    outward: Point,
    /// The distance from the cell's middle to the edge, in squares.
    distance: f32,
}

/// Returns the four edges of a block of masonry.
fn block_edges() -> Vec<CellEdge> {
    let half_size = TILE_WIDTH / cells_per_tile(Rock::Blocks).vector() / 2.0;
    vec![
        CellEdge {
            outward: Point::X,
            distance: half_size.x,
        },
        CellEdge {
            outward: -Point::X,
            distance: half_size.x,
        },
        CellEdge {
            outward: Point::Y,
            distance: half_size.y,
        },
        CellEdge {
            outward: -Point::Y,
            distance: half_size.y,
        },
    ]
}

/// Returns the edges of an irregular cell of rock: a line half way to each of its eight neighbours.
fn voronoi_edges(rock: Rock, cell: Square) -> Vec<CellEdge> {
    let middle = cell_middle(rock, cell);
    let mut edges = Vec::new();
    for neighbour in cell.surroundings().filter(|&other| other != cell) {
        let (outward, apart) = (cell_middle(rock, neighbour) - middle).normalize_and_length();
        edges.push(CellEdge {
            outward,
            distance: apart / 2.0,
        });
    }
    edges
}

/// Returns the direction across the strokes of a cell of rock, as a vector of length one. Engraved
/// rock has one direction throughout, and hatched rock a different one from cell to cell.
fn direction_across_strokes(rock: Rock, cell: Square) -> Point {
    // Angles here are in half turns, after which stripes look the same again.
    const ENGRAVING_ANGLE: f32 = 0.25;
    const HATCH_ANGLE_RANGE: f32 = 0.25;

    let half_turns = if rock == Rock::Engraved {
        ENGRAVING_ANGLE
    } else {
        // This sets each cell a third of a half turn from the four that share its sides.
        let base_angle = (cell.x + 2 * cell.y) as f32 / 3.0;
        base_angle + HATCH_ANGLE_RANGE * cell.fraction(salt::HATCH_ANGLE)
    };
    Point::from_angle(half_turns * PI)
}

/// The shape and pattern of one cell of rock. Positions are in squares from its tile's corner.
struct RockCell {
    rock: Rock,
    pixels_per_square: f32,
    middle: Point,
    edges: Vec<CellEdge>,
    /// The direction at right angles to the cell's strokes, as a vector of length one.
    across_strokes: Point,
    /// The ink that shades the whole cell, under its pattern.
    background_ink: u8,
}

impl RockCell {
    /// Works out the shape and pattern of the cell at a column and row of the lattice.
    fn new(rock: Rock, cell: Square, scale: i32) -> Self {
        let edges = if rock == Rock::Blocks {
            block_edges()
        } else {
            voronoi_edges(rock, cell)
        };
        let background_ink = match rock {
            Rock::Rubble | Rock::Blocks => noise::pick_for(cell, salt::STONE_SHADE, &STONE_INKS),
            Rock::Hatched | Rock::Engraved | Rock::Stippled => 0,
        };
        Self {
            rock,
            pixels_per_square: scale as f32,
            middle: cell_middle(rock, cell),
            edges,
            across_strokes: direction_across_strokes(rock, cell),
            background_ink,
        }
    }

    /// Draws the cell as a stamp, by testing each pixel in a box one square wide round its middle.
    /// The inside is opaque rock. Just outside there is only ink, where a joint overhangs.
    fn draw(&self) -> Stamp {
        let half_width = (self.pixels_per_square / 2.0) as i32;
        let width = 2 * half_width;
        let corner = (self.middle * self.pixels_per_square).as_ivec2() - half_width;
        let mut stamp = Stamp::clear(corner, width as usize, width as usize);

        let pixels = Rect::new(square(corner.x, corner.y), size(width, width)).squares();
        for (index, pixel) in pixels.enumerate() {
            let at = pixel.centre() / self.pixels_per_square;
            let depth = self.depth_inside(at);
            if depth < -JOINT_OVERHANG {
                continue;
            }
            let shade = (self.pattern_coverage(at, depth) * SHADE_STEPS).round() as u8;
            let ink = INK[usize::from(shade * OPACITY_PER_SHADE_STEP)].max(self.background_ink);
            if depth >= 0.0 {
                stamp.pixels[index] = Material::Rock.inked(ink);
                stamp.see_through[index] = OPAQUE;
            } else {
                stamp.pixels[index] = ink;
            }
        }
        stamp.trimmed()
    }

    /// Returns the distance in squares from a point to the cell's nearest edge, which is negative
    /// if the point is outside the cell.
    fn depth_inside(&self, at: Point) -> f32 {
        self.edges
            .iter()
            .map(|edge| edge.distance - edge.outward.dot(at - self.middle))
            .fold(1.0, f32::min)
    }

    /// Returns how much of the pixel at `at` is covered by the rock's strokes, specks or joints,
    /// from 0 to 1. `depth` is how far inside the cell the pixel is.
    fn pattern_coverage(&self, at: Point, depth: f32) -> f32 {
        match self.rock {
            Rock::Hatched => {
                let across = self.across_strokes.dot(at - self.middle);
                let to_stroke = distance_to_stripe(across, HATCH_SPACING);
                let clear_of_edge = self.line_coverage(0.0, HATCH_GAP - depth);
                self.line_coverage(HATCH_WIDTH, to_stroke) * clear_of_edge
            }
            Rock::Engraved => {
                // These strokes are measured from the tile's corner, so they run on between cells.
                let across = self.across_strokes.dot(at);
                let spacing = TILE_WIDTH * self.across_strokes.x / ENGRAVED_LINES_PER_TILE;
                self.line_coverage(ENGRAVING_WIDTH, distance_to_stripe(across, spacing))
            }
            Rock::Stippled => {
                // Each box of a fine grid has one speck, somewhere in the middle half of the box.
                let speck = Square::holding(at * SPECKS_PER_SQUARE);
                let centre = speck.corner() + 0.25 + 0.5 * noise::offset_for(speck);
                let width = MIN_SPECK_WIDTH + SPECK_WIDTH_RANGE * speck.fraction(salt::SPECK_SIZE);
                self.line_coverage(width, at.distance(centre / SPECKS_PER_SQUARE))
            }
            Rock::Rubble | Rock::Blocks => self.line_coverage(JOINT_WIDTH, depth.abs()),
        }
    }

    /// Returns how much of a pixel a line covers, from 0 to 1, if the line's middle is `distance`
    /// from the pixel's. The width and the distance are in squares.
    fn line_coverage(&self, width: f32, distance: f32) -> f32 {
        let pixels_inside_line = (width / 2.0 - distance) * self.pixels_per_square;
        (pixels_inside_line + 0.5).clamp(0.0, 1.0)
    }
}

/// Returns the distance from a position, measured across some evenly spaced stripes, to the middle
/// of the nearest stripe. The first stripe is half a spacing from zero.
fn distance_to_stripe(across: f32, spacing: f32) -> f32 {
    let share_of_spacing = (across / spacing).rem_euclid(1.0);
    (share_of_spacing - 0.5).abs() * spacing
}
