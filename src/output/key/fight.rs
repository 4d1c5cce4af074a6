//! Puts what happens in a fight, and what can be done in one, into words.

use super::Line;
use crate::content::Content;
use crate::fight::{Blow, Condition, Goal, Happening, Manner, Mishap, Status, Stunt, Surprised};
use crate::model::character::DeathSave;
use crate::model::effect::MovementKind;
use crate::model::resolve::{AttackResult, DamageTaken, Edge, TestResult};
use crate::model::run::Retreat;
use crate::util::text::{self, capitalised};

/// Tells of one fight.
pub struct FightTeller<'a> {
    content: &'a Content,
    /// The label and the name of each character. A creature is called by its label.
    names: Vec<(&'a str, &'a str)>,
}

impl<'a> FightTeller<'a> {
    /// Returns a teller who calls characters by these names, each given after its label.
    pub fn new(content: &'a Content, names: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self {
            content,
            names: names.into_iter().collect(),
        }
    }

    /// Returns what to call the fighter with this label.
    pub fn name<'l>(&'l self, label: &'l str) -> &'l str {
        let known = self.names.iter().find(|(own, _)| *own == label);
        known.map_or(label, |(_, name)| name)
    }

    /// Returns some fighters in a list: "G1, G2 and Mira".
    pub fn listed(&self, labels: &[String]) -> String {
        text::listed(labels.iter().map(|label| self.name(label)), "and")
    }

    /// Returns the line that tells of something that has happened.
    pub fn tell(&self, happening: &Happening) -> Line {
        let subject = |who: &str| Line::default().bold(self.name(who));
        match happening {
            Happening::Moved {
                who,
                goal,
                feet,
                has_arrived,
            } => subject(who).plain(self.movement(goal, *feet, *has_arrived)),
            Happening::Acted {
                who,
                action,
                check: Some(check),
                ..
            } => {
                let verdict = if check.passed { "succeeds" } else { "fails" };
                subject(who).plain(format!(", {action}: {verdict}{}.", total_of(*check)))
            }
            Happening::FoundShut { who, side } => {
                subject(who).plain(format!(" tries the way {side}, but it will not open."))
            }
            Happening::Unlocked { who, side } => {
                subject(who).plain(format!(" has the key, and unlocks the door to the {side}."))
            }
            Happening::FellAsleep { who } => subject(who).plain(" falls asleep."),
            Happening::Acted {
                who, action, blows, ..
            } => self.action(subject(who), action, blows),
            Happening::UsedPiece {
                who,
                kind,
                name,
                manner,
                check,
                blows,
            } => match check {
                Some(check) if !check.passed => subject(who).plain(format!(
                    " tries the {name}, and fails the check{}.",
                    total_of(*check)
                )),
                _ => self.stunt(subject(who), self.told(kind, name, *manner), blows),
            },
            Happening::FloorStrewn => Line::of("The floor there is now difficult terrain."),
            Happening::RuleToRead {
                who,
                victims,
                name,
                words,
            } => {
                let mut deed = format!("{}'s {name}", self.name(who));
                if !victims.is_empty() {
                    deed += &format!(" on {}", self.listed(victims));
                }
                let heading = Line::default().bold("Yours to rule:");
                let warning = format!(" {deed}. Only what the log shows was applied. ");
                heading.plain(warning).italic(words)
            }
            Happening::WentDown { who } => subject(who).plain(" goes down."),
            Happening::Burned { blow } => {
                let who = blow.target.as_deref().unwrap_or_default();
                subject(who).plain(format!(" burns: {}.", harm(blow)))
            }
            Happening::MetHazard { mishap, name, blow } => {
                let who = blow.target.as_deref().unwrap_or_default();
                subject(who).plain(hazard(*mishap, name, blow))
            }
            Happening::ConcentrationDue { who, dc } => {
                subject(who).plain(format!(" needs {dc} on a Con save to keep Concentration."))
            }
            Happening::Doused { who } => {
                subject(who).plain(" drops and rolls, and the flames go out.")
            }
            Happening::Recovery {
                who,
                conditions,
                test,
            } => subject(who).plain(recovery(conditions, *test)),
            Happening::DeathSave { who, result, roll } => {
                subject(who).plain(death_save(*result, *roll))
            }
            Happening::Dodged { who } => subject(who).plain(" takes the Dodge action."),
            Happening::Recharged { who, action } => {
                subject(who).plain(format!(" has {action} back."))
            }
            Happening::Retreated { who, how } => {
                let verb = match how {
                    Retreat::Fled => "flee",
                    Retreat::Yielded => "yield",
                };
                self.group_doing(who, verb, ".")
            }
            Happening::WonOver { who } => self.group_doing(who, "stop", " fighting you."),
            Happening::Arrived { who } => self.group_doing(who, "join", " the fight!"),
            Happening::Appeared { who } => subject(who).plain(" springs from hiding!"),
            Happening::Exploited { who, leader, blow } => {
                let line = match who {
                    Some(who) => {
                        let leader = self.name(leader);
                        subject(who).plain(format!(" knows the weakness of {leader}, and uses it!"))
                    }
                    None => subject(leader).plain(" is caught on the ground that you chose!"),
                };
                self.with_each_blow(line, blow.as_slice())
            }
            Happening::Surprised { side } => Line::of(match side {
                Surprised::Party => {
                    "The party is surprised, and rolls Initiative with Disadvantage."
                }
                Surprised::Foes => "They are surprised, and roll Initiative with Disadvantage.",
            }),
            Happening::CalledForHelp => {
                Line::of("A shout for help goes ringing down the passages.")
            }
        }
    }

    /// Returns a sentence about one fighter or several, whose `verb` is given in the plural.
    fn group_doing(&self, who: &[String], verb: &str, rest: &str) -> Line {
        let ending = if who.len() == 1 { "s" } else { "" };
        let line = Line::default().bold(self.listed(who));
        line.plain(format!(" {verb}{ending}{rest}"))
    }

    fn movement(&self, goal: &Goal, feet: u16, has_arrived: bool) -> String {
        match (goal, has_arrived) {
            (Goal::Square, _) => format!(" moves {feet} ft."),
            (Goal::Fighter(other), true) => format!(" moves up to {}.", self.name(other)),
            (Goal::Fighter(other), false) => {
                format!(" moves {feet} ft towards {}.", self.name(other))
            }
            (Goal::Cover(piece), true) => format!(" ducks behind the {piece}."),
            (Goal::Cover(piece), false) => format!(" makes for the {piece}."),
            (Goal::Exit(side), true) => format!(" takes the way {side}."),
            (Goal::Exit(side), false) => format!(" makes for the way {side}."),
        }
    }

    /// Returns "**G1**, Scimitar at Mira: 17 hits, 5 slashing." With several targets, each has a
    /// sentence of its own.
    fn action(&self, subject: Line, action: &str, blows: &[Blow]) -> Line {
        let [blow] = blows else {
            return self.with_each_blow(subject.plain(format!(", {action}!")), blows);
        };
        let outcome = outcome(blow);
        let aim = match &blow.target {
            Some(target) if blow.healing > 0 => format!(" on {}", self.name(target)),
            Some(target) if !outcome.is_empty() => format!(" at {}", self.name(target)),
            _ => String::new(),
        };
        if outcome.is_empty() {
            return subject.plain(format!(", {action}."));
        }
        subject.plain(format!(", {action}{aim}: {outcome}."))
    }

    fn stunt(&self, subject: Line, told: String, blows: &[Blow]) -> Line {
        let first = blows.first().and_then(|blow| blow.target.as_deref());
        let them = first.map_or("whoever is there", |label| self.name(label));
        let told = text::fill(&told, |_| Some(them.to_owned()));
        self.with_each_blow(subject.plain(format!(" {told}!")), blows)
    }

    /// Adds a sentence for what each blow did to its target.
    fn with_each_blow(&self, mut line: Line, blows: &[Blow]) -> Line {
        for blow in blows {
            let who = self.name(blow.target.as_deref().unwrap_or_default());
            let outcome = match outcome(blow) {
                outcome if outcome.is_empty() => "unharmed".to_owned(),
                outcome => outcome,
            };
            let named = line.plain(" ").bold(capitalised(who));
            line = named.plain(format!(": {outcome}."));
        }
        line
    }

    /// Returns the words that follow the name of whoever has used a piece of this `kind`.
    fn told(&self, kind: &str, name: &str, manner: Manner) -> String {
        if let Some(words) = self.content.stunts.get(kind) {
            return words.told.clone();
        }
        // The name may be a user's, and must not be read as a placeholder.
        let name = name.replace(['{', '}'], "");
        match manner {
            Manner::Topple => format!("sends the {name} crashing over"),
            Manner::Loose | Manner::Burst => format!("sets off the {name}"),
            Manner::Throw => format!("lets fly from the {name} at {{them}}"),
            Manner::Wield => format!("grabs a weapon from the {name} and swings it at {{them}}"),
            Manner::Shove => format!("drives {{them}} backwards at the {name}"),
            Manner::Turn => format!("turns the {name} on {{them}}"),
            Manner::Handle => format!("makes use of the {name}"),
        }
    }

    /// Returns the words that offer a stunt: "Pull the bookshelf down → G1 and G2".
    pub fn offer(&self, stunt: &Stunt) -> String {
        let name = &stunt.name;
        let order = match (self.content.stunts.get(&stunt.kind), stunt.manner) {
            (Some(words), _) => words.order.clone(),
            (None, Manner::Topple) => format!("Topple the {name}"),
            (None, Manner::Shove) => format!("Shove someone into the {name}"),
            (None, Manner::Wield) => format!("Swing something from the {name}"),
            (None, Manner::Throw) => format!("Throw something from the {name}"),
            (None, _) => format!("Use the {name}"),
        };
        if stunt.caught.is_empty() {
            return order;
        }
        format!("{order} → {}", self.listed(&stunt.caught))
    }

    /// Returns those words with what would come of the stunt, in brackets and with no figure:
    /// "Pull the bookshelf down → G1 (bludgeoning, Prone)".
    pub fn offer_in_full(&self, stunt: &Stunt) -> String {
        let effect = &stunt.does;
        let mut results = Vec::new();
        for damage in &effect.damage {
            results.push(damage.kind.map_or("damage", Into::into).to_owned());
        }
        for rider in &effect.riders {
            results.extend(rider.conditions.iter().copied().map(condition_name));
            results.extend(rider.burning.then(|| "burning".to_owned()));
            results.extend(rider.trapped.then(|| "trapped".to_owned()));
        }
        if stunt.caught.is_empty() && !results.is_empty() {
            results = vec!["catches nobody".to_owned()];
        }
        let others = [
            (
                effect.difficult_terrain && stunt.manner == Manner::Topple,
                "makes difficult terrain",
            ),
            (
                effect.cover.is_some() && effect.aftermath.is_some(),
                "makes cover",
            ),
            (effect.alarm, "loud"),
        ];
        for (is_so, words) in others {
            results.extend(is_so.then(|| words.to_owned()));
        }
        if let Some(check) = effect.check {
            results.insert(0, format!("needs {}", check.kind));
        }
        let offer = self.offer(stunt);
        if results.is_empty() {
            return offer;
        }
        format!("{offer} ({})", results.join(", "))
    }

    /// Returns the words that offer a move: "Move up to G1".
    pub fn offer_move(&self, goal: &Goal) -> String {
        match goal {
            Goal::Square => "Move".to_owned(),
            Goal::Fighter(other) => format!("Move up to {}", self.name(other)),
            Goal::Cover(piece) => format!("Duck behind the {piece}"),
            Goal::Exit(side) => format!("Leave by the way {side}"),
        }
    }
}

