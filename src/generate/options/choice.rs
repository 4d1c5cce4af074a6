//! Settles the theme, layout, faction and story: as named, or by chance among those that suit.

use itertools::Itertools;
use strum::VariantArray;

use super::request::{BadRequest, DungeonRequest};
use super::wishes;
use crate::content::{Content, Faction, Faculty, StoryTemplate};
use crate::generate::context::rng::StageRng;
use crate::generate::stock::encounters;
use crate::model::dungeon::{Dungeon, Layout, MAX_NAME, Options, Person};
use crate::model::rules::{Grade, PARTY_LEVELS};
use crate::util::text;

/// The theme or layout that leaves it to chance.
pub const ANY: &str = "any";

type Choice<T> = Result<T, BadRequest>;
type Entry<'a> = (&'a String, &'a Faction);

pub struct Chooser<'a> {
    pub content: &'a Content,
    pub request: &'a DungeonRequest,
    pub seed: &'a str,
}

fn unknown(what: &str, typed: &str, known: impl IntoIterator<Item = impl ToString>) -> BadRequest {
    let (typed, known) = (text::excerpt(typed, MAX_NAME), text::listed(known, "or"));
    BadRequest(format!(
        "There is no {what} called \"{typed}\". Try {known}."
    ))
}

impl<'a> Chooser<'a> {
    /// `options` has its party, difficulty and wishes already.
    pub fn complete(&self, options: &mut Options) -> Choice<()> {
        let plot = self
            .request
            .plot
            .as_deref()
            .map(|typed| self.named_plot(typed))
            .transpose()?;
        let mut factions = self.able_factions(options)?;
        options.layout = if options.wishes.map {
            Layout::default()
        } else {
            self.layout()?
        };
        options.theme = self.theme(self.request.faction.as_ref().map(|_| factions.as_slice()))?;
        factions = factions.into_iter().max_set_by_key(|&(id, faction)| {
            let kinship = options
                .wishes
                .monster
                .as_ref()
                .map(|name| wishes::kinship(self.content, faction, name));
            // Every faction has stories in both tones, so only a plot calls for reading them all.
            let is_telling = plot.is_none() || !self.faction_stories(id, plot, options).is_empty();
            (
                kinship,
                is_telling,
                faction.suits(options.party_level),
                faction.themes.include(&options.theme),
            )
        });
        let chosen = self.freshest("faction", factions, |(id, _)| {
            self.times_had(|had| had.faction == **id)
        });
        options
            .faction
            .clone_from(chosen.expect("some faction is able").0);
        let story_template = self.story_template(plot, options);
        (options.plot, options.tone) =
            (Some(story_template.plot.clone()), Some(story_template.tone));
        Ok(())
    }

    /// One of those that the group has had least.
    fn freshest<T>(
        &self,
        what: &str,
        all: impl IntoIterator<Item = T>,
        times_had: impl Fn(&T) -> usize,
    ) -> Option<T> {
        StageRng::new(self.seed, what, 0, 0).any(all.into_iter().min_set_by_key(times_had))
    }

    fn times_had(&self, is_like: impl Fn(&Options) -> bool) -> usize {
        self.request.had.iter().filter(|had| is_like(had)).count()
    }

    /// What is unsaid is left to chance, except in a group's first dungeon.
    fn wish(&self, typed: Option<&str>, usual: &str) -> String {
        typed.map_or_else(
            || {
                if self.request.had.is_empty() {
                    usual
                } else {
                    ANY
                }
                .to_owned()
            },
            text::slug,
        )
    }

    fn layout(&self) -> Choice<Layout> {
        let all = Layout::VARIANTS.iter().copied();
        let layout = match self
            .wish(self.request.layout.as_deref(), Layout::default().into())
            .as_str()
        {
            ANY => self.freshest("any layout", all.clone(), |&layout| {
                self.times_had(|had| had.layout == layout)
            }),
            named => named.parse().ok(),
        };
        layout.ok_or_else(|| unknown("layout", self.request.layout.as_deref().unwrap_or(ANY), all))
    }

    /// `wanted` is the factions that were asked for.
    fn theme(&self, wanted: Option<&[Entry]>) -> Choice<String> {
        let mut all = self.content.themes.keys();
        let is_in_title = |word: &String| {
            self.request
                .map
                .as_ref()
                .is_some_and(|map| text::mentions(&map.bare.name, word))
        };
        let suggested = all
            .clone()
            .filter(|_| self.request.map.is_some())
            .find(|id| self.content.themes[*id].also.iter().any(is_in_title));
        let theme = match self
            .wish(
                self.request
                    .theme
                    .as_ref()
                    .or(suggested)
                    .map(String::as_str),
                &self.content.common.usual_theme,
            )
            .as_str()
        {
            ANY => {
                let homes = all.filter(|theme| {
                    wanted.is_none_or(|wanted| {
                        wanted
                            .iter()
                            .any(|(_, faction)| faction.themes.include(theme))
                    })
                });
                self.freshest("any theme", homes, |&theme| {
                    self.times_had(|had| had.theme == *theme)
                })
            }
            named => all.find(|theme| *theme == named),
        };
        theme.cloned().ok_or_else(|| {
            unknown(
                "theme",
                self.request.theme.as_deref().unwrap_or(ANY),
                self.content.themes.keys(),
            )
        })
    }

