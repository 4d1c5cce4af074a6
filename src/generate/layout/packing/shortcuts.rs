//! Closes loops with the lanes that save most walking, while the goal stays deep.

use super::{Lane, Packing, Style, is_deep};
use crate::geometry::{Direction, Square};

const LONGEST_SHORTCUT: i32 = 14;

impl Packing {
    pub(super) fn add_shortcuts(&mut self, style: &Style) {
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
}
