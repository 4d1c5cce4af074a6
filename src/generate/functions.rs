//! Gives each room a purpose that fits its size and its place.

use super::dice::Dice;
use super::graph::Graph;
use crate::content::{Depth, Function, RoomSize, Theme};
use crate::dungeon::Dungeon;

/// What matters about a room when choosing its function.
struct Site {
    floor: usize,
    area: usize,
    depth: u32,
    /// From 0 at the entrance to 100 at the deepest room of the last floor.
    remoteness: u32,
    dead_end: bool,
    /// Indices into all the dungeon's rooms.
    next: Vec<usize>,
}

/// For each of the dungeon's rooms, its function if it has one yet.
type Chosen<'a> = [Option<&'a Function>];

pub fn assign(theme: &Theme, dungeon: &mut Dungeon, dice: &mut Dice) {
    let sites = sites(dungeon);
    let mut chosen = vec![None; sites.len()];
    place_required(theme, &sites, usize::from(dungeon.goal) - 1, &mut chosen, dice);
    let dozens = usize::from(dungeon.options.rooms).div_ceil(12);
    for (room, site) in sites.iter().enumerate() {
        if chosen[room].is_none() {
            chosen[room] = draw_optional(theme, site, &sites, dozens, &chosen, dice);
        }
    }
    let rooms = dungeon.floors.iter_mut().flat_map(|floor| &mut floor.rooms);
    for (room, function) in rooms.zip(chosen.into_iter().flatten()) {
        room.function.clone_from(&function.id);
    }
}

/// Each takes the room that suits it best, and the partner that it likes next door chooses next.
fn place_required<'a>(theme: &'a Theme, sites: &[Site], goal: usize, chosen: &mut Chosen<'a>, dice: &mut Dice) {
    let function = |id: &String| theme.function(id).expect("a theme names its own functions");
    let required: Vec<&Function> = theme.required.iter().take(sites.len()).map(function).collect();
    chosen[goal] = Some(required[0]);
    if sites.len() > required.len() {
        chosen[0] = Some(function(&theme.entrance));
    }
    let with_partner = |wanted: &'a Function| {
        [wanted].into_iter().chain(required.iter().copied().find(|other| wanted.beside.as_ref() == Some(&other.id)))
    };
    for wanted in required[1..].iter().copied().flat_map(with_partner) {
        if chosen.iter().flatten().any(|placed| placed.id == wanted.id) {
            continue;
        }
        let scored = |room: usize| {
            let has_free_neighbour = sites[room].next.iter().any(|&next| chosen[next].is_none());
            let company = if wanted.beside.is_some() && has_free_neighbour { 20 } else { 1 };
            ((fit(wanted, &sites[room], chosen) + 1) * company * dice.roll(3..=5) as u32, room)
        };
        if let Some((_, room)) = (0..sites.len()).filter(|&room| chosen[room].is_none()).map(scored).max() {
            chosen[room] = Some(wanted);
        }
    }
}

/// A function's cap is for each of the floor's `dozens` of rooms.
fn draw_optional<'a>(
    theme: &'a Theme,
    site: &Site,
    sites: &[Site],
    dozens: usize,
    chosen: &Chosen,
    dice: &mut Dice,
) -> Option<&'a Function> {
    let on_floor: Vec<&Function> = sites
        .iter()
        .zip(chosen)
        .filter(|(other, _)| other.floor == site.floor)
        .filter_map(|(_, &placed)| placed)
        .collect();
    let weight = |function: &Function| {
        let count = on_floor.iter().filter(|&&placed| std::ptr::eq(placed, function)).count();
        let is_repeat = site.next.iter().filter_map(|&next| chosen[next]).any(|other| std::ptr::eq(other, function));
        let is_unwanted = is_repeat || count >= function.cap * dozens;
        let appeal = if is_unwanted { 0 } else { 200 * fit(function, site, chosen) / (1 + 2 * count / dozens) as u32 };
        // Never quite zero, so that there is always something to draw.
        function.weight * (1 + appeal)
    };
    dice.weighted(theme.functions.iter().map(|function| (function, weight(function))))
}

fn sites(dungeon: &Dungeon) -> Vec<Site> {
    let mut sites = Vec::new();
    for (index, floor) in dungeon.floors.iter().enumerate() {
        let (graph, first) = (Graph::of(floor, |_| true), sites.len());
        let depths = graph.steps_from(0);
        let deepest = depths.iter().copied().max().unwrap_or(1);
        sites.extend(floor.rooms.iter().enumerate().map(|(room, shape)| Site {
            floor: index,
            area: shape.squares.len() - shape.water.len(),
            depth: depths[room] + 100 * index as u32,
            remoteness: (100 * index as u32 + 100 * depths[room] / deepest) / dungeon.floors.len() as u32,
            dead_end: graph.is_dead_end(room),
            next: graph.next_to(room).iter().map(|next| first + next).collect(),
        }));
    }
    sites
}

/// How well a function suits a room of some area, from 0 to 6.
pub fn size_fit(function: &Function, area: usize) -> u32 {
    match (function.size, area) {
        (None, _) => 4,
        (Some(RoomSize::Small), ..=37) | (Some(RoomSize::Medium), 36..=62) | (Some(RoomSize::Large), 58..) => 6,
        (Some(RoomSize::Small), ..=50) | (Some(RoomSize::Medium), 30..) | (Some(RoomSize::Large), 48..) => 1,
        _ => 0,
    }
}

fn fit(function: &Function, site: &Site, chosen: &Chosen) -> u32 {
    let place = match function.depth {
        None => 4,
        // One that is only ever required has the first claim on the entrance.
        Some(Depth::Near) => {
            let by_depth = if function.weight == 0 { [200, 60, 12] } else { [52, 12, 12] };
            by_depth.get(site.depth as usize).copied().unwrap_or(0)
        }
        Some(Depth::Deep) => site.remoteness / 14,
        Some(Depth::DeadEnd) if site.dead_end => 6 + site.remoteness / 8,
        Some(Depth::DeadEnd) => (site.next.len() <= 2).into(),
    };
    let likes = |one: &Function, other: &Function| one.beside.as_ref() == Some(&other.id);
    let mut neighbours = site.next.iter().filter_map(|&next| chosen[next]);
    let has_company = neighbours.any(|other| likes(function, other) || likes(other, function));
    let size = size_fit(function, site.area);
    if has_company {
        (size + 2) * (place + 2) * 3
    } else {
        size * place + u32::from(function.depth == Some(Depth::Near)) * place
    }
}
