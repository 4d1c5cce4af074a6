//! Takes the lines of traits and actions, each of which opens an entry or goes on with the last.

use super::{EntryStyle, Open, Sorter};
use crate::import::monsters::build::is_only_scores;
use crate::import::monsters::markup::SourceLine;
use crate::import::monsters::raw::{HeaderField, RawEntry, RuleSection};
use crate::import::monsters::text::entries::{
    EntryOpening, Evidence, is_bare_name, may_be_part_of, read_opening, sounds_like_rules,
    starts_attack,
};
use crate::import::monsters::text::labels::{find_kind, is_figure, read_facts};
use crate::import::monsters::text::lore::{Seam, SeamKind};
use crate::import::monsters::wording::{append_line, ends_sentence, is_spell_list, is_unfinished};

/// Lore is looked for at no more places than this, which is more than any real block has lines.
const MOST_SEAMS: usize = 200;

impl Sorter<'_> {
    /// Returns whether the line must go on with the last, however much it looks like a new start.
    pub(super) fn is_mid_sentence(&self, line: &SourceLine) -> bool {
        let previous = self.previous_line;
        if line.bold_lead.is_some() || line.heading.is_some() || line.is_list_item {
            return false;
        }
        match self.open {
            Open::Fact(HeaderField::Scores) => false,
            Open::Fact(fact) => {
                let starts_scores = fact != HeaderField::Saves
                    && !self.raw.has(HeaderField::Scores)
                    && is_only_scores(&line.text);
                let needs_more = is_unfinished(previous) || previous.ends_with(';');
                needs_more && !starts_scores && read_facts(line).is_empty()
            }
            Open::Entry => {
                if read_opening(line).is_some_and(|opening| opening.evidence == Evidence::Attack) {
                    return false;
                }
                let was_wrapped = self.layout.fills_column(previous)
                    && !line.follows_gap
                    && !ends_sentence(previous)
                    && !self.style.has_spell_list;
                was_wrapped || is_unfinished(previous) || line.text.starts_with(char::is_lowercase)
            }
            _ => false,
        }
    }

    /// Takes a line that opens an entry, goes on with what is open, or belongs nowhere.
    pub(super) fn take_text(&mut self, line: &SourceLine, next: Option<&SourceLine>) {
        if !self.has_main_figures() && !self.can_continue(line) {
            self.is_name_distant |= !line.is_italic && !self.raw.has(HeaderField::Type);
            match find_kind(&line.text) {
                Some(kind) if !self.raw.has(HeaderField::Type) => {
                    self.raw.set(HeaderField::Type, kind)
                }
                _ => self.leave_out(line),
            }
            return;
        }
        let opening = read_opening(line).filter(|opening| self.is_new_entry(line, opening));
        let style = EntryStyle {
            is_list_item: line.is_list_item,
            ..EntryStyle::default()
        };
        if let Some(opening) = opening {
            let style = EntryStyle {
                is_bold: opening.evidence == Evidence::Bold,
                has_colon: opening.has_colon,
                ..style
            };
            self.start_entry(opening.name, opening.text, style);
        } else if self.is_name_above_text(line, next) {
            self.start_entry(&line.text, "", style);
        } else if line.is_list_item
            && matches!(self.section, RuleSection::Lair | RuleSection::Regional)
        {
            self.start_entry("", &line.text, style);
        } else if self.can_continue(line) {
            if self.open == Open::Entry
                && let Some(kind) = self.layout.seam_between(self.previous_line, line)
            {
                self.add_seam(kind);
            }
            self.continue_open(line);
        } else if self.section != RuleSection::Traits && !self.raw.has_entries_in(self.section) {
            self.start_entry("", &line.text, style);
        } else {
            self.leave_out(line);
        }
    }

    /// Returns whether a line that could open an entry does, rather than go on with the open one.
    fn is_new_entry(&self, line: &SourceLine, opening: &EntryOpening) -> bool {
        let Some(entry) = self.open_entry() else {
            return opening.evidence != Evidence::Brevity
                || !self.can_continue(line)
                || line.text.ends_with('.');
        };
        if entry.name.is_empty() {
            return opening.evidence != Evidence::Brevity || !self.layout.is_wrapped();
        }
        let is_sub_item = line.is_list_item && !self.style.is_list_item && !entry.text.is_empty();
        let matches_style = !opening.has_colon || self.style.has_colon;
        match opening.evidence {
            Evidence::Attack => true,
            Evidence::Bold => !(is_sub_item && opening.has_colon) || starts_attack(opening.text),
            _ if is_sub_item || entry.text.is_empty() => false,
            // The last word or two of a wrapped sentence look like a name with no text.
            _ if opening.text.is_empty()
                && !line.follows_gap
                && !ends_sentence(self.previous_line) =>
            {
                false
            }
            _ if self.style.has_spell_list && is_spell_list(opening.text) => false,
            _ if !matches_style && may_be_part_of(opening, &entry.text) => false,
            Evidence::Title => {
                let stands_apart = line.follows_gap && !opening.text.is_empty();
                !self.style.is_bold || (stands_apart && matches_style)
            }
            Evidence::Brevity => {
                let starts_paragraph = line.follows_gap
                    || !self.layout.is_wrapped()
                    || (opening.has_colon && ends_sentence(self.previous_line));
                !self.style.is_bold && starts_paragraph && matches_style
            }
        }
    }

    /// Returns whether the line is a name with no stop, whose text is on the next line.
    fn is_name_above_text(&self, line: &SourceLine, next: Option<&SourceLine>) -> bool {
        let Some(next) = next else {
            return false;
        };
        !self.awaits_value()
            && !line.is_list_item
            && is_bare_name(line)
            && !next.text.starts_with(char::is_lowercase)
            && sounds_like_rules(&next.text)
            && read_facts(next).is_empty()
            && !is_only_scores(&next.text)
            && read_opening(next).is_none_or(|opening| opening.evidence == Evidence::Brevity)
    }

    fn can_continue(&self, line: &SourceLine) -> bool {
        match self.open {
            _ if self.awaits_value() => true,
            Open::Fact(HeaderField::Scores | HeaderField::Challenge | HeaderField::Proficiency) => {
                false
            }
            Open::Fact(fact) if is_figure(fact) => {
                !line.follows_gap && !line.text.starts_with(char::is_uppercase)
            }
            Open::Fact(_) => {
                let could_be_label = line.text.starts_with(char::is_uppercase);
                !line.follows_gap
                    && line.bold_lead.is_none()
                    && (!could_be_label || self.layout.was_fact_wrapped(self.previous_line, line))
            }
            // With no frame to end the block, a paragraph after its last action may be lore.
            Open::Entry => {
                let awaits_text = self
                    .open_entry()
                    .is_some_and(|entry| entry.text.is_empty() || entry.text.ends_with(':'));
                let is_set_apart =
                    line.follows_gap || (!self.layout.is_wrapped() && is_bare_name(line));
                self.frame.is_some()
                    || awaits_text
                    || line.is_list_item
                    || !is_set_apart
                    || is_spell_list(&line.text)
                    || sounds_like_rules(&line.text)
            }
            _ => false,
        }
    }

    /// Notes that lore may start after what the last entry has so far.
    pub(super) fn add_seam(&mut self, kind: SeamKind) {
        if let Some(last) = self.raw.entries.last()
            && !last.text.is_empty()
            && self.seams.len() < MOST_SEAMS
        {
            self.seams.push(Seam {
                entry: self.raw.entries.len() - 1,
                offset: last.text.len(),
                kind,
            });
        }
    }

    fn open_entry(&self) -> Option<&RawEntry> {
        self.raw.entries.last().filter(|_| self.open == Open::Entry)
    }

    pub(super) fn start_entry(&mut self, name: &str, text: &str, style: EntryStyle) {
        let name = match &self.section_form {
            Some(form) if !name.is_empty() => format!("{name} ({form})"),
            _ => name.to_owned(),
        };
        self.raw.add_entry(self.section, &name, text);
        self.style = style;
        self.open = Open::Entry;
    }

    pub(super) fn continue_open(&mut self, line: &SourceLine) {
        let open_text = match self.open {
            Open::Fact(fact) => self.raw.facts.get_mut(&fact),
            _ => self.raw.entries.last_mut().map(|entry| &mut entry.text),
        };
        if let Some(text) = open_text {
            append_line(
                text,
                &line.text,
                line.is_list_item || !line.cells.is_empty(),
            );
        }
        self.style.has_spell_list |= is_spell_list(&line.text);
    }
}
