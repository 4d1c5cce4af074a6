//! What is said of a dungeon as a whole, and of its creatures.

use super::{Line, Section};
use crate::dungeon::{Dungeon, FurnitureGroup, Options, Room, StatBlock};
use crate::text::{self, capitalised};

pub fn party(options: &Options) -> String {
    format!("{} of level {}", text::counted(options.party_size.into(), "character"), options.party_level)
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

/// "3 Goblin Warriors", "Ogre".
fn headcount(dungeon: &Dungeon, name: &str, count: usize) -> String {
    let plural = dungeon.stat_blocks.get(name).map(|block| block.plural.as_str()).filter(|plural| !plural.is_empty());
    if count == 1 { name.to_owned() } else { format!("{count} {}", plural.unwrap_or(name)) }
}

fn headcounts<'a>(dungeon: &Dungeon, names: impl IntoIterator<Item = &'a String>) -> String {
    text::listed(text::grouped(names, |name| *name).iter().map(|same| headcount(dungeon, same[0], same.len())), "and")
}

/// A line of figures for each kind of creature.
pub fn creatures<'a>(dungeon: &Dungeon, names: impl IntoIterator<Item = &'a String>) -> Vec<Line> {
    let line = |same: Vec<&String>| {
        Line::default().bold(headcount(dungeon, same[0], same.len())).then(figures(dungeon.stat_blocks.get(same[0])))
    };
    text::grouped(names, |name| *name).into_iter().map(line).collect()
}

pub(super) fn figures(block: Option<&StatBlock>) -> Line {
    let Some(block) = block else { return Line::default() };
    let StatBlock { ac, hp, initiative, speed, perception, .. } = block;
    let saves = ["Str", "Dex", "Con", "Int", "Wis", "Cha"]
        .iter()
        .zip(block.saves)
        .map(|(ability, bonus)| format!("{ability} {bonus:+}"));
    let mut line = Line::of(format!(": AC {ac}, HP {hp}, init {initiative:+}, {speed}, Perception {perception}."));
    line = block.actions.iter().fold(line, |line, action| line.plain(format!(" {action}.")));
    let rest = block.traits.iter().cloned().chain([format!("saves {}", saves.collect::<Vec<_>>().join(", "))]);
    line.plain(" ").italic(format!("{}.", capitalised(&rest.collect::<Vec<_>>().join("; "))))
}

pub fn wandering(dungeon: &Dungeon) -> Option<Section> {
    let entries = (1..).zip(&dungeon.wandering).map(|(face, entry)| {
        Line::default()
            .bold(format!("{face}"))
            .plain(format!(" · {}. ", headcounts(dungeon, &entry.creatures)))
            .italic(&entry.doing)
    });
    Section::new(format!("Wandering monsters (d{})", dungeon.wandering.len()), entries)
}

/// The figures of the wanderers, which no room's entry need have.
pub fn bestiary(dungeon: &Dungeon) -> Option<Section> {
    let names: std::collections::BTreeSet<&String> =
        dungeon.wandering.iter().flat_map(|entry| &entry.creatures).collect();
    Section::new("Figures for wanderers", creatures(dungeon, names))
}

/// A room in one line: its name, its main furniture and who is in it.
pub fn room_summary(dungeon: &Dungeon, room: &Room) -> Line {
    let furniture: Vec<String> =
        FurnitureGroup::all(&room.furniture).iter().take(3).map(|group| group.name().to_lowercase()).collect();
    let function = room.function.replace('-', " ");
    let is_plain_from_name = text::fold(&room.name).contains(&function);
    let line = Line::default().bold(format!("{} · {}", room.number, room.name));
    let line = line
        .plain(if is_plain_from_name { String::new() } else { format!(" ({function})") })
        .plain(format!(": {}", furniture.join(", ")));
    match headcounts(dungeon, room.monsters.iter().map(|monster| &monster.stat_block)) {
        nobody if nobody.is_empty() => line,
        monsters => line.plain("; ").italic(monsters),
    }
}
