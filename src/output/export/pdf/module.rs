//! An adventure module: the job and the story, each floor's map and rooms, the stat blocks, and handouts.

use super::flow::{COLUMN, Flow, MEASURE};
use super::maps;
use super::page::{Ink, MARGIN, Page, PageMark, Picture};
use super::slices::{PADDING, Slice, Type, boxed, heading, paragraph, unbroken};
use crate::model::dungeon::{FurnitureGroup, RoomNumber};
use crate::output::export::Document;
use crate::output::export::document::{FrontMatter, Paper};
use crate::output::key::{self, Explained, Line, Section};
use crate::output::render;
use crate::output::typeset::Face;
use crate::util::geometry::{Point, point};
use crate::view::{RoomView, View};

const TITLE: Type = Type {
    size: 30.0,
    is_centred: true,
    ..Type::HEADING
};
const SUBTITLE: Type = Type {
    face: Face::Italic,
    size: 12.0,
    is_centred: true,
    ..Type::PROSE
};
const CHAPTER: Type = Type {
    size: 20.0,
    ..Type::HEADING
};
const JOB: Type = Type {
    size: 11.5,
    ..Type::PROSE
};
const TIGHT: Type = Type {
    size: 9.0,
    space_above: 2.0,
    ..Type::BODY
};
const FIGURES: Type = Type {
    size: 8.5,
    space_above: 1.5,
    ..Type::BODY
};
const HANDOUT: Type = Type {
    face: Face::Italic,
    size: 12.0,
    space_above: 4.0,
    ..Type::PROSE
};

/// A room's picture: points to a square at the most, its greatest height, and the width that its legend needs beside it.
const SQUARE: f32 = 15.0;
const TALLEST_PICTURE: f32 = 215.0;
const LEGEND: f32 = 66.0;
const MOST_NAMED: usize = 40;

/// `view` is the document's own, as it is to be drawn.
pub fn pages<'a>(document: &'a Document, view: &'a View) -> Vec<Page<'a>> {
    let mut flow = document
        .front_matter()
        .map(|front| front_pages(document, view, &front))
        .unwrap_or_default();
    let mut explained = Explained::default();
    for floor in document.floors() {
        maps::pages(view, floor)
            .into_iter()
            .for_each(|page| flow.add_page(page));
        flow.banner(heading(
            &if view.has_several_floors() {
                format!("Floor {}", floor.number)
            } else {
                "The rooms".into()
            },
            CHAPTER,
            MEASURE,
        ));
        floor
            .rooms
            .iter()
            .for_each(|room| flow.add(entry(document, view, room, &mut explained)));
    }
    if let Some(furniture) = document.other_furniture(explained) {
        flow.add(marked(
            &furniture.title,
            None,
            section(document, &furniture, FIGURES),
        ));
    }
    let (blocks, items) = (document.stat_blocks(), document.magic_items());
    if !blocks.is_empty() || !items.is_empty() {
        let title = if items.is_empty() {
            "Stat blocks"
        } else {
            "Stat blocks and magic items"
        };
        flow.banner(marked(title, None, heading(title, CHAPTER, MEASURE)));
        blocks
            .iter()
            .chain(&items)
            .for_each(|block| flow.add(figures(block)));
    }
    for line in document.colophon() {
        flow.add(paragraph(
            &Line::of(line),
            Type {
                space_above: 8.0,
                ..Type::SMALL
            },
            COLUMN,
        ));
    }
    let papers = document.papers();
    if !papers.is_empty() {
        flow.banner(marked(
            "Handouts",
            None,
            heading("Handouts, to cut out", CHAPTER, MEASURE),
        ));
        papers
            .iter()
            .for_each(|paper| flow.add(vec![handout(paper)]));
    }
    flow.end_page();
    for (number, page) in (1..).zip(&mut flow.pages) {
        let (footer, at) = (
            Line::default()
                .italic(&view.name)
                .plain(format!(" · {number}")),
            point(MARGIN, page.size.y - MARGIN),
        );
        page.write(
            at,
            &footer,
            Type {
                is_centred: true,
                ..Type::SMALL
            },
            page.size.x - 2.0 * MARGIN,
        );
    }
    flow.pages
}

