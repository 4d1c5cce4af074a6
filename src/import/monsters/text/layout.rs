//! Tells a line that its author ended from one that a column's edge ended, as in text from a PDF.

use super::lore::SeamKind;
use crate::import::monsters::markup::SourceLine;
use crate::import::monsters::wording::{ends_sentence, is_spell_list};
use crate::util::text::pattern;

/// Text is taken to be wrapped if none of its lines of rules has more bytes than this.
const WIDEST_COLUMN: usize = 130;
/// In wrapped text, a line that fills less of the column than this was ended on purpose.
const FULL_LINE_PERCENT: usize = 60;
/// A line that had room for the next word within this much of the column ended its paragraph.
const SURELY_ROOM_PERCENT: usize = 80;

/// How the lines of one stat block are broken.
pub struct TextLayout {
    /// The length of the longest line, in bytes.
    longest_line: usize,
    /// Whether any line starts in the middle of a sentence.
    has_broken_sentence: bool,
}

impl TextLayout {
    pub fn of(lines: &[SourceLine]) -> Self {
        let whole_lines = lines.iter().filter(|line| !line.is_joined);
        Self {
            longest_line: whole_lines.map(|line| line.text.len()).max().unwrap_or(0),
            has_broken_sentence: lines
                .iter()
                .any(|line| line.text.starts_with(char::is_lowercase)),
        }
    }

    pub fn is_wrapped(&self) -> bool {
        self.has_broken_sentence && self.longest_line <= WIDEST_COLUMN
    }

    /// Returns whether a line of wrapped text is long enough to have been ended by the column.
    pub fn fills_column(&self, line: &str) -> bool {
        self.is_wrapped() && 100 * line.len() >= FULL_LINE_PERCENT * self.longest_line
    }

    /// Returns whether the `previous` line, of a fact, stopped for lack of room for the next word.
    pub fn was_fact_wrapped(&self, previous: &str, line: &SourceLine) -> bool {
        let width = self.longest_line.min(WIDEST_COLUMN);
        let ends_in_figure = previous.ends_with(|last: char| last.is_ascii_digit());
        !ends_in_figure && 100 * length_with_next_word(previous, line) >= FULL_LINE_PERCENT * width
    }

    /// Returns what the layout shows between two lines, unless a sentence or a list plainly goes on.
    pub fn seam_between(&self, previous: &str, line: &SourceLine) -> Option<SeamKind> {
        let is_item = line.is_list_item || !line.cells.is_empty() || is_spell_list(&line.text);
        let is_numbered = pattern!(r"^\d+(-\d+)?[.:)] ").is_match(&line.text);
        if is_item || is_numbered || previous.ends_with(':') {
            return None;
        }
        if line.follows_gap {
            return Some(SeamKind::Gap);
        }
        let had_room = if self.is_wrapped() {
            100 * length_with_next_word(previous, line) < SURELY_ROOM_PERCENT * self.longest_line
        } else {
            !self.has_broken_sentence
        };
        if had_room {
            return Some(SeamKind::Paragraph);
        }
        ends_sentence(previous).then_some(SeamKind::Sentence)
    }
}

fn length_with_next_word(previous: &str, next: &SourceLine) -> usize {
    let next_word = next.text.split(' ').next().unwrap_or_default();
    previous.len() + next_word.len()
}
