//! Titles, room names and read-aloud text.

pub mod usage;

use itertools::Itertools;

use self::usage::Usage;
use super::context::Setting;
use super::context::rng::Dice;
use super::furnish::Sight;
use crate::content::{Function, Theme};
use crate::model::dungeon::{Dungeon, Inhabitants, Referent, Room, RoomNumber};
use crate::util::text::{self, capitalised};

/// In percent: how often a room's sound or smell is its function's, and not its theme's.
const OWN_SENSE: u32 = 75;

pub fn title(theme: &Theme, dice: &mut Dice) -> String {
    let mut usage = Usage::default();
    let pattern: &String = dice.pick(&theme.titles);
    text::fill(pattern, |list| Some(usage.fresh(dice, theme.words.get(list)?).to_owned()))
}

pub fn name_rooms(setting: Setting, dungeon: &mut Dungeon) {
    let dice = &mut setting.dice("room names", 0);
    for number in 1..=dungeon.room_count() as RoomNumber {
        let function = dungeon
            .room(number)
            .and_then(|room| setting.theme.function(&room.function))
            .expect("rooms have their theme's functions");
        let name = room_name(dungeon, function, setting.theme, dice);
        dungeon.room_mut(number).expect("rooms are numbered from 1").name = name;
    }
}

/// A name that no other room has, for as long as names and epithets last.
pub fn room_name(dungeon: &Dungeon, function: &Function, theme: &Theme, dice: &mut Dice) -> String {
    let taken: Vec<&str> =
        dungeon.rooms().filter(|room| room.function == function.id).map(|room| room.name.as_str()).collect();
    if let Some(name) = dice.any(function.names.iter().filter(|name| !taken.contains(&name.as_str()))) {
        return name.clone();
    }
    let longer =
        theme.epithets.iter().flat_map(|epithet| function.names.iter().map(move |name| format!("{epithet} {name}")));
    dice.any(longer.filter(|name| !taken.contains(&name.as_str())))
        .unwrap_or_else(|| dice.pick(&function.names).clone())
}

/// The value of a placeholder that any room's text may have.
pub fn word(setting: Setting, dungeon: &Dungeon, name: &str) -> Option<String> {
    let story = dungeon.story();
    let (id, wants_room) = name.strip_suffix(".room").map_or((name, false), |id| (id, true));
    let person = story.person(&id.to_lowercase()).map(|person| (&person.short_name, person.room));
    let thing =
        story.things.iter().find(|thing| thing.id.eq_ignore_ascii_case(id)).map(|thing| (&thing.name, thing.room));
    // An imported dungeon need not say who lives there.
    let known = |part: fn(&Inhabitants) -> &String, unknown: &str| {
        Some(dungeon.inhabitants.as_ref().map_or(unknown, |they| part(they)).to_owned())
    };
    match (person.or(thing), name) {
        (Some((_, room)), _) if wants_room => Some(format!("room {room}")),
        (Some((called, _)), _) => {
            Some(if name.starts_with(char::is_uppercase) { capitalised(called) } else { called.clone() })
        }
        (None, "leader") => known(|they| &they.leader, "the leader"),
        (None, "band") => known(|they| &they.band, "the inhabitants"),
        (None, "want") => known(|they| &they.want, "to be left in peace"),
        (None, "weakness") => known(|they| &they.weakness, "trusts nobody, and is poorly guarded for it"),
        (None, "gold") => Some(format!("{} gp", setting.party().purse())),
        (None, _) => setting.party().tier().figure(name),
    }
}

/// Takes out what a room said of its monsters' doings, and of their sound or smell.
pub fn silence(setting: Setting, room: &mut Room) {
    // A leader with no story has nothing else to say what it is doing.
    if room.leader().is_none() {
        room.activity.clear();
    }
    room.refers_to.retain(|reference| reference.to != Referent::Monsters);
    let told = setting.tale.into_iter().flat_map(|tale| tale.doings.leader.iter().chain(&tale.doings.rival));
    for cue in told.chain(&setting.faction.activities).filter_map(|activity| activity.cue.as_ref()) {
        if !room.pins.description {
            let rest =
                room.description.replace(&format!(", and {cue}"), "").replace(&format!("{}.", capitalised(cue)), "");
            room.description = text::tidy_lines(&rest);
        }
    }
}

