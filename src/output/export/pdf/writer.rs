//! Writes laid-out pages as a PDF file, with their links and bookmarks.

use std::collections::BTreeMap;

use krilla::annotation::{Annotation, LinkAnnotation, Target};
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

use super::page::{ColourRole, PageMark, PagePicture, PdfPage, PrintedText};
use crate::model::dungeon::RoomNumber;
use crate::output::render::{Budget, Style};
use crate::output::typeset::{self, Face, Glyph};
use crate::util::geometry::{Point, point};

/// The length of each dash of a line to cut along, and of each gap.
const DASH_LENGTH: f32 = 4.0;
const DASH_THICKNESS: f32 = 0.5;
/// The height of a link's clickable area, in ems.
const LINK_HEIGHT: f32 = 1.2;

/// Returns the bytes of a PDF of `pages`. `budget` sets the resolution of its pictures.
pub fn write_pdf(title: &str, pages: &[PdfPage], style: Style, budget: Budget) -> Vec<u8> {
    // A link can lead to a later page, so all the destinations are found first.
    let (outline, room_destinations) = collect_bookmarks(pages);
    let fonts =
        Face::ALL.map(|face| Font::new(face.file().into(), 0).expect("the build checked the font"));
    let writer = PdfWriter {
        style,
        budget,
        fonts,
        room_destinations,
    };

    let mut pdf = krilla::Document::new();
    for page in pages {
        writer.write_page(&mut pdf, page);
    }
    pdf.set_outline(outline);
    let metadata = Metadata::new()
        .title(title.to_owned())
        .creator("Lairwright".into())
        .language("en".into());
    pdf.set_metadata(metadata);
    pdf.finish()
        .expect("the fonts and pictures are the program's own")
}

/// Returns the PDF's list of bookmarks, and the place that a link to each room should lead to.
fn collect_bookmarks(pages: &[PdfPage]) -> (Outline, BTreeMap<RoomNumber, XyzDestination>) {
    let mut outline = Outline::new();
    let mut room_destinations = BTreeMap::new();
    for (page_index, page) in pages.iter().enumerate() {
        for (position, mark) in &page.marks {
            let PageMark::Bookmark { title, room } = mark else {
                continue;
            };
            let destination = XyzDestination::new(page_index, krilla_point(*position));
            if let Some(room) = room {
                room_destinations.insert(*room, destination.clone());
            }
            outline.push_child(OutlineNode::new(title.clone(), destination));
        }
    }
    (outline, room_destinations)
}

/// What all the pages of one PDF share while they are written.
struct PdfWriter {
    style: Style,
    budget: Budget,
    /// The font of each face, indexed by `face as usize`.
    fonts: [Font; 3],
    room_destinations: BTreeMap<RoomNumber, XyzDestination>,
}

impl PdfWriter {
    /// Appends `page` to the PDF: it draws every mark, and then makes the links clickable.
    fn write_page(&self, pdf: &mut krilla::Document, page: &PdfPage) {
        let settings = PageSettings::from_wh(page.size.x, page.size.y).expect("a page has a size");
        let mut output = pdf.start_page_with(settings);
        let mut surface = output.surface();
        for (position, mark) in &page.marks {
            self.draw_mark(&mut surface, *position, mark);
        }
        surface.finish();

        for (position, mark) in &page.marks {
            if let PageMark::Text(text) = mark
                && let Some(link) = self.link_over(*position, text)
            {
                output.add_annotation(link);
            }
        }
        output.finish();
    }

    /// Returns a clickable area that covers `text`, if the text links to a room in this PDF.
    fn link_over(&self, baseline_start: Point, text: &PrintedText) -> Option<Annotation> {
        let destination = self.room_destinations.get(&text.link_to?)?;
        let corner = baseline_start - text.font_size * Point::Y;
        let width = typeset::width_of(&text.glyphs);
        let area = krilla_rect(corner, point(width, LINK_HEIGHT * text.font_size))?;
        let target = Target::Destination(destination.clone().into());
        Some(LinkAnnotation::new(area, target).into())
    }

    /// Draws one mark on a page. A bookmark has nothing to draw.
    fn draw_mark(&self, surface: &mut Surface, position: Point, mark: &PageMark) {
        match mark {
            PageMark::Rectangle { size, colour } => {
                self.fill_path(surface, rectangle_path(position, *size), *colour);
            }
            PageMark::CutLine { extent } => {
                self.fill_path(surface, dashes_path(position, *extent), ColourRole::Faint);
            }
            PageMark::Text(text) => self.draw_text(surface, position, text),
            PageMark::Picture(picture) => self.draw_picture(surface, position, picture),
            PageMark::Bookmark { .. } => {}
        }
    }

    /// Fills `path` with a colour. The path is `None` when its shape was empty.
    fn fill_path(&self, surface: &mut Surface, path: Option<Path>, colour: ColourRole) {
        self.set_colour(surface, colour);
        if let Some(path) = path {
            surface.draw_path(&path);
        }
    }

