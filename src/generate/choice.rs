//! Settles the theme, layout, faction and story: as named, or by chance among those that suit.

use itertools::Itertools;
use strum::VariantArray;

use super::dice::Dice;
use super::fights;
use super::request::{BadRequest, Request};
use crate::content::{Content, Faction, Tale};
use crate::dungeon::{Layout, MAX_NAME, Options};
use crate::text;

/// The theme or layout that leaves it to chance.
pub const ANY: &str = "any";

type Choice<T> = Result<T, BadRequest>;

pub struct Chooser<'a> {
    pub content: &'a Content,
    pub request: &'a Request,
    pub seed: &'a str,
}

fn unknown(what: &str, typed: &str, known: impl IntoIterator<Item = impl ToString>) -> BadRequest {
    let (typed, known) = (text::excerpt(typed, MAX_NAME), text::listed(known, "or"));
    BadRequest(format!("There is no {what} called \"{typed}\". Try {known}."))
}

impl<'a> Chooser<'a> {
    /// `options` has its party and difficulty already.
    pub fn complete(&self, options: &mut Options) -> Choice<()> {
        let plot = self.request.plot.as_deref().map(|typed| self.named_plot(typed)).transpose()?;
        let named = self.request.faction.as_deref().map(|typed| self.named_faction(typed, options)).transpose()?;
        options.layout = self.layout()?;
        options.theme = self.theme(named)?;
        let faction = named.map_or_else(|| self.suitable_faction(plot, options), Ok)?;
        let tales = self.tales(faction, plot);
        let times_had = |tale: &&Tale| {
            self.request
                .had
                .iter()
                .filter(|had| had.plot.as_ref() == Some(&tale.plot))
                .map(|had| 1 + usize::from(had.faction == *faction) * self.request.had.len())
                .sum()
        };
        let tale = self.freshest("plot", tales, times_had).ok_or_else(|| {
            let own = self.content.tales[faction].all.iter().map(|tale| format!("{} ({})", tale.plot, tale.tone));
            BadRequest(format!("The faction {faction} has no such story. Its plots are {}.", text::listed(own, "and")))
        })?;
        (options.faction, options.plot, options.tone) = (faction.clone(), Some(tale.plot.clone()), Some(tale.tone));
        Ok(())
    }

    /// One of those that the group has had least.
    fn freshest<T>(&self, what: &str, all: impl IntoIterator<Item = T>, times_had: impl Fn(&T) -> usize) -> Option<T> {
        Dice::new(self.seed, what, 0, 0).any(all.into_iter().min_set_by_key(times_had))
    }

    fn times_had(&self, is_like: impl Fn(&Options) -> bool) -> usize {
        self.request.had.iter().filter(|had| is_like(had)).count()
    }

    /// What is unsaid is left to chance, except in a group's first dungeon.
    fn wish(&self, typed: Option<&str>, usual: &str) -> String {
        typed.map_or_else(|| if self.request.had.is_empty() { usual } else { ANY }.to_owned(), text::slug)
    }

    fn layout(&self) -> Choice<Layout> {
        let all = Layout::VARIANTS.iter().copied();
        let layout = match self.wish(self.request.layout.as_deref(), Layout::default().into()).as_str() {
            ANY => self.freshest("any layout", all.clone(), |&layout| self.times_had(|had| had.layout == layout)),
            named => named.parse().ok(),
        };
        layout.ok_or_else(|| unknown("layout", self.request.layout.as_deref().unwrap_or(ANY), all))
    }

    fn theme(&self, faction: Option<&String>) -> Choice<String> {
        let mut all = self.content.themes.keys();
        let theme = match self.wish(self.request.theme.as_deref(), &self.content.common.usual_theme).as_str() {
            ANY => {
                let homes =
                    all.filter(|theme| faction.is_none_or(|id| self.content.factions[id].themes.include(theme)));
                self.freshest("any theme", homes, |&theme| self.times_had(|had| had.theme == *theme))
            }
            named => all.find(|theme| *theme == named),
        };
        theme
            .cloned()
            .ok_or_else(|| unknown("theme", self.request.theme.as_deref().unwrap_or(ANY), self.content.themes.keys()))
    }

    fn named_plot(&self, typed: &str) -> Choice<&'a String> {
        let known = self.content.plots.get_key_value(&text::slug(typed));
        known.map(|(id, _)| id).ok_or_else(|| unknown("plot", typed, self.content.plots.keys()))
    }

    fn tales(&self, faction: &str, plot: Option<&String>) -> Vec<&'a Tale> {
        let is_wanted = |tale: &&Tale| {
            plot.is_none_or(|plot| tale.plot == *plot) && self.request.tone.is_none_or(|tone| tale.tone == tone)
        };
        self.content.tales[faction].all.iter().filter(is_wanted).collect()
    }

    /// For choice, one that is at home in the theme and at the party's level.
    fn suitable_faction(&self, plot: Option<&String>, options: &Options) -> Choice<&'a String> {
        let able =
            self.content.factions.iter().filter(|(_, faction)| fights::can_field(self.content, faction, options));
        // Every faction has stories in both tones, so only a plot calls for reading them all.
        let telling = able.filter(|(id, _)| plot.is_none() || !self.tales(id, plot).is_empty());
        let best = telling.max_set_by_key(|(_, faction)| {
            (faction.suits(options.party_level), faction.themes.include(&options.theme))
        });
        let chosen = self.freshest("faction", best, |(id, _)| self.times_had(|had| had.faction == **id));
        chosen.map(|(id, _)| id).ok_or_else(|| {
            BadRequest("No faction that this party could face has that plot in that tone. Leave out tone, or pick another plot.".into())
        })
    }

    fn named_faction(&self, typed: &str, options: &Options) -> Choice<&'a String> {
        let (wanted, factions) = (text::slug(typed), &self.content.factions);
        let named = factions.iter().find(|(id, faction)| **id == wanted || text::slug(&faction.name) == wanted);
        let (id, faction) = named.ok_or_else(|| unknown("faction", typed, factions.keys()))?;
        if !fights::can_field(self.content, faction, options) {
            let [from, to] = faction.levels;
            return Err(BadRequest(format!(
                "{} would overwhelm this party: that faction suits levels {from} to {to}. Raise party-level or pick \
                 another.",
                faction.name
            )));
        }
        Ok(id)
    }
}

/// For an imported dungeon whose own is not known.
pub fn any_faction<'a>(content: &'a Content, seed: &str, options: &Options) -> &'a Faction {
    let chosen = Chooser { content, request: &Request::default(), seed }.suitable_faction(None, options).cloned();
    &content.factions[&chosen.expect("there is a faction for every party")]
}
