//! Turns dungeons and views into words, pictures and files.

pub mod export;
pub mod key;
pub mod render;
#[allow(dead_code, reason = "no picture has tokens with portraits yet")]
pub mod tokens;
pub mod typeset;
