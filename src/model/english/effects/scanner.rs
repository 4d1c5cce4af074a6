//! Steps through a rule's text, one known phrase or figure at a time.

use std::str::FromStr;

use crate::model::effect::{Check, CheckKind, CreatureSize, Dice};
use crate::model::english::numbers::read_count;

/// A position in some text. Letter case never counts.
///
/// A reading function that returns `None` may have moved the scanner part of the way. Call it
/// through [`Scanner::attempt`] if something else is to be tried in the same place.
#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    unread: &'a str,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { unread: text }
    }

    pub fn unread(self) -> &'a str {
        self.unread
    }

    /// Returns whether nothing is left but perhaps a full stop.
    pub fn is_finished(self) -> bool {
        matches!(self.unread, "" | ".")
    }

    /// Returns whether the text ends here, or goes on only after a full stop or a semicolon.
    pub fn is_at_end_of_clause(self) -> bool {
        self.is_finished() || self.is_before_any(&[". ", "; "])
    }

    /// Returns whether one of the phrases comes next, without moving past it.
    pub fn is_before_any(mut self, phrases: &[&str]) -> bool {
        self.skip_any(phrases)
    }

    /// Runs a reading function, and goes back to where it began if that returns `None`.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let value = read(&mut ahead)?;
        *self = ahead;
        Some(value)
    }

    /// Moves past a phrase if it comes next, and returns whether it did.
    pub fn skip(&mut self, phrase: &str) -> bool {
        match self.unread.split_at_checked(phrase.len()) {
            Some((next, after)) if next.eq_ignore_ascii_case(phrase) => {
                self.unread = after;
                true
            }
            _ => false,
        }
    }

    /// Moves past the first of the phrases that comes next, and returns whether any did.
    pub fn skip_any(&mut self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.skip(phrase))
    }

    /// Moves past a phrase that must come next. Returns `None` if it does not, for use with `?`.
    pub fn expect(&mut self, phrase: &str) -> Option<()> {
        self.skip(phrase).then_some(())
    }

    /// Moves past one of the phrases, which must come next. Returns `None` if none does.
    pub fn expect_any(&mut self, phrases: &[&str]) -> Option<()> {
        self.skip_any(phrases).then_some(())
    }

    /// Moves past the first phrase of a table that comes next, and returns the value beside it.
    pub fn choose<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        let (_, value) = table.iter().find(|(phrase, _)| self.skip(phrase))?;
        Some(*value)
    }

    /// Moves past all the next characters that pass a test, and returns them.
    pub fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        let end = self
            .unread
            .find(|next| !is_wanted(next))
            .unwrap_or(self.unread.len());
        let (taken, after) = self.unread.split_at(end);
        self.unread = after;
        taken
    }

    /// Reads the letters up to the next space or mark, of which there may be none.
    pub fn word(&mut self) -> &'a str {
        self.take_while(|next| next.is_ascii_alphabetic())
    }

    /// Reads a word that names one of an enum's values, such as a condition or a type of damage.
    pub fn named<T: FromStr>(&mut self) -> Option<T> {
        self.word().to_ascii_lowercase().parse().ok()
    }

    /// Reads a whole number with no sign.
    pub fn number<T: FromStr>(&mut self) -> Option<T> {
        self.take_while(|next| next.is_ascii_digit()).parse().ok()
    }

    /// Reads the bare number of a DC.
    pub fn dc(&mut self) -> Option<u8> {
        Check::parse_dc(self.take_while(|next| next.is_ascii_digit()))
    }

    /// Reads "30 ft", up to a distance that no effect on a map could need.
    pub fn feet(&mut self) -> Option<u16> {
        const MOST_FEET: u16 = 2000;
        let feet = self.number().filter(|&feet| feet <= MOST_FEET)?;
        self.expect_any(&[" ft", "-ft", " feet", "-foot", " foot"])?;
        Some(feet)
    }

    /// Reads a small count: "2", "two", or "a" for one.
    pub fn count(&mut self) -> Option<u8> {
        let word = self.take_while(|next| next.is_ascii_alphanumeric());
        read_count(word)?.try_into().ok()
    }

    /// Reads what a stat block calls its own creature: "the lich", or "the pit fiend" if a
    /// possessive or one of a few verbs shows that the name has two words.
    pub fn source_name(&mut self) -> Option<()> {
        const AFTER_NAME: [&str; 5] = ["'s", " can", " makes ", " moves ", " moved "];
        self.expect("the ")?;
        if matches!(self.word(), "" | "target") {
            return None;
        }
        let mut ahead = *self;
        if !self.is_before_any(&AFTER_NAME)
            && ahead.skip_any(&[" ", "-"])
            && !matches!(ahead.word(), "and" | "or")
            && ahead.is_before_any(&AFTER_NAME)
        {
            *self = ahead;
        }
        Some(())
    }

    /// Moves past words such as " from the lich" or " from it", if they come next. `preposition` is
    /// their first word, with its spaces.
    pub fn skip_source_after(&mut self, preposition: &str) {
        self.attempt(|scanner| {
            scanner.expect(preposition)?;
            if scanner.attempt(Self::source_name).is_some() {
                return Some(());
            }
            matches!(scanner.word(), "it" | "itself").then_some(())
        });
    }

    /// Reads "2d6+3" or "1". Of "10 (2d6+3)", which gives the average first, it returns the dice.
    pub fn dice(&mut self) -> Option<Dice> {
        self.attempt(Self::dice_after_average)
            .or_else(|| self.bare_dice())
    }

    /// Reads "10 (2d6+3)", and returns the dice.
    fn dice_after_average(&mut self) -> Option<Dice> {
        self.number::<u32>()?;
        self.expect_any(&[" (", "("])?;
        let written = self.take_while(|next| next != ')');
        self.expect(")")?;
        written.replace(' ', "").parse().ok()
    }

    /// Reads "2d6+3", "2d6 + 3" or "1".
    fn bare_dice(&mut self) -> Option<Dice> {
        let written = self.take_while(|next| matches!(next, '0'..='9' | 'd' | '+' | '-'));
        let bonus = self.attempt(Self::spaced_bonus).unwrap_or_default();
        format!("{written}{bonus}").parse().ok()
    }

    /// Reads " + 3", and returns it without its spaces. It refuses " + 3d6" and " + 3 (1d6)".
    fn spaced_bonus(&mut self) -> Option<String> {
        let sign = self.choose(&[(" + ", '+'), (" - ", '-')])?;
        let size: u32 = self.number()?;
        if self.is_before_any(&["d", " ("]) {
            return None;
        }
        Some(format!("{sign}{size}"))
    }

    /// Reads "Athletics 15" or "Athletics DC 15".
    pub fn check(&mut self) -> Option<Check> {
        let name = self.take_while(|next| next.is_ascii_alphabetic() || matches!(next, ' ' | '\''));
        let name = name.trim_end().trim_end_matches(" DC");
        Some(Check {
            kind: CheckKind::from_name(name)?,
            dc: self.dc()?,
        })
    }

    /// Reads "Large or smaller".
    pub fn size_limit(&mut self) -> Option<CreatureSize> {
        let size = self.named()?;
        self.expect(" or smaller")?;
        Some(size)
    }

    /// Reads "a Large or smaller creature" or "a Large or smaller target".
    pub fn creature_of_size(&mut self) -> Option<CreatureSize> {
        self.expect("a ")?;
        let size = self.size_limit()?;
        self.expect_any(&[" creature", " target"])?;
        Some(size)
    }
}
