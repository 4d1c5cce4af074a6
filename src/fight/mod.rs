//! One fight: who is in it, where they stand, whose turn it is and how they fare. It keeps the books, and judges no move.

mod attack;
mod standing_room;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

pub use self::attack::AttackRoll;
use self::standing_room::StandingRoom;
use crate::content::Content;
use crate::content::headcount::appearances;
use crate::model::dungeon::{
    Dungeon, Id, Monster, Room, RoomNumber, letters, square_name, square_named,
};
use crate::model::roll::Die;
use crate::model::run::{Event, Wanderer};
use crate::util::choices::choices;
use crate::util::geometry::{Rect, Square, size};
use crate::util::text;

pub const MOST_CHARACTERS: usize = 12;
pub const LONGEST_NAME: usize = 32;
/// A press is known again for so many later ones.
const PRESSES_REMEMBERED: usize = 24;

choices! {
    /// The SRD's.
    Condition {
        #[default] Blinded, Charmed, Deafened, Exhaustion, Frightened, Grappled, Incapacitated, Invisible, Paralyzed,
        Petrified, Poisoned, Prone, Restrained, Stunned, Unconscious,
    }
}

/// Why something cannot be done, in words for whoever asked, with an example.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct BadMove(pub String);

type Move<T = ()> = Result<T, BadMove>;

/// Fights are stored until they end, so this is a format: add fields, with defaults.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fight {
    pub room: RoomNumber,
    /// In the order of their turns.
    pub fighters: Vec<Fighter>,
    /// 0 while people are still joining.
    pub round: u32,
    /// The label of whoever is acting.
    pub turn: Option<String>,
    presses: VecDeque<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fighter {
    /// On its token: "G1".
    pub label: String,
    /// What the players call it.
    pub name: String,
    pub initiative: i32,
    pub at: Square,
    pub space: i32,
    pub conditions: BTreeSet<Condition>,
    /// None for a character.
    pub foe: Option<Foe>,
    /// The id of the user who plays a character.
    pub player: Option<i64>,
}

/// What only the GM knows of a creature.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Foe {
    pub stat_block: String,
    /// If it is somebody.
    pub called: Option<String>,
    pub hp: u16,
    pub most_hp: u16,
    origin: FoeOrigin,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum FoeOrigin {
    Resident(Id),
    Wanderer(Wanderer),
}

impl Foe {
    /// All that players are told of its hit points. The SRD calls a creature Bloodied from half of them.
    pub fn state(&self) -> &'static str {
        match self.hp {
            0 => "down",
            hp if hp <= self.most_hp / 2 => "Bloodied",
            _ => "unhurt",
        }
    }
}

impl Fighter {
    pub fn is_down(&self) -> bool {
        self.foe.as_ref().is_some_and(|foe| foe.hp == 0)
    }

    pub fn rect(&self) -> Rect {
        Rect::new(self.at, size(self.space, self.space))
    }
}

impl Fight {
    /// With the room's creatures, and the wanderers on one `face` of the table. Each kind rolls initiative once.
    pub fn begin(
        content: &Content,
        dungeon: &Dungeon,
        room: &Room,
        face: Option<u8>,
        die: &mut impl Die,
    ) -> Move<Self> {
        let mut foes: Vec<(Monster, FoeOrigin)> = room
            .monsters
            .iter()
            .map(|monster| (monster.clone(), FoeOrigin::Resident(monster.id)))
            .collect();
        let wanderers = face.into_iter().flat_map(|face| {
            (0..)
                .map(move |nth| Wanderer { face, nth })
                .map_while(|one| Some((one.stat_block(dungeon)?, one)))
        });
        let mut space = StandingRoom::new(
            dungeon,
            room,
            foes.iter()
                .map(|(monster, _)| content.space_of(dungeon, monster)),
        );
        for (name, one) in wanderers {
            let side = content
                .space_of(dungeon, &Monster::new(name, Square::default()))
                .w;
            foes.push((
                Monster::new(name, space.far_from_way_in(side)),
                FoeOrigin::Wanderer(one),
            ));
        }
        if foes.is_empty() {
            return Err(BadMove(format!(
                "Nobody is left to fight in room {}. Name another room, or roll /wander.",
                room.number
            )));
        }
        let mut fight = Self {
            room: room.number,
            fighters: Vec::new(),
            round: 0,
            turn: None,
            presses: VecDeque::new(),
        };
        for ((monster, origin), letter) in foes
            .iter()
            .zip(letters(foes.iter().map(|(monster, _)| monster)))
        {
            let block = content.stat_block(dungeon, &monster.stat_block);
            let who = monster
                .person
                .as_ref()
                .and_then(|id| dungeon.story().person(id));
            let kin: Vec<&Fighter> = fight
                .fighters
                .iter()
                .filter(|other| other.label.starts_with(letter))
                .collect();
            let hp = block.map_or(1, |block| block.hp.max(1));
            fight.fighters.push(Fighter {
                label: format!("{letter}{}", kin.len() + 1),
                name: who
                    .map(|who| &who.glimpse.noun)
                    .filter(|noun| !noun.is_empty())
                    .map_or_else(
                        || appearances(content, dungeon, [&monster.stat_block]),
                        |noun| format!("the {noun}"),
                    ),
                initiative: kin.first().map_or_else(
                    || die(20) as i32 + block.map_or(0, |block| block.initiative.into()),
                    |first| first.initiative,
                ),
                at: monster.at,
                space: content.space_of(dungeon, monster).w,
                conditions: BTreeSet::new(),
                foe: Some(Foe {
                    stat_block: monster.stat_block.clone(),
                    called: who.map(|who| who.short_name.clone()),
                    hp,
                    most_hp: hp,
                    origin: *origin,
                }),
                player: None,
            });
        }
        fight.sort();
        Ok(fight)
    }

