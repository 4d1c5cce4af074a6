//! A random walk over a grid of slots, in which every room opens into each of its neighbours.

use super::Plan;
use super::board::Builder;
use crate::content::{Content, Template};
use crate::generate::context::graph::Graph;
use crate::generate::context::rng::StageRng;
use crate::model::dungeon::{Board, Slot};
use crate::util::geometry::{Direction, Rect, Square, size, square};

const STEPS_PER_ROOM: usize = 20;
const WIDE_OPENING_CHANCE: u32 = 40;

pub(super) fn plan(content: &Content, rooms: usize, rng: &mut StageRng) -> Option<Plan> {
    let columns = (rooms * 3 / 2).isqrt() + 1;
    let inner = Rect::new(
        square(1, 1),
        size(
            columns as i32,
            (rooms * 5 / 4).div_ceil(columns).max(2) as i32,
        ),
    );
    let grid = inner.grown(1);
    let slots = walk(square(grid.w / 2, grid.h / 2), inner, rooms, rng);

    let index_of = |slot: Square| slots.iter().position(|&other| other == slot);
    let sides =
        (0..rooms).flat_map(|from| [Direction::East, Direction::South].map(|side| (from, side)));
    let pairs: Vec<([usize; 2], Direction)> = sides
        .filter_map(|(from, side)| Some(([from, index_of(slots[from].step(side))?], side)))
        .collect();
    let end = Graph::new(rooms, pairs.iter().map(|(pair, _)| *pair)).walk(0)[rooms - 1].0;

    // Dealt like cards, so that a small warren has no two rooms alike.
    let mut deck: Vec<usize> = (0..content.warren_rooms.len()).collect();
    rng.shuffle(&mut deck);
    let roomy = deck
        .iter()
        .rev()
        .copied()
        .find(|&walls| is_roomy(&content.warren_rooms[walls]))
        .unwrap_or(0);
    let mut builder = Builder::new(content, grid.size(), rng);
    for (index, &slot) in slots.iter().enumerate() {
        let walls = match index {
            0 => 0,
            _ if index == end => roomy,
            _ => deck[index % deck.len()],
        };
        // Stocking writes the other three values.
        let debug = Slot {
            slot,
            values: Some([walls as u8, 0, 0, 0]),
        };
        builder.add_room(
            debug,
            &content.warren_rooms[walls],
            index != 0 && index != end,
            rng,
        );
    }
    for (pair, side) in pairs {
        builder.link(
            pair,
            side,
            !pair.contains(&end) && rng.percent(WIDE_OPENING_CHANCE),
            rng,
        )?;
    }
    Some(Plan {
        ground: builder.ground,
        end,
        board: Some(Board {
            grid: [grid.w, grid.h],
            path: Vec::new(),
        }),
    })
}

fn walk(start: Square, inner: Rect, rooms: usize, rng: &mut StageRng) -> Vec<Square> {
    let mut slots = vec![start];
    let mut here = start;
    for _ in 0..rooms * STEPS_PER_ROOM {
        here = rng
            .any(
                here.neighbours()
                    .into_iter()
                    .filter(|&next| inner.contains(next)),
            )
            .unwrap_or(here);
        if slots.len() < rooms && !slots.contains(&here) {
            slots.push(here);
        }
    }
    // A walk that ran out of steps grows from its frontier.
    for _ in slots.len()..rooms {
        let frontier = slots
            .iter()
            .flat_map(|slot| slot.neighbours())
            .filter(|next| inner.contains(*next) && !slots.contains(next));
        let next = rng.any(frontier);
        slots.extend(next);
    }
    slots
}

/// Has space for the largest leader and its throne.
fn is_roomy(template: &Template) -> bool {
    let heart = Rect::new(square(2, 1), size(7, 7));
    template
        .marks()
        .all(|(at, mark)| mark == b'.' || !heart.contains(at))
}
