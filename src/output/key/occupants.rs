//! Who is in a room, and what there is to learn from them and in it.

use itertools::Itertools;

use super::Line;
use super::creatures::{creatures, figures};
use super::story::labelled;
use crate::content::Content;
use crate::content::headcount::appearances;
use crate::model::dungeon::{Clue, ClueKind, Dungeon, Glimpse, Monster, Person, Room};
use crate::util::grouping::grouped;
use crate::util::text::capitalised;

/// Those whom the read-aloud text describes one by one.
fn figures_in<'a>(dungeon: &'a Dungeon, room: &'a Room) -> impl Iterator<Item = &'a Glimpse> {
    let odd = room
        .oddity
        .iter()
        .filter(|oddity| oddity.person)
        .map(|oddity| &oddity.glimpse);
    dungeon
        .story()
        .people_in(room.number)
        .map(|person| &person.glimpse)
        .chain(odd)
        .filter(|glimpse| !glimpse.sight.is_empty())
}

/// What moves, to be read aloud first.
pub fn in_sight(content: &Content, dungeon: &Dungeon, room: &Room) -> String {
    let is_described = |monster: &&Monster| {
        monster
            .person
            .as_ref()
            .and_then(|id| dungeon.story().person(id))
            .is_some_and(|person| !person.glimpse.sight.is_empty())
    };
    let others = appearances(
        content,
        dungeon,
        room.monsters
            .iter()
            .filter(|monster| !is_described(monster))
            .map(|monster| &monster.stat_block),
    );
    let mut sights: Vec<String> = figures_in(dungeon, room)
        .map(|glimpse| glimpse.sight.clone())
        .collect();
    // A story tells of its leader's bearing, which is the same whatever creature it is.
    let leader = room.leader().filter(|leader| {
        is_described(leader)
            && content
                .stat_block(dungeon, &leader.stat_block)
                .is_some_and(|block| block.creature_type() != "Humanoid")
    });
    if let Some((sight, leader)) = sights.first_mut().zip(leader) {
        // The story has said what it wears and carries.
        let look = appearances(content, dungeon, [&leader.stat_block]);
        let end = [" in ", " with ", " carrying "]
            .iter()
            .filter_map(|word| look.find(word))
            .min();
        *sight += &format!(
            " A second look shows {}.",
            &look[..end.unwrap_or(look.len())]
        );
    }
    if !others.is_empty() {
        sights.push(format!(
            "You {}see {others}.",
            if sights.is_empty() { "" } else { "also " }
        ));
    }
    sights.join(" ")
}

/// The words of the read-aloud text that the entry answers.
pub fn nouns(dungeon: &Dungeon, room: &Room) -> Vec<Glimpse> {
    let fixed = dungeon
        .story()
        .glimpses_in(room.number)
        .chain(room.oddity.iter().map(|oddity| &oddity.glimpse));
    figures_in(dungeon, room)
        .chain(fixed)
        .filter(|glimpse| !glimpse.noun.is_empty())
        .cloned()
        .collect()
}

pub fn answer(glimpse: &Glimpse, otherwise: &str, text: &str) -> Line {
    labelled(
        &format!(
            "{}.",
            capitalised(if glimpse.noun.is_empty() {
                otherwise
            } else {
                &glimpse.noun
            })
        ),
        text,
    )
}

/// In a crowded room, what the story's page says too is left to that.
pub fn people(dungeon: &Dungeon, room: &Room, is_crowded: bool) -> Vec<Line> {
    let story = dungeon.story();
    let mut lines = Vec::new();
    for who in story.people_in(room.number) {
        let prize = if who.id == story.objective {
            " (the objective)"
        } else {
            ""
        };
        let role = if is_crowded {
            String::new()
        } else {
            format!(", {}", who.role)
        };
        let mut words = format!("{}{prize}{role}.", who.name);
        if !who.doing.is_empty() {
            words += &format!(" {}", who.doing);
        }
        if !who.wants.is_empty() {
            words += &format!(" Wants {}.", who.wants);
        }
        if !who.offers.is_empty() {
            words += &format!(" Offers {}.", who.offers);
        }
        if !who.yields.is_empty() && !is_crowded {
            words += &format!(" Gives up when {}.", who.yields);
        }
        lines.push(answer(
            &who.glimpse,
            who.id.split('-').next().unwrap_or_default(),
            &words,
        ));
        let told = story
            .clues_in(room.number)
            .filter(|clue| clue.by.as_ref() == Some(&who.id))
            .map(|clue| &clue.text)
            .join(" ");
        lines.extend(
            (!told.is_empty()).then(|| labelled(&format!("{} can tell:", who.short_name), &told)),
        );
        let weakness = story.weakness().filter(|_| who.id == Person::LEADER);
        lines.extend(weakness.map(|fact| {
            labelled(
                "Weakness.",
                if is_crowded {
                    "See the story."
                } else if fact.rule.is_empty() {
                    &fact.text
                } else {
                    &fact.rule
                },
            )
        }));
    }
    lines
}

pub fn fight(content: &Content, dungeon: &Dungeon, room: &Room) -> Vec<Line> {
    let Some(first) = room.monsters.first() else {
        return Vec::new();
    };
    let story = dungeon.story();
    let side = story
        .side_in(room.number)
        .map(|side| story.sides[side].name.as_str());
    let xp = content.xp_of(dungeon, &room.monsters);
    let heading = format!(
        "({}, {xp} XP). {}",
        dungeon.options.party().grade_in_words(xp),
        room.activity
    );
    let mut lines = vec![labelled(
        if first.stray {
            "Strays"
        } else {
            side.unwrap_or("Monsters")
        },
        heading.trim_end(),
    )];
    for same in grouped(room.monsters.iter().zip(room.letters()), |(_, letter)| {
        *letter
    }) {
        let (monster, letter) = same[0];
        let name = monster
            .person
            .as_ref()
            .and_then(|id| story.person(id))
            .map(|person| &person.short_name);
        let kinds = match name {
            Some(name) => vec![labelled(
                name,
                &format!(
                    "(as {}){}",
                    monster.stat_block,
                    figures(content.stat_block(dungeon, &monster.stat_block))
                ),
            )],
            None => creatures(
                content,
                dungeon,
                same.iter().map(|(monster, _)| &monster.stat_block),
            ),
        };
        lines.extend(
            kinds
                .into_iter()
                .map(|line| Line::of(format!("({letter}) ")).then(line)),
        );
    }
    lines
}

pub fn clue_name(clue: &Clue) -> &'static str {
    if clue.medium == ClueKind::Overheard {
        "Overheard"
    } else {
        "Clue"
    }
}

/// Things, and the clues that nobody tells.
pub fn finds(dungeon: &Dungeon, room: &Room) -> Vec<Line> {
    let story = dungeon.story();
    let things = story.things_in(room.number).map(|thing| {
        let part = if thing.id == story.objective {
            "the objective"
        } else {
            "of use against the leader"
        };
        answer(
            &thing.glimpse,
            "Thing",
            &format!("{}: {part}. {}", capitalised(&thing.name), thing.text),
        )
    });
    let is_untold = |clue: &&Clue| {
        !story
            .people_in(room.number)
            .any(|who| clue.by.as_ref() == Some(&who.id))
    };
    things
        .chain(
            story
                .clues_in(room.number)
                .filter(is_untold)
                .map(|clue| answer(&clue.glimpse, clue_name(clue), &clue.text)),
        )
        .collect()
}
