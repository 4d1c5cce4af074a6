//! Lists the mixes of one or two kinds of creature that fit a fight, and draws one that plays well.

use std::cmp::Reverse;

use super::Limits;
use crate::content::Content;
use crate::generate::context::rng::StageRng;
use crate::model::dungeon::StatBlock;

/// The weight of a mix by its number of creatures. Two to four play best, and a crowd is slow.
const WEIGHT_BY_HEADCOUNT: [u32; 8] = [0, 9, 16, 16, 11, 6, 3, 1];
/// A mix of one kind is this many times more likely, because it is quicker to run than two.
const WEIGHT_OF_ONE_KIND: u32 = 3;
/// A mix with few notables is this many times more likely. Three archmages together are absurd.
const WEIGHT_OF_FEW_NOTABLES: u32 = 40;
const MOST_NOTABLES_OF_A_KIND: u32 = 2;
/// A mix is this many times more likely if it has the creatures that its group is named for. A
/// goblin mob should mostly field goblins.
const WEIGHT_OF_NAMESAKES: u32 = 40;
/// A creature is trivial if this many of it would still not use up the budget.
const TRIVIAL_HEADCOUNT: u32 = 40;
/// The percentage of its budget that a mix should spend.
const PERCENT_TO_SPEND: u32 = 80;

/// A stat block that a fight may use, and what one such creature costs.
struct EncounterOption<'a> {
    name: &'a str,
    xp: u32,
    squares: u32,
    /// The creature is an officer, a spellcaster or a legend.
    is_notable: bool,
}

/// Some number of creatures of one kind.
#[derive(Clone, Copy)]
struct Squad<'k, 'a> {
    kind: &'k EncounterOption<'a>,
    count: u32,
}

/// The creatures of one possible fight. If they are all of one kind, the second squad is empty.
#[derive(Clone, Copy)]
struct CreatureMix<'k, 'a> {
    squads: [Squad<'k, 'a>; 2],
}

/// Chooses the creatures for one fight: some of one stat block from `core`, and perhaps some of
/// another from `core` or `extras`. The first of `core` is what the group is named for.
///
/// Returns a stat block's name for each creature, strongest first, or none if nothing fits.
pub fn muster<'a>(
    content: &Content,
    [core, extras]: [&[&'a String]; 2],
    limits: Limits,
    rng: &mut StageRng,
) -> Vec<&'a str> {
    // For "Goblin Warrior" this is "Goblin", which other kinds of goblin share.
    let namesake = core
        .first()
        .and_then(|name| name.split(' ').next())
        .unwrap_or_default();
    let core = usable_kinds(content, core, limits);
    let extras = usable_kinds(content, extras, limits);
    let mut mixes = possible_mixes(&core, &extras, limits);
    drop_weak_mixes(&mut mixes, limits);

    let weighted_mixes = mixes.iter().map(|mix| (mix, mix.weight(namesake, limits)));
    match rng.weighted(weighted_mixes) {
        Some(mix) => mix.names_strongest_first(),
        None => Vec::new(),
    }
}

/// Looks up the stat blocks in `names`, and drops those that are too large or too strong for this
/// fight, or that the GM has left out.
fn usable_kinds<'a>(
    content: &Content,
    names: &[&'a String],
    limits: Limits,
) -> Vec<EncounterOption<'a>> {
    let mut kinds = Vec::new();
    for &name in names {
        let block = &content.bestiary[name];
        if block.space <= limits.space && block.xp < limits.ceiling && content.ban.allows(name) {
            kinds.push(EncounterOption {
                name,
                // A budget is divided by this, so it must not be zero.
                xp: block.xp.max(1),
                squares: u32::from(block.space).pow(2),
                is_notable: is_notable(name, block),
            });
        }
    }
    kinds
}

/// Returns whether a creature is an officer, a spellcaster or a legend. A crowd of any of those is
/// implausible, and slow for a GM to run.
fn is_notable(name: &str, block: &StatBlock) -> bool {
    const RANKS: [&str; 3] = ["Captain", "Boss", "Lord"];
    let is_officer = RANKS.iter().any(|rank| name.ends_with(rank));
    let is_legend = !block.legendary_actions.is_empty();
    let mut actions = block.actions.iter();
    let is_spellcaster = actions.any(|action| action.data().casts_spells_with_dc);
    is_officer || is_legend || is_spellcaster
}

