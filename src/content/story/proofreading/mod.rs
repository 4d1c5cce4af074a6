//! Reads every story as a strict editor would, and lists all that its writer must mend.
//!
//! `STORIES=goblins,rescue` in the environment limits it to the files with those names.

mod cast;
mod deeds;
mod facts;
mod words;

use std::collections::BTreeSet;

use itertools::Itertools;
use strum::VariantArray;

use super::{Harm, StoryTemplate};
use crate::content::Content;
use crate::generate::checks::soundness;
use crate::generate::{DungeonRequest, generate};
use crate::model::dungeon::{Layout, Person, StatBlock, StoryShape, Tone};
use crate::model::effect::Condition;
use crate::testing::{CONTENT, themes};

/// The most stories, as a percentage of all, that may have one shape.
const MOST_PERCENT_IN_ONE_SHAPE: usize = 30;
/// The fewest shapes among the stories of one faction.
const FEWEST_SHAPES_IN_FACTION: usize = 3;

/// One file of stories.
struct StoryFile<'a> {
    /// The id of its faction, or of its plot if the stories are open.
    name: &'a str,
    is_open: bool,
    stories: &'a [StoryTemplate],
}

/// The reading of one story, and the faults that it has found so far.
struct Proofreader<'a> {
    content: &'a Content,
    file: &'a StoryFile<'a>,
    story: &'a StoryTemplate,
    faults: Vec<String>,
}

impl Proofreader<'_> {
    /// Notes a fault in some `field` of the story, unless `is_right`.
    fn require(&mut self, is_right: bool, field: &str, fault: impl AsRef<str>) {
        if !is_right {
            self.note(field, fault);
        }
    }

    /// Notes a fault in some `field` of the story.
    fn note(&mut self, field: &str, fault: impl AsRef<str>) {
        let line = format!("{}: {field}: {}", self.story.id, fault.as_ref());
        self.faults.push(line);
    }

    /// Notes a fault unless a `field` has from `least` to `most` entries.
    fn require_count(&mut self, field: &str, count: usize, least: usize, most: usize) {
        let fault = format!("there are {count}, and there must be {least} to {most}");
        self.require((least..=most).contains(&count), field, fault);
    }
}

/// Returns the files of stories that the environment's `STORIES` names, or else all of them.
fn chosen_files(content: &Content) -> Vec<StoryFile<'_>> {
    let wanted = std::env::var("STORIES").unwrap_or_default();
    let mut files = Vec::new();
    for (is_open, folder) in [(false, &content.stories), (true, &content.open_stories)] {
        for (name, stories) in folder {
            if wanted.is_empty() || wanted.split(',').contains(&name.as_str()) {
                let stories = &stories.all;
                files.push(StoryFile {
                    name,
                    is_open,
                    stories,
                });
            }
        }
    }
    assert!(!files.is_empty(), "no file of stories is called {wanted}");
    files
}

/// Returns every fault of one story.
fn faults_of_story(content: &Content, file: &StoryFile, story: &StoryTemplate) -> Vec<String> {
    let mut reader = Proofreader {
        content,
        file,
        story,
        faults: Vec::new(),
    };
    reader.check_cast();
    reader.check_facts();
    reader.check_deeds();
    reader.check_words();
    reader.faults
}

/// Returns the faults of a file as a whole.
fn faults_of_file(file: &StoryFile) -> Vec<String> {
    let name = file.name;
    let mut faults = Vec::new();
    let same_options = file
        .stories
        .iter()
        .duplicates_by(|story| (&story.plot, story.tone, story.shape));
    for story in same_options {
        faults.push(format!(
            "{}: another story in {name} has its plot, tone and shape, so no command could ask for it",
            story.id
        ));
    }
    let is_of_ruins = name == Content::NO_FACTION;
    for &tone in Tone::VARIANTS {
        let mut in_tone = file.stories.iter().filter(|story| story.tone == tone);
        if !is_of_ruins && !in_tone.any(|story| story.shape != StoryShape::Ruin) {
            faults.push(format!(
                "{name}: it needs a {tone} story that is not a ruin"
            ));
        }
    }
    let shapes = file.stories.iter().map(|story| story.shape).unique();
    let is_exempt = file.is_open || is_of_ruins;
    if !is_exempt && shapes.count() < FEWEST_SHAPES_IN_FACTION {
        faults.push(format!(
            "{name}: its stories need {FEWEST_SHAPES_IN_FACTION} different shapes"
        ));
    }
    faults
}

