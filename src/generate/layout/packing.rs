//! Packs plots into a compact sheet and joins them by lanes: a spine from the entrance to the goal,
//! then side rooms, then the shortcuts that save most walking. `halls` and `caves` both start here.

use super::plot::{Plot, Ports, Shape};
use crate::generate::dice::Dice;
use crate::generate::graph::Graph;
use crate::geometry::{Direction, Rect, Size, Square, size, square};

/// Nearly every first attempt is good; the bound only makes that a certainty of ending.
const ATTEMPTS: usize = 24;
const LONGEST_SHORTCUT: i32 = 14;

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

/// A corridor of one straight leg, or two.
pub struct Lane {
    pub rooms: [usize; 2],
    /// The first square, the bend and the last square. With no bend, the last comes twice.
    pub points: [Square; 3],
}

impl Lane {
    fn legs(&self) -> [Rect; 2] {
        [Rect::spanning(self.points[0], self.points[1]), Rect::spanning(self.points[1], self.points[2])]
    }

    fn length(&self) -> i32 {
        self.points[0].distance(self.points[2]) + 1
    }

    pub fn squares(&self) -> Vec<Square> {
        let mut squares = vec![self.points[0]];
        for leg in self.points.windows(2) {
            let toward = Direction::of(leg[1] - leg[0]);
            squares.extend((1..=leg[0].distance(leg[1])).map(|count| leg[0].steps(toward, count)));
        }
        squares
    }
}

pub struct Packing {
    pub plots: Vec<Plot>,
    pub lanes: Vec<Lane>,
    pub goal: usize,
    /// The side of the first plot by which the floor is entered.
    pub entry: Direction,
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

    /// The cheapest place for a room next to one of `parents`, drawn toward the middle of `toward`.
    fn best_site(
        &mut self,
        parents: std::ops::Range<usize>,
        (extent, shape): (Size, Shape),
        toward: Rect,
        style: &Style,
        dice: &mut Dice,
    ) -> Option<(Plot, Lane)> {
        let (gaps, salt) = ([*dice.pick(style.gaps), 3], dice.bits());
        let mut best: Option<(i32, Plot, Lane)> = None;
        for parent in parents {
            let from = self.plots[parent];
            let exits = self.lanes.iter().filter(|lane| lane.rooms.contains(&parent)).count() as i32;
            let crowding = 3 * exits + if self.goal != 0 && parent == self.goal { 12 * exits - 6 } else { 0 };
            for side in Direction::ALL {
                if self.is_hemmed_in(parent, side, style) {
                    continue;
                }
                let extent = if matches!(shape, Shape::Apse { .. }) { extent.facing(side) } else { extent };
                let loose = Plot { rect: Rect::new(square(0, 0), extent), shape, heading: side };
                let (Some(ours), Some(theirs)) = (from.ports(side), loose.ports(side.opposite())) else { continue };
                let choices = |ports: Ports| [(ports.middle(), 0), (ports.first, 1), (ports.last, 1)];
                // No way of joining it here moves the room's middle further than this from where it is when centred.
                let leeway = (ours.last - ours.first + theirs.last - theirs.first) / 2 + 8;
                let least =
                    from.rect.adjoining(side, extent).twice_centre().distance(toward.twice_centre()) / 2 - leeway;
                if best.as_ref().is_some_and(|best| least + crowding >= best.0) {
                    continue;
                }
                for (port, off_ours) in choices(ours) {
                    for (their_port, off_theirs) in choices(theirs) {
                        for (rank, gap) in (0..).zip(gaps) {
                            let start = from.doorstep(side, port);
                            let end = start.steps(side, gap - 1);
                            let rect = loose.rect.moved(end - loose.doorstep(side.opposite(), their_port));
                            let overhang = rect.union(self.sheet);
                            let cost = rect.twice_centre().distance(toward.twice_centre()) / 2
                                + 4 * (overhang.w - self.sheet.w + overhang.h - self.sheet.h)
                                + style.off_centre_cost * (off_ours + 2 * off_theirs)
                                + 4 * rank
                                + crowding
                                + (rect.at().noise(salt) % 6) as i32;
                            let lane = Lane { rooms: [parent, self.plots.len()], points: [start, end, end] };
                            if best.as_ref().is_none_or(|best| cost < best.0)
                                && self.has_space(rect, parent, style)
                                && self.is_clear(&lane, style)
                            {
                                best = Some((cost, Plot { rect, ..loose }, lane));
                            }
                        }
                    }
                }
            }
        }
        best.map(|(_, plot, lane)| (plot, lane))
    }

