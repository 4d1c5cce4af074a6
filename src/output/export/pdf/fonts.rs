//! Shows shaped text on a PDF's pages, and embeds the part of each face that the text uses.
//!
//! A page holds glyph numbers, not letters. So that a reader can select and search the text, each
//! embedded font comes with a table of the letters that each glyph stands for.

use std::collections::BTreeMap;

use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Name, Rect, Ref, Str, TextStr};
use rustybuzz::ttf_parser::{GlyphId, RawFace, Tag};
use sha2::{Digest, Sha256};
use subsetter::GlyphRemapper;

use super::objects::PdfObjects;
use super::page::PrintedText;
use crate::output::typeset::{Face, Glyph};

/// A PDF measures glyphs in thousandths of an em.
const UNITS_PER_EM: f32 = 1000.0;
/// This says that a font's glyphs are numbered in its own way, not by any published list.
const OWN_NUMBERING: SystemInfo = SystemInfo {
    registry: Str(b"Adobe"),
    ordering: Str(b"Identity"),
    supplement: 0,
};

/// The glyphs of one face that a PDF has shown so far. Only those are embedded.
pub struct FontSubset {
    face: Face,
    /// Gives each glyph that is shown its number in the subset.
    numbers: GlyphRemapper,
    /// The letters that each glyph stands for, by its number in the subset.
    letters: BTreeMap<u16, String>,
}

impl FontSubset {
    pub fn new(face: Face) -> Self {
        Self {
            face,
            numbers: GlyphRemapper::new(),
            letters: BTreeMap::new(),
        }
    }

