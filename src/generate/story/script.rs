//! Writes a story out in full for the rooms that it has been cast onto: its people, things, sides, facts
//! and clues.

use std::collections::BTreeMap;

use super::casting::Casting;
use super::placeholders::{CastName, Placeholders, choose_names};
use super::roles::Roles;
use crate::content::{Conduct, Content, Faculty, HEADS_OF_SIDES, Leader, StoryTemplate};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::stock::{encounters, treasure};
use crate::model::dungeon::{
    Clue, Dungeon, Fact, Id, Inhabitants, NameForm, Person, RoomNumber, Side, Story, StoryShape,
    Subject, Text, Thing,
};
use crate::util::text::{self, capitalised};

/// The party's job pays this many times their usual sum of gold.
const REWARD_MULTIPLE: u32 = 10;

/// Returns whether a party could follow the talk of a creature with this stat block.
pub fn can_be_overheard(content: &Content, stat_block: &str) -> bool {
    let Some(block) = content.bestiary.get(stat_block) else {
        return false;
    };
    let mut ways_to_be_understood = ["Common", "All", "telepathy"].iter();
    content.is_able(stat_block, &[Faculty::Speech])
        && ways_to_be_understood.any(|way| block.languages.contains(way))
}

/// Gives a dungeon its story, made from a `template` and the rooms that the `casting` chose for its
/// parts. It also writes the dungeon's hook and tagline, and the summary of its inhabitants.
///
/// Returns the values with which it filled the story's placeholders.
pub fn write_story<'a>(
    context: GeneratorContext<'a>,
    template: &'a StoryTemplate,
    casting: &Casting<'a>,
    roles: &Roles<'a>,
    dungeon: &mut Dungeon,
    rng: &mut StageRng,
) -> Placeholders {
    let party = context.party();
    let reward = treasure::gold(party, REWARD_MULTIPLE, rng);
    let fee = treasure::gold(party, 1, rng);
    let mut placeholders = Placeholders::new(casting, party);
    placeholders.set("reward", reward.to_string());
    placeholders.set("gold", fee.to_string());
    let names = choose_names(context, template, rng);
    let mut full_names = placeholders.clone();
    full_names.set_names(template, &names, NameForm::Full);
    placeholders.set_names(template, &names, NameForm::Short);
    let writer = StoryWriter {
        context,
        template,
        casting,
        roles,
        names,
        placeholders,
        full_names,
    };

    let leader = writer.leader(dungeon, rng);
    let band_names = context.lines(&context.faction.bands);
    let band_name = rng.any(band_names).cloned().unwrap_or_default();
    let mut story = Story {
        id: template.id.clone(),
        shape: template.shape,
        plot: template.plot.clone(),
        tone: template.tone,
        truth: writer.placeholders.fill(&template.truth),
        peace: writer.placeholders.fill(&template.peace),
        objective: template.objective().into(),
        job: template.job.clone(),
        people: writer.people(&leader, rng),
        things: writer.things(),
        facts: writer.facts(),
        clues: writer.clues(),
        reward,
        fee,
        // The set pieces, and an imported map's history, are there already.
        ..dungeon.story().clone()
    };
    writer.write_sides(&band_name, &mut story);
    writer.write_clock(&mut story);
    writer.write_endings(&mut story);
    writer.write_shape(&mut story);
    dungeon.tagline = writer.write_past(&mut story, rng).into();
    dungeon.hook = writer.full_names.fill(&template.hook);
    if let Some(step) = story.race.as_ref().and_then(|race| race.bonus_step) {
        let minutes = story.clock_minutes[step].0;
        let offer = format!(" The pay is doubled if it takes under {minutes} minutes.");
        dungeon.hook.push_str(&offer);
    }
    dungeon.inhabitants = Some(writer.inhabitants(&band_name, &story.people[0], &leader.title));
    dungeon.story = Some(story);
    writer.placeholders
}

/// Turns the parts of a story's template into those of one dungeon's story.
pub struct StoryWriter<'a, 'c> {
    pub context: GeneratorContext<'a>,
    pub template: &'a StoryTemplate,
    pub casting: &'c Casting<'a>,
    pub roles: &'c Roles<'a>,
    /// The name of each of the template's people and things, by id.
    names: BTreeMap<&'a str, CastName>,
    pub placeholders: Placeholders,
    /// The placeholders of a text that introduces people, and so names them in full.
    pub full_names: Placeholders,
}

