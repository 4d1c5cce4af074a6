//! The GM's lines on how a story's shape is played, with the rooms that it uses.

use itertools::Itertools;

use super::Line;
use super::story::labelled;
use crate::model::dungeon::{
    AlarmHabit, AlarmResponse, Barrier, Feud, Heist, Hunt, Lesson, MINUTES_PER_ROOM, MistakeCost,
    Mystery, Race, RoomNumber, Story, StoryShape, Timetable,
};
use crate::util::text::{self, capitalised};

/// A way with more rooms than this is given by its first and last few.
const MOST_ROOMS_SHOWN: usize = 16;

/// Returns one sentence that says how a story is played, for its overview.
pub fn in_brief(story: &Story) -> String {
    let how = match story.shape {
        StoryShape::Feud => "set the sides against each other",
        StoryShape::Heist => "get in and out unseen",
        StoryShape::Mystery => "work out who did it",
        StoryShape::Hunt => "bring a roaming quarry to bay",
        StoryShape::Race => "choose what to skip",
        StoryShape::Ruin => "learn its traps' rules before they are tested",
    };
    format!("A {}: {how}.", story.shape)
}

/// Returns the rules of a story's shape. Those of a ruin are all in its facts, so it has none here.
pub fn rules(story: &Story) -> Vec<Line> {
    if let Some(feud) = &story.feud {
        feud_rules(story, feud)
    } else if let Some(heist) = &story.heist {
        heist_rules(story, heist)
    } else if let Some(mystery) = &story.mystery {
        mystery_rules(story, mystery)
    } else if let Some(hunt) = &story.hunt {
        hunt_rules(story, hunt)
    } else if let Some(race) = &story.race {
        race_rules(story, race)
    } else {
        Vec::new()
    }
}

fn feud_rules(story: &Story, feud: &Feud) -> Vec<Line> {
    let Some((attackers, victim)) = story.feuding_parties() else {
        return Vec::new();
    };
    let name = capitalised(&victim.short_name);
    let camps = feud.camps.iter().copied().map(link);
    let outcome = labelled("The battle.", "")
        .italic(&feud.battle)
        .plain(format!(" {attackers} ("))
        .then(Line::joined(camps, ", "))
        .plain(format!(
            "): half their followers fall, and the rest let the party by. {name} is left unguarded in room "
        ))
        .then(link(victim.room))
        .plain(", Bloodied, and past winning over.");
    vec![labelled("To start a battle.", &feud.spark), outcome]
}

fn heist_rules(story: &Story, heist: &Heist) -> Vec<Line> {
    let mut lines = Vec::from_iter(movement(story, "Patrol.", &heist.patrol));
    let mut alarm = labelled("Alarm.", "Each noise or sighting raises it a stage.");
    for (number, stage) in (1..).zip(&heist.alarm) {
        let response = match stage.response {
            AlarmResponse::Wary => "Stealth has Disadvantage.",
            AlarmResponse::Search => "The patrol makes for the party.",
            AlarmResponse::Muster => "They are found out, and no way round works.",
        };
        alarm = alarm
            .plain(format!(" ({number}) "))
            .italic(&stage.text)
            .plain(format!(" {response}"));
    }
    lines.push(alarm);
    lines.extend(match heist.habit {
        AlarmHabit::Steady => None,
        AlarmHabit::Fades => Some(labelled(
            "Lying low.",
            "At the first stage, ten minutes' wait quiets it again.",
        )),
        AlarmHabit::Mounts => Some(labelled("No time to lose.", "It also rises every hour.")),
        AlarmHabit::Checks => Some(labelled(
            "The theft is found.",
            "It goes to the last stage when the patrol next enters the robbed vault.",
        )),
    });

    for ways in heist
        .ways_in
        .chunk_by(|one, other| one.barrier == other.barrier)
    {
        let label = match ways[0].barrier {
            Barrier::Guards => "Past the guards.",
            Barrier::Lock => "By the locked door.",
            Barrier::Secret => "By the secret door.",
        };
        let from = ways.iter().map(|way| way.from).dedup().map(link);
        let line = labelled(label, "From ").then(Line::joined(from, " or "));
        lines.push(
            line.plain(" into ")
                .then(link(heist.vault))
                .plain(format!(". {}", ways[0].text)),
        );
    }
    lines
}

