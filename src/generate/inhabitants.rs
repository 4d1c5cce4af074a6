//! The band that lives in a dungeon, as content speaks of it.

use std::sync::LazyLock;

use super::dice::Dice;
use crate::content::{Faction, Leader};
use crate::dungeon::Inhabitants;

/// For an imported dungeon that does not say who lives there.
pub static UNKNOWN: LazyLock<Inhabitants> = LazyLock::new(|| Inhabitants {
    band: "the inhabitants".into(),
    leader: "the leader".into(),
    want: "to be left in peace".into(),
    weakness: "trusts nobody, and is poorly guarded for it".into(),
    ..Inhabitants::default()
});

impl Inhabitants {
    pub(super) fn roll(faction: &Faction, leader: &Leader, dice: &mut Dice) -> Self {
        Self {
            faction: faction.name.clone(),
            band: dice.pick(&faction.bands).clone(),
            leader: dice.pick(&faction.leader_names).clone(),
            title: leader.title.clone(),
            want: dice.pick(&faction.wants).clone(),
            weakness: dice.pick(&faction.weaknesses).clone(),
        }
    }

    /// The value of a placeholder in content.
    pub(super) fn word(&self, name: &str) -> Option<String> {
        match name {
            "leader" => Some(self.leader.clone()),
            "band" => Some(self.band.clone()),
            "want" => Some(self.want.clone()),
            "weakness" => Some(self.weakness.clone()),
            _ => None,
        }
    }
}