/// Set a little smaller if that saves a page, which would have held a few stray lines.
fn front_pages<'a>(document: &Document, view: &View, front: &FrontMatter) -> Flow<'a> {
    let [usual, smaller] = [Type::BODY, TIGHT].map(|style| {
        let mut flow = Flow::default();
        flow.banner(opening(view, front));
        front
            .sections
            .iter()
            .for_each(|part| flow.add(marked(&part.title, None, section(document, part, style))));
        flow
    });
    if smaller.pages.len() < usual.pages.len() {
        smaller
    } else {
        usual
    }
}

fn marked<'a>(title: &str, room: Option<RoomNumber>, mut slices: Vec<Slice<'a>>) -> Vec<Slice<'a>> {
    slices[0]
        .marks
        .push((Point::ZERO, PageMark::Bookmark(title.to_owned(), room)));
    slices
}

fn opening<'a>(view: &View, front: &FrontMatter) -> Vec<Slice<'a>> {
    let mut slices = paragraph(&Line::of(&view.name), TITLE, MEASURE);
    slices.extend(paragraph(&Line::of(&view.tagline), SUBTITLE, MEASURE));
    slices.push(Slice {
        space_above: PADDING,
        ..Slice::rule(MEASURE, 1.2)
    });
    slices.extend(paragraph(
        &Line::of(&front.summary),
        Type {
            is_centred: true,
            ink: Ink::Faint,
            ..Type::PROSE
        },
        MEASURE,
    ));
    if !front.hook.is_empty() {
        slices.push(Slice::blank(PADDING));
        slices.extend(boxed(Ink::Aloud, MEASURE, |width| {
            paragraph(&key::labelled("The job.", front.hook), JOB, width)
        }));
    }
    slices
}

fn section<'a>(document: &Document, section: &Section, style: Type) -> Vec<Slice<'a>> {
    let title = if section.title.is_empty() {
        Vec::new()
    } else {
        heading(&section.title, Type::HEADING, COLUMN)
    };
    title
        .into_iter()
        .chain(
            section
                .lines
                .iter()
                .flat_map(|line| paragraph(&document.linked(line), style, COLUMN)),
        )
        .collect()
}

fn entry<'a>(
    document: &Document,
    view: &'a View,
    room: &'a RoomView,
    explained: &mut Explained,
) -> Vec<Slice<'a>> {
    let card = document.card(room, explained);
    let mut slices = marked(
        &card.title(),
        Some(room.number),
        heading(&card.title(), Type::HEADING, COLUMN),
    );
    let facts = paragraph(
        &Line::default().italic(&card.facts),
        Type {
            size: 8.5,
            ..Type::SMALL
        },
        COLUMN,
    );
    slices.extend(facts.into_iter().map(|slice| Slice {
        keeps_next: !card.read_aloud.is_empty(),
        ..slice
    }));
    slices.extend(unbroken(boxed(Ink::Aloud, COLUMN, |width| {
        card.read_aloud
            .iter()
            .flat_map(|line| paragraph(line, Type::PROSE, width))
            .collect()
    })));
    slices.push(picture(view, room));
    for part in &card.sections {
        // Only a players' card has titles, and they are too small a thing for a heading.
        let title = (!part.title.is_empty()).then(|| Line::default().bold(&part.title));
        slices.extend(
            title
                .iter()
                .chain(&part.lines)
                .flat_map(|line| paragraph(&document.linked(line), Type::BODY, COLUMN)),
        );
    }
    slices
}

