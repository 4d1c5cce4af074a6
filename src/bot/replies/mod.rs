//! Messages, built to fit Discord's limits whatever users have written.

mod avrae;
mod campaigns;
mod card_controls;
pub mod delves;
pub mod endings;
mod fights;
mod form;
pub mod loot;
mod maps;
mod markup;
mod monsters;
mod overview;
pub mod party;
mod party_refusals;
mod refusals;
mod room_things;
mod rooms;
mod sheets;
mod story_offers;
#[cfg(test)]
mod tests;
mod tracker;
pub mod traps;
mod wanderers;

use std::sync::Arc;

use axum::body::Bytes;
use serde_json::{Value, json};
use serenity::all::{CreateActionRow, CreateButton, CreateEmbed, CreateEmbedFooter};

pub use self::avrae::avrae;
pub use self::campaigns::{campaign_list, campaign_notice, campaign_page};
pub use self::card_controls::what_to_do;
pub use self::fights::{BoardPicture, board, mentioning, moved_board, roll, story_of_last_round};
pub use self::form::{
    Answers, add_form, character_form, edit_form, ending_form, hp_form, initiative_form, join_form,
    move_form, paste_form, story_form,
};
pub use self::maps::{Viewing, map};
pub use self::markup::escape;
pub use self::monsters::{monster, monster_list, monsters_added};
pub use self::overview::{job, overview, with_command_to_repeat};
pub use self::refusals::{failure, unsaved_text};
pub use self::rooms::{changes, gm_room, part, player_room, reveal};
pub use self::sheets::{recap, rules, sheet};
pub use self::story_offers::story_report;
pub use self::tracker::{aftermath, hit_points, tracker};
pub use self::wanderers::wanderers;
use super::action::{Action, MenuEntry};
use super::mentions::CommandIds;
use crate::content::Content;
use crate::output::export::ExportFile;
use crate::output::key;
use crate::play::{DungeonId, Listing};
use crate::util::text;

const GM_COLOUR: u32 = 0xB03A2E;
const PLAYER_COLOUR: u32 = 0xD9B36C;
const BUTTONS_IN_ROW: usize = 5;
const LONGEST_ALT_TEXT: usize = 1024;
/// A name in an embed's title is cut to this, which leaves space for a few more words in Discord's 256.
const LONGEST_TITLE: usize = 200;
/// Discord allows this many characters above the embeds.
const CONTENT_LIMIT: usize = 2000;
/// Words above the embeds are cut to this. The rest is left for small print.
const LONGEST_CONTENT: usize = 1500;

/// What a reply with a picture needs, besides its subject.
pub struct ReplyContext {
    pub content: Arc<Content>,
    /// The most bytes in one upload.
    pub size_limit: usize,
}

/// One message, ready to be sent.
#[derive(Default)]
pub struct Reply {
    /// Markdown.
    content: String,
    embeds: Vec<CreateEmbed>,
    rows: Vec<CreateActionRow>,
    pub files: Vec<ExportFile>,
    /// The ids of the only users whom the message may notify.
    notified: Vec<String>,
    /// Whether it is an edit that leaves the message's files as they are.
    keeps_files: bool,
    /// Whether it is an edit that leaves the message's embeds as they are.
    keeps_embeds: bool,
}

impl Reply {
    /// Returns a message of plain words. They are escaped, so they may quote a user.
    pub fn notice(words: &str) -> Self {
        Self::markdown(markup::fitted(words, LONGEST_CONTENT))
    }

    /// Returns a message of the program's own Markdown. Any user's text in it must be escaped
    /// already.
    pub fn markdown(content: String) -> Self {
        Self {
            content,
            ..Self::default()
        }
    }

    /// Lets the message notify one user, whom its words must mention.
    pub fn notifying(mut self, user: u64) -> Self {
        self.notified.push(user.to_string());
        self
    }

    /// Sets the files that go with the message.
    pub fn attaching(self, files: Vec<ExportFile>) -> Self {
        Self { files, ..self }
    }

    /// Adds small print that says which dungeon, campaign and party it is about.
    pub fn about(self, listing: &Listing) -> Self {
        self.small_print(&context(listing))
    }

    /// Adds a line of small, grey text under the words of the message.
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

