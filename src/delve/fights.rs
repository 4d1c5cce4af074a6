//! Fights. The referee starts one, has every creature and companion play its turn, stops when a player
//! has a choice to make, and clears up afterwards. What happens within a turn is the battle's own.

use std::collections::BTreeSet;

use super::Referee;
use super::state::{Attempt, Stage};
use crate::content::Phrase;
use crate::fight::{
    Battle, Command, Destination, Fight, Happening, LogEntry, Refuge, Surprised, Tactic,
};
use crate::model::dungeon::Person;
use crate::model::roll::Die;
use crate::model::run::Secret;
use crate::output::key::Line;
use crate::output::key::fight::FightTeller;

/// Something that a player can do in a fight.
#[derive(Debug, Clone, PartialEq)]
pub enum FightChoice {
    /// Plays a tactic on the fighter with this label, or on its best target.
    Play(Tactic, Option<String>),
    Move(Destination),
    /// Has the bot play this turn. If it is another player's, the bot plays theirs until they are back.
    StandIn,
    /// Has the bot play everyone until the fight is over.
    Finish,
    /// Takes the whole party to its refuge.
    Flee,
}

/// What sets a fight going, until it next needs a player.
enum Spur<'c> {
    /// The fight begins, with the creatures of this entry of the wandering table if there is one.
    Begin(Option<u8>, Option<Surprised>),
    Choice(&'c FightChoice),
}

/// How a fight has ended.
#[derive(Clone, Copy, PartialEq)]
enum FightEnd {
    Won,
    Lost,
    Fled(Refuge),
}

impl<'a> Referee<'a> {
    /// Sets a fight on its ground. Returns `None` only if its room is gone.
    pub(super) fn battle(&self, fight: &Fight) -> Option<Battle<'_>> {
        let party = self.delve.party.clone();
        let mut battle = Battle::new(
            self.content,
            &self.now.dungeon,
            &self.run,
            fight.clone(),
            party,
        )
        .ok()?;
        battle.as_made = self.dungeon;
        Some(battle)
    }

    /// Starts a fight with the creatures of the party's room, and with any `wanderers`, which is an
    /// entry of the wandering table. `surprised` is any side that the party's own doings have caught out.
    pub(super) fn start_fight(&mut self, wanderers: Option<u8>, surprised: Option<Surprised>) {
        for monster in self.room().monsters.clone() {
            self.delve.passed.remove(&monster.id);
            self.delve.tried.insert(Attempt::Fight(monster.id));
        }
        match surprised {
            Some(_) => self.say(Phrase::FoesSurprised, ""),
            None => self.add(Phrase::FightBegins, ""),
        }
        if self.room().leader().is_some() {
            self.begin_showdown();
            let leader = self.story().person(Person::LEADER);
            self.headline = leader.map(|leader| format!("Against {}", leader.short_name));
        }
        self.raise_alarm();
        self.turn_page();
        let fight = Fight::in_room(self.here(), self.delve.came_from);
        self.play_on(fight, &Spur::Begin(wanderers, surprised));
    }

    /// Plays the choice of the player `user` in the fight that is under way.
    pub(super) fn choose_in_fight(&mut self, user: i64, choice: &FightChoice) {
        let Stage::Fighting(fight) = &self.delve.stage else {
            return;
        };
        let fight = Fight::clone(fight);
        if *choice == FightChoice::StandIn {
            let player = fight.acting().and_then(|fighter| fighter.player);
            self.delve
                .absent
                .extend(player.filter(|&player| player != user));
        }
        self.play_on(fight, &Spur::Choice(choice));
    }

    /// Plays a fight from a `spur` until a player has a choice or it is over, and tells each turn.
    fn play_on(&mut self, fight: Fight, spur: &Spur) {
        let party = self.delve.party.clone();
        let Ok(mut battle) = Battle::new(self.content, &self.now.dungeon, &self.run, fight, party)
        else {
            return;
        };
        battle.as_made = self.dungeon;
        let die = &mut self.die;
        let Some(first) = answer(&mut battle, spur, die) else {
            return;
        };

        let mut turns = vec![first];
        let is_left_to_bot = matches!(spur, Spur::Choice(FightChoice::Finish));
        let end = loop {
            if matches!(spur, Spur::Choice(FightChoice::Flee))
                && let Ok(refuge) = battle.end_in_flight()
            {
                break Some(FightEnd::Fled(refuge));
            }
            turns.extend(battle.take_opportunities(die));
            if battle.is_lost() || battle.is_won() {
                battle.end();
                break Some(if battle.is_lost() {
                    FightEnd::Lost
                } else {
                    FightEnd::Won
                });
            }
            if !is_left_to_bot && waits_for_player(&battle, &self.delve.absent) {
                break None;
            }
            turns.push(play_turn(&mut battle, die));
        };
        let victor = victor_over_leader(&battle, &turns);
        let had_leader = self.room().leader().is_some();

        if matches!(spur, Spur::Choice(FightChoice::Play(Tactic::Weakness, _)))
            && let Some(weakness) = self.dungeon.story().weakness()
        {
            let line = Line::of("You put it to the test: ").italic(&weakness.rule);
            self.told.push(line);
        }
        let names = self.names_in(&battle);
        let teller = self.teller(&names);
        let lines = turns.iter().map(|turn| teller.tell_turn(turn));
        self.told.extend(lines.filter(|line| line.length() > 0));
        let Battle {
            mut fight,
            party,
            mut events,
            ..
        } = battle;
        self.delve.party = party;
        // Wherever the fight has spread to, the party regroups in the room where it began.
        events.retain(|event| event.destination().is_none());
        self.log(events);
        match end {
            Some(end) => self.clear_up(end, fight.round, had_leader, victor),
            None => {
                fight.forget_undo();
                self.delve.stage = Stage::Fighting(Box::new(fight));
            }
        }
    }

    /// Returns a teller who calls fighters by these `names`, each given after its label.
    pub(super) fn teller<'n>(&self, names: &'n [(String, String)]) -> FightTeller<'n>
    where
        'a: 'n,
    {
        let names = names.iter();
        let names = names.map(|(label, name)| (label.as_str(), name.as_str()));
        FightTeller::new(self.content, names)
    }

    /// Takes the party on from a fight that has ended after so many `rounds`. `victor` is the name of
    /// whoever has just struck down the leader.
    fn clear_up(&mut self, end: FightEnd, rounds: u32, had_leader: bool, victor: Option<String>) {
        self.delve.fight_rounds.push(rounds);
        self.delve.stage = Stage::Exploring;
        // Whatever is left lurking has given itself away, and cannot spring the same ambush again.
        for monster in self.room().monsters.clone() {
            self.show(Secret::Creature(monster.id));
        }
        let leader = self.story().person(Person::LEADER).filter(|_| had_leader);
        match (end, leader) {
            (FightEnd::Lost, _) => return self.be_beaten(),
            (FightEnd::Fled(Refuge::Outside), _) => self.step_out(Phrase::Fled),
            (FightEnd::Fled(Refuge::Room(_)), _) => self.say(Phrase::Fled, ""),
            (FightEnd::Won, Some(leader)) => self.tell_fall_of(leader, victor),
            (FightEnd::Won, None) => self.say(Phrase::FightWon, ""),
        }
        self.tend_the_fallen();
        match end {
            _ if !self.is_exploring() => {}
            FightEnd::Fled(Refuge::Room(room)) => self.travel(room),
            // Nothing of the room is read out over a leader's fall.
            _ if self.headline.is_some() => self.turn_page(),
            _ => self.describe_room(false),
        }
    }
}

