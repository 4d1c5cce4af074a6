//! Universal VTT, format 0.3, and the pictures that go with it.

use base64::Engine;
use serde_json::{Value, json};

use super::tabletop::{self, Tabletop};
use super::{Document, Export, ExportFile};
use crate::model::dungeon::DoorKind;
use crate::model::rules::FEET_PER_SQUARE;
use crate::model::run::Run;
use crate::output::render::{self, Budget};
use crate::util::geometry::{Point, outline};

/// Foundry's importer drops a point that begins a segment under 0.3 squares, unless that is its line's first or last.
const SHORTEST_KEPT: f32 = 0.305;
/// For the fields that are added with the picture.
const SPARE_BYTES: usize = 100;

pub fn write(document: &Document, export: &mut Export) {
    let unsearched = document.after(Run::without_secret_doors);
    for floor in document.floors() {
        let table = Tabletop::new(document, floor);
        let mut scene = scene(&table);
        let picture = table.picture(scene.to_string().len() + SPARE_BYTES);
        scene["resolution"]["pixels_per_grid"] = picture.scale.into();
        let without_picture = scene.to_string().into_bytes();
        scene["image"] = base64::engine::general_purpose::STANDARD
            .encode(&picture.bytes)
            .into();

        // Owlbear Rodeo reads the grid from the end of a name.
        let (bounds, budget) = (
            table.bounds,
            Budget {
                scale: picture.scale,
                ..Budget::TABLETOP
            },
        );
        let name = |which: &str| {
            format!(
                "{}{which}-{}x{}",
                document.floor_stem(floor),
                bounds.w,
                bounds.h
            )
        };
        let png = |which: &str, what: &str, bytes| ExportFile {
            name: format!("{}.png", name(which)),
            bytes,
            description: Some(format!("{what}, {} by {} squares.", bounds.w, bounds.h)),
        };
        export.remark_on_scale(&format!("{}.uvtt", name("")), &picture);
        export.add(format!("{}.uvtt", name("")), scene.to_string().into_bytes());
        export
            .files
            .push(png("", "A plain battle map", picture.bytes));
        export.add(format!("{}-roll20.txt", name("")), without_picture);
        if document.secrets.is_some() {
            let style = document.order.style;
            if let Some(plain) = unsearched
                .floor(floor.number)
                .filter(|_| !table.walls.secret.is_empty())
            {
                let bytes = render::battlemap(&unsearched, plain, bounds, budget).png(style);
                export.files.push(png(
                    "-no-secrets",
                    "The battle map without what secret doors hide",
                    bytes,
                ));
            }
            let bytes = render::overlay(&document.view, floor, bounds, budget).png(style);
            export.files.push(png(
                "-gm",
                "The GM's marks, to lay over the battle map",
                bytes,
            ));
        }
    }
}

/// A closed loop as lines that the importer leaves whole. It would add walls where one line ends at the start of
/// another, so they come in pairs that run opposite ways.
fn unthinnable(ring: &[Point]) -> Vec<Vec<Point>> {
    let (mut lines, mut is_ended): (Vec<Vec<Point>>, bool) = (Vec::new(), true);
    for [from, to] in outline::sides(ring) {
        match lines.last_mut().filter(|_| !is_ended) {
            Some(line) => {
                line.push(to);
                is_ended = from.distance(to) < SHORTEST_KEPT;
            }
            None => {
                lines.push(vec![from, to]);
                is_ended = false;
            }
        }
    }
    if lines.len() > 1 && lines.len() % 2 == 1 {
        let first = lines[0][..2].to_vec();
        lines[0].remove(0);
        lines.insert(0, first);
    }
    lines
        .iter_mut()
        .skip(1)
        .step_by(2)
        .for_each(|line| line.reverse());
    lines
}

fn scene(table: &Tabletop) -> Value {
    let point = |at: Point| {
        let [x, y] = table
            .place(at)
            .to_array()
            .map(|value| (f64::from(value) * 1000.0).round() / 1000.0);
        json!({ "x": x, "y": y })
    };
    // Importers disagree about objects, so pillars go in with the walls. The format has no secret doors: each is a wall
    // of its own, for the GM to delete or convert.
    let lines = table
        .rings()
        .flat_map(|ring| unthinnable(&ring))
        .chain(table.walls.secret.iter().map(|ends| ends.to_vec()));
    let doors = table
        .as_met
        .doors()
        .filter(|door| matches!(door.kind, DoorKind::Door | DoorKind::Portcullis));
    let portals = doors.map(|door| {
        json!({
            "position": point(door.at.centre()),
            "bounds": door.span().map(point),
            "rotation": if door.vertical { 0.0 } else { std::f64::consts::FRAC_PI_2 },
            "closed": true,
            "freestanding": false,
        })
    });
    let lights = table.lights().map(|(at, light)| {
        json!({
            "position": point(at),
            // Dim light reaches as far again as bright.
            "range": 2 * i32::from(light.feet) / FEET_PER_SQUARE,
            "intensity": 1,
            "color": format!("ff{}", tabletop::colour(light)),
            "shadows": true,
        })
    });
    json!({
        "format": 0.3,
        "resolution": { "map_origin": { "x": 0, "y": 0 }, "map_size": { "x": table.bounds.w, "y": table.bounds.h } },
        "line_of_sight": lines.map(|line| line.into_iter().map(point).collect::<Value>()).collect::<Value>(),
        "objects_line_of_sight": [],
        "portals": portals.collect::<Value>(),
        "environment": { "baked_lighting": false, "ambient_light": "ffffffff" },
        "lights": lights.collect::<Value>(),
    })
}
