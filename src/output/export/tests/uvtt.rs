//! An exported scene agrees with its dungeon and with its own picture.

use base64::Engine;
use proptest::prelude::*;
use serde_json::Value;
use strum::VariantArray;

use super::order;
use crate::generate::DungeonRequest;
use crate::model::dungeon::{DoorKind, Layout, Tile};
use crate::model::run::Run;
use crate::output::export::{Format, Order, export};
use crate::testing::{CONTENT, cases, in_layout, made, make, requests};
use crate::util::geometry::{Grid, Point, Rect, Square, point, size, square};

/// A scene's walls and doors as segments, and its picture's lightness.
struct Scene {
    json: Value,
    walls: Vec<[Point; 2]>,
    doors: Vec<[Point; 2]>,
    lightness: Vec<u8>,
    width: usize,
    scale: f32,
}

fn points(line: &Value) -> Vec<Point> {
    let read = |at: &Value| {
        point(
            at["x"].as_f64().unwrap() as f32,
            at["y"].as_f64().unwrap() as f32,
        )
    };
    line.as_array().unwrap().iter().map(read).collect()
}

impl Scene {
    fn read(bytes: &[u8]) -> Self {
        let json: Value = serde_json::from_slice(bytes).unwrap();
        let lines = json["line_of_sight"].as_array().unwrap().iter().map(points);
        let walls = lines
            .flat_map(|line| {
                line.windows(2)
                    .map(|pair| [pair[0], pair[1]])
                    .collect::<Vec<_>>()
            })
            .collect();
        let doors = json["portals"]
            .as_array()
            .unwrap()
            .iter()
            .map(|portal| points(&portal["bounds"]).try_into().unwrap())
            .collect();
        let png = base64::engine::general_purpose::STANDARD
            .decode(json["image"].as_str().unwrap())
            .unwrap();
        let mut reader = png::Decoder::new(std::io::Cursor::new(png))
            .read_info()
            .unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut pixels).unwrap();
        let palette = reader.info().palette.clone().unwrap();
        let resolution = &json["resolution"];
        let scale = resolution["pixels_per_grid"].as_u64().unwrap();
        assert_eq!(
            [frame.width, frame.height].map(u64::from),
            ["x", "y"].map(|axis| resolution["map_size"][axis].as_u64().unwrap() * scale)
        );
        let lightness = pixels
            .iter()
            .map(|&index| palette[3 * usize::from(index)])
            .collect();
        Self {
            json,
            walls,
            doors,
            lightness,
            width: frame.width as usize,
            scale: scale as f32,
        }
    }

    fn is_inked(&self, Point { x, y }: Point) -> bool {
        self.lightness[(y * self.scale) as usize * self.width + (x * self.scale) as usize] < 80
    }

    /// A grid of tenths of a square that is true wherever no segment passes.
    fn clear_of(&self, segments: &[[Point; 2]]) -> Grid<bool> {
        let side =
            |axis: &str| 10 * self.json["resolution"]["map_size"][axis].as_i64().unwrap() as i32;
        let mut clear = Grid::of(
            &Rect::new(square(0, 0), size(side("x"), side("y")))
                .squares()
                .collect::<Vec<_>>(),
        );
        for &[from, to] in segments {
            let steps = (from.distance(to) * 40.0) as usize + 1;
            (0..=steps).for_each(|step| {
                clear.set(tenth(from.lerp(to, step as f32 / steps as f32)), false)
            });
        }
        clear
    }
}

fn tenth(Point { x, y }: Point) -> Square {
    square((x * 10.0).round() as i32, (y * 10.0).round() as i32)
}

