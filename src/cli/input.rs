//! Files that are named on the command line.

use std::io::Read;
use std::path::Path;

use anyhow::Context;

use crate::file::{FileError, MAX_FILE_BYTES};

/// Reads no more of it than shows that it is too large.
pub fn read_with<T>(
    path: &Path,
    understand: impl FnOnce(&[u8]) -> Result<T, FileError>,
) -> anyhow::Result<T> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    understand(&bytes).with_context(|| format!("cannot use {}", path.display()))
}
