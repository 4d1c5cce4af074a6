//! One worn cavity, divided into areas where it narrows.

mod growth;
mod wear;

use itertools::Itertools;

use self::growth::{Cavity, Disc, Hollow, Kind};
use super::ground::{Cell, Chamber, Dressing, Ground};
use super::survey::Survey;
use super::{Plan, Storey};
use crate::generate::context::rng::StageRng;
use crate::util::geometry::{Direction, Grid, Point, Rect, Size, Square, pieces_of, size};

const MOUTH: Size = size(3, 3);
const VAULT: Size = size(5, 5);
/// How far a wall strays from its discs, in squares, and how many squares one bay of it spans.
const ROUGHNESS: f32 = 0.95;
const BAY: f32 = 2.6;
/// Small discs are roughened less, so that they stay open.
const FULLY_ROUGH_RADIUS: f32 = 3.0;
const LEAST_ROOM: usize = 6;
const LEAST_GOAL: usize = 80;
/// In smaller caves every room has a function that it must hold.
const ROOMS_FOR_NOOKS: usize = 8;
const LEAST_WITHOUT_NOOKS: usize = 30;

pub(super) fn plan(rooms: usize, storey: Storey, rng: &mut StageRng) -> Option<Plan> {
    let outward = *rng.pick(&Direction::ALL);
    let cavity = Cavity::grow(rooms, outward, rng)?;
    let (mut ground, salt) = (Ground::for_rooms(rooms), rng.bits());
    let chambers: Vec<&Hollow> = cavity
        .hollows
        .iter()
        .filter(|hollow| hollow.kind != Kind::Fork)
        .collect();
    for (index, hollow) in chambers.iter().enumerate() {
        add_chamber(&mut ground, hollow, salt);
        if index == 0 && storey.is_top {
            add_mouth(&mut ground, outward);
        }
    }
    for fork in cavity
        .hollows
        .iter()
        .filter(|hollow| hollow.kind == Kind::Fork)
    {
        ground.dig(squares_of(&fork.discs, salt));
    }
    for neck in &cavity.necks {
        ground.dig(
            neck.line()
                .into_iter()
                .chain(squares_of(&neck.discs(), salt)),
        );
    }
    tidy(&mut ground);

    let end = chambers
        .iter()
        .position(|hollow| hollow.kind == Kind::Goal)?;
    let area = |room: usize| ground.chambers[room].room.squares.len();
    let least = if rooms < ROOMS_FOR_NOOKS {
        LEAST_WITHOUT_NOOKS
    } else {
        LEAST_ROOM
    };
    let is_roomy = area(end) >= LEAST_GOAL
        && area(0) >= LEAST_WITHOUT_NOOKS
        && (0..rooms).all(|room| area(room) >= least);
    if !is_roomy || !Survey::of(&ground).is_sound() {
        return None;
    }
    for room in (1..rooms).filter(|&room| room != end && chambers[room].kind != Kind::Vault) {
        wear::add_pillar_or_pool(&mut ground, room, rng);
    }
    Some(Plan {
        ground,
        end,
        board: None,
    })
}

/// Where it runs into an earlier chamber, a strip of open floor parts them.
fn add_chamber(ground: &mut Ground, hollow: &Hollow, salt: u32) {
    let (squares, dressing) = match hollow.kind {
        Kind::Vault => {
            let corner = Square::holding(hollow.discs[0].centre + 0.5 - VAULT.vector() / 2.0);
            (
                Rect::new(corner, VAULT).squares().collect(),
                Dressing::Straight,
            )
        }
        _ => (squares_of(&hollow.discs, salt), Dressing::Rough),
    };
    let (border, own): (Vec<Square>, Vec<Square>) = squares
        .into_iter()
        .partition(|at| at.surroundings().any(|near| ground.room_at(near).is_some()));
    let is_private = matches!(hollow.kind, Kind::Vault | Kind::Nook | Kind::Goal);
    let room = ground.add_chamber(Chamber {
        dressing,
        is_private,
        ..Chamber::default()
    });
    ground.hollow(room, own);
    ground.dig(border);
}

fn add_mouth(ground: &mut Ground, outward: Direction) {
    let middle = Rect::of(Square::default()).widened(outward, MOUTH.w / 2);
    let mut rows = (0..).map(|count| middle.shifted(outward, count));
    let last = rows
        .find(|row| row.beyond(outward).squares().any(|at| !ground.is_open(at)))
        .expect("a chamber ends");
    ground.add_flight(0, last.adjoining(outward, MOUTH), outward);
}

fn squares_of(discs: &[Disc], salt: u32) -> Vec<Square> {
    let reach = discs
        .iter()
        .map(|disc| Rect::of(Square::holding(disc.centre)).grown(disc.radius as i32 + 2));
    let Some(bounds) = reach.clone().reduce(Rect::union) else {
        return Vec::new();
    };
    let mut inside = Grid::new(bounds);
    for (&disc, reach) in discs.iter().zip(reach) {
        inside.set_all(
            reach
                .squares()
                .filter(|&at| is_in_worn(disc, at.centre(), salt)),
            true,
        );
    }
    bounds.squares().filter(|&at| inside.get(at)).collect()
}

fn is_in_worn(disc: Disc, at: Point, salt: u32) -> bool {
    let (distance, share) = (
        disc.centre.distance(at),
        (disc.radius / FULLY_ROUGH_RADIUS).min(1.0),
    );
    let is_near_wall = (distance - disc.radius).abs() <= ROUGHNESS;
    let stray = if is_near_wall {
        ROUGHNESS * undulation(at / BAY, salt)
    } else {
        0.0
    };
    distance <= disc.radius + stray * share
}

/// From -1 to 1, and changing smoothly over about one unit.
fn undulation(at: Point, salt: u32) -> f32 {
    let cell = Square::holding(at);
    let within = at - cell.corner();
    let [top_left, top_right, bottom_right, bottom_left] = Rect::of(cell)
        .corners()
        .map(|corner| 2.0 * corner.fraction(salt) - 1.0);
    let mix = |from: f32, to: f32, share: f32| from + (to - from) * share;
    mix(
        mix(top_left, top_right, within.x),
        mix(bottom_left, bottom_right, within.x),
        within.y,
    )
}

/// Leaves each room in one piece, and no passage that leads nowhere.
fn tidy(ground: &mut Ground) {
    for room in 0..ground.chambers.len() {
        let pieces = pieces_of(&ground.chambers[room].room.squares);
        for stray in pieces.into_iter().sorted_by_key(Vec::len).rev().skip(1) {
            ground.fill(&stray);
            ground.dig(stray);
        }
    }
    // A speck of rock between open squares would close over once the walls are roughened.
    let specks = ground
        .open_squares()
        .map(|at| at.step(Direction::East))
        .filter(|&at| ground.cell(at) == Cell::Rock);
    let specks: Vec<Square> = specks
        .filter(|at| at.neighbours().into_iter().all(|next| ground.is_open(next)))
        .collect();
    ground.dig(specks);
    for tunnel in Survey::of(ground)
        .tunnels
        .into_iter()
        .filter(|tunnel| tunnel.rooms.len() < 2)
    {
        ground.fill(&tunnel.squares);
        if let [room] = tunnel.rooms[..] {
            ground.hollow(room, tunnel.squares);
        }
    }
}
