//! `/export` and `/import`.

use serenity::all::Attachment;

use crate::bot::action::Action;
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Outcome};
use crate::bot::replies::{self, Reply};
use crate::bot::responder::Delivery;
use crate::dungeon::{FileError, MAX_FILE_BYTES};
use crate::export::{self, Audience, File, Format, Order};
use crate::play::{DungeonId, Which};
use crate::render::Style;
use crate::text;

const FILES_PER_MESSAGE: usize = 10;
/// Discord takes 25 MiB in one request.
const BYTES_PER_MESSAGE: usize = 24 << 20;
/// An app that is installed on a user may send five follow-ups.
const MOST_MESSAGES: usize = 6;

#[derive(Default)]
pub struct Choices {
    pub style: Style,
    pub floor: Option<u8>,
    pub audience: Audience,
}

pub async fn offer(x: &Exchange, id: DungeonId) -> Outcome {
    let listing = x.caller.as_gm(&Which::Id(id)).await?;
    let formats = [
        (Format::Pdf, "PDF: a module to print"),
        (Format::Png, "PNG: the map at full size"),
        (Format::Uvtt, "Universal VTT: Foundry, Roll20, Owlbear Rodeo"),
        (Format::Markdown, "Markdown: for Obsidian or GitHub"),
        (Format::Json, "JSON: a backup that /import reads"),
    ];
    let menu = Action::Export(id)
        .menu("Choose a format", formats.map(|(format, label)| (label.to_owned(), format.to_string())));
    let hint = "Which format? /export also has a print style and a players' view.";
    x.tell(Reply::notice(hint).about(&listing).menu(menu)).await
}

pub async fn export(
    x: &Exchange,
    which: Which,
    format: Format,
    Choices { style, floor, audience }: Choices,
) -> Outcome {
    let listing = x.caller.as_gm(&which).await?;
    x.begin_picture(Delivery::Private).await?;
    let place = x.app.lanes.heavy.enter().await?;
    x.caller.keep(&listing).await?;
    let dungeon = x.caller.load_as_gm(listing.clone()).await?.dungeon;
    let order = Order {
        format,
        style,
        audience,
        floor,
        size_limit: x.size_limit.min(BYTES_PER_MESSAGE),
        stem: export::stem(&dungeon.name),
    };
    let mut export = place.run(move || export::export(&dungeon, &order)).await?;

    let batches = batches(export.files);
    if batches.len() > MOST_MESSAGES {
        return Err(Failure::refusal(
            "That is more than Discord lets one command send. Export one floor at a time, with the floor option.",
        ));
    } else if batches.len() > 1 {
        export.remarks.push(format!("The files come in {} messages.", batches.len()));
    }
    for (index, files) in batches.into_iter().enumerate() {
        let words = if index == 0 {
            format!("Here is your export. {}", export.remarks.join(" "))
        } else {
            format!("Part {}.", index + 1)
        };
        x.tell(Reply { files, ..Reply::notice(words.trim()).about(&listing) }).await?;
    }
    Ok(())
}

fn batches(files: Vec<File>) -> Vec<Vec<File>> {
    let mut batches: Vec<Vec<File>> = Vec::new();
    for file in files {
        let has_space = |batch: &&mut Vec<File>| {
            batch.len() < FILES_PER_MESSAGE
                && batch.iter().chain([&file]).map(|file| file.bytes.len()).sum::<usize>() <= BYTES_PER_MESSAGE
        };
        match batches.last_mut().filter(has_space) {
            Some(batch) => batch.push(file),
            None => batches.push(vec![file]),
        }
    }
    batches
}

pub async fn import(x: &Exchange, file: Attachment) -> Outcome {
    let refusal = |why: &dyn std::fmt::Display| {
        Failure::refusal(format!(
            "{} was not imported, and nothing has changed: {why}.",
            text::clip(&file.filename, 100)
        ))
    };
    if file.size as usize > MAX_FILE_BYTES {
        return Err(refusal(&FileError::TooLarge));
    }
    x.begin_picture(Delivery::Private).await?;
    let (place, limit) = (x.app.lanes.heavy.enter().await?, x.size_limit);
    let bytes = x
        .app
        .discord
        .download(&file.url, MAX_FILE_BYTES)
        .await
        .map_err(|_| refusal(&"Discord would not hand the file over"))?;
    let dungeon = place.run(move || export::import(&bytes)).await.map_err(|why| refusal(&why))?;
    let saved = x.caller.import(dungeon).await?;
    x.tell(place.run(move || replies::overview(&saved, 0, limit)).await).await
}
