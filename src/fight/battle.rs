//! A fight with its ground and its party, and the figures of each fighter.
//!
//! A fighter is named here by its index in `fight.fighters`. That changes when somebody joins or an
//! initiative does, so whatever is kept names a fighter by its label.

use std::collections::BTreeSet;

use super::ground::Ground;
use super::hazards::DueHazard;
use super::sight::feet_between;
use super::state::FoeOrigin;
use super::{BadMove, Fight, Fighter, Foe};
use crate::content::Content;
use crate::model::character::{Character, Potion, Vitality, ability_of_skill};
use crate::model::dungeon::{Dungeon, Id, RoomNumber, StatBlock};
use crate::model::effect::{Ability, CheckKind, Condition, CoverDegree};
use crate::model::rules::modifier;
use crate::model::run::{Event, Run, Secret};
use crate::util::geometry::Square;

/// What a guest adds to a check, and how far it walks. They are those of a usual adventurer.
const GUEST_BONUS: i8 = 3;
const GUEST_SPEED: u16 = 30;
/// The stat block of a peaceful person who has none of their own.
pub(super) const COMMONER: &str = "Commoner";

/// The conditions under which a fighter takes no action.
pub(super) const INCAPACITATING: [Condition; 5] = [
    Condition::Incapacitated,
    Condition::Paralyzed,
    Condition::Petrified,
    Condition::Stunned,
    Condition::Unconscious,
];
/// The conditions under which a fighter cannot move.
const HOLDING: [Condition; 5] = [
    Condition::Grappled,
    Condition::Paralyzed,
    Condition::Petrified,
    Condition::Restrained,
    Condition::Unconscious,
];

/// A fight that can be played.
#[derive(Clone)]
pub struct Battle<'a> {
    pub content: &'a Content,
    /// The surroundings of the fight's rooms, as the party has left them.
    pub dungeon: &'a Dungeon,
    /// The dungeon as it was made, against which the story's deeds are judged. It is `dungeon` until
    /// the caller sets it.
    pub as_made: &'a Dungeon,
    /// The locked doors whose keys the party has. A key may have lain in a room that was not read, so
    /// this is for the caller to set.
    pub doors_with_keys: BTreeSet<Id>,
    pub(super) run: &'a Run,
    pub(super) ground: Ground<'a>,
    pub fight: Fight,
    /// The table's party, whose health the fight changes.
    pub party: Vec<Character>,
    /// What the commands so far have done to the run. The caller must log it.
    pub events: Vec<Event>,
    /// The potions that the command under way has used, which its undo gives back.
    pub(super) potions_drunk: Vec<Potion>,
    pub(super) due_hazards: Vec<DueHazard>,
    /// The labels of those whom the command under way has felled, and who have yet to burst.
    pub(super) just_fallen: Vec<String>,
}

/// A fighter's hit points.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HitPoints {
    pub left: u16,
    pub most: u16,
    pub temporary: u16,
}

/// As much of a fighter's hit points as everyone can see.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wounds {
    Unhurt,
    Hurt,
    /// It has half of its hit points or fewer.
    Bloodied,
    /// It has none.
    Down,
}

/// A peaceful person whom the party can see, and who is not in the fight.
#[derive(Debug, Clone)]
pub struct Bystander<'a> {
    pub at: Square,
    /// What the GM calls them.
    pub name: &'a str,
    /// What they look like, such as "dwarf".
    pub(super) noun: &'a str,
    pub(super) stat_block: &'a str,
    pub room: RoomNumber,
    pub(super) origin: FoeOrigin,
}

impl HitPoints {
    pub fn of_foe(foe: &Foe) -> Self {
        Self {
            left: foe.hp,
            most: foe.most_hp,
            temporary: foe.temp_hp,
        }
    }

    pub fn of_character(character: &Character) -> Self {
        Self {
            left: character.health.hp,
            most: character.health.most_hp,
            temporary: character.health.temp_hp,
        }
    }

    pub fn wounds(self) -> Wounds {
        if self.left == 0 {
            Wounds::Down
        } else if self.left <= self.most / 2 {
            Wounds::Bloodied
        } else if self.left < self.most {
            Wounds::Hurt
        } else {
            Wounds::Unhurt
        }
    }
}

impl<'a> Battle<'a> {
    /// Sets a fight on its ground. `dungeon` must be as the party of `run` has left it, and have the
    /// surroundings of [`Fight::rooms`].
    pub fn new(
        content: &'a Content,
        dungeon: &'a Dungeon,
        run: &'a Run,
        mut fight: Fight,
        party: Vec<Character>,
    ) -> Result<Self, BadMove> {
        let (floor_index, _) = dungeon.locate(fight.room).ok_or(BadMove::RoomGone)?;
        fight.infer_acted();
        Ok(Self {
            content,
            dungeon,
            as_made: dungeon,
            doors_with_keys: BTreeSet::new(),
            run,
            ground: Ground::new(&dungeon.floors[floor_index], run),
            fight,
            party,
            events: Vec::new(),
            potions_drunk: Vec::new(),
            due_hazards: Vec::new(),
            just_fallen: Vec::new(),
        })
    }

