//! One room's occupancy grid, and everything that claims a square of it.

mod arrange;
mod occupants;
mod sights;
mod squares;

pub use self::sights::Sight;
use self::squares::Squares;
use super::dice::Dice;
use crate::content::{Body, Function, PIECES, Piece, Place, Rule, ThemeContent};
use crate::dungeon::{DoorKind, Dungeon, Floor, Furniture, Layout, Placement, Room};
use crate::geometry::{Direction, Point, Rect, Square};
use crate::outline;

/// Beyond this share of its floor, in percent, a room takes no more furniture.
const MOST_COVER: usize = 46;
/// Below this share it looks bare, and gets more.
const SPARSE: usize = 23;
const CAVE_GROWTH: [&str; 3] = ["stalagmite", "boulder", "mushrooms"];
/// Sprites turn in steps of this many degrees, so that few versions of each are ever drawn.
const TURN_STEP: f32 = 9.0;

pub fn furniture(kind: &str, rect: Rect, facing: Direction, placement: Placement) -> Furniture {
    let piece = &PIECES[kind];
    Furniture {
        kind: kind.to_owned(),
        name: piece.name.clone(),
        plural: piece.plural.clone(),
        at: rect.at(),
        size: rect.size(),
        facing,
        placement,
        blocks: piece.body == Body::Solid,
        use_in_play: piece.use_in_play.clone(),
        flat: piece.body == Body::Flat,
        tall: piece.tall,
        built_in: false,
        light: piece.light,
        turn: 0,
        nudge: [0, 0],
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Spot {
    rect: Rect,
    facing: Direction,
}

/// A rule being carried out.
#[derive(Clone, Copy)]
struct Job<'a> {
    kind: &'a str,
    piece: &'static Piece,
    place: Place,
    /// The room's description counts on it.
    essential: bool,
    /// It is placed even where the room is then crowded.
    forced: bool,
}

impl<'a> Job<'a> {
    fn new(kind: &'a str, place: Place, essential: bool) -> Self {
        Self { kind, piece: &PIECES[kind], place, essential, forced: false }
    }
}

/// How a piece came to be where it is, for describing it.
struct Origin {
    place: Place,
    /// The piece that it was put next to.
    anchor: Option<usize>,
    /// The opening sentence or the oddity already speaks of it.
    featured: bool,
}

pub struct Furnisher<'a> {
    map: &'a Floor,
    room: &'a Room,
    /// The room's bounds without its flight of steps.
    body: Rect,
    is_cave: bool,
    /// The way that someone coming in is looking.
    heading: Direction,
    /// The room's squares and the mouths of its passages: all that is not wall.
    open: Squares,
    /// Each square with a wall behind it, and the way that it faces.
    wall_squares: Vec<(Square, Direction)>,
    /// The squares that no solid piece blocks.
    walkable: Squares,
    /// The squares with nothing on them but a rug.
    free: Squares,
    /// Before doors, round stairs and under water: free, but not for furniture.
    keep_clear: Squares,
    /// The squares that could still take a flat piece.
    bare: Squares,
    /// The squares before secret doors, facing into the room.
    secret_doors: Vec<Spot>,
    /// How many free squares furniture must leave.
    spare: usize,
    covered: usize,
    creatures_placed: usize,
    /// Where the leader stands, in half squares.
    leader: Option<Square>,
    pieces: Vec<Furniture>,
    origins: Vec<Origin>,
    dice: Dice,
}

