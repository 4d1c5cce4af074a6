//! Works out what `/restock` does: it rolls new contents for one room of a finished dungeon.

use crate::content::{Content, Function, Theme};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::stock::Stocker;
use crate::generate::story::roles::{self, Allegiance, Role, TreasureSize};
use crate::generate::{describe, functions, single_room};
use crate::model::dungeon::{BadEdit, Dungeon, Edit, Monster, Mount, Referent, Room, Treasure};
use crate::util::choices::choices;
use crate::util::geometry::Square;

/// The chance in percent that a room which is not a treasury or the like gets a little treasure.
const CHANCE_OF_PICKINGS: u32 = 45;
/// How much more likely a function is to be chosen for each point by which it fits a room's size.
const WEIGHT_PER_FIT: u32 = 9;

choices! {
    /// The one part of a room that a restock is to change.
    RestockPart { #[default] Monsters, Treasure, Traps, Furniture }
}

/// The main thing that the party will meet in a restocked room.
#[derive(Clone, Copy)]
enum Happening {
    Troops,
    Strays,
    Trap,
    Oddity,
}

/// Each happening with its weight. A GM who restocks wants something to happen, so the room is
/// never left quiet.
const HAPPENINGS: [(Happening, u32); 4] = [
    (Happening::Troops, 3),
    (Happening::Strays, 2),
    (Happening::Trap, 2),
    (Happening::Oddity, 3),
];

/// Returns the edit that replaces what is in the room `before`, or `only` one part of it. The room
/// gets a new `function` if one is given.
///
/// Its shape, its keys, the GM's own treasure and its part in the story stay, and so does whatever
/// another room's text speaks of. The same restock of the same room always gives the same result.
pub fn restock<'a>(
    content: &'a Content,
    dungeon: &'a Dungeon,
    before: &'a Room,
    function: Option<&'a Function>,
    only: Option<RestockPart>,
) -> Result<Edit, BadEdit> {
    let content = content.for_options(&dungeon.options);
    let context = GeneratorContext::of(&content, dungeon);
    let restocks = before.restocks.wrapping_add(1);
    let mut rng = StageRng::new(&dungeon.seed, "restock", before.number.into(), restocks);
    let function = match function {
        Some(function) => function,
        None => own_or_random_function(context.theme, before, &mut rng),
    };

    let is_new_function = function.id != before.function;
    let had_known_function = context.theme.function(&before.function).is_some();
    let keeps_furniture = only.is_some_and(|part| part != RestockPart::Furniture);
    if is_new_function && had_known_function && keeps_furniture {
        return Err(BadEdit::NewFunctionNeedsFurniture);
    }

    let room = Room {
        function: function.id.clone(),
        restocks,
        ..before.clone()
    };
    let mut restocker = Restocker {
        context,
        dungeon,
        room,
        rng,
    };
    let role = match only {
        Some(part) => restocker.clear_part(part),
        None => restocker.clear_all(function),
    };
    let mut after = restocker.stock(&role);
    if is_new_function && after.set_piece.is_none() {
        after.name =
            describe::room_name(dungeon, function, context.theme, &mut restocker.rng).into();
    }
    Ok(Edit::Restock(Box::new(after)))
}

/// Returns a room's own function. If an imported file gave it one that the theme lacks, it returns
/// a random one instead, favouring those that suit the room's size.
fn own_or_random_function<'a>(theme: &'a Theme, room: &Room, rng: &mut StageRng) -> &'a Function {
    if let Some(function) = theme.function(&room.function) {
        return function;
    }
    let mut candidates = Vec::new();
    for function in &theme.functions {
        let fit = functions::size_fit(function, room.squares.len());
        candidates.push((function, function.weight * (1 + WEIGHT_PER_FIT * fit)));
    }
    rng.weighted(candidates).unwrap_or(&theme.functions[0])
}

/// One restock in progress. It first clears the room and decides on a [`Role`], which says what the
/// room should get. The generator then stocks the room for that role.
struct Restocker<'a> {
    context: GeneratorContext<'a>,
    dungeon: &'a Dungeon,
    /// The working copy of the room.
    room: Room,
    rng: StageRng,
}

