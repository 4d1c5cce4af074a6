//! Fills one room with furniture, creatures, traps, treasure and words. Whatever the room already
//! holds is kept, and the rest is fitted round it.

mod activities;
pub mod encounters;
mod lights;
mod monsters;
mod oddities;
mod room_traps;
pub mod sight;
pub mod tactics;
pub mod traps;
pub mod treasure;
pub mod wandering;

use std::collections::BTreeSet;

use self::monsters::Encounter;
use self::room_traps::TrapPatterns;
use super::context::GeneratorContext;
use super::context::rng::StageRng;
use super::describe::usage::Usage;
use super::describe::{self, RoomScene};
use super::furnish::{self, FinishOptions, Formation, Furnisher};
use super::story::roles::{Allegiance, Role};
use crate::model::dungeon::{Dungeon, Floor, Mount, Room};
use crate::model::rules::Grade;

/// Stocks the rooms of one dungeon, and remembers the lines that it has used so as not to repeat them.
pub struct Stocker<'a> {
    context: GeneratorContext<'a>,
    pub usage: Usage<'a>,
}

/// The fight that a furnished room is to have.
#[derive(Clone, Copy)]
pub struct Refight {
    pub allegiance: Allegiance,
    pub grade: Grade,
}

/// One room while it is being stocked.
struct RoomInProgress<'a, 'd> {
    /// The rest of the dungeon, in which this room is still as it was before.
    dungeon: &'d Dungeon,
    floor: &'d Floor,
    /// The room with all that has been added so far, except for the furniture.
    room: Room,
    /// The room's furniture, and what space is left.
    furnisher: Furnisher<'a, 'd>,
}

impl<'a> Stocker<'a> {
    pub fn new(context: GeneratorContext<'a>) -> Self {
        Self {
            context,
            usage: Usage::default(),
        }
    }

    /// Counts the kinds of trap that a dungeon has already, so that other kinds are chosen first.
    pub fn note_traps(&mut self, dungeon: &Dungeon) {
        let passages = dungeon.floors.iter().flat_map(|floor| &floor.passages);
        let in_passages = passages.flat_map(|passage| &passage.traps);
        let in_rooms = dungeon.rooms().flat_map(|room| &room.traps);
        let names: BTreeSet<&String> = in_passages.chain(in_rooms).map(|trap| &trap.name).collect();
        for kind in self.context.content.traps.iter() {
            if names.contains(&kind.name) {
                self.usage.note(&kind.name);
            }
        }
    }

    /// Returns a copy of a `bare` room of the dungeon, filled with what its `role` calls for.
    ///
    /// What needs most space goes in first: the signature furniture, any oddity, and large creatures.
    /// Then come the other furniture, small creatures, traps and treasure, and last the words for it all.
    pub fn stock(&mut self, dungeon: &Dungeon, bare: &Room, role: &Role) -> Room {
        let context = self.context;
        let content = context.content;
        let (floor_index, _) = dungeon
            .locate(bare.number)
            .expect("only rooms that exist are stocked");
        let floor = &dungeon.floors[floor_index];
        let function = context
            .theme
            .furnishing_of(bare)
            .expect("rooms have their theme's functions");
        let rng_for =
            |stage| StageRng::new(&dungeon.seed, stage, bare.number.into(), bare.restocks);
        let mut work = RoomInProgress {
            dungeon,
            floor,
            room: bare.clone(),
            furnisher: Furnisher::for_room(context, dungeon, bare),
        };

        let is_stripped =
            !role.is_furnished && !furnish::add_signature(&mut work.furnisher, function);
        if is_stripped {
            furnish::add_piece_if_bare(&mut work.furnisher, function, context.theme);
        }
        let mut side_look = None;
        if !role.is_furnished
            && let Some(look) = describe::side_look(context, dungeon, bare)
            && furnish::add_token_piece(&mut work.furnisher, &look.piece)
        {
            side_look = Some(look);
        }
        if context.options.is_single_room() {
            furnish::reserve_landing(&mut work.furnisher, floor);
        }
        if role.oddity && work.room.oddity.is_none() {
            self.add_oddity(&mut work, &mut rng_for("oddity"));
        }

        let monster_rng = &mut rng_for("monsters");
        let enemy_pattern = monster_rng.index(content.patterns.enemies.len());
        let pattern = &content.patterns.enemies[enemy_pattern];
        let mut formation = Formation::new(pattern);
        let mut encounter = Encounter::default();
        if let Some((allegiance, grade)) = role.fight {
            encounter =
                self.begin_encounter(&mut work, allegiance, grade, &mut formation, monster_rng);
        }
        if !role.is_furnished {
            let options = FinishOptions {
                theme: context.theme,
                is_cave: context.options.layout.traits().is_natural,
                is_tidy: work.room.leader().is_some(),
                squares_to_spare: encounter.small_creatures.len() + role.traps.len(),
            };
            furnish::finish_furnishing(&mut work.furnisher, function, &options);
        }
        encounter.stand_small_creatures(&mut work, &mut formation);
        if role.fight.is_some() {
            let settled = bare.monsters.len();
            tactics::deploy(context, &mut work, settled, pattern, monster_rng);
        }
        let mut mounts = role.traps.as_slice();
        let is_unguarded = work.room.monsters.is_empty() && work.room.traps.is_empty();
        if role.needs_guard && mounts.is_empty() && is_unguarded {
            mounts = &[Mount::Floor];
        }
        let trap_patterns = self.add_traps(&mut work, mounts, &mut rng_for("traps"));
        if !role.is_furnished {
            lights::put_out_untended_fires(context, &mut work, side_look);
            lights::add_lantern_if_needed(context, &mut work);
        }

        let RoomInProgress {
            mut room,
            furnisher,
            ..
        } = work;
        let visible_things = furnish::visible_things(&furnisher);
        room.furniture = furnisher.into_furniture();
        record_patterns(&mut room, trap_patterns, enemy_pattern);
        describe::point_to_goal(&mut room, dungeon.goal);
        self.add_treasure(&mut room, role, &mut rng_for("treasure"));
        // A cramped room may hold less than its budget, so the fight is graded for what it is.
        room.encounter = content.grade_of(dungeon, &room);

        let word_rng = &mut rng_for("words");
        let mut monster_cue = None;
        if role.fight.is_some() && !room.monsters.is_empty() {
            monster_cue =
                self.add_activity(dungeon, floor, &mut room, encounter.stray_pack, word_rng);
        }
        let tactics_rng = &mut rng_for("tactics");
        if role.fight.is_some() {
            tactics::write_plan(context, dungeon, &mut room, &mut self.usage, tactics_rng);
        } else {
            let before = dungeon.room(room.number).unwrap_or(bare);
            tactics::mend_plan(context, dungeon, before, &mut room, tactics_rng);
        }
        if !role.is_furnished {
            let features = feature_sentences(dungeon, &room, role);
            let scene = RoomScene {
                function,
                is_stripped,
                set_piece_sight: room
                    .set_piece
                    .as_ref()
                    .map(|piece| piece.glimpse.sight.as_str()),
                side_look,
                visible_things,
                features,
                monster_cue,
            };
            room.description =
                describe::read_aloud(context, &scene, &mut self.usage, word_rng).into();
            room.sign = describe::sign_from_next_room(context, dungeon, &room, function, word_rng);
        }
        room
    }

