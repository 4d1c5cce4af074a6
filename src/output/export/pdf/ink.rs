//! Turns the marks of one page into a PDF's drawing instructions.

use flate2::Compression;
use glam::Affine2;
use pdf_writer::{Content, Filter, Name, Ref};

use super::fonts::FontSubset;
use super::objects::{COMPACT, PdfObjects, deflate};
use super::page::{ColourRole, PageMark, PagePicture, PdfPage, PrintedText};
use crate::output::render::{Budget, Drawing, Style};
use crate::util::geometry::{Point, point};

/// The length of each dash of a line to cut along, and of each gap.
const DASH_LENGTH: f32 = 4.0;
const DASH_THICKNESS: f32 = 0.5;
const PICTURE_COMPRESSION: Compression = Compression::new(2);

/// The drawing instructions of one page, while they are written.
pub struct PageInk<'a> {
    page: &'a PdfPage<'a>,
    style: Style,
    /// The budget that sets the resolution of the pictures.
    budget: Budget,
    objects: &'a mut PdfObjects,
    /// The font of each face, indexed by `face as usize`.
    fonts: &'a mut [FontSubset; 3],
    content: Content,
    picture_ids: Vec<Ref>,
}

/// The objects that draw one page.
pub struct InkedPage {
    pub content_id: Ref,
    /// The page's pictures, which its content refers to by [`picture_name`].
    pub picture_ids: Vec<Ref>,
}

/// Returns the name by which a page's content refers to a picture.
pub fn picture_name(id: Ref) -> String {
    format!("P{}", id.get())
}

impl<'a> PageInk<'a> {
    pub fn new(
        page: &'a PdfPage<'a>,
        style: Style,
        budget: Budget,
        objects: &'a mut PdfObjects,
        fonts: &'a mut [FontSubset; 3],
    ) -> Self {
        Self {
            page,
            style,
            budget,
            objects,
            fonts,
            content: Content::with_settings(COMPACT),
            picture_ids: Vec::new(),
        }
    }

    /// Draws every mark of the page, and writes the result into the PDF.
    pub fn draw(mut self) -> InkedPage {
        for (position, mark) in &self.page.marks {
            match mark {
                PageMark::Rectangle { size, colour } => {
                    self.set_colour(*colour);
                    self.outline_rectangle(*position, *size);
                    self.content.fill_nonzero();
                }
                PageMark::CutLine { extent } => self.draw_cut_line(*position, *extent),
                PageMark::Text(text) => self.draw_text(*position, text),
                PageMark::Picture(picture) => self.draw_picture(*position, picture),
                PageMark::Bookmark { .. } => {}
            }
        }
        InkedPage {
            content_id: self.objects.add_stream(&self.content.finish(), |_| {}),
            picture_ids: self.picture_ids,
        }
    }

    /// Sets the colour of whatever is drawn next. The print style uses only black and greys.
    fn set_colour(&mut self, role: ColourRole) {
        let hex: u32 = match (role, self.style) {
            (ColourRole::Text, _) => 0x00_0000,
            (ColourRole::Faint, _) => 0x55_5555,
            (ColourRole::Accent | ColourRole::Link, Style::Print) => 0x00_0000,
            (ColourRole::Accent | ColourRole::Link, _) => 0x7A_2016,
            (ColourRole::ReadAloudBox | ColourRole::StatBlockBox, Style::Print) => 0xF2_F2F2,
            (ColourRole::ReadAloudBox, _) => 0xF6_EEDA,
            (ColourRole::StatBlockBox, _) => 0xF3_F1EC,
        };
        let [_, red, green, blue] = hex.to_be_bytes().map(|byte| f32::from(byte) / 255.0);
        self.content.set_fill_rgb(red, green, blue);
    }