    /// A character wins a tie.
    fn sort(&mut self) {
        self.fighters
            .sort_by_key(|fighter| (Reverse(fighter.initiative), fighter.foe.is_some()));
    }

    /// Says whether this is the first press of a button on one version of its message.
    pub fn is_first_press(&mut self, button: &str) -> bool {
        let is_first = !self.presses.iter().any(|known| known == button);
        if is_first {
            self.presses.truncate(PRESSES_REMEMBERED);
            self.presses.push_front(button.to_owned());
        }
        is_first
    }

    /// `initiative` is a total, or a bonus with its sign. Whoever joins again takes their own place. With no
    /// `player`, the GM is adding somebody.
    pub fn join(
        &mut self,
        dungeon: &Dungeon,
        player: Option<i64>,
        name: &str,
        initiative: &str,
        die: &mut impl Die,
    ) -> Move<Fighter> {
        let (name, typed) = (
            text::tidy_line(name),
            text::fold(initiative)
                .replace(' ', "")
                .replace(['−', '–'], "-"),
        );
        let initial = name
            .chars()
            .find(|letter| letter.is_alphanumeric())
            .filter(|_| text::length(&name) <= LONGEST_NAME);
        let initial = initial.ok_or_else(|| {
            BadMove(format!(
                "A character needs a name of up to {LONGEST_NAME} characters, such as Mira."
            ))
        })?;
        let number = typed.parse::<i8>().map_err(|_| {
            BadMove(
                "Give your initiative as a total, such as 17, or as a bonus to roll, such as +2."
                    .into(),
            )
        })?;
        let initiative = i32::from(number)
            + if typed.starts_with(['+', '-']) {
                die(20) as i32
            } else {
                0
            };

        let is_same = |other: &Fighter| {
            other.foe.is_none()
                && if player.is_some() {
                    other.player == player
                } else {
                    text::fold(&other.name) == text::fold(&name)
                }
        };
        let fighter = match self.fighters.iter().position(is_same) {
            Some(index) => Fighter {
                name,
                initiative,
                ..self.fighters.remove(index)
            },
            None if self
                .fighters
                .iter()
                .filter(|other| other.foe.is_none())
                .count()
                >= MOST_CHARACTERS =>
            {
                return Err(BadMove(format!(
                    "A fight holds {MOST_CHARACTERS} characters, and this one has them."
                )));
            }
            None => {
                let at = StandingRoom::new(
                    dungeon,
                    self.room_of(dungeon)?,
                    self.fighters.iter().map(Fighter::rect),
                )
                .near_way_in();
                Fighter {
                    label: self.label_for(initial, &name),
                    name,
                    initiative,
                    at,
                    space: 1,
                    conditions: BTreeSet::new(),
                    foe: None,
                    player,
                }
            }
        };
        self.fighters.push(fighter.clone());
        self.sort();
        Ok(fighter)
    }

    /// Two letters, where a creature's has a letter and a number.
    fn label_for(&self, initial: char, name: &str) -> String {
        let initial = if initial.is_ascii_alphabetic() {
            initial.to_ascii_uppercase()
        } else {
            'P'
        };
        let seconds = name
            .chars()
            .filter(char::is_ascii_alphabetic)
            .skip(1)
            .chain('a'..='z');
        let mut labels = seconds.map(|second| format!("{initial}{}", second.to_ascii_lowercase()));
        labels
            .find(|label| self.fighters.iter().all(|other| other.label != *label))
            .expect("there are more letters than characters")
    }

