//! What a party has earned and learnt, as it was at the time.
//!
//! The dungeon can be restocked, edited and renamed afterwards. The recap is made from the ledger,
//! so none of that changes what the party has done.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Secret;
use crate::model::dungeon::{Id, RoomNumber};
use crate::model::money::Money;

/// One line of the ledger. These are stored, so add fields and variants, but never change one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Earning {
    /// The room in which it was earned. Wanderers have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<RoomNumber>,
    pub cause: Cause,
    pub gain: Gain,
}

/// The deed that earned something. Taking the deed back strikes the earning out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    /// The creature with this id was overcome, or the treasure taken.
    Spent(Id),
    /// This was shown to the players.
    Shown(Secret),
    /// A wandering creature was beaten. This is its place among all those of the run, from 0.
    Wanderer(u32),
    /// The person with this serial gave the boon with this index among theirs.
    Gift(Id, u8),
}

/// What the party gained by a deed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gain {
    Foe {
        stat_block: String,
        xp: u32,
        /// Its own name, if it was one of the story's people.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        name: Option<String>,
        /// The words for one and for many of it, if the story gave it a look other than its kind's.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        look: Option<[String; 2]>,
    },
    Loot {
        item: String,
        #[serde(rename = "copper")]
        worth: Money,
    },
    Person {
        name: String,
    },
    /// A clue, a handout, or the sight of one of the story's things.
    Knowledge {
        title: String,
        text: String,
    },
}

/// A run's earnings, in the order in which they came.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Ledger(IndexMap<Cause, Earning>);

impl Ledger {
    /// Adds an earning, unless its deed has earned something already.
    pub fn add(&mut self, earning: Earning) {
        self.0.entry(earning.cause).or_insert(earning);
    }

    /// Removes what a deed earned, because the deed has been taken back.
    pub fn strike_out(&mut self, cause: Cause) {
        self.0.shift_remove(&cause);
    }

    /// Removes the earnings of every deed for which `keep` returns false.
    pub fn retain(&mut self, keep: impl Fn(Cause) -> bool) {
        self.0.retain(|&cause, _| keep(cause));
    }

    /// Returns whether a deed has earned something.
    pub fn has(&self, cause: Cause) -> bool {
        self.0.contains_key(&cause)
    }

    pub fn earnings(&self) -> impl Iterator<Item = &Earning> {
        self.0.values()
    }
}
