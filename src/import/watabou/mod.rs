//! The JSON export of Watabou's One Page Dungeon, as one floor of bare rooms.

mod fittings;
mod plan;
mod source;

use self::source::Source;
use crate::content::Content;
use crate::generate::Map;
use crate::model::dungeon::{Dungeon, MAX_HOOK, MAX_NAME, Options, Story};
use crate::model::rules::Party;
use crate::util::text;

/// Real ones have up to 14 kB.
const MOST_BYTES: usize = 1 << 20;

pub fn read(content: &Content, json: &str) -> Result<Map, String> {
    if json.len() > MOST_BYTES {
        return Err(format!("a map can have up to {} MB", MOST_BYTES >> 20));
    }
    let source = Source::read(json)?;
    let (mut floor, goal) = plan::trace(&source)?;
    fittings::add(content, &source, &mut floor);
    let title = text::excerpt(&source.title, MAX_NAME);
    let bare = Dungeon {
        name: if title.is_empty() {
            "Untitled map".into()
        } else {
            title.into()
        },
        goal,
        story: Some(Story {
            history: text::excerpt(&source.story, MAX_HOOK).into(),
            ..Story::default()
        }),
        options: Options {
            party_level: Party::USUAL.level,
            party_size: Party::USUAL.size,
            ..Options::default()
        },
        floors: vec![floor],
        ..Dungeon::default()
    };
    bare.validate()?;
    Ok(Map {
        source: json.to_owned(),
        bare,
    })
}
