//! A way out of a room in words, with its doors, length, terrain and traps in the order met.

use itertools::Itertools;

use super::Line;
use crate::model::dungeon::{
    Door, DoorKind, Dungeon, Exit, Feature, Floor, Mouth, RoomNumber, Route, TerrainKind, Way,
};
use crate::util::text::capitalised;

/// A junction's line has signs for no more arms than this.
const MOST_SIGNS: usize = 2;

/// Where there is a choice of ways on, each has a sign of what lies that way.
pub fn exit_lines(dungeon: &Dungeon, floor: &Floor, here: RoomNumber, exits: &[Exit]) -> Vec<Line> {
    let is_plain = |route: &&Route| {
        !route
            .features
            .iter()
            .any(|feature| matches!(feature, Feature::Door(door) if door.kind == DoorKind::Secret))
    };
    let routes = exits.iter().flat_map(|exit| {
        if let Way::Passage { routes, .. } = &exit.way {
            routes.as_slice()
        } else {
            &[]
        }
    });
    let onward: Vec<RoomNumber> = routes
        .filter(is_plain)
        .map(|route| route.to)
        .filter(|&to| to > here)
        .unique()
        .collect();
    let sign = |to: RoomNumber| {
        let room = dungeon
            .room(to)
            .filter(|room| onward.len() > 1 && onward.contains(&to) && !room.sign.is_empty());
        room.map(|room| Line::of(" (").italic(&room.sign).plain(")"))
    };
    exits
        .iter()
        .map(|exit| exit_line(dungeon, floor, exit, &sign))
        .collect()
}

fn exit_line(
    dungeon: &Dungeon,
    floor: &Floor,
    exit: &Exit,
    sign: &impl Fn(RoomNumber) -> Option<Line>,
) -> Line {
    let line = match &exit.way {
        Way::Stairs(leads) => Line::default().bold(capitalised(leads.name())),
        Way::Passage { mouth, routes, .. } => {
            let side = Line::default()
                .bold(format!("{}:", capitalised(&mouth.side.to_string())))
                .plain(" ");
            let [route] = routes.as_slice() else {
                return side.then(junction(floor, mouth, routes, sign));
            };
            let is_open = !matches!(route.features.first(), Some(Feature::Door(_)));
            let steps = is_open
                .then(|| Line::of("opening"))
                .into_iter()
                .chain(steps(floor, &route.features));
            let bend =
                (route.arrives != mouth.side).then(|| Line::of(format!("turns {}", route.arrives)));
            side.then(Line::joined(steps.chain(bend), ", "))
        }
    };
    let rooms = exit.to.iter().filter_map(|&number| dungeon.room(number));
    rooms.fold(line, |line, room| {
        line.plain(" → ")
            .room(room.number, format!("{} {}", room.number, room.name))
            .then(sign(room.number).unwrap_or_default())
    })
}

/// "door, then a junction → 3, 4 (locked door), 7". The rooms' own entries have the rest.
fn junction(
    floor: &Floor,
    mouth: &Mouth,
    routes: &[Route],
    sign: &impl Fn(RoomNumber) -> Option<Line>,
) -> Line {
    let mut signs = 0..MOST_SIGNS;
    let near = floor
        .door_at(mouth.outside[0])
        .map_or(Line::of("opening"), |door| door_words(floor, door));
    let arms = routes.iter().map(|route| {
        let mut obstacles = route.features.clone();
        obstacles.retain(|feature| match feature {
            Feature::Door(door) => door.dc.is_some() && !mouth.outside.contains(&door.at),
            Feature::Terrain(terrain, _) => terrain.blocks,
            Feature::Trap(_) => true,
            Feature::Length { .. } => false,
        });
        let number = Line::default().room(route.to, route.to.to_string()).then(
            sign(route.to)
                .filter(|_| signs.next().is_some())
                .unwrap_or_default(),
        );
        if obstacles.is_empty() {
            number
        } else {
            number
                .plain(" by ")
                .then(Line::joined(steps(floor, &obstacles), " and "))
        }
    });
    let underfoot = routes
        .iter()
        .flat_map(|route| &route.features)
        .filter_map(|feature| match feature {
            Feature::Terrain(terrain, _) if !terrain.blocks => Some(terrain.name.to_lowercase()),
            _ => None,
        });
    let underfoot = Some(underfoot.unique().join(", "))
        .filter(|names| !names.is_empty())
        .map(|names| format!(" ({names})"));
    near.plain(format!(", junction{} → ", underfoot.unwrap_or_default()))
        .then(Line::joined(arms, ", "))
}

fn steps(floor: &Floor, features: &[Feature]) -> Vec<Line> {
    let mut catch = None;
    let mut steps = Vec::new();
    for feature in features {
        steps.push(match *feature {
            Feature::Length { feet } => Line::of(format!("{feet} ft")),
            Feature::Terrain(terrain, heading) if terrain.kind == TerrainKind::Steps => {
                Line::of(if terrain.toward == Some(heading.opposite()) {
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
                if door.kind == DoorKind::Secret && catch == Some(&door.opens_with) =>
            {
                Line::of(door.kind.name())
            }
            Feature::Door(door) => {
                catch = Some(&door.opens_with).filter(|_| door.kind == DoorKind::Secret);
                door_words(floor, door)
            }
        });
    }
    steps
}

pub fn door_words(floor: &Floor, door: &Door) -> Line {
    let check = door.check().map(|check| match door.kind {
        DoorKind::Locked => format!("pick DC {}", check.dc),
        _ => check.to_string(),
    });
    let how = match door.key_room {
        Some(room) if door.opens_with.is_empty() => format!("key in room {room}"),
        Some(room) => format!("{} in room {room}", door.opens_with),
        None => door.opens_with.clone(),
    };
    let details: Vec<String> = check
        .into_iter()
        .chain((!how.is_empty()).then_some(how))
        .collect();
    let name = door.kind.name().replace(
        "door",
        if floor.is_double(door) {
            "double doors"
        } else {
            "door"
        },
    );
    let is_bold = matches!(door.kind, DoorKind::Locked | DoorKind::Secret);
    let name = if is_bold {
        Line::default().bold(name)
    } else {
        Line::of(name)
    };
    if details.is_empty() {
        name
    } else {
        name.plain(format!(" ({})", details.join("; ")))
    }
}
