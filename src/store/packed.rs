//! What is kept as gzipped JSON, since nobody would read it with SQL.

use std::io::{Read, Write};

use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Result, StoreError};

/// Higher levels save little on a room, and cost half as much again.
const COMPRESSION: flate2::Compression = flate2::Compression::new(4);

#[derive(sqlx::Type)]
#[sqlx(transparent)]
pub struct Packed(Vec<u8>);

impl Packed {
    pub fn of(value: &impl Serialize) -> Self {
        let json = serde_json::to_vec(value).expect("a dungeon is plain data");
        let mut packer = GzEncoder::new(Vec::new(), COMPRESSION);
        Self(
            packer
                .write_all(&json)
                .and_then(|()| packer.finish())
                .expect("memory can be written to"),
        )
    }

    pub fn json(&self) -> Result<String> {
        let mut json = String::new();
        GzDecoder::new(self.0.as_slice())
            .read_to_string(&mut json)
            .map_err(|_| StoreError::Damaged)?;
        Ok(json)
    }

    pub fn unpack<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(serde_json::from_str(&self.json()?)?)
    }
}
