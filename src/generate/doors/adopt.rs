//! Takes over the doors that an imported map came with.

use super::Reachability;
use crate::generate::context::GeneratorContext;
use crate::generate::context::graph::{Graph, UNREACHABLE};
use crate::generate::context::rng::StageRng;
use crate::model::dungeon::{DoorKind, Floor};
use crate::util::geometry::{Square, pieces_of};

pub fn adopt(context: GeneratorContext, floor: &mut Floor, rng: &mut StageRng) -> Reachability {
    for door in &mut floor.doors {
        door.dc = context.door_dc(door.kind);
        if door.kind == DoorKind::Secret {
            door.opens_with = rng.pick(&context.content.common.catches).clone();
        }
    }
    let (whole, plain) = (Graph::of(floor), without(floor, &[DoorKind::Secret]));
    let depths = plain.steps_from(0);
    // A whole wing may be hidden, and only its far ends owe a prize.
    let shut_away = (0..floor.rooms.len())
        .filter(|&room| depths[room] == UNREACHABLE && whole.is_dead_end(room));
    Reachability {
        shut_away: shut_away.collect(),
        free: without(floor, &[DoorKind::Secret, DoorKind::Locked]),
        plain,
    }
}

/// Here a door may stand anywhere along a passage.
fn without(floor: &Floor, shut: &[DoorKind]) -> Graph {
    let is_open = |at: &Square| {
        floor
            .door_at(*at)
            .is_none_or(|door| !shut.contains(&door.kind))
    };
    let mut joined: Vec<Vec<usize>> = Vec::new();
    for passage in &floor.passages {
        let ends = floor.ends(passage);
        for stretch in pieces_of(&Vec::from_iter(
            passage.squares.iter().copied().filter(is_open),
        )) {
            let reached = ends
                .iter()
                .filter(|(_, mouth)| stretch.contains(&mouth.outside[0]));
            joined.push(reached.map(|&(room, _)| floor.index_of(room)).collect());
        }
    }
    Graph::new(floor.rooms.len(), joined)
}