    /// Sets the colour of whatever is drawn next. The print style uses only black and greys.
    fn set_colour(&self, surface: &mut Surface, role: ColourRole) {
        let hex: u32 = match (role, self.style) {
            (ColourRole::Text, _) => 0x00_0000,
            (ColourRole::Faint, _) => 0x55_5555,
            (ColourRole::Accent | ColourRole::Link, Style::Print) => 0x00_0000,
            (ColourRole::Accent | ColourRole::Link, Style::Parchment) => 0x7A_2016,
            (ColourRole::ReadAloudBox | ColourRole::StatBlockBox, Style::Print) => 0xF2_F2F2,
            (ColourRole::ReadAloudBox, Style::Parchment) => 0xF6_EEDA,
            (ColourRole::StatBlockBox, Style::Parchment) => 0xF3_F1EC,
        };
        let [_, red, green, blue] = hex.to_be_bytes();
        surface.set_fill(Some(Fill {
            paint: rgb::Color::new(red, green, blue).into(),
            ..Fill::default()
        }));
    }

    /// Draws shaped glyphs as real text, which a reader of the PDF can select and search.
    fn draw_text(&self, surface: &mut Surface, baseline_start: Point, text: &PrintedText) {
        let glyphs: Vec<KrillaGlyph> = text
            .glyphs
            .iter()
            .map(|glyph| krilla_glyph(glyph, text.font_size))
            .collect();
        let as_outlines = false;
        self.set_colour(surface, text.colour);
        surface.draw_glyphs(
            krilla_point(baseline_start),
            &glyphs,
            self.fonts[text.face as usize].clone(),
            &text.paragraph_text,
            text.font_size,
            as_outlines,
        );
    }

    /// Renders a picture and draws it in the middle of its frame, as large as fits, turned and
    /// trimmed as it asks. `corner` is the frame's top left.
    fn draw_picture(&self, surface: &mut Surface, corner: Point, picture: &PagePicture) {
        let frame = picture.frame;
        let drawing = (picture.draw)(self.budget);
        let [width, height] = drawing.size();
        let pixels = point(width as f32, height as f32);

        let (degrees, space_before_turning) = if picture.is_turned {
            (90.0, point(frame.y, frame.x))
        } else {
            (0.0, frame)
        };
        let points_per_pixel = (space_before_turning / pixels).min_element();
        let size = pixels * points_per_pixel;
        let Some(image_size) = geom::Size::from_wh(size.x, size.y) else {
            return;
        };
        let Some(window) = rectangle_path(corner + picture.trim, frame - 2.0 * picture.trim) else {
            return;
        };
        let interpolate = true;
        let image = Image::from_png(drawing.png(self.style).into(), interpolate)
            .expect("the renderer writes valid PNG");

        let middle = corner + frame / 2.0;
        let image_corner = middle - size / 2.0;
        surface.push_clip_path(&window, &FillRule::NonZero);
        surface.push_transform(&Transform::from_rotate_at(degrees, middle.x, middle.y));
        surface.push_transform(&Transform::from_translate(image_corner.x, image_corner.y));
        surface.draw_image(image, image_size);
        // These undo the two transforms and the clip.
        surface.pop();
        surface.pop();
        surface.pop();
    }
}

/// Converts a glyph for `krilla`, the PDF library, which measures in ems and with y upward.
fn krilla_glyph(glyph: &Glyph, font_size: f32) -> KrillaGlyph {
    KrillaGlyph {
        glyph_id: GlyphId::new(glyph.id),
        text_range: glyph.text_range.clone(),
        x_advance: glyph.advance / font_size,
        y_advance: 0.0,
        x_offset: glyph.offset.x / font_size,
        y_offset: -glyph.offset.y / font_size,
        location: None,
    }
}

/// Converts a point for `krilla`, the PDF library.
fn krilla_point(position: Point) -> geom::Point {
    geom::Point::from_xy(position.x, position.y)
}

/// Converts a rectangle for `krilla`, the PDF library, which refuses one of negative size.
fn krilla_rect(corner: Point, size: Point) -> Option<geom::Rect> {
    geom::Rect::from_xywh(corner.x, corner.y, size.x, size.y)
}

/// Returns the outline of a rectangle, or `None` if its size is negative.
fn rectangle_path(corner: Point, size: Point) -> Option<Path> {
    let mut path = PathBuilder::new();
    path.push_rect(krilla_rect(corner, size)?);
    path.finish()
}

/// Returns a dashed line as a row of thin rectangles, which runs right or down from `start` by
/// `extent`. Returns `None` if the line is too short for one dash.
fn dashes_path(start: Point, extent: Point) -> Option<Path> {
    let step = extent.normalize_or_zero() * DASH_LENGTH;
    let dash_size = step.max(Point::splat(DASH_THICKNESS));
    let step_count = (extent.length() / DASH_LENGTH) as usize;
    let mut path = PathBuilder::new();
    // Every other step is a gap.
    for index in (0..step_count).step_by(2) {
        if let Some(dash) = krilla_rect(start + step * index as f32, dash_size) {
            path.push_rect(dash);
        }
    }
    path.finish()
}
