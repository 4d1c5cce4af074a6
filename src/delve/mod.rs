//! Referees a delve, which is an adventure with no GM.
//!
//! A [`Delve`] is what is stored beside the dungeon and its run. A [`Referee`] is the three together. It
//! describes the present [`Scene`] with all that the party can do in it, and changes only by playing
//! one of those choices. It makes the rulings that a GM would, by the same steps as a GM's buttons, and
//! logs the same events. Nothing here reads a clock or a database.

mod climaxes;
mod creatures;
mod doors;
mod fights;
mod finale;
mod finds;
mod job;
mod names;
mod odds;
mod outside;
mod pauses;
mod people;
mod present;
mod referee;
mod rolls;
mod scene;
mod seats;
mod state;
#[cfg(test)]
mod tests;
mod traps;
mod turns;
mod ways;

pub use self::fights::FightChoice;
pub use self::job::JobState;
pub use self::present::Present;
pub use self::referee::Referee;
#[cfg(test)]
pub use self::scene::MOST_BUTTONS;
pub use self::scene::{Choice, Journal, Offer, OfferGroup, Phase, Scene, ScenePicture};
pub use self::seats::{CLASSES, LEVELS, MOST_PLAYERS, SMALLEST_PARTY};
pub use self::state::{Delve, DelveResult, Question};
