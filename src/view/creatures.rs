//! Decides which of a room's monsters and people an audience sees, and what their tokens say.

use super::viewer::FloorViewer;
use super::{CreatureView, Token};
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
        for person in self.dungeon.story().people_in(room.number) {
            if self.mode.sees(Secret::Person(person.serial)) {
                views.extend(person_view(&person.short_name, person.at));
            }
        }
        if let Some(oddity) = &room.oddity
            && oddity.person
            && self.mode.is_gm()
        {
            views.extend(person_view(&oddity.glimpse.noun, oddity.at));
        }
        views
    }

    /// Returns a monster's token, which has `letter` on it. Players are told neither what the
    /// monster is called nor whether it is the leader.
    fn monster_view(&self, monster: &Monster, letter: char) -> CreatureView {
        let mut view = CreatureView {
            name: "Creature".to_owned(),
            label: letter.into(),
            is_acting: false,
            space: self.content.space_of(self.dungeon, monster),
            token: Token::Creature,
        };
        if self.mode.is_gm() {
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
}

/// Returns the token of somebody who is not hostile, which has their initial on it. Somebody with
/// no name or no square has no token.
fn person_view(name: &str, at: Option<Square>) -> Option<CreatureView> {
    let name = text::capitalised(name);
    let initial = name.chars().next()?;
    Some(CreatureView {
        name,
        label: initial.into(),
        is_acting: false,
        space: Rect::of(at?),
        token: Token::Person,
    })
}
