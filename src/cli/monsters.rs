//! Runs `lairwright monsters`, which reports how a file of monsters is read and saves nothing.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::input::read_and_parse;
use crate::content::Content;
use crate::import::{self, Bestiary};
use crate::util::text;

#[derive(Args)]
pub struct MonstersCommand {
    /// Stat blocks as text, Markdown, YAML or JSON
    file: PathBuf,
    /// Print the stat blocks as a dungeon file's "stat_blocks", and the report to standard error
    #[arg(long)]
    json: bool,
}

impl MonstersCommand {
    pub fn run(&self, content: &Content) -> anyhow::Result<()> {
        let bestiary = read_and_parse(&self.file, |bytes| import::monsters(content, bytes))?;
        if !self.json {
            return write_report(&bestiary, std::io::stdout().lock());
        }
        write_report(&bestiary, std::io::stderr().lock())?;
        let mut by_name = serde_json::Map::new();
        for monster in &bestiary.read {
            by_name.insert(monster.name.clone(), serde_json::to_value(&monster.block)?);
        }
        let json = serde_json::to_string_pretty(&by_name)?;
        writeln!(std::io::stdout().lock(), "{json}")?;
        Ok(())
    }
}

fn write_report(bestiary: &Bestiary, mut out: impl Write) -> anyhow::Result<()> {
    let count = text::counted(bestiary.read.len(), "monster");
    match bestiary.describe_trouble() {
        Some(trouble) => writeln!(out, "Read {count}. {trouble}")?,
        None => writeln!(out, "Read {count}.")?,
    }
    for line in bestiary.describe_file() {
        writeln!(out, "{line}")?;
    }
    for monster in &bestiary.read {
        writeln!(out, "{}", monster.describe())?;
    }
    Ok(())
}
