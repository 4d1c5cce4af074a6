use base64::Engine;
use proptest::prelude::*;
use serde_json::{Value, json};
use strum::VariantArray;

use super::*;
use crate::dungeon::{DoorKind, Layout};
use crate::generate::{Request, restock};
use crate::geometry::{Grid, Point, Rect, Square, size, square};
use crate::outline;
use crate::testing::{cases, half_played, in_layout, make, requests};

fn order(format: Format) -> Order {
    Order {
        format,
        style: Style::Print,
        audience: Audience::Gm,
        floor: None,
        size_limit: usize::MAX,
        stem: "test".into(),
    }
}

fn small() -> Dungeon {
    half_played(&Request { seed: Some("small".into()), rooms: Some(4), floors: Some(2), ..Request::default() }, 1)
}

/// A scene's walls and doors as segments, and its picture's lightness.
struct Scene {
    json: Value,
    walls: Vec<[Point; 2]>,
    doors: Vec<[Point; 2]>,
    lightness: Vec<u8>,
    width: usize,
    scale: f32,
}

impl Scene {
    fn read(bytes: &[u8]) -> Self {
        let json: Value = serde_json::from_slice(bytes).unwrap();
        let points = |line: &Value| -> Vec<Point> {
            line.as_array()
                .unwrap()
                .iter()
                .map(|point| ["x", "y"].map(|axis| point[axis].as_f64().unwrap() as f32))
                .collect()
        };
        let lines = json["line_of_sight"].as_array().unwrap().iter().map(points);
        let walls = lines.flat_map(|line| line.windows(2).map(|pair| [pair[0], pair[1]]).collect::<Vec<_>>()).collect();
        let doors = json["portals"]
            .as_array()
            .unwrap()
            .iter()
            .map(|portal| points(&portal["bounds"]).try_into().unwrap())
            .collect();
        let png = base64::engine::general_purpose::STANDARD.decode(json["image"].as_str().unwrap()).unwrap();
        let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut pixels).unwrap();
        let palette = reader.info().palette.clone().unwrap();
        let resolution = &json["resolution"];
        let scale = resolution["pixels_per_grid"].as_u64().unwrap();
        assert_eq!(
            [frame.width, frame.height].map(u64::from),
            ["x", "y"].map(|axis| resolution["map_size"][axis].as_u64().unwrap() * scale)
        );
        let lightness = pixels.iter().map(|&index| palette[3 * usize::from(index)]).collect();
        Self { json, walls, doors, lightness, width: frame.width as usize, scale: scale as f32 }
    }

    fn is_inked(&self, [x, y]: Point) -> bool {
        self.lightness[(y * self.scale) as usize * self.width + (x * self.scale) as usize] < 80
    }

    /// A grid of tenths of a square that is true wherever no segment passes.
    fn clear_of(&self, segments: &[[Point; 2]]) -> Grid<bool> {
        let side = |axis: &str| 10 * self.json["resolution"]["map_size"][axis].as_i64().unwrap() as i32;
        let mut clear = Grid::of(&Rect::new(square(0, 0), size(side("x"), side("y"))).squares().collect::<Vec<_>>());
        for &[from, to] in segments {
            let steps = (outline::distance(from, to) * 40.0) as usize + 1;
            (0..=steps)
                .for_each(|step| clear.set(tenth(outline::between(from, to, step as f32 / steps as f32)), false));
        }
        clear
    }
}

fn tenth([x, y]: Point) -> Square {
    square((x * 10.0).round() as i32, (y * 10.0).round() as i32)
}

