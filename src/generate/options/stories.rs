//! Chooses a new dungeon's story, and refuses a request that no story fits.

use itertools::Itertools;

use super::choice::Chooser;
use super::factions::FactionWithId;
use super::request::BadRequest;
use super::wishes;
use crate::content::{Content, Faculty, StoryTemplate};
use crate::generate::context::rng::StageRng;
use crate::generate::stock::encounters;
use crate::model::dungeon::{Options, Person, StoryShape};
use crate::util::text;

/// How often a dungeon gets a story written for its faction, when an open one would do as well.
const PERCENT_OF_OWN_STORIES: u32 = 65;
/// A new story avoids the shapes of this many of the group's latest dungeons, and the plots of this many.
pub const LATEST_SHAPES: usize = 5;
const LATEST_PLOTS: usize = 2;

/// How tired a group would be of a story. Each field counts for more than all of those below it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Staleness {
    times_told: usize,
    /// This is highest for the shape of the latest dungeon, and 0 for one that was not had lately.
    recency_of_shape: usize,
    has_latest_plot: bool,
}

impl<'a> Chooser<'a> {
    /// Keeps those `candidates` of which some story can be told that fits the request. If none is left,
    /// the error says what would work.
    pub(super) fn keep_factions_with_a_story(
        &self,
        candidates: &mut Vec<FactionWithId<'a>>,
        plot: Option<&str>,
        options: &Options,
    ) -> Result<(), BadRequest> {
        if options.is_single_room() {
            return Ok(());
        }
        let all = candidates.clone();
        let shape = self.request.shape;
        candidates.retain(|&(id, _)| {
            let is_deserted = id == Content::NO_FACTION;
            match shape {
                Some(shape) if is_deserted != (shape == StoryShape::Ruin) => false,
                // Every plot has an open story in each tone, for any faction that has people.
                None if !is_deserted => true,
                _ => {
                    !self.open_stories(id, plot, options).is_empty()
                        || !self.own_stories(id, plot, options).is_empty()
                }
            }
        });
        if candidates.is_empty() {
            return Err(BadRequest(self.explain_lack_of_story(&all, plot, options)));
        }
        Ok(())
    }

    /// Tells the user why no story of these `factions` fits the request, and what would work instead.
    fn explain_lack_of_story(
        &self,
        factions: &[FactionWithId],
        plot: Option<&str>,
        options: &Options,
    ) -> String {
        let has_no_faction = factions.iter().any(|(id, _)| *id == Content::NO_FACTION);
        let shape = self.request.shape.unwrap_or(StoryShape::Ruin);
        let is_ruin = shape == StoryShape::Ruin;
        if is_ruin && !has_no_faction {
            return if self.request.faction.is_some() {
                "Nobody lives in a ruin, so it has no faction. Leave out faction, or choose another shape."
            } else {
                "A ruin needs guardians that you have left out. Leave out less, or choose another shape."
            }
            .to_owned();
        }
        if !is_ruin && has_no_faction && factions.len() == 1 {
            return format!(
                "A {shape} needs inhabitants, and faction:none is always a ruin. Leave out faction or shape."
            );
        }

        let mut stories = Vec::new();
        for (id, _) in factions {
            let options = with_faction(options, id);
            stories.extend(self.content.faction_stories(&options));
            stories.extend(self.content.open_stories_for(&options));
        }
        stories.retain(|story| story.shape == shape);
        if stories.is_empty() {
            return format!(
                "No {shape} fits those options. Choose another shape, or leave out faction, leader, monster and objective."
            );
        }
        let tone = self.request.tone;
        let in_tone = stories
            .iter()
            .filter(|story| tone.is_none_or(|tone| story.tone == tone));
        let plots: Vec<&String> = in_tone.map(|story| &story.plot).sorted().dedup().collect();
        let kind = tone.map_or(shape.to_string(), |tone| format!("{tone} {shape}"));
        match plot {
            Some(plot) if !plots.is_empty() => {
                let plots = text::listed(plots, "or");
                format!(
                    "No {kind} with plot:{plot} fits those options. Leave out plot, or make it {plots}."
                )
            }
            _ => format!("No {kind} fits those options. Leave out tone, or choose another shape."),
        }
    }

    /// Returns the stories that could be told of the faction of `options`: its own, and the open ones.
    fn possible_stories(
        &self,
        plot: Option<&str>,
        options: &Options,
    ) -> [Vec<&'a StoryTemplate>; 2] {
        let own = self.own_stories(&options.faction, plot, options);
        let mut open = self.open_stories(&options.faction, plot, options);
        // A plot, a tone and a shape must name one story, so that a dungeon can be made again.
        open.retain(|story| !own.iter().any(|own| has_same_options(own, story)));
        if !self.can_leader_speak(options) {
            keep_stories_for_a_beast(&mut open, own.is_empty());
        }
        if !own.is_empty() {
            open.retain(|story| self.content.ban.allows_story(story));
        }
        [own, open]
    }

