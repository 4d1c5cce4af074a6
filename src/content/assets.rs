//! Holds the TOML files in `assets/`, and parses each one when it is first needed.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::{fs, io};

use include_dir::{Dir, include_dir};
use serde::de::DeserializeOwned;

/// A value that is parsed on first use, and shared by all its clones.
pub type Lazy<T> = Arc<LazyLock<T, Box<dyn FnOnce() -> T + Send>>>;

const BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// The unparsed files that content is read from.
pub struct Assets {
    /// Each file, by its path without the extension, such as `themes/crypt`.
    files: BTreeMap<String, Asset>,
}

/// One unparsed TOML file.
#[derive(Clone)]
struct Asset {
    path: String,
    toml: &'static [u8],
}

impl Asset {
    /// Parses the file, and panics if it is not a valid `T`. Assets are part of the binary and the
    /// tests load them all, so a fault in one is a bug and not a user's mistake.
    fn parse<T: DeserializeOwned>(&self) -> T {
        read_toml(self.toml).unwrap_or_else(|error| panic!("assets/{}.toml: {error}", self.path))
    }
}

/// Reads a TOML document as a `T`. It goes by way of a JSON value, because the `toml` crate compiles each
/// type's reading code several times over, which made a fifth of the program's machine code.
pub(super) fn read_toml<T: DeserializeOwned>(toml: &[u8]) -> anyhow::Result<T> {
    let value: serde_json::Value = toml::from_slice(toml)?;
    Ok(serde_json::from_value(value)?)
}

/// Returns a shared value that calls `make` the first time that it or any clone of it is read.
/// Assets are parsed this way, so that a short run of the program parses only the files that it
/// uses.
pub fn lazy<T>(make: impl FnOnce() -> T + Send + 'static) -> Lazy<T> {
    Arc::new(LazyLock::new(Box::new(make)))
}

impl Assets {
    /// Returns the TOML files that were compiled into the program, from `assets/` and the folders
    /// directly inside it.
    pub fn built_in() -> Self {
        let mut assets = Self {
            files: BTreeMap::new(),
        };
        let files_in_folders = BUILT_IN.dirs().flat_map(Dir::files);
        for file in BUILT_IN.files().chain(files_in_folders) {
            if let Some(full_path) = file.path().to_str()
                && let Some(path) = full_path.strip_suffix(".toml")
            {
                assets.insert(path, file.contents());
            }
        }
        // A writer tries a change to the content this way, with no wait for the compiler.
        if cfg!(debug_assertions)
            && let Some(folder) = std::env::var_os("LAIRWRIGHT_ASSETS")
        {
            assets.files.clear();
            assets
                .insert_folder(Path::new(&folder), "")
                .expect("LAIRWRIGHT_ASSETS names a folder that can be read");
        }
        assets
    }

    /// Adds the TOML files that are on disk in a folder and below it, with `prefix` before their paths.
    fn insert_folder(&mut self, folder: &Path, prefix: &str) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let full_path = format!("{prefix}{}", entry.file_name().display());
            if entry.path().is_dir() {
                self.insert_folder(&entry.path(), &format!("{full_path}/"))?;
            } else if let Some(path) = full_path.strip_suffix(".toml") {
                self.insert(path, fs::read(entry.path())?.leak());
            }
        }
        Ok(())
    }

    /// Adds a file, or replaces the one that has its path. The path has no extension.
    pub fn insert(&mut self, path: &str, toml: &'static [u8]) {
        let asset = Asset {
            path: path.to_owned(),
            toml,
        };
        self.files.insert(path.to_owned(), asset);
    }

    /// Returns each file of a folder by its name, such as `crypt` for `themes/crypt`.
    fn files_in(&self, folder: &str) -> BTreeMap<String, Asset> {
        let prefix = format!("{folder}/");
        let mut files = BTreeMap::new();
        for (path, asset) in &self.files {
            if let Some(name) = path.strip_prefix(&prefix) {
                files.insert(name.to_owned(), asset.clone());
            }
        }
        files
    }

    /// Returns the contents of one file, to be parsed on first use.
    pub(super) fn file<T: DeserializeOwned>(&self, path: &str) -> Lazy<T> {
        let asset = self.files[path].clone();
        lazy(move || asset.parse())
    }

    /// Returns the items of a file that holds a single array, to be parsed on first use. TOML
    /// requires the array to have a key, which is ignored.
    pub(super) fn list<T: DeserializeOwned>(&self, path: &str) -> Lazy<Vec<T>> {
        let asset = self.files[path].clone();
        lazy(move || {
            let arrays: BTreeMap<String, Vec<T>> = asset.parse();
            arrays.into_values().flatten().collect()
        })
    }

    /// Returns the contents of each file in a folder, by the file's name. Each is parsed on its own
    /// first use, which suits a folder such as `themes`, of which a dungeon needs only one.
    pub(super) fn each_in<T: DeserializeOwned>(&self, folder: &str) -> BTreeMap<String, Lazy<T>> {
        let mut contents = BTreeMap::new();
        for (name, asset) in self.files_in(folder) {
            contents.insert(name, lazy(move || asset.parse()));
        }
        contents
    }

    /// Returns the contents of each file in a folder, by the file's name. All are parsed together
    /// on first use, which suits a folder such as `factions`, whose files are compared.
    pub(super) fn all_in<T: DeserializeOwned>(&self, folder: &str) -> Lazy<BTreeMap<String, T>> {
        let files = self.files_in(folder);
        lazy(move || {
            files
                .into_iter()
                .map(|(name, asset)| (name, asset.parse()))
                .collect()
        })
    }

    /// Returns the top-level entries of all the files in a folder as one map, to be parsed on first
    /// use. This lets a long table, such as the bestiary, be split over several files. No two of
    /// them may have an entry of the same name.
    pub(super) fn merged<T: DeserializeOwned>(&self, folder: &str) -> Lazy<BTreeMap<String, T>> {
        let files = self.files_in(folder);
        lazy(move || {
            let mut merged = BTreeMap::new();
            for file in files.values() {
                for (name, entry) in file.parse::<BTreeMap<String, T>>() {
                    let is_new = !merged.contains_key(&name);
                    assert!(is_new, "assets/{}.toml repeats {name}", file.path);
                    merged.insert(name, entry);
                }
            }
            merged
        })
    }
}
