//! How large a picture may be, in pixels and in bytes.

use super::drawing::Drawing;
use super::palette::Style;
use crate::util::geometry::Point;

const MAX_SIDE: f32 = 8192.0;
/// Pixels to a square of a map that is read on a screen.
pub const MAP_SCALE: i32 = 36;
/// Pixels to a square. Few sizes are used, so that cached sprites serve many pictures.
const SCALES: [i32; 12] = [100, 70, 60, 50, MAP_SCALE, 30, 24, 20, 16, 12, 8, 4];

#[derive(Debug, Clone, Copy)]
pub struct Budget {
    /// The pixels to a square that are wanted.
    pub scale: i32,
    pub megapixels: f32,
}

/// A file that was made to fit a limit.
pub struct Fitted {
    pub bytes: Vec<u8>,
    pub scale: i32,
    /// Its scale is less than was wanted.
    pub is_shrunk: bool,
}

impl Budget {
    pub const CHAT_MAP: Self = Self {
        scale: MAP_SCALE,
        megapixels: 16.0,
    };
    pub const FULL_MAP: Self = Self {
        scale: MAP_SCALE,
        megapixels: 40.0,
    };
    pub const CLOSEUP: Self = Self {
        scale: 60,
        megapixels: 2.0,
    };
    /// It is drawn again at every turn.
    pub const FIGHT: Self = Self {
        scale: 50,
        megapixels: 0.8,
    };
    pub const TABLETOP: Self = Self {
        scale: 100,
        megapixels: 40.0,
    };

    /// The largest scale at which so many squares fit.
    pub(super) fn scale_for(self, squares: Point) -> i32 {
        for scale in SCALES.into_iter().filter(|&scale| scale <= self.scale) {
            let pixels = squares * scale as f32;
            if pixels.max_element() <= MAX_SIDE && pixels.element_product() <= self.megapixels * 1e6
            {
                return scale;
            }
        }
        SCALES[SCALES.len() - 1]
    }

    /// Makes something at ever smaller scales until it is `limit` bytes or fewer, or can shrink no more.
    /// `make` gives the scale that it used, and the bytes.
    pub fn shrink_to(
        mut self,
        limit: usize,
        mut make: impl FnMut(Self) -> (i32, Vec<u8>),
    ) -> Fitted {
        let wanted = self.scale;
        loop {
            let (scale, bytes) = make(self);
            // A picture's size in bytes goes roughly with its scale, or faster.
            let hoped = (scale as f32 * (limit as f32 / bytes.len() as f32).sqrt()) as i32;
            match SCALES
                .into_iter()
                .find(|&smaller| smaller < scale && smaller <= hoped.max(4))
            {
                Some(smaller) if bytes.len() > limit => self.scale = smaller,
                _ => {
                    return Fitted {
                        bytes,
                        scale,
                        is_shrunk: scale < wanted,
                    };
                }
            }
        }
    }

    /// [`Self::shrink_to`] for one picture.
    pub fn png_within(self, limit: usize, style: Style, draw: impl Fn(Self) -> Drawing) -> Fitted {
        self.shrink_to(limit, |budget| {
            let drawing = draw(budget);
            (drawing.scale, drawing.png(style))
        })
    }
}
