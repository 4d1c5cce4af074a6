//! Coins, valuables and magic by level, and where they are kept. The SRD has no treasure tables:
//! these amounts are the project's own.

use crate::content::Content;
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::describe::usage::Usage;
use crate::generate::story::roles::TreasureSize;
use crate::model::dungeon::{Furniture, Room, Stash, Text, Treasure};
use crate::model::money::Money;
use crate::model::rules::Party;

/// In percent, for each level into its tier: how often a hoard has magic of the next tier's rarity.
const GREATER_PER_LEVEL: u32 = 30;
/// These weigh the places for treasure against ordinary furniture, which weighs 1 or 2.
const WEIGHT_OF_TRAPPED_PIECE: u32 = 10_000;
const WEIGHT_OF_STRONGBOX: u32 = 30;

/// The multiple of the usual sum, and the chances in percent of a valuable and of lesser and greater magic.
struct Odds {
    multiple: u32,
    valuable: u32,
    lesser: u32,
    greater: u32,
}

/// A sum of gold worth stopping for, rounded as people would say it.
pub fn gold(party: Party, multiple: u32, rng: &mut StageRng) -> Money {
    let sum = party.purse() * multiple * rng.roll(60..=140) as u32 / 100;
    let step = 10_u32.pow(sum.max(10).ilog10() - 1);
    Money::from_gold((sum / step * step).max(1))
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
    let coins = gold(party, multiple, rng);
    let mut items = vec![treasure(coins.to_string(), coins)];
    if rng.percent(valuable) {
        let name = usage.fresh(rng, context.lines(&tables.valuables[tier]));
        let worth = gold(party, multiple, rng);
        items.push(treasure(format!("{name} ({worth})"), worth));
    }
    for (chance, rarity) in [(lesser, tier), (greater, tier + 1)] {
        if rng.percent(chance) {
            // A list repeats its potions, and taking the fresher of two draws keeps them the likeliest.
            let drawn = [rng.pick(rarities[rarity]), rng.pick(rarities[rarity])];
            items.push(treasure(usage.fresh(rng, drawn), Money::ZERO));
        }
    }
    if items.len() == 1 {
        let trinket = usage.fresh(rng, context.lines(&tables.trinkets));
        items.push(treasure(trinket, Money::ZERO));
    }
    items
}

fn treasure(item: impl Into<Text>, worth: Money) -> Treasure {
    Treasure {
        item: item.into(),
        worth,
        ..Treasure::default()
    }
}

/// Somewhere that a room's treasure can be.
struct HidingPlace {
    words: String,
    /// This is `None` if the treasure is in no furniture.
    stash: Option<Stash>,
}

/// Gives each treasure that has no place yet one that is really in the room. A trapped piece of
/// furniture is nearly always chosen, and a key is carried if anyone is there to carry it.
pub fn stow(context: GeneratorContext, room: &mut Room, rng: &mut StageRng) {
    let tables = &context.content.treasure;
    let furniture = room.furniture.iter();
    let in_furniture = furniture.filter_map(|piece| hiding_place_in(context.content, room, piece));
    let hiding_place = rng.weighted(in_furniture).unwrap_or_else(|| HidingPlace {
        words: rng
            .any(context.lines(&tables.loose))
            .cloned()
            .unwrap_or_default(),
        stash: None,
    });

    for treasure in &mut room.treasure {
        if !treasure.place.is_empty() {
            continue;
        }
        if treasure.opens.is_some()
            && !room.monsters.is_empty()
            && let Some(carried) = rng.any(context.lines(&tables.carried))
        {
            treasure.place = carried.clone();
        } else {
            treasure.place = hiding_place.words.clone();
            treasure.stash = hiding_place.stash.clone();
        }
    }
}

/// Returns the place for treasure in a piece of furniture, if it has one, and how likely it is.
fn hiding_place_in(
    content: &Content,
    room: &Room,
    piece: &Furniture,
) -> Option<(HidingPlace, u32)> {
    // What is built in has a part of its own to play.
    if piece.built_in {
        return None;
    }
    let kind = content.pieces.get(&piece.kind)?;
    let template = kind.stash.as_ref()?;
    let is_alone = room
        .furniture
        .iter()
        .filter(|other| other.kind == piece.kind)
        .count()
        == 1;
    let stash = Stash {
        kind: piece.kind.clone(),
        is_trapped: room.traps.iter().any(|trap| trap.at == piece.at),
    };
    let weight = if stash.is_trapped {
        WEIGHT_OF_TRAPPED_PIECE
    } else if kind.strongbox {
        WEIGHT_OF_STRONGBOX
    } else {
        1 + u32::from(is_alone)
    };
    let words = stash.describe(template, is_alone);
    Some((
        HidingPlace {
            words,
            stash: Some(stash),
        },
        weight,
    ))
}
