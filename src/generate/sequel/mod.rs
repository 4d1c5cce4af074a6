//! Turns a newly generated dungeon into the sequel of a finished one.
//!
//! Whoever comes back is added to the new story, and never cast in one of its own parts. Those parts
//! have their own pronouns, looks and pasts, which somebody else's would contradict.

mod prequel;
#[cfg(test)]
mod tests;

pub use self::prequel::Prequel;
use self::prequel::Returner;
use super::context::GeneratorContext;
use super::context::rng::StageRng;
use super::doors::graph_without;
use super::furnish::{self, Furnisher};
use crate::content::Content;
use crate::content::headcount::appearances;
use crate::model::dungeon::{
    DoorKind, Dungeon, Follows, Glimpse, MAX_HOOK, Monster, NameForm, Person, Room, RoomNumber,
    Subject, Text,
};
use crate::util::geometry::Square;
use crate::util::text;

/// The ids of those who come back. No written story uses them.
const FRIEND: &str = "old-friend";
const FOE: &str = "old-foe";
/// What is glimpsed of somebody whose own story had no word for them.
const USUAL_NOUN: &str = "figure";

/// Brings a prequel's survivors into a dungeon that has a story, and opens its job with what led to it.
pub fn continue_story(content: &Content, dungeon: &mut Dungeon, prequel: &Prequel) {
    if dungeon.story.is_none() {
        return;
    }
    rename_namesakes(content, dungeon, prequel);
    let mut returned = Vec::new();
    for returner in &prequel.returners {
        if bring_back(content, dungeon, prequel, returner) {
            returned.push(returner);
        }
    }

    let mut hook = opening(content, prequel, &returned);
    hook.push_str(" Now there is new work. ");
    hook.push(&dungeon.hook);
    if text::length(&hook) <= MAX_HOOK {
        dungeon.hook = hook;
    }
    if let Some(story) = &mut dungeon.story {
        story.follows = Some(Follows {
            name: prequel.name.clone(),
            ending: prequel.ending.text.clone(),
            people: returned.iter().map(|one| one.full_name()).collect(),
        });
    }
    dungeon.assign_ids();
}

/// Gives another name to each person of the new story who has one from the old, so that the dead
/// do not seem to walk. A leader whom the GM has named is left alone.
fn rename_namesakes(content: &Content, dungeon: &mut Dungeon, prequel: &Prequel) {
    let mut names = dungeon.story().names();
    let is_old = |name: &String| prequel.names.iter().any(|old| text::is_same(old, name));
    let mut spare_names = content
        .sequels
        .spare_names
        .iter()
        .filter(|spare| !is_old(spare));
    let wishes = &dungeon.options.wishes;
    let wished = [&wishes.leader, &wishes.objective];
    for name in &mut names {
        let is_wished = wished.iter().any(|wish| wish.as_ref() == Some(&name.full));
        if matches!(name.subject, Subject::Person(_))
            && !is_wished
            && (is_old(&name.full) || is_old(&name.short))
            && let Some(spare) = spare_names.next()
        {
            name.full = spare.clone();
            name.short = spare.clone();
        }
    }
    dungeon.rename_all(&names);
}

/// Returns the sentences that go before the new job: the chosen ending's own, if everybody whom
/// they name has come back, and otherwise some that suit any ending.
fn opening(content: &Content, prequel: &Prequel, returned: &[&Returner]) -> Text {
    if let Some(lead) = &prequel.lead
        && !lead.opening.is_empty()
        && let Some(opening) = with_new_ids(&lead.opening, returned)
    {
        return opening;
    }
    let texts = &content.sequels;
    let mut opening = Text::from(if prequel.ending.is_job_done {
        texts.after_success.as_str()
    } else {
        texts.after_failure.as_str()
    });
    for returner in returned {
        let news = &texts.parts[&returner.treatment].news;
        opening.push_str(" ");
        opening.push(&Text::fill_sentences(news, |_| Some(returner.full_name())));
    }
    opening
}

/// Returns a text of the old story with its people linked to their parts in the new one, and with
/// no other links. It returns `None` if the text names somebody who has not come back.
fn with_new_ids(old: &Text, returned: &[&Returner]) -> Option<Text> {
    let mut mentions = Vec::new();
    for mention in old.mentions() {
        if let Subject::Person(id) = &mention.subject {
            let returner = returned.iter().find(|one| one.person.id == *id)?;
            let mut relinked = mention.clone();
            relinked.subject = Subject::Person(returner.new_id().to_owned());
            mentions.push(relinked);
        }
    }
    Some(Text::with_mentions(old.to_string(), mentions))
}

