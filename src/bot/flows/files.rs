//! `/export` and `/import`.

use std::sync::Arc;

use serenity::all::Attachment;

use super::{dungeons, monsters};
use crate::bot::action::{Action, MenuEntry};
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Obstacle, Outcome};
use crate::bot::lanes::Job;
use crate::bot::replies::{self, Reply};
use crate::bot::responder::Delivery;
use crate::content::Content;
use crate::file::{FileError, MAX_FILE_BYTES, Opened};
use crate::generate::{DungeonRequest, Map};
use crate::import::{self, Imported};
use crate::model::dungeon::ROOMS;
use crate::output::export::{self, Audience, ExportFile, Format, Order};
use crate::output::render::Style;
use crate::play::{DungeonId, DungeonQuery, Listing, Saved};

const FILES_PER_MESSAGE: usize = 10;
/// Discord takes 25 MiB in one request.
const BYTES_PER_MESSAGE: usize = 24 << 20;
/// An export is held in memory until it has been sent. This is enough for any one floor at full size.
const BYTES_PER_EXPORT: usize = 32 << 20;
/// This is enough for a usual floor at a tabletop's 100 pixels a square.
const MEGAPIXELS_PER_PICTURE: f32 = 25.0;
/// An export of more rooms than one floor can have needs that memory for its other floors.
const MEGAPIXELS_IN_HUGE_EXPORT: f32 = 16.0;
/// An app that is installed on a user may send an answer and five follow-ups.
const MOST_MESSAGES: usize = 6;

/// The first entries of the menu that the "Export" button shows, which are in the style `painted`.
const PAINTED_FORMATS: [(Format, &str); 2] = [
    (
        Format::Uvtt,
        "Painted battle map: Roll20, Owlbear Rodeo and others",
    ),
    (
        Format::Foundry,
        "Painted scenes for Foundry VTT, with tokens and a journal",
    ),
];
/// The value of such an entry is its format after this.
const PAINTED_PREFIX: &str = "painted-";

/// The other entries of that menu, which are in ink.
const FORMATS: [(Format, &str); 7] = [
    (Format::Pdf, "PDF: a module to print"),
    (Format::Png, "PNG: the map at full size"),
    (
        Format::Tiles,
        "Tiles: rooms at one inch a square, for miniatures",
    ),
    (
        Format::Foundry,
        "Foundry VTT: scenes, tokens and a journal, in one macro",
    ),
    (
        Format::Uvtt,
        "Universal VTT: Roll20, Owlbear Rodeo and others",
    ),
    (Format::Markdown, "Markdown: for Obsidian or GitHub"),
    (Format::Json, "JSON: a backup that /import reads"),
];

/// The options of `/export` other than its format.
#[derive(Default)]
pub struct ExportOptions {
    pub style: Style,
    pub grid: Option<bool>,
    pub floor: Option<u8>,
    pub audience: Audience,
}

/// Asks in which format to export a dungeon.
pub async fn offer_formats(exchange: &Exchange, id: DungeonId) -> Outcome {
    let listing = exchange.caller.listing(&DungeonQuery::Id(id)).await?;
    let painted = PAINTED_FORMATS
        .map(|(format, label)| MenuEntry::new(label, &format!("{PAINTED_PREFIX}{format}")));
    let in_ink = FORMATS.map(|(format, label)| MenuEntry::new(label, &format));
    let entries = painted.into_iter().chain(in_ink);
    let menu = Action::Export(id).menu("Choose a format", entries);
    let question = Reply::notice(
        "Which format? /export also has a players' view, and every format in every style.",
    );
    exchange.tell(question.about(&listing).menu(menu)).await
}

/// Splits the value of an entry in the menu of formats into the format's name and the options that
/// go with it.
pub fn read_menu_value(value: &str) -> (&str, ExportOptions) {
    let mut options = ExportOptions::default();
    let Some(format) = value.strip_prefix(PAINTED_PREFIX) else {
        return (value, options);
    };
    options.style = Style::Painted;
    (format, options)
}

/// Exports a dungeon, and sends the files in private.
pub async fn export(
    exchange: &Exchange,
    which: DungeonQuery,
    format: Format,
    options: ExportOptions,
) -> Outcome {
    let whole = exchange.caller.export(&which).await?;
    exchange.begin(Delivery::Private).await?;
    let job = match format {
        Format::Json => Job::ExportFile,
        // To paint a room takes about as long as to draw and write up ten in ink.
        _ if options.style == Style::Painted => Job::Export(whole.rooms.saturating_mul(10)),
        _ => Job::Export(whole.rooms),
    };
    let is_huge = whole.rooms > *ROOMS.end() && options.floor.is_none();
    let most_megapixels = if is_huge {
        MEGAPIXELS_IN_HUGE_EXPORT
    } else {
        MEGAPIXELS_PER_PICTURE
    };
    let ticket = exchange.queue(job).await?;
    let turn = ticket.turn().await;
    let Saved {
        listing,
        dungeon,
        run,
        ..
    } = whole.load().await?;
    let order = Order {
        format,
        style: options.style,
        audience: options.audience,
        grid: options.grid.unwrap_or(true),
        floor: options.floor,
        most_files: FILES_PER_MESSAGE,
        size_limit: exchange.size_limit.min(BYTES_PER_MESSAGE),
        total_size_limit: BYTES_PER_EXPORT,
        most_megapixels,
        stem: export::stem(&dungeon.name),
    };
    let content = Arc::clone(&exchange.caller.content);
    let export = turn
        .run(move || export::export(&content, &dungeon, &run, &order))
        .await?;
    send_files(exchange, &listing, export.files, export.remarks).await
}

