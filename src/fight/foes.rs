//! Begins a fight, by giving each creature in it a token, hit points and an initiative.

use std::collections::BTreeSet;

use super::standing_room::StandingRoom;
use super::{BadMove, Fight, Fighter, Foe, FoeOrigin};
use crate::content::Content;
use crate::content::headcount::appearances;
use crate::model::dungeon::{Dungeon, Monster, Room, letters};
use crate::model::roll::Die;
use crate::model::run::Wanderer;
use crate::util::geometry::Square;

/// A creature that is about to fight.
struct Entrant {
    monster: Monster,
    origin: FoeOrigin,
}

impl Fight {
    /// Returns a new fight with the creatures of a room, which no character has joined yet.
    /// `wanderers` adds the creatures of one entry of the dungeon's wandering table.
    pub fn begin(
        content: &Content,
        dungeon: &Dungeon,
        room: &Room,
        wanderers: Option<u8>,
        die: &mut impl Die,
    ) -> Result<Self, BadMove> {
        let mut entrants = Vec::new();
        for monster in &room.monsters {
            entrants.push(Entrant {
                monster: monster.clone(),
                origin: FoeOrigin::Resident(monster.id),
            });
        }
        if let Some(face) = wanderers {
            entrants.extend(place_wanderers(content, dungeon, room, face));
        }
        if entrants.is_empty() {
            return Err(BadMove::NobodyToFight { room: room.number });
        }

        let mut fight = Self {
            room: room.number,
            fighters: Vec::new(),
            round: 0,
            turn: None,
        };
        let letters = letters(entrants.iter().map(|entrant| &entrant.monster));
        for (entrant, letter) in entrants.iter().zip(letters) {
            fight.add_foe(content, dungeon, entrant, letter, die);
        }
        fight.sort_by_initiative();
        Ok(fight)
    }

    /// Adds a creature at full hit points. Creatures of one kind share a `letter`: their tokens are
    /// numbered in turn, and they all act on the initiative that the first of them rolled.
    fn add_foe(
        &mut self,
        content: &Content,
        dungeon: &Dungeon,
        entrant: &Entrant,
        letter: char,
        die: &mut impl Die,
    ) {
        let monster = &entrant.monster;
        let block = content.stat_block(dungeon, &monster.stat_block);
        let same_kind: Vec<&Fighter> = self
            .fighters
            .iter()
            .filter(|other| other.label.starts_with(letter))
            .collect();
        let initiative = match same_kind.first() {
            Some(first) => first.initiative,
            None => die(20) as i32 + block.map_or(0, |block| block.initiative.into()),
        };
        let label = format!("{letter}{}", same_kind.len() + 1);
        let hp = block.map_or(1, |block| block.hp.max(1));
        self.fighters.push(Fighter {
            label,
            name: name_for_players(content, dungeon, monster),
            initiative,
            at: monster.at,
            space: content.space_of(dungeon, monster).w,
            conditions: BTreeSet::new(),
            foe: Some(Foe {
                stat_block: monster.stat_block.clone(),
                hp,
                most_hp: hp,
                origin: entrant.origin,
            }),
            player: None,
        });
    }
}

/// Returns the creatures of one entry of the wandering table, each on free squares of the room that
/// are far from where the party comes in.
fn place_wanderers(content: &Content, dungeon: &Dungeon, room: &Room, face: u8) -> Vec<Entrant> {
    let residents = room.monsters.iter();
    let taken = residents.map(|monster| content.space_of(dungeon, monster));
    let mut standing_room = StandingRoom::new(dungeon, room, taken);
    let mut entrants = Vec::new();
    for nth in 0..=u8::MAX {
        let wanderer = Wanderer { face, nth };
        let Some(stat_block) = wanderer.stat_block(dungeon) else {
            break;
        };
        let unplaced = Monster::new(stat_block, Square::default());
        let width = content.space_of(dungeon, &unplaced).w;
        entrants.push(Entrant {
            monster: Monster::new(stat_block, standing_room.take_far_from_way_in(width)),
            origin: FoeOrigin::Wanderer(wanderer),
        });
    }
    entrants
}

/// Returns what the players call a creature. It says how the creature looks, since its name and its
/// stat block are the GM's secrets.
fn name_for_players(content: &Content, dungeon: &Dungeon, monster: &Monster) -> String {
    if let Some(id) = &monster.person
        && let Some(person) = dungeon.story().person(id)
        && !person.glimpse.noun.is_empty()
    {
        return format!("the {}", person.glimpse.noun);
    }
    appearances(content, dungeon, [&monster.stat_block])
}
