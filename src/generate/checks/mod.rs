//! Tests of the rules that every generated dungeon obeys.

pub mod soundness;
mod sweep;
