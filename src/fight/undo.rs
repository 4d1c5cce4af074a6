//! Takes a command back. An undo keeps only what its command changed, so a GM can take back an
//! attack after a player has moved, and the move stands.

use serde::{Deserialize, Serialize};

use super::state::Help;
use super::{BadMove, Battle, Fight, Fighter};
use crate::model::character::{Character, CharacterId, Health, Possession, Potion, Resources};
use crate::model::run::{Event, UsedPiece};

/// A fight can take back no more commands than this.
const MOST_UNDOS: usize = 5;

/// What one command changed, as it was before.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct UndoStep {
    step: u32,
    fighters: Vec<Fighter>,
    characters: Vec<CharacterState>,
    order: Option<TurnOrder>,
    /// Whether the command passed the turn on.
    is_pass: bool,
    help: Option<Vec<Help>>,
    used: Vec<UsedPiece>,
    #[serde(default)]
    potions: Vec<Potion>,
}

/// All that a fight can change of a party member.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct CharacterState {
    id: CharacterId,
    health: Health,
    resources: Resources,
}

/// Whose turn it is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct TurnOrder {
    round: u32,
    turn: Option<String>,
    acted: Vec<String>,
}

/// All that a command can change, as it was before.
pub(super) struct Snapshot {
    fighters: Vec<Fighter>,
    characters: Vec<CharacterState>,
    order: TurnOrder,
    help: Vec<Help>,
    /// How many events there were.
    events: usize,
}

impl UndoStep {
    /// Returns whether two commands changed any of the same things.
    fn overlaps(&self, other: &Self) -> bool {
        let has_fighter = |one: &Fighter| other.fighters.iter().any(|own| own.label == one.label);
        let has_character =
            |one: &CharacterState| other.characters.iter().any(|own| own.id == one.id);
        self.fighters.iter().any(has_fighter)
            || self.characters.iter().any(has_character)
            || (self.order.is_some() && other.order.is_some())
            || (self.help.is_some() && other.help.is_some())
    }
}

impl Fight {
    /// Returns the number of the latest command that can be taken back.
    pub fn undoable_step(&self) -> Option<u32> {
        self.undo.last().map(|undo| undo.step)
    }

    /// Drops what it would take to undo anything, which is most of what a fight stores.
    pub fn forget_undo(&mut self) {
        self.undo.clear();
    }

    fn turn_order(&self) -> TurnOrder {
        TurnOrder {
            round: self.round,
            turn: self.turn.clone(),
            acted: self.acted.clone(),
        }
    }
}

impl Battle<'_> {
    pub(super) fn snapshot(&self) -> Snapshot {
        Snapshot {
            fighters: self.fight.fighters.clone(),
            characters: self.character_states(),
            order: self.fight.turn_order(),
            help: self.fight.help.clone(),
            events: self.events.len(),
        }
    }

    fn character_states(&self) -> Vec<CharacterState> {
        let state = |character: &Character| CharacterState {
            id: character.id,
            health: character.health.clone(),
            resources: character.resources.clone(),
        };
        self.party.iter().map(state).collect()
    }

    /// Keeps what it takes to get back to `before`. A command that brought somebody into the fight
    /// cannot be taken back.
    pub(super) fn keep_undo(&mut self, mut before: Snapshot, is_pass: bool) {
        let potions = std::mem::take(&mut self.potions_drunk);
        if before.fighters.len() != self.fight.fighters.len() {
            return;
        }
        let characters = self.character_states();
        before.characters.retain(|old| !characters.contains(old));
        before
            .fighters
            .retain(|old| !self.fight.fighters.contains(old));
        let mut used = Vec::new();
        for event in &self.events[before.events..] {
            if let Event::Used(piece) = event {
                used.push(piece.clone());
            }
        }
        let fight = &mut self.fight;
        let undo = UndoStep {
            step: fight.steps,
            fighters: before.fighters,
            characters: before.characters,
            order: Some(before.order).filter(|order| *order != fight.turn_order()),
            is_pass,
            help: Some(before.help).filter(|help| *help != fight.help),
            used,
            potions,
        };
        if fight.undo.len() >= MOST_UNDOS {
            fight.undo.remove(0);
        }
        fight.undo.push(undo);
    }

    /// Returns the number of the latest command, if all that it did was to pass the turn on.
    pub(super) fn step_that_passed_the_turn(&self) -> Option<u32> {
        let last = self.fight.undo.last()?;
        last.is_pass.then_some(last.step)
    }

    /// Takes back the command with this number, unless a later one has built on it.
    pub(super) fn undo(&mut self, step: u32) -> Result<(), BadMove> {
        let place = self.fight.undo.iter().position(|undo| undo.step == step);
        let place = place.ok_or(BadMove::TooLateToUndo)?;
        let undo = self.fight.undo.remove(place);
        if self.fight.undo[place..]
            .iter()
            .any(|later| later.overlaps(&undo))
        {
            return Err(BadMove::TooLateToUndo);
        }

        let mut restored = Vec::new();
        for fighter in undo.fighters {
            let index = self.index_of(&fighter.label)?;
            self.fight.fighters[index] = fighter;
            restored.push(index);
        }
        // Somebody may have stepped into a space meanwhile.
        for index in restored {
            self.find_room_to_rise(index);
        }
        for state in undo.characters {
            if let Some(character) = self.party.iter_mut().find(|one| one.id == state.id) {
                character.health = state.health;
                character.resources = state.resources;
            }
        }
        for Potion { name, owner, .. } in undo.potions {
            if let Some(character) = self.party.iter_mut().find(|one| one.id == owner) {
                character.loot.push(Possession { name });
            }
        }
        self.events.extend(undo.used.into_iter().map(Event::Unused));
        let fight = &mut self.fight;
        if let Some(order) = undo.order {
            fight.round = order.round;
            fight.turn = order.turn;
            fight.acted = order.acted;
            fight.turn_serial += 1;
        }
        if let Some(help) = undo.help {
            fight.help = help;
        }
        fight.log.retain(|entry| entry.step != step);
        fight.sort_by_initiative();
        Ok(())
    }
}
