//! Fills one room: signature furniture, the large creatures, the other furniture, the small
//! creatures, traps, treasure and words. Whatever a room already holds is kept.

mod monsters;

use self::monsters::Fight;
use super::dice::Dice;
use super::furnish::{self, Finish, Formation, Furnisher};
use super::roles::Role;
use super::setting::Setting;
use super::usage::Usage;
use super::{inhabitants, oddities, traps, treasure, words};
use crate::dungeon::{Dungeon, Floor, Monster, Mount, Oddity, Room};

pub struct Stocker<'a> {
    setting: Setting<'a>,
    pub usage: Usage<'a>,
}

impl<'a> Stocker<'a> {
    pub fn new(setting: Setting<'a>) -> Self {
        Self { setting, usage: Usage::default() }
    }

    pub fn stock(&mut self, dungeon: &Dungeon, bare: &Room, role: &Role) -> Room {
        let Setting { content, theme, options, .. } = self.setting;
        let (index, _) = dungeon.locate(bare.number).expect("only rooms that exist are stocked");
        let floor = &dungeon.floors[index];
        let function = theme.function(&bare.function).expect("rooms have their theme's functions");
        let dice = |stage| Dice::new(&dungeon.seed, stage, bare.number.into(), bare.restocks);
        let inhabitants = dungeon.inhabitants.as_ref().unwrap_or(&inhabitants::UNKNOWN);
        let mut room = bare.clone();
        let mut furnisher = Furnisher::new(content, dungeon, floor, bare, dice("furniture"));

        furnish::add_signature(&mut furnisher, function);
        let mut odd_sight = None;
        if role.oddity
            && let Some(chosen) = oddities::choose(
                self.setting,
                dungeon,
                floor,
                bare.number,
                inhabitants,
                &mut self.usage,
                &mut dice("oddity"),
            )
            && let Some(at) = furnish::add_feature(&mut furnisher, &chosen.kind.piece)
        {
            odd_sight = Some(chosen.kind.sight.as_str());
            room.oddity = Some(Oddity { name: chosen.kind.name.clone(), text: chosen.text, at: Some(at) });
            room.refers_to.extend(chosen.refers_to);
        }

        let mut rolls = dice("monsters");
        let enemies = rolls.index(content.patterns.enemies.len());
        let mut formation = Formation::new(&content.patterns.enemies[enemies]);
        let fight = match &role.occupants {
            Some(occupants) => self.muster(occupants, &mut formation, &mut room, &mut furnisher, &mut rolls),
            None => Fight::default(),
        };
        let finish = Finish {
            theme,
            is_cave: options.layout.traits().is_natural,
            is_swept: room.leader().is_some(),
            spare: fight.waiting.len() + role.traps.len(),
        };
        furnish::add_the_rest(&mut furnisher, function, &finish);
        for name in fight.waiting {
            room.monsters.extend(formation.stand(&mut furnisher, 1).map(|at| Monster::new(name, at)));
        }
        let patterns = self.set_traps(&role.traps, floor, &mut room, &mut furnisher, &mut dice("traps"));
        record_patterns(&mut room, patterns, enemies);
        let sights = furnish::sights(&furnisher);
        room.furniture = furnisher.finish();

        let mut rolls = dice("treasure");
        if let Some(riches) = role.riches {
            room.treasure.splice(0..0, treasure::items(self.setting, riches, &mut self.usage, &mut rolls));
        }
        treasure::stow(content, &mut room, &mut rolls);

        let mut rolls = dice("words");
        let mut cue = None;
        if room.monsters.is_empty() {
            room.encounter = None;
        } else if role.occupants.is_some() {
            cue = self.set_activity(&mut room, floor, function, fight.pack, inhabitants, &mut rolls);
        }
        let scene = words::Scene { function, theme, sights, odd_sight, cue };
        room.description = words::read_aloud(&scene, &mut self.usage, &mut rolls);
        room.name = words::room_name(dungeon, function, theme, &mut rolls);
        room
    }

    /// Gives the patterns that it used for floor and wall traps.
    fn set_traps(
        &mut self,
        mounts: &[Mount],
        floor: &Floor,
        room: &mut Room,
        furnisher: &mut Furnisher,
        dice: &mut Dice,
    ) -> [usize; 2] {
        let patterns = &self.setting.content.patterns;
        let chosen = [dice.index(patterns.floor_traps.len()), dice.index(patterns.wall_traps.len())];
        let most = if self.setting.options.layout.traits().is_layered { usize::MAX } else { 1 };
        for &mount in mounts {
            let (mount, squares) = match (mount, furnish::stash(furnisher)) {
                (Mount::Object, Some(at)) => (mount, vec![at]),
                (Mount::Wall, _) => {
                    (mount, furnish::trap_walls(furnisher, floor, &patterns.wall_traps[chosen[1]], most))
                }
                _ => (Mount::Floor, furnish::trap_floor(furnisher, &patterns.floor_traps[chosen[0]], most)),
            };
            let kind = traps::choose(self.setting, mount, &mut self.usage, dice);
            room.traps.extend(squares.into_iter().map(|at| traps::set(kind, at, self.setting.party())));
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
