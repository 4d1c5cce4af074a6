//! Writes the key as the HTML pages of a Foundry journal.

use serde_json::{Value, json};

use crate::model::dungeon::RoomNumber;
use crate::output::export::Document;
use crate::output::export::document::FrontMatter;
use crate::output::key::{Card, Emphasis, Explained, Line, Section};
use crate::view::FloorView;

/// How deep a page is in the journal's table of contents.
const TOP_LEVEL: u8 = 1;
const NESTED_LEVEL: u8 = 2;

/// Returns the journal's pages as JSON for the macro: the adventure's introduction, a page for each
/// room on `floors`, the rules that the rooms refer to, and the credits.
pub fn pages(document: &Document, floors: &[&FloorView]) -> Vec<Value> {
    let rooms = || floors.iter().flat_map(|floor| &floor.rooms);
    let mut journal = JournalBuilder {
        room_numbers: rooms().map(|room| room.number).collect(),
        pages: Vec::new(),
    };
    if let Some(front) = document.front_matter() {
        journal.add_introduction(&front);
    }
    for room in rooms() {
        // A page is read by itself, so each explains its own furniture.
        let card = document.room_card(room, &mut Explained::default());
        journal.add_room(&card);
    }
    let furniture = document.other_furniture(Explained::default());
    journal.add_appendix("Furniture", furniture.as_slice());
    journal.add_appendix("Magic items", &document.magic_items());
    journal.add_stat_blocks(&document.stat_blocks());

    let credits: Vec<Line> = document.credits().into_iter().map(Line::of).collect();
    journal.add_page(TOP_LEVEL, "Credits", journal.paragraphs_html(&credits));
    journal.pages
}

/// Returns the id of a room's journal page, which links and map pins use to open it.
pub fn room_page_id(room: RoomNumber) -> String {
    page_id("room", room.into())
}

/// Pads a four-letter `prefix` and a number to the sixteen characters that a Foundry id must have.
fn page_id(prefix: &str, number: usize) -> String {
    format!("{prefix}{number:012}")
}

/// A journal whose pages are being written.
struct JournalBuilder {
    /// The rooms that get a page, and so can be linked to.
    room_numbers: Vec<RoomNumber>,
    pages: Vec<Value>,
}

impl JournalBuilder {
    /// Adds the page that sums up the adventure and tells its story.
    fn add_introduction(&mut self, front: &FrontMatter) {
        let mut html = self.paragraphs_html(&[Line::default().italic(&front.summary)]);
        html += &self.read_aloud_html(&[Line::of(front.hook)]);
        html += &self.sections_html(&front.sections);
        self.add_page(TOP_LEVEL, "The adventure", html);
    }

    /// Adds the page for one room's entry in the key, under the id that links to the room use.
    fn add_room(&mut self, card: &Card) {
        let mut html = self.paragraphs_html(&[Line::default().italic(&card.facts)]);
        html += &self.read_aloud_html(&card.read_aloud);
        html += &self.sections_html(&card.sections);
        self.add_page_with_id(room_page_id(card.number), TOP_LEVEL, &card.title(), html);
    }

    /// Adds one page that holds all of `sections`, unless there are none.
    fn add_appendix(&mut self, title: &str, sections: &[Section]) {
        if !sections.is_empty() {
            self.add_page(TOP_LEVEL, title, self.sections_html(sections));
        }
    }

    /// Adds a page for each stat block, nested under one page that introduces them.
    fn add_stat_blocks(&mut self, stat_blocks: &[Section]) {
        if stat_blocks.is_empty() {
            return;
        }
        let html = self.paragraphs_html(&[Line::of("Each kind of creature has a page below.")]);
        self.add_page(TOP_LEVEL, "Stat blocks", html);
        for stat_block in stat_blocks {
            let html = self.paragraphs_html(&stat_block.lines);
            self.add_page(NESTED_LEVEL, &stat_block.title, html);
        }
    }

    /// Adds a page that nothing links to, so its position in the journal serves as its id.
    fn add_page(&mut self, level: u8, title: &str, html: String) {
        self.add_page_with_id(page_id("page", self.pages.len()), level, title, html);
    }

    fn add_page_with_id(&mut self, id: String, level: u8, title: &str, html: String) {
        let page = json!({ "_id": id, "name": title, "level": level, "html": html });
        self.pages.push(page);
    }

    /// Returns sections as HTML, each under a heading if it has a title.
    fn sections_html(&self, sections: &[Section]) -> String {
        let mut html = String::new();
        for section in sections {
            if !section.title.is_empty() {
                html += &format!("<h3>{}</h3>", escape(&section.title));
            }
            html += &self.paragraphs_html(&section.lines);
        }
        html
    }

    /// Returns lines as HTML, in the box that Foundry's 5E system draws round text to read aloud.
    fn read_aloud_html(&self, lines: &[Line]) -> String {
        let paragraphs = self.paragraphs_html(lines);
        format!("<div class=\"fvtt narrative\">{paragraphs}</div>")
    }

    /// Returns each line as an HTML paragraph, with links to the journal's rooms that it mentions.
    fn paragraphs_html(&self, lines: &[Line]) -> String {
        let mut html = String::new();
        for line in lines {
            let line = line.linked(|number| self.room_numbers.contains(&number));
            html += "<p>";
            for (emphasis, text) in &line.0 {
                html += &span_html(*emphasis, text);
            }
            html += "</p>";
        }
        html
    }
}

/// Returns a stretch of text as escaped HTML with its emphasis, or as a Foundry link to a room.
fn span_html(emphasis: Emphasis, text: &str) -> String {
    let text = escape(text);
    match emphasis {
        Emphasis::Plain => text,
        Emphasis::Bold => format!("<strong>{text}</strong>"),
        Emphasis::Italic => format!("<em>{text}</em>"),
        Emphasis::Room(room) => {
            let page = room_page_id(room);
            // Braces enclose a link's label, so the label may hold none.
            let label = text.replace('{', "(").replace('}', ")");
            // The macro replaces `<journal>`, which no escaped text can hold, with the real id.
            format!("@UUID[JournalEntry.<journal>.JournalEntryPage.{page}]{{{label}}}")
        }
    }
}

/// Escapes text for a journal page, so that neither the browser nor Foundry takes it for markup.
///
/// Foundry reads `@UUID[..]`, `[[/r ..]]` and `&Reference[..]` as links and dice rolls. An
/// invisible character after each `@`, `[` and `&` stops that.
fn escape(text: &str) -> String {
    const WORD_JOINER: char = '\u{2060}';
    let mut inert = String::with_capacity(text.len());
    for character in text.chars() {
        inert.push(character);
        if matches!(character, '@' | '[' | '&') {
            inert.push(WORD_JOINER);
        }
    }
    html_escape::encode_quoted_attribute(&inert).into_owned()
}
