//! The sprites by name, each drawn once for each pose and kept.

use std::sync::Arc;

use glam::Vec2Swizzles;

use super::cache::Cache;
use super::pose::SpritePose;
use super::raster::{self, Figure};
use super::stamp::Stamp;
use crate::content::{Art, Material, Sprite};
use crate::util::geometry::Point;

static STAMPS: Cache<(u32, SpritePose), Stamp> = Cache::new(24 << 20);
/// Each serves all four quarter turns.
static FIGURES: Cache<(u32, SpritePose), Figure> = Cache::new(8 << 20);

pub fn furniture(art: &Art, kind: &str, pose: SpritePose) -> Arc<Stamp> {
    let sprite = furniture_sprite(art, kind);
    let Some(by) = odd_stretch(sprite, pose) else {
        return stamp(sprite, pose);
    };
    // A file may hold thousands of odd sizes, and drawing each afresh would take many seconds.
    let quarters = (pose.degrees as f32 / 90.0).round() as i32;
    let usual = stamp(
        sprite,
        SpritePose {
            size: None,
            degrees: 90 * quarters,
            ..pose
        },
    );
    Arc::new(usual.stretched(if quarters % 2 == 0 { by } else { by.yx() }))
}

/// How far it is stretched, if that is to a size that the generator would not give it.
fn odd_stretch(sprite: &Sprite, pose: SpritePose) -> Option<Point> {
    let by = pose.size?.vector() / sprite.size;
    let is_usual = if sprite.tiled {
        by.x == 1.0
    } else {
        by == Point::ONE
    };
    (!is_usual).then_some(by)
}

pub fn marker(art: &Art, name: &str, pose: SpritePose) -> Arc<Stamp> {
    stamp(&art.markers[name], pose)
}

/// Whether it would be quick to have.
pub fn is_drawn(art: &Art, kind: &str, pose: SpritePose) -> bool {
    let sprite = furniture_sprite(art, kind);
    odd_stretch(sprite, pose).is_some() || STAMPS.holds(&key(sprite, pose))
}

fn furniture_sprite<'a>(art: &'a Art, kind: &str) -> &'a Sprite {
    art.furniture
        .get(kind)
        .unwrap_or_else(|| &art.furniture["unknown"])
}

/// Poses that look the same share a key.
fn key(sprite: &Sprite, pose: SpritePose) -> (u32, SpritePose) {
    let accent = if sprite.has_cloth() {
        pose.accent
    } else {
        Material::Red
    };
    (
        sprite.serial,
        SpritePose {
            degrees: pose.degrees.rem_euclid(360),
            accent,
            ..pose
        },
    )
}

fn stamp(sprite: &Sprite, pose: SpritePose) -> Arc<Stamp> {
    let (serial, pose) = key(sprite, pose);
    STAMPS.get(&(serial, pose), || {
        let unturned = SpritePose {
            degrees: pose.degrees % 90,
            ..pose
        };
        FIGURES
            .get(&(serial, unturned), || raster::draw(sprite, unturned))
            .stamp(sprite, pose.scale, pose.degrees / 90)
    })
}
