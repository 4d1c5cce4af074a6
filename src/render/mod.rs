//! Pictures of a [`View`]. Nothing here sees the dungeon itself, so a picture for players cannot
//! show what they were not given.

mod budget;
mod cache;
mod canvas;
mod closeup;
mod lettering;
mod map;
mod markers;
mod painter;
mod palette;
mod paving;
mod raster;
mod rock;
mod runs;
mod shape;
mod sheet;
mod sprites;
mod stamp;
#[cfg(test)]
mod tests;
mod texture;
mod walls;
mod water;

pub use self::budget::{Budget, Fitted};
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
    let mut painter =
        Painter::new([bounds.w, bounds.h].map(|side| (side * scale) as f32), scale, bounds.at(), [0.0; 2]);
    painter.paint(view, floor);
    painter.finish(view.theme)
}
