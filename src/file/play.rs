//! The file's `play`: one run's reveals by their squares, with the GM's notes and pins.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use crate::model::dungeon::{Dungeon, Id, RoomNumber};
use crate::model::run::{self, Cause, Earning, Event, Run, Secret, Wanderer};
use crate::model::time::Minutes;
use crate::util::geometry::Square;

/// Far more than a campaign's worth.
const MOST_BEATEN: usize = 5000;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Play {
    revealed_rooms: BTreeSet<RoomNumber>,
    /// Each passage by its first square.
    revealed_passages: BTreeSet<Location>,
    /// Each by its junction's first square, and the room that it leads to.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    revealed_arms: BTreeSet<(Location, RoomNumber)>,
    found_doors: BTreeSet<Location>,
    found_traps: BTreeSet<Location>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    handouts: BTreeSet<Secret>,
    /// What is dead, open, sprung or taken.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    spent: BTreeSet<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    party_room: Option<RoomNumber>,
    minutes: Minutes,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    beaten_wanderers: Vec<Wanderer>,
    /// The ledger, which may speak of things that the dungeon no longer has.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    earned: Vec<Earning>,
    notes: BTreeMap<RoomNumber, String>,
    edited_names: BTreeSet<RoomNumber>,
    edited_descriptions: BTreeSet<RoomNumber>,
}

/// A square of a floor, which counts from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Location {
    pub floor: u8,
    pub at: Square,
}

impl Play {
    pub fn of(dungeon: &Dungeon, run: &Run) -> Self {
        let handouts = run::secrets(dungeon)
            .into_iter()
            .map(|(_, secret)| secret)
            .filter(|&secret| secret.is_handout() && run.shows(secret));
        let mut play = Self {
            revealed_rooms: run.seen_rooms().collect(),
            handouts: handouts.collect(),
            spent: run::spendable(dungeon)
                .into_iter()
                .map(|(_, id)| id)
                .filter(|&id| run.has_spent(id))
                .collect(),
            party_room: run.party,
            minutes: run.minutes,
            beaten_wanderers: run.beaten.clone(),
            earned: run.ledger.earnings().cloned().collect(),
            ..Self::default()
        };
        for (secret, location) in locations(dungeon) {
            match secret {
                _ if !run.shows(secret) => {}
                Secret::Arm(_, room) => _ = play.revealed_arms.insert((location, room)),
                _ => _ = play.list_of(secret).insert(location),
            }
        }
        for room in dungeon.rooms() {
            if !room.notes.is_empty() {
                play.notes.insert(room.number, room.notes.to_string());
            }
            if room.pins.name {
                play.edited_names.insert(room.number);
            }
            if room.pins.description {
                play.edited_descriptions.insert(room.number);
            }
        }
        play
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn rooms(&self) -> impl Iterator<Item = RoomNumber> {
        let pinned = self.edited_names.iter().chain(&self.edited_descriptions);
        self.revealed_rooms
            .iter()
            .chain(self.notes.keys())
            .chain(pinned)
            .chain(&self.party_room)
            .copied()
            .chain(self.earned.iter().filter_map(|earning| earning.room))
    }

    pub fn move_notes_and_pins_to(&mut self, dungeon: &mut Dungeon) {
        for room in dungeon.floors.iter_mut().flat_map(|floor| &mut floor.rooms) {
            room.notes = self.notes.remove(&room.number).unwrap_or_default().into();
            room.pins.name = self.edited_names.remove(&room.number);
            room.pins.description = self.edited_descriptions.remove(&room.number);
        }
    }

    pub fn into_run(mut self, dungeon: &Dungeon) -> Run {
        let mut shown: BTreeSet<Secret> = self
            .revealed_rooms
            .iter()
            .map(|&room| Secret::Room(room))
            .collect();
        for (secret, location) in locations(dungeon) {
            let is_listed = match secret {
                Secret::Arm(_, room) => self.revealed_arms.contains(&(location, room)),
                _ => self.list_of(secret).contains(&location),
            };
            if is_listed {
                shown.insert(secret);
            }
        }
        shown.append(&mut self.handouts);
        let known = run::secrets(dungeon)
            .into_iter()
            .filter(|(_, secret)| shown.contains(secret));
        let mut run: Run = known
            .map(|(room, secret)| Event::Shown { room, secret })
            .collect();
        let spent = run::spendable(dungeon)
            .into_iter()
            .filter(|(_, id)| self.spent.contains(id));
        run.extend(spent.map(|(room, id)| Event::Marked {
            room,
            id,
            is_spent: true,
        }));
        self.beaten_wanderers.truncate(MOST_BEATEN);
        run.party = self.party_room;
        run.minutes = self.minutes;
        run.beaten = self.beaten_wanderers;
        run.extend(self.earned.into_iter().map(Event::earned));
        strike_out_undone_deeds(dungeon, &mut run);
        run
    }

    fn list_of(&mut self, secret: Secret) -> &mut BTreeSet<Location> {
        match secret {
            Secret::Door(_) => &mut self.found_doors,
            Secret::Trap(_) => &mut self.found_traps,
            _ => &mut self.revealed_passages,
        }
    }
}

/// Strikes out of the ledger whatever the file no longer lists as shown, spent or beaten, as when
/// somebody has edited those lists. What the dungeon itself has lost since stays earned.
fn strike_out_undone_deeds(dungeon: &Dungeon, run: &mut Run) {
    let mut undone = HashSet::new();
    for (_, secret) in run::secrets(dungeon) {
        if !run.shows(secret) {
            undone.insert(Cause::Shown(secret));
        }
    }
    for (_, id) in run::spendable(dungeon) {
        if !run.has_spent(id) {
            undone.insert(Cause::Spent(id));
        }
    }
    let wanderers_beaten = run.beaten.len() as u32;
    run.ledger.retain(|cause| match cause {
        Cause::Wanderer(nth) => nth < wanderers_beaten,
        _ => !undone.contains(&cause),
    });
}

/// Where each passage, door and trap is.
fn locations(dungeon: &Dungeon) -> Vec<(Secret, Location)> {
    let mut located = Vec::new();
    for (number, floor) in (1..).zip(&dungeon.floors) {
        let passages = floor
            .passages
            .iter()
            .map(|passage| (Secret::Passage(passage.id), passage.squares[0]));
        let arms = floor
            .passages
            .iter()
            .filter(|passage| passage.is_junction())
            .flat_map(|passage| {
                passage
                    .rooms
                    .iter()
                    .map(|&room| (Secret::Arm(passage.id, room), passage.squares[0]))
            });
        let doors = floor
            .doors
            .iter()
            .map(|door| (Secret::Door(door.id), door.at));
        let traps = floor.traps().map(|trap| (Secret::Trap(trap.id), trap.at));
        located.extend(
            passages
                .chain(arms)
                .chain(doors)
                .chain(traps)
                .map(|(secret, at)| (secret, Location { floor: number, at })),
        );
    }
    located
}
