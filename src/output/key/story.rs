//! The GM's page of the story.

use itertools::Itertools;

use super::{Line, Section};
use crate::content::Content;
use crate::content::headcount::headcounts;
use crate::model::dungeon::{Dungeon, Fact, Person, Side};
use crate::util::text::capitalised;

/// A side's posts are listed one by one up to here, and then only by number.
const MOST_POSTS: usize = 8;

pub fn labelled(label: &str, text: &str) -> Line {
    Line::default().bold(label).plain(format!(" {text}"))
}

/// What is really going on, and where the objective is.
pub fn truth(dungeon: &Dungeon) -> Vec<Line> {
    let Some(story) = &dungeon.story else {
        return Vec::new();
    };
    let goal = story
        .person(Person::LEADER)
        .map(|leader| format!("{} is in room {}.", leader.name, leader.room));
    let prize = story
        .find_objective()
        .map(|prize| format!("The objective, {}, is in room {}.", prize.name, prize.room));
    vec![
        labelled("What is going on.", &story.truth),
        Line::of(prize.into_iter().chain(goal).join(" ")),
    ]
}

/// A warning, if the faction could not field the last fight that was asked for.
pub fn shortfall(dungeon: &Dungeon) -> Option<Line> {
    let (promised, actual) = (
        dungeon.options.goal_grade(),
        dungeon.room(dungeon.goal)?.encounter?,
    );
    let words = format!(
        "The last fight is {actual} for this party, not {promised}. /add can strengthen it."
    );
    (actual < promised).then(|| Line::default().italic(words))
}

/// All but the job. Nothing, for a dungeon that has no story.
pub fn page(content: &Content, dungeon: &Dungeon) -> Vec<Section> {
    let Some(story) = &dungeon.story else {
        return Vec::new();
    };
    let background = [
        ("The place.", &story.history),
        ("Another way to win.", &story.peace),
    ];
    let background = background
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(label, text)| labelled(label, text));
    let clock = story.clock.iter().map(|step| {
        step.split_once(": ").map_or_else(
            || Line::of(step),
            |(when, what)| labelled(&format!("{when}:"), what),
        )
    });
    let sections = [
        Section::new(
            "The story",
            truth(dungeon)
                .into_iter()
                .chain(background)
                .chain(shortfall(dungeon)),
        ),
        Section::new(
            "Who stands where",
            story
                .sides
                .iter()
                .map(|side| roster(content, dungeon, side)),
        ),
        Section::new("People", story.people.iter().map(person)),
        Section::new(
            "To be learnt",
            story.facts.iter().map(|one| fact(dungeon, one)),
        ),
        Section::new("If nobody acts", clock),
        Section::new("Endings", story.endings.iter().map(Line::of)),
    ];
    sections.into_iter().flatten().collect()
}

fn roster(content: &Content, dungeon: &Dungeon, side: &Side) -> Line {
    let manned: Vec<_> = side
        .rooms
        .iter()
        .filter_map(|&number| dungeon.room(number))
        .collect();
    let posts = manned.iter().filter_map(|room| {
        let named = dungeon
            .story()
            .people_in(room.number)
            .filter(|person| person.id == Person::LEADER || !person.yields.is_empty())
            .map(|person| person.short_name.clone());
        let others = room
            .monsters
            .iter()
            .filter(|monster| monster.person.is_none())
            .map(|monster| &monster.stat_block);
        let who = named
            .chain([headcounts(content, dungeon, others)])
            .filter(|who| !who.is_empty())
            .join(" with ");
        (!who.is_empty()).then(|| {
            if manned.len() > MOST_POSTS {
                room.number.to_string()
            } else {
                format!("{who} ({})", room.number)
            }
        })
    });
    let posts = if manned.len() > MOST_POSTS {
        format!("Rooms {}", posts.format(", "))
    } else {
        posts.format("; ").to_string()
    };
    labelled(&format!("{}.", side.name), &format!("{posts}."))
}

fn person(who: &Person) -> Line {
    let mut words = format!("), {}. Wants {}.", who.role, who.wants);
    if !who.alarm.is_empty() {
        words += &format!(" On an alarm: {}. Gives up when {}.", who.alarm, who.yields);
    }
    labelled(&who.name, "(")
        .room(who.room, who.room.to_string())
        .plain(words)
}

fn fact(dungeon: &Dungeon, fact: &Fact) -> Line {
    let rooms = dungeon
        .story()
        .clues
        .iter()
        .filter(|clue| clue.fact == fact.id)
        .map(|clue| clue.room)
        .sorted()
        .dedup();
    let words = [&fact.text, &fact.rule]
        .into_iter()
        .filter(|text| !text.is_empty())
        .join(" ");
    let rooms = Line::joined(
        rooms.map(|room| Line::default().room(room, room.to_string())),
        ", ",
    );
    let label = format!("{}.", capitalised(&fact.kind));
    if dungeon.story().clues.is_empty() {
        return labelled(&label, &words);
    }
    let clues = if rooms.0.is_empty() {
        Line::of("No clue is left")
    } else {
        Line::of("Clues in rooms ").then(rooms)
    };
    labelled(&label, &format!("{words} "))
        .then(clues)
        .plain(".")
}