/// Returns what a status is called beside a fighter's name.
pub fn status_name(status: Status) -> String {
    match status {
        Status::Condition(condition) => condition_name(condition),
        Status::Concentrating => "Concentrating".to_owned(),
        Status::Burning => "Burning".to_owned(),
        Status::Hidden => "Hidden".to_owned(),
        Status::Ally => "On the party's side".to_owned(),
        Status::Retreated => "Out of the fight".to_owned(),
    }
}

fn condition_name(condition: Condition) -> String {
    capitalised(condition.into())
}

/// Returns the rolls of a blow and what came of them: "17 hits, 5 slashing, Prone". It is empty if
/// nothing was rolled and nothing happened.
pub(super) fn outcome(blow: &Blow) -> String {
    if blow.is_immune {
        return "unaffected".to_owned();
    }
    let mut parts = Vec::new();
    if let Some(attack) = blow.attack {
        parts.push(attack_roll(attack, blow.is_unjudged));
    }
    match blow.save {
        Some(save) if save.passed => parts.push(format!("saves{}", total_of(save))),
        Some(save) => parts.push(format!("fails the save{}", total_of(save))),
        None => {}
    }
    let harm = harm(blow);
    match blow.save_due {
        _ if harm.is_empty() => {}
        Some(ability) if blow.attack.is_none() => {
            parts.push(format!("a {ability} save, or {harm}"))
        }
        Some(ability) => parts.push(format!("{harm} (with a {ability} save)")),
        None => parts.push(harm),
    }
    parts.join(", ")
}