    /// Returns a copy of a furnished `room` with new creatures added to those that it has, so that they
    /// make a `fight` together. Nothing else in the room changes.
    pub fn refight(&mut self, dungeon: &Dungeon, room: &Room, fight: Refight) -> Room {
        let context = self.context;
        let floor = dungeon.floor_containing(room);
        let rng_for =
            |stage| StageRng::new(&dungeon.seed, stage, room.number.into(), room.restocks);
        let mut work = RoomInProgress {
            dungeon,
            floor,
            room: room.clone(),
            furnisher: Furnisher::new(context.content, dungeon, floor, room, rng_for("furniture")),
        };
        if context.options.is_single_room() {
            furnish::reserve_landing(&mut work.furnisher, floor);
        }
        let rng = &mut rng_for("monsters");
        let pattern = rng.pick(&context.content.patterns.enemies);
        let mut formation = Formation::new(pattern);
        let Refight { allegiance, grade } = fight;
        let encounter = self.begin_encounter(&mut work, allegiance, grade, &mut formation, rng);
        encounter.stand_small_creatures(&mut work, &mut formation);
        tactics::deploy(context, &mut work, room.monsters.len(), pattern, rng);

        let mut room = work.room;
        if !room.monsters.is_empty() {
            self.add_activity(dungeon, floor, &mut room, encounter.stray_pack, rng);
        }
        tactics::write_plan(context, dungeon, &mut room, &mut self.usage, rng);
        room
    }

    /// Adds the treasure that a room's role calls for, ahead of any keys that it has, and gives all of
    /// them a place in the room.
    fn add_treasure(&mut self, room: &mut Room, role: &Role, rng: &mut StageRng) {
        if let Some(size) = role.treasure_size {
            let mut items = treasure::roll_items(self.context, size, &mut self.usage, rng);
            items.append(&mut room.treasure);
            room.treasure = items;
        }
        treasure::stow(self.context, room, rng);
    }
}

/// Returns the sentences that a room's read-aloud text must include: those for the story's things and
/// clues in it, for its oddity, and for any trace that the story has left there.
fn feature_sentences<'s>(dungeon: &'s Dungeon, room: &'s Room, role: &Role<'s>) -> Vec<&'s str> {
    let mut sentences = Vec::new();
    for glimpse in dungeon.story().glimpses_in(room.number) {
        sentences.push(glimpse.sight.as_str());
    }
    // An oddity that is a person might leave, and so is not part of the room's own text.
    if let Some(oddity) = &room.oddity
        && !oddity.person
    {
        sentences.push(oddity.glimpse.sight.as_str());
    }
    sentences.extend(role.trace);
    sentences
}

/// Writes into a warren's room which pattern its floor traps, wall traps and enemies each follow. They
/// are numbered from 1, and 0 means that it has none. A room of another layout is left as it is.
fn record_patterns(room: &mut Room, traps: TrapPatterns, enemy_pattern: usize) {
    let Some(values) = room.debug.as_mut().and_then(|slot| slot.values.as_mut()) else {
        return;
    };
    let has_trap_on = |mount| room.traps.iter().any(|trap| trap.mount == mount);
    let value = |is_present: bool, pattern: usize| if is_present { pattern as u8 + 1 } else { 0 };
    values[1] = value(has_trap_on(Mount::Floor), traps.floor);
    values[2] = value(has_trap_on(Mount::Wall), traps.wall);
    values[3] = value(!room.monsters.is_empty(), enemy_pattern);
}
