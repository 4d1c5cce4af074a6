//! The JSON export of Watabou's One Page Dungeon, as one floor of bare rooms.

mod fittings;
mod plan;
mod source;

#[cfg(test)]
mod tests;

use self::plan::TracedFloor;
use self::source::MapFile;
use crate::content::Content;
use crate::generate::Map;
use crate::model::dungeon::{Dungeon, MAX_HOOK, MAX_NAME, Options, Story};
use crate::model::rules::Party;
use crate::util::text;

/// Real maps have up to 14 kB.
const MOST_BYTES: usize = 1 << 20;

/// Returns the map in a file, ready to be furnished. The error says why it cannot be used.
pub fn read(content: &Content, json: &str) -> Result<Map, String> {
    if json.len() > MOST_BYTES {
        return Err(format!("a map can have up to {} MB", MOST_BYTES >> 20));
    }
    let file = MapFile::read(json)?;
    let TracedFloor { mut floor, goal } = plan::trace(&file)?;
    fittings::add(content, &file, &mut floor);

    let mut title = text::excerpt(&file.title, MAX_NAME);
    if title.is_empty() {
        title = "Untitled map".into();
    }
    let bare = Dungeon {
        name: title.into(),
        goal,
        story: Some(Story {
            history: text::excerpt(&file.story, MAX_HOOK).into(),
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
    bare.validate().map_err(|flaw| flaw.to_string())?;
    Ok(Map {
        source: json.to_owned(),
        bare,
    })
}
