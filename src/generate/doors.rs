//! Hangs doors, hides some and locks others, so that the floor can always be finished.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::dice::Dice;
use super::graph::{Graph, ends};
use super::setting::Setting;
use super::usage::Usage;
use crate::dungeon::{Door, DoorKind, Floor, Id, Passage, RoomNumber, Treasure};
use crate::geometry::Square;
use crate::rules::LOCK_DC;

pub fn hang(setting: Setting, floor: &mut Floor, end: RoomNumber, dice: &mut Dice) {
    let joiner = Joiner { setting, floor, graph: Graph::of(floor, |_| true), end: floor.index_of(end) };
    let secret = joiner.choose_secrets(dice);
    let mut doors = joiner.secret_doors(&secret, dice);
    let keys = joiner.add_locks(&mut doors, &secret, dice);
    joiner.add_ordinary_doors(&mut doors, dice);

    for door in &doors {
        let x = door.at.x as usize;
        floor.tiles[door.at.y as usize].replace_range(x..=x, "+");
    }
    floor.doors = doors;
    for (room, key) in keys {
        floor.rooms[room].treasure.push(key);
    }
}

/// A floor that has no doors yet. Its rooms go by their indices.
struct Joiner<'a> {
    floor: &'a Floor,
    graph: Graph,
    /// The room that holds the leader or the stairs down.
    end: usize,
    setting: Setting<'a>,
}

struct Lock {
    passage: u32,
    at: Square,
    /// The room that it guards.
    room: usize,
}

