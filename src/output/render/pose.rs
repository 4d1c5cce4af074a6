//! Describes the size, angle and colour at which a sprite is drawn.
//!
//! A pose holds only whole numbers, so that it can be part of the key of a cached stamp.

use crate::content::Material;
use crate::output::scene::degrees_facing;
use crate::util::geometry::{Direction, Size};

/// The accent of a sprite for which none is chosen.
pub const DEFAULT_ACCENT: Material = Material::Red;

/// The size, angle and colour at which a sprite is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct SpritePose {
    /// The number of pixels along one side of a square of the sprite.
    pub scale: i32,
    /// The size in squares to stretch the sprite to before it is turned, or `None` for its own.
    pub size: Option<Size>,
    /// How far the sprite is turned clockwise. Unturned, it faces south.
    pub degrees: i32,
    /// The material of the sprite's cloth, if it has any.
    pub accent: Material,
}

impl SpritePose {
    /// Returns the pose of a sprite that is neither turned nor stretched.
    pub fn upright(scale: i32) -> Self {
        Self {
            scale,
            size: None,
            degrees: 0,
            accent: DEFAULT_ACCENT,
        }
    }

    /// Returns this pose with its angle set so that the sprite faces a direction.
    pub fn facing(self, facing: Direction) -> Self {
        let degrees = degrees_facing(facing);
        Self { degrees, ..self }
    }
}
