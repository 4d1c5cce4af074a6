//! The paper round a picture: its frame, and the column of names and symbols beside it.

use glam::IVec2;

use super::canvas::Canvas;
use super::lettering::Label;
use super::pose::SpritePose;
use super::{markers, sprites};
use crate::content::{Art, FULL_INK, Material};
use crate::model::dungeon::RoomNumber;
use crate::model::rules::FEET_PER_SQUARE;
use crate::output::typeset::Face;
use crate::util::geometry::{Point, point};
use crate::view::Token;

/// In the sheet's own units, which are about a square each.
pub const COLUMN_WIDTH: f32 = 8.6;
pub const LINE_HEIGHT: f32 = 1.2;
/// The inset and the thickness of each.
const FRAME_LINES: [(f32, f32); 2] = [(0.35, 0.11), (0.6, 0.045)];

#[derive(Clone, PartialEq)]
pub enum Icon {
    Number(RoomNumber),
    Marker(&'static str),
    Tag(String),
    Creature(Token, String),
}

pub enum Entry {
    /// It takes two lines.
    Heading(&'static str),
    Item(Icon, String),
}

impl Entry {
    pub fn lines(&self) -> usize {
        if matches!(self, Self::Heading(_)) {
            2
        } else {
            1
        }
    }
}

/// Breaks entries into columns of at most `lines` lines, with no heading left at the foot of one.
pub fn columns(entries: &[Entry], lines: usize) -> Vec<&[Entry]> {
    let (mut columns, mut start, mut used) = (Vec::new(), 0, 0);
    for (index, entry) in entries.iter().enumerate() {
        if used > 0 && used + 2 * entry.lines() - 1 > lines {
            columns.push(&entries[start..index]);
            (start, used) = (index, 0);
        }
        used += entry.lines();
    }
    columns.extend((start < entries.len()).then(|| &entries[start..]));
    columns
}

pub struct MapFrame<'a> {
    pub canvas: &'a mut Canvas,
    pub art: &'a Art,
    /// Pixels to a unit.
    pub unit: f32,
}

impl MapFrame<'_> {
    fn place(&self, at: Point) -> Point {
        (at * self.unit).round()
    }

    fn mark(&mut self, name: &str, at: Point, size: f32) {
        let per_square = size * self.unit / self.art.markers[name].size.x;
        let at = self.place(at).as_ivec2();
        self.canvas.stamp(
            &sprites::marker(self.art, name, SpritePose::upright(per_square as i32)),
            at,
        );
    }

    /// A line centred on a point, made to fit a width.
    pub fn centred(&mut self, text: &str, face: Face, size: f32, at: Point, width: f32) {
        let at = self.place(at);
        Label::new(text, face, size * self.unit)
            .within(width * self.unit)
            .draw_centred(self.canvas, at);
    }

    pub fn left_aligned(&mut self, text: &str, face: Face, size: f32, at: Point, width: f32) {
        let at = self.place(at);
        Label::new(text, face, size * self.unit)
            .within(width * self.unit)
            .draw(self.canvas, at);
    }

    pub fn frame(&mut self) {
        let extent = IVec2::new(self.canvas.width() as i32, self.canvas.height() as i32);
        let ink = Material::Paper.inked(FULL_INK);
        for (inset, thickness) in FRAME_LINES {
            let corner = IVec2::splat((inset * self.unit) as i32);
            let (outer, thickness) = (extent - 2 * corner, (thickness * self.unit).ceil() as i32);
            for line in [outer.with_x(thickness), outer.with_y(thickness)] {
                self.canvas.fill_rect(corner, line, ink);
                self.canvas.fill_rect(corner + outer - line, line, ink);
            }
        }
    }

    pub fn icon(&mut self, icon: &Icon, at: Point, size: f32) {
        let middle = self.place(at);
        match icon {
            Icon::Number(number) => {
                markers::badge(self.canvas, self.art, *number, middle, size * self.unit)
            }
            Icon::Marker(name) => self.mark(name, at, size),
            Icon::Tag(letters) => {
                self.mark("tag", at, size);
                // Small letters sit lower than the capitals that a label is centred by.
                self.centred(
                    letters,
                    Face::Bold,
                    0.7 * size,
                    at - 0.05 * size * Point::Y,
                    0.8 * size,
                );
            }
            Icon::Creature(token, letter) => {
                self.mark(token.into(), at, size);
                Label::new(letter, Face::Bold, 0.65 * size * self.unit)
                    .white()
                    .draw_centred(self.canvas, middle);
            }
        }
    }

    pub fn column(&mut self, entries: &[Entry], Point { x: left, mut y }: Point) {
        let middle = left + COLUMN_WIDTH / 2.0 - 0.3;
        for entry in entries {
            match entry {
                Entry::Heading(title) => {
                    self.centred(
                        title,
                        Face::Bold,
                        1.0,
                        point(middle, y + 0.95),
                        COLUMN_WIDTH,
                    );
                    self.mark("rule", point(middle, y + 1.9), 7.0);
                }
                Entry::Item(icon, name) => {
                    let y = y + LINE_HEIGHT / 2.0;
                    self.icon(icon, point(left + 0.7, y), 1.05);
                    self.left_aligned(
                        name,
                        Face::Regular,
                        0.82,
                        point(left + 1.55, y),
                        COLUMN_WIDTH - 1.9,
                    );
                }
            }
            y += entry.lines() as f32 * LINE_HEIGHT;
        }
    }

    pub fn compass(&mut self, at: Point, size: f32) {
        self.mark("compass", at, size);
        self.centred(
            "N",
            Face::Bold,
            0.7,
            at - (size / 2.0 + 0.35) * Point::Y,
            1.0,
        );
    }

    /// A bar of whole squares, each `scale` pixels long, over a line of explanation.
    pub fn scale_bar(&mut self, at: Point, scale: i32, width: f32) {
        let squares = (width * self.unit / scale as f32) as i32;
        let corner = self.place(at).as_ivec2() - IVec2::X * (squares * scale / 2);
        let block = IVec2::new(scale, (0.2 * self.unit) as i32);
        let edge = (0.04 * self.unit).ceil() as i32;
        self.canvas.fill_rect(
            corner - edge,
            block.with_x(squares * scale) + 2 * edge,
            Material::White.inked(FULL_INK),
        );
        for nth in (1..squares).step_by(2) {
            self.canvas.fill_rect(
                corner + IVec2::X * nth * scale,
                block,
                Material::White.inked(0),
            );
        }
        self.centred(
            &format!("One square is {FEET_PER_SQUARE} feet"),
            Face::Italic,
            0.62,
            at + 0.85 * Point::Y,
            COLUMN_WIDTH,
        );
    }
}
