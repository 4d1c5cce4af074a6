//! Fits what a kind of mechanism does onto the squares, doors and passages of the room that it changes.

use super::assemble::Siting;
use super::survey::Survey;
use crate::content::{ConsequenceKind, NewTerrain};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::stock::encounters;
use crate::generate::stock::traps::is_narrow;
use crate::model::dungeon::{
    Consequence, DoorKind, Dungeon, Floor, Monster, Passage, Placement, Room, RoomChange,
    RoomNumber, Terrain, TerrainKind,
};
use crate::model::rules::Grade;
use crate::util::geometry::{Direction, Grid, Square, Walk};
use crate::util::text;

/// The percentage of a room's squares over which something is strewn, and the most that it covers.
const PERCENT_STREWN: usize = 35;
const MOST_STREWN: usize = 16;
/// Terrain that covers fewer squares than this is not worth making.
const LEAST_TERRAIN: usize = 2;
/// The fewest and the most squares that a drawbridge spans. Anyone could step over fewer.
const BRIDGE_LENGTHS: [usize; 2] = [2, 3];
/// A beast that is wider than two squares is loosed only in a room with at least so many.
const AREA_FOR_HUGE_BEAST: usize = 60;

/// All that a mechanism will do, before it has any words.
#[derive(Default)]
pub struct FittedChanges {
    pub to_target: Vec<Consequence>,
    /// The room that the mechanism drains, if it drains one.
    pub drained: Option<RoomChange>,
    /// The room past the door or the bridge, or the one to which guards are sent.
    pub beyond: Option<RoomNumber>,
    /// The stat block of the creature that is let loose.
    pub beast: Option<String>,
    /// The bridged pit that must be dug now, for a drawbridge to be drawn from.
    pub pit_to_dig: Option<Terrain>,
}

/// Works out the changes that one mechanism makes.
struct Fitter<'f> {
    survey: &'f Survey<'f, 'f>,
    dungeon: &'f Dungeon,
    siting: &'f Siting<'f>,
    floor: &'f Floor,
    target: &'f Room,
    fitted: FittedChanges,
}

/// Returns what a mechanism would do where it has been sited, or `None` if its target lacks the door,
/// the passage or the space that its kind needs.
pub fn fit(
    survey: &Survey,
    dungeon: &Dungeon,
    siting: &Siting,
    rng: &mut StageRng,
) -> Option<FittedChanges> {
    let target = dungeon.room(siting.target)?;
    let mut fitter = Fitter {
        survey,
        dungeon,
        siting,
        floor: dungeon.floor_containing(target),
        target,
        fitted: FittedChanges::default(),
    };
    for kind in &siting.kind.there.consequences {
        let consequence = match kind {
            ConsequenceKind::Terrain(terrain) => fitter.terrain(terrain)?,
            ConsequenceKind::Strew(piece) => fitter.strew(piece, rng),
            ConsequenceKind::Drop(piece) => fitter.drop_in_middle(piece)?,
            ConsequenceKind::Drain(after) => {
                fitter.drain_nearest_pool(after);
                continue;
            }
            ConsequenceKind::Douse => Consequence::Douse,
            ConsequenceKind::Expose => Consequence::Expose,
            ConsequenceKind::SpoilLoot => Consequence::SpoilLoot,
            ConsequenceKind::StillTraps => Consequence::StillTraps,
            ConsequenceKind::Summon => Consequence::Send(siting.room),
            ConsequenceKind::Divert => fitter.divert()?,
            ConsequenceKind::Release(beasts) => fitter.release(beasts)?,
            ConsequenceKind::Bar => fitter.bar()?,
            ConsequenceKind::Unlock => fitter.open(&[DoorKind::Locked, DoorKind::Portcullis])?,
            ConsequenceKind::Uncover => fitter.open(&[DoorKind::Secret])?,
            ConsequenceKind::Unbridge(name) => fitter.unbridge(name)?,
        };
        fitter.fitted.to_target.push(consequence);
    }
    Some(fitter.fitted)
}

/// Returns the strongest of some `beasts` that fits the `room` in which it is loosed, and that is worth
/// no more than half of an easy fight, since the party may have to face it as well.
pub fn beast_to_cage<'b>(
    context: GeneratorContext,
    beasts: &'b [String],
    room: &Room,
) -> Option<&'b String> {
    let content = context.content;
    let most_xp = context.party().budget(Grade::Low) / 2;
    let widest = if room.squares.len() >= AREA_FOR_HUGE_BEAST {
        3
    } else {
        2
    };
    let suits = |name: &&String| {
        content.ban.allows(name)
            && encounters::xp(content, name) <= most_xp
            && content.bestiary[*name].space <= widest
            && content.bestiary[*name].average_turn_damage() <= context.party().fighters_hp()
    };
    beasts
        .iter()
        .filter(suits)
        .max_by_key(|name| encounters::xp(content, name))
}

