//! Keeps the database from the machine's other users, and deleted text from lingering in it.

use std::path::Path;

use super::{Store, StoreError};

/// SQLite gives its other files the mode of this one. Whatever stops this will stop SQLite too, which says why.
#[cfg(unix)]
pub fn create_privately(path: &Path) {
    use std::os::unix::fs::OpenOptionsExt;
    _ = std::fs::File::options()
        .write(true)
        .create_new(true)
        .mode(0o600)
        .open(path);
}

/// A database that only its owner and group can open was set so on purpose, and is left alone.
#[cfg(unix)]
pub fn close_to_others(database: &Path) {
    use std::os::unix::fs::PermissionsExt;
    const OTHERS: u32 = 0o007;
    const OWNER: u32 = 0o700;
    for ending in ["", "-wal", "-shm"] {
        let path = [database.as_os_str(), ending.as_ref()]
            .into_iter()
            .collect::<std::ffi::OsString>();
        let Ok(mode) = std::fs::metadata(&path).map(|file| file.permissions().mode()) else {
            continue;
        };
        if mode & OTHERS != 0
            && let Err(error) =
                std::fs::set_permissions(&path, std::fs::Permissions::from_mode(mode & OWNER))
        {
            tracing::warn!(%error, "the database is open to every user of this machine");
        }
    }
}

#[cfg(not(unix))]
pub fn create_privately(_: &Path) {}

#[cfg(not(unix))]
pub fn close_to_others(_: &Path) {}

impl Store {
    /// Empties the write-ahead log, in which deleted rows would linger. Another program's reading can prevent it.
    pub async fn scrub(&self) {
        // SQLite says that it was busy in the result, and not as an error.
        let was_busy = sqlx::query_scalar("PRAGMA wal_checkpoint(TRUNCATE)")
            .fetch_one(&self.writer)
            .await;
        let error = match was_busy {
            Ok(false) => return,
            Ok(true) => StoreError::Locked,
            Err(error) => error.into(),
        };
        tracing::warn!(%error, "deleted text stays in the write-ahead log until the next try");
    }
}
