//! Sorts the lines of one stat block into its facts, its entries, and what is no part of it.
//!
//! This file follows the block's frame and headings. `figures` takes the lines at its head, and
//! `rules` takes the lines of its traits and actions.

mod figures;
mod rules;

use super::blocks::BlockLines;
use super::entries::sounds_like_rules;
use super::extras;
use super::labels::{is_credit, is_prose_heading};
use super::layout::TextLayout;
use super::lore::{self, Seam, SeamKind};
use super::name::{doubt_unused_ending, is_used_in_rules, prefer_name_in_rules, read_name};
use super::sections::{SectionHeading, read_section};
use crate::import::monsters::markup::SourceLine;
use crate::import::monsters::raw::{HeaderField, RawStatBlock, RuleSection};
use crate::import::monsters::report::Remark;
use crate::import::monsters::wording::{
    ends_sentence, has_any_word, is_spell_list, mentions_attack_roll,
};
use crate::util::text::{is_same, mentions};

const LONGEST_PAGE_NUMBER: usize = 3;
const MOST_STRAY_LINES: usize = 3;

/// What the last line was part of, and so what the next may go on with.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Nothing,
    Fact(HeaderField),
    Entry,
    /// Prose under a heading of its own, within the block.
    Prose,
    /// Whatever follows the block.
    Outside,
}

struct Sorter<'a> {
    raw: RawStatBlock,
    open: Open,
    section: RuleSection,
    /// The level of the section's heading, if it has one that is marked as a heading.
    section_level: Option<usize>,
    /// The form that the section's heading limits it to, such as "Wolf Form".
    section_form: Option<String>,
    name_level: Option<usize>,
    frame: Option<usize>,
    layout: TextLayout,
    previous_line: &'a str,
    /// The places at which lore may have been added to an entry.
    seams: Vec<Seam>,
    /// Whether prose stands between the name and the figures, so that the name may be that prose's.
    is_name_distant: bool,
    /// The heading above the open prose, until that prose is reported as left out.
    prose_heading: Option<&'a str>,
    style: EntryStyle,
}

/// How the open entry is written, which the next is likely to match.
#[derive(Clone, Copy, Default)]
struct EntryStyle {
    is_bold: bool,
    has_colon: bool,
    is_list_item: bool,
    has_spell_list: bool,
}

pub fn sort(block: &BlockLines) -> RawStatBlock {
    let mut sorter = Sorter {
        raw: block.name.map(read_name).unwrap_or_default(),
        open: Open::Nothing,
        section: RuleSection::Traits,
        section_level: None,
        section_form: None,
        name_level: block.name.and_then(|name| name.heading),
        frame: block.frame,
        layout: TextLayout::of(block.body),
        previous_line: "",
        seams: Vec::new(),
        is_name_distant: false,
        prose_heading: None,
        style: EntryStyle::default(),
    };
    for (index, line) in block.body.iter().enumerate() {
        let next = block.body.get(index + 1);
        if !sorter.is_page_number(line, next) {
            sorter.take(line, next);
            sorter.previous_line = &line.text;
        }
    }
    let mut raw = sorter.finish();
    if let Some(line) = block.above_name {
        prefer_name_in_rules(&mut raw, line);
    }
    doubt_unused_ending(&mut raw);
    raw
}

impl<'a> Sorter<'a> {
    /// Returns the stat block, without the lore that was taken for part of its rules.
    fn finish(self) -> RawStatBlock {
        let mut raw = self.raw;
        extras::cut_from_facts(&mut raw);
        if self.frame.is_none() {
            lore::cut_from_end(&mut raw, &self.seams);
        } else {
            lore::doubt_in_frame(&mut raw, &self.seams);
        }
        lore::remove_false_entries(&mut raw);
        lore::doubt_authors_notes(&mut raw);
        // The name is often repeated under its own heading.
        let is_name_repeated = raw.left_out.iter().any(|line| is_same(&raw.name, line));
        raw.left_out.retain(|line| !is_same(&raw.name, line));
        if self.is_name_distant && !is_name_repeated && !is_used_in_rules(&raw) {
            raw.remarks.push(Remark::NameFromAfar);
        }
        raw
    }

    /// Returns whether a line is only a number that stands between two sentences of rules.
    fn is_page_number(&self, line: &SourceLine, next: Option<&SourceLine>) -> bool {
        self.open == Open::Entry
            && line.text.len() <= LONGEST_PAGE_NUMBER
            && line.text.chars().all(|letter| letter.is_ascii_digit())
            && ends_sentence(self.previous_line)
            && next.is_none_or(|next| next.text.starts_with(char::is_uppercase))
    }

    fn take(&mut self, line: &'a SourceLine, next: Option<&SourceLine>) {
        self.follow_frame(line);
        // A block that is set as code ends with that code.
        if line.follows_fence && self.frame.is_none() && self.open == Open::Entry {
            if line.heading.is_none() && read_section(line).is_none() {
                self.raw.left_out.push(line.text.clone());
            }
            self.open = Open::Outside;
        }
        if let Some(heading) = read_section(line) {
            self.start_section(heading, line);
        } else if self.open == Open::Outside {
            self.report_if_attack(line);
        } else if is_credit(line) {
            self.raw.left_out.push(line.text.clone());
        } else if self.is_mid_sentence(line) {
            self.continue_open(line);
        } else if self.take_figures(line) {
            // The line has been stored.
        } else if line.heading.is_some() || is_prose_heading(line) {
            self.take_heading(line);
        } else if self.open == Open::Prose {
            self.skip_prose(line);
        } else {
            self.take_text(line, next);
        }
    }