    /// Adds a rectangle to the shape that is filled or clipped to next. `corner` is its top left.
    fn outline_rectangle(&mut self, corner: Point, size: Point) {
        let bottom_left = self.page.in_pdf_coordinates(corner + size * Point::Y);
        self.content
            .rect(bottom_left.x, bottom_left.y, size.x, size.y);
    }

    /// Draws a dashed line, which runs right or down from `start` by `extent`.
    fn draw_cut_line(&mut self, start: Point, extent: Point) {
        let step = extent.normalize_or_zero() * DASH_LENGTH;
        let dash_size = step.max(Point::splat(DASH_THICKNESS));
        let step_count = (extent.length() / DASH_LENGTH) as usize;
        self.set_colour(ColourRole::Faint);
        // Every other step is a gap.
        for index in (0..step_count).step_by(2) {
            self.outline_rectangle(start + step * index as f32, dash_size);
        }
        self.content.fill_nonzero();
    }

    /// Draws shaped glyphs as real text, which a reader of the PDF can select and search.
    fn draw_text(&mut self, baseline_start: Point, text: &PrintedText) {
        let start = self.page.in_pdf_coordinates(baseline_start);
        self.set_colour(text.colour);
        self.content.begin_text().next_line(start.x, start.y);
        self.fonts[text.face as usize].show(&mut self.content, text);
        self.content.end_text();
    }

    /// Renders a picture and draws it in the middle of its frame, as large as fits, turned and
    /// trimmed as it asks. `corner` is the frame's top left.
    fn draw_picture(&mut self, corner: Point, picture: &PagePicture) {
        let drawing = (picture.draw)(self.budget.in_style(self.style));
        let [width, height] = drawing.size();
        let pixels = point(width as f32, height as f32);
        let frame = picture.frame;
        // A PDF's y axis points up, so a quarter turn clockwise sends the picture's right down.
        let (right, up, space_before_turning) = if picture.is_turned {
            (Point::NEG_Y, Point::X, point(frame.y, frame.x))
        } else {
            (Point::X, Point::Y, frame)
        };
        let size = pixels * (space_before_turning / pixels).min_element();

        // A PDF draws every picture in a square of side 1, which this stretches into place.
        let (bottom_edge, left_edge) = (right * size.x, up * size.y);
        let middle = self.page.in_pdf_coordinates(corner + frame / 2.0);
        let bottom_left = middle - (bottom_edge + left_edge) / 2.0;
        let placement = Affine2::from_cols(bottom_edge, left_edge, bottom_left);

        let id = self.embed_picture(&drawing);
        self.content.save_state();
        self.outline_rectangle(corner + picture.trim, frame - 2.0 * picture.trim);
        self.content.clip_nonzero().end_path();
        self.content.transform(placement.to_cols_array());
        self.content.x_object(Name(picture_name(id).as_bytes()));
        self.content.restore_state();
    }

    /// Writes a drawing into the PDF and returns its number. A painting goes in as a JPEG, and any
    /// other as a palette and a byte for each pixel.
    fn embed_picture(&mut self, drawing: &Drawing) -> Ref {
        let id = self.objects.new_id();
        self.picture_ids.push(id);
        let [width, height] = drawing.size();
        if let Some(jpeg) = drawing.jpeg() {
            let mut image = self.objects.pdf.image_xobject(id, &jpeg);
            image.filter(Filter::DctDecode);
            image.width(width as i32).height(height as i32);
            image.bits_per_component(8).interpolate(true);
            image.color_space().device_rgb();
            return id;
        }
        let palette = drawing.palette(self.style);
        let last_index = (palette.len() / 3 - 1) as i32;
        let pixels = deflate(drawing.palette_indices(), PICTURE_COMPRESSION);

        let mut image = self.objects.pdf.image_xobject(id, &pixels);
        image.filter(Filter::FlateDecode);
        image.width(width as i32).height(height as i32);
        image.bits_per_component(8).interpolate(true);
        image
            .color_space()
            .indexed(Name(b"DeviceRGB"), last_index, &palette);
        id
    }
}
