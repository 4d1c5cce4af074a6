//! Keeps the database from the machine's other users, and deleted text from lingering in it.

use std::path::Path;

use super::{Store, StoreError};

/// Creates an empty file that only its owner can open, unless the file exists. SQLite gives its
/// other files the same mode.
///
/// A failure is ignored, since whatever caused it will stop SQLite too, which says why.
#[cfg(unix)]
pub fn create_privately(path: &Path) {
    use std::os::unix::fs::OpenOptionsExt;
    _ = std::fs::File::options()
        .write(true)
        .create_new(true)
        .mode(0o600)
        .open(path);
}

/// Leaves only the owner's permissions on any of a database's files that every user could open. A
/// file that only its owner and group can open was set so on purpose, and is left alone.
#[cfg(unix)]
pub fn close_to_others(database: &Path) {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;
    const OTHERS: u32 = 0o007;
    const OWNER: u32 = 0o700;

    for ending in ["", "-wal", "-shm"] {
        let mut path = database.as_os_str().to_owned();
        path.push(ending);
        let Ok(metadata) = fs::metadata(&path) else {
            continue;
        };
        let mode = metadata.permissions().mode();
        if mode & OTHERS == 0 {
            continue;
        }
        if let Err(error) = fs::set_permissions(&path, Permissions::from_mode(mode & OWNER)) {
            tracing::warn!(%error, "the database is open to every user of this machine");
        }
    }
}

/// Does nothing, since only Unix has file modes.
#[cfg(not(unix))]
pub fn create_privately(_: &Path) {}

/// Does nothing, since only Unix has file modes.
#[cfg(not(unix))]
pub fn close_to_others(_: &Path) {}

impl Store {
    /// Empties the write-ahead log, in which deleted rows would linger. If another program is
    /// reading the database, this fails with a warning and must be tried again later.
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
