//! A fight as everyone at the table sees it.

use super::{CreatureView, RoomView, Token, View};
use crate::fight::{Condition, Fight};

pub struct FightView {
    pub view: View,
    /// With a token for everyone who is standing.
    pub room: RoomView,
    pub round: u32,
    pub fighters: Vec<FighterView>,
}

pub struct FighterView {
    pub label: String,
    pub name: String,
    /// A character has none.
    pub state: Option<&'static str>,
    pub conditions: Vec<Condition>,
    pub is_acting: bool,
}

impl FightView {
    /// `view` is the players'. Nothing, if the room has been hidden from them again.
    pub fn new(view: View, fight: &Fight) -> Option<Self> {
        let mut room = view.room(fight.room)?.clone();
        room.creatures
            .retain(|creature| creature.token == Token::Person);
        let mut fighters = Vec::new();
        for fighter in &fight.fighters {
            let (label, name, is_acting) = (
                fighter.label.clone(),
                fighter.name.clone(),
                Some(&fighter.label) == fight.turn.as_ref(),
            );
            if !fighter.is_down() {
                let token = if fighter.foe.is_some() {
                    Token::Creature
                } else {
                    Token::Character
                };
                room.creatures.push(CreatureView {
                    name: name.clone(),
                    label: label.clone(),
                    is_acting,
                    space: fighter.rect(),
                    token,
                });
            }
            let (state, conditions) = (
                fighter.foe.as_ref().map(|foe| foe.state()),
                fighter.conditions.iter().copied().collect(),
            );
            fighters.push(FighterView {
                label,
                name,
                state,
                conditions,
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