/// A map table must have its destination.
pub fn point_to_goal(room: &mut Room, goal: RoomNumber) {
    let place = if room.number == goal { "this room".to_owned() } else { format!("room {goal}") };
    for piece in room.furniture.iter_mut().filter(|piece| piece.use_in_play.contains('{')) {
        piece.use_in_play = text::fill(&piece.use_in_play, |_| Some(place.clone()));
    }
}

/// What is noticed of a room from the next: the story's part in it, or else its function.
pub fn sign(dungeon: &Dungeon, room: &Room, function: &Function, dice: &mut Dice) -> String {
    let story = dungeon.story();
    let told = story.people_in(room.number).map(|person| &person.glimpse).chain(story.glimpses_in(room.number));
    let sign = told.map(|glimpse| &glimpse.sign).find(|sign| !sign.is_empty());
    sign.or_else(|| dice.any(&function.signs)).cloned().unwrap_or_default()
}

/// What is there to be described. It holds nothing that is hidden, and nobody who might leave or die.
pub struct Scene<'a, 'd> {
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
pub fn read_aloud<'a>(setting: Setting<'a>, scene: &Scene<'a, '_>, usage: &mut Usage<'a>, dice: &mut Dice) -> String {
    let openers = if scene.is_stripped { &setting.content.common.stripped_rooms } else { &scene.function.openers };
    let opener = usage.fresh(dice, setting.lines(openers));
    let senses =
        if dice.percent(OWN_SENSE) && !scene.is_stripped { &scene.function.senses } else { &setting.theme.senses };
    let sense = scene.cue.unwrap_or_else(|| usage.fresh(dice, setting.lines(senses)));

    let mut sights: Vec<&Sight> = scene.sights.iter().collect();
    // What the story puts there matters more than the furniture.
    sights.retain(|sight| scene.features.is_empty() || sight.is_unmissable());
    let mut clauses = Vec::new();
    for _ in 0..2 {
        let Some(sight) = dice.take(&mut sights, |sight| sight.prominence) else { break };
        // Two things said to be in the same place would sound like a list.
        sights.retain(|other| other.place != sight.place);
        let word = |name: &str| {
            Some(if name == "n" { text::number_word(sight.count).to_owned() } else { sight.place.clone() })
        };
        let clause = usage.fresh(dice, setting.lines(sight.clauses));
        clauses.push((clause.starts_with("{where}"), text::fill(clause, word)));
    }
    // "By the wall stands a chest" can open a sentence, but is clumsy after "and".
    clauses.sort_by_key(|(is_inverted, _)| !is_inverted);
    let is_second_inverted = clauses.get(1).is_some_and(|(is_inverted, _)| *is_inverted);
    let clauses: Vec<String> = clauses.into_iter().map(|(_, clause)| clause).collect();

    let sentence = |clause: &str| format!("{}.", capitalised(clause));
    let pair = |first: &str, joint: &str, second: &str| sentence(&format!("{first}{joint} {second}"));
    let joint = if is_second_inverted { ";" } else { *dice.pick(&[", and", ", and", ";", ", while"]) };
    let sentences = match (scene.features.len(), clauses.as_slice(), dice.roll(1..=6)) {
        (0, [first, second], 1..=3) => vec![opener.to_owned(), pair(first, joint, second), sentence(sense)],
        (0, [first, second], 4) => vec![sentence(sense), opener.to_owned(), pair(first, joint, second)],
        (0, [first, second], _) => vec![opener.to_owned(), sentence(first), pair(second, ", and", sense)],
        (0, [first], _) => vec![opener.to_owned(), sentence(first), sentence(sense)],
        (_, [first, ..], _) => vec![opener.to_owned(), sentence(first)],
        (0 | 1, [], _) => vec![opener.to_owned(), sentence(sense)],
        (_, [], _) => vec![opener.to_owned()],
    };
    sentences.iter().map(String::as_str).chain(scene.features.iter().copied()).join(" ")
}
