//! Draws on the paper round a map: its border, titles, icons, compass and scale bar.
//!
//! Positions and sizes here are in the frame's own unit, which each kind of picture sets to between
//! half a square and two squares. That keeps the lettering in proportion to the whole picture,
//! however many squares it shows.

use glam::IVec2;

use super::canvas::Canvas;
use super::lettering::Label;
use super::pose::SpritePose;
use super::{room_numbers, sprites};
use crate::content::{Art, FULL_INK, Material};
use crate::model::dungeon::RoomNumber;
use crate::model::rules::FEET_PER_SQUARE;
use crate::output::typeset::Face;
use crate::util::geometry::Point;
use crate::view::Token;

/// The width that is kept free for the border along each edge of a picture, in the frame's units.
pub const BORDER: f32 = 1.0;

/// A small symbol that stands for something on a map.
#[derive(Clone, PartialEq)]
pub enum Icon {
    RoomNumber(RoomNumber),
    /// The sprite of this name in `markers.toml`.
    Marker(&'static str),
    /// A white disc with the letters of one kind of furniture.
    FurnitureTag(String),
    /// A creature's disc, with its label.
    Creature(Token, String),
}

/// A typeface and its size in the frame's units.
#[derive(Clone, Copy)]
pub struct FrameFont {
    face: Face,
    size: f32,
}

impl FrameFont {
    pub const fn new(face: Face, size: f32) -> Self {
        Self { face, size }
    }
}

/// Draws on a canvas in the frame's units, measured from the canvas's top left corner.
pub struct MapFrame<'a> {
    pub canvas: &'a mut Canvas,
    pub art: &'a Art,
    pub pixels_per_unit: f32,
}