#[test]
fn exported_walls_and_doors_enclose_the_floor_and_sit_on_the_walls_in_the_picture() {
    for (&layout, seed) in Layout::VARIANTS.iter().flat_map(|layout| [(layout, 1), (layout, 2)]) {
        let dungeon = make(seed, Request { rooms: Some(9), ..in_layout(layout) });
        let floor = &dungeon.floors[0];
        let files = export(&dungeon, &order(Format::Uvtt)).unwrap().files;
        let scene = Scene::read(&files[0].bytes);
        let grid =
            format!("-{}x{}.png", scene.json["resolution"]["map_size"]["x"], scene.json["resolution"]["map_size"]["y"]);
        assert!(files[1].name.ends_with(&grid));
        let lights = dungeon.rooms().flat_map(|room| &room.furniture).filter(|piece| piece.light.is_some());
        assert_eq!(scene.json["lights"].as_array().unwrap().len(), lights.count());

        // The generator leaves the same margin as the export does, so their squares agree.
        let mut unreached = scene.clear_of(&scene.walls);
        unreached.drain_from([square(0, 0)]);
        let squares = floor
            .rooms
            .iter()
            .flat_map(|room| &room.squares)
            .chain(floor.passages.iter().flat_map(|passage| &passage.squares));
        let leaks = squares.filter(|at| floor.door_at(**at).is_none() && !unreached.get(tenth(at.centre())));
        assert_eq!(leaks.min(), None, "{layout} {seed}");

        // With every door shut, no walk gets from one side of a door's square to the other.
        let shut = scene.clear_of(&[scene.walls.clone(), scene.doors.clone()].concat());
        for door in floor.doors.iter().filter(|door| door.kind != DoorKind::Arch) {
            let near = Rect::new(tenth(door.at.corner()), size(11, 11)).grown(6).squares().filter(|&at| shut.get(at));
            let sides: Vec<Square> = door
                .at
                .neighbours()
                .into_iter()
                .filter(|at| floor.tiles[at.y as usize].as_bytes()[at.x as usize] == b'.')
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
                .any(|piece| piece.tall && outline::distance(piece.centre(), at) < 0.5)
        };
        let is_way_in =
            |at: Point| floor.stairs[0].toward.is_some() && outline::distance(floor.entrance.centre(), at) < 2.1;
        let middles = scene.walls.iter().map(|&[from, to]| outline::between(from, to, 0.5));
        let astray: Vec<Point> =
            middles.filter(|&at| !is_pillar(at) && !is_way_in(at) && !scene.is_inked(at)).collect();
        assert_eq!(astray, [[0.0; 2]; 0], "{layout} {seed}");
        assert!(scene.doors.iter().flatten().all(|&jamb| scene.is_inked(jamb)), "{layout} {seed}");
    }
}

#[test]
fn a_file_over_the_limit_is_scaled_down_with_a_word() {
    let dungeon = small();
    for format in [Format::Png, Format::Uvtt, Format::Pdf] {
        let full = export(&dungeon, &order(format)).unwrap().files[0].bytes.len();
        let shrunk = export(&dungeon, &Order { size_limit: full * 2 / 3, ..order(format) }).unwrap();
        assert!(shrunk.files.iter().all(|file| file.bytes.len() <= full * 2 / 3), "{format}");
        assert!(shrunk.remarks[0].contains("scaled down"));
    }
    let packed = export(&dungeon, &Order { size_limit: 20_000, ..order(Format::Json) }).unwrap();
    assert!(
        packed.files[0].name == "test.json.gz" && packed.files[0].bytes.len() <= 20_000 && packed.remarks.len() == 1
    );
}

#[test]
fn markdown_carries_edits_and_notes_as_text() {
    let mut dungeon = small();
    dungeon.name = "<b>[x](y)</b> #tag".into();
    dungeon.room_mut(2).unwrap().description = "# One\n1. two".into();
    let files = export(&dungeon, &order(Format::Markdown)).unwrap().files;
    let key = String::from_utf8(files[0].bytes.clone()).unwrap();
    for expected in [
        "# \\<b\\>\\[x\\](y)\\</b\\> \\#tag\n",
        "> \\# One\n> 1\\. two\n",
        "- A \\*note\\* on room 1.\n- À suivre.\n",
        "(test-floor-2.png)",
    ] {
        assert!(key.contains(expected), "{expected}");
    }
    assert_eq!(files[2].name, "test-floor-2.png");
}

