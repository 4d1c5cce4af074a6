//! Carries out a room function's furniture rules, and then fills in what is still bare.

use super::at_walls::{along_walls, at_head, in_corners, in_heap, in_rows};
use super::attendants::attend;
use super::furnisher::Furnisher;
use super::in_middle::{at_centre, down_aisle, in_colonnade, in_ranks, scattered};
use super::space::Spot;
use super::task::{Need, Task};
use crate::content::{Arrangement, Function, FurnitureRule, PieceBody, Theme};
use crate::model::dungeon::{Furniture, Terrain};
use crate::util::geometry::{Direction, Rect, Square};

/// Below this share of its floor, in percent, a room looks bare and gets more.
const SPARSE: usize = 23;
/// A room of so many squares needs this share of them, in percent, filled away from its walls.
const LARGE_ROOM: usize = 54;
const BARE_MIDDLE: usize = 9;
/// A rule's count grows from its least to its greatest between these sizes of room, and may be
/// taken for a room up to so many squares larger.
const SMALLEST_ROOM: i32 = 20;
const GROWTH_RANGE: usize = 80;
const GROWTH_LUCK: i32 = 25;

/// In percent.
const SCREEN_OVER_SECRET_DOOR: u32 = 50;
const SCREEN_ON_PLAIN_WALL: u32 = 35;
const CAVE_GROWTH_CHANCE: u32 = 55;
const FEATURE_STANDS_ALONE: u32 = 50;

/// Where a signature piece goes when its own arrangement fails.
const LAST_RESORTS: [(Arrangement, Need); 3] = [
    (Arrangement::Wall, Need::Essential),
    (Arrangement::Wall, Need::Forced),
    (Arrangement::Scatter, Need::Forced),
];

/// Says whether there was space for all of it.
pub fn add_signature(room: &mut Furnisher, function: &Function) -> bool {
    let mut is_whole = true;
    for rule in function.furniture.iter().filter(|rule| rule.signature) {
        if room.is_supplied(&rule.piece) {
            continue;
        }
        let mut placed = if put_on_track(room, rule) {
            1
        } else {
            follow(room, rule, function)
        };
        for (arrangement, need) in LAST_RESORTS {
            let missing = rule.count[0].clamp(1, 2).saturating_sub(placed);
            placed += arrange(
                room,
                Task::new(room.content, &rule.piece, arrangement, need),
                missing,
            );
        }
        is_whole &= placed > 0;
    }
    // What lies under or leads to the signature piece must be down before anyone stands there.
    for rule in &function.furniture {
        if !rule.signature && is_groundwork(room, rule) {
            follow(room, rule, function);
        }
    }
    is_whole
}

/// Gives the pieces that `act` adds, which leave space for the function's signature furniture and outlast it.
pub fn build_in<T>(
    mut room: Furnisher,
    function: &Function,
    act: impl FnOnce(&mut Furnisher) -> T,
) -> (Vec<Furniture>, T) {
    let unfurnished = room.grid.walkable.clone();
    add_signature(&mut room, function);
    room.grid.unfurnished = Some(unfurnished);
    let (before, outcome) = (room.placed.len(), act(&mut room));
    (
        room.finish()
            .into_iter()
            .skip(before)
            .map(|piece| Furniture {
                built_in: true,
                ..piece
            })
            .collect(),
        outcome,
    )
}

fn put_on_track(room: &mut Furnisher, rule: &FurnitureRule) -> bool {
    let carries = |terrain: &&&Terrain| {
        room.content
            .terrain
            .get(&terrain.kind)
            .is_some_and(|rules| rules.carries.as_ref() == Some(&rule.piece))
    };
    let Some(&track) = room.space.terrain.iter().find(carries) else {
        return false;
    };
    let ways = |at: Square| {
        Direction::ALL
            .into_iter()
            .filter(move |&side| track.squares.contains(&at.step(side)))
    };
    let spots: Vec<Spot> = track
        .squares
        .iter()
        .filter_map(|&at| {
            Some(Spot {
                rect: Rect::of(at),
                facing: ways(at).next()?,
            })
        })
        .collect();
    let task = Task::new(room.content, &rule.piece, Arrangement::Centre, Need::Forced);
    room.put_best(task, &spots, None, |_, spot| {
        ways(spot.rect.at()).count() as i32
    })
    .is_some()
}

