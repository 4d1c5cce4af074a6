//! Fills one room: signature furniture, the large creatures, the other furniture, the small
//! creatures, traps, treasure and words. Whatever a room already holds is kept.

mod monsters;

use self::monsters::Fight;
use super::dice::Dice;
use super::furnish::Furnisher;
use super::roles::Role;
use super::usage::Usage;
use super::{inhabitants, oddities, traps, treasure, words};
use crate::content::{Faction, PATTERNS, ThemeContent};
use crate::dungeon::{Dungeon, Monster, Mount, Oddity, Options, Room, RoomNumber};

pub struct Stocker<'a> {
    faction: &'static Faction,
    theme: &'static ThemeContent,
    pub usage: Usage<'a>,
}

impl Stocker<'_> {
    pub fn new(faction: &'static Faction, theme: &'static ThemeContent) -> Self {
        Self { faction, theme, usage: Usage::default() }
    }

    pub fn stock(&mut self, dungeon: &Dungeon, number: RoomNumber, role: &Role) -> Room {
        let (index, bare) = dungeon.locate(number).expect("only rooms that exist are stocked");
        let (floor, options) = (&dungeon.floors[index], &dungeon.options);
        let function = self.theme.function(&bare.function).expect("rooms have their theme's functions");
        let dice = |stage| Dice::new(&dungeon.seed, stage, number.into(), bare.restocks);
        let inhabitants = dungeon.inhabitants.as_ref().unwrap_or(&inhabitants::UNKNOWN);
        let mut room = bare.clone();
        let mut furnisher = Furnisher::new(dungeon, floor, bare, dice("furniture"));

        furnisher.add_signature(function);
        let oddity = role
            .oddity
            .then(|| oddities::choose(dungeon, floor, number, inhabitants, &mut self.usage, &mut dice("oddity")));
        let oddity = oddity.flatten().and_then(|chosen| Some((furnisher.add_feature(&chosen.kind.piece)?, chosen)));

        let mut rolls = dice("monsters");
        let formation = rolls.index(PATTERNS.enemies.len());
        let fight = role.occupants.as_ref().map_or_else(Fight::default, |occupants| {
            self.muster(occupants, options, &PATTERNS.enemies[formation], &mut room, &mut furnisher, &mut rolls)
        });
        furnisher.add_the_rest(function, self.theme, fight.waiting.len() + role.traps.len());
        for name in fight.waiting {
            let at = furnisher.stand(1, &PATTERNS.enemies[formation]);
            room.monsters.extend(at.map(|at| Monster { stat_block: name.to_owned(), at, leader: false }));
        }
        let patterns = self.set_traps(&role.traps, options, &mut room, &mut furnisher, &mut dice("traps"));
        record_patterns(&mut room, patterns, formation);
        let sights;
        (room.furniture, sights) = furnisher.finish();

        let mut rolls = dice("treasure");
        if let Some(riches) = role.riches {
            room.treasure.splice(0..0, treasure::items(riches, options, &mut self.usage, &mut rolls));
        }
        treasure::stow(&mut room, &mut rolls);

        let mut rolls = dice("words");
        let mut cue = None;
        if room.monsters.is_empty() {
            room.encounter = None;
        } else if role.occupants.is_some() {
            cue = self.set_activity(&mut room, floor, function, fight.pack, inhabitants, &mut rolls);
        }
        let odd_sight = oddity.as_ref().map(|(_, chosen)| chosen.kind.sight.as_str());
        let scene = words::Scene { function, theme: self.theme, sights, odd_sight, cue };
        room.description = words::read_aloud(&scene, &mut self.usage, &mut rolls);
        room.name = words::room_name(dungeon, function, self.theme, &mut rolls);
        if let Some((at, chosen)) = oddity {
            room.oddity = Some(Oddity { name: chosen.kind.name.clone(), text: chosen.text, at: Some(at) });
            room.refers_to.extend(chosen.refers_to);
        }
        room
    }

    /// Gives the patterns that it used for floor and wall traps.
    fn set_traps(
        &mut self,
        mounts: &[Mount],
        options: &Options,
        room: &mut Room,
        furnisher: &mut Furnisher,
        dice: &mut Dice,
    ) -> [usize; 2] {
        let chosen = [dice.index(PATTERNS.floor_traps.len()), dice.index(PATTERNS.wall_traps.len())];
        // A warren lays whole patterns; elsewhere one trap to a room is enough.
        let most = if room.debug.is_some_and(|slot| slot.values.is_some()) { usize::MAX } else { 1 };
        for &mount in mounts {
            let stash = furnisher.stash().filter(|_| mount == Mount::Object);
            let (mount, spots) = match (mount, stash) {
                (_, Some(at)) => (Mount::Object, vec![at]),
                (Mount::Wall, _) => (Mount::Wall, furnisher.trap_walls(&PATTERNS.wall_traps[chosen[1]], most)),
                _ => (Mount::Floor, furnisher.trap_floor(&PATTERNS.floor_traps[chosen[0]], most)),
            };
            let kind = traps::choose(mount, options, &mut self.usage, dice);
            room.traps.extend(spots.into_iter().map(|at| traps::set(kind, at, options)));
        }
        chosen
    }
}

/// A warren's rooms say which pattern each layer used, from 1, or 0 for none.
fn record_patterns(room: &mut Room, [floor_traps, wall_traps]: [usize; 2], enemies: usize) {
    let has = |mount| room.traps.iter().any(|trap| trap.mount == mount);
    let layers =
        [(has(Mount::Floor), floor_traps), (has(Mount::Wall), wall_traps), (!room.monsters.is_empty(), enemies)];
    if let Some(values) = room.debug.as_mut().and_then(|slot| slot.values.as_mut()) {
        values[1..]
            .copy_from_slice(&layers.map(|(is_present, pattern)| if is_present { pattern as u8 + 1 } else { 0 }));
    }
}
