//! Gives each room of a plan that was drawn without purposes one that fits its size and its place.

pub mod census;
pub mod refit;

use self::census::{Census, least_area};
use super::context::GeneratorContext;
use super::context::graph::Graph;
use super::context::rng::StageRng;
use crate::content::{Content, Depth, Function, RoomSize};
use crate::model::dungeon::Dungeon;

/// Fits are scored against this one, which is neither good nor bad.
const FAIR_FIT: u32 = 4;
const GOOD_FIT: u32 = 6;
/// For a function that belongs near the entrance, by its steps from there.
const NEAR_FITS: [u32; 3] = [52, 24, 12];
/// A function is so many times likelier beside its partner, and a required one where its partner could follow.
const COMPANY: u32 = 12;
const ROOM_FOR_COMPANY: u32 = 20;

/// What matters about a room when choosing its function.
struct RoomSite {
    floor: usize,
    area: usize,
    /// On a lower floor, far more than any on the first.
    depth: usize,
    /// From 0 at the entrance to 100 at the deepest room of the last floor.
    remoteness: u32,
    is_dead_end: bool,
    /// Indices into all the dungeon's rooms.
    next: Vec<usize>,
}

struct Allotment<'a> {
    content: &'a Content,
    census: Census<'a>,
    sites: Vec<RoomSite>,
    chosen: Vec<Option<&'a Function>>,
}

pub fn assign(context: GeneratorContext, dungeon: &mut Dungeon, rng: &mut StageRng) {
    if dungeon.rooms().all(|room| !room.function.is_empty()) {
        return;
    }
    let (sites, census) = (sites(dungeon), Census::new(context));
    let mut allotment = Allotment {
        content: context.content,
        chosen: vec![None; sites.len()],
        sites,
        census,
    };
    allotment.give(usize::from(dungeon.goal) - 1, allotment.census.goal);
    allotment.give(0, allotment.census.entrance);
    allotment.place_required(rng);
    allotment.fill(&context.theme.functions, rng);
    let rooms = dungeon.floors.iter_mut().flat_map(|floor| &mut floor.rooms);
    for (room, function) in rooms.zip(allotment.chosen.into_iter().flatten()) {
        room.function.clone_from(&function.id);
    }
}

impl<'a> Allotment<'a> {
    fn give(&mut self, room: usize, function: &'a Function) {
        self.chosen[room] = Some(function);
        self.census.count(function);
    }

    /// Each takes the room that suits it best, and the partner that it likes next door chooses next.
    fn place_required(&mut self, rng: &mut StageRng) {
        let mut partner = None;
        for _ in 0..self.census.missing.len() {
            let missing = &self.census.missing;
            let wanted = *missing
                .iter()
                .find(|function| partner == Some(&function.id))
                .unwrap_or(&missing[0]);
            let score = |&room: &usize| {
                let has_space = self.sites[room]
                    .next
                    .iter()
                    .any(|&next| self.chosen[next].is_none());
                let company = if wanted.beside.is_some() && has_space {
                    ROOM_FOR_COMPANY
                } else {
                    1
                };
                let is_roomy = self.sites[room].area >= least_area(self.content, wanted);
                (
                    is_roomy,
                    (self.fit(wanted, room) + 1) * company * rng.roll(3..=5) as u32,
                    self.sites[room].area,
                )
            };
            let free = (0..self.sites.len()).filter(|&room| self.chosen[room].is_none());
            self.give(
                free.max_by_key(score)
                    .expect("no more functions are required than there are rooms"),
                wanted,
            );
            partner = wanted.beside.as_ref();
        }
    }

