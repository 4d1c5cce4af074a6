//! Works out what `/restock room:all party-level:` does: it fits a whole dungeon to another level.
//!
//! The plan, the furniture, the story and the GM's own words, creatures and treasure stay. Fights and
//! loot are rolled again, and traps, DCs and sums of gold are scaled.

use itertools::Itertools;

use super::editor::{Change, EditResult};
use super::rescale::Rescale;
use crate::content::{ConsequenceKind, Content, Leader};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::describe::usage::Usage;
use crate::generate::furnish::{self, Furnisher};
use crate::generate::mechanisms::beast_to_cage;
use crate::generate::options::factions;
use crate::generate::stock::{Stocker, encounters, traps, treasure, wandering};
use crate::generate::story::roles::{Allegiance, TreasureSize};
use crate::generate::{describe, stock};
use crate::model::dungeon::{
    BadEdit, Consequence, Dungeon, Edit, Floor, Person, Referent, Room, RoomNumber, TextField, Trap,
};
use crate::model::money::Money;
use crate::model::rules::{Grade, Party};
use crate::util::geometry::Rect;

/// Loot that is worth more than this many times the party's usual sum was a cache, not mere pickings.
const MOST_MULTIPLE_FOR_PICKINGS: u64 = 3;
/// The starts of the names of the texts that hold no figure of the generator's, or are the GM's own.
const UNSCALED_TEXTS: [&str; 6] = [
    "name",
    TextField::ROOM_NAME,
    TextField::ROOM_DESCRIPTION,
    "room.notes",
    "side.name",
    "treasure.",
];

/// Returns the change that fits a dungeon to a party of another `level`. It is refused if that is its
/// level already, or if even the weakest of its faction would overwhelm such a party.
pub fn relevel(content: &Content, before: &Dungeon, level: u8) -> EditResult {
    if level == before.options.party_level {
        return Err(BadEdit::AlreadyForLevel(level));
    }
    let size = before.options.party_size;
    refit(content, before, Party { level, size })
}

/// Returns the change that fits a dungeon to another `party`, of any level and size. It is refused if
/// even the weakest of its faction would overwhelm that party.
pub fn refit(content: &Content, before: &Dungeon, party: Party) -> EditResult {
    let level = party.level;
    let mut options = before.options.clone();
    options.party_level = level;
    options.party_size = party.size;
    let mut dungeon = Dungeon {
        options: options.clone(),
        ..before.clone()
    };
    // The context borrows a dungeon's options and seed, so it gets a copy that does not change.
    let head = dungeon.without_floors();
    let content = content.for_options(&options);
    let context = GeneratorContext::of(&content, &head);
    if !factions::is_playable(&content, context.faction, &options) {
        return Err(BadEdit::FactionTooStrong {
            faction: context.faction.name.clone(),
            level,
            lowest: factions::lowest_playable_level(&content, context.faction, &options),
        });
    }

    let rescale = Rescale {
        from: before.options.party(),
        to: options.party(),
    };
    rescale_story(rescale, &mut dungeon);
    let mut usage = Usage::default();
    for floor in &mut dungeon.floors {
        rescale_floor(context, rescale, floor, &mut usage);
    }
    recast_people(context, &mut dungeon);
    recast_fights(context, before, &mut dungeon);
    recast_caged_beasts(context, before, &mut dungeon);
    if !dungeon.wandering.is_empty() {
        dungeon.wandering = wandering::table(context, &dungeon);
    }
    dungeon.assign_ids();
    content.lend_to(&mut dungeon);
    content.regrade(&mut dungeon);
    Ok(Change {
        report: report(context, &dungeon),
        edit: Edit::between(before, &dungeon, None),
    })
}

/// Scales the reward, and the figures in the texts and data of the story and the oddities.
fn rescale_story(rescale: Rescale, dungeon: &mut Dungeon) {
    for TextField { field, text } in dungeon.texts_mut() {
        if !UNSCALED_TEXTS.iter().any(|start| field.starts_with(start)) {
            rescale.text(text);
        }
    }
    let oddities = dungeon.rooms_mut().filter_map(|room| room.oddity.as_mut());
    for puzzle in oddities.filter_map(|oddity| oddity.puzzle.as_mut()) {
        rescale.data(&mut puzzle.penalty);
        puzzle.prize = rescale.money(puzzle.prize);
    }
    let Some(story) = &mut dungeon.story else {
        return;
    };
    story.reward = rescale.money(story.reward);
    story.fee = rescale.money(story.fee);
    for fact in &mut story.facts {
        rescale.data(&mut fact.teaches);
    }
    for mechanism in &mut story.mechanisms {
        rescale.data(&mut mechanism.study);
        rescale.data(&mut mechanism.does);
        let changes = mechanism.changes.iter_mut();
        for consequence in changes.flat_map(|change| &mut change.consequences) {
            match consequence {
                Consequence::Terrain(terrain) => rescale.data(terrain),
                Consequence::Bar { dc, .. } => *dc = rescale.to.tier().door_dc,
                _ => {}
            }
        }
    }
}

