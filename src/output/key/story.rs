//! The GM's page of the story.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Line, Section, shape, terms};
use crate::content::Content;
use crate::content::headcount::headcounts;
use crate::model::dungeon::{Deed, Dungeon, Fact, Lesson, Person, Room, RoomNumber, Side, Story};
use crate::model::run::Run;
use crate::util::text::capitalised;

/// A side that holds more rooms than this has them listed by number alone.
const MOST_POSTS: usize = 8;

/// Returns a line of plain `text` after a bold `label`.
pub fn labelled(label: &str, text: &str) -> Line {
    Line::default().bold(label).plain(format!(" {text}"))
}

/// Returns the GM's lines on what is really going on, and on where the objective and the leader are.
/// One whom this `run`'s party has killed is said to be dead. A dungeon with no story has none.
pub fn truth(dungeon: &Dungeon, run: &Run) -> Vec<Line> {
    let Some(story) = &dungeon.story else {
        return Vec::new();
    };
    let whereabouts_of = |id: &str, room: RoomNumber| {
        if !run.has_done(dungeon, &Deed::Spared(id.to_owned())) {
            "is dead".to_owned()
        } else if run.has_overcome(dungeon, id) {
            "has fled or yielded".to_owned()
        } else {
            format!("is in room {room}")
        }
    };
    let mut whereabouts = Vec::new();
    // A story with no id was written before stories had shapes.
    if !story.id.is_empty() {
        whereabouts.push(shape::in_brief(story));
    }
    if let Some(objective) = story
        .find_objective()
        .filter(|_| story.objective != Person::LEADER)
    {
        let place = whereabouts_of(&story.objective, objective.room);
        whereabouts.push(format!("The objective, {}, {place}.", objective.name));
    }
    if let Some(leader) = story.person(Person::LEADER) {
        let place = whereabouts_of(&leader.id, leader.room);
        whereabouts.push(format!("{} {place}.", capitalised(&leader.name)));
    }
    vec![
        labelled("What is going on.", &story.truth),
        Line::of(whereabouts.join(" ")),
    ]
}

/// Returns a warning for the GM if the last fight is easier than was asked for, which happens when
/// the faction has nothing strong enough.
pub fn shortfall(dungeon: &Dungeon) -> Option<Line> {
    let promised = dungeon.options.goal_grade();
    let actual = dungeon.room(dungeon.goal)?.encounter?;
    if actual >= promised {
        return None;
    }
    Some(Line::default().italic(format!(
        "The last fight is {actual} for this party, not {promised}. /add can strengthen it."
    )))
}

/// Returns the sections of the GM's page of the story, which has everything but the job. A dungeon
/// with no story has none.
pub fn page(content: &Content, dungeon: &Dungeon, run: &Run) -> Vec<Section> {
    let Some(story) = &dungeon.story else {
        return Vec::new();
    };
    let mut background = truth(dungeon, run);
    if let Some(follows) = &story.follows {
        let words = format!("{}, which ended: {}", follows.name, follows.ending);
        background.push(labelled("It follows", &words));
    }
    if let Some(ending) = &run.ending {
        background.insert(0, labelled("It has ended.", &ending.text));
    }
    if !story.history.is_empty() {
        background.push(labelled("The place.", &story.history));
    }
    if !story.peace.is_empty() {
        background.push(labelled("Another way to win.", &story.peace));
    }
    background.extend(shortfall(dungeon));

    let rosters = story
        .sides
        .iter()
        .map(|side| roster(content, dungeon, side));
    let facts = story.facts.iter().map(|fact| fact_line(dungeon, fact));
    let clock = story.clock.iter().map(|step| clock_step(step));
    let sections = [
        Section::new("The story", background),
        Section::new(format!("Running the {}", story.shape), shape::rules(story)),
        Section::new("Who stands where", rosters),
        Section::new("People", story.people.iter().map(person_line)),
        Section::new("To be learnt", facts),
        Section::new("If nobody acts", clock),
        Section::new("Endings", ending_lines(story)),
    ];
    sections.into_iter().flatten().collect()
}

