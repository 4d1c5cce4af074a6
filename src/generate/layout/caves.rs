//! Natural chambers and winding passages, with pools.

use super::packing::{Lane, Scale, Style, pack};
use super::plot::Shape;
use super::{Link, Plan};
use crate::dungeon::Room;
use crate::generate::dice::Dice;
use crate::geometry::outline;
use crate::geometry::{Direction, Grid, Rect, Size, Square, size, square};

const STYLE: Style = Style { draw_room, gaps: &[3, 3, 4, 5], clearance: 2, off_centre_cost: 0, area_per_room: 140 };

pub fn plan(_: &crate::content::Content, rooms: usize, dice: &mut Dice) -> Plan {
    let packing = pack(rooms, &STYLE, dice);
    let steps = packing.flight();
    let links: Vec<Link> =
        packing.lanes.iter().map(|lane| Link { rooms: lane.rooms, squares: wind(lane, dice) }).collect();
    let chamber = |index: usize| {
        let joined = packing.lanes.iter().filter(|lane| lane.rooms.contains(&index));
        let doorsteps = joined.map(|lane| lane.points[if lane.rooms[0] == index { 0 } else { 2 }]);
        let annex = steps.filter(|_| index == 0).map(|flight| flight.rect);
        let may_flood = index != 0 && index != packing.goal;
        carve(packing.plots[index].rect, &doorsteps.collect::<Vec<_>>(), annex, may_flood, dice)
    };
    Plan { rooms: (0..rooms).map(chamber).collect(), links, end: packing.goal, steps, board: None }
}

fn draw_room(scale: Scale, dice: &mut Dice) -> (Size, Shape) {
    let (long, short) = match scale {
        Scale::Small => (dice.roll(7..=8), 6),
        Scale::Entrance | Scale::Medium => (dice.roll(9..=10), dice.roll(7..=8)),
        Scale::Large => (dice.roll(11..=12), dice.roll(8..=9)),
        Scale::Goal => (13, 11),
    };
    (if dice.percent(35) { size(short, long) } else { size(long, short) }, Shape::Cave)
}

/// A lane that swerves aside and back. Its ends stay straight, where a door might hang.
fn wind(lane: &Lane, dice: &mut Dice) -> Vec<Square> {
    let straight = lane.squares();
    let bend = straight.iter().position(|&at| at == lane.points[1]).unwrap_or(0);
    let (first, last) = (1, straight.len() as i32 - 2);
    if bend + 1 < straight.len() {
        // Filling the inside of the bend rounds it off.
        let inside = straight[bend - 1] + straight[bend + 1] - straight[bend];
        return straight[..bend].iter().copied().chain([inside]).chain(straight[bend..].iter().copied()).collect();
    }
    if last <= first {
        return straight;
    }
    let heading = Direction::of(lane.points[2] - lane.points[0]);
    let aside = *dice.pick(&[heading.left(), heading.right()]);
    let swerve = |(index, at): (i32, Square)| match index {
        _ if index == first => vec![at, at.step(aside)],
        _ if index == last => vec![at.step(aside), at],
        _ if (first..last).contains(&index) => vec![at.step(aside)],
        _ => vec![at],
    };
    (0..).zip(straight).flat_map(swerve).collect()
}

/// An oval with lobes, reaching out to each doorstep.
fn carve(plot: Rect, doorsteps: &[Square], annex: Option<Rect>, may_flood: bool, dice: &mut Dice) -> Room {
    let mut rock_free = Grid::new(plot.grown(3));
    let mut hollow = |oval: Rect| {
        oval.squares().filter(|&at| plot.contains(at) && is_in_oval(oval, at)).for_each(|at| rock_free.set(at, true));
    };
    hollow(plot.grown(-1));
    for _ in 0..dice.roll(4..=6) {
        let extent = size(dice.roll(4..=plot.w * 2 / 3), dice.roll(4..=plot.h * 2 / 3));
        let slack = square(plot.w - extent.w, plot.h - extent.h);
        // Each lobe is pushed against one side of the plot.
        let at = if dice.percent(50) {
            square(slack.x * dice.roll(0..=1), dice.roll(0..=slack.y))
        } else {
            square(dice.roll(0..=slack.x), slack.y * dice.roll(0..=1))
        };
        hollow(Rect::new(plot.at() + at, extent));
    }
    let annex_squares = || annex.into_iter().flat_map(Rect::squares);
    for doorstep in doorsteps.iter().copied().chain(annex_squares()) {
        let Some(inward) = Direction::ALL.into_iter().find(|&side| plot.contains(doorstep.step(side))) else {
            continue;
        };
        (1..=3).for_each(|depth| rock_free.set(doorstep.steps(inward, depth), true));
    }
    annex_squares().for_each(|at| rock_free.set(at, true));
    // A notch one square wide would close over once the wall is roughened.
    for at in plot.squares() {
        let [north, east, south, west] = at.neighbours().map(|next| rock_free.get(next));
        if north && south || east && west {
            rock_free.set(at, true);
        }
    }
    let squares = rock_free.drain_from([square(plot.x + plot.w / 2, plot.y + plot.h / 2)]);
    let water =
        if may_flood && squares.len() >= 50 && dice.percent(40) { pool(&squares, doorsteps, dice) } else { Vec::new() };
    Room { outline: outline::natural(&outline::boundaries(&squares)[0]), squares, water, ..Room::default() }
}

fn is_in_oval(oval: Rect, at: Square) -> bool {
    let offset = Rect::of(at).twice_centre() - oval.twice_centre();
    (offset.x * oval.h).pow(2) + (offset.y * oval.w).pow(2) <= oval.size().area().pow(2)
}

/// Water gathers in the part of the chamber farthest from its passages.
fn pool(squares: &[Square], doorsteps: &[Square], dice: &mut Dice) -> Vec<Square> {
    let seclusion = |at: Square| doorsteps.iter().map(|doorstep| doorstep.distance(at)).min();
    let deepest = squares.iter().copied().max_by_key(|&at| seclusion(at)).unwrap_or_default();
    let basin = Rect::of(deepest).grown(2).union(Rect::of(deepest + square(dice.roll(-3..=3), dice.roll(-3..=3))));
    let wet: Vec<Square> =
        squares.iter().copied().filter(|&at| is_in_oval(basin.grown(1), at) && seclusion(at) > Some(2)).collect();
    let mut water = Grid::of(&wet).drain_from([deepest]);
    // A puddle of a few squares would look like a mistake.
    water.truncate(if water.len() < 6 { 0 } else { squares.len() / 4 });
    water.sort();
    // The largest signature pieces need three dry squares by three.
    let mut dry = Grid::of(squares);
    water.iter().for_each(|&at| dry.set(at, false));
    if squares.iter().any(|&at| Rect::of(at).grown(1).squares().all(|near| dry.get(near))) { water } else { Vec::new() }
}
