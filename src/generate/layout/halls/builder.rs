//! Finds a place for each group of rooms, turned and perhaps mirrored, close against what is already
//! built, and digs it there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::room_groups::RoomGroup;
use crate::content::{Depth, MarkKind, Masonry, MotifPart};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::functions::{are_partners, least_area};
use crate::generate::furnish;
use crate::generate::layout::Storey;
use crate::generate::layout::dig_sites::{DigSite, DigSiteKind};
use crate::generate::layout::ground::{Chamber, Ground, WallStyle};
use crate::generate::layout::pose::Pose;
use crate::generate::layout::survey::Survey;
use crate::model::dungeon::Placement;
use crate::util::geometry::{Direction, Rect, Square, square};

/// The lengths of corridor that may be dug between a wall and a group's own way in.
const LEAD_LENGTHS: [i32; 4] = [0, 2, 4, 7];
/// Nothing more opens off a room that has fewer squares than this.
const LEAST_AREA_TO_WALK_THROUGH: usize = 16;

// A group goes where it costs least. These costs are on the scale of `sprawl`, which is in squares.
const COST_PER_SQUARE_OF_LEAD: i32 = 2;
/// The cost of a door that is off the middle of a room's wall.
const OFF_CENTRE_COST: i32 = 6;
/// The cost of opening off a corridor, for each room that the corridor already serves.
const COST_PER_ROOM_ON_CORRIDOR: i32 = 2;
/// The cost for each passage by which a group is deeper or shallower than it should be.
const COST_PER_STEP_OUT_OF_PLACE: i32 = 14;
/// A set piece that opens off the entrance counts as this many passages out of place.
const STEPS_OUT_OF_PLACE_BY_ENTRANCE: i32 = 3;
/// The cost of opening off another district, when the group's own has been begun.
const WRONG_DISTRICT_COST: i32 = 30;
/// The saving for a motif that carries straight on from the end of another's main corridor.
const STRAIGHT_ON_BONUS: i32 = 16;
/// The saving for a single room that opens off a room whose function it likes to be beside.
const BESIDE_PARTNER_BONUS: i32 = 40;
/// A random amount below this is added to each cost, for variety.
const JITTER: u32 = 10;

/// One way in which a group could be joined to what is already built.
#[derive(Clone, Copy)]
struct Attachment {
    site: DigSite,
    /// The number of squares of corridor between the site and the group's own way in.
    lead: i32,
    is_mirrored: bool,
}

impl Attachment {
    /// Returns how the group's sketch would lie, at the far end of its corridor.
    fn pose(self) -> Pose {
        Pose {
            origin: self.site.at.steps(self.site.toward, self.lead),
            heading: self.site.toward,
            is_mirrored: self.is_mirrored,
        }
    }
}

/// Builds a floor of halls, one group of rooms at a time.
pub struct HallsBuilder<'a> {
    context: GeneratorContext<'a>,
    pub ground: Ground,
    /// The index of the leader's room, once it has been built.
    pub goal: Option<usize>,
    /// The squares of corridor that lead nowhere by design, and so must not be trimmed away.
    pub alcoves: Vec<Square>,
    /// The ends of corridors from which a motif asks that the next one carries on.
    onward_ends: Vec<Square>,
}

impl<'a> HallsBuilder<'a> {
    /// Returns a builder that has dug the floor's first group, the `gate`, facing a random way. On
    /// the top floor, that group's way in becomes the steps from outside.
    pub(super) fn starting_with(
        context: GeneratorContext<'a>,
        gate: &RoomGroup,
        storey: Storey,
        rng: &mut StageRng,
    ) -> Self {
        let mut builder = Self::adding_to(context, Ground::for_rooms(context.options.rooms.into()));
        let pose = Pose {
            origin: square(0, 0),
            heading: *rng.pick(&Direction::ALL),
            is_mirrored: rng.percent(50),
        };
        builder.dig_group(gate, pose, gate.district);
        if storey.is_top {
            let way_in = gate.marks().filter(|mark| mark.kind == MarkKind::Entry);
            let steps = Rect::around(way_in.map(|mark| pose.to_ground(&gate.sketch, mark.at)));
            builder
                .ground
                .add_steps_outside(0, steps, pose.heading.opposite());
        }
        builder
    }

    /// Returns a builder that adds to rooms which another layout has dug.
    pub fn adding_to(context: GeneratorContext<'a>, ground: Ground) -> Self {
        Self {
            context,
            ground,
            goal: None,
            alcoves: Vec::new(),
            onward_ends: Vec::new(),
        }
    }