/// Returns the words that follow the name of whoever has met the hazard called `name`.
fn hazard(mishap: Mishap, name: &str, blow: &Blow) -> String {
    let has_saved = blow.save.is_some_and(|save| save.passed);
    let verb = match mishap {
        Mishap::Teeters if has_saved => "teeters over",
        Mishap::Teeters => "falls into",
        Mishap::KnockedOff => "is knocked off",
        Mishap::LandsIn => "lands in",
    };
    format!(" {verb} the {name}: {}.", outcome(blow))
}

/// Returns "17 hits", or "17 to hit" against a target whose AC is not known.
fn attack_roll(attack: AttackResult, is_unjudged: bool) -> String {
    let roll = attack.roll;
    let edge = match roll.edge {
        Edge::ADVANTAGE => " with Advantage",
        Edge::DISADVANTAGE => " with Disadvantage",
        _ => "",
    };
    let verdict = if roll.is_natural_1() {
        ", a natural 1, misses"
    } else if attack.is_critical {
        ", a critical hit"
    } else if is_unjudged {
        " to hit"
    } else if attack.hits {
        " hits"
    } else {
        " misses"
    };
    if is_unjudged && verdict == " to hit" {
        return format!("{}{verdict}{edge}", roll.total);
    }
    format!("{}{edge}{verdict}", roll.total)
}