/// With the names of its furniture beside it, or else beneath.
fn picture<'a>(view: &'a View, room: &'a RoomView) -> Slice<'a> {
    let squares = render::vignette_size(room);
    let size = squares
        * (point(COLUMN, TALLEST_PICTURE) / squares)
            .min_element()
            .min(SQUARE);
    let groups = FurnitureGroup::all(&room.furniture);
    let names = groups.iter().map(|group| {
        Line::default()
            .bold(&group.tag)
            .plain(format!("\u{A0}{}", group.name()))
    });
    let beside = names.clone().flat_map(|name| {
        paragraph(
            &name,
            Type {
                hang: 6.0,
                ..Type::SMALL
            },
            LEGEND.max(COLUMN - size.x - PADDING),
        )
    });
    let beside = Slice::stacked(beside, point(size.x + PADDING, SQUARE));
    let (mut slice, frame) =
        if size.x + PADDING + LEGEND <= COLUMN && beside.height <= TALLEST_PICTURE {
            (beside, size)
        } else {
            let names = Line::joined(names.take(MOST_NAMED), " · ");
            (
                Slice::stacked(
                    paragraph(
                        &names,
                        Type {
                            is_centred: true,
                            ..Type::SMALL
                        },
                        COLUMN,
                    ),
                    size.with_x(0.0),
                ),
                size.with_x(COLUMN),
            )
        };
    slice.marks.push((
        Point::ZERO,
        PageMark::Picture(Picture::new(frame, move |budget| {
            render::vignette(view, room, budget)
        })),
    ));
    Slice {
        height: slice.height.max(size.y) + PADDING / 2.0,
        space_above: PADDING,
        floats: true,
        ..slice
    }
}

fn figures<'a>(block: &Section) -> Vec<Slice<'a>> {
    let mut slices = unbroken(boxed(Ink::Figures, COLUMN, |width| {
        let lines = block
            .lines
            .iter()
            .flat_map(|line| paragraph(line, FIGURES, width));
        heading(
            &block.title,
            Type {
                size: 11.5,
                ..Type::HEADING
            },
            width,
        )
        .into_iter()
        .chain(lines)
        .collect()
    }));
    slices.insert(
        0,
        Slice {
            space_above: PADDING,
            keeps_next: true,
            ..Slice::default()
        },
    );
    slices
}

/// Where it is found is said outside the line that is cut.
fn handout<'a>(paper: &Paper) -> Slice<'a> {
    const INSET: f32 = 2.0 * PADDING;
    let label = Line::of("Found in ").room(paper.room, format!("room {}", paper.room));
    let mut slice = Slice::stacked(paragraph(&label, Type::SMALL, COLUMN), Point::ZERO);
    let words = [
        (Line::default().bold(&paper.title), Type::PROSE),
        (Line::of(paper.text), HANDOUT),
    ];
    let words = words
        .iter()
        .flat_map(|(line, style)| paragraph(line, *style, COLUMN - 2.0 * INSET));
    let (top, inside) = (
        slice.height + 2.0,
        Slice::stacked(words, point(INSET, slice.height + PADDING)),
    );
    let (across, down) = (point(COLUMN, 0.0), point(0.0, inside.height + INSET - top));
    let corner = point(0.0, top);
    slice.marks.extend(
        [
            (corner, across),
            (corner, down),
            (corner + across, down),
            (corner + down, across),
        ]
        .map(|(at, line)| (at, PageMark::Dashes(line))),
    );
    slice.marks.extend(inside.marks);
    Slice {
        height: top + down.y,
        space_above: INSET,
        ..slice
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::DungeonRequest;
    use crate::model::run::Run;
    use crate::output::export::{Format, Order};
    use crate::testing::{CONTENT, make};

    #[test]
    fn what_is_read_aloud_is_never_split_between_columns() {
        let order = Order::whole(Format::Pdf, "test".into());
        for seed in 0..4 {
            let dungeon = make(seed, DungeonRequest::default());
            let document = Document::new(&CONTENT, &dungeon, &Run::default(), &order).unwrap();
            let marks = pages(&document, &document.view)
                .into_iter()
                .flat_map(|page| page.marks);
            let boxes = marks
                .filter(|(_, mark)| matches!(mark, PageMark::Patch(_, Ink::Aloud)))
                .count();
            assert_eq!(
                boxes,
                dungeon.room_count() + 1,
                "one for each room, and one for the job"
            );
        }
    }
}