impl StoryWriter<'_, '_> {
    /// Gives the story the history of its place, and returns the dungeon's tagline. A story that has a
    /// history of its own gets none of its theme's, which might contradict it.
    fn write_past(&self, story: &mut Story, rng: &mut StageRng) -> String {
        let options = self.context.options;
        let tagline = &self.template.tagline;
        if let Some(history) = &self.template.history {
            story.history = history.as_str().into();
            return capitalised(tagline);
        }
        if options.wishes.map {
            return format!("A place {tagline}");
        }
        let all_origins = self.context.theme.origins.iter();
        let origins = all_origins.filter(|origin| origin.tagline.suits(self.template.tone));
        let origin = rng.any(origins).expect("a theme has origins in each tone");
        // The origin's sentence speaks of "it" or "she", so what it explains goes first.
        story.history = format!("{}. {}", origin.tagline.text, origin.hook).into();
        format!("{}, {tagline}", origin.tagline.text)
    }

    /// Chooses the leader's stat block and title: the story's own if it has any, or else the faction's.
    fn leader(&self, dungeon: &Dungeon, rng: &mut StageRng) -> Leader {
        let context = self.context;
        if let Some(stat_block) = context.content.own_leader(self.template, context.options) {
            let role = &self.template.people[Person::LEADER].conduct.role;
            return Leader {
                stat_block: stat_block.clone(),
                title: self.placeholders.fill(role).to_string(),
            };
        }
        let goal = dungeon.room(dungeon.goal).expect("the goal is a room");
        let mut leader = encounters::leader(context, goal.bounds(), rng);
        // A ruin's story says what its guardian is, and the faction's title might say otherwise.
        if self.template.shape == StoryShape::Ruin {
            leader.title = "who guards the ruin".to_owned();
        }
        leader
    }

    /// Returns all the story's people: first the `leader`, then the rival, then the template's others,
    /// and last any lieutenants. Each has a stat block that is weaker than the leader's, if it can.
    fn people(&self, leader: &Leader, rng: &mut StageRng) -> Vec<Person> {
        let context = self.context;
        let leader_xp = encounters::xp(context.content, &leader.stat_block);
        let ceiling = encounters::ceiling_under(leader_xp, context.options);
        let mut people = Vec::new();
        for (id, part) in &self.template.people {
            let name = self.names[id.as_str()].clone();
            let mut person = self.person(id, name, self.casting.rooms[id.as_str()], &part.conduct);
            person.glimpse = part.glimpse.clone();
            if id == Person::LEADER {
                person.role = leader.title.as_str().into();
                person.stat_block = Some(leader.stat_block.clone());
            } else {
                person.stat_block =
                    encounters::block_for(context, &part.stat_blocks, ceiling).cloned();
            }
            people.push(person);
        }
        people.sort_by_key(|person| match person.id.as_str() {
            Person::LEADER => 0,
            Person::RIVAL => 1,
            _ => 2,
        });
        let lieutenants = self.lieutenants(&people, ceiling, rng);
        people.extend(lieutenants);
        people
    }

    /// Returns a person in a room, with the texts of their `conduct` filled in but no stat block yet.
    fn person(&self, id: &str, name: CastName, room: RoomNumber, conduct: &Conduct) -> Person {
        Person {
            id: id.to_owned(),
            name: name.full,
            short_name: name.short,
            room,
            role: self.placeholders.fill(&conduct.role),
            doing: self.placeholders.fill(&conduct.doing),
            wants: self.placeholders.fill(&conduct.wants),
            offers: self.placeholders.fill(&conduct.offers),
            needs: conduct.needs.clone(),
            gives: conduct.gives.clone(),
            mood: conduct.mood,
            alarm: self.placeholders.fill(&conduct.alarm),
            yields: self.placeholders.fill(&conduct.yields),
            ..Person::default()
        }
    }

    /// Returns a lieutenant for each room that was cast for one, each with a name that none of the `others`
    /// has and a situation of their own. Returns none if no stat block is worth less XP than `ceiling`.
    fn lieutenants(&self, others: &[Person], ceiling: u32, rng: &mut StageRng) -> Vec<Person> {
        let context = self.context;
        let conducts = self.shuffled_situations(rng);
        let mut names: Vec<&String> = context.lines(&context.faction.leader_names).collect();
        names.retain(|name| !others.iter().any(|other| name.contains(&other.short_name)));
        rng.shuffle(&mut names);

        let mut lieutenants = Vec::new();
        let Some(stat_block) = encounters::lieutenant(context, ceiling) else {
            return lieutenants;
        };
        for (&room, name, conduct) in itertools::izip!(&self.casting.lieutenants, names, conducts) {
            let id = format!("lieutenant-{}", lieutenants.len() + 1);
            let mut lieutenant = self.person(&id, CastName::always(name), room, conduct);
            lieutenant.stat_block = Some(stat_block.clone());
            lieutenants.push(lieutenant);
        }
        lieutenants
    }

