//! Brings creatures and characters into a fight, and works out what it leaves when it ends.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::battle::COMMONER;
use super::outside_harm::OutsideHarm;
use super::state::{Affliction, FoeOrigin};
use super::{BadMove, Battle, Fight, Fighter, Foe, Happening, LONGEST_NAME, MOST_CHARACTERS};
use crate::content::headcount::appearances;
use crate::model::dungeon::{Boon, Monster, Room, RoomNumber, unused_letter};
use crate::model::effect::{Check, Condition, Skill};
use crate::model::roll::Die;
use crate::model::run::{Event, Secret, Wanderer};
use crate::util::geometry::Square;
use crate::util::text;

/// An affliction with more turns than this to run is still there after the fight.
const TURNS_IN_A_MINUTE: u32 = 10;

/// A creature that is about to fight.
struct Entrant<'a> {
    stat_block: &'a str,
    /// What the players call it.
    name: String,
    /// The square that it stands on if that is free.
    at: Square,
    home: RoomNumber,
    origin: FoeOrigin,
    is_hidden: bool,
    is_ally: bool,
}

impl Fight {
    /// Returns a fight in a room with nobody in it yet. The party came from the room `came_from`.
    pub fn in_room(room: RoomNumber, came_from: Option<RoomNumber>) -> Self {
        Self {
            room,
            came_from,
            ..Self::default()
        }
    }
}

impl<'a> Battle<'a> {
    /// Fills a new fight with its room's creatures and the party. `wanderers` adds the creatures of
    /// one entry of the wandering table. In a room with none of these, the peaceful people fight.
    pub fn begin(&mut self, wanderers: Option<u8>, die: &mut impl Die) -> Result<(), BadMove> {
        let room = self.fight.room;
        self.enlist_monsters(room, None, die);
        if let Some(face) = wanderers {
            self.add_wanderers(face, die);
        }
        if self.fight.fighters.is_empty() {
            for bystander in self.bystanders() {
                if bystander.room == room {
                    self.provoke(bystander.at, die)?;
                }
            }
        }
        if self.fight.fighters.is_empty() {
            return Err(BadMove::NobodyToFight { room });
        }
        self.take_stock(die);
        self.form_ranks();
        self.fight.log.clear();
        self.spring_surprise(die)?;
        self.spring_ground(die);
        Ok(())
    }

    /// Sets beside the party those who have joined it, and are more than commoners.
    fn enlist_allies(&mut self, die: &mut impl Die) {
        let story = self.dungeon.story();
        let home = self.fight.room;
        for person in &story.people {
            let origin = FoeOrigin::Person(person.serial);
            let has_joined = person.gives.contains(&Boon::Joins)
                && self.run.story.satisfied.contains(&person.id)
                && self.run.is_companion(story, person);
            let stat_block = person.stat_block.as_deref().unwrap_or(COMMONER);
            if !has_joined || stat_block == COMMONER || self.has_foe(home, origin) {
                continue;
            }
            let Some(room) = self.party_room() else {
                return;
            };
            let entrant = Entrant {
                stat_block,
                name: person.short_name.clone(),
                at: self.way_in(room),
                home,
                origin,
                is_hidden: false,
                is_ally: true,
            };
            self.add_foes(vec![entrant], die);
        }
    }

    /// Brings the fight up to date with its dungeon and its party, which may have changed since it
    /// was stored: whoever has been added comes in, and whoever is gone leaves.
    pub fn catch_up(&mut self, die: &mut impl Die) {
        self.take_stock(die);
        self.spring_ground(die);
    }