/// Scales a floor's doors, terrain and traps, and rolls its loot again.
fn rescale_floor<'a>(
    context: GeneratorContext<'a>,
    rescale: Rescale,
    floor: &mut Floor,
    usage: &mut Usage<'a>,
) {
    for door in &mut floor.doors {
        if door.dc == Some(rescale.from.tier().door_dc) {
            door.dc = context.door_dc(door.kind).or(door.dc);
        }
    }
    for terrain in &mut floor.terrain {
        rescale.data(terrain);
    }
    for passage in &mut floor.passages {
        let rng = &mut StageRng::new(context.seed, "relevel passage", passage.id, 0);
        rescale_traps(context, rescale.from, &mut passage.traps, rng);
    }
    for room in &mut floor.rooms {
        let rng = &mut StageRng::new(context.seed, "relevel", room.number.into(), room.restocks);
        rescale_traps(context, rescale.from, &mut room.traps, rng);
        reroll_loot(context, rescale.from, room, usage, rng);
    }
}

/// Gives traps the figures for the new party. A kind that is too deadly for it is swapped for another.
/// A trap whose effect is not as it was made for the `old_party` is somebody's own work, and stays.
fn rescale_traps(
    context: GeneratorContext,
    old_party: Party,
    all: &mut [Trap],
    rng: &mut StageRng,
) {
    // Every trap of one kind in a room gets the same stand-in, as each starts from the same rolls.
    let salt = rng.bits();
    for trap in all {
        let mut kinds = context.content.traps.iter();
        let Some(mut kind) = kinds.find(|kind| kind.name == trap.name) else {
            continue;
        };
        if kind.words_at(old_party.tier(), &kind.effect) != trap.effect {
            continue;
        }
        if kind.from_level > context.party().level && kind.from_level <= old_party.level {
            let rng = &mut StageRng::new(context.seed, &kind.name, salt, 0);
            kind = traps::choose(context, trap.mount, &mut Usage::default(), rng);
        }
        *trap = Trap {
            id: trap.id,
            ..kind.set(trap.at, context.party())
        };
    }
}

/// Replaces the loot that was rolled for a room with as much for the new party, in the same place.
fn reroll_loot<'a>(
    context: GeneratorContext<'a>,
    old_party: Party,
    room: &mut Room,
    usage: &mut Usage<'a>,
    rng: &mut StageRng,
) {
    for treasure in &mut room.treasure {
        if treasure.find == Some(old_party.tier().check_to_find_treasure()) {
            treasure.find = Some(context.party().tier().check_to_find_treasure());
        }
    }
    let all_treasure = &mut room.treasure;
    let old_loot = all_treasure.extract_if(.., |treasure| !treasure.outlasts_restock());
    let old_loot = old_loot.collect_vec();
    let Some(first) = old_loot.first() else {
        return;
    };
    let worth: Money = old_loot.iter().map(|treasure| treasure.worth).sum();
    let usual_sum = Money::from_gold(old_party.base_treasure_gp());
    let size = if room.leader().is_some() {
        TreasureSize::Hoard
    } else if worth > usual_sum.times(MOST_MULTIPLE_FOR_PICKINGS) {
        TreasureSize::Cache
    } else {
        TreasureSize::Pickings
    };
    let mut loot = treasure::roll_items(context, size, usage, rng);
    for treasure in &mut loot {
        treasure.place.clone_from(&first.place);
        treasure.stash.clone_from(&first.stash);
        treasure.find = first.find;
    }
    room.treasure.splice(0..0, loot);
}

