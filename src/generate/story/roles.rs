//! Shares rooms out by quota, so that no dungeon is all fights or all empty, and no two are alike.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::places::{Place, Places};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::doors::Reachability;
use crate::model::dungeon::{Dungeon, Layout, Mount, RoomNumber};
use crate::model::rules::Grade;

/// In percent of a floor's rooms.
const FIGHTS: RangeInclusive<i32> = 28..=48;
const TRAPS: RangeInclusive<i32> = 6..=20;
const ODDITIES: RangeInclusive<i32> = 6..=20;
/// In percent of the fights.
const STRAYS: u32 = 22;
const FULL_STRENGTH: u32 = 40;
const PICKINGS: u32 = 35;
/// A fight wants a room of so many squares, and a guard post most of all.
const FIGHTING_SPACE: u32 = 20;
const PULL_OF_POST: u32 = 6;
const PULL_OF_GUARDED: u32 = 6;
/// A room with this load has enough to tell.
pub const FULL: u32 = 2;

#[derive(Debug, Clone, Default)]
pub struct Role<'a> {
    pub fight: Option<(Allegiance, Grade)>,
    pub traps: Vec<Mount>,
    pub oddity: bool,
    pub treasure_size: Option<TreasureSize>,
    /// Its furniture and its read-aloud text stay as they are.
    pub is_furnished: bool,
    /// A sentence of the story's, to be read aloud.
    pub trace: Option<&'a str>,
}

/// Whom a room's creatures follow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Allegiance {
    Leaders,
    Rivals,
    Strays,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TreasureSize {
    Pickings,
    Cache,
    Hoard,
}

impl Role<'_> {
    pub fn court(difficulty: Grade) -> Self {
        Self {
            fight: Some((Allegiance::Leaders, difficulty.harder())),
            treasure_size: Some(TreasureSize::Hoard),
            ..Self::default()
        }
    }
}

/// One for each room, in order.
pub struct Roles<'a> {
    context: GeneratorContext<'a>,
    pub all: Vec<Role<'a>>,
}

impl<'a> Roles<'a> {
    pub fn new(context: GeneratorContext<'a>, places: &Places) -> Self {
        let role = |place: &Place| match place {
            Place { is_goal: true, .. } => Role::court(context.options.difficulty),
            // Whatever is locked or hidden holds a prize.
            _ => Role {
                treasure_size: (place.is_shut_away || place.is_guarded)
                    .then_some(TreasureSize::Cache),
                ..Role::default()
            },
        };
        Self {
            context,
            all: places.0.iter().map(role).collect(),
        }
    }

    pub fn of(&mut self, number: RoomNumber) -> &mut Role<'a> {
        &mut self.all[usize::from(number) - 1]
    }

    pub fn band_in(&self, place: &Place) -> Option<Allegiance> {
        self.all[usize::from(place.number) - 1]
            .fight
            .map(|(band, _)| band)
    }

    pub fn man(&mut self, number: RoomNumber, band: Allegiance, rng: &mut StageRng) {
        let (hardest, role) = (self.context.options.difficulty, self.of(number));
        role.fight = Some((
            band,
            if rng.percent(FULL_STRENGTH) {
                hardest
            } else {
                hardest.easier()
            },
        ));
        role.treasure_size = role
            .treasure_size
            .or(rng.percent(PICKINGS).then_some(TreasureSize::Pickings));
    }

    /// Posts guards wherever a room could be strolled up to, from any way in.
    pub fn guard(
        &mut self,
        number: RoomNumber,
        dungeon: &Dungeon,
        reachabilities: &[Reachability],
        places: &mut Places,
        rng: &mut StageRng,
    ) {
        let index = places.get(number).floor;
        let (floor, access) = (&dungeon.floors[index], &reachabilities[index]);
        for &room in access.free.next_to(floor.index_of(number)) {
            let is_manned = |room: usize| {
                self.all[usize::from(floor.rooms[room].number) - 1]
                    .fight
                    .is_some()
            };
            let is_open = !is_manned(room)
                && access
                    .free
                    .walk_round(&floor.ways_in(), is_manned)
                    .iter()
                    .any(|&(reached, _)| reached == room);
            let place = places.get(floor.rooms[room].number);
            if is_open && !place.is_safe && (place.load < FULL || number == dungeon.goal) {
                place.load += 1;
                self.man(place.number, Allegiance::Leaders, rng);
            }
        }
    }

    pub fn deal_fights(&mut self, floor: usize, places: &mut Places, rng: &mut StageRng) {
        let manned = places
            .0
            .iter()
            .filter(|place| place.floor == floor && self.band_in(place).is_some())
            .count();
        for _ in manned..self.quota(FIGHTS, rng) {
            let is_stray = rng.percent(STRAYS);
            let weight = |place: &Place| match place {
                _ if place.floor != floor || place.is_safe || self.band_in(place).is_some() => 0,
                // Strays keep to where they can be left alone.
                _ if is_stray => {
                    u32::from(place.is_dead_end && !place.is_guarded && place.load == 0)
                }
                _ if place.is_post => PULL_OF_POST * place.area / FIGHTING_SPACE * place.peace(),
                _ => place.area / FIGHTING_SPACE * place.peace(),
            };
            if let Some(number) = places.take(rng, 1, weight) {
                self.man(
                    number,
                    if is_stray {
                        Allegiance::Strays
                    } else {
                        Allegiance::Leaders
                    },
                    rng,
                );
            }
        }
    }

    pub fn deal_traps_and_oddities(
        &mut self,
        floor: usize,
        places: &mut Places,
        rng: &mut StageRng,
    ) {
        let is_free = |roles: &Self, place: &Place| {
            let role = &roles.all[usize::from(place.number) - 1];
            place.floor == floor
                && place.load < FULL
                && !place.is_safe
                && role.traps.is_empty()
                && !role.oddity
        };
        for _ in 0..self.quota(TRAPS, rng) {
            let weight = |place: &Place| {
                u32::from(is_free(self, place) && self.band_in(place).is_none())
                    * if place.is_guarded { PULL_OF_GUARDED } else { 1 }
            };
            if let Some(number) = places.take(rng, 1, weight) {
                let (layout, role) = (self.context.options.layout, self.of(number));
                // A trap guards something.
                (role.traps, role.treasure_size) = (
                    trap_mounts(layout, rng),
                    role.treasure_size.max(Some(TreasureSize::Pickings)),
                );
            }
        }
        for _ in 0..self.quota(ODDITIES, rng) {
            if let Some(number) = places.take(rng, 2, |place| u32::from(is_free(self, place))) {
                self.of(number).oddity = true;
            }
        }
    }

    fn quota(&self, percent: RangeInclusive<i32>, rng: &mut StageRng) -> usize {
        (usize::from(self.context.options.rooms) * rng.roll(percent) as usize + rng.index(100))
            / 100
    }

    /// A room that speaks of another comes after it.
    pub fn in_stocking_order(self) -> Vec<(RoomNumber, Role<'a>)> {
        let mut dealt: Vec<(RoomNumber, Role)> = (1..).zip(self.all).collect();
        dealt.sort_by_key(|(number, role)| (role.oddity, Reverse(*number)));
        dealt
    }
}

pub fn trap_mounts(layout: Layout, rng: &mut StageRng) -> Vec<Mount> {
    use Mount::{Floor, Object, Wall};
    let third: &[Mount] = if layout.traits().is_layered {
        &[Floor, Wall]
    } else {
        &[Object]
    };
    rng.pick(&[&[Floor], &[Floor], &[Wall], &[Wall], third])
        .to_vec()
}
