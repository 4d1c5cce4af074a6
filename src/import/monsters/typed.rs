//! Finds the stat blocks in some lines, and sorts each one's lines into facts, scores and entries.

use super::rows::Row;
use super::sheet::{Entry, Fact, Group, RawStatBlock};
use crate::util::text::{self, pattern};

/// In lines: how far the hit points may be from the armour class, and the name above it.
const NEAR: usize = 24;
/// In percent of an entry's longest line: one that is shorter was not wrapped.
const FULL_LINE: usize = 70;
const LONGEST_ENTRY_NAME: usize = 60;
const MOST_ROWS: usize = 1000;
/// These open a line within an entry.
const NOT_NAMES: [&str; 11] = [
    "hit",
    "miss",
    "failure",
    "success",
    "trigger",
    "response",
    "at will",
    "cantrip",
    "saving throw",
    "attack roll",
    "weapon attack",
];

fn opens_with_figure(row: &Row, wanted: Fact) -> bool {
    Fact::read(&row.text).is_some_and(|(fact, value)| {
        fact == wanted && value.starts_with(|first: char| first.is_ascii_digit())
    })
}

/// "Large monstrosity, unaligned", perhaps within a sentence.
fn kind_in(line: &str) -> Option<&str> {
    let sized =
        pattern!(r"(?i)\b(tiny|small|medium|large|huge|gargantuan) [a-z][a-z -]*(\([^)]*\))?");
    sized.find(line).map(|found| found.as_str().trim())
}

/// Each from its name to its end.
pub fn blocks(rows: &[Row]) -> Vec<&[Row]> {
    let has_hit_points = |at: usize| {
        rows[at.saturating_sub(NEAR)..rows.len().min(at + NEAR)]
            .iter()
            .any(|row| opens_with_figure(row, Fact::HitPoints))
    };
    let armours = (0..rows.len())
        .filter(|&at| opens_with_figure(&rows[at], Fact::ArmourClass) && has_hit_points(at));
    let mut found: Vec<(usize, usize)> = Vec::new();
    for armour in armours {
        let first = found
            .last()
            .map_or(0, |&(_, before)| before + 1)
            .max(armour.saturating_sub(NEAR));
        let heading = (first..armour)
            .rev()
            .find(|&at| rows[at].is_heading && Group::named(&rows[at].text).is_none());
        let over_kind = (first + 1..armour).rev().find(|&at| {
            kind_in(&rows[at].text).is_some_and(|kind| rows[at].text.starts_with(kind))
        });
        // With neither, a later "AC" is part of some entry.
        found.extend(
            heading
                .or(over_kind.map(|at| at - 1))
                .or(found.is_empty().then_some(first))
                .map(|name| (name, armour)),
        );
    }
    let nexts = found
        .iter()
        .skip(1)
        .map(|&(name, _)| name)
        .chain([rows.len()]);
    let block = |(&(name, armour), next): (&(usize, usize), usize)| {
        let end = (armour..next)
            .find(|&at| rows[armour].is_framed && !rows[at].is_framed)
            .unwrap_or(next);
        &rows[name..end.min(name + MOST_ROWS)]
    };
    found.iter().zip(nexts).map(block).collect()
}

/// What the last line was, which the next may go on with.
enum Open {
    Nothing,
    Fact(Fact),
    Entry {
        longest_line: usize,
        is_wrapped: bool,
    },
    /// A section that is no part of a stat block.
    Prose,
}

