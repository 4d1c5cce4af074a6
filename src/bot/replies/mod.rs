//! Messages, built to fit Discord's limits whatever users have written.

mod campaigns;
mod fights;
mod form;
mod maps;
mod markup;
mod monsters;
mod overview;
mod refusals;
mod rooms;
mod sheets;
#[cfg(test)]
mod tests;
mod tracker;
mod wanderers;

use std::sync::Arc;

use axum::body::Bytes;
use serde_json::{Value, json};
use serenity::all::{CreateActionRow, CreateButton, CreateEmbed, CreateEmbedFooter};

pub use self::campaigns::{campaign_list, campaign_notice, campaign_page};
pub use self::fights::{Stage, attack_roll, fight_view, roll};
pub use self::form::{Answers, add_form, edit_form, join_form, move_form, paste_form, story_form};
pub use self::maps::{Viewing, map};
pub use self::markup::escape;
pub use self::monsters::{monster, monster_list, monsters_added};
pub use self::overview::overview;
pub use self::refusals::{failure, unsaved_text};
pub use self::rooms::{changes, gm_room, part, player_room, reveal};
pub use self::sheets::{recap, rules, sheet};
pub use self::tracker::{aftermath, avrae, tracker};
pub use self::wanderers::wanderers;
use super::action::{Action, MenuEntry};
use crate::content::Content;
use crate::output::export::ExportFile;
use crate::output::key;
use crate::play::{DungeonId, Listing};
use crate::util::text;

const GM_COLOUR: u32 = 0xB03A2E;
const PLAYER_COLOUR: u32 = 0xD9B36C;
const BUTTONS_IN_ROW: usize = 5;
/// Of Discord's 2,000, with space left for small print.
const LONGEST_CONTENT: usize = 1500;

/// What a reply with a picture needs, besides its subject.
pub struct ReplyContext {
    pub content: Arc<Content>,
    /// The most bytes in one upload.
    pub size_limit: usize,
}

#[derive(Default)]
pub struct Reply {
    /// Markdown.
    content: String,
    embeds: Vec<CreateEmbed>,
    rows: Vec<CreateActionRow>,
    pub files: Vec<ExportFile>,
}

impl Reply {
    /// Plain text, which may quote users.
    pub fn notice(words: &str) -> Self {
        Self::markdown(markup::fitted(words, LONGEST_CONTENT))
    }

    /// Markdown of the program's own, in which all of users' text has been escaped.
    pub fn markdown(content: String) -> Self {
        Self {
            content,
            ..Self::default()
        }
    }

    pub fn attaching(self, files: Vec<ExportFile>) -> Self {
        Self { files, ..self }
    }

    /// Adds small print that says which dungeon, campaign and party it is about.
    pub fn about(self, listing: &Listing) -> Self {
        self.small_print(&context(listing))
    }

    fn small_print(self, words: &str) -> Self {
        Self {
            content: format!("{}\n-# {}", self.content, escape(words)),
            ..self
        }
    }

    /// Puts plain text above the embeds.
    pub fn saying(self, words: &str) -> Self {
        Self {
            content: Self::notice(words).content,
            ..self
        }
    }

    pub fn saying_lines<'a>(self, lines: impl IntoIterator<Item = &'a String>) -> Self {
        let lines: Vec<String> = lines
            .into_iter()
            .map(|line| escape(&text::tidy_line(line)))
            .collect();
        Self {
            content: text::clip(&lines.join("\n"), LONGEST_CONTENT),
            ..self
        }
    }

    pub fn buttons(mut self, buttons: impl IntoIterator<Item = CreateButton>) -> Self {
        let buttons: Vec<CreateButton> = buttons.into_iter().collect();
        self.rows.extend(
            buttons
                .chunks(BUTTONS_IN_ROW)
                .map(|row| CreateActionRow::Buttons(row.to_vec())),
        );
        self
    }

    pub fn menu(mut self, menu: Option<CreateActionRow>) -> Self {
        self.rows.extend(menu);
        self
    }

    pub fn room_menu(self, id: DungeonId, rooms: impl Iterator<Item = MenuEntry>) -> Self {
        self.menu(Action::Rooms(id).menu("Open a room", rooms))
    }

    pub fn recall_menu(self, dungeons: &[Listing]) -> Self {
        self.menu(Action::Recall.menu("Recall a dungeon", dungeons.iter().map(MenuEntry::dungeon)))
    }

    /// Hands a user's text back, so that they need not type it again.
    pub fn returning(self, typed: String) -> Self {
        self.with_text_file("your-text.txt", typed)
    }

    fn with_text_file(mut self, name: &str, text: String) -> Self {
        self.files.push(ExportFile {
            name: name.into(),
            bytes: text.into_bytes(),
            description: None,
        });
        self
    }

    fn embed(mut self, embed: CreateEmbed) -> Self {
        self.embeds.push(embed);
        self
    }

    /// Adds an embed that shows a picture.
    fn pictured(mut self, embed: CreateEmbed, picture: ExportFile) -> Self {
        self.embeds.push(embed.attachment(&picture.name));
        self.files.push(picture);
        self
    }

    /// Every field is sent even when empty, so that an edit replaces all of a message; and it pings nobody.
    pub fn into_request(self) -> (Value, Vec<(String, Bytes)>) {
        let attachment = |(id, file): (usize, &ExportFile)| {
            let alt_text = file.description.as_deref().map(|alt| text::clip(alt, 1024));
            json!({ "id": id, "filename": file.name, "description": alt_text })
        };
        let body = json!({
            "content": self.content,
            "embeds": self.embeds,
            "components": self.rows,
            "attachments": self.files.iter().enumerate().map(attachment).collect::<Value>(),
            "allowed_mentions": { "parse": [] },
        });
        (
            body,
            self.files
                .into_iter()
                .map(|file| (file.name, file.bytes.into()))
                .collect(),
        )
    }
}

fn context(listing: &Listing) -> String {
    let party = key::party(listing.options.party_size, listing.options.party_level);
    format!(
        "{} · {} · {party}",
        text::tidy_line(&listing.name),
        listing.campaign.name
    )
}

fn gm_embed(listing: &Listing) -> CreateEmbed {
    CreateEmbed::new()
        .colour(GM_COLOUR)
        .footer(CreateEmbedFooter::new(context(listing)))
}

/// Buttons to the pages on either side of `page`, where there are any.
fn page_turns(
    page: usize,
    pages: usize,
    button: impl Fn(usize) -> CreateButton,
) -> Vec<CreateButton> {
    page.checked_sub(1)
        .into_iter()
        .chain(Some(page + 1).filter(|&next| next < pages))
        .map(button)
        .collect()
}

pub fn help() -> Reply {
    Reply::markdown(include_str!("help.md").into())
}
