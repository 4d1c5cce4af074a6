//! Checks that a program could referee a dungeon's story to a win, and that its shape is on the map.

use super::{Verdict, require};
use crate::generate::context::ways::ROOMS_FOR_WHOLE_SHAPE;
use crate::generate::doors::graph_without;
use crate::generate::story::steps_along;
use crate::model::dungeon::{
    Barrier, Boon, Deed, DoorKind, Dungeon, Heist, Lesson, MINUTES_PER_ROOM, Person, Race,
    RoomNumber, Story, StoryShape, Timetable,
};

/// Checks the story's deeds, endings and shape. `early_rooms` are those that can be reached without
/// entering the leader's.
pub fn check_referee_data(dungeon: &Dungeon, early_rooms: &[RoomNumber]) -> Verdict {
    let story = dungeon.story();
    check_deeds_name_what_exists(story)?;
    let leader = story.person(Person::LEADER).ok_or("a leader")?;
    let can_do_early = |deed: &Deed| can_be_done_in(story, deed, early_rooms);
    require(
        !leader.needs.is_empty() && leader.needs.iter().all(can_do_early),
        "peace can be made before the leader is fought",
    )?;
    let exploit = story.weakness().and_then(|fact| fact.exploit());
    require(
        exploit.is_some_and(|exploit| exploit.needs.iter().all(can_do_early)),
        "the weakness can be used",
    )?;

    let mut needs_of_battle = story.feud.iter().flat_map(|feud| &feud.needs);
    require(
        needs_of_battle.all(can_do_early),
        "a feud's battle can be started",
    )?;
    let is_paid = |ending: Option<usize>| ending.map(|index| story.ending_terms[index].is_paid);
    let plain_win = story.earned_ending(|deed| story.job.contains(deed));
    require(
        is_paid(plain_win) == Some(true),
        "the job earns an ending that is paid",
    )?;
    require(
        is_paid(story.earned_ending(|_| false)) == Some(false),
        "failure has an ending",
    )?;
    check_shape(dungeon)
}

/// Checks that no deed or boon names a fact, a thing or a person that was left out of the dungeon.
fn check_deeds_name_what_exists(story: &Story) -> Verdict {
    let has_part = |id: &str| story.person(id).is_some() || story.thing(id).is_some();
    let of_people = story.people.iter().flat_map(|person| &person.needs);
    let of_endings = story.ending_terms.iter().flat_map(|terms| &terms.needs);
    for deed in story.job.iter().chain(of_people).chain(of_endings) {
        let exists = match deed {
            Deed::Knows(id) => story.clues.iter().any(|clue| clue.fact == *id),
            Deed::Holds(id) => has_part(id),
            Deed::Overcame(id) | Deed::Spared(id) | Deed::Satisfied(id) | Deed::Accused(id) => {
                story.person(id).is_some()
            }
            Deed::Worked(id) => story.mechanisms.iter().any(|mechanism| mechanism.id == *id),
            Deed::Unseen | Deed::InTime | Deed::Pays | Deed::Passes(_) => true,
        };
        require(exists, &format!("\"{deed}\" can be done"))?;
    }
    for boon in story.people.iter().flat_map(|person| &person.gives) {
        let exists = match boon {
            Boon::Tells(id) => story.fact(id).is_some(),
            Boon::Hands(id) => has_part(id),
            _ => true,
        };
        require(exists, &format!("\"{boon}\" can be given"))?;
    }
    Ok(())
}

/// Returns whether a party that keeps to some rooms can do a deed.
fn can_be_done_in(story: &Story, deed: &Deed, rooms: &[RoomNumber]) -> bool {
    let is_met = |id: &str| {
        story
            .person(id)
            .is_some_and(|person| rooms.contains(&person.room))
    };
    match deed {
        Deed::Knows(id) => {
            let mut clues = story.clues.iter();
            clues.any(|clue| clue.fact == *id && rooms.contains(&clue.room))
        }
        Deed::Holds(id) => {
            is_met(id)
                || story
                    .thing(id)
                    .is_some_and(|thing| rooms.contains(&thing.room))
        }
        Deed::Overcame(id) => is_met(id),
        Deed::Satisfied(id) => {
            let mut needs = story
                .person(id)
                .into_iter()
                .flat_map(|person| &person.needs);
            is_met(id) && needs.all(|need| can_be_done_in(story, need, rooms))
        }
        _ => true,
    }
}

fn check_shape(dungeon: &Dungeon) -> Verdict {
    let story = dungeon.story();
    if let Some(timetable) = story.timetable() {
        check_timetable(dungeon, timetable)?;
    }
    match story.shape {
        StoryShape::Feud => {
            let is_cramped = dungeon.room_count() < ROOMS_FOR_WHOLE_SHAPE;
            require(
                story.feuding_parties().is_some() || is_cramped,
                "a feud has a battle",
            )
        }
        StoryShape::Heist => check_heist(dungeon, story.heist.as_ref().ok_or("a heist's data")?),
        StoryShape::Mystery => check_mystery(story),
        StoryShape::Hunt => {
            let hunt = story.hunt.as_ref().ok_or("a hunt's data")?;
            let is_on_round = hunt.round.rooms.contains(&hunt.ground);
            require(
                is_on_round && hunt.ground != dungeon.goal,
                "the quarry passes its ground",
            )
        }
        StoryShape::Race => check_race(dungeon, story.race.as_ref().ok_or("a race's data")?),
        StoryShape::Ruin => check_ruin(dungeon),
    }
}

