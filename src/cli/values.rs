//! Parses flags that take one of a fixed list of values, which `--help` then shows.

use std::fmt::Debug;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

use crate::content::Content;
use crate::generate::ANY;
use crate::model::dungeon::Layout;

/// Returns a parser for a flag whose values are the variants of the enum `T`. The flag should also
/// set `ignore_case`, so that any letter case is accepted.
pub fn enum_parser<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + FromStr<Err: Debug> + Into<&'static str> + Copy + Send + Sync,
{
    let names: Vec<&'static str> = T::VARIANTS.iter().map(|&variant| variant.into()).collect();
    PossibleValuesParser::new(names)
        .map(|name| name.to_lowercase().parse().expect("clap has checked it"))
}

/// Returns the parser for `--theme`, which takes the id of a built-in theme, or `any`.
pub fn theme_parser() -> PossibleValuesParser {
    let mut names: Vec<String> = Content::built_in().themes.into_keys().collect();
    names.push(ANY.to_owned());
    PossibleValuesParser::new(names)
}

/// Returns the parser for `--layout`, which takes the name of a layout, or `any`.
pub fn layout_parser() -> PossibleValuesParser {
    let mut names: Vec<&'static str> = Layout::VARIANTS.iter().map(<&str>::from).collect();
    names.push(ANY);
    PossibleValuesParser::new(names)
}
