//! `generate` and `export`: dungeons to and from files, with no token and no database.

use std::collections::HashSet;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::dungeon::{Dungeon, MAX_FILE_BYTES, RoomNumber};
use crate::export::{self, Audience, Format, Order};
use crate::generate::{self, BadRequest, Request};
use crate::render::{self, Style};
use crate::text;

#[derive(clap::Args)]
pub struct Generate {
    #[command(flatten)]
    request: Request,
    /// How many to make; their seeds are SEED-1 to SEED-N
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: Option<u32>,
    /// Print one line of JSON for each dungeon, and write no file
    #[arg(long)]
    stdout: bool,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub struct Export {
    /// A dungeon saved as JSON
    file: PathBuf,
    /// Make the players' view, with just these rooms revealed
    #[arg(long, value_name = "ROOMS", value_delimiter = ',', value_parser = |typed: &str| typed.trim().parse::<RoomNumber>())]
    revealed: Option<Vec<RoomNumber>>,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
struct Output {
    /// The files to write: png, pdf, markdown, uvtt, json
    #[arg(long, value_delimiter = ',', default_value = "png,markdown", value_parser = parse_format)]
    format: Vec<Format>,
    /// How pictures are coloured
    #[arg(long, ignore_case = true, default_value_t)]
    style: Style,
    /// The folder to write into
    #[arg(long, value_name = "DIR", default_value = "dungeons")]
    out: PathBuf,
}

fn parse_format(typed: &str) -> Result<Format, String> {
    text::fold(typed)
        .parse()
        .map_err(|_| format!("the formats are {}", text::listed(<Format as strum::VariantArray>::VARIANTS, "and")))
}

impl Generate {
    pub fn run(self) -> anyhow::Result<()> {
        if !self.stdout {
            render::warm_up();
        }
        let seed = self
            .request
            .seed
            .as_deref()
            .map(text::fold)
            .filter(|seed| !seed.is_empty())
            .unwrap_or_else(generate::random_seed);
        let seeds: Vec<String> =
            self.count.map_or(vec![seed.clone()], |count| (1..=count).map(|nth| format!("{seed}-{nth}")).collect());
        let recipe = |seed: &String| Request { seed: Some(seed.clone()), ..self.request.clone() }.resolve();
        // The last seed is the longest: refuse it before any work is done.
        seeds.last().map(recipe).transpose()?;

        let progress = if seeds.len() > 1 {
            indicatif::ProgressBar::new(seeds.len() as u64)
        } else {
            indicatif::ProgressBar::hidden()
        };
        let mut stdout = std::io::stdout().lock();
        for seed in progress.wrap_iter(seeds.iter()) {
            let dungeon = generate::generate(&recipe(seed)?);
            if self.stdout {
                writeln!(stdout, "{}", dungeon.to_json())?;
            } else {
                let paths = self.output.write(&dungeon, Audience::Gm)?;
                progress.suspend(|| print_paths(&paths))?;
            }
        }
        progress.finish_and_clear();
        Ok(())
    }
}

impl Export {
    pub fn run(self) -> anyhow::Result<()> {
        let mut bytes = Vec::new();
        let read = std::fs::File::open(&self.file)
            .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
        read.with_context(|| format!("cannot read {}", self.file.display()))?;
        let mut dungeon = export::import(&bytes).with_context(|| format!("cannot use {}", self.file.display()))?;
        if let Some(rooms) = &self.revealed {
            if let Some(missing) = rooms.iter().find(|&&number| dungeon.room(number).is_none()) {
                return Err(BadRequest(format!(
                    "There is no room {missing}: this dungeon has rooms 1 to {}.",
                    dungeon.room_count()
                ))
                .into());
            }
            dungeon.play.revealed_rooms = rooms.iter().copied().collect();
        }
        let audience = if self.revealed.is_some() { Audience::Players } else { Audience::Gm };
        Ok(print_paths(&self.output.write(&dungeon, audience)?)?)
    }
}

fn print_paths(paths: &[PathBuf]) -> std::io::Result<()> {
    paths.iter().try_for_each(|path| writeln!(std::io::stdout(), "{}", path.display()))
}

impl Output {
    /// Never replaces a file that differs: the names get a number instead.
    fn write(&self, dungeon: &Dungeon, audience: Audience) -> anyhow::Result<Vec<PathBuf>> {
        let mut formats: Vec<Format> = Vec::new();
        for &format in &self.format {
            // A Markdown key brings its maps along.
            let is_included = format == Format::Png && self.format.contains(&Format::Markdown);
            formats.extend((!is_included && !formats.contains(&format)).then_some(format));
        }
        let base = export::stem(&dungeon.name);
        let mut stem = base.clone();
        let mut copy = 1;
        let exports = loop {
            let order = |format| Order {
                format,
                style: self.style,
                audience,
                floor: None,
                size_limit: usize::MAX,
                stem: stem.clone(),
            };
            let exports =
                formats.iter().map(|&format| export::export(dungeon, &order(format))).collect::<Result<Vec<_>, _>>()?;
            let would_replace =
                |file: &export::File| std::fs::read(self.out.join(&file.name)).is_ok_and(|old| old != file.bytes);
            if !exports.iter().flat_map(|export| &export.files).any(would_replace) {
                break exports;
            }
            (copy, stem) = next_free_stem(&self.out, &base, copy)?;
        };

        std::fs::create_dir_all(&self.out).with_context(|| format!("cannot make the folder {}", self.out.display()))?;
        exports.iter().flat_map(|export| &export.remarks).for_each(|remark| eprintln!("{remark}"));
        let save = |file: &export::File| {
            let path = self.out.join(&file.name);
            std::fs::write(&path, &file.bytes).with_context(|| format!("cannot write {}", path.display()))?;
            Ok(path)
        };
        exports.iter().flat_map(|export| &export.files).map(save).collect()
    }
}

/// The first of `base-2`, `base-3`... after copy number `last` that no file in the folder is named for.
fn next_free_stem(folder: &Path, base: &str, last: usize) -> std::io::Result<(usize, String)> {
    let number =
        |name: std::ffi::OsString| name.to_str()?.strip_prefix(base)?.split(['-', '.']).nth(1)?.parse::<usize>().ok();
    let taken: HashSet<usize> = folder.read_dir()?.filter_map(|entry| number(entry.ok()?.file_name())).collect();
    let copy = (last + 1..).find(|copy| !taken.contains(copy)).unwrap_or(last + 1);
    Ok((copy, format!("{base}-{copy}")))
}