/// Gives each of the story's people the stat block that suits the new party, with the leader first, so
/// that the others stay weaker. A person whom the story's template does not know keeps theirs.
fn recast_people(context: GeneratorContext, dungeon: &mut Dungeon) {
    let Some(goal) = dungeon.room(dungeon.goal) else {
        return;
    };
    if goal.leader().is_some() {
        recast_leader(context, goal.bounds(), dungeon);
    }
    let ceiling = encounters::ceiling(context.content, dungeon);
    let people = dungeon.story().people.iter();
    for id in people.map(|person| person.id.clone()).collect_vec() {
        let part = context
            .story_template
            .and_then(|template| template.people.get(&id));
        let stat_block = match part {
            _ if id == Person::LEADER => None,
            Some(part) => encounters::block_for(context, &part.stat_blocks, ceiling),
            None if id.starts_with("lieutenant") => encounters::lieutenant(context, ceiling),
            None => None,
        };
        if let Some(stat_block) = stat_block {
            give_stat_block(dungeon, &id, stat_block);
        }
    }
}

/// Gives the leader the stat block that suits the new party. `goal` is the bounds of its room.
///
/// A story that describes its own leader, as a hunt does its quarry, keeps to its own stat blocks, even
/// if the weakest of them is too strong.
fn recast_leader(context: GeneratorContext, goal: Rect, dungeon: &mut Dungeon) {
    if context.options.wishes.monster.is_none()
        && let Some(template) = context.story_template
        && let Some(weakest) = template.people[Person::LEADER].stat_blocks.first()
    {
        let suitable = context.content.own_leader(template, context.options);
        give_stat_block(dungeon, Person::LEADER, suitable.unwrap_or(weakest));
        return;
    }
    let leader = encounters::leader(context, goal, &mut context.rng("relevel", 0));
    retitle_leader(context, dungeon, &leader);
    give_stat_block(dungeon, Person::LEADER, &leader.stat_block);
}

/// Gives the leader a new title, if the one that it has came with its old stat block.
fn retitle_leader(context: GeneratorContext, dungeon: &mut Dungeon, new_leader: &Leader) {
    let title = new_leader.title.as_str();
    let is_factions = |old: &str| {
        context
            .faction
            .leaders
            .iter()
            .any(|leader| leader.title == old)
    };
    if let Some(inhabitants) = &mut dungeon.inhabitants
        && is_factions(&inhabitants.title)
    {
        inhabitants.title = title.to_owned();
    }
    let people = dungeon.story.iter_mut().flat_map(|story| &mut story.people);
    for person in people.filter(|person| person.id == Person::LEADER) {
        if is_factions(&person.role) {
            person.role = title.into();
        }
    }
}

/// Gives a stat block to the person with this id, and to the monster that they are, if any.
fn give_stat_block(dungeon: &mut Dungeon, id: &str, stat_block: &str) {
    let people = dungeon.story.iter_mut().flat_map(|story| &mut story.people);
    for person in people.filter(|person| person.id == id) {
        person.stat_block = Some(stat_block.to_owned());
    }
    for monster in dungeon.rooms_mut().flat_map(|room| &mut room.monsters) {
        if monster.person.as_deref() == Some(id) {
            monster.stat_block = stat_block.to_owned();
        }
    }
}

/// Chooses new creatures for each fight that the generator made, of the same side and grade. The
/// story's people and the GM's own creatures stay, and count towards the fight.
fn recast_fights(context: GeneratorContext, before: &Dungeon, dungeon: &mut Dungeon) {
    let mut stocker = Stocker::new(context);
    for old_room in before.rooms().collect_vec().into_iter().rev() {
        let Some(first) = old_room.monsters.iter().find(|monster| !monster.is_added) else {
            continue;
        };
        let number = old_room.number;
        let allegiance = match before.story().side_in(number) {
            _ if first.stray => Allegiance::Strays,
            None | Some(0) => Allegiance::Leaders,
            Some(_) => Allegiance::Rivals,
        };
        let grade = if old_room.leader().is_some() {
            context.options.goal_grade()
        } else {
            old_room
                .encounter
                .unwrap_or_default()
                .min(context.options.difficulty)
        };

        let mut room = dungeon.room(number).expect("no room is removed").clone();
        room.monsters
            .retain(|monster| monster.is_named() || monster.is_added);
        describe::silence(context, &mut room);
        make_space_for_people(context, before, dungeon, &mut room);
        let fight = stock::Refight { allegiance, grade };
        let room = stocker.refight(dungeon, &room, fight);
        *dungeon.room_mut(number).expect("no room is removed") = room;
    }
    silence_calls_to_empty_rooms(context, dungeon);
}

