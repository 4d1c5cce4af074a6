//! Writes pages as a PDF, with their links and bookmarks.

use std::collections::BTreeMap;

use krilla::Document;
use krilla::annotation::{LinkAnnotation, Target};
use krilla::color::rgb;
use krilla::destination::XyzDestination;
use krilla::geom::{self, Path, PathBuilder, Transform};
use krilla::image::Image;
use krilla::metadata::Metadata;
use krilla::outline::{Outline, OutlineNode};
use krilla::page::PageSettings;
use krilla::paint::{Fill, FillRule};
use krilla::surface::Surface;
use krilla::text::{Font, GlyphId, KrillaGlyph};

use super::page::{Ink, Page, PageMark, Picture, Words};
use crate::output::render::{Budget, Style};
use crate::output::typeset::{Face, Glyph};
use crate::util::geometry::{Point, point};

const DASH: f32 = 4.0;
const DASH_WIDTH: f32 = 0.5;

struct PdfWriter {
    style: Style,
    budget: Budget,
    fonts: [Font; 3],
}

fn at(Point { x, y }: Point) -> geom::Point {
    geom::Point::from_xy(x, y)
}

fn rect(corner: Point, size: Point) -> Option<geom::Rect> {
    geom::Rect::from_xywh(corner.x, corner.y, size.x, size.y)
}

fn path(rects: impl IntoIterator<Item = geom::Rect>) -> Option<Path> {
    let mut path = PathBuilder::new();
    rects.into_iter().for_each(|rect| path.push_rect(rect));
    path.finish()
}

pub fn print(title: &str, pages: &[Page], style: Style, budget: Budget) -> Vec<u8> {
    let (mut document, mut outline, mut rooms) = (Document::new(), Outline::new(), BTreeMap::new());
    for (index, page) in pages.iter().enumerate() {
        for (place, mark) in &page.marks {
            if let PageMark::Bookmark(title, room) = mark {
                let destination = XyzDestination::new(index, at(*place));
                rooms.extend(room.map(|room| (room, destination.clone())));
                outline.push_child(OutlineNode::new(title.clone(), destination));
            }
        }
    }
    let fonts =
        Face::ALL.map(|face| Font::new(face.file().into(), 0).expect("the build checked the font"));
    let press = PdfWriter {
        style,
        budget,
        fonts,
    };
    for Page { size, marks } in pages {
        let mut page = document
            .start_page_with(PageSettings::from_wh(size.x, size.y).expect("a page has a size"));
        let mut surface = page.surface();
        marks
            .iter()
            .for_each(|(place, mark)| press.put(&mut surface, *place, mark));
        surface.finish();
        for (place, mark) in marks {
            if let PageMark::Words(Words {
                leads_to: Some(room),
                glyphs,
                size,
                ..
            }) = mark
                && let Some(area) = rect(
                    *place - *size * Point::Y,
                    point(glyphs.iter().map(|glyph| glyph.advance).sum(), 1.2 * size),
                )
                && let Some(destination) = rooms.get(room)
            {
                page.add_annotation(
                    LinkAnnotation::new(area, Target::Destination(destination.clone().into()))
                        .into(),
                );
            }
        }
        page.finish();
    }
    document.set_outline(outline);
    document.set_metadata(
        Metadata::new()
            .title(title.to_owned())
            .creator("Lairwright".into())
            .language("en".into()),
    );
    document
        .finish()
        .expect("the fonts and pictures are the program's own")
}

impl PdfWriter {
    fn fill(&self, ink: Ink) -> Option<Fill> {
        let colour: u32 = match (ink, self.style) {
            (Ink::Text, _) | (Ink::Accent | Ink::Link, Style::Print) => 0x00_0000,
            (Ink::Faint, _) => 0x55_5555,
            (Ink::Aloud | Ink::Figures, Style::Print) => 0xF2_F2F2,
            (Ink::Accent | Ink::Link, Style::Parchment) => 0x7A_2016,
            (Ink::Aloud, Style::Parchment) => 0xF6_EEDA,
            (Ink::Figures, Style::Parchment) => 0xF3_F1EC,
        };
        let [_, red, green, blue] = colour.to_be_bytes();
        Some(Fill {
            paint: rgb::Color::new(red, green, blue).into(),
            ..Fill::default()
        })
    }

    fn put(&self, surface: &mut Surface, place: Point, mark: &PageMark) {
        let mut paint = |shape: Option<Path>, ink| {
            surface.set_fill(self.fill(ink));
            shape.inspect(|shape| surface.draw_path(shape));
        };
        match mark {
            PageMark::Patch(size, ink) => paint(path(rect(place, *size)), *ink),
            PageMark::Dashes(line) => {
                let dash = line.normalize_or_zero() * DASH;
                let starts = (0..(line.length() / DASH) as usize)
                    .step_by(2)
                    .map(|nth| place + dash * nth as f32);
                paint(
                    path(
                        starts.filter_map(|start| rect(start, dash.max(Point::splat(DASH_WIDTH)))),
                    ),
                    Ink::Faint,
                );
            }
            PageMark::Words(words) => self.write(surface, place, words),
            PageMark::Picture(picture) => self.draw(surface, place, picture),
            PageMark::Bookmark(..) => {}
        }
    }

    fn write(
        &self,
        surface: &mut Surface,
        place: Point,
        Words {
            glyphs,
            text,
            face,
            size,
            ink,
            ..
        }: &Words,
    ) {
        // krilla measures in ems, and upward.
        let in_ems = |Glyph {
                          id,
                          advance,
                          offset: [x, y],
                          letters,
                      }: &Glyph| {
            KrillaGlyph::new(
                GlyphId::new(*id),
                advance / size,
                x / size,
                -y / size,
                0.0,
                letters.clone(),
                None,
            )
        };
        surface.set_fill(self.fill(*ink));
        surface.draw_glyphs(
            at(place),
            &Vec::from_iter(glyphs.iter().map(in_ems)),
            self.fonts[*face as usize].clone(),
            text,
            *size,
            false,
        );
    }

    fn draw(
        &self,
        surface: &mut Surface,
        corner: Point,
        &Picture {
            ref draw,
            frame,
            trim,
            is_turned,
        }: &Picture,
    ) {
        let drawing = draw(self.budget);
        let pixels = Point::from(drawing.size().map(|side| side as f32));
        let size = pixels
            * (if is_turned {
                point(frame.y, frame.x)
            } else {
                frame
            } / pixels)
                .min_element();
        let (Some(window), Some(extent)) = (
            path(rect(corner + trim, frame - 2.0 * trim)),
            geom::Size::from_wh(size.x, size.y),
        ) else {
            return;
        };
        let middle = corner + frame / 2.0;
        surface.push_clip_path(&window, &FillRule::NonZero);
        surface.push_transform(&Transform::from_rotate_at(
            if is_turned { 90.0 } else { 0.0 },
            middle.x,
            middle.y,
        ));
        surface.push_transform(&Transform::from_translate(
            middle.x - size.x / 2.0,
            middle.y - size.y / 2.0,
        ));
        surface.draw_image(
            Image::from_png(drawing.png(self.style).into(), true)
                .expect("the renderer writes valid PNG"),
            extent,
        );
        (0..3).for_each(|_| surface.pop());
    }
}
