//! Everything that dungeons are made of, typed, from the TOML in `assets/`. `docs/content.md`
//! explains each field.

mod assets;
mod creatures;
mod earnings;
mod emblem;
mod emblem_path;
pub mod headcount;
mod look;
mod motif;
#[allow(dead_code, reason = "no picture has tokens with portraits yet")]
mod portraits;
mod schema;
mod sprite;
mod story;
mod template;
#[cfg(test)]
mod tests;
mod theme;
mod toned;

use std::collections::BTreeMap;

pub use self::assets::Assets;
use self::assets::Lazy;
use self::creatures::Ban;
use self::emblem::Emblem;
pub use self::emblem::EmblemShape;
pub use self::look::{Look, Material, Paving, Rock};
pub use self::motif::{MarkKind, Masonry, Motif, MotifMark, MotifPart, Sketch};
pub use self::portraits::{PortraitId, Portraits};
pub use self::schema::*;
pub use self::sprite::{FULL_INK, Sprite};
pub use self::story::*;
pub use self::template::{DescentRooms, Pattern, Patterns, SLOT, Template};
pub use self::theme::{Arrangement, Depth, Function, FurnitureRule, RoomSize, Theme};
pub use self::toned::Toned;
use crate::model::dungeon::{Options, StatBlock, TerrainKind};

/// Cheap to clone. Each file is parsed on first use, so a process pays only for what it draws on.
#[derive(Clone)]
pub struct Content {
    pub themes: BTreeMap<String, Lazy<Theme>>,
    pub factions: Lazy<BTreeMap<String, Faction>>,
    /// The SRD's, with a campaign's own laid over them.
    pub bestiary: Lazy<BTreeMap<String, StatBlock>>,
    pub srd: Lazy<BTreeMap<String, StatBlock>>,
    pub ban: Ban,
    /// Those stat blocks of release 0.1 that can be given their whole rules.
    pub abridged: Lazy<Vec<String>>,
    pub appearances: Lazy<BTreeMap<String, Appearance>>,
    pub lore: Lazy<BTreeMap<String, Lore>>,
    pub plots: Lazy<BTreeMap<String, Plot>>,
    /// Those that suit any plot.
    pub situations: Lazy<Vec<Situation>>,
    /// By faction.
    pub stories: BTreeMap<String, Lazy<StoryTemplates>>,
    /// By plot: those that suit any faction, and assume nothing of the leader or the objective.
    pub open_stories: BTreeMap<String, Lazy<StoryTemplates>>,
    pub puzzles: Lazy<Vec<Puzzle>>,
    pub pieces: Lazy<BTreeMap<String, Piece>>,
    pub packs: Lazy<Vec<Pack>>,
    pub traps: Lazy<Vec<TrapKind>>,
    pub oddities: Lazy<Vec<OddityKind>>,
    pub treasure: Lazy<TreasureTables>,
    pub terrain: Lazy<BTreeMap<TerrainKind, TerrainRules>>,
    pub common: Lazy<Common>,
    pub patterns: Lazy<Patterns>,
    pub warren_rooms: Lazy<Vec<Template>>,
    pub descent_rooms: Lazy<DescentRooms>,
    pub art: Art,
    pub portraits: Lazy<Portraits>,
    /// The drawings that tokens are made of.
    pub emblems: Lazy<BTreeMap<String, Emblem>>,
}

/// What the renderer needs of the content.
#[derive(Clone)]
pub struct Art {
    pub furniture: Lazy<BTreeMap<String, Sprite>>,
    pub markers: Lazy<BTreeMap<String, Sprite>>,
    pub pieces: Lazy<BTreeMap<String, Piece>>,
}

impl Content {
    pub fn built_in() -> Self {
        Self::new(&Assets::built_in())
    }

    pub fn new(assets: &Assets) -> Self {
        let (pieces, srd) = (assets.merged("furniture"), assets.merged("bestiary"));
        Self {
            themes: assets.each_in("themes"),
            factions: assets.all_in("factions"),
            bestiary: srd.clone(),
            srd,
            ban: Ban::default(),
            abridged: assets.list("abridged"),
            appearances: assets.file("looks"),
            lore: assets.merged("lore"),
            plots: assets.file("plots"),
            situations: assets.list("situations"),
            stories: assets.each_in("stories"),
            open_stories: assets.each_in("open-stories"),
            puzzles: assets.list("puzzles"),
            pieces: pieces.clone(),
            packs: assets.list("strays"),
            traps: assets.list("traps"),
            oddities: assets.list("oddities"),
            treasure: assets.file("treasure"),
            terrain: assets.file("terrain"),
            common: assets.file("common"),
            patterns: assets.file("layouts/patterns"),
            warren_rooms: assets.list("layouts/warren"),
            descent_rooms: assets.file("layouts/descent"),
            portraits: assets.file("portraits"),
            emblems: assets.merged("emblems"),
            art: Art {
                furniture: assets.merged("sprites"),
                markers: assets.file("markers"),
                pieces,
            },
        }
    }

    /// A dungeon outlives its theme's file by taking the usual theme.
    pub fn theme(&self, options: &Options) -> &Theme {
        self.themes
            .get(&options.theme)
            .unwrap_or_else(|| &self.themes[&self.common.usual_theme])
    }

    /// A faction's own stories, unless the GM has recast their parts or left their people out.
    pub fn faction_stories(&self, options: &Options) -> Vec<&StoryTemplate> {
        let (wishes, leaders) = (
            &options.wishes,
            self.factions
                .get(&options.faction)
                .map(|faction| &faction.leaders),
        );
        let is_stranger = |name: &String| {
            leaders
                .into_iter()
                .flatten()
                .all(|leader| leader.stat_block != *name)
        };
        let is_recast = wishes.leader.is_some()
            || wishes.objective.is_some()
            || wishes.monster.iter().any(is_stranger);
        let stories = self
            .stories
            .get(&options.faction)
            .filter(|_| !is_recast)
            .into_iter()
            .flat_map(|stories| &stories.all);
        stories
            .filter(|story_template| self.ban.allows_story(story_template))
            .collect()
    }

    pub fn story_template(&self, options: &Options) -> Option<&StoryTemplate> {
        let (plot, tone) = options.plot.as_ref().zip(options.tone)?;
        let is_it = |story_template: &&StoryTemplate| {
            story_template.plot == *plot && story_template.tone == tone
        };
        self.faction_stories(options)
            .into_iter()
            .find(is_it)
            .or_else(|| self.open_stories.get(plot)?.all.iter().find(is_it))
    }
}
