//! A few changes of height: steps in corridors, and ledges in large rooms.

use super::Plan;
use super::ground::{Cell, Ground};
use super::survey::Survey;
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::model::dungeon::{Terrain, TerrainKind};
use crate::util::geometry::{Direction, Rect, Square, size};

const ROOMS_PER_STEPS: usize = 6;
const ROOMS_PER_LEDGE: usize = 10;
const WIDEST_STEPS: i32 = 2;
/// A room has so many squares to spare for a ledge, which is two deep and up to so many long.
const SPARE_AREA: usize = 24;
const LEAST_AREA: usize = 48;
const LEDGE_DEPTH: i32 = 2;
const LONGEST_LEDGE: i32 = 6;
const LEAST_LEDGE: usize = 6;

pub fn add(context: GeneratorContext, Plan { ground, end, .. }: &mut Plan, rng: &mut StageRng) {
    let (survey, count) = (Survey::of(ground), ground.chambers.len());
    let mut flights = Vec::new();
    for tunnel in &survey.tunnels {
        let places = itertools::iproduct!(&tunnel.squares, Direction::ALL, 0..WIDEST_STEPS);
        let places = places.map(|(&at, toward, extra)| {
            (Rect::spanning(at, at.steps(toward.right(), extra)), toward)
        });
        flights.extend(
            rng.any(places.filter(|&(tread, toward)| spans_corridor(ground, tread, toward))),
        );
    }
    rng.shuffle(&mut flights);
    for (tread, toward) in flights.into_iter().take(count / ROOMS_PER_STEPS) {
        ground.terrain.push(Terrain {
            toward: Some(toward),
            ..context.terrain(TerrainKind::Steps, tread.squares().collect())
        });
    }

    let rooms = (1..count).filter(|&room| room != *end);
    let mut ledges: Vec<Vec<Square>> = rooms
        .filter_map(|room| ledge(ground, room, *rng.pick(&Direction::ALL)))
        .collect();
    rng.shuffle(&mut ledges);
    for squares in ledges.into_iter().take(count / ROOMS_PER_LEDGE) {
        ground
            .terrain
            .push(context.terrain(TerrainKind::Ledge, squares));
    }
}

fn spans_corridor(ground: &Ground, tread: Rect, toward: Direction) -> bool {
    let run = tread.widened(toward.right(), 1);
    [toward.left(), toward.right()]
        .into_iter()
        .all(|side| !ground.is_open(tread.beyond(side).at()))
        && run
            .squares()
            .all(|at| ground.cell(at) == Cell::Way && !ground.is_taken(at))
}

/// Against one wall, where nothing opens off it.
fn ledge(ground: &Ground, room: usize, side: Direction) -> Option<Vec<Square>> {
    let (chamber, body) = (&ground.chambers[room], ground.body(room));
    let squares = &chamber.room.squares;
    let has_space = squares.len() >= LEAST_AREA.max(chamber.least_area + SPARE_AREA)
        && chamber.cell_doors.is_empty();
    if !has_space || ground.terrain.iter().any(|terrain| terrain.meets(squares)) {
        return None;
    }
    let extent = size(
        body.size()
            .facing(side)
            .w
            .min(LONGEST_LEDGE + body.size().facing(side).w % 2),
        LEDGE_DEPTH,
    )
    .facing(side);
    let shelf = body
        .adjoining(side, extent)
        .shifted(side.opposite(), LEDGE_DEPTH);
    let is_quiet = shelf
        .grown(1)
        .squares()
        .all(|at| ground.cell(at) != Cell::Way && !ground.is_taken(at));
    let ledge: Vec<Square> = shelf
        .squares()
        .filter(|&at| ground.room_at(at) == Some(room))
        .collect();
    (is_quiet && ledge.len() >= LEAST_LEDGE).then_some(ledge)
}
