//! Tests that an exported Universal VTT scene agrees with its dungeon and with its own picture.

use base64::Engine;
use proptest::prelude::*;
use serde_json::Value;
use strum::VariantArray;

use super::{exported_files, order, order_with_size_limit};
use crate::generate::DungeonRequest;
use crate::model::dungeon::{DoorKind, Floor, Layout, Tile};
use crate::model::run::Run;
use crate::output::export::Format;
use crate::testing::{cases, in_layout, made, make, requests};
use crate::util::geometry::outline::nearest_on;
use crate::util::geometry::{Grid, Point, Rect, Square, point, size, square};

/// Leaks are looked for on a fine grid, which has this many cells along the side of a square.
const CELLS_PER_SQUARE: i32 = 10;

/// A `.uvtt` file, read back as a virtual tabletop would read it.
struct UvttScene {
    /// The size of the map, in squares.
    width: i32,
    height: i32,
    /// The lines that block sight, as the file lists them.
    lines: Vec<Vec<Point>>,
    /// Each straight segment of those lines.
    walls: Vec<[Point; 2]>,
    doors: Vec<[Point; 2]>,
    light_count: usize,
    picture: UvttPicture,
}

/// The picture inside a scene, as shades of grey.
struct UvttPicture {
    lightness: Vec<u8>,
    width: usize,
    height: usize,
    pixels_per_square: usize,
}

/// Reads a JSON list of `{ "x": .., "y": .. }` objects.
fn read_points(list: &Value) -> Vec<Point> {
    let coordinate = |value: &Value| value.as_f64().unwrap() as f32;
    let points = list.as_array().unwrap().iter();
    points
        .map(|at| point(coordinate(&at["x"]), coordinate(&at["y"])))
        .collect()
}

impl UvttScene {
    /// Parses a `.uvtt` file, and asserts that its picture has the size that the file states.
    fn read(bytes: &[u8]) -> Self {
        let json: Value = serde_json::from_slice(bytes).unwrap();
        let list = |field: &str| json[field].as_array().unwrap();
        let lines: Vec<Vec<Point>> = list("line_of_sight").iter().map(read_points).collect();
        let walls = lines
            .iter()
            .flat_map(|line| line.windows(2))
            .map(|pair| [pair[0], pair[1]])
            .collect();
        let doors = list("portals")
            .iter()
            .map(|portal| read_points(&portal["bounds"]).try_into().unwrap())
            .collect();

        let map_size = &json["resolution"]["map_size"];
        let width = map_size["x"].as_i64().unwrap() as i32;
        let height = map_size["y"].as_i64().unwrap() as i32;
        let picture = UvttPicture::read(&json);
        assert_eq!(picture.width, width as usize * picture.pixels_per_square);
        assert_eq!(picture.height, height as usize * picture.pixels_per_square);
        Self {
            width,
            height,
            lines,
            walls,
            doors,
            light_count: list("lights").len(),
            picture,
        }
    }

    /// Returns a fine grid over the whole scene, which is true in each cell that none of `barriers`
    /// passes through. A flood fill of it shows what the barriers enclose.
    fn cells_clear_of(&self, barriers: &[[Point; 2]]) -> Grid<bool> {
        const SAMPLES_PER_SQUARE: f32 = 40.0;
        let extent = size(
            CELLS_PER_SQUARE * self.width,
            CELLS_PER_SQUARE * self.height,
        );
        let all_cells: Vec<Square> = Rect::new(square(0, 0), extent).squares().collect();
        let mut clear = Grid::of(&all_cells);
        for &[from, to] in barriers {
            let steps = (from.distance(to) * SAMPLES_PER_SQUARE) as usize + 1;
            for step in 0..=steps {
                let sample = from.lerp(to, step as f32 / steps as f32);
                clear.set(cell_at(sample), false);
            }
        }
        clear
    }
}

