//! Reads when each step of a story's clock comes, from its label: "In three days: the dam breaks."

use super::numbers::read_count;
use crate::model::dungeon::Text;
use crate::model::time::Minutes;
use crate::util::text;

/// An adventure starts at about midday, so its first night comes after this long.
const UNTIL_NIGHT: Minutes = Minutes::from_hours(8);
const ONE_DAY: Minutes = Minutes::from_days(1);
const WEEKDAYS: [&str; 7] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];
const ORDINALS: [&str; 7] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh",
];

/// What a label says of its step's time.
enum When {
    AfterStart(Minutes),
    AfterLastStep(Minutes),
    /// The day of the week, with Monday as 0.
    OnWeekday(u32),
}

/// Returns how long after the adventure's start each step comes. The times never go backward.
pub fn read_times(steps: &[Text]) -> Vec<Minutes> {
    let mut times = Vec::new();
    let mut last_time = Minutes::ZERO;
    let mut last_weekday = None;
    for step in steps {
        let when = read_label(step);
        let time = match (&when, last_weekday) {
            (When::AfterStart(time), _) => *time,
            (When::AfterLastStep(wait), _) => last_time + *wait,
            (When::OnWeekday(day), Some(last_day)) if *day == last_day => last_time + UNTIL_NIGHT,
            (When::OnWeekday(day), Some(last_day)) => {
                last_time + Minutes::from_days((day + 7 - last_day) % 7)
            }
            // Nothing says which day it is now, so the first one named is taken to be the next.
            (When::OnWeekday(_), None) => last_time + ONE_DAY,
        };
        last_weekday = match when {
            When::OnWeekday(day) => Some(day),
            _ => None,
        };
        last_time = time.max(last_time);
        times.push(last_time);
    }
    times
}

fn read_label(step: &str) -> When {
    let Some((label, _)) = step.split_once(':') else {
        return When::AfterLastStep(UNTIL_NIGHT);
    };
    let label = text::slug(label);
    let words: Vec<&str> = label.split('-').filter(|word| *word != "the").collect();

    let when = match words.as_slice() {
        ["in" | "after" | "within", count, unit, ..] => {
            read_length(count, unit).map(When::AfterStart)
        }
        [count, unit, "later"] => read_length(count, unit).map(When::AfterLastStep),
        ["tonight", ..] => Some(When::AfterStart(UNTIL_NIGHT)),
        ["tomorrow", "night" | "evening"] => Some(When::AfterStart(ONE_DAY + UNTIL_NIGHT)),
        ["tomorrow", ..] => Some(When::AfterStart(ONE_DAY)),
        ["that", "night" | "evening"] => Some(When::AfterLastStep(UNTIL_NIGHT)),
        [ordinal, "night" | "midnight"] if ORDINALS.contains(ordinal) => {
            let nights_before = position_in(&ORDINALS, ordinal);
            nights_before.map(|days| When::AfterStart(Minutes::from_days(days) + UNTIL_NIGHT))
        }
        [ordinal, "dawn" | "day"] if ORDINALS.contains(ordinal) => {
            let days_before = position_in(&ORDINALS, ordinal);
            days_before.map(|days| When::AfterStart(Minutes::from_days(days + 1)))
        }
        _ => {
            let weekday = words.iter().find_map(|word| position_in(&WEEKDAYS, word));
            weekday.map(When::OnWeekday)
        }
    };
    // A label such as "Market day" or "New moon" says only that it is another day.
    when.unwrap_or(When::AfterLastStep(ONE_DAY))
}

fn position_in(words: &[&str], word: &str) -> Option<u32> {
    let index = words.iter().position(|known| *known == word)?;
    Some(index as u32)
}

/// Reads a length of time such as "three days" from its two words.
fn read_length(count: &str, unit: &str) -> Option<Minutes> {
    let unit = match unit.trim_end_matches('s') {
        "minute" => Minutes(1),
        "hour" => Minutes::from_hours(1),
        "day" | "night" => ONE_DAY,
        "week" => Minutes::from_days(7),
        "fortnight" => Minutes::from_days(14),
        "month" => Minutes::from_days(30),
        "year" => Minutes::from_days(365),
        _ => return None,
    };
    Some(Minutes(unit.0.saturating_mul(read_count(count)?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hours(labels: [&str; 3]) -> Vec<u32> {
        let steps = labels.map(|label| Text::from(format!("{label} it gets worse.")));
        read_times(&steps).iter().map(|time| time.0 / 60).collect()
    }

    #[test]
    fn each_step_comes_when_its_label_says() {
        assert_eq!(
            hours(["Tonight:", "Tomorrow night:", "In three days:"]),
            [8, 32, 72]
        );
        assert_eq!(
            hours(["In 2 hours:", "The third night:", "A week later:"]),
            [2, 56, 224]
        );
        assert_eq!(
            hours(["Friday:", "Friday midnight:", "Monday noon:"]),
            [24, 32, 104]
        );
    }

    #[test]
    fn a_step_with_no_date_follows_the_one_before() {
        assert_eq!(hours(["In two days:", "Market day:", "Then"]), [48, 72, 80]);
        assert_eq!(
            hours(["In a week:", "Tonight:", "In 8 days:"]),
            [168, 168, 192]
        );
    }
}
