//! Finds the place for one more room.

use std::ops::Range;

use super::{Lane, Packing, Style};
use crate::generate::dice::Dice;
use crate::generate::layout::plot::{Plot, Ports, Shape};
use crate::geometry::{Direction, Rect, Size, square};

impl Packing {
    /// The cheapest place for a room next to one of `parents`, drawn toward the middle of `toward`.
    pub(super) fn best_site(
        &mut self,
        parents: Range<usize>,
        (extent, shape): (Size, Shape),
        toward: Rect,
        style: &Style,
        dice: &mut Dice,
    ) -> Option<(Plot, Lane)> {
        let (gaps, salt) = ([*dice.pick(style.gaps), 3], dice.bits());
        let mut best: Option<(i32, Plot, Lane)> = None;
        for parent in parents {
            let from = self.plots[parent];
            let exits = self.lanes.iter().filter(|lane| lane.rooms.contains(&parent)).count() as i32;
            let crowding = 3 * exits + if self.goal != 0 && parent == self.goal { 12 * exits - 6 } else { 0 };
            for side in Direction::ALL {
                if self.is_hemmed_in(parent, side, style) {
                    continue;
                }
                let extent = if matches!(shape, Shape::Apse { .. }) { extent.facing(side) } else { extent };
                let loose = Plot { rect: Rect::new(square(0, 0), extent), shape, heading: side };
                let (Some(ours), Some(theirs)) = (from.ports(side), loose.ports(side.opposite())) else { continue };
                let choices = |ports: Ports| [(ports.middle(), 0), (ports.first, 1), (ports.last, 1)];
                // No way of joining it here moves the room's middle further than this from where it is when centred.
                let leeway = (ours.last - ours.first + theirs.last - theirs.first) / 2 + 8;
                let least =
                    from.rect.adjoining(side, extent).twice_centre().distance(toward.twice_centre()) / 2 - leeway;
                if best.as_ref().is_some_and(|best| least + crowding >= best.0) {
                    continue;
                }
                for (port, off_ours) in choices(ours) {
                    for (their_port, off_theirs) in choices(theirs) {
                        for (rank, gap) in (0..).zip(gaps) {
                            let start = from.doorstep(side, port);
                            let end = start.steps(side, gap - 1);
                            let rect = loose.rect.moved(end - loose.doorstep(side.opposite(), their_port));
                            let overhang = rect.union(self.sheet);
                            let cost = rect.twice_centre().distance(toward.twice_centre()) / 2
                                + 4 * (overhang.w - self.sheet.w + overhang.h - self.sheet.h)
                                + style.off_centre_cost * (off_ours + 2 * off_theirs)
                                + 4 * rank
                                + crowding
                                + (rect.at().noise(salt) % 6) as i32;
                            let lane = Lane { rooms: [parent, self.plots.len()], points: [start, end, end] };
                            if best.as_ref().is_none_or(|best| cost < best.0)
                                && self.has_space(rect, parent, style)
                                && self.is_clear(&lane, style)
                            {
                                best = Some((cost, Plot { rect, ..loose }, lane));
                            }
                        }
                    }
                }
            }
        }
        best.map(|(_, plot, lane)| (plot, lane))
    }

    /// Any room beyond a port covers the square just past the longest lane. Once all such squares
    /// are taken they stay taken, which spares a large floor most of its search.
    fn is_hemmed_in(&mut self, parent: usize, side: Direction, style: &Style) -> bool {
        if !self.hemmed_in[parent][side as usize] {
            let (plot, reach) = (self.plots[parent], style.gaps.iter().copied().max().unwrap_or(0));
            let mut ports = plot.ports(side).into_iter().flat_map(|ports| [ports.middle(), ports.first, ports.last]);
            self.hemmed_in[parent][side as usize] = !ports
                .any(|port| self.has_space(Rect::of(plot.doorstep(side, port).steps(side, reach)), parent, style));
        }
        self.hemmed_in[parent][side as usize]
    }

    fn has_space(&self, rect: Rect, parent: usize, style: &Style) -> bool {
        let (apart, passed) = (rect.grown(2), rect.grown(style.clearance));
        !self.plots.iter().enumerate().any(|(index, plot)| index != parent && plot.rect.overlaps(apart))
            && !self.approach.overlaps(passed)
            && !self.lanes.iter().flat_map(Lane::legs).any(|leg| leg.overlaps(passed))
    }
}