    /// Returns what a lieutenant might be doing and wanting, for each situation in the story's tone. They
    /// are in a random order, except that the plot's own come before those that suit any plot.
    fn shuffled_situations(&self, rng: &mut StageRng) -> Vec<&Conduct> {
        let content = self.context.content;
        let for_this_plot = &content.plots[&self.template.plot].situations;
        let mut conducts = Vec::new();
        for situations in [for_this_plot, &*content.situations] {
            let in_tone = situations
                .iter()
                .filter(|situation| situation.tone == self.template.tone);
            let mut batch: Vec<&Conduct> = in_tone.map(|situation| &situation.conduct).collect();
            batch.retain(|conduct| self.has_parts_named_in(conduct));
            rng.shuffle(&mut batch);
            conducts.extend(batch);
        }
        conducts
    }

    /// Returns the summary of who lives in the dungeon.
    fn inhabitants(&self, band_name: &str, leader: &Person, title: &str) -> Inhabitants {
        let mut facts = self.template.facts.iter();
        let weakness = facts.find(|fact| fact.kind.is_against_leader());
        let weakness = weakness.expect("every story has a weakness or a ground");
        Inhabitants {
            faction: self.context.faction.name.clone(),
            band: Text::naming(Subject::Side(0), NameForm::Full, band_name),
            leader: Text::naming(
                Subject::Person(Person::LEADER.into()),
                NameForm::Full,
                &leader.name,
            ),
            title: title.to_owned(),
            want: leader.wants.clone(),
            weakness: self.placeholders.fill(&weakness.text),
        }
    }

    /// Returns the story's things, each in its room but not yet on a square.
    fn things(&self) -> Vec<Thing> {
        let mut things = Vec::new();
        for (id, thing) in &self.template.things {
            things.push(Thing {
                id: id.clone(),
                serial: Id::NONE,
                name: self.names[id.as_str()].short.clone(),
                room: self.casting.rooms[id.as_str()],
                glimpse: thing.glimpse.clone(),
                text: self.placeholders.fill(&thing.text),
                keeper: thing.keeper.clone(),
                at: None,
            });
        }
        things
    }

    /// Gives the story its sides, and tells each person who heads one which it is. The first is the
    /// leader's, which is called `band_name`. A ruin has none, and nor has a head without a room.
    fn write_sides(&self, band_name: &str, story: &mut Story) {
        if self.template.shape == StoryShape::Ruin {
            return;
        }
        for head in HEADS_OF_SIDES {
            let rooms = self.rooms_of_side(head);
            if rooms.is_empty() {
                return;
            }
            for person in story.people.iter_mut().filter(|person| person.id == head) {
                person.side = Some(story.sides.len());
            }
            let name = if head == Person::LEADER {
                capitalised(band_name).into()
            } else {
                let side = &self.template.people[head].side;
                self.placeholders.fill(side).capitalised()
            };
            let look = self.template.people[head].followers_look.clone();
            story.sides.push(Side { name, rooms, look });
        }
    }

    /// Returns the facts that the party can learn.
    fn facts(&self) -> Vec<Fact> {
        let mut facts = Vec::new();
        for cast in &self.casting.facts {
            let fact = cast.template;
            let text = if fact.kind.is_against_leader() {
                format!("{{Leader}} {}.", fact.text)
            } else {
                fact.text.clone()
            };
            facts.push(Fact {
                id: fact.id().to_owned(),
                kind: <&str>::from(fact.kind).to_owned(),
                text: self.placeholders.fill(&text),
                rule: self.placeholders.fill(&fact.rule),
                teaches: self.lesson(cast),
            });
        }
        facts
    }

    /// Returns the clues to all the story's facts, each in the room that was cast for it.
    fn clues(&self) -> Vec<Clue> {
        let placeholders = self
            .placeholders
            .with_room_names(self.template, self.casting);
        let mut clues = Vec::new();
        for fact in &self.casting.facts {
            for clue in &fact.clues {
                clues.push(Clue {
                    serial: Id::NONE,
                    fact: fact.template.id().to_owned(),
                    room: clue.room,
                    medium: clue.template.medium,
                    text: placeholders.fill(&clue.template.text),
                    glimpse: clue.template.glimpse.clone(),
                    by: clue.template.by.clone(),
                });
            }
        }
        clues
    }

    /// Returns whether the story has every person and thing that a lieutenant's trouble names.
    fn has_parts_named_in(&self, conduct: &Conduct) -> bool {
        let Conduct {
            role,
            doing,
            wants,
            offers,
            alarm,
            yields,
            ..
        } = conduct;
        let mut has_all = true;
        for words in [role, doing, wants, offers, alarm, yields] {
            text::fill(words, |placeholder| {
                has_all &= self
                    .template
                    .has_part(&placeholder.trim_end_matches(".room").to_lowercase());
                None
            });
        }
        has_all
    }
}
