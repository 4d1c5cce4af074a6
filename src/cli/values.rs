//! Flags with a fixed list of values.

use std::fmt::Debug;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

use crate::content::Content;
use crate::generate::ANY;
use crate::model::dungeon::Layout;

/// For a flag that also sets `ignore_case`.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + FromStr<Err: Debug> + Into<&'static str> + Copy + Send + Sync,
{
    let names = T::VARIANTS
        .iter()
        .map(|&value| -> &'static str { value.into() });
    PossibleValuesParser::new(names)
        .map(|name| name.to_lowercase().parse().expect("clap has checked it"))
}

pub fn themes() -> PossibleValuesParser {
    PossibleValuesParser::new(
        Content::built_in()
            .themes
            .into_keys()
            .chain([ANY.to_owned()]),
    )
}

pub fn layouts() -> PossibleValuesParser {
    PossibleValuesParser::new(Layout::VARIANTS.iter().map(<&str>::from).chain([ANY]))
}
