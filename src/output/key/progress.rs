//! What has happened, in words.

use super::story::labelled;
use super::{Line, Section};
use crate::content::Content;
use crate::content::headcount::headcounts;
use crate::model::dungeon::{Dungeon, Id, Monster, Room};
use crate::model::money::Money;
use crate::model::run::{self, Pause, Retreat, Run, Secret};
use crate::model::time::Minutes;
use crate::util::text::{self, capitalised};
use crate::view::{Handout, Recap};

/// Returns something that the players were shown, as a line that starts with its title.
pub fn handout(handout: &Handout) -> Line {
    labelled(&format!("{}:", handout.title), &handout.text)
}

/// Returns a line on what the party has done in a room, such as "Cleared of 2 Bandits. Looted.", or
/// `None` if it has done nothing. `room` must still hold its dead and the treasure that was taken.
pub fn deeds(content: &Content, dungeon: &Dungeon, room: &Room, run: &Run) -> Option<Line> {
    let mut sentences = Vec::new();
    if run.party == Some(room.number) {
        sentences.push("The party is here.".to_owned());
    }
    let slain = room
        .monsters
        .iter()
        .filter(|monster| run.has_killed(monster.id));
    let dead = named_and_counted(content, dungeon, slain);
    if !dead.is_empty() {
        let opening = if run.has_cleared(room) {
            "Cleared of"
        } else {
            "Dead:"
        };
        sentences.push(format!("{opening} {dead}."));
    }
    for (how, verb) in [
        (Retreat::Fled, "fled"),
        (Retreat::Yielded, "yielded, or let the party by"),
    ] {
        let monsters = room.monsters.iter();
        let spared = monsters.filter(|monster| run.retreat_of(monster.id) == Some(how));
        let who = named_and_counted(content, dungeon, spared);
        if !who.is_empty() {
            sentences.push(format!("{who} {verb}."));
        }
    }
    if room
        .treasure
        .iter()
        .any(|treasure| run.has_spent(treasure.id))
    {
        sentences.push("Looted.".to_owned());
    }

    for trap in run::doors_and_traps(dungeon, room) {
        let is_found = |&id: &Id| run.shows(Secret::Trap(id)) && !run.has_spent(id);
        if trap.ids.iter().any(is_found) {
            sentences.push(format!("{} (found).", trap.label));
        }
    }

    if sentences.is_empty() {
        return None;
    }
    Some(Line::default().italic(sentences.join(" ")))
}

/// Lists some monsters: the story's people by name, and then the rest by their stat blocks.
fn named_and_counted<'a>(
    content: &Content,
    dungeon: &Dungeon,
    monsters: impl Iterator<Item = &'a Monster>,
) -> String {
    let mut names = Vec::new();
    let mut others = Vec::new();
    for monster in monsters {
        match monster
            .person
            .as_ref()
            .and_then(|id| dungeon.story().person(id))
        {
            Some(person) => names.push(capitalised(&person.short_name)),
            None => others.push(&monster.stat_block),
        }
    }
    if !others.is_empty() {
        names.push(headcounts(content, dungeon, others));
    }
    names.join(", ")
}

/// Returns a length of time in words: "8 hours 10 minutes".
pub fn duration(Minutes(minutes): Minutes) -> String {
    let mut parts = Vec::new();
    if minutes >= 60 {
        parts.push(text::counted(minutes as usize / 60, "hour"));
    }
    if minutes % 60 > 0 {
        parts.push(text::counted(minutes as usize % 60, "minute"));
    }
    parts.join(" ")
}

/// Says how much time a pause takes, what the story's clock does meanwhile, and what it will do next.
/// `run` is as it was before the pause.
pub fn time_passing(dungeon: &Dungeon, run: &Run, pause: Pause) -> Vec<Line> {
    let clock = &dungeon.story().clock;
    let due = run.steps_during(dungeon, pause.minutes());

    let passed = format!(
        "{} later, and {} in all.",
        duration(pause.minutes()),
        duration(run.minutes + pause.minutes())
    );
    let mut lines = vec![Line::of(passed)];
    for step in clock.iter().take(due.end).skip(due.start) {
        let label = if run.allows_step(dungeon, step) {
            "The clock moves."
        } else {
            "This does not happen, as someone in it is dead or gone."
        };
        lines.push(labelled(label, step));
    }
    if due.end < clock.len() {
        let next = clock[due.end..]
            .iter()
            .find(|step| run.allows_step(dungeon, step));
        let words = match next {
            Some(step) => format!("Still to come. {step}"),
            None => "Still to come: nothing, for the clock has been stopped.".to_owned(),
        };
        lines.push(Line::default().italic(words));
    }
    lines
}

/// Says how much XP and gold the party has earned, and what each character's share is.
fn earnings(recap: &Recap) -> Line {
    let Recap {
        xp,
        gold,
        characters,
        ..
    } = *recap;
    let xp_each = xp / characters.max(1);
    let gold_each: Money = gold.divided_by(characters.into()).without_small_change();
    labelled(
        "Earned:",
        &format!("{xp} XP, or {xp_each} each; {gold}, or {gold_each} each."),
    )
}

/// Returns a recap in words: where the party is and what it has won, what the story's clock has
/// done, and what the party has learnt. A section with nothing to say is left out.
pub fn recap(recap: &Recap) -> Vec<Section> {
    let mut position = String::new();
    if let Some((number, name)) = &recap.party {
        position += &format!("The party is in room {number}, {name}. ");
    }
    position += &format!("It has seen {}.", text::counted(recap.rooms_seen, "room"));
    if recap.minutes > Minutes::ZERO {
        position += &format!(" The clock has run for {}.", duration(recap.minutes));
    }

    let mut so_far = vec![Line::of(position), earnings(recap)];
    let lists = [
        ("Met:", text::listed(&recap.met, "and")),
        ("Beaten:", capitalised(&recap.beaten)),
        ("Found:", recap.loot.join("; ")),
    ];
    for (label, list) in lists {
        if !list.is_empty() {
            so_far.push(labelled(label, &format!("{list}.")));
        }
    }
    let sections = [
        Section::new("So far", so_far),
        Section::new("The clock", recap.clock.iter().map(Line::of)),
        Section::new("Learnt", recap.learnt.iter().map(handout)),
    ];
    sections.into_iter().flatten().collect()
}
