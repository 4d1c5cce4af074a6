//! Universal VTT, format 0.3: a plain picture with its walls, doors and lights.

use base64::Engine;
use serde_json::{Value, json};

use super::{Document, Export, File};
use crate::dungeon::{DoorKind, LightKind};
use crate::geometry::{Point, Rect, outline};
use crate::render::{self, Budget, Walls};
use crate::rules::FEET_PER_SQUARE;
use crate::view::FloorView;

/// Owlbear Rodeo reads a grid from a picture's name only if both sides are at least this.
const LEAST_SIDE: i32 = 11;
/// Roll20's limit for a free account.
const MOST_BYTES: usize = 10_000_000;

pub fn write(document: &Document, export: &mut Export) {
    for floor in document.floors() {
        write_floor(document, floor, export);
    }
}

fn write_floor(document: &Document, floor: &FloorView, export: &mut Export) {
    let floor = &as_players_meet_it(floor, document.secrets.is_none());
    let bounds = floor.bounds().grown(2);
    let bounds = Rect { w: bounds.w.max(LEAST_SIDE), h: bounds.h.max(LEAST_SIDE), ..bounds };
    let mut scene = scene(floor, &Walls::of(floor, document.view.is_natural), bounds);

    // Base64 makes the picture a third larger inside the file.
    let spare = document.order.size_limit.saturating_sub(scene.to_string().len() + 100);
    let draw = |budget| render::battlemap(&document.view, floor, bounds, budget);
    let picture = Budget::TABLETOP.png_within((spare / 4 * 3).min(MOST_BYTES), document.order.style, draw);
    scene["resolution"]["pixels_per_grid"] = picture.scale.into();
    let name = format!("{}-{}x{}", document.floor_stem(floor), bounds.w, bounds.h);
    let without_picture = scene.to_string().into_bytes();
    scene["image"] = base64::engine::general_purpose::STANDARD.encode(&picture.bytes).into();

    export.remark_on_scale(&format!("{name}.uvtt"), &picture);
    export.add(format!("{name}.uvtt"), scene.to_string().into_bytes());
    let description = Some(format!("A plain battle map, {} by {} squares.", bounds.w, bounds.h));
    export.files.push(File { name: format!("{name}.png"), bytes: picture.bytes, description });
    export.add(format!("{name}-roll20.txt"), without_picture);
}

/// Everyone at a virtual table sees the picture, so it must not tell a locked door from another.
fn as_players_meet_it(floor: &FloorView, secrets_are_found: bool) -> FloorView {
    let mut floor = floor.clone();
    for door in floor.passages.iter_mut().flat_map(|passage| &mut passage.doors) {
        if matches!(door.kind, DoorKind::Locked | DoorKind::Stuck) || door.kind == DoorKind::Secret && secrets_are_found
        {
            door.kind = DoorKind::Door;
        }
    }
    floor
}

fn scene(floor: &FloorView, walls: &Walls, bounds: Rect) -> Value {
    let point = |Point { x, y }: Point| {
        let thousandths = |value: f32| (f64::from(value) * 1000.0).round() / 1000.0;
        json!({ "x": thousandths(x - bounds.x as f32), "y": thousandths(y - bounds.y as f32) })
    };
    let closed = |ring: &[Point]| ring.iter().chain(ring.first()).copied().map(point).collect::<Value>();
    let furniture = || floor.rooms.iter().flat_map(|room| &room.furniture);

    // Importers disagree about objects, so pillars go in with the walls.
    let pillars = furniture().filter(|piece| piece.tall && piece.size.area() == 1);
    let pillars = pillars.map(|piece| closed(&outline::arc(piece.centre(), 0.4, 0.0625, 1.0, 8).collect::<Vec<_>>()));
    // The format has no secret doors: each is a wall of its own, for the GM to delete or convert.
    let secret = walls.secret.iter().map(|ends| ends.map(point).into_iter().collect::<Value>());
    let line_of_sight: Vec<Value> = walls.rings.iter().map(|ring| closed(ring)).chain(secret).chain(pillars).collect();

    let doors = floor.doors().filter(|door| matches!(door.kind, DoorKind::Door | DoorKind::Portcullis));
    let portals = doors.map(|door| {
        json!({
            "position": point(door.at.centre()),
            "bounds": door.span().map(point),
            "rotation": if door.vertical { 0.0 } else { std::f64::consts::FRAC_PI_2 },
            "closed": true,
            "freestanding": false,
        })
    });
    let lights = furniture().filter_map(|piece| {
        let light = piece.light?;
        Some(json!({
            "position": point(piece.centre()),
            // Dim light reaches as far again as bright.
            "range": 2 * i32::from(light.feet) / FEET_PER_SQUARE,
            "intensity": 1,
            "color": if light.kind == LightKind::Glow { "ffa9c4f5" } else { "ffeccd8b" },
            "shadows": true,
        }))
    });
    json!({
        "format": 0.3,
        "resolution": { "map_origin": { "x": 0, "y": 0 }, "map_size": { "x": bounds.w, "y": bounds.h } },
        "line_of_sight": line_of_sight,
        "objects_line_of_sight": [],
        "portals": portals.collect::<Value>(),
        "environment": { "baked_lighting": false, "ambient_light": "ffffffff" },
        "lights": lights.collect::<Value>(),
    })
}
