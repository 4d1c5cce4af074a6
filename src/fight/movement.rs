//! Moves tokens: to a square, next to somebody, behind a piece of furniture, or out by a door.

use std::borrow::Cow;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::ground::{Footing, PieceKey, RoomSquare};
use super::paths::{Paths, Stop, Walker};
use super::sight::{NEXT_TO, feet_between};
use super::{BadMove, Battle, Goal, Happening};
use crate::model::dungeon::{Door, DoorKind, Feature, Mouth, Passage, RoomNumber, Way};
use crate::model::effect::{Condition, CoverDegree};
use crate::model::roll::Die;
use crate::model::run::{self, Event};
use crate::util::geometry::{Rect, Square};

/// Where a token is told to go.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Destination {
    /// It is set down on this square however far that is, as on a real table.
    Square(Square),
    /// It walks until it is next to the fighter with this label.
    Beside(String),
    /// It walks to where this piece hides it from its nearest opponent.
    Behind(PieceKey),
    /// It walks out by the passage whose mouth begins at this square, and on into the next room. A
    /// character stops where the revealed floor ends.
    Exit(RoomSquare),
    /// It goes as by `Exit`, but first the doors on the way are opened and the next room is revealed.
    Explore(RoomSquare),
}

/// A move that a fighter can make by naming it.
#[derive(Debug, Clone, PartialEq)]
pub struct MoveOption {
    pub destination: Destination,
    pub goal: Goal,
    /// The movement that it takes to get all the way, or for a way out to get to its door.
    pub feet: u16,
}

/// A way by which a character could walk into a room that has not been revealed.
pub struct Exploration {
    pub option: MoveOption,
    pub room: RoomNumber,
    /// The kind of the first door that would have to be opened, if any is shut.
    pub shut_door: Option<DoorKind>,
}

impl<'a> Battle<'a> {
    /// Returns how many feet a fighter can still walk in this turn without a Dash. Standing up takes
    /// half of its speed. Out of its turn it has none.
    pub fn feet_left(&self, index: usize) -> u16 {
        let speed = self.speed(index);
        if speed == 0 || !self.has_turn(index) {
            return 0;
        }
        let spent = self.fighter(index).spent;
        let is_prone = self.conditions(index).contains(&Condition::Prone);
        let to_stand = if is_prone { speed / 2 } else { 0 };
        let allowed = speed.saturating_add(spent.extra_feet);
        allowed.saturating_sub(spent.feet).saturating_sub(to_stand)
    }

    /// Returns the walks of up to `most_feet` that a fighter can take. It passes through its friends,
    /// and not through a standing opponent that it knows of.
    pub fn paths(&self, index: usize, most_feet: u16) -> Paths {
        let fighter = self.fighter(index);
        let is_at_home = !fighter.is_on_party_side();
        let opponents = self.opponents(index).into_iter();
        let walker = Walker {
            width: fighter.space,
            is_at_home,
            flies: self.flies(index),
            barred: opponents.map(|other| self.fighter(other).rect()).collect(),
            taken: self.taken_spaces(Some(index), is_at_home),
        };
        self.ground.paths(&walker, fighter.at, most_feet)
    }

