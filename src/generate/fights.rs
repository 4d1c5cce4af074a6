//! Chooses creatures to fill an XP budget, and never to exceed it.

use std::cmp::Reverse;

use super::dice::Dice;
use super::setting::Setting;
use crate::content::{Content, Faction, Leader, Pack};
use crate::dungeon::{Options, StatBlock};
use crate::rules::{Grade, Party};

/// How well a fight of so many creatures plays: three or four are best, and a crowd is slow.
const APPEAL_BY_HEADCOUNT: [u32; 8] = [0, 4, 12, 16, 14, 9, 5, 2];
/// One kind is quicker to run than two.
const APPEAL_OF_ONE_KIND: u32 = 3;
/// Three captains or archmages together are absurd, so nearly any other mix is preferred.
const APPEAL_OF_FEW_NOTABLES: u32 = 40;
/// A goblin mob should mostly field goblins.
const APPEAL_OF_NAMESAKES: u32 = 8;
/// A creature worth less than this part of the budget only slows the table down.
const SLIVER: u32 = 40;
/// The percentages of its budget that a mix should spend, and that strays must.
const WELL_SPENT: u32 = 80;
const LEAST_FOR_STRAYS: u32 = 70;
/// The least percentage of the goal's budget that the leader may be allowed; the rest is for an escort.
const LEADERS_SHARE: i32 = 70;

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
    /// As in a large room.
    pub fn new(party: Party, grade: Grade) -> Self {
        Self { xp: party.budget(grade), creatures: party.most_creatures(), squares: 40, space: 3 }
    }

    fn most_of(self, kind: &Kind) -> u32 {
        (self.xp / kind.xp).min(self.creatures).min(self.squares / kind.squares)
    }

    fn after(self, kind: &Kind, count: u32) -> Self {
        let (xp, squares) = (self.xp - count * kind.xp, self.squares - count * kind.squares);
        Self { xp, creatures: self.creatures - count, squares, ..self }
    }

    fn is_sliver(self, kind: &Kind) -> bool {
        kind.xp * SLIVER < self.xp
    }
}

struct Kind<'a> {
    name: &'a str,
    xp: u32,
    squares: u32,
    is_notable: bool,
}

/// So many of one kind and so many of another.
#[derive(Clone, Copy)]
struct Mix<'k, 'a>([(&'k Kind<'a>, u32); 2]);

impl Mix<'_, '_> {
    fn xp(self) -> u32 {
        self.0.iter().map(|(kind, count)| kind.xp * count).sum()
    }

    fn appeal(self, namesake: &str, limits: Limits) -> u32 {
        let [(_, firsts), (_, seconds)] = self.0;
        let mut appeal = APPEAL_BY_HEADCOUNT.get((firsts + seconds) as usize).copied().unwrap_or(1);
        if seconds == 0 {
            appeal *= APPEAL_OF_ONE_KIND;
        }
        if !self.0.iter().any(|&(kind, count)| count > 2 && kind.is_notable) {
            appeal *= APPEAL_OF_FEW_NOTABLES;
        }
        if self.0.iter().any(|&(kind, count)| count > 1 && kind.name == namesake && !limits.is_sliver(kind)) {
            appeal *= APPEAL_OF_NAMESAKES;
        }
        appeal
    }
}

pub fn xp(content: &Content, stat_block: &str) -> u32 {
    content.bestiary.get(stat_block).map_or(0, |block| block.xp)
}

/// Whether a faction has a leader and a troop weak enough for the party.
pub fn can_field(content: &Content, faction: &Faction, options: &Options) -> bool {
    let (party, grade) = (options.party(), options.difficulty);
    faction.leaders.iter().any(|leader| xp(content, &leader.stat_block) <= party.budget(grade.harder()))
        && faction.troops.iter().any(|troop| xp(content, troop) <= party.budget(grade))
}

/// The strongest leader who leaves something in the budget for an escort, or else the weakest.
pub fn leader<'a>(setting: Setting<'a>, dice: &mut Dice) -> &'a Leader {
    let budget = setting.party().budget(setting.options.difficulty.harder());
    let share = budget / 100 * dice.roll(LEADERS_SHARE..=100) as u32;
    let mut leaders: Vec<(u32, &Leader)> =
        setting.faction.leaders.iter().map(|leader| (xp(setting.content, &leader.stat_block), leader)).collect();
    leaders.sort_by_key(|&(xp, _)| xp);
    leaders.iter().rfind(|&&(xp, _)| xp <= share).unwrap_or(&leaders[0]).1
}

fn kinds<'a>(content: &Content, names: &'a [String], limits: Limits) -> Vec<Kind<'a>> {
    let mut kinds = Vec::new();
    for name in names {
        let block = &content.bestiary[name];
        if block.space <= limits.space {
            let squares = u32::from(block.space).pow(2);
            kinds.push(Kind { name, xp: block.xp.max(1), squares, is_notable: is_notable(name, block) });
        }
    }
    kinds
}

/// Officers, spellcasters and legends, who are odd in a crowd of their own kind and slow to run in one.
fn is_notable(name: &str, block: &StatBlock) -> bool {
    ["Captain", "Boss", "Lord"].iter().any(|rank| name.ends_with(rank))
        || block.traits.iter().any(|name| name.starts_with("Legendary") || name.starts_with("Spellcasting (DC"))
}

/// Some of one kind from `core`, and perhaps some of another from `core` or `extras`, strongest
/// first. The first of `core` is the rank and file that the group is named for.
pub fn muster<'a>(
    content: &Content,
    [core, extras]: [&'a [String]; 2],
    limits: Limits,
    dice: &mut Dice,
) -> Vec<&'a str> {
    let namesake = core.first().map_or("", String::as_str);
    let (core, extras) = (kinds(content, core, limits), kinds(content, extras, limits));
    let mut mixes = Vec::new();
    for first in &core {
        for count in 1..=limits.most_of(first) {
            mixes.push(Mix([(first, count), (first, 0)]));
            for second in core.iter().chain(&extras) {
                let others = limits.after(first, count).most_of(second);
                if others > 0 && second.name != first.name && !limits.is_sliver(second) {
                    mixes.push(Mix([(first, count), (second, others)]));
                }
            }
        }
    }
    let enough = mixes.iter().map(|mix| mix.xp()).max().unwrap_or(0).min(limits.xp * WELL_SPENT / 100);
    mixes.retain(|mix| mix.xp() >= enough);
    let Some(Mix(mut chosen)) = dice.weighted(mixes.into_iter().map(|mix| (mix, mix.appeal(namesake, limits)))) else {
        return Vec::new();
    };
    chosen.sort_by_key(|(kind, _)| Reverse(kind.xp));
    chosen.into_iter().flat_map(|(kind, count)| std::iter::repeat_n(kind.name, count as usize)).collect()
}

/// A pack of vermin or intruders that can fill the budget, and its creatures.
pub fn strays<'a>(setting: Setting<'a>, limits: Limits, dice: &mut Dice) -> Option<(&'a Pack, Vec<&'a str>)> {
    let content = setting.content;
    let mut packs: Vec<&Pack> =
        content.packs.iter().filter(|pack| pack.themes.include(&setting.options.theme)).collect();
    dice.shuffle(&mut packs);
    for pack in packs {
        let creatures = muster(content, [&pack.stat_blocks, &[]], limits, dice);
        let spent: u32 = creatures.iter().map(|name| xp(content, name)).sum();
        if spent * 100 >= limits.xp * LEAST_FOR_STRAYS {
            return Some((pack, creatures));
        }
    }
    None
}
