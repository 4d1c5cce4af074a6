//! Holds things that vary smoothly over a picture, such as light or the distance to a wall.
//!
//! A field has a value for every few pixels, and is interpolated between them. That makes it some
//! twenty times cheaper to work out than the picture itself.

use std::ops::{Add, Mul, Sub};

use glam::IVec2;

use super::lanes::LANES;
use crate::util::geometry::{Point, Square, outline, point};

/// A number or a vector, which can be interpolated.
pub trait Blend:
    Copy + Default + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self>
{
}

impl Blend for f32 {}
impl Blend for glam::Vec4 {}

/// The cells of a field, and where they lie in the dungeon.
#[derive(Clone, Copy)]
pub struct Lattice {
    /// The first cell, counted from the dungeon's origin.
    pub corner: IVec2,
    pub width: usize,
    pub height: usize,
    pub cells_per_square: f32,
}

impl Lattice {
    /// Returns a lattice that covers the rectangle from `min` to `max`, with a cell to spare.
    pub fn covering(min: Point, max: Point, cells_per_square: f32) -> Self {
        let corner = (min * cells_per_square).floor().as_ivec2() - 1;
        let size = ((max * cells_per_square).ceil().as_ivec2() + 1 - corner).max(IVec2::splat(2));
        Self {
            corner,
            // The heights for the light are painted on a surface of this width.
            width: (size.x as usize).next_multiple_of(LANES),
            height: size.y as usize,
            cells_per_square,
        }
    }

    /// Returns a lattice of about half as many cells each way, which reaches a square further out.
    pub fn coarser(&self) -> Self {
        let max = self.position(self.width, self.height);
        Self::covering(
            self.position(0, 0) - 1.0,
            max + 1.0,
            (self.cells_per_square / 2.0).max(2.0),
        )
    }

    /// Returns the middle of a cell, in squares.
    #[inline]
    pub fn position(&self, x: usize, y: usize) -> Point {
        (self.corner.as_vec2() + point(x as f32, y as f32) + 0.5) / self.cells_per_square
    }

    /// Converts a position in squares to cells. Whole numbers are the middles of cells.
    #[inline]
    pub fn to_cells(self, at: Point) -> Point {
        at * self.cells_per_square - self.corner.as_vec2() - 0.5
    }
}

/// A value for each cell of a lattice, row by row.
#[derive(Clone)]
pub struct Field<T> {
    pub lattice: Lattice,
    pub values: Vec<T>,
}

impl<T: Blend> Field<T> {
    pub fn filled(lattice: Lattice, value: T) -> Self {
        let values = vec![value; lattice.width * lattice.height];
        Self { lattice, values }
    }

    /// Returns a field whose values `value_at` gives, from each cell's index and position.
    pub fn from_fn(lattice: Lattice, mut value_at: impl FnMut(usize, Point) -> T) -> Self {
        let mut values = Vec::with_capacity(lattice.width * lattice.height);
        for y in 0..lattice.height {
            for x in 0..lattice.width {
                values.push(value_at(values.len(), lattice.position(x, y)));
            }
        }
        Self { lattice, values }
    }

    /// Returns the value at a position in squares. Outside the lattice it is that at its edge.
    #[inline(always)]
    pub fn at(&self, position: Point) -> T {
        let cells = self.lattice.to_cells(position);
        let (x, across) = split(cells.x, self.lattice.width);
        let (y, down) = split(cells.y, self.lattice.height);
        let upper = &self.values[y * self.lattice.width + x..];
        let lower = &upper[self.lattice.width..];
        mix(
            mix(upper[0], upper[1], across),
            mix(lower[0], lower[1], across),
            down,
        )
    }

    /// Blurs the field with a box that reaches `radius` squares each way. Two blurs look round.
    pub fn blur(&mut self, radius: f32) {
        let cells = (radius * self.lattice.cells_per_square).round() as usize;
        box_blur(&mut self.values, self.lattice.width, cells);
    }
}

