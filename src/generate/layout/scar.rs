//! One thing that the builders did not intend, laid across a finished plan.

use std::f32::consts::TAU;

use itertools::Itertools;

use super::Plan;
use super::ground::{Cell, Ground};
use super::survey::Survey;
use crate::content::TerrainRules;
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::model::dungeon::{Mouth, Room, Terrain, TerrainKind};
use crate::util::geometry::{Grid, Point, Rect, Square, Walk, pieces_of, size};

/// In percent.
const CHANCE: u32 = 85;
const CHANCE_IN_CAVES: u32 = 92;
const KINDS_TRIED: usize = 2;
const COURSES_TRIED: usize = 20;
const LEAST_SPACES: usize = 3;
/// A room that is crossed has at least so many squares, and keeps a clear block of this side.
const LEAST_AREA: usize = 24;
const CLEAR_SIDE: i32 = 3;
/// Among so few rooms each is needed for something, and must be larger.
const FEW_ROOMS: usize = 5;
const LEAST_AREA_AMONG_FEW: usize = 50;
const LONGEST_BRIDGE: usize = 4;
/// Floor that is cut off with no more squares than this falls in too.
const LARGEST_CRUMB: usize = 2;
const LONGEST_BREACH: usize = 10;

/// A course is followed in half squares: for so many each way, through so many of rock, and so many past its last floor.
const REACH: u8 = 60;
const LONGEST_BURIED: usize = 16;
const TAIL: usize = 4;
/// How far it strays from a straight line, and how long one bend of it is, in squares.
const MEANDER: f32 = 1.3;
const WAVELENGTH: f32 = 15.0;
/// It sets out for a nearby room, and misses by up to this part of a turn.
const VEER: f32 = 0.08;
const NEARBY: f32 = 30.0;

pub fn add(context: GeneratorContext, plan: &mut Plan, rng: &mut StageRng) {
    let traits = context.options.layout.traits();
    if !rng.percent(if traits.is_natural {
        CHANCE_IN_CAVES
    } else {
        CHANCE
    }) {
        return;
    }
    let mut kinds: Vec<_> = context.content.terrain.iter().collect();
    let found = (0..KINDS_TRIED).find_map(|_| {
        let (&kind, rules) = rng.take(&mut kinds, |(_, rules)| rules.weight)?;
        let course = Course::new(plan, rules);
        Some((
            (0..COURSES_TRIED)
                .find_map(|_| course.try_one(context.terrain(kind, Vec::new()), rng))?,
            rules,
        ))
    });
    let Some((mut scar, rules)) = found else {
        return;
    };
    if rules.opens_ways && !traits.is_slotted {
        breach(&mut plan.ground, &mut scar);
    }
    // A fallen roof does not go on through solid rock.
    if scar.kind == TerrainKind::Collapse {
        scar.buried.clear();
    }
    plan.ground.terrain.push(scar);
}

/// Where a scar could run.
struct Course<'a> {
    ground: &'a Ground,
    rules: &'a TerrainRules,
    survey: Survey,
    /// The middle of each room that it may cross.
    middles: Vec<Point>,
    /// The squares that it must keep off.
    spared: Grid<bool>,
}

impl<'a> Course<'a> {
    fn new(Plan { ground, end, .. }: &'a Plan, rules: &'a TerrainRules) -> Self {
        let survey = Survey::of(ground);
        let mut spared = Grid::new(Rect::around(ground.open_squares()).grown(1));
        let mut middles = Vec::new();
        let least_area = if ground.chambers.len() <= FEW_ROOMS {
            LEAST_AREA_AMONG_FEW
        } else {
            LEAST_AREA
        };
        for (index, chamber) in ground.chambers.iter().enumerate() {
            let squares = &chamber.room.squares;
            if index == *end
                || squares.len() < least_area.max(chamber.least_area * 3 / 2)
                || !chamber.cell_doors.is_empty()
            {
                spared.set_all(squares.iter().copied(), true);
            } else {
                spared.set_all(
                    squares.iter().copied().filter(|&at| ground.is_taken(at)),
                    true,
                );
                middles.push(ground.body(index).centre());
            }
        }
        for stairs in &ground.stairs {
            spared.set_all(stairs.rect().grown(1).squares(), true);
        }
        // Nothing blocks a doorway, or the floor on either side of it.
        let is_narrow = |at: &&Square| {
            at.neighbours()
                .into_iter()
                .filter(|&next| ground.is_open(next))
                .count()
                == 2
        };
        let is_mouth = |at: &&Square| {
            at.neighbours()
                .into_iter()
                .any(|next| ground.room_at(next).is_some())
        };
        for at in ground
            .ways
            .iter()
            .filter(|_| rules.blocks)
            .filter(is_narrow)
            .filter(is_mouth)
        {
            spared.set_all(
                at.neighbours()
                    .into_iter()
                    .filter(|&next| ground.is_open(next))
                    .chain([*at]),
                true,
            );
        }
        Self {
            ground,
            rules,
            survey,
            middles,
            spared,
        }
    }

