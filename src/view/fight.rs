//! A fight as everyone at the table sees it.

use super::{CreatureView, Health, RoomView, Token, View};
use crate::content::Content;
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
            let token = token_of(&view.content, fighter, is_acting);
            if fighter.is_down() {
                room.dead.push(token);
            } else {
                room.creatures.push(token);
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
fn token_of(content: &Content, fighter: &Fighter, is_acting: bool) -> CreatureView {
    let mut token = CreatureView {
        name: fighter.name.clone(),
        is_acting,
        ..CreatureView::character(content, &fighter.label, fighter.rect())
    };
    if let Some(foe) = &fighter.foe {
        let block = content.bestiary.get(&foe.stat_block);
        token.token = Token::Creature;
        token.portrait = content.portrait_for_players(&foe.stat_block, block);
        if foe.hp == 0 {
            token.health = Health::Dead;
        } else if foe.hp <= foe.most_hp / 2 {
            token.health = Health::Bloodied;
        }
    }
    token
}
