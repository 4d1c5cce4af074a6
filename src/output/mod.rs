//! Turns dungeons and views into words, pictures and files.

mod cache;
pub mod export;
pub mod key;
pub mod paint;
pub mod render;
pub mod scene;
pub mod tokens;
pub mod typeset;
