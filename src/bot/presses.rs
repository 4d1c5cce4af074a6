//! A button that makes something, pressed twice in haste, makes it once.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::action::Action;
use crate::play::UserId;

/// A dungeon can be made in less time than lies between the two clicks of a double click.
const DOUBLE_CLICK: Duration = Duration::from_millis(700);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ButtonPress {
    pub user: UserId,
    pub message: Option<i64>,
    pub button: String,
    pub value: Option<String>,
}

/// The presses that are being answered, and until when each that has been answered still counts.
#[derive(Default)]
pub struct Presses(Mutex<HashMap<ButtonPress, Option<Instant>>>);

/// Until it is dropped, the same press is a repeat.
pub struct Held<'a> {
    presses: &'a Presses,
    press: ButtonPress,
    until: Instant,
}

impl Presses {
    /// Nothing, if it is a repeat.
    pub fn hold(&self, press: ButtonPress, action: &Action) -> Option<Held<'_>> {
        let (mut held, now) = (self.held(), Instant::now());
        held.retain(|_, until| until.is_none_or(|until| until > now));
        if held.contains_key(&press) {
            return None;
        }
        held.insert(press.clone(), None);
        let until = if matches!(action, Action::Another(_)) {
            now + DOUBLE_CLICK
        } else {
            now
        };
        Some(Held {
            presses: self,
            press,
            until,
        })
    }

    fn held(&self) -> MutexGuard<'_, HashMap<ButtonPress, Option<Instant>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.presses
            .held()
            .insert(self.press.clone(), Some(self.until));
    }
}

impl Action {
    /// The others show the same again, or carry a version that tells a repeat from a new press.
    pub fn makes_something_each_time(&self) -> bool {
        use Action::{Another, Export, Fight, Parts, Remove, Restock, Reveal, RevealAll};
        matches!(
            self,
            Another(_)
                | Export(_)
                | Fight(..)
                | Parts(..)
                | Remove(..)
                | Restock(..)
                | Reveal(..)
                | RevealAll(_)
        )
    }
}
