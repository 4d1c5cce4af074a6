//! Counts the functions that rooms have been given, so that a place has what it needs and little twice.

use std::collections::BTreeMap;

use crate::content::{Content, Depth, Function};
use crate::generate::context::GeneratorContext;

/// A function's cap is for each so many rooms of a floor.
const ROOMS_PER_CAP: usize = 12;
/// With this cap or more it is what the place is for, such as a prison's cells.
const BULK_CAP: usize = 3;
/// Of any other function, in a whole dungeon.
const MOST_OF_A_KIND: usize = 4;

const MISSING_APPEAL: u32 = 20_000;
const FRESH_APPEAL: u32 = 600;
/// No more than this is left to a function that has had its share.
pub const SURFEIT: u32 = 30;

/// A room needs so many squares for each that its signature furniture covers, and a few for its doors.
const SQUARES_PER_SIGNATURE: usize = 3;
const SQUARES_FOR_DOORS: usize = 3;

#[derive(Clone)]
pub struct Census<'a> {
    pub goal: &'a Function,
    pub entrance: &'a Function,
    /// The other required functions that no room has yet, most wanted first.
    pub missing: Vec<&'a Function>,
    on_floor: BTreeMap<&'a str, usize>,
    in_dungeon: BTreeMap<&'a str, usize>,
    caps_per_floor: usize,
}

impl<'a> Census<'a> {
    pub fn new(GeneratorContext { theme, options, .. }: GeneratorContext<'a>) -> Self {
        let function = |id: &String| theme.function(id).expect("a theme names its own functions");
        let rooms = usize::from(options.rooms) * usize::from(options.floors);
        let mut missing: Vec<&Function> = theme.required[1..].iter().map(function).collect();
        // Where rooms are too few for both, a guardroom or the like serves as the entrance.
        let is_doubled = rooms <= theme.required.len()
            && missing
                .first()
                .is_some_and(|first| first.depth == Some(Depth::Near));
        let entrance = if is_doubled {
            missing.remove(0)
        } else {
            function(&theme.entrance)
        };
        missing.truncate(rooms - 2);
        Self {
            goal: function(&theme.required[0]),
            entrance,
            missing,
            on_floor: BTreeMap::new(),
            in_dungeon: BTreeMap::new(),
            caps_per_floor: usize::from(options.rooms).div_ceil(ROOMS_PER_CAP),
        }
    }

    pub fn begin_floor(&mut self) {
        self.on_floor.clear();
    }

    pub fn count(&mut self, function: &'a Function) {
        self.missing.retain(|missing| missing.id != function.id);
        *self.on_floor.entry(&function.id).or_default() += 1;
        *self.in_dungeon.entry(&function.id).or_default() += 1;
    }

    /// How much one more room of a function is wanted.
    pub fn appeal(&self, function: &Function) -> u32 {
        let [on_floor, in_dungeon] = [&self.on_floor, &self.in_dungeon]
            .map(|counts| counts.get(function.id.as_str()).copied().unwrap_or(0));
        let is_bulk = function.cap >= BULK_CAP;
        let has_had_share = on_floor >= function.cap * self.caps_per_floor
            || !is_bulk && in_dungeon >= MOST_OF_A_KIND;
        match function.weight {
            _ if self.missing.iter().any(|missing| missing.id == function.id) => MISSING_APPEAL,
            0 => 0,
            _ if has_had_share && is_bulk => SURFEIT,
            _ if has_had_share => 1,
            weight => {
                SURFEIT + weight * FRESH_APPEAL / (1 + 2 * on_floor / self.caps_per_floor) as u32
            }
        }
    }
}

/// The fewest squares in which a function's signature furniture is sure to fit.
pub fn least_area(content: &Content, function: &Function) -> usize {
    let signature = function.furniture.iter().filter(|rule| rule.signature);
    let covered: usize = signature
        .map(|rule| content.pieces[&rule.piece].size.area() as usize * rule.count[0].min(2))
        .sum();
    SQUARES_PER_SIGNATURE * covered + SQUARES_FOR_DOORS
}
