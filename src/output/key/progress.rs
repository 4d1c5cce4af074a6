//! What has happened, in words.

use itertools::Itertools;

use super::story::labelled;
use super::{Line, Section};
use crate::content::Content;
use crate::content::headcount::headcounts;
use crate::model::dungeon::{Dungeon, Room};
use crate::model::money::Money;
use crate::model::run::Run;
use crate::model::time::Minutes;
use crate::util::text::{self, capitalised};
use crate::view::{Handout, Recap};

pub fn handout(handout: &Handout) -> Line {
    labelled(&format!("{}:", handout.title), &handout.text)
}

/// What the party has done to a room, as it was made.
pub fn deeds(content: &Content, dungeon: &Dungeon, room: &Room, run: &Run) -> Option<Line> {
    let dead = headcounts(
        content,
        dungeon,
        room.monsters
            .iter()
            .filter(|one| run.has_spent(one.id))
            .map(|one| &one.stat_block),
    );
    let deeds = [
        (run.party == Some(room.number)).then(|| "The party is here.".to_owned()),
        (!dead.is_empty()).then(|| {
            format!(
                "{} {dead}.",
                if run.has_cleared(room) {
                    "Cleared of"
                } else {
                    "Dead:"
                }
            )
        }),
        room.treasure
            .iter()
            .any(|treasure| run.has_spent(treasure.id))
            .then(|| "Looted.".to_owned()),
    ];
    Some(deeds.into_iter().flatten().join(" "))
        .filter(|deeds| !deeds.is_empty())
        .map(|deeds| Line::default().italic(deeds))
}

/// Returns a length of time in words: "8 hours 10 minutes".
fn duration(Minutes(minutes): Minutes) -> String {
    let mut parts = Vec::new();
    if minutes >= 60 {
        parts.push(text::counted(minutes as usize / 60, "hour"));
    }
    if minutes % 60 > 0 {
        parts.push(text::counted(minutes as usize % 60, "minute"));
    }
    parts.join(" ")
}

/// Says how much time has passed, what the story's clock did meanwhile, and what it will do next.
pub fn time_passing(dungeon: &Dungeon, before: Minutes, now: Minutes) -> Vec<Line> {
    let story = dungeon.story();
    let due_before = story.clock_steps_due(before);
    let due_now = story.clock_steps_due(now);

    let passed = format!(
        "{} later, and {} in all.",
        duration(now - before),
        duration(now)
    );
    let mut lines = vec![Line::of(passed)];
    for step in story.clock.iter().take(due_now).skip(due_before) {
        lines.push(labelled("The clock moves.", step));
    }
    if let Some(next_step) = story.clock.get(due_now) {
        lines.push(Line::default().italic(format!("Still to come. {next_step}")));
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

pub fn recap(recap: &Recap) -> Vec<Section> {
    let place = recap
        .party
        .as_ref()
        .map(|(number, name)| format!("The party is in room {number}, {name}. "));
    let waited = (recap.minutes > Minutes::ZERO)
        .then(|| format!(" It has waited and rested for {}.", duration(recap.minutes)));
    let stands = format!(
        "{}It has seen {}.{}",
        place.unwrap_or_default(),
        text::counted(recap.rooms_seen, "room"),
        waited.unwrap_or_default()
    );
    let lists = [
        ("Met:", text::listed(&recap.met, "and")),
        ("Beaten:", capitalised(&recap.beaten)),
        ("Found:", recap.loot.join("; ")),
    ];
    let lists = lists
        .into_iter()
        .filter(|(_, list)| !list.is_empty())
        .map(|(label, list)| labelled(label, &format!("{list}.")));
    let earned = earnings(recap);
    let sections = [
        Section::new(
            "So far",
            [Line::of(stands), earned].into_iter().chain(lists),
        ),
        Section::new("The clock", recap.clock.iter().map(Line::of)),
        Section::new("Learnt", recap.learnt.iter().map(handout)),
    ];
    sections.into_iter().flatten().collect()
}