    /// Puts several lines of plain text above the embeds, cut short if they are too long together.
    pub fn saying_lines<'a>(mut self, lines: impl IntoIterator<Item = &'a String>) -> Self {
        let mut escaped_lines = Vec::new();
        for line in lines {
            escaped_lines.push(escape(&text::tidy_line(line)));
        }
        self.content = text::clip(&escaped_lines.join("\n"), LONGEST_CONTENT);
        self
    }

    /// Makes each command that is named above the embeds tappable, if the words then still fit.
    pub fn with_tappable_commands(mut self, ids: &CommandIds) -> Self {
        let content = ids.mentioned_in(&self.content);
        if text::length(&content) <= CONTENT_LIMIT {
            self.content = content;
        }
        self
    }

    /// Adds buttons, in as many new rows as they need.
    pub fn buttons(mut self, buttons: impl IntoIterator<Item = CreateButton>) -> Self {
        let buttons: Vec<CreateButton> = buttons.into_iter().collect();
        self.rows.extend(
            buttons
                .chunks(BUTTONS_IN_ROW)
                .map(|row| CreateActionRow::Buttons(row.to_vec())),
        );
        self
    }

    /// Adds a menu in a row of its own. A menu with no entries is `None`, and adds nothing.
    pub fn menu(mut self, menu: Option<CreateActionRow>) -> Self {
        self.rows.extend(menu);
        self
    }

    /// Adds a menu that opens the card of one of a dungeon's rooms.
    pub fn room_menu(self, id: DungeonId, rooms: impl Iterator<Item = MenuEntry>) -> Self {
        self.menu(Action::Rooms(id).menu("Open a room (only you see it)", rooms))
    }

    /// Adds a menu that opens one of these dungeons.
    pub fn recall_menu(self, dungeons: &[Listing]) -> Self {
        self.menu(Action::Recall.menu("Recall a dungeon", dungeons.iter().map(MenuEntry::dungeon)))
    }

    /// Hands a user's text back, so that they need not type it again.
    pub fn returning(self, typed: String) -> Self {
        self.with_text_file("your-text.txt", typed)
    }

    /// Attaches some text as a file.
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

    /// Adds an embed that shows the picture of this name, which the message to be edited has already.
    fn keeping_picture(mut self, embed: CreateEmbed, name: &str) -> Self {
        self.embeds.push(embed.attachment(name));
        self.keeps_files = true;
        self
    }

    /// Makes this an edit that leaves the message's embeds and their pictures as they are.
    fn keeping_embeds(mut self) -> Self {
        self.keeps_embeds = true;
        self.keeps_files = true;
        self
    }

    /// Returns the message's JSON, and the name and bytes of each of its files. The message pings nobody
    /// but those given to [`Self::notifying`].
    ///
    /// Every field is sent even when it is empty, so that an edit replaces all of the old message.
    pub fn into_request(self) -> (Value, Vec<(String, Bytes)>) {
        let mut attachments = Vec::new();
        let mut uploads = Vec::new();
        for (id, file) in self.files.into_iter().enumerate() {
            let alt_text = file
                .description
                .map(|words| text::clip(&words, LONGEST_ALT_TEXT));
            attachments.push(json!({ "id": id, "filename": file.name, "description": alt_text }));
            uploads.push((file.name, file.bytes.into()));
        }
        let mut mentions = json!({ "parse": [] });
        if !self.notified.is_empty() {
            mentions["users"] = json!(self.notified);
        }
        let mut body = json!({
            "content": self.content,
            "components": self.rows,
            "allowed_mentions": mentions,
        });
        if !self.keeps_embeds {
            body["embeds"] = json!(self.embeds);
        }
        if !self.keeps_files {
            body["attachments"] = json!(attachments);
        }
        (body, uploads)
    }
}

/// Returns the line that tells a GM which game a message is about: the dungeon's name, its campaign
/// and its party.
fn context(listing: &Listing) -> String {
    let party = key::party(listing.options.party_size, listing.options.party_level);
    format!(
        "{} · {} · {party}",
        text::tidy_line(&listing.name),
        listing.campaign.name
    )
}

/// Returns an empty embed in the GM's colour, whose footer says which game it is about.
fn gm_embed(listing: &Listing) -> CreateEmbed {
    CreateEmbed::new()
        .colour(GM_COLOUR)
        .footer(CreateEmbedFooter::new(context(listing)))
}

/// Returns buttons to the pages before and after `page`, where there are any. `button` makes the
/// one that leads to a given page.
fn page_turns(
    page: usize,
    pages: usize,
    button: impl Fn(usize) -> CreateButton,
) -> Vec<CreateButton> {
    let mut buttons = Vec::new();
    if page > 0 {
        buttons.push(button(page - 1));
    }
    if page + 1 < pages {
        buttons.push(button(page + 1));
    }
    buttons
}

/// Returns "Back" and "More" buttons for the pages beside `page`, where there are any. `open_page`
/// gives the action that shows a page.
fn back_and_more(
    page: usize,
    pages: usize,
    open_page: impl Fn(usize) -> Action,
) -> Vec<CreateButton> {
    page_turns(page, pages, |other_page| {
        let label = if other_page < page {
            "◀ Back"
        } else {
            "More ▶"
        };
        open_page(other_page).button(label)
    })
}

/// Returns a menu's label, with a tick after it if what it names is so.
fn ticked(label: &str, is_so: bool) -> String {
    let tick = if is_so { " ✓" } else { "" };
    format!("{label}{tick}")
}

/// Returns the answer to `/help`. It is an embed, which has space for a mention of each command.
pub fn help(ids: &CommandIds) -> Reply {
    let words = ids.mentioned_in(include_str!("help.md"));
    Reply::default().embed(CreateEmbed::new().colour(PLAYER_COLOUR).description(words))
}
