//! Small jobs on English text, and on text as people type it.

use std::fmt::Display;
use std::str::FromStr;

use itertools::Itertools;
use strum::VariantArray;

/// A regular expression that is written in the source, compiled on first use.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new($source).expect("it is a valid pattern")
        });
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// One line with single spaces and no control characters.
pub fn tidy_line(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .join(" ")
}

/// Tidy lines, joined by plain line feeds.
pub fn tidy_lines(text: &str) -> String {
    text.lines().map(tidy_line).join("\n").trim().to_owned()
}

/// Letter case, spacing and the curl of a phone's apostrophe don't count. Seeds are kept in this form.
pub fn lowered(text: &str) -> String {
    tidy_line(text).to_lowercase().replace('’', "'")
}

/// The form in which names are compared: lowered, with Latin letters bare of accents, and nothing unseen.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return lowered(text);
    }
    let mut bare = String::new();
    for letter in text.chars().filter(|&letter| !is_unseen(letter)) {
        let is_latin = letter.is_alphabetic() && matches!(letter, 'À'..='ɏ' | 'Ḁ'..='ỿ');
        match deunicode::deunicode_char(letter).filter(|_| is_latin) {
            Some(plain) => bare.push_str(plain),
            None => bare.push(letter),
        }
    }
    lowered(&bare)
}

/// It takes no space of its own, or is drawn as a blank without being white space.
fn is_unseen(letter: char) -> bool {
    let is_accent = matches!(letter, '\u{300}'..='\u{36F}');
    let is_format = matches!(
        letter,
        '\u{AD}' | '\u{61C}' | '\u{180E}' | '\u{200B}'..='\u{200F}' | '\u{FEFF}'
    ) || matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}');
    let is_selector = matches!(letter, '\u{FE00}'..='\u{FE0F}' | '\u{E0000}'..='\u{E0FFF}');
    let is_filler = matches!(
        letter,
        '\u{115F}' | '\u{1160}' | '\u{2800}' | '\u{3164}' | '\u{FFA0}'
    );
    is_accent || is_format || is_selector || is_filler
}

/// Lower-case ASCII words joined by hyphens.
pub fn slug(text: &str) -> String {
    let folded = fold(text).replace('\'', "");
    folded
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .join("-")
}

/// Whether it has anything that can be seen.
pub fn is_name(text: &str) -> bool {
    !fold(text).is_empty()
}

/// Why some text cannot be a name, if it cannot.
pub fn check_name(name: &str, longest: usize) -> Result<(), String> {
    match length(name) {
        length if !(1..=longest).contains(&length) => Err(format!(
            "A name holds 1 to {longest} characters, and that one has {length}."
        )),
        _ if !is_name(name) => Err("A name needs a character that can be seen.".into()),
        _ => Ok(()),
    }
}

/// Length as Discord counts it.
pub fn length(text: &str) -> usize {
    text.chars().count()
}

/// At most `limit` characters, ending in an ellipsis if any were dropped.
pub fn clip(text: &str, limit: usize) -> String {
    if length(text) <= limit {
        return text.to_owned();
    }
    text.chars()
        .take(limit.saturating_sub(1))
        .chain(['…'])
        .collect()
}

