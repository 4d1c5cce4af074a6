//! A way out of a room in words, with its doors, length, terrain and traps in the order met.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::Line;
use super::story::labelled;
use crate::model::dungeon::{
    Door, DoorKind, Dungeon, Exit, ExitNames, Feature, Floor, Mouth, Room, RoomNumber, Route,
    Stairs, TerrainKind, Way, square_name,
};
use crate::util::geometry::Rect;
use crate::util::text::capitalised;

/// A junction's line has signs for no more arms than this.
const MOST_SIGNS: usize = 2;

/// The rooms beyond a room's exits whose signs, such as a smell or a sound, can be noticed from it.
type Signs<'a> = BTreeMap<RoomNumber, &'a str>;

/// How much is said of each exit.
#[derive(Clone, Copy, PartialEq)]
pub enum ExitDetail {
    /// All of it, for a document.
    Full,
    /// The rooms beyond go by their numbers alone, and a passage's turns are left to the map.
    Short,
    /// As `Short`, and with no signs of the rooms beyond. Lengths, and terrain that can be walked
    /// over, are left to the map.
    Bare,
}

/// Returns a line for each of a room's exits, such as "**East:** door, 20 ft → 3 Guardroom".
pub fn exit_lines(dungeon: &Dungeon, room: &Room, exits: &[Exit], detail: ExitDetail) -> Vec<Line> {
    let signs = match detail {
        ExitDetail::Full | ExitDetail::Short => signs_of_rooms_ahead(dungeon, room.number, exits),
        ExitDetail::Bare => Signs::new(),
    };
    let names = ExitNames::of(room, exits);
    exits
        .iter()
        .map(|exit| exit_line(dungeon, room, exit, &names, &signs, detail))
        .collect()
}

/// Returns the signs of the later rooms that can be reached from `here` without a secret door. Signs
/// are there to help a party choose, so there are none if there is only one way on.
fn signs_of_rooms_ahead<'a>(dungeon: &'a Dungeon, here: RoomNumber, exits: &[Exit]) -> Signs<'a> {
    let mut rooms_ahead = BTreeSet::new();
    for exit in exits {
        let Way::Passage { routes, .. } = &exit.way else {
            continue;
        };
        for route in routes {
            if route.to > here && !route.features.iter().any(is_secret_door) {
                rooms_ahead.insert(route.to);
            }
        }
    }

    let mut signs = Signs::new();
    if rooms_ahead.len() < 2 {
        return signs;
    }
    for number in rooms_ahead {
        if let Some(room) = dungeon.room(number)
            && !room.sign.is_empty()
        {
            signs.insert(number, &room.sign);
        }
    }
    signs
}

fn is_secret_door(feature: &Feature) -> bool {
    matches!(feature, Feature::Door(door) if door.kind == DoorKind::Secret)
}

/// Adds a room's sign to the end of a line, in brackets.
fn with_sign(line: Line, sign: &str) -> Line {
    line.plain(" (").italic(sign).plain(")")
}

/// Returns the line for one exit: which side it is on, what is met on the way, and where it leads.
fn exit_line(
    dungeon: &Dungeon,
    room: &Room,
    exit: &Exit,
    names: &ExitNames,
    signs: &Signs,
    detail: ExitDetail,
) -> Line {
    let floor = dungeon.floor_containing(room);
    let mut line = match &exit.way {
        Way::Stairs(leads) => {
            let stairs = floor.stairs_in(room).find(|stairs| stairs.leads == *leads);
            stairs.map_or_else(Line::default, |stairs| stairs_line(stairs, room.bounds()))
        }
        Way::Passage { mouth, routes, .. } => {
            let heading = format!(
                "{}:",
                capitalised(&names.name(mouth.side, mouth.outside[0]))
            );
            let label = Line::default().bold(heading).plain(" ");
            let [route] = routes.as_slice() else {
                return label.then(junction(floor, mouth, routes, signs, detail));
            };
            label.then(plain_passage(floor, mouth, route, detail))
        }
    };
    for room in exit.to.iter().filter_map(|&number| dungeon.room(number)) {
        let mut words = room.number.to_string();
        if detail == ExitDetail::Full {
            words += &format!(" {}", room.name);
        }
        line = line.plain(" → ").room(room.number, words);
        if let Some(sign) = signs.get(&room.number) {
            line = with_sign(line, sign);
        }
    }
    line
}

/// Says where some stairs lead, and where they are in a room with these bounds: "**Way out:** west".
pub fn stairs_line(stairs: &Stairs, bounds: Rect) -> Line {
    let place = match stairs.toward {
        Some(side) => side.to_string(),
        None => format!("spiral at {}", square_name(bounds, stairs.at)),
    };
    labelled(&format!("{}:", capitalised(stairs.leads.name())), &place)
}

/// Describes a passage that leads to just one room: "opening, 40 ft, steps down, door, turns north".
fn plain_passage(floor: &Floor, mouth: &Mouth, route: &Route, detail: ExitDetail) -> Line {
    let mut parts = Vec::new();
    if !matches!(route.features.first(), Some(Feature::Door(_))) {
        parts.push(Line::of("opening"));
    }
    let mut features = route.features.clone();
    if detail == ExitDetail::Bare {
        features.retain(|feature| match feature {
            Feature::Door(_) | Feature::Trap(_) => true,
            Feature::Terrain(terrain, _) => terrain.blocks,
            Feature::Length { .. } => false,
        });
    }
    parts.extend(feature_words(floor, &features));
    if let [near, far] = parts.as_slice()
        && near == far
    {
        return near.clone().plain(" at each end");
    }
    if detail == ExitDetail::Bare {
        return Line::joined(parts, ", then ");
    }
    if detail == ExitDetail::Full && route.arrives != mouth.side {
        parts.push(Line::of(format!("turns {}", route.arrives)));
    }
    Line::joined(parts, ", ")
}