    /// Ends the block where its frame ends, unless it plainly goes on after a page break.
    fn follow_frame(&mut self, line: &SourceLine) {
        if self.frame.is_none() || line.frame == self.frame || !self.has_main_figures() {
            return;
        }
        if self.open == Open::Outside {
            return;
        }
        let has_lead = line.bold_lead.is_some() && line.heading.is_none();
        let is_more_rules =
            has_lead || is_spell_list(&line.text) || line.text.starts_with(char::is_lowercase);
        if self.raw.entries.is_empty() || (line.frame.is_some() && is_more_rules) {
            self.frame = line.frame;
            return;
        }
        // Lore is expected here, but a side note or a rule that slipped out of the frame is named.
        let may_be_rules = line.frame.is_some() || (has_lead && sounds_like_rules(&line.text));
        if may_be_rules && read_section(line).is_none() {
            self.raw.left_out.push(line.text.clone());
        }
        self.open = Open::Outside;
    }

    fn has_main_figures(&self) -> bool {
        self.raw.has(HeaderField::ArmourClass) || self.raw.has(HeaderField::HitPoints)
    }

    fn start_section(&mut self, heading: SectionHeading, line: &'a SourceLine) {
        let SectionHeading { section, form } = heading;
        if !self.has_main_figures() {
            self.start_prose(line);
            return;
        }
        if self.open == Open::Outside {
            // A lair that is described between two blocks may be that of either.
            let is_lore = matches!(
                section,
                RuleSection::Lair | RuleSection::Regional | RuleSection::Traits
            );
            if is_lore || self.raw.has_entries_in(section) {
                self.raw.left_out.push(line.text.clone());
                return;
            }
            self.frame = line.frame;
        }
        self.section = section;
        // "Actions for the Eel" names the monster, and not one of its forms.
        self.section_form = form.filter(|form| !mentions(&self.raw.name, form));
        self.section_level = line.heading;
        self.style = EntryStyle::default();
        self.open = Open::Nothing;
        if section == RuleSection::Legendary && line.text.contains(char::is_numeric) {
            self.start_entry("", &line.text, EntryStyle::default());
        }
    }

    /// Takes a heading that is not one of the usual sections'.
    fn take_heading(&mut self, line: &'a SourceLine) {
        let level = line.heading.unwrap_or(usize::MAX);
        let is_under_section =
            line.heading.is_some() && self.section_level.is_some_and(|section| level > section);
        let is_rules = has_any_word(
            &line.text,
            &["actions", "spellcasting", "spells", "traits", "features"],
        );
        let ends_block = self.frame.is_none()
            && !self.raw.entries.is_empty()
            && self.name_level.is_some_and(|name| level <= name);

        if !self.has_main_figures() || is_prose_heading(line) {
            self.start_prose(line);
        } else if is_under_section && self.open != Open::Prose {
            self.start_entry(&line.text, "", EntryStyle::default());
        } else if is_rules || (self.frame.is_some() && self.raw.has(HeaderField::Scores)) {
            if has_any_word(&line.text, &["actions"]) {
                self.section = RuleSection::Actions;
            } else if has_any_word(
                &line.text,
                &["traits", "features", "spellcasting", "spells"],
            ) {
                self.section = RuleSection::Traits;
            }
            self.section_level = line.heading;
            self.section_form = None;
            self.start_entry(&line.text, "", EntryStyle::default());
        } else if ends_block {
            self.open = Open::Outside;
        } else {
            self.start_prose(line);
        }
    }

    fn start_prose(&mut self, heading: &'a SourceLine) {
        self.open = Open::Prose;
        self.prose_heading = Some(&heading.text);
    }

    fn skip_prose(&mut self, line: &SourceLine) {
        // The header of a table of facts is not worth reporting.
        if line.cells.is_empty()
            && let Some(heading) = self.prose_heading.take()
        {
            self.raw.left_out.push(heading.to_owned());
        }
        self.report_if_attack(line);
    }

    fn report_if_attack(&mut self, line: &SourceLine) {
        if mentions_attack_roll(&line.text) {
            self.report_stray(&line.text);
        }
    }

    fn report_stray(&mut self, text: &str) {
        if self.raw.remarks.len() < MOST_STRAY_LINES {
            self.raw.remarks.push(Remark::StrayLine(text.to_owned()));
        }
    }

    /// Notes a line that has no place. Among the figures and rules, that is a cause for doubt.
    fn leave_out(&mut self, line: &SourceLine) {
        let is_among_figures = self.has_main_figures() && self.raw.entries.is_empty();
        if mentions_attack_roll(&line.text) || (is_among_figures && !line.is_italic) {
            self.report_stray(&line.text);
        } else {
            self.raw.left_out.push(line.text.clone());
            self.add_seam(SeamKind::Prose);
        }
        self.open = Open::Nothing;
    }
}
