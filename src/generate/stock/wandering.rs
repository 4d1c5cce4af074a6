//! The wandering-monster table.

use super::encounters::{self, Limits};
use crate::content::Toned;
use crate::generate::context::Setting;
use crate::generate::context::rng::Dice;
use crate::generate::describe;
use crate::generate::describe::usage::Usage;
use crate::model::dungeon::{Dungeon, Wanderers};
use crate::model::rules::Grade;
use crate::util::text;

/// For each face of the die, the percentage of a low fight's budget that it may spend.
const SHARES: [u32; 6] = [40, 60, 80, 100, 60, 100];
/// The first faces are the faction's patrols, and the rest whatever else lives here.
const PATROLS: usize = 4;

pub fn table(setting: Setting, dungeon: &Dungeon) -> Vec<Wanderers> {
    let (mut usage, mut dice) = (Usage::default(), setting.dice("wandering", 0));
    let mut table = Vec::new();
    for (face, share) in SHARES.into_iter().enumerate() {
        let (creatures, doings) =
            band(setting, encounters::ceiling(setting.content, dungeon), face < PATROLS, share, &mut dice);
        let doing =
            text::fill(usage.fresh(&mut dice, setting.lines(doings)), |name| describe::word(setting, dungeon, name));
        table.push(Wanderers { creatures: creatures.into_iter().map(str::to_owned).collect(), doing });
    }
    table
}

/// Creatures that fit a corridor, and what they might be doing.
fn band<'a>(
    setting: Setting<'a>,
    ceiling: u32,
    is_patrol: bool,
    share: u32,
    dice: &mut Dice,
) -> (Vec<&'a str>, &'a [Toned]) {
    let Setting { content, faction, options, .. } = setting;
    let low = Limits { space: 2, ..Limits::new(options.party(), Grade::Low, ceiling) };
    let limits = Limits { xp: low.xp * share / 100, ..low };
    let troops = Vec::from_iter(&faction.troops);
    if is_patrol {
        let patrol = encounters::muster(content, [&troops, &Vec::from_iter(&faction.pets)], limits, dice);
        if !patrol.is_empty() {
            return (patrol, &faction.roaming);
        }
    }
    if let Some((pack, strays)) =
        encounters::strays(setting, limits, dice).or_else(|| encounters::strays(setting, low, dice))
    {
        return (strays, &pack.doing);
    }
    let usual = Limits::new(options.party(), options.difficulty, u32::MAX);
    (encounters::muster(content, [&troops, &[]], usual, dice), &faction.roaming)
}
