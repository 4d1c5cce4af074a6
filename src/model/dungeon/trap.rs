//! A trap as it is set in a room or a passage.

use serde::{Deserialize, Serialize};

use super::{Id, is_default};
use crate::model::effect::{Check, Disarm, Effect};
use crate::util::geometry::Square;

/// A trap. Its rules are words for the GM, and its last three fields say the same as data.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Trap {
    #[serde(default)]
    pub id: Id,
    pub name: String,
    #[serde(default)]
    pub mount: Mount,
    pub at: Square,
    /// The sentence, read aloud, that hints at it.
    #[serde(default)]
    pub tell: String,
    /// What sets it off.
    #[serde(default)]
    pub trigger: String,
    /// How it is found.
    #[serde(default)]
    pub find: String,
    /// How it is made safe.
    #[serde(default)]
    pub defeat: String,
    /// What happens when it is sprung.
    #[serde(default)]
    pub effect: String,
    /// The check that `find` asks for, or `None` if only the GM can judge those words.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notice: Option<Check>,
    /// What `defeat` asks for, or `None` if only the GM can judge those words.
    #[serde(default, skip_serializing_if = "is_default")]
    pub disarm: Option<Disarm>,
    /// What `effect` describes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub does: Effect,
}

impl Trap {
    /// Takes away its rules, both words and data, and leaves only what can be seen of it.
    pub fn clear_rules(&mut self) {
        self.trigger.clear();
        self.find.clear();
        self.defeat.clear();
        self.effect.clear();
        self.notice = None;
        self.disarm = None;
        self.does = Effect::default();
    }
}

/// What a trap is set in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mount {
    #[default]
    Floor,
    Wall,
    /// The piece of furniture on its square.
    Object,
}
