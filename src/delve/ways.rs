//! Getting about: the ways out of a room, the way back to any other, and what is seen on arriving.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Referee;
use super::scene::{Choice, Offer, OfferGroup};
use crate::content::Phrase;
use crate::model::dungeon::{Door, DoorKind, Feature, Lesson, RoomNumber, Subject, Trap, Way};
use crate::model::run::{self, Pause, Secret};
use crate::output::key::{self, Line};
use crate::util::geometry::Direction;
use crate::util::text::capitalised;

/// A way back goes round by as many rooms as this, rather than through one that is barred.
const LONGEST_DETOUR: usize = 100;

/// A way from one room to the next that the party knows of.
#[derive(Clone)]
pub(super) struct KnownWay {
    pub to: RoomNumber,
    pub side: Direction,
    /// The first door on it that must be unlocked, forced or lifted.
    pub shut_door: Option<Door>,
    pub traps: Vec<Trap>,
    /// Whether it crosses a pit whose bridge has been drawn away.
    has_pit: bool,
}

/// The way back to a room that the party has been in.
struct Journey {
    /// The rooms on the way, ending with that one. It is empty for the room that the party is in.
    path: Vec<RoomNumber>,
    cost: usize,
    /// The rooms that the ways out of that room lead to.
    neighbours: Vec<RoomNumber>,
}

