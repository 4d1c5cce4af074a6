//! Rewords an attack as the built-in bestiary words its own, so that it becomes the same data.
//!
//! Homebrew words its attacks loosely, and the reader of rules never guesses. So the loose part is
//! settled once, here, where a doubt can still be reported to the GM who brought the monster.

use itertools::Itertools;

use super::damage::{HitDamage, read_damage, read_hit};
use super::formula::WrittenDice;
use crate::import::monsters::wording::{ends_sentence, outside_brackets, starts_with_digit};
use crate::util::text::{capitalised, pattern};

/// More bytes than this before an attack roll make it a detail of some larger rule.
const LONGEST_PREFACE: usize = 300;

/// An attack, divided into its parts.
pub struct WrittenAttack {
    /// Any sentences that come before the attack roll.
    preface: String,
    pub bonus: i32,
    /// A note in brackets on the bonus, such as " (with Advantage if…)".
    bonus_note: String,
    /// Its reach, its range, and any limit on its targets.
    terms: Vec<String>,
    pub hit: HitDamage,
}

impl WrittenAttack {
    /// Divides a rule's text. Returns `None` if it is no attack, or has no figure for its bonus.
    pub fn read(text: &str) -> Option<Self> {
        // Notes for the table may give a bonus with no label: "+4, 1d8 fire".
        let bare_bonus = pattern!(r"^(?:[mr] )?(\+\d{1,2})(, (?:reach|range|\d+d\d|\d+ \(\d+d))");
        let text = &*bare_bonus.replace(text, "$1 to hit$2");
        if !may_have_attack_roll(text) {
            return None;
        }
        let roll = pattern!(
            r"(?ix)
            \b(?: (?:melee|ranged)[a-z/\ ]{1,40}?attack(?:\ roll)?
                | (?:(?:melee|ranged|weapon|spell|magic|magical|natural|unarmed)(?:\ or|\ and|/)?\ ?)*
                  (?:attack(?:\ roll|\ bonus)?|melee|ranged|[mr][ws]a) )
                \ ?[:.,]?\ ?\(?(?:1?d20\ ?)? ([+-]\ ?\d{1,2}|\d{1,2}\ to\ hit)\b (?:\ to\ hit\)?)?
            | (?:\b1?d20\ ?)? ([+-]\ ?\d{1,2})\ to\ (?:hit|attack)\b
            | to\ hit:\ ?([+-]\ ?\d{1,2})\b"
        );
        let found = roll.captures(text)?;
        let whole = found.get(0)?;
        let preface = text[..whole.start()].trim_end();
        let is_preface_whole =
            preface.is_empty() || ends_sentence(preface) || preface.ends_with(':');
        let after_bonus = &text[whole.end()..];
        if !is_preface_whole
            || preface.len() > LONGEST_PREFACE
            || after_bonus.starts_with(" with spell")
        {
            return None;
        }
        // The bonus of "+3 plus PB to hit" is no figure.
        if after_bonus.starts_with(" plus ") || after_bonus.starts_with(" + ") {
            return None;
        }
        let bonus = found.get(1).or(found.get(2)).or(found.get(3))?.as_str();
        let bonus = bonus
            .to_ascii_lowercase()
            .replace("to hit", "")
            .replace(' ', "");

        let note = pattern!(r"^ \([^().]*\)").find(after_bonus);
        let bonus_note = note.map_or("", |note| note.as_str());
        // A scanned book may have a letter for the 1 of "1d6".
        let details = pattern!(r"\b[lI](d\d)").replace_all(&after_bonus[bonus_note.len()..], "1$1");
        let (terms, hit) = split_terms_from_hit(&details);
        let is_ranged = whole.as_str().to_ascii_lowercase().starts_with("ranged");
        Some(Self {
            preface: preface.to_owned(),
            bonus: bonus.parse().ok()?,
            bonus_note: bonus_note.to_owned(),
            terms: read_terms(terms, is_ranged),
            hit: read_hit(hit.trim_start_matches([',', ':', ' '])),
        })
    }

    /// Returns "+5 to hit, reach 5 ft, 12 (2d8+3) piercing + 3 (1d6) fire. What else it does".
    pub fn reworded(&self) -> String {
        let mut parts = vec![format!("{:+} to hit{}", self.bonus, self.bonus_note)];
        parts.extend(self.terms.iter().cloned());
        let damage = &self.hit.of_every_hit;
        if !damage.is_empty() {
            parts.push(damage.iter().map(|kind| kind.reworded()).join(" + "));
        }

        let rest = self.hit.rest.trim_start_matches(['.', ',', ';', '—', ' ']);
        let rest = rest.strip_prefix("and ").unwrap_or(rest);
        let mut sentences = vec![parts.join(", "), capitalised(rest)];
        for choice in damage.iter().filter(|kind| kind.types.len() > 1) {
            sentences.push(format!(
                "The types of its damage are {}",
                choice.types.join("/")
            ));
        }
        sentences.push(self.preface.clone());
        let sentences = sentences
            .iter()
            .map(|sentence| sentence.trim_end_matches(['.', ':']));
        sentences.filter(|sentence| !sentence.is_empty()).join(". ")
    }