fn mystery_rules(story: &Story, mystery: &Mystery) -> Vec<Line> {
    let suspects = mystery.suspects.iter().filter_map(|id| story.person(id));
    let suspects = text::listed(suspects.map(|person| &person.short_name), "or");
    let mut answer = format!("{}.", capitalised(&suspects));
    if let Some(culprit) = story.person(&mystery.culprit) {
        let mut lessons = story.facts.iter().flat_map(|fact| &fact.teaches);
        let proof = if lessons.contains(&Lesson::Slip) {
            "who has made one slip"
        } else {
            "as the alibis of the others show"
        };
        answer += &format!(" It was {}, {proof}.", culprit.short_name);
    }
    let cost = match mystery.cost {
        MistakeCost::Time => "Move the clock on to its next step.",
        MistakeCost::Fight => "Roll wandering monsters, who attack.",
        MistakeCost::Reward => "The reward is halved.",
    };
    vec![
        labelled(&mystery.question, &answer),
        labelled("Accused rightly.", "").italic(&mystery.if_right),
        labelled("Accused wrongly.", "")
            .italic(&mystery.if_wrong)
            .plain(format!(" {cost}")),
    ]
}

fn hunt_rules(story: &Story, hunt: &Hunt) -> Vec<Line> {
    let mut lines = Vec::from_iter(movement(story, "Quarry.", &hunt.round));
    let ground = labelled(
        "At bay.",
        "The quarry goes alone, and breaks off when Bloodied, except at home and in room ",
    );
    lines.push(ground.then(link(hunt.ground)).plain("."));
    if let Some(id) = &hunt.follows {
        let words = format!(
            "Once they have {}, it leaves its round and keeps one room behind them. To wait or turn back is to meet it.",
            super::terms::name_of(story, id)
        );
        lines.push(labelled("Hunted.", &words));
    }
    let signs = &hunt.signs;
    lines.push(
        labelled("Signs.", "Where it comes next: ")
            .italic(&signs.coming)
            .plain(" Where it has just been: ")
            .italic(&signs.fresh)
            .plain(" Elsewhere on its round: ")
            .italic(&signs.old),
    );
    lines
}

fn race_rules(story: &Story, race: &Race) -> Vec<Line> {
    let mut lines = Vec::new();
    if let Some(deadline) = story.clock_minutes.last() {
        let words = format!(
            "Each room takes the party {} minutes, and they have {} to reach room ",
            MINUTES_PER_ROOM.0, deadline.0
        );
        lines.push(labelled("Time.", &words).then(link(race.finish)).plain("."));
    }
    if let Some(due) = race
        .bonus_step
        .and_then(|step| story.clock_minutes.get(step))
    {
        let words = format!("Under {} minutes, which takes the short way.", due.0);
        lines.push(labelled("Double pay.", &words));
    }
    if race.long_way.is_empty() {
        lines.push(
            labelled("The way.", "")
                .then(way(&race.short_way))
                .plain("."),
        );
    } else {
        lines.push(
            labelled("Short and dangerous.", "")
                .then(way(&race.short_way))
                .plain("."),
        );
        lines.push(
            labelled("Long and safer.", "")
                .then(way(&race.long_way))
                .plain("."),
        );
    }
    if let Some(rivals) = &race.rivals {
        lines.extend(movement(story, "Rivals.", rivals));
    }
    lines
}

/// Returns the line that says where somebody walks and how fast, or `None` if the GM has removed them.
fn movement(story: &Story, label: &str, timetable: &Timetable) -> Option<Line> {
    let name = capitalised(&story.person(&timetable.person)?.short_name);
    if let [room] = timetable.rooms[..] {
        return Some(
            labelled(label, &format!("{name} stays in room "))
                .then(link(room))
                .plain("."),
        );
    }
    let opening = format!(
        "{name} moves on every {} minutes: ",
        timetable.minutes_each.0
    );
    let closing = if timetable.repeats {
        ", and round again."
    } else {
        "."
    };
    Some(
        labelled(label, &opening)
            .then(way(&timetable.rooms))
            .plain(closing),
    )
}

/// Returns the rooms of a way in order, as in "1 → 4 → 7".
fn way(rooms: &[RoomNumber]) -> Line {
    let mut steps: Vec<Line> = rooms.iter().copied().map(link).collect();
    if steps.len() > MOST_ROOMS_SHOWN {
        let middle = MOST_ROOMS_SHOWN / 2..steps.len() - MOST_ROOMS_SHOWN / 2;
        steps.splice(middle, [Line::of("…")]);
    }
    Line::joined(steps, " → ")
}

/// Returns a room's number as a link to it.
pub(super) fn link(room: RoomNumber) -> Line {
    Line::default().room(room, room.to_string())
}
