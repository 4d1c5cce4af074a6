//! What is said of a dungeon as a whole, and of its creatures.

use std::collections::BTreeSet;

use super::creatures::{creatures, headcounts};
use super::{Line, Section};
use crate::content::Content;
use crate::dungeon::{Dungeon, FurnitureGroup, Options, Room};
use crate::text::{self, capitalised};

pub fn party(size: u8, level: u8) -> String {
    format!("{} of level {level}", text::counted(size.into(), "character"))
}

/// What to type to make this dungeon again.
pub fn command(dungeon: &Dungeon) -> String {
    let Options { rooms, floors, layout, theme, faction, party_level, party_size, difficulty } = &dungeon.options;
    format!(
        "/dungeon rooms:{rooms} theme:{theme} layout:{layout} faction:{faction} party-level:{party_level} \
         party-size:{party_size} difficulty:{difficulty} floors:{floors} seed:{}",
        dungeon.seed
    )
}

pub fn inhabitants(dungeon: &Dungeon) -> Option<Section> {
    let they = dungeon.inhabitants.as_ref()?;
    let who = Line::of(format!("{} ({}), under ", capitalised(&they.band), they.faction)).bold(&they.leader);
    Section::new(
        "Who lives here",
        [
            who.plain(format!(", {}, in room {}.", they.title, dungeon.goal)),
            Line::default().bold("Wants").plain(format!(" {}.", they.want)),
            Line::default().bold("Weakness:").plain(format!(" {} {}.", they.leader, they.weakness)),
        ],
    )
}

pub fn wandering(content: &Content, dungeon: &Dungeon) -> Option<Section> {
    let entries = (1..).zip(&dungeon.wandering).map(|(face, entry)| {
        Line::default()
            .bold(format!("{face}"))
            .plain(format!(" · {}. ", headcounts(content, dungeon, &entry.creatures)))
            .italic(&entry.doing)
    });
    Section::new(format!("Wandering monsters (d{})", dungeon.wandering.len()), entries)
}

/// The figures of the wanderers, which no room's entry need have.
pub fn bestiary(content: &Content, dungeon: &Dungeon) -> Option<Section> {
    let names: BTreeSet<&String> = dungeon.wandering.iter().flat_map(|entry| &entry.creatures).collect();
    Section::new("Figures for wanderers", creatures(content, dungeon, names))
}

/// A room in one line: its name, its main furniture and who is in it.
pub fn room_summary(content: &Content, dungeon: &Dungeon, room: &Room) -> Line {
    let furniture: Vec<String> =
        FurnitureGroup::all(&room.furniture).iter().take(3).map(|group| group.name().to_lowercase()).collect();
    let function = room.function.replace('-', " ");
    let is_plain_from_name = text::fold(&room.name).contains(&function);
    let line = Line::default().bold(format!("{} · {}", room.number, room.name));
    let line = line
        .plain(if is_plain_from_name { String::new() } else { format!(" ({function})") })
        .plain(format!(": {}", furniture.join(", ")));
    match headcounts(content, dungeon, room.monsters.iter().map(|monster| &monster.stat_block)) {
        nobody if nobody.is_empty() => line,
        monsters => line.plain("; ").italic(monsters),
    }
}
