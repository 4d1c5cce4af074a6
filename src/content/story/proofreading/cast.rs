//! Checks that a story has the people, things and rooms that its shape calls for.

use itertools::Itertools;

use super::Proofreader;
use crate::content::{Content, HEADS_OF_SIDES, PersonTemplate, PrizePlace};
use crate::model::dungeon::{Person, StoryShape};
use crate::util::text;

/// The width in squares of the largest creature that a story may bring as its leader.
const WIDEST_OWN_LEADER: u8 = 2;
/// The most squares that the furniture of a thing, a clue or a test may cover.
const LARGEST_PIECE: i32 = 4;
/// The placeholders that mean something else, and so cannot be ids.
const RESERVED_IDS: &str = "reward gold easy dc hard damage healing band help round short long";

impl Proofreader<'_> {
    pub(super) fn check_cast(&mut self) {
        let story = self.story;
        let is_plot = self.content.plots.contains_key(&story.plot);
        self.require(is_plot, "plot", "it is not in plots.toml");
        let is_filed_rightly = !self.file.is_open || self.file.name == story.plot;
        self.require(
            is_filed_rightly,
            "plot",
            "an open story goes in its plot's file",
        );
        self.require(
            text::slug(&story.id) == story.id,
            "id",
            "use only a-z, 0-9 and hyphens",
        );

        self.check_ids();
        self.check_shape();
        for (id, person) in &story.people {
            self.check_person(id, person);
        }
        self.check_things();
        self.check_set_pieces();
        self.check_mechanisms();
    }

    /// Returns whether a person, a thing or a set piece with this id is in the leader's room.
    pub(super) fn is_in_goal(&self, id: &str) -> bool {
        let story = self.story;
        if let Some(order) = story.set_pieces.iter().find(|order| order.id == id) {
            return order.is_goal();
        }
        if let Some(index) = story.set_piece_holding(id) {
            return story.set_pieces[index].is_goal();
        }
        if let Some(keeper) = story.things.get(id).and_then(|thing| thing.keeper.as_ref()) {
            return story.people.contains_key(keeper) && self.is_in_goal(keeper);
        }
        let plot = self.content.plots.get(&story.plot);
        let is_kept_in_goal = plot.is_some_and(|plot| plot.kept == PrizePlace::Goal);
        id == Person::LEADER || (id == Person::PRIZE && is_kept_in_goal)
    }

    pub(super) fn has_set_piece(&self, id: &str) -> bool {
        self.story.set_pieces.iter().any(|order| order.id == id)
    }

    /// Notes a fault unless a piece of furniture exists and is small enough for any room.
    pub(super) fn check_piece(&mut self, field: &str, piece: &str) {
        match self.content.pieces.get(piece) {
            Some(found) if found.size.area() <= LARGEST_PIECE => {}
            Some(_) => self.note(
                field,
                format!("the {piece} covers over {LARGEST_PIECE} squares"),
            ),
            None => self.note(field, format!("there is no furniture called {piece}")),
        }
    }

    fn check_ids(&mut self) {
        let story = self.story;
        let mut ids: Vec<&String> = story.people.keys().chain(story.things.keys()).collect();
        ids.extend(story.set_pieces.iter().map(|order| &order.id));
        for id in ids.iter().duplicates() {
            self.note(id, "two people, things or set pieces have this id");
        }
        for id in ids {
            let is_word = id.chars().all(|letter| letter.is_ascii_lowercase());
            self.require(is_word, id, "an id is one word of small letters");
            let is_reserved = RESERVED_IDS.split(' ').contains(&id.as_str());
            self.require(!is_reserved, id, "this id is a placeholder already");
        }
    }

    fn check_shape(&mut self) {
        let story = self.story;
        let shape = story.shape;
        let is_ruin = shape == StoryShape::Ruin;
        let is_filed_rightly =
            self.file.is_open || is_ruin == (self.file.name == Content::NO_FACTION);
        self.require(
            is_filed_rightly,
            "shape",
            "ruins, and nothing else, go in none.toml",
        );
        self.require(
            !is_ruin || story.history.is_some(),
            "history",
            "a ruin says what it was",
        );
        self.require_count("people", story.people.len(), if is_ruin { 1 } else { 3 }, 5);
        self.require_count("things", story.things.len(), 0, 3);

        let tables = [
            (StoryShape::Feud, story.feud.is_some()),
            (StoryShape::Heist, story.heist.is_some()),
            (StoryShape::Mystery, story.mystery.is_some()),
            (StoryShape::Hunt, story.hunt.is_some()),
        ];
        for (owner, is_there) in tables {
            let fault = format!("every {owner} has this table, and no other shape does");
            self.require(
                is_there == (shape == owner),
                &format!("[story.{owner}]"),
                fault,
            );
        }

        let has = |id: &str| story.has_part(id);
        let is_feud = shape == StoryShape::Feud;
        let may_lack_prize = shape == StoryShape::Hunt && !self.file.is_open;
        let rules = [
            (
                story.people.contains_key(Person::LEADER),
                "every story has a leader",
            ),
            (
                has(Person::PRIZE) || may_lack_prize,
                "only a faction's hunt may lack a prize",
            ),
            (has(Person::RIVAL) || !is_feud, "a feud has a rival"),
            (
                !has(Person::RIVAL) || is_feud || shape == StoryShape::Race,
                "only a feud or a race has a rival, who heads a side: give this person another id",
            ),
            (!has(Person::THIRD) || is_feud, "only a feud has a third"),
            (
                has(Person::PATROL) == (shape == StoryShape::Heist),
                "every heist has a patrol, and no other shape does",
            ),
        ];
        for (is_right, fault) in rules {
            self.require(is_right, "people", fault);
        }

        if shape == StoryShape::Heist {
            let has_vault = story.set_piece_holding(Person::PRIZE).is_some();
            let fault = "a heist's prize is held by a set piece of its own, the vault";
            self.require(
                has_vault && !self.is_in_goal(Person::PRIZE),
                "set_piece",
                fault,
            );
        }
        if let Some(hunt) = &story.hunt {
            let is_there = hunt.follows.as_ref().is_none_or(|id| story.has_part(id));
            self.require(is_there, "hunt.follows", "name a thing or a person");
            let is_ground = self.has_set_piece(&hunt.ground) && !self.is_in_goal(&hunt.ground);
            self.require(
                is_ground,
                "hunt.ground",
                "name a set piece that is not the leader's",
            );
        }
        if let Some(mystery) = &story.mystery {
            for suspect in &mystery.suspects {
                let fault = format!("there is no person called {suspect}");
                self.require(
                    story.people.contains_key(suspect),
                    "mystery.suspects",
                    fault,
                );
            }
            let are_three = mystery.suspects.iter().all_unique();
            self.require(are_three, "mystery.suspects", "one is named twice");
            let is_suspect = mystery.suspects.contains(&mystery.culprit);
            self.require(
                is_suspect,
                "mystery.culprit",
                "it is not one of the suspects",
            );
        }
    }

    fn check_person(&mut self, id: &str, person: &PersonTemplate) {
        let field = &format!("people.{id}");
        let conduct = &person.conduct;
        self.require_count(&format!("{field}.names"), person.names.len(), 3, 6);
        for name in person.stat_blocks.iter().chain(&person.followers) {
            let is_known = self.content.bestiary.contains_key(name);
            self.require(
                is_known,
                field,
                format!("there is no stat block called {name}"),
            );
            let has_look = !is_known || self.content.appearances.contains_key(name);
            self.require(
                has_look,
                field,
                format!("{name} needs a line in looks.toml"),
            );
        }

        let is_leader = id == Person::LEADER;
        let heads_other_side = !is_leader && HEADS_OF_SIDES.contains(&id);
        let heads_side = is_leader || heads_other_side;
        let fault = "leader, rival and third have `alarm`, and nobody else does";
        self.require(heads_side != conduct.alarm.is_empty(), field, fault);
        let fights = heads_side || id == Person::PATROL;
        let fault = "leader, rival, third and patrol have `yields`, and nobody else does";
        self.require(fights != conduct.yields.is_empty(), field, fault);
        let fault = "rival and third name their `side`, and nobody else does";
        self.require(heads_other_side != person.side.is_empty(), field, fault);
        let fault = "only rival and third have `followers`";
        self.require(
            heads_other_side || person.followers.is_empty(),
            field,
            fault,
        );
        let lacks_followers = heads_other_side && self.file.is_open && person.followers.is_empty();
        self.require(
            !lacks_followers,
            field,
            "a side in an open story has its own `followers`",
        );
        let has_humanoids = person.followers.iter().any(|name| {
            let block = self.content.bestiary.get(name);
            block.is_some_and(|block| block.creature_type() == "Humanoid")
        });
        let fault = "`followers` that are humanoids need a `followers_look`, and no others do";
        self.require(
            has_humanoids == person.followers_look.is_some(),
            field,
            fault,
        );
        let fault = "only the prize has a `guard`";
        self.require(id == Person::PRIZE || person.guard.is_none(), field, fault);
        let fault = "nobody who fights but the leader can be in the leader's room";
        self.require(is_leader || !fights || !self.is_in_goal(id), field, fault);

        if is_leader {
            self.check_leader(person);
        } else {
            self.require(
                !person.stat_blocks.is_empty(),
                field,
                "it needs `stat_blocks`",
            );
            self.require(!conduct.role.is_empty(), field, "it needs a `role`");
        }
    }

    fn check_leader(&mut self, leader: &PersonTemplate) {
        let field = "people.leader";
        let is_own = !leader.stat_blocks.is_empty();
        let fault = "a leader has a `role` if it has `stat_blocks`, and not otherwise";
        self.require(is_own != leader.conduct.role.is_empty(), field, fault);
        let is_beastly = matches!(self.story.shape, StoryShape::Hunt | StoryShape::Ruin);
        let fault = "only the leader of a hunt or a ruin that is not open may have `stat_blocks`";
        self.require(!is_own || (is_beastly && !self.file.is_open), field, fault);
        for name in &leader.stat_blocks {
            let block = self.content.bestiary.get(name);
            let fits = block.is_none_or(|block| block.space <= WIDEST_OWN_LEADER);
            self.require(fits, field, format!("{name} is larger than Large"));
        }
    }

    fn check_things(&mut self) {
        let story = self.story;
        for (id, thing) in &story.things {
            let field = &format!("things.{id}");
            if let Some(piece) = &thing.piece {
                self.check_piece(field, piece);
            }
            if let Some(keeper) = &thing.keeper {
                let fault = format!("there is no person called {keeper}");
                self.require(story.people.contains_key(keeper), field, fault);
                let is_free = story.set_piece_holding(id).is_none() && thing.guard.is_none();
                let fault = "it is with its keeper, so it has no `guard` and no set piece holds it";
                self.require(is_free, field, fault);
            }
        }
    }

    fn check_set_pieces(&mut self) {
        let story = self.story;
        self.require_count("set_piece", story.set_pieces.len(), 1, 3);
        let has_goal = story.set_piece_holding(Person::LEADER).is_some();
        self.require(has_goal, "set_piece", "one must hold the leader");
        let all_held = story.set_pieces.iter().flat_map(|order| &order.holds);
        for id in all_held.duplicates() {
            self.note("set_piece", format!("{id} is held twice"));
        }
        for order in &story.set_pieces {
            let field = &format!("set_piece {}", order.id);
            let is_stock = self.content.set_pieces.contains_key(&order.stock);
            self.require(
                is_stock,
                field,
                format!("there is no stock called {}", order.stock),
            );
            for id in &order.holds {
                let fault = format!("there is no thing or person called {id}");
                self.require(story.has_part(id), field, fault);
            }
            let fighters = order
                .holds
                .iter()
                .filter(|id| HEADS_OF_SIDES.contains(&id.as_str()) || *id == Person::PATROL);
            self.require(
                fighters.count() <= 1,
                field,
                "it holds two people who fight",
            );
        }
    }

    fn check_mechanisms(&mut self) {
        let story = self.story;
        self.require_count("mechanism", story.mechanisms.len(), 0, 2);
        for order in &story.mechanisms {
            let field = &format!("mechanism {}", order.id);
            let is_kind = self.content.mechanisms.contains_key(&order.kind);
            self.require(
                is_kind,
                field,
                format!("there is no kind called {}", order.kind),
            );
            for id in [&order.room].into_iter().chain(&order.changes) {
                let fault = format!("there is no set piece, thing or person called {id}");
                self.require(story.has_part(id) || self.has_set_piece(id), field, fault);
            }
            if let Some(piece) = &order.piece {
                let fault = format!("there is no furniture called {piece}");
                self.require(self.content.pieces.contains_key(piece), field, fault);
            }
        }
    }
}
