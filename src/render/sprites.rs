//! The sprites by name, each drawn once for each pose and kept.

use std::sync::Arc;

use super::cache::Cache;
use super::pose::Pose;
use super::raster;
use super::stamp::Stamp;
use crate::content::{Art, Material, Sprite};

static STAMPS: Cache<(u32, Pose), Stamp> = Cache::new(24 << 20);

pub fn furniture(art: &Art, kind: &str, pose: Pose) -> Arc<Stamp> {
    stamp(furniture_sprite(art, kind), pose)
}

pub fn marker(art: &Art, name: &str, pose: Pose) -> Arc<Stamp> {
    stamp(&art.markers[name], pose)
}

pub fn is_drawn(art: &Art, kind: &str, pose: Pose) -> bool {
    STAMPS.holds(&key(furniture_sprite(art, kind), pose))
}

fn furniture_sprite<'a>(art: &'a Art, kind: &str) -> &'a Sprite {
    art.furniture.get(kind).unwrap_or_else(|| &art.furniture["unknown"])
}

/// Poses that look the same share a key.
fn key(sprite: &Sprite, pose: Pose) -> (u32, Pose) {
    let accent = if sprite.has_cloth() { pose.accent } else { Material::Red };
    (sprite.serial, Pose { degrees: pose.degrees.rem_euclid(360), accent, ..pose })
}

fn stamp(sprite: &Sprite, pose: Pose) -> Arc<Stamp> {
    let key = key(sprite, pose);
    STAMPS.get(&key, || raster::draw(sprite, key.1))
}
