//! Turns plans into floors: on the map, one beneath another, with their rooms numbered and walled.

use super::Plan;
use super::ground::{Chamber, Dressing, Ground};
use super::survey::Survey;
use crate::model::dungeon::{
    Door, DoorKind, Floor, Leads, Passage, Room, RoomNumber, Stairs, Terrain,
};
use crate::util::geometry::{Rect, Square, outline, size, square};

/// Squares of rock round the edge of a floor.
const MARGIN: i32 = 2;
const PASSAGE_IDS_PER_FLOOR: u32 = 1000;

/// Each floor's stairs up lie beneath the stairs down of the floor above.
pub fn stack(plans: Vec<Plan>, rooms: u16) -> Vec<(Floor, RoomNumber)> {
    let mut shifts = vec![Square::default()];
    for pair in plans.windows(2) {
        let down =
            way_down(&pair[0].ground).expect("a floor with another beneath it has stairs down");
        shifts.push(shifts[shifts.len() - 1] + down - pair[1].ground.stairs[0].at);
    }
    let corners = plans
        .iter()
        .zip(&shifts)
        .map(|(plan, &by)| Rect::around(plan.ground.open_squares()).at() + by);
    let onto_map = square(MARGIN, MARGIN) - Rect::around(corners).at();
    (0..)
        .zip(plans)
        .zip(shifts)
        .map(|((index, plan), by)| floor(plan, by + onto_map, index, rooms))
        .collect()
}

fn way_down(ground: &Ground) -> Option<Square> {
    ground
        .stairs
        .iter()
        .find(|stairs| stairs.leads == Leads::Down)
        .map(|stairs| stairs.at)
}

fn floor(
    Plan {
        ground,
        end,
        mut board,
    }: Plan,
    by: Square,
    index: u16,
    rooms: u16,
) -> (Floor, RoomNumber) {
    let survey = Survey::of(&ground);
    let mut numbers = vec![0; ground.chambers.len()];
    for (number, (room, _)) in (index * rooms + 1..).zip(survey.graph.walk(0)) {
        numbers[room] = number;
    }
    board
        .iter_mut()
        .flat_map(|board| &mut board.path)
        .for_each(|room| *room = numbers[usize::from(*room)]);
    let passages = (u32::from(index) * PASSAGE_IDS_PER_FLOOR + 1..)
        .zip(survey.tunnels)
        .map(|(id, tunnel)| {
            let mut rooms: Vec<RoomNumber> =
                tunnel.rooms.iter().map(|&room| numbers[room]).collect();
            rooms.sort_unstable();
            Passage {
                id,
                rooms,
                squares: moved(&tunnel.squares, by),
                traps: Vec::new(),
            }
        });
    let far = Rect::around(ground.open_squares()).moved(by).grown(MARGIN);
    let map = Rect::new(Square::default(), size(far.right(), far.bottom()));
    let tile = |x, y| {
        if ground.is_open(square(x, y) - by) {
            '.'
        } else {
            '#'
        }
    };
    let mut floor = Floor {
        tiles: (0..map.h)
            .map(|y| (0..map.w).map(|x| tile(x, y)).collect())
            .collect(),
        entrance: head_of(ground.stairs[0]) + by,
        exit: way_down(&ground).map(|at| at + by),
        stairs: ground
            .stairs
            .iter()
            .map(|&stairs| Stairs {
                at: stairs.at + by,
                ..stairs
            })
            .collect(),
        passages: passages.collect(),
        terrain: ground
            .terrain
            .iter()
            .map(|lying| terrain(lying, &ground, by, map))
            .collect(),
        debug: board,
        ..Floor::default()
    };
    for (chamber, &number) in ground.chambers.into_iter().zip(&numbers) {
        for &at in &chamber.cell_doors {
            floor.hang(Door::new(at + by, DoorKind::Portcullis));
        }
        floor.rooms.push(Room {
            number,
            ..room(chamber, by)
        });
    }
    floor.rooms.sort_by_key(|room| room.number);
    (floor, numbers[end])
}

fn head_of(stairs: Stairs) -> Square {
    stairs.toward.map_or(stairs.at, |toward| {
        stairs
            .rect()
            .adjoining(toward, size(1, 1))
            .at()
            .step(toward.opposite())
    })
}

fn moved(squares: &[Square], by: Square) -> Vec<Square> {
    let mut squares: Vec<Square> = squares.iter().map(|&at| at + by).collect();
    squares.sort();
    squares
}

fn terrain(terrain: &Terrain, ground: &Ground, by: Square, map: Rect) -> Terrain {
    let mut buried = moved(&terrain.buried, by);
    buried.retain(|&at| map.contains(at) && !ground.is_open(at - by));
    Terrain {
        squares: moved(&terrain.squares, by),
        crossings: moved(&terrain.crossings, by),
        buried,
        ..terrain.clone()
    }
}

fn room(
    Chamber {
        mut room,
        dressing,
        slivers,
        ..
    }: Chamber,
    by: Square,
) -> Room {
    (room.squares, room.water) = (moved(&room.squares, by), moved(&room.water, by));
    room.furniture
        .iter_mut()
        .for_each(|piece| piece.at = piece.at + by);
    let boundary = &outline::boundaries(&room.squares)[0];
    let built = || outline::built(boundary, |at| slivers.contains(&(at - by)));
    room.outline = match dressing {
        Dressing::Straight => built(),
        Dressing::Curved => outline::curved(&built()),
        Dressing::Rough => outline::natural(boundary),
    };
    room
}