    /// Returns the moves that a fighter can name: to each opponent, into cover, out by each way of
    /// its room, and to each friend. They tell of nothing that the fighter does not know.
    pub fn moves(&self, index: usize) -> Vec<MoveOption> {
        /// No more kinds of cover than this are offered.
        const MOST_COVER: usize = 3;
        /// Nor are more opponents than this.
        const MOST_OPPONENTS: usize = 4;
        if self.speed(index) == 0 {
            return Vec::new();
        }
        let paths = self.paths(index, u16::MAX);
        let plan = |destination: Destination| {
            let (goal, stop) = self.plan_move(index, &destination, &paths)?;
            (stop.feet > 0).then_some(MoveOption {
                destination,
                goal,
                feet: stop.feet,
            })
        };
        let beside = |other: usize| plan(Destination::Beside(self.label(other)));

        let mut moves: Vec<MoveOption> = Vec::new();
        // The nearest opponent can always be approached, and the rest only if there is a way.
        for (rank, other) in self.opponents(index).into_iter().enumerate() {
            let space = self.fighter(other).rect();
            if rank == 0 || self.stop_beside(index, space, &paths).is_some() {
                moves.extend(beside(other));
            }
        }
        moves.truncate(MOST_OPPONENTS);
        let room = self.room_of(index);
        let pieces = self.ground.pieces.iter().filter(|piece| piece.room == room);
        let covers = pieces.filter_map(|piece| plan(Destination::Behind(piece.key)));
        let within_a_dash = covers.filter(|option| option.feet <= 2 * self.speed(index));
        let nearest_first = within_a_dash.sorted_by_key(|option| option.feet);
        moves.extend(
            nearest_first
                .unique_by(|option| option.goal.clone())
                .take(MOST_COVER),
        );
        for (passage, mouth) in self.exits(index) {
            moves.extend(self.exit_option(index, passage, &mouth, &paths));
        }
        for friend in self.everyone().filter(|&other| other != index) {
            if !self.are_opposed(index, friend)
                && self.fighter(friend).is_on_floor()
                && self.knows_of(index, friend)
            {
                moves.extend(beside(friend));
            }
        }
        moves
    }

    /// Returns the move that leaves by a passage, if the fighter can get to its mouth. It is the same
    /// whether or not the door will open, which the players do not know until they try it.
    fn exit_option(
        &self,
        index: usize,
        passage: &Passage,
        mouth: &Mouth,
        paths: &Paths,
    ) -> Option<MoveOption> {
        let doorway = Rect::around(mouth.outside.iter().copied());
        let at_door = self.stop_beside(index, doorway, paths)?;
        let end = self.plan_exit(index, passage, mouth, paths)?;
        let name = self.name_of_mouth(index, mouth)?;
        (end.feet > 0 || self.is_shut(mouth)).then_some(MoveOption {
            destination: Destination::Exit(name),
            goal: Goal::Exit(mouth.side),
            feet: at_door.feet,
        })
    }

    /// Returns how a destination names a way out of a fighter's room.
    fn name_of_mouth(&self, index: usize, mouth: &Mouth) -> Option<RoomSquare> {
        let room = self.ground.room(self.room_of(index))?;
        Some(RoomSquare::of(room, mouth.outside[0]))
    }

    fn is_shut(&self, mouth: &Mouth) -> bool {
        self.ground.at(mouth.outside[0]).footing == Footing::ShutDoor
    }

    /// Returns the nearest of a fighter's stops that is next to a space.
    fn stop_beside(&self, index: usize, space: Rect, paths: &Paths) -> Option<Stop> {
        let fighter = self.fighter(index);
        paths.easiest(|at| feet_between(fighter.rect_at(at), space) <= NEXT_TO)
    }

    /// Returns the ways out of a fighter's room by which it could reach a room that has not been
    /// revealed. They are for the GM alone.
    pub fn ways_to_explore(&self, index: usize) -> Vec<Exploration> {
        let paths = self.paths(index, u16::MAX);
        let mut ways = Vec::new();
        for (passage, mouth) in self.exits(index) {
            let doorway = Rect::around(mouth.outside.iter().copied());
            if let Some(at_door) = self.stop_beside(index, doorway, &paths)
                && let Some((room, doors)) = self.unseen_room_along(passage, self.room_of(index))
                && let Some(name) = self.name_of_mouth(index, &mouth)
            {
                let option = MoveOption {
                    destination: Destination::Explore(name),
                    goal: Goal::Exit(mouth.side),
                    feet: at_door.feet,
                };
                let shut_door = doors.first().map(|door| door.kind);
                ways.push(Exploration {
                    option,
                    room,
                    shut_door,
                });
            }
        }
        ways
    }

    /// Returns whether a fighter stands in a passage whose far end the party has not seen.
    pub fn is_at_edge_of_the_known(&self, index: usize) -> bool {
        let at = self.fighter(index).at;
        self.ground.floor.passages.iter().any(|passage| {
            let seen = passage
                .rooms
                .iter()
                .filter(|&&room| self.ground.has_seen(room));
            passage.squares.contains(&at) && seen.count() < 2
        })
    }

