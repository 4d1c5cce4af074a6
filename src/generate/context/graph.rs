//! Rooms as nodes, joined wherever they share a passage.

use crate::model::dungeon::Floor;

pub const UNREACHABLE: u32 = u32::MAX;

/// Rooms go by their indices within their floor.
pub struct Graph {
    next: Vec<Vec<usize>>,
    /// How many passages each room opens onto.
    ways: Vec<usize>,
}

impl Graph {
    /// Each of `passages` is the rooms that one joins.
    pub fn new(rooms: usize, passages: impl IntoIterator<Item = impl AsRef<[usize]>>) -> Self {
        let mut graph = Self {
            next: vec![Vec::new(); rooms],
            ways: vec![0; rooms],
        };
        for joined in passages {
            for &room in joined.as_ref() {
                graph.next[room].extend(joined.as_ref().iter().filter(|&&other| other != room));
                graph.ways[room] += 1;
            }
        }
        graph
    }

    pub fn of(floor: &Floor) -> Self {
        let joined = floor
            .passages
            .iter()
            .map(|way| Vec::from_iter(way.rooms.iter().map(|&room| floor.index_of(room))));
        Self::new(floor.rooms.len(), joined)
    }

    pub fn next_to(&self, room: usize) -> &[usize] {
        &self.next[room]
    }

    pub fn is_dead_end(&self, room: usize) -> bool {
        room != 0 && self.ways[room] == 1
    }

    /// The rooms that can be reached from `start`, nearest first, each with its number of steps.
    pub fn walk(&self, start: usize) -> Vec<(usize, u32)> {
        self.walk_round(&[start], |_| false)
    }

    /// From any of `starts`. A room that `is_barred` is come to, but not gone through.
    pub fn walk_round(
        &self,
        starts: &[usize],
        is_barred: impl Fn(usize) -> bool,
    ) -> Vec<(usize, u32)> {
        let mut seen = vec![false; self.next.len()];
        starts.iter().for_each(|&start| seen[start] = true);
        let mut found: Vec<(usize, u32)> = starts.iter().map(|&start| (start, 0)).collect();
        let mut next = 0;
        while let Some(&(room, steps)) = found.get(next) {
            for &other in self.next[room].iter().filter(|_| !is_barred(room)) {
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
        let mut steps = vec![UNREACHABLE; self.next.len()];
        for (room, count) in self.walk(start) {
            steps[room] = count;
        }
        steps
    }
}
