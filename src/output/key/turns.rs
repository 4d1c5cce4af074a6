//! Tells a whole turn of a fight in one line, and words the options that a player has in one.

use super::Line;
use super::fight::{FightTeller, outcome};
use crate::fight::{Blow, Goal, Happening, LogEntry, Tactic, TurnOption};
use crate::model::run::Retreat;
use crate::util::text::{self, capitalised};

const CLOSING_IN: [&str; 4] = ["closes in", "rushes in", "charges", "darts forward"];
const SHIFTING: [&str; 3] = ["shifts ground", "finds a better angle", "picks a spot"];
const ATTACKING: [&str; 5] = ["attacks", "goes for", "turns on", "strikes at", "takes on"];
/// The name of each action with which a character hides ends in this.
const HIDING: &str = "Hide";

/// An entry of the log in which one fighter tried to harm just one other.
struct SingleAttack<'a> {
    who: &'a str,
    action: &'a str,
    target: &'a str,
    blow: &'a Blow,
}

impl<'a> SingleAttack<'a> {
    fn of(entry: &'a LogEntry) -> Option<Self> {
        let Happening::Acted {
            who, action, blows, ..
        } = &entry.happening
        else {
            return None;
        };
        let [blow] = blows.as_slice() else {
            return None;
        };
        let target = blow.target.as_deref()?;
        let is_hostile = blow.attack.is_some() || blow.save.is_some() || !blow.damage.is_empty();
        is_hostile.then_some(Self {
            who,
            action,
            target,
            blow,
        })
    }
}

/// Returns whether two entries are blows of one fighter at the same target.
fn is_same_flurry(one: &LogEntry, next: &LogEntry) -> bool {
    match (SingleAttack::of(one), SingleAttack::of(next)) {
        (Some(one), Some(next)) => one.who == next.who && one.target == next.target,
        _ => false,
    }
}

