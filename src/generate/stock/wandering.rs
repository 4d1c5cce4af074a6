//! The wandering-monster table.

use super::encounters::{self, Limits};
use crate::content::Toned;
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::describe;
use crate::generate::describe::usage::Usage;
use crate::model::dungeon::{Dungeon, Text, Wanderers};
use crate::model::rules::Grade;

/// For each face of the die, the percentage of a low fight's budget that it may spend.
const SHARES: [u32; 6] = [40, 60, 80, 100, 60, 100];
/// The first faces are the faction's patrols, and the rest whatever else lives here.
const PATROLS: usize = 4;

pub fn table(context: GeneratorContext, dungeon: &Dungeon) -> Vec<Wanderers> {
    let (mut usage, mut rng) = (Usage::default(), context.rng("wandering", 0));
    let mut table = Vec::new();
    for (face, share) in SHARES.into_iter().enumerate() {
        let (creatures, doings) = band(
            context,
            encounters::ceiling(context.content, dungeon),
            face < PATROLS,
            share,
            &mut rng,
        );
        let doing = Text::fill(usage.fresh(&mut rng, context.lines(doings)), |name| {
            describe::word(context, dungeon, name)
        });
        table.push(Wanderers {
            creatures: creatures.into_iter().map(str::to_owned).collect(),
            doing,
        });
    }
    table
}

/// Creatures that fit a corridor, and what they might be doing.
fn band<'a>(
    context: GeneratorContext<'a>,
    ceiling: u32,
    is_patrol: bool,
    share: u32,
    rng: &mut StageRng,
) -> (Vec<&'a str>, &'a [Toned]) {
    let GeneratorContext {
        content,
        faction,
        options,
        ..
    } = context;
    let low = Limits {
        space: 2,
        ..Limits::new(options.party(), Grade::Low, ceiling)
    };
    let limits = Limits {
        xp: low.xp * share / 100,
        ..low
    };
    let troops = Vec::from_iter(&faction.troops);
    if is_patrol {
        let patrol = encounters::muster(
            content,
            [&troops, &Vec::from_iter(&faction.pets)],
            limits,
            rng,
        );
        if !patrol.is_empty() {
            return (patrol, &faction.roaming);
        }
    }
    if let Some((pack, strays)) =
        encounters::strays(context, limits, rng).or_else(|| encounters::strays(context, low, rng))
    {
        return (strays, &pack.doing);
    }
    let usual = Limits::new(options.party(), options.difficulty, u32::MAX);
    (
        encounters::muster(content, [&troops, &[]], usual, rng),
        &faction.roaming,
    )
}
