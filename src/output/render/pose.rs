//! How a sprite is to be drawn.

use crate::content::Material;
use crate::util::geometry::{Direction, Size};

/// A sprite's stamp is centred on the point that it is stamped at.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct SpritePose {
    /// Pixels to a square of the sprite.
    pub scale: i32,
    /// What to stretch it to, before turning; its own size if none.
    pub size: Option<Size>,
    /// Clockwise from facing south.
    pub degrees: i32,
    pub accent: Material,
}

impl SpritePose {
    pub fn upright(scale: i32) -> Self {
        Self {
            scale,
            size: None,
            degrees: 0,
            accent: Material::Red,
        }
    }

    pub fn facing(self, facing: Direction) -> Self {
        Self {
            degrees: 90 * facing.opposite() as i32,
            ..self
        }
    }
}