impl Field<f32> {
    /// Returns the distance in squares to the nearest of some closed loops, up to `reach`. It is
    /// positive inside them.
    pub fn depth_in(lattice: Lattice, rings: &[Vec<Point>], reach: f32) -> Self {
        let to_cells = |ring: &Vec<Point>| ring.iter().map(|&at| lattice.to_cells(at)).collect();
        let rings: Vec<Vec<Point>> = rings.iter().map(to_cells).collect();
        let sides: Vec<[Point; 2]> = rings.iter().flat_map(|ring| outline::sides(ring)).collect();
        let reach_in_cells = reach * lattice.cells_per_square;
        let mut values = distances_to(&sides, lattice.width, lattice.height, reach_in_cells);
        negate_outside(&mut values, &sides, lattice.width);
        for value in &mut values {
            *value /= lattice.cells_per_square;
        }
        Self { lattice, values }
    }
}

/// Reads a field along rows of pixels, which is much quicker than one position at a time.
pub struct RowReader<'f, T> {
    field: &'f Field<T>,
    scale: f32,
    /// The first cell of a row that is read.
    first_cell: usize,
    /// For each pixel of a row, the cell to its left, counted from the first, and how far it is
    /// toward the next.
    columns: Vec<(usize, f32)>,
    /// The field's values at the height of the current row.
    cells: Vec<T>,
    /// Its values at the pixels of that row.
    pixels: Vec<T>,
}

impl<'f, T: Blend> RowReader<'f, T> {
    /// Returns a reader of these columns of pixels, of which `scale` make a square.
    pub fn new(field: &'f Field<T>, columns: impl Iterator<Item = i32>, scale: f32) -> Self {
        let lattice = field.lattice;
        let cell_of = |x: i32| {
            split(
                lattice.to_cells(point((x as f32 + 0.5) / scale, 0.0)).x,
                lattice.width,
            )
        };
        let mut columns: Vec<(usize, f32)> = columns.map(cell_of).collect();
        let first_cell = columns.first().map_or(0, |&(cell, _)| cell);
        for (cell, _) in &mut columns {
            *cell -= first_cell;
        }
        let cell_count = columns.last().map_or(0, |&(cell, _)| cell + 2);
        Self {
            field,
            scale,
            first_cell,
            pixels: vec![T::default(); columns.len()],
            columns,
            cells: vec![T::default(); cell_count],
        }
    }

    /// Returns the field's value at each pixel of row `y`.
    pub fn row(&mut self, y: i32) -> &[T] {
        let lattice = self.field.lattice;
        let cells = lattice.to_cells(point(0.0, (y as f32 + 0.5) / self.scale));
        let (row, down) = split(cells.y, lattice.height);
        let upper = &self.field.values[row * lattice.width + self.first_cell..];
        let lower = &upper[lattice.width..];
        for (x, cell) in self.cells.iter_mut().enumerate() {
            *cell = mix(upper[x], lower[x], down);
        }
        let cells = self.cells.as_slice();
        let pixels = &mut self.pixels[..self.columns.len()];
        for (index, &(x, across)) in self.columns.iter().enumerate() {
            let right = cells[x + 1];
            pixels[index] = mix(cells[x], right, across);
        }
        pixels
    }
}

/// Returns the value that is `share` of the way from `from` to `to`.
#[inline(always)]
pub fn mix<T: Blend>(from: T, to: T, share: f32) -> T {
    from + (to - from) * share
}

/// Splits a position among `count` cells into the cell before it and the share of the way to the
/// next. Both of those cells exist.
#[inline]
fn split(position: f32, count: usize) -> (usize, f32) {
    let position = position.clamp(0.0, (count - 1) as f32);
    let cell = (position as i32).min(count as i32 - 2);
    (cell as usize, position - cell as f32)
}