/// Returns whether the present turn is for a player to choose. While no player who is here has a
/// character standing, the players choose for the companions, so that they can still turn the fight
/// or flee it.
fn waits_for_player(battle: &Battle, absent: &BTreeSet<i64>) -> bool {
    let is_present = |index: usize| {
        let player = battle.fighter(index).player;
        player.is_some_and(|player| !absent.contains(&player))
    };
    let Some(acting) = battle.fight.acting_index().filter(|_| battle.has_choice()) else {
        return false;
    };
    let mut everyone = battle.everyone();
    let is_led = everyone.any(|index| is_present(index) && battle.is_standing(index));
    is_present(acting) || (!is_led && battle.fighter(acting).player.is_none())
}

/// Does what a `spur` asks of a battle, and returns what everyone saw of that. Returns `None` if it
/// could not be done, and the battle must then be dropped.
fn answer(battle: &mut Battle, spur: &Spur, die: &mut impl Die) -> Option<Vec<LogEntry>> {
    let mut entries = match *spur {
        Spur::Begin(wanderers, surprised) => {
            battle.begin(wanderers, die).ok()?;
            if let Some(side) = surprised.filter(|&side| battle.can_surprise(side)) {
                battle.perform(&Command::Surprise(side), die).ok()?;
            }
            battle.fight.log.clone()
        }
        Spur::Choice(FightChoice::Play(tactic, target)) => {
            battle.choose(*tactic, target.as_deref(), die).ok()?
        }
        Spur::Choice(FightChoice::Move(to)) => {
            let who = battle.fight.turn.clone()?;
            battle
                .perform(
                    &Command::Move {
                        who,
                        to: to.clone(),
                    },
                    die,
                )
                .ok()?;
            Vec::from_iter(battle.fight.log.last().cloned())
        }
        Spur::Choice(FightChoice::StandIn) => play_turn(battle, die),
        Spur::Choice(FightChoice::Finish | FightChoice::Flee) => Vec::new(),
    };
    entries.retain(|entry| !entry.is_secret);
    Some(entries)
}

/// Has the bot play the present turn, and returns what everyone saw of it. A turn that cannot be played
/// is passed, so that the fight goes on.
fn play_turn(battle: &mut Battle, die: &mut impl Die) -> Vec<LogEntry> {
    battle.play_turn(die).unwrap_or_else(|_| {
        _ = battle.perform(&Command::NextTurn, die);
        Vec::new()
    })
}

/// Returns the name of whoever struck the story's leader down in some `turns`, if anybody did.
fn victor_over_leader(battle: &Battle, turns: &[Vec<LogEntry>]) -> Option<String> {
    let is_leader = |label: &String| {
        let foe = battle
            .index_of(label)
            .ok()
            .and_then(|index| battle.fighter(index).foe.as_ref());
        let person = foe.and_then(|foe| foe.person(battle.dungeon));
        person.is_some_and(|person| person.id == Person::LEADER)
    };
    for entry in turns.iter().flatten() {
        if let Happening::Acted { who, blows, .. } | Happening::UsedPiece { who, blows, .. } =
            &entry.happening
            && blows
                .iter()
                .any(|blow| blow.is_felling && blow.target.as_ref().is_some_and(is_leader))
        {
            return Some(battle.character(battle.index_of(who).ok()?)?.name.clone());
        }
    }
    None
}