impl<'f> Fitter<'f> {
    /// Returns the target's squares that have no terrain, stairs or door on them, from the middle out.
    fn plain_squares(&self) -> Vec<Square> {
        let mut is_plain = Grid::of(&self.target.squares);
        for terrain in self.floor.terrain_in(&self.target.squares) {
            is_plain.set_all(terrain.squares.iter().copied(), false);
        }
        for stairs in self.floor.stairs_in(self.target) {
            is_plain.set_all(stairs.rect().squares(), false);
        }
        let mut squares = self.target.squares.clone();
        squares.retain(|&at| is_plain.get(at) && self.floor.door_at(at).is_none());
        let middle = self.target.bounds().centre();
        squares.sort_by_key(|at| (4.0 * at.centre().distance_squared(middle)) as i32);
        squares
    }

    /// Returns the plain squares that could be blocked without cutting the room in two or swallowing
    /// anything of the story's, from the middle out. All that surrounds each is plain floor too.
    fn squares_to_block(&self) -> Vec<Square> {
        let mut squares = self.plain_squares();
        let mut is_clear = Grid::of(&squares);
        is_clear.set_all(self.target.water.iter().copied(), false);
        for piece in self.target.furniture.iter().filter(|piece| piece.blocks) {
            is_clear.set_all(piece.rect().squares(), false);
        }
        let things = self.dungeon.story().things_in(self.target.number);
        is_clear.set_all(things.filter_map(|thing| thing.at), false);
        squares.retain(|at| at.surroundings().all(|near| is_clear.get(near)));
        squares
    }

    /// Returns terrain that covers its share of the target, from the middle out.
    fn terrain(&self, kind: &NewTerrain) -> Option<Consequence> {
        let mut squares = if kind.blocks {
            self.squares_to_block()
        } else {
            self.plain_squares()
        };
        squares.truncate((self.target.squares.len() * kind.percent).div_ceil(100));
        if squares.len() < LEAST_TERRAIN {
            return None;
        }
        squares.sort_unstable();
        let tier = self.survey.context.party().tier();
        Some(Consequence::Terrain(Box::new(Terrain {
            blocks: kind.blocks,
            name: kind.name.clone(),
            rule: text::fill(&kind.rule, |placeholder| tier.figure(placeholder)),
            does: kind.effect_at(tier),
            ..Terrain::bare(kind.kind, squares, None)
        })))
    }

    /// Returns the consequence that puts a piece of the kind with this id on each of some squares.
    fn pieces_on(&self, kind: &str, mut squares: Vec<Square>) -> Consequence {
        squares.sort_unstable();
        let piece = &self.survey.context.content.pieces[kind];
        let at = squares.first().copied().unwrap_or_default();
        let mut piece = Box::new(piece.standing(kind, at, Direction::South, Placement::Middle));
        piece.built_in = true;
        Consequence::Strew { piece, squares }
    }

    fn strew(&self, kind: &str, rng: &mut StageRng) -> Consequence {
        let mut squares = self.plain_squares();
        rng.shuffle(&mut squares);
        squares.truncate(
            (squares.len() * PERCENT_STREWN)
                .div_ceil(100)
                .min(MOST_STREWN),
        );
        self.pieces_on(kind, squares)
    }

    fn drop_in_middle(&self, kind: &str) -> Option<Consequence> {
        let middle = *self.squares_to_block().first()?;
        Some(self.pieces_on(kind, vec![middle]))
    }

    /// Notes that the mechanism drains its own room, or else the nearest with a pool, if there is one.
    /// `after` is read aloud there afterwards.
    fn drain_nearest_pool(&mut self, after: &str) {
        let mut nearby = vec![self.siting.room];
        nearby.extend(self.survey.rooms_near(self.dungeon, self.siting.room));
        nearby.retain(|&number| number != self.target.number);
        let has_pool = |room: &&Room| {
            let mut streams = self
                .floor
                .terrain
                .iter()
                .filter(|terrain| terrain.kind == TerrainKind::Stream);
            !room.water.is_empty() || streams.any(|stream| stream.lies_within(&room.squares))
        };
        let mut rooms = nearby
            .into_iter()
            .filter_map(|number| self.dungeon.room(number));
        self.fitted.drained = rooms.find(has_pool).map(|room| RoomChange {
            room: room.number,
            after: after.to_owned(),
            consequences: vec![Consequence::Drain],
            ..RoomChange::default()
        });
    }

    fn divert(&mut self) -> Option<Consequence> {
        let room =
            self.survey
                .room_for_diversion(self.dungeon, self.target.number, self.siting.room)?;
        self.fitted.beyond = Some(room);
        Some(Consequence::Send(room))
    }