    /// Picks the story for a dungeon whose faction has been chosen: one that the group has had least,
    /// and more often one written for the faction than an open one.
    pub(super) fn choose_story(&self, plot: Option<&str>, options: &Options) -> &'a StoryTemplate {
        let [own, open] = self.possible_stories(plot, options);
        let all = own.iter().chain(&open);
        let freshest = all.min_set_by_key(|story| self.staleness(story, options));
        let is_own = |story: &&StoryTemplate| own.iter().any(|own| own.id == story.id);
        let (own, open): (Vec<&StoryTemplate>, Vec<&StoryTemplate>) =
            freshest.into_iter().copied().partition(is_own);
        let rng = &mut StageRng::new(self.seed, "plot", 0, 0);
        let prefers_own = rng.percent(PERCENT_OF_OWN_STORIES);
        let pool = if open.is_empty() || (prefers_own && !own.is_empty()) {
            own
        } else {
            open
        };
        rng.any(pool)
            .expect("the faction was chosen for having a story")
    }

    /// Returns how often the group has had a faction's freshest story, and how lately its shape.
    pub(super) fn staleness_of_faction(
        &self,
        faction_id: &str,
        plot: Option<&str>,
        options: &Options,
    ) -> Option<(usize, usize)> {
        if self.request.had.is_empty() || options.is_single_room() {
            return None;
        }
        let options = with_faction(options, faction_id);
        let stories = self.possible_stories(plot, &options).concat();
        let freshest = stories
            .iter()
            .map(|story| self.staleness(story, &options))
            .min()?;
        Some((freshest.times_told, freshest.recency_of_shape))
    }

    /// Returns the stories written for a faction that fit the request.
    pub(super) fn own_stories(
        &self,
        faction_id: &str,
        plot: Option<&str>,
        options: &Options,
    ) -> Vec<&'a StoryTemplate> {
        let mut stories = self
            .content
            .faction_stories(&with_faction(options, faction_id));
        stories.retain(|story| self.is_as_requested(story, plot));
        stories
    }

    /// Returns the "open" stories, which are written for no one faction, that fit the request best.
    ///
    /// It prefers those whose objective is a person or a thing to match the GM's name for it, and
    /// then those that need no creature that the GM has left out.
    fn open_stories(
        &self,
        faction_id: &str,
        plot: Option<&str>,
        options: &Options,
    ) -> Vec<&'a StoryTemplate> {
        let objective = options.wishes.objective.as_deref();
        let wants_person = objective.map(wishes::sounds_like_a_person);
        let mut stories = self
            .content
            .open_stories_for(&with_faction(options, faction_id));
        stories.retain(|story| self.is_as_requested(story, plot));
        stories.into_iter().max_set_by_key(|story| {
            let seeks_person = story.people.contains_key(Person::PRIZE);
            let matches_objective = wants_person == Some(seeks_person);
            (matches_objective, self.content.ban.allows_story(story))
        })
    }

    /// Returns whether a story has `plot` and the requested tone and shape, where any was asked for.
    fn is_as_requested(&self, story: &StoryTemplate, plot: Option<&str>) -> bool {
        plot.is_none_or(|plot| story.plot == plot)
            && self.request.tone.is_none_or(|tone| story.tone == tone)
            && self.request.shape.is_none_or(|shape| story.shape == shape)
    }

    /// Returns whether the creature that is likeliest to lead the dungeon can speak: the GM's monster, or
    /// else the faction's strongest leader that the party can face.
    fn can_leader_speak(&self, options: &Options) -> bool {
        let content = self.content;
        let budget = options.party().budget(options.goal_grade());
        let leaders = content
            .factions
            .get(&options.faction)
            .into_iter()
            .flat_map(|faction| &faction.leaders);
        let strongest = leaders
            .map(|leader| &leader.stat_block)
            .filter(|name| encounters::xp(content, name) <= budget)
            .max_by_key(|name| encounters::xp(content, name));
        let likeliest = options.wishes.monster.as_ref().or(strongest);
        likeliest.is_none_or(|name| content.is_able(name, &[Faculty::Speech]))
    }

    fn staleness(&self, story: &StoryTemplate, options: &Options) -> Staleness {
        let had = &self.request.had;
        let has_plot = |earlier: &Options| earlier.plot.as_ref() == Some(&story.plot);
        let told_it = |earlier: &&Options| match &earlier.story {
            Some(id) => *id == story.id,
            // Release 0.2 saved no id, and a faction had one story for each of its plots.
            None => has_plot(earlier) && earlier.faction == options.faction,
        };
        let mut latest = had.iter().take(LATEST_SHAPES);
        let age_of_shape = latest.position(|earlier| earlier.shape == Some(story.shape));
        Staleness {
            times_told: had.iter().filter(told_it).count(),
            recency_of_shape: age_of_shape.map_or(0, |age| LATEST_SHAPES - age),
            has_latest_plot: had.iter().take(LATEST_PLOTS).any(has_plot),
        }
    }
}

/// Keeps the open stories that suit a leader who cannot speak, which are hunts and ruins. If it
/// `must_keep_some` and there are none of those, it keeps them all.
fn keep_stories_for_a_beast(stories: &mut Vec<&StoryTemplate>, must_keep_some: bool) {
    let suits = |story: &&StoryTemplate| matches!(story.shape, StoryShape::Hunt | StoryShape::Ruin);
    if !must_keep_some || stories.iter().any(suits) {
        stories.retain(suits);
    }
}

fn has_same_options(one: &StoryTemplate, other: &StoryTemplate) -> bool {
    one.plot == other.plot && one.tone == other.tone && one.shape == other.shape
}

/// Returns a copy of some options with another faction.
fn with_faction(options: &Options, faction_id: &str) -> Options {
    Options {
        faction: faction_id.to_owned(),
        ..options.clone()
    }
}
