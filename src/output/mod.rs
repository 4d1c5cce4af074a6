//! Turns dungeons and views into words, pictures and files.

pub mod export;
pub mod key;
pub mod render;
pub mod typeset;