/// Adds one survivor to the story and to a room. Returns false if no room has space for them.
///
/// An old enemy is a fight, unless that would be too hard for the party or the room has one already.
fn bring_back(
    content: &Content,
    dungeon: &mut Dungeon,
    prequel: &Prequel,
    returner: &Returner,
) -> bool {
    let Some((number, at)) = find_place(content, dungeon, returner) else {
        return false;
    };
    if let Some((name, block)) = &returner.block
        && content.stat_block(dungeon, name).is_none()
    {
        dungeon.stat_blocks.insert(name.clone(), block.clone());
    }
    let mut person = returner.as_person(content, dungeon, &prequel.name);
    person.room = number;
    person.at = Some(at);

    let party = dungeon.options.party();
    let is_enemy = returner.was_hostile && !returner.treatment.makes_friend();
    if let Some(room) = dungeon.room_mut(number)
        && is_enemy
        && room.monsters.is_empty()
        && let Some((name, block)) = &returner.block
        && let Some(grade) = party.grade_of(block.xp)
    {
        room.monsters.push(Monster {
            person: Some(person.id.clone()),
            stray: true,
            ..Monster::new(name, at)
        });
        room.encounter = Some(grade);
        person.at = None;
    }
    if let Some(story) = &mut dungeon.story {
        story.people.push(person);
    }
    true
}

/// Returns a room and a square for a survivor: near the entrance for a friend and about half way in
/// for a foe, with nobody else there if possible.
fn find_place(
    content: &Content,
    dungeon: &Dungeon,
    returner: &Returner,
) -> Option<(RoomNumber, Square)> {
    let mut rooms = rooms_from_entrance(dungeon);
    if !returner.treatment.makes_friend() {
        let half_way = rooms.len() / 2;
        rooms.rotate_left(half_way);
    }
    let story = dungeon.story();
    rooms.sort_by_key(|room| {
        let has_people = story.people_in(room.number).next().is_some();
        (
            room.number == dungeon.goal,
            !room.monsters.is_empty(),
            has_people,
        )
    });

    let width = returner
        .block
        .as_ref()
        .map_or(1, |(_, block)| block.space.max(1));
    let context = GeneratorContext::of(content, dungeon);
    for room in rooms {
        let rng = StageRng::new(context.seed, "sequel", room.number.into(), 0);
        let floor = dungeon.floor_containing(room);
        let mut furnisher = Furnisher::new(content, dungeon, floor, room, rng);
        if let Some(at) = furnish::stand_near(&mut furnisher, width.into(), None) {
            return Some((room.number, at));
        }
    }
    None
}

/// Returns the rooms of the first floor that can be reached with no secret door, the nearest first.
fn rooms_from_entrance(dungeon: &Dungeon) -> Vec<&Room> {
    let floor = &dungeon.floors[0];
    let visits = graph_without(floor, &[DoorKind::Secret]).walk(0);
    visits
        .iter()
        .map(|visit| &floor.rooms[visit.room])
        .collect()
}

impl Returner {
    /// Returns this person's id in the new story.
    fn new_id(&self) -> &'static str {
        if self.treatment.makes_friend() {
            FRIEND
        } else {
            FOE
        }
    }

    /// Returns this person's full name, as a text that follows a rename in the new story.
    fn full_name(&self) -> Text {
        let subject = Subject::Person(self.new_id().to_owned());
        Text::naming(subject, NameForm::Full, &self.person.name)
    }

    /// Returns this person in their new part, with no place yet. `earlier` is the prequel's name.
    fn as_person(&self, content: &Content, dungeon: &Dungeon, earlier: &str) -> Person {
        let part = &content.sequels.parts[&self.treatment];
        let earlier = text::with_small_article(earlier);
        let fill = |template: &str| Text::from(text::fill(template, |_| Some(earlier.clone())));
        Person {
            id: self.new_id().to_owned(),
            name: self.person.name.clone(),
            short_name: self.person.short_name.clone(),
            role: fill(&part.role),
            glimpse: self.glimpse(content, dungeon, &part.sight),
            doing: fill(&part.doing),
            wants: fill(&part.wants),
            offers: fill(&part.offers),
            yields: fill(&part.yields),
            stat_block: self.block.as_ref().map(|(name, _)| name.clone()),
            needs: part.needs.clone(),
            gives: part.gives.clone(),
            mood: part.mood,
            ..Person::default()
        }
    }

    /// Returns what the party first sees of this person. It keeps the noun from the old story, but
    /// not the old sentence, which told what they were doing then.
    fn glimpse(&self, content: &Content, dungeon: &Dungeon, template: &str) -> Glimpse {
        let old_noun = self.person.glimpse.noun.as_str();
        let noun = if old_noun.is_empty() {
            USUAL_NOUN
        } else {
            old_noun
        };
        let a_noun = text::capitalised(&text::with_article(noun));
        let mut sight = text::fill(template, |_| Some(a_noun.clone()));
        if let Some((name, block)) = &self.block
            && (block.creature_type() != "Humanoid" || old_noun.is_empty())
        {
            let bare = content
                .appearances
                .get(name)
                .and_then(|look| look.bare.clone());
            let look = bare.unwrap_or_else(|| appearances(content, dungeon, [name]));
            sight += &format!(" A second look shows {look}.");
        }
        if self.was_met {
            sight += " You have met before.";
        }
        Glimpse {
            sight,
            noun: noun.to_owned(),
            sign: String::new(),
        }
    }
}