    /// Returns the name by which a page's content refers to this font.
    pub fn resource_name(&self) -> Name<'static> {
        let face_name: &str = self.face.into();
        Name(face_name.as_bytes())
    }

    /// Returns whether any text has been shown in this font.
    pub fn is_used(&self) -> bool {
        // Every subset starts with the glyph for a missing letter.
        self.numbers.num_gids() > 1
    }

    /// Adds `text` to a text object that is open in `content`, at the object's current position.
    pub fn show(&mut self, content: &mut Content, text: &PrintedText) {
        content.set_font(self.resource_name(), text.font_size);
        // The glyphs from `shown` up to `position` are waiting to be shown together.
        let mut shown = 0;
        let mut position = 0;
        for cluster in text
            .glyphs
            .chunk_by(|one, next| one.text_range == next.text_range)
        {
            let letters = &text.paragraph_text[cluster[0].text_range.clone()];
            if !self.record_letters(cluster, letters) {
                // The font's table cannot say what these glyphs stand for, so the page says it.
                self.show_glyphs(content, &text.glyphs[shown..position], text.font_size);
                content
                    .begin_marked_content_with_properties(Name(b"Span"))
                    .properties()
                    .actual_text(TextStr(letters));
                self.show_glyphs(content, cluster, text.font_size);
                content.end_marked_content();
                shown = position + cluster.len();
            }
            position += cluster.len();
        }
        self.show_glyphs(content, &text.glyphs[shown..], text.font_size);
    }

    /// Records in the font's table that `cluster` stands for `letters`. Returns false if it cannot,
    /// because the cluster has several glyphs or its glyph already stands for other letters.
    fn record_letters(&mut self, cluster: &[Glyph], letters: &str) -> bool {
        let [glyph] = cluster else {
            return false;
        };
        let number = self.numbers.remap(glyph.id as u16);
        let recorded = self
            .letters
            .entry(number)
            .or_insert_with(|| letters.to_owned());
        recorded == letters
    }

    /// Shows `glyphs` in a row, raising or lowering those that are off the baseline.
    fn show_glyphs(&mut self, content: &mut Content, glyphs: &[Glyph], font_size: f32) {
        for level_glyphs in glyphs.chunk_by(|one, next| one.offset.y == next.offset.y) {
            let rise = -level_glyphs[0].offset.y;
            if rise == 0.0 {
                self.show_kerned(content, level_glyphs, font_size);
            } else {
                content.set_rise(rise);
                self.show_kerned(content, level_glyphs, font_size);
                content.set_rise(0.0);
            }
        }
    }

    /// Shows `glyphs` at one height. A PDF reader moves on by each glyph's usual width, so wherever
    /// the shaper placed a glyph otherwise, the difference is written before that glyph.
    fn show_kerned(&mut self, content: &mut Content, glyphs: &[Glyph], font_size: f32) {
        let to_units = |points: f32| (points / font_size * UNITS_PER_EM).round();
        let mut operation = content.show_positioned();
        let mut items = operation.items();
        let mut unwritten: Vec<u8> = Vec::new();
        // A PDF takes each correction as a move to the left.
        let mut correction = 0.0;
        for glyph in glyphs {
            let offset = to_units(glyph.offset.x);
            correction -= offset;
            if correction != 0.0 {
                items.show(Str(&unwritten)).adjust(correction);
                unwritten.clear();
            }
            let id = glyph.id as u16;
            unwritten.extend(self.numbers.remap(id).to_be_bytes());
            correction = self.usual_width(id) - to_units(glyph.advance) + offset;
        }
        items.show(Str(&unwritten));
        if correction != 0.0 {
            items.adjust(correction);
        }
    }

    /// Returns the width of one of the face's glyphs without kerning, in thousandths of an em.
    fn usual_width(&self, glyph_id: u16) -> f32 {
        let width = self.face.tables().glyph_hor_advance(GlyphId(glyph_id));
        self.to_pdf_units(f32::from(width.unwrap_or(0)))
    }

    /// Converts a length in the font's own units to thousandths of an em.
    fn to_pdf_units(&self, length: f32) -> f32 {
        (length * UNITS_PER_EM / self.face.tables().units_per_em() as f32).round()
    }

    /// Writes the subset into the PDF, and returns the number of the font for pages to refer to.
    pub fn embed(&self, objects: &mut PdfObjects) -> Ref {
        let outlines = self.outlines();
        let name = self.unique_name(&outlines);
        let name = Name(name.as_bytes());
        let descriptor_id = self.write_descriptor(objects, name, &outlines);

        let glyphs_id = objects.new_id();
        let widths = self.numbers.remapped_gids().map(|id| self.usual_width(id));
        objects
            .pdf
            .cid_font(glyphs_id)
            .subtype(CidFontType::Type0)
            .base_font(name)
            .system_info(OWN_NUMBERING)
            .font_descriptor(descriptor_id)
            .widths()
            .consecutive(0, widths);

        let mut letter_table = UnicodeCmap::new(Name(b"Custom"), OWN_NUMBERING);
        for (number, letters) in &self.letters {
            letter_table.pair_with_multiple(*number, letters.chars());
        }
        let letter_table_id = objects.add_stream(&letter_table.finish(), |_| {});

        let font_id = objects.new_id();
        objects
            .pdf
            .type0_font(font_id)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(glyphs_id)
            .to_unicode(letter_table_id);
        font_id
    }

    /// Returns the shapes of the glyphs that were shown, in the Compact Font Format (CFF).
    fn outlines(&self) -> Vec<u8> {
        let file = subsetter::subset(self.face.file(), 0, &self.numbers)
            .expect("the font is the program's own");
        let tables = RawFace::parse(&file, 0).expect("a subset is a font");
        let outlines = tables.table(Tag::from_bytes(b"CFF "));
        outlines.expect("Libertinus has CFF outlines").to_vec()
    }

    /// Returns the font's name after six capitals that depend on `outlines`, as a PDF requires of a
    /// subset. They keep different subsets of one face apart when PDFs are merged.
    fn unique_name(&self, outlines: &[u8]) -> String {
        let digest = Sha256::digest(outlines);
        let tag: String = digest[..6]
            .iter()
            .map(|byte| char::from(b'A' + byte % 26))
            .collect();
        let face_name: &str = self.face.into();
        format!("{tag}+LibertinusSerif-{face_name}")
    }

    /// Writes the font's measurements and its `outlines`, and returns the measurements' number.
    fn write_descriptor(&self, objects: &mut PdfObjects, name: Name, outlines: &[u8]) -> Ref {
        // A PDF must give the thickness of upright strokes, but uses it only for a missing font.
        const STEM_THICKNESS: f32 = 95.0;

        let outlines_id = objects.add_stream(outlines, |stream| {
            stream.pair(Name(b"Subtype"), Name(b"CIDFontType0C"));
        });
        let tables = self.face.tables();
        let units = |length: i16| self.to_pdf_units(f32::from(length));
        let bounds = tables.global_bounding_box();
        let mut flags = FontFlags::SERIF | FontFlags::SYMBOLIC;
        flags.set(FontFlags::ITALIC, self.face == Face::Italic);

        let id = objects.new_id();
        objects
            .pdf
            .font_descriptor(id)
            .name(name)
            .flags(flags)
            .bbox(Rect::new(
                units(bounds.x_min),
                units(bounds.y_min),
                units(bounds.x_max),
                units(bounds.y_max),
            ))
            .italic_angle(tables.italic_angle())
            .ascent(units(tables.ascender()))
            .descent(units(tables.descender()))
            .cap_height(units(tables.capital_height().unwrap_or(tables.ascender())))
            .stem_v(STEM_THICKNESS)
            .font_file3(outlines_id);
        id
    }
}
