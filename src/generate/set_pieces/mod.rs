//! Turns a story's orders for rooms into work for the layout.
//!
//! [`commission`] runs before any digging. The layout builds what it can, and [`fit_the_rest`] puts
//! any that are left into the rooms that suit them best.

mod fitting;
#[cfg(test)]
mod tests;

pub use self::fitting::fit_the_rest;
use super::context::GeneratorContext;
use super::describe;
use crate::content::{GroundKind, SetPieceOrder, SetPieceStock};
use crate::model::dungeon::{
    Dungeon, Glimpse, Person, Room, RoomNumber, SetPiece, StoryShape, Terrain, Text,
};
use crate::model::effect::Effect;
use crate::util::geometry::Square;
use crate::util::text;

/// The number of ways into a heist's vault, and to the finish of a race.
const WAYS_INTO_VAULT: usize = 3;
const WAYS_TO_FINISH: usize = 2;
/// The placeholders by which a set piece's text is known to have a rule of its own.
const FIGURES: [&str; 4] = ["{easy}", "{dc}", "{hard}", "{damage}"];
/// A floor above the last takes a set piece only if it has at least this many rooms.
const LEAST_ROOMS_ON_UPPER_FLOOR: u16 = 6;

/// One set piece that a dungeon must have.
pub struct Commission<'a> {
    pub order: SetPieceOrder,
    pub stock: &'a SetPieceStock,
    /// The floor on which to build it, or `None` if no floor has a room to spare for it.
    pub floor_index: Option<usize>,
    /// The number of passages that should lead into it.
    pub ways_in: usize,
}

impl Commission<'_> {
    pub fn is_goal(&self) -> bool {
        self.order.is_goal()
    }

    /// Returns whether it holds the leader or the objective, and so belongs far from the entrance
    /// and off the way to anywhere else.
    pub fn is_destination(&self) -> bool {
        self.is_goal() || self.order.is_holding(Person::PRIZE)
    }

    /// Returns whether it is the room that a heist breaks into.
    pub fn is_vault(&self) -> bool {
        self.ways_in == WAYS_INTO_VAULT
    }

    /// Returns whether it is the room at which a race ends.
    pub fn is_finish(&self) -> bool {
        self.ways_in == WAYS_TO_FINISH
    }

    /// Makes a room this set piece, by giving it the order's name and words. Their placeholders are
    /// filled later, by [`fill_in_words`].
    pub fn dress(&self, room: &mut Room) {
        let Self { order, stock, .. } = self;
        let (sight, noun) = if order.sight.is_empty() {
            (&stock.sight, &stock.noun)
        } else {
            (&order.sight, &order.noun)
        };
        let text = if order.text.is_empty() {
            &stock.text
        } else {
            &order.text
        };
        room.name = order.name.as_str().into();
        room.set_piece = Some(SetPiece {
            id: order.id.clone(),
            stock: order.stock.clone(),
            glimpse: Glimpse {
                sight: sight.clone(),
                noun: noun.clone(),
                sign: stock.sign.clone(),
            },
            text: text.as_str().into(),
        });
    }

    /// Returns the number of the room that is this set piece, if it has one yet.
    fn room_in(&self, dungeon: &Dungeon) -> Option<RoomNumber> {
        dungeon.set_piece_room(&self.order.id)
    }
}

/// Returns the set pieces that a dungeon's story orders, in its order, each with its floor.
pub fn commission(context: GeneratorContext<'_>) -> Vec<Commission<'_>> {
    let template = context.story_template.expect("a recipe names a story");
    let last_floor = usize::from(context.options.floors) - 1;
    // The last floor keeps one room for its way in, and one for the leader.
    let mut spare_on_last_floor = usize::from(context.options.rooms).saturating_sub(2);
    let mut next_upper_floor = 0;
    let mut commissions = Vec::new();
    for order in template.set_pieces.iter().cloned() {
        let holds_prize = order.is_holding(Person::PRIZE);
        let has_upper_floor =
            next_upper_floor < last_floor && context.options.rooms >= LEAST_ROOMS_ON_UPPER_FLOOR;
        let floor_index = if order.is_goal() {
            Some(last_floor)
        } else if has_upper_floor && !holds_prize {
            next_upper_floor += 1;
            Some(next_upper_floor - 1)
        } else if spare_on_last_floor > 0 {
            spare_on_last_floor -= 1;
            Some(last_floor)
        } else {
            None
        };
        let ways_in = match template.shape {
            StoryShape::Heist if holds_prize => WAYS_INTO_VAULT,
            StoryShape::Race if holds_prize => WAYS_TO_FINISH,
            _ => 1,
        };
        commissions.push(Commission {
            stock: &context.content.set_pieces[&order.stock],
            order,
            floor_index,
            ways_in,
        });
    }
    commissions
}

/// Returns the terrain that some `squares` of a set piece become, or `None` if they are water.
pub fn terrain_for(
    context: GeneratorContext,
    ground: GroundKind,
    squares: Vec<Square>,
) -> Option<Terrain> {
    let kind = ground.terrain_kind()?;
    let mut terrain = context.terrain(kind, squares);
    if let Some(name) = &context.content.terrain[&kind].built_name {
        terrain.name.clone_from(name);
    }
    Some(terrain)
}

/// Fills the placeholders in each set piece's name and text. The story must have been cast.
pub fn fill_in_words(context: GeneratorContext, dungeon: &mut Dungeon) {
    for number in 1..=dungeon.room_count() as RoomNumber {
        let room = dungeon.room(number).expect("rooms are numbered from 1");
        let Some(mut set_piece) = room.set_piece.clone() else {
            continue;
        };
        let has_own_rule = FIGURES.iter().any(|figure| set_piece.text.contains(figure));
        let value_of = |name: &str| describe::placeholder_value(context, dungeon, name);
        set_piece.text = Text::fill_sentences(&set_piece.text, value_of);
        let name = Text::fill(&room.name, value_of);

        let room = dungeon.room_mut(number).expect("rooms are numbered from 1");
        room.name = name;
        if has_own_rule {
            drop_stock_uses(room, &set_piece.glimpse.noun);
        }
        room.set_piece = Some(set_piece);
    }
}

/// Takes the usual rule away from the props that a set piece's `noun` names, so that the story's own
/// rule for them is the only one. They still give their cover.
fn drop_stock_uses(room: &mut Room, noun: &str) {
    for piece in &mut room.furniture {
        let last_word = piece.name.rsplit(' ').next().unwrap_or_default();
        if text::mentions(noun, last_word) {
            piece.use_in_play = format!("its rule is under {}", text::capitalised(noun));
            piece.does = Effect {
                cover: piece.does.cover,
                needs_gm: true,
                ..Effect::default()
            };
        }
    }
}
