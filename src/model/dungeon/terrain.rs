//! What lies across the floor: scars, tracks and changes of height.

use serde::{Deserialize, Serialize};

use crate::util::geometry::{Direction, Square};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Terrain {
    pub kind: TerrainKind,
    /// All of them open.
    pub squares: Vec<Square>,
    pub blocks: bool,
    /// Those of its squares that are bridged.
    #[serde(default)]
    pub crossings: Vec<Square>,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub rule: String,
    /// The squares of rock through which it runs on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub buried: Vec<Square>,
    /// The way down.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub toward: Option<Direction>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TerrainKind {
    Stream,
    Chasm,
    Burrow,
    Steps,
    Ledge,
    Rails,
    /// It stands in for any kind that this version does not know.
    #[serde(other)]
    Collapse,
}

impl Terrain {
    /// With no name or rule yet.
    pub fn bare(kind: TerrainKind, squares: Vec<Square>, toward: Option<Direction>) -> Self {
        let (name, rule, crossings, buried) = Default::default();
        Self {
            kind,
            squares,
            blocks: false,
            crossings,
            name,
            rule,
            buried,
            toward,
        }
    }

    /// The squares that cannot be walked on.
    pub fn blocked(&self) -> impl Iterator<Item = Square> {
        self.squares
            .iter()
            .copied()
            .filter(|at| self.blocks && !self.crossings.contains(at))
    }

    pub fn meets(&self, squares: &[Square]) -> bool {
        self.squares.iter().any(|at| squares.contains(at))
    }
}
