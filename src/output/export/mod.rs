//! A dungeon as files: pictures, a key to read or print, a virtual tabletop's scene, or its own JSON.

mod bundle;
mod document;
mod foundry;
mod markdown;
mod pdf;
mod tabletop;
#[cfg(test)]
mod tests;
mod uvtt;

use self::document::Document;
use super::render::{self, Budget, Fitted, Style};
use crate::content::Content;
use crate::file;
use crate::model::dungeon::Dungeon;
use crate::model::run::Run;
use crate::util::choices::choices;
use crate::util::text;
use crate::view::ViewMode;

choices! {
    /// A kind of file.
    Format { #[default] Png, Pdf, Markdown, Uvtt, Json, Foundry, Tiles }
}

choices! {
    /// Whose eyes something is for.
    Audience { #[default] Gm, Players }
}

impl Audience {
    pub fn mode(self, run: &Run) -> ViewMode<'_> {
        match self {
            Self::Gm => ViewMode::Gm,
            Self::Players => ViewMode::Players(run),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Order {
    pub format: Format,
    pub style: Style,
    pub audience: Audience,
    /// Whether floors show their squares.
    pub grid: bool,
    /// One floor, counted from 1, or all of them.
    pub floor: Option<u8>,
    /// The most bytes in one file.
    pub size_limit: usize,
    /// Beyond so many, a key's pictures are zipped.
    pub most_files: usize,
    /// What the files' names start with.
    pub stem: String,
}

impl Order {
    /// The whole of a dungeon for its GM, at any size.
    pub fn whole(format: Format, stem: String) -> Self {
        Self {
            format,
            style: Style::default(),
            audience: Audience::Gm,
            grid: true,
            floor: None,
            size_limit: usize::MAX,
            most_files: usize::MAX,
            stem,
        }
    }
}

#[derive(Debug, Clone)]
pub struct ExportFile {
    pub name: String,
    pub bytes: Vec<u8>,
    /// Alt text, for a picture.
    pub description: Option<String>,
}

#[derive(Debug, Default)]
pub struct Export {
    pub files: Vec<ExportFile>,
    /// What the user should know about them.
    pub remarks: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("Nothing has been revealed there yet, so the players' view is empty.")]
    NothingRevealed,
    #[error("This dungeon has {}.", text::counted(*.0, "floor"))]
    NoSuchFloor(usize),
    #[error(
        "A JSON file holds the whole dungeon, secrets and all, so it has no players' view. Pick another format or \
         the GM's view."
    )]
    JsonForPlayers,
}

/// A start for file names that is safe on any disk and in Discord.
pub fn stem(name: &str) -> String {
    const LONGEST: usize = 80;
    let mut slug = text::slug(&deunicode::deunicode(name));
    slug.truncate(LONGEST);
    if slug.is_empty() {
        "dungeon".into()
    } else {
        slug
    }
}

pub fn export(
    content: &Content,
    dungeon: &Dungeon,
    run: &Run,
    order: &Order,
) -> Result<Export, ExportError> {
    if order
        .floor
        .is_some_and(|floor| !(1..=dungeon.floors.len()).contains(&floor.into()))
    {
        return Err(ExportError::NoSuchFloor(dungeon.floors.len()));
    }
    let document = || Document::new(content, dungeon, run, order);
    let mut export = Export::default();
    match order.format {
        Format::Json if order.audience == Audience::Players => {
            return Err(ExportError::JsonForPlayers);
        }
        Format::Json => export.add(
            format!("{}.json", order.stem),
            file::write(content, dungeon, run).into_bytes(),
        ),
        Format::Png => export.add_maps(&document()?),
        Format::Uvtt => uvtt::write(&document()?, &mut export),
        Format::Foundry => foundry::write(&document()?, &mut export),
        Format::Pdf => pdf::write_module(&document()?, &mut export),
        Format::Tiles => pdf::write_tiles(&document()?, &mut export),
        Format::Markdown => markdown::write(&document()?, &mut export),
    }
    Ok(export.compressed_to(order.size_limit))
}

impl Export {
    fn add(&mut self, name: String, bytes: Vec<u8>) {
        self.files.push(ExportFile {
            name,
            bytes,
            description: None,
        });
    }

    fn add_maps(&mut self, document: &Document) {
        for floor in document.floors() {
            let draw = |budget| render::map(&document.view, floor, budget);
            let map =
                Budget::FULL_MAP.png_within(document.order.size_limit, document.order.style, draw);
            let name = format!("{}.png", document.floor_stem(floor));
            self.remark_on_scale(&name, &map);
            self.files.push(ExportFile {
                name,
                bytes: map.bytes,
                description: Some(document.view.describe(floor)),
            });
        }
    }

    fn remark_on_scale(&mut self, name: &str, file: &Fitted) {
        if file.is_shrunk {
            self.remarks.push(format!(
                "{name} was scaled down to {} pixels a square to fit.",
                file.scale
            ));
        }
    }
}
