//! Finds the lore that follows a stat block when nothing shows where the block ends.
//!
//! By then the lore has been added to the last action, or read as further actions. It is cut off
//! where both its layout and its wording show what it is. Where only one does, it stays, and the
//! GM is told.

mod signs;

use self::signs::{
    continues_rule, has_game_words, has_lore_terms, has_roll, has_rule_terms, is_note_title,
    opens_with_link, refers_back, shares_word, speaks_of_species, speaks_to_gm, tells_deed,
};
use super::entries::{has_rule_words, sounds_like_rules};
use super::labels::is_prose_title;
use crate::import::monsters::raw::{RawEntry, RawStatBlock, RuleSection};
use crate::import::monsters::report::Remark;
use crate::import::monsters::wording::{ends_sentence, is_nothing, mentions_attack_roll};
use crate::util::text::pattern;

/// Rules seldom go on for this many bytes without one of their terms.
const LONGEST_WITHOUT_TERMS: usize = 120;
/// A paragraph of lore that has a title has at least this many bytes.
const SHORTEST_TITLED_LORE: usize = 25;
/// No more sentences of a rule than this are judged, so that a huge one is still read quickly.
const MOST_SENTENCES: usize = 40;

/// A place in an entry's text at which lore could start.
#[derive(Clone, Copy)]
pub struct Seam {
    /// The index of the entry.
    pub entry: usize,
    /// The byte offset in that entry's text.
    pub offset: usize,
    pub kind: SeamKind,
}

/// What the layout shows at a seam, from the weakest sign of a new subject to the strongest.
#[derive(Clone, Copy, PartialEq)]
pub enum SeamKind {
    /// A sentence starts a line of wrapped text, perhaps by chance.
    Sentence,
    /// A line was ended on purpose.
    Paragraph,
    /// There is a blank line.
    Gap,
    /// A paragraph of lore stood here, and has been left out already.
    Prose,
}

/// What some text after the last rule seems to be.
#[derive(PartialEq)]
enum Verdict {
    Rules,
    Doubtful,
    Lore,
}

/// Takes the lore off the end of a block's entries, and adds a remark for what may be lore.
pub fn cut_from_end(raw: &mut RawStatBlock, seams: &[Seam]) {
    let Some(last_rule) = raw.entries.iter().rposition(is_plainly_rule) else {
        return;
    };
    let own_seams: Vec<Seam> = seams
        .iter()
        .filter(|seam| seam.entry == last_rule)
        .copied()
        .collect();
    let was_cut = cut_paragraphs(raw, last_rule, &own_seams);
    doubt_by_wording(raw, last_rule);
    let follows_lore = was_cut || own_seams.iter().any(|seam| seam.kind == SeamKind::Prose);

    // Books give paragraphs of lore short titles, which make them look like further actions.
    let section = raw.entries[last_rule].section;
    let later = &raw.entries[last_rule + 1..];
    if later.iter().any(|entry| entry.section != section) {
        return;
    }
    if follows_lore {
        let titled_lore = raw.entries.drain(last_rule + 1..);
        raw.left_out.extend(titled_lore.map(|entry| entry.name));
    } else if let Some(entry) = later.iter().find(|entry| may_be_titled_lore(entry)) {
        let quote = format!("{}. {}", entry.name, entry.text);
        raw.remarks.push(Remark::MayBeLore(quote));
    }
}

/// Adds a remark for what may be lore at the end of a framed block. Nothing is cut off, since its
/// author has put all of it inside the frame.
pub fn doubt_in_frame(raw: &mut RawStatBlock, seams: &[Seam]) {
    let Some(last_rule) = raw.entries.iter().rposition(is_plainly_rule) else {
        return;
    };
    let rule = &raw.entries[last_rule];
    let own_seams = seams.iter().filter(|seam| seam.entry == last_rule);
    for seam in own_seams {
        let rest = rule.text.get(seam.offset..).unwrap_or_default().trim();
        if judge(rest, seam, &rule.text) != Verdict::Rules {
            raw.remarks.push(Remark::MayBeLore(rest.to_owned()));
            return;
        }
    }
    let mut later = raw.entries[last_rule + 1..].iter();
    let reads_as_lore = |text: &str| has_lore_terms(text) || speaks_of_species(text, &raw.name);
    if let Some(entry) = later.find(|entry| may_be_titled_lore(entry) && reads_as_lore(&entry.text))
    {
        raw.remarks
            .push(Remark::MayBeLore(format!("{}. {}", entry.name, entry.text)));
    }
    doubt_by_wording(raw, last_rule);
}

