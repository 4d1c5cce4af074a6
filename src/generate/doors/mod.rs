//! Hangs doors, hides some and locks others, so that the floor can always be finished.

mod adopt;
mod locks;
mod secrets;
pub mod track;

pub use self::adopt::adopt;
use super::context::GeneratorContext;
use super::context::graph::Graph;
use super::context::rng::StageRng;
use crate::model::dungeon::{Door, DoorKind, Floor, Mouth, RoomNumber};
use crate::util::geometry::{Direction, Rect, Size, Square};

/// How much a room deserves to be locked or hidden.
const GUARDED_DEAD_END: u32 = 30;
const END: u32 = 12;
const GUARDED: u32 = 8;
/// Squares of rock that a door needs on each side where walls are rough, which would eat a thinner jamb away.
const ROUGH_JAMB: i32 = 2;

/// How a floor can be walked once its doors are hung. Rooms go by their indices.
pub struct Reachability {
    /// Without secret doors.
    pub plain: Graph,
    /// Without secret or locked ones.
    pub free: Graph,
    /// The rooms just behind a lock, and those that only a secret door leads to.
    pub shut_away: Vec<usize>,
}

pub fn hang(
    context: GeneratorContext,
    floor: &mut Floor,
    end: RoomNumber,
    rng: &mut StageRng,
) -> Reachability {
    // The doors of cells come with the plan.
    floor
        .doors
        .iter_mut()
        .for_each(|door| door.dc = Some(context.party().tier().door_dc));
    let mut joiner = Joiner {
        context,
        doorways: doorways(floor, context.options.layout.traits().is_natural),
        graph: Graph::of(floor),
        end: floor.index_of(end),
        floor,
    };
    let hidden = joiner.add_secrets(rng);
    let locked = joiner.add_locks(rng);
    joiner.add_ordinary_doors(rng);
    Reachability {
        plain: joiner.without(|doorway| doorway.is(DoorKind::Secret)),
        free: joiner
            .without(|doorway| doorway.is(DoorKind::Secret) || doorway.is(DoorKind::Locked)),
        shut_away: [hidden, locked].concat(),
    }
}

/// Where a passage meets a room.
struct Doorway {
    passage: usize,
    room: usize,
    mouth: Mouth,
    /// It is straight, one or two squares wide, and between two walls.
    takes_door: bool,
    /// Its own door, or the one that it shares with the other end of a short passage.
    door: Option<DoorKind>,
}

impl Doorway {
    fn is(&self, kind: DoorKind) -> bool {
        self.door == Some(kind)
    }

    fn takes_single_door(&self) -> bool {
        self.takes_door && self.door.is_none() && self.mouth.outside.len() == 1
    }

    fn at(&self) -> Square {
        self.mouth.outside[0]
    }
}

fn doorways(floor: &Floor, is_natural: bool) -> Vec<Doorway> {
    let mut doorways = Vec::new();
    for (index, passage) in floor.passages.iter().enumerate() {
        for (room, mouth) in floor.ends(passage) {
            let takes_door = takes_door(floor, &mouth, if is_natural { ROUGH_JAMB } else { 1 });
            doorways.push(Doorway {
                passage: index,
                room: floor.index_of(room),
                mouth,
                takes_door,
                door: None,
            });
        }
    }
    doorways
}

fn takes_door(floor: &Floor, Mouth { side, outside }: &Mouth, jamb: i32) -> bool {
    let frame = Rect::around(outside.iter().copied());
    let is_open = |side: Direction| frame.beyond(side).squares().all(|at| floor.is_open(at));
    let mut blocked = floor.terrain.iter().flat_map(|terrain| terrain.blocked());
    matches!(frame.size().facing(*side), Size { w: 1 | 2, h: 1 })
        && [*side, side.opposite()].into_iter().all(is_open)
        && frame
            .widened(*side, jamb)
            .squares()
            .all(|at| frame.contains(at) || !floor.is_open(at))
        && !blocked.any(|at| frame.grown(1).contains(at))
}

struct Joiner<'a> {
    context: GeneratorContext<'a>,
    floor: &'a mut Floor,
    doorways: Vec<Doorway>,
    graph: Graph,
    /// The room that holds the leader or the stairs down.
    end: usize,
}

impl Joiner<'_> {
    fn without(&self, is_shut: impl Fn(&Doorway) -> bool) -> Graph {
        let passages = self.doorways.chunk_by(|a, b| a.passage == b.passage);
        let joined = passages.map(|ends| {
            Vec::from_iter(ends.iter().filter(|end| !is_shut(end)).map(|end| end.room))
        });
        Graph::new(self.floor.rooms.len(), joined)
    }

    fn prize(&self, room: usize) -> u32 {
        let is_guarded = room != 0
            && self
                .context
                .theme
                .is_guarded(&self.floor.rooms[room].function);
        match (is_guarded, self.graph.is_dead_end(room)) {
            _ if room == self.end => END,
            (true, true) => GUARDED_DEAD_END,
            (true, false) => GUARDED,
            (false, is_dead_end) => is_dead_end.into(),
        }
    }

    /// Whether no door stands in a doorway or right against it.
    fn is_bare(&self, doorway: &Doorway) -> bool {
        let near = doorway
            .mouth
            .outside
            .iter()
            .flat_map(|at| at.neighbours().into_iter().chain([*at]));
        self.floor.doors_on(&Vec::from_iter(near)).next().is_none()
    }

    /// Fills a doorway with doors like `model`.
    fn fit(&mut self, doorway: usize, model: &Door) {
        let dc = self.context.door_dc(model.kind);
        let squares = self.doorways[doorway].mouth.outside.clone();
        for &at in &squares {
            self.floor.hang(Door {
                at,
                dc,
                ..model.clone()
            });
        }
        for doorway in self
            .doorways
            .iter_mut()
            .filter(|doorway| doorway.mouth.outside == squares)
        {
            doorway.door = Some(model.kind);
        }
    }

    fn add_ordinary_doors(&mut self, rng: &mut StageRng) {
        let is_natural = self.context.options.layout.traits().is_natural;
        let weights = if is_natural {
            &self.context.content.common.cave_doors
        } else {
            &self.context.theme.doors
        };
        for index in 0..self.doorways.len() {
            let doorway = &self.doorways[index];
            let is_double = doorway.mouth.outside.len() > 1;
            if !doorway.takes_door || !self.is_bare(doorway) || is_double && is_natural {
                continue;
            }
            // A doorway straight through a wall gets a second chance of a door.
            let kind = rng.weighted(weights.by_kind()).flatten();
            let kind = kind.or_else(|| {
                rng.weighted(weights.by_kind())
                    .flatten()
                    .filter(|_| self.is_in_wall(doorway))
            });
            let kind = kind.map(|kind| {
                if is_double && kind != DoorKind::Portcullis {
                    DoorKind::Door
                } else {
                    kind
                }
            });
            if let Some(kind) = kind {
                self.fit(index, &Door::new(doorway.at(), kind));
            }
        }
    }

    /// Whether it is one square deep, with floor running past on its far side.
    fn is_in_wall(&self, doorway: &Doorway) -> bool {
        let side = doorway.mouth.side;
        [side.left(), side.right()]
            .into_iter()
            .any(|across| self.floor.is_open(doorway.at().step(side).step(across)))
    }
}