    /// Returns a room that has not been revealed and to which a passage leads from the room `from`,
    /// with the shut doors on the way. No way leads through a pit or a secret door that is unfound.
    fn unseen_room_along(
        &self,
        passage: &Passage,
        from: RoomNumber,
    ) -> Option<(RoomNumber, Vec<&'a Door>)> {
        let mut found = Vec::new();
        for exit in self.dungeon.exits(from) {
            let routes = match exit.way {
                Way::Passage {
                    passage: way,
                    routes,
                    ..
                } if way.id == passage.id => routes,
                _ => continue,
            };
            for route in routes {
                let mut doors = Vec::new();
                let mut is_barred = false;
                for feature in &route.features {
                    is_barred |= run::is_open_pit(feature, passage);
                    if let Feature::Door(door) = *feature
                        && run::is_shut_door(feature, self.run)
                    {
                        is_barred |= door.kind == DoorKind::Secret;
                        doors.push(door);
                    }
                }
                if !is_barred && !self.ground.has_seen(route.to) {
                    found.push((route.to, doors));
                }
            }
        }
        found.into_iter().min_by_key(|(_, doors)| doors.len())
    }

    /// Returns the ways out of the room that a fighter is in or last was in, without the secret ones.
    pub(super) fn exits(&self, index: usize) -> Vec<(&'a Passage, Mouth)> {
        let Some(room) = self.ground.room(self.room_of(index)) else {
            return Vec::new();
        };
        let mut mouths = self.ground.floor.mouths(room);
        mouths.retain(|(_, mouth)| self.ground.at(mouth.outside[0]).footing != Footing::Wall);
        mouths
    }

    /// Returns the way out of a fighter's room whose mouth begins at this square.
    fn exit_at(&self, index: usize, at: RoomSquare) -> Option<(&'a Passage, Mouth)> {
        let mut exits = self.exits(index).into_iter();
        exits.find(|(_, mouth)| self.name_of_mouth(index, mouth) == Some(at))
    }

    /// Returns where a walk to a destination would end with movement to spare, or `None` if no way
    /// leads there.
    fn plan_move(&self, index: usize, to: &Destination, paths: &Paths) -> Option<(Goal, Stop)> {
        let fighter = self.fighter(index);
        match to {
            Destination::Square(at) => Some((Goal::Square, paths.stop_on(*at)?)),
            Destination::Beside(label) => {
                let other = self.fight.index_of(label)?;
                let space = self.fighter(other).rect();
                let feet_from = |at| feet_between(fighter.rect_at(at), space);
                // If every square beside it is taken or cut off, the nearest to it will do.
                let stops = paths.stops.iter();
                let nearest = stops.map(|stop| feet_from(stop.at)).min()?.max(NEXT_TO);
                let stop = paths.easiest(|at| feet_from(at) <= nearest)?;
                let goal = Goal::Fighter(label.clone());
                self.knows_of(index, other).then_some((goal, stop))
            }
            Destination::Behind(key) => self.plan_cover(index, *key, paths),
            Destination::Exit(at) | Destination::Explore(at) => {
                let (passage, mouth) = self.exit_at(index, *at)?;
                let stop = self.plan_exit(index, passage, &mouth, paths)?;
                Some((Goal::Exit(mouth.side), stop))
            }
        }
    }

    /// Returns the nearest square beside a piece on which a fighter has cover from its nearest
    /// opponent.
    fn plan_cover(&self, index: usize, key: PieceKey, paths: &Paths) -> Option<(Goal, Stop)> {
        let placed = self.ground.pieces.iter().find(|piece| piece.key == key)?;
        let piece = &placed.furniture;
        if !piece.blocks && piece.fallen_toward.is_none() {
            return None;
        }
        let threat = self.fighter(*self.opponents(index).first()?).rect();
        let fighter = self.fighter(index);
        let stop = paths.easiest(|at| {
            let space = fighter.rect_at(at);
            // Offering a square in a doorway would tell the players that its door is not locked.
            self.ground.at(at).room.is_some()
                && feet_between(space, piece.rect()) <= NEXT_TO
                && feet_between(space, threat) > feet_between(piece.rect(), threat)
                && self
                    .ground
                    .cover_between(threat, space)
                    .is_some_and(|cover| cover != CoverDegree::Total)
        })?;
        Some((Goal::Cover(piece.name.to_lowercase()), stop))
    }

