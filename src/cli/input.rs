//! Reads the files that are named on the command line.

use std::io::Read;
use std::path::Path;

use anyhow::Context;

use crate::file::{FileError, MAX_FILE_BYTES};

/// Reads a file and passes its bytes to `parse`. An error from either step names the file.
pub fn read_and_parse<T>(
    path: &Path,
    parse: impl FnOnce(&[u8]) -> Result<T, FileError>,
) -> anyhow::Result<T> {
    let bytes = read_capped(path).with_context(|| format!("cannot read {}", path.display()))?;
    parse(&bytes).with_context(|| format!("cannot use {}", path.display()))
}

/// Reads a file, but stops one byte past the size limit. That is enough for the parser to refuse a
/// huge file, without loading all of it.
fn read_capped(path: &Path) -> std::io::Result<Vec<u8>> {
    let file = std::fs::File::open(path)?;
    let mut bytes = Vec::new();
    file.take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}
