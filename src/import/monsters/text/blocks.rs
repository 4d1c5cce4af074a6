//! Finds where each stat block in a document starts and ends, and which line is its name.
//!
//! A block is known by its lines of Armor Class and Hit Points. Its name is looked for above them,
//! and it may run on as far as the next block's name.

use super::labels::{find_kind, is_kind, is_prose_heading, read_facts};
use super::sections::read_section;
use crate::import::monsters::build::is_only_scores;
use crate::import::monsters::markup::SourceLine;
use crate::import::monsters::raw::HeaderField;
use crate::import::monsters::wording::{
    ends_sentence, has_any_word, is_one_of, is_unfinished, without_brackets, words,
};
use crate::model::dungeon::MAX_NAME;
use crate::util::text;

/// The figures of one block lie within this many lines of each other.
const NEAR: usize = 40;
/// A name that is not a heading has no more than this many lines of prose beneath it.
const MOST_PROSE_UNDER_NAME: usize = 2;
const MOST_WORDS_IN_NAME: usize = 10;
/// A heading made only of these words, such as "Combat Statistics", names no monster.
const GENERIC_WORDS: [&str; 25] = [
    "and",
    "attribute",
    "attributes",
    "base",
    "basic",
    "block",
    "blocks",
    "combat",
    "core",
    "d",
    "defense",
    "defenses",
    "details",
    "e",
    "field",
    "game",
    "info",
    "property",
    "sheet",
    "stat",
    "statblock",
    "statistic",
    "statistics",
    "stats",
    "value",
];

/// The lines that may belong to one stat block. Prose may follow it among them.
pub struct BlockLines<'a> {
    pub name: Option<&'a SourceLine>,
    /// The line right above the name, if that could be the real name and this only its subtitle.
    pub above_name: Option<&'a SourceLine>,
    pub body: &'a [SourceLine],
    /// The frame that its figures are in.
    pub frame: Option<usize>,
}

/// What a line gives towards the head of a stat block.
#[derive(Clone, Copy, PartialEq)]
enum LineRole {
    ArmourAndHitPoints,
    Armour,
    HitPoints,
    /// A speed or a challenge rating, which a door or a web with an AC would not have.
    SpeedOrChallenge,
    OtherFigures,
    Kind,
    SectionHeading,
    Other,
}

/// The first and last of the lines that give a block's Armor Class and Hit Points.
#[derive(Clone, Copy)]
struct Anchor {
    first: usize,
    last: usize,
}

/// Where a block starts.
struct BlockStart {
    name: Option<usize>,
    first_line: usize,
    anchor: Anchor,
}

pub fn find(lines: &[SourceLine]) -> Vec<BlockLines<'_>> {
    let roles: Vec<LineRole> = lines.iter().map(role_of).collect();
    let mut starts: Vec<BlockStart> = Vec::new();
    let mut floor = 0;
    for anchor in find_anchors(&roles) {
        let name = find_name(lines, &roles, floor, anchor.first);
        let has_name_close_above = name.is_some_and(|name| name + 1 == anchor.first);
        let is_block = has_name_close_above || has_more_figures(&roles, anchor);
        // A name is never looked for twice in the same lines.
        let top = top_of_head(&roles, floor, anchor.first);
        floor = anchor.last + 1;
        if is_block {
            let first_line = name.unwrap_or(top);
            starts.push(BlockStart {
                name,
                first_line,
                anchor,
            });
        }
    }

    let mut blocks = Vec::new();
    for (index, start) in starts.iter().enumerate() {
        let end = starts
            .get(index + 1)
            .map_or(lines.len(), |next| next.first_line);
        let body_start = start.first_line + usize::from(start.name.is_some());
        blocks.push(BlockLines {
            name: start.name.map(|name| &lines[name]),
            above_name: start
                .name
                .and_then(|name| find_rival_name(lines, &roles, name)),
            body: &lines[body_start..end],
            frame: lines[start.anchor.first].frame,
        });
    }
    blocks
}

fn role_of(line: &SourceLine) -> LineRole {
    let facts = read_facts(line);
    let states = |wanted: HeaderField| {
        facts
            .iter()
            .any(|label| label.fact == wanted && !label.value.is_empty())
    };
    match (
        states(HeaderField::ArmourClass),
        states(HeaderField::HitPoints),
    ) {
        (true, true) => LineRole::ArmourAndHitPoints,
        (true, false) => LineRole::Armour,
        (false, true) => LineRole::HitPoints,
        _ if states(HeaderField::Speed) || states(HeaderField::Challenge) => {
            LineRole::SpeedOrChallenge
        }
        _ if read_section(line).is_some() => LineRole::SectionHeading,
        _ if is_kind(line) => LineRole::Kind,
        _ if !facts.is_empty() || is_only_scores(&line.text) => LineRole::OtherFigures,
        _ => LineRole::Other,
    }
}

