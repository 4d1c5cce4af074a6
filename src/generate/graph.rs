//! Rooms as nodes and passages as edges.

use crate::dungeon::{Floor, Passage};

/// For each room's index, the indices of the rooms next to it.
pub struct Graph(Vec<Vec<usize>>);

impl Graph {
    pub fn new(rooms: usize, links: impl IntoIterator<Item = [usize; 2]>) -> Self {
        let mut next = vec![Vec::new(); rooms];
        for [a, b] in links {
            next[a].push(b);
            next[b].push(a);
        }
        Self(next)
    }

    /// A floor's rooms, joined by the passages that `is_open`.
    pub fn of(floor: &Floor, is_open: impl Fn(&Passage) -> bool) -> Self {
        let open = floor.passages.iter().filter(|passage| is_open(passage));
        Self::new(floor.rooms.len(), open.map(|passage| ends(floor, passage)))
    }

    pub fn next_to(&self, room: usize) -> &[usize] {
        &self.0[room]
    }

    pub fn is_dead_end(&self, room: usize) -> bool {
        room != 0 && self.0[room].len() == 1
    }

    /// The rooms that can be reached from `start`, nearest first, each with its number of steps.
    pub fn walk(&self, start: usize) -> Vec<(usize, u32)> {
        let mut seen = vec![false; self.0.len()];
        seen[start] = true;
        let mut found = vec![(start, 0)];
        let mut next = 0;
        while let Some(&(room, steps)) = found.get(next) {
            for &other in &self.0[room] {
                if !seen[other] {
                    seen[other] = true;
                    found.push((other, steps + 1));
                }
            }
            next += 1;
        }
        found
    }

    /// Steps from `start` to each room.
    pub fn steps_from(&self, start: usize) -> Vec<u32> {
        let mut steps = vec![u32::MAX; self.0.len()];
        for (room, count) in self.walk(start) {
            steps[room] = count;
        }
        steps
    }
}

/// The indices within its floor of the rooms that a passage joins.
pub fn ends(floor: &Floor, passage: &Passage) -> [usize; 2] {
    [0, 1].map(|end| floor.index_of(passage.rooms[end]))
}
