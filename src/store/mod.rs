//! Campaigns in SQLite. All SQL lives here, and no rule about who may do what.

mod campaigns;
mod channels;
mod dungeons;
mod error;
mod excerpts;
mod fights;
mod keyed_lock;
mod monsters;
mod names;
mod packed;
mod posts;
mod privacy;
mod rows;
mod runs;
#[cfg(test)]
mod tests;
mod undos;
mod upgrade;

use std::path::Path;
use std::time::Duration;

use sqlx::pool::PoolConnection;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{Connection, Sqlite, SqliteConnection, SqlitePool};

pub use self::campaigns::Campaign;
pub use self::channels::{Scope, Visit};
pub use self::dungeons::{Draft, Listing};
pub use self::error::StoreError;
pub use self::excerpts::Extent;
pub use self::fights::FightRow;
pub use self::keyed_lock::KeyedLock;
pub use self::names::{RoomName, RoomSearch};
pub use self::posts::{ExpectedPost, Post, Subject};
pub use self::rows::{ChangedRows, DungeonRows};
pub use self::runs::{RunInChannel, RunListing};
pub use self::undos::UndoRow;
use crate::content::Content;

const READERS: u32 = 4;
/// How long a write waits for another process to let go of the file.
const LOCK_WAIT: Duration = Duration::from_secs(3);
/// How long anything waits for its turn within this process.
const QUEUE_WAIT: Duration = Duration::from_secs(20);

macro_rules! ids {
    ($($name:ident),+) => {$(
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, sqlx::Type, serde::Serialize, serde::Deserialize)]
        #[sqlx(transparent)]
        pub struct $name(pub i64);
    )+};
}
ids!(
    UserId,
    ChannelId,
    CampaignId,
    DungeonId,
    InvitationId,
    RunId,
    EditId,
    FightId,
    MonsterId
);

type Result<T, E = StoreError> = std::result::Result<T, E>;

#[derive(Clone)]
pub struct Store {
    readers: SqlitePool,
    /// One connection, so that writes queue here in order rather than poll SQLite's lock.
    writer: SqlitePool,
    pub turns: KeyedLock<DungeonId>,
}

/// A connection for reading, or a transaction for writing that is undone unless it is committed.
pub struct Db(Handle);

enum Handle {
    Reading(PoolConnection<Sqlite>),
    Writing {
        transaction: sqlx::Transaction<'static, Sqlite>,
        tick: i64,
    },
}

impl Store {
    /// Creates the file if need be, and brings it up to date.
    pub async fn open(path: &Path, content: &Content) -> Result<Self> {
        privacy::create_privately(path);
        let options = SqliteConnectOptions::new()
            .filename(path)
            .busy_timeout(LOCK_WAIT);
        let writing = options
            .clone()
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full);
        let pool = |size| {
            SqlitePoolOptions::new()
                .max_connections(size)
                .acquire_timeout(QUEUE_WAIT)
                .test_before_acquire(false)
                .idle_timeout(None)
                .max_lifetime(None)
        };
        // What a user deletes is overwritten, not just unlinked.
        let writer = pool(1)
            .connect_with(writing.pragma("secure_delete", "on"))
            .await?;
        let mut upgrading = Db(Handle::Writing {
            transaction: writer.begin_with("BEGIN IMMEDIATE").await?,
            tick: 0,
        });
        upgrading.upgrade(content).await?;
        upgrading.commit().await?;
        let readers = pool(READERS).connect_with(options.read_only(true)).await?;
        let store = Self {
            readers,
            writer,
            turns: KeyedLock::default(),
        };
        // A database that cannot be written should stop the bot now, not at someone's table.
        store.write().await?.commit().await?;
        privacy::close_to_others(path);
        store.scrub().await;
        Ok(store)
    }

    pub async fn read(&self) -> Result<Db> {
        Ok(Db(Handle::Reading(self.readers.acquire().await?)))
    }

    pub async fn write(&self) -> Result<Db> {
        let mut transaction = self.writer.begin_with("BEGIN IMMEDIATE").await?;
        let tick = sqlx::query_scalar("UPDATE clock SET tick = tick + 1 RETURNING tick")
            .fetch_one(&mut *transaction)
            .await?;
        Ok(Db(Handle::Writing { transaction, tick }))
    }

    pub async fn is_readable(&self) -> bool {
        sqlx::query("SELECT tick FROM clock")
            .fetch_one(&self.readers)
            .await
            .is_ok()
    }

    pub async fn forget_old_tokens(&self) -> Result<()> {
        let mut db = self.write().await?;
        db.forget_old_tokens().await?;
        db.commit().await
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}

/// Runs work off the async threads. A panic in it becomes the caller's own.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work)
        .await
        .unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}

/// Copies a database that may be in use into a new file, as of one moment.
pub async fn backup(database: &Path, copy: &str) -> Result<()> {
    let mut source = SqliteConnection::connect_with(
        &SqliteConnectOptions::new()
            .filename(database)
            .read_only(true),
    )
    .await?;
    privacy::create_privately(copy.as_ref());
    sqlx::query("VACUUM INTO ?")
        .bind(copy)
        .execute(&mut source)
        .await?;
    Ok(source.close().await?)
}

impl Db {
    fn sql(&mut self) -> &mut SqliteConnection {
        match &mut self.0 {
            Handle::Reading(connection) => connection,
            Handle::Writing { transaction, .. } => transaction,
        }
    }

    /// This write's place in the order of all writes. The wall clock could tie, or run backward.
    fn tick(&self) -> i64 {
        match self.0 {
            Handle::Reading(_) => 0,
            Handle::Writing { tick, .. } => tick,
        }
    }

    pub async fn commit(self) -> Result<()> {
        if let Handle::Writing { transaction, .. } = self.0 {
            transaction.commit().await?;
        }
        Ok(())
    }
}
