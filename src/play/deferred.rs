//! Puts off reading a dungeon until there is room to draw it.

use std::pin::Pin;

use super::{DungeonId, Result};

/// Something that a call has allowed its caller to see, and that has not been read yet.
///
/// A dungeon can have 600 rooms, and hundreds of requests can be waiting to be drawn. So a call
/// returns this, which costs almost nothing to hold, and the bot loads it when its turn comes.
pub struct Deferred<T> {
    pub dungeon: DungeonId,
    /// How many rooms it will hold, from which the bot chooses a queue.
    pub rooms: u16,
    read: Pin<Box<dyn Future<Output = Result<T>> + Send>>,
}

impl<T> Deferred<T> {
    /// Wraps a read that has not begun. `read` must do all its reading in one transaction. If it
    /// reads secrets it must check the caller's right there too, as that may have been lost since.
    pub(super) fn new(
        dungeon: DungeonId,
        rooms: u16,
        read: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Self {
        Self {
            dungeon,
            rooms,
            read: Box::pin(read),
        }
    }

    /// Reads it as it is now. This is refused if the dungeon has been deleted meanwhile.
    pub async fn load(self) -> Result<T> {
        self.read.await
    }
}
