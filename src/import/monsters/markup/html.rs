//! Takes the HTML out of a document, and leaves marks for its line breaks, headings and bold.

use super::{BOLD, LINE_BREAK};
use crate::import::monsters::wording::{is_one_of, strip_prefix_in_any_case};
use crate::util::text::pattern;

/// A title has no more bytes than this.
const LONGEST_TITLE: usize = 60;
/// The marks that open and close text which a reader of the page never sees.
const HIDDEN: [(&str, &str); 5] = [
    ("<!--", "-->"),
    ("<style", "</style>"),
    ("<script", "</script>"),
    ("<button", "</button>"),
    ("%%", "%%"),
];
const BLOCK_TAGS: [&str; 25] = [
    "article",
    "aside",
    "blockquote",
    "body",
    "br",
    "caption",
    "center",
    "div",
    "dl",
    "dt",
    "figure",
    "footer",
    "header",
    "hr",
    "html",
    "main",
    "ol",
    "pre",
    "section",
    "summary",
    "table",
    "tbody",
    "thead",
    "tr",
    "ul",
];
const INLINE_TAGS: [&str; 17] = [
    "a", "abbr", "big", "code", "details", "em", "font", "head", "i", "img", "link", "meta",
    "small", "span", "sub", "sup", "u",
];

/// Returns the text without its comments, styles and tags.
///
/// Angle brackets around any other word are kept, as they may be a placeholder such as `<name>`.
pub fn without_html(source: &str) -> String {
    let mut plain = String::with_capacity(source.len());
    // Once a closing mark is found to be missing, the rest of the text is not searched for it again.
    let mut can_close = [true; HIDDEN.len()];
    let mut rest = source;
    while let Some(start) = rest.find(['<', '%']) {
        plain.push_str(&rest[..start]);
        rest = &rest[start..];
        if let Some(after) = skip_hidden(rest, &mut can_close) {
            rest = after;
        } else if let Some(after) = skip_footnote_mark(rest) {
            rest = after;
        } else if let Some((mark, after)) = read_tag(rest) {
            if starts_note_on_title(&plain, rest) {
                plain.push(LINE_BREAK);
            }
            plain.push_str(&mark);
            rest = after;
        } else {
            plain.push_str(&rest[..1]);
            rest = &rest[1..];
        }
    }
    plain + rest
}

/// Returns what follows the comment or style that the text starts with, if it starts with one.
fn skip_hidden<'a>(text: &'a str, can_close: &mut [bool]) -> Option<&'a str> {
    for ((opening, closing), can_close) in HIDDEN.iter().zip(can_close) {
        if *can_close && let Some(inside) = strip_prefix_in_any_case(text, opening) {
            match inside.split_once(closing) {
                Some((_, after)) => return Some(after),
                None => *can_close = false,
            }
        }
    }
    None
}

/// Returns what follows the short superscript that a text starts with, such as a book's initials.
fn skip_footnote_mark(text: &str) -> Option<&str> {
    strip_prefix_in_any_case(text, "<sup")?;
    let found = pattern!(r"(?i)^<sup[^<>]{0,60}>([^<\n]{1,8})</sup>").captures(text)?;
    let is_part_of_figure = is_one_of(&found[1], &["st", "nd", "rd", "th"])
        || text[found[0].len()..].starts_with(['/', '\u{2044}']);
    (!is_part_of_figure).then_some(&text[found[0].len()..])
}

/// Returns whether `rest` opens some small print after a title, which is the last line of `before`.
fn starts_note_on_title(before: &str, rest: &str) -> bool {
    let is_small_print = ["<sup", "<sub", "<small"]
        .iter()
        .any(|tag| strip_prefix_in_any_case(rest, tag).is_some());
    if !is_small_print {
        return false;
    }
    let title = pattern!(r"[\n\x02][> ]*(#+ |\x01|\*\*)?[A-Z][^\n\x02.:\d]*$");
    let start = before.floor_char_boundary(before.len().saturating_sub(LONGEST_TITLE));
    let line_start = if start == 0 { "\n" } else { "" };
    title.is_match(&format!("{line_start}{}", &before[start..]))
}

/// Returns the mark for the tag that the text starts with, and what follows that tag.
fn read_tag(text: &str) -> Option<(String, &str)> {
    let inside = text.strip_prefix('<')?;
    let (tag, after) = inside.split_at(inside.find(['<', '>'])?);
    let after = after.strip_prefix('>')?;
    let is_closing = tag.starts_with('/');
    let name = tag.trim_start_matches('/').split([' ', '\n', '/']).next()?;

    let mark = match name.to_ascii_lowercase().as_str() {
        "b" | "strong" => BOLD.to_string(),
        "td" | "th" | "dd" => " | ".to_owned(),
        "p" => format!("{LINE_BREAK}{LINE_BREAK}"),
        "li" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" if is_closing => LINE_BREAK.to_string(),
        "li" => format!("{LINE_BREAK}- "),
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
            let level = name[1..].parse().ok()?;
            format!("{LINE_BREAK}{} ", "#".repeat(level))
        }
        _ if is_one_of(name, &BLOCK_TAGS) => LINE_BREAK.to_string(),
        _ if is_one_of(name, &INLINE_TAGS) => String::new(),
        // A placeholder has no attributes, and is never closed.
        _ if is_closing || tag.contains("=\"") => String::new(),
        _ => return None,
    };
    Some((mark, after))
}