#[test]
fn a_file_saved_again_by_an_editor_reads_the_same() {
    let dungeon = small();
    let mut json: Value = serde_json::from_str(&dungeon.to_json()).unwrap();
    json["added by another tool"] = json!({ "nested": [1, null] });
    let pretty = format!("\u{FEFF}{json:#}\n").replace('\n', "\r\n");
    let utf16: Vec<u8> = pretty.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [pretty.into_bytes(), utf16] {
        assert_eq!(import(&bytes).unwrap(), dungeon);
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let sound = small().to_json();
    let changed = |pointer: &str, value: Value| {
        let mut json: Value = serde_json::from_str(&sound).unwrap();
        *json.pointer_mut(pointer).unwrap() = value;
        json.to_string().into_bytes()
    };
    for (bytes, cause) in [
        (sound.as_bytes()[..900].to_vec(), "cut short"),
        (b"\x89PNG\r\n".to_vec(), "not JSON"),
        (br#"{"format": 0.3, "portals": []}"#.to_vec(), "not a Lairwright dungeon"),
        (changed("/format", json!(2)), "format 2"),
        (vec![b' '; crate::dungeon::MAX_FILE_BYTES + 1], "larger than 16 MB"),
        (format!("{{\"format\":1,\"x\":{}", "[".repeat(100_000)).into_bytes(), "nested"),
        (changed("/floors/0/rooms/1/squares/0", json!([900, 4])), "room 2 is off the map"),
        (changed("/floors/0/rooms/0/furniture/0/size", json!([3000, 3000])), "1 to 64 squares"),
        (changed("/floors/0/rooms/1/number", json!(1)), "room 2 is numbered 1"),
    ] {
        let refusal = import(&bytes).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

/// Walks down the file by `path`, and spoils what it finds.
fn mutate(json: &mut Value, path: &[prop::sample::Index], how: u8) {
    match (json, path) {
        (Value::Object(fields), [step, rest @ ..]) if !fields.is_empty() => {
            let key = fields.keys().nth(step.index(fields.len())).unwrap().clone();
            // Most of a file is its floors and their rooms.
            let key = ["floors", "rooms"]
                .into_iter()
                .find(|main| fields.get(*main).is_some_and(Value::is_array) && step.index(7) % 3 != 0)
                .map_or(key, str::to_owned);
            if rest.is_empty() && how.is_multiple_of(2) {
                drop(fields.remove(&key))
            } else {
                mutate(&mut fields[&key], rest, how)
            }
        }
        (Value::Array(items), [step, rest @ ..]) if !items.is_empty() => {
            let index = step.index(items.len());
            mutate(&mut items[index], rest, how);
        }
        (Value::Array(items), _) if how.is_multiple_of(2) => items.extend_from_within(..),
        (Value::Array(items), _) => items.truncate(usize::from(how % 3)),
        (Value::String(text), _) => {
            *text = ["", "\n", "*_`<@1>", "龍", "Tarrasque", "pillar"][usize::from(how % 6)]
                .repeat(1 + usize::from(how / 128) * 9)
        }
        (Value::Bool(flag), _) => *flag = !*flag,
        (other, _) => *other = json!([0, 1, 3, -1, 255, 32767, other.as_i64().unwrap_or(0) + 1][usize::from(how % 7)]),
    }
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn a_round_trip_loses_nothing(request in requests(12), salt: u32) {
        let mut dungeon = half_played(&request, salt);
        restock(&mut dungeon, 2, None);
        prop_assert_eq!(import(&export(&dungeon, &order(Format::Json)).unwrap().files[0].bytes).unwrap(), dungeon);
    }
}

#[test]
fn whatever_mutated_file_is_accepted_can_be_shown_restocked_and_exported() {
    let played = |&layout: &Layout| {
        half_played(&Request { seed: Some("mutant".into()), rooms: Some(3), ..in_layout(layout) }, 3)
    };
    let originals: Vec<Value> =
        Layout::VARIANTS.iter().map(played).chain([small()]).map(|dungeon| json!(dungeon)).collect();
    let accepted = std::cell::Cell::new(0_usize);
    let mutations =
        prop::collection::vec((prop::collection::vec(any::<prop::sample::Index>(), 1..9), any::<u8>()), 1..3);
    proptest!(cases(900), |(original in 0..originals.len(), mutations in mutations)| {
        let mut json = originals[original].clone();
        mutations.iter().for_each(|(path, how)| mutate(&mut json, path, *how));
        let Ok(mut dungeon) = import(json.to_string().as_bytes()) else { return Ok(()) };
        let nth = accepted.replace(accepted.get() + 1);
        let tiny = Budget { scale: 12, megapixels: 1.0 };
        for view in [View::for_gm(&dungeon), View::for_players(&dungeon)] {
            view.floors.iter().for_each(|floor| _ = render::map(&view, floor, tiny));
            view.rooms().for_each(|room| _ = (render::closeup(&view, room, tiny), Card::for_players(&view, room)));
        }
        for number in 1..=dungeon.room_count() as u16 {
            _ = (dungeon.parts(number), Card::for_gm(&dungeon, dungeon.room(number).unwrap()));
            prop_assert!(restock(&mut dungeon, number, None).is_some());
        }
        // The slower formats take turns.
        if let Some(&format) = Format::VARIANTS.get(nth % 25) {
            prop_assert!(!export(&dungeon, &order(format)).unwrap().files.is_empty());
        }
    });
    assert!((150..800).contains(&accepted.get()), "{} accepted", accepted.get());
}
