//! One floor's picture, walls, lights, pins and creatures, in Foundry's own fields.

use base64::Engine;
use itertools::Itertools;
use serde_json::{Value, json};

use super::journal;
use crate::model::dungeon::{DoorKind, Dungeon, LightKind, Monster};
use crate::model::rules::FEET_PER_SQUARE;
use crate::output::export::Document;
use crate::output::export::tabletop::{self, Tabletop};
use crate::output::render::{Budget, Fitted};
use crate::util::geometry::{Point, outline};
use crate::util::text;
use crate::view::FloorView;

/// Foundry's constants.
const DOOR: u8 = 1;
const SECRET_DOOR: u8 = 2;
const LOCKED: u8 = 2;
const NOT_BLOCKED: u8 = 0;
const SQUARE_GRID: u8 = 1;
const HOSTILE: i8 = -1;
const NEUTRAL: i8 = 0;
const SMALLEST_GRID: i32 = 20;
const SMALLEST_PIN: i32 = 32;
const ID_LENGTH: usize = 16;

const GRID_ALPHA: f64 = 0.2;
const LIGHT_ALPHA: f64 = 0.15;

pub fn name(document: &Document, floor: &FloorView) -> String {
    let name = &document.view.name;
    if document.view.has_several_floors() {
        format!("{name}, floor {}", floor.number)
    } else {
        name.clone()
    }
}

/// Its picture is made to fit a file that has `other_bytes` besides. The picture's own bytes are in the scene.
pub fn scene(document: &Document, floor: &FloorView, other_bytes: usize) -> (Value, Fitted) {
    let table = Tabletop::new(document, floor);
    // The file holds the scene as a string, in which each quotation mark takes two bytes.
    let own_bytes = json!(fields(document, &table, Budget::TABLETOP.scale).to_string())
        .to_string()
        .len();
    let mut picture = table.picture(other_bytes + own_bytes);
    let mut scene = fields(document, &table, picture.scale.max(SMALLEST_GRID));
    scene["png"] = base64::engine::general_purpose::STANDARD
        .encode(std::mem::take(&mut picture.bytes))
        .into();
    (scene, picture)
}

fn fields(document: &Document, table: &Tabletop, scale: i32) -> Value {
    let pixel = |at: Point| {
        (table.place(at) * scale as f32)
            .round()
            .as_ivec2()
            .to_array()
    };
    let lights = table.lights().map(|(at, light)| {
        let ([x, y], flicker) = (pixel(at), if light.kind == LightKind::Fire { "flame" } else { "torch" });
        let (bright, colour) = (u16::from(light.feet), format!("#{}", tabletop::colour(light)));
        let animation = json!({ "type": flicker, "speed": 2, "intensity": 2 });
        json!({ "x": x, "y": y, "config": { "bright": bright, "dim": 2 * bright, "color": colour, "alpha": LIGHT_ALPHA, "animation": animation } })
    });
    let pins = table.floor.rooms.iter().filter_map(|room| {
        let is_free = |at: &&_| room.creatures.iter().all(|creature| !creature.space.contains(**at));
        let middle = room.squares.iter().max_by_key(|at| (is_free(at), -(2.0 * at.centre().distance(room.bounds().centre())) as i32))?;
        let [x, y] = pixel(middle.centre());
        let (page, text, icon) = (journal::page_of(room.number), format!("{}. {}", room.number, room.name), json!({ "src": "icons/svg/book.svg" }));
        Some(json!({ "pageId": page, "x": x, "y": y, "text": text, "iconSize": SMALLEST_PIN.max(scale * 2 / 3), "fontSize": 24, "texture": icon }))
    });
    let alpha = if document.order.grid { 0.0 } else { GRID_ALPHA };
    json!({
        "name": name(document, table.floor),
        "file": document.floor_stem(table.floor),
        "width": table.bounds.w * scale,
        "height": table.bounds.h * scale,
        "grid": { "type": SQUARE_GRID, "size": scale, "distance": FEET_PER_SQUARE, "units": "ft", "alpha": alpha },
        "walls": walls(table, pixel),
        "lights": lights.collect::<Value>(),
        "notes": pins.collect::<Value>(),
        "creatures": document.secrets.map_or_else(Vec::new, |dungeon| creatures(document, dungeon, table.floor, pixel)),
    })
}

