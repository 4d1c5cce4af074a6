//! Sorts a map's rectangles into rooms and the passages between them.

use itertools::Itertools;

use super::source::{Source, Way};
use crate::model::dungeon::{Floor, Leads, Passage, ROOMS, Room, RoomNumber, Stairs};
use crate::util::geometry::{Grid, Rect, Square, Walk, outline, pieces_of, size};

/// A room before it has a number.
#[derive(Default)]
struct Chamber {
    squares: Vec<Square>,
    /// A round room's bounds.
    round: Option<Rect>,
    is_ending: bool,
}

struct Tracing {
    chambers: Vec<Chamber>,
    /// The index of each square's chamber.
    owners: Grid<Option<usize>>,
}

impl Tracing {
    fn give(&mut self, chamber: usize, squares: impl IntoIterator<Item = Square>) {
        for at in squares {
            self.owners.set(at, Some(chamber));
            self.chambers[chamber].squares.push(at);
        }
    }

    fn add(&mut self, chamber: Chamber) -> usize {
        self.chambers.push(chamber);
        self.chambers.len() - 1
    }

    fn beside(&self, squares: &[Square]) -> Vec<usize> {
        squares
            .iter()
            .flat_map(|at| at.neighbours())
            .filter_map(|at| self.owners.get(at))
            .sorted()
            .dedup()
            .collect()
    }
}

/// The floor, and its goal.
pub fn trace(source: &Source) -> Result<(Floor, RoomNumber), String> {
    let map = source.map();
    let mut tracing = Tracing {
        chambers: Vec::new(),
        owners: Grid::new(map),
    };
    let mut ways = Vec::new();
    for area in &source.rects {
        let rect = source.rect(area);
        if rect.w.min(rect.h) == 1 {
            ways.extend(rect.squares());
            continue;
        }
        let round = Some(rect).filter(|rect| area.rotunda && rect.w == rect.h);
        let squares = rect
            .squares()
            .filter(|at| {
                round.is_none() || 2.0 * at.centre().distance(rect.centre()) <= rect.w as f32
            })
            .collect_vec();
        if !tracing.beside(&squares).is_empty() {
            return Err("two of its rooms touch, with no doorway between them".into());
        }
        let chamber = tracing.add(Chamber {
            round,
            is_ending: area.ending,
            ..Chamber::default()
        });
        tracing.give(chamber, squares);
    }
    ways.retain(|&at| tracing.owners.get(at).is_none());
    let stairs = add_stairs(source, &mut tracing, &Grid::of(&ways));
    let entrance = stairs
        .iter()
        .find(|stairs| stairs.leads == Leads::Out)
        .ok_or("the map has no entrance")?
        .at;
    ways.retain(|&at| tracing.owners.get(at).is_none());

    let open = tracing
        .chambers
        .iter()
        .flat_map(|chamber| &chamber.squares)
        .chain(&ways)
        .copied()
        .sorted()
        .dedup()
        .collect_vec();
    let walk = Walk::new(&open, &[entrance]);
    if open.iter().any(|&at| walk.steps_to(at).is_none()) {
        return Err("some of its floor cannot be walked to from the entrance".into());
    }
    let mut tunnels = Vec::new();
    for squares in pieces_of(&ways.into_iter().sorted().dedup().collect_vec()) {
        // A dead end is part of the room that it opens off.
        match tracing.beside(&squares)[..] {
            [only] => tracing.give(only, squares),
            _ => tunnels.push(squares),
        }
    }
    if !ROOMS.contains(&(tracing.chambers.len() as u16)) {
        return Err(format!(
            "a map needs {} to {} rooms, and it has {}",
            ROOMS.start(),
            ROOMS.end(),
            tracing.chambers.len()
        ));
    }

    let nearness = |&chamber: &usize| {
        tracing.chambers[chamber]
            .squares
            .iter()
            .filter_map(|&at| walk.steps_to(at))
            .min()
    };
    let order = (0..tracing.chambers.len())
        .sorted_by_cached_key(nearness)
        .collect_vec();
    let number = |chamber: usize| {
        order.iter().take_while(|&&other| other != chamber).count() as RoomNumber + 1
    };
    let passage = |(id, squares): (u32, Vec<Square>)| {
        let rooms = tracing
            .beside(&squares)
            .into_iter()
            .map(number)
            .sorted()
            .collect();
        Passage {
            id,
            rooms,
            squares: squares.into_iter().sorted().collect(),
            traps: Vec::new(),
        }
    };
    let is_open = Grid::of(&open);
    let tile = |x, y| {
        if is_open.get(Square { x, y }) {
            '.'
        } else {
            '#'
        }
    };
    let floor = Floor {
        tiles: (0..map.h)
            .map(|y| (0..map.w).map(|x| tile(x, y)).collect())
            .collect(),
        entrance,
        stairs,
        passages: (1..).zip(tunnels).map(passage).collect(),
        rooms: (1..)
            .zip(&order)
            .map(|(number, &chamber)| room(number, &tracing.chambers[chamber]))
            .collect(),
        ..Floor::default()
    };
    let goal = order[1..]
        .iter()
        .copied()
        .max_by_key(|&chamber| tracing.chambers[chamber].is_ending)
        .map_or(1, number);
    Ok((floor, goal))
}

/// Stairs belong to the room that they open on, or else are a room of their own. The entrance comes first.
fn add_stairs(source: &Source, tracing: &mut Tracing, ways: &Grid<bool>) -> Vec<Stairs> {
    let mut stairs = Vec::new();
    for opening in &source.doors {
        let (leads, toward) = match opening.way() {
            Way::StairsIn => (Leads::Out, opening.ahead().opposite()),
            Way::StairsDown => (Leads::Down, opening.ahead()),
            _ => continue,
        };
        let at = source.square(opening);
        let leads_on = ways.get(at.step(toward)) || tracing.owners.get(at.step(toward)).is_some();
        let beside = tracing.beside(&[at]);
        if ways.get(at) && tracing.owners.get(at).is_none() && !leads_on && beside.len() <= 1 {
            let chamber = beside
                .first()
                .copied()
                .unwrap_or_else(|| tracing.add(Chamber::default()));
            tracing.give(chamber, [at]);
            stairs.push(Stairs {
                at,
                size: size(1, 1),
                leads,
                toward: Some(toward),
            });
        }
    }
    stairs.sort_by_key(|stairs| stairs.leads != Leads::Out);
    stairs
}

fn room(number: RoomNumber, chamber: &Chamber) -> Room {
    let squares = chamber.squares.iter().copied().sorted().collect_vec();
    let outline = match chamber.round {
        Some(bounds) => outline::round(bounds, &squares),
        None => outline::built(&outline::boundaries(&squares)[0], |_| false),
    };
    Room {
        number,
        name: format!("Room {number}").into(),
        squares,
        outline,
        ..Room::default()
    }
}
