//! What a feud, a heist, a mystery and a hunt say of themselves, beyond what every story does. A race
//! and a ruin need only their people and facts.

use serde::Deserialize;

use crate::model::dungeon::{Barrier, Deed, MistakeCost, QuarrySigns};

/// How one side can be set on another, as templates for the fields of a `Feud`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FeudTemplate {
    pub attacker: String,
    pub victim: String,
    pub needs: Vec<Deed>,
    pub spark: String,
    pub battle: String,
}

/// The words for a heist's alarm, and for each way into its vault.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HeistTemplate {
    /// What the party notices at each stage, in the order of `AlarmResponse`.
    pub alarm: [String; 3],
    pub guards: String,
    pub lock: String,
    pub secret: String,
}

impl HeistTemplate {
    /// Returns the words for the way into the vault that has this barrier.
    pub fn way_past(&self, barrier: Barrier) -> &str {
        match barrier {
            Barrier::Guards => &self.guards,
            Barrier::Lock => &self.lock,
            Barrier::Secret => &self.secret,
        }
    }
}

/// A mystery as it is written, as templates for the fields of a `Mystery`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MysteryTemplate {
    pub question: String,
    pub suspects: [String; 3],
    pub culprit: String,
    pub if_right: String,
    pub if_wrong: String,
    pub cost: MistakeCost,
}

/// Where a hunt's quarry can be beaten, and what it leaves behind it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HuntTemplate {
    /// The id of the set piece that is the ground.
    pub ground: String,
    /// The id of the thing or the person for whose sake the quarry follows the party.
    pub follows: Option<String>,
    #[serde(flatten)]
    pub signs: QuarrySigns,
}
