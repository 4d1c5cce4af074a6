//! Forms, and what is typed into them.

use std::collections::BTreeMap;

use serenity::all::InputTextStyle::{Paragraph, Short};
use serenity::all::{
    ActionRowComponent, CreateActionRow, CreateInputText, CreateModal, InputTextStyle,
    ModalInteractionData,
};

use crate::bot::action::{Action, FightAction};
use crate::edit::Addition;
use crate::fight::LONGEST_NAME;
use crate::model::dungeon::{MAX_DESCRIPTION, MAX_HOOK, MAX_NAME, MAX_NOTES, RoomNumber};
use crate::play::{Alteration, CampaignId, DungeonId, FightId, RoomAnswers, RoomText, StoryText};
use crate::util::text;

/// Discord's limits.
const LONGEST_INPUT: usize = 4000;
const LONGEST_TITLE: usize = 45;
/// For a square or a number.
const FEW_LETTERS: usize = 8;

fn input(
    style: InputTextStyle,
    label: &str,
    id: &str,
    value: &str,
    limit: usize,
) -> CreateInputText {
    let input = CreateInputText::new(style, label, id).max_length(limit as u16);
    if value.is_empty() {
        input
    } else {
        input.value(text::clip(value, limit))
    }
}

fn form(
    action: &Action,
    title: &str,
    inputs: impl IntoIterator<Item = CreateInputText>,
) -> CreateModal {
    CreateModal::new(action.id(), text::clip(title, LONGEST_TITLE))
        .components(inputs.into_iter().map(CreateActionRow::InputText).collect())
}

pub fn edit_form(id: DungeonId, number: RoomNumber, now: &RoomText) -> CreateModal {
    let inputs = [
        input(Short, "Name", "name", &now.name, MAX_NAME),
        input(
            Paragraph,
            "Read-aloud text",
            "description",
            &now.description,
            MAX_DESCRIPTION,
        )
        .required(false),
        input(Paragraph, "Notes", "notes", &now.notes, MAX_NOTES).required(false),
    ];
    form(
        &Action::Save(id, number, now.hashes()),
        &format!("Edit {number}. {}", now.name),
        inputs,
    )
}

pub fn story_form(id: DungeonId, now: &StoryText) -> CreateModal {
    let fields = [
        ("The job", "hook", MAX_HOOK),
        ("What is going on", "truth", MAX_HOOK),
        ("Names, which change in every text", "names", LONGEST_INPUT),
    ];
    let inputs = fields
        .into_iter()
        .zip(now.fields())
        .filter_map(|((label, id, limit), value)| {
            Some(input(Paragraph, label, id, value.as_ref()?, limit).required(false))
        });
    form(
        &Action::SaveStory(id, now.hashes()),
        "Edit the story",
        inputs,
    )
}

pub fn add_form(id: DungeonId, number: RoomNumber) -> CreateModal {
    let inputs = [
        input(
            Paragraph,
            "A monster, trap, piece, treasure or handout",
            "what",
            "",
            MAX_DESCRIPTION,
        )
        .placeholder("3 wolves, or 50 gp, or A letter: Meet me at dawn."),
        input(Short, "Its square, if it matters", "at", "", FEW_LETTERS)
            .placeholder("C4")
            .required(false),
    ];
    form(
        &Action::Add(id, number),
        &format!("Add to room {number}"),
        inputs,
    )
}

pub fn move_form(id: DungeonId, number: RoomNumber) -> CreateModal {
    let inputs = [
        input(Short, "A creature, trap or piece", "what", "", MAX_NAME).placeholder("table"),
        input(Short, "Its new square", "to", "", FEW_LETTERS).placeholder("C4"),
    ];
    form(
        &Action::Move(id, number),
        &format!("Move something in room {number}"),
        inputs,
    )
}

pub fn paste_form(campaign: CampaignId) -> CreateModal {
    let block = input(
        Paragraph,
        "Its stat block, from the name down",
        "block",
        "",
        LONGEST_INPUT,
    );
    form(
        &Action::PasteMonster(campaign),
        "Paste a monster",
        [block.placeholder("A longer one can be sent as a file, with /import.")],
    )
}

pub fn join_form(id: FightId, last_name: &str) -> CreateModal {
    let inputs = [
        input(Short, "Character's name", "name", last_name, LONGEST_NAME),
        input(
            Short,
            "Initiative: a total (17), or a bonus (+2)",
            "initiative",
            "",
            FEW_LETTERS,
        ),
    ];
    form(
        &Action::InFight(id, 0, FightAction::Join),
        "Join the fight",
        inputs,
    )
}

/// By the ids of their fields.
pub struct Answers(BTreeMap<String, String>);

impl Answers {
    pub fn of(form: &ModalInteractionData) -> Self {
        let inputs = form
            .components
            .iter()
            .flat_map(|row| &row.components)
            .filter_map(|component| match component {
                ActionRowComponent::InputText(input) => {
                    Some((input.custom_id.clone(), input.value.clone()?))
                }
                _ => None,
            });
        Self(inputs.collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn given(&self, id: &str) -> Option<String> {
        self.0.get(id).cloned()
    }

    fn text(&self, id: &str) -> String {
        self.given(id).unwrap_or_default()
    }

    pub fn room_text(&self) -> RoomAnswers {
        RoomAnswers {
            name: self.given("name"),
            description: self.given("description"),
            notes: self.given("notes"),
        }
    }

    pub fn story_text(&self) -> StoryText {
        StoryText {
            hook: self.given("hook"),
            truth: self.given("truth"),
            names: self.given("names"),
        }
    }

    pub fn addition(&self) -> Alteration {
        Alteration::Add(Addition {
            what: self.text("what"),
            count: None,
            at: self.given("at"),
        })
    }

    pub fn movement(&self) -> Alteration {
        Alteration::Move {
            what: self.text("what"),
            to: self.text("to"),
        }
    }

    pub fn pasted(&self) -> String {
        self.text("block")
    }

    /// The name and the initiative.
    pub fn character(&self) -> [String; 2] {
        ["name", "initiative"].map(|id| self.text(id))
    }
}
