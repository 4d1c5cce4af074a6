//! Describes the parts of a cavity: hollows, which are chains of discs, and the necks between them.

use std::f32::consts::TAU;

use super::discs::Disc;
use crate::generate::context::rng::StageRng;
use crate::util::geometry::{Direction, Point, Rect, Square, square};

/// One open space in a cavity. It becomes a room, unless it is a fork.
pub struct Hollow {
    pub kind: HollowKind,
    pub discs: Vec<Disc>,
    /// The number of rooms after the mouth on the way to it, counting itself if it is a room.
    pub depth: u32,
}

/// What a hollow is, which decides its size and shape.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HollowKind {
    /// The first cave, by which the floor is entered.
    Mouth,
    /// A very small cave at a dead end.
    Nook,
    /// An ordinary cave.
    Chamber,
    /// A long and narrow cave.
    Gallery,
    GreatChamber,
    /// A small room of masonry, where builders once worked.
    Vault,
    /// The cave that holds the leader or the stairs down.
    Goal,
    /// A meeting of passages, which is not a room.
    Fork,
}

/// How a chain of overlapping discs is laid out to make one kind of hollow.
struct HollowShape {
    disc_count: i32,
    least_radius: f32,
    most_radius: f32,
    /// The distance from each disc's centre to the next, as a multiple of that disc's radius.
    stride: f32,
    /// The most that the chain bends at each disc, as a part of a full turn.
    most_bend: f32,
}

impl HollowShape {
    /// Returns the shape of an ordinary cave, whose chain bends enough to make a rounded clump.
    fn clump(disc_count: i32, least_radius: f32, most_radius: f32) -> Self {
        Self {
            disc_count,
            least_radius,
            most_radius,
            stride: 0.9,
            most_bend: 0.3,
        }
    }
}

impl HollowKind {
    /// Returns how the discs of this kind of hollow are sized and laid out.
    fn shape(self) -> HollowShape {
        match self {
            Self::Nook => HollowShape::clump(2, 1.5, 1.85),
            Self::Fork => HollowShape::clump(1, 1.3, 1.8),
            Self::Vault => HollowShape::clump(1, 3.2, 3.2),
            Self::Mouth => HollowShape::clump(2, 3.0, 3.4),
            Self::Chamber => HollowShape::clump(3, 2.3, 3.1),
            Self::GreatChamber => HollowShape::clump(4, 2.9, 3.5),
            Self::Goal => HollowShape {
                stride: 0.6,
                ..HollowShape::clump(3, 4.1, 4.5)
            },
            Self::Gallery => HollowShape {
                disc_count: 6,
                least_radius: 1.8,
                most_radius: 2.2,
                stride: 1.1,
                most_bend: 0.04,
            },
        }
    }

    /// Returns whether this kind of hollow has only one way in, so that nothing may grow from it.
    pub fn is_dead_end(self) -> bool {
        matches!(self, Self::Nook | Self::Vault | Self::Goal)
    }

    /// Returns a random chain of discs in the shape of this kind of hollow. The first is centred on
    /// `start`, and the rest wander off in roughly the direction of `heading`.
    pub fn random_discs(self, start: Point, mut heading: Point, rng: &mut StageRng) -> Vec<Disc> {
        let shape = self.shape();
        let mut centre = start;
        let mut discs = Vec::new();
        for disc_number in 1..=shape.disc_count {
            let radius = rng.between(shape.least_radius, shape.most_radius);
            let bend = rng.between(-shape.most_bend, shape.most_bend);
            discs.push(Disc { centre, radius });
            if disc_number < shape.disc_count {
                heading = heading.rotate(Point::from_angle(bend * TAU));
                centre += heading * shape.stride * radius;
            }
        }
        discs
    }
}

/// The way through the rock from one hollow to another.
pub struct Neck {
    /// The indices of the two hollows that it joins.
    pub hollows: [usize; 2],
    /// The centre of a disc in each of those hollows.
    pub ends: [Point; 2],
    /// Half of its width. At 0 it is a squeeze, which is only its centre line.
    pub radius: f32,
}

impl Neck {
    /// Returns discs about a square apart from one end of the neck to the other, which give it its
    /// width.
    pub fn discs(&self) -> Vec<Disc> {
        let [from, to] = self.ends;
        let gap_count = from.distance(to).ceil().max(1.0);
        let mut discs = Vec::new();
        for index in 0..=gap_count as u8 {
            let centre = from.lerp(to, f32::from(index) / gap_count);
            discs.push(Disc {
                centre,
                radius: self.radius,
            });
        }
        discs
    }

    /// Returns an unbroken line of squares from one end of the neck to the other, so that it can be
    /// walked however narrow it is. The line steps sideways only halfway along, so that it leaves
    /// and arrives straight, where a door might hang.
    pub fn centre_line(&self) -> Vec<Square> {
        let [from, to] = self.ends.map(Square::holding);
        let halfway = square((from.x + to.x).div_euclid(2), (from.y + to.y).div_euclid(2));
        let [first_bend, second_bend] = if Direction::of(to - from).is_vertical() {
            [square(from.x, halfway.y), square(to.x, halfway.y)]
        } else {
            [square(halfway.x, from.y), square(halfway.x, to.y)]
        };
        let mut line = Vec::new();
        line.extend(Rect::spanning(from, first_bend).squares());
        line.extend(Rect::spanning(first_bend, second_bend).squares());
        line.extend(Rect::spanning(second_bend, to).squares());
        line
    }
}