    /// Returns the release of one of some `beasts`, or `None` if none suits the party and the room.
    fn release(&mut self, beasts: &[String]) -> Option<Consequence> {
        let beast = beast_to_cage(self.survey.context, beasts, self.target)?;
        self.fitted.beast = Some(beast.clone());
        Some(Consequence::Release(Box::new(Monster {
            stray: true,
            ..Monster::new(beast, *self.plain_squares().first()?)
        })))
    }

    /// Returns each passage that joins the target to just one other room, with that room. The
    /// mechanism's own room does not count, as what it changes must be out of its sight.
    fn ways_onward(&self) -> Vec<(&'f Passage, RoomNumber)> {
        let mut ways = Vec::new();
        for passage in self.floor.passages_of(self.target.number) {
            let other = passage
                .rooms
                .iter()
                .find(|&&room| room != self.target.number);
            if let Some(&other) = other
                && !passage.is_junction()
                && other != self.siting.room
            {
                ways.push((passage, other));
            }
        }
        ways
    }

    /// Returns the ways onward by which help could come, because they lead to another fight and have
    /// no secret door. The way to the leader comes first.
    fn ways_for_help(&self) -> Vec<(&'f Passage, RoomNumber)> {
        let mut ways = self.ways_onward();
        ways.retain(|(passage, other)| {
            let is_secret = self
                .floor
                .doors_on(&passage.squares)
                .any(|door| door.kind == DoorKind::Secret);
            !is_secret && (self.survey.has_fight(*other) || self.siting.order.is_some())
        });
        ways.sort_by_key(|&(_, other)| other != self.dungeon.goal);
        ways
    }

    /// Returns a portcullis for one of the target's own doorways that has only a door or an arch.
    fn bar(&mut self) -> Option<Consequence> {
        let mouths = self.floor.mouths(self.target);
        for (passage, other) in self.ways_for_help() {
            let is_plain =
                |&at: &Square| self.floor.door_at(at).is_some_and(|door| door.dc.is_none());
            let mut own_mouths = mouths.iter().filter(|(of, _)| of.id == passage.id);
            if let Some((_, mouth)) =
                own_mouths.find(|(_, mouth)| mouth.outside.iter().all(is_plain))
            {
                self.fitted.beyond = Some(other);
                return Some(Consequence::Bar {
                    squares: mouth.outside.clone(),
                    dc: self.survey.context.party().tier().hard_dc,
                });
            }
        }
        None
    }

    /// Returns the opening of every door of these `kinds` in one passage, of which one must be in the
    /// target's own wall.
    fn open(&mut self, kinds: &[DoorKind]) -> Option<Consequence> {
        for (passage, other) in self.ways_onward() {
            let doors = self
                .floor
                .doors_on(&passage.squares)
                .filter(|door| kinds.contains(&door.kind));
            let squares: Vec<Square> = doors.map(|door| door.at).collect();
            let mut beside_doors = squares.iter().flat_map(|at| at.neighbours());
            if beside_doors.any(|at| self.target.squares.contains(&at)) {
                self.fitted.beyond = Some(other);
                return Some(Consequence::Open(squares));
            }
        }
        None
    }

    /// Returns the drawing up of a bridge in a narrow passage, and notes the `pit` to be dug under it.
    fn unbridge(&mut self, name: &str) -> Option<Consequence> {
        for (passage, other) in self.ways_for_help() {
            if let Some(mut span) = self.span_for_bridge(passage) {
                span.sort_unstable();
                let mut terrain = self.survey.context.terrain(TerrainKind::Chasm, span);
                name.clone_into(&mut terrain.name);
                terrain.crossings.clone_from(&terrain.squares);
                let consequence = Consequence::Unbridge(terrain.squares.clone());
                self.fitted.beyond = Some(other);
                self.fitted.pit_to_dig = Some(terrain);
                return Some(consequence);
            }
        }
        None
    }

    /// Returns a straight run of a passage's squares that nobody could walk round, and that has
    /// nothing on or beside it. It is as near to the target as can be.
    fn span_for_bridge(&self, passage: &Passage) -> Option<Vec<Square>> {
        let floor = self.floor;
        if !passage.traps.is_empty() {
            return None;
        }
        let ends = floor.ends(passage);
        let [(first_room, first), (_, second)] = ends.as_slice() else {
            return None;
        };
        let mut path = Walk::new(&passage.squares, &first.outside).path_to(&second.outside);
        if *first_room != self.target.number {
            path.reverse();
        }
        let is_fit = |&at: &Square| {
            let has_terrain = floor.terrain_in(&[at]).next().is_some();
            is_narrow(floor, at) && !has_terrain && floor.door_at(at).is_none()
        };
        let [shortest, longest] = BRIDGE_LENGTHS;
        let run = path
            .split(|at| !is_fit(at))
            .find(|run| run.len() >= shortest)?;
        Some(run[..run.len().min(longest)].to_vec())
    }
}
