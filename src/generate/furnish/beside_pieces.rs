//! Arranges pieces that belong to another, their host: chairs round a table, or braziers beside a
//! throne.

use super::furnisher::Furnisher;
use super::room_shape::Spot;
use super::task::PlacementTask;
use crate::content::Arrangement;
use crate::util::geometry::{Direction, Rect};

/// The cost for each half square between a piece and the middle of its host.
const DISTANCE_COST: i32 = 4;
/// The cost for a piece that goes beside its host and has no wall behind it.
const AWAY_FROM_WALL_COST: i32 = 20;
/// A random amount below this is added to the cost of each spot.
const JITTER: u32 = 4;
/// The most squares that a piece may slide along its host's side, from the middle of it.
const MOST_SLIDE: i32 = 3;

/// Where each piece of a flanking pair stands in relation to its host.
struct FlankOffset {
    /// The number of empty squares between the piece and the host's side.
    gap: i32,
    /// The number of squares by which it stands in front of the host, or behind it if negative.
    forward: i32,
}

/// The places that are tried for a flanking pair, best first.
const FLANK_OFFSETS: [FlankOffset; 8] = [
    FlankOffset { gap: 1, forward: 0 },
    FlankOffset { gap: 0, forward: 0 },
    FlankOffset {
        gap: 1,
        forward: -1,
    },
    FlankOffset {
        gap: 0,
        forward: -1,
    },
    FlankOffset { gap: 2, forward: 0 },
    FlankOffset { gap: 1, forward: 1 },
    FlankOffset { gap: 2, forward: 1 },
    FlankOffset {
        gap: 2,
        forward: -1,
    },
];

/// Puts up to `count` pieces round, before, beside or under the piece whose index is `host`, as the
/// task's arrangement says. To flank it takes one pair, whatever the count.
pub fn put_by_host(furnisher: &mut Furnisher, task: PlacementTask, host: usize, count: usize) {
    let host_piece = &furnisher.placed[host].piece;
    let host_spot = Spot {
        rect: host_piece.rect(),
        facing: host_piece.facing,
    };
    // The salt is drawn even for a flanking pair. Skipping it would change every seed's dungeon.
    let jitter_salt = furnisher.rng.bits();
    if task.arrangement == Arrangement::Flank {
        put_flanking_pair(furnisher, task, host, host_spot);
        return;
    }

    let spots = spots_by_host(furnisher, task, host_spot);
    let cost = |furnisher: &Furnisher, spot: Spot| {
        let distance = spot
            .rect
            .twice_centre()
            .distance(host_spot.rect.twice_centre());
        let mut cost = DISTANCE_COST * distance + spot.jitter(jitter_salt, JITTER);
        if task.arrangement == Arrangement::Beside && !furnisher.shape.has_wall_behind(spot) {
            cost += AWAY_FROM_WALL_COST;
        }
        cost
    };
    for _ in 0..count {
        if furnisher
            .put_on_cheapest(task, &spots, Some(host), cost)
            .is_none()
        {
            break;
        }
    }
}

/// Returns the spots that a task's arrangement offers by a `host`. A piece before or round the host
/// faces it, and one beside or under it faces the same way as it does.
fn spots_by_host(furnisher: &Furnisher, task: PlacementTask, host: Spot) -> Vec<Spot> {
    let mut spots = Vec::new();
    match task.arrangement {
        Arrangement::Under => {
            spots = furnisher.spots_facing(task, host.facing);
            spots.retain(|spot| spot.rect.overlaps(host.rect));
        }
        Arrangement::Front => {
            spots.extend(spots_touching(
                task,
                host.rect,
                host.facing,
                host.facing.opposite(),
            ));
        }
        Arrangement::Around => {
            for side in Direction::ALL {
                spots.extend(spots_touching(task, host.rect, side, side.opposite()));
            }
        }
        _ => {
            for side in [host.facing.left(), host.facing.right(), host.facing] {
                spots.extend(spots_touching(task, host.rect, side, host.facing));
            }
        }
    }
    spots
}

/// Returns the spots at which a piece that is `facing` one way would touch one `side` of a `host`,
/// whether or not they are free.
fn spots_touching(
    task: PlacementTask,
    host: Rect,
    side: Direction,
    facing: Direction,
) -> impl Iterator<Item = Spot> {
    let centred = host.adjoining(side, task.piece.size.facing(facing));
    let along_side = host.beyond(side);
    (-MOST_SLIDE..=MOST_SLIDE)
        .map(move |slide| centred.shifted(side.right(), slide))
        .filter(move |rect| rect.overlaps(along_side))
        .map(move |rect| Spot { rect, facing })
}

/// Puts one piece on each side of the piece whose index is `host`, at the same distance from it. It
/// puts none if there is no place where both fit.
fn put_flanking_pair(furnisher: &mut Furnisher, task: PlacementTask, host: usize, host_spot: Spot) {
    let facing = host_spot.facing;
    let footprint = task.piece.size.facing(facing);
    for offset in FLANK_OFFSETS {
        let pair = [facing.left(), facing.right()].map(|side| {
            let touching = host_spot.rect.adjoining(side, footprint);
            let rect = touching
                .shifted(side, offset.gap)
                .shifted(facing, offset.forward);
            Spot { rect, facing }
        });
        if furnisher.try_put_pair(task, pair, Some(host)) {
            break;
        }
    }
}