impl<'a> Furnisher<'a> {
    pub fn new(dungeon: &Dungeon, map: &'a Floor, room: &'a Room, dice: Dice) -> Self {
        let mut floor = Squares::new(room.bounds());
        let mut keep_clear = floor.clone();
        room.squares.iter().for_each(|&at| floor.insert(Rect::of(at)));
        let (mut open, mut walkable, mut free, mut bare) = (floor.clone(), floor.clone(), floor.clone(), floor);

        let mut secret_doors = Vec::new();
        let mut way_in = None;
        for (passage, mouth) in map.mouths(room) {
            let is_secret = map.door_at(mouth.outside[0]).is_some_and(|door| door.kind == DoorKind::Secret);
            let facing = mouth.side.opposite();
            let approach =
                (is_secret, passage.rooms.iter().copied().filter(|&other| other != room.number).min(), facing);
            way_in = Some(way_in.map_or(approach, |best| approach.min(best)));
            for &at in &mouth.outside {
                open.insert(Rect::of(at));
                keep_clear.insert(Rect::of(at.step(facing)));
                secret_doors.extend(is_secret.then_some(Spot { rect: Rect::of(at.step(facing)), facing }));
            }
        }
        let mut wall_squares = Vec::with_capacity(room.squares.len());
        for facing in Direction::ALL {
            let backed = room.squares.iter().filter(|at| !open.contains(at.step(facing.opposite())));
            wall_squares.extend(backed.map(|&at| (at, facing)));
        }
        let mut heading = way_in.map_or(Direction::North, |(_, _, facing)| facing);
        let mut flight = None;
        for stairs in map.stairs_in(room) {
            free.remove(stairs.rect());
            bare.remove(stairs.rect());
            if let Some(toward) = stairs.toward {
                keep_clear.insert(stairs.rect().beyond(toward.opposite()));
                (heading, flight) = (toward.opposite(), Some(stairs.rect()));
            }
        }
        for &at in &room.water {
            keep_clear.insert(Rect::of(at));
            bare.remove(Rect::of(at));
        }
        room.furniture.iter().filter(|piece| piece.blocks).for_each(|piece| walkable.remove(piece.rect()));
        let creatures = room.monsters.iter().map(|monster| dungeon.space_of(monster));
        let traps = room.traps.iter().map(|trap| Rect::of(trap.at));
        room.furniture.iter().map(Furniture::rect).chain(creatures).chain(traps).for_each(|rect| free.remove(rect));

        Self {
            map,
            room,
            body: Rect::around(
                room.squares.iter().copied().filter(|&at| !flight.is_some_and(|flight| flight.contains(at))),
            ),
            is_cave: dungeon.options.layout == Layout::Caves,
            heading,
            open,
            wall_squares,
            walkable,
            free,
            keep_clear,
            bare,
            secret_doors,
            spare: 0,
            covered: 0,
            creatures_placed: 0,
            leader: None,
            pieces: room.furniture.clone(),
            origins: room
                .furniture
                .iter()
                .map(|_| Origin { place: Place::Ranks, anchor: None, featured: false })
                .collect(),
            dice,
        }
    }

    pub fn add_signature(&mut self, function: &Function) {
        for rule in function.furniture.iter().filter(|rule| rule.signature) {
            let mut placed = self.follow(rule, function);
            for (place, forced) in [(Place::Wall, false), (Place::Wall, true), (Place::Scatter, true)] {
                let missing = rule.count[0].clamp(1, 2).saturating_sub(placed);
                placed += self.arrange(Job { forced, ..Job::new(&rule.piece, place, true) }, missing);
            }
        }
        // What lies under or leads to the signature piece must be down before anyone stands there.
        function
            .furniture
            .iter()
            .filter(|rule| !rule.signature && is_groundwork(rule))
            .for_each(|rule| _ = self.follow(rule, function));
    }

    /// Adds the piece that an oddity is, and gives its square.
    pub fn add_feature(&mut self, kind: &str) -> Option<Square> {
        let piece = &PIECES[kind];
        let stands_alone = piece.body != Body::Hung && piece.size.w == piece.size.h && self.dice.percent(50);
        let places = if stands_alone { [Place::Scatter, Place::Wall] } else { [Place::Wall, Place::Scatter] };
        let mut attempts = [false, true]
            .into_iter()
            .flat_map(|forced| places.map(|place| Job { forced, ..Job::new(kind, place, true) }));
        attempts.find(|&job| self.arrange(job, 1) == 1)?;
        self.pieces.last().map(|piece| piece.at)
    }

