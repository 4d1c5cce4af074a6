//! Writes a story out for the rooms that it has been cast onto: names, figures and room numbers.

use std::collections::BTreeMap;

use super::casting::Casting;
use super::roles::{Allegiance, Roles};
use crate::content::{Conduct, StoryTemplate};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::stock::{encounters, treasure};
use crate::model::dungeon::{
    Clue, Dungeon, Fact, Id, Inhabitants, NameForm, Person, RoomNumber, Side, Story, Subject, Text,
    Thing,
};
use crate::model::english;
use crate::util::text::capitalised;

/// The job pays so many times the usual sum.
const REWARD: u32 = 10;

/// Fills the placeholders of a story's template.
struct Script<'a> {
    context: GeneratorContext<'a>,
    /// The value of each placeholder, but for the figures that go by the party's level.
    words: BTreeMap<String, Text>,
}

impl Script<'_> {
    fn fill(&self, template: &str) -> Text {
        Text::fill_sentences(template, |placeholder| match self.words.get(placeholder) {
            Some(value) => Some(value.clone()),
            None => self
                .context
                .party()
                .tier()
                .figure(placeholder)
                .map(Text::from),
        })
    }

    fn fill_all(&self, templates: &[String]) -> Vec<Text> {
        templates
            .iter()
            .map(|template| self.fill(template))
            .collect()
    }

    /// Makes `{leader}` and `{Leader}`, or another id's placeholders, stand for a name.
    fn set_name(&mut self, subject: Subject, id: &str, form: NameForm, name: &str) {
        let name = Text::naming(subject, form, name);
        self.words.insert(capitalised(id), name.capitalised());
        self.words.insert(id.to_owned(), name);
    }

    fn person(
        &self,
        id: &str,
        [name, short_name]: [String; 2],
        room: RoomNumber,
        conduct: &Conduct,
    ) -> Person {
        let [role, doing, wants, offers, alarm, yields] = [
            &conduct.role,
            &conduct.doing,
            &conduct.wants,
            &conduct.offers,
            &conduct.alarm,
            &conduct.yields,
        ]
        .map(|text| self.fill(text));
        Person {
            id: id.to_owned(),
            name,
            short_name,
            room,
            role,
            doing,
            wants,
            offers,
            alarm,
            yields,
            ..Person::default()
        }
    }
}

pub fn write(
    context: GeneratorContext,
    story_template: &StoryTemplate,
    casting: &Casting,
    roles: &Roles,
    dungeon: &mut Dungeon,
    rng: &mut StageRng,
) {
    let mut script = Script {
        context,
        words: casting
            .rooms
            .iter()
            .map(|(id, room)| (format!("{id}.room"), format!("room {room}").into()))
            .collect(),
    };
    let reward = treasure::gold(context.party(), REWARD, rng);
    let gold = treasure::gold(context.party(), 1, rng);
    script
        .words
        .insert("reward".into(), reward.to_string().into());
    script.words.insert("gold".into(), gold.to_string().into());
    let mut names: BTreeMap<&str, [String; 2]> = story_template
        .people
        .iter()
        .map(|(id, who)| (id.as_str(), rng.pick(&who.names).clone()))
        .collect();
    names.extend(
        story_template
            .things
            .iter()
            .map(|(id, thing)| (id.as_str(), [thing.name.clone(), thing.name.clone()])),
    );
    let wishes = &context.options.wishes;
    for (id, wished) in [
        (Person::LEADER, &wishes.leader),
        (Person::PRIZE, &wishes.objective),
    ] {
        names.extend(wished.iter().map(|name| (id, [name.clone(), name.clone()])));
    }
    // The job gives names in full, and every other text gives them in short.
    for (id, [full, _]) in &names {
        script.set_name(subject_of(story_template, id), id, NameForm::Full, full);
    }
    dungeon.hook = script.fill(&story_template.hook);
    for (id, [_, short]) in &names {
        script.set_name(subject_of(story_template, id), id, NameForm::Short, short);
    }

    let leader = encounters::leader(
        context,
        dungeon
            .room(dungeon.goal)
            .expect("the goal is a room")
            .bounds(),
        rng,
    );
    let ceiling = encounters::ceiling_under(
        encounters::xp(context.content, &leader.stat_block),
        context.options,
    );
    let mut people = Vec::new();
    for (id, who) in &story_template.people {
        let mut person = script.person(
            id,
            names[id.as_str()].clone(),
            casting.rooms[id.as_str()],
            &who.conduct,
        );
        person.glimpse = who.glimpse.clone();
        let weakest = who
            .stat_blocks
            .iter()
            .find(|name| context.content.ban.allows(name));
        person.stat_block = encounters::strongest_under(context, &who.stat_blocks, ceiling)
            .or(weakest)
            .cloned();
        if id == Person::LEADER {
            person.role = leader.title.as_str().into();
            person.stat_block = Some(leader.stat_block.clone());
        }
        people.push(person);
    }
    people.sort_by_key(|person| (person.id != Person::LEADER, person.id != Person::RIVAL));
    add_lieutenants(&script, story_template, casting, ceiling, &mut people, rng);

    let origins = context
        .theme
        .origins
        .iter()
        .filter(|origin| origin.tagline.suits(story_template.tone));
    let origin = rng.any(origins).expect("a theme has origins in each tone");
    let band = rng
        .any(context.lines(&context.faction.bands))
        .cloned()
        .unwrap_or_default();
    let held = |band: Allegiance| {
        (1..)
            .zip(&roles.all)
            .filter(|(_, role)| role.fight.is_some_and(|fight| fight.0 == band))
            .map(|(room, _)| room)
            .collect()
    };
    let clock = script.fill_all(&story_template.clock);
    let story = Story {
        plot: story_template.plot.clone(),
        tone: story_template.tone,
        // An imported map brings its own.
        history: if wishes.map {
            dungeon.story().history.clone()
        } else {
            origin.hook.as_str().into()
        },
        truth: script.fill(&story_template.truth),
        peace: script.fill(&story_template.peace),
        objective: Person::PRIZE.into(),
        things: things(&script, story_template, casting),
        sides: vec![
            Side {
                name: capitalised(&band).into(),
                rooms: held(Allegiance::Leaders),
            },
            Side {
                name: script
                    .fill(&story_template.people[Person::RIVAL].side)
                    .capitalised(),
                rooms: held(Allegiance::Rivals),
            },
        ],
        facts: facts(&script, story_template, casting),
        clues: clues(&script, story_template, casting),
        clock_minutes: english::clock::read_times(&clock),
        clock,
        reward,
        endings: script.fill_all(&story_template.endings),
        people,
    };
    dungeon.tagline = if wishes.map {
        format!("A place {}", story_template.tagline).into()
    } else {
        format!("{}, {}", origin.tagline.text, story_template.tagline).into()
    };
    dungeon.inhabitants = Some(Inhabitants {
        faction: context.faction.name.clone(),
        band: Text::naming(Subject::Side(0), NameForm::Full, &band),
        leader: Text::naming(
            Subject::Person(Person::LEADER.into()),
            NameForm::Full,
            &story.people[0].name,
        ),
        title: leader.title.clone(),
        want: story.people[0].wants.clone(),
        weakness: script.fill(&story_template.facts[0].text),
    });
    dungeon.story = Some(story);
}

