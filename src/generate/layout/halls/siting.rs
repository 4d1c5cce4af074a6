//! Finds each lot its place: turned, perhaps mirrored, and close against what is already built.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::programme::Lot;
use crate::content::{Depth, MarkKind, Masonry, MotifMark, MotifPart};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::functions::census::least_area;
use crate::generate::furnish;
use crate::generate::layout::Storey;
use crate::generate::layout::ground::{Chamber, Dressing, Ground};
use crate::generate::layout::sockets::{Socket, SocketKind};
use crate::generate::layout::survey::Survey;
use crate::model::dungeon::{Placement, Room};
use crate::util::geometry::{Direction, Rect, Square, square};

/// Squares of corridor that may come before a lot's own way in.
const LEADS: [i32; 4] = [0, 2, 4, 7];
/// Nothing opens off a room of fewer squares.
const LEAST_THOROUGHFARE: usize = 16;

/// Costs, in squares of sprawl.
const LEAD_COST: i32 = 2;
const OFF_CENTRE_COST: i32 = 6;
const COST_PER_ROOM_ON_CORRIDOR: i32 = 2;
const AXIS_WORTH: i32 = 16;
const PARTNER_WORTH: i32 = 40;
/// For each step from the entrance: a heart should be deep, a guardroom near, and nothing deeper than the goal.
const DEPTH_WORTH: i32 = 14;
const FOREIGN_DISTRICT_COST: i32 = 30;
const WHIM: u32 = 10;

pub struct MotifSite<'a> {
    context: GeneratorContext<'a>,
    pub ground: Ground,
    pub goal: Option<usize>,
    pub alcoves: Vec<Square>,
    /// The ends of corridors from which a motif asks to be carried on.
    onward: Vec<Square>,
}

/// Where a sketch's origin is, and which way its north.
#[derive(Clone, Copy)]
struct MotifPose {
    origin: Square,
    heading: Direction,
    is_mirrored: bool,
}

impl MotifPose {
    fn place(self, lot: &Lot, at: Square) -> Square {
        let across = if self.is_mirrored {
            lot.sketch.width - 1 - at.x
        } else {
            at.x
        };
        self.origin
            .steps(self.heading.right(), across)
            .steps(self.heading, -at.y)
    }
}

impl Lot<'_> {
    fn marks(&self) -> impl Iterator<Item = MotifMark> {
        self.sketch
            .marks
            .iter()
            .copied()
            .filter(|mark| mark.room < self.functions.len())
    }
}

impl<'a> MotifSite<'a> {
    pub fn new(
        context: GeneratorContext<'a>,
        gate: &Lot,
        storey: Storey,
        rng: &mut StageRng,
    ) -> Self {
        let ground = Ground::for_rooms(context.options.rooms.into());
        let mut site = Self {
            context,
            ground,
            goal: None,
            alcoves: Vec::new(),
            onward: Vec::new(),
        };
        let pose = MotifPose {
            origin: square(0, 0),
            heading: *rng.pick(&Direction::ALL),
            is_mirrored: rng.percent(50),
        };
        site.build(gate, pose, gate.district);
        if storey.is_top {
            let flight = gate
                .marks()
                .filter(|mark| mark.kind == MarkKind::Entry)
                .map(|mark| pose.place(gate, mark.at));
            site.ground
                .add_flight(0, Rect::around(flight), pose.heading.opposite());
        }
        site
    }

    /// Nothing, if it fits nowhere.
    pub fn add(&mut self, lot: &Lot, rng: &mut StageRng) -> Option<()> {
        let (survey, salt) = (Survey::of(&self.ground), rng.bits());
        let (built, extent) = (
            Rect::around(self.ground.open_squares()),
            Rect::around(lot.marks().map(|mark| mark.at)),
        );
        let has_district = self
            .ground
            .chambers
            .iter()
            .any(|chamber| chamber.room.district == lot.district);
        let (mut offers, mut ranked) = (Vec::new(), BinaryHeap::new());
        for socket in Socket::all(&self.ground, &survey) {
            let cost = self.cost_of(socket, lot, &survey, has_district);
            let leads = LEADS
                .into_iter()
                .take_while(|lead| socket.allows(&self.ground, lot.sketch.width, lead + 1));
            for (lead, is_mirrored) in itertools::iproduct!(leads, [false, true]) {
                let pose = MotifPose {
                    origin: socket.at.steps(socket.toward, lead),
                    heading: socket.toward,
                    is_mirrored,
                };
                let [near, far] =
                    [extent.at(), extent.corners()[2] - square(1, 1)].map(|at| pose.place(lot, at));
                let whim = (near.noise(salt) % WHIM) as i32;
                ranked.push(Reverse((
                    cost + LEAD_COST * lead + sprawl(built, Rect::spanning(near, far)) + whim,
                    offers.len(),
                )));
                offers.push((socket, lead, pose));
            }
        }
        let mut cheapest_first =
            std::iter::from_fn(|| ranked.pop()).map(|Reverse((_, offer))| offers[offer]);
        let (socket, lead, pose) = cheapest_first.find(|&(_, _, pose)| self.fits(lot, pose))?;
        self.ground
            .dig(socket.shaft(lot.sketch.width, lead + 1).squares());
        let neighbourhood = self.ground.chambers[socket.room].room.district.clone();
        self.build(
            lot,
            pose,
            if lot.district.is_empty() {
                &neighbourhood
            } else {
                lot.district
            },
        );
        Some(())
    }

