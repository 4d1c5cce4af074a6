//! Reads the formats that give a monster as named fields, in JSON or in YAML.

mod fivetools;
mod improved_initiative;
pub mod json;
pub mod obsidian;
mod tetracube;
mod values;
mod yaml;
