//! `lairwright lookup`: the whole rules of one thing, as plain text.

use std::io::Write;

use crate::content::Content;
use crate::model::dungeon::Dungeon;
use crate::output::key;

pub fn run(content: &Content, name: &str) -> anyhow::Result<()> {
    let mut stdout = std::io::stdout().lock();
    for section in key::look_up(content, &Dungeon::default(), name).map_err(anyhow::Error::msg)? {
        writeln!(stdout, "{}", section.title)?;
        for line in &section.lines {
            writeln!(
                stdout,
                "{}",
                String::from_iter(line.0.iter().map(|(_, text)| text.as_str()))
            )?;
        }
        writeln!(stdout)?;
    }
    Ok(writeln!(stdout, "{}", key::SRD_ATTRIBUTION)?)
}
