//! Checks a story's words: their placeholders, lengths and forms.

use itertools::Itertools;

use super::Proofreader;
use crate::content::{FactKind, FactTemplate, PersonTemplate};
use crate::model::dungeon::{ClueKind, Glimpse, Person, StoryShape};
use crate::util::text;

/// The most words of a story that a key prints. Titles, sequels and spare names are not printed.
const MOST_WORDS_IN_KEY: usize = 1150;
/// The most characters in a title, an ending's label or a puzzle's answer.
const LONGEST_LABEL: usize = 40;
/// Words that a title shares with a story by chance.
const EMPTY_WORDS: &str = "that this with from what where when who whom whose have there their they \
                           them then than into under over will were been does only";
/// Furniture that a reader would look for on the map.
const BULKY_FURNITURE: &str = "table desk bed throne altar chair bench stool statue pillar hearth \
                               cauldron barrel lectern anvil coffin";
/// The placeholders for DCs and dice.
const FIGURES: [&str; 5] = ["easy", "dc", "hard", "damage", "healing"];
/// The parts that every dungeon saved by release 0.2 has, whose rooms may be restocked from today's
/// story.
const OLDEST_PARTS: [&str; 5] = ["leader", "rival", "witness", "prize", "tool"];

/// How a text must begin and end.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// One or more whole sentences.
    Sentences,
    /// Words that the key puts into a sentence of its own.
    Clause,
}

/// The placeholders that a text may use.
type Allowed = [String];