    /// Returns whether a hit seems to deal damage outright that could not be read.
    pub fn has_unread_damage(&self) -> bool {
        let rest = &self.hit.rest;
        if self
            .terms
            .iter()
            .any(|term| WrittenDice::find(term).is_some())
        {
            return true;
        }
        let first_sentence = rest.split(". ").next().unwrap_or_default();
        // A figure that opens the hit is its damage, whatever conditions follow it.
        if self.hit.of_every_hit.is_empty() && starts_with_digit(rest) {
            return true;
        }
        let is_conditional = pattern!(r"(?i)\b(DC|save|saving|if|when|while|start|end|against)\b");
        if is_conditional.is_match(first_sentence) {
            return false;
        }
        if self.hit.of_every_hit.is_empty() {
            let names_damage = pattern!(r"\dd\d|\d.* damage");
            return rest.is_empty() || names_damage.is_match(first_sentence);
        }
        pattern!(r"^,? ?(\+|plus |and \d|\(?\d+d\d)").is_match(first_sentence)
    }
}

/// Returns false for most rules that are no attacks, far sooner than a pattern would.
fn may_have_attack_roll(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let names_attack = ["attack", "melee", "ranged", "mwa", "rwa", "msa", "rsa"]
        .iter()
        .any(|word| lower.contains(word));
    lower.contains("to hit") || (names_attack && (lower.contains('+') || lower.contains(" -")))
}

/// Divides what follows the bonus into the attack's reach and targets, and what a hit does.
fn split_terms_from_hit(text: &str) -> (&str, &str) {
    let marker =
        pattern!(r"(?i)\b(?:on (?:a )?hit[:,.]?|hit ?[:.;]) ?|[.,;] damage: ?|\b(?-i:Hit),? ");
    let end_of_terms = find_end_of_terms(text);
    if let Some(found) = marker.find(text) {
        // A note may stand between the terms and the label, but not other damage.
        let between = text.get(end_of_terms..found.start()).unwrap_or_default();
        let is_hit_points = text[found.end()..].starts_with("Point");
        if !is_hit_points && WrittenDice::find(between).is_none() {
            return (&text[..found.start()], &text[found.end()..]);
        }
    }
    let (terms, hit) = text.split_at(end_of_terms);
    (terms, hit.trim_start_matches(['.', ',', ';', ' ']))
}

/// Returns the offset at which the damage starts, or else that of the sentence's end.
fn find_end_of_terms(text: &str) -> usize {
    let lead_in = pattern!(r"^(for|dealing|deals) ");
    for (offset, letter) in outside_brackets(text) {
        let (before, rest) = text.split_at(offset);
        if letter == ' ' {
            let next = &rest[1..];
            let amount = lead_in
                .find(next)
                .map_or(next, |found| &next[found.end()..]);
            let could_be_amount =
                amount.starts_with(|first: char| first.is_ascii_digit() || first == '(');
            if could_be_amount && read_damage(amount).is_some() {
                return offset;
            }
        } else if letter == '.' {
            let goes_on = !rest[1..].trim_start().starts_with(char::is_uppercase);
            if !(before.ends_with("ft") && goes_on) {
                return offset;
            }
        }
    }
    text.len()
}

/// Returns the terms of ", reach 5ft., one target." that matter, with standard distances.
fn read_terms(list: &str, is_ranged: bool) -> Vec<String> {
    let list = pattern!(r"(?i)(\d) ?(?:ft\b|feet\b|['’])\.?").replace_all(list, "$1 ft");
    // A scanned book may have a letter for the stroke of "20/60".
    let list = pattern!(r"(\d)(?: ft)?[Jj](\d)").replace_all(&list, "$1/$2");
    let list =
        pattern!(r"(?i)(\d+(?:/\d+)?) ft (reach|range)\b([,.;]|$)").replace_all(&list, "$2 $1 ft,");
    let list = pattern!(r"(?i)\b(reach|range)d?:? \(?(\d+)(?: ft)?(?: ?(/) ?(\d+))?(?: ft)?\)?")
        .replace_all(&list, "$1 $2$3$4 ft");
    let list = pattern!(r"(?i) ft,? (?:or|and) range").replace_all(&list, " ft or range");
    let list = pattern!(r"(?i) ft (one|1) ").replace_all(&list, " ft, $1 ");

    let is_usual = pattern!(r"(?i)^((one|1|a|single) (target|creature))?$");
    let mut terms = Vec::new();
    for term in list.split([',', '.', ';']).map(str::trim) {
        if term.starts_with("Reach") || term.starts_with("Range") {
            terms.push(term.to_lowercase());
        } else if pattern!(r"^\d+(/\d+)? ft$").is_match(term) {
            let is_range = is_ranged || term.contains('/');
            let label = if is_range { "range" } else { "reach" };
            terms.push(format!("{label} {term}"));
        } else if !is_usual.is_match(term) {
            terms.push(term.to_owned());
        }
    }
    terms
}