/// Returns one of several wordings. It goes by the entry's step, so a log always reads the same.
fn vary(wordings: &[&'static str], entry: &LogEntry) -> &'static str {
    wordings[(entry.step + entry.round) as usize % wordings.len()]
}

impl FightTeller<'_> {
    /// Returns one line for the entries of a turn, which is empty if there are none. A walk and the
    /// blows that follow it are one sentence: "**W1** rushes in and goes for Mira. Bite: 17 hits, 5
    /// piercing."
    pub fn tell_turn(&self, entries: &[LogEntry]) -> Line {
        let mut sentences = Vec::new();
        let mut walk = None;
        let mut flurries = entries.chunk_by(is_same_flurry).peekable();
        while let Some(flurry) = flurries.next() {
            let entry = &flurry[0];
            let next_attack = flurries.peek().copied();
            let next_attack = next_attack.and_then(|next| SingleAttack::of(&next[0]));
            if let Happening::Moved { who, goal, .. } = &entry.happening
                && next_attack.is_some_and(|attack| attack.who == who.as_str())
            {
                walk = Some(match goal {
                    Goal::Fighter(_) => vary(&CLOSING_IN, entry).to_owned(),
                    Goal::Cover(piece) => format!("ducks behind the {piece}"),
                    Goal::Square | Goal::Exit(_) => vary(&SHIFTING, entry).to_owned(),
                });
                continue;
            }
            let told = self.tell_flurry(flurry, walk.take());
            let told = told.or_else(|| self.tell_knack(&entry.happening));
            let told = told.or_else(|| self.tell_caution(&entry.happening));
            let mut sentence = told.unwrap_or_else(|| self.tell(&entry.happening));
            if let Some((_, opening)) = sentence.0.first_mut() {
                *opening = capitalised(opening);
            }
            sentences.push(sentence);
        }
        Line::joined(sentences, " ")
    }

    /// Tells of somebody who holds back or gives up, and why. Returns `None` for anything else.
    fn tell_caution(&self, happening: &Happening) -> Option<Line> {
        let subject = |who: &str| Line::default().bold(self.name(who));
        Some(match happening {
            Happening::Dodged { who } => subject(who).plain(" stays on guard, and Dodges."),
            Happening::Retreated { who, how } => match (who.as_slice(), how) {
                ([one], Retreat::Fled) => subject(one).plain(" has had enough, and flees."),
                ([one], Retreat::Yielded) => subject(one).plain(" has had enough, and yields."),
                (many, how) => {
                    let count = text::number_word(many.len());
                    let verb = match how {
                        Retreat::Fled => "flee",
                        Retreat::Yielded => "yield",
                    };
                    let words = format!(" and {count} of them {verb}.");
                    Line::default().bold("Their nerve breaks,").plain(words)
                }
            },
            _ => return None,
        })
    }

    /// Tells of an action that is no attack: hiding, healing, or one that only helps its user. Returns
    /// `None` for anything else.
    fn tell_knack(&self, happening: &Happening) -> Option<Line> {
        let Happening::Acted {
            who,
            action,
            check,
            blows,
        } = happening
        else {
            return None;
        };
        let words = match (check, blows.as_slice()) {
            (Some(check), _) if action.ends_with(HIDING) => {
                let total = check.roll?.total;
                if check.passed {
                    format!(" slips out of sight (Stealth {total}).")
                } else {
                    format!(" finds nowhere to hide (Stealth {total}).")
                }
            }
            (None, [blow]) if blow.healing > 0 && blow.target.as_ref() == Some(who) => {
                format!(" uses {action}, and regains {} HP.", blow.healing)
            }
            (None, [blow]) if blow.healing > 0 => {
                let patient = self.name(blow.target.as_deref()?);
                format!(" uses {action}: {patient} regains {} HP.", blow.healing)
            }
            (None, []) => format!(" uses {action}."),
            (None, [blow]) if outcome(blow).is_empty() => format!(" uses {action}."),
            _ => return None,
        };
        Some(Line::default().bold(self.name(who)).plain(words))
    }

    /// Tells of one fighter's blows at one target, after any `walk`. Returns `None` if the entries are
    /// of anything else.
    fn tell_flurry(&self, flurry: &[LogEntry], walk: Option<String>) -> Option<Line> {
        let attacks: Vec<SingleAttack> = flurry.iter().filter_map(SingleAttack::of).collect();
        let first = attacks.first()?;
        let walk = walk.map_or(String::new(), |walk| format!(" {walk} and"));
        let verb = vary(&ATTACKING, &flurry[0]);
        let mut words = format!("{walk} {verb} {}.", self.name(first.target));
        for same in attacks.chunk_by(|one, next| one.action == next.action) {
            let rolls: Vec<String> = same.iter().map(|attack| outcome(attack.blow)).collect();
            words += &format!(" {}: {}.", same[0].action, rolls.join("; "));
        }
        Some(Line::default().bold(self.name(first.who)).plain(words))
    }

    /// Returns the words that offer a player an option: "Magic Missile (2 slots left)".
    pub fn offer_tactic(&self, option: &TurnOption) -> String {
        if let Some(stunt) = &option.stunt {
            return self.offer(stunt);
        }
        let words = match option.tactic {
            Tactic::Action(_) | Tactic::Piece(_) | Tactic::Potion => option.name.as_str(),
            Tactic::Weakness => "Use the weakness",
            Tactic::BreakFree => "Break free",
            Tactic::Advance => "Close in",
            Tactic::SlipAway => "Cunning Action: slip away",
            Tactic::Dodge => "Dodge",
            Tactic::EndTurn => "End the turn",
        };
        match option.uses_left {
            Some(left) if option.spends_slot => {
                format!("{words} ({} left)", text::counted(left.into(), "slot"))
            }
            Some(left) => format!("{words} ({left} left)"),
            None => words.to_owned(),
        }
    }
}
