//! A module to print: the maps, the front matter, then each room beside its close-up.

use krilla::Document;
use krilla::destination::XyzDestination;
use krilla::geom::{PathBuilder, Point, Rect, Size, Transform};
use krilla::image::Image;
use krilla::metadata::Metadata;
use krilla::outline::{Outline, OutlineNode};
use krilla::page::PageSettings;
use krilla::surface::Surface;
use krilla::text::{Font, TextDirection};

use super::typeset::Galley;
use super::{Export, Job};
use crate::dungeon::view::{FloorView, RoomView};
use crate::key::{Line, Section};
use crate::render::{self, Budget, Drawing, Face};

/// As wide as A4 and as tall as US Letter, so that it prints whole on both. In points.
const PAGE: [f32; 2] = [595.0, 792.0];
const MARGIN: f32 = 42.0;
const MEASURE: f32 = PAGE[0] - 2.0 * MARGIN;
const DEPTH: f32 = PAGE[1] - 2.0 * MARGIN - 8.0;
const BODY: f32 = 9.0;
const GAP: f32 = 16.0;
const VIGNETTE: Budget = Budget { scale: 40, megapixels: 0.4 };
const POINTS_PER_SQUARE: f32 = 15.0;
const WIDEST_VIGNETTE: f32 = 215.0;

/// Something that is never split between pages.
struct Block {
    galley: Galley,
    /// A picture at the top right, and its size.
    picture: Option<(Drawing, [f32; 2])>,
    bookmark: Option<String>,
    ruled: bool,
}

impl Block {
    fn text(galley: Galley) -> Self {
        Self { galley, picture: None, bookmark: None, ruled: false }
    }

    fn height(&self) -> f32 {
        self.picture.as_ref().map_or(0.0, |(_, size)| size[1]).max(self.galley.height)
    }
}

pub fn write(job: &Job, export: &mut Export) {
    let (scale, bytes, shrunk) =
        VIGNETTE.shrink_to(job.order.size_limit, |budget| (budget.scale, document(job, budget)));
    let name = format!("{}.pdf", job.stem());
    export.remark_if(shrunk, &name, scale);
    export.add(name, bytes);
    let notes = job.secrets.into_iter().flat_map(|dungeon| dungeon.play.notes.values());
    let written =
        job.view.rooms().flat_map(|room| [&room.name, &room.description]).chain(notes).chain([&job.view.name]);
    if written.flat_map(|text| text.chars()).any(|letter| !letter.is_whitespace() && !Face::Regular.can_draw(letter)) {
        export.remarks.push("The PDF's font has Latin, Greek and Cyrillic only, so some characters print as \"?\". The Markdown export keeps them.".into());
    }
}

fn document(job: &Job, budget: Budget) -> Vec<u8> {
    let mut press = Press::new(job);
    for (index, floor) in job.floors.iter().enumerate() {
        if index == 0 {
            press.add(opening(job));
        } else {
            press.turn_page();
        }
        press.add(map(job, floor, budget));
        for section in job.front_matter().into_iter().filter(|_| index == 0).flat_map(|(.., sections)| sections) {
            press.add(fitted(|size| {
                let mut galley = Galley::new(MEASURE, [0.0; 2]);
                set_section(&mut galley, &section, size * 1.25, size);
                Block::text(galley)
            }));
        }
        floor.rooms.iter().for_each(|room| press.add(entry(job, room, budget)));
    }
    let mut galley = Galley::new(MEASURE, [0.0; 2]);
    job.colophon().iter().for_each(|line| galley.paragraph(&Line::of(line), 7.5, 0.0));
    press.add(Block { ruled: true, ..Block::text(galley) });
    press.finish()
}

fn opening(job: &Job) -> Block {
    let mut galley = Galley::new(MEASURE, [0.0; 2]);
    galley.paragraph(&Line::default().bold(&job.view.name), 24.0, 0.0);
    if let Some((summary, hook, _)) = job.front_matter() {
        galley.paragraph(&Line::default().italic(summary), 10.5, 0.0);
        galley.space(6.0);
        galley.paragraph(&Line::of(hook), 11.5, 0.0);
    }
    Block::text(galley)
}

fn map(job: &Job, floor: &FloorView, budget: Budget) -> Block {
    let drawing = render::map(job.view, floor, Budget { megapixels: 9.0, ..budget });
    let [width, height] = drawing.size().map(|side| side as f32);
    let shrink = (MEASURE / width).min(0.8 * DEPTH / height);
    let bookmark = Some(if job.view.has_several_floors() { format!("Floor {}", floor.number) } else { "Map".into() });
    Block {
        galley: Galley::new(MEASURE, [0.0; 2]),
        picture: Some((drawing, [width * shrink, height * shrink])),
        bookmark,
        ruled: false,
    }
}