impl UvttPicture {
    /// Decodes the PNG in a scene's JSON. It is in the grey print style, so the red of a colour
    /// serves as its lightness.
    fn read(scene: &Value) -> Self {
        let png = base64::engine::general_purpose::STANDARD
            .decode(scene["image"].as_str().unwrap())
            .unwrap();
        let mut reader = png::Decoder::new(std::io::Cursor::new(png))
            .read_info()
            .unwrap();
        let mut palette_indices = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut palette_indices).unwrap();
        let rgb_palette = reader.info().palette.clone().unwrap();
        let lightness = palette_indices
            .iter()
            .map(|&index| rgb_palette[3 * usize::from(index)])
            .collect();
        Self {
            lightness,
            width: frame.width as usize,
            height: frame.height as usize,
            pixels_per_square: scene["resolution"]["pixels_per_grid"].as_u64().unwrap() as usize,
        }
    }

    /// Returns whether the picture is as dark as a wall at a point, which is given in squares.
    fn is_inked(&self, at: Point) -> bool {
        const LIGHTEST_INK: u8 = 79;
        let pixel = at * self.pixels_per_square as f32;
        self.lightness[pixel.y as usize * self.width + pixel.x as usize] <= LIGHTEST_INK
    }
}

/// Returns the cell of the fine grid that is nearest to a point, which is given in squares.
fn cell_at(at: Point) -> Square {
    let cell = (at * CELLS_PER_SQUARE as f32).round();
    square(cell.x as i32, cell.y as i32)
}

#[test]
fn exported_walls_and_doors_enclose_the_floor_and_sit_on_the_walls_in_the_picture() {
    for &layout in Layout::VARIANTS {
        for seed in [1, 2] {
            let request = DungeonRequest {
                rooms: Some(9),
                ..in_layout(layout)
            };
            let dungeon = make(seed, request);
            let files = exported_files(&dungeon, &Run::default(), &order(Format::Uvtt));
            let scene = UvttScene::read(&files[0].bytes);
            let name_ending = format!("-{}x{}.png", scene.width, scene.height);
            assert!(files[1].name.ends_with(&name_ending));

            let furniture = dungeon.rooms().flat_map(|room| &room.furniture);
            let light_count = furniture.filter(|piece| piece.light.is_some()).count();
            assert_eq!(scene.light_count, light_count);

            // The generator leaves the same margin as the export does, so their squares agree.
            let floor = &dungeon.floors[0];
            let case = format!("{layout} {seed}");
            assert_walls_enclose_floor(&scene, floor, &case);
            assert_shut_doors_block_the_way(&scene, floor, &case);
            assert_walls_and_doors_match_picture(&scene, floor, &case);
        }
    }
}

/// Asserts that a flood from outside the scene's walls reaches no square of a room or a passage.
/// A door's own square may be reached, because a secret door is walled off from both sides.
fn assert_walls_enclose_floor(scene: &UvttScene, floor: &Floor, case: &str) {
    let mut unreached = scene.cells_clear_of(&scene.walls);
    unreached.drain_from([square(0, 0)]);
    let in_rooms = floor.rooms.iter().flat_map(|room| &room.squares);
    let in_passages = floor.passages.iter().flat_map(|passage| &passage.squares);
    for &at in in_rooms.chain(in_passages) {
        let is_enclosed = unreached.get(cell_at(at.centre()));
        assert!(is_enclosed || floor.door_at(at).is_some(), "{case}: {at}");
    }
}

/// Asserts that, with every door shut, nothing gets from one side of a door's square to the other
/// through a gap beside the door.
fn assert_shut_doors_block_the_way(scene: &UvttScene, floor: &Floor, case: &str) {
    let clear = scene.cells_clear_of(&[scene.walls.as_slice(), &scene.doors].concat());
    for door in &floor.doors {
        if door.kind == DoorKind::Arch {
            continue;
        }
        // The flood is kept to just past the middles of the next squares, so it finds no way round.
        let door_cells = size(CELLS_PER_SQUARE + 1, CELLS_PER_SQUARE + 1);
        let near_door =
            Rect::new(cell_at(door.at.corner()), door_cells).grown(CELLS_PER_SQUARE / 2 + 1);
        let open_cells: Vec<Square> = near_door.squares().filter(|&at| clear.get(at)).collect();
        let sides: Vec<Square> = door
            .at
            .neighbours()
            .into_iter()
            .filter(|&at| floor.tile(at) == Tile::Floor)
            .collect();

        let reached = Grid::of(&open_cells).drain_from([cell_at(sides[0].centre())]);
        assert!(
            !reached.is_empty() && !reached.contains(&cell_at(sides[1].centre())),
            "{case}: the door at {}",
            door.at
        );
    }
}

