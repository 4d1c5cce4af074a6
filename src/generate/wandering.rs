//! The wandering-monster table.

use super::dice::Dice;
use super::fights::{self, Limits};
use super::setting::Setting;
use super::usage::Usage;
use crate::dungeon::{Inhabitants, Wanderers};
use crate::rules::Grade;
use crate::text;

/// For each face of the die, the percentage of a low fight's budget that it may spend.
const SHARES: [u32; 6] = [40, 60, 80, 100, 60, 100];
/// The first faces are the faction's patrols, and the rest whatever else lives here.
const PATROLS: usize = 4;

pub fn table(setting: Setting, inhabitants: &Inhabitants) -> Vec<Wanderers> {
    let (mut usage, mut dice) = (Usage::default(), setting.dice("wandering", 0));
    let mut table = Vec::new();
    for (face, share) in SHARES.into_iter().enumerate() {
        let (creatures, doings) = band(setting, face < PATROLS, share, &mut dice);
        let doing = text::fill(usage.fresh(&mut dice, doings), |name| inhabitants.word(name));
        table.push(Wanderers { creatures: creatures.into_iter().map(str::to_owned).collect(), doing });
    }
    table
}

/// Creatures that fit a corridor, and what they might be doing.
fn band<'a>(setting: Setting<'a>, is_patrol: bool, share: u32, dice: &mut Dice) -> (Vec<&'a str>, &'a [String]) {
    let Setting { content, faction, options, .. } = setting;
    let low = Limits { space: 2, ..Limits::new(options.party(), Grade::Low) };
    let limits = Limits { xp: low.xp * share / 100, ..low };
    if is_patrol {
        let patrol = fights::muster(content, [&faction.troops, &faction.pets], limits, dice);
        if !patrol.is_empty() {
            return (patrol, &faction.roaming);
        }
    }
    if let Some((pack, strays)) = fights::strays(setting, limits, dice).or_else(|| fights::strays(setting, low, dice)) {
        return (strays, &pack.doing);
    }
    let usual = Limits::new(options.party(), options.difficulty);
    (fights::muster(content, [&faction.troops, &[]], usual, dice), &faction.roaming)
}
