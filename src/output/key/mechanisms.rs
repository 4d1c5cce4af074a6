//! A room's mechanisms, the workings of those elsewhere that would change it, and what they have done.

use itertools::Itertools;

use super::Line;
use super::occupants::answer;
use crate::model::dungeon::{Dungeon, Monster, Room, square_name};
use crate::model::effect::Condition;
use crate::model::run::Harm;
use crate::util::text::capitalised;

/// Returns the GM's line on each mechanism in a room, and one on the workings of each that would
/// change it. Workings that have done their work are not read aloud any more, and get no line.
pub fn mechanism_lines(dungeon: &Dungeon, room: &Room) -> Vec<Line> {
    let story = dungeon.story();
    let mut lines = Vec::new();
    for mechanism in story.mechanisms_in(room.number) {
        let words = format!(
            "At {}. {}",
            square_name(room.bounds(), mechanism.at),
            mechanism.text
        );
        lines.push(answer(&mechanism.glimpse, "Mechanism", &words));
    }
    for (mechanism, change) in story.changes_to(room.number) {
        let has_changed = !change.after.is_empty() && room.description.contains(&change.after);
        if !change.glimpse.sight.is_empty() && !has_changed {
            let noun = mechanism.glimpse.noun.to_lowercase();
            let words = format!("See the {noun} in room {}.", mechanism.room);
            lines.push(answer(&change.glimpse, "Workings", &words));
        }
    }
    lines
}

/// Returns a line on those of a room's monsters whom a mechanism has hurt or hindered, by their
/// letters: "**Hurt:** G −7 HP, prone; O −3 HP." Returns `None` if there are none.
pub fn wounds(room: &Room) -> Option<Line> {
    let is_harmed = |(monster, _): &(&Monster, char)| {
        monster.state.damage > 0 || !monster.state.conditions.is_empty()
    };
    let harmed = room.monsters.iter().zip(room.letters()).filter(is_harmed);
    let list = harmed
        .map(|(monster, letter)| {
            format!(
                "{letter} {}",
                injury(monster.state.damage, &monster.state.conditions)
            )
        })
        .join("; ");
    (!list.is_empty()).then(|| super::labelled("Hurt:", &format!("{list}.")))
}

/// Returns what a mechanism has just done to the victim with this name: "Ogre: −7 HP, prone."
pub fn casualty(name: &str, harm: &Harm) -> Line {
    let words = if harm.is_fatal {
        "killed".to_owned()
    } else {
        injury(harm.damage, &harm.conditions)
    };
    super::labelled(&format!("{}:", capitalised(name)), &format!("{words}."))
}

/// Returns some damage and conditions in a few words: "−7 HP, prone", or "unharmed".
fn injury<'a>(damage: u32, conditions: impl IntoIterator<Item = &'a Condition>) -> String {
    let mut parts = Vec::new();
    if damage > 0 {
        parts.push(format!("−{damage} HP"));
    }
    parts.extend(conditions.into_iter().map(Condition::to_string));
    if parts.is_empty() {
        return "unharmed".to_owned();
    }
    parts.join(", ")
}