impl Joiner<'_> {
    /// How much a room deserves to be locked or hidden.
    fn prize(&self, room: usize) -> u32 {
        let is_guarded = room != 0 && self.setting.theme.is_guarded(&self.floor.rooms[room].function);
        match (is_guarded, self.graph.is_dead_end(room)) {
            _ if room == self.end => 12,
            (true, true) => 30,
            (true, false) => 8,
            (false, is_dead_end) => is_dead_end.into(),
        }
    }

    fn door(&self, at: Square, kind: DoorKind) -> Door {
        let dc = match kind {
            DoorKind::Arch | DoorKind::Door => None,
            DoorKind::Locked => Some(LOCK_DC),
            DoorKind::Stuck | DoorKind::Portcullis | DoorKind::Secret => Some(self.setting.party().tier().door_dc),
        };
        Door { id: Id::NONE, at, kind, key_room: None, dc, opens_with: String::new() }
    }

    /// The square at each end of a passage, where it is narrow enough for a door.
    fn doorways(&self, passage: &Passage) -> [Option<Square>; 2] {
        [passage.squares.first(), passage.squares.last()].map(|end| {
            end.copied().filter(|at| {
                let [north, east, south, west] = at.neighbours().map(|next| self.floor.is_open(next));
                north == south && east == west && north != east
            })
        })
    }

    /// Passages to hide: ways to a prize and shortcuts, but never the only way to the end.
    fn choose_secrets(&self, dice: &mut Dice) -> BTreeSet<u32> {
        let (floor, rooms) = (self.floor, self.floor.rooms.len());
        let can_hide =
            |passage: &&Passage| passage.squares.len() != 2 && self.doorways(passage).iter().all(Option::is_some);
        let weight = |passage: &&Passage| 2 + ends(floor, passage).map(|room| self.prize(room)).iter().sum::<u32>();
        let mut candidates: Vec<&Passage> = floor.passages.iter().filter(can_hide).collect();
        let wanted = (rooms + dice.index(10)) / 9;
        let mut secret = BTreeSet::new();
        for _ in 0..candidates.len() {
            let Some(passage) = dice.take(&mut candidates, weight).filter(|_| secret.len() < wanted) else { break };
            let reached = Graph::of(floor, |other| other.id != passage.id && !secret.contains(&other.id)).walk(0);
            // A secret door hides one room at most, so that a party which misses it misses little.
            if reached.iter().any(|&(room, _)| room == self.end) && reached.len() + secret.len() + 1 >= rooms {
                secret.insert(passage.id);
            }
        }
        secret
    }

    /// Each end that can be come upon is hidden, or a corridor would be seen to end at a blank wall.
    fn secret_doors(&self, secret: &BTreeSet<u32>, dice: &mut Dice) -> Vec<Door> {
        let mut doors = Vec::new();
        for passage in self.floor.passages.iter().filter(|passage| secret.contains(&passage.id)) {
            let catch = dice.pick(&self.setting.content.common.catches);
            let ends = self.doorways(passage).into_iter().zip(ends(self.floor, passage));
            let spots: BTreeSet<Square> =
                ends.filter(|&(_, room)| !self.graph.is_dead_end(room)).filter_map(|(at, _)| at).collect();
            doors.extend(
                spots.into_iter().map(|at| Door { opens_with: catch.clone(), ..self.door(at, DoorKind::Secret) }),
            );
        }
        doors
    }

    /// Locks on the ways into a few prize rooms, the deepest first.
    fn choose_locks(&self, secret: &BTreeSet<u32>, dice: &mut Dice) -> Vec<Lock> {
        let floor = self.floor;
        let graph = Graph::of(floor, |passage| !secret.contains(&passage.id));
        let depths = graph.steps_from(0);
        let at_inner_end = |passage: &Passage| {
            let rooms = ends(floor, passage);
            let inner = usize::from(depths[rooms[1]] > depths[rooms[0]]);
            Some(Lock { passage: passage.id, at: self.doorways(passage)[inner]?, room: rooms[inner] })
        };
        let mut candidates: Vec<Lock> =
            floor.passages.iter().filter(|passage| !secret.contains(&passage.id)).filter_map(at_inner_end).collect();
        let weight = |lock: &Lock| self.prize(lock.room) * if graph.is_dead_end(lock.room) { 3 } else { 1 };
        let wanted = (floor.rooms.len() + 3 + dice.index(8)) / 10;
        let mut locks: Vec<Lock> = (0..wanted).map_while(|_| dice.take(&mut candidates, weight)).collect();
        locks.sort_by_key(|lock| Reverse(depths[lock.room]));
        locks
    }

    /// Gives each key, and the room that it goes in.
    fn add_locks(&self, doors: &mut Vec<Door>, secret: &BTreeSet<u32>, dice: &mut Dice) -> Vec<(usize, Treasure)> {
        let (floor, locks) = (self.floor, self.choose_locks(secret, dice));
        let mut keys = Vec::new();
        let mut names = Usage::default();
        // Each key lies where the party can get to while this lock and all the deeper ones are shut.
        for (index, lock) in locks.iter().enumerate().rev() {
            let is_open = |passage: &Passage| {
                !secret.contains(&passage.id) && !locks[..=index].iter().any(|lock| lock.passage == passage.id)
            };
            let reachable = Graph::of(floor, is_open)
                .walk(0)
                .into_iter()
                .filter(|&(room, _)| room != lock.room && room != self.end);
            if let Some(room) = dice.weighted(reachable.map(|(room, depth)| (room, depth.min(4)))) {
                let name = names.fresh(dice, &self.setting.theme.keys).to_owned();
                let key_room = Some(floor.rooms[room].number);
                doors.push(Door { key_room, opens_with: name.clone(), ..self.door(lock.at, DoorKind::Locked) });
                keys.push((
                    room,
                    Treasure { item: name, opens: Some(floor.rooms[lock.room].number), ..Treasure::default() },
                ));
            }
        }
        keys
    }

    fn add_ordinary_doors(&self, doors: &mut Vec<Door>, dice: &mut Dice) {
        for passage in &self.floor.passages {
            for at in self.doorways(passage).into_iter().flatten() {
                if doors.iter().any(|door| door.at.distance(at) <= 1) {
                    continue;
                }
                // A passage that has no door yet gets a second chance of one.
                let is_doorless = !doors.iter().any(|door| passage.squares.contains(&door.at));
                let kind = ordinary_door(self.setting, dice)
                    .or_else(|| ordinary_door(self.setting, dice).filter(|_| is_doorless));
                doors.extend(kind.map(|kind| self.door(at, kind)));
            }
        }
    }
}

fn ordinary_door(setting: Setting, dice: &mut Dice) -> Option<DoorKind> {
    let is_natural = setting.options.layout.traits().is_natural;
    let weights = if is_natural { &setting.content.common.cave_doors } else { &setting.theme.doors };
    dice.weighted(weights.by_kind()).flatten()
}