    fn cost_of(&self, socket: Socket, lot: &Lot, survey: &Survey, has_district: bool) -> i32 {
        let (from, first) = (&self.ground.chambers[socket.room].room, lot.functions[0]);
        let behind = socket.at.step(socket.toward.opposite());
        let is_on_axis = self.onward.contains(&behind)
            && self.ground.is_open(behind.step(socket.toward.opposite()));
        let opening = match socket.kind {
            SocketKind::Corridor(_) if is_on_axis && lot.functions.len() > 1 => -AXIS_WORTH,
            SocketKind::Corridor(rooms) => COST_PER_ROOM_ON_CORRIDOR * rooms as i32,
            SocketKind::OffCentre => OFF_CENTRE_COST,
            SocketKind::MidWall => 0,
        };
        let depth = survey.depths[socket.room] as i32;
        let misplacement = match self.goal {
            _ if lot.part == MotifPart::Heart => -depth,
            _ if first.depth == Some(Depth::Near) => depth,
            Some(goal) => (depth + 1 - survey.depths[goal] as i32).max(0),
            None => 0,
        };
        let partner = self.context.theme.function(&from.function);
        let is_partner = first.beside.as_ref() == Some(&from.function)
            || partner.is_some_and(|partner| partner.beside.as_ref() == Some(&first.id));
        let is_foreign = has_district && !lot.district.is_empty() && from.district != lot.district;
        opening + DEPTH_WORTH * misplacement + FOREIGN_DISTRICT_COST * i32::from(is_foreign)
            - PARTNER_WORTH * i32::from(is_partner && lot.functions.len() == 1)
    }

    fn fits(&self, lot: &Lot, pose: MotifPose) -> bool {
        let mut open = lot.marks().filter(|mark| {
            !matches!(
                mark.kind,
                MarkKind::Entry | MarkKind::Sliver | MarkKind::Curve
            )
        });
        open.all(|mark| {
            self.ground
                .is_diggable(Rect::of(pose.place(lot, mark.at)).grown(1))
        })
    }

    fn build(&mut self, lot: &Lot, pose: MotifPose, district: &str) {
        let GeneratorContext { content, theme, .. } = self.context;
        let chambers = lot.functions.iter().map(|function| Chamber {
            room: Room {
                function: function.id.clone(),
                district: district.to_owned(),
                ..Room::default()
            },
            is_private: function.is_private(),
            least_area: least_area(content, function),
            ..Chamber::default()
        });
        let mut chambers: Vec<Chamber> = chambers.collect();
        for MotifMark { at, kind, room } in lot.marks() {
            let (at, chamber) = (pose.place(lot, at), &mut chambers[room]);
            match kind {
                MarkKind::Floor | MarkKind::Fitting | MarkKind::CellDoor => {
                    chamber.room.squares.push(at)
                }
                MarkKind::Sliver | MarkKind::Curve => chamber.slivers.push(at),
                MarkKind::Corridor | MarkKind::Alcove | MarkKind::Onward => self.ground.dig([at]),
                MarkKind::Entry => {}
            }
            match (kind, lot.fitting) {
                (MarkKind::Fitting, Some(piece)) => chamber.room.furniture.push(furnish::built_in(
                    content,
                    piece,
                    at,
                    Direction::South,
                    Placement::Beside,
                )),
                (MarkKind::CellDoor, _) => chamber.cell_doors.push(at),
                (MarkKind::Curve, _) => chamber.dressing = Dressing::Curved,
                (MarkKind::Alcove, _) => self.alcoves.push(at),
                (MarkKind::Onward, _) => self.onward.push(at),
                _ => {}
            }
        }
        if lot.part == MotifPart::Heart {
            self.goal = Some(self.ground.chambers.len());
            chambers[0].is_private = true;
        }
        for mut chamber in chambers {
            chamber.is_private |= chamber.room.squares.len() < LEAST_THOROUGHFARE;
            if theme.masonry == Masonry::Rough {
                chamber.dressing = Dressing::Rough;
            }
            self.ground.add_chamber(chamber);
        }
    }
}

/// A small map that is a little wider than tall is drawn largest.
fn sprawl(built: Rect, lot: Rect) -> i32 {
    let whole = built.union(lot);
    whole.w
        + whole.h
        + whole.w.max(whole.h * 6 / 5)
        + lot.twice_centre().distance(built.twice_centre()) / 4
}