/// Sends an export's files in as many messages as they need, with the remarks on the first.
async fn send_files(
    exchange: &Exchange,
    listing: &Listing,
    files: Vec<ExportFile>,
    mut remarks: Vec<String>,
) -> Outcome {
    let batches = split_into_messages(files);
    if batches.len() > MOST_MESSAGES {
        return Err(Obstacle::TooManyMessages.into());
    }
    if batches.len() > 1 {
        remarks.push(format!("The files come in {} messages.", batches.len()));
    }
    for (index, files) in batches.into_iter().enumerate() {
        let words = match index {
            0 => format!("Here is your export. {}", remarks.join(" ")),
            _ => format!("Part {}.", index + 1),
        };
        let reply = Reply::notice(words.trim()).about(listing).attaching(files);
        exchange.tell(reply).await?;
    }
    Ok(())
}

/// Splits files, in their order, into batches that each fit in one message.
fn split_into_messages(files: Vec<ExportFile>) -> Vec<Vec<ExportFile>> {
    let mut batches: Vec<Vec<ExportFile>> = Vec::new();
    let mut bytes_in_last = 0;
    for file in files {
        let bytes = file.bytes.len();
        if let Some(last) = batches.last_mut()
            && last.len() < FILES_PER_MESSAGE
            && bytes_in_last + bytes <= BYTES_PER_MESSAGE
        {
            last.push(file);
            bytes_in_last += bytes;
        } else {
            batches.push(vec![file]);
            bytes_in_last = bytes;
        }
    }
    batches
}

/// Answers `/import`, whose file may hold a dungeon, a map to furnish, or monsters.
pub async fn import(exchange: &Exchange, file: Attachment) -> Outcome {
    exchange.begin(Delivery::Private).await?;
    match fetch(exchange, &file, import::read).await? {
        Imported::Dungeon(opened) => import_dungeon(exchange, *opened).await,
        Imported::Map(map) => {
            let request = DungeonRequest {
                map: Some(Arc::from(map)),
                ..DungeonRequest::default()
            };
            dungeons::make(exchange, request, None, None, None).await
        }
        Imported::Monsters(bestiary) => monsters::add(exchange, None, &bestiary).await,
    }
}

/// Saves a dungeon from a file, and shows its overview under any remarks on the file.
async fn import_dungeon(exchange: &Exchange, opened: Opened) -> Outcome {
    let rooms = opened.dungeon.room_count() as u16;
    let ticket = exchange.queue(Job::Map(rooms)).await?;
    let saved = exchange.caller.import(opened.dungeon, opened.run).await?;
    let context = exchange.context();
    let mut reply = ticket
        .run(move || replies::overview(&context, &saved, 0))
        .await;
    if !opened.remarks.is_empty() {
        reply = reply.saying_lines(&opened.remarks);
    }
    exchange.tell(reply).await
}

/// Downloads and reads the map that is attached to `/dungeon`.
pub async fn fetch_map(exchange: &Exchange, file: &Attachment) -> Result<Map, Failure> {
    fetch(exchange, file, import::map).await
}

/// Downloads a user's file, and returns what `read` makes of it off the async threads.
async fn fetch<T: Send + 'static>(
    exchange: &Exchange,
    file: &Attachment,
    read: impl FnOnce(&Content, &[u8]) -> Result<T, FileError> + Send + 'static,
) -> Result<T, Failure> {
    let name = file.filename.clone();
    if file.size as usize > MAX_FILE_BYTES {
        let why = FileError::TooLarge;
        return Err(Obstacle::BadFile { name, why }.into());
    }
    let ticket = exchange.queue(Job::ExportFile).await?;
    let content = exchange.caller.own_content().await?;
    let discord = &exchange.app.discord;
    let Ok(bytes) = discord.download(&file.url, MAX_FILE_BYTES).await else {
        return Err(Obstacle::FileNotFetched { name }.into());
    };
    let result = ticket.run(move || read(&content, &bytes)).await;
    result.map_err(|why| Obstacle::BadFile { name, why }.into())
}
