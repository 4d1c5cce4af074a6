//! Everything that dungeons are made of, typed, from the TOML in `assets/`. `docs/content.md`
//! explains each field.

mod assets;
mod look;
mod motif;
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
pub use self::look::{Look, Material, Paving, Rock};
pub use self::motif::{Mark, MarkKind, Masonry, Motif, MotifPart, Sketch};
pub use self::schema::*;
pub use self::sprite::{FULL_INK, Sprite};
pub use self::story::*;
pub use self::template::{DescentRooms, Pattern, Patterns, SLOT, Template};
pub use self::theme::{Arrangement, Depth, Function, FurnitureRule, RoomSize, Theme};
pub use self::toned::Toned;
use crate::dungeon::{Dungeon, Monster, Options, StatBlock, TerrainKind};
use crate::geometry::{Rect, size};

/// Cheap to clone. Each file is parsed on first use, so a process pays only for what it draws on.
#[derive(Clone)]
pub struct Content {
    pub themes: BTreeMap<String, Lazy<Theme>>,
    pub factions: Lazy<BTreeMap<String, Faction>>,
    pub bestiary: Lazy<BTreeMap<String, StatBlock>>,
    /// Those stat blocks of release 0.1 that can be given their whole rules.
    pub abridged: Lazy<Vec<String>>,
    pub appearances: Lazy<BTreeMap<String, Appearance>>,
    pub lore: Lazy<BTreeMap<String, Lore>>,
    pub plots: Lazy<BTreeMap<String, Plot>>,
    /// Those that suit any plot.
    pub situations: Lazy<Vec<Situation>>,
    /// By faction.
    pub tales: BTreeMap<String, Lazy<Tales>>,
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
        let pieces = assets.merged("furniture");
        Self {
            themes: assets.each_in("themes"),
            factions: assets.all_in("factions"),
            bestiary: assets.merged("bestiary"),
            abridged: assets.list("abridged"),
            appearances: assets.file("looks"),
            lore: assets.merged("lore"),
            plots: assets.file("plots"),
            situations: assets.list("situations"),
            tales: assets.each_in("stories"),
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
            art: Art { furniture: assets.merged("sprites"), markers: assets.file("markers"), pieces },
        }
    }

    /// A dungeon outlives its theme's file by taking the usual theme.
    pub fn theme(&self, options: &Options) -> &Theme {
        self.themes.get(&options.theme).unwrap_or_else(|| &self.themes[&self.common.usual_theme])
    }

    pub fn tale(&self, options: &Options) -> Option<&Tale> {
        self.tales.get(&options.faction)?.all.iter().find(|tale| Some(&tale.plot) == options.plot.as_ref())
    }

    /// A creature that has no appearance written is taken to be able.
    pub fn is_able(&self, creature: &str, needs: &[Faculty]) -> bool {
        self.appearances.get(creature).is_none_or(|look| needs.iter().all(|need| look.has.contains(need)))
    }

    /// The dungeon's own figures for a creature, or else the bestiary's.
    pub fn stat_block<'a>(&'a self, dungeon: &'a Dungeon, name: &str) -> Option<&'a StatBlock> {
        dungeon.stat_blocks.get(name).or_else(|| self.bestiary.get(name))
    }

    /// The squares that a creature fills.
    pub fn space_of(&self, dungeon: &Dungeon, monster: &Monster) -> Rect {
        let side = self.stat_block(dungeon, &monster.stat_block).map_or(1, |block| block.space.max(1).into());
        Rect::new(monster.at, size(side, side))
    }

    /// What a room's monsters are worth together.
    pub fn xp_of(&self, dungeon: &Dungeon, monsters: &[Monster]) -> u32 {
        monsters.iter().filter_map(|monster| self.stat_block(dungeon, &monster.stat_block)).map(|block| block.xp).sum()
    }
}
