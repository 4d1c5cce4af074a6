//! Grows a cavity as overlapping discs, before it is laid on the grid.

use std::f32::consts::TAU;

use itertools::Itertools;

use super::ROOMS_FOR_NOOKS;
use crate::generate::context::graph::Graph;
use crate::generate::context::rng::StageRng;
use crate::util::geometry::{Direction, Point, Rect, Square, square};

/// Places tried for each hollow, of which the most central that is free is taken.
const SAMPLES: usize = 6;
const MOST_SAMPLES: usize = 200;
/// Squares of rock between hollows that are not joined.
const CLEARANCE: f32 = 2.7;
const ROOMS_PER_FORK: usize = 6;
const ROOMS_PER_LOOP: usize = 6;
const LONGEST_SHORTCUT: f32 = 8.0;
/// The goal is grown when so many percent of the rest have been, and what follows stays nearer the way in.
const BEFORE_GOAL: usize = 75;
/// A fork draws new hollows to it until it has three ways, or so many have grown elsewhere.
const PULL_OF_FORK: u32 = 200;
const FORK_PULLS_FOR: usize = 3;
/// The goal is very much likelier beside a deeper hollow, in so many grades.
const PULL_OF_DEPTH: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Mouth,
    Nook,
    Chamber,
    Gallery,
    Great,
    /// A little masonry, where builders worked.
    Vault,
    Goal,
    /// A meeting of ways, and no room.
    Fork,
}

const MIX: [(Kind, u32); 4] = [
    (Kind::Nook, 3),
    (Kind::Chamber, 7),
    (Kind::Gallery, 3),
    (Kind::Great, 1),
];

/// Each disc after the first lies `stride` of its radius further on, turned by up to `swerve` of a circle.
struct Form {
    discs: i32,
    radius: (f32, f32),
    stride: f32,
    swerve: f32,
}

impl Kind {
    fn form(self) -> Form {
        let lobed = |discs, least, most| Form {
            discs,
            radius: (least, most),
            stride: 0.9,
            swerve: 0.3,
        };
        match self {
            Self::Nook => lobed(2, 1.5, 1.85),
            Self::Fork => lobed(1, 1.3, 1.8),
            Self::Vault => lobed(1, 3.2, 3.2),
            Self::Mouth => lobed(2, 3.0, 3.4),
            Self::Chamber => lobed(3, 2.3, 3.1),
            Self::Great => lobed(4, 2.9, 3.5),
            Self::Goal => Form {
                stride: 0.6,
                ..lobed(3, 4.1, 4.5)
            },
            Self::Gallery => Form {
                discs: 6,
                radius: (1.8, 2.2),
                stride: 1.1,
                swerve: 0.04,
            },
        }
    }

    fn is_blind(self) -> bool {
        matches!(self, Self::Nook | Self::Vault | Self::Goal)
    }
}

/// How a hollow is joined to the one that it grew from: the rock between them, and the radius of the way through it.
#[derive(Clone, Copy)]
struct Joint {
    gap: f32,
    radius: f32,
}

const OPEN: Joint = Joint {
    gap: -0.3,
    radius: 1.6,
};
const NECK: Joint = Joint {
    gap: 1.8,
    radius: 1.3,
};
const SQUEEZE: Joint = Joint {
    gap: 3.4,
    radius: 0.0,
};
const JOINTS: [(Joint, u32); 3] = [(OPEN, 4), (NECK, 5), (SQUEEZE, 3)];

#[derive(Clone, Copy)]
pub struct Disc {
    pub centre: Point,
    pub radius: f32,
}

impl Disc {
    fn gap(self, other: Self) -> f32 {
        self.centre.distance(other.centre) - self.radius - other.radius
    }
}

pub struct Hollow {
    pub kind: Kind,
    pub discs: Vec<Disc>,
    /// Rooms passed on the way to it.
    depth: u32,
}

pub struct Neck {
    hollows: [usize; 2],
    ends: [Point; 2],
    radius: f32,
}

