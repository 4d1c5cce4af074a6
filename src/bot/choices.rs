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
    /// Reads the variant that the user picked, by its name.
    async fn extract(
        _: &serenity::all::Context,
        _: &CommandInteraction,
        value: &ResolvedValue<'_>,
    ) -> Result<Self, SlashArgError> {
        if let ResolvedValue::String(name) = value
            && let Ok(choice) = text::slug(name).parse()
        {
            return Ok(Self(choice));
        }
        Err(SlashArgError::new_command_structure_mismatch(
            "not one of the choices",
        ))
    }

    /// Describes the option to Discord, with each of the enum's variants as a choice.
    fn create(option: CreateCommandOption) -> CreateCommandOption {
        let mut option = option.kind(CommandOptionType::String);
        for &variant in T::VARIANTS {
            option = option.add_string_choice(variant.into(), variant.into());
        }
        option
    }
}
