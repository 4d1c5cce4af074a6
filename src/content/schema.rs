//! The shapes of the content files.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::dungeon::{Light, Mount, Theme};
use crate::geometry::Size;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    pub name: String,
    pub plural: String,
    pub size: Size,
    pub body: Body,
    #[serde(rename = "use")]
    pub use_in_play: String,
    pub one: Vec<String>,
    pub many: Vec<String>,
    pub stash: Option<String>,
    #[serde(default)]
    pub askew: bool,
    #[serde(default)]
    pub tall: bool,
    pub light: Option<Light>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Body {
    Solid,
    Loose,
    Hung,
    Flat,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ThemeContent {
    pub required: Vec<String>,
    pub entrance: String,
    pub screen: String,
    pub support: String,
    pub fillers: Vec<String>,
    pub titles: Vec<String>,
    pub epithets: Vec<String>,
    pub keys: Vec<String>,
    pub senses: Vec<String>,
    pub origins: Vec<Origin>,
    pub words: BTreeMap<String, Vec<String>>,
    #[serde(rename = "function")]
    pub functions: Vec<Function>,
}

impl ThemeContent {
    pub fn function(&self, id: &str) -> Option<&Function> {
        self.functions.iter().find(|function| function.id == id)
    }

    pub fn is_guarded(&self, function: &str) -> bool {
        self.function(function).is_some_and(|function| function.guarded)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Origin {
    pub tagline: String,
    pub hook: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Function {
    pub id: String,
    pub names: Vec<String>,
    pub weight: u32,
    pub cap: usize,
    pub size: Option<RoomSize>,
    pub depth: Option<Depth>,
    pub beside: Option<String>,
    #[serde(default)]
    pub guarded: bool,
    pub openers: Vec<String>,
    pub senses: Vec<String>,
    pub furniture: Vec<Rule>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RoomSize {
    Small,
    Medium,
    Large,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Depth {
    Near,
    Deep,
    DeadEnd,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub piece: String,
    pub place: Place,
    pub of: Option<String>,
    #[serde(default = "Rule::just_one")]
    pub count: [usize; 2],
    #[serde(default)]
    pub gap: i32,
    pub chance: Option<u32>,
    /// The least size of room that it applies to.
    #[serde(default)]
    pub from_squares: usize,
    /// It is skipped if the room has any of these pieces already.
    #[serde(default)]
    pub unless: Vec<String>,
    #[serde(default)]
    pub signature: bool,
}

impl Rule {
    fn just_one() -> [usize; 2] {
        [1, 1]
    }

    pub fn new(piece: &str, place: Place, count: [usize; 2]) -> Self {
        Self {
            piece: piece.to_owned(),
            place,
            of: None,
            count,
            gap: 0,
            chance: None,
            from_squares: 0,
            unless: Vec::new(),
            signature: false,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    Head,
    Wall,
    Row,
    Corners,
    Heap,
    Centre,
    Ranks,
    Colonnade,
    Aisle,
    Scatter,
    Around,
    Front,
    Flank,
    Beside,
    Under,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Faction {
    pub name: String,
    pub themes: Vec<Theme>,
    pub levels: [u8; 2],
    pub bands: Vec<String>,
    pub leader_names: Vec<String>,
    pub leaders: Vec<Leader>,
    pub troops: Vec<String>,
    #[serde(default)]
    pub pets: Vec<String>,
    pub taglines: Vec<String>,
    pub hooks: Vec<String>,
    pub wants: Vec<String>,
    pub weaknesses: Vec<String>,
    pub audiences: Vec<String>,
    pub roaming: Vec<String>,
    pub activities: Vec<Activity>,
}

impl Faction {
    pub fn suits(&self, theme: Theme, level: u8) -> bool {
        self.themes.contains(&theme) && (self.levels[0]..=self.levels[1]).contains(&level)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Leader {
    pub stat_block: String,
    pub title: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Activity {
    pub doing: String,
    pub cue: Option<String>,
    #[serde(default)]
    pub group: bool,
    #[serde(default)]
    pub functions: Vec<String>,
}

/// The themes that something belongs to; none listed means all.
#[derive(Debug, Default, Deserialize)]
pub struct Themes(Vec<Theme>);

impl Themes {
    pub fn include(&self, theme: Theme) -> bool {
        self.0.is_empty() || self.0.contains(&theme)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pack {
    #[serde(default)]
    pub themes: Themes,
    pub stat_blocks: Vec<String>,
    pub doing: Vec<String>,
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
    pub tell: String,
    pub trigger: String,
    pub find: String,
    pub defeat: String,
    pub effect: String,
    pub tiers: [Vec<String>; 4],
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OddityKind {
    pub name: String,
    #[serde(default)]
    pub themes: Themes,
    pub piece: String,
    pub sight: String,
    pub play: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TreasureTables {
    pub valuables: [Vec<String>; 4],
    pub trinkets: Vec<String>,
    pub carried: Vec<String>,
    pub loose: Vec<String>,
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
pub struct Words {
    pub seed_adjectives: Vec<String>,
    pub seed_nouns: Vec<String>,
    /// How secret doors open.
    pub catches: Vec<String>,
    /// Clauses for a room with water in it.
    pub pools: Vec<String>,
}
