//! What the data by which a story is refereed must satisfy: its deeds, lessons, endings, puzzles and
//! shape.
//!
//! A deed may name somebody whom the story lacks, because a GM can remove people and things. Such a
//! deed simply cannot be done.

use super::{
    Flaw, MAX_ENTRIES, MAX_HOOK, MAX_SENTENCE, Validation, check_count, check_effect, check_length,
    check_lengths, require,
};
use crate::model::dungeon::{
    Deed, Dungeon, FLOORS, Heist, Lesson, MAX_NAME, Mystery, Puzzle, ROOMS, RoomNumber, Story,
};
use crate::model::time::Minutes;

/// The most rooms in one list, which is twice as many as a dungeon can have.
const MOST_ROOMS_LISTED: usize = 2 * *ROOMS.end() as usize * *FLOORS.end() as usize;

/// Checks that the referee's data is of a bounded size, and names only rooms that exist.
pub fn check_referee_data(dungeon: &Dungeon) -> Validation {
    let story = dungeon.story();
    check_deeds(&story.job)?;
    check_rooms(dungeon, &story.set_pieces)?;
    for person in &story.people {
        check_deeds(&person.needs)?;
        check_count(
            "things that a person gives",
            person.gives.len(),
            MAX_ENTRIES,
        )?;
        let has_side = person.side.is_none_or(|side| side < story.sides.len());
        require(has_side, Flaw::HeadOfMissingSide)?;
    }
    let looks = story.sides.iter().flat_map(|side| &side.look).flatten();
    check_lengths("a side's look", looks, MAX_SENTENCE)?;
    let keepers = story.things.iter().flat_map(|thing| &thing.keeper);
    check_lengths("a keeper", keepers, MAX_NAME)?;
    for lesson in story.facts.iter().flat_map(|fact| &fact.teaches) {
        check_lesson(dungeon, lesson)?;
    }
    let oddities = dungeon.rooms().flat_map(|room| &room.oddity);
    for puzzle in oddities.flat_map(|oddity| &oddity.puzzle) {
        check_puzzle(dungeon, puzzle)?;
    }
    check_ending_terms(story)?;
    check_shape(dungeon)
}

fn check_deeds(deeds: &[Deed]) -> Validation {
    check_count("deeds in one list", deeds.len(), MAX_ENTRIES)
}

/// Checks that a list of rooms is not too long, and that each of them exists.
fn check_rooms(dungeon: &Dungeon, rooms: &[RoomNumber]) -> Validation {
    check_count("rooms in one list", rooms.len(), MOST_ROOMS_LISTED)?;
    for &room in rooms {
        // The rooms are known to be numbered from 1, with no gap.
        let exists = (1..=dungeon.room_count()).contains(&usize::from(room));
        require(exists, Flaw::InMissingRoom(room))?;
    }
    Ok(())
}

fn check_lesson(dungeon: &Dungeon, lesson: &Lesson) -> Validation {
    match lesson {
        Lesson::Weakness(exploit) | Lesson::Ground(exploit) => {
            if let Some(effect) = &exploit.effect {
                check_effect("a weakness", effect)?;
            }
            check_deeds(&exploit.needs)
        }
        Lesson::Way { needs, rooms } => {
            check_deeds(needs)?;
            check_rooms(dungeon, rooms)
        }
        Lesson::Alibi(suspect) => check_length("a suspect", suspect, MAX_NAME),
        Lesson::Rule(room) => check_rooms(dungeon, &[*room]),
        Lesson::Twist | Lesson::Slip | Lesson::Timetable | Lesson::Shortcut => Ok(()),
    }
}

fn check_puzzle(dungeon: &Dungeon, puzzle: &Puzzle) -> Validation {
    check_length("a puzzle's question", &puzzle.question, MAX_SENTENCE)?;
    check_count("answers to a puzzle", puzzle.answers.len(), MAX_ENTRIES)?;
    check_lengths("an answer to a puzzle", &puzzle.answers, MAX_NAME)?;
    require(puzzle.right < puzzle.answers.len(), Flaw::NoRightAnswer)?;
    check_rooms(dungeon, &[puzzle.lesson])?;
    check_effect("a puzzle", &puzzle.penalty)
}

