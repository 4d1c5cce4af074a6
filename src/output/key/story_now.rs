//! The one line of a GM's card that says what the story's rules make of this room at this moment.

use super::Line;
use super::progress::duration;
use super::story::labelled;
use crate::model::dungeon::{
    AlarmResponse, Dungeon, MINUTES_PER_ROOM, MistakeCost, RoomNumber, Story,
};
use crate::model::run::{Pause, Run, StoryAction};
use crate::model::time::Minutes;
use crate::util::text::{self, capitalised};

/// Returns the line on where the story stands, as it matters in one room, or `None` if nothing does.
/// `dungeon` must be as it was made.
pub fn story_now(dungeon: &Dungeon, run: &Run, room: RoomNumber) -> Option<Line> {
    let story = dungeon.story();
    let mut sentences = Vec::new();
    sentences.extend(whereabouts_of_roamers(dungeon, run, room));
    sentences.extend(feud(dungeon, run, room));
    sentences.extend(alarm(story, run));
    sentences.extend(hunting_ground(dungeon, run, room));
    sentences.extend(race_clock(story, run));
    sentences.extend(accusations(story, run, room));
    sentences.extend(mechanisms_worked(story, run, room));
    sentences.extend(wants_met(story, run, room));
    sentences.extend(things_taken(story, run, room));
    if run.has_passage_through(story, room) {
        sentences.push("This side lets the party by.".to_owned());
    }
    (!sentences.is_empty()).then(|| labelled("Now:", &sentences.join(" ")))
}

/// Returns a line to say that the patrol, the quarry or the rivals walk in on a party that pauses, or
/// `None` if they do not. `dungeon` must be as it was made, and `run` as it was before the pause.
pub fn arrival_during(dungeon: &Dungeon, run: &Run, pause: Pause) -> Option<Line> {
    let roamers = run.roamers(dungeon)?;
    let next = run.room_after_pause(dungeon.story(), &roamers, pause.minutes());
    if next == roamers.room || run.party != Some(next) {
        return None;
    }
    let who = format!(
        "{} walks in on the party.",
        capitalised(&roamers.person.short_name)
    );
    Some(labelled(
        &who,
        "Pick \"Post this room again\" on its card to show the players.",
    ))
}

/// Says where the patrol, the quarry or the rivals are, and where they will be after the party's next
/// move or a turn's wait. That is said only of the party's room, and of one that they are in or near.
fn whereabouts_of_roamers(dungeon: &Dungeon, run: &Run, here: RoomNumber) -> Option<String> {
    let story = dungeon.story();
    let roamers = run.roamers(dungeon)?;
    let next = run.next_room_of(story, &roamers, MINUTES_PER_ROOM);
    if run.party != Some(here) && roamers.room != here && next != here {
        return None;
    }
    let name = capitalised(&roamers.person.short_name);
    let who = match (&story.heist, &story.race) {
        (Some(_), _) => format!("{name}'s patrol"),
        (_, Some(_)) => format!("{name}'s party"),
        _ => name,
    };
    let place = |room| {
        if room == here {
            "here".to_owned()
        } else {
            format!("in room {room}")
        }
    };
    let now = place(roamers.room);
    if run.is_followed(story) && !run.story.is_quarry_lured {
        return Some(format!(
            "{who} is {now}, and follows the party: a wait is a meeting."
        ));
    }
    if next == roamers.room {
        return Some(format!("{who} is {now}."));
    }
    Some(format!(
        "{who} is {now}, and {} after one move.",
        place(next)
    ))
}

/// Says how the creatures of this room can be set on another side, or that their battle was fought.
fn feud(dungeon: &Dungeon, run: &Run, here: RoomNumber) -> Option<String> {
    let story = dungeon.story();
    let (_, victim) = story.feuding_parties()?;
    let name = &victim.short_name;
    if run.has_incited(story, here) {
        return Some(format!("They have fought {name}."));
    }
    if here == victim.room && run.was_attacked(story, victim) {
        let name = capitalised(name);
        return Some(format!("{name} was attacked, and is past winning over."));
    }
    let spark = &story.feud.as_ref()?.spark;
    let actions = run.story_actions(dungeon, here);
    let can_incite = actions.contains(&StoryAction::Incite);
    can_incite.then(|| format!("To set them on {name}: {spark}"))
}

/// Says what stage a heist's alarm has reached, and what that means. It says nothing while all is quiet.
fn alarm(story: &Story, run: &Run) -> Option<String> {
    let stages = story.heist.as_ref()?.alarm.len();
    let meaning = match story.alarm_stage(run.story.alarm)?.response {
        AlarmResponse::Wary | AlarmResponse::Search => "Stealth has Disadvantage",
        AlarmResponse::Muster => "every guard is ready, and no ruse works",
    };
    Some(format!("Alarm {} of {stages}: {meaning}.", run.story.alarm))
}