fn walls(table: &Tabletop, pixel: impl Fn(Point) -> [i32; 2]) -> Vec<Value> {
    let ends = |line: [Point; 2]| line.map(&pixel).concat();
    let lines = table
        .rings()
        .flat_map(|ring| outline::sides(&ring).map(ends).collect_vec());
    let mut walls = lines
        .filter(|c| c[..2] != c[2..])
        .map(|c| json!({ "c": c }))
        .collect_vec();
    walls.extend(
        table
            .walls
            .secret
            .iter()
            .map(|&line| json!({ "c": ends(line), "door": SECRET_DOOR })),
    );
    for (door, as_met) in table.floor.doors().zip(table.as_met.doors()) {
        let c = ends(door.span());
        walls.extend(match (door.kind, as_met.kind) {
            (DoorKind::Locked | DoorKind::Stuck, _) => Some(json!({ "c": c, "door": DOOR, "ds": LOCKED })),
            (DoorKind::Portcullis, _) => {
                Some(json!({ "c": c, "door": DOOR, "ds": LOCKED, "sight": NOT_BLOCKED, "light": NOT_BLOCKED, "sound": NOT_BLOCKED }))
            }
            (_, DoorKind::Door) => Some(json!({ "c": c, "door": DOOR })),
            _ => None,
        });
    }
    walls
}

/// As the 5E system names the SRD's creatures in its compendium: `mmGoblinWarrior0`.
fn actor_id(name: &str) -> String {
    let word = |word: &str| {
        text::capitalised(
            &word
                .replace(|letter: char| !letter.is_ascii_alphanumeric(), "")
                .to_lowercase(),
        )
    };
    format!(
        "{:0<ID_LENGTH$.ID_LENGTH$}",
        format!("mm{}", name.split(' ').map(word).join(""))
    )
}

/// One whose figures are not the SRD's has no actor.
fn creatures(
    document: &Document,
    dungeon: &Dungeon,
    floor: &FloorView,
    pixel: impl Fn(Point) -> [i32; 2],
) -> Vec<Value> {
    let (content, story) = (document.content, dungeon.story());
    let creature = |monster: &Monster, called: Option<&String>, disposition: i8| {
        let (name, [x, y]) = (&monster.stat_block, pixel(monster.at.corner()));
        let is_srd = content
            .srd
            .get(name)
            .is_some_and(|block| content.stat_block(dungeon, name) == Some(block));
        let (actor, side) = (
            is_srd.then(|| actor_id(name)),
            content.space_of(dungeon, monster).w,
        );
        json!({ "actor": actor, "name": called.unwrap_or(name), "x": x, "y": y, "side": side, "disposition": disposition })
    };
    let mut creatures = Vec::new();
    for room in floor
        .rooms
        .iter()
        .filter_map(|room| dungeon.room(room.number))
    {
        for monster in &room.monsters {
            let who = monster
                .person
                .as_ref()
                .and_then(|id| story.person(id))
                .map(|who| &who.name);
            let leader = dungeon
                .inhabitants
                .as_ref()
                .filter(|_| monster.leader)
                .map(|they| &they.leader);
            creatures.push(creature(monster, who.or(leader), HOSTILE));
        }
        let people = story.people_in(room.number).filter_map(|who| {
            Some((
                Monster::new(who.stat_block.as_deref().unwrap_or_default(), who.at?),
                who,
            ))
        });
        creatures.extend(people.map(|(monster, who)| creature(&monster, Some(&who.name), NEUTRAL)));
    }
    creatures
}

#[cfg(test)]
mod tests {
    #[test]
    fn actors_have_the_systems_ids() {
        let ids = [
            "Goblin Warrior",
            "Swarm of Bats",
            "Will-o'-Wisp",
            "Ancient Copper Dragon",
        ]
        .map(super::actor_id);
        assert_eq!(
            ids,
            [
                "mmGoblinWarrior0",
                "mmSwarmOfBats000",
                "mmWillowisp00000",
                "mmAncientCopperD"
            ]
        );
    }
}