/// Adds a remark if an entry ends in sentences that read as lore, whatever its layout is.
fn doubt_by_wording(raw: &mut RawStatBlock, index: usize) {
    let entry = &raw.entries[index];
    let is_doubted = raw
        .remarks
        .iter()
        .any(|remark| matches!(remark, Remark::MayBeLore(_)));
    // The effects of a lair are often only description.
    if is_doubted || matches!(entry.section, RuleSection::Lair | RuleSection::Regional) {
        return;
    }
    let text = &entry.text;
    let breaks = pattern!(r#"[.!?]["”)]? ["“]?[A-Z]"#).find_iter(text);
    let starts = breaks.filter_map(|found| Some(found.start() + found.as_str().find(' ')? + 1));
    for start in starts.take(MOST_SENTENCES) {
        let rest = &text[start..];
        let sentence = rest.split_inclusive(". ").next().unwrap_or(rest);
        let is_about_play =
            continues_rule(sentence) || tells_deed(sentence) || has_game_words(rest);
        let could_be_rule = sounds_like_rules(rest) && rest.len() <= LONGEST_WITHOUT_TERMS;
        let lacks_rules = !is_about_play && !could_be_rule && !has_rule_terms(rest);
        let reads_as_lore = has_lore_terms(sentence) || speaks_of_species(sentence, &raw.name);
        // Lore may use the words of rules, but it has nothing to do with the rule that it follows.
        let earlier = format!("{} {}", entry.name, &text[..start]);
        let is_unrelated = index + 1 == raw.entries.len()
            && !opens_with_link(sentence)
            && !refers_back(rest)
            && !shares_word(sentence, &earlier, &raw.name);
        if lacks_rules || is_unrelated || (reads_as_lore && !has_roll(sentence)) {
            raw.remarks.push(Remark::MayBeLore(rest.to_owned()));
            return;
        }
    }
}

/// Removes the entries that are no rules wherever they stand: "None", "Tactics: It hides", and
/// an author's note that both its title and its words show to be one.
pub fn remove_false_entries(raw: &mut RawStatBlock) {
    for entry in std::mem::take(&mut raw.entries) {
        let whole = format!("{}{}", entry.name, entry.text);
        let is_note = is_note_title(&entry.name) && speaks_to_gm(&entry.text);
        if (is_prose_title(&entry.name) || is_note) && !mentions_attack_roll(&entry.text) {
            raw.left_out.push(entry.name);
        } else if !is_nothing(&whole) {
            raw.entries.push(entry);
        }
    }
}

/// Adds a remark for the first entry whose title or words are those of an author's note.
pub fn doubt_authors_notes(raw: &mut RawStatBlock) {
    let may_be_note = |entry: &&RawEntry| is_note_title(&entry.name) || speaks_to_gm(&entry.text);
    if let Some(entry) = raw.entries.iter().find(may_be_note) {
        let quote = format!("{}. {}", entry.name, entry.text);
        let doubt = Remark::MayBeLore(quote);
        if !raw.remarks.contains(&doubt) {
            raw.remarks.push(doubt);
        }
    }
}

/// Returns whether an entry is a trait or an action for certain.
fn is_plainly_rule(entry: &RawEntry) -> bool {
    let has_terms = has_rule_terms(&entry.name) || has_rule_terms(&entry.text);
    !is_prose_title(&entry.name) && (has_terms || entry.name.is_empty() || tells_deed(&entry.text))
}

fn may_be_titled_lore(entry: &RawEntry) -> bool {
    // Traits, and the effects of a lair, are often only description.
    let is_action = !matches!(
        entry.section,
        RuleSection::Traits | RuleSection::Lair | RuleSection::Regional
    );
    is_action && entry.text.len() >= SHORTEST_TITLED_LORE && !is_prose_title(&entry.name)
}

/// Cuts an entry's text at the first seam that lore follows. Returns whether there was one.
fn cut_paragraphs(raw: &mut RawStatBlock, index: usize, seams: &[Seam]) -> bool {
    let text = &mut raw.entries[index].text;
    let mut doubt = None;
    let mut cut = None;
    for (position, seam) in seams.iter().enumerate() {
        let mut later_seams = seams[position + 1..].iter();
        let next_paragraph = later_seams.find(|next| next.kind != SeamKind::Sentence);
        let end = next_paragraph.map_or(text.len(), |next| next.offset);
        let paragraph = text.get(seam.offset..end).unwrap_or_default().trim();
        match judge(paragraph, seam, text) {
            Verdict::Lore if !has_rule_terms(&text[end..]) => {
                cut = Some(seam.offset);
                break;
            }
            Verdict::Rules => {}
            Verdict::Lore | Verdict::Doubtful => doubt = doubt.or(Some(paragraph)),
        }
    }
    if let Some(paragraph) = doubt {
        raw.remarks.push(Remark::MayBeLore(paragraph.to_owned()));
    }
    if let Some(offset) = cut {
        raw.left_out.push(text.split_off(offset).trim().to_owned());
    }
    cut.is_some()
}

/// Judges the paragraph that follows a seam in the text of the last rule.
fn judge(paragraph: &str, seam: &Seam, rule_text: &str) -> Verdict {
    let kind = seam.kind;
    if paragraph.is_empty() {
        return Verdict::Rules;
    }
    let goes_on = continues_rule(paragraph);
    if has_rule_terms(paragraph) {
        // Advice on tactics has the terms of rules too.
        let before = rule_text.get(..seam.offset).unwrap_or_default();
        let starts_subject = ends_sentence(before) && paragraph.starts_with(char::is_uppercase);
        let is_break = kind == SeamKind::Gap || (kind == SeamKind::Paragraph && starts_subject);
        let is_set_apart = is_break && !goes_on && !tells_deed(paragraph);
        return if is_set_apart {
            Verdict::Doubtful
        } else {
            Verdict::Rules
        };
    }
    let could_be_rule = sounds_like_rules(paragraph) && paragraph.len() <= LONGEST_WITHOUT_TERMS;
    let is_worded_as_rule = (has_rule_words(paragraph) || has_game_words(paragraph))
        && paragraph.len() <= LONGEST_WITHOUT_TERMS
        && !has_lore_terms(paragraph);
    match kind {
        SeamKind::Sentence if could_be_rule => Verdict::Rules,
        SeamKind::Sentence => Verdict::Doubtful,
        _ if goes_on && is_worded_as_rule => Verdict::Rules,
        _ if goes_on || (is_worded_as_rule && tells_deed(paragraph)) => Verdict::Doubtful,
        SeamKind::Paragraph if could_be_rule => Verdict::Doubtful,
        _ => Verdict::Lore,
    }
}