    /// Brings up to date who is in the fight, how each fares, and what the party can see.
    fn take_stock(&mut self, die: &mut impl Die) {
        let party = &self.party;
        let monsters = self.dungeon.rooms().flat_map(|room| &room.monsters);
        let is_gone = |id| monsters.clone().all(|monster| monster.id != id);
        self.fight.remove_fighters(|fighter| match &fighter.foe {
            Some(foe) => matches!(foe.origin, FoeOrigin::Resident(id) if is_gone(id)),
            None => fighter
                .character
                .is_some_and(|id| party.iter().all(|character| character.id != id)),
        });
        for room in self.fight.rooms() {
            if self.fight.has_roused(room) {
                self.enlist_monsters(room, None, die);
            }
        }
        self.apply_outside_harm();
        self.heed_peace();
        self.expose_lurkers();
        self.enlist_party(die);
        self.enlist_allies(die);
        self.allow_escapes();
        self.clear_changed_squares();
        self.witness_changes();
        self.make_way_for_the_unwitting();
    }

    /// Draws a room's monsters into the fight, unless they are in it. They stand where they are, or
    /// come in by the square `arriving_at`. Those in plain sight are shown to the players.
    pub(super) fn enlist_monsters(
        &mut self,
        number: RoomNumber,
        arriving_at: Option<Square>,
        die: &mut impl Die,
    ) {
        let Some(room) = self.ground.room(number) else {
            return;
        };
        if number != self.fight.room {
            self.fight.roused_rooms.insert(number);
        }
        self.fight.help.retain(|help| help.from != number);
        let mut entrants = Vec::new();
        for monster in &room.monsters {
            let origin = FoeOrigin::Resident(monster.id);
            if self.has_foe(number, origin) {
                continue;
            }
            let secret = Secret::Creature(monster.id);
            let is_shown = self.run.shows(secret);
            let is_hidden = monster.lurks && !is_shown && !self.is_noticed(monster);
            if !is_hidden && !is_shown {
                self.events.push(Event::Shown {
                    room: number,
                    secret,
                });
            }
            entrants.push(Entrant {
                stat_block: &monster.stat_block,
                name: self.name_for_players(monster),
                at: arriving_at.unwrap_or(monster.at),
                home: number,
                origin,
                is_hidden,
                is_ally: false,
            });
        }
        // The hidden are labelled last, so that no gap in the numbers tells of them.
        entrants.sort_by_key(|entrant| entrant.is_hidden);
        self.add_foes(entrants, die);
    }

    /// Returns whether any member of the party notices a monster that lurks, with no search.
    fn is_noticed(&self, monster: &Monster) -> bool {
        let Some(block) = self.content.stat_block(self.dungeon, &monster.stat_block) else {
            return false;
        };
        let mut watchers = self
            .party
            .iter()
            .filter(|character| character.is_conscious());
        watchers.any(|character| character.figures.passive_perception >= block.passive_stealth())
    }

    /// Adds the creatures of one entry of the wandering table, on the far side of the party's room.
    pub fn add_wanderers(&mut self, face: u8, die: &mut impl Die) {
        let Some(room) = self.party_room() else {
            return;
        };
        let at = self.far_side(room);
        let mut entrants = Vec::new();
        for nth in 0..=u8::MAX {
            let wanderer = Wanderer { face, nth };
            let Some(stat_block) = wanderer.stat_block(self.dungeon) else {
                break;
            };
            entrants.push(Entrant {
                stat_block,
                name: appearances(self.content, self.dungeon, [stat_block]),
                at,
                home: self.fight.room,
                origin: FoeOrigin::Wanderer(wanderer),
                is_hidden: false,
                is_ally: false,
            });
        }
        self.add_foes(entrants, die);
    }

    /// Draws into the fight the peaceful person who stands on a square.
    pub(super) fn provoke(&mut self, at: Square, die: &mut impl Die) -> Result<(), BadMove> {
        let mut bystanders = self.bystanders().into_iter();
        let bystander = bystanders.find(|bystander| bystander.at == at);
        let bystander = bystander.ok_or(BadMove::NoLongerPossible)?;
        let name = match bystander.noun {
            "" => "a stranger".to_owned(),
            noun => format!("the {noun}"),
        };
        let entrant = Entrant {
            stat_block: bystander.stat_block,
            name,
            at,
            home: bystander.room,
            origin: bystander.origin,
            is_hidden: false,
            is_ally: false,
        };
        self.add_foes(vec![entrant], die);
        Ok(())
    }

