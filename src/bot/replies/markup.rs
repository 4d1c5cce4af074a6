//! The key's lines as Discord's Markdown. Everything is measured after it is escaped.

use crate::output::key::{Line, Section, backslashed};
use crate::util::text::{self, length};

/// What is left of an embed's 4,096 characters, with a margin.
const PAGE: usize = 4000;
/// A span this long still fits a page when every character of it is escaped.
const LONGEST_SPAN: usize = 1900;

/// Stays text: no formatting, mention, timestamp, emoji or link.
pub fn escape(words: &str) -> String {
    backslashed(words, "\\*_~|<>#[]`")
        .replace("://", "\\://")
        .replace('@', "@\u{200B}")
}

/// Escaped, on one line, and cut to at most `limit` characters.
pub fn fitted(words: &str, limit: usize) -> String {
    line_within(&Line::of(words), limit)
}

pub fn line_within(line: &Line, limit: usize) -> String {
    let mut line = line.clone();
    loop {
        let marked = line.markdown(escape);
        let excess = length(&marked).saturating_sub(limit);
        match line.0.pop() {
            Some((emphasis, last)) if excess > 0 => {
                // A character takes two once escaped, at the most.
                let kept = length(&last).saturating_sub(excess.div_ceil(2));
                line.0
                    .extend((kept > 1).then(|| (emphasis, text::clip(&last, kept))));
            }
            _ => return marked,
        }
    }
}

/// An embed's description, over as many pages as it takes. A line is broken only if it is longer than a page.
#[derive(Default)]
pub struct Pages(Vec<String>);

impl Pages {
    fn push(&mut self, joint: &str, marked: String) {
        match self.0.last_mut() {
            Some(page) if length(page) + joint.len() + length(&marked) <= PAGE => {
                page.extend([joint, &marked])
            }
            _ => self.0.push(marked),
        }
    }

    /// `prefix` is Markdown of the program's own.
    pub fn line(&mut self, prefix: &str, line: &Line) {
        let whole = format!("{prefix}{}", line.markdown(escape));
        if length(&whole) <= PAGE {
            return self.push("\n", whole);
        }
        self.push("\n", prefix.to_owned());
        for (emphasis, span) in &line.0 {
            for piece in span.chars().collect::<Vec<_>>().chunks(LONGEST_SPAN) {
                self.push(
                    "",
                    Line(vec![(*emphasis, piece.iter().collect())]).markdown(escape),
                );
            }
        }
    }

    pub fn section(&mut self, section: &Section) {
        let heading = if section.title.is_empty() {
            String::new()
        } else {
            format!("### {}\n", fitted(&section.title, 200))
        };
        for (index, line) in section.lines.iter().enumerate() {
            self.line(if index == 0 { &heading } else { "" }, line);
        }
    }

    /// The page nearest to the one wanted, its index, and how many there are.
    pub fn into_page(mut self, wanted: usize) -> (String, usize, usize) {
        let (count, index) = (self.0.len(), wanted.min(self.0.len().saturating_sub(1)));
        (
            if count == 0 {
                String::new()
            } else {
                self.0.swap_remove(index)
            },
            index,
            count,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_stays_text() {
        assert_eq!(
            escape("- **a** <@1> [b](https://c)"),
            "\\- \\*\\*a\\*\\* \\<@\u{200B}1\\> \\[b\\](https\\://c)"
        );
        assert_eq!(escape("1. half-eaten"), "1\\. half-eaten");
    }

    #[test]
    fn a_line_of_any_length_is_paged_without_loss() {
        let mut pages = Pages::default();
        pages.line("", &Line::of("*".repeat(4000)));
        assert!(pages.0.iter().all(|page| length(page) <= PAGE));
        assert_eq!(pages.0.concat(), "\\*".repeat(4000));
        assert!(
            length(&line_within(
                &Line::of("_".repeat(90)).bold("~".repeat(90)),
                100
            )) <= 100
        );
    }
}
