//! Decides which of a room's monsters and people an audience sees, and what their tokens say.

use super::viewer::FloorViewer;
use super::{CreatureView, Health, Token};
use crate::content::Content;
use crate::model::dungeon::{Monster, Room, letters};
use crate::model::run::Secret;
use crate::util::geometry::{Rect, Square};
use crate::util::text;

impl FloorViewer<'_> {
    /// Returns a token for each monster and each peaceful person in a room that the audience sees.
    pub fn creature_views(&self, room: &Room) -> Vec<CreatureView> {
        let mut monsters: Vec<&Monster> = room.monsters.iter().collect();
        monsters.retain(|monster| self.mode.sees(Secret::Creature(monster.id)));
        // Letters are shared out among the visible monsters alone, so they tell nothing of others.
        let letters = letters(monsters.iter().copied());

        let mut views = Vec::new();
        for (monster, letter) in monsters.into_iter().zip(letters) {
            views.push(self.monster_view(monster, letter));
        }
        let sees_bystanders = self.mode.sees(Secret::Bystanders(room.number));
        for person in self.dungeon.story().people_in(room.number) {
            let noun = &person.glimpse.noun;
            if self.mode.sees(Secret::Person(person.serial)) {
                views.extend(self.person_view(&person.short_name, noun, person.at));
            } else if sees_bystanders {
                views.extend(self.person_view(noun, noun, person.at));
            }
        }
        if let Some(oddity) = &room.oddity
            && oddity.person
            && sees_bystanders
        {
            let noun = &oddity.glimpse.noun;
            views.extend(self.person_view(noun, noun, oddity.at));
        }
        views
    }

    /// Returns a token for each dead monster that the audience had seen. The room must be as it was
    /// made, because the dead are left out of the room as the party has left it.
    pub fn dead_in(&self, room_as_made: &Room) -> Vec<CreatureView> {
        let mut dead = Vec::new();
        for monster in &room_as_made.monsters {
            if self.mode.has_killed(monster.id) && self.mode.sees(Secret::Creature(monster.id)) {
                dead.push(CreatureView {
                    health: Health::Dead,
                    ..self.monster_view(monster, ' ')
                });
            }
        }
        dead
    }

    /// Returns a monster's token, which has `letter` on it. Players are told neither what the
    /// monster is called nor whether it is the leader.
    fn monster_view(&self, monster: &Monster, letter: char) -> CreatureView {
        let block = self.content.stat_block(self.dungeon, &monster.stat_block);
        let mut view = CreatureView {
            name: "Creature".to_owned(),
            label: letter.into(),
            is_acting: false,
            space: self.content.space_of(self.dungeon, monster),
            token: Token::Creature,
            portrait: self
                .content
                .portrait_for_players(&monster.stat_block, block),
            health: Health::Unhurt,
        };
        if self.mode.is_gm() {
            view.portrait = self.content.true_portrait(&monster.stat_block, block);
            let story = self.dungeon.story();
            view.name = match monster.person.as_ref().and_then(|id| story.person(id)) {
                Some(person) => person.short_name.clone(),
                None => monster.stat_block.clone(),
            };
            if monster.leader {
                view.token = Token::Leader;
            }
        }
        view
    }

    /// Returns the token of somebody who is not hostile, or `None` if they have no name or no square.
    /// `noun` says what they look like, such as "dwarf". Its initial is on the token, so that the GM
    /// and the players see the same letter.
    fn person_view(&self, name: &str, noun: &str, at: Option<Square>) -> Option<CreatureView> {
        let name = text::capitalised(name);
        let initial = text::capitalised(noun).chars().chain(name.chars()).next()?;
        Some(CreatureView {
            name,
            label: initial.into(),
            is_acting: false,
            space: Rect::of(at?),
            token: Token::Person,
            portrait: self.content.portraits.of_creature(noun, "Humanoid"),
            health: Health::Unhurt,
        })
    }
}

impl CreatureView {
    /// Returns the token of an unhurt character of no known class, whose name is its label.
    pub fn character(content: &Content, label: &str, space: Rect) -> Self {
        Self {
            name: label.to_owned(),
            label: label.to_owned(),
            is_acting: false,
            space,
            token: Token::Character,
            portrait: content.portraits.of_character(None),
            health: Health::Unhurt,
        }
    }
}
