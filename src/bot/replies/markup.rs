//! The key's lines as Discord's Markdown. Everything is measured after it is escaped.

use crate::output::key::{Line, Section, backslashed};
use crate::util::text::{self, length};

/// An embed's description may have 4,096 characters, and this leaves a margin.
const PAGE: usize = 4000;
/// A span this long still fits a page when every character of it is escaped.
const LONGEST_SPAN: usize = 1900;

/// Returns words that Discord will show just as they are, with no formatting, mention, timestamp,
/// emoji or link.
pub fn escape(words: &str) -> String {
    backslashed(words, "\\*_~|<>#[]`")
        .replace("://", "\\://")
        .replace('@', "@\u{200B}")
}

/// Returns words that are escaped, on one line, and cut to at most `limit` characters. An embed's title
/// would show the backslashes, and so takes [`text::excerpt`] instead.
pub fn fitted(words: &str, limit: usize) -> String {
    line_within(&Line::of(words), limit)
}

/// Returns a line as Markdown of at most `limit` characters. A longer line loses words from its end,
/// before it is marked up, so that no bold or escape is left half open.
pub fn line_within(line: &Line, limit: usize) -> String {
    let mut line = line.clone();
    loop {
        let marked = line.markdown(escape);
        let excess = length(&marked).saturating_sub(limit);
        if excess == 0 {
            return marked;
        }
        let Some((emphasis, last_span)) = line.0.pop() else {
            return marked;
        };
        // A character takes at most two once it is escaped, so this never cuts more than it must.
        let kept = length(&last_span).saturating_sub(excess.div_ceil(2));
        if kept > 1 {
            line.0.push((emphasis, text::clip(&last_span, kept)));
        }
    }
}

/// Returns as many of some lines as fit an embed's description, as Markdown.
pub fn first_page(lines: &[Line]) -> String {
    let mut pages = Pages::default();
    for line in lines {
        pages.line("", line);
    }
    pages.into_page(0).0
}

/// An embed's description, over as many pages as it takes. A line is broken only if it is longer than a page.
pub struct Pages {
    pages: Vec<String>,
    /// A page takes no further line that would make it longer than this.
    page_length: usize,
}

impl Default for Pages {
    fn default() -> Self {
        Self::of_length(PAGE)
    }
}

impl Pages {
    /// Returns empty pages that are turned at `page_length` characters. One long line may exceed it.
    pub fn of_length(page_length: usize) -> Self {
        Self {
            pages: Vec::new(),
            page_length,
        }
    }

    /// Adds some Markdown to the last page, after `separator`. It starts a new page instead if that
    /// one would be too long.
    fn push(&mut self, separator: &str, marked: String) {
        match self.pages.last_mut() {
            Some(page) if length(page) + separator.len() + length(&marked) <= self.page_length => {
                page.extend([separator, &marked])
            }
            _ => self.pages.push(marked),
        }
    }

    /// Adds a line, after `prefix`, which is Markdown of the program's own. A line that is longer than a
    /// page is broken into pieces that each fit one.
    pub fn line(&mut self, prefix: &str, line: &Line) {
        let whole = format!("{prefix}{}", line.markdown(escape));
        if length(&whole) <= PAGE {
            self.push("\n", whole);
            return;
        }
        self.push("\n", prefix.to_owned());
        for (emphasis, span) in &line.0 {
            let characters: Vec<char> = span.chars().collect();
            for piece in characters.chunks(LONGEST_SPAN) {
                let piece = Line(vec![(*emphasis, piece.iter().collect())]);
                self.push("", piece.markdown(escape));
            }
        }
    }

    /// Leaves an empty line before whatever is added next.
    pub fn gap(&mut self) {
        if let Some(page) = self.pages.last_mut() {
            page.push('\n');
        }
    }

    /// Adds a section. Its heading stays on the same page as its first line.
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

    /// Returns the page that is `wanted`, or the last if there are not so many. With it come its index
    /// and the number of pages.
    pub fn into_page(self, wanted: usize) -> (String, usize, usize) {
        let count = self.pages.len();
        let index = wanted.min(count.saturating_sub(1));
        let page = self.pages.into_iter().nth(index).unwrap_or_default();
        (page.trim_end().to_owned(), index, count)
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
        assert!(pages.pages.iter().all(|page| length(page) <= PAGE));
        assert_eq!(pages.pages.concat(), "\\*".repeat(4000));
        assert!(
            length(&line_within(
                &Line::of("_".repeat(90)).bold("~".repeat(90)),
                100
            )) <= 100
        );
    }
}
