//! Shares a floor's rooms out by quota, so that no dungeon is all fights or all empty.

use super::dice::Dice;
use super::graph::Graph;
use crate::content::{Depth, Leader, Theme};
use crate::dungeon::{Dungeon, Layout, Mount, RoomNumber};
use crate::rules::Grade;

#[derive(Debug, Clone, Default)]
pub struct Role {
    pub occupants: Option<Occupants>,
    pub traps: Vec<Mount>,
    pub oddity: bool,
    pub riches: Option<Riches>,
}

impl Role {
    pub fn court(leader: &str) -> Self {
        Self { occupants: Some(Occupants::Court(leader.to_owned())), riches: Some(Riches::Hoard), ..Self::default() }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Occupants {
    /// The leader's stat block.
    Court(String),
    Troops(Grade),
    Strays(Grade),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Riches {
    Pickings,
    Cache,
    Hoard,
}

/// Each room's role, in the order to stock them: a room that speaks of another comes after it.
pub fn share_out(
    theme: &Theme,
    dungeon: &Dungeon,
    index: usize,
    leader: &Leader,
    dice: &mut Dice,
) -> Vec<(RoomNumber, Role)> {
    let (floor, options) = (&dungeon.floors[index], &dungeon.options);
    let function = |room: usize| theme.function(&floor.rooms[room].function);
    let is_guarded = |room: usize| theme.is_guarded(&floor.rooms[room].function);
    let graph = Graph::of(floor);
    let count = floor.rooms.len();
    let mut roles = vec![Role::default(); count];

    let goal = floor.rooms.iter().position(|room| room.number == dungeon.goal);
    // The first room of a warren is always safe.
    let mut free: Vec<usize> =
        (usize::from(options.layout.traits().is_layered)..count).filter(|&room| Some(room) != goal).collect();
    let mut deal = |wanted: usize, weight: &dyn Fn(usize) -> u32, dice: &mut Dice| -> Vec<usize> {
        (0..wanted).filter_map(|_| dice.take(&mut free, |&room| weight(room))).collect()
    };

    let manned = |room: usize| match function(room).and_then(|function| function.depth) {
        _ if room == 0 => 2,
        Some(Depth::Near) => 80,
        _ => floor.rooms[room].squares.len() as u32 / 6,
    };
    let mut fights = deal(((count + 2) * 3 / 8).saturating_sub(goal.iter().len()).max(1), &manned, dice);
    fights.sort_by_key(|&room| (graph.is_dead_end(room) && !is_guarded(room), room));
    for (rank, &room) in fights.iter().enumerate() {
        let grade = if rank % 2 == 1 || fights.len() == 1 { options.difficulty } else { options.difficulty.easier() };
        let is_far_corner = rank >= fights.len() - fights.len() / 4;
        roles[room].occupants = Some(if is_far_corner { Occupants::Strays(grade) } else { Occupants::Troops(grade) });
        roles[room].riches = dice.percent(55).then_some(Riches::Pickings);
    }
    for room in deal((count + 3) / 6, &|room| if room == 0 { 1 } else { 3 }, dice) {
        roles[room].oddity = true;
    }
    for room in deal((count + 2) / 6, &|room| if is_guarded(room) { 8 } else { 1 }, dice) {
        roles[room].traps = trap_mounts(options.layout, dice);
        roles[room].riches = dice.percent(50).then_some(Riches::Pickings);
    }
    for room in deal(count / 10, &|room| room.min(1) as u32, dice) {
        roles[room].riches = Some(Riches::Pickings);
    }
    for room in (1..count).filter(|&room| is_guarded(room)) {
        roles[room].riches = Some(Riches::Cache);
    }
    if let Some(goal) = goal {
        roles[goal] = Role::court(&leader.stat_block);
    }

    let mut dealt: Vec<(RoomNumber, Role)> = floor.rooms.iter().map(|room| room.number).zip(roles).rev().collect();
    dealt.sort_by_key(|(_, role)| role.oddity);
    dealt
}

pub fn trap_mounts(layout: Layout, dice: &mut Dice) -> Vec<Mount> {
    use Mount::{Floor, Object, Wall};
    let third: &[Mount] = if layout.traits().is_layered { &[Floor, Wall] } else { &[Object] };
    dice.pick(&[&[Floor], &[Floor], &[Wall], &[Wall], third]).to_vec()
}
