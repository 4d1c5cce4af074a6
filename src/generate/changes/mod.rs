//! A GM's own changes to a room: adding, removing and moving one thing. Each is made to a copy of the dungeon, with all
//! that must follow from it, and becomes one edit.

mod add;
mod bench;
mod contents;
mod remove;
mod shift;
mod stock;
#[cfg(test)]
mod tests;

pub use self::add::{Addition, add};
pub use self::bench::Change;
pub use self::contents::labels;
pub use self::remove::remove;
pub use self::shift::shift;
pub use self::stock::additions_like;