/// Returns the rules that a story's dungeons break, when it is cast in a tiny, a usual and a large
/// one. `turn` chooses their themes and layouts, so that the stories share the work of trying all.
fn faults_when_cast(file: &StoryFile, story: &StoryTemplate, turn: usize) -> Vec<String> {
    let faction = match (file.is_open, story.shape) {
        (false, _) => file.name,
        (true, StoryShape::Ruin) => Content::NO_FACTION,
        (true, _) => "bandits",
    };
    let [lowest, highest] = CONTENT.factions[faction].levels;
    let themes = themes();
    let mut faults = Vec::new();
    for (index, rooms) in [3, 12, 26].into_iter().enumerate() {
        let mut request = DungeonRequest {
            seed: Some(format!("{}-{rooms}", story.id)),
            rooms: Some(rooms),
            theme: Some(themes[(turn + index) % themes.len()].clone()),
            layout: Some(Layout::VARIANTS[(turn + index) % Layout::VARIANTS.len()].to_string()),
            faction: Some(faction.to_owned()),
            plot: Some(story.plot.clone()),
            tone: Some(story.tone),
            shape: Some(story.shape),
            leader: file.is_open.then(|| "Vex".to_owned()),
            objective: file.is_open.then(|| "Quill".to_owned()),
            ..DungeonRequest::default()
        };
        // A story that brings its own leader is told only at the levels that the leader suits.
        let mut recipes = Vec::new();
        for level in lowest..=highest {
            request.party_level = Some(level.into());
            recipes.extend(request.resolve(&CONTENT));
        }
        recipes.retain(|recipe| recipe.options.story.as_ref() == Some(&story.id));
        let Some(recipe) = recipes.get(index * recipes.len().saturating_sub(1) / 2) else {
            return vec![format!("{}: no party of four is ever told it", story.id)];
        };
        let dungeon = generate(&CONTENT, recipe);
        if let Err(rule) = soundness::check(&dungeon).and(soundness::check_story(&dungeon)) {
            let command = crate::output::key::command(&dungeon);
            faults.push(format!("{}: breaks \"{rule}\" in {command}", story.id));
        }
    }
    faults
}

#[track_caller]
fn assert_no_faults(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

#[test]
fn stories_are_well_written() {
    let mut faults = Vec::new();
    let mut ids = BTreeSet::new();
    for file in chosen_files(&CONTENT) {
        faults.extend(faults_of_file(&file));
        for story in file.stories {
            if !ids.insert(&story.id) {
                faults.push(format!("{}: another story has this id", story.id));
            }
            faults.extend(faults_of_story(&CONTENT, &file, story));
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn stories_can_be_cast_at_any_size() {
    let mut faults = Vec::new();
    for file in chosen_files(&CONTENT) {
        for (index, story) in file.stories.iter().enumerate() {
            faults.extend(faults_when_cast(&file, story, file.name.len() + index));
        }
    }
    assert_no_faults(&faults);
}

/// Returns whether a creature is immune to something that a weakness would do to it.
fn is_immune(block: &StatBlock, harm: Harm) -> bool {
    match harm {
        Harm::Damage(kind) => block.damage_taken(10, kind) == 0,
        Harm::Condition(condition, _) => block.is_immune_to(condition),
        Harm::Prone => block.is_immune_to(Condition::Prone),
        Harm::Collapse(_) => false,
    }
}

#[test]
fn a_weakness_works_on_each_leader_that_its_faction_may_give_it() {
    let mut faults = Vec::new();
    for (faction, stories) in &CONTENT.stories {
        for story in &stories.all {
            let mut leaders = Vec::from_iter(&story.people[Person::LEADER].stat_blocks);
            if leaders.is_empty() {
                let of_faction = &CONTENT.factions[faction].leaders;
                leaders.extend(of_faction.iter().map(|leader| &leader.stat_block));
            }
            let harms = story.facts.iter().flat_map(|fact| &fact.does);
            for (&harm, &leader) in itertools::iproduct!(harms, &leaders) {
                if is_immune(&CONTENT.bestiary[leader], harm) {
                    faults.push(format!("{}: {leader} is immune to {harm:?}", story.id));
                }
            }
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn no_shape_crowds_out_the_others() {
    let files = CONTENT
        .stories
        .values()
        .chain(CONTENT.open_stories.values());
    let stories: Vec<&StoryTemplate> = files.flat_map(|file| &file.all).collect();
    for &shape in StoryShape::VARIANTS {
        let count = stories.iter().filter(|story| story.shape == shape).count();
        assert!(count > 0, "there is no {shape}");
        let is_few_enough = 100 * count <= MOST_PERCENT_IN_ONE_SHAPE * stories.len();
        assert!(is_few_enough, "{count} stories are a {shape}");
    }
}

#[test]
fn a_writers_slips_are_named() {
    let sound = include_str!("../../../../assets/stories/goblins.toml");
    let slips = [
        (
            "\"holds tool\"",
            "\"holds spoon\"",
            "there is no thing or person called spoon",
        ),
        (
            "{rival.room}",
            "{cook.room}",
            "unknown placeholder {cook.room}",
        ),
        (
            "titles = [",
            "titles = [\"Zzyzx\", ",
            "\"Zzyzx\" shares no word",
        ),
        (
            "needs = []\npaid",
            "needs = [\"holds prize\"]\npaid",
            "the last must be the loss",
        ),
        (
            "needs = [\"holds tool\"",
            "needs = [\"overcame leader\"",
            "cannot be done before",
        ),
    ];
    for (right, wrong, expected) in slips {
        let slipped = sound.replace(right, wrong);
        let read: super::StoryTemplates =
            crate::content::assets::read_toml(slipped.as_bytes()).unwrap();
        let file = StoryFile {
            name: "goblins",
            is_open: false,
            stories: &read.all,
        };
        let faults = faults_of_story(&CONTENT, &file, &read.all[0]).join("\n");
        assert!(faults.contains(expected), "{expected}: {faults}");
    }
}
