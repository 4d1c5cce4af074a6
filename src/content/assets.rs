//! The TOML files that content is read from.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};
use serde::de::DeserializeOwned;

/// A value that is parsed on first use, and shared by all its clones.
pub type Lazy<T> = Arc<LazyLock<T, Box<dyn FnOnce() -> T + Send>>>;

const BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// Each file by its path without the ending: `themes/crypt`.
pub struct Assets(BTreeMap<String, Asset>);

#[derive(Clone)]
struct Asset {
    path: String,
    toml: &'static [u8],
}

impl Asset {
    /// Assets are part of the binary and the tests load them all, so a fault in one is a bug.
    fn parse<T: DeserializeOwned>(&self) -> T {
        toml::from_slice(self.toml)
            .unwrap_or_else(|error| panic!("assets/{}.toml: {error}", self.path))
    }
}

pub fn lazy<T>(make: impl FnOnce() -> T + Send + 'static) -> Lazy<T> {
    Arc::new(LazyLock::new(Box::new(make)))
}

impl Assets {
    pub fn built_in() -> Self {
        let mut assets = Self(BTreeMap::new());
        for file in BUILT_IN.files().chain(BUILT_IN.dirs().flat_map(Dir::files)) {
            if let Some(path) = file
                .path()
                .to_str()
                .and_then(|path| path.strip_suffix(".toml"))
            {
                assets.insert(path, file.contents());
            }
        }
        assets
    }

    /// Adds a file, or lays it over the one with its path.
    pub fn insert(&mut self, path: &str, toml: &'static [u8]) {
        self.0.insert(
            path.to_owned(),
            Asset {
                path: path.to_owned(),
                toml,
            },
        );
    }

    /// Each file of a folder, by its name.
    fn folder(&self, folder: &str) -> Vec<(String, Asset)> {
        let prefix = format!("{folder}/");
        self.0
            .iter()
            .filter_map(|(path, asset)| {
                Some((path.strip_prefix(&prefix)?.to_owned(), asset.clone()))
            })
            .collect()
    }

    pub(super) fn file<T: DeserializeOwned>(&self, path: &str) -> Lazy<T> {
        let asset = self.0[path].clone();
        lazy(move || asset.parse())
    }

    /// A file that holds one array.
    pub(super) fn list<T: DeserializeOwned>(&self, path: &str) -> Lazy<Vec<T>> {
        let asset = self.0[path].clone();
        lazy(move || {
            asset
                .parse::<BTreeMap<String, Vec<T>>>()
                .into_values()
                .flatten()
                .collect()
        })
    }

    /// A folder whose files are used one at a time.
    pub(super) fn each_in<T: DeserializeOwned>(&self, folder: &str) -> BTreeMap<String, Lazy<T>> {
        self.folder(folder)
            .into_iter()
            .map(|(name, asset)| (name, lazy(move || asset.parse())))
            .collect()
    }

    /// A folder whose files are used together.
    pub(super) fn all_in<T: DeserializeOwned>(&self, folder: &str) -> Lazy<BTreeMap<String, T>> {
        let files = self.folder(folder);
        lazy(move || {
            files
                .into_iter()
                .map(|(name, asset)| (name, asset.parse()))
                .collect()
        })
    }

    /// The tables of all a folder's files, as one.
    pub(super) fn merged<T: DeserializeOwned>(&self, folder: &str) -> Lazy<BTreeMap<String, T>> {
        let files = self.folder(folder);
        lazy(move || {
            files
                .iter()
                .flat_map(|(_, asset)| asset.parse::<BTreeMap<String, T>>())
                .collect()
        })
    }
}
