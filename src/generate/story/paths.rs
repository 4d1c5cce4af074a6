//! Finds ways through a whole dungeon, for those who move in it and for the party's race.

use crate::generate::context::graph::Graph;
use crate::generate::doors::Reachability;
use crate::model::dungeon::{Dungeon, Room, RoomNumber};
use crate::util::geometry::Walk;

/// The number of the room by which the party enters the dungeon.
pub const ENTRANCE: RoomNumber = 1;

/// The rooms of all floors, joined by the passages that need no secret door and by the stairs.
pub struct Paths {
    /// A room's index in this graph is one less than its number.
    graph: Graph,
    /// The same rooms, joined by the passages that have secret doors too.
    with_secret_doors: Graph,
    /// The same rooms, joined only by the passages that need no key either.
    without_locks: Graph,
}

impl Paths {
    /// `reachabilities` has an entry for each of the dungeon's floors.
    pub fn new(dungeon: &Dungeon, reachabilities: &[Reachability]) -> Self {
        let open_floors = reachabilities
            .iter()
            .map(|floor| &floor.without_secret_doors);
        let whole_floors: Vec<Graph> = dungeon.floors.iter().map(Graph::of).collect();
        let unlocked_floors = reachabilities
            .iter()
            .map(|floor| &floor.without_secrets_or_locks);
        Self {
            without_locks: joined_by_stairs(dungeon, unlocked_floors),
            graph: joined_by_stairs(dungeon, open_floors),
            with_secret_doors: joined_by_stairs(dungeon, &whole_floors),
        }
    }

    /// Returns the rooms that are one step from `room`. One with two ways to it is listed twice.
    pub fn next_to(&self, room: RoomNumber) -> impl Iterator<Item = RoomNumber> {
        self.graph
            .next_to(index_of(room))
            .iter()
            .map(|&index| number_of(index))
    }

    /// Returns the rooms that can be reached from `start` without entering any of `avoided`, nearest
    /// first.
    pub fn reached_from(&self, start: RoomNumber, avoided: &[RoomNumber]) -> Vec<RoomNumber> {
        let is_barred = |index| avoided.contains(&number_of(index));
        let visits = self.graph.walk_round(&[index_of(start)], is_barred);
        let rooms = visits.iter().map(|visit| number_of(visit.room));
        rooms.filter(|room| !avoided.contains(room)).collect()
    }

    /// Returns the rooms of a shortest way, with both its ends, that passes through none of
    /// `avoided`. The ends themselves may be among those.
    pub fn shortest(
        &self,
        from: RoomNumber,
        to: RoomNumber,
        avoided: &[RoomNumber],
    ) -> Option<Vec<RoomNumber>> {
        let avoided = indices_of(avoided);
        let way = self
            .graph
            .shortest_way(index_of(from), index_of(to), &avoided)?;
        Some(way.into_iter().map(number_of).collect())
    }

    /// Returns a shortest way that keeps out of the `disliked` rooms if it can. It passes a secret
    /// door only if there is no other way, as when an imported map hides its goal behind one.
    pub fn shortest_round(
        &self,
        from: RoomNumber,
        to: RoomNumber,
        disliked: &[RoomNumber],
    ) -> Vec<RoomNumber> {
        let (from, to) = (index_of(from), index_of(to));
        let way = self
            .graph
            .shortest_way(from, to, &indices_of(disliked))
            .or_else(|| self.graph.shortest_way(from, to, &[]))
            .or_else(|| self.with_secret_doors.shortest_way(from, to, &[]))
            .expect("every room can be reached");
        way.into_iter().map(number_of).collect()
    }

    /// Returns a round that starts at `home`, visits `far_end`, and stops one step short of `home`
    /// again. It comes back by other rooms if there is a loop of at most `longest_loop` rooms. It
    /// passes a lock only if there is no other way.
    pub fn round_trip(
        &self,
        home: RoomNumber,
        far_end: RoomNumber,
        disliked: &[RoomNumber],
        longest_loop: usize,
    ) -> Vec<RoomNumber> {
        let unlocked_way = |from, to, avoided: &[RoomNumber]| {
            let avoided = indices_of(avoided);
            let way = self
                .without_locks
                .shortest_way(index_of(from), index_of(to), &avoided)?;
            Some(Vec::from_iter(way.into_iter().map(number_of)))
        };
        let mut round = unlocked_way(home, far_end, disliked)
            .unwrap_or_else(|| self.shortest_round(home, far_end, disliked));
        let walked_and_disliked = [&round[..], disliked].concat();
        let way_back = match unlocked_way(far_end, home, &walked_and_disliked) {
            Some(other) if round.len() + other.len() - 2 <= longest_loop => other,
            _ => round.iter().rev().copied().collect(),
        };
        round.extend(between_ends(&way_back));
        round
    }

    /// Returns the rooms from which a party could come to `room`, as it can reach them without it.
    pub fn approaches_to(&self, room: RoomNumber) -> Vec<RoomNumber> {
        self.reached_from(ENTRANCE, &[room])
    }

    /// Returns a way between the ends of `short_way` that has more rooms and is a longer walk, or `None`
    /// if there is none. It passes no room with `dangers`, unless the short way does too.
    pub fn safe_long_way(
        &self,
        dungeon: &Dungeon,
        short_way: &[RoomNumber],
        dangers: &[RoomNumber],
    ) -> Option<Vec<RoomNumber>> {
        let mut avoided = dangers.to_vec();
        avoided.retain(|room| !short_way.contains(room));
        let way = self.longer_way(short_way, &avoided)?;
        (steps_along(dungeon, &way) > steps_along(dungeon, short_way)).then_some(way)
    }

