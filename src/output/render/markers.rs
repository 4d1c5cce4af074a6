//! Draws the symbols that lie over a painted floor: secret doors, traps, creatures and the like.
//!
//! These are notes for the reader and not things that a character would see, so they are drawn
//! apart from the floor itself. A battle map leaves them out, and its overlay has them alone.

use itertools::Itertools;

use super::lettering::Label;
use super::painted::PlacedToken;
use super::painter::Painter;
use super::pose::SpritePose;
use crate::model::dungeon::{DoorKind, Leads, Mount, Stairs};
use crate::output::tokens::{self, TokenFace, TokenSide};
use crate::output::typeset::Face;
use crate::util::geometry::{Direction, Point, point};
use crate::view::{CreatureView, FloorView, Health, RoomView, Token, TrapView};

// Widths and offsets are in squares.
const SECRET_DOOR_WIDTH: f32 = 1.0;
const FLOOR_TRAP_WIDTH: f32 = 0.95;
const WALL_TRAP_WIDTH: f32 = 0.85;
/// How far a wall trap's marker is moved from the middle of its square toward the room.
const WALL_TRAP_SHIFT: f32 = 0.4;
const OBJECT_TRAP_WIDTH: f32 = 0.7;
/// The offset from the middle of the trapped object's square, which leaves the object in sight.
const OBJECT_TRAP_OFFSET: Point = point(0.25, -0.2);
const ODDITY_WIDTH: f32 = 0.8;
const OBJECTIVE_WIDTH: f32 = 1.1;
// These two lead from the top left corner of a square to near its top right corner.
const ODDITY_OFFSET: Point = point(0.9, 0.1);
const OBJECTIVE_OFFSET: Point = point(0.95, 0.05);
/// How far the arrow at a flight of stairs is moved outward from the squares just past its end.
const ARROW_SHIFT: f32 = 0.25;

/// A creature's disc falls short of its space by this much for each square after the first.
const LARGE_TOKEN_INSET: f32 = 0.12;
const LEADER_EXTRA_WIDTH: f32 = 0.15;
/// The gold disc behind the creature whose turn it is has this much more width than its own.
const ACTING_RING_EXTRA_WIDTH: f32 = 0.3;
/// The font size for a label of one, two, and three or more letters, as a share of its disc.
const TOKEN_FONT_SIZES: [f32; 3] = [0.68, 0.52, 0.4];