impl Neck {
    pub fn discs(&self) -> Vec<Disc> {
        let [from, to] = self.ends;
        let count = from.distance(to).ceil().max(1.0);
        (0..=count as u8)
            .map(|nth| Disc {
                centre: from.lerp(to, f32::from(nth) / count),
                radius: self.radius,
            })
            .collect()
    }

    /// The squares down its middle. A squeeze leaves and arrives straight, where a door might hang.
    pub fn line(&self) -> Vec<Square> {
        let [from, to] = self.ends.map(Square::holding);
        let middle = square((from.x + to.x).div_euclid(2), (from.y + to.y).div_euclid(2));
        let level = |end: Square| {
            if Direction::of(to - from).is_vertical() {
                square(end.x, middle.y)
            } else {
                square(middle.x, end.y)
            }
        };
        let legs = [from, level(from), level(to), to]
            .into_iter()
            .tuple_windows();
        legs.flat_map(|(start, end)| Rect::spanning(start, end).squares())
            .collect()
    }
}

pub struct Cavity {
    pub hollows: Vec<Hollow>,
    pub necks: Vec<Neck>,
    /// The approach to the mouth.
    outside: Vec<Disc>,
}

impl Cavity {
    /// From a mouth at the origin. Nothing, if it hems itself in.
    pub fn grow(rooms: usize, outward: Direction, rng: &mut StageRng) -> Option<Self> {
        let origin = Square::default().centre();
        let mouth = Hollow {
            kind: Kind::Mouth,
            discs: discs(Kind::Mouth, origin, -outward.vector(), rng),
            depth: 0,
        };
        let outside = [5.0, 8.0, 11.0].map(|far| Disc {
            centre: origin + far * outward.vector(),
            radius: 1.5,
        });
        let mut cavity = Self {
            hollows: vec![mouth],
            necks: Vec::new(),
            outside: outside.into(),
        };
        for kind in kinds(rooms, rng) {
            cavity.add(kind, rng)?;
        }
        for _ in 0..rooms / ROOMS_PER_LOOP {
            cavity.add_shortcut(rng);
        }
        Some(cavity)
    }

    fn add(&mut self, kind: Kind, rng: &mut StageRng) -> Option<()> {
        let deepest = self
            .hollows
            .iter()
            .filter(|hollow| !hollow.kind.is_blind())
            .map(|hollow| hollow.depth)
            .max()
            .unwrap_or(0);
        let weights: Vec<u32> = (0..self.hollows.len())
            .map(|parent| self.fertility(parent, kind, deepest))
            .collect();
        let middle = self
            .hollows
            .iter()
            .map(|hollow| hollow.discs[0].centre)
            .sum::<Point>()
            / self.hollows.len() as f32;
        let sprouts = (0..MOST_SAMPLES).filter_map(|_| {
            self.sprout(
                rng.weighted(weights.iter().copied().enumerate())?,
                kind,
                rng,
            )
        });
        let remoteness = |(hollow, _): &(Hollow, Neck)| {
            hollow
                .discs
                .iter()
                .map(|disc| disc.centre.distance(middle) as i32)
                .max()
        };
        let (hollow, neck) = sprouts.take(SAMPLES).min_by_key(remoteness)?;
        self.hollows.push(hollow);
        self.necks.push(neck);
        Some(())
    }

    fn fertility(&self, parent: usize, child: Kind, deepest: u32) -> u32 {
        let Hollow { kind, depth, .. } = self.hollows[parent];
        let ways = self
            .necks
            .iter()
            .filter(|neck| neck.hollows.contains(&parent))
            .count();
        match child {
            _ if kind.is_blind() => 0,
            Kind::Fork if kind == Kind::Fork => 0,
            Kind::Goal => (PULL_OF_DEPTH * depth / deepest.max(1))
                .pow(6)
                .max(u32::from(deepest == 0)),
            _ if kind == Kind::Fork
                && ways < 3
                && self.hollows.len() - parent <= FORK_PULLS_FOR =>
            {
                PULL_OF_FORK
            }
            _ => [8, 8, 3].get(ways).copied().unwrap_or(1),
        }
    }

