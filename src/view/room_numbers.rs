//! Keeps the numbers of rooms that the players have not seen out of the story's words.

use itertools::Itertools;
use regex_lite::Captures;

use crate::model::run::Run;
use crate::util::text::pattern;

/// Returns the words of a clue or a fact as the players of a run may read them.
///
/// A room's number tells how many rooms there are, and how deep that one lies, so it is given only
/// once they have seen the room. What the speaker calls the place stays, as that is the clue.
pub fn without_unseen_numbers(words: &str, run: &Run) -> String {
    let is_seen = |digits: &str| digits.parse().is_ok_and(|room| run.has_seen(room));
    let numbers = pattern!(
        r" \((?<after_name>\d+)\)|\b(?<room>[Rr]oom) (?<alone>\d+)\b|\brooms (?<list>\d+(?:, \d+)+)"
    );
    let reworded = numbers.replace_all(words, |found: &Captures| {
        if let Some(list) = found.name("list") {
            let stops = list.as_str().split(", ");
            let mut stops = stops.map(|stop| if is_seen(stop) { stop } else { "?" });
            return format!("rooms {}", stops.join(", "));
        }
        let number = found.name("after_name").or(found.name("alone"));
        if number.is_some_and(|number| is_seen(number.as_str())) {
            return found[0].to_owned();
        }
        match found.name("room").map(|word| word.as_str()) {
            Some("Room") => "Another room".to_owned(),
            Some(_) => "another room".to_owned(),
            None => String::new(),
        }
    });
    reworded.into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::run::Event;

    #[test]
    fn only_a_room_that_has_been_seen_keeps_its_number() {
        let run = Run::from_iter([Event::room_shown(2)]);
        for (written, read) in [
            (
                "By the Well (2), not the Pit (12).",
                "By the Well (2), not the Pit.",
            ),
            (
                "Room 7 has it (25 gp), or room 2.",
                "Another room has it (25 gp), or room 2.",
            ),
            ("He walks rooms 9, 2, 4.", "He walks rooms ?, 2, ?."),
        ] {
            assert_eq!(without_unseen_numbers(written, &run), read);
        }
    }
}
