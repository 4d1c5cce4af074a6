//! One change to a dungeon at a time, so that two GMs at once each build on the other's work,
//! while the database's one writer is held only to write.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::DungeonId;

type Queue = tokio::sync::Mutex<()>;

#[derive(Clone, Default)]
pub struct Turns(Arc<Mutex<HashMap<DungeonId, Weak<Queue>>>>);

/// Others wait until it is dropped.
pub type Turn = tokio::sync::OwnedMutexGuard<()>;

impl Turns {
    pub async fn take(&self, id: DungeonId) -> Turn {
        self.queue(id).lock_owned().await
    }

    fn queue(&self, id: DungeonId) -> Arc<Queue> {
        let mut queues = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        queues.retain(|_, queue| queue.strong_count() > 0);
        let queue = queues.get(&id).and_then(Weak::upgrade).unwrap_or_default();
        queues.insert(id, Arc::downgrade(&queue));
        queue
    }
}
