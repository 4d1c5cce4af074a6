//! The key as a journal's pages.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::model::dungeon::RoomNumber;
use crate::output::export::Document;
use crate::output::key::{Card, Emphasis, Explained, Line, Section};
use crate::view::FloorView;

/// Unseen, but it breaks up what Foundry would take for a link or a roll.
const JOINER: char = '\u{2060}';

/// Sixteen letters and digits, and unique within its journal.
fn id(kind: &str, nth: usize) -> String {
    format!("{kind}{nth:012}")
}

pub fn page_of(room: RoomNumber) -> String {
    id("room", room.into())
}

fn escape(text: &str) -> String {
    let defused: String = text
        .chars()
        .flat_map(|letter| [Some(letter), "@[&".contains(letter).then_some(JOINER)])
        .flatten()
        .collect();
    html_escape::encode_quoted_attribute(&defused).into_owned()
}

struct Writer<'a> {
    floors: &'a [&'a FloorView],
}

impl Writer<'_> {
    fn line(&self, line: &Line) -> String {
        let line = line.linked(|number| {
            self.floors
                .iter()
                .flat_map(|floor| &floor.rooms)
                .any(|room| room.number == number)
        });
        let span = |(emphasis, text): &(Emphasis, String)| match (emphasis, escape(text)) {
            (Emphasis::Plain, text) => text,
            (Emphasis::Bold, text) => format!("<strong>{text}</strong>"),
            (Emphasis::Italic, text) => format!("<em>{text}</em>"),
            // The macro puts the journal's id for `<journal>`, which no escaped text can hold.
            (&Emphasis::Room(room), text) => {
                format!(
                    "@UUID[JournalEntry.<journal>.JournalEntryPage.{}]{{{}}}",
                    page_of(room),
                    text.replace('{', "(").replace('}', ")")
                )
            }
        };
        line.0.iter().map(span).collect()
    }

    fn paragraphs(&self, lines: &[Line]) -> String {
        lines
            .iter()
            .map(|line| format!("<p>{}</p>", self.line(line)))
            .join("")
    }

    fn sections(&self, sections: &[Section]) -> String {
        let heading = |title: &str| {
            if title.is_empty() {
                String::new()
            } else {
                format!("<h3>{}</h3>", escape(title))
            }
        };
        sections
            .iter()
            .map(|section| heading(&section.title) + &self.paragraphs(&section.lines))
            .join("")
    }

    fn read_aloud(&self, lines: &[Line]) -> String {
        format!(
            "<div class=\"fvtt narrative\">{}</div>",
            self.paragraphs(lines)
        )
    }

    fn card(&self, card: &Card) -> String {
        self.paragraphs(&[Line::default().italic(&card.facts)])
            + &self.read_aloud(&card.read_aloud)
            + &self.sections(&card.sections)
    }
}

pub fn pages(document: &Document, floors: &[&FloorView]) -> Vec<Value> {
    let (writer, mut pages) = (Writer { floors }, Vec::new());
    let mut add = |id: Option<String>, level: u8, name: &str, html: String| {
        pages.push(json!({ "_id": id.unwrap_or_else(|| self::id("page", pages.len())), "name": name, "level": level, "html": html }));
    };
    if let Some(front) = document.front_matter() {
        let opening = writer.paragraphs(&[Line::default().italic(&front.summary)])
            + &writer.read_aloud(&[Line::of(front.hook)]);
        add(
            None,
            1,
            "The adventure",
            opening + &writer.sections(&front.sections),
        );
    }
    for room in floors.iter().flat_map(|floor| &floor.rooms) {
        // A page is read by itself, so each explains its own furniture.
        let card = document.card(room, &mut Explained::default());
        add(
            Some(page_of(room.number)),
            1,
            &card.title(),
            writer.card(&card),
        );
    }
    let others = [
        (
            "Furniture",
            Vec::from_iter(document.other_furniture(Explained::default())),
        ),
        ("Magic items", document.magic_items()),
    ];
    for (name, sections) in others
        .into_iter()
        .filter(|(_, sections)| !sections.is_empty())
    {
        add(None, 1, name, writer.sections(&sections));
    }
    for (nth, block) in document.stat_blocks().iter().enumerate() {
        if nth == 0 {
            add(
                None,
                1,
                "Stat blocks",
                writer.paragraphs(&[Line::of("Each kind of creature has a page below.")]),
            );
        }
        add(None, 2, &block.title, writer.paragraphs(&block.lines));
    }
    add(
        None,
        1,
        "Credits",
        writer.paragraphs(&Vec::from_iter(
            document.colophon().into_iter().map(Line::of),
        )),
    );
    pages
}