    pub fn fighter(&self, index: usize) -> &Fighter {
        &self.fight.fighters[index]
    }

    /// Returns the index of every fighter, in the order of their turns.
    pub fn everyone(&self) -> std::ops::Range<usize> {
        0..self.fight.fighters.len()
    }

    pub(super) fn label(&self, index: usize) -> String {
        self.fighter(index).label.clone()
    }

    /// Returns the index of the fighter with this label, and refuses one who has left the fight.
    pub fn index_of(&self, label: &str) -> Result<usize, BadMove> {
        self.fight.index_of(label).ok_or(BadMove::NoLongerPossible)
    }

    /// Returns the member of the party that a fighter is, or `None` for a creature or a guest.
    pub fn character(&self, index: usize) -> Option<&Character> {
        let id = self.fighter(index).character?;
        self.party.iter().find(|character| character.id == id)
    }

    pub(super) fn character_mut(&mut self, index: usize) -> Option<&mut Character> {
        let id = self.fighter(index).character?;
        self.party.iter_mut().find(|character| character.id == id)
    }

    /// Returns what the players call a fighter: a person by their name once that has been told, and
    /// any other creature by its looks.
    pub fn name_at_the_table(&self, index: usize) -> &str {
        let fighter = self.fighter(index);
        let person = fighter
            .foe
            .as_ref()
            .and_then(|foe| foe.person(self.as_made));
        match person {
            Some(person) if self.run.shows(Secret::Person(person.serial)) => &person.short_name,
            _ => &fighter.name,
        }
    }

