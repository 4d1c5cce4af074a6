//! Chooses a picture's scale so that it stays within a number of pixels and a number of bytes.
//!
//! The number of pixels is known before drawing. The size of the file is not, so a picture that
//! turns out too large is drawn again at a smaller scale.

use super::drawing::Drawing;
use super::palette::Style;
use crate::util::geometry::Point;

/// The greatest width or height of any picture, in pixels.
const MAX_SIDE: f32 = 8192.0;
/// The scale of a map that is read on a screen.
pub const MAP_SCALE: i32 = 36;
/// A painting of a room has one more scale to choose from, so that it comes near to filling its budget.
const PAINTED_ONLY_SCALE: i32 = 84;
const SMALLEST_SCALE: i32 = 4;
/// The scales that are drawn at, largest first. With so few, cached sprites serve many pictures.
const SCALES: [i32; 13] = [
    100,
    PAINTED_ONLY_SCALE,
    70,
    60,
    50,
    MAP_SCALE,
    30,
    24,
    20,
    16,
    12,
    8,
    SMALLEST_SCALE,
];

/// How large a picture should be, and how large it may be.
#[derive(Debug, Clone, Copy)]
pub struct Budget {
    /// The scale that is wanted, in pixels to a square.
    pub scale: i32,
    /// A picture that would have more pixels than this is drawn at a smaller scale.
    pub megapixels: f32,
    /// Whether the picture is painted in colour, and not drawn in ink.
    pub is_painted: bool,
}

/// A file that was made to fit a limit on its size.
pub struct Fitted {
    pub bytes: Vec<u8>,
    /// The scale that was used, in pixels to a square.
    pub scale: i32,
    /// Whether that scale is smaller than the one that was wanted.
    pub is_shrunk: bool,
}

impl Budget {
    /// The budget for a floor's map that is posted in a channel.
    pub const CHAT_MAP: Self = Self {
        scale: MAP_SCALE,
        megapixels: 16.0,
        is_painted: false,
    };
    /// The same for a painted map, whose pixels take twice the memory.
    pub const PAINTED_CHAT_MAP: Self = Self {
        megapixels: 8.0,
        ..Self::CHAT_MAP
    };
    /// The budget for a floor's map that is exported as a file.
    pub const FULL_MAP: Self = Self {
        scale: MAP_SCALE,
        megapixels: 40.0,
        is_painted: false,
    };
    /// The budget for a picture of one room.
    pub const CLOSEUP: Self = Self {
        scale: 60,
        megapixels: 2.0,
        is_painted: false,
    };
    /// The budget for a painting of one room, which fills a screen.
    pub const PAINTED_ROOM: Self = Self {
        scale: 100,
        megapixels: 1.3,
        is_painted: true,
    };
    /// The budget for the background of a virtual tabletop's scene.
    pub const TABLETOP: Self = Self {
        scale: 100,
        megapixels: 40.0,
        is_painted: false,
    };

    /// Returns this budget for a picture in `style`.
    pub fn in_style(self, style: Style) -> Self {
        Self {
            is_painted: style == Style::Painted,
            ..self
        }
    }

    /// Returns this budget without the sizes of painting that have no hope of fitting in `max_bytes`,
    /// because painting is too slow to try them. No file has more than `pixels_per_byte`.
    fn hopeful(mut self, max_bytes: usize, pixels_per_byte: f32) -> Self {
        if self.is_painted {
            self.megapixels = self
                .megapixels
                .min(max_bytes as f32 * pixels_per_byte / 1e6);
        }
        self
    }

    /// Returns the largest scale at which a picture of this width and height, in squares, is within
    /// the budget. If there is none, it returns the smallest scale.
    pub(super) fn scale_for(self, squares: Point) -> i32 {
        let max_pixels = self.megapixels * 1e6;
        let is_allowed =
            |scale: &i32| *scale <= self.scale && (self.is_painted || *scale != PAINTED_ONLY_SCALE);
        for scale in SCALES.into_iter().filter(is_allowed) {
            let pixels = squares * scale as f32;
            if pixels.max_element() <= MAX_SIDE && pixels.element_product() <= max_pixels {
                return scale;
            }
        }
        SMALLEST_SCALE
    }

    /// Makes a file at ever smaller scales until it has at most `max_bytes`, and returns it. If
    /// even the smallest scale gives too large a file, that file is returned.
    ///
    /// `make_file` is given a budget, and returns the scale that it used and the file's bytes.
    pub fn shrink_to(
        mut self,
        max_bytes: usize,
        mut make_file: impl FnMut(Self) -> (i32, Vec<u8>),
    ) -> Fitted {
        let wanted_scale = self.scale;
        loop {
            let (scale, bytes) = make_file(self);
            if bytes.len() > max_bytes
                && let Some(smaller_scale) = next_scale_to_try(scale, bytes.len(), max_bytes)
            {
                self.scale = smaller_scale;
                continue;
            }
            return Fitted {
                bytes,
                scale,
                is_shrunk: scale < wanted_scale,
            };
        }
    }

    /// Returns a PNG of what `draw` draws, at a scale small enough to fit in `max_bytes` if there
    /// is one. `draw` is called again for each scale that is tried.
    pub fn png_within(
        self,
        max_bytes: usize,
        style: Style,
        draw: impl Fn(Self) -> Drawing,
    ) -> Fitted {
        const PNG_PIXELS_PER_BYTE: f32 = 2.0;

        let budget = self.in_style(style).hopeful(max_bytes, PNG_PIXELS_PER_BYTE);
        budget.shrink_to(max_bytes, |budget| {
            let drawing = draw(budget);
            (drawing.scale, drawing.png(style))
        })
    }

    /// Returns a JPEG of what `draw` paints, at a scale small enough to fit in `max_bytes` if there
    /// is one. `encode` is [`Drawing::jpeg`] or [`Drawing::jpeg_from_cache`].
    pub fn jpeg_within(
        self,
        max_bytes: usize,
        draw: impl Fn(Self) -> Drawing,
        encode: fn(&Drawing) -> Option<Vec<u8>>,
    ) -> Fitted {
        const JPEG_PIXELS_PER_BYTE: f32 = 12.0;

        let budget = self
            .in_style(Style::Painted)
            .hopeful(max_bytes, JPEG_PIXELS_PER_BYTE);
        budget.shrink_to(max_bytes, |budget| {
            let drawing = draw(budget);
            (
                drawing.scale,
                encode(&drawing).expect("the budget asks for a painting"),
            )
        })
    }
}

/// Returns a smaller scale at which a file that had `file_bytes` at `scale` may fit in
/// `max_bytes`, or `None` if `scale` is already the smallest.
fn next_scale_to_try(scale: i32, file_bytes: usize, max_bytes: usize) -> Option<i32> {
    // This guesses that a file's size goes with its area, which is the square of its scale.
    let share_to_keep = max_bytes as f32 / file_bytes as f32;
    let estimate = (scale as f32 * share_to_keep.sqrt()) as i32;
    let estimate = estimate.max(SMALLEST_SCALE);
    SCALES
        .into_iter()
        .find(|&smaller| smaller < scale && smaller <= estimate)
}
