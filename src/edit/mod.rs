//! A GM's own changes to a room: adding, removing and moving one thing. Each is made to a copy of the dungeon, with all
//! that must follow from it, and becomes one edit.

mod add;
mod catalogue;
mod contents;
mod editor;
mod remove;
mod restock;
mod shift;
#[cfg(test)]
mod tests;

pub use self::add::{Addition, add};
pub use self::catalogue::additions_like;
pub use self::contents::labels;
pub use self::editor::Change;
pub use self::remove::remove;
pub use self::restock::{Only, restock};
pub use self::shift::shift;