/// Asserts that the picture has ink under the middle of each wall and under both ends of each door,
/// apart from the places where it is meant to differ.
fn assert_walls_and_doors_match_picture(scene: &UvttScene, floor: &Floor, case: &str) {
    for &[from, to] in &scene.walls {
        let middle = from.lerp(to, 0.5);
        let may_differ = is_on_pillar(floor, middle)
            || is_at_end_of_stairs(floor, middle)
            || is_near_secret_door(floor, middle);
        assert!(
            may_differ || scene.picture.is_inked(middle),
            "{case}: the wall at {middle}"
        );
    }
    for &jamb in scene.doors.iter().flatten() {
        assert!(
            scene.picture.is_inked(jamb) || is_near_secret_door(floor, jamb),
            "{case}: the door at {jamb}"
        );
    }
}

/// Returns whether a point is on a tall piece of furniture, which blocks sight but is not a wall.
fn is_on_pillar(floor: &Floor, at: Point) -> bool {
    let mut furniture = floor.rooms.iter().flat_map(|room| &room.furniture);
    furniture.any(|piece| piece.tall && piece.centre().distance(at) < 0.5)
}

/// Returns whether a point is near where stairs leave the floor. The picture shows no wall there.
fn is_at_end_of_stairs(floor: &Floor, at: Point) -> bool {
    floor
        .stairs
        .iter()
        .filter_map(|stairs| Some(stairs.rect().beyond(stairs.toward?)))
        .any(|end| end.centre().distance(at) < 2.1)
}

/// Returns whether a point is near a secret door. In a cave, the scene's walls cut such a doorway
/// square as far as the next squares, where the picture shows rock.
fn is_near_secret_door(floor: &Floor, at: Point) -> bool {
    floor
        .doors
        .iter()
        .any(|door| door.kind == DoorKind::Secret && door.at.centre().distance(at) < 1.6)
}

/// Asserts that Foundry's importer would keep every point of every wall. It drops each inner point
/// of a line that begins too short a segment.
fn assert_importer_drops_no_point(scene: &UvttScene, layout: Layout) {
    const SHORTEST_IMPORTED_SEGMENT: f32 = 0.3;
    for line in &scene.lines {
        let inner_points = &line[1..line.len() - 1];
        for pair in inner_points.windows(2) {
            let length = pair[0].distance(pair[1]);
            assert!(length >= SHORTEST_IMPORTED_SEGMENT, "{layout}");
        }
    }
}

/// Asserts that each end of each door touches a wall, or else the other leaf of a double door.
fn assert_doors_reach_walls(scene: &UvttScene, layout: Layout) {
    let jambs = scene.doors.as_flattened();
    for &jamb in jambs {
        let meets_wall = scene
            .walls
            .iter()
            .any(|&wall| jamb.distance(nearest_on(wall, jamb)) < 0.01);
        let meets_other_leaf = jambs.iter().filter(|&&other| other == jamb).count() == 2;
        assert!(meets_wall || meets_other_leaf, "{layout}: {jamb}");
    }
}

proptest! {
    #![proptest_config(cases(6))]

    #[test]
    fn an_importer_thins_no_wall_and_every_door_reaches_one(request in requests(10)) {
        for &layout in Layout::VARIANTS {
            let dungeon = made(&DungeonRequest {
                layout: Some(layout.to_string()),
                floors: Some(1),
                ..request.clone()
            });
            let order = order_with_size_limit(Format::Uvtt, 300_000);
            let files = exported_files(&dungeon, &Run::default(), &order);
            let scene = UvttScene::read(&files[0].bytes);
            assert_importer_drops_no_point(&scene, layout);
            assert_doors_reach_walls(&scene, layout);
        }
    }
}