fn subject_of(story_template: &StoryTemplate, id: &str) -> Subject {
    if story_template.people.contains_key(id) {
        Subject::Person(id.to_owned())
    } else {
        Subject::Thing(id.to_owned())
    }
}

/// The plot's own situations come first.
fn add_lieutenants(
    script: &Script,
    story_template: &StoryTemplate,
    casting: &Casting,
    ceiling: u32,
    people: &mut Vec<Person>,
    rng: &mut StageRng,
) {
    let context = script.context;
    let mut situations = Vec::new();
    for source in [
        &context.content.plots[&story_template.plot].situations,
        &*context.content.situations,
    ] {
        let mut suited: Vec<_> = source
            .iter()
            .filter(|situation| situation.tone == story_template.tone)
            .collect();
        rng.shuffle(&mut suited);
        situations.extend(suited);
    }
    let is_unused = |name: &&String| {
        people
            .iter()
            .all(|person| !name.contains(&person.short_name))
    };
    let mut names: Vec<&String> = context
        .lines(&context.faction.leader_names)
        .filter(is_unused)
        .collect();
    rng.shuffle(&mut names);
    let Some(stat_block) = encounters::lieutenant(context, ceiling) else {
        return;
    };
    for (nth, ((&room, name), situation)) in
        (1..).zip(casting.lieutenants.iter().zip(names).zip(situations))
    {
        let person = script.person(
            &format!("lieutenant-{nth}"),
            [name.clone(), name.clone()],
            room,
            &situation.conduct,
        );
        people.push(Person {
            stat_block: Some(stat_block.clone()),
            ..person
        });
    }
}

fn things(script: &Script, story_template: &StoryTemplate, casting: &Casting) -> Vec<Thing> {
    let things = story_template.things.iter().map(|(id, thing)| Thing {
        id: id.clone(),
        serial: Id::NONE,
        name: script.words[id].to_string(),
        room: casting.rooms[id.as_str()],
        glimpse: thing.glimpse.clone(),
        text: script.fill(&thing.text),
        at: None,
    });
    things.collect()
}

fn facts(script: &Script, story_template: &StoryTemplate, casting: &Casting) -> Vec<Fact> {
    let facts = story_template
        .facts
        .iter()
        .take(casting.clues.len())
        .map(|fact| {
            let text = if fact.kind == Fact::WEAKNESS {
                format!("{{Leader}} {}.", fact.text)
            } else {
                fact.text.clone()
            };
            Fact {
                id: fact.kind.clone(),
                kind: fact.kind.clone(),
                text: script.fill(&text),
                rule: script.fill(&fact.rule),
            }
        });
    facts.collect()
}

fn clues(script: &Script, story_template: &StoryTemplate, casting: &Casting) -> Vec<Clue> {
    // Those who live there know a room by its name, where the GM's own texts give its number.
    let mut words = script.words.clone();
    for (id, &room) in &casting.rooms {
        words.insert(format!("{id}.room"), room_by_name(room));
    }
    let script = Script { words, ..*script };

    let mut clues = Vec::new();
    for (fact, rooms) in story_template.facts.iter().zip(&casting.clues) {
        for (clue, &room) in fact.clues.iter().zip(rooms) {
            clues.push(Clue {
                serial: Id::NONE,
                fact: fact.kind.clone(),
                room,
                medium: clue.medium,
                text: script.fill(&clue.text),
                glimpse: clue.glimpse.clone(),
                by: clue.by.clone(),
            });
        }
    }
    clues
}

/// Returns words such as "the Mead Hall (4)". Rooms are named after the story is cast, so "room"
/// holds the name's place until [`Dungeon::update_names`] is called.
fn room_by_name(room: RoomNumber) -> Text {
    let mut words = Text::from("the ");
    words.push(&Text::naming(Subject::Room(room), NameForm::Full, "room"));
    words.push_str(&format!(" ({room})"));
    words
}
