//! Decides what each room is for, such as a kitchen, to suit its size and its place.

pub mod census;
mod fit;
pub mod refit;

use self::census::Census;
use self::fit::RoomSite;
pub use self::fit::{least_area, size_fit};
use super::context::GeneratorContext;
use super::context::rng::StageRng;
use crate::content::{Content, Depth, Function};
use crate::model::dungeon::Dungeon;

/// A function fits a room this many times better if a neighbour has the function that it likes.
const BESIDE_PARTNER_FACTOR: u32 = 12;
/// A required function fits a room this many times better if its partner could still go next door.
const SPACE_FOR_PARTNER_FACTOR: u32 = 20;

/// Gives every room of a dungeon a function. It does nothing if they all have one already, as they
/// do in the `halls` layout, which builds each room for its function.
pub fn assign(context: GeneratorContext, dungeon: &mut Dungeon, rng: &mut StageRng) {
    if dungeon.rooms().all(|room| !room.function.is_empty()) {
        return;
    }
    let goal_index = usize::from(dungeon.goal) - 1;
    let mut other_set_pieces = Vec::new();
    for (index, room) in dungeon.rooms().enumerate() {
        if index != goal_index && index != 0 && room.set_piece.is_some() {
            other_set_pieces.push(index);
        }
    }
    let sites = RoomSite::all(dungeon);
    let mut assigner = FunctionAssigner {
        content: context.content,
        census: Census::new(context, other_set_pieces.len()),
        chosen: vec![None; sites.len()],
        sites,
    };
    assigner.give(goal_index, assigner.census.goal);
    assigner.give(0, assigner.census.entrance);
    for room in other_set_pieces {
        let function = assigner.census.take_function_for_set_piece();
        assigner.give(room, function);
    }
    assigner.place_required_functions(rng);
    assigner.fill_remaining_rooms(&context.theme.functions, rng);

    let rooms = dungeon.floors.iter_mut().flat_map(|floor| &mut floor.rooms);
    let functions = assigner.chosen.into_iter().flatten();
    for (room, function) in rooms.zip(functions) {
        room.function.clone_from(&function.id);
    }
}

/// The work in progress of giving functions to rooms. A room is known by its index among all the
/// dungeon's rooms.
struct FunctionAssigner<'a> {
    content: &'a Content,
    census: Census<'a>,
    sites: Vec<RoomSite>,
    /// The function of each room, once it has one.
    chosen: Vec<Option<&'a Function>>,
}

impl<'a> FunctionAssigner<'a> {
    /// Gives a room its function, and counts that in the census.
    fn give(&mut self, room: usize, function: &'a Function) {
        self.chosen[room] = Some(function);
        self.census.record(function);
    }

    /// Returns the rooms that have no function yet.
    fn unassigned_rooms(&self) -> impl Iterator<Item = usize> {
        (0..self.sites.len()).filter(|&room| self.chosen[room].is_none())
    }

    /// Gives each missing required function the free room that suits it best, most wanted first.
    /// A function's partner goes straight after it, while there is still a free room next door.
    fn place_required_functions(&mut self, rng: &mut StageRng) {
        let mut partner_id = None;
        for _ in 0..self.census.missing.len() {
            let missing = &self.census.missing;
            let partner = missing
                .iter()
                .find(|function| partner_id == Some(&function.id));
            let function = *partner.unwrap_or(&missing[0]);
            let best_room = self
                .unassigned_rooms()
                .max_by_key(|&room| self.rank_for_required(function, room, rng))
                .expect("no more functions are required than there are rooms");
            self.give(best_room, function);
            partner_id = function.beside.as_ref();
        }
    }

    /// Returns a key by which the best room for a required function sorts last. A room that is
    /// large enough always wins, then one that fits well, with some luck, and then the larger.
    fn rank_for_required(
        &self,
        function: &Function,
        room: usize,
        rng: &mut StageRng,
    ) -> impl Ord + use<> {
        let site = &self.sites[room];
        let is_large_enough = site.area >= least_area(self.content, function);

        let luck = rng.roll(3..=5) as u32;
        let mut score = (self.fit(function, room) + 1) * luck;
        let has_free_neighbour = site
            .neighbours
            .iter()
            .any(|&next| self.chosen[next].is_none());
        if function.beside.is_some() && has_free_neighbour {
            score *= SPACE_FOR_PARTNER_FACTOR;
        }
        (is_large_enough, score, site.area)
    }

    /// Draws one of `functions` for each room that still has none. The smallest rooms of a floor go
    /// first, because the fewest functions fit in them.
    fn fill_remaining_rooms(&mut self, functions: &'a [Function], rng: &mut StageRng) {
        let least_areas: Vec<usize> = functions
            .iter()
            .map(|function| least_area(self.content, function))
            .collect();
        let smallest_need = functions
            .iter()
            .zip(&least_areas)
            .filter(|(function, _)| function.weight > 0)
            .map(|(_, &need)| need)
            .min()
            .unwrap_or(0);

        let mut rooms: Vec<usize> = self.unassigned_rooms().collect();
        rooms.sort_by_key(|&room| (self.sites[room].floor_index, self.sites[room].area));
        let mut current_floor = 0;
        for room in rooms {
            let site = &self.sites[room];
            if site.floor_index != current_floor {
                current_floor = site.floor_index;
                self.census.begin_floor();
            }
            // A room that is too small for every function gets one of those that need least.
            let area = site.area.max(smallest_need);
            let mut candidates = Vec::new();
            for (function, &need) in functions.iter().zip(&least_areas) {
                if need <= area {
                    let weight = self.census.appeal(function) * (1 + self.fit(function, room));
                    candidates.push((function, weight));
                }
            }
            let function = rng.weighted(candidates).unwrap_or(self.census.entrance);
            self.give(room, function);
        }
    }

    /// Scores how well a function suits a room, by its size, its place and the functions next door.
    /// Higher is better. It is 0 beside a room that has the same function.
    fn fit(&self, function: &Function, room: usize) -> u32 {
        let site = &self.sites[room];
        let mut is_beside_partner = false;
        for neighbour in site.neighbours.iter().filter_map(|&next| self.chosen[next]) {
            if neighbour.id == function.id {
                return 0;
            }
            is_beside_partner |= are_partners(function, neighbour);
        }

        let size_score = size_fit(function, site.area);
        let place_score = site.place_fit(function);
        if is_beside_partner {
            (size_score + 1) * (place_score + 1) * BESIDE_PARTNER_FACTOR
        } else if function.depth == Some(Depth::Near) {
            // Few rooms are near the entrance, so the wrong size does not rule one out.
            (size_score + 1) * place_score
        } else {
            size_score * place_score
        }
    }
}

/// Returns whether either function likes to have the other next door, as a kitchen does a store.
pub fn are_partners(one: &Function, other: &Function) -> bool {
    one.beside.as_ref() == Some(&other.id) || other.beside.as_ref() == Some(&one.id)
}