impl MapFrame<'_> {
    /// Converts a position in the frame's units to the nearest whole pixel.
    fn to_canvas(&self, at: Point) -> Point {
        (at * self.pixels_per_unit).round()
    }

    /// Draws the marker sprite called `name`, centred on `at` and `width` units wide.
    pub fn draw_marker(&mut self, name: &str, at: Point, width: f32) {
        let scale = width * self.pixels_per_unit / self.art.markers[name].size.x;
        let stamp = sprites::marker_stamp(self.art, name, SpritePose::upright(scale as i32));
        let centre = self.to_canvas(at).as_ivec2();
        self.canvas.stamp(&stamp, centre);
    }

    /// Writes one line of text centred on `at`, shrunk or cut short to fit in `max_width`.
    pub fn write_centred(&mut self, text: &str, font: FrameFont, at: Point, max_width: f32) {
        let centre = self.to_canvas(at);
        self.fitted_label(text, font, max_width)
            .draw_centred(self.canvas, centre);
    }

    /// Writes one line of text that starts at `at`, shrunk or cut short to fit in `max_width`.
    pub fn write_left_aligned(&mut self, text: &str, font: FrameFont, at: Point, max_width: f32) {
        let start = self.to_canvas(at);
        self.fitted_label(text, font, max_width)
            .draw(self.canvas, start);
    }

    /// Returns a line of text, ready to draw, that is no more than `max_width` units wide.
    fn fitted_label(&self, text: &str, font: FrameFont, max_width: f32) -> Label {
        let label = Label::new(text, font.face, font.size * self.pixels_per_unit);
        label.within(max_width * self.pixels_per_unit)
    }

    /// Draws a double border round the whole canvas: a thick line with a thin one inside it.
    pub fn draw_border(&mut self) {
        const OUTER_INSET: f32 = 0.35;
        const OUTER_THICKNESS: f32 = 0.11;
        const INNER_INSET: f32 = 0.6;
        const INNER_THICKNESS: f32 = 0.045;
        self.draw_border_line(OUTER_INSET, OUTER_THICKNESS);
        self.draw_border_line(INNER_INSET, INNER_THICKNESS);
    }

    /// Draws the outline of a rectangle that is `inset` units inside each edge of the canvas.
    fn draw_border_line(&mut self, inset: f32, thickness: f32) {
        let canvas_size = IVec2::new(self.canvas.width() as i32, self.canvas.height() as i32);
        let top_left = IVec2::splat((inset * self.pixels_per_unit) as i32);
        let size = canvas_size - 2 * top_left;
        let bottom_right = top_left + size;
        let thickness = (thickness * self.pixels_per_unit).ceil() as i32;
        let vertical_bar = size.with_x(thickness);
        let horizontal_bar = size.with_y(thickness);

        let ink = Material::Paper.inked(FULL_INK);
        for bar in [vertical_bar, horizontal_bar] {
            self.canvas.fill_rect(top_left, bar, ink);
            self.canvas.fill_rect(bottom_right - bar, bar, ink);
        }
    }

    /// Draws an icon centred on `at` and `width` units wide.
    pub fn draw_icon(&mut self, icon: &Icon, at: Point, width: f32) {
        match icon {
            Icon::RoomNumber(number) => {
                let centre = self.to_canvas(at);
                let diameter = width * self.pixels_per_unit;
                room_numbers::draw_badge(self.canvas, self.art, *number, centre, diameter);
            }
            Icon::Marker(name) => self.draw_marker(name, at, width),
            Icon::FurnitureTag(letters) => self.draw_furniture_tag(letters, at, width),
            Icon::Creature(token, label) => self.draw_creature_icon(*token, label, at, width),
        }
    }

    /// Draws a white disc centred on `at`, with the small letters that stand for some furniture.
    fn draw_furniture_tag(&mut self, letters: &str, at: Point, diameter: f32) {
        // These are shares of the diameter.
        const FONT_SIZE: f32 = 0.7;
        const MAX_TEXT_WIDTH: f32 = 0.8;
        /// Text is centred by its capitals, so small letters must be raised to look centred.
        const RAISE: f32 = 0.05;

        self.draw_marker("tag", at, diameter);
        let font = FrameFont::new(Face::Bold, FONT_SIZE * diameter);
        let text_centre = at - RAISE * diameter * Point::Y;
        self.write_centred(letters, font, text_centre, MAX_TEXT_WIDTH * diameter);
    }

    /// Draws a creature's disc centred on `at`, with its label in white.
    fn draw_creature_icon(&mut self, token: Token, label: &str, at: Point, diameter: f32) {
        const FONT_SHARE_OF_DIAMETER: f32 = 0.65;

        self.draw_marker(token.into(), at, diameter);
        let font_size = FONT_SHARE_OF_DIAMETER * diameter * self.pixels_per_unit;
        let centre = self.to_canvas(at);
        Label::new(label, Face::Bold, font_size)
            .white()
            .draw_centred(self.canvas, centre);
    }

    /// Draws a compass rose centred on `at`, with an "N" above it.
    pub fn draw_compass(&mut self, at: Point, diameter: f32) {
        const FONT: FrameFont = FrameFont::new(Face::Bold, 0.7);
        const LETTER_GAP: f32 = 0.35;
        const MAX_LETTER_WIDTH: f32 = 1.0;

        self.draw_marker("compass", at, diameter);
        let letter_centre = at - (diameter / 2.0 + LETTER_GAP) * Point::Y;
        self.write_centred("N", FONT, letter_centre, MAX_LETTER_WIDTH);
    }

    /// Draws a bar of black and white blocks, each one square (`scale` pixels) long, over a caption
    /// that gives a square's size in feet. The bar has as many blocks as fit in `max_width` units.
    pub fn draw_scale_bar(&mut self, top_centre: Point, scale: i32, max_width: f32) {
        const BAR_HEIGHT: f32 = 0.2;
        const OUTLINE_WIDTH: f32 = 0.04;
        const CAPTION_FONT: FrameFont = FrameFont::new(Face::Italic, 0.62);
        const CAPTION_DROP: f32 = 0.85;
        const MAX_CAPTION_WIDTH: f32 = super::sidebar::COLUMN_WIDTH;

        let block_count = (max_width * self.pixels_per_unit / scale as f32) as i32;
        let block_size = IVec2::new(scale, (BAR_HEIGHT * self.pixels_per_unit) as i32);
        let bar_size = block_size.with_x(block_count * scale);
        let top_left = self.to_canvas(top_centre).as_ivec2() - IVec2::X * (bar_size.x / 2);
        let outline = (OUTLINE_WIDTH * self.pixels_per_unit).ceil() as i32;

        // The whole bar and its outline are filled with black, and then every other block in white.
        let black = Material::White.inked(FULL_INK);
        let white = Material::White.inked(0);
        self.canvas
            .fill_rect(top_left - outline, bar_size + 2 * outline, black);
        for block in (1..block_count).step_by(2) {
            self.canvas
                .fill_rect(top_left + IVec2::X * block * scale, block_size, white);
        }

        let caption = format!("One square is {FEET_PER_SQUARE} feet");
        let caption_centre = top_centre + CAPTION_DROP * Point::Y;
        self.write_centred(&caption, CAPTION_FONT, caption_centre, MAX_CAPTION_WIDTH);
    }
}
