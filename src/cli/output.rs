//! Writes a dungeon's files into a folder, and never over a file that differs.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;
use itertools::Itertools;

use super::values::enum_parser;
use crate::content::Content;
use crate::model::dungeon::Dungeon;
use crate::model::run::Run;
use crate::output::export::{self, Audience, Export, ExportFile, Format, Order};
use crate::output::render::Style;
use crate::util::text;

// These are the flags that `generate` and `export` share, which say what to write and where.
#[derive(clap::Args)]
pub struct OutputOptions {
    /// The files to write: png, pdf, markdown, uvtt, json, foundry, tiles
    #[arg(long, value_delimiter = ',', default_value = "png,markdown")]
    #[arg(value_parser = text::choice::<Format>)]
    format: Vec<Format>,
    /// How pictures are coloured
    #[arg(long, ignore_case = true, default_value_t, value_parser = enum_parser::<Style>())]
    style: Style,
    /// Whether pictures show their squares
    #[arg(long, value_name = "BOOL", default_value_t = true, action = clap::ArgAction::Set)]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    grid: bool,
    /// The folder to write into
    #[arg(long, value_name = "DIR", default_value = "dungeons")]
    out: PathBuf,
    /// For each dungeon name that this process has written, the number of its latest copy.
    #[arg(skip)]
    latest_copies: HashMap<String, usize>,
}

/// Prints each path on a line of its own. Unlike `println!`, it does not panic if stdout is closed.
pub fn print_paths(paths: &[PathBuf]) -> std::io::Result<()> {
    for path in paths {
        writeln!(std::io::stdout(), "{}", path.display())?;
    }
    Ok(())
}

impl OutputOptions {
    /// Writes a dungeon into the output folder in each requested format, and returns the paths.
    ///
    /// If its name is taken, the files get a number instead of replacing others: `den.png`, then
    /// `den-2.png`.
    pub fn write_files(
        &mut self,
        content: &Content,
        dungeon: &Dungeon,
        run: &Run,
        audience: Audience,
    ) -> anyhow::Result<Vec<PathBuf>> {
        let name = export::stem(&dungeon.name);
        let mut copy = self.latest_copies.get(&name).map_or(1, |latest| latest + 1);
        let export = loop {
            let stem = numbered_stem(&name, copy);
            let export = self.export_all_formats(content, dungeon, run, audience, &stem)?;
            if !export.files.iter().any(|file| self.would_destroy(file)) {
                break export;
            }
            // The name was used by an earlier process. The files cannot just be renamed, because a
            // Markdown key links to its maps by name, so they are exported again.
            copy = self.next_free_copy(&name, copy)?;
        };
        self.latest_copies.insert(name, copy);
        self.save(&export)
    }

    /// Makes the files of all the requested formats in memory. Their names start with `stem`.
    fn export_all_formats(
        &self,
        content: &Content,
        dungeon: &Dungeon,
        run: &Run,
        audience: Audience,
        stem: &str,
    ) -> anyhow::Result<Export> {
        let mut all = Export::default();
        for format in self.formats_to_export() {
            let order = Order {
                style: self.style,
                grid: self.grid,
                audience,
                ..Order::whole(format, stem.into())
            };
            let Export { files, remarks } = export::export(content, dungeon, run, &order)?;
            all.files.extend(files);
            all.remarks.extend(remarks);
        }
        Ok(all)
    }

    /// Returns the requested formats, each once. PNG is dropped if Markdown is among them, because
    /// a Markdown export includes the same pictures.
    fn formats_to_export(&self) -> Vec<Format> {
        let mut formats: Vec<Format> = self.format.iter().copied().unique().collect();
        if formats.contains(&Format::Markdown) {
            formats.retain(|&format| format != Format::Png);
        }
        formats
    }

    /// Returns whether saving a file would replace one that has different contents.
    fn would_destroy(&self, file: &ExportFile) -> bool {
        let existing = std::fs::read(self.out.join(&file.name));
        existing.is_ok_and(|bytes| bytes != file.bytes)
    }

    /// Returns the first copy number above `copy` that no file called `name` in the folder has.
    fn next_free_copy(&self, name: &str, copy: usize) -> std::io::Result<usize> {
        let entries = self.out.read_dir()?.filter_map(Result::ok);
        let taken: HashSet<usize> = entries
            .filter_map(|entry| copy_number_of(&entry.file_name(), name))
            .collect();
        let mut next = copy + 1;
        while taken.contains(&next) {
            next += 1;
        }
        Ok(next)
    }

    /// Writes exported files into the output folder, which it makes if need be, and returns their
    /// paths. The export's remarks for the user go to stderr.
    fn save(&self, export: &Export) -> anyhow::Result<Vec<PathBuf>> {
        std::fs::create_dir_all(&self.out)
            .with_context(|| format!("cannot make the folder {}", self.out.display()))?;
        for remark in &export.remarks {
            eprintln!("{remark}");
        }
        let mut paths = Vec::new();
        for file in &export.files {
            let path = self.out.join(&file.name);
            std::fs::write(&path, &file.bytes)
                .with_context(|| format!("cannot write {}", path.display()))?;
            paths.push(path);
        }
        Ok(paths)
    }
}

/// Returns how the file names of one copy of a dungeon start: `den` for the first, then `den-2`.
fn numbered_stem(name: &str, copy: usize) -> String {
    if copy == 1 {
        name.to_owned()
    } else {
        format!("{name}-{copy}")
    }
}

/// Returns the copy number in the name of a dungeon's file, such as 2 for `den-2.png` when `name`
/// is `den`. Returns `None` if the file has no such number.
fn copy_number_of(file_name: &OsStr, name: &str) -> Option<usize> {
    let after_name = file_name.to_str()?.strip_prefix(name)?;
    let number = after_name.split(['-', '.']).nth(1)?;
    number.parse().ok()
}