/// A user's text, fit to be quoted on one line.
pub fn excerpt(text: &str, limit: usize) -> String {
    clip(&tidy_line(text), limit)
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// Whether the next word after `before` begins a sentence of `whole`. A text that ends with no stop is a phrase.
pub fn opens_sentence(before: &str, whole: &str) -> bool {
    let is_prose = whole
        .trim_end_matches(['"', '”'])
        .ends_with(['.', '!', '?']);
    is_prose
        && (before.is_empty()
            || [". ", "! ", "? ", "\n"]
                .iter()
                .any(|stop| before.ends_with(stop)))
}

pub fn with_article(noun: &str) -> String {
    format!(
        "{} {noun}",
        if noun.to_lowercase().starts_with(['a', 'e', 'i', 'o', 'u']) {
            "an"
        } else {
            "a"
        }
    )
}

/// Returns a name as it is written within a sentence, where "The Baron" is "the Baron".
pub fn with_small_article(name: &str) -> String {
    match name.strip_prefix("The ") {
        Some(rest) => format!("the {rest}"),
        None => name.to_owned(),
    }
}

pub fn without_article(words: &str) -> &str {
    let is_article = |word: &str| {
        ["a", "an", "the", "some"]
            .iter()
            .any(|article| word.eq_ignore_ascii_case(article))
    };
    words
        .split_once(' ')
        .filter(|(first, _)| is_article(first))
        .map_or(words, |(_, rest)| rest)
}

/// Good enough to tell that "monstrosities" means "monstrosity".
pub fn singular(word: &str) -> String {
    let endings = [
        ("ies", "y"),
        ("lves", "lf"),
        ("ches", "ch"),
        ("sses", "ss"),
        ("ss", "ss"),
        ("us", "us"),
        ("s", ""),
    ];
    let found = endings
        .iter()
        .find_map(|(plural, one)| Some(format!("{}{one}", word.strip_suffix(plural)?)));
    found.unwrap_or_else(|| word.to_owned())
}

/// As good as its ending can tell.
pub fn plural(noun: &str) -> String {
    match noun
        .strip_suffix('y')
        .filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u']))
    {
        Some(stem) => format!("{stem}ies"),
        None if ["s", "x", "ch", "sh"]
            .iter()
            .any(|ending| noun.ends_with(ending)) =>
        {
            format!("{noun}es")
        }
        None => format!("{noun}s"),
    }
}

/// Whether some words stand together in a text, whatever their letter case or number.
pub fn mentions(text: &str, words: &str) -> bool {
    let plain = |text: &str| format!("-{}-", slug(text).split('-').map(singular).join("-"));
    !slug(words).is_empty() && plain(text).contains(&plain(words))
}

/// Whether two names are one, as people type them.
pub fn is_same(name: &str, typed: &str) -> bool {
    fold(name) == fold(typed)
        || typed.is_ascii()
            && name.is_ascii()
            && !slug(typed).is_empty()
            && slug(name) == slug(typed)
}

/// "1 room", "12 rooms".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// From two to twelve, and otherwise "many".
pub fn number_word(count: usize) -> &'static str {
    const WORDS: [&str; 11] = [
        "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    ];
    count
        .checked_sub(2)
        .and_then(|index| WORDS.get(index))
        .unwrap_or(&"many")
}

/// "a", "a and b", "a, b and c", with any word for "and".
pub fn listed(items: impl IntoIterator<Item = impl ToString>, and: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {and} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// One of an enum's values by its name as typed, or else a sentence that lists them.
pub fn choice<T: VariantArray + FromStr + Display>(typed: &str) -> Result<T, String> {
    const LONGEST_QUOTED: usize = 40;
    let refusal = |_| {
        format!(
            "\"{}\" is not {}.",
            excerpt(typed, LONGEST_QUOTED),
            listed(T::VARIANTS, "or")
        )
    };
    slug(typed).parse().map_err(refusal)
}

/// Replaces each `{name}` that `lookup` knows.
pub fn fill(template: &str, mut lookup: impl FnMut(&str) -> Option<String>) -> String {
    let mut parts = template.split('{');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        if let Some((name, rest)) = part.split_once('}')
            && let Some(value) = lookup(name)
        {
            filled.push_str(&value);
            filled.push_str(rest);
        } else {
            filled.push('{');
            filled.push_str(part);
        }
    }
    filled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_text_is_tidied() {
        assert_eq!(fold("  Warlord’s\u{a0} ROOM\r\n"), "warlord's room");
        assert_eq!(tidy_lines(" one \r\n\r\ntwo\0\r\n"), "one\n\ntwo");
        assert_eq!(slug("../Ashen King's Hold!"), "ashen-kings-hold");
    }

    #[test]
    fn accents_and_unseen_characters_do_not_count() {
        for typed in [
            "Château d’Île",
            "Cha\u{302}teau d'I\u{302}le",
            "CHA\u{200B}TEAU D'ILE",
        ] {
            assert_eq!(fold(typed), "chateau d'ile");
        }
        assert_eq!(fold("Straße Крипта 墓"), "strasse крипта 墓");
        assert!(check_name("\u{200B} \u{3164}", 80).is_err() && check_name("🐉", 80).is_ok());
    }

    #[test]
    fn a_filled_value_is_not_filled_again() {
        assert_eq!(
            fill("{a} {b}", |name| (name == "a").then(|| "{a}".to_owned())),
            "{a} {b}"
        );
    }
}
