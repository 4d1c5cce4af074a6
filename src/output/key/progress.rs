//! What has happened, in words.

use itertools::Itertools;

use super::story::labelled;
use super::{Line, Section};
use crate::content::Content;
use crate::content::headcount::headcounts;
use crate::model::dungeon::{Dungeon, Room};
use crate::model::run::{Run, clock_step};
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

fn duration(minutes: u32) -> String {
    let parts = [(minutes / 60, "hour"), (minutes % 60, "minute")]
        .into_iter()
        .filter(|&(count, _)| count > 0);
    parts
        .map(|(count, unit)| text::counted(count as usize, unit))
        .join(" ")
}

/// What the story's clock did between two times, and what it will do next.
pub fn time_passing(dungeon: &Dungeon, before: u32, now: u32) -> Vec<Line> {
    let mut steps = dungeon.story().clock.iter().skip(clock_step(before));
    let mut lines = vec![Line::of(format!(
        "{} later, and {} in all.",
        duration(now - before),
        duration(now)
    ))];
    lines.extend(
        steps
            .by_ref()
            .take(clock_step(now) - clock_step(before))
            .map(|step| labelled("The clock moves.", step)),
    );
    lines.extend(
        steps
            .next()
            .map(|step| Line::default().italic(format!("Still to come. {step}"))),
    );
    lines
}

pub fn recap(recap: &Recap) -> Vec<Section> {
    let place = recap
        .party
        .as_ref()
        .map(|(number, name)| format!("The party is in room {number}, {name}. "));
    let waited = (recap.minutes > 0)
        .then(|| format!(" It has waited and rested for {}.", duration(recap.minutes)));
    let stands = format!(
        "{}It has seen {}.{}",
        place.unwrap_or_default(),
        text::counted(recap.rooms_seen, "room"),
        waited.unwrap_or_default()
    );
    let share =
        |sum: u32, unit: &str| format!("{sum} {unit}, or {} each", sum / recap.characters.max(1));
    let lists = [
        ("Met:", text::listed(&recap.met, "and")),
        ("Beaten:", capitalised(&recap.beaten)),
        ("Found:", recap.loot.join("; ")),
    ];
    let lists = lists
        .into_iter()
        .filter(|(_, list)| !list.is_empty())
        .map(|(label, list)| labelled(label, &format!("{list}.")));
    let earned = labelled(
        "Earned:",
        &format!("{}; {}.", share(recap.xp, "XP"), share(recap.gold, "gp")),
    );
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