/// Pairs each Armor Class with its Hit Points. One with no partner counts only beneath a line of
/// size and type, so that a block which lacks a figure is reported, not joined to the one before.
fn find_anchors(roles: &[LineRole]) -> Vec<Anchor> {
    let is_anchor = |role: LineRole| {
        matches!(
            role,
            LineRole::ArmourAndHitPoints | LineRole::Armour | LineRole::HitPoints
        )
    };
    let candidates: Vec<usize> = (0..roles.len())
        .filter(|&at| is_anchor(roles[at]))
        .collect();

    let mut anchors = Vec::new();
    let mut remaining = candidates.as_slice();
    while let [first, rest @ ..] = remaining {
        let first = *first;
        remaining = rest;
        if let [last, after @ ..] = rest
            && are_partners(roles, first, *last)
        {
            anchors.push(Anchor { first, last: *last });
            remaining = after;
        } else if roles[first] == LineRole::ArmourAndHitPoints || follows_kind(roles, first) {
            anchors.push(Anchor { first, last: first });
        }
    }
    anchors
}

fn are_partners(roles: &[LineRole], first: usize, last: usize) -> bool {
    let is_pair = matches!(
        (roles[first], roles[last]),
        (LineRole::Armour, LineRole::HitPoints) | (LineRole::HitPoints, LineRole::Armour)
    );
    if !is_pair || last - first > NEAR {
        return false;
    }
    let between = &roles[first + 1..last];
    let prose_count = between
        .iter()
        .filter(|&&role| role == LineRole::Other)
        .count();
    prose_count <= MOST_PROSE_UNDER_NAME
        && !between
            .iter()
            .any(|role| matches!(role, LineRole::Kind | LineRole::SectionHeading))
}

fn follows_kind(roles: &[LineRole], at: usize) -> bool {
    let mut above = roles[..at].iter().rev().take(NEAR);
    let nearest =
        above.find(|role| !matches!(role, LineRole::OtherFigures | LineRole::SpeedOrChallenge));
    nearest == Some(&LineRole::Kind)
}

/// Returns whether the lines right around an anchor give anything else that a creature has.
fn has_more_figures(roles: &[LineRole], anchor: Anchor) -> bool {
    let mut nearby = roles[anchor.first..]
        .iter()
        .take(anchor.last - anchor.first + 4);
    follows_kind(roles, anchor.first)
        || nearby.any(|role| matches!(role, LineRole::SpeedOrChallenge | LineRole::OtherFigures))
}

/// Returns the first of the unbroken run of figures that ends at `anchor`.
fn top_of_head(roles: &[LineRole], floor: usize, anchor: usize) -> usize {
    let mut top = anchor;
    while top > floor
        && matches!(
            roles[top - 1],
            LineRole::Kind | LineRole::OtherFigures | LineRole::SpeedOrChallenge
        )
    {
        top -= 1;
        if roles[top] == LineRole::Kind {
            break;
        }
    }
    top
}

/// Looks upwards from a block's figures for its name, no further than the line `floor`.
fn find_name(
    lines: &[SourceLine],
    roles: &[LineRole],
    floor: usize,
    anchor: usize,
) -> Option<usize> {
    let mut has_passed_kind = false;
    let mut prose_count = 0;
    // Above a heading such as "Stat Block", only a larger heading or one outside the block's
    // frame can be the name.
    let mut generic_level = usize::MAX;
    let mut subtitle = None;
    for at in (floor..anchor).rev() {
        let line = &lines[at];
        if let Some(level) = line.heading {
            let is_generic = is_generic(line) || roles[at] == LineRole::SectionHeading;
            if roles[at] == LineRole::SectionHeading && floor > 0 {
                break;
            } else if is_generic {
                generic_level = generic_level.min(level);
            } else if roles[at] == LineRole::Kind && !has_passed_kind {
                has_passed_kind = true;
            } else if level < generic_level || level == 1 || line.frame != lines[anchor].frame {
                return Some(at);
            }
            continue;
        }
        match roles[at] {
            LineRole::SectionHeading if floor > 0 => break,
            LineRole::Kind if !has_passed_kind => has_passed_kind = true,
            _ if generic_level != usize::MAX || is_generic(line) => {}
            // "Tiny Beast" above a line of size and type is a name, and so is "Treasure Mimic".
            LineRole::Kind => return Some(at),
            LineRole::OtherFigures if is_name_like_label(lines, roles, at) => return Some(at),
            LineRole::Other if !has_passed_kind && has_kind_close_above(roles, floor, at) => {}
            LineRole::Other if prose_count <= MOST_PROSE_UNDER_NAME && could_be_name(line) => {
                if !could_be_subtitle(lines, floor, at) {
                    return Some(at);
                }
                subtitle = Some(at);
            }
            LineRole::Other => prose_count += 1,
            _ => {}
        }
    }
    // Plain text has no headings, and may have any amount of prose under its first line.
    let opens_document =
        floor == 0 && anchor > 0 && roles[0] == LineRole::Other && could_be_name(&lines[0]);
    let is_aside = lines[0].frame.is_some() && lines[0].frame != lines[anchor].frame;
    subtitle.or((opens_document && !is_aside).then_some(0))
}

