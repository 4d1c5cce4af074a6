//! Finds the name that somebody meant, when they have typed it with a slip.

use super::text;

/// A shorter word is too easily one letter away from another real word.
const LEAST_LETTERS_FOR_A_SLIP: usize = 5;
const LEAST_LETTERS_FOR_TWO_SLIPS: usize = 11;

/// Returns the one of `names` that is nearest to what was `typed`, if it is only a slip or two away.
/// Returns `None` if two names are equally near, since either could be meant.
///
/// A slip is a letter that is wrong, missing or extra, or two that are swapped. The first letter must
/// be right, which keeps "dagger" from being taken for "badger".
pub fn nearest<'a>(names: impl IntoIterator<Item = &'a String>, typed: &str) -> Option<&'a String> {
    let typed_letters = text::letters(typed);
    let most_slips = match typed_letters.len() {
        ..LEAST_LETTERS_FOR_A_SLIP => return None,
        LEAST_LETTERS_FOR_A_SLIP..LEAST_LETTERS_FOR_TWO_SLIPS => 1,
        LEAST_LETTERS_FOR_TWO_SLIPS.. => 2,
    };

    let mut near_names = Vec::new();
    for name in names {
        let letters = text::letters(name);
        let starts_alike = letters.chars().next() == typed_letters.chars().next();
        if starts_alike && letters.len().abs_diff(typed_letters.len()) <= most_slips {
            let slips = strsim::osa_distance(&letters, &typed_letters);
            if slips <= most_slips {
                near_names.push((slips, name));
            }
        }
    }
    near_names.sort_unstable();
    near_names.dedup();
    match near_names[..] {
        [] => None,
        [(fewest_slips, _), (next_fewest, _), ..] if fewest_slips == next_fewest => None,
        [(_, name), ..] => Some(name),
    }
}