/// Gives each mechanism that lets a beast loose the one that suits the new party, or else the weakest that
/// its kind has. The GM's text on it then names that one.
fn recast_caged_beasts(context: GeneratorContext, before: &Dungeon, dungeon: &mut Dungeon) {
    let stories = dungeon.story.iter_mut();
    for mechanism in stories.flat_map(|story| &mut story.mechanisms) {
        let beasts = beasts_of_kind(context.content, &mechanism.kind);
        let weakest = beasts.iter().find(|name| context.content.ban.allows(name));
        for change in &mut mechanism.changes {
            let room = before.room(change.room);
            let suitable = room.and_then(|room| beast_to_cage(context, beasts, room));
            let Some(new_name) = suitable.or(weakest) else {
                continue;
            };
            for consequence in &mut change.consequences {
                if let Consequence::Release(beast) = consequence {
                    let old_name = std::mem::replace(&mut beast.stat_block, new_name.clone());
                    beast.role = None;
                    let text = &mut mechanism.text;
                    text.rewrite_between_names(|words| words.replace(&old_name, new_name));
                }
            }
        }
    }
}

/// Returns the stat blocks that a kind of mechanism may let loose, weakest first. Most kinds have none.
fn beasts_of_kind<'c>(content: &'c Content, kind_id: &str) -> &'c [String] {
    let kind = content.mechanisms.get(kind_id);
    for consequence in kind.into_iter().flat_map(|kind| &kind.there.consequences) {
        if let ConsequenceKind::Release(beasts) = consequence {
            return beasts;
        }
    }
    &[]
}

/// Finds a new place for each person in a room whose new stat block is larger than they were `before`.
fn make_space_for_people(
    context: GeneratorContext,
    before: &Dungeon,
    dungeon: &Dungeon,
    room: &mut Room,
) {
    let content = context.content;
    let old_monsters = &before.room(room.number).expect("no room is added").monsters;
    for index in 0..room.monsters.len() {
        let width = content.space_of(dungeon, &room.monsters[index]).w;
        let old = old_monsters
            .iter()
            .find(|old| old.id == room.monsters[index].id);
        if old.is_some_and(|old| content.space_of(before, old).w >= width) {
            continue;
        }
        let mut monster = room.monsters.remove(index);
        monster.role = None;
        let floor = dungeon.floor_containing(room);
        let rng = StageRng::new(context.seed, "relevel", room.number.into(), 0);
        let mut furnisher = Furnisher::new(content, dungeon, floor, room, rng);
        if let Some(at) = furnish::stand_near(&mut furnisher, width, Some(monster.at)) {
            monster.at = at;
        } else {
            monster.at = furnish::enthrone(&mut furnisher, width);
        }
        room.monsters.insert(index, monster);
    }
}

/// Takes away the activity of creatures who would call for help from a room that has been left empty.
fn silence_calls_to_empty_rooms(context: GeneratorContext, dungeon: &mut Dungeon) {
    let empty_rooms = dungeon.rooms().filter(|room| room.monsters.is_empty());
    let empty: Vec<RoomNumber> = empty_rooms.map(|room| room.number).collect();
    for room in dungeon.rooms_mut() {
        let mut references = room.refers_to.iter();
        if references.any(|to| to.to == Referent::Monsters && empty.contains(&to.room)) {
            describe::silence(context, room);
        }
    }
}

/// Returns sentences that say what was done, and whether the leader's fight is as hard as it should be.
fn report(context: GeneratorContext, dungeon: &Dungeon) -> String {
    let level = context.party().level;
    let mut report = format!(
        "{} is now for level {level}, with new fights and loot, and its traps, DCs and reward \
         scaled. The map, the story and your own words, creatures and treasure are as they were. \
         Rooms that a party had cleared are full again.",
        dungeon.name
    );
    let Some(goal) = dungeon.room(dungeon.goal) else {
        return report;
    };
    let xp = context.content.xp_of(dungeon, &goal.monsters);
    let grade: Option<Grade> = context.party().grade_of(xp);
    if grade != Some(context.options.goal_grade()) {
        let [lowest, highest] = context.faction.levels;
        report += &format!(
            " The fight in room {} is {} ({xp} XP), as {} suits levels {lowest} to {highest}. \
             /add and /remove can mend that.",
            goal.number,
            context.party().grade_in_words(xp),
            context.faction.name,
        );
    }
    report
}
