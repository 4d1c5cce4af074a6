//! Reads the line that names a stat block, and checks the name against the block's rules.

use itertools::Itertools;

use super::labels::find_kind;
use crate::import::monsters::markup::SourceLine;
use crate::import::monsters::raw::{HeaderField, RawStatBlock};
use crate::import::monsters::report::Remark;
use crate::import::monsters::wording::{has_any_word, without_brackets, words};
use crate::util::text::{self, pattern};

/// A word with fewer bytes than this, such as "the", shows nothing about a name.
const SHORTEST_TELLING_WORD: usize = 4;

/// Starts a stat block from the line of its name, which may also give its kind and its CR.
pub fn read_name(line: &SourceLine) -> RawStatBlock {
    let mut raw = RawStatBlock::default();
    let mut name = without_decoration(&line.text);
    if let Some(found) = pattern!(r"(?i)[ (\[,:·–—-]+(?:CR|Challenge):? (\d[\d/.]*)").captures(name)
        && let Some(whole) = found.get(0)
    {
        raw.set(HeaderField::Challenge, &found[1]);
        name = &name[..whole.start()];
    }
    if let Some(lead) = &line.bold_lead
        && let Some(kind) = find_kind(&line.text[lead.len()..])
    {
        raw.set(HeaderField::Type, kind);
        name = lead;
    }
    if let Some((before, after)) = name.split_once(" - ").or(name.split_once(" — "))
        && let Some(kind) = find_kind(after).filter(|kind| after.starts_with(kind))
    {
        raw.set(HeaderField::Type, kind);
        name = before;
    }
    let around_name = pattern!(
        r"(?i)^((\w+ )?stat ?block|name|monster|creature|npc|boss|adversary)( ?:| [–—-] )|[ :–—-]+(stat ?block|statistics|stats)( \(.*\))?$"
    );
    let name = around_name.replace_all(name, "");
    let mut name = name.trim_matches([':', ' ']);
    if let Some(offset) = find_page_note(name) {
        raw.left_out.push(name[offset..].trim().to_owned());
        name = &name[..offset];
    }
    if has_more_than_name(name) {
        raw.remarks.push(Remark::NameHasMore);
    }
    raw.name = name.to_owned();
    raw
}

/// Returns a line without the signs, pictures and outline number that decorate a heading.
fn without_decoration(line: &str) -> &str {
    let is_sign = |letter: char| !letter.is_alphanumeric() && !"\"“”'‘’()[]+!?.".contains(letter);
    let mut name = line.trim_start_matches(is_sign);
    if name.len() < line.len() {
        name = name.trim_end_matches(is_sign);
    }
    let number = pattern!(r"^\d{1,2}(\.\d{1,2}\.?|[.)]) ").find(name);
    let name = number.map_or(name, |number| &name[number.end()..]);
    name.trim_end_matches(['†', '‡'])
}

/// Returns the offset of what a page or an author has plainly added after a name: an address, a
/// page number, a version, a link such as "[edit]", or a tag such as "(homebrew)".
fn find_page_note(line: &str) -> Option<usize> {
    let note = pattern!(
        r"(?ix) [\ ,|·•–—-]* ( \ \(?https?:// | \ \(?(see\ )?(pg?\.|page)\ ?\d | \ \(?v\d+\.\d
            | [(\[] (edit|homebrew|wip|draft|5e)\b | \ (homebrew|wip|5e|view\ details\ page)$ )"
    );
    let offset = note.find(line)?.start();
    (offset > 0).then_some(offset)
}

/// Returns whether a name has signs, figures or words that suggest a note beside the real name.
fn has_more_than_name(name: &str) -> bool {
    let signs = pattern!(
        r"(?x) [|\[\]{}<>=\#*@~^\\·•©;_] | (:|\ [/–—-]+\ )\ ?[^A-Z\ ] | \d[/.-]\d | \d{4} | \ by\ 
            | \ (for|from|if|when|use|is|was|my|our|your|this)\ [a-z] | [A-Z]\w+\ [A-Z]\w+(\ [a-z]{4,}){2,}$
            | (?i: \b(x\d+|\d+x|\d+\ ?(xp|hp)|(ac|hp)\ \d+|edit|share|print|posted|copy|todo)\b )"
    );
    let is_picture = |letter: char| {
        !letter.is_ascii() && !letter.is_alphanumeric() && !"‘’“”–—".contains(letter)
    };
    let page_words = pattern!(
        r"(?ix) \w\W+( homebrew(ed)? | draft | revised | rework(ed)? | playtest\w* | untested | unfinished
            | updated | needs | version | edition | session | chapter | appendix | encounter | tonight
            | notes? | unofficial | official | sourcebook | monster\ manual | converted | conversion
            | (room|area|act|part|level|lvl)\ \d+ )\b"
    );
    signs.is_match(name) || page_words.is_match(name) || name.contains(is_picture)
}

/// Returns whether a block's rules call the monster by some word of its name, or have no call to.
///
/// That confirms a name which was taken from a heading some way above the block.
pub fn is_used_in_rules(raw: &RawStatBlock) -> bool {
    rules_use_name(raw, &raw.name)
}

/// Adds a remark if the rules call the monster by the start of its name, and several words follow
/// that are no title. They may be a note, as in "Lock Eel - Canal Fight".
pub fn doubt_unused_ending(raw: &mut RawStatBlock) {
    let name = without_brackets(&raw.name);
    let parts: Vec<&str> = name.split_whitespace().collect();
    if parts.len() < 3 || raw.remarks.contains(&Remark::NameHasMore) {
        return;
    }
    let rules = folded_rules(raw);
    let is_used = |part: &&str| {
        let word = text::fold(part.trim_matches([',', ':']));
        word.len() > 2 && word != "the" && rules.contains(&format!(" {word}"))
    };
    let Some(last_used) = parts.iter().rposition(is_used) else {
        return;
    };
    let ending = parts[last_used + 1..].join(" ");
    let is_title = name.contains(',') || has_any_word(&ending, &["of", "the"]);
    let is_set_apart = ending.starts_with(['-', '–', '—', '/']);
    // A rank, as in "Goblin War Chief", may have two words.
    let most_words = if is_set_apart { 1 } else { 2 };
    if !is_title && words(&ending).count() > most_words {
        raw.remarks.push(Remark::NameHasMore);
    }
}

fn folded_rules(raw: &RawStatBlock) -> String {
    raw.entries
        .iter()
        .map(|entry| text::fold(&entry.text))
        .join(" ")
}

/// Takes the line above the name as the name, if the rules use that and not the one beneath it.
pub fn prefer_name_in_rules(raw: &mut RawStatBlock, above: &SourceLine) {
    let rival = read_name(above);
    if rival.remarks.is_empty() && !is_used_in_rules(raw) && rules_use_name(raw, &rival.name) {
        let subtitle = std::mem::replace(&mut raw.name, rival.name);
        raw.left_out.push(subtitle);
    }
}

fn rules_use_name(raw: &RawStatBlock, name: &str) -> bool {
    let names_subject = raw
        .entries
        .iter()
        .any(|entry| entry.text.starts_with("The "));
    if !names_subject {
        return true;
    }
    let rules = folded_rules(raw);
    let name = text::fold(name);
    let is_telling = |word: &&str| word.len() >= SHORTEST_TELLING_WORD;
    let mut telling_words = words(&name).filter(is_telling).map(text::singular);
    let last_word = words(&name).last().unwrap_or_default();
    telling_words.any(|word| rules.contains(&word)) || rules.contains(&format!("the {last_word}"))
}