    fn room_of<'a>(&self, dungeon: &'a Dungeon) -> Move<&'a Room> {
        dungeon
            .room(self.room)
            .ok_or_else(|| BadMove("That fight's room is gone.".into()))
    }

    pub fn acting(&self) -> Option<&Fighter> {
        self.fighters
            .iter()
            .find(|fighter| Some(&fighter.label) == self.turn.as_ref())
    }

    /// Those who are down are passed over.
    pub fn next_turn(&mut self) {
        let now = self
            .fighters
            .iter()
            .position(|fighter| Some(&fighter.label) == self.turn.as_ref());
        let later = now.and_then(|now| {
            self.fighters[now + 1..]
                .iter()
                .find(|fighter| !fighter.is_down())
        });
        self.round += u32::from(later.is_none());
        self.turn = later
            .or_else(|| self.fighters.iter().find(|fighter| !fighter.is_down()))
            .map(|fighter| fighter.label.clone());
    }

    /// By its label, or a character by name.
    pub fn find(&mut self, typed: &str) -> Move<&mut Fighter> {
        let wanted = text::fold(typed);
        let by_label = self
            .fighters
            .iter()
            .position(|fighter| text::fold(&fighter.label) == wanted);
        let index = by_label.or_else(|| {
            self.fighters
                .iter()
                .position(|fighter| fighter.foe.is_none() && text::fold(&fighter.name) == wanted)
        });
        let labels = text::listed(self.fighters.iter().map(|fighter| &fighter.label), "or");
        let missing = || {
            BadMove(format!(
                "There is no token \"{}\". Try {labels}.",
                text::excerpt(typed, LONGEST_NAME)
            ))
        };
        index
            .map(|index| &mut self.fighters[index])
            .ok_or_else(missing)
    }

    /// For one token or several: "G1, G2". If any is wrong, none is changed.
    pub fn change_hp(&mut self, tokens: &str, change: &str) -> Move {
        let typed = change
            .replace(char::is_whitespace, "")
            .replace(['−', '–'], "-");
        let change = typed
            .parse::<i16>()
            .ok()
            .filter(|_| typed.starts_with(['+', '-']));
        let change = change.ok_or_else(|| {
            BadMove("Give the change with its sign: -7 for damage, or +3 for healing.".into())
        })?;
        let folded = text::fold(tokens);
        let labels: BTreeSet<&str> = folded
            .split([',', ' '])
            .filter(|word| !["", "and"].contains(word))
            .collect();
        let mut changed = self.clone();
        for label in if labels.is_empty() {
            [""].into()
        } else {
            labels
        } {
            let foe = changed.find(label)?.foe.as_mut();
            let foe = foe.ok_or_else(|| {
                BadMove(
                    "Characters keep their own hit points. Name a creature's token, such as G1."
                        .into(),
                )
            })?;
            foe.hp = foe.hp.saturating_add_signed(change).min(foe.most_hp);
        }
        *self = changed;
        Ok(())
    }

    /// A `player` moves only their own.
    pub fn move_token(
        &mut self,
        dungeon: &Dungeon,
        player: Option<i64>,
        token: &str,
        to: &str,
    ) -> Move {
        let room = self.room_of(dungeon)?;
        let own = self
            .fighters
            .iter()
            .find(|fighter| player.is_some() && fighter.player == player)
            .map(|fighter| fighter.label.clone());
        let fighter = self.find(
            own.as_deref()
                .filter(|_| text::fold(token) == "me")
                .unwrap_or(token),
        )?;
        if player.is_some() && fighter.player != player {
            return Err(BadMove(
                "You can move only your own token. Press Join, then try /move what:me to:E4."
                    .into(),
            ));
        }
        let example = square_name(room.bounds(), fighter.at);
        let at = square_named(room.bounds(), to).filter(|at| room.squares.contains(at));
        fighter.at = at.ok_or_else(|| {
            BadMove(format!(
                "\"{}\" is no square of this room. Give a column and a row from the picture, such as {example}.",
                text::excerpt(to, LONGEST_NAME)
            ))
        })?;
        Ok(())
    }

    pub fn toggle(&mut self, token: &str, condition: Condition) -> Move {
        let conditions = &mut self.find(token)?.conditions;
        if !conditions.remove(&condition) {
            conditions.insert(condition);
        }
        Ok(())
    }

    /// Removes a user's character.
    pub fn forget(&mut self, player: i64) {
        if self
            .acting()
            .is_some_and(|acting| acting.player == Some(player))
        {
            self.next_turn();
        }
        self.fighters
            .retain(|fighter| fighter.player != Some(player));
        self.turn = self.acting().map(|acting| acting.label.clone());
    }

    /// Who died.
    pub fn outcome(&self) -> Vec<Event> {
        let dead = self
            .fighters
            .iter()
            .filter_map(|fighter| fighter.foe.as_ref())
            .filter(|foe| foe.hp == 0);
        let event = |foe: &Foe| match foe.origin {
            FoeOrigin::Resident(id) => Event::Marked {
                room: self.room,
                id,
                is_spent: true,
            },
            FoeOrigin::Wanderer(one) => Event::Beaten(one),
        };
        dead.map(event).collect()
    }
}
