//! Reads stat blocks that are written out, as pasted text or as Markdown.

mod blocks;
mod entries;
mod extras;
mod labels;
mod layout;
mod lore;
mod mend;
mod name;
mod respell;
mod sections;
mod sorter;

use super::markup::SourceLine;
use super::raw::RawStatBlock;
use super::{BestiaryError, MAX_MONSTERS};

/// Returns each stat block in a document. The `title` of the document names the first, if nothing
/// above that block does.
pub fn read_stat_blocks(
    lines: Vec<SourceLine>,
    title: Option<String>,
) -> Result<Vec<RawStatBlock>, BestiaryError> {
    let lines = mend::mended(lines);
    let blocks = blocks::find(&lines);
    if blocks.len() > MAX_MONSTERS {
        return Err(BestiaryError::TooMany);
    }
    let mut stat_blocks: Vec<RawStatBlock> = blocks.iter().map(sorter::sort).collect();
    if let Some(first) = stat_blocks.first_mut()
        && first.name.is_empty()
    {
        first.name = title.unwrap_or_default();
    }
    Ok(stat_blocks)
}
