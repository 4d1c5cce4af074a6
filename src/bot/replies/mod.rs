//! Messages, built to fit Discord's limits whatever users have written.

mod campaigns;
mod dungeons;
mod markup;
mod rooms;
#[cfg(test)]
mod tests;

use axum::body::Bytes;
use serde_json::{Value, json};
use serenity::all::{CreateActionRow, CreateButton, CreateEmbed, CreateEmbedFooter, Permissions};

pub use self::campaigns::{campaign_list, campaign_notice, campaign_page};
pub use self::dungeons::{Viewing, map, overview, wanderers};
pub use self::markup::escape;
pub use self::rooms::{edit_form, gm_room, player_room, reveal};
use crate::export::File;
use crate::key;
use crate::play::{Listing, Which};
use crate::render::{Budget, Drawing, Style};
use crate::text;

const GM_COLOUR: u32 = 0xB03A2E;
const PLAYER_COLOUR: u32 = 0xD9B36C;
const BUTTONS_IN_ROW: usize = 5;

#[derive(Default)]
pub struct Reply {
    /// Markdown.
    pub content: String,
    pub embeds: Vec<CreateEmbed>,
    pub rows: Vec<CreateActionRow>,
    pub files: Vec<File>,
}

impl Reply {
    /// Plain text, which may quote users.
    pub fn notice(words: &str) -> Self {
        Self { content: markup::fitted(words, 1500), ..Self::default() }
    }

    /// Adds small print that says which dungeon, campaign and party it is about.
    pub fn about(self, listing: &Listing) -> Self {
        Self { content: format!("{}\n-# {}", self.content, escape(&context(listing))), ..self }
    }

    /// Puts plain text above the embeds.
    pub fn saying(self, words: &str) -> Self {
        Self { content: Self::notice(words).content, ..self }
    }

    pub fn buttons(mut self, buttons: impl IntoIterator<Item = CreateButton>) -> Self {
        let buttons: Vec<CreateButton> = buttons.into_iter().collect();
        self.rows.extend(buttons.chunks(BUTTONS_IN_ROW).map(|row| CreateActionRow::Buttons(row.to_vec())));
        self
    }

    pub fn menu(mut self, menu: Option<CreateActionRow>) -> Self {
        self.rows.extend(menu);
        self
    }

    /// Hands a user's text back, so that they need not type it again.
    pub fn returning(mut self, typed: String) -> Self {
        self.files.push(File { name: "your-text.txt".into(), bytes: typed.into_bytes(), description: None });
        self
    }

    /// Adds an embed that shows a picture.
    fn pictured(mut self, embed: CreateEmbed, picture: File) -> Self {
        self.embeds.push(embed.attachment(&picture.name));
        self.files.push(picture);
        self
    }

    pub fn permissions(&self) -> Permissions {
        let needs =
            [(self.embeds.is_empty(), Permissions::EMBED_LINKS), (self.files.is_empty(), Permissions::ATTACH_FILES)];
        needs.into_iter().filter(|(is_unused, _)| !is_unused).map(|(_, permission)| permission).collect()
    }

    /// Every field is sent even when empty, so that an edit replaces all of a message; and it pings nobody.
    pub fn into_request(self) -> (Value, Vec<(String, Bytes)>) {
        let attachment = |(id, file): (usize, &File)| json!({ "id": id, "filename": file.name, "description": file.description.as_deref().map(|alt| text::clip(alt, 1024)) });
        let body = json!({
            "content": self.content,
            "embeds": self.embeds,
            "components": self.rows,
            "attachments": self.files.iter().enumerate().map(attachment).collect::<Value>(),
            "allowed_mentions": { "parse": [] },
        });
        (body, self.files.into_iter().map(|file| (file.name, file.bytes.into())).collect())
    }
}

fn context(listing: &Listing) -> String {
    format!("{} · {} · {}", text::tidy_line(&listing.name), listing.campaign.name, key::party(&listing.options))
}

fn gm_embed(listing: &Listing) -> CreateEmbed {
    CreateEmbed::new().colour(GM_COLOUR).footer(CreateEmbedFooter::new(context(listing)))
}

/// A picture of at most `limit` bytes, and its scale if that is less than was wanted.
fn picture(
    name: &str,
    alt: String,
    style: Style,
    budget: Budget,
    limit: usize,
    draw: impl Fn(Budget) -> Drawing,
) -> (File, Option<i32>) {
    let (scale, bytes, shrunk) = budget.shrink_to(limit, |budget| {
        let drawing = draw(budget);
        (drawing.scale, drawing.png(style))
    });
    (File { name: format!("{name}.png"), bytes, description: Some(alt) }, shrunk.then_some(scale))
}

/// A dungeon's label and value in a menu or among suggestions.
pub fn dungeon_choice(listing: &Listing) -> (String, String) {
    let label =
        format!("{} · {} · {}", text::clip(&listing.name, 50), text::clip(&listing.campaign.name, 22), listing.seed);
    (label, Which::token(listing.id))
}

pub fn help() -> Reply {
    Reply { content: include_str!("help.md").into(), ..Reply::default() }
}
