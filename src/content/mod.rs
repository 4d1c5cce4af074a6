//! Everything that dungeons are made of, typed, from the TOML in `assets/`. `docs/content.md`
//! explains each field.

mod assets;
mod blueprint;
mod classes;
mod creatures;
mod earnings;
mod effect_template;
#[cfg(test)]
mod effect_tests;
mod emblem;
mod emblem_path;
mod endings;
mod gathered;
mod guises;
mod hazards;
pub mod headcount;
mod look;
mod materials;
mod mechanism;
mod motif;
mod narration;
mod other_names;
mod ploys;
mod portraits;
mod schema;
mod sequels;
mod set_piece;
mod sprite;
mod story;
mod strikes;
mod template;
#[cfg(test)]
mod tests;
mod theme;
mod toned;

use std::collections::BTreeMap;

pub use self::assets::Assets;
use self::assets::Lazy;
pub use self::blueprint::{Blueprint, GroundKind, PlanLength};
use self::creatures::Ban;
use self::emblem::Emblem;
pub use self::emblem::EmblemShape;
pub use self::endings::{EndingId, EndingOffer};
pub use self::hazards::{TerrainRules, TrapKind};
pub use self::look::{Look, Material, Paving, Rock};
pub use self::materials::{Flooring, Grain, Substance, ThemeMaterials};
pub use self::mechanism::{
    ConsequenceKind, MechanismAim, MechanismKind, MechanismOrder, NewTerrain,
};
pub use self::motif::{MarkKind, Masonry, Motif, MotifMark, MotifPart, Sketch};
pub use self::narration::Phrase;
pub use self::ploys::{PloyKind, PropNeed, Troupe, Wits};
pub use self::portraits::{PortraitId, Portraits};
pub use self::schema::*;
pub use self::sequels::Treatment;
pub use self::set_piece::{SetPieceOrder, SetPieceStock};
pub use self::sprite::{FULL_INK, Relief, RockHeap, Shape, Sprite, Technique};
pub use self::story::*;
pub use self::strikes::Casualty;
pub use self::template::{DescentRooms, Pattern, Patterns, SLOT, Template};
pub use self::theme::{Arrangement, Depth, Function, FurnitureRule, RoomSize, Theme};
pub use self::toned::Toned;
use crate::model::dungeon::{Options, StatBlock, TerrainKind};

