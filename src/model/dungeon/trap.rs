//! A trap as it is set in a room or a passage.

use serde::{Deserialize, Serialize};

use super::Id;
use crate::util::geometry::Square;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trap {
    #[serde(default)]
    pub id: Id,
    pub name: String,
    #[serde(default)]
    pub mount: Mount,
    pub at: Square,
    #[serde(default)]
    pub tell: String,
    #[serde(default)]
    pub trigger: String,
    #[serde(default)]
    pub find: String,
    #[serde(default)]
    pub defeat: String,
    #[serde(default)]
    pub effect: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mount {
    #[default]
    Floor,
    Wall,
    Object,
}