/// Says whether a hunt's quarry can be beaten in this room, if it is here or this is its ground.
fn hunting_ground(dungeon: &Dungeon, run: &Run, here: RoomNumber) -> Option<String> {
    let hunt = dungeon.story().hunt.as_ref()?;
    let quarry = run.roamers(dungeon)?;
    let words = if here == hunt.ground && run.story.is_quarry_lured {
        "Lured here, and cannot run."
    } else if here == hunt.ground {
        "This is the ground for the kill."
    } else if here == quarry.room && here != dungeon.goal {
        "Breaks off when Bloodied."
    } else {
        return None;
    };
    Some(words.to_owned())
}

/// Says how long is left of a race, after the step of its clock that has just come, if one has.
fn race_clock(story: &Story, run: &Run) -> Option<String> {
    story.race.as_ref()?;
    let mut sentences = Vec::new();
    if let Some(latest) = story.clock_steps_due(run.minutes).checked_sub(1)
        && run.minutes - story.clock_minutes[latest] < MINUTES_PER_ROOM
        && !run.averted.contains(&latest)
    {
        sentences.extend(story.clock.get(latest).map(String::from));
    }
    let left = *story.clock_minutes.last()? - run.minutes;
    if !run.is_in_time(story) {
        sentences.push("The race is lost.".to_owned());
    } else if left > Minutes::ZERO {
        // The move that ends on the last step of the clock is too late.
        let moves = (left.0 - 1) / MINUTES_PER_ROOM.0;
        sentences.push(match moves {
            0 => "The next move or wait loses the race.".to_owned(),
            _ => format!(
                "Time left: {} of {}.",
                text::counted(moves as usize, "move"),
                duration(MINUTES_PER_ROOM)
            ),
        });
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// Says who has been accused in a mystery. Until anybody has, it gives the cost of a mistake in each
/// room that has a suspect.
fn accusations(story: &Story, run: &Run, here: RoomNumber) -> Option<String> {
    let mystery = story.mystery.as_ref()?;
    let name_of = |id: &String| story.person(id).map(|person| person.short_name.as_str());
    if run.story.accused.contains(&mystery.culprit) {
        return Some(format!("Solved: it was {}.", name_of(&mystery.culprit)?));
    }
    if !run.story.accused.is_empty() {
        let names = text::listed(run.story.accused.iter().filter_map(name_of), "and");
        let mut words = format!("Wrongly accused: {names}.");
        if mystery.cost == MistakeCost::Reward {
            words += &format!(" The job now pays {}.", run.reward_due(story));
        }
        return Some(words);
    }
    let suspect = story
        .people_in(here)
        .find(|person| mystery.suspects.contains(&person.id))?;
    let name = capitalised(&suspect.short_name);
    if suspect.id == mystery.culprit {
        return Some(format!("{name} is a suspect, and did it."));
    }
    let cost = match mystery.cost {
        MistakeCost::Time => "moves the clock a step",
        MistakeCost::Fight => "brings a fight",
        MistakeCost::Reward => "halves the reward",
    };
    Some(format!(
        "{name} is a suspect, and innocent: accusing {cost}."
    ))
}

/// Says which mechanisms have been worked, of those that are in a room or have changed it.
fn mechanisms_worked(story: &Story, run: &Run, here: RoomNumber) -> Vec<String> {
    let mut sentences = Vec::new();
    for mechanism in story
        .mechanisms
        .iter()
        .filter(|one| run.story.is_worked(&one.id))
    {
        let name = &mechanism.name;
        if mechanism.room == here {
            sentences.push(format!("Worked: {name}."));
        } else if mechanism.rooms().any(|room| room == here) {
            sentences.push(format!("Worked: {name} in room {}.", mechanism.room));
        }
        for march in mechanism.marches() {
            if march.from == here {
                sentences.push(format!("The guards went to room {}.", march.to));
            } else if march.to == here {
                sentences.push(format!("The guards of room {} came here.", march.from));
            }
        }
    }
    sentences
}

/// Says whose want has been met, of the people who are in a room.
fn wants_met(story: &Story, run: &Run, here: RoomNumber) -> Vec<String> {
    let mut sentences = Vec::new();
    for person in &story.people {
        let is_here = run.story.room_of(person.serial, person.room) == here;
        if is_here && run.story.satisfied.contains(&person.id) {
            sentences.push(format!("{} is won over.", capitalised(&person.short_name)));
        }
    }
    sentences
}

/// Says which of the story's things that were in a room the party has.
fn things_taken(story: &Story, run: &Run, here: RoomNumber) -> Vec<String> {
    let held = story
        .things_in(here)
        .filter(|thing| run.holds(story, &thing.id));
    held.map(|thing| format!("The party has {}.", thing.name))
        .collect()
}