/// Returns all that a blow did to its target: "5 slashing and Prone".
fn harm(blow: &Blow) -> String {
    let untyped = blow.unusual_damage_type.as_deref().unwrap_or("damage");
    let mut parts: Vec<String> = blow
        .damage
        .iter()
        .map(|&part| damage(part, untyped))
        .collect();
    if blow.healing > 0 {
        parts.push(format!("heals {}", blow.healing));
    }
    if blow.is_felling {
        parts.push("down".to_owned());
        return text::listed(parts, "and");
    }
    parts.extend(blow.conditions.iter().copied().map(condition_name));
    let others = [
        (blow.is_set_alight, "set alight"),
        (blow.is_trapped, "trapped"),
        (blow.forced_move == Some(MovementKind::Push), "thrown back"),
        (blow.forced_move == Some(MovementKind::Pull), "dragged in"),
        (blow.forced_move == Some(MovementKind::Fall), "a fall"),
    ];
    for (has_happened, words) in others {
        if has_happened {
            parts.push(words.to_owned());
        }
    }
    text::listed(parts, "and")
}

/// Returns "5 fire", and says if the target's defences changed that. Damage of no type is called
/// `untyped`.
fn damage(damage: DamageTaken, untyped: &str) -> String {
    let kind = damage.kind.map_or(untyped, |kind| kind.into());
    let DamageTaken { dealt, taken, .. } = damage;
    if taken == dealt {
        format!("{taken} {kind}")
    } else if taken == 0 {
        format!("no harm from {kind}")
    } else if taken < dealt {
        format!("{taken} {kind} (halved)")
    } else {
        format!("{taken} {kind} (doubled)")
    }
}

/// Returns " (14)", or nothing for a save that failed with no roll.
fn total_of(test: TestResult) -> String {
    test.roll
        .map_or(String::new(), |roll| format!(" ({})", roll.total))
}

fn recovery(conditions: &[Condition], test: Option<TestResult>) -> String {
    let mut state = text::listed(conditions.iter().copied().map(condition_name), "or");
    if state.is_empty() {
        state = "trapped".to_owned();
    }
    match test {
        Some(test) if !test.passed => format!(" is still {state}{}.", total_of(test)),
        Some(test) => format!(" is no longer {state}{}.", total_of(test)),
        None => format!(" is no longer {state}."),
    }
}

fn death_save(result: DeathSave, roll: Option<u32>) -> String {
    let roll = roll.map_or(String::new(), |face| format!(" ({face})"));
    match result {
        DeathSave::Succeeded => format!(" passes a death save{roll}."),
        DeathSave::Failed => format!(" fails a death save{roll}."),
        DeathSave::Stabilised => format!(" passes a third death save{roll}, and is stable."),
        DeathSave::Revived => " rolls a natural 20 on a death save, and wakes!".to_owned(),
        DeathSave::Died => format!(" fails a third death save{roll}, and dies."),
    }
}