    /// Adds creatures at full hit points. Those of one kind share a letter: their tokens are
    /// numbered in turn, and they all act on the initiative that the first of them rolled.
    fn add_foes(&mut self, entrants: Vec<Entrant>, die: &mut impl Die) {
        let mut in_view = Vec::new();
        for entrant in entrants {
            let block = self.content.stat_block(self.dungeon, entrant.stat_block);
            let kin = self.fight.fighters.iter().find(|other| {
                let foe = other.foe.as_ref();
                other.name == entrant.name
                    && foe.is_some_and(|foe| foe.stat_block == entrant.stat_block)
            });
            let initiative = match kin {
                Some(kin) => kin.initiative,
                None => die(20) as i32 + block.map_or(0, |block| block.initiative.into()),
            };
            let kins_letter = kin.and_then(|kin| kin.label.chars().next());
            let letter = kins_letter.unwrap_or_else(|| self.unused_letter(entrant.stat_block));
            let hp = block.map_or(1, |block| block.hp.max(1));
            let mut foe = Foe {
                stat_block: entrant.stat_block.to_owned(),
                hp,
                most_hp: hp,
                temp_hp: 0,
                is_hidden: entrant.is_hidden,
                is_lurking: entrant.is_hidden,
                was_at_peace: false,
                is_ally: entrant.is_ally,
                retreat: None,
                origin: entrant.origin,
                home: (entrant.home != self.fight.room).then_some(entrant.home),
                uses: BTreeMap::new(),
                legendary_spent: 0,
                outside_harm: OutsideHarm::default(),
                is_exploited: false,
                has_met_ground: false,
                yields_when_bloodied: false,
            };
            foe.was_at_peace = self.is_at_peace(&foe);
            let width = block.map_or(1, |block| block.space.max(1).into());
            let index = self.fight.add(Fighter {
                label: self.next_label(letter),
                name: entrant.name,
                initiative,
                space: width,
                foe: Some(foe),
                ..Fighter::default()
            });
            self.put(index, self.space_near(entrant.at, width, Some(index)));
            if self.is_in_view(index) {
                in_view.push(self.label(index));
            }
        }
        self.fight.sort_by_initiative();
        if !in_view.is_empty() {
            self.tell(Happening::Arrived { who: in_view });
        }
    }

    /// Returns a capital letter that no creature's label begins with, chosen as on a room's card.
    fn unused_letter(&self, name: &str) -> char {
        let foes = self.fight.fighters.iter().filter(|one| !one.is_character());
        let taken: Vec<char> = foes.filter_map(|foe| foe.label.chars().next()).collect();
        unused_letter(name, &taken)
    }

    /// Returns a letter followed by the lowest number that makes a new label.
    fn next_label(&self, letter: char) -> String {
        let mut labels = (1..).map(|number| format!("{letter}{number}"));
        let unused = labels.find(|label| self.fight.index_of(label).is_none());
        unused.expect("there are more numbers than fighters")
    }

    /// Returns what the players call a monster. It says how the creature looks, since its name and
    /// its stat block are the GM's secrets.
    fn name_for_players(&self, monster: &Monster) -> String {
        if let Some(id) = &monster.person
            && let Some(person) = self.dungeon.story().person(id)
            && !person.glimpse.noun.is_empty()
        {
            return format!("the {}", person.glimpse.noun);
        }
        appearances(self.content, self.dungeon, [&monster.stat_block])
    }

