//! A board with a path down it, from a start room alone in the top row to a final room alone in the bottom one.

use super::{Flight, Plan, board};
use crate::content::Content;
use crate::dungeon::{Board, Placement};
use crate::generate::dice::Dice;
use crate::geometry::Direction::{self, East, North, South, West};
use crate::geometry::{Point, Rect, Square, size, square};

pub fn plan(content: &Content, count: usize, dice: &mut Dice) -> Plan {
    let middle_rooms = count - 2;
    let columns = ((middle_rooms * 5 / 4).isqrt()).max(3);
    let middle = Rect::new(square(0, 1), size(columns as i32, middle_rooms.div_ceil(columns) as i32));

    let mut slots = path(middle, middle_rooms, dice);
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
        let (from, slot) = dice.any(free).expect("the board has a slot for every room");
        slots.push(slot);
        join(&slots, from, to);
    }

    let mut doors: Vec<&[Direction]> = Vec::new();
    let mut rooms = Vec::new();
    for (index, &slot) in slots.iter().enumerate() {
        let fitting = content
            .descent_rooms
            .classes()
            .into_iter()
            .filter(|(sides, _)| needs[index].iter().all(|side| sides.contains(side)));
        let (sides, templates): (&[Direction], &[_]) = match index {
            0 => (&[South], &content.descent_rooms.start),
            _ if index == end => (&[North], &content.descent_rooms.end),
            _ => dice.any(fitting).expect("one class has all four doors"),
        };
        doors.push(sides);
        rooms.push(board::room(content, slot, dice.pick(templates), None));
    }

    let mut links = Vec::new();
    for (from, side) in (0..count).flat_map(|from| doors[from].iter().map(move |&side| (from, side))) {
        let neighbour = slots.iter().position(|&slot| slot == slots[from].step(side));
        match neighbour.filter(|&to| doors[to].contains(&side.opposite())) {
            Some(to) if from < to => links.push(board::link(&rooms, [from, to], side, false)),
            Some(_) => {}
            None => {
                let bricks = board::threshold(&rooms[from], side, 0)
                    .map(|at| board::built_in(content, "bricked-door", at, side.opposite(), Placement::Side));
                rooms[from].furniture.extend(bricks);
            }
        }
    }

    let steps = board::threshold(&rooms[0], North, 0).map(|top| Flight::leaving(top, North));
    if let Some(Flight { rect: flight, .. }) = steps {
        rooms[0].squares.extend(flight.squares());
        splice_flight(&mut rooms[0].outline, flight);
    }
    let board = Board { grid: [middle.w, middle.h + 2], path: (0..=end as u16).collect() };
    Plan { rooms, links, end, steps, board: Some(board) }
}

/// Left, right or down through the middle rows, never doubling back, in at most `budget` slots of them.
fn path(middle: Rect, budget: usize, dice: &mut Dice) -> Vec<Square> {
    let mut here = square(dice.roll(0..=middle.w - 1), 0);
    let mut slots = vec![here];
    let mut sideways = budget as i32 - middle.h;
    for _ in 0..=middle.h {
        here = here.step(South);
        slots.push(here);
        let side = if here.x == 0 || here.x + 1 < middle.w && dice.percent(50) { East } else { West };
        for _ in 0..dice.roll(0..=2).max(dice.roll(0..=middle.w / 2)).min(sideways) {
            if middle.contains(here.step(side)) {
                here = here.step(side);
                slots.push(here);
                sideways -= 1;
            }
        }
    }
    slots
}

/// An outline starts with its topmost wall, from left to right: the flight opens off that.
fn splice_flight(outline: &mut Vec<Point>, flight: Rect) {
    let [top_left, top_right, bottom_right, bottom_left] = flight.corners().map(Square::corner);
    outline.splice(1..1, [bottom_left, top_left, top_right, bottom_right]);
}