    /// Digs a group of rooms in the best place for it, with a corridor from what is already built.
    /// Returns `None` if it fits nowhere.
    pub fn add(&mut self, group: &RoomGroup, rng: &mut StageRng) -> Option<()> {
        let attachment = self.cheapest_attachment(group, rng.bits())?;
        let corridor = attachment
            .site
            .corridor(group.sketch.width, attachment.lead + 1);
        self.ground.dig_passage(corridor.squares());
        let district = if group.district.is_empty() {
            self.ground.chambers[attachment.site.room]
                .room
                .district
                .clone()
        } else {
            group.district.to_owned()
        };
        self.dig_group(group, attachment.pose(), &district);
        Some(())
    }

    /// Prices every way of joining a group to what is built, and returns the cheapest for which
    /// there is enough rock. Returns `None` if the group fits nowhere.
    fn cheapest_attachment(&self, group: &RoomGroup, jitter_salt: u32) -> Option<Attachment> {
        let ground = &self.ground;
        let survey = Survey::of(ground);
        let built_bounds = Rect::around(ground.open_squares());
        let sketch_bounds = Rect::around(group.marks().map(|mark| mark.at));
        let sketch_corners = [
            sketch_bounds.at(),
            square(sketch_bounds.right() - 1, sketch_bounds.bottom() - 1),
        ];
        let district_to_join = self.district_to_join(group);

        let mut attachments = Vec::new();
        let mut indices_by_cost = BinaryHeap::new();
        for site in DigSite::all(ground, &survey) {
            let site_cost = self.site_cost(site, group, &survey, district_to_join);
            for lead in LEAD_LENGTHS {
                if !site.has_space_for(ground, group.sketch.width, lead + 1) {
                    break;
                }
                for is_mirrored in [false, true] {
                    let attachment = Attachment {
                        site,
                        lead,
                        is_mirrored,
                    };
                    let pose = attachment.pose();
                    let [corner, opposite] =
                        sketch_corners.map(|at| pose.to_ground(&group.sketch, at));
                    let sprawl = sprawl(built_bounds, Rect::spanning(corner, opposite));
                    let jitter = (corner.noise(jitter_salt) % JITTER) as i32;
                    let cost = site_cost + COST_PER_SQUARE_OF_LEAD * lead + sprawl + jitter;
                    indices_by_cost.push(Reverse((cost, attachments.len())));
                    attachments.push(attachment);
                }
            }
        }
        // Checking the fit is slow, so it is done only for the cheapest until one passes.
        while let Some(Reverse((_, index))) = indices_by_cost.pop() {
            if self.fits(group, attachments[index].pose()) {
                return Some(attachments[index]);
            }
        }
        None
    }

