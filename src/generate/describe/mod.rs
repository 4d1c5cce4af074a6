//! Titles, room names and read-aloud text.

pub mod usage;

use itertools::Itertools;

use self::usage::Usage;
use super::context::GeneratorContext;
use super::context::rng::StageRng;
use super::furnish::Sight;
use crate::content::{Function, Theme};
use crate::model::dungeon::{Dungeon, NameForm, Referent, Room, RoomNumber, Story, Subject, Text};
use crate::model::money::Money;
use crate::util::text::{self, capitalised};

/// In percent: how often a room's sound or smell is its function's, and not its theme's.
const OWN_SENSE: u32 = 75;

pub fn title(theme: &Theme, rng: &mut StageRng) -> String {
    let mut usage = Usage::default();
    let pattern: &String = rng.pick(&theme.titles);
    text::fill(pattern, |list| {
        Some(usage.fresh(rng, theme.words.get(list)?).to_owned())
    })
}

pub fn name_rooms(context: GeneratorContext, dungeon: &mut Dungeon) {
    let rng = &mut context.rng("room names", 0);
    for number in 1..=dungeon.room_count() as RoomNumber {
        let function = dungeon
            .room(number)
            .and_then(|room| context.theme.function(&room.function))
            .expect("rooms have their theme's functions");
        let name = room_name(dungeon, function, context.theme, rng);
        dungeon
            .room_mut(number)
            .expect("rooms are numbered from 1")
            .name = name.into();
    }
}

/// A name that no other room has, for as long as names and epithets last.
pub fn room_name(
    dungeon: &Dungeon,
    function: &Function,
    theme: &Theme,
    rng: &mut StageRng,
) -> String {
    let taken: Vec<&str> = dungeon
        .rooms()
        .filter(|room| room.function == function.id)
        .map(|room| room.name.as_str())
        .collect();
    if let Some(name) = rng.any(
        function
            .names
            .iter()
            .filter(|name| !taken.contains(&name.as_str())),
    ) {
        return name.clone();
    }
    let longer = theme.epithets.iter().flat_map(|epithet| {
        function
            .names
            .iter()
            .map(move |name| format!("{epithet} {name}"))
    });
    rng.any(longer.filter(|name| !taken.contains(&name.as_str())))
        .unwrap_or_else(|| rng.pick(&function.names).clone())
}

/// Returns the value of a placeholder that any room's text may have, such as `{leader}`.
pub fn word(context: GeneratorContext, dungeon: &Dungeon, placeholder: &str) -> Option<Text> {
    if let Some(value) = word_from_story(dungeon.story(), placeholder) {
        return Some(value);
    }
    let value = match (placeholder, &dungeon.inhabitants) {
        ("leader", Some(inhabitants)) => inhabitants.leader.clone(),
        ("band", Some(inhabitants)) => inhabitants.band.clone(),
        ("want", Some(inhabitants)) => inhabitants.want.clone(),
        ("weakness", Some(inhabitants)) => inhabitants.weakness.clone(),
        // An imported dungeon need not say who lives there.
        ("leader", None) => "the leader".into(),
        ("band", None) => "the inhabitants".into(),
        ("want", None) => "to be left in peace".into(),
        ("weakness", None) => "trusts nobody, and is poorly guarded for it".into(),
        ("gold", _) => Money::from_gold(context.party().purse()).to_string().into(),
        _ => context.party().tier().figure(placeholder)?.into(),
    };
    Some(value)
}

/// Returns the value of `{tool}`, `{Tool}` or `{tool.room}`, for any person or thing of the story.
fn word_from_story(story: &Story, placeholder: &str) -> Option<Text> {
    let id = placeholder.trim_end_matches(".room").to_lowercase();
    let (subject, name, room) = match story.person(&id) {
        Some(person) => (Subject::Person(id), &person.short_name, person.room),
        None => {
            let thing = story.things.iter().find(|thing| thing.id == id)?;
            (Subject::Thing(id), &thing.name, thing.room)
        }
    };
    if placeholder.ends_with(".room") {
        return Some(format!("room {room}").into());
    }
    let name = Text::naming(subject, NameForm::Short, name);
    if placeholder.starts_with(char::is_uppercase) {
        Some(name.capitalised())
    } else {
        Some(name)
    }
}

/// Takes out what a room said of its monsters' doings, and of their sound or smell.
pub fn silence(context: GeneratorContext, room: &mut Room) {
    // A leader with no story has nothing else to say what it is doing.
    if room.leader().is_none() {
        room.activity.clear();
    }
    room.refers_to
        .retain(|reference| reference.to != Referent::Monsters);
    let told = context
        .story_template
        .into_iter()
        .flat_map(|story_template| {
            story_template
                .doings
                .leader
                .iter()
                .chain(&story_template.doings.rival)
        });
    for cue in told
        .chain(&context.faction.activities)
        .filter_map(|activity| activity.cue.as_ref())
    {
        if !room.pins.description {
            let rest = room
                .description
                .replace(&format!(", and {cue}"), "")
                .replace(&format!("{}.", capitalised(cue)), "");
            room.description = text::tidy_lines(&rest).into();
        }
    }
}

