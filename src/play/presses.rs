//! Makes a double press count once.
//!
//! A call saves a hash of its press in the same transaction as its change. So a press that is
//! refused leaves no trace, and one that has counted is still known after a restart. Presses of
//! different controls have different hashes, and all of them count.

use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};

use super::{Caller, Refusal, Result};
use crate::store::Db;

/// How long a press of a versioned control is remembered.
const VERSIONED_LIFETIME: Duration = Duration::from_mins(60);
/// The longest that any other press is remembered. It is short because a bot that is killed while
/// it answers never says that it has finished, and the user will want to press again.
const LONGEST_ANSWER: Duration = Duration::from_secs(10);
/// The longest gap between the two clicks of a double click.
const DOUBLE_CLICK: Duration = Duration::from_millis(700);

/// How to tell a repeat of a press from a second press that is meant.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PressKind {
    /// The control's id changes whenever it has been used, as a fight's buttons carry the fight's
    /// version. The same press again is a repeat, even much later.
    Versioned,
    /// The control stays the same, as "Reveal" does. The same press again is a repeat until the
    /// first has been answered.
    Reusable,
    /// Like `Reusable`, but a repeat for at least the length of a double click. It is for a control
    /// that can be answered between the two clicks, and whose effect nobody wants twice.
    Costly,
}

/// One press of a button, or one pick from a menu.
#[derive(Debug, Clone, Copy)]
pub struct Press {
    digest: i64,
    kind: PressKind,
    arrived: Instant,
}

impl Press {
    /// Describes a press that has just arrived. Two presses are the same if `identity` is.
    pub fn new(identity: &str, kind: PressKind) -> Self {
        let hash = Sha256::digest(identity);
        Self {
            digest: i64::from_le_bytes(std::array::from_fn(|index| hash[index])),
            kind,
            arrived: Instant::now(),
        }
    }
}

impl Caller {
    /// Returns whether the caller's press has counted already. A typed command never has.
    pub(super) async fn is_repeated_press(&self, db: &mut Db) -> Result<bool> {
        match self.press {
            Some(press) => Ok(db.has_press(press.digest).await?),
            None => Ok(false),
        }
    }

    /// Records that the caller's press counts, or refuses it if it has counted already. Call this
    /// in the write transaction of the change that the press makes.
    pub(super) async fn count_press(&self, db: &mut Db) -> Result<()> {
        let Some(press) = self.press else {
            return Ok(());
        };
        if self.is_repeated_press(db).await? {
            return Err(Refusal::RepeatedPress.into());
        }
        let lifetime = match press.kind {
            PressKind::Versioned => VERSIONED_LIFETIME,
            PressKind::Reusable | PressKind::Costly => LONGEST_ANSWER,
        };
        Ok(db.save_press(press.digest, lifetime).await?)
    }

    /// Records that the caller's press has been answered, so that its control can be used again.
    /// Do not call this for a press that was refused as a repeat: the first may still be at work.
    pub async fn finish_press(&self) -> Result<()> {
        let Some(press) = self.press else {
            return Ok(());
        };
        let remaining = match press.kind {
            PressKind::Versioned => return Ok(()),
            PressKind::Reusable => Duration::ZERO,
            PressKind::Costly => DOUBLE_CLICK.saturating_sub(press.arrived.elapsed()),
        };
        let mut db = self.store.write().await?;
        if db.has_press(press.digest).await? {
            db.save_press(press.digest, remaining).await?;
            db.commit().await?;
        }
        Ok(())
    }
}
