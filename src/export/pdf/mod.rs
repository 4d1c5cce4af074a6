//! A module to print: the maps, the front matter, then each room beside its close-up.

mod press;
mod typeset;

use self::press::{Block, DEPTH, MEASURE, Press};
use self::typeset::Galley;
use super::document::FrontMatter;
use super::{Document, Export};
use crate::key::{Explained, Line, Section};
use crate::render::{self, Budget, Face};
use crate::view::{FloorView, RoomView};

/// The size of ordinary type, in points.
const BODY: f32 = 9.0;
const VIGNETTE: Budget = Budget { scale: 40, megapixels: 0.4 };
const POINTS_PER_SQUARE: f32 = 15.0;
const WIDEST_VIGNETTE: f32 = 215.0;

pub fn write(document: &Document, export: &mut Export) {
    let pdf = VIGNETTE.shrink_to(document.order.size_limit, |budget| (budget.scale, write_out(document, budget)));
    let name = format!("{}.pdf", document.stem());
    export.remark_on_scale(&name, &pdf);
    export.add(name, pdf.bytes);
    let notes = document.secrets.into_iter().flat_map(|dungeon| dungeon.rooms().map(|room| &room.notes));
    let written = document
        .view
        .rooms()
        .flat_map(|room| [&room.name, &room.description])
        .chain(notes)
        .chain([&document.view.name]);
    if written.flat_map(|text| text.chars()).any(|letter| !letter.is_whitespace() && !Face::Regular.can_draw(letter)) {
        export.remarks.push(
            "The PDF's font has Latin, Greek and Cyrillic only, so some characters print as \"?\". \
             The Markdown export keeps them."
                .into(),
        );
    }
}

fn write_out(document: &Document, budget: Budget) -> Vec<u8> {
    let mut press = Press::new(&document.view.name, document.order.style);
    let front = document.front_matter();
    press.add(opening(&document.view.name, front.as_ref()));
    let mut front_sections = front.into_iter().flat_map(|front| front.sections);
    let mut explained = Explained::default();
    for (index, floor) in document.floors().iter().enumerate() {
        if index > 0 {
            press.turn_page();
        }
        press.add(map(document, floor, budget));
        // They follow the first map, which uses them up.
        front_sections.by_ref().for_each(|section| press.add(matter(&section)));
        floor.rooms.iter().for_each(|room| press.add(entry(document, room, &mut explained, budget)));
    }
    document.back_matter(explained).iter().for_each(|section| press.add(matter(section)));
    let mut galley = Galley::new(MEASURE, [0.0; 2]);
    document.colophon().iter().for_each(|line| galley.paragraph(&Line::of(line), 7.5, 0.0));
    press.add(Block { ruled: true, ..Block::text(galley) });
    press.finish()
}

fn opening(title: &str, front: Option<&FrontMatter>) -> Block {
    let mut galley = Galley::new(MEASURE, [0.0; 2]);
    galley.paragraph(&Line::default().bold(title), 24.0, 0.0);
    if let Some(front) = front {
        galley.paragraph(&Line::default().italic(&front.summary), 10.5, 0.0);
        galley.space(6.0);
        galley.paragraph(&Line::of(front.hook), 11.5, 0.0);
    }
    Block::text(galley)
}

fn matter(section: &Section) -> Block {
    fitted(|size| {
        let mut galley = Galley::new(MEASURE, [0.0; 2]);
        set_section(&mut galley, section, size * 1.25, size);
        Block::text(galley)
    })
}

fn map(document: &Document, floor: &FloorView, budget: Budget) -> Block {
    let drawing = render::map(&document.view, floor, Budget { megapixels: 9.0, ..budget });
    let [width, height] = drawing.size().map(|side| side as f32);
    let shrink = (MEASURE / width).min(0.8 * DEPTH / height);
    let bookmark =
        Some(if document.view.has_several_floors() { format!("Floor {}", floor.number) } else { "Map".into() });
    Block {
        galley: Galley::new(MEASURE, [0.0; 2]),
        picture: Some((drawing, [width * shrink, height * shrink])),
        bookmark,
        ruled: false,
    }
}

fn entry(document: &Document, room: &RoomView, explained: &mut Explained, budget: Budget) -> Block {
    let (card, drawing) = (document.card(room, explained), render::vignette(&document.view, room, budget));
    let squares = drawing.size().map(|side| side as f32 / drawing.scale as f32);
    let size = squares.map(|side| side * POINTS_PER_SQUARE.min(WIDEST_VIGNETTE / squares[0].max(0.8 * squares[1])));
    let block = fitted(|body| {
        let mut galley = Galley::new(MEASURE, [size[0] + 10.0, size[1] + 2.0]);
        galley.paragraph(&Line::default().bold(card.title()), body * 1.5, 0.0);
        galley.paragraph(&Line::of(&card.facts), body * 0.9, 0.0);
        galley.space(body / 2.0);
        card.read_aloud.iter().for_each(|line| galley.paragraph(&line.slanted(), body * 1.1, 0.0));
        for section in &card.sections {
            galley.space(body / 2.0);
            set_section(&mut galley, section, body * 1.08, body);
        }
        Block::text(galley)
    });
    Block { picture: Some((drawing, size)), bookmark: Some(card.title()), ruled: true, ..block }
}

fn set_section(galley: &mut Galley, section: &Section, heading: f32, body: f32) {
    if !section.title.is_empty() {
        galley.paragraph(&Line::default().bold(&section.title), heading, 0.0);
    }
    section.lines.iter().for_each(|line| galley.paragraph(line, body, body));
}

/// Sets a block in ever smaller type until it fits on one page.
fn fitted(set: impl Fn(f32) -> Block) -> Block {
    let sizes = std::iter::successors(Some(BODY), |size| Some(size * 0.85)).take(16);
    sizes.map(&set).find(|block| block.height() <= DEPTH).unwrap_or_else(|| set(BODY / 16.0))
}
