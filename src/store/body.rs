//! How a dungeon, or a room that was restocked, is kept.

use std::io::{Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Result, StoreError};

/// Gzipped JSON. Packing and unpacking are work for a blocking thread.
#[derive(sqlx::Type)]
#[sqlx(transparent)]
pub struct Body(Vec<u8>);

impl Body {
    pub fn pack(value: &impl Serialize) -> Self {
        let json = serde_json::to_vec(value).expect("a dungeon is plain data");
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(4));
        Self(packer.write_all(&json).and_then(|()| packer.finish()).expect("memory can be written to"))
    }

    pub fn unpack<T: DeserializeOwned>(&self) -> Result<T> {
        let mut json = String::new();
        flate2::read::GzDecoder::new(self.0.as_slice()).read_to_string(&mut json).map_err(|_| StoreError::Damaged)?;
        serde_json::from_str(&json).map_err(|_| StoreError::Damaged)
    }
}
