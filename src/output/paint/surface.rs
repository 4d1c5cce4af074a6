//! Holds part of a painting before it is lit: the colour and the shape of what is at each pixel.

use std::ops::Range;

use glam::{IVec2, Vec4, vec4};

use super::field::mix;
use super::lanes::LANES;
use crate::util::geometry::{Point, Rect, Square, point};

/// One pixel of a surface.
#[derive(Clone, Copy, Default)]
pub struct Texel {
    /// Its linear red, green and blue, and its gloss.
    pub colour: Vec4,
    /// Its slope in x and y, its height in squares, and how much it shines by itself.
    pub form: Vec4,
}

impl Texel {
    /// Returns a texel that does not shine. `slope` is how fast its height rises along each axis.
    #[inline(always)]
    pub fn new(colour: Vec4, slope: Point, height: f32) -> Self {
        let form = vec4(slope.x, slope.y, height, 0.0);
        Self { colour, form }
    }

    #[inline(always)]
    pub fn slope(&self) -> Point {
        point(self.form.x, self.form.y)
    }

    #[inline(always)]
    pub fn height(&self) -> f32 {
        self.form.z
    }

    #[inline(always)]
    pub fn glow(&self) -> f32 {
        self.form.w
    }

    /// Paints `over` on this texel. `cover` is the share of the pixel that it hides.
    #[inline(always)]
    pub fn cover_with(&mut self, over: Self, cover: f32) {
        self.colour = mix(self.colour, over.colour, cover);
        self.form = mix(self.form, over.form, cover);
    }
}

/// Returns the slope that a pixel of a material's tile holds.
#[inline(always)]
pub fn slope_of(texture: Vec4) -> Point {
    point(texture.y, texture.z)
}

/// A rectangle of pixels, counted from the dungeon's origin.
#[derive(Clone)]
pub struct PixelRect {
    pub columns: Range<i32>,
    pub rows: Range<i32>,
}

impl PixelRect {
    /// Returns the rectangle of this size whose top left pixel is `corner`.
    pub fn new(corner: IVec2, width: usize, height: usize) -> Self {
        Self {
            columns: corner.x..corner.x + width as i32,
            rows: corner.y..corner.y + height as i32,
        }
    }

    /// Returns the pixels that are in both rectangles, or `None` if there are none.
    #[inline]
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let common = |a: &Range<i32>, b: &Range<i32>| a.start.max(b.start)..a.end.min(b.end);
        let columns = common(&self.columns, &other.columns);
        let rows = common(&self.rows, &other.rows);
        if columns.is_empty() || rows.is_empty() {
            return None;
        }
        Some(Self { columns, rows })
    }

    pub fn corner(&self) -> IVec2 {
        IVec2::new(self.columns.start, self.rows.start)
    }
}

/// A patch of a painting.
pub struct Surface {
    pub pixels: PixelRect,
    /// The number of pixels along one side of a square.
    pub scale: f32,
    pub texels: Vec<Texel>,
}

impl Surface {
    /// Returns a surface with no pixels yet.
    pub fn new(scale: f32) -> Self {
        Self {
            pixels: PixelRect {
                columns: 0..0,
                rows: 0..0,
            },
            scale,
            texels: Vec::new(),
        }
    }

    /// Moves the surface to other pixels, and fills it with `blank`. Its memory is used again.
    pub fn reset(&mut self, pixels: PixelRect, blank: Texel) {
        self.texels
            .resize(pixels.columns.len() * pixels.rows.len(), blank);
        for texel in &mut self.texels {
            *texel = blank;
        }
        self.pixels = pixels;
    }

    /// Returns those of the surface's pixels that touch the rectangle from `min` to `max`, which
    /// are in squares.
    #[inline]
    pub fn window(&self, min: Point, max: Point) -> Option<PixelRect> {
        let first = Square::holding(min * self.scale);
        let last = Square::holding(max * self.scale);
        self.pixels.intersection(&PixelRect {
            columns: first.x..last.x.saturating_add(1),
            rows: first.y..last.y.saturating_add(1),
        })
    }

    /// Returns the cells of a grid that come within `reach` squares of the surface. A cell is
    /// `cell_size` squares across.
    pub fn cells_near(&self, cell_size: f32, reach: f32) -> Rect {
        let min = self.pixels.corner().as_vec2() / self.scale - reach;
        let max =
            point(self.pixels.columns.end as f32, self.pixels.rows.end as f32) / self.scale + reach;
        Rect::spanning(
            Square::holding(min / cell_size),
            Square::holding(max / cell_size),
        )
    }

    /// Returns the middle of a pixel, in squares.
    #[inline(always)]
    pub fn position(&self, x: i32, y: i32) -> Point {
        (point(x as f32, y as f32) + 0.5) / self.scale
    }

    /// Returns the indices in `texels` of some of the columns of row `y`.
    #[inline]
    pub fn span(&self, y: i32, columns: &Range<i32>) -> Range<usize> {
        let row_start = (y - self.pixels.rows.start) as usize * self.pixels.columns.len();
        let start = row_start + (columns.start - self.pixels.columns.start) as usize;
        start..start + columns.len()
    }

    /// Returns some of the columns, widened to whole groups of [`LANES`].
    #[inline(always)]
    pub fn whole_groups(&self, columns: &Range<i32>) -> Range<i32> {
        let first = self.pixels.columns.start;
        let start = (columns.start - first) as usize / LANES * LANES;
        let end = ((columns.end - first) as usize).next_multiple_of(LANES);
        first + start as i32..first + end as i32
    }

    /// Returns the texels of row `y` in columns that are [`Self::whole_groups`]. Each group comes
    /// with the number of its first column.
    #[inline(always)]
    pub fn groups(
        &mut self,
        y: i32,
        columns: &Range<i32>,
    ) -> impl Iterator<Item = (i32, &mut [Texel; LANES])> {
        let span = self.span(y, columns);
        let first = columns.start;
        let (groups, _) = self.texels[span].as_chunks_mut::<LANES>();
        groups
            .iter_mut()
            .enumerate()
            .map(move |(index, group)| (first + (index * LANES) as i32, group))
    }

    /// Returns the texels in some of the columns of row `y`, each with the number of its column.
    #[inline(always)]
    pub fn row(&mut self, y: i32, columns: &Range<i32>) -> impl Iterator<Item = (i32, &mut Texel)> {
        let span = self.span(y, columns);
        let first = columns.start;
        let texels = self.texels[span].iter_mut();
        texels
            .enumerate()
            .map(move |(index, texel)| (first + index as i32, texel))
    }
}
