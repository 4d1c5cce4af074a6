//! The shapes of the content files.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::theme::DoorWeights;
use super::toned::Toned;
use crate::model::dungeon::{Furniture, Light, Placement};
use crate::model::effect::{Check, Effect};
use crate::model::rules::Party;
use crate::util::geometry::{Direction, Size, Square};

/// A kind of furniture.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    pub name: String,
    pub plural: String,
    /// Its width and depth in squares, with its back to the north.
    pub size: Size,
    pub body: PieceBody,
    /// What can be done with it, in words for the GM.
    #[serde(rename = "use")]
    pub use_in_play: String,
    /// What `use_in_play` describes.
    pub does: Effect,
    /// Clauses that describe a single piece, to be read aloud.
    pub one: Vec<Toned>,
    /// Clauses that describe several pieces.
    pub many: Vec<Toned>,
    /// Where it hides treasure, if it can: "under {a} rug".
    pub stash: Option<String>,
    /// Whether it is drawn a little turned.
    #[serde(default)]
    pub askew: bool,
    /// Whether it blocks sight.
    #[serde(default)]
    pub tall: bool,
    pub light: Option<Light>,
    /// What it is good for where nobody keeps house, if somebody must otherwise keep it burning.
    pub cold: Option<ColdUse>,
    /// Whether treasure and traps go to it before any other stash.
    #[serde(default)]
    pub strongbox: bool,
    /// Whether it is laid before anyone stands in the room.
    #[serde(default)]
    pub platform: bool,
    /// Whether it is left out of a room that has real cells.
    #[serde(default)]
    pub walled: bool,
    /// Whether it keeps to the corners when it is used as a filler.
    #[serde(default)]
    pub cornered: bool,
}

/// What can be done with a piece of furniture whose fire is out.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ColdUse {
    #[serde(rename = "use")]
    pub use_in_play: String,
    pub does: Effect,
}

impl Piece {
    /// Returns a piece of this kind that stands on a square. `kind` is its key in the content.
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
            does: self.does.clone(),
            flat: self.body == PieceBody::Flat,
            tall: self.tall,
            built_in: false,
            light: self.light,
            turn: 0,
            nudge: [0, 0],
            fallen_toward: None,
            is_spent: false,
        }
    }

    /// Returns the check to find treasure that is stashed in a piece of this kind. A strongbox
    /// needs none, as it is where anyone would look.
    pub fn check_to_find_stash(&self, party: Party) -> Option<Check> {
        if self.strongbox {
            return None;
        }
        Some(party.tier().check_to_find_treasure())
    }
}

/// What a party finds in or on an ordinary piece of furniture of one kind.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Contents {
    any: Vec<String>,
    /// The lines that must be used if the read-aloud text has a certain word, by that word.
    #[serde(default)]
    cued: BTreeMap<String, String>,
}

impl Contents {
    /// Returns what the piece on a square holds, in a room with this read-aloud text. It is always
    /// the same for the same piece.
    pub fn of_piece(&self, at: Square, read_aloud: &str, is_disused: bool) -> Option<&String> {
        const SALT: u32 = 0xC0;
        let words = read_aloud.split(|letter: char| !letter.is_alphabetic());
        let mut words = is_disused.then_some("disused").into_iter().chain(words);
        if let Some(line) = words.find_map(|word| self.cued.get(&word.to_lowercase())) {
            return Some(line);
        }
        let index = (at.noise(SALT) as usize).checked_rem(self.any.len())?;
        self.any.get(index)
    }
}

/// The mark that one side leaves in the rooms that it holds.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SideLook {
    /// The one-square piece of furniture that each of its rooms gets.
    pub piece: String,
    /// The factions whose leader's side has this look. With none, it is for any other side.
    #[serde(default)]
    pub factions: Vec<String>,
    /// Sentences about the piece, to be read aloud.
    pub sights: Vec<String>,
}

/// How a piece of furniture takes up its squares.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PieceBody {
    /// It blocks them.
    Solid,
    /// It can be stepped over or pushed aside.
    Loose,
    /// It hangs on the wall.
    Hung,
    /// Other things may stand on it.
    Flat,
}

/// A kind of band that can hold a dungeon.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Faction {
    pub name: String,
    /// Other words by which a GM may ask for it.
    #[serde(default)]
    pub also: Vec<String>,
    pub themes: Themes,
    /// The lowest and the highest level of party that it suits.
    pub levels: [u8; 2],
    /// Names that the band may go by.
    pub bands: Vec<Toned>,
    pub leader_names: Vec<Toned>,
    pub leaders: Vec<Leader>,
    /// The stat blocks of its rank and file.
    pub troops: Vec<String>,
    #[serde(default)]
    pub pets: Vec<String>,
    /// A word in the names of the creatures that most of its fights should have, such as "Goblin".
    pub namesake: Option<String>,
    /// Whether its members keep no house, so that their rooms are dusty and their fires are out.
    #[serde(default, rename = "disused")]
    pub leaves_place_disused: bool,
    /// Whether it was gathered round a creature that a GM named, rather than written.
    #[serde(skip)]
    pub is_gathered: bool,
    /// What its members may be doing as they wander.
    pub roaming: Vec<Toned>,
    pub activities: Vec<Activity>,
}

