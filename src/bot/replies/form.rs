//! The form that edits a room.

use serenity::all::{
    ActionRowComponent, CreateActionRow, CreateInputText, CreateModal, InputTextStyle, ModalInteractionData,
};

use crate::bot::action::Action;
use crate::dungeon::{MAX_DESCRIPTION, MAX_NAME, MAX_NOTES, RoomNumber};
use crate::play::{DungeonId, RoomText};
use crate::text;

pub fn edit_form(id: DungeonId, number: RoomNumber, now: &RoomText) -> CreateModal {
    let input = |style, label: &str, field: &str, value: &str, limit: usize| {
        let input = CreateInputText::new(style, label, field).max_length(limit as u16).required(field == "name");
        CreateActionRow::InputText(if value.is_empty() { input } else { input.value(value) })
    };
    CreateModal::new(
        Action::Save(id, number, now.stamps()).id(),
        text::clip(&format!("Edit {number}. {}", now.name), 45),
    )
    .components(vec![
        input(InputTextStyle::Short, "Name", "name", &now.name, MAX_NAME),
        input(InputTextStyle::Paragraph, "Read-aloud text", "description", &now.description, MAX_DESCRIPTION),
        input(InputTextStyle::Paragraph, "Notes", "notes", &now.notes, MAX_NOTES),
    ])
}

/// What was typed into it.
pub fn submitted_text(form: &ModalInteractionData) -> RoomText {
    let field = |id: &str| {
        let mut inputs = form.components.iter().flat_map(|row| &row.components);
        let value = inputs.find_map(|component| match component {
            ActionRowComponent::InputText(input) if input.custom_id == id => input.value.clone(),
            _ => None,
        });
        value.unwrap_or_default()
    };
    RoomText { name: field("name"), description: field("description"), notes: field("notes") }
}
