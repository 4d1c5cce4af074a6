//! What there is to find in a room: clues, the workings of mechanisms, puzzles, and whatever is hidden.

use itertools::Itertools;

use super::Referee;
use super::creatures::Meddling;
use super::scene::{Choice, Offer};
use super::state::{Attempt, Question};
use crate::content::Phrase;
use crate::content::headcount::appearances;
use crate::model::character::{MOST_POSSESSIONS, Possession, share_out};
use crate::model::dungeon::{
    Clue, ClueKind, DoorKind, Feature, Glimpse, Id, Lesson, Oddity, Puzzle, Room, Treasure, Way,
};
use crate::model::effect::{CheckKind, Skill};
use crate::model::english::money::is_only_coins;
use crate::model::money::Money;
use crate::model::run::{Pause, Secret};
use crate::output::key::Line;
use crate::util::grouping::grouped;
use crate::view::{Concealed, ConcealedKind, concealed_in};

const PERCEPTION: CheckKind = CheckKind::Skill(Skill::Perception);

impl Referee<'_> {
    /// Returns the clues in the party's room that it has not been shown.
    pub(super) fn unread_clues(&self) -> impl Iterator<Item = &Clue> {
        let clues = self.now.dungeon.story().clues_in(self.here());
        clues.filter(|clue| !self.run.shows(Secret::Clue(clue.serial)))
    }

    /// Returns a room's puzzle, unless it has been answered.
    pub(super) fn open_puzzle<'r>(&self, room: &'r Room) -> Option<&'r Puzzle> {
        let puzzle = room.oddity.as_ref()?.puzzle.as_deref()?;
        (!self.delve.tried.contains(&Attempt::Puzzle(room.number))).then_some(puzzle)
    }

    /// Returns the oddity of the party's room if it shows the rule of a puzzle, and has not been examined.
    fn open_lesson(&self) -> Option<&Oddity> {
        let here = self.here();
        let oddity = self
            .room()
            .oddity
            .as_ref()
            .filter(|oddity| oddity.puzzle.is_none())?;
        let mut puzzles = self
            .dungeon
            .rooms()
            .filter_map(|room| room.oddity.as_ref()?.puzzle.as_ref());
        let is_lesson = puzzles.any(|puzzle| puzzle.lesson == here && !puzzle.bars_the_way);
        (is_lesson && !self.delve.tried.contains(&Attempt::Lesson(here))).then_some(oddity)
    }

    /// Returns the glimpses of all in the party's room that it can do something about, whose nouns are
    /// set in bold.
    pub(super) fn glimpses_to_follow_up(&self) -> Vec<Glimpse> {
        let story = self.now.dungeon.story();
        let room = self.room();
        let mut glimpses: Vec<&Glimpse> = self.unread_clues().map(|clue| &clue.glimpse).collect();
        glimpses.extend(story.things_in(room.number).map(|thing| &thing.glimpse));
        glimpses.extend(
            story
                .mechanisms_in(room.number)
                .map(|mechanism| &mechanism.glimpse),
        );
        if self.open_puzzle(room).is_some() || self.open_lesson().is_some() {
            glimpses.extend(room.oddity.iter().map(|oddity| &oddity.glimpse));
        }
        glimpses.retain(|glimpse| !glimpse.noun.is_empty());
        glimpses.into_iter().cloned().collect()
    }

    /// Returns the nouns of the party's room that may have been set in bold, but that none of these
    /// `offers` names.
    pub(super) fn idle_nouns(&self, offers: &[Offer]) -> Vec<&str> {
        let story = self.story();
        let here = self.here();
        let mut glimpses: Vec<&Glimpse> = story.clues_in(here).map(|one| &one.glimpse).collect();
        glimpses.extend(story.things_in(here).map(|one| &one.glimpse));
        glimpses.extend(story.mechanisms_in(here).map(|one| &one.glimpse));
        glimpses.extend(story.people.iter().map(|one| &one.glimpse));
        glimpses.extend(self.room().oddity.iter().map(|one| &one.glimpse));
        let is_offered = |noun: &str| {
            let noun = noun.to_lowercase();
            offers
                .iter()
                .any(|offer| offer.label.to_lowercase().contains(&noun))
        };
        let nouns = glimpses.into_iter().map(|glimpse| glimpse.noun.as_str());
        nouns.filter(|noun| !is_offered(noun)).collect()
    }

    /// Returns the choices of what to look at in the party's room, and of searching it.
    pub(super) fn offer_finds(&self) -> Vec<Offer> {
        let room = self.room();
        let look = |choice, glimpse: &Glimpse| match glimpse.noun.as_str() {
            "" => Offer::new(choice, "Look closer"),
            noun => Offer::new(choice, format!("Look: {noun}")),
        };
        let mut offers = Vec::new();
        for clue in self.unread_clues() {
            if matches!(clue.medium, ClueKind::Seen | ClueKind::Written) {
                offers.push(look(Choice::Read(clue.serial), &clue.glimpse));
            }
        }
        for mechanism in self.story().mechanisms_in(room.number) {
            if !self.delve.tried.contains(&Attempt::Study(mechanism.serial)) {
                offers.push(look(Choice::Study(mechanism.serial), &mechanism.glimpse));
            }
        }
        if let Some(oddity) = self.open_lesson() {
            offers.push(look(Choice::Examine, &oddity.glimpse));
        }
        if let Some(puzzle) = self.open_puzzle(room)
            && let Some(oddity) = &room.oddity
        {
            let verb = if puzzle.bars_the_way {
                "Get past"
            } else {
                "Try"
            };
            let label = format!("{verb} the {}", oddity.glimpse.noun);
            offers.push(Offer::new(Choice::Ask(Question::Puzzle), label));
        }
        if !self.delve.tried.contains(&Attempt::Search(room.number)) {
            let label = format!("Search the room{}", self.risk(Meddling::Harmless));
            let mut search = Offer::new(Choice::Search, label);
            search.is_risky = self.is_watched();
            offers.push(search);
        }
        offers
    }

    /// Gives the party the clue with this serial. One that is not overheard takes a walk across the room.
    pub(super) fn read_clue(&mut self, serial: Id) {
        let Some(clue) = self.story().clues.iter().find(|clue| clue.serial == serial) else {
            return;
        };
        if clue.medium != ClueKind::Overheard {
            self.cross_room();
        }
        if self.is_exploring() {
            self.show(Secret::Clue(serial));
            self.tell_of(&format!("{}:", clue.title_for_players()), &clue.text);
        }
    }

    /// Has the party try to work out what the mechanism with this serial would do.
    pub(super) fn study(&mut self, serial: Id) {
        let Some(mechanism) = self.story().mechanism_with_serial(serial) else {
            return;
        };
        self.delve.tried.insert(Attempt::Study(serial));
        if mechanism.study.is_none_or(|check| self.check(check)) {
            self.show(Secret::Workings(serial));
            self.tell_of(&format!("{}:", mechanism.name), &mechanism.hint);
        } else {
            self.say(Phrase::StudiedInVain, &mechanism.glimpse.noun);
        }
    }

    /// Tells the rule that the oddity of the party's room shows.
    pub(super) fn examine_lesson(&mut self) {
        if let Some(oddity) = self.open_lesson().cloned() {
            self.delve.tried.insert(Attempt::Lesson(self.here()));
            self.tell_of(&format!("{}:", oddity.glimpse.noun), &oddity.text);
        }
    }

    /// Returns the answers to the puzzle of the party's room. Its question is added to `prompt`, with
    /// whatever the party has seen that bears on it.
    pub(super) fn offer_answers(&self, prompt: &mut Vec<Line>) -> Vec<Offer> {
        let Some(puzzle) = self.open_puzzle(self.room()) else {
            return Vec::new();
        };
        let memory = self.memory_of_rule(puzzle);
        prompt.push(match memory {
            Some(words) => Line::of("You remember: ").italic(words),
            None => Line::of(
                "Nothing that you have looked at explains this. You can guess, or come back.",
            ),
        });
        prompt.push(Line::default().bold(&puzzle.question));

        let mut offers = Vec::new();
        for (index, answer) in puzzle.answers.iter().enumerate() {
            let mut offer = Offer::new(Choice::Answer(index), answer);
            offer.is_taught = memory.is_some() && index == puzzle.right;
            offers.push(offer);
        }
        offers
    }

    /// Returns the words that taught the party the rule of the puzzle in its room, if any have.
    fn memory_of_rule(&self, puzzle: &Puzzle) -> Option<&str> {
        let story = self.story();
        let lesson = Some(Lesson::Rule(self.here()));
        if let Some(fact) = story.facts.iter().find(|fact| fact.teaches == lesson) {
            let mut clues = story.clues.iter().filter(|clue| clue.fact == fact.id);
            let read = clues.find(|clue| self.run.shows(Secret::Clue(clue.serial)));
            let words = read.map_or(&fact.text, |clue| &clue.text);
            return self.run.knows(story, &fact.id).then_some(words.as_str());
        }
        let oddity = self.dungeon.room(puzzle.lesson)?.oddity.as_ref()?;
        let has_examined = self.delve.tried.contains(&Attempt::Lesson(puzzle.lesson));
        has_examined.then_some(oddity.text.as_str())
    }

    /// Tries the answer with this index on the puzzle of the party's room. There is no second try.
    pub(super) fn answer_puzzle(&mut self, index: usize) {
        let Some(puzzle) = self.open_puzzle(self.room()).cloned() else {
            return;
        };
        self.delve.tried.insert(Attempt::Puzzle(self.here()));
        self.tell_of("You try:", &format!("{}.", puzzle.answers[index]));
        if index != puzzle.right {
            self.befall(&puzzle.penalty, Phrase::AnswerWrong, None);
            return self.tend_the_fallen();
        }
        self.say(Phrase::AnswerRight, "");
        if puzzle.prize > Money::ZERO {
            share_out(&mut self.delve.party, puzzle.prize);
            self.tell_of("Found:", &format!("{}.", puzzle.prize));
        }
    }

    fn concealed(&self) -> Vec<Concealed> {
        concealed_in(self.content, &self.now.dungeon, self.room(), &self.run)
    }

    /// Returns the name of a character who finds something without searching, if any does.
    fn noticer_of(&self, concealed: &Concealed) -> Option<String> {
        let noticer = self
            .delve
            .party
            .iter()
            .find(|one| concealed.is_noticed_by(one));
        noticer.map(|character| character.name.clone())
    }

    /// Tells what the party notices in a new room without searching, and the signs of what it misses.
    pub(super) fn look_round(&mut self) {
        let mut smells_treasure = None;
        for concealed in self.concealed() {
            let Some(who) = self.noticer_of(&concealed) else {
                continue;
            };
            if concealed.kind == ConcealedKind::Treasure {
                smells_treasure = Some(who);
            } else {
                self.discover(&concealed, &who);
            }
        }
        if let Some(who) = smells_treasure {
            self.say_of(Phrase::NoticesCache, &who, "");
        }
        self.tell_signs_of_traps();
    }

    /// Shows the party something that the character called `who` has found, with all others like it.
    fn discover(&mut self, concealed: &Concealed, who: &str) {
        if self.run.shows(concealed.secret) {
            return;
        }
        let mut secrets = vec![concealed.secret];
        match (&concealed.kind, concealed.secret) {
            (ConcealedKind::Trap { name }, Secret::Trap(id)) => {
                secrets = self
                    .ids_that_go_with(id)
                    .into_iter()
                    .map(Secret::Trap)
                    .collect();
                let mut traps = self.room().traps.iter();
                let trap = traps.find(|trap| trap.id == id && !trap.tell.is_empty());
                self.told.extend(trap.map(|trap| Line::of(&trap.tell)));
                self.say_of(Phrase::NoticesTrap, who, &name.to_lowercase());
            }
            (ConcealedKind::SecretDoor { side }, Secret::Door(id)) => {
                secrets.extend(self.secret_doors_beyond(id));
                self.say_of(Phrase::NoticesDoor, who, &format!("to the {side}"));
            }
            (ConcealedKind::Lurker { .. }, _) => {
                let lurkers = self.room().monsters.iter().filter(|monster| monster.lurks);
                secrets = lurkers
                    .map(|monster| Secret::Creature(monster.id))
                    .collect();
                self.say_of(Phrase::NoticesLurker, who, "");
            }
            _ => {}
        }
        for secret in secrets {
            self.show(secret);
        }
    }

    /// Returns the secret doors that lie beyond the one with this id, which are plain to see from
    /// inside the passage.
    fn secret_doors_beyond(&self, id: Id) -> Vec<Secret> {
        let mut secrets = Vec::new();
        for exit in self.now.dungeon.exits(self.here()) {
            let Way::Passage { routes, .. } = exit.way else {
                continue;
            };
            for route in routes {
                let mut is_beyond = false;
                for feature in route.features {
                    if let Feature::Door(door) = feature {
                        if is_beyond && door.kind == DoorKind::Secret {
                            secrets.push(Secret::Door(door.id));
                        }
                        is_beyond |= door.id == id;
                    }
                }
            }
        }
        secrets
    }

    /// Searches the party's room, which takes ten minutes and is rolled once. The DCs are not told, as
    /// they would say whether there was anything to find.
    pub(super) fn search(&mut self) {
        if !self.go_unseen(Meddling::Harmless) {
            return;
        }
        self.delve.tried.insert(Attempt::Search(self.here()));
        let (roll, line) = self.roll_for_best(PERCEPTION);
        let passives = self.awake().map(|one| one.figures.passive_perception);
        let passive = passives.max().unwrap_or(0);
        self.told.push(if roll.total < passive.into() {
            line.plain(format!(
                ", which counts as {passive} for the sharpest of you"
            ))
        } else {
            line
        });
        let lines_before = self.told.len();
        for concealed in self.concealed() {
            let finder = self.best_at(concealed.check.kind);
            let total =
                roll.face as i32 + i32::from(finder.figures.check_bonus(concealed.check.kind));
            let by_roll = (total >= concealed.check.dc.into()).then(|| finder.name.clone());
            if let Some(who) = by_roll.or_else(|| self.noticer_of(&concealed)) {
                self.discover(&concealed, &who);
            }
        }
        self.disturb_traps();
        if !self.is_exploring() {
            return;
        }
        self.take_treasure();
        if self.told.len() == lines_before {
            self.say(Phrase::FindsNothing, "");
        }
        if roll.total >= self.dungeon.options.party().tier().dc.into() {
            self.scout();
        }
        self.pass_time(Pause::Turn);
    }

    /// Tells who is in plain sight in each room that lies ahead by an open way.
    fn scout(&mut self) {
        let who = self.best_at(PERCEPTION).name.clone();
        for way in self.ways_from(self.here()).to_vec() {
            let Some(room) = self.now.dungeon.room(way.to) else {
                continue;
            };
            let foes = self.foes_in_the_way(room);
            if foes.is_empty() || way.shut_door.is_some() || self.delve.visited.contains(&way.to) {
                continue;
            }
            let names = foes.iter().map(|foe| &foe.stat_block);
            let looks = appearances(self.content, self.dungeon, names);
            self.say_of(Phrase::Scouts, &who, &format!("{}: {looks}", way.side));
        }
    }

    /// Takes all the treasure in the party's room that is not hidden, or has been found.
    fn take_treasure(&mut self) {
        let mut found = self.room().treasure.clone();
        found.retain(|treasure| {
            treasure.find.is_none() || self.run.shows(Secret::Loot(treasure.id))
        });
        for together in grouped(&found, |treasure| treasure.place.clone()) {
            let label = match together[0].place.as_str() {
                "" => "Found:".to_owned(),
                place => format!("Found {place}:"),
            };
            let items = together.iter().map(|treasure| &treasure.item).join("; ");
            self.tell_of(&label, &format!("{items}."));
        }
        for treasure in &found {
            self.show(Secret::Loot(treasure.id));
            self.pocket(treasure);
        }
        self.spend(found.iter().map(|treasure| treasure.id));
    }

    /// Reads a handout aloud, shares out coins, or gives other loot to whoever carries least. A key is
    /// nobody's: the run knows that it has been taken.
    fn pocket(&mut self, treasure: &Treasure) {
        if treasure.is_handout() {
            self.tell_of("It reads:", &treasure.reads);
        } else if is_only_coins(&treasure.item) {
            share_out(&mut self.delve.party, treasure.worth);
        } else if treasure.is_loot() {
            let living = self.delve.party.iter_mut().filter(|one| !one.is_dead());
            let bearer = living.min_by_key(|one| one.loot.len());
            if let Some(bearer) = bearer.filter(|one| one.loot.len() < MOST_POSSESSIONS) {
                let name = treasure.item.to_string();
                bearer.loot.push(Possession { name });
            }
        }
    }
}
