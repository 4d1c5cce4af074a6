//! Runs `lairwright lookup`, which prints the whole rules of one thing as plain text.

use std::io::Write;

use crate::content::Content;
use crate::model::dungeon::Dungeon;
use crate::output::key;

/// Prints the rules of the monster, spell, magic item or rule called `name`, and then the
/// attribution that the SRD's licence requires.
pub fn run(content: &Content, name: &str) -> anyhow::Result<()> {
    let sections = key::look_up(content, &Dungeon::default(), name).map_err(anyhow::Error::msg)?;
    let mut stdout = std::io::stdout().lock();
    for section in sections {
        writeln!(stdout, "{}", section.title)?;
        for line in &section.lines {
            let plain_text: String = line
                .0
                .iter()
                .map(|(_emphasis, text)| text.as_str())
                .collect();
            writeln!(stdout, "{plain_text}")?;
        }
        writeln!(stdout)?;
    }
    writeln!(stdout, "{}", key::SRD_ATTRIBUTION)?;
    Ok(())
}
