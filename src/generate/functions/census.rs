//! Counts the functions that rooms have been given, so that a dungeon gets those that it needs and
//! repeats few.

use std::collections::BTreeMap;

use crate::content::{Depth, Function};
use crate::generate::context::GeneratorContext;

/// A function's `cap` is the most rooms that may have it among this many rooms of a floor.
const ROOMS_PER_CAP: usize = 12;
/// A function with at least this cap is what the place was built for, such as a prison's cells.
const LEAST_CAP_OF_MAIN_PURPOSE: usize = 3;
/// The most rooms in a whole dungeon that should share any other function.
const MOST_OF_A_KIND: usize = 4;

/// A dungeon with at least this many rooms has its theme's great room, such as a throne room, as
/// well as the set piece that holds its leader.
pub const LEAST_ROOMS_FOR_GREAT_ROOM: usize = 18;

/// The appeal of a required function that no room has yet.
const APPEAL_WHEN_MISSING: u32 = 20_000;
/// The appeal for each point of a function's weight, while no room on the floor has it.
const APPEAL_PER_WEIGHT: u32 = 600;
/// The most appeal that a function has once it has had its share of rooms. Any other function that
/// can be chosen has more.
pub const MOST_APPEAL_WHEN_OVERUSED: u32 = 30;

/// A tally of the functions that a dungeon's rooms have been given so far.
#[derive(Clone)]
pub struct Census<'a> {
    /// The function of the leader's room.
    pub goal: &'a Function,
    /// The first of the theme's required functions, such as the throne room.
    pub great_room: &'a Function,
    /// The function of each set piece but the goal that has not been given one yet.
    for_set_pieces: Vec<&'a Function>,
    /// The function of room 1.
    pub entrance: &'a Function,
    /// The other required functions that no room has yet, most wanted first.
    pub missing: Vec<&'a Function>,
    /// The number of rooms with each function's id on the floor that is being worked on.
    count_on_floor: BTreeMap<&'a str, usize>,
    count_in_dungeon: BTreeMap<&'a str, usize>,
    /// What each function's cap is multiplied by, to suit the number of rooms on a floor.
    cap_multiplier: usize,
}

impl<'a> Census<'a> {
    /// Returns the tally for a dungeon in which no room has a function yet. If there are too few
    /// rooms for all of the theme's required functions, the least important are not asked for.
    /// `set_piece_count` leaves out the leader's room and room 1.
    pub fn new(context: GeneratorContext<'a>, set_piece_count: usize) -> Self {
        let theme = context.theme;
        let function_named =
            |id: &String| theme.function(id).expect("a theme names its own functions");
        let rooms_per_floor = usize::from(context.options.rooms);
        let room_count = rooms_per_floor * usize::from(context.options.floors);

        let great_room = function_named(&theme.required[0]);
        let mut missing: Vec<&Function> = theme.required[1..].iter().map(function_named).collect();
        let mut goal = great_room;
        if room_count >= LEAST_ROOMS_FOR_GREAT_ROOM {
            goal = Function::set_piece();
            missing.push(great_room);
        } else if !theme.keeps_required {
            goal = Function::set_piece();
        }

        // Where rooms are too few for both, a guardroom or the like serves as the entrance.
        let is_short_of_rooms = room_count <= theme.required.len() + set_piece_count;
        let first_suits_entrance = missing
            .first()
            .is_some_and(|first| first.depth == Some(Depth::Near));
        let entrance = if is_short_of_rooms && first_suits_entrance {
            missing.remove(0)
        } else {
            function_named(&theme.entrance)
        };
        // The entrance and the goal take two of the rooms.
        missing.truncate(room_count - 2);
        let ordinary_rooms = room_count - 2 - set_piece_count;
        let mut for_set_pieces = missing.split_off(ordinary_rooms.min(missing.len()));
        if !theme.keeps_required {
            for_set_pieces.clear();
        }

        Self {
            goal,
            great_room,
            for_set_pieces,
            entrance,
            missing,
            count_on_floor: BTreeMap::new(),
            count_in_dungeon: BTreeMap::new(),
            cap_multiplier: rooms_per_floor.div_ceil(ROOMS_PER_CAP),
        }
    }

    /// Returns the function for one set piece other than the goal. That is a required function if
    /// the dungeon has no other room for it, and otherwise the function of a mere set piece.
    pub fn take_function_for_set_piece(&mut self) -> &'a Function {
        self.for_set_pieces.pop().unwrap_or(Function::set_piece())
    }

    /// Starts the tally of another floor, so that the caps for one floor apply afresh.
    pub fn begin_floor(&mut self) {
        self.count_on_floor.clear();
    }

    /// Records that one more room has been given a function.
    pub fn record(&mut self, function: &'a Function) {
        self.missing.retain(|missing| missing.id != function.id);
        *self.count_on_floor.entry(&function.id).or_default() += 1;
        *self.count_in_dungeon.entry(&function.id).or_default() += 1;
    }

    /// Returns how much one more room with a function is wanted, as a weight for a random draw.
    ///
    /// A missing required function is wanted most. The others fade as they are used, but keep a
    /// little appeal past their caps, so that a large dungeon never runs out of functions.
    pub fn appeal(&self, function: &Function) -> u32 {
        if self.missing.iter().any(|missing| missing.id == function.id) {
            return APPEAL_WHEN_MISSING;
        }
        if function.weight == 0 {
            return 0;
        }
        let id = function.id.as_str();
        let on_floor = self.count_on_floor.get(id).copied().unwrap_or(0);
        let in_dungeon = self.count_in_dungeon.get(id).copied().unwrap_or(0);
        let has_reached_cap = on_floor >= function.cap * self.cap_multiplier;
        let is_main_purpose = function.cap >= LEAST_CAP_OF_MAIN_PURPOSE;
        if is_main_purpose && has_reached_cap {
            return MOST_APPEAL_WHEN_OVERUSED;
        }
        if !is_main_purpose && (has_reached_cap || in_dungeon >= MOST_OF_A_KIND) {
            return 1;
        }
        let staleness = (1 + 2 * on_floor / self.cap_multiplier) as u32;
        MOST_APPEAL_WHEN_OVERUSED + function.weight * APPEAL_PER_WEIGHT / staleness
    }
}