impl Referee<'_> {
    /// Returns one way to each room next to the room `from`, leaving out any with a secret door that
    /// has not been found.
    pub(super) fn ways_from(&self, from: RoomNumber) -> &[KnownWay] {
        self.now.ways_from(from, || self.find_ways_from(from))
    }

    fn find_ways_from(&self, from: RoomNumber) -> Vec<KnownWay> {
        let mut ways = Vec::new();
        for exit in self.now.dungeon.exits(from) {
            let Way::Passage {
                passage,
                mouth,
                routes,
            } = exit.way
            else {
                continue;
            };
            for route in routes {
                let mut shut_doors = Vec::new();
                let mut traps = Vec::new();
                for feature in &route.features {
                    match *feature {
                        Feature::Door(door) if run::is_shut_door(feature, &self.run) => {
                            shut_doors.push(door)
                        }
                        Feature::Trap(trap) => traps.push(trap.clone()),
                        _ => {}
                    }
                }
                if shut_doors.iter().any(|door| door.kind == DoorKind::Secret) {
                    continue;
                }
                ways.push(KnownWay {
                    to: route.to,
                    side: mouth.side,
                    shut_door: shut_doors.first().map(|&door| door.clone()),
                    traps,
                    has_pit: route
                        .features
                        .iter()
                        .any(|met| run::is_open_pit(met, passage)),
                });
            }
        }
        // Of two ways to one room, an open one is kept.
        ways.sort_by_key(|way| way.shut_door.is_some());
        let distinct = ways.into_iter().unique_by(|way| way.to);
        distinct.sorted_by_key(|way| way.side).collect()
    }

    fn way_to(&self, to: RoomNumber) -> Option<KnownWay> {
        let mut ways = self.ways_from(self.here()).iter();
        ways.find(|way| way.to == to).cloned()
    }

    /// Returns whether creatures or a puzzle stop the party from going on through a room.
    fn is_barred(&self, number: RoomNumber) -> bool {
        let Some(room) = self.now.dungeon.room(number) else {
            return false;
        };
        let is_puzzled = self
            .open_puzzle(room)
            .is_some_and(|puzzle| puzzle.bars_the_way);
        is_puzzled || !self.foes_in_the_way(room).is_empty()
    }

    /// Returns the easiest journey to each room that the party has been in and can walk back to. From a
    /// room that is barred, every journey starts the way that the party came.
    fn journeys(&self) -> BTreeMap<RoomNumber, Journey> {
        let here = self.here();
        let mut journeys: BTreeMap<RoomNumber, Journey> = BTreeMap::new();
        let mut frontier: Vec<(usize, Vec<RoomNumber>)> = vec![(0, Vec::new())];
        while let Some(cheapest) = frontier.iter().position_min() {
            let (cost, path) = frontier.swap_remove(cheapest);
            let room = path.last().copied().unwrap_or(here);
            if journeys.contains_key(&room) {
                continue;
            }
            let is_barred = self.is_barred(room);
            let step_cost = if is_barred { LONGEST_DETOUR } else { 1 };
            let ways = self.ways_from(room);
            for way in ways {
                let is_cut_off = room == here && is_barred && self.delve.came_from != Some(way.to);
                if way.shut_door.is_none() && self.delve.visited.contains(&way.to) && !is_cut_off {
                    frontier.push((cost + step_cost, [path.as_slice(), &[way.to]].concat()));
                }
            }
            let neighbours = ways.iter().map(|way| way.to).collect();
            journeys.insert(
                room,
                Journey {
                    path,
                    cost,
                    neighbours,
                },
            );
        }
        journeys
    }

    /// Returns the choices of where to go: each way on to somewhere new, and each room to go back to. A
    /// line on each way on is added to `prompt`.
    pub(super) fn offer_ways(&self, prompt: &mut Vec<Line>) -> Vec<Offer> {
        let here = self.here();
        let journeys = self.journeys();
        let is_barred = self.is_barred(here);
        let mut ways: Vec<&KnownWay> = self.ways_from(here).iter().collect();
        ways.retain(|way| !is_barred && !journeys.contains_key(&way.to));

        let mut offers = Vec::new();
        for (index, way) in ways.iter().enumerate() {
            let heading = match ways[..index]
                .iter()
                .filter(|other| other.side == way.side)
                .count()
            {
                0 => way.side.to_string(),
                earlier => format!("{} (way {})", way.side, earlier + 1),
            };
            let course = self.course_towards(way.to);
            let lead = course.map(str::to_owned).or(self.lead_towards(way.to));
            prompt.push(self.way_in_words(way, &heading, lead.as_deref()));
            let mut offer = Offer::new(Choice::Go(way.to), self.label_of_way(way, &heading));
            offer.leads_on = true;
            offer.is_taught = course.is_some() || (lead.is_some() && !self.knows_course());
            offers.push(offer);
        }

        offers.extend(self.offer_returns(&journeys, offers.is_empty()));
        if self.is_confronted() && self.delve.came_from.is_none() {
            offers.push(Offer::new(Choice::StepOut, "Back away"));
        }
        offers
    }

    /// Returns the choice of each room to go back to, the nearest first. Most are in a menu. There is a
    /// button for backing away, for the nearest errand, and at a `dead_end` for the nearest room that
    /// leads on or is still guarded.
    fn offer_returns(
        &self,
        journeys: &BTreeMap<RoomNumber, Journey>,
        dead_end: bool,
    ) -> Vec<Offer> {
        let here = self.here();
        let is_barred = self.is_barred(here);
        let mut offers = Vec::new();
        let mut guarded = None;
        let others = journeys.iter().filter(|&(&room, _)| room != here);
        for (&number, journey) in others.sorted_by_key(|(_, journey)| journey.cost) {
            let mut neighbours = journey.neighbours.iter();
            let leads_on = neighbours.any(|next| !journeys.contains_key(next));
            let errand = self.errand_in(number);
            let is_guarded = self.is_known_to_be_guarded(number);
            let place = format!("{number}. {}", self.name_of_room(number));
            let label = match &errand {
                Some(errand) => format!("{place}: {errand}"),
                None if is_guarded => format!("{place}: still guarded"),
                None if leads_on => format!("{place}: a way untried"),
                None => place,
            };
            let mut offer = Offer::new(Choice::Return(number), label).within(OfferGroup::Places);
            offer.leads_on = leads_on;
            offer.is_taught = errand.is_some();
            offer.is_risky = is_guarded;
            if is_barred && journey.path.len() == 1 {
                offer.label = "Back away".to_owned();
                offer.group = OfferGroup::Buttons;
            }
            if is_guarded {
                guarded = guarded.or(Some(offers.len()));
            }
            offers.push(offer);
        }
        if is_barred {
            return offers;
        }

        let errand = offers.iter().position(|offer| offer.is_taught);
        let way_on = offers.iter().position(|one| one.leads_on && !one.is_risky);
        let way_on = way_on.or(guarded).filter(|_| dead_end);
        for index in errand.into_iter().chain(way_on).dedup() {
            offers[index].label.insert_str(0, "Back to ");
            offers[index].group = OfferGroup::Buttons;
        }
        offers
    }

    /// Returns whether the party has seen creatures in a room that it has yet to get past.
    pub(super) fn is_known_to_be_guarded(&self, number: RoomNumber) -> bool {
        let room = self.now.dungeon.room(number);
        let mut foes = room.into_iter().flat_map(|room| self.foes_in_the_way(room));
        foes.any(|foe| self.run.shows(Secret::Creature(foe.id)))
    }

    pub(super) fn name_of_room(&self, number: RoomNumber) -> &str {
        self.dungeon
            .room(number)
            .map_or("", |room| room.name.as_str())
    }

    /// Returns the line on one way on: its heading, what is heard or smelt from it, and any warning.
    fn way_in_words(&self, way: &KnownWay, heading: &str, lead: Option<&str>) -> Line {
        let mut words = match self.now.dungeon.room(way.to) {
            Some(room) if self.run.has_seen(way.to) => format!("{}. {}.", room.number, room.name),
            Some(room) if !room.sign.is_empty() => format!("{}.", room.sign),
            _ => "silence.".to_owned(),
        };
        if let Some(trap) = way.traps.iter().find(|trap| self.is_lying_in_wait(trap)) {
            words += &format!(" {} A search might show why.", trap.tell);
        }
        let line = key::labelled(&format!("{}:", capitalised(heading)), &words);
        match lead {
            Some(lead) => line.plain(" ").italic(lead),
            None => line,
        }
    }

    /// Returns whether the party has learnt the ways to the finish of a race.
    fn knows_course(&self) -> bool {
        self.story().race.is_some() && self.has_learnt(&Lesson::Shortcut)
    }

    /// Returns a sentence on which of a race's ways goes on to the next room `to`, if the party knows.
    fn course_towards(&self, to: RoomNumber) -> Option<&'static str> {
        let race = self.story().race.as_ref()?;
        if !self.knows_course() {
            return None;
        }
        let step = [self.here(), to];
        let is_on = |way: &[RoomNumber]| way.windows(2).any(|pair| pair == step.as_slice());
        match (is_on(&race.short_way), is_on(&race.long_way)) {
            (true, true) => Some("This is the way."),
            (true, false) => Some("The short way, and the dangerous one."),
            (false, true) => Some("The long way, and the safer."),
            (false, false) => None,
        }
    }

    /// Returns a sentence that names the unseen room `to`, if one of the party's clues has.
    fn lead_towards(&self, to: RoomNumber) -> Option<String> {
        if self.run.has_seen(to) {
            return None;
        }
        let story = self.story();
        let read = story
            .clues
            .iter()
            .filter(|clue| self.run.shows(Secret::Clue(clue.serial)));
        let mut mentions = read.flat_map(|clue| clue.text.mentions());
        let is_named = mentions.any(|mention| mention.subject == Subject::Room(to));
        is_named.then(|| format!("That must be the {} ({to}).", self.name_of_room(to)))
    }

    /// Returns whether the party knows a fact that teaches this lesson.
    pub(super) fn has_learnt(&self, lesson: &Lesson) -> bool {
        let story = self.story();
        let mut facts = story.facts.iter();
        facts.any(|fact| fact.teaches.as_ref() == Some(lesson) && self.run.knows(story, &fact.id))
    }

    /// Takes the party across its room and on to the next room `to`, if it gets through each door.
    pub(super) fn take_way(&mut self, to: RoomNumber) {
        self.cross_room();
        while self.is_exploring()
            && let Some(way) = self.way_to(to)
        {
            if let Some(door) = &way.shut_door {
                if self.tackle_door(door, way.side) && !self.is_barred(self.here()) {
                    continue;
                }
                return;
            }
            let is_new = !self.delve.visited.contains(&to);
            self.say(Phrase::WalkOn, &way.side.to_string());
            if self.walk(&way) {
                self.describe_room(is_new);
            }
            return;
        }
    }

    /// Returns the rooms on the way back to the room `to`, or `None` if the party cannot walk there.
    pub(super) fn path_to(&self, to: RoomNumber) -> Option<Vec<RoomNumber>> {
        Some(self.journeys().remove(&to)?.path)
    }

    /// Takes the party back to a room that it has been in, or as far as the first one that is barred.
    pub(super) fn travel(&mut self, to: RoomNumber) {
        let Some(path) = self.path_to(to) else {
            return;
        };
        self.say(Phrase::WalkBack, "");
        self.walk_along(&path);
        if self.is_exploring() {
            self.describe_room(false);
        }
    }

    /// Walks through some rooms, and tells nothing of them. Returns false if the party was stopped,
    /// even in the last.
    pub(super) fn walk_along(&mut self, path: &[RoomNumber]) -> bool {
        for &next in path {
            let Some(way) = self.way_to(next) else {
                return false;
            };
            if !self.walk(&way) || self.is_barred(next) || self.is_ambushed() {
                return false;
            }
        }
        true
    }

    /// Walks an open way, with whatever is on it. Returns false if the party was stopped.
    fn walk(&mut self, way: &KnownWay) -> bool {
        if way.has_pit {
            self.say(Phrase::CrossPit, "");
            self.log(self.run.events_of_pause(self.dungeon, Pause::Turn));
        }
        for trap in &way.traps {
            if self.is_exploring() && self.is_lying_in_wait(trap) {
                self.spring(trap);
            }
        }
        if self.is_exploring() {
            self.enter(way.to);
        }
        self.is_exploring()
    }

    /// Moves the party into a room, with the time that takes, and tells nothing.
    pub(super) fn enter(&mut self, to: RoomNumber) {
        self.delve.came_from = self.run.party.filter(|&from| from != to);
        self.log(self.run.events_of_entering(self.dungeon, to, false));
        self.delve.visited.insert(to);
        self.delve.announced.clear();
        self.delve.has_shown_itself = false;
        // Those who keep moving must be got past at each meeting.
        if let Some(roamers) = self.run.roamers(self.dungeon) {
            for monster in roamers.monsters {
                self.delve.passed.remove(&monster.id);
            }
        }
    }

    /// Starts a message on the party's room: its read-aloud text, who is there, and what is noticed. A
    /// room that `is_new` also has its warnings told, and any other is read out again only while something
    /// in it is left to do.
    pub(super) fn describe_room(&mut self, is_new: bool) {
        let glimpses = self.glimpses_to_follow_up();
        if is_new || !glimpses.is_empty() {
            let paragraphs = key::paragraphs(&self.room().description, &glimpses);
            self.told.extend(paragraphs);
        }
        self.turn_page();
        self.describe_bystanders();
        if is_new {
            self.look_round();
        }
        self.meet_creatures(Phrase::CreaturesHere);
    }
}
