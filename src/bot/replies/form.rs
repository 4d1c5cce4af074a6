//! The forms that edit a room and join a fight.

use serenity::all::{
    ActionRowComponent, CreateActionRow, CreateInputText, CreateModal, InputTextStyle, ModalInteractionData,
};

use crate::bot::action::{Action, Step};
use crate::dungeon::{MAX_DESCRIPTION, MAX_NAME, MAX_NOTES, RoomNumber};
use crate::fight::LONGEST_NAME;
use crate::play::{DungeonId, FightId, RoomText};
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

fn field(form: &ModalInteractionData, id: &str) -> String {
    let mut inputs = form.components.iter().flat_map(|row| &row.components);
    let value = inputs.find_map(|component| match component {
        ActionRowComponent::InputText(input) if input.custom_id == id => input.value.clone(),
        _ => None,
    });
    value.unwrap_or_default()
}

pub fn submitted_text(form: &ModalInteractionData) -> RoomText {
    RoomText { name: field(form, "name"), description: field(form, "description"), notes: field(form, "notes") }
}

pub fn join_form(id: FightId, last_name: &str) -> CreateModal {
    let name = CreateInputText::new(InputTextStyle::Short, "Character's name", "name").max_length(LONGEST_NAME as u16);
    let name = if last_name.is_empty() { name } else { name.value(last_name) };
    let initiative =
        CreateInputText::new(InputTextStyle::Short, "Initiative: a total (17), or a bonus (+2)", "initiative");
    CreateModal::new(Action::InFight(id, 0, Step::Join).id(), "Join the fight")
        .components([name, initiative.max_length(8)].map(CreateActionRow::InputText).into())
}

/// The name and the initiative.
pub fn submitted_character(form: &ModalInteractionData) -> [String; 2] {
    ["name", "initiative"].map(|id| field(form, id))
}
