//! Lays out an adventure module: the job and the story, each floor's map and rooms, the stat
//! blocks, the handouts, and a map of each floor for the players.

use super::flow::{COLUMN_WIDTH, ColumnFlow, FULL_WIDTH, LEAST_HEIGHT_ON_PAGE};
use super::page::{ColourRole, MARGIN, PageMark, PdfPage};
use super::slices::{
    PADDING, Slice, TextStyle, add_bookmark, heading, in_tinted_box, keep_together, paragraph,
    width_inside_box,
};
use super::{maps, rooms};
use crate::output::export::Document;
use crate::output::export::document::{FrontMatter, WrittenHandout};
use crate::output::key::{self, Explained, Line, Section};
use crate::output::typeset::Face;
use crate::util::geometry::{Point, point};
use crate::view::{FloorView, View};

const TITLE: TextStyle = TextStyle {
    font_size: 30.0,
    is_centred: true,
    ..TextStyle::HEADING
};
const TAGLINE: TextStyle = TextStyle {
    face: Face::Italic,
    font_size: 12.0,
    is_centred: true,
    ..TextStyle::PROSE
};
const SUMMARY: TextStyle = TextStyle {
    colour: ColourRole::Faint,
    is_centred: true,
    ..TextStyle::PROSE
};
const HOOK: TextStyle = TextStyle {
    font_size: 11.5,
    ..TextStyle::PROSE
};
const CHAPTER_HEADING: TextStyle = TextStyle {
    font_size: 20.0,
    ..TextStyle::HEADING
};
const COMPACT_BODY: TextStyle = TextStyle {
    font_size: 9.0,
    space_above: 2.0,
    ..TextStyle::BODY
};
const RULES_HEADING: TextStyle = TextStyle {
    font_size: 11.5,
    ..TextStyle::HEADING
};
const RULES: TextStyle = TextStyle {
    font_size: 8.5,
    space_above: 1.5,
    ..TextStyle::BODY
};
const CREDITS: TextStyle = TextStyle {
    space_above: 8.0,
    ..TextStyle::SMALL
};
const HANDOUT: TextStyle = TextStyle {
    face: Face::Italic,
    font_size: 12.0,
    space_above: 4.0,
    ..TextStyle::PROSE
};

/// Lays out every page of the adventure module. `view` is the document's own view, in the colours
/// that its pictures are to be drawn in. `players_view` is what the players' maps show, if the
/// module is to have them.
pub fn pages<'a>(
    document: &'a Document,
    view: &'a View,
    players_view: Option<&'a View>,
) -> Vec<PdfPage<'a>> {
    let mut flow = match document.front_matter() {
        Some(front) => front_pages(document, view, &front),
        None => ColumnFlow::default(),
    };
    let mut explained = Explained::default();
    for floor in document.floors() {
        add_floor(&mut flow, document, view, floor, &mut explained);
    }
    if let Some(furniture) = document.other_furniture(explained) {
        flow.add(bookmarked_section(document, &furniture, RULES));
    }
    add_rules_chapter(&mut flow, document);
    add_handouts_chapter(&mut flow, document);
    for line in document.credits() {
        flow.add(paragraph(&Line::of(line), CREDITS, COLUMN_WIDTH));
    }
    if let Some(players_view) = players_view {
        for floor in document.floors_of(players_view) {
            flow.add_whole_page(maps::players_page(players_view, floor));
        }
    }

    let mut pages = flow.into_pages();
    for (index, page) in pages.iter_mut().enumerate() {
        add_footer(page, &view.name, index + 1);
    }
    pages
}

/// Lays out the title and the story. They are set a little smaller if that saves a page, which
/// would have held only a few stray lines.
fn front_pages<'a>(document: &Document, view: &View, front: &FrontMatter) -> ColumnFlow<'a> {
    let mut usual = front_pages_in_style(document, view, front, TextStyle::BODY);
    let mut compact = front_pages_in_style(document, view, front, COMPACT_BODY);
    if compact.end_and_count_pages() < usual.end_and_count_pages() {
        compact
    } else {
        usual
    }
}

