//! The wandering-monster table.

use super::dice::Dice;
use super::fights::{self, Limits};
use super::usage::Usage;
use crate::content::Faction;
use crate::dungeon::{Difficulty, Inhabitants, Options, Wanderers};
use crate::text;

/// For each face of the die, the percentage of a low fight's budget that it may spend.
const SHARES: [u32; 6] = [40, 60, 80, 100, 60, 100];
/// The first faces are the faction's patrols, and the rest whatever else lives here.
const PATROLS: usize = 4;

pub fn table(
    faction: &'static Faction,
    options: &Options,
    inhabitants: &Inhabitants,
    dice: &mut Dice,
) -> Vec<Wanderers> {
    let low = Limits { space: 2, ..Limits::new(options, Difficulty::Low) };
    let mut usage = Usage::default();
    let entry = |(face, share): (usize, u32)| {
        let limits = Limits { xp: low.xp * share / 100, ..low };
        let patrol =
            if face < PATROLS { fights::muster(&faction.troops, &faction.pets, limits, dice) } else { Vec::new() };
        let (creatures, doings) = if !patrol.is_empty() {
            (patrol, &faction.roaming)
        } else if let Some((pack, strays)) =
            [limits, low].into_iter().find_map(|limits| fights::strays(options, limits, dice))
        {
            (strays, &pack.doing)
        } else {
            (fights::muster(&faction.troops, &[], Limits::new(options, options.difficulty), dice), &faction.roaming)
        };
        let doing = text::fill(usage.fresh(dice, doings), |name| inhabitants.word(name));
        Wanderers { creatures: creatures.into_iter().map(str::to_owned).collect(), doing }
    };
    SHARES.into_iter().enumerate().map(entry).collect()
}