    /// Gives each living member of the party a token, and brings their names and players up to date.
    /// A guest of the same name becomes that member.
    fn enlist_party(&mut self, die: &mut impl Die) {
        for nth in 0..self.party.len() {
            let member = &self.party[nth];
            let (id, player, name) = (member.id, member.player, member.name.clone());
            let mut fighters = self.fight.fighters.iter();
            let known = fighters.position(|fighter| fighter.character == Some(id));
            let guest = || {
                self.everyone().find(|&index| {
                    let fighter = self.fighter(index);
                    self.is_guest(index) && text::fold(&fighter.name) == text::fold(&name)
                })
            };
            let index = match known.or_else(guest) {
                Some(index) => index,
                None if member.is_dead() => continue,
                None => {
                    let initiative = die(20) as i32 + i32::from(member.figures.initiative);
                    self.add_character(&name, initiative)
                }
            };
            let fighter = &mut self.fight.fighters[index];
            fighter.character = Some(id);
            fighter.player = player;
            fighter.name = name;
        }
        self.fight.sort_by_initiative();
    }

    /// Gives a way to break free to each character who is held by something from outside the fight,
    /// such as a trap.
    fn allow_escapes(&mut self) {
        let dc = self.dungeon.options.party().tier().easy_dc;
        for index in self.everyone() {
            if self.character(index).is_none() {
                continue;
            }
            let mut conditions = vec![Condition::Grappled, Condition::Restrained];
            conditions.retain(|one| self.conditions(index).contains(one));
            let afflictions = &mut self.fight.fighters[index].afflictions;
            conditions.retain(|one| afflictions.iter().all(|old| !old.conditions.contains(one)));
            if !conditions.is_empty() {
                let skills = [Skill::Athletics, Skill::Acrobatics];
                afflictions.push(Affliction {
                    conditions,
                    escape: skills.map(|skill| Check::of_skill(skill, dc)).into(),
                    ..Affliction::default()
                });
            }
        }
    }

    /// Returns whether a fighter is a character of whom no figures are known.
    pub fn is_guest(&self, index: usize) -> bool {
        self.fighter(index).is_character() && self.character(index).is_none()
    }

    /// Adds a guest. A character who is in the fight already keeps its token,
    /// and takes the new initiative.
    ///
    /// `player` is the user who plays the character, or `None` if the GM is adding one. A player
    /// has one guest at most, so joining under another name renames it.
    pub fn join(
        &mut self,
        player: Option<i64>,
        name: &str,
        initiative: i32,
    ) -> Result<(), BadMove> {
        let name = text::tidy_line(name);
        if text::length(&name) > LONGEST_NAME || !name.contains(char::is_alphanumeric) {
            return Err(BadMove::BadName);
        }
        let mut own: Vec<usize> = self.everyone().collect();
        own.retain(|&index| {
            let fighter = self.fighter(index);
            fighter.is_character() && (player.is_none() || fighter.player == player)
        });
        let has_name = |index: &usize| text::fold(&self.fighter(*index).name) == text::fold(&name);
        let named = own.iter().copied().find(has_name);
        let mut guests = own.iter().copied().filter(|&index| self.is_guest(index));
        let index = match named.or(player.and(guests.next())) {
            Some(index) => index,
            None => {
                let characters = self.fight.fighters.iter().filter(|one| one.is_character());
                if characters.count() >= MOST_CHARACTERS {
                    return Err(BadMove::TooManyCharacters);
                }
                let index = self.add_character(&name, initiative);
                self.fight.fighters[index].player = player;
                index
            }
        };
        if self.is_guest(index) {
            self.fight.fighters[index].name = name;
        }
        self.fight.fighters[index].initiative = initiative;
        self.fight.undo.clear();
        self.fight.sort_by_initiative();
        self.make_way_for_the_unwitting();
        Ok(())
    }

    /// Adds a character at the end of the list, and returns its index. It stands by the way in, or
    /// once the party has moved on to another room, by one of the others.
    fn add_character(&mut self, name: &str, initiative: i32) -> usize {
        let mut characters = self.fight.fighters.iter().filter(|one| one.is_character());
        let anchor = match (characters.next(), self.ground.room(self.fight.room)) {
            (Some(other), _) if other.room.is_some() => other.at,
            (_, Some(room)) => self.way_in(room),
            (_, None) => Square::default(),
        };
        let at = self.square_for_character(anchor);
        let index = self.fight.add(Fighter {
            label: self.unused_label_for(name),
            name: name.to_owned(),
            initiative,
            space: 1,
            ..Fighter::default()
        });
        self.put(index, at);
        index
    }