    /// Carries out the other rules, leaving `spare` squares for creatures and traps, and a place for the room's number.
    pub fn add_the_rest(&mut self, function: &Function, theme: &ThemeContent, spare: usize) {
        self.spare = spare;
        // A bare patch of wall would give a secret door away. Screens hang on plain walls too, so they tell nothing.
        for spot in std::mem::take(&mut self.secret_doors) {
            if self.free.covers(spot.rect) && self.dice.percent(50) {
                self.put(Job::new(&theme.screen, Place::Wall, false), spot, None);
            }
        }
        function
            .furniture
            .iter()
            .filter(|rule| !rule.signature && !is_groundwork(rule))
            .for_each(|rule| _ = self.follow(rule, function));
        // A large room takes a second helping of what stands along its walls.
        for rule in
            function.furniture.iter().filter(|rule| matches!(rule.place, Place::Row | Place::Heap | Place::Wall))
        {
            if self.cover() < SPARSE && rule.count[1] > 1 && PIECES[&rule.piece].body != Body::Hung {
                self.follow(&Rule { signature: false, ..rule.clone() }, function);
            }
        }
        if self.is_cave {
            for kind in CAVE_GROWTH {
                self.follow(&Rule { chance: Some(55), ..Rule::new(kind, Place::Heap, [1, 4]) }, function);
            }
        }
        if self.dice.percent(35) {
            let count = self.dice.roll(1..=2) as usize;
            self.arrange(Job::new(&theme.screen, Place::Wall, false), count);
        }
        let mut fillers: Vec<&String> = theme.fillers.iter().collect();
        self.dice.shuffle(&mut fillers);
        for kind in fillers {
            // A leader's hall is kept swept.
            if self.cover() < SPARSE && self.leader.is_none() && !self.pieces.iter().any(|piece| piece.kind == *kind) {
                let place = match PIECES[kind].body {
                    _ if kind == "cobweb" => Place::Corners,
                    Body::Flat => Place::Scatter,
                    _ => Place::Wall,
                };
                self.follow(&Rule::new(kind, place, [1, 3]), function);
            }
        }
        self.reserve_number();
    }

    pub fn finish(self) -> (Vec<Furniture>, Vec<Sight>) {
        let sights = self.sights();
        (self.pieces, sights)
    }

    /// The percentage of the floor that is under furniture, rugs aside.
    fn cover(&self) -> usize {
        100 * self.covered / self.room.squares.len()
    }

    fn has_wall(&self, rect: Rect, side: Direction) -> bool {
        !self.open.touches(rect.beyond(side))
    }

    fn touches_wall(&self, rect: Rect) -> bool {
        Direction::ALL.into_iter().any(|side| !self.open.covers(rect.beyond(side)))
    }

    /// Whether the squares are there to be had.
    fn fits(&self, job: Job, spot: Spot) -> bool {
        let rect = spot.rect;
        let may_stand_on_rug = job.essential
            || !matches!(
                job.place,
                Place::Wall | Place::Row | Place::Heap | Place::Ranks | Place::Colonnade | Place::Scatter
            );
        match (job.piece.body, job.place) {
            (Body::Flat, Place::Under) => self.bare.covers(rect),
            (Body::Flat, _) => {
                self.bare.covers(rect)
                    && self.free.covers(rect)
                    && (rect.size().area() > 2 || !self.keep_clear.touches(rect))
            }
            (body, _) => {
                self.free.covers(rect)
                    && !self.keep_clear.touches(rect)
                    && (may_stand_on_rug || self.bare.covers(rect))
                    && (body != Body::Hung || self.has_wall(rect, spot.facing.opposite()))
            }
        }
    }

    /// Whether the room would still work with the piece in it.
    fn allows(&self, job: Job, spot: Spot) -> bool {
        if !self.fits(job, spot) {
            return false;
        }
        let leaves_space = || {
            let free = self.free.without(spot.rect);
            let has_place_for_number =
                free.has_two_by_two_in(&self.bare) || !self.free.has_two_by_two_in(&self.bare) && free.has_two_by_two();
            has_place_for_number
                && free.count() >= self.spare + 4 + self.room.squares.len() / 5
                && self.cover() < MOST_COVER
        };
        (job.forced || is_rug(job, spot) || leaves_space())
            && (job.piece.body != Body::Solid || self.walkable.without(spot.rect).is_connected())
    }

