//! Pieces that belong to another: chairs round a table, braziers beside a throne.

use super::furnisher::Furnisher;
use super::space::Spot;
use super::task::Task;
use crate::content::Arrangement;
use crate::util::geometry::{Direction, Rect};

/// For each half square from the host's middle, and for a piece beside it that has no wall behind it.
const DISTANCE_COST: i32 = 4;
const LOOSE_COST: i32 = 20;
/// Squares that a piece may slide along its host's side.
const SLIDE: i32 = 3;
/// Where a flanking pair may stand, best first: squares out to the side, and squares forward.
const FLANK_OFFSETS: [(i32, i32); 8] = [
    (1, 0),
    (0, 0),
    (1, -1),
    (0, -1),
    (2, 0),
    (1, 1),
    (2, 1),
    (2, -1),
];

pub fn attend(room: &mut Furnisher, task: Task, anchor: usize, count: usize) {
    let (host, facing) = (
        room.placed[anchor].piece.rect(),
        room.placed[anchor].piece.facing,
    );
    let salt = room.rng.bits();
    let spots: Vec<Spot> = match task.arrangement {
        Arrangement::Flank => return flank(room, task, anchor),
        Arrangement::Under => room
            .spots(task, facing)
            .into_iter()
            .filter(|spot| spot.rect.overlaps(host))
            .collect(),
        Arrangement::Front => adjoining(task, host, facing, facing.opposite()),
        Arrangement::Around => Direction::ALL
            .map(|side| adjoining(task, host, side, side.opposite()))
            .concat(),
        _ => [facing.left(), facing.right(), facing]
            .map(|side| adjoining(task, host, side, facing))
            .concat(),
    };
    for _ in 0..count {
        let chosen = room.put_best(task, &spots, Some(anchor), |room, spot| {
            let is_loose =
                task.arrangement == Arrangement::Beside && !room.space.has_wall_behind(spot);
            let distance = spot.rect.twice_centre().distance(host.twice_centre());
            DISTANCE_COST * distance + LOOSE_COST * i32::from(is_loose) + spot.whim(salt, 4)
        });
        if chosen.is_none() {
            break;
        }
    }
}

/// The spots that touch one side of the host.
fn adjoining(task: Task, host: Rect, side: Direction, facing: Direction) -> Vec<Spot> {
    let centred = host.adjoining(side, task.piece.size.facing(facing));
    let slid = (-SLIDE..=SLIDE).map(|slide| centred.shifted(side.right(), slide));
    slid.filter(|rect| rect.overlaps(host.beyond(side)))
        .map(|rect| Spot { rect, facing })
        .collect()
}

fn flank(room: &mut Furnisher, task: Task, anchor: usize) {
    let (host, facing) = (
        room.placed[anchor].piece.rect(),
        room.placed[anchor].piece.facing,
    );
    let extent = task.piece.size.facing(facing);
    for (gap, forward) in FLANK_OFFSETS {
        let pair = [facing.left(), facing.right()].map(|side| Spot {
            rect: host
                .adjoining(side, extent)
                .shifted(side, gap)
                .shifted(facing, forward),
            facing,
        });
        if room.try_pair(task, pair, Some(anchor)) {
            break;
        }
    }
}
