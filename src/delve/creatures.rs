//! Meeting a room's creatures, and the ways of getting past them without a fight.

use super::Referee;
use super::odds::Odds;
use super::scene::{Choice, Offer, OfferGroup};
use super::state::{Attempt, Passing};
use crate::content::headcount::appearances;
use crate::content::{Faculty, Phrase};
use crate::fight::Surprised;
use crate::model::dungeon::{
    AlarmResponse, ClueKind, Consequence, Deed, Lesson, Monster, Room, RoomNumber,
};
use crate::model::effect::{Check, CheckKind, Skill};
use crate::model::resolve::Edge;
use crate::model::run::Secret;

/// The passive Perception of a creature whose figures are not known.
const USUAL_PERCEPTION: u8 = 10;

/// What the party means to do in a room where there may be eyes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meddling {
    /// It searches, rests or works a mechanism, which those who have let it by do not mind.
    Harmless,
    /// It carries something or somebody off.
    Theft,
}

impl Referee<'_> {
    pub(super) fn is_in_sight(&self, monster: &Monster) -> bool {
        !monster.lurks || self.run.shows(Secret::Creature(monster.id))
    }

    /// Returns whether a monster that is in `room` is somebody whom the party has won over, or follows
    /// somebody who is.
    fn is_won_over(&self, monster: &Monster, room: RoomNumber) -> bool {
        let story = self.story();
        let home = monster.state.came_from.unwrap_or(room);
        let side = story.side_in(home);
        let mut heads = story.people.iter().filter(|person| person.at.is_none());
        heads.any(|head| {
            let is_follower =
                head.room == home || (!monster.stray && side.is_some() && side == head.side);
            is_follower && self.run.story.satisfied.contains(&head.id)
        })
    }

    /// Returns whether a monster that is in `room` would stop the party from walking through.
    fn bars_the_way(&self, monster: &Monster, room: RoomNumber) -> bool {
        !self.has_let_by(monster, room)
            && !self.delve.passed.contains_key(&monster.id)
            && !self.is_won_over(monster, room)
    }

    /// Returns whether a monster that is in `room` believes that the party has a right to be there.
    fn has_let_by(&self, monster: &Monster, room: RoomNumber) -> bool {
        let home = monster.state.came_from.unwrap_or(room);
        let has_leave = !monster.stray && self.run.has_passage_through(self.story(), home);
        has_leave || self.delve.passed.get(&monster.id) == Some(&Passing::LetBy)
    }

    /// Returns the monsters in plain sight in a room that the party must fight or get past.
    pub(super) fn foes_in_the_way<'r>(&self, room: &'r Room) -> Vec<&'r Monster> {
        let mut foes: Vec<&Monster> = room.monsters.iter().collect();
        foes.retain(|monster| self.is_in_sight(monster) && self.bars_the_way(monster, room.number));
        foes
    }

    /// Returns whether there are creatures in the party's room that it must fight or get past.
    pub(super) fn is_confronted(&self) -> bool {
        !self.foes_in_the_way(self.room()).is_empty()
    }

    /// Returns the monsters in the party's room that would object to some `meddling`.
    fn watchers(&self, meddling: Meddling) -> Vec<&Monster> {
        if self.is_outside() {
            return Vec::new();
        }
        let here = self.here();
        let mut watchers: Vec<&Monster> = self.room().monsters.iter().collect();
        watchers.retain(|monster| self.is_in_sight(monster) && !self.is_won_over(monster, here));
        if meddling == Meddling::Harmless {
            watchers.retain(|monster| !self.has_let_by(monster, here));
        }
        watchers
    }

    /// Returns whether any creature in the party's room has fought it before.
    pub(super) fn has_old_foe(&self) -> bool {
        let mut monsters = self.room().monsters.iter();
        monsters.any(|monster| self.delve.tried.contains(&Attempt::Fight(monster.id)))
    }

    /// Returns whether the creatures in the party's room do not know that it is there.
    fn is_unnoticed(&self) -> bool {
        !self.delve.has_shown_itself && !self.are_on_guard()
    }

    /// Returns whether the creatures in the party's room are expecting it, and past fooling.
    fn are_on_guard(&self) -> bool {
        self.has_old_foe() || self.run.has_provoked(self.story(), AlarmResponse::Muster)
    }

    /// Returns whether the only foes in the party's room are ones that it has not seen.
    pub(super) fn is_ambushed(&self) -> bool {
        let room = self.room();
        let has_foes = room
            .monsters
            .iter()
            .any(|monster| self.bars_the_way(monster, room.number));
        has_foes && self.foes_in_the_way(room).is_empty()
    }

    /// Tells of the creatures in the party's room that it has not been told of, with a `phrase` for the
    /// nameless ones. An ambush starts a fight.
    pub(super) fn meet_creatures(&mut self, phrase: Phrase) {
        if self.is_ambushed() {
            self.say(Phrase::Ambush, "");
            return self.start_fight(None, None);
        }
        let mut newcomers = self.room().monsters.clone();
        // One who has left the room is news again when it comes back.
        self.delve
            .announced
            .retain(|id| newcomers.iter().any(|monster| monster.id == *id));
        newcomers.retain(|monster| {
            self.is_in_sight(monster) && !self.delve.announced.contains(&monster.id)
        });
        if newcomers.is_empty() {
            return;
        }
        if newcomers.iter().any(|monster| monster.leader) {
            self.begin_showdown();
        }
        let mut nameless = Vec::new();
        for monster in &newcomers {
            self.delve.announced.insert(monster.id);
            if !self.run.shows(Secret::Creature(monster.id)) {
                self.show(Secret::Creature(monster.id));
            }
            let person = monster.person.as_ref();
            let person = person.and_then(|id| self.story().person(id));
            if let Some(person) = person {
                self.describe_person(person);
            }
            if person.is_none() {
                nameless.push(&monster.stat_block);
            }
        }
        if !nameless.is_empty() {
            let has_followed = self.has_old_foe()
                && self.run.is_followed(self.story())
                && newcomers
                    .iter()
                    .any(|monster| monster.state.came_from.is_some());
            let phrase = if has_followed {
                Phrase::CreaturesFollow
            } else {
                phrase
            };
            self.say(phrase, &appearances(self.content, self.dungeon, nameless));
        }
        let mut ids = newcomers.iter().map(|monster| monster.id);
        if self.is_confronted() {
            let phrase = if self.is_unnoticed() {
                Phrase::Unnoticed
            } else {
                Phrase::Expected
            };
            self.add(phrase, "");
        } else if ids.any(|id| self.delve.passed.get(&id) == Some(&Passing::Crept)) {
            self.add(Phrase::StillUnseen, "");
        } else {
            self.add(Phrase::LetBy, "");
        }
    }

    /// Returns what the party can do about the creatures in its room.
    pub(super) fn offer_dealings(&self) -> Vec<Offer> {
        let watchers = self.watchers(Meddling::Theft);
        let foes = self.foes_in_the_way(self.room());
        let mut offers = Vec::new();
        if self
            .room()
            .monsters
            .iter()
            .any(|monster| !monster.is_named() && monster.state.came_from.is_none())
        {
            let overheard = self
                .unread_clues()
                .find(|clue| clue.medium == ClueKind::Overheard);
            offers.extend(overheard.map(|clue| Offer::new(Choice::Read(clue.serial), "Listen in")));
        }

        if !foes.is_empty() && !self.are_on_guard() {
            offers.extend(self.offer_way(&foes));
            if self.is_unnoticed() {
                let label = format!("Sneak past ({})", self.stealth_odds(Edge::NONE));
                offers.push(Offer::new(Choice::Sneak, label));
            }
            let can_speak =
                |foe: &&Monster| self.content.is_able(&foe.stat_block, &[Faculty::Speech]);
            if foes.iter().any(can_speak) && foes.iter().all(|foe| !foe.leader) {
                let label = format!("Talk your way past ({})", self.odds_of(self.parley_check()));
                offers.push(Offer::new(Choice::Parley, label));
            }
        }

        let label = if self.has_surprise() {
            "Attack by surprise"
        } else {
            "Attack"
        };
        // More may be hidden, so a button never promises that a fight is easy.
        let label = match self.odds() {
            Odds::Easy => label.to_owned(),
            odds => format!("{label} ({})", odds.word()),
        };
        let attack = Offer::new(Choice::Attack, label).risky();
        if !foes.is_empty() || watchers.iter().any(|monster| monster.is_named()) {
            offers.push(attack);
        } else if !watchers.is_empty() {
            offers.push(attack.within(OfferGroup::Others));
        }
        offers
    }

    /// Returns whether an attack would catch the creatures of the party's room off their guard.
    pub(super) fn has_surprise(&self) -> bool {
        self.is_unnoticed() && self.is_watched()
    }

    pub(super) fn attack(&mut self) {
        self.start_fight(None, self.has_surprise().then_some(Surprised::Foes));
    }

    /// Returns the choice of a way round some `foes`, if the party has learnt one and has what it takes.
    fn offer_way(&self, foes: &[&Monster]) -> Option<Offer> {
        let story = self.story();
        for (index, fact) in story.facts.iter().enumerate() {
            let Some(Lesson::Way { needs, rooms }) = &fact.teaches else {
                continue;
            };
            let is_fooled = |foe: &&Monster| {
                !foe.stray
                    && !foe.leader
                    && rooms.contains(&foe.state.came_from.unwrap_or(self.here()))
            };
            if self.run.knows(story, &fact.id) && self.can_meet(needs) && foes.iter().all(is_fooled)
            {
                let label = format!("Use what you have learnt{}", self.price_of(needs));
                return Some(Offer::new(Choice::UseWay(index), label).taught());
            }
        }
        None
    }

    pub(super) fn sneak(&mut self) {
        if self.roll_stealth(Edge::NONE) {
            self.get_past(Passing::Crept, Phrase::Sneaked);
        } else {
            self.be_caught(Phrase::Spotted);
        }
    }

    pub(super) fn parley(&mut self) {
        if self.check(self.parley_check()) {
            self.get_past(Passing::LetBy, Phrase::Parleyed);
        } else {
            self.be_caught(Phrase::Rebuffed);
        }
    }

    /// Uses the way round that the fact with this index teaches.
    pub(super) fn use_way(&mut self, index: usize) {
        let fact = &self.story().facts[index];
        let needs: &[Deed] = match &fact.teaches {
            Some(Lesson::Way { needs, .. }) => needs,
            _ => &[],
        };
        self.tell_of("You remember:", &fact.text);
        self.pay_any_fee(needs);
        if self.pass_checks(needs) {
            self.get_past(Passing::LetBy, Phrase::WayWorks);
        } else {
            self.be_caught(Phrase::Rebuffed);
        }
    }

    /// Lets the party by the creatures of its room, and tells of that with a `phrase`.
    fn get_past(&mut self, passing: Passing, phrase: Phrase) {
        for monster in self.room().monsters.clone() {
            self.delve.passed.insert(monster.id, passing);
        }
        let speaker = self.best_at(CheckKind::Skill(Skill::Persuasion));
        self.say_of(phrase, &speaker.name.clone(), "");
    }

    /// Tells a `phrase` of failure, and starts the fight that follows.
    pub(super) fn be_caught(&mut self, phrase: Phrase) {
        self.say(phrase, "");
        self.start_fight(None, None);
    }

    /// Returns the DC of fooling the creatures in the party's room.
    fn vigilance_dc(&self) -> u8 {
        let is_leader_there = self.room().leader().is_some();
        self.dungeon.options.vigilance_dc(is_leader_there)
    }

    fn parley_check(&self) -> Check {
        Check::of_skill(Skill::Persuasion, self.vigilance_dc())
    }

    /// Returns the check to go unseen, whose DC is at least the passive Perception of whoever is watching.
    fn stealth_check(&self) -> Check {
        let mut dc = self.vigilance_dc();
        for monster in self.watchers(Meddling::Theft) {
            let block = self.content.stat_block(self.dungeon, &monster.stat_block);
            dc = dc.max(block.map_or(USUAL_PERCEPTION, |block| block.perception));
        }
        Check::of_skill(Skill::Stealth, dc)
    }

    /// Returns an `edge` with what else bears on Stealth. The party has Advantage in a room whose lights
    /// it has put out, or against those whose timetable it knows, and Disadvantage once a heist's guards
    /// are wary.
    fn stealth_edge(&self, mut edge: Edge) -> Edge {
        let roamers = self.run.roamers(self.dungeon);
        let is_timed = self.has_learnt(&Lesson::Timetable)
            && roamers.is_some_and(|roamers| roamers.room == self.here());
        edge.advantage |= is_timed || self.is_dark();
        edge.disadvantage |= self.run.has_provoked(self.story(), AlarmResponse::Wary);
        edge
    }

    fn roll_stealth(&mut self, edge: Edge) -> bool {
        self.group_check(self.stealth_check(), self.stealth_edge(edge))
    }

    fn stealth_odds(&self, edge: Edge) -> String {
        self.group_odds_of(self.stealth_check(), self.stealth_edge(edge))
    }

    /// Returns the edge of a roll to meddle unseen, which has Disadvantage under the leader's own eye.
    /// It is `None` if nobody is watching.
    fn edge_of_meddling(&self, meddling: Meddling) -> Option<Edge> {
        let watchers = self.watchers(meddling);
        (!watchers.is_empty()).then(|| Edge {
            advantage: false,
            disadvantage: watchers.iter().any(|monster| monster.leader),
        })
    }

    /// Returns whether a mechanism has put out the lights of the party's room.
    fn is_dark(&self) -> bool {
        let mechanisms = self.story().mechanisms.iter();
        let worked = mechanisms.filter(|mechanism| self.run.story.is_worked(&mechanism.id));
        let mut changes = worked.flat_map(|mechanism| &mechanism.changes);
        changes.any(|change| {
            change.room == self.here() && change.consequences.contains(&Consequence::Douse)
        })
    }

    /// Returns whether the party gets away with some `meddling`. If anybody is watching, that takes a
    /// roll, and a failure starts a fight.
    pub(super) fn go_unseen(&mut self, meddling: Meddling) -> bool {
        let Some(edge) = self.edge_of_meddling(meddling) else {
            return true;
        };
        let is_unseen = self.roll_stealth(edge);
        if !is_unseen {
            self.be_caught(Phrase::Spotted);
        }
        is_unseen
    }

    /// Has the party creep once more past all whom it crept past in other rooms, as it must with a
    /// heist's prize in its arms.
    pub(super) fn lose_cover(&mut self) {
        let here: Vec<_> = self.room().monsters.iter().map(|one| one.id).collect();
        let passed = &mut self.delve.passed;
        passed.retain(|id, passing| *passing == Passing::LetBy || here.contains(id));
    }

    /// Returns whether anybody in the party's room would mind its searching or resting there.
    pub(super) fn is_watched(&self) -> bool {
        !self.watchers(Meddling::Harmless).is_empty()
    }

    /// Returns the words that warn, after a choice's label, of eyes or a known trap. They are empty if
    /// some `meddling` is safe.
    pub(super) fn risk(&self, meddling: Meddling) -> String {
        if let Some(edge) = self.edge_of_meddling(meddling) {
            format!(" ({})", self.stealth_odds(edge))
        } else if let Some(check) = self.check_for_known_trap() {
            format!(" (trap: {})", self.odds_of(check))
        } else {
            String::new()
        }
    }
}