/// Lays out the title across the first page, and under it the story's sections in `body_style`.
fn front_pages_in_style<'a>(
    document: &Document,
    view: &View,
    front: &FrontMatter,
    body_style: TextStyle,
) -> ColumnFlow<'a> {
    let mut flow = ColumnFlow::default();
    flow.start_page_with_banner(title_banner(view, front));
    for section in &front.sections {
        flow.add(bookmarked_section(document, section, body_style));
    }
    flow
}

/// Returns what spans the top of the first page: the dungeon's name and tagline, a summary, and the
/// party's job in a box to read aloud.
fn title_banner<'a>(view: &View, front: &FrontMatter) -> Vec<Slice<'a>> {
    const RULE_THICKNESS: f32 = 1.2;
    let mut slices = paragraph(&Line::of(&view.name), TITLE, FULL_WIDTH);
    slices.extend(paragraph(&Line::of(&view.tagline), TAGLINE, FULL_WIDTH));
    slices.push(Slice {
        space_above: PADDING,
        ..Slice::rule(FULL_WIDTH, RULE_THICKNESS)
    });
    slices.extend(paragraph(&Line::of(&front.summary), SUMMARY, FULL_WIDTH));
    if !front.hook.is_empty() {
        let job = key::labelled("The job.", front.hook);
        let contents = paragraph(&job, HOOK, width_inside_box(FULL_WIDTH));
        slices.push(Slice::blank(PADDING));
        slices.extend(in_tinted_box(ColourRole::ReadAloudBox, contents));
    }
    slices
}

/// Returns the slices of a section of the key, under its heading if it has a title, and lists the
/// section in the PDF's bookmarks.
fn bookmarked_section<'a>(
    document: &Document,
    section: &Section,
    style: TextStyle,
) -> Vec<Slice<'a>> {
    let mut slices = Vec::new();
    if !section.title.is_empty() {
        slices.extend(heading(&section.title, TextStyle::HEADING, COLUMN_WIDTH));
    }
    for line in &section.lines {
        let line = document.with_room_links(line);
        slices.extend(paragraph(&line, style, COLUMN_WIDTH));
    }
    add_bookmark(&mut slices, &section.title, None);
    slices
}

/// Adds the pages of a floor's map, and then a chapter with an entry for each of its rooms.
fn add_floor<'a>(
    flow: &mut ColumnFlow<'a>,
    document: &Document,
    view: &'a View,
    floor: &'a FloorView,
    explained: &mut Explained,
) {
    for page in maps::pages(view, floor) {
        flow.add_whole_page(page);
    }
    let title = if view.has_several_floors() {
        format!("Floor {}", floor.number)
    } else {
        "The rooms".into()
    };
    flow.start_page_with_banner(heading(&title, CHAPTER_HEADING, FULL_WIDTH));
    for room in &floor.rooms {
        flow.add(rooms::entry(document, view, room, explained));
    }
}

/// Adds a chapter of the stat blocks and magic items, unless the document has neither.
fn add_rules_chapter(flow: &mut ColumnFlow, document: &Document) {
    let stat_blocks = document.stat_blocks();
    let magic_items = document.magic_items();
    if stat_blocks.is_empty() && magic_items.is_empty() {
        return;
    }
    let title = if magic_items.is_empty() {
        "Stat blocks"
    } else {
        "Stat blocks and magic items"
    };
    let boxes = stat_blocks.iter().chain(&magic_items).flat_map(rules_box);
    add_appendix(flow, title, boxes.collect());
}

