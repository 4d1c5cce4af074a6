//! Rooms from templates, in the slots of a board. `warren` and `descent` both build on this.

use super::{Link, built_room};
use crate::content::{Content, SLOT, Template};
use crate::dungeon::{Furniture, Placement, Room, Slot};
use crate::generate::furnish;
use crate::geometry::{Direction, Rect, Square, size, square};

fn slot_rect(slot: Square) -> Rect {
    Rect::new(square(slot.x * (SLOT.w + 1), slot.y * (SLOT.h + 1)), SLOT)
}

pub fn room(content: &Content, slot: Square, template: &Template, values: Option<[u8; 4]>) -> Room {
    let origin = slot_rect(slot).at();
    // Rooms in every other column are mirrored, so that a lopsided template has two looks.
    let place = |at: Square| origin + if slot.x % 2 == 0 { at } else { square(SLOT.w - 1 - at.x, at.y) };
    let marked = |marks: &[u8]| -> Vec<Square> {
        template.marks().filter(|(_, mark)| marks.contains(mark)).map(|(at, _)| place(at)).collect()
    };
    let slivers = marked(b"/");
    Room {
        water: marked(b"~"),
        furniture: marked(b"O")
            .into_iter()
            .map(|at| built_in(content, "pillar", at, Direction::South, Placement::Middle))
            .collect(),
        debug: Some(Slot { slot, values }),
        ..built_room(marked(b".O~"), |at| slivers.contains(&at))
    }
}

pub fn built_in(content: &Content, kind: &str, at: Square, facing: Direction, placement: Placement) -> Furniture {
    Furniture { built_in: true, ..furnish::furniture(content, kind, Rect::of(at), facing, placement) }
}

/// A room's last square toward one side, `offset` squares east or south of its slot's middle line.
pub fn threshold(room: &Room, side: Direction, offset: i32) -> Option<Square> {
    let rim = slot_rect(room.debug?.slot).adjoining(side, size(1, 1)).at();
    let rim = rim + if side.is_vertical() { square(offset, 0) } else { square(0, offset) };
    (1..=SLOT.w).map(|depth| rim.steps(side.opposite(), depth)).find(|at| room.squares.contains(at))
}

/// The opening from one room into its neighbour: three squares wide if asked and both walls allow.
pub fn link(rooms: &[Room], [from, to]: [usize; 2], side: Direction, wide: bool) -> Link {
    let dig = |offset| -> Option<Vec<Square>> {
        let (start, end) = (threshold(&rooms[from], side, offset)?, threshold(&rooms[to], side.opposite(), offset)?);
        Some((1..start.distance(end)).map(|count| start.steps(side, count)).collect())
    };
    let middle = dig(0).expect("every template has floor on its middle lines");
    // Wide openings all round would leave a small room no floor to furnish.
    let wide = wide && [from, to].iter().all(|&room| rooms[room].squares.len() >= 45);
    let flanks = [-1, 1].into_iter().filter(|_| wide).filter_map(dig).filter(|flank| flank.len() == middle.len());
    let flanks: Vec<Vec<Square>> = flanks.collect();
    let squares = if flanks.len() == 2 { [middle, flanks.concat()].concat() } else { middle };
    Link { rooms: [from, to], squares }
}
