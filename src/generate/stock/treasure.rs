//! Rolls coins, valuables and magic items to suit the party's level, and decides where in a room they
//! are kept. The SRD has no treasure tables, so these amounts are the project's own.

use crate::content::Content;
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::describe::usage::Usage;
use crate::generate::story::roles::TreasureSize;
use crate::model::dungeon::{Furniture, Room, Stash, Text, Treasure};
use crate::model::effect::Check;
use crate::model::money::Money;
use crate::model::rules::Party;

/// For each level that the party is into its tier, this percentage of hoards have a magic item of the
/// next tier's rarity.
const RARER_MAGIC_CHANCE_PER_LEVEL: u32 = 30;

// These are the relative chances that each kind of furniture holds a room's treasure.
const WEIGHT_OF_TRAPPED_PIECE: u32 = 10_000;
const WEIGHT_OF_STRONGBOX: u32 = 30;
/// A piece that is the only one of its kind is easier for the GM to point to than one of several.
const WEIGHT_OF_LONE_PIECE: u32 = 2;
const WEIGHT_OF_OTHER_PIECE: u32 = 1;

/// What one size of treasure is likely to hold. The chances are in percent.
struct TreasureOdds {
    /// Its coins, and any valuable, are each worth about this many times the party's usual sum.
    gold_multiple: u32,
    valuable_chance: u32,
    /// The chance of a magic item of the usual rarity for the party's tier.
    magic_chance: u32,
    /// The chance of a magic item of the next rarity up.
    rarer_magic_chance: u32,
}

impl TreasureOdds {
    /// Returns the odds for a size of treasure, when it is found by a certain party.
    fn of(size: TreasureSize, party: Party) -> Self {
        match size {
            TreasureSize::Pickings => Self {
                gold_multiple: 1,
                valuable_chance: 45,
                magic_chance: 6,
                rarer_magic_chance: 0,
            },
            TreasureSize::Cache => Self {
                gold_multiple: 2,
                valuable_chance: 80,
                magic_chance: 25,
                rarer_magic_chance: 0,
            },
            TreasureSize::Hoard => Self {
                gold_multiple: 5,
                valuable_chance: 100,
                magic_chance: 100,
                rarer_magic_chance: RARER_MAGIC_CHANCE_PER_LEVEL * party.levels_into_tier(),
            },
        }
    }
}

/// Returns a random sum of gold, within 40% of `multiple` times the usual sum for a party. It is rounded
/// down to two significant digits, as people would say it.
pub fn gold(party: Party, multiple: u32, rng: &mut StageRng) -> Money {
    let percent = rng.roll(60..=140) as u32;
    let exact = party.base_treasure_gp() * multiple * percent / 100;
    rounded_gold(exact)
}

/// Returns a number of gold pieces rounded down to two significant digits, and never less than one.
pub fn rounded_gold(exact: u32) -> Money {
    let digits_to_drop = exact.max(10).ilog10() - 1;
    let rounded = exact - exact % 10_u32.pow(digits_to_drop);
    Money::from_gold(rounded.max(1))
}

/// Rolls a treasure of some `size`, and returns its items, which have no place in a room yet. There are
/// always coins, and at least one valuable, magic item or trinket beside them.
pub fn roll_items<'a>(
    context: GeneratorContext<'a>,
    size: TreasureSize,
    usage: &mut Usage<'a>,
    rng: &mut StageRng,
) -> Vec<Treasure> {
    let tables = &context.content.treasure;
    let party = context.party();
    let tier = party.tier().index;
    let odds = TreasureOdds::of(size, party);

    let coins = gold(party, odds.gold_multiple, rng);
    let mut items = vec![unplaced(coins.to_string(), coins)];
    if rng.percent(odds.valuable_chance) {
        let name = usage.fresh(rng, context.lines(&tables.valuables[tier]));
        let worth = gold(party, odds.gold_multiple, rng);
        items.push(unplaced(format!("{name} ({worth})"), worth));
    }
    if rng.percent(odds.magic_chance) {
        items.push(magic_item(context.content, tier, usage, rng));
    }
    if rng.percent(odds.rarer_magic_chance) {
        items.push(magic_item(context.content, tier + 1, usage, rng));
    }
    let has_only_coins = items.len() == 1;
    if has_only_coins {
        let trinket = usage.fresh(rng, context.lines(&tables.trinkets));
        items.push(unplaced(trinket, Money::ZERO));
    }
    items
}

