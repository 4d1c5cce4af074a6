//! A board with a path down it, from a start room alone in the top row to a final room alone in the bottom one.

use super::board::Builder;
use super::{Plan, Storey};
use crate::content::Content;
use crate::generate::context::rng::StageRng;
use crate::generate::furnish::built_in;
use crate::model::dungeon::{Board, Placement, Slot};
use crate::util::geometry::Direction::{self, East, North, South, West};
use crate::util::geometry::{Rect, Size, Square, size, square};

const FLIGHT: Size = size(3, 3);

pub(super) fn plan(
    content: &Content,
    count: usize,
    storey: Storey,
    rng: &mut StageRng,
) -> Option<Plan> {
    let middle_rooms = count - 2;
    let columns = ((middle_rooms * 5 / 4).isqrt()).max(3);
    let middle = Rect::new(
        square(0, 1),
        size(columns as i32, middle_rooms.div_ceil(columns) as i32),
    );

    let mut slots = path(middle, middle_rooms, rng);
    let end = slots.len() - 1;
    // The doors that each room must have: along the path, and then into each room that fills a slot.
    let mut needs: Vec<Vec<Direction>> = vec![Vec::new(); count];
    let mut join = |slots: &[Square], from: usize, to: usize| {
        let side = Direction::of(slots[to] - slots[from]);
        needs[from].push(side);
        needs[to].push(side.opposite());
    };
    (0..end).for_each(|from| join(&slots, from, from + 1));
    for to in slots.len()..count {
        let inner = (0..to).filter(|&from| middle.contains(slots[from]));
        let frontier = inner.flat_map(|from| slots[from].neighbours().map(|next| (from, next)));
        let free = frontier.filter(|(_, next)| middle.contains(*next) && !slots.contains(next));
        let (from, slot) = rng.any(free).expect("the board has a slot for every room");
        slots.push(slot);
        join(&slots, from, to);
    }

    let mut doors: Vec<&[Direction]> = Vec::new();
    let mut builder = Builder::new(content, size(middle.w, middle.h + 2), rng);
    for (index, &slot) in slots.iter().enumerate() {
        let fitting = content
            .descent_rooms
            .classes()
            .into_iter()
            .filter(|(sides, _)| needs[index].iter().all(|side| sides.contains(side)));
        let (sides, templates): (&[Direction], &[_]) = match index {
            0 => (&[South], &content.descent_rooms.start),
            _ if index == end => (&[North], &content.descent_rooms.end),
            _ => rng.any(fitting).expect("one class has all four doors"),
        };
        doors.push(sides);
        builder.add_room(
            Slot { slot, values: None },
            rng.pick(templates),
            index != 0 && index != end,
            rng,
        );
    }

    for (from, side) in
        (0..count).flat_map(|from| doors[from].iter().map(move |&side| (from, side)))
    {
        let neighbour = slots
            .iter()
            .position(|&slot| slot == slots[from].step(side));
        match neighbour.filter(|&to| doors[to].contains(&side.opposite())) {
            Some(to) if from < to => builder.link([from, to], side, false, rng)?,
            Some(_) => {}
            None => {
                let bricks = built_in(
                    content,
                    "bricked-door",
                    builder.threshold(from, side, 0)?,
                    side.opposite(),
                    Placement::Side,
                );
                builder.ground.chambers[from].room.furniture.push(bricks);
            }
        }
    }

    if storey.is_top {
        let flight = Rect::of(builder.threshold(0, North, 0)?).adjoining(North, FLIGHT);
        builder.ground.add_flight(0, flight, North);
    }
    let board = Board {
        grid: [middle.w, middle.h + 2],
        path: (0..=end as u16).collect(),
    };
    Some(Plan {
        ground: builder.ground,
        end,
        board: Some(board),
    })
}

/// Left, right or down through the middle rows, never doubling back, in at most `budget` slots of them.
fn path(middle: Rect, budget: usize, rng: &mut StageRng) -> Vec<Square> {
    let mut here = square(rng.roll(0..=middle.w - 1), 0);
    let mut slots = vec![here];
    let mut sideways = budget as i32 - middle.h;
    for _ in 0..=middle.h {
        here = here.step(South);
        slots.push(here);
        let side = if here.x == 0 || here.x + 1 < middle.w && rng.percent(50) {
            East
        } else {
            West
        };
        for _ in 0..rng
            .roll(0..=2)
            .max(rng.roll(0..=middle.w / 2))
            .min(sideways)
        {
            if middle.contains(here.step(side)) {
                here = here.step(side);
                slots.push(here);
                sideways -= 1;
            }
        }
    }
    slots
}