/// Adds a bookmarked chapter after the rooms. It starts a new page, unless it is so short that the
/// page would be nearly blank.
fn add_appendix<'a>(flow: &mut ColumnFlow<'a>, title: &str, body: Vec<Slice<'a>>) {
    if Slice::total_height(&body) < LEAST_HEIGHT_ON_PAGE {
        let mut slices = heading(title, TextStyle::HEADING, COLUMN_WIDTH);
        add_bookmark(&mut slices, title, None);
        slices.extend(body);
        flow.add(slices);
    } else {
        let mut banner = heading(title, CHAPTER_HEADING, FULL_WIDTH);
        add_bookmark(&mut banner, title, None);
        flow.start_page_with_banner(banner);
        flow.add(body);
    }
}

/// Returns a stat block or a magic item's rules as a tinted box, kept in one column if it is short.
fn rules_box<'a>(rules: &Section) -> Vec<Slice<'a>> {
    let width = width_inside_box(COLUMN_WIDTH);
    let mut contents = heading(&rules.title, RULES_HEADING, width);
    for line in &rules.lines {
        contents.extend(paragraph(line, RULES, width));
    }
    let mut slices = in_tinted_box(ColourRole::StatBlockBox, contents);
    keep_together(&mut slices);

    // Without an untinted slice between them, this box would merge with the one before.
    let gap = Slice {
        space_above: PADDING,
        keeps_with_next: true,
        ..Slice::default()
    };
    slices.insert(0, gap);
    slices
}

/// Adds a chapter of the writings that the GM can cut out for the players, if there are any.
fn add_handouts_chapter(flow: &mut ColumnFlow, document: &Document) {
    let handouts = document.written_handouts();
    if handouts.is_empty() {
        return;
    }
    let slices = handouts.iter().map(handout_to_cut_out).collect();
    add_appendix(flow, "Handouts, to cut out", slices);
}

/// Returns a handout inside a dashed border, as one slice. The room in which it is found is named
/// above the border, so that only the GM sees that.
fn handout_to_cut_out<'a>(handout: &WrittenHandout) -> Slice<'a> {
    const INSET: f32 = 2.0 * PADDING;
    const TEXT_WIDTH: f32 = COLUMN_WIDTH - 2.0 * INSET;
    const SPACE_BELOW_LABEL: f32 = 2.0;

    let found_in = Line::of("Found in ").room(handout.room, format!("room {}", handout.room));
    let label_lines = paragraph(&found_in, TextStyle::SMALL, COLUMN_WIDTH);
    let label = Slice::stacked(label_lines, Point::ZERO);

    let title = Line::default().bold(&handout.title);
    let mut text_lines = paragraph(&title, TextStyle::PROSE, TEXT_WIDTH);
    text_lines.extend(paragraph(&Line::of(handout.text), HANDOUT, TEXT_WIDTH));
    let text = Slice::stacked(text_lines, point(INSET, label.height + PADDING));

    let border_top = label.height + SPACE_BELOW_LABEL;
    let border_size = point(COLUMN_WIDTH, text.height + INSET - border_top);
    let mut marks = label.marks;
    marks.extend(dashed_border(point(0.0, border_top), border_size));
    marks.extend(text.marks);
    Slice {
        marks,
        height: border_top + border_size.y,
        space_above: INSET,
        ..Slice::default()
    }
}

/// Returns the four dashed sides of a rectangle to cut out, each with the point where it starts.
fn dashed_border<'a>(corner: Point, size: Point) -> [(Point, PageMark<'a>); 4] {
    let across = point(size.x, 0.0);
    let down = point(0.0, size.y);
    [
        (corner, PageMark::CutLine { extent: across }),
        (corner, PageMark::CutLine { extent: down }),
        (corner + across, PageMark::CutLine { extent: down }),
        (corner + down, PageMark::CutLine { extent: across }),
    ]
}

/// Prints the dungeon's name and the page's number, centred in the bottom margin.
fn add_footer(page: &mut PdfPage, dungeon_name: &str, page_number: usize) {
    let footer = Line::default()
        .italic(dungeon_name)
        .plain(format!(" · {page_number}"));
    let corner = point(MARGIN, page.size.y - MARGIN);
    let width = page.size.x - 2.0 * MARGIN;
    page.add_text(corner, &footer, TextStyle::SMALL_CENTRED, width);
}
