//! Decides what a room's creatures are doing when the party arrives.

use super::Stocker;
use crate::content::{Activity, Pack};
use crate::generate::context::GeneratorContext;
use crate::generate::context::graph::Graph;
use crate::generate::context::rng::StageRng;
use crate::generate::describe;
use crate::model::dungeon::{
    Dungeon, Floor, Monster, Reference, Referent, Room, RoomNumber, Story, Text,
};

/// How often, in percent, the leader's followers are busy with the story, while it still has something
/// new for them to do.
const BUSY_WITH_STORY_CHANCE: u32 = 80;
/// Creatures can call for help from a room that is up to this many passages away.
const STEPS_WITHIN_EARSHOT: u32 = 2;
/// The placeholder in an activity for the room to which its creatures run or shout for help.
const HELP_PLACEHOLDER: &str = "{help}";

impl<'a> Stocker<'a> {
    /// Writes down what a room's creatures are doing, and returns a clause about its sound or smell for
    /// the read-aloud text, if it has one. `stray_pack` is what they are if they follow nobody.
    ///
    /// It does nothing if a named person or an overheard clue already says what goes on in the room.
    pub(super) fn add_activity(
        &mut self,
        dungeon: &Dungeon,
        floor: &Floor,
        room: &mut Room,
        stray_pack: Option<&'a Pack>,
        rng: &mut StageRng,
    ) -> Option<&'a str> {
        let context = self.context;
        if room.monsters.iter().any(Monster::is_named)
            || dungeon.story().has_overheard_clue_in(room.number)
        {
            return None;
        }
        let help = nearest_friends(dungeon, floor, room.number);
        if let Some(pack) = stray_pack {
            let mut lines: Vec<&String> = context.lines(&pack.doing).collect();
            lines.retain(|line| pack.lurks_while(line) || !are_all_hidden(room));
            let template = self.usage.fresh(rng, lines);
            write_activity(context, dungeon, room, template, help);
            set_lurking(room, pack.lurks_while(template));
            return None;
        }
        let activity = self.choose_activity(dungeon, room, help.is_some(), rng)?;
        write_activity(context, dungeon, room, &activity.doing.text, help);
        set_lurking(room, activity.lurks);
        // Those who lie in ambush are not also asleep, or at their dinner.
        if !activity.lurks && room.monsters.iter().any(|monster| monster.lurks) {
            let mut words = Text::from("In sight: ");
            words.push(&room.activity);
            room.activity = words;
        }
        activity.cue.as_deref()
    }

    /// Draws an activity that suits a room's creatures, or returns `None` if none does. The rival's side
    /// always has one of the story's. The leader's side usually does, and otherwise has the faction's.
    fn choose_activity(
        &mut self,
        dungeon: &Dungeon,
        room: &Room,
        has_help_nearby: bool,
        rng: &mut StageRng,
    ) -> Option<&'a Activity> {
        let context = self.context;
        let suits = |activity: &&Activity| suits_room(context, activity, room, has_help_nearby);
        let doings = context.story_template.map(|template| &template.doings);
        let mut candidates: Vec<&Activity> = Vec::new();
        if side_of(dungeon, room.number) == Story::LEADERS_SIDE {
            if let Some(doings) = doings {
                candidates.extend(doings.leader.iter().filter(suits));
                candidates.retain(|activity| self.usage.is_fresh(&activity.doing.text));
            }
            if candidates.is_empty() || !rng.percent(BUSY_WITH_STORY_CHANCE) {
                candidates = context.faction.activities.iter().filter(suits).collect();
            }
        } else if let Some(doings) = doings {
            // The faction's own lines speak of serving the leader, which the rival's side does not.
            let side = side_of(dungeon, room.number);
            candidates.extend(doings.of_side(side).iter().filter(suits));
        }
        self.usage
            .freshest(rng, candidates, |activity| &activity.doing.text)
    }
}

/// Hides all of a room's creatures if their activity `lurks`. Otherwise each stays as it is.
fn set_lurking(room: &mut Room, lurks: bool) {
    for monster in &mut room.monsters {
        monster.lurks |= lurks;
    }
}

fn are_all_hidden(room: &Room) -> bool {
    room.monsters.iter().all(|monster| monster.lurks)
}

/// Returns the index of the story's side that holds a room. Any other room counts as the leader's.
fn side_of(dungeon: &Dungeon, room: RoomNumber) -> usize {
    dungeon.story().side_in(room).unwrap_or(Story::LEADERS_SIDE)
}

/// Returns the nearest other room within earshot that has creatures of the same side as this one's, or
/// `None` if no such room has been stocked yet.
fn nearest_friends(dungeon: &Dungeon, floor: &Floor, room: RoomNumber) -> Option<RoomNumber> {
    let side = side_of(dungeon, room);
    for visit in Graph::of(floor).walk(floor.index_of(room)) {
        let other = &floor.rooms[visit.room];
        let is_within_earshot = (1..=STEPS_WITHIN_EARSHOT).contains(&visit.steps);
        let has_followers = other.monsters.iter().any(|monster| !monster.stray);
        if is_within_earshot && has_followers && side_of(dungeon, other.number) == side {
            return Some(other.number);
        }
    }
    None
}

/// Returns whether an activity makes sense in a room: enough of its creatures are able to do it, it
/// suits the room's function and the dungeon's tone, and any help that it calls on is really there.
fn suits_room(
    context: GeneratorContext,
    activity: &Activity,
    room: &Room,
    has_help_nearby: bool,
) -> bool {
    let is_able = |monster: &&Monster| {
        let can_take_part = activity.lurks || !monster.lurks;
        can_take_part
            && context
                .content
                .is_able(&monster.stat_block, &activity.needs)
    };
    // A single room has no leader for its creatures to speak of.
    if context.options.is_single_room() && activity.doing.text.contains("{leader}") {
        return false;
    }
    let creatures_needed = if activity.group { 2 } else { 1 };
    let suits_function =
        activity.functions.is_empty() || activity.functions.contains(&room.function);
    suits_function
        && activity.doing.suits(context.tone())
        && room.monsters.iter().filter(is_able).count() >= creatures_needed
        && (has_help_nearby || !activity.doing.text.contains(HELP_PLACEHOLDER))
}

/// Fills in the `template` of an activity, and stores it in the room. If it names the room to which the
/// creatures go for `help`, that is recorded, so that restocking that room leaves its creatures there.
fn write_activity(
    context: GeneratorContext,
    dungeon: &Dungeon,
    room: &mut Room,
    template: &str,
    help: Option<RoomNumber>,
) {
    room.activity = Text::fill(template, |placeholder| {
        let value = describe::placeholder_value(context, dungeon, placeholder);
        value.or_else(|| Some(format!("room {}", help?).into()))
    });
    if let Some(help) = help
        && template.contains(HELP_PLACEHOLDER)
    {
        room.refers_to.push(Reference {
            room: help,
            to: Referent::Monsters,
        });
    }
}
