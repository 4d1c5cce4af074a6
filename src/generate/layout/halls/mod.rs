//! A built place: the theme's motifs and a few single rooms, joined by corridors round at least one loop.

mod corridors;
mod programme;
mod singles;
mod siting;

use self::programme::programme;
use self::siting::MotifSite;
use super::stairs::SQUARES_FOR_SPIRAL;
use super::survey::Survey;
use super::{Plan, Storey};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::functions::census::Census;

pub(super) fn plan<'a>(
    context: GeneratorContext<'a>,
    storey: Storey,
    census: &mut Census<'a>,
    rng: &mut StageRng,
) -> Option<Plan> {
    let lots = programme(context, storey, census, rng);
    let mut site = MotifSite::new(context, &lots[0], storey, rng);
    for lot in &lots[1..] {
        site.add(lot, rng)?;
    }
    let MotifSite {
        mut ground,
        goal,
        alcoves,
        ..
    } = site;
    corridors::add_loops(&mut ground, rng);
    corridors::trim(&mut ground, &alcoves);

    let survey = Survey::of(&ground);
    let has_space = |&room: &usize| {
        let chamber = &ground.chambers[room];
        chamber.cell_doors.is_empty()
            && chamber.room.squares.len() >= chamber.least_area + SQUARES_FOR_SPIRAL
    };
    let end = goal.or_else(|| {
        (1..ground.chambers.len())
            .filter(has_space)
            .max_by_key(|&room| survey.depths[room])
    })?;
    survey.is_sound().then_some(Plan {
        ground,
        end,
        board: None,
    })
}
