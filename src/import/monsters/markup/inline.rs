//! Takes the Markdown out of one line: emphasis, links, pictures, escapes and entities.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::BOLD;
use crate::import::monsters::characters::normalised;
use crate::util::text::pattern;

/// Put before a line, this stops the parser from taking "3) piercing" for an item of a list.
const PARAGRAPH_START: &str = "¶ ";
/// The parser is given no more than this many bytes at once, as some runs of marks make it slow.
const LONGEST_MARKED_LINE: usize = 8000;

/// Returns the words of a line, with [`BOLD`] wherever bold starts or ends.
pub fn without_marks(line: &str) -> String {
    let mut line = without_homebrewery_braces(line);
    // Obsidian's plugins draw ":FasShield:" as an icon, and Homebrewery sets "^MM^" as a superscript.
    if line.starts_with(':') || line.contains(" :") || line.contains('^') {
        let decoration = pattern!(r"(^|[ |]):[A-Za-z][A-Za-z_]+:( |$)|\^[A-Z*†]{1,8}\^");
        line = decoration.replace_all(&line, "$1").into_owned();
    }
    // Some notes set their dice as mathematics: "$2d6 + 4$".
    if line.contains('$') {
        let mathematics = pattern!(r"\$([\dd +-]{1,30})\$");
        line = mathematics.replace_all(&line, "$1").into_owned();
    }
    if !line.contains(['*', '_', '[', '`', '&', '\\', '~']) {
        return line;
    }
    if line.len() > LONGEST_MARKED_LINE {
        return without_stray_emphasis(&line);
    }
    // Obsidian escapes the bar of a link in a table, and allows spaces in a link's address.
    let mut line = line.replace("\\|", "|");
    if line.contains("](") {
        let address = pattern!(r"\]\((?:[^()]|\([^()]*\))*\)");
        line = address.replace_all(&line, "](#)").into_owned();
    }
    // A button that rolls dice may be followed by the same roll in brackets.
    if line.contains("`dice:") {
        let repeated = pattern!(r"`dice:[^`(]*` \((`[^`]*`|[+-]\d+( to hit)?)\)");
        line = repeated.replace_all(&line, "$1").into_owned();
    }

    let paragraph = format!("{PARAGRAPH_START}{line}");
    let options = Options::ENABLE_WIKILINKS | Options::ENABLE_STRIKETHROUGH;
    let mut words = String::new();
    let mut hidden_depth = 0_usize;
    for event in Parser::new_ext(&paragraph, options) {
        match event {
            Event::Start(Tag::Image { .. } | Tag::Strikethrough) => hidden_depth += 1,
            Event::End(TagEnd::Image | TagEnd::Strikethrough) => {
                hidden_depth = hidden_depth.saturating_sub(1);
            }
            _ if hidden_depth > 0 => {}
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => words.push(BOLD),
            Event::Text(text) | Event::InlineHtml(text) => words.push_str(&text),
            Event::Code(code) => words.push_str(&shown_for_code(&code)),
            _ => {}
        }
    }
    let words = words
        .strip_prefix(PARAGRAPH_START.trim_end())
        .unwrap_or(&words);
    // An entity may have stood for a minus sign or a soft hyphen.
    let pieces: Vec<String> = words.split(BOLD).map(normalised).collect();
    without_stray_emphasis(&pieces.join(&BOLD.to_string()))
}

/// Returns what Obsidian shows for a span of code, which may be a roll: `dice: 5d6|text(17)`.
fn shown_for_code(code: &str) -> String {
    let Some(roll) = code.strip_prefix("dice:") else {
        return code.to_owned();
    };
    if let Some((_, label)) = roll.split_once("|text(") {
        return label.trim_end_matches(')').to_owned();
    }
    roll.split('|').next().unwrap_or_default().trim().to_owned()
}

/// Removes Homebrewery's `{{class` and `}}` around some words, and its `{style:value}`.
fn without_homebrewery_braces(line: &str) -> String {
    if !line.contains(['{', '}']) {
        return line.to_owned();
    }
    let braces =
        pattern!(r#"\{\{(?:"[^"]*"|[^\s{}])*|\}\}|\{[\w-]+[:,=][^{}]*\}|\{[a-z#.][\w-]*\}"#);
    braces.replace_all(line, " ").into_owned()
}

/// Removes the marks of emphasis that strict Markdown leaves, as it does in `**Bite.**Melee`.
fn without_stray_emphasis(line: &str) -> String {
    if !line.contains(['*', '_']) {
        return line.to_owned();
    }
    let line = pattern!(r"(\d ?)\*( ?\d)").replace_all(line, "${1}×$2");
    let line = pattern!(r"\*{2,}|_{2,}").replace_all(&line, BOLD.to_string());
    line.replace('*', "").replace('_', " ")
}
