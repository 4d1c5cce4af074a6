//! Puzzles that span two rooms: a rule shown safely, and then needed further in.

use super::places::{Place, Places};
use super::roles::FULL;
use super::staging::in_room;
use crate::content::{Puzzle, PuzzlePart};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::furnish;
use crate::generate::stock::treasure;
use crate::model::dungeon::{Dungeon, Oddity, Reference, Referent, Room, RoomNumber};
use crate::model::money::Money;
use crate::util::text;

const ROOMS_PER_PUZZLE: usize = 26;
const LEAST_AREA: u32 = 16;
/// It pays so many times the usual sum.
const PRIZE: u32 = 3;

pub fn set(
    context: GeneratorContext,
    dungeon: &mut Dungeon,
    places: &mut Places,
    rng: &mut StageRng,
) {
    let mut puzzles: Vec<&Puzzle> = context.content.puzzles.iter().collect();
    rng.shuffle(&mut puzzles);
    for puzzle in puzzles
        .into_iter()
        .take((places.0.len() + rng.index(ROOMS_PER_PUZZLE)) / ROOMS_PER_PUZZLE)
    {
        let is_free = |place: &Place| {
            place.is_plain
                && place.load < FULL
                && place.area >= LEAST_AREA
                && dungeon.story().side_in(place.number).is_none()
        };
        let pair = [(); 2].map(|()| places.take(rng, 2, |place| u32::from(is_free(place))));
        let [Some(one), Some(other)] = pair else {
            return;
        };
        let (lesson, test, gold) = (
            one.min(other),
            one.max(other),
            treasure::gold(context.party(), PRIZE, rng),
        );
        let halves = [
            (&puzzle.lesson, [lesson, test]),
            (&puzzle.test, [test, lesson]),
        ];
        if let [Some(first), Some(second)] =
            halves.map(|(part, rooms)| half(context, dungeon, puzzle, part, rooms, gold))
        {
            for (number, room) in [(lesson, first), (test, second)] {
                *dungeon.room_mut(number).expect("places are rooms") = room;
            }
        }
    }
}

fn half(
    context: GeneratorContext,
    dungeon: &Dungeon,
    puzzle: &Puzzle,
    part: &PuzzlePart,
    [here, other]: [RoomNumber; 2],
    gold: Money,
) -> Option<Room> {
    let (mut room, at) = in_room(context, dungeon, dungeon.room(here)?, |furnisher| {
        furnish::add_feature(furnisher, &part.piece)
    });
    let text = text::fill(&part.play, |name| match name {
        "other_room" => Some(format!("room {other}")),
        "gold" => Some(gold.to_string()),
        _ => context.party().tier().figure(name),
    });
    room.oddity = Some(Oddity {
        name: puzzle.name.clone(),
        text: text.into(),
        glimpse: part.glimpse.clone(),
        person: false,
        at: Some(at?),
    });
    room.refers_to.push(Reference {
        room: other,
        to: Referent::Oddity,
    });
    Some(room)
}