impl<'a> Restocker<'a> {
    /// Takes one part out of the room, and returns the role that gives it a new one and nothing
    /// else.
    fn clear_part(&mut self, part: RestockPart) -> Role<'a> {
        let mut role = Role {
            is_furnished: part != RestockPart::Furniture,
            ..Role::default()
        };
        let has_leader = self.room.leader().is_some();
        match part {
            RestockPart::Monsters => {
                self.room.monsters.retain(Monster::is_named);
                describe::silence(self.context, &mut self.room);
                let grade = self.context.options.difficulty;
                role.fight = if has_leader {
                    Some((Allegiance::Leaders, grade.harder()))
                } else {
                    Some((self.choose_allegiance(), grade))
                };
            }
            RestockPart::Treasure => {
                self.room.treasure.retain(Treasure::outlasts_restock);
                role.treasure_size = if has_leader {
                    Some(TreasureSize::Hoard)
                } else if self.context.is_worth_guarding(&self.room) {
                    Some(TreasureSize::Cache)
                } else {
                    Some(TreasureSize::Pickings)
                };
            }
            RestockPart::Traps => {
                clear_traps(&mut self.room);
                role.traps = roles::trap_mounts(self.context.options.layout, &mut self.rng);
            }
            RestockPart::Furniture => clear_furniture(&mut self.room),
        }
        role
    }

    /// Returns whom the room's new monsters follow: the side that holds the room. If none does,
    /// they are usually the leader's, and sometimes strays.
    fn choose_allegiance(&mut self) -> Allegiance {
        if let Some(holder) = self.holder() {
            return holder;
        }
        match self.rng.weighted(HAPPENINGS) {
            Some(Happening::Strays) => Allegiance::Strays,
            _ => Allegiance::Leaders,
        }
    }

    /// Returns the side of the story that holds the room, if either does.
    fn holder(&self) -> Option<Allegiance> {
        match self.dungeon.story().side_in(self.room.number)? {
            0 => Some(Allegiance::Leaders),
            _ => Some(Allegiance::Rivals),
        }
    }

    /// Empties the room of all but what the story and other rooms' texts depend on, and returns a
    /// newly rolled role that fills in the rest.
    fn clear_all(&mut self, function: &Function) -> Role<'a> {
        let number = self.room.number;
        let mut kept: Vec<Referent> = self.dungeon.references_to(number).collect();
        if self.dungeon.story().has_overheard_clue_in(number) {
            kept.push(Referent::Monsters);
        }
        // A ruin's test has no other half that refers to it, but the story's clues lead to it.
        if self
            .room
            .oddity
            .as_ref()
            .is_some_and(|oddity| oddity.puzzle.is_some())
        {
            kept.push(Referent::Oddity);
        }
        let needs_guard = self.guards_what_is_sought();
        clear_all_but(&mut self.room, &kept);

        let mut role = self.roll_role(function);
        role.needs_guard = needs_guard;
        for referent in kept {
            match referent {
                Referent::Monsters => role.fight = None,
                Referent::Oddity => role.oddity = false,
                Referent::Traps => role.traps.clear(),
                Referent::Treasure => role.treasure_size = None,
            }
        }
        role
    }

    /// Returns whether the room has creatures or a trap, and holds a captive or one of the story's things.
    fn guards_what_is_sought(&self) -> bool {
        let story = self.dungeon.story();
        let number = self.room.number;
        let has_captive = story
            .people_in(number)
            .any(|person| person.id == story.objective);
        let has_thing = story.things_in(number).any(|thing| thing.keeper.is_none());
        let is_guarded = !self.room.monsters.is_empty() || !self.room.traps.is_empty();
        is_guarded && (has_captive || has_thing)
    }

    /// Returns whether the room is on a race's long way alone, which the story's clues call safe.
    fn is_said_to_be_safe(&self) -> bool {
        let number = self.room.number;
        let race = self.dungeon.story().race.as_ref();
        race.is_some_and(|race| {
            race.long_way.contains(&number) && !race.short_way.contains(&number)
        })
    }

    /// Rolls what the room should get: a fight, a trap or an oddity, and perhaps treasure. The
    /// leader's room keeps its part, and a room that a side holds always gets that side's monsters.
    /// A dungeon's only room always gets a fight.
    fn roll_role(&mut self, function: &Function) -> Role<'a> {
        let grade = self.context.options.difficulty;
        if self.room.leader().is_some() {
            return Role::court(grade);
        }
        if self.context.options.is_single_room() {
            return single_room::roll_role(self.context, function, &mut self.rng);
        }
        // Both are always rolled, so that the later rolls do not depend on which of them were
        // needed.
        let has_pickings = self.rng.percent(CHANCE_OF_PICKINGS);
        let happening = self.rng.weighted(HAPPENINGS);

        let mut role = Role::default();
        if function.guarded {
            role.treasure_size = Some(TreasureSize::Cache);
        } else if has_pickings {
            role.treasure_size = Some(TreasureSize::Pickings);
        }
        if let Some(holder) = self.holder() {
            role.fight = Some((holder, grade));
            return role;
        }
        if self.is_said_to_be_safe() {
            role.oddity = true;
            return role;
        }
        match happening {
            Some(Happening::Troops) => role.fight = Some((Allegiance::Leaders, grade)),
            Some(Happening::Strays) => role.fight = Some((Allegiance::Strays, grade)),
            Some(Happening::Trap) => {
                role.traps = roles::trap_mounts(self.context.options.layout, &mut self.rng);
                // A trap always has something to guard.
                role.treasure_size.get_or_insert(TreasureSize::Pickings);
            }
            Some(Happening::Oddity) | None => role.oddity = true,
        }
        role
    }

    /// Returns the cleared room with what its role calls for put into it. The monsters' activities,
    /// the traps and the oddities that the dungeon has already are avoided.
    fn stock(&self, role: &Role) -> Room {
        let mut stocker = Stocker::new(self.context);
        stocker.note_traps(self.dungeon);
        for room in self.dungeon.rooms() {
            stocker.usage.note(&room.activity);
            if let Some(oddity) = &room.oddity {
                stocker.usage.note(&oddity.name);
            }
        }
        stocker.stock(self.dungeon, &self.room, role)
    }
}