    fn try_one(&self, mut scar: Terrain, rng: &mut StageRng) -> Option<Terrain> {
        let from = *rng.any(&self.middles)?;
        let others = self.middles.iter().copied().filter(|&to| to != from);
        let to =
            rng.weighted(others.map(|to| (to, (NEARBY / from.distance(to)).powi(4) as u32)))?;
        let heading = (to - from)
            .normalize()
            .rotate(Point::from_angle(rng.between(-VEER, VEER) * TAU));
        let phase = rng.between(0.0, TAU);
        let along = |far: f32| {
            from + heading * far
                + heading.perp() * MEANDER * Point::from_angle(phase + far * TAU / WAVELENGTH).y
        };
        let halves = [
            self.follow(|half| along(half / 2.0))?,
            self.follow(|half| along(-half / 2.0))?,
        ];
        (scar.squares, scar.buried) = halves
            .concat()
            .into_iter()
            .sorted()
            .dedup()
            .partition(|&at| self.ground.is_open(at));

        let rooms = scar
            .squares
            .iter()
            .filter_map(|&at| self.ground.room_at(at))
            .sorted()
            .dedup()
            .collect_vec();
        let tunnels = self
            .survey
            .tunnels
            .iter()
            .filter(|tunnel| scar.meets(&tunnel.squares))
            .collect_vec();
        if rooms.len() + tunnels.len() < LEAST_SPACES {
            return None;
        }
        for &room in &rooms {
            (self.bridge(&mut scar, &self.floor_of(room))? > 0 && self.leaves_space(&scar, room))
                .then_some(())?;
        }
        for tunnel in tunnels {
            self.bridge(&mut scar, &tunnel.squares)?;
        }
        if !scar.blocks && scar.kind != TerrainKind::Stream {
            scar.crossings.clear();
        }
        self.leaves_ways(&scar).then_some(scar)
    }

    /// The squares of one half of a course, which ends in rock short of anything that is spared.
    fn follow(&self, at: impl Fn(f32) -> Point) -> Option<Vec<Square>> {
        let (mut squares, mut kept, mut buried_for) = (Vec::new(), None, 0);
        for middle in (0..REACH).map(|half| at(half.into())) {
            let (before, is_under) = (squares.len(), |near: &Square| {
                near.centre().distance(middle) <= self.rules.width / 2.0
            });
            Square::holding(middle)
                .surroundings()
                .filter(is_under)
                .for_each(|near| squares.push(near));
            let slice = &squares[before..];
            if slice.iter().any(|&at| self.spared.get(at)) {
                break;
            }
            buried_for = if slice.iter().any(|&at| self.ground.is_open(at)) {
                0
            } else {
                buried_for + 1
            };
            match buried_for {
                1..=TAIL => kept = Some(squares.len()),
                LONGEST_BURIED.. => break,
                _ => {}
            }
        }
        squares.truncate(kept?);
        Some(squares)
    }

