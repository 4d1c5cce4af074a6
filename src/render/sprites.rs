//! The sprites by name, each drawn once for each pose and kept.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::cache::Cache;
use super::palette::Material;
use super::raster;
use super::shape::{Fill, Sprite};
use super::stamp::Stamp;
use crate::content;
use crate::geometry::{Direction, Size};

pub static FURNITURE: LazyLock<BTreeMap<String, Sprite>> = LazyLock::new(|| content::load_merged("sprites"));
pub static MARKERS: LazyLock<BTreeMap<String, Sprite>> = LazyLock::new(|| content::load("markers.toml"));
static STAMPS: Cache<(usize, Pose), Stamp> = Cache::new(24 << 20);

/// One way of drawing a sprite. Its stamp is centred on the point that it is stamped at.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pose {
    /// Pixels to a square of the sprite.
    pub scale: i32,
    /// What to stretch it to, before turning; its own size if none.
    pub size: Option<Size>,
    /// Clockwise from facing south.
    pub degrees: i32,
    pub accent: Material,
}

impl Pose {
    pub fn upright(scale: i32) -> Self {
        Self { scale, size: None, degrees: 0, accent: Material::Red }
    }

    pub fn facing(self, facing: Direction) -> Self {
        Self { degrees: 90 * facing.opposite() as i32, ..self }
    }
}

pub fn furniture(kind: &str, pose: Pose) -> Arc<Stamp> {
    stamp(furniture_sprite(kind), pose)
}

pub fn marker(name: &str, pose: Pose) -> Arc<Stamp> {
    stamp(&MARKERS[name], pose)
}

pub fn is_drawn(kind: &str, pose: Pose) -> bool {
    STAMPS.holds(&key(furniture_sprite(kind), pose))
}

fn furniture_sprite(kind: &str) -> &'static Sprite {
    FURNITURE.get(kind).unwrap_or_else(|| &FURNITURE["unknown"])
}

/// Poses that look the same share a key.
fn key(sprite: &'static Sprite, pose: Pose) -> (usize, Pose) {
    let has_accent = sprite.shapes.iter().any(|shape| shape.fill == Some(Fill::Accent));
    let accent = if has_accent { pose.accent } else { Material::Red };
    (std::ptr::from_ref(sprite).addr(), Pose { degrees: pose.degrees.rem_euclid(360), accent, ..pose })
}

fn stamp(sprite: &'static Sprite, pose: Pose) -> Arc<Stamp> {
    let key = key(sprite, pose);
    STAMPS.get(key, || raster::draw(sprite, key.1))
}
