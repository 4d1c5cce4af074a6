//! `/export` and `/import`.

use std::sync::Arc;

use serenity::all::Attachment;

use super::{dungeons, monsters};
use crate::bot::action::{Action, MenuEntry};
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Outcome};
use crate::bot::lanes::Job;
use crate::bot::replies::{self, Reply};
use crate::bot::responder::Delivery;
use crate::content::Content;
use crate::file::{FileError, MAX_FILE_BYTES, Opened};
use crate::generate::{DungeonRequest, Map};
use crate::import::{self, Imported};
use crate::output::export::{self, Audience, ExportFile, Format, Order};
use crate::output::render::Style;
use crate::play::{DungeonId, DungeonQuery, Extent, Saved};
use crate::util::text;

const FILES_PER_MESSAGE: usize = 10;
/// Discord takes 25 MiB in one request.
const BYTES_PER_MESSAGE: usize = 24 << 20;
/// An app that is installed on a user may send five follow-ups.
const MOST_MESSAGES: usize = 6;

#[derive(Default)]
pub struct Choices {
    pub style: Style,
    pub grid: Option<bool>,
    pub floor: Option<u8>,
    pub audience: Audience,
}

pub async fn offer(exchange: &Exchange, id: DungeonId) -> Outcome {
    let listing = exchange.caller.as_gm(&DungeonQuery::Id(id)).await?;
    let formats = [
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
    let menu = Action::Export(id).menu(
        "Choose a format",
        formats.map(|(format, label)| MenuEntry::new(label, &format)),
    );
    let hint = "Which format? /export also has a print style and a players' view.";
    exchange
        .tell(Reply::notice(hint).about(&listing).menu(menu))
        .await
}

pub async fn export(
    exchange: &Exchange,
    which: DungeonQuery,
    format: Format,
    Choices {
        style,
        grid,
        floor,
        audience,
    }: Choices,
) -> Outcome {
    let listing = exchange.caller.as_gm(&which).await?;
    exchange.begin(Delivery::Private).await?;
    let ticket = exchange
        .queue(if format == Format::Json {
            Job::ExportFile
        } else {
            Job::Export(listing.rooms)
        })
        .await?;
    exchange.caller.keep(&listing).await?;
    let Saved {
        listing,
        dungeon,
        run,
        ..
    } = exchange.caller.load_as_gm(listing, Extent::Whole).await?;
    let content = exchange.caller.content.clone();
    let order = Order {
        format,
        style,
        audience,
        grid: grid.unwrap_or(true),
        floor,
        most_files: FILES_PER_MESSAGE,
        size_limit: exchange.size_limit.min(BYTES_PER_MESSAGE),
        stem: export::stem(&dungeon.name),
    };
    let mut export = ticket
        .run(move || export::export(&content, &dungeon, &run, &order))
        .await?;

    let batches = batches(export.files);
    if batches.len() > MOST_MESSAGES {
        return Err(Failure::refusal(
            "That is more than Discord lets one command send. Export one floor at a time, with the floor option.",
        ));
    } else if batches.len() > 1 {
        export
            .remarks
            .push(format!("The files come in {} messages.", batches.len()));
    }
    for (index, files) in batches.into_iter().enumerate() {
        let words = if index == 0 {
            format!("Here is your export. {}", export.remarks.join(" "))
        } else {
            format!("Part {}.", index + 1)
        };
        exchange
            .tell(Reply::notice(words.trim()).about(&listing).attaching(files))
            .await?;
    }
    Ok(())
}

fn batches(files: Vec<ExportFile>) -> Vec<Vec<ExportFile>> {
    let mut batches: Vec<Vec<ExportFile>> = Vec::new();
    for file in files {
        let has_space = |batch: &&mut Vec<ExportFile>| {
            batch.len() < FILES_PER_MESSAGE
                && batch
                    .iter()
                    .chain([&file])
                    .map(|file| file.bytes.len())
                    .sum::<usize>()
                    <= BYTES_PER_MESSAGE
        };
        match batches.last_mut().filter(has_space) {
            Some(batch) => batch.push(file),
            None => batches.push(vec![file]),
        }
    }
    batches
}

/// Fetches a user's file, and reads it off the async threads.
async fn fetch<T: Send + 'static>(
    exchange: &Exchange,
    file: &Attachment,
    read: impl FnOnce(&Content, &[u8]) -> Result<T, FileError> + Send + 'static,
) -> Result<T, Failure> {
    let refusal = |why: &dyn std::fmt::Display| {
        Failure::refusal(format!(
            "{} was not imported, and nothing has changed: {why}.",
            text::clip(&file.filename, 100)
        ))
    };
    if file.size as usize > MAX_FILE_BYTES {
        return Err(refusal(&FileError::TooLarge));
    }
    let (ticket, content) = (
        exchange.queue(Job::ExportFile).await?,
        exchange.caller.own_content().await?,
    );
    let bytes = exchange
        .app
        .discord
        .download(&file.url, MAX_FILE_BYTES)
        .await;
    let bytes = bytes.map_err(|_| refusal(&"Discord would not hand the file over"))?;
    ticket
        .run(move || read(&content, &bytes))
        .await
        .map_err(|why| refusal(&why))
}

pub async fn map(
    exchange: &Exchange,
    file: Option<Attachment>,
) -> Result<Option<Arc<Map>>, Failure> {
    let Some(file) = file else { return Ok(None) };
    Ok(Some(Arc::new(fetch(exchange, &file, import::map).await?)))
}

pub async fn import(exchange: &Exchange, file: Attachment) -> Outcome {
    exchange.begin(Delivery::Private).await?;
    match fetch(exchange, &file, import::read).await? {
        Imported::Dungeon(opened) => {
            let Opened {
                dungeon,
                run,
                remarks,
            } = *opened;
            let ticket = exchange
                .queue(Job::Map(dungeon.room_count() as u16))
                .await?;
            let (saved, context) = (
                exchange.caller.import(dungeon, run).await?,
                exchange.context(),
            );
            let overview = ticket
                .run(move || replies::overview(&context, &saved, 0))
                .await;
            exchange
                .tell(if remarks.is_empty() {
                    overview
                } else {
                    overview.saying_lines(&remarks)
                })
                .await
        }
        Imported::Map(map) => {
            dungeons::make(
                exchange,
                DungeonRequest {
                    map: Some(Arc::from(map)),
                    ..DungeonRequest::default()
                },
                None,
                None,
            )
            .await
        }
        Imported::Monsters(bestiary) => monsters::add(exchange, None, &bestiary).await,
    }
}
