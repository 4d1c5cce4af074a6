//! What someone in the doorway would notice, and where they would say it is.

use super::furnisher::{Furnisher, Placed};
use super::space::Space;
use crate::content::{Arrangement, Toned};
use crate::util::geometry::{Direction, Grid, Rect, square};
use crate::util::grouping::grouped;

/// Furniture is as prominent as the squares that it covers, up to this. A pool is always noticed.
const MOST_PROMINENT: u32 = 6;
const POOL_PROMINENCE: u32 = 1_000;
const TERRAIN_PROMINENCE: u32 = 10_000;
/// Pieces within so many squares of each other are in one place.
const CLUSTER: i32 = 4;

impl Sight<'_> {
    /// Whether a description that left it out would be at odds with the map.
    pub fn is_unmissable(&self) -> bool {
        self.prominence > MOST_PROMINENT
    }
}

pub struct Sight<'a> {
    /// Ways to say it, each with `{where}` and perhaps `{n}`.
    pub clauses: &'a [Toned],
    pub count: usize,
    pub place: String,
    pub prominence: u32,
}

pub fn sights<'a>(room: &Furnisher<'a, '_>) -> Vec<Sight<'a>> {
    let mut sights = Vec::new();
    for group in grouped(&room.placed, |placed| placed.piece.kind.as_str()) {
        if let Some(kind) = room.content.pieces.get(&group[0].piece.kind)
            && !group.iter().any(|placed| placed.is_featured)
        {
            sights.push(Sight {
                clauses: if group.len() == 1 {
                    &kind.one
                } else {
                    &kind.many
                },
                count: group.len(),
                place: place_of(room, &group),
                prominence: (kind.size.area() as u32 * group.len() as u32).min(MOST_PROMINENT),
            });
        }
    }
    if let water @ [first, ..] = room.space.room.water.as_slice() {
        let place = region(
            &room.space,
            Rect::around(Grid::of(water).drain_from([*first])),
        );
        sights.push(Sight {
            clauses: &room.content.common.pools,
            count: 1,
            place,
            prominence: POOL_PROMINENCE,
        });
    }
    for rules in room
        .space
        .terrain
        .iter()
        .filter_map(|terrain| room.content.terrain.get(&terrain.kind))
    {
        // A track is seen in so many rooms that it need not be spoken of in each.
        let prominence = if rules.piece.is_some() {
            1
        } else {
            TERRAIN_PROMINENCE
        };
        sights.push(Sight {
            clauses: &rules.sights,
            count: 1,
            place: rules.name.clone(),
            prominence,
        });
    }
    sights.retain(|sight| !sight.clauses.is_empty());
    sights
}

fn place_of(room: &Furnisher, group: &[&Placed]) -> String {
    let (space, first) = (&room.space, group[0]);
    let extent = group
        .iter()
        .map(|placed| placed.piece.rect())
        .fold(first.piece.rect(), Rect::union);
    let wall = first.piece.facing.opposite();
    let is_along_one_wall = group.iter().all(|placed| {
        placed.piece.facing == first.piece.facing
            && space.has_wall(placed.piece.rect(), wall)
            && space.off_centre(placed.piece.rect(), wall).1 > 0
    });
    let is_against_wall = is_along_one_wall
        && group
            .iter()
            .any(|placed| space.is_nearest_side(placed.piece.rect(), wall));
    let is_strewn = group.len() > 1
        && thirds(space, extent) == (None, None)
        && group
            .iter()
            .any(|placed| space.touches_wall(placed.piece.rect()));
    let is_in_corners = group
        .iter()
        .all(|placed| placed.arrangement == Arrangement::Corners)
        && space
            .body
            .corners()
            .into_iter()
            .all(|corner| space.has_corner(corner));
    match (first.arrangement, first.anchor) {
        _ if group
            .iter()
            .all(|placed| space.is_in_cell(placed.piece.rect())) =>
        {
            "behind the bars".into()
        }
        (_, Some(anchor)) => by_host(room, group, anchor),
        (Arrangement::Aisle, _) => "down the length of the room".into(),
        (Arrangement::Colonnade, _) if group.len() > 2 => "down the length of the room".into(),
        (arrangement, _) if arrangement != Arrangement::Heap && is_against_wall => {
            format!("against the {wall} wall")
        }
        (Arrangement::Ranks | Arrangement::Centre, _) => region(space, extent),
        _ if extent.w.max(extent.h) <= CLUSTER && !is_strewn => region(space, extent),
        _ if is_in_corners => "in the corners".into(),
        _ if group
            .iter()
            .all(|placed| space.touches_wall(placed.piece.rect())) =>
        {
            "along the walls".into()
        }
        _ => "about the room".into(),
    }
}

/// Of a piece that has been put in by hand.
pub fn whereabouts(room: &Furnisher, rect: Rect) -> String {
    if rect.w.max(rect.h) <= CLUSTER {
        region(&room.space, rect)
    } else {
        "about the room".into()
    }
}

/// "round the table"
fn by_host(room: &Furnisher, group: &[&Placed], anchor: usize) -> String {
    let host = &room.placed[anchor].piece;
    let is_one_host = room
        .pieces()
        .filter(|piece| piece.kind == host.kind)
        .count()
        == 1;
    let relation = match group[0].arrangement {
        Arrangement::Around if group.len() > 2 => "round",
        Arrangement::Front => "before",
        Arrangement::Under => "under",
        _ => "beside",
    };
    format!(
        "{relation} the {}",
        if is_one_host {
            &host.name
        } else {
            &host.plural
        }
        .to_lowercase()
    )
}

fn region(space: &Space, rect: Rect) -> String {
    match thirds(space, rect) {
        (Some(vertical), Some(horizontal)) => {
            let x = if horizontal == Direction::West {
                space.body.x
            } else {
                space.body.right()
            };
            let y = if vertical == Direction::North {
                space.body.y
            } else {
                space.body.bottom()
            };
            if space.has_corner(square(x, y)) {
                format!("in the {vertical}-{horizontal} corner")
            } else {
                format!("on the {vertical}-{horizontal} side")
            }
        }
        (Some(side), None) | (None, Some(side)) => format!("near the {side} wall"),
        (None, None) => "in the middle of the room".into(),
    }
}

/// North or south, and west or east.
fn thirds(space: &Space, rect: Rect) -> (Option<Direction>, Option<Direction>) {
    let offset = rect.twice_centre() - space.body.twice_centre();
    (
        third(offset.y, space.body.h, Direction::North),
        third(offset.x, space.body.w, Direction::West),
    )
}

/// Which outer third of a side an offset from its middle, in half squares, falls in.
fn third(offset: i32, side: i32, first: Direction) -> Option<Direction> {
    match 3 * offset {
        thrice if thrice < -side => Some(first),
        thrice if thrice > side => Some(first.opposite()),
        _ => None,
    }
}
