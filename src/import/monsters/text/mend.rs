//! Joins and splits lines, so that each fact, heading and name is whole on a line of its own.

use super::labels::{is_figure, is_kind, is_label, read_facts};
use super::respell::with_usual_label;
use super::sections::read_section;
use crate::import::monsters::markup::SourceLine;
use crate::import::monsters::wording::{append_line, has_open_bracket, starts_with_digit};
use crate::util::text::pattern;

/// A line that is longer than this many bytes was not wrapped.
const LONGEST_WRAPPED: usize = 300;

pub fn mended(lines: Vec<SourceLine>) -> Vec<SourceLine> {
    let mut mended: Vec<SourceLine> = Vec::with_capacity(lines.len());
    // Some converters print "null" for a part that a monster lacks.
    for line in lines.into_iter().filter(|line| line.text != "null") {
        let Some(previous) = mended.last_mut() else {
            mended.push(line);
            continue;
        };
        if let Some(facts) = facts_of_columns(previous, &line) {
            mended.pop();
            mended.extend(facts);
        } else if closes_bracket(previous, &line)
            || is_value_of(previous, &line)
            || runs_into_next_fact(previous, &line)
        {
            append_line(&mut previous.text, &line.text, false);
            previous.heading = None;
            previous.is_joined = true;
            // Mending a broken word may have taken the hyphen that the bold ended with.
            previous
                .bold_lead
                .take_if(|lead| !previous.text.starts_with(lead.as_str()));
        } else if let Some(parts) = split_after_heading(&line) {
            mended.extend(parts);
        } else if let Some(parts) = split_after_kind(&line) {
            mended.extend(parts);
        } else {
            let respelt = with_usual_label(previous, &line);
            mended.push(respelt.unwrap_or(line));
        }
    }
    mended
}

/// Returns a line for each column of a table that has labels in one row and values in the next.
fn facts_of_columns(labels: &SourceLine, values: &SourceLine) -> Option<Vec<SourceLine>> {
    let label_count = labels.cells.iter().filter(|cell| is_label(cell)).count();
    let has_figures = values.cells.iter().any(|cell| starts_with_digit(cell));
    if label_count < 2 || labels.cells.len() != values.cells.len() || !has_figures {
        return None;
    }
    // A row such as "AC | 15 | HP | 30" has its own values.
    if labels.cells.iter().any(|cell| starts_with_digit(cell)) {
        return None;
    }
    let mut facts = Vec::new();
    for (label, value) in labels.cells.iter().zip(&values.cells) {
        facts.push(SourceLine {
            text: format!("{label}: {value}"),
            frame: labels.frame,
            ..SourceLine::default()
        });
    }
    Some(facts)
}

/// Returns whether a line was wrapped inside brackets, as a name's "(Recharge 5-6)" may be.
fn closes_bracket(previous: &SourceLine, line: &SourceLine) -> bool {
    let closes_first = line
        .text
        .find(['(', ')'])
        .is_some_and(|at| line.text[at..].starts_with(')'));
    closes_first
        && line.bold_lead.is_none()
        && line.heading.is_none()
        && previous.text.len() <= LONGEST_WRAPPED
        && has_open_bracket(&previous.text)
}

/// Returns whether a line is the figure for a label that stands alone above it, as on Roll20.
fn is_value_of(previous: &SourceLine, line: &SourceLine) -> bool {
    if !starts_with_digit(line.text.trim_start_matches(['+', '-'])) {
        return false;
    }
    let facts = read_facts(previous);
    facts
        .last()
        .is_some_and(|label| label.value.is_empty() && is_figure(label.fact))
}

/// Returns whether a line is the end of a wrapped fact, with another fact after that end.
fn runs_into_next_fact(previous: &SourceLine, line: &SourceLine) -> bool {
    let could_be_wrapped = line.text.starts_with(char::is_lowercase)
        && !line.follows_gap
        && previous.text.starts_with(char::is_uppercase)
        && previous.text.len().max(line.text.len()) <= LONGEST_WRAPPED;
    if !could_be_wrapped {
        return false;
    }
    let fact_count = read_facts(previous).len();
    if fact_count == 0 || !read_facts(line).is_empty() {
        return false;
    }
    let joined = SourceLine {
        text: format!("{} {}", previous.text, line.text),
        ..previous.clone()
    };
    read_facts(&joined).len() > fact_count
}

/// Splits "Large beast, unaligned | CR 3" into the size and type, and the facts that follow.
fn split_after_kind(line: &SourceLine) -> Option<[SourceLine; 2]> {
    if line.heading.is_some() || line.bold_lead.is_some() || line.text.len() > LONGEST_WRAPPED {
        return None;
    }
    let found = pattern!(r"[ ,;·•—–(-]+((?:CR|Challenge(?: Rating)?|AC|Armou?r Class):? \d.*)")
        .captures(&line.text)?;
    let kind = SourceLine {
        text: line.text[..found.get(0)?.start()].to_owned(),
        ..line.clone()
    };
    let facts = SourceLine {
        text: found[1].to_owned(),
        frame: line.frame,
        ..SourceLine::default()
    };
    is_kind(&kind).then_some([kind, facts])
}

/// Splits "Actions: Bite. It bites." into the section's heading and the rest.
fn split_after_heading(line: &SourceLine) -> Option<[SourceLine; 2]> {
    // A pasted page may have lost the line break, and have nothing in its place.
    let (name, rest) = match line.text.strip_prefix("Actions ") {
        Some(rest) if pattern!(r"^[A-Z][\w ]{1,30}\. ").is_match(rest) => ("Actions", rest),
        _ => line.text.split_once(": ")?,
    };
    if !name.ends_with(['s', 'S']) || !read_facts(line).is_empty() {
        return None;
    }
    let heading = SourceLine {
        text: name.to_owned(),
        frame: line.frame,
        ..SourceLine::default()
    };
    read_section(&heading)?;
    let rest = SourceLine {
        text: rest.to_owned(),
        frame: line.frame,
        ..SourceLine::default()
    };
    Some([heading, rest])
}
