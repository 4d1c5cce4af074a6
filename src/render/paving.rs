//! The pattern of the floor in each theme.

use crate::dungeon::Theme;
use crate::geometry::{Square, square};

/// The ink at one pixel of the tile.
pub fn floor_ink(theme: Theme, at: Square, scale: i32) -> u8 {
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
        Theme::Lair => 0,
    }
}
