//! What is said of a dungeon as a whole, and of its creatures.

use super::{Line, Section};
use crate::content::Content;
use crate::content::headcount::headcounts;
use crate::model::dungeon::{Dungeon, Options};
use crate::util::text;

/// Returns a party in words: "4 characters of level 3".
pub fn party(size: u8, level: u8) -> String {
    format!(
        "{} of level {level}",
        text::counted(size.into(), "character")
    )
}

/// Returns the `/dungeon` command that makes this dungeon again, with its seed and every option.
pub fn command(dungeon: &Dungeon) -> String {
    let Options {
        shape,
        story: _,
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
    let mut command = if wishes.map {
        "/dungeon map:(your file)".to_owned()
    } else {
        format!("/dungeon rooms:{rooms} layout:{layout} floors:{floors}")
    };
    command += &format!(" theme:{theme} faction:{faction}");

    let tone = tone.map(|tone| tone.to_string());
    let shape = shape.map(|shape| shape.to_string());
    let optional = [
        ("plot", plot),
        ("shape", &shape),
        ("tone", &tone),
        ("function", &wishes.function),
        ("leader", &wishes.leader),
        ("monster", &wishes.monster),
        ("objective", &wishes.objective),
    ];
    for (option, value) in optional {
        if let Some(value) = value {
            command += &format!(" {option}:{value}");
        }
    }
    if !wishes.without.is_empty() {
        command += &format!(" without:{}", wishes.without.join(", "));
    }
    command += &format!(" party-level:{party_level} party-size:{party_size}");
    command += &format!(" difficulty:{difficulty} seed:{}", dungeon.seed);
    command
}

/// Returns the table of wandering monsters, with a line for each face of its die. Returns `None` if
/// the dungeon has none.
pub fn wandering(content: &Content, dungeon: &Dungeon) -> Option<Section> {
    let mut lines = Vec::new();
    for (face, entry) in (1..).zip(&dungeon.wandering) {
        let who = headcounts(content, dungeon, &entry.creatures);
        lines.push(
            Line::default()
                .bold(format!("{face}"))
                .plain(format!(" · {who}. "))
                .italic(&entry.doing),
        );
    }
    Section::new(format!("Wandering monsters (d{})", lines.len()), lines)
}