/// Describes a passage that forks: "door, junction → 3; 4 by locked door; 7". It names only what
/// stands in the way on each arm, since those rooms' own entries have the rest.
fn junction(
    floor: &Floor,
    mouth: &Mouth,
    routes: &[Route],
    signs: &Signs,
    detail: ExitDetail,
) -> Line {
    let mut arms = Vec::new();
    let mut signs_shown = 0;
    let mut separator = ", ";
    for route in routes {
        let mut arm = Line::default().room(route.to, route.to.to_string());
        if let Some(sign) = signs.get(&route.to)
            && signs_shown < MOST_SIGNS
        {
            arm = with_sign(arm, sign);
            signs_shown += 1;
        }
        let mut obstacles = route.features.clone();
        obstacles.retain(|feature| is_obstacle_beyond(mouth, feature));
        if !obstacles.is_empty() {
            // With commas, an obstacle would seem to bar the arms before it too.
            separator = "; ";
            arm = arm
                .plain(" by ")
                .then(Line::joined(feature_words(floor, &obstacles), " and "));
        }
        arms.push(arm);
    }

    let mut line = match floor.door_at(mouth.outside[0]) {
        Some(door) => door_words(floor, door),
        None => Line::of("opening"),
    };
    line = line.plain(", junction");
    let underfoot = passable_terrain_names(routes);
    if !underfoot.is_empty() && detail != ExitDetail::Bare {
        line = line.plain(format!(" ({underfoot})"));
    }
    line.plain(" → ").then(Line::joined(arms, separator))
}

/// Returns whether a feature of a passage would stop or harm a party, once it is past the `mouth`.
fn is_obstacle_beyond(mouth: &Mouth, feature: &Feature) -> bool {
    match feature {
        Feature::Door(door) => door.dc.is_some() && !mouth.outside.contains(&door.at),
        Feature::Terrain(terrain, _) => terrain.blocks,
        Feature::Trap(_) => true,
        Feature::Length { .. } => false,
    }
}

/// Lists the kinds of terrain on some routes that can simply be walked over: "rails, steps".
fn passable_terrain_names(routes: &[Route]) -> String {
    let mut names = Vec::new();
    for feature in routes.iter().flat_map(|route| &route.features) {
        if let Feature::Terrain(terrain, _) = feature
            && !terrain.blocks
        {
            names.push(terrain.name.to_lowercase());
        }
    }
    names.into_iter().unique().join(", ")
}

/// Returns a few words for each feature of a passage, in the order in which they are met.
fn feature_words(floor: &Floor, features: &[Feature]) -> Vec<Line> {
    let mut last_door: Option<&Door> = None;
    let mut words = Vec::new();
    for feature in features {
        words.push(match *feature {
            Feature::Length { feet } => Line::of(format!("{feet} ft")),
            Feature::Terrain(terrain, heading) if terrain.kind == TerrainKind::Steps => {
                let is_going_up = terrain.toward == Some(heading.opposite());
                Line::of(if is_going_up {
                    "steps up"
                } else {
                    "steps down"
                })
            }
            Feature::Terrain(terrain, _) => Line::of(terrain.name.to_lowercase()),
            Feature::Trap(trap) if trap.find.is_empty() => {
                Line::default().bold(trap.name.to_lowercase())
            }
            Feature::Trap(trap) => Line::default()
                .bold(trap.name.to_lowercase())
                .plain(format!(" ({})", trap.find)),
            // The door at the far end of a secret passage works like the near one.
            Feature::Door(door)
                if last_door.is_some_and(|last| are_twin_secret_doors(last, door)) =>
            {
                Line::of(door.kind.name())
            }
            Feature::Door(door) => {
                last_door = Some(door);
                door_words(floor, door)
            }
        });
    }
    words
}

/// Returns whether two doors are both secret, and are opened in the same way.
fn are_twin_secret_doors(one: &Door, other: &Door) -> bool {
    one.kind == DoorKind::Secret
        && other.kind == DoorKind::Secret
        && one.opens_with == other.opens_with
}

/// Describes a door for the GM, with how to get through it: "**locked door** (pick DC 15; key in room 4)".
pub fn door_words(floor: &Floor, door: &Door) -> Line {
    let mut details = Vec::new();
    match door.check() {
        Some(check) if door.kind == DoorKind::Locked => {
            details.push(format!("pick DC {}", check.dc))
        }
        Some(check) => details.push(check.to_string()),
        None => {}
    }
    match (door.key_room, door.opens_with.as_str()) {
        (Some(room), "") => details.push(format!("key in room {room}")),
        (Some(room), key) => details.push(format!("{key} in room {room}")),
        (None, "") => {}
        (None, method) => details.push(method.to_owned()),
    }

    let mut name = door.kind.name().to_owned();
    if floor.is_double(door) {
        name = name.replace("door", "double doors");
    }
    let line = match door.kind {
        DoorKind::Locked | DoorKind::Secret => Line::default().bold(name),
        _ => Line::of(name),
    };
    if details.is_empty() {
        return line;
    }
    line.plain(format!(" ({})", details.join("; ")))
}