/// Adds the piece that an oddity is, and gives its square.
pub fn add_feature(room: &mut Furnisher, kind: &str) -> Option<Square> {
    let piece = &room.content.pieces[kind];
    let mut arrangements = [Arrangement::Wall, Arrangement::Scatter];
    if piece.body != PieceBody::Hung
        && piece.size.w == piece.size.h
        && room.rng.percent(FEATURE_STANDS_ALONE)
    {
        arrangements.reverse();
    }
    for (need, arrangement) in itertools::iproduct!([Need::Essential, Need::Forced], arrangements) {
        if arrange(
            room,
            Task {
                kind,
                piece,
                arrangement,
                need,
            },
            1,
        ) == 1
        {
            return room.pieces().last().map(|piece| piece.at);
        }
    }
    None
}

/// What a room needs to know of its surroundings to be finished.
pub struct Finish<'a> {
    pub theme: &'a Theme,
    pub is_cave: bool,
    /// A leader's hall is kept swept.
    pub is_swept: bool,
    /// Squares to leave for creatures and traps.
    pub spare: usize,
}

/// Carries out the other rules, and keeps a place for the room's number.
pub fn add_the_rest(room: &mut Furnisher, function: &Function, finish: &Finish) {
    room.grid.spare = finish.spare;
    let screen = Task::new(
        room.content,
        &finish.theme.screen,
        Arrangement::Wall,
        Need::Optional,
    );
    // A bare patch of wall would give a secret door away. Screens hang on plain walls too, so they tell nothing.
    for spot in room.space.secret_thresholds.clone() {
        if room.grid.free.covers(spot.rect) && room.rng.percent(SCREEN_OVER_SECRET_DOOR) {
            room.put(screen, spot, None);
        }
    }
    for rule in &function.furniture {
        if !rule.signature && !is_groundwork(room, rule) {
            follow(room, rule, function);
        }
    }
    add_second_helpings(room, function);
    if finish.is_cave {
        for kind in &room.content.common.cave_growth {
            let rule = FurnitureRule::new(kind, Arrangement::Heap, [1, 4]);
            follow(
                room,
                &FurnitureRule {
                    chance: Some(CAVE_GROWTH_CHANCE),
                    ..rule
                },
                function,
            );
        }
    } else if has_bare_middle(room) {
        follow(
            room,
            &FurnitureRule::new(&finish.theme.support, Arrangement::Colonnade, [4, 4]),
            function,
        );
    }
    if room.rng.percent(SCREEN_ON_PLAIN_WALL) {
        let count = room.rng.roll(1..=2) as usize;
        arrange(room, screen, count);
    }
    if !finish.is_swept {
        add_fillers(room, function, finish.theme);
    }
    room.grid.reserve_number(&room.space);
}

/// A large room takes more of what stands along its walls.
fn add_second_helpings(room: &mut Furnisher, function: &Function) {
    for rule in &function.furniture {
        let lines_walls = matches!(
            rule.place,
            Arrangement::Row | Arrangement::Heap | Arrangement::Wall
        );
        let stands = room.content.pieces[&rule.piece].body != PieceBody::Hung;
        if lines_walls && stands && rule.count[1] > 1 && room.grid.cover() < SPARSE {
            follow(
                room,
                &FurnitureRule {
                    signature: false,
                    ..rule.clone()
                },
                function,
            );
        }
    }
}

