//! A built place: the theme's motifs and a few single rooms, joined by corridors round at least one loop.

mod corridors;
mod programme;
mod singles;
mod siting;

use self::programme::programme;
use self::siting::Site;
use super::stairs::SQUARES_FOR_SPIRAL;
use super::survey::Survey;
use super::{Plan, Storey};
use crate::generate::context::Setting;
use crate::generate::context::rng::Dice;
use crate::generate::functions::census::Census;

pub(super) fn plan<'a>(setting: Setting<'a>, storey: Storey, census: &mut Census<'a>, dice: &mut Dice) -> Option<Plan> {
    let lots = programme(setting, storey, census, dice);
    let mut site = Site::new(setting, &lots[0], storey, dice);
    for lot in &lots[1..] {
        site.add(lot, dice)?;
    }
    let Site { mut ground, goal, alcoves, .. } = site;
    corridors::add_loops(&mut ground, dice);
    corridors::trim(&mut ground, &alcoves);

    let survey = Survey::of(&ground);
    let has_space = |&room: &usize| {
        let chamber = &ground.chambers[room];
        chamber.cell_doors.is_empty() && chamber.room.squares.len() >= chamber.least_area + SQUARES_FOR_SPIRAL
    };
    let end = goal.or_else(|| (1..ground.chambers.len()).filter(has_space).max_by_key(|&room| survey.depths[room]))?;
    survey.is_sound().then_some(Plan { ground, end, board: None })
}
