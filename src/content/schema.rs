//! The shapes of the content files.

use serde::Deserialize;

use super::theme::DoorWeights;
use super::toned::Toned;
use crate::model::dungeon::{Furniture, Id, Light, Mount, Placement, Trap};
use crate::model::rules::Party;
use crate::util::geometry::{Direction, Size, Square};
use crate::util::text;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    pub name: String,
    pub plural: String,
    pub size: Size,
    pub body: PieceBody,
    #[serde(rename = "use")]
    pub use_in_play: String,
    pub one: Vec<Toned>,
    pub many: Vec<Toned>,
    pub stash: Option<String>,
    #[serde(default)]
    pub askew: bool,
    #[serde(default)]
    pub tall: bool,
    pub light: Option<Light>,
    /// Treasure and traps go to it before any other stash.
    #[serde(default)]
    pub strongbox: bool,
    /// It is laid before anyone stands in the room.
    #[serde(default)]
    pub platform: bool,
    /// A room with real cells has no need of it.
    #[serde(default)]
    pub walled: bool,
    /// As a filler, it keeps to the corners.
    #[serde(default)]
    pub cornered: bool,
}

impl Piece {
    /// `kind` is its own key.
    pub fn standing(
        &self,
        kind: &str,
        at: Square,
        facing: Direction,
        placement: Placement,
    ) -> Furniture {
        Furniture {
            kind: kind.to_owned(),
            name: self.name.clone(),
            plural: self.plural.clone(),
            at,
            size: self.size.facing(facing),
            facing,
            placement,
            blocks: self.body == PieceBody::Solid,
            use_in_play: self.use_in_play.clone(),
            flat: self.body == PieceBody::Flat,
            tall: self.tall,
            built_in: false,
            light: self.light,
            turn: 0,
            nudge: [0, 0],
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PieceBody {
    Solid,
    Loose,
    Hung,
    Flat,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Faction {
    pub name: String,
    /// Other words by which a GM may ask for it.
    #[serde(default)]
    pub also: Vec<String>,
    pub themes: Themes,
    pub levels: [u8; 2],
    pub bands: Vec<Toned>,
    pub leader_names: Vec<Toned>,
    pub leaders: Vec<Leader>,
    pub troops: Vec<String>,
    #[serde(default)]
    pub pets: Vec<String>,
    pub roaming: Vec<Toned>,
    pub activities: Vec<Activity>,
}

impl Faction {
    pub fn suits(&self, level: u8) -> bool {
        (self.levels[0]..=self.levels[1]).contains(&level)
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Leader {
    pub stat_block: String,
    pub title: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Activity {
    pub doing: Toned,
    pub cue: Option<String>,
    #[serde(default)]
    pub group: bool,
    #[serde(default)]
    pub functions: Vec<String>,
    #[serde(default = "Faculty::all")]
    pub needs: Vec<Faculty>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Faculty {
    Hands,
    Speech,
}

impl Faculty {
    fn all() -> Vec<Self> {
        vec![Self::Hands, Self::Speech]
    }
}

/// How a creature is described to those who see it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Appearance {
    pub one: String,
    pub many: String,
    pub has: Vec<Faculty>,
}

/// A spell, a magic item or a condition.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lore {
    pub facts: String,
    pub rules: Vec<String>,
    /// Other names that it goes by.
    #[serde(default)]
    pub also: Vec<String>,
}

impl Lore {
    pub fn is_item(&self) -> bool {
        !["Level ", "cantrip", "Condition"].iter().any(|word| {
            self.facts
                .split(" · ")
                .take(1)
                .any(|kind| kind.contains(word))
        })
    }
}

/// The themes that something belongs to; none listed means all.
#[derive(Debug, Default, Deserialize)]
pub struct Themes(Vec<String>);

impl Themes {
    pub fn include(&self, theme: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|listed| listed == theme)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pack {
    #[serde(default)]
    pub themes: Themes,
    pub stat_blocks: Vec<String>,
    pub doing: Vec<Toned>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TrapKind {
    pub name: String,
    pub mount: Mount,
    #[serde(default)]
    pub themes: Themes,
    #[serde(default)]
    pub from_level: u8,
    pub tell: Toned,
    pub trigger: String,
    pub find: String,
    pub defeat: String,
    pub effect: String,
    pub tiers: [Vec<String>; 4],
}

impl TrapKind {
    /// With its figures scaled to the party.
    pub fn set(&self, at: Square, party: Party) -> Trap {
        let figure = |name: &str| {
            self.tiers[party.tier().index]
                .get(name.parse::<usize>().ok()?)
                .cloned()
        };
        let [tell, trigger, find, defeat, effect] = [
            &self.tell.text,
            &self.trigger,
            &self.find,
            &self.defeat,
            &self.effect,
        ]
        .map(|rule| text::fill(rule, figure));
        Trap {
            id: Id::NONE,
            name: self.name.clone(),
            mount: self.mount,
            at,
            tell,
            trigger,
            find,
            defeat,
            effect,
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OddityKind {
    pub name: String,
    #[serde(default)]
    pub themes: Themes,
    /// None for somebody.
    pub piece: Option<String>,
    #[serde(default)]
    pub person: bool,
    pub noun: String,
    pub sight: Toned,
    pub play: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TreasureTables {
    pub valuables: [Vec<Toned>; 4],
    pub trinkets: Vec<Toned>,
    pub carried: Vec<Toned>,
    pub loose: Vec<Toned>,
    pub magic: MagicItems,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MagicItems {
    pub common: Vec<String>,
    pub uncommon: Vec<String>,
    pub rare: Vec<String>,
    pub very_rare: Vec<String>,
    pub legendary: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Common {
    pub usual_theme: String,
    pub cave_doors: DoorWeights,
    /// The furniture that grows in any cave.
    pub cave_growth: Vec<String>,
    pub seed_adjectives: Vec<String>,
    pub seed_nouns: Vec<String>,
    /// How secret doors open.
    pub catches: Vec<String>,
    /// Clauses for a room with water in it.
    pub pools: Vec<Toned>,
    /// Openers for a room that has no space for what its function is known by.
    pub stripped_rooms: Vec<Toned>,
    /// The furniture that an imported map's columns become.
    pub column: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct TerrainRules {
    pub name: String,
    /// How often it is a floor's scar.
    pub weight: u32,
    pub width: f32,
    pub blocks: bool,
    /// It may break through from one room to another, or to the outside.
    pub opens_ways: bool,
    /// The furniture whose place it takes.
    pub piece: Option<String>,
    /// The furniture that stands on it, where that is a room's signature.
    pub carries: Option<String>,
    pub rule: String,
    pub sights: Vec<Toned>,
}
