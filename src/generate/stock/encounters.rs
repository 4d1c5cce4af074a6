//! Chooses creatures to fill an XP budget, and never to exceed it.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::content::{Content, Faction, Faculty, Leader, Pack};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::model::dungeon::{Dungeon, Options, Room, StatBlock};
use crate::model::rules::{Grade, Party};
use crate::util::geometry::Rect;

/// How well a fight of so many creatures plays: two to four are best, and a crowd is slow.
const APPEAL_BY_HEADCOUNT: [u32; 8] = [0, 9, 16, 16, 11, 6, 3, 1];
/// One kind is quicker to run than two.
const APPEAL_OF_ONE_KIND: u32 = 3;
/// Three captains or archmages together are absurd, so nearly any other mix is preferred.
const APPEAL_OF_FEW_NOTABLES: u32 = 40;
/// A goblin mob should mostly field goblins.
const APPEAL_OF_NAMESAKES: u32 = 40;
/// A creature worth less than this part of the budget only slows the table down.
const SLIVER: u32 = 40;
/// The percentages of its budget that a mix should spend, and that strays must.
const WELL_SPENT: u32 = 80;
const LEAST_FOR_STRAYS: u32 = 70;
/// The least percentage of the goal's budget that the leader may be allowed; the rest is for an escort.
const LEADERS_SHARE: i32 = 70;
/// The greatest percentage of its fight's budget that a rival or a lieutenant takes.
const HEADS_SHARE: u32 = 60;

/// What a fight must stay within.
#[derive(Clone, Copy)]
pub struct Limits {
    pub xp: u32,
    pub creatures: u32,
    /// Squares that they may fill between them.
    pub squares: u32,
    /// The side of the largest creature's space.
    pub space: u8,
    /// It is a fight of a lower grade unless it is worth this much.
    pub least_xp: u32,
    /// Each creature is worth less than this.
    pub ceiling: u32,
}

impl Limits {
    /// As in a large room.
    pub fn new(party: Party, grade: Grade, ceiling: u32) -> Self {
        let least_xp = if grade == Grade::Low {
            1
        } else {
            party.budget(grade.easier()) + 1
        };
        Self {
            xp: party.budget(grade),
            creatures: party.most_creatures(),
            squares: 40,
            space: 3,
            least_xp,
            ceiling,
        }
    }

    fn most_of(self, kind: &Kind) -> u32 {
        (self.xp / kind.xp)
            .min(self.creatures)
            .min(self.squares / kind.squares)
    }

    fn after(self, kind: &Kind, count: u32) -> Self {
        let (xp, squares) = (
            self.xp - count * kind.xp,
            self.squares - count * kind.squares,
        );
        Self {
            xp,
            creatures: self.creatures - count,
            squares,
            ..self
        }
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
        let mut appeal = APPEAL_BY_HEADCOUNT
            .get((firsts + seconds) as usize)
            .copied()
            .unwrap_or(1);
        if seconds == 0 {
            appeal *= APPEAL_OF_ONE_KIND;
        }
        if !self
            .0
            .iter()
            .any(|&(kind, count)| count > 2 && kind.is_notable)
        {
            appeal *= APPEAL_OF_FEW_NOTABLES;
        }
        if self.0.iter().any(|&(kind, count)| {
            count > 0 && kind.name.starts_with(namesake) && !limits.is_sliver(kind)
        }) {
            appeal *= APPEAL_OF_NAMESAKES;
        }
        appeal
    }
}

pub fn xp(content: &Content, stat_block: &str) -> u32 {
    content.bestiary.get(stat_block).map_or(0, |block| block.xp)
}

/// Whether a faction has a leader and a troop weak enough for the party, and its rank and file are not left out.
pub fn can_field(content: &Content, faction: &Faction, options: &Options) -> bool {
    let (party, grade) = (options.party(), options.difficulty);
    let fits =
        |name: &String, grade| content.ban.allows(name) && xp(content, name) <= party.budget(grade);
    (options.wishes.monster.is_some()
        || faction
            .leaders
            .iter()
            .any(|leader| fits(&leader.stat_block, grade.harder())))
        && faction.troops.iter().any(|troop| fits(troop, grade))
        && content.ban.allows(&faction.troops[0])
}