    /// Any room beyond a port covers the square just past the longest lane. Once all such squares
    /// are taken they stay taken, which spares a large floor most of its search.
    fn is_hemmed_in(&mut self, parent: usize, side: Direction, style: &Style) -> bool {
        if !self.hemmed_in[parent][side as usize] {
            let (plot, reach) = (self.plots[parent], style.gaps.iter().copied().max().unwrap_or(0));
            let mut ports = plot.ports(side).into_iter().flat_map(|ports| [ports.middle(), ports.first, ports.last]);
            self.hemmed_in[parent][side as usize] = !ports
                .any(|port| self.has_space(Rect::of(plot.doorstep(side, port).steps(side, reach)), parent, style));
        }
        self.hemmed_in[parent][side as usize]
    }

    fn has_space(&self, rect: Rect, parent: usize, style: &Style) -> bool {
        let (apart, passed) = (rect.grown(2), rect.grown(style.clearance));
        !self.plots.iter().enumerate().any(|(index, plot)| index != parent && plot.rect.overlaps(apart))
            && !self.approach.overlaps(passed)
            && !self.lanes.iter().flat_map(Lane::legs).any(|leg| leg.overlaps(passed))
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

    /// The straight or once-bent lanes that could join two plots.
    fn lanes_between(&self, a: usize, b: usize, style: &Style) -> Vec<Lane> {
        let (from, to) = (&self.plots[a], &self.plots[b]);
        let ahead = |start: Square, end: Square, side: Direction| {
            (end - start).x * side.unit().x + (end - start).y * side.unit().y
        };
        let mut lanes = Vec::new();
        for side in Direction::ALL {
            let Some(ours) = from.ports(side) else { continue };
            if let Some(theirs) = to.ports(side.opposite()) {
                let shared = ours.first.max(theirs.first)..=ours.last.min(theirs.last);
                let off_centre =
                    |port: &i32| [ours, theirs].map(|ports| (port - ports.middle()).abs()).into_iter().min();
                if let Some(port) = shared.min_by_key(off_centre) {
                    let (start, end) = (from.doorstep(side, port), to.doorstep(side.opposite(), port));
                    lanes.extend(
                        (ahead(start, end, side) >= 0).then_some(Lane { rooms: [a, b], points: [start, end, end] }),
                    );
                }
            }
            for turn in [side.left(), side.right()] {
                let Some(theirs) = to.ports(turn.opposite()) else { continue };
                let (start, end) = (from.doorstep(side, ours.middle()), to.doorstep(turn.opposite(), theirs.middle()));
                let (out, across) = (ahead(start, end, side), ahead(start, end, turn));
                let points = [start, start.steps(side, out), end];
                lanes.extend((out.min(across) >= style.clearance).then_some(Lane { rooms: [a, b], points }));
            }
        }
        lanes.retain(|lane| lane.length() <= LONGEST_SHORTCUT && self.is_clear(lane, style));
        lanes
    }

    fn add_shortcuts(&mut self, style: &Style) {
        let rooms = self.plots.len();
        let pairs = (0..rooms).flat_map(|a| (a + 1..rooms).map(move |b| (a, b)));
        let near = pairs.filter(|&(a, b)| self.plots[a].rect.grown(8).overlaps(self.plots[b].rect));
        let mut candidates: Vec<Lane> = near.flat_map(|(a, b)| self.lanes_between(a, b, style)).collect();
        let graph = self.graph();
        let mut steps: Vec<Vec<u32>> = (0..rooms).map(|room| graph.steps_from(room)).collect();
        for added in 0..rooms / 4 {
            let through = |steps: &[Vec<u32>], [a, b]: [usize; 2], from: usize| -> Vec<u32> {
                let (to_a, to_b) = (steps[from][a] + 1, steps[from][b] + 1);
                (0..rooms).map(|to| steps[from][to].min(to_a + steps[b][to]).min(to_b + steps[a][to])).collect()
            };
            let worth = |lane: &Lane| {
                let [a, b] = lane.rooms;
                let small_ends =
                    lane.rooms.iter().filter(|&&room| self.plots[room].rect.size().area() <= 35).count() as i32;
                // The first loop should pass through the goal, so that there are two ways to it.
                let passes_goal = added == 0 && steps[a][self.goal] + steps[self.goal][b] == steps[a][b];
                3 * steps[a][b].min(9) as i32 - lane.length() - 4 * small_ends + 8 * i32::from(passes_goal)
            };
            candidates.retain(|lane| steps[lane.rooms[0]][lane.rooms[1]] >= 2);
            candidates.sort_by_key(|lane| -worth(lane));
            let keeps_goal_deep =
                |lane: &Lane| !is_deep(&steps[0], self.goal) || is_deep(&through(&steps, lane.rooms, 0), self.goal);
            let Some(chosen) = candidates.iter().position(|lane| keeps_goal_deep(lane) && self.is_clear(lane, style))
            else {
                break;
            };
            let lane = candidates.remove(chosen);
            steps = (0..rooms).map(|from| through(&steps, lane.rooms, from)).collect();
            self.lanes.push(lane);
        }
    }
}

fn is_deep(depths: &[u32], goal: usize) -> bool {
    depths.iter().all(|&depth| depths[goal] * 3 >= depth * 2)
}