impl Faction {
    /// Returns whether a party of this level may meet the faction.
    pub fn suits(&self, level: u8) -> bool {
        (self.levels[0]..=self.levels[1]).contains(&level)
    }
}

/// A creature that may lead a faction, and its title there.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Leader {
    pub stat_block: String,
    pub title: String,
}

/// Something that a faction's members may be doing when they are found.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Activity {
    pub doing: Toned,
    /// The clause that the read-aloud text gains, if the activity can be noticed.
    pub cue: Option<String>,
    /// Whether it takes more than one creature.
    #[serde(default)]
    pub group: bool,
    /// Whether the creatures are out of sight while they do it.
    #[serde(default)]
    pub lurks: bool,
    /// The kinds of room in which it happens. None listed means any.
    #[serde(default)]
    pub functions: Vec<String>,
    /// What a creature must have in order to do it.
    #[serde(default = "Faculty::all")]
    pub needs: Vec<Faculty>,
}

/// Something that an activity may need, and that not every creature has.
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
    /// What it is, with no dress, gear or dirt, for a leader whom a story has described already. A
    /// humanoid and a creature in disguise have none.
    pub bare: Option<String>,
    pub has: Vec<Faculty>,
    /// It describes a disguise, so the players' token must not show what is under it.
    #[serde(default, rename = "disguise")]
    pub is_disguise: bool,
}

/// How the use of one kind of furniture in a fight is offered and told. Players read both.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StuntWords {
    /// The entry of a menu: "Pull the bookshelf down".
    pub order: String,
    /// What follows the user's name once it has worked. `{them}` is whoever it is turned on.
    pub told: String,
}

/// A spell, a magic item or a condition.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lore {
    /// Its first line, such as its level and school, or its rarity.
    pub facts: String,
    pub rules: Vec<String>,
    /// Other names that it goes by.
    #[serde(default)]
    pub also: Vec<String>,
}

impl Lore {
    /// Returns whether this is a magic item, rather than a spell, a condition or a rule.
    pub fn is_item(&self) -> bool {
        let kind = self.facts.split(" · ").next().unwrap_or_default();
        let is_spell = kind.contains("Level ") || kind.contains("cantrip");
        !is_spell && !kind.contains("Condition") && kind != "Rule"
    }
}

/// The themes that something belongs to. None listed means all.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Themes(Vec<String>);

impl Themes {
    pub fn include(&self, theme: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|listed| listed == theme)
    }
}

/// Stray creatures that belong to no faction, and may turn up together.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pack {
    #[serde(default)]
    pub themes: Themes,
    pub stat_blocks: Vec<String>,
    pub doing: Vec<Toned>,
    /// The first words of each line of `doing` in which the creatures are out of sight.
    #[serde(default)]
    pub lurking: Vec<String>,
}

impl Pack {
    /// Returns whether the creatures are out of sight while they do one line of `doing`.
    pub fn lurks_while(&self, doing: &str) -> bool {
        self.lurking.iter().any(|start| doing.starts_with(start))
    }
}

/// A curious thing or person that a room may hold.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OddityKind {
    pub name: String,
    #[serde(default)]
    pub themes: Themes,
    /// The furniture that it is, unless it is a person.
    pub piece: Option<String>,
    #[serde(default)]
    pub person: bool,
    /// Whether it makes sense only where somebody keeps house, as a captive or a fresh grave does.
    #[serde(default)]
    pub needs_upkeep: bool,
    /// The word in `sight` that names it.
    pub noun: String,
    pub sight: Toned,
    /// What the GM needs to run it.
    pub play: String,
}

/// What treasure may be, and where it may be kept.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TreasureTables {
    /// Art and gems for each tier of play.
    pub valuables: [Vec<Toned>; 4],
    pub trinkets: Vec<Toned>,
    /// Places for a key that a creature carries.
    pub carried: Vec<Toned>,
    /// Hiding places that need no furniture.
    pub loose: Vec<Toned>,
    pub magic: MagicItems,
}

/// The names of magic items, by rarity.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MagicItems {
    pub common: Vec<String>,
    pub uncommon: Vec<String>,
    pub rare: Vec<String>,
    pub very_rare: Vec<String>,
    pub legendary: Vec<String>,
}

/// The content that belongs to no theme.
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
    /// The furniture that lights a dark room for those who could not otherwise see.
    pub lantern: String,
    pub disused: DisusedLines,
}

/// Lines for any room of a place where nobody keeps house, such as a ruin.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DisusedLines {
    /// Openers for a room whose function has used up its own.
    pub openers: Vec<String>,
    /// Clauses about a sound or a smell.
    pub senses: Vec<Toned>,
    /// What is heard or smelt of a room from the next one.
    pub signs: Vec<String>,
}