#[test]
fn exported_walls_and_doors_enclose_the_floor_and_sit_on_the_walls_in_the_picture() {
    for (&layout, seed) in Layout::VARIANTS
        .iter()
        .flat_map(|layout| [(layout, 1), (layout, 2)])
    {
        let dungeon = make(
            seed,
            DungeonRequest {
                rooms: Some(9),
                ..in_layout(layout)
            },
        );
        let floor = &dungeon.floors[0];
        let files = export(&CONTENT, &dungeon, &Run::default(), &order(Format::Uvtt))
            .unwrap()
            .files;
        let scene = Scene::read(&files[0].bytes);
        let grid = format!(
            "-{}x{}.png",
            scene.json["resolution"]["map_size"]["x"], scene.json["resolution"]["map_size"]["y"]
        );
        assert!(files[1].name.ends_with(&grid));
        let lights = dungeon
            .rooms()
            .flat_map(|room| &room.furniture)
            .filter(|piece| piece.light.is_some());
        assert_eq!(
            scene.json["lights"].as_array().unwrap().len(),
            lights.count()
        );

        // The generator leaves the same margin as the export does, so their squares agree.
        let mut unreached = scene.clear_of(&scene.walls);
        unreached.drain_from([square(0, 0)]);
        let squares = floor
            .rooms
            .iter()
            .flat_map(|room| &room.squares)
            .chain(floor.passages.iter().flat_map(|passage| &passage.squares));
        let leaks = squares
            .filter(|at| floor.door_at(**at).is_none() && !unreached.get(tenth(at.centre())));
        assert_eq!(leaks.min(), None, "{layout} {seed}");

        // With every door shut, no walk gets from one side of a door's square to the other.
        let shut = scene.clear_of(&[scene.walls.clone(), scene.doors.clone()].concat());
        for door in floor
            .doors
            .iter()
            .filter(|door| door.kind != DoorKind::Arch)
        {
            let near = Rect::new(tenth(door.at.corner()), size(11, 11))
                .grown(6)
                .squares()
                .filter(|&at| shut.get(at));
            let sides: Vec<Square> = door
                .at
                .neighbours()
                .into_iter()
                .filter(|at| floor.tile(*at) == Tile::Floor)
                .collect();
            let walked = Grid::of(&near.collect::<Vec<_>>()).drain_from([tenth(sides[0].centre())]);
            assert!(
                !walked.is_empty() && !walked.contains(&tenth(sides[1].centre())),
                "{layout} {seed}: the door at {}",
                door.at
            );
        }

        let is_pillar = |at: Point| {
            dungeon
                .rooms()
                .flat_map(|room| &room.furniture)
                .any(|piece| piece.tall && piece.centre().distance(at) < 0.5)
        };
        let is_way_in = |at: Point| {
            let mut tops = floor
                .stairs
                .iter()
                .filter_map(|stairs| Some(stairs.rect().beyond(stairs.toward?)));
            tops.any(|top| top.centre().distance(at) < 2.1)
        };
        // In a cave its doorway is cut square as far as the next squares, where the picture shows rock.
        let is_secret_jamb = |at: Point| {
            floor
                .doors
                .iter()
                .any(|door| door.kind == DoorKind::Secret && door.at.centre().distance(at) < 1.6)
        };
        let middles = scene.walls.iter().map(|&[from, to]| from.lerp(to, 0.5));
        let astray: Vec<Point> = middles
            .filter(|&at| {
                !is_pillar(at) && !is_way_in(at) && !is_secret_jamb(at) && !scene.is_inked(at)
            })
            .collect();
        assert_eq!(astray, [Point::ZERO; 0], "{layout} {seed}");
        assert!(
            scene
                .doors
                .iter()
                .flatten()
                .all(|&jamb| scene.is_inked(jamb) || is_secret_jamb(jamb)),
            "{layout} {seed}"
        );
    }
}

/// Foundry's importer drops each inner point that begins a segment shorter than this, in squares.
const SHORTEST_IMPORTED: f32 = 0.3;

fn distance_to(at: Point, [from, to]: [Point; 2]) -> f32 {
    let along =
        ((at - from).dot(to - from) / from.distance_squared(to).max(f32::EPSILON)).clamp(0.0, 1.0);
    at.distance(from.lerp(to, along))
}

proptest! {
    #![proptest_config(cases(6))]

    #[test]
    fn an_importer_thins_no_wall_and_every_door_reaches_one(request in requests(10)) {
        for layout in Layout::VARIANTS {
            let dungeon = made(&DungeonRequest { layout: Some(layout.to_string()), floors: Some(1), ..request.clone() });
            let small = Order { size_limit: 300_000, ..order(Format::Uvtt) };
            let scene = Scene::read(&export(&CONTENT, &dungeon, &Run::default(), &small).unwrap().files[0].bytes);
            for line in scene.json["line_of_sight"].as_array().unwrap().iter().map(points) {
                let inner = &line[1..line.len() - 1];
                prop_assert!(inner.windows(2).all(|pair| pair[0].distance(pair[1]) >= SHORTEST_IMPORTED), "{layout}");
            }
            for &jamb in scene.doors.iter().flatten() {
                let meets_wall = scene.walls.iter().any(|&wall| distance_to(jamb, wall) < 0.01);
                let meets_other_leaf = scene.doors.iter().flatten().filter(|&&other| other == jamb).count() == 2;
                prop_assert!(meets_wall || meets_other_leaf, "{layout}: {jamb}");
            }
        }
    }
}
