//! Sums up a playtest as a table, with the aim beside each figure.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{PlayStyle, Trial};
use crate::delve::LEVELS;
use crate::model::rules::Grade;

/// The share of delves that a reader of clues should win at each difficulty, in percent.
const AIMS: [(Grade, u32); 3] = [(Grade::Low, 95), (Grade::Moderate, 80), (Grade::High, 55)];
/// No more than this many of the delves that failed in one way are named.
const MOST_STUCK_NAMED: usize = 10;

impl Trial {
    fn is_won(&self) -> bool {
        self.result.as_ref().is_some_and(|result| result.is_won)
    }

    /// Returns whether the delve was won without killing its leader.
    pub(super) fn has_spared_leader(&self) -> bool {
        let result = self.result.as_ref();
        result.is_some_and(|result| result.is_won && result.is_leader_alive)
    }
}

/// Returns the table of some trials as Markdown, with the time of those that were `timed`.
pub(super) fn table(trials: &[Trial], timed: &[Trial]) -> String {
    let in_style = |style| trials.iter().filter(move |trial| trial.style == style);
    let readers = in_style(PlayStyle::Reader);
    let mut rows = vec![format!(
        "| Over {} delves | Measured | Aim |",
        readers.clone().count()
    )];
    let mut add = |what: &str, measured: String, aim: &str| {
        rows.push(format!("| {what} | {measured} | {aim} |"))
    };
    add("---", "---".to_owned(), "---");

    add(
        "Reach an ending",
        percent(trials.iter(), |trial| trial.result.is_some()),
        "100%",
    );
    for (grade, aim) in AIMS {
        let of_grade = readers.clone().filter(|trial| trial.difficulty == grade);
        let at_level = |level| {
            percent(
                of_grade.clone().filter(|trial| trial.level == level),
                Trial::is_won,
            )
        };
        let measured = format!(
            "{} ({})",
            percent(of_grade.clone(), Trial::is_won),
            LEVELS.map(at_level).join(", ")
        );
        add(
            &format!("Won at `{grade}` by a reader (and at each level)"),
            measured,
            &format!("{aim}%, within 10 points"),
        );
    }
    let fighters = in_style(PlayStyle::Fighter);
    let fought: BTreeSet<u32> = fighters.clone().map(|trial| trial.number).collect();
    let of_the_same = readers
        .clone()
        .filter(|trial| fought.contains(&trial.number));
    let by_style = [
        percent(of_the_same, Trial::is_won),
        percent(fighters.clone(), Trial::is_won),
    ];
    add(
        &format!(
            "Won by a reader, and by one who only fights, of {}",
            fought.len()
        ),
        by_style.join(", "),
        "15 points apart",
    );

    let spared = trials.iter().filter(|trial| trial.has_spared_leader());
    let spared: BTreeSet<u32> = spared.map(|trial| trial.number).collect();
    let is_shown = |trial: &Trial| spared.contains(&trial.number);
    add(
        &format!(
            "Won without killing the leader, in {} plays in all",
            trials.len()
        ),
        readers
            .clone()
            .filter(|trial| is_shown(trial))
            .count()
            .to_string(),
        "all",
    );

    let usual = readers.clone().chain(in_style(PlayStyle::Fighter));
    let results = usual.flat_map(|trial| &trial.result);
    let rounds = median(results.flat_map(|result| result.fight_rounds.iter().copied()));
    add("Rounds in a fight, median", rounds.to_string(), "3 to 4");
    add(
        "Presses for a lone reader, median",
        median(readers.clone().map(|trial| trial.presses)).to_string(),
        "40 to 90",
    );
    add(
        "Presses for one who only fights, median",
        median(fighters.map(|trial| trial.presses)).to_string(),
        "",
    );
    let micros = median(timed.iter().map(|trial| trial.time.as_micros() as u32));
    add(
        &format!("Time to make and play one delve, median of {}", timed.len()),
        format!("{:.1} ms", micros as f32 / 1000.0),
        "under 50 ms",
    );

    for stuck in trials
        .iter()
        .filter(|trial| trial.result.is_none())
        .take(MOST_STUCK_NAMED)
    {
        rows.push(format!(
            "\nStuck: {} as {:?}, after {} presses.",
            stuck.number, stuck.style, stuck.presses
        ));
    }
    let unproven = readers.filter(|trial| !is_shown(trial));
    for trial in unproven.take(MOST_STUCK_NAMED) {
        rows.push(format!(
            "\nNever won with its leader alive: {}.",
            trial.number
        ));
    }
    rows.join("\n")
}

/// Returns the share of some trials of which something is true: "80.5%".
fn percent<'a>(trials: impl Iterator<Item = &'a Trial>, is_so: impl Fn(&Trial) -> bool) -> String {
    let outcomes: Vec<bool> = trials.map(is_so).collect();
    match outcomes.len() {
        0 => "none played".to_owned(),
        count => format!(
            "{:.1}%",
            100.0 * outcomes.iter().filter(|&&is_so| is_so).count() as f32 / count as f32
        ),
    }
}

fn median(values: impl Iterator<Item = u32>) -> u32 {
    let sorted: Vec<u32> = values.sorted().collect();
    sorted.get(sorted.len() / 2).copied().unwrap_or(0)
}
