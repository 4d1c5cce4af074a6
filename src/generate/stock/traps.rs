//! Chooses traps, and sets some in a floor's passages.

use itertools::Itertools;

use crate::content::TrapKind;
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::describe::usage::Usage;
use crate::model::dungeon::{Floor, Mount, Passage};
use crate::util::geometry::Square;

/// On average, a floor has one trapped passage for this many rooms.
const ROOMS_PER_PASSAGE_TRAP: usize = 14;

/// Chooses a kind of trap that suits the dungeon, preferring one that has not been used yet.
///
/// A trap that names something that the GM left out is chosen only if every suitable one does.
/// So is one that needs a GM, in a dungeon that will have none.
pub fn choose<'a>(
    context: GeneratorContext<'a>,
    mount: Mount,
    usage: &mut Usage<'a>,
    rng: &mut StageRng,
) -> &'a TrapKind {
    let ban = &context.content.ban;
    let is_data_only = context.options.wishes.data_only;
    let kinds = context.content.traps.iter();
    let candidates = kinds
        .filter(|kind| kind.mount == mount && suits_dungeon(context, kind))
        .max_set_by_key(|kind| {
            let is_playable = !is_data_only || !kind.effect_at(context.party().tier()).needs_gm;
            let is_wanted = ban.allows_text(&kind.name) && ban.allows_text(&kind.effect);
            (is_playable, is_wanted)
        });
    usage
        .freshest(rng, candidates, |kind| &kind.name)
        .expect("every mount has a trap for every theme and level")
}

/// Returns whether a kind of trap fits the dungeon's tone, its theme and its party's level.
fn suits_dungeon(context: GeneratorContext, kind: &TrapKind) -> bool {
    kind.tell.suits(context.tone())
        && kind.themes.include(&context.options.theme)
        && kind.from_level <= context.options.party_level
}

/// The squares of one passage on which a trap could be set.
struct TrapSites {
    passage_index: usize,
    squares: Vec<Square>,
}

/// Sets a trap in the middle of a few passages, favouring those that are long and narrow.
pub fn set_in_passages<'a>(
    context: GeneratorContext<'a>,
    floor: &mut Floor,
    usage: &mut Usage<'a>,
    rng: &mut StageRng,
) {
    let mut candidates = Vec::new();
    for (passage_index, passage) in floor.passages.iter().enumerate() {
        if !passage.is_junction() {
            let mut squares = passage.squares.clone();
            squares.retain(|&at| is_trap_site(floor, passage, at));
            candidates.push(TrapSites {
                passage_index,
                squares,
            });
        }
    }

    // Adding a random remainder rounds the count up or down in proportion.
    let count = (floor.rooms.len() + rng.index(ROOMS_PER_PASSAGE_TRAP)) / ROOMS_PER_PASSAGE_TRAP;
    for _ in 0..count {
        let Some(sites) = rng.take(&mut candidates, |sites| sites.squares.len() as u32) else {
            continue;
        };
        let kind = choose(context, Mount::Floor, usage, rng);
        let middle = sites.squares[sites.squares.len() / 2];
        let trap = kind.set(middle, context.party());
        floor.passages[sites.passage_index].traps.push(trap);
    }
}

/// Returns whether a passage's square suits a trap: the passage is straight and one square wide
/// there, so nobody can walk round it, and the square is clear of rooms and of terrain.
fn is_trap_site(floor: &Floor, passage: &Passage, at: Square) -> bool {
    let neighbours = at.neighbours();
    let is_at_an_end = neighbours
        .iter()
        .any(|next| floor.is_open(*next) && !passage.squares.contains(next));
    let has_terrain = floor
        .terrain
        .iter()
        .any(|terrain| terrain.squares.contains(&at));
    is_narrow(floor, at) && !is_at_an_end && !has_terrain
}

/// Returns whether a square is in a straight passage that is one square wide.
pub fn is_narrow(floor: &Floor, at: Square) -> bool {
    matches!(
        at.neighbours().map(|next| floor.is_open(next)),
        [true, false, true, false] | [false, true, false, true]
    )
}
