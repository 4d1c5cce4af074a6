//! Says what has gone wrong with the database, in words for whoever hosts it.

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
    /// A spent quota comes here, since SQLite calls a disk full only if it has no space at all.
    #[error("the database's disk refused a read or a write: it may be over its quota, or failing")]
    Disk,
    #[error("the database is locked by another program, or too busy")]
    Locked,
    #[error("the database is read-only")]
    ReadOnly,
    #[error(
        "the database was made by a newer version of Lairwright: run that version, or restore a \
         backup"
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
    /// Sorts a database error by its cause, so that the host can be told what to fix.
    fn from(error: sqlx::Error) -> Self {
        if matches!(error, sqlx::Error::PoolTimedOut) {
            return Self::Locked;
        }
        match primary_result_code(&error) {
            Some(BUSY | LOCKED) => Self::Locked,
            Some(READONLY) => Self::ReadOnly,
            Some(IOERR) => Self::Disk,
            Some(CORRUPT | NOTADB) => Self::Damaged,
            Some(FULL) => Self::Full,
            Some(CANTOPEN) => Self::Unopenable,
            _ => Self::Other(error),
        }
    }
}

/// Returns SQLite's general code for an error, or `None` if the error did not come from SQLite.
fn primary_result_code(error: &sqlx::Error) -> Option<i32> {
    let extended: i32 = error.as_database_error()?.code()?.parse().ok()?;
    // An extended result code has the primary one in its lowest byte.
    Some(extended & 0xFF)
}

impl From<serde_json::Error> for StoreError {
    /// Treats stored JSON that cannot be read as damage, since only this program writes it.
    fn from(_: serde_json::Error) -> Self {
        Self::Damaged
    }
}

impl From<MigrateError> for StoreError {
    /// Explains a failed migration. A database that has had a migration which this program lacks
    /// was made by a newer version.
    fn from(error: MigrateError) -> Self {
        match error {
            MigrateError::VersionMissing(_) => Self::Newer,
            MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => error.into(),
            _ => Self::Damaged,
        }
    }
}