    /// The smallest rooms of a floor choose first, since they have least choice.
    fn fill(&mut self, functions: &'a [Function], rng: &mut StageRng) {
        let needs: Vec<usize> = functions
            .iter()
            .map(|function| least_area(self.content, function))
            .collect();
        let least_need = needs
            .iter()
            .zip(functions)
            .filter(|(_, function)| function.weight > 0)
            .map(|(&need, _)| need)
            .min();
        let mut free: Vec<usize> = (0..self.sites.len())
            .filter(|&room| self.chosen[room].is_none())
            .collect();
        free.sort_by_key(|&room| (self.sites[room].floor, self.sites[room].area));
        let mut floor = 0;
        for room in free {
            if std::mem::replace(&mut floor, self.sites[room].floor) != floor {
                self.census.begin_floor();
            }
            let area = self.sites[room].area.max(least_need.unwrap_or(0));
            let fitting = functions
                .iter()
                .zip(&needs)
                .filter(|&(_, &need)| need <= area);
            let weighted = fitting.map(|(function, _)| {
                (
                    function,
                    self.census.appeal(function) * (1 + self.fit(function, room)),
                )
            });
            self.give(room, rng.weighted(weighted).unwrap_or(self.census.entrance));
        }
    }

    fn fit(&self, function: &Function, room: usize) -> u32 {
        let site = &self.sites[room];
        let place = match function.depth {
            None => FAIR_FIT,
            Some(Depth::Near) => NEAR_FITS.get(site.depth).copied().unwrap_or(0),
            Some(Depth::Deep) => site.remoteness * GOOD_FIT / 100,
            Some(Depth::DeadEnd) if site.is_dead_end => {
                GOOD_FIT * (100 + 2 * site.remoteness) / 100
            }
            Some(Depth::DeadEnd) => 0,
        };
        let size = size_fit(function, site.area);
        let likes = |one: &Function, other: &Function| one.beside.as_ref() == Some(&other.id);
        let mut neighbours = site.next.iter().filter_map(|&next| self.chosen[next]);
        match neighbours
            .clone()
            .any(|other| likes(function, other) || likes(other, function))
        {
            _ if neighbours.any(|other| other.id == function.id) => 0,
            true => (size + 1) * (place + 1) * COMPANY,
            false if function.depth == Some(Depth::Near) => (size + 1) * place,
            false => size * place,
        }
    }
}

fn sites(dungeon: &Dungeon) -> Vec<RoomSite> {
    let mut sites = Vec::new();
    for (index, floor) in dungeon.floors.iter().enumerate() {
        let (graph, first) = (Graph::of(floor), sites.len());
        let depths = graph.steps_from(0);
        let deepest = depths.iter().copied().max().unwrap_or(1);
        for (nth, room) in floor.rooms.iter().enumerate() {
            let scarred = floor.terrain.iter().flat_map(|terrain| &terrain.squares);
            let scarred = scarred
                .filter(|at| room.squares.binary_search(at).is_ok())
                .count();
            let stairs: i32 = floor.stairs_in(room).map(|stairs| stairs.size.area()).sum();
            sites.push(RoomSite {
                floor: index,
                area: room
                    .squares
                    .len()
                    .saturating_sub(room.water.len() + scarred + stairs as usize),
                depth: depths[nth] as usize + first,
                remoteness: (100 * index as u32 + 100 * depths[nth] / deepest)
                    / dungeon.floors.len() as u32,
                is_dead_end: graph.is_dead_end(nth),
                next: graph.next_to(nth).iter().map(|next| first + next).collect(),
            });
        }
    }
    sites
}

/// How well a function suits a room of some area.
pub fn size_fit(function: &Function, area: usize) -> u32 {
    match (function.size, area) {
        (None, _) => FAIR_FIT,
        (Some(RoomSize::Small), ..=37)
        | (Some(RoomSize::Medium), 30..=62)
        | (Some(RoomSize::Large), 55..) => GOOD_FIT,
        (Some(RoomSize::Small), ..=50)
        | (Some(RoomSize::Medium), 24..)
        | (Some(RoomSize::Large), 44..) => 1,
        _ => 0,
    }
}
