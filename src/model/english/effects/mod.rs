//! Reads a rule that is written in English into an [`Effect`].
//!
//! The reader never guesses, because a wrong effect is worse than none. It knows a fixed set of
//! phrases, from this project's own wording and from the SRDs of 2014 and 2024, and stops at the
//! first words that are not among them. Whatever it leaves unread stays as words, and the effect is
//! marked with [`Effect::needs_gm`].

mod attack_riders;
mod attacks;
mod conditions;
mod consequences;
mod creature_rules;
mod objects;
mod routines;
mod saves;
mod scanner;
mod targets;
#[cfg(test)]
mod tests;

pub use self::objects::{read_bracketed_check, read_check, read_disarm, read_object_effect};
use crate::model::effect::Effect;

/// A clause with one of these words may make the clauses after it conditional, or deny them.
const QUALIFIERS: [&str; 12] = [
    "if",
    "unless",
    "when",
    "while",
    "only",
    "except",
    "not",
    "no",
    "never",
    "without",
    "or",
    "otherwise",
];

/// Returns whether a clause has a word such as "if" or "not".
fn has_qualifier(clause: &str) -> bool {
    let mut words = clause.split(|letter: char| !letter.is_alphabetic());
    words.any(|word| QUALIFIERS.contains(&word.to_ascii_lowercase().as_str()))
}

/// Returns a rule with plain punctuation, and without its last full stop.
fn with_plain_punctuation(text: &str) -> String {
    text.trim()
        .trim_end_matches('.')
        .replace('’', "'")
        .replace(['−', '–'], "-")
        .replace("ft.,", "ft,")
        .replace("ft. or ", "ft or ")
        .replace("ft. of ", "ft of ")
}

/// Returns the effect that was read, unless it is too large to play, in which case it stays words.
fn within_limits(effect: Effect) -> Effect {
    if effect.is_within_limits() {
        effect
    } else {
        Effect::words_only()
    }
}
