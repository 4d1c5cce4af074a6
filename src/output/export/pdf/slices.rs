//! Text and pictures cut into slices, each of which is never split between columns.

use super::page::{Ink, Page, PageMark, Words};
use crate::output::key::{Emphasis, Line};
use crate::output::typeset::{self, Face, Measure};
use crate::util::geometry::{Point, point};

/// In ems: from one baseline to the next, and from the top of a line to its baseline.
const LEADING: f32 = 1.24;
const ASCENT: f32 = 0.92;
/// Inside a box.
pub const PADDING: f32 = 6.0;
/// A box of up to so many lines is kept in one column, and a longer one keeps so many with its top.
const SHORT_BOX: usize = 24;
const HEAD_OF_LONG_BOX: usize = 8;

/// How a paragraph is set.
#[derive(Clone, Copy)]
pub struct Type {
    /// Of its plain words.
    pub face: Face,
    pub size: f32,
    pub ink: Ink,
    pub hang: f32,
    pub space_above: f32,
    pub is_centred: bool,
}

impl Type {
    pub const BODY: Self = Self {
        face: Face::Regular,
        size: 9.5,
        ink: Ink::Text,
        hang: 9.0,
        space_above: 2.5,
        is_centred: false,
    };
    pub const PROSE: Self = Self {
        hang: 0.0,
        ..Self::BODY
    };
    pub const SMALL: Self = Self {
        size: 7.5,
        ink: Ink::Faint,
        space_above: 1.0,
        ..Self::PROSE
    };
    pub const HEADING: Self = Self {
        face: Face::Bold,
        size: 12.5,
        ink: Ink::Accent,
        space_above: 13.0,
        ..Self::PROSE
    };
}

#[derive(Default)]
pub struct Slice<'a> {
    /// From its own top left.
    pub marks: Vec<(Point, PageMark<'a>)>,
    pub height: f32,
    /// Dropped at the top of a column.
    pub space_above: f32,
    /// No column ends with it.
    pub keeps_next: bool,
    /// If it does not fit, what follows may go first.
    pub floats: bool,
    /// Nothing floats past it.
    pub begins_entry: bool,
    /// The box that it is in.
    pub ground: Option<Ink>,
}

impl<'a> Slice<'a> {
    pub fn blank(height: f32) -> Self {
        Self {
            height,
            ..Self::default()
        }
    }

    pub fn rule(width: f32, thickness: f32) -> Self {
        let marks = vec![(
            Point::ZERO,
            PageMark::Patch(point(width, thickness), Ink::Accent),
        )];
        Self {
            marks,
            height: thickness + 1.5,
            keeps_next: true,
            ..Self::default()
        }
    }

    /// Several as one, the first at `at`.
    pub fn stacked(slices: impl IntoIterator<Item = Self>, mut at: Point) -> Self {
        let mut marks = Vec::new();
        for slice in slices {
            at.y += slice.space_above;
            marks.extend(
                slice
                    .marks
                    .into_iter()
                    .map(|(offset, mark)| (at + offset, mark)),
            );
            at.y += slice.height;
        }
        Self {
            marks,
            height: at.y,
            ..Self::default()
        }
    }
}

impl<'a> Page<'a> {
    pub fn write(&mut self, at: Point, line: &Line, style: Type, width: f32) {
        self.marks.extend(
            Slice::stacked(
                paragraph(
                    line,
                    Type {
                        space_above: 0.0,
                        ..style
                    },
                    width,
                ),
                at,
            )
            .marks,
        );
    }
}

/// A slice for each line. Its first and last are never left alone in a column.
pub fn paragraph<'a>(line: &Line, style: Type, width: f32) -> Vec<Slice<'a>> {
    let face = |emphasis: Emphasis| match emphasis {
        Emphasis::Plain | Emphasis::Room(_) => style.face,
        Emphasis::Bold => Face::Bold,
        Emphasis::Italic => Face::Italic,
    };
    let spans: Vec<(Face, &str)> = line
        .0
        .iter()
        .map(|(emphasis, text)| (face(*emphasis), text.as_str()))
        .collect();
    let Type {
        size,
        hang,
        is_centred,
        ..
    } = style;
    let set = typeset::set(
        &spans,
        Measure {
            size,
            width: Some(width),
            hang,
            is_centred,
        },
    );
    let count = set.lines.len();
    let slice = |(nth, runs): (usize, Vec<typeset::GlyphRun>)| {
        let mark = |run: typeset::GlyphRun| {
            let leads_to = if let Emphasis::Room(room) = line.0[run.span].0 {
                Some(room)
            } else {
                None
            };
            let ink = if leads_to.is_some() {
                Ink::Link
            } else {
                style.ink
            };
            let words = Words {
                glyphs: run.glyphs,
                text: set.text.clone(),
                face: spans[run.span].0,
                size,
                ink,
                leads_to,
            };
            (point(run.x, ASCENT * size), PageMark::Words(words))
        };
        Slice {
            marks: runs.into_iter().map(mark).collect(),
            height: LEADING * size,
            space_above: if nth == 0 { style.space_above } else { 0.0 },
            keeps_next: nth + 1 < count && (nth == 0 || nth + 2 == count),
            ..Slice::default()
        }
    };
    set.lines.into_iter().enumerate().map(slice).collect()
}

/// With a rule under it, and bound to what follows.
pub fn heading<'a>(title: &str, style: Type, width: f32) -> Vec<Slice<'a>> {
    let mut slices = paragraph(&Line::of(title), style, width);
    slices.push(Slice::rule(width, style.size / 20.0));
    slices.iter_mut().for_each(|slice| slice.keeps_next = true);
    slices[0].begins_entry = true;
    slices
}

pub fn unbroken(mut slices: Vec<Slice>) -> Vec<Slice> {
    let kept = if slices.len() <= SHORT_BOX {
        slices.len().saturating_sub(1)
    } else {
        HEAD_OF_LONG_BOX
    };
    slices[..kept]
        .iter_mut()
        .for_each(|slice| slice.keeps_next = true);
    slices
}

/// `set` is given the width inside the box.
pub fn boxed<'a>(
    ground: Ink,
    width: f32,
    set: impl FnOnce(f32) -> Vec<Slice<'a>>,
) -> Vec<Slice<'a>> {
    let mut slices = set(width - 2.0 * PADDING);
    let Some(last) = slices.last_mut() else {
        return slices;
    };
    last.keeps_next = true;
    slices[0].space_above = 0.0;
    slices.insert(
        0,
        Slice {
            keeps_next: true,
            space_above: PADDING / 2.0,
            ..Slice::blank(PADDING - 2.0)
        },
    );
    slices.push(Slice::blank(PADDING - 2.0));
    for slice in &mut slices {
        slice.ground = Some(ground);
        slice.marks.iter_mut().for_each(|(at, _)| at.x += PADDING);
    }
    slices
}