/// Removes a room's traps. Treasure that was kept in a trapped piece of furniture loses its place,
/// so that it will be given a new one.
fn clear_traps(room: &mut Room) {
    room.traps.clear();
    for treasure in &mut room.treasure {
        if treasure.is_in_trapped_furniture() {
            treasure.take_from_place();
        }
    }
}

/// Removes a room's furniture, except what is built in, is trapped, or stands for the oddity. All
/// the treasure loses its place, so that it will be put among the new furniture.
fn clear_furniture(room: &mut Room) {
    let mut needed: Vec<Square> = room.oddity.iter().filter_map(|oddity| oddity.at).collect();
    for trap in &room.traps {
        if trap.mount == Mount::Object {
            needed.push(trap.at);
        }
    }
    room.furniture
        .retain(|piece| piece.built_in || needed.contains(&piece.at));
    for treasure in &mut room.treasure {
        treasure.take_from_place();
    }
}

/// Removes a room's furniture, monsters, traps, loot and oddity, except the kinds that are `kept`.
/// Built-in furniture, the story's people, keys, handouts and the GM's treasure always stay.
fn clear_all_but(room: &mut Room, kept: &[Referent]) {
    room.furniture.retain(|piece| piece.built_in);
    // A reference stays only with the text that makes it. Monsters speak of other monsters, and
    // half a puzzle of its other half. The rest come from oddities that no other room depends on.
    room.refers_to.retain(|reference| {
        matches!(reference.to, Referent::Monsters | Referent::Oddity)
            && kept.contains(&reference.to)
    });
    if !kept.contains(&Referent::Oddity) {
        room.oddity = None;
    }
    if !kept.contains(&Referent::Monsters) {
        room.monsters.retain(Monster::is_named);
        // A leader with no story has nothing else to say what it is doing.
        if room.leader().is_none() {
            room.activity.clear();
        }
    }
    if !kept.contains(&Referent::Traps) {
        room.traps.clear();
    }
    if !kept.contains(&Referent::Treasure) {
        room.treasure.retain(Treasure::outlasts_restock);
    }
    for treasure in &mut room.treasure {
        treasure.take_from_place();
    }
}
