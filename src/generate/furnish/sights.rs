//! What someone in the doorway would notice, and where they would say it is.

use super::Furnisher;
use crate::content::{PIECES, Place, WORDS};
use crate::geometry::{Direction, Grid, Rect};
use crate::grouping::grouped;

pub struct Sight {
    /// Ways to say it, each with `{where}` and perhaps `{n}`.
    pub clauses: &'static [String],
    pub count: usize,
    pub place: String,
    pub prominence: u32,
}

impl Furnisher<'_> {
    pub(super) fn sights(&self) -> Vec<Sight> {
        let kinds = grouped(0..self.pieces.len(), |&index| self.pieces[index].kind.as_str());
        let unsaid = kinds.into_iter().filter(|group| !group.iter().any(|&index| self.origins[index].featured));
        let pieces = unsaid.filter_map(|group| {
            let piece = PIECES.get(&self.pieces[group[0]].kind)?;
            Some(Sight {
                clauses: if group.len() == 1 { &piece.one } else { &piece.many },
                count: group.len(),
                place: self.place_of(&group),
                prominence: (piece.size.area() as u32 * group.len() as u32).min(6),
            })
        });
        let pool = (!self.room.water.is_empty()).then(|| Sight {
            clauses: &WORDS.pools,
            count: 1,
            place: self.region(Rect::around(Grid::of(&self.room.water).drain_from([self.room.water[0]]))),
            prominence: 100,
        });
        pieces.chain(pool).collect()
    }

    fn place_of(&self, group: &[usize]) -> String {
        let (first, origin) = (&self.pieces[group[0]], &self.origins[group[0]]);
        let all = |test: &dyn Fn(usize) -> bool| group.iter().all(|&index| test(index));
        let extent = group.iter().map(|&index| self.pieces[index].rect()).fold(first.rect(), Rect::union);
        let wall = first.facing.opposite();
        if let Some(host) = origin.anchor.map(|anchor| &self.pieces[anchor]) {
            let is_one_host = self.pieces.iter().filter(|piece| piece.kind == host.kind).count() == 1;
            let relation = match origin.place {
                Place::Around if group.len() > 2 => "round",
                Place::Front => "before",
                Place::Under => "under",
                _ => "beside",
            };
            format!("{relation} the {}", if is_one_host { &host.name } else { &host.plural }.to_lowercase())
        } else if origin.place == Place::Aisle || origin.place == Place::Colonnade && group.len() > 2 {
            "down the length of the room".into()
        } else if origin.place != Place::Heap
            && all(&|index| self.pieces[index].facing == first.facing && self.has_wall(self.pieces[index].rect(), wall))
        {
            format!("against the {wall} wall")
        } else if extent.w.max(extent.h) <= 4 || matches!(origin.place, Place::Ranks | Place::Centre) {
            self.region(extent)
        } else if all(&|index| self.origins[index].place == Place::Corners) {
            "in the corners".into()
        } else if all(&|index| self.touches_wall(self.pieces[index].rect())) {
            "along the walls".into()
        } else {
            "about the room".into()
        }
    }

    fn region(&self, rect: Rect) -> String {
        let offset = rect.twice_centre() - self.body.twice_centre();
        let beyond = |offset: i32, side: i32, before: Direction| match offset * 3 {
            thrice if thrice < -side => Some(before),
            thrice if thrice > side => Some(before.opposite()),
            _ => None,
        };
        match (beyond(offset.y, self.body.h, Direction::North), beyond(offset.x, self.body.w, Direction::West)) {
            (Some(vertical), Some(horizontal)) => format!("in the {vertical}-{horizontal} corner"),
            (Some(side), None) | (None, Some(side)) => format!("near the {side} wall"),
            (None, None) => "in the middle of the room".into(),
        }
    }
}