    /// Returns where a fighter ends up who leaves by a passage: in the first room beyond it that it
    /// can reach, or else as far along it as it can go, or else in front of its mouth.
    fn plan_exit(
        &self,
        index: usize,
        passage: &Passage,
        mouth: &Mouth,
        paths: &Paths,
    ) -> Option<Stop> {
        let from = self.room_of(index);
        let is_beyond = |at| {
            let room = self.ground.at(at).room;
            room.is_some_and(|room| room != from && passage.rooms.contains(&room))
                && paths
                    .back_from(at)
                    .any(|step| passage.squares.contains(&step))
        };
        // The square just inside a door is left for those who follow.
        let is_inside = |at: Square| {
            is_beyond(at)
                && !at
                    .surroundings()
                    .any(|next| passage.squares.contains(&next))
        };
        let doorway = Rect::around(mouth.outside.iter().copied());
        paths
            .easiest(is_inside)
            .or_else(|| paths.easiest(is_beyond))
            .or_else(|| paths.easiest(|at| mouth.outside.contains(&at)))
            .or_else(|| self.stop_beside(index, doorway, paths))
    }

    /// Moves a token towards a destination. In its turn it goes as far as its movement allows, and
    /// one that has none left Dashes. Out of its turn it goes all the way.
    pub(super) fn move_to(
        &mut self,
        index: usize,
        to: &Destination,
        die: &mut impl Die,
    ) -> Result<(), BadMove> {
        if let Destination::Square(at) = *to {
            return self.set_down(index, at, die);
        }
        if let Destination::Explore(at) = *to {
            self.reveal_beyond(index, at);
        }
        let speed = self.speed(index);
        let paths = self.paths(index, u16::MAX);
        if speed == 0 {
            return Err(BadMove::CannotGetThere);
        }
        let (goal, end) = match self.door_in_the_way(index, to) {
            Some((goal, door)) => {
                let at_door = self.stop_beside(index, Rect::of(door.at), &paths);
                let at_door = at_door.ok_or(BadMove::CannotGetThere)?;
                if !self.has_turn(index) || at_door.feet <= self.feet_left(index) {
                    self.walk(index, at_door);
                    self.try_door(index, door);
                    return Ok(());
                }
                (goal, at_door)
            }
            None => self
                .plan_move(index, to, &paths)
                .ok_or(BadMove::CannotGetThere)?,
        };

        let mut stop = end;
        if self.has_turn(index) {
            stop = paths.as_far_as(end, self.feet_left(index));
            if stop.feet == 0 && end.feet > 0 {
                let spent = &mut self.fight.fighters[index].spent;
                spent.extra_feet = spent.extra_feet.saturating_add(speed);
                spent.action = true;
                stop = paths.as_far_as(end, self.feet_left(index));
            }
        }
        if stop.feet == 0 {
            return Err(BadMove::CannotGetThere);
        }
        let is_in_passage = matches!(goal, Goal::Exit(_)) && self.ground.at(stop.at).room.is_none();
        self.walk_and_tell(index, stop, goal, stop == end && !is_in_passage);
        self.rouse_room_of(index, die);
        Ok(())
    }

    /// Returns the first shut door that one of the party's side would come to on its way somewhere, with
    /// its goal. It goes round a door that it knows to be shut, unless that is the way out that it wants.
    fn door_in_the_way(&self, index: usize, to: &Destination) -> Option<(Goal, &'a Door)> {
        let hoped = match to {
            _ if !self.fighter(index).is_on_party_side() => return None,
            Destination::Exit(_) => self.supposing_open(|_| true),
            _ => self.as_party_believes(),
        };
        let Cow::Owned(hoped) = hoped else {
            return None;
        };
        let paths = hoped.paths(index, u16::MAX);
        let (goal, end) = hoped.plan_move(index, to, &paths)?;
        let steps = paths
            .back_from(end.at)
            .filter(|&at| at != self.fighter(index).at);
        let door = steps.filter_map(|at| self.shut_door_on(at)).last()?;
        Some((goal, door))
    }