/// The one that was wished for; or the strongest who leaves something in the budget for an escort and outranks it;
/// or else any that fits. `goal` is the bounds of its room.
pub fn leader(context: GeneratorContext, goal: Rect, rng: &mut StageRng) -> Leader {
    let (content, own) = (context.content, context.faction.leaders.iter());
    if let Some(name) = &context.options.wishes.monster {
        let title = own
            .clone()
            .find(|leader| leader.stat_block == *name)
            .map_or("who leads here", |leader| &leader.title);
        return Leader {
            stat_block: name.clone(),
            title: title.to_owned(),
        };
    }
    let budget = context.party().budget(context.options.difficulty.harder());
    let share = budget / 100 * rng.roll(LEADERS_SHARE..=100) as u32;
    let mut leaders: Vec<(u32, &Leader)> = own
        .filter(|leader| content.ban.allows(&leader.stat_block))
        .map(|leader| (xp(content, &leader.stat_block), leader))
        .max_set_by_key(|&(xp, leader)| {
            (
                xp <= budget,
                i32::from(content.bestiary[&leader.stat_block].space) <= goal.w.min(goal.h),
            )
        });
    leaders.sort_by_key(|&(xp, _)| xp);
    let weakest_troop = context
        .faction
        .troops
        .iter()
        .map(|troop| xp(context.content, troop))
        .min()
        .unwrap_or(0);
    let fitting = leaders
        .iter()
        .rfind(|&&(xp, _)| xp <= share && xp > weakest_troop);
    fitting
        .or_else(|| leaders.iter().rfind(|&&(xp, _)| xp <= budget))
        .unwrap_or(&leaders[0])
        .1
        .clone()
}

/// The strongest that is weaker than the leader, and leaves some of a fight's budget for followers.
pub fn strongest_under<'a>(
    context: GeneratorContext,
    names: impl IntoIterator<Item = &'a String>,
    ceiling: u32,
) -> Option<&'a String> {
    let most = context.party().budget(context.options.difficulty) * HEADS_SHARE / 100;
    let xp = |name: &&String| xp(context.content, name);
    names
        .into_iter()
        .filter(|name| context.content.ban.allows(name) && xp(name) < ceiling && xp(name) <= most)
        .max_by_key(xp)
}

/// Somebody who can talk, and fits an ordinary room.
pub fn lieutenant(context: GeneratorContext<'_>, ceiling: u32) -> Option<&String> {
    let GeneratorContext {
        content, faction, ..
    } = context;
    let members = faction
        .troops
        .iter()
        .chain(faction.leaders.iter().map(|leader| &leader.stat_block));
    strongest_under(
        context,
        members.filter(|name| {
            content.bestiary[*name].space <= 2 && content.is_able(name, &[Faculty::Speech])
        }),
        ceiling,
    )
}

/// What the leader is worth, which no other creature reaches.
pub fn ceiling(content: &Content, dungeon: &Dungeon) -> u32 {
    let leader = dungeon.room(dungeon.goal).and_then(Room::leader);
    let block = leader.and_then(|leader| content.stat_block(dungeon, &leader.stat_block));
    block.map_or(u32::MAX, |block| ceiling_under(block.xp, &dungeon.options))
}

/// A GM may wish for a weakling, who must not make weaklings of everyone.
pub fn ceiling_under(leaders_xp: u32, options: &Options) -> u32 {
    let least = options.party().budget(options.difficulty) * HEADS_SHARE / 100;
    if options.wishes.monster.is_some() {
        leaders_xp.max(least)
    } else {
        leaders_xp
    }
}

fn kinds<'a>(content: &Content, names: &[&'a String], limits: Limits) -> Vec<Kind<'a>> {
    let mut kinds = Vec::new();
    for &name in names {
        let block = &content.bestiary[name];
        if block.space <= limits.space && block.xp < limits.ceiling && content.ban.allows(name) {
            let squares = u32::from(block.space).pow(2);
            kinds.push(Kind {
                name,
                xp: block.xp.max(1),
                squares,
                is_notable: is_notable(name, block),
            });
        }
    }
    kinds
}

/// Officers, spellcasters and legends, who are odd in a crowd of their own kind and slow to run in one.
fn is_notable(name: &str, block: &StatBlock) -> bool {
    ["Captain", "Boss", "Lord"]
        .iter()
        .any(|rank| name.ends_with(rank))
        || !block.legendary_actions.is_empty()
        || block
            .actions
            .iter()
            .any(|action| action.starts_with("Spellcasting") && action.contains("DC"))
}