    /// Returns a creature's stat block, or `None` for a character.
    pub fn block(&self, index: usize) -> Option<&'a StatBlock> {
        let foe = self.fighter(index).foe.as_ref()?;
        self.content.stat_block(self.dungeon, &foe.stat_block)
    }

    /// Returns a fighter's hit points, or `None` for a guest, whose player keeps them.
    pub fn hit_points(&self, index: usize) -> Option<HitPoints> {
        match &self.fighter(index).foe {
            Some(foe) => Some(HitPoints::of_foe(foe)),
            None => self.character(index).map(HitPoints::of_character),
        }
    }

    pub fn wounds(&self, index: usize) -> Option<Wounds> {
        self.hit_points(index).map(HitPoints::wounds)
    }

    /// Returns the conditions that a fighter has been given. Being down is none of them.
    pub fn conditions(&self, index: usize) -> &BTreeSet<Condition> {
        match self.character(index) {
            Some(character) => &character.health.conditions,
            None => &self.fighter(index).conditions,
        }
    }

    pub(super) fn conditions_mut(&mut self, index: usize) -> &mut BTreeSet<Condition> {
        let id = self.fighter(index).character;
        match self.party.iter_mut().find(|one| Some(one.id) == id) {
            Some(character) => &mut character.health.conditions,
            None => &mut self.fight.fighters[index].conditions,
        }
    }

    fn has_any(&self, index: usize, conditions: &[Condition]) -> bool {
        let own = self.conditions(index);
        conditions.iter().any(|one| own.contains(one))
    }

    /// Returns whether a fighter is still in the fight: it is not down, and has not fled or yielded.
    pub fn is_standing(&self, index: usize) -> bool {
        match &self.fighter(index).foe {
            Some(foe) => !foe.is_overcome(),
            None => self.character(index).is_none_or(Character::is_conscious),
        }
    }

    /// Returns whether a fighter is a character who must make death saves.
    pub fn is_dying(&self, index: usize) -> bool {
        self.character(index)
            .is_some_and(|character| character.health.vitality() == Vitality::Dying)
    }

    pub fn can_act(&self, index: usize) -> bool {
        self.is_standing(index) && !self.has_any(index, &INCAPACITATING)
    }

    pub fn has_turn(&self, index: usize) -> bool {
        self.fight.turn.as_ref() == Some(&self.fighter(index).label)
    }

    /// Returns whether a fighter can act, and has not spent this turn's action.
    pub fn has_action(&self, index: usize) -> bool {
        self.can_act(index) && !self.fighter(index).spent.action
    }

    /// Returns whether a fighter cannot leave its place, as in a cage or a pit.
    pub fn is_trapped(&self, index: usize) -> bool {
        let mut afflictions = self.fighter(index).afflictions.iter();
        afflictions.any(|affliction| affliction.is_trapped)
    }

    pub(super) fn flies(&self, index: usize) -> bool {
        self.block(index)
            .is_some_and(|block| block.speed.data().fly > 0)
    }

    /// Returns how many feet a fighter can move in a turn, which is 0 if it is held or down.
    pub fn speed(&self, index: usize) -> u16 {
        if self.is_trapped(index) || !self.is_standing(index) || self.has_any(index, &HOLDING) {
            return 0;
        }
        if let Some(block) = self.block(index) {
            let speeds = block.speed.data();
            return speeds.walk.max(speeds.fly).max(speeds.climb);
        }
        self.character(index)
            .map_or(GUEST_SPEED, |character| character.figures.speed)
    }

    /// Returns what a fighter adds to an ability check.
    pub(super) fn check_bonus(&self, index: usize, kind: CheckKind) -> i8 {
        if let Some(character) = self.character(index) {
            return character.figures.check_bonus(kind);
        }
        let Some(block) = self.block(index) else {
            return GUEST_BONUS;
        };
        let ability = match kind {
            CheckKind::Ability(ability) => ability,
            CheckKind::Skill(skill) => ability_of_skill(skill),
            CheckKind::Tool(_) => Ability::Dexterity,
        };
        match block.abilities[ability as usize] {
            0 => 0,
            score => modifier(score),
        }
    }

    pub fn are_opposed(&self, one: usize, other: usize) -> bool {
        self.fighter(one).is_on_party_side() != self.fighter(other).is_on_party_side()
    }

    /// Returns whether one fighter knows where another is. The party's side does not know of a
    /// creature that hides, or that is somewhere they have not seen.
    pub fn knows_of(&self, index: usize, other: usize) -> bool {
        !self.fighter(index).is_on_party_side() || self.is_in_view(other)
    }

    /// Returns whether the players can see a fighter.
    pub fn is_in_view(&self, index: usize) -> bool {
        let fighter = self.fighter(index);
        fighter.is_character() || (!fighter.is_hidden() && self.ground.at(fighter.at).is_known)
    }

    /// Returns the standing opponents that a fighter knows of, the nearest first.
    pub fn opponents(&self, index: usize) -> Vec<usize> {
        let mut opponents: Vec<usize> = self.everyone().collect();
        opponents.retain(|&other| {
            self.are_opposed(index, other) && self.is_standing(other) && self.knows_of(index, other)
        });
        opponents.sort_by_key(|&other| self.feet_apart(index, other));
        opponents
    }

    /// Returns whether nobody is left standing against the party, and nobody is on the way.
    pub fn is_won(&self) -> bool {
        let is_threat = |index| !self.fighter(index).is_on_party_side() && self.is_standing(index);
        self.fight.help.is_empty() && !self.everyone().any(is_threat)
    }

    /// Returns how far apart two fighters are as the crow flies, which is 5 feet for neighbours.
    pub fn feet_apart(&self, one: usize, other: usize) -> u16 {
        feet_between(self.fighter(one).rect(), self.fighter(other).rect())
    }

    /// Returns the cover that a `target` has from an `attacker`.
    pub fn cover(&self, attacker: usize, target: usize) -> Option<CoverDegree> {
        let from = self.fighter(attacker).rect();
        self.ground.cover_between(from, self.fighter(target).rect())
    }

    /// Returns the room that a fighter is in, or came out of if it is in a passage.
    pub fn room_of(&self, index: usize) -> RoomNumber {
        self.fighter(index).room.unwrap_or(self.fight.room)
    }

    /// Returns the peaceful people whom the party has been shown on this ground, leaving out those
    /// who have been drawn into the fight.
    pub fn bystanders(&self) -> Vec<Bystander<'a>> {
        let mut all = Vec::new();
        for room in &self.ground.floor.rooms {
            let are_shown = self.run.shows(Secret::Bystanders(room.number));
            for person in self.dungeon.story().people_in(room.number) {
                if let Some(at) = person.at
                    && (are_shown || self.run.shows(Secret::Person(person.serial)))
                {
                    all.push(Bystander {
                        at,
                        name: &person.short_name,
                        noun: &person.glimpse.noun,
                        stat_block: person.stat_block.as_deref().unwrap_or(COMMONER),
                        room: room.number,
                        origin: FoeOrigin::Person(person.serial),
                    });
                }
            }
            if let Some(oddity) = &room.oddity
                && let Some(at) = oddity.at
                && oddity.person
                && are_shown
            {
                all.push(Bystander {
                    at,
                    name: &oddity.name,
                    noun: &oddity.glimpse.noun,
                    stat_block: COMMONER,
                    room: room.number,
                    origin: FoeOrigin::Stranger,
                });
            }
        }
        all.retain(|bystander| !self.has_foe(bystander.room, bystander.origin));
        all
    }

    /// Returns whether the creature that comes from `origin` in the room `home` is in the fight.
    pub(super) fn has_foe(&self, home: RoomNumber, origin: FoeOrigin) -> bool {
        let mut foes = self.fight.fighters.iter().flat_map(|one| &one.foe);
        // An id names one creature wherever it has gone, but each room has a stranger of its own.
        foes.any(|foe| {
            let is_from_there = foe.home.unwrap_or(self.fight.room) == home;
            foe.origin == origin && (is_from_there || origin != FoeOrigin::Stranger)
        })
    }
}
