//! Chooses a new dungeon's layout, theme, faction and story, wherever the request names none.

use itertools::Itertools;
use strum::VariantArray;

use super::factions::{self, FactionWithId, Kinship};
use super::request::{BadRequest, DungeonRequest};
use super::{single_room, wishes};
use crate::content::Content;
use crate::generate::context::rng::StageRng;
use crate::model::dungeon::{Layout, MAX_NAME, Options, Tone};
use crate::util::text;

/// What a user types as the theme or layout to have it chosen at random.
pub const ANY: &str = "any";

/// Makes the choices for one request. Its random choices depend only on the seed and on the
/// group's earlier dungeons.
pub struct Chooser<'a> {
    pub content: &'a Content,
    pub request: &'a DungeonRequest,
    pub seed: &'a str,
}

/// How well a faction suits a request. Each field counts for more than all of those below it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FactionFit {
    /// How naturally the GM's monster would lead the faction, if they asked for one.
    kinship: Option<Kinship>,
    suits_party_level: bool,
    suits_theme: bool,
    /// One of the stories written for it has the plot and the shape that were asked for.
    has_own_story: bool,
}

impl<'a> Chooser<'a> {
    /// Sets the layout, theme, faction and story of `options`, whose party, difficulty and
    /// wishes must be set already.
    ///
    /// If the GM asked for a faction by naming a creature, this may also make it the leader.
    pub fn fill_in(&self, options: &mut Options) -> Result<(), BadRequest> {
        let plot = self.requested_plot()?;
        let requested = self.requested_factions()?;
        if options.wishes.monster.is_none()
            && let Some(typed) = &self.request.faction
        {
            options.wishes.monster =
                factions::implied_leader(self.content, typed, &requested, options.party());
        }
        let mut candidates = factions::keep_playable(self.content, &requested, options)?;
        self.keep_factions_with_a_story(&mut candidates, plot, options)?;

        options.layout = if options.wishes.map {
            Layout::default()
        } else {
            self.choose_layout()?
        };
        options.theme = self.choose_theme(&candidates, options.wishes.function.as_deref())?;
        options.faction = self.choose_faction(candidates, plot, options).clone();

        // A single room has no story to set the tone of its text.
        if options.is_single_room() {
            let random_tone = *StageRng::new(self.seed, "tone", 0, 0).pick(Tone::VARIANTS);
            options.tone = Some(self.request.tone.unwrap_or(random_tone));
            return Ok(());
        }
        let story = self.choose_story(plot, options);
        options.story = Some(story.id.clone());
        options.shape = Some(story.shape);
        options.plot = Some(story.plot.clone());
        options.tone = Some(story.tone);
        Ok(())
    }