/// A map table must have its destination.
pub fn point_to_goal(room: &mut Room, goal: RoomNumber) {
    let place = if room.number == goal {
        "this room".to_owned()
    } else {
        format!("room {goal}")
    };
    for piece in room
        .furniture
        .iter_mut()
        .filter(|piece| piece.use_in_play.contains('{'))
    {
        piece.use_in_play = text::fill(&piece.use_in_play, |_| Some(place.clone()));
    }
}

/// What is noticed of a room from the next: the story's part in it, or else its function.
pub fn sign(dungeon: &Dungeon, room: &Room, function: &Function, rng: &mut StageRng) -> String {
    let story = dungeon.story();
    let told = story
        .people_in(room.number)
        .map(|person| &person.glimpse)
        .chain(story.glimpses_in(room.number));
    let sign = told
        .map(|glimpse| &glimpse.sign)
        .find(|sign| !sign.is_empty());
    sign.or_else(|| rng.any(&function.signs))
        .cloned()
        .unwrap_or_default()
}

/// What is there to be described. It holds nothing that is hidden, and nobody who might leave or die.
pub struct RoomSights<'a, 'd> {
    pub function: &'a Function,
    /// There was no space for the furniture that the function's own lines speak of.
    pub is_stripped: bool,
    pub sights: Vec<Sight<'a>>,
    /// Whole sentences: the story's things and clues, and an oddity.
    pub features: Vec<&'d str>,
    /// The sound or smell of the monsters.
    pub cue: Option<&'a str>,
}

/// About three sentences: what the room is, what else is in it, and a sound or a smell.
pub fn read_aloud<'a>(
    context: GeneratorContext<'a>,
    scene: &RoomSights<'a, '_>,
    usage: &mut Usage<'a>,
    rng: &mut StageRng,
) -> String {
    let openers = if scene.is_stripped {
        &context.content.common.stripped_rooms
    } else {
        &scene.function.openers
    };
    let opener = usage.fresh(rng, context.lines(openers));
    let senses = if rng.percent(OWN_SENSE) && !scene.is_stripped {
        &scene.function.senses
    } else {
        &context.theme.senses
    };
    let sense = scene
        .cue
        .unwrap_or_else(|| usage.fresh(rng, context.lines(senses)));

    let mut sights: Vec<&Sight> = scene.sights.iter().collect();
    // What the story puts there matters more than the furniture.
    sights.retain(|sight| scene.features.is_empty() || sight.is_unmissable());
    let mut clauses = Vec::new();
    for _ in 0..2 {
        let Some(sight) = rng.take(&mut sights, |sight| sight.prominence) else {
            break;
        };
        // Two things said to be in the same place would sound like a list.
        sights.retain(|other| other.place != sight.place);
        let word = |name: &str| {
            Some(if name == "n" {
                text::number_word(sight.count).to_owned()
            } else {
                sight.place.clone()
            })
        };
        let clause = usage.fresh(rng, context.lines(sight.clauses));
        clauses.push((clause.starts_with("{where}"), text::fill(clause, word)));
    }
    // "By the wall stands a chest" can open a sentence, but is clumsy after "and".
    clauses.sort_by_key(|(is_inverted, _)| !is_inverted);
    let is_second_inverted = clauses.get(1).is_some_and(|(is_inverted, _)| *is_inverted);
    let clauses: Vec<String> = clauses.into_iter().map(|(_, clause)| clause).collect();

    let sentence = |clause: &str| format!("{}.", capitalised(clause));
    let pair =
        |first: &str, joint: &str, second: &str| sentence(&format!("{first}{joint} {second}"));
    let joint = if is_second_inverted {
        ";"
    } else {
        *rng.pick(&[", and", ", and", ";", ", while"])
    };
    let sentences = match (scene.features.len(), clauses.as_slice(), rng.roll(1..=6)) {
        (0, [first, second], 1..=3) => vec![
            opener.to_owned(),
            pair(first, joint, second),
            sentence(sense),
        ],
        (0, [first, second], 4) => vec![
            sentence(sense),
            opener.to_owned(),
            pair(first, joint, second),
        ],
        (0, [first, second], _) => vec![
            opener.to_owned(),
            sentence(first),
            pair(second, ", and", sense),
        ],
        (0, [first], _) => vec![opener.to_owned(), sentence(first), sentence(sense)],
        (_, [first, ..], _) => vec![opener.to_owned(), sentence(first)],
        (0 | 1, [], _) => vec![opener.to_owned(), sentence(sense)],
        (_, [], _) => vec![opener.to_owned()],
    };
    sentences
        .iter()
        .map(String::as_str)
        .chain(scene.features.iter().copied())
        .join(" ")
}
