//! Packs plots into a compact sheet and joins them by lanes: a spine from the entrance to the goal,
//! then side rooms, then shortcuts. `halls` and `caves` both start here.

mod lane;
mod shortcuts;
mod sites;

pub use self::lane::Lane;
use super::Flight;
use super::plot::{Plot, Shape};
use crate::generate::dice::Dice;
use crate::generate::graph::Graph;
use crate::geometry::{Direction, Rect, Size, size, square};

/// Nearly every first attempt is good; the bound only makes that a certainty of ending.
const ATTEMPTS: usize = 24;

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Entrance,
    Small,
    Medium,
    Large,
    Goal,
}

pub struct Style {
    pub draw_room: fn(Scale, &mut Dice) -> (Size, Shape),
    /// Lengths to draw from for the lane to a new room.
    pub gaps: &'static [i32],
    /// Squares of rock between a lane and a room that it passes.
    pub clearance: i32,
    /// What it costs a lane to meet a wall away from its middle.
    pub off_centre_cost: i32,
    /// Squares of the sheet that a room takes, with its share of the rock.
    pub area_per_room: i32,
}

pub struct Packing {
    pub plots: Vec<Plot>,
    pub lanes: Vec<Lane>,
    pub goal: usize,
    /// The side of the first plot by which the floor is entered.
    entry: Direction,
    /// Kept clear, so that the way in is open to the edge of the sheet.
    approach: Rect,
    sheet: Rect,
    /// For each plot, the sides on which no room will ever fit again.
    hemmed_in: Vec<[bool; 4]>,
}

/// The best of a few attempts: one with a loop, a deep goal and little waste.
pub fn pack(rooms: usize, style: &Style, dice: &mut Dice) -> Packing {
    let mut best: Option<(i32, Packing)> = None;
    for packing in (0..ATTEMPTS).filter_map(|_| Packing::attempt(rooms, style, dice)) {
        let faults = packing.faults();
        if faults == 0 {
            return packing;
        }
        if best.as_ref().is_none_or(|(fewest, _)| faults < *fewest) {
            best = Some((faults, packing));
        }
    }
    best.expect("the outermost room always has a free side").1
}

impl Packing {
    fn attempt(rooms: usize, style: &Style, dice: &mut Dice) -> Option<Self> {
        use Direction::{East, North, South, West};
        let area = (rooms as i32 + 1) * style.area_per_room;
        let width = (area * 3 / 2).isqrt();
        let sheet = Rect::new(square(0, 0), size(width, area / width));
        let entry = *dice.pick(&[South, South, South, West, West, East, North]);

        // The entrance and the goal's target lie on opposite edges, and to opposite hands.
        let breadth = sheet.size().facing(entry).w;
        let sideways = dice.roll(-breadth / 3..=breadth / 3);
        let (extent, shape) = (style.draw_room)(Scale::Entrance, dice);
        let inward = square(0, 0).steps(entry.opposite(), extent.facing(entry).h).steps(entry.right(), sideways);
        let first = Plot { rect: sheet.adjoining(entry, extent).moved(inward), shape, heading: entry.opposite() };
        let target =
            sheet.adjoining(entry.opposite(), size(1, 1)).at().steps(entry.left(), sideways.signum() * breadth / 4);
        let approach = first.rect.adjoining(entry, size(5, 200).facing(entry));
        let mut packing = Self {
            plots: vec![first],
            lanes: Vec::new(),
            goal: 0,
            entry,
            approach,
            sheet,
            hemmed_in: vec![[false; 4]; rooms],
        };

        let spine = (rooms.isqrt() + usize::from(!entry.is_vertical() && dice.percent(70))).clamp(2, rooms - 1);
        let mut scales: Vec<Scale> = [Scale::Medium, Scale::Small, Scale::Large, Scale::Medium, Scale::Small]
            .into_iter()
            .cycle()
            .take(rooms - 2)
            .collect();
        dice.shuffle(&mut scales);
        // Small rooms come last, to fill the gaps and to end up off the main route.
        scales.sort_by_key(|&scale| scale == Scale::Small);
        scales.insert(spine - 1, Scale::Goal);
        for (index, scale) in scales.into_iter().enumerate() {
            let room = (style.draw_room)(scale, dice);
            let on_spine = (index < spine)
                .then(|| packing.best_site(index..index + 1, room, Rect::of(target), style, dice))
                .flatten();
            let (plot, lane) = on_spine.or_else(|| packing.best_site(0..index + 1, room, sheet, style, dice))?;
            packing.plots.push(plot);
            packing.lanes.push(lane);
            if scale == Scale::Goal {
                packing.goal = index + 1;
            }
        }
        packing.add_shortcuts(style);
        Some(packing)
    }

    /// The steps by which the floor is entered.
    pub fn flight(&self) -> Option<Flight> {
        let (first, entry) = (&self.plots[0], self.entry);
        let doorstep = first.doorstep(entry, first.ports(entry)?.middle());
        Some(Flight::leaving(doorstep.step(entry.opposite()), entry))
    }

    fn graph(&self) -> Graph {
        Graph::new(self.plots.len(), self.lanes.iter().map(|lane| lane.rooms))
    }

    fn faults(&self) -> i32 {
        let rooms = self.plots.len();
        let bounds = self.plots.iter().map(|plot| plot.rect).reduce(Rect::union).unwrap_or(self.sheet);
        let lacks_loop = rooms >= 6 && self.lanes.len() < rooms;
        // Big floors even out by themselves, and are slow to attempt again.
        let is_small = rooms <= 30;
        let is_shallow = is_small && !is_deep(&self.graph().steps_from(0), self.goal);
        let is_ungainly =
            is_small && (bounds.h > bounds.w || bounds.size().area() * 10 > self.sheet.size().area() * 13);
        4 * i32::from(lacks_loop) + 2 * i32::from(is_shallow) + i32::from(is_ungainly)
    }

    fn is_clear(&self, lane: &Lane, style: &Style) -> bool {
        lane.legs().into_iter().all(|leg| {
            let (passed, apart) = (leg.grown(style.clearance), leg.grown(style.clearance + 1));
            !self
                .plots
                .iter()
                .enumerate()
                .any(|(index, plot)| !lane.rooms.contains(&index) && plot.rect.overlaps(passed))
                && !self.approach.overlaps(passed)
                && !self.lanes.iter().flat_map(Lane::legs).any(|other| other.overlaps(apart))
        })
    }
}

fn is_deep(depths: &[u32], goal: usize) -> bool {
    depths.iter().all(|&depth| depths[goal] * 3 >= depth * 2)
}