/// Returns whether each room of a way shares a passage or a staircase with the one before.
fn is_walkable(dungeon: &Dungeon, way: &[RoomNumber]) -> bool {
    way.windows(2).all(|step| {
        let mut passages = dungeon.floors.iter().flat_map(|floor| &floor.passages);
        let mut staircases = dungeon
            .floors
            .windows(2)
            .map(|pair| [pair[0].exit_room(), pair[1].entrance_room()]);
        passages.any(|passage| step.iter().all(|room| passage.rooms.contains(room)))
            || staircases.any(|ends| step.iter().all(|&room| ends.contains(&Some(room))))
    })
}

fn check_timetable(dungeon: &Dungeon, timetable: &Timetable) -> Verdict {
    let mover = dungeon
        .story()
        .person(&timetable.person)
        .ok_or("somebody to move")?;
    require(
        timetable.rooms.first() == Some(&mover.room),
        "a round starts at home",
    )?;
    let mut way = timetable.rooms.clone();
    if timetable.repeats {
        way.push(mover.room);
    }
    require(is_walkable(dungeon, &way), "a round can be walked")
}

/// Checks that each way into the vault is on the map, with the barrier that it is said to have.
fn check_heist(dungeon: &Dungeon, heist: &Heist) -> Verdict {
    let vault = dungeon.room(heist.vault).ok_or("a vault")?;
    let floor = dungeon.floor_containing(vault);
    let vault_index = floor.index_of(heist.vault);
    let graph = graph_without(floor, &[DoorKind::Secret]);
    let approaches = graph.walk_round(&[0], |index| index == vault_index);
    for way in &heist.ways_in {
        let mut visits = approaches.iter();
        let is_reached = visits.any(|visit| visit.room == floor.index_of(way.from));
        require(is_reached, "no way into the vault is from a dead end")?;
        let mut passages = floor
            .passages_of(heist.vault)
            .filter(|passage| passage.rooms.contains(&way.from));
        let mut has_door = |kind| {
            passages.any(|passage| {
                floor
                    .doors_on(&passage.squares)
                    .any(|door| door.kind == kind)
            })
        };
        let is_true = match way.barrier {
            Barrier::Guards => dungeon.story().side_in(way.from).is_some(),
            Barrier::Lock => has_door(DoorKind::Locked),
            Barrier::Secret => has_door(DoorKind::Secret),
        };
        let is_there = is_walkable(dungeon, &[way.from, heist.vault]);
        require(is_true && is_there, "a way into the vault is as it is told")?;
    }
    require(
        heist.patrol.rooms.contains(&heist.vault),
        "the patrol enters the vault",
    )?;
    require(heist.alarm.len() == 3, "an alarm of three stages")
}

fn check_mystery(story: &Story) -> Verdict {
    let mystery = story.mystery.as_ref().ok_or("a mystery's data")?;
    let mut left = mystery.suspects.clone();
    for fact in &story.facts {
        match &fact.teaches {
            Some(Lesson::Alibi(cleared)) => left.retain(|suspect| suspect != cleared),
            Some(Lesson::Slip) => left.retain(|suspect| *suspect == mystery.culprit),
            _ => {}
        }
    }
    require(
        left == [mystery.culprit.as_str()],
        "the facts leave only the culprit",
    )
}

fn check_race(dungeon: &Dungeon, race: &Race) -> Verdict {
    let deadline = *dungeon.story().clock_minutes.last().ok_or("a deadline")?;
    for way in [&race.short_way, &race.long_way]
        .into_iter()
        .filter(|way| !way.is_empty())
    {
        let has_ends = way.first() == Some(&1) && way.last() == Some(&race.finish);
        require(
            has_ends && is_walkable(dungeon, way),
            "a race's ways lead to the finish",
        )?;
        require(
            way.len() as u32 * MINUTES_PER_ROOM.0 < deadline.0,
            "either way can win the race",
        )?;
    }
    if !race.long_way.is_empty() {
        check_long_way(dungeon, race)?;
    }
    if let Some(rivals) = &race.rivals {
        require(
            rivals.room_at(deadline) == Some(race.finish),
            "the rivals arrive at the deadline",
        )?;
    }
    Ok(())
}

/// Checks that a race's long way has more rooms and more feet than its short one, and that the rooms
/// which are on it alone are unwatched.
fn check_long_way(dungeon: &Dungeon, race: &Race) -> Verdict {
    let is_further = steps_along(dungeon, &race.long_way) > steps_along(dungeon, &race.short_way);
    let has_more_rooms = race.long_way.len() > race.short_way.len();
    require(is_further && has_more_rooms, "the long way is longer")?;
    for room in dungeon.rooms() {
        if race.long_way.contains(&room.number) && !race.short_way.contains(&room.number) {
            let is_safe = room.monsters.is_empty() && room.traps.is_empty();
            require(is_safe, "the long way is unwatched")?;
        }
    }
    Ok(())
}

/// Checks that each of a ruin's rules is tested where it says, after a room that teaches it.
fn check_ruin(dungeon: &Dungeon) -> Verdict {
    let story = dungeon.story();
    for fact in &story.facts {
        let Some(Lesson::Rule(test_room)) = fact.teaches else {
            continue;
        };
        let oddity = dungeon
            .room(test_room)
            .and_then(|room| room.oddity.as_ref());
        let puzzle = oddity
            .and_then(|oddity| oddity.puzzle.as_ref())
            .ok_or("a rule has its test")?;
        let is_taught = story
            .clues_in(puzzle.lesson)
            .any(|clue| clue.fact == fact.id);
        require(
            is_taught && puzzle.lesson < test_room,
            "a ruin teaches before it tests",
        )?;
    }
    Ok(())
}
