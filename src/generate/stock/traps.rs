//! Chooses traps and scales them to the party's level.

use itertools::Itertools;

use crate::content::TrapKind;
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::describe::usage::Usage;
use crate::model::dungeon::{Floor, Mount};
use crate::util::geometry::Square;

pub fn choose<'a>(
    context: GeneratorContext<'a>,
    mount: Mount,
    usage: &mut Usage<'a>,
    rng: &mut StageRng,
) -> &'a TrapKind {
    let options = context.options;
    let suits = |kind: &&TrapKind| {
        kind.mount == mount
            && kind.tell.suits(context.tone())
            && kind.themes.include(&options.theme)
            && kind.from_level <= options.party_level
    };
    let is_allowed = |kind: &&TrapKind| {
        [&kind.name, &kind.effect]
            .iter()
            .all(|text| context.content.ban.allows_text(text))
    };
    usage
        .freshest(
            rng,
            context
                .content
                .traps
                .iter()
                .filter(suits)
                .max_set_by_key(is_allowed),
            |kind| &kind.name,
        )
        .expect("every mount has a trap for every theme and level")
}

const ROOMS_PER_PASSAGE_TRAP: usize = 14;

/// Traps a narrow stretch of a few passages, favouring the long ones.
pub fn set_in_passages(context: GeneratorContext, floor: &mut Floor, rng: &mut StageRng) {
    let mut usage = Usage::default();
    let is_narrow = |at: &Square| {
        let beside = at.neighbours().map(|next| floor.is_open(next));
        matches!(
            beside,
            [true, false, true, false] | [false, true, false, true]
        )
    };
    let mut stretches: Vec<(usize, Vec<Square>)> = Vec::new();
    for (index, passage) in floor
        .passages
        .iter()
        .enumerate()
        .filter(|(_, passage)| !passage.is_junction())
    {
        let is_inner = |at: &Square| {
            at.neighbours()
                .iter()
                .all(|next| !floor.is_open(*next) || passage.squares.contains(next))
        };
        let is_bare = |at: &Square| {
            !floor
                .terrain
                .iter()
                .any(|terrain| terrain.squares.contains(at))
        };
        stretches.push((
            index,
            passage
                .squares
                .iter()
                .copied()
                .filter(is_narrow)
                .filter(is_inner)
                .filter(is_bare)
                .collect(),
        ));
    }
    for _ in 0..(floor.rooms.len() + rng.index(ROOMS_PER_PASSAGE_TRAP)) / ROOMS_PER_PASSAGE_TRAP {
        if let Some((index, squares)) =
            rng.take(&mut stretches, |(_, squares)| squares.len() as u32)
        {
            let kind = choose(context, Mount::Floor, &mut usage, rng);
            floor.passages[index]
                .traps
                .push(kind.set(squares[squares.len() / 2], context.party()));
        }
    }
}
