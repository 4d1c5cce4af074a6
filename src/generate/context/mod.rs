//! What every stage of one dungeon draws on.

pub mod graph;
pub mod rng;

use self::rng::StageRng;
use crate::content::{Content, Faction, StoryTemplate, Theme, Toned};
use crate::model::dungeon::{DoorKind, Dungeon, Options, Terrain, TerrainKind, Tone};
use crate::model::rules::{LOCK_DC, Party};
use crate::util::geometry::Square;
use crate::util::text;

#[derive(Clone, Copy)]
pub struct GeneratorContext<'a> {
    pub content: &'a Content,
    pub theme: &'a Theme,
    pub faction: &'a Faction,
    /// A dungeon that was made before there were stories has none.
    pub story_template: Option<&'a StoryTemplate>,
    pub options: &'a Options,
    pub seed: &'a str,
}

impl<'a> GeneratorContext<'a> {
    pub fn new(
        content: &'a Content,
        faction: &'a Faction,
        options: &'a Options,
        seed: &'a str,
    ) -> Self {
        Self {
            content,
            theme: content.theme(options),
            faction,
            story_template: content.story_template(options),
            options,
            seed,
        }
    }

    /// For changes to a finished dungeon, which may have been imported with a faction that is not known.
    pub fn of(content: &'a Content, Dungeon { seed, options, .. }: &'a Dungeon) -> Self {
        let mut factions = content.factions.values();
        let stand_in = || {
            factions.find(|faction| {
                faction.suits(options.party_level) && faction.themes.include(&options.theme)
            })
        };
        let faction = content
            .factions
            .get(&options.faction)
            .or_else(stand_in)
            .or(content.factions.values().next());
        Self::new(content, faction.expect("there are factions"), options, seed)
    }

    /// The stream for one stage of one floor, or of the whole dungeon.
    pub fn rng(self, stage: &str, floor_index: usize) -> StageRng {
        StageRng::new(self.seed, stage, floor_index as u32, 0)
    }

    /// With its rule, scaled to the party.
    pub fn terrain(self, kind: TerrainKind, squares: Vec<Square>) -> Terrain {
        let rules = &self.content.terrain[&kind];
        let rule = text::fill(&rules.rule, |name| self.party().tier().figure(name));
        Terrain {
            blocks: rules.blocks,
            name: rules.name.clone(),
            rule,
            ..Terrain::bare(kind, squares, None)
        }
    }

    pub fn door_dc(self, kind: DoorKind) -> Option<u8> {
        match kind {
            DoorKind::Arch | DoorKind::Door => None,
            DoorKind::Locked => Some(LOCK_DC),
            DoorKind::Stuck | DoorKind::Portcullis | DoorKind::Secret => {
                Some(self.party().tier().door_dc)
            }
        }
    }

    pub fn tone(self) -> Tone {
        self.options.tone.unwrap_or_default()
    }

    /// The lines that suit the tone.
    pub fn lines(self, all: &'a [Toned]) -> impl Iterator<Item = &'a String> + Clone {
        all.iter()
            .filter(move |line| line.suits(self.tone()))
            .map(|line| &line.text)
    }

    pub fn party(self) -> Party {
        self.options.party()
    }
}
