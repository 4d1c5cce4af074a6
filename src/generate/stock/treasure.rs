//! Coins, valuables and magic by level, and where they are kept. The SRD has no treasure tables:
//! these amounts are the project's own.

use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::describe::usage::Usage;
use crate::generate::story::roles::TreasureSize;
use crate::model::dungeon::{Room, Treasure};
use crate::model::rules::Party;
use crate::util::text;

/// In percent, for each level into its tier: how often a hoard has magic of the next tier's rarity.
const GREATER_PER_LEVEL: u32 = 30;

/// The multiple of the usual sum, and the chances in percent of a valuable and of lesser and greater magic.
struct Odds {
    multiple: u32,
    valuable: u32,
    lesser: u32,
    greater: u32,
}

/// A sum of gold worth stopping for, rounded as people would say it.
pub fn gold(party: Party, multiple: u32, rng: &mut StageRng) -> u32 {
    let sum = party.purse() * multiple * rng.roll(60..=140) as u32 / 100;
    let step = 10_u32.pow(sum.max(10).ilog10() - 1);
    (sum / step * step).max(1)
}

pub fn items<'a>(
    context: GeneratorContext<'a>,
    treasure_size: TreasureSize,
    usage: &mut Usage<'a>,
    rng: &mut StageRng,
) -> Vec<Treasure> {
    let (tables, party) = (&context.content.treasure, context.party());
    let magic = &tables.magic;
    let rarities = [
        &magic.common,
        &magic.uncommon,
        &magic.rare,
        &magic.very_rare,
        &magic.legendary,
    ];
    let tier = party.tier().index;
    let Odds {
        multiple,
        valuable,
        lesser,
        greater,
    } = match treasure_size {
        TreasureSize::Pickings => Odds {
            multiple: 1,
            valuable: 45,
            lesser: 6,
            greater: 0,
        },
        TreasureSize::Cache => Odds {
            multiple: 2,
            valuable: 80,
            lesser: 25,
            greater: 0,
        },
        TreasureSize::Hoard => Odds {
            multiple: 5,
            valuable: 100,
            lesser: 100,
            greater: GREATER_PER_LEVEL * party.levels_into_tier(),
        },
    };
    let mut items = vec![format!("{} gp", gold(party, multiple, rng))];
    if rng.percent(valuable) {
        items.push(format!(
            "{} ({} gp)",
            usage.fresh(rng, context.lines(&tables.valuables[tier])),
            gold(party, multiple, rng)
        ));
    }
    for (chance, rarity) in [(lesser, tier), (greater, tier + 1)] {
        if rng.percent(chance) {
            // The fresher of two draws: a list repeats its potions, and they should stay the likeliest.
            let drawn = [rng.pick(rarities[rarity]), rng.pick(rarities[rarity])];
            items.push(usage.fresh(rng, drawn).to_owned());
        }
    }
    if items.len() == 1 {
        items.push(usage.fresh(rng, context.lines(&tables.trinkets)).to_owned());
    }
    items
        .into_iter()
        .map(|item| Treasure {
            item,
            ..Treasure::default()
        })
        .collect()
}

/// Puts the treasure that has no place yet somewhere that is really there: in the trapped piece, if any.
pub fn stow(context: GeneratorContext, room: &mut Room, rng: &mut StageRng) {
    let content = context.content;
    // What is built in has a part of its own to play.
    let stashes = room
        .furniture
        .iter()
        .filter(|piece| !piece.built_in)
        .filter_map(|piece| {
            let kind = content.pieces.get(&piece.kind)?;
            let stash = kind.stash.as_ref()?;
            let is_alone = room
                .furniture
                .iter()
                .filter(|other| other.kind == piece.kind)
                .count()
                == 1;
            let is_trapped = room.traps.iter().any(|trap| trap.at == piece.at);
            let article = match (is_trapped, is_alone) {
                (true, _) => "the trapped",
                (false, true) => "the",
                (false, false) => "one",
            };
            let weight = match kind.strongbox {
                _ if is_trapped => 10_000,
                true => 30,
                false => 1 + u32::from(is_alone),
            };
            Some(((stash, article), weight))
        });
    let stash = match rng.weighted(stashes) {
        Some((stash, article)) => text::fill(stash, |_| Some(article.to_owned())),
        None => rng
            .any(context.lines(&content.treasure.loose))
            .cloned()
            .unwrap_or_default(),
    };
    for treasure in room
        .treasure
        .iter_mut()
        .filter(|treasure| treasure.place.is_empty())
    {
        let is_carried = treasure.opens.is_some() && !room.monsters.is_empty();
        let carried = if is_carried {
            rng.any(context.lines(&content.treasure.carried))
        } else {
            None
        };
        treasure.place.clone_from(carried.unwrap_or(&stash));
    }
}