/// Draws a magic item of some `rarity`, from 0 for common to 4 for legendary.
fn magic_item<'a>(
    content: &'a Content,
    rarity: usize,
    usage: &mut Usage<'a>,
    rng: &mut StageRng,
) -> Treasure {
    let magic = &content.treasure.magic;
    let lists_by_rarity = [
        &magic.common,
        &magic.uncommon,
        &magic.rare,
        &magic.very_rare,
        &magic.legendary,
    ];
    let list = lists_by_rarity[rarity];
    // A list repeats its potions to make them likelier. Taking the less used of two draws keeps that
    // so, where taking the least used of the whole list would not.
    let two_draws = [rng.pick(list), rng.pick(list)];
    unplaced(usage.fresh(rng, two_draws), Money::ZERO)
}

/// Returns an item of treasure that has no place in a room yet. [`stow`] gives it one.
fn unplaced(item: impl Into<Text>, worth: Money) -> Treasure {
    Treasure {
        item: item.into(),
        worth,
        ..Treasure::default()
    }
}

/// Somewhere that a room's treasure can be.
struct HidingPlace {
    /// The words that tell the GM where it is.
    words: String,
    /// The furniture that it is in, or `None` if it is in none.
    stash: Option<Stash>,
    /// This is `None` if the place is the first where anyone would look.
    find: Option<Check>,
}

/// Gives each treasure that has no place yet one that is really in the room. A trapped piece of
/// furniture is nearly always chosen, and a key is carried if anyone is there to carry it.
pub fn stow(context: GeneratorContext, room: &mut Room, rng: &mut StageRng) {
    let hiding_place = choose_hiding_place(context, room, rng);
    let ways_to_carry = &context.content.treasure.carried;
    for treasure in &mut room.treasure {
        if !treasure.place.is_empty() {
            continue;
        }
        let is_key = treasure.opens.is_some();
        if is_key
            && !room.monsters.is_empty()
            && let Some(carried) = rng.any(context.lines(ways_to_carry))
        {
            treasure.place = carried.clone();
        } else {
            treasure.place = hiding_place.words.clone();
            treasure.stash = hiding_place.stash.clone();
            treasure.find = hiding_place.find;
        }
    }
}

/// Draws the place for a room's treasure. It is in a piece of furniture if any can hold it, and otherwise
/// somewhere that every room has, such as under a loose stone.
fn choose_hiding_place(context: GeneratorContext, room: &Room, rng: &mut StageRng) -> HidingPlace {
    let furniture = room.furniture.iter();
    let in_furniture = furniture.filter_map(|piece| hiding_place_in(context, room, piece));
    if let Some(hiding_place) = rng.weighted(in_furniture) {
        return hiding_place;
    }
    let elsewhere = rng.any(context.lines(&context.content.treasure.loose));
    HidingPlace {
        words: elsewhere.cloned().unwrap_or_default(),
        stash: None,
        find: Some(context.party().tier().check_to_find_treasure()),
    }
}

/// Returns the place for treasure in one piece of a room's furniture, with its relative chance of being
/// chosen. Returns `None` if the piece cannot hold treasure.
fn hiding_place_in(
    context: GeneratorContext,
    room: &Room,
    piece: &Furniture,
) -> Option<(HidingPlace, u32)> {
    // What is built in has a part of its own to play, unless it is one of a set piece's many props.
    if piece.built_in && room.set_piece.is_none() {
        return None;
    }
    let kind = context.content.pieces.get(&piece.kind)?;
    let template = kind.stash.as_ref()?;
    let pieces_alike = room
        .furniture
        .iter()
        .filter(|other| other.kind == piece.kind);
    let is_alone = pieces_alike.count() == 1;
    let stash = Stash {
        kind: piece.kind.clone(),
        // A trap on the square of a flat piece belongs to whatever stands on that piece.
        is_trapped: !piece.flat && room.traps.iter().any(|trap| trap.at == piece.at),
    };
    let weight = if stash.is_trapped {
        WEIGHT_OF_TRAPPED_PIECE
    } else if kind.strongbox {
        WEIGHT_OF_STRONGBOX
    } else if is_alone {
        WEIGHT_OF_LONE_PIECE
    } else {
        WEIGHT_OF_OTHER_PIECE
    };
    let hiding_place = HidingPlace {
        words: stash.describe(template, is_alone),
        stash: Some(stash),
        find: kind.check_to_find_stash(context.party()),
    };
    Some((hiding_place, weight))
}