fn entry(job: &Job, room: &RoomView, budget: Budget) -> Block {
    let (card, drawing) = (job.card(room), render::vignette(job.view, room, budget));
    let squares = drawing.size().map(|side| side as f32 / drawing.scale as f32);
    let size = squares.map(|side| side * POINTS_PER_SQUARE.min(WIDEST_VIGNETTE / squares[0].max(0.8 * squares[1])));
    let block = fitted(|body| {
        let mut galley = Galley::new(MEASURE, [size[0] + 10.0, size[1] + 2.0]);
        galley.paragraph(&Line::default().bold(card.title()), body * 1.5, 0.0);
        galley.paragraph(&Line::of(&card.facts), body * 0.9, 0.0);
        galley.space(body / 2.0);
        card.read_aloud.lines().for_each(|line| galley.paragraph(&Line::default().italic(line), body * 1.1, 0.0));
        for section in &card.sections {
            galley.space(body / 2.0);
            set_section(&mut galley, section, body * 1.08, body);
        }
        Block::text(galley)
    });
    Block { picture: Some((drawing, size)), bookmark: Some(card.title()), ruled: true, ..block }
}

fn set_section(galley: &mut Galley, section: &Section, heading: f32, body: f32) {
    galley.paragraph(&Line::default().bold(&section.title), heading, 0.0);
    if section.is_terse {
        galley.paragraph(&Line::joined(section.lines.clone(), " "), body, 0.0);
    } else {
        section.lines.iter().for_each(|line| galley.paragraph(line, body, body));
    }
}

/// Sets a block in ever smaller type until it fits on one page.
fn fitted(set: impl Fn(f32) -> Block) -> Block {
    let sizes = std::iter::successors(Some(BODY), |size| Some(size * 0.85)).take(16);
    sizes.map(&set).find(|block| block.height() <= DEPTH).unwrap_or_else(|| set(BODY / 16.0))
}

/// Gathers blocks and prints a page whenever one is full, so that few pictures are held at once.
struct Press<'a> {
    job: &'a Job<'a>,
    document: Document,
    outline: Outline,
    fonts: [Font; 3],
    waiting: Vec<Block>,
    pages: usize,
}

impl<'a> Press<'a> {
    fn new(job: &'a Job) -> Self {
        let fonts = Face::ALL.map(|face| Font::new(face.file().into(), 0).expect("the build checked the font"));
        Self { job, document: Document::new(), outline: Outline::new(), fonts, waiting: Vec::new(), pages: 0 }
    }

    fn add(&mut self, block: Block) {
        if self.waiting.iter().map(|block| block.height() + GAP).sum::<f32>() + block.height() > DEPTH {
            self.turn_page();
        }
        self.waiting.push(block);
    }

    fn turn_page(&mut self) {
        if self.waiting.is_empty() {
            return;
        }
        let mut page =
            self.document.start_page_with(PageSettings::from_wh(PAGE[0], PAGE[1]).expect("the page has a size"));
        let mut surface = page.surface();
        let set = |surface: &mut Surface, galley: &Galley, top: f32| {
            for run in &galley.runs {
                let (at, font) = (Point::from_xy(MARGIN + run.x, top + run.y), self.fonts[run.face as usize].clone());
                surface.draw_text(at, font, run.size, &run.text, false, TextDirection::LeftToRight);
            }
        };
        let mut top = MARGIN;
        for block in self.waiting.drain(..) {
            if block.ruled && top > MARGIN {
                rule(&mut surface, top - GAP / 2.0);
            }
            set(&mut surface, &block.galley, top);
            if let Some((drawing, [width, height])) = &block.picture {
                let image = Image::from_png(drawing.png(self.job.order.style).into(), true)
                    .expect("the renderer writes valid PNG");
                let left = if block.galley.runs.is_empty() { (MEASURE - width) / 2.0 } else { MEASURE - width };
                surface.push_transform(&Transform::from_translate(MARGIN + left, top));
                surface.draw_image(image, Size::from_wh(*width, *height).expect("a picture has a size"));
                surface.pop();
            }
            if let Some(title) = &block.bookmark {
                self.outline.push_child(OutlineNode::new(
                    title.clone(),
                    XyzDestination::new(self.pages, Point::from_xy(0.0, top)),
                ));
            }
            top += block.height() + GAP;
        }
        self.pages += 1;
        let mut footer = Galley::new(MEASURE, [0.0; 2]);
        footer.paragraph(&Line::default().italic(&self.job.view.name).plain(format!(" · {}", self.pages)), 8.0, 0.0);
        set(&mut surface, &footer, PAGE[1] - MARGIN);
        surface.finish();
        page.finish();
    }

    fn finish(mut self) -> Vec<u8> {
        self.turn_page();
        self.document.set_outline(self.outline);
        self.document.set_metadata(
            Metadata::new().title(self.job.view.name.clone()).creator("Lairwright".into()).language("en".into()),
        );
        self.document.finish().expect("the fonts and pictures are the program's own")
    }
}

fn rule(surface: &mut Surface, y: f32) {
    let mut path = PathBuilder::new();
    Rect::from_xywh(MARGIN, y, MEASURE, 0.4).into_iter().for_each(|rect| path.push_rect(rect));
    path.finish().into_iter().for_each(|path| surface.draw_path(&path));
}
