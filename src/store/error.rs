//! What can go wrong with the database, in words for whoever hosts it.

use sqlx::migrate::MigrateError;

// SQLite's primary result codes.
const BUSY: i32 = 5;
const LOCKED: i32 = 6;
const READONLY: i32 = 8;
const IOERR: i32 = 10;
const CORRUPT: i32 = 11;
const FULL: i32 = 13;
const CANTOPEN: i32 = 14;
const NOTADB: i32 = 26;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the database's disk is full")]
    Full,
    /// SQLite calls a disk full only if it has no space at all, and not if a quota is spent.
    #[error("the database's disk refused a read or a write: it may be over its quota, or failing")]
    Disk,
    #[error("the database is locked by another program, or too busy")]
    Locked,
    #[error("the database is read-only")]
    ReadOnly,
    #[error(
        "the database was made by a newer version of Lairwright: run that version, or restore a backup"
    )]
    Newer,
    #[error("the database is damaged, or is not one of Lairwright's")]
    Damaged,
    #[error(
        "the database file cannot be opened: check that its folder exists and can be written to"
    )]
    Unopenable,
    #[error("the database failed: {0}")]
    Other(sqlx::Error),
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        let extended = error
            .as_database_error()
            .and_then(|error| error.code()?.parse::<i32>().ok());
        match (extended.map(|code| code & 0xFF), &error) {
            (Some(BUSY | LOCKED), _) | (_, sqlx::Error::PoolTimedOut) => Self::Locked,
            (Some(READONLY), _) => Self::ReadOnly,
            (Some(IOERR), _) => Self::Disk,
            (Some(CORRUPT | NOTADB), _) => Self::Damaged,
            (Some(FULL), _) => Self::Full,
            (Some(CANTOPEN), _) => Self::Unopenable,
            _ => Self::Other(error),
        }
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(_: serde_json::Error) -> Self {
        Self::Damaged
    }
}

impl From<MigrateError> for StoreError {
    fn from(error: MigrateError) -> Self {
        match error {
            MigrateError::VersionMissing(_) => Self::Newer,
            MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => error.into(),
            _ => Self::Damaged,
        }
    }
}
