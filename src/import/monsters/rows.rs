//! Lines of pasted text or Markdown, with their marks taken off and what those meant noted.

use crate::util::text::{self, pattern};

const MOST_BYTES: usize = 4 << 20;
const MOST_LINES: usize = 100_000;

#[derive(Debug)]
pub struct Row {
    pub text: String,
    pub is_heading: bool,
    /// The words in bold that it opens with.
    pub lead: Option<String>,
    /// It is inside a quotation or a frame, as a stat block among prose is.
    pub is_framed: bool,
}

/// Blank lines and those that are only marks are left out.
pub fn of(text: &str) -> Result<Vec<Row>, String> {
    let text = if text.len() <= MOST_BYTES {
        html_escape::decode_html_entities(text)
    } else {
        Default::default()
    };
    let lines = text
        .split(['\n', '\r', '\u{2028}', '\u{2029}'])
        .filter(|line| !line.trim().is_empty());
    if text.is_empty() || lines.clone().count() > MOST_LINES {
        return Err(format!(
            "a text of monsters can have up to {} MB and {MOST_LINES} lines",
            MOST_BYTES >> 20
        ));
    }
    let (mut rows, mut depth) = (Vec::new(), 0_usize);
    for line in lines.map(str::trim) {
        let is_framed = depth > 0 || line.starts_with('>');
        depth = (depth + line.matches("{{").count()).saturating_sub(line.matches("}}").count());
        let line = line.trim_start_matches(['>', ' ']);
        let is_heading = line.starts_with('#');
        let line = line.trim_start_matches(['#', '-', '•', ' ']);
        let bold = line
            .strip_prefix("**")
            .and_then(|rest| rest.trim_start_matches('*').split_once("**"));
        let text = without_marks(line);
        if text.contains(char::is_alphanumeric) {
            rows.push(Row {
                text,
                is_heading,
                lead: bold.map(|(lead, _)| without_marks(lead)),
                is_framed,
            });
        }
    }
    Ok(rows)
}

fn without_marks(line: &str) -> String {
    let mut line = line
        .replace(['*', '_', '\u{AD}', '\u{200B}'], "")
        .replace("-‐", "-")
        .replace(['−', '‐'], "-")
        .replace(['|', '\t'], " ");
    // Most lines have none of these, and a search for them is slow.
    if line.contains(['[', '<', '{', '}', '\\']) {
        line = pattern!(
            r"!\[[^\]]*\]\([^)]*\)|</?[a-zA-Z][^<>]*>|\{\{[^\s}]*|\}\}|\\(page|column)\w*"
        )
        .replace_all(&line, " ")
        .into_owned();
        line = pattern!(r"\[([^\]]*)\]\([^)]*\)")
            .replace_all(&line, "$1")
            .into_owned();
    }
    text::tidy_line(
        &line
            .replace("::", " ")
            .replace("--", "-")
            .replace('½', "1/2")
            .replace('¼', "1/4")
            .replace('⅛', "1/8"),
    )
}
