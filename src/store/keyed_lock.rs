//! One change to a dungeon or a post at a time, so that two GMs at once each build on the other's work,
//! while the database's one writer is held only to write.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError, Weak};

type Queue = tokio::sync::Mutex<()>;

#[derive(Clone)]
pub struct KeyedLock<Id>(Arc<Mutex<HashMap<Id, Weak<Queue>>>>);

impl<Id> Default for KeyedLock<Id> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

/// Others wait until it is dropped.
pub type Turn = tokio::sync::OwnedMutexGuard<()>;

impl<Id: Eq + Hash> KeyedLock<Id> {
    pub async fn take(&self, id: Id) -> Turn {
        self.queue(id).lock_owned().await
    }

    fn queue(&self, id: Id) -> Arc<Queue> {
        let mut queues = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        queues.retain(|_, queue| queue.strong_count() > 0);
        let queue = queues.get(&id).and_then(Weak::upgrade).unwrap_or_default();
        queues.insert(id, Arc::downgrade(&queue));
        queue
    }
}
