//! Chooses creatures to fill an XP budget, and never to exceed it.

use super::dice::Dice;
use crate::content::{BESTIARY, Faction, Leader, PACKS, Pack};
use crate::dungeon::{Difficulty, Options, StatBlock};

const MOST_CREATURES: u32 = 12;

/// What a fight must stay within.
#[derive(Clone, Copy)]
pub struct Limits {
    pub xp: u32,
    pub creatures: u32,
    /// Squares that they may fill between them.
    pub squares: u32,
    /// The side of the largest creature's space.
    pub space: u8,
}

impl Limits {
    pub fn new(options: &Options, grade: Difficulty) -> Self {
        // The SRD warns against many more than two creatures for each character.
        let creatures = (2 * u32::from(options.party_size) + 1).min(MOST_CREATURES);
        Self { xp: options.budget(grade), creatures, squares: 40, space: 3 }
    }
}

pub fn xp(stat_block: &str) -> u32 {
    BESTIARY.get(stat_block).map_or(0, |block| block.xp)
}

/// Whether a faction has a leader and a troop weak enough for the party.
pub fn can_field(faction: &Faction, options: &Options) -> bool {
    faction.leaders.iter().any(|leader| xp(&leader.stat_block) <= options.budget(options.difficulty.harder()))
        && faction.troops.iter().any(|troop| xp(troop) <= options.budget(options.difficulty))
}

/// The strongest leader who leaves something in the budget for an escort, or else the weakest.
pub fn leader(faction: &'static Faction, options: &Options, dice: &mut Dice) -> &'static Leader {
    let share = options.budget(options.difficulty.harder()) / 100 * dice.roll(70..=100) as u32;
    let rank = |leader: &&Leader| match xp(&leader.stat_block) {
        xp if xp <= share => i64::from(xp),
        xp => -i64::from(xp),
    };
    faction.leaders.iter().max_by_key(rank).expect("a faction has leaders")
}

/// Some of one kind from `core`, and perhaps some of another from `core` or `extras`. Of the mixes
/// that spend most of the budget, those of a few creatures are likeliest.
pub fn muster(
    core: &'static [String],
    extras: &'static [String],
    limits: Limits,
    dice: &mut Dice,
) -> Vec<&'static str> {
    struct Kind {
        name: &'static str,
        xp: u32,
        squares: u32,
        notable: bool,
    }
    let kinds = |names: &'static [String]| -> Vec<Kind> {
        let blocks = names.iter().map(|name| (name, &BESTIARY[name])).filter(|(_, block)| block.space <= limits.space);
        blocks
            .map(|(name, block)| Kind {
                name,
                xp: block.xp.max(1),
                squares: u32::from(block.space).pow(2),
                notable: is_notable(name, block),
            })
            .collect()
    };
    let (namesake, core, extras) = (core.first().map(String::as_str), kinds(core), kinds(extras));
    let most = |kind: &Kind, left: Limits| (left.xp / kind.xp).min(left.creatures).min(left.squares / kind.squares);

    let mut mixes = Vec::new();
    for first in &core {
        for count in 1..=most(first, limits) {
            let left = Limits {
                xp: limits.xp - count * first.xp,
                creatures: limits.creatures - count,
                squares: limits.squares - count * first.squares,
                ..limits
            };
            mixes.push((count * first.xp, [(first, count), (first, 0)]));
            // A creature worth a sliver of the budget only slows the table down.
            for second in
                core.iter().chain(&extras).filter(|second| second.name != first.name && second.xp * 40 >= limits.xp)
            {
                let others = most(second, left);
                if others > 0 {
                    mixes.push((count * first.xp + others * second.xp, [(first, count), (second, others)]));
                }
            }
        }
    }
    let enough = mixes.iter().map(|(xp, _)| *xp).max().unwrap_or(0).min(limits.xp / 5 * 4);
    let weighted = mixes.into_iter().filter(|(xp, _)| *xp >= enough).map(|(_, mix)| {
        let appeal = [0, 4, 12, 16, 14, 9, 5, 2].get((mix[0].1 + mix[1].1) as usize).copied().unwrap_or(1);
        let is_top_heavy = mix.iter().any(|&(kind, count)| count > 2 && kind.notable);
        // The first kind listed is the rank and file that the group is named for.
        let has_namesakes =
            mix.iter().any(|&(kind, count)| count > 1 && namesake == Some(kind.name) && kind.xp * 40 >= limits.xp);
        let boosts = [(mix[1].1 == 0, 3), (!is_top_heavy, 40), (has_namesakes, 8)];
        (mix, appeal * boosts.into_iter().filter(|(applies, _)| *applies).map(|(_, factor)| factor).product::<u32>())
    });
    let mix = dice.weighted(weighted).into_iter().flatten();
    let mut creatures: Vec<&str> =
        mix.flat_map(|(kind, count)| std::iter::repeat_n(kind.name, count as usize)).collect();
    creatures.sort_by_key(|name| std::cmp::Reverse(xp(name)));
    creatures
}

/// Officers, spellcasters and legends, who are odd in a crowd of their own kind and slow to run in one.
fn is_notable(name: &str, block: &StatBlock) -> bool {
    ["Captain", "Boss", "Lord"].iter().any(|rank| name.ends_with(rank))
        || block.traits.iter().any(|name| name.starts_with("Legendary") || name.starts_with("Spellcasting (DC"))
}

/// A pack of vermin or intruders that can fill the budget, and its creatures.
pub fn strays(options: &Options, limits: Limits, dice: &mut Dice) -> Option<(&'static Pack, Vec<&'static str>)> {
    let mut packs: Vec<&Pack> = PACKS.iter().filter(|pack| pack.themes.include(options.theme)).collect();
    dice.shuffle(&mut packs);
    let mut mustered = packs.into_iter().map(|pack| (pack, muster(&pack.stat_blocks, &[], limits, dice)));
    mustered.find(|(_, creatures)| creatures.iter().map(|name| xp(name)).sum::<u32>() * 10 >= limits.xp * 7)
}