pub fn sheet(rows: &[Row]) -> RawStatBlock {
    let is_nameless = Fact::read(&rows[0].text).is_some();
    let mut sheet = RawStatBlock {
        name: if is_nameless {
            String::new()
        } else {
            rows[0].text.clone()
        },
        ..RawStatBlock::default()
    };
    let (mut open, mut group) = (Open::Nothing, Group::Traits);
    for row in &rows[usize::from(!is_nameless)..] {
        let (line, is_in_head) = (row.text.as_str(), sheet.entries.is_empty());
        let fact = Fact::read(line).filter(|(fact, _)| {
            (is_in_head || row.lead.is_some()) && !sheet.facts.contains_key(fact)
        });
        open = if let Some(named) = Group::named(line) {
            group = named;
            Open::Nothing
        } else if row.is_heading && text::mentions(line, "action") {
            group = Group::Actions;
            sheet.entries.push(Entry {
                group,
                name: line.to_owned(),
                text: String::new(),
            });
            Open::Entry {
                longest_line: 0,
                is_wrapped: false,
            }
        } else if row.is_heading {
            sheet.unread.push(line.to_owned());
            Open::Prose
        } else if matches!(open, Open::Prose) {
            Open::Prose
        } else if let Some((fact, value)) = fact {
            sheet.facts.insert(fact, value.to_owned());
            Open::Fact(fact)
        } else if is_in_head && is_of_scores(line) {
            sheet.scores += &format!(" {line}");
            Open::Nothing
        } else if let Some(kind) =
            kind_in(line).filter(|_| sheet.facts.is_empty() && sheet.kind.is_empty())
        {
            sheet.kind = kind.to_owned();
            Open::Nothing
        } else {
            take_text(&mut sheet, row, group, open)
        };
    }
    sheet
}

fn is_of_scores(line: &str) -> bool {
    let names = pattern!(
        r"(?i)\b(str(ength)?|dex(terity)?|con(stitution)?|int(elligence)?|wis(dom)?|cha(risma)?|mod|save|ability|score)\b"
    );
    !names.replace_all(line, "").contains(char::is_alphabetic)
}

/// A line that opens an entry, or goes on with whatever is open.
fn take_text(sheet: &mut RawStatBlock, row: &Row, group: Group, open: Open) -> Open {
    let line = row.text.as_str();
    let is_mid_sentence = matches!(
        open,
        Open::Entry {
            is_wrapped: true,
            ..
        }
    ) && row.lead.is_none()
        && !line.contains("Attack");
    let mut longest_line = line.len();
    match (
        opening(row).filter(|_| !is_mid_sentence),
        open,
        sheet.entries.last_mut(),
    ) {
        (Some((name, text)), ..) => sheet.entries.push(Entry {
            group,
            name: name.to_owned(),
            text: text.to_owned(),
        }),
        (
            None,
            Open::Entry {
                longest_line: before,
                ..
            },
            Some(entry),
        ) => {
            entry.text += &format!(" {line}");
            longest_line = longest_line.max(before);
        }
        (None, Open::Fact(fact), _) => {
            sheet
                .facts
                .entry(fact)
                .and_modify(|value| *value += &format!(" {line}"));
            return Open::Fact(fact);
        }
        (None, ..) if group == Group::Legendary => sheet.entries.push(Entry {
            group,
            name: String::new(),
            text: line.to_owned(),
        }),
        (None, ..) => {
            sheet.unread.push(line.to_owned());
            return Open::Nothing;
        }
    }
    let is_list = line.contains(':');
    Open::Entry {
        longest_line,
        is_wrapped: !is_list
            && !line.ends_with(['.', '!', '?', ')', '"', '”'])
            && 100 * line.len() >= FULL_LINE * longest_line,
    }
}

/// The name and the text of "Keen Smell. It has..." or "Bite: Melee...".
fn opening(row: &Row) -> Option<(&str, &str)> {
    let titled = pattern!(
        r"^[A-Z][^\s.:(),]*(,? ([A-Z&][^\s.:(),]*|of|the|and|or|in|to|a|from|with|on|by|for)){0,6}( \([^)]*\))?[.:]( |$)"
    );
    let lead = row
        .lead
        .as_deref()
        .filter(|lead| row.text.starts_with(lead) && lead.starts_with(char::is_alphanumeric));
    let length = lead
        .map(str::len)
        .or_else(|| titled.find(&row.text).map(|found| found.end()))?;
    let (name, text) = row.text.split_at(length);
    let is_label =
        name.trim_end().ends_with(':') && NOT_NAMES.iter().any(|words| text::mentions(name, words));
    let name = name.trim_end_matches(['.', ':', ' ']);
    (!is_label && name.split(" (").next()?.len() <= LONGEST_ENTRY_NAME)
        .then(|| (name, text.trim_start_matches(['.', ':', ' '])))
}
