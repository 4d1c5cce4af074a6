//! The controls under a GM's card. They take at most four rows: what reveals a room, what else is
//! often needed, the menu of the room's things, and the menu for looking ahead.

use indexmap::IndexMap;
use itertools::Itertools;
use serenity::all::{ButtonStyle, CreateButton};
use strum::VariantArray;

use super::room_things::{Offer, RoomThing, things_in};
use super::story_offers::mechanism_button;
use super::{BUTTONS_IN_ROW, Reply};
use crate::bot::action::{Action, CardChoice, MENU_LENGTH, MenuEntry, Record, ReferencePage};
use crate::content::Content;
use crate::model::dungeon::{Door, Dungeon, Exit, ExitNames, Feature, Room, RoomNumber, Way};
use crate::model::run::{self, Mark, Pause, Run};
use crate::output::export::Audience;
use crate::output::key;
use crate::output::render::Style;
use crate::play::Saved;
use crate::util::text::capitalised;

/// A message has five rows of five buttons, and one of them must be "Back".
const MOST_OFFER_BUTTONS: usize = 24;

/// Adds all the controls to the GM's card of a `room`, which must be as it was made. The
/// `page_buttons` turn the pages of a long card.
pub(super) fn with_controls(
    reply: Reply,
    content: &Content,
    saved: &Saved,
    room: &Room,
    page_buttons: Vec<CreateButton>,
) -> Reply {
    let id = saved.listing.id;
    let mut first_row = revealing_buttons(saved, room);
    first_row.extend(mechanism_button(saved, room.number));
    first_row.truncate(BUTTONS_IN_ROW - page_buttons.len());
    first_row.extend(page_buttons);

    let choices = choice_entries(saved, room);
    let neighbours = neighbour_entries(&saved.dungeon, room);
    reply
        .buttons(first_row)
        .buttons(main_buttons(content, saved, room))
        .menu(Action::Choices(id, room.number).menu("Show, open, take or rest", choices))
        .menu(Action::Walks(id).menu("Look ahead (only you see it)", neighbours))
}

/// Returns whether the party is in a room, and has been shown it.
fn has_entered(run: &Run, room: RoomNumber) -> bool {
    run.party == Some(room) && run.has_seen(room)
}

/// Returns the buttons that move the party. The party's own room has one for each open way out, with
/// new rooms first. Any other room has one that reveals the room itself.
fn revealing_buttons(saved: &Saved, room: &Room) -> Vec<CreateButton> {
    let here = room.number;
    let id = saved.listing.id;
    let run = &saved.run;
    if !has_entered(run, here) {
        let label = if run.has_seen(here) {
            "Reveal this room again"
        } else {
            "Reveal this room (party enters)"
        };
        let enter = Action::Choose(id, here, CardChoice::Enter);
        return vec![enter.button(label).style(ButtonStyle::Primary)];
    }

    let mut onward = Vec::new();
    let mut back = Vec::new();
    for to in run::open_ways(&saved.dungeon, run, here) {
        if run.has_seen(to) {
            let go_back = CardChoice::Record(Record::Mark(Mark::PartyHere));
            back.push(Action::Choose(id, to, go_back).button(&format!("Back to {to}")));
        } else {
            let label = format!("Reveal room {to} ({})", how_to_go(saved, room, to));
            let walk_on = Action::WalkOn(id, here, to).button(&label);
            onward.push(walk_on.style(ButtonStyle::Success));
        }
    }
    [onward, back].concat()
}

/// Says what the party does to get from one room to the next: "open door east", or "go south".
fn how_to_go(saved: &Saved, from: &Room, to: RoomNumber) -> String {
    let is_shut = |door: &Door| run::is_shut_door(&Feature::Door(door), &saved.run);
    let exits = saved.dungeon.exits(from.number);
    let names = ExitNames::of(from, &exits);
    let is_way = |exit: &&Exit| exit.to.contains(&to) && !exit.door().is_some_and(is_shut);
    // With two ways to the same room, the button must do for either.
    if let Ok(exit) = exits.iter().filter(is_way).exactly_one() {
        let name = match &exit.way {
            Way::Stairs(leads) => return format!("take {}", leads.name()),
            Way::Passage { mouth, .. } => names.name(mouth.side, mouth.outside[0]),
        };
        return match exit.door() {
            Some(door) if !saved.run.has_spent(door.id) => format!("open door {name}"),
            _ => format!("go {name}"),
        };
    }
    "by either way".to_owned()
}