    /// Returns the district that a group belongs to, if some room of it has been built already.
    fn district_to_join<'g>(&self, group: &RoomGroup<'g>) -> Option<&'g str> {
        let mut chambers = self.ground.chambers.iter();
        let is_begun = chambers.any(|chamber| chamber.room.district == group.district);
        (is_begun && !group.district.is_empty()).then_some(group.district)
    }

    /// Returns the cost of opening a group off one place in a wall, whichever way it is then laid.
    /// That weighs the kind of wall, how deep it is, and the room that the group would be next to.
    fn site_cost(
        &self,
        site: DigSite,
        group: &RoomGroup,
        survey: &Survey,
        district_to_join: Option<&str>,
    ) -> i32 {
        let is_single_room = group.functions.len() == 1;
        let mut cost = match site.kind {
            DigSiteKind::Corridor { .. } if !is_single_room && self.carries_straight_on(site) => {
                -STRAIGHT_ON_BONUS
            }
            DigSiteKind::Corridor { room_count } => COST_PER_ROOM_ON_CORRIDOR * room_count as i32,
            DigSiteKind::OffCentre => OFF_CENTRE_COST,
            DigSiteKind::MidWall => 0,
        };
        cost += COST_PER_STEP_OUT_OF_PLACE * self.steps_out_of_place(site, group, survey);

        let neighbour = &self.ground.chambers[site.room].room;
        if district_to_join.is_some_and(|district| neighbour.district != district) {
            cost += WRONG_DISTRICT_COST;
        }
        if is_single_room
            && let Some(next_door) = self.context.theme.function(&neighbour.function)
            && are_partners(group.functions[0], next_door)
        {
            cost -= BESIDE_PARTNER_BONUS;
        }
        cost
    }

    /// Returns whether digging at a site would continue, in the same direction, a corridor whose
    /// motif asks for that. It gives the floor a long axis.
    fn carries_straight_on(&self, site: DigSite) -> bool {
        let corridor_end = site.behind();
        self.onward_ends.contains(&corridor_end)
            && self
                .ground
                .is_open(corridor_end.step(site.toward.opposite()))
    }

    /// Returns how badly a site's depth suits a group, in passages from the entrance. Lower is
    /// better: the goal should be deep, a guardroom near, and nothing deeper than the goal.
    fn steps_out_of_place(&self, site: DigSite, group: &RoomGroup, survey: &Survey) -> i32 {
        let site_depth = survey.depths[site.room] as i32;
        if group.part == MotifPart::Heart {
            return -site_depth;
        }
        if let Some(set_piece) = &group.set_piece {
            // A vault lies among other rooms, from which its three ways in can be dug.
            if set_piece.commission.is_destination() && !set_piece.commission.is_vault() {
                return -site_depth;
            }
            return i32::from(site_depth == 0) * STEPS_OUT_OF_PLACE_BY_ENTRANCE;
        }
        if group.functions[0].depth == Some(Depth::Near) {
            return site_depth;
        }
        let Some(goal) = self.goal else {
            return 0;
        };
        let steps_past_goal = site_depth + 1 - survey.depths[goal] as i32;
        steps_past_goal.max(0)
    }

    /// Returns whether a group, laid in a pose, would have at least one square of rock between it
    /// and everything that is already built. Only its way in may touch.
    fn fits(&self, group: &RoomGroup, pose: Pose) -> bool {
        for mark in group.marks() {
            if matches!(
                mark.kind,
                MarkKind::Entry | MarkKind::Sliver | MarkKind::Curve
            ) {
                continue;
            }
            let with_walls = Rect::of(pose.to_ground(&group.sketch, mark.at)).grown(1);
            if !self.ground.is_diggable(with_walls) {
                return false;
            }
        }
        true
    }

    /// Digs a group's rooms and its own corridors, laid in a pose, as part of a `district`.
    fn dig_group(&mut self, group: &RoomGroup, pose: Pose, district: &str) {
        if let Some(set_piece) = &group.set_piece {
            let index = set_piece.dig(self.context, &mut self.ground, pose);
            if set_piece.commission.is_goal() {
                self.goal = Some(index);
            }
            let room = &mut self.ground.chambers[index].room;
            room.function.clone_from(&group.functions[0].id);
            room.district = district.to_owned();
            return;
        }
        let mut chambers = Vec::new();
        for function in &group.functions {
            let mut chamber = Chamber {
                is_private: function.is_private(),
                least_area: least_area(self.context.content, function),
                ..Chamber::default()
            };
            chamber.room.function.clone_from(&function.id);
            chamber.room.district = district.to_owned();
            chambers.push(chamber);
        }
        for mark in group.marks() {
            let at = pose.to_ground(&group.sketch, mark.at);
            self.add_square(&mut chambers[mark.room], at, mark.kind, group.fitting);
        }
        if group.part == MotifPart::Heart {
            chambers[0].is_private = true;
        }
        for mut chamber in chambers {
            if chamber.area() < LEAST_AREA_TO_WALK_THROUGH {
                chamber.is_private = true;
            }
            if self.context.theme.masonry == Masonry::Rough {
                chamber.wall_style = WallStyle::Rough;
            }
            self.ground.add_chamber(chamber);
        }
    }

    /// Builds one square of a sketch on the square `at`: adds it to its `chamber`, or digs it if it
    /// is corridor. `fitting` is the kind of furniture that the sketch has built in, if any.
    fn add_square(
        &mut self,
        chamber: &mut Chamber,
        at: Square,
        kind: MarkKind,
        fitting: Option<&str>,
    ) {
        match kind {
            MarkKind::Floor => chamber.room.squares.push(at),
            MarkKind::Fitting => {
                chamber.room.squares.push(at);
                if let Some(fitting) = fitting {
                    let content = self.context.content;
                    let piece = furnish::built_in(
                        content,
                        fitting,
                        at,
                        Direction::South,
                        Placement::Beside,
                    );
                    chamber.room.furniture.push(piece);
                }
            }
            MarkKind::CellDoor => {
                chamber.room.squares.push(at);
                chamber.cell_doors.push(at);
            }
            MarkKind::Sliver => chamber.slivers.push(at),
            MarkKind::Curve => {
                chamber.slivers.push(at);
                chamber.wall_style = WallStyle::Curved;
            }
            MarkKind::Corridor => self.ground.dig_passage([at]),
            MarkKind::Alcove => {
                self.ground.dig_passage([at]);
                self.alcoves.push(at);
            }
            MarkKind::Onward => {
                self.ground.dig_passage([at]);
                self.onward_ends.push(at);
            }
            // The way in is dug with the corridor or the steps that lead to it.
            MarkKind::Entry => {}
        }
    }
}

/// Scores how far a map would sprawl if rooms were `added` to what is `built`. Lower is better: a
/// small map that is a little wider than it is tall can be drawn largest on a screen.
fn sprawl(built: Rect, added: Rect) -> i32 {
    let whole = built.union(added);
    let limiting_side = whole.w.max(whole.h * 6 / 5);
    let off_centre = added.twice_centre().distance(built.twice_centre());
    whole.w + whole.h + limiting_side + off_centre / 4
}
