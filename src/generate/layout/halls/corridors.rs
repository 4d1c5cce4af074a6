//! Closes loops with corridors of their own, and trims those that lead nowhere.

use itertools::Itertools;

use crate::generate::context::rng::StageRng;
use crate::generate::layout::ground::{Cell, Ground};
use crate::generate::layout::sockets::{Socket, SocketKind};
use crate::generate::layout::survey::Survey;
use crate::util::geometry::{Direction, Rect, Square};

/// A floor is given a loop for each so many rooms, if it can be.
const ROOMS_PER_LOOP: usize = 6;
const LONGEST_REACH: i32 = 14;
/// How far a corridor may run straight out before it turns.
const LONGEST_LEAD: i32 = 3;
/// Rooms must be at least so many steps apart to be worth joining, and each further step is worth some squares.
const LEAST_DETOUR: u32 = 2;
const STEP_WORTH: i32 = 2;
const OFF_CENTRE_COST: i32 = 2;
const WHIM: u32 = 4;
/// The most rooms that one passage may come to serve.
const LARGEST_JUNCTION: usize = 7;
const WIDEST_CORRIDOR: i32 = 3;

pub fn add_loops(ground: &mut Ground, rng: &mut StageRng) {
    let (mut survey, salt) = (Survey::of(ground), rng.bits());
    let wanted = (ground.chambers.len() / ROOMS_PER_LOOP).max(survey.loops() + 1);
    let steps: Vec<Vec<u32>> = (0..ground.chambers.len())
        .map(|room| survey.graph.steps_from(room))
        .collect();
    let is_promising = |(a, b): &(Socket, Socket)| {
        a.at.distance(b.at) <= LONGEST_REACH && steps[a.room][b.room] >= LEAST_DETOUR
    };
    let mut pairs: Vec<_> = Socket::all(ground, &survey)
        .into_iter()
        .tuple_combinations()
        .filter(is_promising)
        .collect();
    pairs.sort_by_cached_key(|(a, b)| {
        let off_centre = [a, b]
            .iter()
            .filter(|socket| socket.kind == SocketKind::OffCentre)
            .count() as i32;
        let whim = ((a.at + b.at).noise(salt) % WHIM) as i32;
        a.at.distance(b.at) + OFF_CENTRE_COST * off_centre + whim
            - STEP_WORTH * steps[a.room][b.room].min(5) as i32
    });
    for (a, b) in pairs {
        let Some(route) = route(ground, a, b) else {
            continue;
        };
        let beside = [a, b].map(|socket| socket.at.step(socket.toward.opposite()));
        let merged = survey
            .tunnels
            .iter()
            .filter(|tunnel| beside.iter().any(|at| tunnel.squares.contains(at)));
        let rooms: usize = merged.map(|tunnel| tunnel.rooms.len()).sum();
        // An earlier loop may have brought them together.
        if rooms < LARGEST_JUNCTION
            && survey.graph.steps_from(a.room)[b.room]
                >= steps[a.room][b.room].min(LEAST_DETOUR + 1)
        {
            ground.dig(route);
            survey = Survey::of(ground);
            if survey.loops() >= wanted {
                return;
            }
        }
    }
}

/// Straight, or bent like an L, a Z or a U, and touching nothing but its two ends.
fn route(ground: &Ground, a: Socket, b: Socket) -> Option<Vec<Square>> {
    if !(a.allows(ground, 1, 1) && b.allows(ground, 1, 1)) {
        return None;
    }
    let is_clear =
        |&at: &Square| at == a.at || at == b.at || ground.is_diggable(Rect::of(at).grown(1));
    for lead in 0..=LONGEST_LEAD {
        let (from, to) = (a.at.steps(a.toward, lead), b.at.steps(b.toward, lead));
        for bend in [Square { x: from.x, ..to }, Square { y: from.y, ..to }] {
            let legs = [a.at, from, bend, to, b.at].into_iter().tuple_windows();
            let squares = legs.flat_map(|(start, end): (Square, Square)| {
                (1..=start.distance(end))
                    .map(move |count| start.steps(Direction::of(end - start), count))
            });
            if squares.clone().all(|at| is_clear(&at)) {
                let route: Vec<Square> = [a.at].into_iter().chain(squares).collect();
                let is_thin = |(index, at): (usize, &Square)| {
                    route
                        .iter()
                        .skip(index + 2)
                        .all(|later| later.distance(*at) > 1)
                };
                if route.iter().enumerate().all(is_thin) {
                    return Some(route);
                }
            }
        }
    }
    None
}

/// Peels each blind end back to the last thing that opens off it.
pub fn trim(ground: &mut Ground, alcoves: &[Square]) {
    for tunnel in Survey::of(ground)
        .tunnels
        .iter()
        .filter(|tunnel| tunnel.rooms.len() < 2)
    {
        ground.fill(&tunnel.squares);
    }
    let mut suspects = ground.ways.clone();
    // Each end that is peeled is a square less to peel.
    while let Some(at) = suspects.pop() {
        let ends = itertools::iproduct!(Direction::ALL, 0..WIDEST_CORRIDOR);
        let mut ends = ends
            .map(|(toward, extra)| (Rect::spanning(at, at.steps(toward.right(), extra)), toward));
        if let Some((end, toward)) = ends
            .find(|&(end, toward)| is_blind(ground, end, toward))
            .filter(|_| !alcoves.contains(&at))
        {
            ground.fill(&Vec::from_iter(end.squares()));
            suspects.extend(end.beyond(toward.opposite()).squares());
        }
    }
}

fn is_blind(ground: &Ground, end: Rect, toward: Direction) -> bool {
    let is_walled = |side: Direction| !end.beyond(side).squares().any(|at| ground.is_open(at));
    end.squares().all(|at| ground.cell(at) == Cell::Way)
        && [toward, toward.left(), toward.right()]
            .into_iter()
            .all(is_walled)
        && end
            .beyond(toward.opposite())
            .squares()
            .all(|at| ground.is_open(at))
}