    /// Returns two letters for a character's token that no other token has, taken from the name if
    /// possible: "Mi" for Mira. A creature's label has a digit, so the two never clash.
    fn unused_label_for(&self, name: &str) -> String {
        /// The first letter for a name that does not begin with one from A to Z.
        const PLAYER: char = 'P';
        /// A player types this for their own token, so it is nobody's label.
        const RESERVED: &str = "Me";
        let first = match name.chars().find(|letter| letter.is_alphanumeric()) {
            Some(initial) if initial.is_ascii_alphabetic() => initial.to_ascii_uppercase(),
            _ => PLAYER,
        };
        let rest_of_name = name.chars().filter(char::is_ascii_alphabetic).skip(1);
        rest_of_name
            .chain('a'..='z')
            .map(|second| format!("{first}{}", second.to_ascii_lowercase()))
            .find(|label| label != RESERVED && self.fight.index_of(label).is_none())
            .expect("there are more letters than characters")
    }

    /// Returns the room in which most of the characters are, which is the fight's own in a tie.
    pub fn party_room(&self) -> Option<&'a Room> {
        let characters = self
            .everyone()
            .filter(|&one| self.fighter(one).is_character());
        let counts = characters.map(|index| self.room_of(index)).counts();
        let own_room = self.fight.room;
        let most = counts
            .into_iter()
            .max_by_key(|&(room, count)| (count, room == own_room, room));
        self.ground.room(most.map_or(own_room, |(room, _)| room))
    }

    /// Returns whether the run knows already of any creature that this fight has overcome, as it does
    /// once the fight has ended.
    pub fn has_been_logged(&self) -> bool {
        let mut foes = self.fight.fighters.iter().flat_map(|fighter| &fighter.foe);
        foes.any(|foe| matches!(foe.origin, FoeOrigin::Resident(id) if self.run.has_spent(id)))
    }

    /// Ends the fight. It adds to `events` the creatures that were overcome and where the party now
    /// is, and frees the party from the conditions that last no longer than a fight.
    pub fn end(&mut self) {
        for index in self.everyone() {
            let afflictions = std::mem::take(&mut self.fight.fighters[index].afflictions);
            let conditions = self.conditions_mut(index);
            conditions.remove(&Condition::Prone);
            conditions.remove(&Condition::Grappled);
            for affliction in afflictions.iter().filter(|one| ends_with_fight(one)) {
                conditions.retain(|condition| !affliction.conditions.contains(condition));
            }
        }
        for foe in self.fight.fighters.iter().flat_map(|fighter| &fighter.foe) {
            if !foe.is_overcome() {
                continue;
            }
            let room = foe.home.unwrap_or(self.fight.room);
            match foe.origin {
                FoeOrigin::Resident(id) | FoeOrigin::Person(id) => {
                    let is_spent = true;
                    self.events.push(Event::Marked { room, id, is_spent });
                    if let Some(how) = foe.retreat.filter(|_| foe.hp > 0) {
                        self.events.push(Event::Spared { room, id, how });
                    }
                }
                FoeOrigin::Wanderer(wanderer) => self.events.push(Event::Beaten(wanderer)),
                FoeOrigin::Stranger => {}
            }
        }
        if let Some(room) = self.party_room()
            && room.number != self.fight.room
        {
            self.events.push(Event::Moved(room.number));
        }
    }
}

/// Returns whether an affliction is sure to pass in the minute after a fight.
fn ends_with_fight(affliction: &Affliction) -> bool {
    let timer = affliction.timer.as_ref();
    timer.is_some_and(|timer| timer.left <= TURNS_IN_A_MINUTE)
        || affliction.save.is_some()
        || affliction.ends_by_action
        || affliction.ends_on_attack
        || !affliction.escape.is_empty()
}