    fn try_put(&mut self, job: Job, spot: Spot, anchor: Option<usize>) -> bool {
        let allowed = self.allows(job, spot);
        if allowed {
            self.put(job, spot, anchor);
        }
        allowed
    }

    fn put(&mut self, job: Job, spot: Spot, anchor: Option<usize>) {
        let Spot { rect, facing } = spot;
        match job.piece.body {
            Body::Flat => self.bare.remove(rect),
            Body::Solid => self.walkable.remove(rect),
            Body::Loose | Body::Hung => {}
        }
        if !is_rug(job, spot) {
            self.free.remove(rect);
        }
        let placement = match anchor {
            Some(_) => Placement::Beside,
            None if self.touches_wall(rect) => Placement::Side,
            None => Placement::Middle,
        };
        let mut piece = furniture(job.kind, rect, facing, placement);
        if job.piece.askew {
            let steps: &[i8] = if rect.size().area() == 1 { &[-2, -1, 0, 0, 1, 2] } else { &[-1, 0, 0, 1] };
            piece.turn = self.dice.pick(steps) * TURN_STEP as i8;
        } else if job.piece.body != Body::Flat
            && !job.piece.tall
            && job.piece.size.h == 1
            && self.has_wall(rect, facing.opposite())
        {
            lean_on_wall(&mut piece, &self.room.outline);
        }
        self.covered += if piece.flat { 0 } else { rect.size().area() as usize };
        self.pieces.push(piece);
        self.origins.push(Origin { place: job.place, anchor, featured: job.essential });
    }
}

fn is_groundwork(rule: &Rule) -> bool {
    rule.place == Place::Aisle || rule.place == Place::Under && rule.piece == "dais"
}

/// Flat and large enough to stand things on, unlike a scatter of bones.
fn is_rug(job: Job, spot: Spot) -> bool {
    job.piece.body == Body::Flat && (job.place == Place::Aisle || spot.rect.size().area() > 4)
}

/// Turns and slides a piece so that its back follows a curved, slanted or rough wall.
fn lean_on_wall(piece: &mut Furniture, wall: &[Point]) {
    let (rect, back) = (piece.rect(), piece.facing.opposite());
    let corners = [back, back.right()].map(|side| rect.corners()[side as usize].corner());
    let inward = piece.facing.unit().corner();
    let nearest = |share: f32| {
        let along = outline::between(corners[0], corners[1], share);
        let is_near = |[from, to]: &[Point; 2]| {
            (0..2).all(|axis| {
                from[axis].min(to[axis]) < along[axis] + 1.0 && from[axis].max(to[axis]) > along[axis] - 1.0
            })
        };
        let points = outline::sides(wall).filter(is_near).map(|side| outline::nearest_on(side, along));
        points.map(|point| (outline::distance(point, along), point)).min_by(|a, b| a.0.total_cmp(&b.0))
    };
    let (Some((left_gap, left)), Some((right_gap, right))) = (nearest(0.15), nearest(0.85)) else { return };
    let span = outline::distance(left, right);
    // A wall of the room's own inside, such as a screen, is no part of its outline.
    if left_gap.max(right_gap) > 0.9 || span < 0.2 {
        return;
    }
    let normal = [(left[1] - right[1]) / span, (right[0] - left[0]) / span];
    let angle =
        libm::atan2f(inward[0] * normal[1] - inward[1] * normal[0], inward[0] * normal[0] + inward[1] * normal[1]);
    let (middle, centre) = (outline::between(left, right, 0.5), rect.centre());
    piece.turn = ((angle.to_degrees() / TURN_STEP).round().clamp(-5.0, 5.0) * TURN_STEP) as i8;
    piece.nudge = [0, 1]
        .map(|axis| ((middle[axis] + normal[axis] / 2.0 - centre[axis]) * 100.0).round().clamp(-60.0, 60.0) as i8);
}