    /// Returns the id of the plot that the request names, if any. An unknown plot is refused.
    fn requested_plot(&self) -> Result<Option<&'a str>, BadRequest> {
        let Some(typed) = &self.request.plot else {
            return Ok(None);
        };
        let plots = &self.content.plots;
        match plots.get_key_value(&text::slug(typed)) {
            Some((id, _)) => Ok(Some(id)),
            None => Err(unknown_value("plot", typed, plots.keys())),
        }
    }

    /// Returns the factions that match the request's `faction` option, or every faction if it has
    /// none. Words that match no faction are refused.
    fn requested_factions(&self) -> Result<Vec<FactionWithId<'a>>, BadRequest> {
        let Some(typed) = &self.request.faction else {
            return Ok(self.content.factions.iter().collect());
        };
        let matching = wishes::factions_like(self.content, typed);
        if matching.is_empty() {
            let known = self.content.factions.keys();
            return Err(unknown_value("faction, or creature in one,", typed, known));
        }
        Ok(matching)
    }

    /// Returns the layout that the request names, or else one that the group has had least often.
    fn choose_layout(&self) -> Result<Layout, BadRequest> {
        let typed = self.request.layout.as_deref();
        let id = self.id_or_default(typed, Layout::default().into());
        let layout = if id == ANY {
            let layouts = Layout::VARIANTS.iter().copied();
            self.pick_least_used("any layout", layouts, |&layout| {
                self.count_earlier_dungeons(|earlier| earlier.layout == layout)
            })
        } else {
            id.parse().ok()
        };
        layout.ok_or_else(|| unknown_value("layout", typed.unwrap_or(ANY), Layout::VARIANTS))
    }

    /// Returns the id of the theme that the request names or that its map's title suggests, or else
    /// of one that the group has had least often. `factions` are those that may yet be chosen,
    /// and `function` is one that the theme must have.
    fn choose_theme(
        &self,
        factions: &[FactionWithId],
        function: Option<&str>,
    ) -> Result<String, BadRequest> {
        let themes = &self.content.themes;
        let typed = self.request.theme.as_deref();
        let named = typed.or_else(|| self.theme_suggested_by_map());
        let id = self.id_or_default(named, &self.content.common.usual_theme);
        let mut allowed: Vec<&String> = match function {
            Some(function) => single_room::themes_with_function(self.content, function),
            None => themes.keys().collect(),
        };
        let default_lacks_function = named.is_none() && !allowed.contains(&&id);
        let theme = if id == ANY || default_lacks_function {
            self.keep_homes_of_requested_faction(&mut allowed, factions);
            self.pick_least_used("any theme", allowed, |&theme| {
                self.count_earlier_dungeons(|earlier| earlier.theme == *theme)
            })
        } else {
            themes.keys().find(|&theme| *theme == id)
        };
        match theme {
            Some(theme) => Ok(theme.clone()),
            None => Err(unknown_value("theme", typed.unwrap_or(ANY), themes.keys())),
        }
    }

    /// Returns the id of the first theme that has a keyword in the title of the imported map.
    fn theme_suggested_by_map(&self) -> Option<&'a str> {
        let title = &self.request.map.as_ref()?.bare.name;
        for (id, theme) in &self.content.themes {
            if theme.also.iter().any(|word| text::mentions(title, word)) {
                return Some(id);
            }
        }
        None
    }

    /// If the GM asked for a faction, keeps only those `themes` in which one of the matching
    /// `factions` is at home. It keeps them all if that would leave none.
    fn keep_homes_of_requested_faction(
        &self,
        themes: &mut Vec<&String>,
        factions: &[FactionWithId],
    ) {
        let is_home = |theme: &&String| {
            factions
                .iter()
                .any(|(_, faction)| faction.themes.include(theme))
        };
        if self.request.faction.is_some() && themes.iter().any(is_home) {
            themes.retain(is_home);
        }
    }

    /// Returns the id of the candidate that suits the request best. Among equals, it picks one
    /// that has a fresh story in a fresh shape, and that the group has had least often.
    fn choose_faction(
        &self,
        candidates: Vec<FactionWithId<'a>>,
        plot: Option<&str>,
        options: &Options,
    ) -> &'a String {
        let best = candidates
            .into_iter()
            .max_set_by_key(|&candidate| self.faction_fit(candidate, plot, options));
        let chosen = self.pick_least_used("faction", best, |&(id, _)| {
            let times_met = self.count_earlier_dungeons(|earlier| earlier.faction == *id);
            (self.staleness_of_faction(id, plot, options), times_met)
        });
        let (id, _) = chosen.expect("there is at least one candidate");
        id
    }

    /// Scores how well a faction suits the GM's monster, party level, theme, plot and shape.
    fn faction_fit(
        &self,
        (id, faction): FactionWithId,
        plot: Option<&str>,
        options: &Options,
    ) -> FactionFit {
        let monster = options.wishes.monster.as_ref();
        // A faction's stories are read only if the request is for a kind that it may lack.
        let is_particular = plot.is_some() || self.request.shape.is_some();
        let has_own_story = is_particular && !self.own_stories(id, plot, options).is_empty();
        FactionFit {
            kinship: monster.map(|monster| Kinship::between(self.content, faction, monster)),
            has_own_story,
            suits_party_level: faction.suits(options.party_level),
            suits_theme: faction.themes.include(&options.theme),
        }
    }

    /// Returns the theme or layout that was typed, as an id. If none was, a group's first dungeon
    /// gets the `usual` one, and later dungeons get [`ANY`] for the sake of variety.
    fn id_or_default(&self, typed: Option<&str>, usual: &str) -> String {
        match typed {
            Some(typed) => text::slug(typed),
            None if self.request.had.is_empty() => usual.to_owned(),
            None => ANY.to_owned(),
        }
    }

    /// Picks at random among the candidates with the lowest `times_used`. `stream` names the random
    /// stream, so that each kind of choice is independent of the others.
    fn pick_least_used<T, Count: Ord>(
        &self,
        stream: &str,
        candidates: impl IntoIterator<Item = T>,
        times_used: impl Fn(&T) -> Count,
    ) -> Option<T> {
        let least_used = candidates.into_iter().min_set_by_key(times_used);
        StageRng::new(self.seed, stream, 0, 0).any(least_used)
    }

    /// Counts the dungeons that the group has had whose options pass `is_match`.
    fn count_earlier_dungeons(&self, is_match: impl Fn(&Options) -> bool) -> usize {
        let earlier_dungeons = self.request.had.iter();
        earlier_dungeons.filter(|earlier| is_match(earlier)).count()
    }
}

/// Returns the refusal for an option whose value is not known, with a list of those that are.
fn unknown_value(
    option: &str,
    typed: &str,
    known: impl IntoIterator<Item = impl ToString>,
) -> BadRequest {
    let typed = text::excerpt(typed, MAX_NAME);
    let known = text::listed(known, "or");
    BadRequest(format!(
        "There is no {option} called \"{typed}\". Try {known}."
    ))
}
