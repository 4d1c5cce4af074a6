// The crate's private core, compiled into a benchmark so that none of it need be public.

#[path = "../src/content/mod.rs"]
mod content;
#[path = "../src/dungeon/mod.rs"]
mod dungeon;
#[path = "../src/generate/mod.rs"]
mod generate;
#[path = "../src/geometry/mod.rs"]
mod geometry;
#[path = "../src/grouping.rs"]
mod grouping;
#[path = "../src/outline.rs"]
mod outline;
#[path = "../src/render/mod.rs"]
mod render;
#[path = "../src/testing.rs"]
mod testing;
#[path = "../src/text.rs"]
mod text;