    /// Joins the pieces into which a scar cuts one space, and says how many bridges that took.
    fn bridge(&self, scar: &mut Terrain, space: &[Square]) -> Option<usize> {
        let dry = space
            .iter()
            .copied()
            .filter(|at| !scar.squares.contains(at))
            .collect_vec();
        let mut pieces = pieces_of(&dry).into_iter().sorted_by_key(Vec::len).rev();
        let (mut joined, mut bridges) = (pieces.next().unwrap_or_default(), 0);
        for piece in pieces {
            let is_on_the_way = |at: &Square| {
                self.spared.get(*at)
                    || at
                        .neighbours()
                        .iter()
                        .any(|next| self.ground.is_open(*next) && !space.contains(next))
            };
            if piece.len() <= LARGEST_CRUMB && !piece.iter().any(is_on_the_way) {
                scar.squares.extend(piece);
                continue;
            }
            let path = Walk::new(space, &joined).path_to(&piece);
            let span = path
                .into_iter()
                .filter(|at| scar.squares.contains(at))
                .collect_vec();
            (span.len() <= LONGEST_BRIDGE).then_some(())?;
            scar.crossings.extend(span);
            joined.extend(piece);
            bridges += 1;
        }
        Some(bridges)
    }

    /// A room's squares, less its pillars.
    fn floor_of(&self, room: usize) -> Vec<Square> {
        let Room {
            squares, furniture, ..
        } = &self.ground.chambers[room].room;
        squares
            .iter()
            .copied()
            .filter(|&at| !furniture.iter().any(|piece| piece.blocks && piece.at == at))
            .collect()
    }

    fn leaves_space(&self, scar: &Terrain, room: usize) -> bool {
        let is_clear = |at: Square| {
            self.ground.room_at(at) == Some(room)
                && !self.spared.get(at)
                && !scar.squares.contains(&at)
        };
        let mut blocks = self.ground.chambers[room]
            .room
            .squares
            .iter()
            .map(|&at| Rect::new(at, size(CLEAR_SIDE, CLEAR_SIDE)));
        blocks.any(|block| block.squares().all(is_clear))
    }

    /// Whether each room can still be walked into from each of its passages.
    fn leaves_ways(&self, scar: &Terrain) -> bool {
        let blocked = scar.blocked().collect_vec();
        let unblocked = |squares: &[Square]| {
            squares
                .iter()
                .copied()
                .filter(|at| !blocked.contains(at))
                .collect_vec()
        };
        let is_whole = |squares: &[Square]| pieces_of(&unblocked(squares)).len() == 1;
        let is_passable = |tunnel: &[Square], room: usize| {
            let squares = &self.floor_of(room);
            let [before, after] = [
                (tunnel.to_vec(), squares.clone()),
                (unblocked(tunnel), unblocked(squares)),
            ]
            .map(|(tunnel, room)| Mouth::all(&tunnel, &Grid::of(&room)).len());
            after >= before && is_whole(squares)
        };
        blocked.is_empty()
            || self.survey.tunnels.iter().all(|tunnel| {
                is_whole(&tunnel.squares)
                    && tunnel
                        .rooms
                        .iter()
                        .all(|&room| is_passable(&tunnel.squares, room))
            })
    }
}

/// Breaks through the thinnest rock that parts two rooms on its course.
fn breach(ground: &mut Ground, scar: &mut Terrain) {
    let graph = Survey::of(ground).graph;
    let is_a_way = |stretch: &Vec<Square>| {
        let mut around = stretch.iter().flat_map(|at| at.surroundings());
        let rooms = around
            .clone()
            .filter_map(|at| ground.room_at(at))
            .sorted()
            .dedup()
            .collect_vec();
        let [a, b] = rooms[..] else { return false };
        let touches = |room: usize| {
            stretch
                .iter()
                .flat_map(|at| at.neighbours())
                .any(|at| ground.room_at(at) == Some(room))
        };
        stretch.len() <= LONGEST_BREACH
            && !graph.next_to(a).contains(&b)
            && [a, b].into_iter().all(|room| {
                touches(room)
                    && !ground.chambers[room].is_private
                    && ground.chambers[room].cell_doors.is_empty()
            })
            && around.all(|at| !matches!(ground.cell(at), Cell::Way | Cell::Kept))
    };
    if let Some(stretch) = pieces_of(&scar.buried)
        .into_iter()
        .filter(is_a_way)
        .min_by_key(Vec::len)
    {
        scar.squares.extend(&stretch);
        ground.dig(stretch);
    }
}