impl Proofreader<'_> {
    pub(super) fn check_words(&mut self) {
        let mut printed = self.check_premise();
        printed += self.check_shapes_words();
        for (id, person) in &self.story.people {
            printed += self.check_persons_words(id, person);
        }
        for fact in &self.story.facts {
            printed += self.check_facts_words(fact);
        }
        printed += self.check_rooms_and_things();
        printed += self.check_endings_words();
        self.check_doings();
        self.check_titles();
        let fault =
            format!("the key prints {printed} words of it, and may print {MOST_WORDS_IN_KEY}");
        self.require(printed <= MOST_WORDS_IN_KEY, "length", fault);
    }

    /// Returns the placeholders for the names of the story's people and things, and its sums of gold.
    fn names(&self) -> Vec<String> {
        let mut allowed = vec!["reward".to_owned(), "gold".to_owned()];
        for id in self.story.people.keys().chain(self.story.things.keys()) {
            allowed.extend([id.clone(), text::capitalised(id)]);
        }
        allowed
    }

    /// Returns the placeholders of a text that may be handed to the players: names and rooms.
    fn names_and_rooms(&self) -> Vec<String> {
        let story = self.story;
        let set_pieces = story.set_pieces.iter().map(|order| &order.id);
        let ids = story
            .people
            .keys()
            .chain(story.things.keys())
            .chain(set_pieces);
        let mut allowed = self.names();
        allowed.extend(ids.map(|id| format!("{id}.room")));
        allowed
    }

    /// Returns the placeholders of a text for the GM: names, rooms, DCs and dice.
    fn all_placeholders(&self) -> Vec<String> {
        let mut allowed = self.names_and_rooms();
        allowed.extend(FIGURES.map(str::to_owned));
        allowed
    }

    /// Checks one text, which may have up to `most` words, and returns how many it has.
    fn check_text(
        &mut self,
        field: &str,
        words: &str,
        form: Form,
        most: usize,
        allowed: &Allowed,
    ) -> usize {
        let mut unknown = Vec::new();
        let filled = text::fill(words, |name| {
            if !allowed.iter().any(|known| known == name) {
                unknown.push(name.to_owned());
            }
            Some("X".to_owned())
        });
        for name in unknown {
            let known = if allowed.is_empty() {
                "none".to_owned()
            } else {
                allowed.join(", ")
            };
            self.note(
                field,
                format!("unknown placeholder {{{name}}}. Allowed here: {known}"),
            );
        }
        self.require(!filled.contains(['{', '}']), field, "a brace is not closed");
        self.require(
            filled == filled.split_whitespace().join(" "),
            field,
            "it has a spare space",
        );

        let count = words.split_whitespace().count();
        self.require(count > 0, field, "it is missing");
        self.require(
            count <= most,
            field,
            format!("it has {count} words, and may have {most}"),
        );
        let is_stopped = words
            .trim_end_matches(['"', ')'])
            .ends_with(['.', '!', '?']);
        if form == Form::Clause {
            self.require(
                !words.ends_with('.'),
                field,
                "it is a clause, so it takes no full stop",
            );
        } else if count > 0 {
            self.require(is_stopped, field, "it must end as a sentence does");
            self.require(
                !filled.starts_with(char::is_lowercase),
                field,
                "it must open with a capital",
            );
        }
        count
    }

    /// Checks what is read aloud of something, and returns how many words that is. `piece` is its
    /// furniture, and `is_in_set_piece` says that the story knows what else is in its room.
    fn check_glimpse(
        &mut self,
        field: &str,
        glimpse: &Glimpse,
        piece: Option<&str>,
        is_in_set_piece: bool,
    ) -> usize {
        let mut count = self.check_sight(field, &glimpse.sight, &glimpse.noun);
        if !glimpse.sign.is_empty() {
            count += self.check_text(
                &format!("{field}.sign"),
                &glimpse.sign,
                Form::Clause,
                10,
                &[],
            );
        }
        for word in BULKY_FURNITURE.split_whitespace() {
            let is_on_map = is_in_set_piece || piece.is_some_and(|piece| piece.contains(word));
            let is_named = ["a", "an", "the"]
                .iter()
                .any(|article| text::mentions(&glimpse.sight, &format!("{article} {word}")));
            let fault = format!(
                "`sight` has a {word} that the map will lack: give it that `piece`, or reword it"
            );
            self.require(is_on_map || !is_named, field, fault);
        }
        count
    }

    /// Checks a sentence to be read aloud and the noun in it, and returns how many words it has.
    fn check_sight(&mut self, field: &str, sight: &str, noun: &str) -> usize {
        let has_noun = !noun.is_empty() && sight.contains(noun);
        self.require(
            has_noun,
            field,
            "`noun` must be words of `sight`, in the same letter case",
        );
        self.check_text(&format!("{field}.sight"), sight, Form::Sentences, 26, &[])
    }

    fn check_premise(&mut self) -> usize {
        let story = self.story;
        let for_gm = &self.all_placeholders();
        let mut count = self.check_text("tagline", &story.tagline, Form::Clause, 14, &[]);
        if let Some(history) = &story.history {
            count += self.check_text("history", history, Form::Sentences, 35, &[]);
        }
        count += self.check_text("hook", &story.hook, Form::Sentences, 55, &self.names());
        let objective = format!("{{{}}}", story.objective());
        for needed in [objective.as_str(), "{reward}"] {
            let is_there = story.hook.to_lowercase().contains(needed);
            self.require(is_there, "hook", format!("it must have {needed}"));
        }
        count += self.check_text("truth", &story.truth, Form::Sentences, 75, for_gm);
        let sentences = story.truth.matches(". ").count() + 1;
        let fault = format!(
            "it has {sentences} sentences, not three: who did what, why, and what the party can do"
        );
        self.require(sentences == 3, "truth", fault);
        count += self.check_text("peace", &story.peace, Form::Sentences, 45, for_gm);

        self.require_count("clock", story.clock.len(), 3, 4);
        for step in &story.clock {
            count += self.check_text("clock", step, Form::Sentences, 24, for_gm);
            let has_label = step
                .split_once(": ")
                .is_some_and(|(label, _)| label.split(' ').count() <= 5);
            let fault = "each step opens with its time (\"Tonight: \"), except in a race, whose map sets the times";
            self.require(
                has_label != (story.shape == StoryShape::Race),
                "clock",
                fault,
            );
        }
        self.require_count("traces", story.traces.len(), 3, 5);
        for trace in &story.traces {
            count += self.check_text("traces", trace, Form::Sentences, 24, &[]);
        }
        count
    }

    fn check_shapes_words(&mut self) -> usize {
        let story = self.story;
        let names = &self.names();
        let for_gm = &self.all_placeholders();
        let mut count = 0;
        if let Some(feud) = &story.feud {
            count += self.check_text("feud.spark", &feud.spark, Form::Sentences, 22, for_gm);
            count += self.check_text("feud.battle", &feud.battle, Form::Sentences, 20, &[]);
        }
        if let Some(heist) = &story.heist {
            for stage in &heist.alarm {
                count += self.check_text("heist.alarm", stage, Form::Sentences, 18, &[]);
            }
            for way in [&heist.guards, &heist.lock, &heist.secret] {
                count += self.check_text("heist's ways in", way, Form::Sentences, 20, for_gm);
            }
        }
        if let Some(mystery) = &story.mystery {
            count += self.check_text(
                "mystery.question",
                &mystery.question,
                Form::Sentences,
                14,
                names,
            );
            count += self.check_text(
                "mystery.if_right",
                &mystery.if_right,
                Form::Sentences,
                35,
                names,
            );
            count += self.check_text(
                "mystery.if_wrong",
                &mystery.if_wrong,
                Form::Sentences,
                30,
                names,
            );
        }
        if let Some(hunt) = &story.hunt {
            for sign in [&hunt.signs.coming, &hunt.signs.fresh, &hunt.signs.old] {
                count += self.check_text(
                    "hunt's coming, fresh and old",
                    sign,
                    Form::Sentences,
                    20,
                    &[],
                );
            }
        }
        count
    }

    fn check_persons_words(&mut self, id: &str, person: &PersonTemplate) -> usize {
        let field = &format!("people.{id}");
        let for_gm = &self.all_placeholders();
        let conduct = &person.conduct;
        let mut count = 0;
        if id == Person::LEADER && self.file.is_open {
            let is_unseen = person.glimpse.sight.is_empty() && person.glimpse.noun.is_empty();
            self.require(
                is_unseen,
                field,
                "an open story's leader has no `sight` or `noun`",
            );
        } else {
            let is_in_set_piece = self.story.set_piece_holding(id).is_some();
            count += self.check_glimpse(field, &person.glimpse, None, is_in_set_piece);
        }
        count += self.check_text(
            &format!("{field}.doing"),
            &conduct.doing,
            Form::Sentences,
            18,
            for_gm,
        );
        for (name, clause) in [("wants", &conduct.wants), ("offers", &conduct.offers)] {
            count += self.check_text(&format!("{field}.{name}"), clause, Form::Clause, 20, for_gm);
        }
        for (name, clause) in [
            ("role", &conduct.role),
            ("alarm", &conduct.alarm),
            ("yields", &conduct.yields),
        ] {
            if !clause.is_empty() {
                count +=
                    self.check_text(&format!("{field}.{name}"), clause, Form::Clause, 16, for_gm);
            }
        }
        count
    }

    fn check_facts_words(&mut self, fact: &FactTemplate) -> usize {
        let field = &format!("fact {}", fact.id());
        let own_placeholders: &[&str] = match fact.kind {
            FactKind::Timetable => &["round"],
            FactKind::Shortcut => &["short.room", "long.room"],
            _ => &[],
        };
        let mut for_players = self.names_and_rooms();
        for_players.extend(own_placeholders.iter().map(|&name| name.to_owned()));

        let form = if fact.kind.is_against_leader() {
            Form::Clause
        } else {
            Form::Sentences
        };
        let mut count =
            self.check_text(&format!("{field}.text"), &fact.text, form, 32, &for_players);
        let for_gm = &self.all_placeholders();
        if !fact.rule.is_empty() {
            count += self.check_text(
                &format!("{field}.rule"),
                &fact.rule,
                Form::Sentences,
                45,
                for_gm,
            );
        }
        for (number, clue) in (1..).zip(&fact.clues) {
            let field = &format!("{field}, clue {number}");
            count += self.check_text(field, &clue.text, Form::Sentences, 42, &for_players);
            if matches!(clue.medium, ClueKind::Seen | ClueKind::Written) {
                count += self.check_glimpse(
                    field,
                    &clue.glimpse,
                    clue.piece.as_deref(),
                    clue.room.is_some(),
                );
            }
        }
        if let Some(test) = &fact.test {
            let field = &format!("{field}.test");
            count += self.check_glimpse(field, &test.glimpse, Some(&test.piece), false);
            count += self.check_text(
                &format!("{field}.play"),
                &test.play,
                Form::Sentences,
                50,
                for_gm,
            );
            self.check_text(
                &format!("{field}.question"),
                &test.question,
                Form::Sentences,
                24,
                &[],
            );
            for answer in &test.answers {
                self.check_label(&format!("{field}.answers"), answer);
            }
        }
        count
    }

    fn check_rooms_and_things(&mut self) -> usize {
        let story = self.story;
        let for_gm = &self.all_placeholders();
        let mut count = 0;
        for (id, thing) in &story.things {
            let field = &format!("things.{id}");
            self.check_label(field, &thing.name);
            let is_in_set_piece = story.set_piece_holding(id).is_some();
            count += self.check_glimpse(
                field,
                &thing.glimpse,
                thing.piece.as_deref(),
                is_in_set_piece,
            );
            count += self.check_text(
                &format!("{field}.text"),
                &thing.text,
                Form::Sentences,
                45,
                for_gm,
            );
        }
        for order in &story.set_pieces {
            let field = &format!("set_piece {}", order.id);
            self.check_label(field, &order.name);
            if !order.sight.is_empty() {
                count += self.check_sight(field, &order.sight, &order.noun);
            }
            if !order.text.is_empty() {
                count += self.check_text(
                    &format!("{field}.text"),
                    &order.text,
                    Form::Sentences,
                    40,
                    for_gm,
                );
            }
        }
        for order in &story.mechanisms {
            let field = &format!("mechanism {}", order.id);
            self.check_label(field, &order.name);
            count += self.check_sight(field, &order.sight, &order.noun);
        }
        count
    }

    fn check_endings_words(&mut self) -> usize {
        let names = &self.names();
        let mut count = 0;
        for ending in &self.story.endings {
            let field = &format!("ending \"{}\"", ending.label);
            self.check_label(field, &ending.label);
            count += self.check_text(field, &ending.text, Form::Sentences, 35, names);
            if let Some(sequel) = &ending.sequel {
                let returning: Vec<String> =
                    sequel.friend.iter().chain(&sequel.foe).cloned().collect();
                self.check_text(
                    &format!("{field}, next"),
                    &sequel.opening,
                    Form::Sentences,
                    30,
                    &returning,
                );
            }
        }
        count
    }

    fn check_doings(&mut self) {
        let story = self.story;
        let mut allowed = self.all_placeholders();
        allowed.retain(|name| {
            let id = name.trim_end_matches(".room").to_lowercase();
            OLDEST_PARTS.contains(&id.as_str()) || FIGURES.contains(&id.as_str())
        });
        allowed.extend(["band", "help", "gold"].map(str::to_owned));
        for activity in story.doings.all() {
            self.check_text(
                "doings",
                &activity.doing.text,
                Form::Sentences,
                22,
                &allowed,
            );
            if let Some(cue) = &activity.cue {
                self.check_text("doings' cue", cue, Form::Clause, 12, &[]);
            }
        }
        for (side, head) in crate::content::HEADS_OF_SIDES.into_iter().enumerate() {
            let (least, most) = if story.has_part(head) { (2, 4) } else { (0, 0) };
            let count = story.doings.of_side(side).len();
            self.require_count(&format!("doings.{head}"), count, least, most);
        }
    }

    fn check_label(&mut self, field: &str, label: &str) {
        let is_short = (1..=LONGEST_LABEL).contains(&text::length(label));
        self.require(
            is_short,
            field,
            format!("\"{label}\" must have 1 to {LONGEST_LABEL} characters"),
        );
        self.require(
            !label.contains('{'),
            field,
            format!("\"{label}\" can have no placeholder"),
        );
    }

    fn check_titles(&mut self) {
        let story = self.story;
        self.require_count("titles", story.titles.len(), 2, 4);
        // People's names are drawn at random, and a GM may rename an open story's prize.
        let told = text::fill(&format!("{} {}", story.hook, story.truth), |name| {
            let thing = story.things.get(&name.to_lowercase());
            let lasting = thing.filter(|_| !self.file.is_open);
            Some(lasting.map(|thing| thing.name.clone()).unwrap_or_default())
        });
        let told_words = real_words(&told);
        for title in &story.titles {
            self.check_label("titles", title);
            let shares_word = real_words(title)
                .iter()
                .any(|word| told_words.contains(word));
            let fault = format!(
                "\"{title}\" shares no word of four letters or more with the hook or the truth"
            );
            self.require(shares_word, "titles", fault);
        }
    }
}

/// Returns those words of a text, in small letters, that say something of what it is about.
fn real_words(words: &str) -> Vec<String> {
    let all = words.split(|letter: char| !letter.is_alphabetic());
    all.map(str::to_lowercase)
        .filter(|word| word.len() > 3 && !EMPTY_WORDS.split_whitespace().contains(&word.as_str()))
        .collect()
}
