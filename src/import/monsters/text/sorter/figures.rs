//! Takes the lines at the head of a stat block: its facts, its ability scores, and its size and type.

use super::{Open, Sorter};
use crate::import::monsters::build::is_only_scores;
use crate::import::monsters::markup::SourceLine;
use crate::import::monsters::raw::{HeaderField, RuleSection};
use crate::import::monsters::text::labels::{Labelled, is_figure, is_kind, read_facts};

impl Sorter<'_> {
    /// Stores the line if it gives facts, ability scores, or the size and type. Returns whether it did.
    pub(super) fn take_figures(&mut self, line: &SourceLine) -> bool {
        let is_in_head = self.raw.entries.is_empty() && self.section == RuleSection::Traits;
        let facts = read_facts(line);
        if let Some(first) = facts.first() {
            let is_plainly_fact =
                is_figure(first.fact) || line.bold_lead.is_some() || line.text.contains(':');
            let is_new = !self.raw.has(first.fact);
            let is_wanted = match self.open {
                Open::Prose => is_new && is_plainly_fact,
                _ => {
                    is_in_head
                        || (is_new && (is_plainly_fact || !self.raw.has(HeaderField::Challenge)))
                }
            };
            if is_wanted {
                facts.into_iter().for_each(|label| self.store_fact(label));
                return true;
            }
        }
        if self.take_scores(line) {
            return true;
        }
        if is_in_head && !self.raw.has(HeaderField::Type) && is_kind(line) {
            self.raw.set(HeaderField::Type, &line.text);
            self.open = Open::Nothing;
            return true;
        }
        false
    }

    fn store_fact(&mut self, Labelled { fact, value }: Labelled) {
        let is_lore = matches!(
            fact,
            HeaderField::Source | HeaderField::Habitat | HeaderField::Treasure
        );
        let earlier = self.raw.fact(fact);
        // The name's line may have given the CR, without its XP.
        if is_lore || value.starts_with(earlier) {
            self.raw.set(fact, value);
        } else if is_figure(fact)
            || matches!(
                fact,
                HeaderField::Type | HeaderField::Size | HeaderField::Scores
            )
        {
            let same_rating = earlier.split([' ', ',', ')']).next() == value.split(' ').next();
            let is_repeated =
                earlier.starts_with(value) || (fact == HeaderField::Challenge && same_rating);
            if !is_repeated {
                self.report_stray(value);
            }
            self.open = Open::Nothing;
            return;
        } else if let Some(list) = self.raw.facts.get_mut(&fact) {
            list.extend(["; ", value]);
        }
        if !(is_lore && self.open == Open::Prose) {
            self.open = Open::Fact(fact);
        }
    }

    fn take_scores(&mut self, line: &SourceLine) -> bool {
        if !is_only_scores(&line.text) {
            return false;
        }
        let is_table_open = self.open == Open::Fact(HeaderField::Scores);
        // Only a list of saving throws may start with an ability's name, as the table does.
        let starts_like_table = if line.text.contains(char::is_alphabetic) {
            !(self.awaits_value() && self.open == Open::Fact(HeaderField::Saves))
        } else {
            !self.awaits_value() && line.text.contains('(')
        };
        let can_start_table = starts_like_table && !self.raw.has(HeaderField::Scores);
        if !is_table_open && !can_start_table {
            return false;
        }
        let scores = self.raw.facts.entry(HeaderField::Scores).or_default();
        scores.push(' ');
        scores.push_str(&line.text);
        self.open = Open::Fact(HeaderField::Scores);
        true
    }

    /// Returns whether the last line was a label with nothing after it.
    pub(super) fn awaits_value(&self) -> bool {
        matches!(self.open, Open::Fact(fact) if self.raw.facts[&fact].is_empty())
    }
}
