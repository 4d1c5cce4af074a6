//! Writes a dungeon's files into a folder, and never over a file that differs.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;

use super::values::one_of;
use crate::content::Content;
use crate::model::dungeon::Dungeon;
use crate::model::run::Run;
use crate::output::export::{self, Audience, Export, ExportFile, Format, Order};
use crate::output::render::Style;
use crate::util::text;

#[derive(clap::Args)]
pub struct Output {
    /// The files to write: png, pdf, markdown, uvtt, json, foundry, tiles
    #[arg(long, value_delimiter = ',', default_value = "png,markdown", value_parser = text::choice::<Format>)]
    format: Vec<Format>,
    /// How pictures are coloured
    #[arg(long, ignore_case = true, default_value_t, value_parser = one_of::<Style>())]
    style: Style,
    /// Whether pictures show their squares
    #[arg(long, value_name = "BOOL", default_value_t = true, action = clap::ArgAction::Set, value_parser = clap::builder::BoolishValueParser::new())]
    grid: bool,
    /// The folder to write into
    #[arg(long, value_name = "DIR", default_value = "dungeons")]
    out: PathBuf,
    /// For each name that this run has written, the number of its latest copy.
    #[arg(skip)]
    copies: HashMap<String, usize>,
}

pub fn print_paths(paths: &[PathBuf]) -> std::io::Result<()> {
    paths
        .iter()
        .try_for_each(|path| writeln!(std::io::stdout(), "{}", path.display()))
}

impl Output {
    /// A dungeon whose name is taken gets a number: `den.png`, `den-2.png`.
    pub fn write(
        &mut self,
        content: &Content,
        dungeon: &Dungeon,
        run: &Run,
        audience: Audience,
    ) -> anyhow::Result<Vec<PathBuf>> {
        let name = export::stem(&dungeon.name);
        let mut copy = self.copies.get(&name).map_or(1, |latest| latest + 1);
        let export = loop {
            let stem = if copy == 1 {
                name.clone()
            } else {
                format!("{name}-{copy}")
            };
            let export = self.export(content, dungeon, run, audience, &stem)?;
            let would_replace = |file: &ExportFile| {
                std::fs::read(self.out.join(&file.name)).is_ok_and(|old| old != file.bytes)
            };
            if !export.files.iter().any(would_replace) {
                break export;
            }
            // Only an earlier run's file gets here. A key names its maps, so it is made again.
            copy = self.next_free_copy(&name, copy)?;
        };
        self.copies.insert(name, copy);

        std::fs::create_dir_all(&self.out)
            .with_context(|| format!("cannot make the folder {}", self.out.display()))?;
        for remark in &export.remarks {
            eprintln!("{remark}");
        }
        let save = |file: &ExportFile| {
            let path = self.out.join(&file.name);
            std::fs::write(&path, &file.bytes)
                .with_context(|| format!("cannot write {}", path.display()))?;
            Ok(path)
        };
        export.files.iter().map(save).collect()
    }

    /// Each format once.
    fn export(
        &self,
        content: &Content,
        dungeon: &Dungeon,
        run: &Run,
        audience: Audience,
        stem: &str,
    ) -> anyhow::Result<Export> {
        let mut all = Export::default();
        for (index, &format) in self.format.iter().enumerate() {
            // A Markdown key brings its maps along.
            let is_included = format == Format::Png && self.format.contains(&Format::Markdown);
            if !is_included && !self.format[..index].contains(&format) {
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
        }
        Ok(all)
    }

    /// The first number after `copy` that no file of this name has.
    fn next_free_copy(&self, name: &str, mut copy: usize) -> std::io::Result<usize> {
        let number = |file: OsString| {
            file.to_str()?
                .strip_prefix(name)?
                .split(['-', '.'])
                .nth(1)?
                .parse()
                .ok()
        };
        let taken: HashSet<usize> = self
            .out
            .read_dir()?
            .filter_map(|entry| number(entry.ok()?.file_name()))
            .collect();
        copy += 1;
        while taken.contains(&copy) {
            copy += 1;
        }
        Ok(copy)
    }
}
