//! Checks that a story has the facts that its shape calls for, and that each has enough clues.

use itertools::Itertools;

use super::Proofreader;
use crate::content::{ClueTemplate, FactKind, FactTemplate, HEADS_OF_SIDES, Harm, PuzzleTest};
use crate::model::dungeon::{ClueKind, Person, StoryShape};
use crate::model::effect::Ability;
use crate::util::text;

const MOST_CLUES: usize = 11;

impl Proofreader<'_> {
    pub(super) fn check_facts(&mut self) {
        let facts = &self.story.facts;
        self.require_count("fact", facts.len(), 2, 5);
        let clue_count = facts.iter().map(|fact| fact.clues.len()).sum();
        self.require_count("clues in all", clue_count, 4, MOST_CLUES);
        for id in facts.iter().map(FactTemplate::id).duplicates() {
            self.note("fact", format!("two are called {id}: give each an `id`"));
        }
        self.check_kinds_of_fact();
        for fact in facts {
            let field = &format!("fact {}", fact.id());
            self.check_fields_of_fact(field, fact);
            self.check_clues(field, fact);
            if let Some(test) = &fact.test {
                self.check_test(&format!("{field}.test"), test);
            }
        }
    }

    /// Checks how many facts of each kind the story has.
    fn check_kinds_of_fact(&mut self) {
        let story = self.story;
        let count_of = |kind| story.facts.iter().filter(|fact| fact.kind == kind).count();
        let only_in = |shape, least, most| {
            if story.shape == shape {
                (least, most)
            } else {
                (0, 0)
            }
        };
        let is_hunt = story.shape == StoryShape::Hunt;
        let is_heist = story.shape == StoryShape::Heist;
        let has_rival_party = story.shape == StoryShape::Race && story.has_part(Person::RIVAL);
        let has_timetable = is_hunt || is_heist || has_rival_party;
        let limits = [
            (FactKind::Weakness, (usize::from(!is_hunt), 1)),
            (FactKind::Twist, (0, 1)),
            (
                FactKind::Timetable,
                (usize::from(is_heist), usize::from(has_timetable)),
            ),
            (FactKind::Alibi, only_in(StoryShape::Mystery, 1, 2)),
            (FactKind::Slip, only_in(StoryShape::Mystery, 0, 1)),
            (FactKind::Ground, only_in(StoryShape::Hunt, 1, 1)),
            (FactKind::Shortcut, only_in(StoryShape::Race, 1, 1)),
            (FactKind::Rule, only_in(StoryShape::Ruin, 2, 3)),
        ];
        for (kind, (least, most)) in limits {
            let field = format!("{} facts in this {}", <&str>::from(kind), story.shape);
            self.require_count(&field, count_of(kind), least, most);
        }
        let lasting_facts = story.facts.len() - count_of(FactKind::Shortcut);
        let fault = "there must be two besides the shortcut, which a map with one way drops";
        self.require(lasting_facts >= 2, "fact", fault);

        if let Some(mystery) = &story.mystery {
            let cleared = story.facts.iter().flat_map(|fact| &fact.clears).unique();
            let is_innocent =
                |id: &&String| mystery.suspects.contains(id) && **id != mystery.culprit;
            let proofs = cleared.filter(is_innocent).count() + count_of(FactKind::Slip);
            let is_right = proofs == 2 && count_of(FactKind::Alibi) + count_of(FactKind::Slip) == 2;
            let fault =
                "an alibi `clears` each innocent suspect, or one of them if there is a slip";
            self.require(is_right, "fact", fault);
        }
    }

    /// Checks that a fact has the fields of its kind, and no others.
    fn check_fields_of_fact(&mut self, field: &str, fact: &FactTemplate) {
        let story = self.story;
        let kind = fact.kind;
        let is_exploit = kind.is_against_leader();
        let is_way = kind == FactKind::Way;
        let is_needed = story.depends_on_fact(fact.id());
        let past = fact.past.as_deref().unwrap_or(Person::LEADER);
        let rules = [
            (
                is_exploit != fact.does.is_empty(),
                "a weakness or a ground has `does`, and nothing else has",
            ),
            (!is_exploit || !fact.rule.is_empty(), "it needs a `rule`"),
            (
                is_exploit || fact.save.is_none(),
                "only a weakness or a ground has a `save`",
            ),
            (
                is_exploit || is_way || fact.needs.is_empty(),
                "only a weakness, a ground or a way has `needs`",
            ),
            (is_way || fact.past.is_none(), "only a way has `past`"),
            (
                HEADS_OF_SIDES.contains(&past) && story.has_part(past),
                "`past` names nobody who heads a side",
            ),
            (
                (kind == FactKind::Alibi) == fact.clears.is_some(),
                "an alibi has `clears`, and nothing else has",
            ),
            (
                (kind == FactKind::Rule) == fact.test.is_some(),
                "a rule has a `test`, and nothing else has",
            ),
            (
                kind != FactKind::Shortcut || !is_needed,
                "no deed or boon may name it, as some maps drop it",
            ),
            (
                kind != FactKind::Lore || is_needed,
                "nothing needs it to be known, so it does nothing",
            ),
        ];
        for (is_right, fault) in rules {
            self.require(is_right, field, fault);
        }
        if is_exploit {
            self.check_words_match_harm(
                &format!("{field}.rule"),
                &fact.rule,
                &fact.does,
                fact.save,
            );
        }
    }

    /// Checks that the GM's words for a weakness or a test say all that its data does.
    fn check_words_match_harm(
        &mut self,
        field: &str,
        words: &str,
        does: &[Harm],
        save: Option<Ability>,
    ) {
        let mut phrases = Vec::new();
        phrases.extend(save.map(|ability| format!("{ability} save {{dc}}")));
        for harm in does {
            match harm {
                Harm::Damage(kind) => phrases.push(format!("{{damage}} {kind}")),
                Harm::Condition(condition, _) => phrases.push(text::capitalised(condition.into())),
                Harm::Prone => phrases.push("Prone".to_owned()),
                Harm::Collapse(_) => {}
            }
        }
        for phrase in phrases {
            let fault = format!("it must say \"{phrase}\", as `does` and `save` do");
            self.require(words.contains(&phrase), field, fault);
        }
        let is_saved_against = words.contains(" save ");
        self.require(
            save.is_some() || !is_saved_against,
            field,
            "it speaks of a save, but has no `save`",
        );
    }

    fn check_clues(&mut self, field: &str, fact: &FactTemplate) {
        self.require_count(&format!("{field}.clues"), fact.clues.len(), 2, 4);
        for (number, clue) in (1..).zip(&fact.clues) {
            self.check_clue(&format!("{field}, clue {number}"), clue);
        }
        let loose_count = fact.clues.iter().filter(|clue| clue.is_loose()).count();
        let mut anchors = fact.clues.iter().filter_map(ClueTemplate::anchor);
        let has_early_anchor = anchors.clone().any(|id| !self.is_in_goal(id));
        self.require(
            anchors.all_unique(),
            field,
            "two clues have the same `by` or `room`",
        );
        if matches!(fact.kind, FactKind::Twist | FactKind::Rule) {
            let fault = "it needs two seen or written clues with no `room`, which can be put where they belong";
            self.require(loose_count >= 2, field, fault);
        } else {
            let fault = "it needs a seen or written clue with no `room`, and a second that is neither \
                         overheard nor in the leader's room";
            self.require(
                loose_count >= 2 || (loose_count == 1 && has_early_anchor),
                field,
                fault,
            );
        }
        let overheard = fact
            .clues
            .iter()
            .filter(|clue| clue.medium == ClueKind::Overheard);
        let most_overheard = usize::from(self.story.shape != StoryShape::Ruin);
        self.require_count(
            &format!("{field}, overheard clues"),
            overheard.count(),
            0,
            most_overheard,
        );
    }

    fn check_clue(&mut self, field: &str, clue: &ClueTemplate) {
        let is_told = clue.medium == ClueKind::Told;
        self.require(
            is_told == clue.by.is_some(),
            field,
            "a told clue has `by`, and no other has",
        );
        if let Some(teller) = &clue.by {
            let fault = format!("there is no person called {teller}");
            self.require(self.story.people.contains_key(teller), field, fault);
        }
        let is_physical = matches!(clue.medium, ClueKind::Seen | ClueKind::Written);
        let has_place =
            clue.room.is_some() || clue.piece.is_some() || !clue.glimpse.sight.is_empty();
        let fault = "only a seen or written clue has `sight`, `room` or `piece`";
        self.require(is_physical || !has_place, field, fault);
        if let Some(room) = &clue.room {
            let fault = format!("there is no set piece called {room}");
            self.require(self.has_set_piece(room), field, fault);
        }
        if let Some(piece) = &clue.piece {
            self.check_piece(field, piece);
        }
    }

    fn check_test(&mut self, field: &str, test: &PuzzleTest) {
        self.check_piece(field, &test.piece);
        self.require_count(&format!("{field}.answers"), test.answers.len(), 3, 4);
        self.require(
            test.answers.iter().all_unique(),
            field,
            "two answers are the same",
        );
        let does_harm = !test.does.is_empty() && Harm::collapse_among(&test.does).is_none();
        self.require(
            does_harm,
            field,
            "`does` needs damage or a condition, and nothing else",
        );
        self.check_words_match_harm(
            &format!("{field}.play"),
            &test.play,
            &test.does,
            Some(test.save),
        );
    }
}
