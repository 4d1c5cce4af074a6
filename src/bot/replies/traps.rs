//! Springing a trap: the GM's choice of victims, and what the GM and the players are then told.

use serenity::all::{
    CreateActionRow, CreateEmbed, CreateSelectMenu, CreateSelectMenuKind, CreateSelectMenuOption,
};

use super::markup::first_page;
use super::{LONGEST_TITLE, PLAYER_COLOUR, Reply, gm_embed};
use crate::bot::action::Action;
use crate::bot::party_action::PartyAction;
use crate::model::dungeon::{RoomNumber, Trap};
use crate::output::key::{self, Line};
use crate::play::{AimedTrap, SprungTrap, TrapVictim};
use crate::util::text;

/// Returns the message that asks a GM whom a trap catches, with a menu from which to pick one
/// character or several.
pub fn who_is_caught(aimed: &AimedTrap, room: RoomNumber) -> Reply {
    let id = aimed.listing.id;
    let trap = &aimed.trap;
    let mut options = Vec::new();
    for character in &aimed.candidates {
        let option = CreateSelectMenuOption::new(&character.name, character.id.0.to_string());
        options.push(option.description(key::health_in_words(character)));
    }
    let most_picked = options.len() as u8;
    let action = PartyAction::Spring(id, room, trap.id).control();
    let menu = CreateSelectMenu::new(action.id(), CreateSelectMenuKind::String { options })
        .placeholder("Who is caught? Pick one or more")
        .max_values(most_picked);

    let embed = titled_lines(gm_embed(&aimed.listing), &trap.name, &rule_lines(trap));
    Reply::default()
        .embed(embed)
        .menu(Some(CreateActionRow::SelectMenu(menu)))
        .buttons([Action::Walk(id, room).button("◀ Back")])
}

/// Returns the GM's message about a trap that has gone off: its rules, its rolls, and an Undo.
pub fn for_gm(sprung: &SprungTrap) -> Reply {
    let id = sprung.listing.id;
    let trap = &sprung.trap;
    let mut lines = rule_lines(trap);
    // What the players are told need not be said twice.
    if sprung.expected.is_none() {
        lines.extend(victim_lines(sprung));
    }
    if let Some(harm) = sprung.at_worst.as_ref().and_then(key::harm_in_words) {
        let label = match trap.does.save {
            Some(save) => format!("Rolled, before any save ({save}):"),
            None => "Rolled:".to_owned(),
        };
        lines.push(key::labelled(&label, &format!("{harm}.")));
    }
    if trap.does.needs_gm {
        lines.push(Line::default().italic("The rest of its effect is yours to play."));
    }

    let title = format!("Sprung: {}", trap.name);
    let undo = PartyAction::UndoTrap(id, sprung.room, sprung.undo).control();
    let back = Action::Walk(id, sprung.room).button(&format!("◀ Room {}", sprung.room));
    Reply::default()
        .embed(titled_lines(gm_embed(&sprung.listing), &title, &lines))
        .buttons([back, undo.button("Undo")])
}

/// Returns the public post about a trap that has gone off. It has the rolls, and no DC or rule.
pub fn for_players(sprung: &SprungTrap) -> Reply {
    let title = format!("A trap: {}!", sprung.trap.name);
    let embed = CreateEmbed::new().colour(PLAYER_COLOUR);
    Reply::default().embed(titled_lines(embed, &title, &victim_lines(sprung)))
}

/// Fills an embed with a title and as many of `lines` as fit.
fn titled_lines(embed: CreateEmbed, title: &str, lines: &[Line]) -> CreateEmbed {
    let description = first_page(lines);
    let embed = embed.title(text::excerpt(title, LONGEST_TITLE));
    if description.is_empty() {
        return embed;
    }
    embed.description(description)
}

fn rule_lines(trap: &Trap) -> Vec<Line> {
    let mut lines = Vec::new();
    for (label, rule) in [("Trigger:", &trap.trigger), ("Effect:", &trap.effect)] {
        if !rule.is_empty() {
            lines.push(key::labelled(label, &format!("{rule}.")));
        }
    }
    lines
}

/// Returns a line for each victim: "Mira fails a Dex save (8): 7 fire damage. 5/12 HP."
fn victim_lines(sprung: &SprungTrap) -> Vec<Line> {
    let tell =
        |victim: &TrapVictim| key::victim(&victim.character, &sprung.trap.does, &victim.impact);
    sprung.victims.iter().map(tell).collect()
}