/// Lists every fight within `limits` that has some number of one `core` kind, either alone or with
/// as many of one other kind as still fit.
fn possible_mixes<'k, 'a>(
    core: &'k [EncounterOption<'a>],
    extras: &'k [EncounterOption<'a>],
    limits: Limits,
) -> Vec<CreatureMix<'k, 'a>> {
    let mut mixes = Vec::new();
    for kind in core {
        for count in 1..=kind.most_within(limits) {
            let main = Squad { kind, count };
            let nobody = Squad { kind, count: 0 };
            mixes.push(CreatureMix {
                squads: [main, nobody],
            });

            let remaining = main.subtract_from(limits);
            for other in core.iter().chain(extras) {
                let support = Squad {
                    kind: other,
                    count: other.most_within(remaining),
                };
                if support.count > 0 && other.name != kind.name && !other.is_trivial(limits) {
                    mixes.push(CreatureMix {
                        squads: [main, support],
                    });
                }
            }
        }
    }
    mixes
}

/// Removes the mixes that would be too easy, because they miss the fight's grade or leave much of
/// its budget unspent. If that is true of them all, the strongest are kept.
fn drop_weak_mixes(mixes: &mut Vec<CreatureMix>, limits: Limits) {
    let wanted_xp = limits.least_xp.max(limits.xp * PERCENT_TO_SPEND / 100);
    let strongest_xp = mixes.iter().map(CreatureMix::xp).max().unwrap_or(0);
    let required_xp = wanted_xp.min(strongest_xp);
    mixes.retain(|mix| mix.xp() >= required_xp);
}

impl EncounterOption<'_> {
    /// Returns how many creatures of this kind fit the XP, headcount and floor space of `limits`.
    fn most_within(&self, limits: Limits) -> u32 {
        let by_xp = limits.xp / self.xp;
        let by_space = limits.squares / self.squares;
        by_xp.min(by_space).min(limits.creatures)
    }

    /// Returns whether this kind is so weak for the fight that it would only slow the game down.
    fn is_trivial(&self, limits: Limits) -> bool {
        self.xp * TRIVIAL_HEADCOUNT < limits.xp
    }
}

impl Squad<'_, '_> {
    fn xp(&self) -> u32 {
        self.count * self.kind.xp
    }

    /// Returns what is left of a fight's `limits` for other creatures, once this squad is in it.
    fn subtract_from(&self, limits: Limits) -> Limits {
        Limits {
            xp: limits.xp - self.xp(),
            creatures: limits.creatures - self.count,
            squares: limits.squares - self.count * self.kind.squares,
            ..limits
        }
    }
}

impl<'a> CreatureMix<'_, 'a> {
    fn xp(&self) -> u32 {
        self.squads.iter().map(Squad::xp).sum()
    }

    /// Returns this mix's weight in the random draw, which is higher the better it would play.
    /// `namesake` starts the names of the creatures that the group is named for, such as "Goblin".
    fn weight(&self, namesake: &str, limits: Limits) -> u32 {
        let [main, support] = self.squads;
        let headcount = (main.count + support.count) as usize;
        let mut weight = WEIGHT_BY_HEADCOUNT.get(headcount).copied().unwrap_or(1);
        if support.count == 0 {
            weight *= WEIGHT_OF_ONE_KIND;
        }
        let has_crowd_of_notables = self
            .squads
            .iter()
            .any(|squad| squad.kind.is_notable && squad.count > MOST_NOTABLES_OF_A_KIND);
        if !has_crowd_of_notables {
            weight *= WEIGHT_OF_FEW_NOTABLES;
        }
        let has_namesakes = self.squads.iter().any(|Squad { kind, count }| {
            *count > 0 && kind.name.starts_with(namesake) && !kind.is_trivial(limits)
        });
        if has_namesakes {
            weight *= WEIGHT_OF_NAMESAKES;
        }
        weight
    }

    /// Returns a stat block's name for each creature in the mix, with the stronger kind first.
    fn names_strongest_first(&self) -> Vec<&'a str> {
        let mut squads = self.squads;
        squads.sort_by_key(|squad| Reverse(squad.kind.xp));
        let mut names = Vec::new();
        for squad in squads {
            names.extend(std::iter::repeat_n(squad.kind.name, squad.count as usize));
        }
        names
    }
}