    fn sprout(&self, parent: usize, kind: Kind, rng: &mut StageRng) -> Option<(Hollow, Neck)> {
        let from = *rng.pick(&self.hollows[parent].discs);
        let mut heading = Point::from_angle(rng.between(0.0, TAU));
        let joint = match kind {
            Kind::Vault => SQUEEZE,
            Kind::Nook => *rng.pick(&[NECK, SQUEEZE]),
            _ => rng.weighted(JOINTS)?,
        };
        // Only what lies along the grid is seen to be long, or can have a door.
        if matches!(kind, Kind::Gallery | Kind::Vault) {
            heading = rng.pick(&Direction::ALL).vector();
        }
        let mut discs = discs(kind, from.centre, heading, rng);
        let reach = from.radius + joint.gap + discs[0].radius;
        for disc in &mut discs {
            disc.centre += heading * reach;
        }
        let is_clear = |others: &[Disc], clearance: f32| {
            discs
                .iter()
                .all(|disc| others.iter().all(|&other| disc.gap(other) >= clearance))
        };
        let clearance = |other: usize| {
            if other == parent {
                joint.gap.min(CLEARANCE) - 0.8
            } else {
                CLEARANCE
            }
        };
        let is_free = is_clear(&self.outside, 1.0)
            && self
                .hollows
                .iter()
                .enumerate()
                .all(|(other, hollow)| is_clear(&hollow.discs, clearance(other)));
        let neck = Neck {
            hollows: [parent, self.hollows.len()],
            ends: [from.centre, discs[0].centre],
            radius: joint.radius,
        };
        let depth = self.hollows[parent].depth + u32::from(kind != Kind::Fork);
        is_free.then_some((Hollow { kind, discs, depth }, neck))
    }

    /// Joins the two nearest hollows that are a long way round from each other.
    fn add_shortcut(&mut self, rng: &mut StageRng) {
        let graph = Graph::new(
            self.hollows.len(),
            self.necks.iter().map(|neck| neck.hollows),
        );
        let open: Vec<usize> = (0..self.hollows.len())
            .filter(|&hollow| !self.hollows[hollow].kind.is_blind())
            .collect();
        let mut best: Option<(f32, Neck)> = None;
        let radius = rng.pick(&[NECK, SQUEEZE]).radius;
        for &a in &open {
            let steps = graph.steps_from(a);
            for &b in open.iter().filter(|&&b| b > a && steps[b] >= 3) {
                for (one, other) in
                    itertools::iproduct!(&self.hollows[a].discs, &self.hollows[b].discs)
                {
                    if one.gap(*other) < best.as_ref().map_or(LONGEST_SHORTCUT, |(gap, _)| *gap) {
                        best = Some((
                            one.gap(*other),
                            Neck {
                                hollows: [a, b],
                                ends: [one.centre, other.centre],
                                radius,
                            },
                        ));
                    }
                }
            }
        }
        self.necks.extend(best.map(|(_, neck)| neck));
    }
}

/// All but the mouth, in the order to grow them.
fn kinds(rooms: usize, rng: &mut StageRng) -> Vec<Kind> {
    let mut kinds = vec![Kind::Chamber; rooms - 2];
    if rooms >= ROOMS_FOR_NOOKS {
        kinds[1..].fill_with(|| rng.weighted(MIX).unwrap_or(Kind::Chamber));
        kinds[rooms - 3] = Kind::Vault;
    }
    for _ in 0..rooms / ROOMS_PER_FORK {
        kinds.insert(rng.index(kinds.len() * 2 / 3), Kind::Fork);
    }
    kinds.insert((kinds.len() * BEFORE_GOAL).div_ceil(100), Kind::Goal);
    kinds
}

fn discs(kind: Kind, mut centre: Point, mut heading: Point, rng: &mut StageRng) -> Vec<Disc> {
    let Form {
        discs: count,
        radius: (least, most),
        stride,
        swerve,
    } = kind.form();
    let mut discs = Vec::new();
    for nth in 1..=count {
        let (radius, turn) = (rng.between(least, most), rng.between(-swerve, swerve));
        discs.push(Disc { centre, radius });
        if nth < count {
            heading = heading.rotate(Point::from_angle(turn * TAU));
            centre += heading * stride * radius;
        }
    }
    discs
}