/// All the game content that dungeons are generated from.
///
/// It is cheap to clone. Each file is parsed on first use, so a process pays only for what it
/// needs.
#[derive(Clone)]
pub struct Content {
    pub themes: BTreeMap<String, Lazy<Theme>>,
    pub factions: Lazy<BTreeMap<String, Faction>>,
    /// The names and activities of a faction that is gathered round a creature. It has no creatures.
    pub gathered: Lazy<Faction>,
    /// What creatures may try in a fight.
    pub ploys: Lazy<ploys::Ploys>,
    /// The stat blocks of the SRD, with a campaign's own laid over them.
    pub bestiary: Lazy<BTreeMap<String, StatBlock>>,
    /// The stat blocks of the SRD alone, under their own names and those of their guises.
    pub srd: Lazy<BTreeMap<String, StatBlock>>,
    /// The creatures that borrow one of the SRD's stat blocks, such as orcs, by their own names.
    pub guises: Lazy<BTreeMap<String, guises::Guise>>,
    /// The creatures that the GM asked to leave out.
    pub ban: Ban,
    /// The starts of the checksums of release 0.1's shortened stat blocks. A file's stat block that
    /// matches one is given its whole rules.
    pub abridged: Lazy<Vec<String>>,
    /// What the players see of each creature, by the name of its stat block.
    pub appearances: Lazy<BTreeMap<String, Appearance>>,
    /// How each class's ready-made character is built, by the name of the class.
    classes: Lazy<BTreeMap<String, classes::ClassTemplate>>,
    pub lore: Lazy<BTreeMap<String, Lore>>,
    pub other_names: Lazy<other_names::OtherNames>,
    pub plots: Lazy<BTreeMap<String, Plot>>,
    /// The lieutenants' troubles that suit any plot.
    pub situations: Lazy<Vec<Situation>>,
    /// The stories written for each faction, by the faction's id.
    pub stories: BTreeMap<String, Lazy<StoryTemplates>>,
    /// The stories that suit any faction and assume nothing of the leader or the objective, by the
    /// id of their plot.
    pub open_stories: BTreeMap<String, Lazy<StoryTemplates>>,
    pub sequels: Lazy<sequels::SequelTexts>,
    /// What the referee of a delve says.
    pub narration: Lazy<narration::Narration>,
    pub puzzles: Lazy<Vec<PuzzleTemplate>>,
    /// The stock of rooms that stories order, by id.
    pub set_pieces: BTreeMap<String, Lazy<SetPieceStock>>,
    /// The marks by which a side's rooms are known.
    pub side_looks: Lazy<Vec<SideLook>>,
    /// The words for using each kind of furniture in a fight, by the kind's id.
    pub stunts: Lazy<BTreeMap<String, StuntWords>>,
    /// What is found in or on each kind of furniture when it holds no treasure, by the kind's id.
    pub contents: Lazy<BTreeMap<String, Contents>>,
    /// The kinds of furniture, by id.
    pub pieces: Lazy<BTreeMap<String, Piece>>,
    /// The groups of stray creatures, which follow no faction.
    pub packs: Lazy<Vec<Pack>>,
    pub traps: Lazy<Vec<TrapKind>>,
    pub oddities: Lazy<Vec<OddityKind>>,
    /// The kinds of mechanism, by id.
    pub mechanisms: Lazy<BTreeMap<String, MechanismKind>>,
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
    /// The doors, bridges, rails and traps of paintings.
    pub fixtures: Lazy<BTreeMap<String, Sprite>>,
    /// What sprites are made of in paintings.
    pub substances: Lazy<BTreeMap<String, Substance>>,
    pub pieces: Lazy<BTreeMap<String, Piece>>,
}

impl Content {
    /// Returns the content that is compiled into the program.
    pub fn built_in() -> Self {
        Self::new(&Assets::built_in())
    }

    /// Returns the content that some asset files describe. None of them is parsed yet.
    pub fn new(assets: &Assets) -> Self {
        let pieces = assets.merged("furniture");
        let guises: Lazy<BTreeMap<String, guises::Guise>> = assets.file("guises");
        let srd = guises::with_guises(assets.merged("bestiary"), guises.clone());
        Self {
            themes: assets.each_in("themes"),
            factions: assets.all_in("factions"),
            gathered: assets.file("gathered"),
            ploys: assets.file("ploys"),
            bestiary: srd.clone(),
            srd,
            guises,
            ban: Ban::default(),
            abridged: assets.list("abridged"),
            appearances: assets.file("looks"),
            classes: assets.file("classes"),
            lore: assets.merged("lore"),
            other_names: assets.file("other-names"),
            plots: assets.file("plots"),
            situations: assets.list("situations"),
            stories: assets.each_in("stories"),
            open_stories: assets.each_in("open-stories"),
            sequels: assets.file("sequels"),
            set_pieces: assets.each_in("set-pieces"),
            side_looks: assets.list("side-looks"),
            contents: assets.file("contents"),
            narration: assets.file("narration"),
            puzzles: assets.list("puzzles"),
            stunts: assets.file("stunts"),
            pieces: pieces.clone(),
            packs: assets.list("strays"),
            traps: assets.list("traps"),
            oddities: assets.list("oddities"),
            mechanisms: assets.file("mechanisms"),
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
                fixtures: assets.file("fixtures"),
                substances: assets.file("materials"),
                pieces,
            },
        }
    }

    /// Returns the theme that a dungeon's options name. If there is no such theme it returns the
    /// usual one, so that a saved dungeon still opens after its theme's file is removed.
    pub fn theme(&self, options: &Options) -> &Theme {
        match self.themes.get(&options.theme) {
            Some(theme) => theme,
            None => &self.themes[&self.common.usual_theme],
        }
    }
}