/// Replaces each value of an image with the mean of those within `radius` of it on both axes.
pub fn box_blur<T: Blend>(values: &mut [T], width: usize, radius: usize) {
    if radius == 0 {
        return;
    }
    let height = values.len() / width;
    let weight = 1.0 / (2 * radius + 1) as f32;
    let source = values.to_vec();
    let row = |y: usize| &source[y.min(height - 1) * width..][..width];

    // `sums` slides down the image, and holds the sum of each column within the box.
    let mut sums = vec![T::default(); width];
    for step in 0..=2 * radius {
        for (sum, &value) in sums.iter_mut().zip(row(step.saturating_sub(radius))) {
            *sum = *sum + value;
        }
    }
    for (y, blurred) in values.chunks_exact_mut(width).enumerate() {
        let column = |x: usize| sums[x.min(width - 1)];
        let mut total = T::default();
        for step in 0..=2 * radius {
            total = total + column(step.saturating_sub(radius));
        }
        for (x, value) in blurred.iter_mut().enumerate() {
            *value = total * (weight * weight);
            total = total + (column(x + radius + 1) - column(x.saturating_sub(radius)));
        }
        let entering = row(y + radius + 1);
        let leaving = row(y.saturating_sub(radius));
        for ((sum, &enters), &leaves) in sums.iter_mut().zip(entering).zip(leaving) {
            *sum = *sum + (enters - leaves);
        }
    }
}

/// Returns the distance from each cell of an image to the nearest of some lines, up to `reach`.
/// All are measured in cells, and whole numbers are the middles of cells.
pub fn distances_to(lines: &[[Point; 2]], width: usize, height: usize, reach: f32) -> Vec<f32> {
    let mut squared = vec![reach * reach; width * height];
    // Reading each column's number from a slice lets the inner loop use vector instructions.
    let columns: Vec<f32> = (0..width).map(|x| x as f32).collect();
    for &[from, to] in lines {
        let first = Square::holding(from.min(to) - reach + 1.0);
        let last = Square::holding(from.max(to) + reach + 1.0);
        let left = first.x.clamp(0, width as i32) as usize;
        let right = last.x.clamp(0, width as i32) as usize;
        let line = to - from;
        let share_per_cell = line / line.length_squared().max(1e-6);
        for y in first.y.max(0)..last.y.min(height as i32) {
            let down = y as f32 - from.y;
            let row = &mut squared[y as usize * width..][left..right];
            let columns = &columns[left..right];
            for (index, nearest) in row.iter_mut().enumerate() {
                let across = columns[index] - from.x;
                let share = (across * share_per_cell.x + down * share_per_cell.y).clamp(0.0, 1.0);
                let gap_x = across - line.x * share;
                let gap_y = down - line.y * share;
                let gap = gap_x * gap_x + gap_y * gap_y;
                *nearest = if gap < *nearest { gap } else { *nearest };
            }
        }
    }
    for value in &mut squared {
        *value = value.sqrt();
    }
    squared
}

/// Negates each value of an image that lies outside the closed loops that `sides` make up.
pub fn negate_outside(values: &mut [f32], sides: &[[Point; 2]], width: usize) {
    // A row is outside up to the first side that crosses it, inside up to the next, and so on.
    let height = (values.len() / width) as i32;
    let mut is_crossed = vec![false; values.len()];
    for &[from, to] in sides {
        let first_row = Square::holding(from.min(to)).y + 1;
        let last_row = Square::holding(from.max(to)).y;
        for y in first_row.max(0)..=last_row.min(height - 1) {
            let x = from.x + (to.x - from.x) * (y as f32 - from.y) / (to.y - from.y);
            let next_column = (x + 1.0) as usize;
            if next_column < width {
                is_crossed[y as usize * width + next_column] ^= true;
            }
        }
    }
    for (row, crossings) in values
        .chunks_exact_mut(width)
        .zip(is_crossed.chunks_exact(width))
    {
        let mut is_inside = false;
        for (value, &is_crossed) in row.iter_mut().zip(crossings) {
            is_inside ^= is_crossed;
            *value = if is_inside { *value } else { -*value };
        }
    }
}
