//! Pictures of a view. Nothing here sees the dungeon itself, so a picture for players cannot
//! show what they were not given.

mod budget;
mod cache;
mod canvas;
mod closeup;
mod cover;
mod drawing;
mod frame;
mod lettering;
mod map;
mod markers;
mod painter;
mod palette;
mod paving;
mod plain;
mod pose;
mod raster;
mod rock;
mod runs;
mod sprites;
mod stamp;
mod tags;
mod terrain;
#[cfg(test)]
mod tests;
mod texture;
mod walls;

pub use self::budget::{Budget, Fitted};
pub use self::closeup::{closeup, vignette, vignette_size};
pub use self::drawing::Drawing;
pub use self::map::{map, map_size};
pub use self::palette::Style;
pub use self::plain::{battlemap, detail, overlay};
pub use self::walls::Walls;
use crate::content::Art;

/// Reads the sprites on another thread, for a caller that has other work to do before it draws.
pub fn warm_up(art: Art) {
    std::thread::spawn(move || art.furniture.len() + art.markers.len());
}
