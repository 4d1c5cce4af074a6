//! Pictures of a [`View`]. Nothing here sees the dungeon itself, so a picture for players cannot
//! show what they were not given.

mod cache;
mod canvas;
mod closeup;
mod lettering;
mod map;
mod markers;
mod painter;
mod palette;
mod shape;
mod sheet;
mod sprites;
#[cfg(test)]
mod tests;
mod texture;
mod walls;

use self::canvas::Canvas;
pub use self::closeup::{closeup, vignette};
pub use self::lettering::Face;
pub use self::map::map;
use self::painter::Painter;
pub use self::palette::Style;
pub use self::walls::Walls;
use crate::dungeon::Theme;
use crate::dungeon::view::{FloorView, View};
use crate::geometry::Rect;

const MAX_SIDE: f32 = 8192.0;
/// Pixels to a square. Few sizes are used, so that cached sprites serve many pictures.
const SCALES: [i32; 12] = [100, 70, 60, 50, 40, 32, 26, 20, 16, 12, 8, 4];

/// How large a picture may be.
#[derive(Debug, Clone, Copy)]
pub struct Budget {
    /// The pixels to a square that are wanted.
    pub scale: i32,
    pub megapixels: f32,
}

impl Budget {
    pub const CHAT_MAP: Self = Self { scale: 40, megapixels: 16.0 };
    pub const FULL_MAP: Self = Self { scale: 40, megapixels: 40.0 };
    pub const CLOSEUP: Self = Self { scale: 60, megapixels: 2.0 };
    pub const TABLETOP: Self = Self { scale: 100, megapixels: 40.0 };

    /// The largest scale at which so many squares fit.
    fn scale_for(self, width: f32, height: f32) -> i32 {
        let fits = |&scale: &i32| {
            let [width, height] = [width, height].map(|side| side * scale as f32);
            scale <= self.scale && width.max(height) <= MAX_SIDE && width * height <= self.megapixels * 1e6
        };
        SCALES.into_iter().find(fits).unwrap_or(SCALES[SCALES.len() - 1])
    }

    /// Makes something at ever smaller scales until it is `limit` bytes or fewer, or can shrink no more.
    /// `make` gives the scale that it used, and the bytes. The flag says whether it had to shrink.
    pub fn shrink_to(mut self, limit: usize, mut make: impl FnMut(Self) -> (i32, Vec<u8>)) -> (i32, Vec<u8>, bool) {
        let wanted = self.scale;
        loop {
            let (scale, bytes) = make(self);
            // A picture's size in bytes goes roughly with its scale, or faster.
            let hoped = (scale as f32 * (limit as f32 / bytes.len() as f32).sqrt()) as i32;
            match SCALES.into_iter().find(|&smaller| smaller < scale && smaller <= hoped.max(4)) {
                Some(smaller) if bytes.len() > limit => self.scale = smaller,
                _ => return (scale, bytes, scale < wanted),
            }
        }
    }
}

/// Reads the sprites on another thread, for a caller that has other work to do before it draws.
pub fn warm_up() {
    std::thread::spawn(|| [&sprites::FURNITURE, &sprites::MARKERS].map(std::sync::LazyLock::force));
}

/// A finished picture, before it is given colours.
pub struct Drawing {
    canvas: Canvas,
    theme: Theme,
    /// Pixels to a square.
    pub scale: i32,
}

impl Drawing {
    pub fn size(&self) -> [u32; 2] {
        [self.canvas.width(), self.canvas.height()]
    }

    /// The pixels are written as they are, as indices into the style's palette.
    pub fn png(&self, style: Style) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.canvas.pixels().len() / 6);
        let mut encoder = png::Encoder::new(&mut bytes, self.canvas.width(), self.canvas.height());
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette::palette(self.theme, style));
        encoder.set_filter(png::Filter::NoFilter);
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(self.canvas.pixels()));
        written.expect("a canvas is a valid image, and memory can be written to");
        bytes
    }
}

/// Exactly the squares of `bounds`, with no lettering and no markers, for a virtual tabletop.
pub fn battlemap(view: &View, floor: &FloorView, bounds: Rect, budget: Budget) -> Drawing {
    let scale = budget.scale_for(bounds.w as f32, bounds.h as f32);
    let canvas = Canvas::new((bounds.w * scale) as u32, (bounds.h * scale) as u32);
    let mut painter = Painter { canvas, scale, origin: [-bounds.x * scale, -bounds.y * scale] };
    painter.paint(view, floor);
    Drawing { canvas: painter.canvas, theme: view.theme, scale }
}