    fn named_plot(&self, typed: &str) -> Choice<&'a String> {
        let known = self.content.plots.get_key_value(&text::slug(typed));
        known
            .map(|(id, _)| id)
            .ok_or_else(|| unknown("plot", typed, self.content.plots.keys()))
    }

    fn is_wanted(&self, story_template: &StoryTemplate, plot: Option<&String>) -> bool {
        plot.is_none_or(|plot| story_template.plot == *plot)
            && self
                .request
                .tone
                .is_none_or(|tone| story_template.tone == tone)
    }

    fn faction_stories(
        &self,
        faction: &str,
        plot: Option<&String>,
        options: &Options,
    ) -> Vec<&'a StoryTemplate> {
        let mut stories = self.content.faction_stories(&Options {
            faction: faction.to_owned(),
            ..options.clone()
        });
        stories.retain(|story_template| self.is_wanted(story_template, plot));
        stories
    }

    /// One of the faction's own, or else an open one.
    fn story_template(&self, plot: Option<&String>, options: &Options) -> &'a StoryTemplate {
        let mut stories = self.faction_stories(&options.faction, plot, options);
        if stories.is_empty() {
            let open = self
                .content
                .open_stories
                .values()
                .flat_map(|stories| &stories.all);
            let is_somebody = options.wishes.objective.as_deref().map(wishes::is_somebody);
            stories = open
                .filter(|story_template| self.is_wanted(story_template, plot))
                .max_set_by_key(|story_template| {
                    (
                        is_somebody == Some(story_template.people.contains_key(Person::PRIZE)),
                        self.content.ban.allows_story(story_template),
                    )
                });
        }
        let times_had = |story_template: &&StoryTemplate| {
            let same = self
                .request
                .had
                .iter()
                .filter(|had| had.plot.as_ref() == Some(&story_template.plot));
            same.map(|had| 1 + usize::from(had.faction == options.faction) * self.request.had.len())
                .sum()
        };
        self.freshest("plot", stories, times_had)
            .expect("every plot has an open story in each tone")
    }

    /// Those that were asked for, or else all, that the party could face. Asking for one by a creature that could
    /// lead it makes that its leader.
    fn able_factions(&self, options: &mut Options) -> Choice<Vec<Entry<'a>>> {
        let content = self.content;
        let mut wanted = Vec::from_iter(content.factions.iter());
        if let Some(typed) = &self.request.faction {
            wanted = wishes::factions_like(content, typed);
            if wanted.is_empty() {
                return Err(unknown(
                    "faction, or creature in one,",
                    typed,
                    content.factions.keys(),
                ));
            }
            let nobody = Dungeon::default();
            let could_lead = |name: &&String| {
                wanted
                    .iter()
                    .all(|(id, faction)| !text::mentions(id, name) && faction.troops[0] != **name)
                    && text::is_same(name, typed)
                    && content.is_able(name, &[Faculty::Speech])
                    && content.ban.allows(name)
                    && encounters::xp(content, name) <= options.party().budget(Grade::High)
            };
            let leader = content
                .creature_named(&nobody, typed)
                .filter(could_lead)
                .cloned();
            options.wishes.monster = options.wishes.monster.take().or(leader);
        }
        let able = wanted
            .iter()
            .copied()
            .filter(|(_, faction)| encounters::can_field(content, faction, options));
        Some(able.collect_vec())
            .filter(|able| !able.is_empty())
            .ok_or_else(|| self.conflict(wanted[0].1, options))
    }

    /// Why a faction cannot be had, and the nearest thing that can.
    fn conflict(&self, faction: &Faction, options: &Options) -> BadRequest {
        let able = self
            .content
            .factions
            .iter()
            .filter(|(_, other)| encounters::can_field(self.content, other, options));
        let nearest = able.max_by_key(|(_, other)| {
            (
                wishes::kinship(self.content, other, &faction.troops[0]),
                other.suits(options.party_level),
            )
        });
        let level = PARTY_LEVELS.into_iter().find(|&party_level| {
            encounters::can_field(
                self.content,
                faction,
                &Options {
                    party_level,
                    ..options.clone()
                },
            )
        });
        let (name, left_out) = (&faction.name, text::listed(&options.wishes.without, "and"));
        BadRequest(match (nearest, level) {
            (None, _) => format!(
                "No faction that this party could face is left without {left_out}. Leave out less."
            ),
            (Some((id, _)), Some(level)) => {
                format!(
                    "{name} would overwhelm this party. Try party-level:{level} or more, or faction:{id}."
                )
            }
            (Some((id, _)), None) if left_out.is_empty() => {
                format!(
                    "{name} would overwhelm so small a party. Try a larger party-size, or faction:{id}."
                )
            }
            (Some((id, _)), None) => {
                format!(
                    "{name} cannot be had without {left_out}. Leave out less, or try faction:{id}."
                )
            }
        })
    }
}
