//! Fills one room: signature furniture, the large creatures, the other furniture, the small
//! creatures, traps, treasure and words. Whatever a room already holds is kept.

pub mod encounters;
mod monsters;
mod oddities;
pub mod traps;
pub mod treasure;
pub mod wandering;

use self::monsters::Encounter;
use super::context::GeneratorContext;
use super::context::rng::StageRng;
use super::describe;
use super::describe::usage::Usage;
use super::furnish::{self, Finish, Formation, Furnisher};
use super::story::roles::Role;
use crate::model::dungeon::{Dungeon, Floor, Mount, Room};

pub struct Stocker<'a> {
    context: GeneratorContext<'a>,
    pub usage: Usage<'a>,
}

impl<'a> Stocker<'a> {
    pub fn new(context: GeneratorContext<'a>) -> Self {
        Self {
            context,
            usage: Usage::default(),
        }
    }

    pub fn stock(&mut self, dungeon: &Dungeon, bare: &Room, role: &Role) -> Room {
        let GeneratorContext {
            content,
            theme,
            options,
            ..
        } = self.context;
        let (index, _) = dungeon
            .locate(bare.number)
            .expect("only rooms that exist are stocked");
        let floor = &dungeon.floors[index];
        let function = theme
            .function(&bare.function)
            .expect("rooms have their theme's functions");
        let rng = |stage| StageRng::new(&dungeon.seed, stage, bare.number.into(), bare.restocks);
        let mut room = bare.clone();
        let mut furnisher = Furnisher::new(content, dungeon, floor, bare, rng("furniture"));

        let is_stripped = !role.is_furnished && !furnish::add_signature(&mut furnisher, function);
        if role.oddity && room.oddity.is_none() {
            oddities::add(
                self.context,
                dungeon,
                &mut room,
                &mut furnisher,
                &mut self.usage,
                &mut rng("oddity"),
            );
        }

        let mut rolls = rng("monsters");
        let enemies = rolls.index(content.patterns.enemies.len());
        let mut formation = Formation::new(&content.patterns.enemies[enemies]);
        let fight = match role.fight {
            Some(fight) => self.muster(
                dungeon,
                fight,
                &mut formation,
                &mut room,
                &mut furnisher,
                &mut rolls,
            ),
            None => Encounter::default(),
        };
        let finish = Finish {
            theme,
            is_cave: options.layout.traits().is_natural,
            is_swept: room.leader().is_some(),
            spare: fight.waiting.len() + role.traps.len(),
        };
        if !role.is_furnished {
            furnish::add_the_rest(&mut furnisher, function, &finish);
        }
        for name in &fight.waiting {
            room.monsters.extend(
                formation
                    .stand(&mut furnisher, 1)
                    .map(|at| fight.monster(name, at)),
            );
        }
        let patterns = self.set_traps(
            &role.traps,
            floor,
            &mut room,
            &mut furnisher,
            &mut rng("traps"),
        );
        record_patterns(&mut room, patterns, enemies);
        let sights = furnish::sights(&furnisher);
        room.furniture = furnisher.finish();
        describe::point_to_goal(&mut room, dungeon.goal);

        let mut rolls = rng("treasure");
        if let Some(treasure_size) = role.treasure_size {
            room.treasure.splice(
                0..0,
                treasure::items(self.context, treasure_size, &mut self.usage, &mut rolls),
            );
        }
        treasure::stow(self.context, &mut room, &mut rolls);

        let mut rolls = rng("words");
        let mut cue = None;
        if role.fight.is_some() && !room.monsters.is_empty() {
            cue = self.set_activity(dungeon, floor, &mut room, function, fight.pack, &mut rolls);
        }
        // A cramped room may hold less than its budget, and is then graded for what it is.
        room.encounter = content.grade_of(dungeon, &room);
        if role.is_furnished {
            return room;
        }
        let glimpses = dungeon.story().glimpses_in(room.number).chain(
            room.oddity
                .iter()
                .filter(|oddity| !oddity.person)
                .map(|oddity| &oddity.glimpse),
        );
        let features = glimpses
            .map(|glimpse| glimpse.sight.as_str())
            .chain(role.trace)
            .collect();
        let scene = describe::RoomSights {
            function,
            is_stripped,
            sights,
            features,
            cue,
        };
        room.description =
            describe::read_aloud(self.context, &scene, &mut self.usage, &mut rolls).into();
        room.sign = describe::sign(dungeon, &room, function, &mut rolls);

        room
    }

    /// Gives the patterns that it used for floor and wall traps.
    fn set_traps(
        &mut self,
        mounts: &[Mount],
        floor: &Floor,
        room: &mut Room,
        furnisher: &mut Furnisher,
        rng: &mut StageRng,
    ) -> [usize; 2] {
        let patterns = &self.context.content.patterns;
        let chosen = [
            rng.index(patterns.floor_traps.len()),
            rng.index(patterns.wall_traps.len()),
        ];
        let most = if self.context.options.layout.traits().is_layered {
            usize::MAX
        } else {
            1
        };
        for &mount in mounts {
            let (mount, squares) = match (mount, furnish::stash(furnisher)) {
                (Mount::Object, Some(at)) => (mount, vec![at]),
                (Mount::Wall, _) => (
                    mount,
                    furnish::trap_walls(furnisher, floor, &patterns.wall_traps[chosen[1]], most),
                ),
                _ => (
                    Mount::Floor,
                    furnish::trap_floor(furnisher, &patterns.floor_traps[chosen[0]], most),
                ),
            };
            let kind = traps::choose(self.context, mount, &mut self.usage, rng);
            room.traps.extend(
                squares
                    .into_iter()
                    .map(|at| kind.set(at, self.context.party())),
            );
        }
        chosen
    }
}

/// A warren's rooms say which pattern each layer used, from 1, or 0 for none.
fn record_patterns(room: &mut Room, [floor_traps, wall_traps]: [usize; 2], enemies: usize) {
    let has = |mount| room.traps.iter().any(|trap| trap.mount == mount);
    let layers = [
        (has(Mount::Floor), floor_traps),
        (has(Mount::Wall), wall_traps),
        (!room.monsters.is_empty(), enemies),
    ];
    if let Some(values) = room.debug.as_mut().and_then(|slot| slot.values.as_mut()) {
        values[1..].copy_from_slice(
            &layers.map(|(is_present, pattern)| if is_present { pattern as u8 + 1 } else { 0 }),
        );
    }
}
