//! The story so far, for the GM or for the players.

use super::{Handout, without_unseen_numbers};
use crate::content::Content;
use crate::content::headcount::{appearances, counted_looks, headcounts};
use crate::model::dungeon::{Dungeon, RoomNumber};
use crate::model::money::Money;
use crate::model::run::{Cause, Earning, Gain, Run, Secret};
use crate::model::time::Minutes;

/// A summary of all that a party has done in a dungeon.
#[derive(Default)]
pub struct Recap {
    pub name: String,
    /// The number and the name of the room that the party is in.
    pub party: Option<(RoomNumber, String)>,
    pub rooms_seen: usize,
    pub minutes: Minutes,
    /// The steps of the story's clock that have happened. Only the GM's recap has any.
    pub clock: Vec<String>,
    /// The names of the people whom the party has met.
    pub met: Vec<String>,
    /// The creatures that the party has overcome, counted in words.
    pub beaten: String,
    /// The clues, handouts and things that the players were shown.
    pub learnt: Vec<Handout>,
    pub loot: Vec<String>,
    pub xp: u32,
    pub gold: Money,
    /// The number of characters who share the XP and the gold.
    pub characters: u32,
}

/// Whom a recap is for.
#[derive(Clone, Copy, PartialEq)]
enum Reader {
    Gm,
    Players,
    /// A delve's players have no GM to ask the way, so they are told the room numbers in a clue.
    Delvers,
}

impl Recap {
    /// Sums up a run. What the party earned comes from the run's ledger and not from the dungeon,
    /// which may have been changed since.
    pub fn new(content: &Content, dungeon: &Dungeon, run: &Run, is_gm: bool) -> Self {
        let reader = if is_gm { Reader::Gm } else { Reader::Players };
        Self::for_reader(content, dungeon, run, reader)
    }

    /// Sums up a delve for its players.
    pub fn of_delve(content: &Content, dungeon: &Dungeon, run: &Run) -> Self {
        Self::for_reader(content, dungeon, run, Reader::Delvers)
    }

    fn for_reader(content: &Content, dungeon: &Dungeon, run: &Run, reader: Reader) -> Self {
        let is_gm = reader == Reader::Gm;
        let mut recap = Self {
            name: dungeon.name.to_string(),
            rooms_seen: run.seen_rooms().count(),
            minutes: run.minutes,
            characters: dungeon.options.party_size.into(),
            ..Self::default()
        };
        if let Some(room) = run.party.and_then(|number| dungeon.room(number))
            && (is_gm || run.has_seen(room.number))
        {
            recap.party = Some((room.number, room.name.to_string()));
        }
        if is_gm {
            let story = dungeon.story();
            let steps = story.clock.iter().take(story.clock_steps_due(run.minutes));
            for (index, step) in steps.enumerate() {
                if !run.averted.contains(&index) {
                    recap.clock.push(step.into());
                }
            }
        }

        let mut beaten = Vec::new();
        let mut looks = Vec::new();
        let mut foes = Vec::new();
        for earning in run.ledger.earnings() {
            let may_be_told = is_gm || players_know_of(earning, run);
            if !may_be_told || is_counted_as_shown(earning, run) {
                continue;
            }
            match &earning.gain {
                Gain::Foe {
                    stat_block,
                    xp,
                    name,
                    look,
                } => {
                    match (name, look) {
                        (Some(name), _) if is_gm || players_know_name(name, run) => {
                            beaten.push(name.clone());
                        }
                        (_, Some(look)) if !is_gm => looks.push(look),
                        _ if !is_gm && was_never_seen(earning, run) => {}
                        _ => foes.push(stat_block),
                    }
                    recap.xp = recap.xp.saturating_add(*xp);
                }
                Gain::Loot { item, worth } => {
                    recap.loot.push(item.clone());
                    recap.gold = [recap.gold, *worth].into_iter().sum();
                }
                Gain::Person { name } => recap.met.push(name.clone()),
                Gain::Knowledge { title, text } => {
                    // A paper may be in the GM's own words, which are left as they are.
                    let is_paper = matches!(earning.cause, Cause::Shown(Secret::Loot(_)));
                    let text = if reader != Reader::Players || is_paper {
                        text.clone()
                    } else {
                        without_unseen_numbers(text, run)
                    };
                    recap.learnt.push(Handout {
                        secrets: Vec::new(),
                        title: title.clone(),
                        text,
                    });
                }
            }
        }
        beaten.extend(counted_looks(looks));
        if !foes.is_empty() {
            beaten.push(if is_gm {
                headcounts(content, dungeon, foes)
            } else {
                appearances(content, dungeon, foes)
            });
        }
        recap.beaten = beaten.join("; ");
        recap
    }
}

/// Returns whether the players may be told a beaten person's name. They may if they have been told it
/// before, and once the adventure has ended, as its ending names everybody.
fn players_know_name(name: &str, run: &Run) -> bool {
    let is_meeting = |gain: &Gain| matches!(gain, Gain::Person { name: met } if met == name);
    run.ending.is_some() || run.ledger.earnings().any(|one| is_meeting(&one.gain))
}

/// Returns whether a foe was beaten without being shown, as a lurker is when its room is talked past.
fn was_never_seen(earning: &Earning, run: &Run) -> bool {
    matches!(earning.cause, Cause::Spent(id) if !run.shows(Secret::Creature(id)))
}

/// Returns whether this is a treasure marked as taken that was also shown, and so must count once.
fn is_counted_as_shown(earning: &Earning, run: &Run) -> bool {
    let Cause::Spent(id) = earning.cause else {
        return false;
    };
    run.ledger.has(Cause::Shown(Secret::Loot(id)))
}

/// Returns whether an earning may be in the players' recap. A GM can mark a room that they have not
/// seen, and that must not tell them what was in it.
fn players_know_of(earning: &Earning, run: &Run) -> bool {
    match earning.cause {
        Cause::Shown(_) | Cause::Wanderer(_) | Cause::Gift(..) => true,
        Cause::Spent(id) => {
            let has_seen_room = earning.room.is_some_and(|room| run.has_seen(room));
            has_seen_room || run.shows(Secret::Creature(id))
        }
    }
}
