//! A built place: rooms of mixed shape, packed closely and joined by short corridors.

use super::packing::{Scale, Style, pack};
use super::plot::{Plot, Shape};
use super::{Link, Plan, built_room};
use crate::dungeon::Room;
use crate::generate::dice::Dice;
use crate::geometry::outline;
use crate::geometry::{Direction, Point, Rect, Size, Square, size, square};

const STYLE: Style =
    Style { draw_room, gaps: &[3, 3, 3, 2, 2, 1, 4], clearance: 1, off_centre_cost: 5, area_per_room: 118 };

/// How far inside a curved wall a square's centre must be for it to count as floor.
const CURVE_MARGIN: f32 = 0.3;

pub fn plan(_: &crate::content::Content, rooms: usize, dice: &mut Dice) -> Plan {
    let packing = pack(rooms, &STYLE, dice);
    let steps = packing.flight();
    let annex = |index| steps.filter(|_| index == 0).map(|flight| flight.rect);
    Plan {
        rooms: packing.plots.iter().enumerate().map(|(index, plot)| carve(plot, annex(index))).collect(),
        links: packing.lanes.iter().map(|lane| Link { rooms: lane.rooms, squares: lane.squares() }).collect(),
        end: packing.goal,
        steps,
        board: None,
    }
}

/// Most sides are odd, so that a door, a throne or an aisle can sit in the very middle.
fn draw_room(scale: Scale, dice: &mut Dice) -> (Size, Shape) {
    use Shape::{Apse, Octagon, Rectangle, Round};
    let ell = |w, h| Shape::Ell { side: Direction::North, bite: size(w, h) };
    let choices: &[(i32, i32, Shape)] = match scale {
        Scale::Entrance => &[
            (7, 5, Rectangle),
            (7, 7, Rectangle),
            (9, 5, Rectangle),
            (7, 7, Octagon { cut: 1 }),
            (9, 7, Octagon { cut: 2 }),
        ],
        Scale::Small => &[
            (5, 5, Rectangle),
            (6, 5, Rectangle),
            (7, 5, Rectangle),
            (6, 4, Rectangle),
            (7, 4, Rectangle),
            (7, 5, Octagon { cut: 1 }),
        ],
        Scale::Medium => &[
            (7, 6, Rectangle),
            (8, 6, Rectangle),
            (8, 7, Rectangle),
            (9, 5, Rectangle),
            (9, 8, ell(4, 3)),
            (8, 8, ell(3, 4)),
            (7, 7, Round),
            (7, 7, Octagon { cut: 2 }),
            (7, 7, Apse { radius: 2 }),
        ],
        Scale::Large => &[
            (11, 7, Rectangle),
            (10, 7, Rectangle),
            (11, 9, ell(5, 4)),
            (9, 9, Round),
            (9, 9, Octagon { cut: 2 }),
            (7, 10, Apse { radius: 3 }),
        ],
        Scale::Goal => &[
            (9, 11, Apse { radius: 3 }),
            (9, 11, Apse { radius: 4 }),
            (11, 9, Rectangle),
            (11, 11, Round),
            (11, 11, Octagon { cut: 3 }),
        ],
    };
    match *dice.pick(choices) {
        (w, h, Shape::Ell { bite, .. }) => (size(w, h), Shape::Ell { side: *dice.pick(&Direction::ALL), bite }),
        (w, h, shape @ Apse { .. }) => (size(w, h), shape),
        (w, h, shape) => (if dice.percent(30) { size(h, w) } else { size(w, h) }, shape),
    }
}

fn carve(plot: &Plot, annex: Option<Rect>) -> Room {
    let rect = plot.rect;
    let squares_where = |keep: &dyn Fn(Square) -> bool| -> Vec<Square> {
        rect.squares().filter(|&at| keep(at)).chain(annex.into_iter().flat_map(Rect::squares)).collect()
    };
    let within = |centre: Point, radius: f32, at: Square| at.centre().distance(centre) <= radius - CURVE_MARGIN;
    match (plot.shape, plot.cutout()) {
        (Shape::Round, _) => {
            let radius = rect.w as f32 / 2.0;
            let outline = outline::arc(rect.centre(), radius, 0.0, 1.0, 48).collect();
            Room { squares: squares_where(&|at| within(rect.centre(), radius, at)), outline, ..Room::default() }
        }
        (Shape::Apse { radius }, Some(cutout)) => {
            // The circle is centred on a square, so that the apse is an odd number of squares across.
            let heading = plot.heading;
            let hub = cutout.adjoining(heading.opposite(), size(1, 1)).at();
            let (centre, radius) = (hub.centre(), radius as f32 + 0.5);
            let nave = Rect::around(rect.squares().filter(|&at| !cutout.contains(at)));
            let rise = (0.5 / radius) / std::f32::consts::TAU;
            let start = heading as u8 as f32 / 4.0 - 0.5 + rise;
            let corner = |turns: usize| nave.corners()[(heading as usize + turns) % 4].corner();
            let sweep = (0.5 - 2.0 * rise) * 25.0 / 24.0;
            let mut curve: Vec<Point> = outline::arc(centre, radius, start, sweep, 25).collect();
            for end in [0, 24] {
                curve[end] = outline::nearest_on([corner(0), corner(1)], curve[end]);
            }
            let outline = [corner(0)].into_iter().chain(curve).chain([1, 2, 3].map(corner)).collect();
            Room {
                squares: squares_where(&|at| nave.contains(at) || within(centre, radius, at)),
                outline,
                ..Room::default()
            }
        }
        (Shape::Octagon { cut }, _) => {
            let from_corner = |at: Square| {
                let inset =
                    square((at.x - rect.x).min(rect.right() - 1 - at.x), (at.y - rect.y).min(rect.bottom() - 1 - at.y));
                inset.x + inset.y
            };
            built_room(squares_where(&|at| from_corner(at) >= cut), |at| rect.contains(at))
        }
        (_, cutout) => built_room(squares_where(&|at| !cutout.is_some_and(|bite| bite.contains(at))), |_| false),
    }
}
