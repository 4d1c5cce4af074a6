//! Options with a fixed list of values.

use std::str::FromStr;

use poise::{SlashArgError, SlashArgument};
use serenity::all::{CommandInteraction, CommandOptionType, CreateCommandOption, ResolvedValue};
use strum::VariantArray;

use crate::util::text;

/// One of an enum's values, by its name.
pub struct NamedChoice<T>(pub T);

/// Returns the value of an option that may have been left out.
pub fn chosen<T>(choice: Option<NamedChoice<T>>) -> Option<T> {
    choice.map(|NamedChoice(value)| value)
}

#[poise::async_trait]
impl<T: VariantArray + FromStr + Copy + Into<&'static str>> SlashArgument for NamedChoice<T> {
    async fn extract(
        _: &serenity::all::Context,
        _: &CommandInteraction,
        value: &ResolvedValue<'_>,
    ) -> Result<Self, SlashArgError> {
        let parsed = if let ResolvedValue::String(name) = value {
            text::slug(name).parse().ok()
        } else {
            None
        };
        parsed
            .map(Self)
            .ok_or(SlashArgError::new_command_structure_mismatch(
                "not one of the choices",
            ))
    }

    fn create(option: CreateCommandOption) -> CreateCommandOption {
        T::VARIANTS
            .iter()
            .fold(option.kind(CommandOptionType::String), |option, &value| {
                option.add_string_choice(value.into(), value.into())
            })
    }
}