impl Painter<'_> {
    /// Draws the symbols for a floor's secret doors, traps, oddities, creatures and objective, and
    /// the arrows at its stairs.
    pub fn draw_markers(&mut self, floor: &FloorView) {
        for door in floor.doors().filter(|door| door.kind == DoorKind::Secret) {
            self.draw_marker("secret", door.at.centre(), SECRET_DOOR_WIDTH);
        }
        for trap in floor.passages.iter().flat_map(|passage| &passage.traps) {
            if self.needs_marker(trap) {
                self.draw_marker("trap", trap.at.centre(), FLOOR_TRAP_WIDTH);
            }
        }
        for room in &floor.rooms {
            self.draw_room_markers(room);
        }
    }

    /// Draws the symbols for what is in one room, each kind over those before it.
    fn draw_room_markers(&mut self, room: &RoomView) {
        for trap in &room.traps {
            if self.needs_marker(trap) {
                self.draw_trap_marker(trap, room);
            }
        }
        if let Some(at) = room.oddity {
            self.draw_marker("oddity", at.corner() + ODDITY_OFFSET, ODDITY_WIDTH);
        }
        if self.painting.is_some() {
            // The token whose turn it is glows, so it goes over its neighbours.
            let living = room
                .creatures
                .iter()
                .sorted_by_key(|creature| creature.is_acting);
            for creature in room.dead.iter().chain(living) {
                self.place_portrait_token(creature);
            }
        } else {
            for creature in &room.creatures {
                self.draw_creature_token(creature);
            }
        }
        if let Some(at) = room.objective {
            self.draw_marker("objective", at.corner() + OBJECTIVE_OFFSET, OBJECTIVE_WIDTH);
        }
        for stairs in &room.stairs {
            self.draw_stairs_arrow(stairs);
        }
    }

    /// Returns whether a trap gets a symbol. A painting shows the wreck of a sprung one instead.
    fn needs_marker(&self, trap: &TrapView) -> bool {
        !(trap.is_sprung && self.painting.is_some())
    }

    /// Stands a creature's token on the painting. The dead have smaller ones with no label, and a
    /// leader is marked on the canvas.
    fn place_portrait_token(&mut self, creature: &CreatureView) {
        const SHARE_OF_SPACE: f32 = 0.94;
        const SHARE_OF_SPACE_WHEN_DEAD: f32 = 0.74;
        const CROWN_WIDTH: f32 = 0.5;

        let is_dead = creature.health == Health::Dead;
        let face = TokenFace {
            portrait: creature.portrait,
            side: match creature.token {
                Token::Creature | Token::Leader => TokenSide::Foes,
                Token::Person => TokenSide::Neutral,
                Token::Character => TokenSide::Party,
            },
            label: if is_dead {
                String::new()
            } else {
                creature.label.clone()
            },
            health: creature.health,
            has_turn: creature.is_acting,
        };
        let share = if is_dead {
            SHARE_OF_SPACE_WHEN_DEAD
        } else {
            SHARE_OF_SPACE
        };
        let diameter = share * creature.space.w as f32;
        let centre = creature.space.centre();
        self.tokens.push(PlacedToken {
            image: tokens::draw_token(
                &self.view.content,
                &face,
                (diameter * self.scale as f32) as u32,
            ),
            centre: self.nearest_pixel(centre),
        });
        if creature.token == Token::Leader && !is_dead {
            self.draw_marker("crown", centre - Point::Y * diameter / 2.0, CROWN_WIDTH);
        }
    }

    /// Draws a trap's symbol. That of a trap in a wall is moved toward the room, and that of a trap
    /// on an object is small and off centre, so that the object still shows.
    fn draw_trap_marker(&mut self, trap: &TrapView, room: &RoomView) {
        let centre = trap.at.centre();
        let toward_room = Direction::ALL
            .into_iter()
            .find(|&side| room.squares.contains(&trap.at.step(side)));
        match (trap.mount, toward_room) {
            (Mount::Wall, Some(toward_room)) => {
                let at = centre + WALL_TRAP_SHIFT * toward_room.vector();
                self.draw_marker("trap", at, WALL_TRAP_WIDTH);
            }
            (Mount::Object, _) => {
                self.draw_marker("trap", centre + OBJECT_TRAP_OFFSET, OBJECT_TRAP_WIDTH);
            }
            _ => self.draw_marker("trap", centre, FLOOR_TRAP_WIDTH),
        }
    }

    /// Draws a creature as a lettered disc that fills its space, ringed if it is its turn.
    fn draw_creature_token(&mut self, creature: &CreatureView) {
        let centre = creature.space.centre();
        let space_width = creature.space.w as f32;
        let mut diameter = space_width - LARGE_TOKEN_INSET * (space_width - 1.0);
        if creature.token == Token::Leader {
            diameter += LEADER_EXTRA_WIDTH;
        }
        if creature.is_acting {
            self.draw_marker("acting", centre, diameter + ACTING_RING_EXTRA_WIDTH);
        }
        self.draw_marker(creature.token.into(), centre, diameter);

        let letter_count = creature.label.chars().count();
        let font_share = TOKEN_FONT_SIZES[letter_count.clamp(1, TOKEN_FONT_SIZES.len()) - 1];
        let font_size = font_share * diameter * self.scale as f32;
        let label_centre = self.to_canvas(centre);
        let label = Label::new(&creature.label, Face::Bold, font_size).white();
        label.draw_centred(&mut self.canvas, label_centre);
    }

    /// Draws an arrow just past the far end of a straight flight of stairs, pointing the way that
    /// leads deeper into the dungeon. Spiral stairs get none.
    fn draw_stairs_arrow(&mut self, stairs: &Stairs) {
        let Some(outward) = stairs.toward else {
            return;
        };
        let at = stairs.rect().beyond(outward).centre() + outward.vector() * ARROW_SHIFT;
        let deeper = if stairs.leads == Leads::Down {
            outward
        } else {
            outward.opposite()
        };
        // Its flat red is loud on a painting, where it is drawn smaller.
        let scale = if self.painting.is_some() {
            self.scale * 3 / 5
        } else {
            self.scale
        };
        self.draw_marker_posed("way-in", at, SpritePose::upright(scale).facing(deeper));
    }
}