    /// Returns a longer way between the ends of `short_way`, as [`Graph::longer_way`] does.
    fn longer_way(
        &self,
        short_way: &[RoomNumber],
        avoided: &[RoomNumber],
    ) -> Option<Vec<RoomNumber>> {
        let way = self
            .graph
            .longer_way(&indices_of(short_way), &indices_of(avoided))?;
        Some(way.into_iter().map(number_of).collect())
    }

    /// Returns whether a race to `finish` offers a choice, as [`Graph::has_race_course`] does.
    pub fn has_race_course(&self, finish: RoomNumber, goal: RoomNumber) -> bool {
        self.graph.has_race_course(index_of(finish), index_of(goal))
    }
}

/// Returns how many squares a party walks along a `way` from the entrance, until it enters the last room.
/// On a floor above that, it counts as far as the room with the stairs.
pub fn steps_along(dungeon: &Dungeon, way: &[RoomNumber]) -> usize {
    let mut steps = 0;
    for floor in &dungeon.floors {
        let rooms: Vec<&Room> = way
            .iter()
            .filter_map(|&number| floor.rooms.iter().find(|room| room.number == number))
            .collect();
        let mut at = floor.entrance;
        for pair in rooms.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            let mut squares = [&from.squares[..], &to.squares, &[at]].concat();
            for passage in floor.passages_of(from.number) {
                if passage.rooms.contains(&to.number) {
                    squares.extend(&passage.squares);
                }
            }
            let path = Walk::new(&squares, &[at]).path_to(&to.squares);
            steps += path.len().saturating_sub(1);
            at = path.last().copied().unwrap_or(to.squares[0]);
        }
    }
    steps
}

/// Returns one graph of all a dungeon's rooms, given the graph of each of its floors.
fn joined_by_stairs<'g>(dungeon: &Dungeon, graphs: impl IntoIterator<Item = &'g Graph>) -> Graph {
    let mut links = Vec::new();
    for (floor, graph) in dungeon.floors.iter().zip(graphs) {
        let first = index_of(floor.rooms[0].number);
        for room in 0..floor.rooms.len() {
            for &other in graph.next_to(room) {
                if room < other {
                    links.push([first + room, first + other]);
                }
            }
        }
    }
    for pair in dungeon.floors.windows(2) {
        if let (Some(above), Some(below)) = (pair[0].exit_room(), pair[1].entrance_room()) {
            links.push([index_of(above), index_of(below)]);
        }
    }
    Graph::new(dungeon.room_count(), links)
}

/// Returns the rooms of a way without its first and its last.
pub fn between_ends(way: &[RoomNumber]) -> &[RoomNumber] {
    way.get(1..way.len().saturating_sub(1)).unwrap_or_default()
}

fn index_of(room: RoomNumber) -> usize {
    usize::from(room) - 1
}

fn indices_of(rooms: &[RoomNumber]) -> Vec<usize> {
    rooms.iter().copied().map(index_of).collect()
}

fn number_of(index: usize) -> RoomNumber {
    index as RoomNumber + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A ring of the rooms 1, 2, 3, 6, 5 and 4, with room 7 as a dead end off room 3. Only a secret door
    /// leads to room 8, from room 5.
    fn ring() -> Paths {
        let links = [[1, 2], [2, 3], [3, 6], [6, 5], [5, 4], [4, 1], [3, 7]];
        let open = links.map(|link| link.map(index_of));
        let secret = [5, 8].map(index_of);
        Paths {
            graph: Graph::new(8, open),
            without_locks: Graph::new(8, open),
            with_secret_doors: Graph::new(8, open.into_iter().chain([secret])),
        }
    }

    #[test]
    fn a_secret_door_is_the_last_resort() {
        assert_eq!(ring().shortest(1, 8, &[]), None);
        assert_eq!(ring().shortest_round(1, 8, &[]), [1, 4, 5, 8]);
    }

    #[test]
    fn a_way_goes_round_what_it_avoids() {
        assert_eq!(ring().shortest(1, 7, &[]).unwrap(), [1, 2, 3, 7]);
        assert_eq!(ring().shortest(1, 7, &[2]).unwrap(), [1, 4, 5, 6, 3, 7]);
        assert_eq!(ring().shortest(1, 7, &[3]), None);
        assert_eq!(ring().shortest_round(1, 7, &[3]), [1, 2, 3, 7]);
    }

    #[test]
    fn a_round_takes_a_loop_only_if_it_is_short_enough() {
        assert_eq!(ring().round_trip(1, 3, &[], 6), [1, 2, 3, 6, 5, 4]);
        assert_eq!(ring().round_trip(1, 3, &[], 5), [1, 2, 3, 2]);
        assert_eq!(ring().round_trip(1, 1, &[], 5), [1]);
    }

    #[test]
    fn a_round_goes_the_long_way_about_rather_than_through_a_lock() {
        let unlocked = [[1, 2], [3, 6], [6, 5], [5, 4], [4, 1], [3, 7]];
        let paths = Paths {
            without_locks: Graph::new(8, unlocked.map(|link| link.map(index_of))),
            ..ring()
        };
        assert_eq!(paths.round_trip(1, 3, &[], 6), [1, 4, 5, 6, 3, 6, 5, 4]);
    }

    #[test]
    fn the_long_way_leaves_out_part_of_the_short_one() {
        assert_eq!(
            ring().longer_way(&[1, 2, 3, 7], &[]).unwrap(),
            [1, 4, 5, 6, 3, 7]
        );
        assert_eq!(ring().longer_way(&[1, 2, 3, 7], &[5]), None);
    }
}