/// Returns the second row of buttons. "Fight", "Rules" and "Undo" are there only if they would do
/// something, and "Map" if there is space.
fn main_buttons(content: &Content, saved: &Saved, room: &Room) -> Vec<CreateButton> {
    let id = saved.listing.id;
    let number = room.number;
    let has_monsters = !room.monsters.is_empty() && !saved.run.has_cleared(room);
    let has_people = saved.dungeon.story().people_in(number).next().is_some();
    let mut people = saved.dungeon.story().people_in(number);
    let has_peaceful_person =
        people.any(|person| person.is_bystander() && !saved.run.has_spent(person.serial));
    let mut treasures = room.treasure.iter();
    let has_magic_item =
        treasures.any(|treasure| !key::magic_item(content, &treasure.item).is_empty());

    let mut buttons = Vec::new();
    if has_monsters {
        let fight = Action::Fight(id, Some(number), None).button("Fight");
        buttons.push(fight.style(ButtonStyle::Danger));
    } else if has_peaceful_person && has_entered(&saved.run, number) {
        buttons.push(Action::Fight(id, Some(number), None).button("Pick a fight"));
    }
    let rules_label = match (has_monsters || has_people, has_magic_item) {
        (true, true) => Some("Rules: stat blocks, items"),
        (true, false) => Some("Rules: stat blocks"),
        (false, true) => Some("Rules: magic items"),
        (false, false) => None,
    };
    if let Some(label) = rules_label {
        buttons.push(Action::Sheet(id, number, ReferencePage::Rules, None).button(label));
    }
    let furniture = Action::Sheet(id, number, ReferencePage::Furniture, None);
    buttons.push(furniture.button("Furniture: contents, uses"));
    buttons.push(Action::Changes(id, number).button("Edit"));
    if let Some(edit) = saved.undoable {
        buttons.push(Action::UndoEdit(id, edit).button("Undo"));
    }
    if buttons.len() < BUTTONS_IN_ROW {
        buttons.push(Action::Map(id, None, Style::Parchment, Audience::Gm).button("Map"));
    }
    buttons
}

/// Returns the entries of a card's menu: one for each thing in the room with which something can be
/// done, and then those for the room as a whole and for letting time pass.
fn choice_entries(saved: &Saved, room: &Room) -> Vec<MenuEntry> {
    let run = &saved.run;
    let mut general = Vec::new();
    for &pause in Pause::VARIANTS {
        general.push(Offer::to_record(
            pause.label(),
            Record::Wait(pause, run.minutes),
        ));
    }
    general.push(if has_entered(run, room.number) {
        Offer::new("Post this room again", CardChoice::Enter)
    } else {
        Offer::to_record(
            "Move the party here, with no post",
            Record::Mark(Mark::PartyHere),
        )
    });
    general.push(Offer::to_record(
        "Reset the room: nothing beaten, taken or opened",
        Record::Mark(Mark::Untouched),
    ));

    if has_entered(run, room.number) && run.ending.is_none() {
        general.push(Offer::new("End the adventure…", CardChoice::End));
    }

    let things = things_in(saved, room);
    let mut offers: Vec<Offer> = things.iter().map(RoomThing::as_one_offer).collect();
    offers.truncate(MENU_LENGTH - general.len());
    offers.extend(general);
    let entry = |offer: &Offer| MenuEntry::new(&offer.label, &serde_json::json!(offer.choice));
    offers.iter().map(entry).collect()
}

/// Returns a menu entry for each room that this one leads to, such as "East → 3 Guardroom (pipe
/// smoke)".
fn neighbour_entries(dungeon: &Dungeon, here: &Room) -> Vec<MenuEntry> {
    let exits = dungeon.exits(here.number);
    let names = ExitNames::of(here, &exits);
    let mut entries: IndexMap<RoomNumber, MenuEntry> = IndexMap::new();
    for exit in exits {
        let way = match &exit.way {
            Way::Passage { mouth, .. } => capitalised(&names.name(mouth.side, mouth.outside[0])),
            Way::Stairs(leads) => capitalised(leads.name()),
        };
        for room in exit.to.into_iter().filter_map(|to| dungeon.room(to)) {
            let mut label = format!("{way} → {} {}", room.number, room.name);
            if !room.sign.is_empty() {
                label += &format!(" ({})", room.sign);
            }
            let entry = MenuEntry::new(&label, &room.number);
            entries.entry(room.number).or_insert(entry);
        }
    }
    entries.into_values().collect()
}

/// Returns the edit of a card that asks a GM what to do with the thing that has this `key`. It leaves
/// the card to be read, and puts a button for each offer in place of its controls.
pub fn what_to_do(saved: &Saved, room: &Room, key: &str) -> Reply {
    let id = saved.listing.id;
    let back = Action::Walk(id, room.number).button("◀ Back");
    let things = things_in(saved, room);
    let Some(thing) = things.into_iter().find(|thing| thing.key == key) else {
        return Reply::notice("There is nothing more to do with that.").buttons([back]);
    };

    let mut buttons = Vec::new();
    for offer in thing.offers.into_iter().take(MOST_OFFER_BUTTONS) {
        let action = Action::Choose(id, room.number, offer.choice);
        let button = action.button(&capitalised(&offer.label));
        buttons.push(button.style(ButtonStyle::Primary));
    }
    buttons.push(back);
    let question = Reply::notice(&format!("{}: what happens?", thing.name));
    question.keeping_embeds().buttons(buttons)
}
