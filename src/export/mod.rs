//! A dungeon as files: pictures, a key to read or print, a virtual tabletop's scene, or its own JSON.

mod markdown;
mod pdf;
#[cfg(test)]
mod tests;
mod typeset;
mod uvtt;

use std::io::Read;

use crate::content;
use crate::dungeon::options::choices;
use crate::dungeon::view::{FloorView, View};
use crate::dungeon::{Dungeon, FileError};
use crate::key::{self, Card, Section};
use crate::render::{self, Budget, Style};
use crate::text;

choices! {
    /// A kind of file.
    Format { #[default] Png, Pdf, Markdown, Uvtt, Json }
}

choices! {
    /// Whose eyes something is for.
    Audience { #[default] Gm, Players }
}

impl Audience {
    pub fn view(self, dungeon: &Dungeon) -> View {
        match self {
            Self::Gm => View::for_gm(dungeon),
            Self::Players => View::for_players(dungeon),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Order {
    pub format: Format,
    pub style: Style,
    pub audience: Audience,
    /// One floor, counted from 1, or all of them.
    pub floor: Option<u8>,
    /// The most bytes in one file.
    pub size_limit: usize,
    /// What the files' names start with.
    pub stem: String,
}

#[derive(Debug, Clone)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
    /// Alt text, for a picture.
    pub description: Option<String>,
}

#[derive(Debug, Default)]
pub struct Export {
    pub files: Vec<File>,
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
        "A JSON file holds the whole dungeon, secrets and all, so it has no players' view. Pick another format or the GM's view."
    )]
    JsonForPlayers,
}

/// A start for file names that is safe on any disk and in Discord.
pub fn stem(name: &str) -> String {
    let slug = text::slug(name);
    if slug.is_empty() { "dungeon".into() } else { slug }
}

/// Reads a dungeon file, and gives its creatures their figures if it left them out.
pub fn import(bytes: &[u8]) -> Result<Dungeon, FileError> {
    let mut dungeon = Dungeon::from_json(bytes)?;
    content::add_stat_blocks(&mut dungeon);
    Ok(dungeon)
}

pub fn export(dungeon: &Dungeon, order: &Order) -> Result<Export, ExportError> {
    let mut export = Export::default();
    if order.floor.is_some_and(|floor| !(1..=dungeon.floors.len()).contains(&floor.into())) {
        return Err(ExportError::NoSuchFloor(dungeon.floors.len()));
    }
    if order.format == Format::Json {
        if order.audience == Audience::Players {
            return Err(ExportError::JsonForPlayers);
        }
        export.add(format!("{}.json", order.stem), dungeon.to_json().into_bytes());
        return Ok(export.compressed_to(order.size_limit));
    }

    let view = order.audience.view(dungeon);
    let floors: Vec<&FloorView> =
        view.floors.iter().filter(|floor| order.floor.is_none_or(|wanted| wanted == floor.number)).collect();
    if floors.is_empty() {
        return Err(ExportError::NothingRevealed);
    }
    let job = Job { order, view: &view, floors, secrets: (order.audience == Audience::Gm).then_some(dungeon) };
    match order.format {
        Format::Png => job.floors.iter().for_each(|floor| export.add_map(&job, floor)),
        Format::Uvtt => job.floors.iter().for_each(|floor| uvtt::write(&job, floor, &mut export)),
        Format::Pdf => pdf::write(&job, &mut export),
        Format::Markdown | Format::Json => {
            export.add(format!("{}.md", job.stem()), markdown::write(&job).into_bytes());
            // The key shows its maps, so they travel with it.
            job.floors.iter().for_each(|floor| export.add_map(&job, floor));
        }
    }
    Ok(export.compressed_to(order.size_limit))
}

/// An order for a document or pictures. The dungeon itself is here only when it is for the GM.
struct Job<'a> {
    order: &'a Order,
    view: &'a View,
    floors: Vec<&'a FloorView>,
    secrets: Option<&'a Dungeon>,
}

impl Job<'_> {
    fn stem(&self) -> String {
        format!("{}{}", self.order.stem, if self.secrets.is_some() { "" } else { "-players" })
    }

    fn floor_stem(&self, floor: &FloorView) -> String {
        if self.view.has_several_floors() { format!("{}-floor-{}", self.stem(), floor.number) } else { self.stem() }
    }

    /// "12 rooms for 4 characters of level 3 · moderate", and what comes before the rooms.
    fn front_matter(&self) -> Option<(String, &str, Vec<Section>)> {
        let dungeon = self.secrets?;
        let (rooms, party) = (text::counted(dungeon.room_count(), "room"), key::party(&dungeon.options));
        let sections = [key::inhabitants(dungeon), key::wandering(dungeon), key::bestiary(dungeon)];
        Some((
            format!("{rooms} for {party} · {} difficulty", dungeon.options.difficulty),
            &dungeon.hook,
            sections.into_iter().flatten().collect(),
        ))
    }

    fn card(&self, room: &crate::dungeon::view::RoomView) -> Card {
        match self.secrets.and_then(|dungeon| Some((dungeon, dungeon.room(room.number)?))) {
            Some((dungeon, room)) => Card::for_gm(dungeon, room),
            None => Card::for_players(self.view, room),
        }
    }

    /// The small print at the end of a document.
    fn colophon(&self) -> Vec<String> {
        let for_gm = |dungeon: &Dungeon| {
            let made = format!("Made by Lairwright (generator {}): {}", dungeon.generator, key::command(dungeon));
            vec![key::DAGGER_NOTE.to_owned(), made, key::SRD_ATTRIBUTION.to_owned()]
        };
        self.secrets.map_or_else(|| vec!["Made by Lairwright.".to_owned()], for_gm)
    }
}

impl Export {
    fn add(&mut self, name: String, bytes: Vec<u8>) {
        self.files.push(File { name, bytes, description: None });
    }

    fn add_map(&mut self, job: &Job, floor: &FloorView) {
        let (scale, bytes, shrunk) = Budget::FULL_MAP.shrink_to(job.order.size_limit, |budget| {
            let drawing = render::map(job.view, floor, budget);
            (drawing.scale, drawing.png(job.order.style))
        });
        let name = format!("{}.png", job.floor_stem(floor));
        self.remark_if(shrunk, &name, scale);
        self.files.push(File { name, bytes, description: Some(job.view.describe(floor)) });
    }

    /// Text cannot be scaled down, but it packs to a tenth.
    fn compressed_to(mut self, limit: usize) -> Self {
        for file in self.files.iter_mut().filter(|file| file.bytes.len() > limit && file.description.is_none()) {
            self.remarks
                .push(format!("{} is over the upload limit, so it comes gzipped: unpack it before use.", file.name));
            let mut packed = Vec::new();
            flate2::read::GzEncoder::new(file.bytes.as_slice(), flate2::Compression::best())
                .read_to_end(&mut packed)
                .expect("memory can be read");
            (file.name, file.bytes) = (format!("{}.gz", file.name), packed);
        }
        self
    }

    fn remark_if(&mut self, shrunk: bool, name: &str, scale: i32) {
        self.remarks.extend(shrunk.then(|| format!("{name} was scaled down to {scale} pixels a square to fit.")));
    }
}
