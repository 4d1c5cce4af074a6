//! What is said of a dungeon as a whole, and of its creatures.

use itertools::Itertools;

use super::{Line, Section};
use crate::content::Content;
use crate::content::headcount::headcounts;
use crate::model::dungeon::{Dungeon, Options, Room};
use crate::util::text;

pub fn party(size: u8, level: u8) -> String {
    format!(
        "{} of level {level}",
        text::counted(size.into(), "character")
    )
}

/// What to type to make this dungeon again.
pub fn command(dungeon: &Dungeon) -> String {
    let Options {
        rooms,
        floors,
        layout,
        theme,
        faction,
        party_level,
        party_size,
        difficulty,
        plot,
        tone,
        wishes,
    } = &dungeon.options;
    let tone = tone.map(|tone| tone.to_string());
    let plan = if wishes.map {
        "map:(your file)".into()
    } else {
        format!("rooms:{rooms} layout:{layout} floors:{floors}")
    };
    let without = Some(wishes.without.join(", ")).filter(|words| !words.is_empty());
    let wished = [
        ("plot", plot),
        ("tone", &tone),
        ("function", &wishes.function),
        ("leader", &wishes.leader),
        ("monster", &wishes.monster),
        ("objective", &wishes.objective),
        ("without", &without),
    ];
    let wished = wished
        .iter()
        .filter_map(|(option, value)| Some(format!(" {option}:{}", value.as_ref()?)))
        .join("");
    format!(
        "/dungeon {plan} theme:{theme} faction:{faction}{wished} party-level:{party_level} \
         party-size:{party_size} difficulty:{difficulty} seed:{}",
        dungeon.seed
    )
}

pub fn wandering(content: &Content, dungeon: &Dungeon) -> Option<Section> {
    let entries = (1..).zip(&dungeon.wandering).map(|(face, entry)| {
        Line::default()
            .bold(format!("{face}"))
            .plain(format!(
                " · {}. ",
                headcounts(content, dungeon, &entry.creatures)
            ))
            .italic(&entry.doing)
    });
    Section::new(
        format!("Wandering monsters (d{})", dungeon.wandering.len()),
        entries,
    )
}

/// A room in one line: its name, and who and what is in it.
pub fn room_summary(content: &Content, dungeon: &Dungeon, room: &Room) -> Line {
    let function = room.function.replace('-', " ");
    let is_plain_from_name = text::fold(&room.name).contains(&function);
    let line = Line::default().bold(format!("{} · {}", room.number, room.name));
    let line = line.plain(if is_plain_from_name {
        String::new()
    } else {
        format!(" ({function})")
    });
    let story = dungeon.story();
    let unnamed = room
        .monsters
        .iter()
        .filter(|monster| monster.person.is_none())
        .map(|monster| &monster.stat_block);
    let people = story
        .people_in(room.number)
        .map(|person| person.short_name.clone());
    let things = story.things_in(room.number).map(|thing| thing.name.clone());
    let marks = [
        (story.clues_in(room.number).next().is_some(), "clue"),
        (!room.traps.is_empty(), "trap"),
        (room.oddity.is_some(), "oddity"),
    ];
    let marks = marks
        .into_iter()
        .filter(|&(is_there, _)| is_there)
        .map(|(_, mark)| mark.to_owned());
    let contents = people
        .chain([headcounts(content, dungeon, unnamed)])
        .chain(things)
        .chain(marks);
    match contents.filter(|part| !part.is_empty()).join(", ") {
        nothing if nothing.is_empty() => line,
        contents => line.plain(format!(": {contents}")),
    }
}
