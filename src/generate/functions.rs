//! Gives each room a purpose that fits its size and its place.

use super::dice::Dice;
use super::graph::Graph;
use crate::content::{self, Depth, Function, RoomSize};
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

pub fn assign(dungeon: &mut Dungeon, dice: &mut Dice) {
    let theme = content::theme(dungeon.options.theme);
    let function = |id: &String| theme.function(id).expect("a theme names its own functions");
    let sites = sites(dungeon);
    let mut chosen: Vec<Option<&Function>> = vec![None; sites.len()];
    let required: Vec<&Function> = theme.required.iter().take(sites.len()).map(function).collect();

    chosen[usize::from(dungeon.goal) - 1] = Some(required[0]);
    if sites.len() > required.len() {
        chosen[0] = Some(function(&theme.entrance));
    }
    for &wanted in &required[1..] {
        let partner = required.iter().find(|other| wanted.beside.as_ref() == Some(&other.id));
        for wanted in [wanted].into_iter().chain(partner.copied()) {
            if chosen.iter().flatten().any(|placed| placed.id == wanted.id) {
                continue;
            }
            let free = (0..sites.len()).filter(|&room| chosen[room].is_none());
            let score = |room: usize| {
                let has_free_neighbour = sites[room].next.iter().any(|&next| chosen[next].is_none());
                let company = if wanted.beside.is_some() && has_free_neighbour { 20 } else { 1 };
                (fit(wanted, &sites[room], &chosen) + 1) * company * dice.roll(3..=5) as u32
            };
            let scored: Vec<(u32, usize)> = free.clone().map(score).zip(free).collect();
            if let Some(&(_, room)) = scored.iter().max() {
                chosen[room] = Some(wanted);
            }
        }
    }

    let dozens = usize::from(dungeon.options.rooms).div_ceil(12);
    for room in 0..sites.len() {
        if chosen[room].is_some() {
            continue;
        }
        let site = &sites[room];
        let mut on_floor = vec![0; theme.functions.len()];
        for (_, placed) in sites.iter().zip(&chosen).filter(|(other, _)| other.floor == site.floor) {
            let index =
                placed.and_then(|placed| theme.functions.iter().position(|function| std::ptr::eq(function, placed)));
            index.into_iter().for_each(|index| on_floor[index] += 1);
        }
        let weight = |function: &Function, count: usize| {
            let is_repeat = site.next.iter().filter_map(|&next| chosen[next]).any(|other| other.id == function.id);
            let is_capped = count >= function.cap * dozens;
            // Never quite zero, so that there is always something to draw.
            function.weight
                * if is_capped || is_repeat {
                    1
                } else {
                    1 + 200 * fit(function, site, &chosen) / (1 + 2 * count / dozens) as u32
                }
        };
        chosen[room] = dice.weighted(
            theme.functions.iter().zip(on_floor).map(|(function, count)| (function, weight(function, count))),
        );
    }

    for (room, function) in
        dungeon.floors.iter_mut().flat_map(|floor| &mut floor.rooms).zip(chosen.into_iter().flatten())
    {
        room.function.clone_from(&function.id);
    }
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

fn fit(function: &Function, site: &Site, chosen: &[Option<&Function>]) -> u32 {
    let place = match function.depth {
        None => 4,
        Some(Depth::Near) => [200, 60, 12].get(site.depth as usize).copied().unwrap_or(0),
        Some(Depth::Deep) => site.remoteness / 14,
        Some(Depth::DeadEnd) if site.dead_end => 6 + site.remoteness / 8,
        Some(Depth::DeadEnd) => (site.next.len() <= 2).into(),
    };
    let likes = |one: &Function, other: &Function| one.beside.as_ref() == Some(&other.id);
    let mut neighbours = site.next.iter().filter_map(|&next| chosen[next]);
    let has_company = neighbours.any(|other| likes(function, other) || likes(other, function));
    let (size, place) = (
        size_fit(function, site.area),
        if function.weight > 0 && function.depth == Some(Depth::Near) {
            place.min(12 + 40 * u32::from(site.depth == 0))
        } else {
            place
        },
    );
    if has_company {
        (size + 2) * (place + 2) * 3
    } else {
        size * place + u32::from(function.depth == Some(Depth::Near)) * place
    }
}
