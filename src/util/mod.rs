//! Small tools that know nothing of dungeons.

pub mod choices;
pub mod geometry;
pub mod grouping;
pub mod spelling;
pub mod text;