fn check_ending_terms(story: &Story) -> Validation {
    let has_words = story.ending_terms.len() <= story.endings.len();
    require(has_words, Flaw::TermsWithoutEnding)?;
    for terms in &story.ending_terms {
        check_length("an ending's label", &terms.label, MAX_NAME)?;
        check_deeds(&terms.needs)?;
        if let Some(sequel) = &terms.sequel {
            check_length("a sequel's opening", &sequel.opening, MAX_HOOK)?;
            let ids = [&sequel.plot].into_iter().chain(&sequel.friend);
            check_lengths("an id in a sequel", ids.chain(&sequel.foe), MAX_NAME)?;
        }
    }
    Ok(())
}

/// Checks the data of whichever shapes the story has.
fn check_shape(dungeon: &Dungeon) -> Validation {
    let story = dungeon.story();
    let shapes = [
        story.feud.is_some(),
        story.heist.is_some(),
        story.mystery.is_some(),
        story.hunt.is_some(),
        story.race.is_some(),
    ];
    let shape_count = shapes.iter().filter(|&&is_there| is_there).count();
    check_count("of feud, heist, mystery, hunt and race", shape_count, 1)?;

    if let Some(timetable) = story.timetable() {
        check_length("a timetable's person", &timetable.person, MAX_NAME)?;
        check_rooms(dungeon, &timetable.rooms)?;
        let is_moving = timetable.minutes_each > Minutes::ZERO;
        require(is_moving, Flaw::TimetableStandsStill)?;
    }
    if let Some(feud) = &story.feud {
        check_lengths("a head of a side", [&feud.attacker, &feud.victim], MAX_NAME)?;
        check_lengths("a text of the feud", [&feud.spark, &feud.battle], MAX_HOOK)?;
        check_deeds(&feud.needs)?;
        check_count("camps of the feud", feud.camps.len(), MAX_ENTRIES)?;
        check_rooms(dungeon, &feud.camps)?;
    }
    if let Some(heist) = &story.heist {
        check_heist(dungeon, heist)?;
    }
    if let Some(mystery) = &story.mystery {
        check_mystery(mystery)?;
    }
    if let Some(hunt) = &story.hunt {
        let signs = [&hunt.signs.coming, &hunt.signs.fresh, &hunt.signs.old];
        check_lengths("a sign of the quarry", signs, MAX_SENTENCE)?;
        check_rooms(dungeon, &[hunt.ground])?;
        check_lengths("what the quarry follows", &hunt.follows, MAX_NAME)?;
    }
    if let Some(race) = &story.race {
        check_rooms(dungeon, &[race.finish])?;
        check_rooms(dungeon, &race.short_way)?;
        check_rooms(dungeon, &race.long_way)?;
    }
    Ok(())
}

fn check_heist(dungeon: &Dungeon, heist: &Heist) -> Validation {
    check_count("stages of the alarm", heist.alarm.len(), MAX_ENTRIES)?;
    let stages = heist.alarm.iter().map(|stage| &stage.text);
    check_lengths("a stage of the alarm", stages, MAX_HOOK)?;
    check_count("ways into the vault", heist.ways_in.len(), MAX_ENTRIES)?;
    for way in &heist.ways_in {
        check_length("a way into the vault", &way.text, MAX_HOOK)?;
        check_rooms(dungeon, &[way.from])?;
    }
    check_rooms(dungeon, &[heist.vault])
}

fn check_mystery(mystery: &Mystery) -> Validation {
    let texts = [&mystery.question, &mystery.if_right, &mystery.if_wrong];
    check_lengths("a text of the mystery", texts, MAX_HOOK)?;
    check_count("suspects", mystery.suspects.len(), MAX_ENTRIES)?;
    check_lengths("a suspect", &mystery.suspects, MAX_NAME)?;
    let is_suspected = mystery.suspects.contains(&mystery.culprit);
    require(is_suspected, Flaw::CulpritNotSuspected)
}
