//! A fight as everyone at the table sees it.

use super::{CreatureView, RoomView, Token, View};
use crate::fight::{Condition, Fight, Fighter};

/// A fight as the players may see it, with no monster's exact hit points or other figures.
pub struct FightView {
    pub view: View,
    /// The room of the fight, with a token for everyone who is still standing.
    pub room: RoomView,
    pub round: u32,
    pub fighters: Vec<FighterView>,
}

/// One line of a fight's order of turns, as the players may see it.
pub struct FighterView {
    pub label: String,
    pub name: String,
    /// How hurt a monster looks. A player's character has none.
    pub state: Option<&'static str>,
    pub conditions: Vec<Condition>,
    pub is_acting: bool,
}

impl FightView {
    /// Returns the players' view of a fight, given their `view` of the dungeon, or `None` if the GM
    /// has hidden the fight's room from them again.
    pub fn new(view: View, fight: &Fight) -> Option<Self> {
        let mut room = view.room(fight.room)?.clone();
        // Bystanders keep their tokens. The fight knows where everyone else stands.
        room.creatures
            .retain(|creature| creature.token == Token::Person);

        let mut fighters = Vec::new();
        for fighter in &fight.fighters {
            let is_acting = fight.turn.as_ref() == Some(&fighter.label);
            if !fighter.is_down() {
                room.creatures.push(token_of(fighter, is_acting));
            }
            fighters.push(FighterView {
                label: fighter.label.clone(),
                name: fighter.name.clone(),
                state: fighter.foe.as_ref().map(|foe| foe.state()),
                conditions: fighter.conditions.iter().copied().collect(),
                is_acting,
            });
        }
        Some(Self {
            view,
            room,
            round: fight.round,
            fighters,
        })
    }
}

/// Returns the token that stands for a fighter on the picture of the fight.
fn token_of(fighter: &Fighter, is_acting: bool) -> CreatureView {
    let token = match fighter.foe {
        Some(_) => Token::Creature,
        None => Token::Character,
    };
    CreatureView {
        name: fighter.name.clone(),
        label: fighter.label.clone(),
        is_acting,
        space: fighter.rect(),
        token,
    }
}
