//! Everything that dungeons are made of, typed, from the TOML in `assets/`. `docs/content.md`
//! explains each field. Files are parsed on first use, so a run pays only for what it draws on.

mod schema;
mod template;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use include_dir::{Dir, include_dir};
use serde::de::DeserializeOwned;

pub use self::schema::*;
pub use self::template::{DescentRooms, Pattern, Patterns, SLOT, Template};
use crate::dungeon::{Dungeon, StatBlock, Theme};

static ASSETS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// Assets are part of the binary and the tests load them all, so a fault in one is a bug.
pub fn load<T: DeserializeOwned>(path: &str) -> T {
    let file = ASSETS.get_file(path).unwrap_or_else(|| panic!("assets/{path} is missing"));
    toml::from_slice(file.contents()).unwrap_or_else(|error| panic!("assets/{path}: {error}"))
}

/// Each file of a folder, by its name without the ending.
fn load_folder<T: DeserializeOwned>(folder: &str) -> BTreeMap<String, T> {
    let paths = ASSETS.get_dir(folder).into_iter().flat_map(Dir::files).map(|file| file.path());
    let stems = paths.filter_map(|path| path.file_stem()?.to_str());
    stems.map(|stem| (stem.to_owned(), load(&format!("{folder}/{stem}.toml")))).collect()
}

/// The tables of all a folder's files, as one.
pub fn load_merged<T: DeserializeOwned>(folder: &str) -> BTreeMap<String, T> {
    load_folder::<BTreeMap<String, T>>(folder).into_values().flatten().collect()
}

pub static PIECES: LazyLock<BTreeMap<String, Piece>> = LazyLock::new(|| load_merged("furniture"));
pub static FACTIONS: LazyLock<BTreeMap<String, Faction>> = LazyLock::new(|| load_folder("factions"));
pub static BESTIARY: LazyLock<BTreeMap<String, StatBlock>> = LazyLock::new(|| load("bestiary.toml"));
pub static PACKS: LazyLock<Vec<Pack>> = LazyLock::new(|| load_list("strays.toml"));
pub static TRAPS: LazyLock<Vec<TrapKind>> = LazyLock::new(|| load_list("traps.toml"));
pub static ODDITIES: LazyLock<Vec<OddityKind>> = LazyLock::new(|| load_list("oddities.toml"));
pub static TREASURE: LazyLock<TreasureTables> = LazyLock::new(|| load("treasure.toml"));
pub static WORDS: LazyLock<Words> = LazyLock::new(|| load("words.toml"));
pub static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| load("layouts/patterns.toml"));
pub static WARREN_ROOMS: LazyLock<Vec<Template>> = LazyLock::new(|| load_list("layouts/warren.toml"));
pub static DESCENT_ROOMS: LazyLock<DescentRooms> = LazyLock::new(|| load("layouts/descent.toml"));

/// A file that holds one array.
fn load_list<T: DeserializeOwned>(path: &str) -> Vec<T> {
    load::<BTreeMap<String, Vec<T>>>(path).into_values().flatten().collect()
}

pub fn theme(theme: Theme) -> &'static ThemeContent {
    const COUNT: usize = <Theme as strum::VariantArray>::VARIANTS.len();
    static THEMES: [OnceLock<ThemeContent>; COUNT] = [const { OnceLock::new() }; COUNT];
    THEMES[theme as usize].get_or_init(|| load(&format!("themes/{theme}.toml")))
}

/// Gives a dungeon the figures of every creature in it that the bestiary knows.
pub fn add_stat_blocks(dungeon: &mut Dungeon) {
    let missing = dungeon.creature_names().filter(|name| !dungeon.stat_blocks.contains_key(*name));
    let found: BTreeMap<&String, &StatBlock> = missing.filter_map(|name| BESTIARY.get_key_value(name)).collect();
    dungeon.stat_blocks.extend(found.into_iter().map(|(name, block)| (name.clone(), block.clone())));
}