/// Returns a line for each ending, with what earns it. The first that fits is the one that happens.
fn ending_lines(story: &Story) -> Vec<Line> {
    let mut lines = Vec::new();
    for (index, text) in story.endings.iter().enumerate() {
        let Some(ending) = story.ending_terms.get(index) else {
            lines.push(Line::of(text));
            continue;
        };
        let condition = match (ending.needs.as_slice(), index) {
            ([], _) => "Otherwise:".to_owned(),
            (needs, 0) => format!("If they {}:", terms::in_words(story, needs)),
            (needs, _) => format!("Or if they {}:", terms::in_words(story, needs)),
        };
        let is_unpaid_success = !ending.is_paid && !ending.needs.is_empty();
        let remark = if is_unpaid_success { " No reward." } else { "" };
        lines.push(labelled(&condition, &format!("{text}{remark}")));
    }
    lines
}

/// Returns a step of the story's clock with its time in bold: "**At dawn:** the dam breaks."
fn clock_step(step: &str) -> Line {
    match step.split_once(": ") {
        Some((when, what)) => labelled(&format!("{when}:"), what),
        None => Line::of(step),
    }
}

/// Returns a line that says who of a side is in which room, so that the GM knows whom an alarm brings.
fn roster(content: &Content, dungeon: &Dungeon, side: &Side) -> Line {
    let rooms = side.rooms.iter().filter_map(|&number| dungeon.room(number));
    let rooms: Vec<&Room> = rooms.collect();
    let mut numbers = Vec::new();
    let mut posts = Vec::new();
    for room in &rooms {
        let garrison = garrison(content, dungeon, room);
        if !garrison.is_empty() {
            numbers.push(room.number);
            posts.push(format!("{garrison} ({})", room.number));
        }
    }
    let list = if rooms.len() > MOST_POSTS {
        format!("Rooms {}", numbers.iter().join(", "))
    } else {
        posts.join("; ")
    };
    labelled(
        &format!("{}.", side.name),
        &format!("{}.", capitalised(&list)),
    )
}

/// Returns those in a room who would fight, such as "Urn with 2 Bandits". It is empty if none would.
fn garrison(content: &Content, dungeon: &Dungeon, room: &Room) -> String {
    let mut fighters = Vec::new();
    for person in dungeon.story().people_in(room.number) {
        // Only somebody who fights has a point at which they yield.
        if person.id == Person::LEADER || !person.yields.is_empty() {
            fighters.push(person.short_name.clone());
        }
    }
    let unnamed = room
        .monsters
        .iter()
        .filter(|monster| monster.person.is_none());
    fighters.push(headcounts(
        content,
        dungeon,
        unnamed.map(|monster| &monster.stat_block),
    ));
    fighters.retain(|who| !who.is_empty());
    fighters.join(" with ")
}

/// Returns a person's line on the story's page: their room, their role, what they want, and for one who
/// fights, what they do on an alarm and when they give up.
fn person_line(person: &Person) -> Line {
    let mut line = labelled(&capitalised(&person.name), "(")
        .room(person.room, person.room.to_string())
        .plain(format!("), {}. Wants {}.", person.role, person.wants));
    if !person.alarm.is_empty() {
        line = line.plain(format!(" On an alarm: {}.", person.alarm));
    }
    if !person.yields.is_empty() {
        line = line.plain(format!(" Gives up when {}.", person.yields));
    }
    line
}

/// Returns the word by which a GM knows a kind of fact. Release 0.2 saved a twist as a "turn".
pub(super) fn fact_label(fact: &Fact) -> String {
    match fact.kind.as_str() {
        "turn" => "Twist".to_owned(),
        "way" => "Way round".to_owned(),
        "lore" => "Secret".to_owned(),
        "ground" => "Lure".to_owned(),
        kind => capitalised(kind),
    }
}

/// Returns the line for something that the party can learn, with its rule and the rooms of its clues.
fn fact_line(dungeon: &Dungeon, fact: &Fact) -> Line {
    let parts = [&fact.text, &fact.rule].into_iter();
    let words = parts.filter(|part| !part.is_empty()).join(" ");
    let mut line = labelled(&format!("{}.", fact_label(fact)), &words);
    if let Some(Lesson::Rule(room)) = fact.teaches {
        line = line
            .plain(" Tested in room ")
            .then(shape::link(room))
            .plain(".");
    }
    let all_clues = &dungeon.story().clues;
    if all_clues.is_empty() {
        return line;
    }

    let clues = all_clues.iter().filter(|clue| clue.fact == fact.id);
    let rooms: BTreeSet<RoomNumber> = clues.map(|clue| clue.room).collect();
    if rooms.is_empty() {
        return line.plain(" No clue is left.");
    }
    let links = rooms.into_iter().map(shape::link);
    line.plain(" Clues in rooms ")
        .then(Line::joined(links, ", "))
        .plain(".")
}
