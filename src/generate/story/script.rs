//! Writes a story out for the rooms that it has been cast onto: names, figures and room numbers.

use std::collections::BTreeMap;

use super::casting::Casting;
use super::roles::{Allegiance, Roles};
use crate::content::{Conduct, StoryTemplate};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::stock::{encounters, treasure};
use crate::model::dungeon::{
    Clue, Dungeon, Fact, Id, Inhabitants, Person, RoomNumber, Side, Story, Thing,
};
use crate::util::text::{self, capitalised};

/// The job pays so many times the usual sum.
const REWARD: u32 = 10;

struct Script<'a> {
    context: GeneratorContext<'a>,
    /// The value of each placeholder.
    words: BTreeMap<String, String>,
}

impl Script<'_> {
    fn fill(&self, template: &str) -> String {
        text::fill_sentences(template, |name| {
            self.words
                .get(name)
                .cloned()
                .or_else(|| self.context.party().tier().figure(name))
        })
    }

    fn all(&self, templates: &[String]) -> Vec<String> {
        templates
            .iter()
            .map(|template| self.fill(template))
            .collect()
    }

    fn name(&mut self, id: &str, name: &str) {
        self.words.extend([
            (id.to_owned(), name.to_owned()),
            (capitalised(id), capitalised(name)),
        ]);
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
            .map(|(id, room)| (format!("{id}.room"), format!("room {room}")))
            .collect(),
    };
    for (name, multiple) in [("reward", REWARD), ("gold", 1)] {
        script.words.insert(
            name.into(),
            format!("{} gp", treasure::gold(context.party(), multiple, rng)),
        );
    }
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
    names
        .iter()
        .for_each(|(id, [full, _])| script.name(id, full));
    dungeon.hook = script.fill(&story_template.hook);
    names
        .iter()
        .for_each(|(id, [_, short])| script.name(id, short));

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
            (person.role, person.stat_block) =
                (leader.title.clone(), Some(leader.stat_block.clone()));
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
    let story = Story {
        plot: story_template.plot.clone(),
        tone: story_template.tone,
        // An imported map brings its own.
        history: if wishes.map {
            dungeon.story().history.clone()
        } else {
            origin.hook.clone()
        },
        truth: script.fill(&story_template.truth),
        peace: script.fill(&story_template.peace),
        objective: Person::PRIZE.into(),
        things: things(&script, story_template, casting),
        sides: vec![
            Side {
                name: capitalised(&band),
                rooms: held(Allegiance::Leaders),
            },
            Side {
                name: capitalised(&script.fill(&story_template.people[Person::RIVAL].side)),
                rooms: held(Allegiance::Rivals),
            },
        ],
        facts: facts(&script, story_template, casting),
        clues: clues(&script, story_template, casting),
        clock: script.all(&story_template.clock),
        endings: script.all(&story_template.endings),
        people,
    };
    dungeon.tagline = if wishes.map {
        format!("A place {}", story_template.tagline)
    } else {
        format!("{}, {}", origin.tagline.text, story_template.tagline)
    };
    dungeon.inhabitants = Some(Inhabitants {
        faction: context.faction.name.clone(),
        band,
        leader: story.people[0].name.clone(),
        title: leader.title.clone(),
        want: story.people[0].wants.clone(),
        weakness: script.fill(&story_template.facts[0].text),
    });
    dungeon.story = Some(story);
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
        name: script.words[id].clone(),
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

/// Those who live there know rooms by their names, which are settled after the story is.
pub fn name_rooms_in_clues(dungeon: &mut Dungeon) {
    let mut story = dungeon.story().clone();
    for clue in &mut story.clues {
        clue.text = text::fill(&clue.text, |number| {
            Some(format!(
                "the {} ({number})",
                dungeon.room(number.parse().ok()?)?.name
            ))
        });
    }
    dungeon.story = Some(story);
}

/// A room that a clue names is left as `{3}`.
fn clues(script: &Script, story_template: &StoryTemplate, casting: &Casting) -> Vec<Clue> {
    let by_name = |word: &str| {
        Some(format!(
            "{{{}}}",
            casting.rooms.get(word.strip_suffix(".room")?)?
        ))
    };
    let mut clues = Vec::new();
    for (fact, rooms) in story_template.facts.iter().zip(&casting.clues) {
        clues.extend(fact.clues.iter().zip(rooms).map(|(clue, &room)| Clue {
            serial: Id::NONE,
            fact: fact.kind.clone(),
            room,
            medium: clue.medium,
            text: script.fill(&text::fill(&clue.text, by_name)),
            glimpse: clue.glimpse.clone(),
            by: clue.by.clone(),
        }));
    }
    clues
}
