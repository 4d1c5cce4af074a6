//! Puts blocks on pages, with their rules, bookmarks and footers.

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
use crate::key::Line;
use crate::render::{Drawing, Face, Style};

/// As wide as A4 and as tall as US Letter, so that it prints whole on both. In points.
const PAGE: [f32; 2] = [595.0, 792.0];
const MARGIN: f32 = 42.0;
pub const MEASURE: f32 = PAGE[0] - 2.0 * MARGIN;
pub const DEPTH: f32 = PAGE[1] - 2.0 * MARGIN - 8.0;
const GAP: f32 = 16.0;

/// Something that is never split between pages.
pub struct Block {
    pub galley: Galley,
    /// A picture at the top right, and its size.
    pub picture: Option<(Drawing, [f32; 2])>,
    pub bookmark: Option<String>,
    pub ruled: bool,
}

impl Block {
    pub fn text(galley: Galley) -> Self {
        Self { galley, picture: None, bookmark: None, ruled: false }
    }

    pub fn height(&self) -> f32 {
        self.picture.as_ref().map_or(0.0, |(_, size)| size[1]).max(self.galley.height)
    }
}

/// Gathers blocks and prints a page whenever one is full, so that few pictures are held at once.
pub struct Press<'a> {
    title: &'a str,
    style: Style,
    document: Document,
    outline: Outline,
    fonts: [Font; 3],
    waiting: Vec<Block>,
    pages: usize,
}

impl<'a> Press<'a> {
    pub fn new(title: &'a str, style: Style) -> Self {
        let fonts = Face::ALL.map(|face| Font::new(face.file().into(), 0).expect("the build checked the font"));
        Self { title, style, document: Document::new(), outline: Outline::new(), fonts, waiting: Vec::new(), pages: 0 }
    }

    pub fn add(&mut self, block: Block) {
        if self.waiting.iter().map(|block| block.height() + GAP).sum::<f32>() + block.height() > DEPTH {
            self.turn_page();
        }
        self.waiting.push(block);
    }

    pub fn turn_page(&mut self) {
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
                let image =
                    Image::from_png(drawing.png(self.style).into(), true).expect("the renderer writes valid PNG");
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
        footer.paragraph(&Line::default().italic(self.title).plain(format!(" · {}", self.pages)), 8.0, 0.0);
        set(&mut surface, &footer, PAGE[1] - MARGIN);
        surface.finish();
        page.finish();
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.turn_page();
        self.document.set_outline(self.outline);
        self.document.set_metadata(
            Metadata::new().title(self.title.to_owned()).creator("Lairwright".into()).language("en".into()),
        );
        self.document.finish().expect("the fonts and pictures are the program's own")
    }
}

fn rule(surface: &mut Surface, y: f32) {
    let mut path = PathBuilder::new();
    path.push_rect(Rect::from_xywh(MARGIN, y, MEASURE, 0.4).expect("a rule has a size"));
    surface.draw_path(&path.finish().expect("a rectangle is a path"));
}
