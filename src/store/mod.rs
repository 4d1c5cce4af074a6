//! Keeps campaigns in SQLite. All SQL lives here, and no rule about who may do what.

mod campaigns;
mod channels;
mod delves;
mod dungeons;
mod error;
mod excerpts;
mod fights;
mod keyed_lock;
mod monsters;
mod names;
mod packed;
mod parties;
mod plans;
mod posts;
mod presses;
mod privacy;
mod rows;
mod runs;
#[cfg(test)]
mod tests;
mod undos;
mod upgrade;

use std::path::Path;
use std::time::Duration;

use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{Connection, Sqlite, SqliteConnection, SqlitePool, Transaction};

pub use self::campaigns::Campaign;
pub use self::channels::{Scope, Visit, VisitKind};
pub use self::delves::DelveRow;
pub use self::dungeons::{Draft, Listing};
pub use self::error::StoreError;
pub use self::excerpts::Extent;
pub use self::fights::FightRow;
pub use self::keyed_lock::{KeyedGuard, KeyedLock};
pub use self::names::{RoomName, RoomSearch};
pub use self::parties::PartyUndo;
pub use self::posts::{ExpectedPost, Post, PostSubject};
pub use self::rows::{ChangedRows, DungeonRows};
pub use self::runs::{RunInChannel, RunListing};
pub use self::undos::UndoRow;
use crate::content::Content;

const READ_CONNECTIONS: u32 = 4;
/// How long a write waits for another process to let go of the file.
const LOCK_WAIT: Duration = Duration::from_secs(3);
/// How long a request waits for one of this process's connections to come free.
const QUEUE_WAIT: Duration = Duration::from_secs(20);

macro_rules! ids {
    ($($name:ident),+) => {$(
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[derive(sqlx::Type, serde::Serialize, serde::Deserialize)]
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
    MonsterId,
    TableId,
    PartyUndoId
);

type Result<T, E = StoreError> = std::result::Result<T, E>;

/// The connections to one database file. Clones share them.
///
/// Drop or commit one [`Db`] before asking for another. There are few connections, so requests
/// that each held one while they waited for a second could wait for ever.
#[derive(Clone)]
pub struct Store {
    readers: SqlitePool,
    /// This pool has one connection, so that writes queue here in order and do not poll SQLite.
    writer: SqlitePool,
    /// On whose behalf this clone asks for connections, if on anybody's.
    user: Option<UserId>,
    /// A request holds its user's lock while it waits for a connection. So a user who sends hundreds
    /// at once has only one of them ahead of anybody else's.
    reader_queues: KeyedLock<Option<UserId>>,
    writer_queues: KeyedLock<Option<UserId>>,
}

/// One transaction, through which every query runs. It is undone unless it is committed.
pub struct Db {
    transaction: Transaction<'static, Sqlite>,
    /// This write's place in the order of all writes, or 0 for a read. Rows are ordered by ticks
    /// because the wall clock could tie, or run backward.
    tick: i64,
}

impl Store {
    /// Opens the database at `path`, creating it if need be, and brings it up to date.
    pub async fn open(path: &Path, content: &Content) -> Result<Self> {
        privacy::create_privately(path);
        let options = SqliteConnectOptions::new()
            .filename(path)
            .busy_timeout(LOCK_WAIT);
        let write_options = options
            .clone()
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            // What a user deletes is overwritten, not just unlinked.
            .pragma("secure_delete", "on");
        let writer = pool_options(1).connect_with(write_options).await?;

        // A new database has no clock to tick until it has been upgraded.
        let mut upgrading = Db {
            transaction: writer.begin_with("BEGIN IMMEDIATE").await?,
            tick: 0,
        };
        upgrading.upgrade(content).await?;
        upgrading.commit().await?;

        let readers = pool_options(READ_CONNECTIONS)
            // The system caches the file too, so a reader keeps only 500 kB of it.
            .connect_with(options.read_only(true).pragma("cache_size", "-500"))
            .await?;
        let store = Self {
            readers,
            writer,
            user: None,
            reader_queues: KeyedLock::default(),
            writer_queues: KeyedLock::default(),
        };
        // A database that cannot be written should stop the bot now, not at someone's table.
        store.write().await?.commit().await?;
        privacy::close_to_others(path);
        store.scrub().await;
        Ok(store)
    }

    /// Returns a clone whose requests take turns with those of other users.
    pub fn for_user(&self, user: UserId) -> Self {
        Self {
            user: Some(user),
            ..self.clone()
        }
    }

    /// Begins a read transaction. All its queries see the database as it was at the first of them,
    /// whatever is written or deleted meanwhile.
    pub async fn read(&self) -> Result<Db> {
        let _first_in_line = self.reader_queues.lock(self.user).await;
        let transaction = self.readers.begin().await?;
        Ok(Db {
            transaction,
            tick: 0,
        })
    }

    /// Begins a write transaction. There is only one at a time, so do no slow work inside it.
    pub async fn write(&self) -> Result<Db> {
        let _first_in_line = self.writer_queues.lock(self.user).await;
        let mut transaction = self.writer.begin_with("BEGIN IMMEDIATE").await?;
        let tick = sqlx::query_scalar("UPDATE clock SET tick = tick + 1 RETURNING tick")
            .fetch_one(&mut *transaction)
            .await?;
        Ok(Db { transaction, tick })
    }

    /// Returns whether the database answers a query, for health checks.
    pub async fn is_readable(&self) -> bool {
        sqlx::query("SELECT tick FROM clock")
            .fetch_one(&self.readers)
            .await
            .is_ok()
    }

    /// Waits for the transactions that are under way, and closes every connection.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}

/// Returns the settings for a pool whose connections stay open for as long as the program runs.
fn pool_options(connections: u32) -> SqlitePoolOptions {
    SqlitePoolOptions::new()
        .max_connections(connections)
        .acquire_timeout(QUEUE_WAIT)
        .test_before_acquire(false)
        .idle_timeout(None)
        .max_lifetime(None)
}

/// Runs slow work off the async threads, and returns its result. If the work panics, so does the
/// caller.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(result) => result,
        Err(error) => std::panic::resume_unwind(error.into_panic()),
    }
}

/// Copies a database that may be in use into a new file, as of one moment.
pub async fn backup(database: &Path, copy: &str) -> Result<()> {
    let options = SqliteConnectOptions::new()
        .filename(database)
        .read_only(true);
    let mut source = SqliteConnection::connect_with(&options).await?;
    privacy::create_privately(copy.as_ref());
    sqlx::query("VACUUM INTO ?")
        .bind(copy)
        .execute(&mut source)
        .await?;
    Ok(source.close().await?)
}

impl Db {
    /// Returns the connection on which to run this transaction's queries.
    fn sql(&mut self) -> &mut SqliteConnection {
        &mut self.transaction
    }

    /// Saves all that the transaction wrote, and frees its connection.
    pub async fn commit(self) -> Result<()> {
        Ok(self.transaction.commit().await?)
    }
}