    /// Sets a token down on a square, which may be on furniture but not in a wall or on somebody.
    /// A character cannot be set down where the party has not seen.
    fn set_down(&mut self, index: usize, at: Square, die: &mut impl Die) -> Result<(), BadMove> {
        let fighter = self.fighter(index);
        if at == fighter.at {
            return Ok(());
        }
        let patch = self.ground.at(at);
        if patch.footing == Footing::Wall || (fighter.is_on_party_side() && !patch.is_known) {
            return Err(BadMove::CannotGetThere);
        }
        let space = fighter.rect_at(at);
        let taken = self.taken_spaces(Some(index), !fighter.is_on_party_side());
        if taken.iter().any(|other| other.overlaps(space)) {
            return Err(BadMove::SquareTaken);
        }
        let as_the_crow_flies = Stop {
            at,
            feet: feet_between(Rect::of(fighter.at), Rect::of(at)),
            is_squeezed: false,
        };
        let walked = self.paths(index, u16::MAX).stop_on(at);
        self.walk_and_tell(
            index,
            walked.unwrap_or(as_the_crow_flies),
            Goal::Square,
            true,
        );
        self.note_landing(index);
        self.rouse_room_of(index, die);
        Ok(())
    }

    /// Reveals the room beyond a way out, if there is one, and opens the doors on the way to it.
    fn reveal_beyond(&mut self, index: usize, mouth: RoomSquare) {
        if let Some((passage, _)) = self.exit_at(index, mouth)
            && let Some((number, doors)) = self.unseen_room_along(passage, self.room_of(index))
            && let Some(room) = self.ground.room(number)
        {
            let events = run::entering_events(self.dungeon, room).into_iter();
            // The party as a whole has not moved, and may never.
            self.events
                .extend(events.filter(|event| matches!(event, Event::Shown { .. })));
            self.ground.reveal(number);
            self.witness_changes_in(number);
            for door in doors {
                self.open_door(index, door);
            }
        }
    }

    /// Draws in the creatures of the room that a character has walked into.
    pub(super) fn rouse_room_of(&mut self, index: usize, die: &mut impl Die) {
        let room = self.room_of(index);
        if self.fighter(index).is_character() && !self.fight.has_roused(room) {
            self.enlist_monsters(room, None, die);
        }
    }

    /// Walks a fighter to a stop, and logs it for the players if they see it start or end.
    pub(super) fn walk_and_tell(
        &mut self,
        index: usize,
        stop: Stop,
        goal: Goal,
        has_arrived: bool,
    ) {
        let was_in_view = self.is_in_view(index);
        self.walk(index, stop);
        let names_secret = match &goal {
            Goal::Fighter(label) => self.index_of(label).is_ok_and(|one| !self.is_in_view(one)),
            Goal::Cover(_) | Goal::Exit(_) => !was_in_view,
            Goal::Square => false,
        };
        let moved = Happening::Moved {
            who: self.label(index),
            goal: if names_secret { Goal::Square } else { goal },
            feet: stop.feet,
            has_arrived,
        };
        if was_in_view {
            self.tell(moved);
        } else {
            self.tell_of(index, moved);
        }
    }

    /// Walks a fighter to a stop. In its own turn that spends movement, and it stands up first.
    pub(super) fn walk(&mut self, index: usize, stop: Stop) {
        self.note_doors_passed(index, stop);
        if self.has_turn(index) {
            let speed = self.speed(index);
            let mut feet = stop.feet;
            if speed > 0 && self.conditions_mut(index).remove(&Condition::Prone) {
                feet = feet.saturating_add(speed / 2);
            }
            let spent = &mut self.fight.fighters[index].spent;
            spent.feet = spent.feet.saturating_add(feet);
            self.note_openings(index, stop.at);
        }
        self.put(index, stop.at);
    }
}