fn add_fillers(room: &mut Furnisher, function: &Function, theme: &Theme) {
    let mut fillers: Vec<&String> = theme.fillers.iter().collect();
    room.rng.shuffle(&mut fillers);
    for kind in fillers {
        let piece = &room.content.pieces[kind];
        let arrangement = match piece.body {
            _ if piece.cornered => Arrangement::Corners,
            PieceBody::Flat => Arrangement::Scatter,
            _ => Arrangement::Wall,
        };
        if room.grid.cover() < SPARSE && room.pieces().all(|piece| piece.kind != *kind) {
            follow(
                room,
                &FurnitureRule::new(kind, arrangement, [1, 3]),
                function,
            );
        }
    }
}

/// As when a function that suits a closet is given a hall.
fn has_bare_middle(room: &Furnisher) -> bool {
    let clear_of_walls = room
        .pieces()
        .filter(|piece| !room.space.touches_wall(piece.rect()));
    let filled: usize = clear_of_walls.map(|piece| piece.size.area() as usize).sum();
    room.space.area() >= LARGE_ROOM && 100 * filled / room.space.area() < BARE_MIDDLE
}

fn is_groundwork(room: &Furnisher, rule: &FurnitureRule) -> bool {
    rule.place == Arrangement::Aisle
        || rule.place == Arrangement::Under && room.content.pieces[&rule.piece].platform
}

fn applies(room: &mut Furnisher, rule: &FurnitureRule) -> bool {
    rule.chance.is_none_or(|chance| room.rng.percent(chance))
        && room.space.area() >= rule.from_squares
        && !room.is_supplied(&rule.piece)
        && !room.pieces().any(|piece| rule.unless.contains(&piece.kind))
        && (rule.signature || !room.grid.is_full())
}

fn count_for(room: &mut Furnisher, rule: &FurnitureRule) -> usize {
    let [least, most] = rule.count;
    let squares_over = room.space.area() as i32 - SMALLEST_ROOM + room.rng.roll(0..=GROWTH_LUCK);
    let growth = (squares_over.max(0) as usize).min(GROWTH_RANGE);
    least + ((most - least) * growth + GROWTH_RANGE / 2) / GROWTH_RANGE
}

/// Carries out a rule, and says how many pieces it placed.
fn follow(room: &mut Furnisher, rule: &FurnitureRule, function: &Function) -> usize {
    if !applies(room, rule) {
        return 0;
    }
    let need = if rule.signature {
        Need::Essential
    } else {
        Need::Optional
    };
    let task = Task::new(room.content, &rule.piece, rule.place, need);
    let (count, before) = (count_for(room, rule), room.placed.len());
    let has_own_pillars = room.pieces().any(|piece| piece.built_in && piece.tall);
    match (rule.place, &rule.of) {
        (_, Some(host)) => {
            for anchor in 0..before {
                if room.placed[anchor].piece.kind == *host {
                    attend(room, task, anchor, count);
                }
            }
        }
        (Arrangement::Head, _) => {
            at_head(
                room,
                task,
                function.attends(rule, Arrangement::Under) && task.piece.size.area() == 1,
            );
            along_walls(room, task, count.saturating_sub(1));
        }
        (Arrangement::Colonnade, _) if has_own_pillars && !rule.signature => {}
        (Arrangement::Row, _) => in_rows(room, task, count, rule.gap),
        (Arrangement::Ranks | Arrangement::Centre, _) if count > 1 => {
            in_ranks(
                room,
                task,
                count,
                function.attends(rule, Arrangement::Around),
            );
        }
        _ => _ = arrange(room, task, count),
    }
    room.placed.len() - before
}

/// Says how many pieces it placed.
fn arrange(room: &mut Furnisher, task: Task, count: usize) -> usize {
    let before = room.placed.len();
    match task.arrangement {
        _ if count == 0 => {}
        Arrangement::Corners => in_corners(room, task, count),
        Arrangement::Heap => in_heap(room, task, count),
        Arrangement::Centre | Arrangement::Ranks => at_centre(room, task),
        Arrangement::Colonnade => in_colonnade(room, task, count),
        Arrangement::Aisle => down_aisle(room, task),
        Arrangement::Scatter => scattered(room, task, count),
        _ => along_walls(room, task, count),
    }
    room.placed.len() - before
}