/// Returns the line right above a plain name, if that could be a name too.
fn find_rival_name<'a>(
    lines: &'a [SourceLine],
    roles: &[LineRole],
    name: usize,
) -> Option<&'a SourceLine> {
    let at = name.checked_sub(1)?;
    let line = &lines[at];
    let is_rival = lines[name].heading.is_none()
        && !lines[name].follows_gap
        && line.follows_gap
        && roles[at] == LineRole::Other
        && could_be_name(line);
    is_rival.then_some(line)
}

/// Returns whether a line lies between a block's size and its figures, where no name does.
fn has_kind_close_above(roles: &[LineRole], floor: usize, at: usize) -> bool {
    let mut above = roles[floor..at].iter().rev().take(MOST_PROSE_UNDER_NAME);
    above.any(|&role| role == LineRole::Kind)
}

/// Returns whether a line that could be a name could as well be a note under the real name.
fn could_be_subtitle(lines: &[SourceLine], floor: usize, at: usize) -> bool {
    let line = &lines[at];
    if line.text.starts_with("Name:") || line.follows_fence {
        return false;
    }
    if let Some(lead) = &line.bold_lead {
        // "**Role** Brute" is a note, and "**Goblin** (CR 1/4)" is a name.
        let rest = line.text[lead.len()..].trim_start();
        return lead.ends_with(':')
            || (rest.starts_with(char::is_alphanumeric) && find_kind(rest).is_none());
    }
    let mut above = lines[floor..at].iter().rev().take(MOST_PROSE_UNDER_NAME);
    let is_under_heading = above.any(|other| {
        other.heading.is_some()
            && other.frame == line.frame
            && !is_generic(other)
            && read_section(other).is_none()
    });
    line.is_italic || line.text.contains(':') || is_under_heading
}

/// Returns whether a line such as "Treasure Mimic" is a name, though it starts with a label.
fn is_name_like_label(lines: &[SourceLine], roles: &[LineRole], at: usize) -> bool {
    let line = &lines[at];
    let is_first_of_block = at == 0 || line.follows_gap || ends_sentence(&lines[at - 1].text);
    let has_own_label = line
        .bold_lead
        .as_ref()
        .is_some_and(|lead| *lead != line.text);
    is_first_of_block
        && matches!(
            roles[at + 1],
            LineRole::Kind | LineRole::Armour | LineRole::ArmourAndHitPoints
        )
        && (at == 0 || roles[at - 1] != LineRole::Kind)
        && !has_own_label
        && !line
            .text
            .contains(|letter: char| letter == ':' || letter.is_ascii_digit())
        && could_be_name(line)
}

fn is_generic(line: &SourceLine) -> bool {
    let name = without_brackets(&line.text);
    let is_all_generic = words(&name).all(|word| is_one_of(word, &GENERIC_WORDS));
    // "Stat" is too little to go by where nothing marks a heading, but a table's header row is not.
    is_all_generic
        || is_prose_heading(line)
        || (line.heading.is_some() && is_only_scores(&line.text))
}

/// Returns whether a line that is no heading is short and bare enough to be a name.
fn could_be_name(line: &SourceLine) -> bool {
    // "**Veteran** · Medium humanoid" has its name and its kind on one line.
    if let Some(lead) = &line.bold_lead
        && !lead.ends_with(['.', ':'])
        && let Some(kind) = find_kind(&line.text[lead.len()..])
        && let Some((before_kind, _)) = line.text.split_once(kind)
        && !has_any_word(before_kind, &["is", "are"])
    {
        return true;
    }
    let name = line.text.strip_prefix("Name:").unwrap_or(&line.text);
    let word_count = name.split(' ').count();
    // A short name may have an abbreviation in it, as "Dr. Vane" has.
    let is_sentence = (name.ends_with('.') && word_count > 1)
        || (name.contains(". ") && word_count > MOST_WORDS_IN_NAME / 2);
    text::length(name) <= MAX_NAME
        && word_count <= MOST_WORDS_IN_NAME
        && !is_sentence
        && !is_unfinished(name)
        && !name.contains("://")
        && !name.starts_with(['"', '“', '#'])
}