/// Some of one kind from `core`, and perhaps some of another from `core` or `extras`, strongest
/// first. The first of `core` is the rank and file that the group is named for.
pub fn muster<'a>(
    content: &Content,
    [core, extras]: [&[&'a String]; 2],
    limits: Limits,
    rng: &mut StageRng,
) -> Vec<&'a str> {
    let namesake = core
        .first()
        .and_then(|name| name.split(' ').next())
        .unwrap_or_default();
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
    let enough = mixes
        .iter()
        .map(|mix| mix.xp())
        .max()
        .unwrap_or(0)
        .min(limits.least_xp.max(limits.xp * WELL_SPENT / 100));
    mixes.retain(|mix| mix.xp() >= enough);
    let Some(Mix(mut chosen)) = rng.weighted(
        mixes
            .into_iter()
            .map(|mix| (mix, mix.appeal(namesake, limits))),
    ) else {
        return Vec::new();
    };
    chosen.sort_by_key(|(kind, _)| Reverse(kind.xp));
    chosen
        .into_iter()
        .flat_map(|(kind, count)| std::iter::repeat_n(kind.name, count as usize))
        .collect()
}

/// As [`muster`]. If `core` cannot make a fight of the grade, it is joined by the faction's lesser leaders, and then by
/// allies of its own sort from other factions. If nothing is weaker than the leader, the weakest will do.
pub fn reinforced<'a>(
    context: GeneratorContext<'a>,
    core: &[&'a String],
    limits: Limits,
    rng: &mut StageRng,
) -> Vec<&'a str> {
    let GeneratorContext {
        content, faction, ..
    } = context;
    let pets = Vec::from_iter(
        faction
            .pets
            .iter()
            .filter(|_| core.iter().all(|&name| faction.troops.contains(name))),
    );
    let worth = |creatures: &[&str]| creatures.iter().map(|name| xp(content, name)).sum::<u32>();
    let mut best = muster(content, [core, &pets], limits, rng);
    let is_akin = |name: &&String| {
        core.iter().any(|&own| {
            content.bestiary[own].creature_type() == content.bestiary[*name].creature_type()
        })
    };
    let officers = faction.leaders.iter().map(|leader| &leader.stat_block);
    for is_desperate in [false, true] {
        if worth(&best) < limits.least_xp {
            let allies = content
                .factions
                .values()
                .flat_map(|other| &other.troops)
                .filter(|_| is_desperate)
                .filter(is_akin);
            let pool = core
                .iter()
                .copied()
                .chain(officers.clone())
                .chain(allies)
                .unique()
                .collect_vec();
            best = std::cmp::max_by_key(
                muster(content, [&pool, &pets], limits, rng),
                best,
                |creatures| worth(creatures),
            );
        }
    }
    let weakest = faction
        .troops
        .iter()
        .filter(|troop| content.ban.allows(troop))
        .map(|troop| xp(content, troop))
        .min()
        .unwrap_or(0);
    if best.is_empty() && limits.ceiling <= weakest && limits.least_xp > 0 {
        return muster(
            content,
            [&Vec::from_iter(&faction.troops), &[]],
            Limits {
                ceiling: weakest + 1,
                ..limits
            },
            rng,
        );
    }
    best
}

/// A pack of vermin or intruders that can fill the budget, and its creatures.
pub fn strays<'a>(
    context: GeneratorContext<'a>,
    limits: Limits,
    rng: &mut StageRng,
) -> Option<(&'a Pack, Vec<&'a str>)> {
    let content = context.content;
    let mut packs: Vec<&Pack> = content
        .packs
        .iter()
        .filter(|pack| pack.themes.include(&context.options.theme))
        .collect();
    rng.shuffle(&mut packs);
    for pack in packs {
        let creatures = muster(
            content,
            [&Vec::from_iter(&pack.stat_blocks), &[]],
            limits,
            rng,
        );
        let spent: u32 = creatures.iter().map(|name| xp(content, name)).sum();
        if spent * 100 >= limits.xp * LEAST_FOR_STRAYS
            && context.lines(&pack.doing).next().is_some()
        {
            return Some((pack, creatures));
        }
    }
    None
}
