//! A room's card, for the GM or for the players.

use indexmap::IndexMap;
use itertools::Itertools;
use serenity::all::{ButtonStyle, CreateButton, CreateEmbed, CreateEmbedFooter};
use strum::VariantArray;

use super::maps::map_picture;
use super::markup::Pages;
use super::{BUTTONS_IN_ROW, PLAYER_COLOUR, Reply, ReplyContext, back_and_more, gm_embed, ticked};
use crate::bot::action::{Action, MENU_LENGTH, MenuEntry, Record, ReferencePage};
use crate::edit;
use crate::edit::RestockPart;
use crate::model::dungeon::{Dungeon, Room, RoomNumber, Way};
use crate::model::run::{self, DoorOrTrap, Mark, Pause, Run, Secret};
use crate::output::export::{Audience, ExportError, ExportFile};
use crate::output::key::{self, Card, Explained, Line, Section};
use crate::output::render::{self, Budget, Drawing, Style};
use crate::play::{DungeonId, Revealed, Saved};
use crate::util::text::{self, capitalised};
use crate::view::{RoomView, View, ViewMode};

/// A player's card has at most two rows of buttons for exits.
const MOST_EXIT_BUTTONS: usize = 10;
/// This leaves space for the room's number in an embed's title.
const LONGEST_ROOM_NAME: usize = 240;

/// Writes a card as Markdown: its facts in small print, its read-aloud text as a quotation, and
/// then its sections.
pub(super) fn written_out(card: &Card) -> Pages {
    let mut pages = Pages::default();
    pages.line("-# ", &Line::of(&card.facts));
    for line in &card.read_aloud {
        pages.line("> ", line);
    }
    for section in &card.sections {
        pages.section(section);
    }
    pages
}

/// Fills `embed` with the `wanted` page of a card, and returns it with buttons to the pages beside it.
fn card_page(
    embed: CreateEmbed,
    card: &Card,
    id: DungeonId,
    wanted: usize,
) -> (CreateEmbed, Vec<CreateButton>) {
    let (description, page, count) = written_out(card).into_page(wanted);
    let title = format!(
        "{}. {}",
        card.number,
        text::excerpt(&card.name, LONGEST_ROOM_NAME)
    );
    let turns = back_and_more(page, count, |to| Action::RoomPage(id, card.number, to));
    (embed.title(title).description(description), turns)
}

/// Returns the painting of one room, as a file that fits the upload limit.
fn closeup(context: &ReplyContext, view: &View, room: &RoomView) -> ExportFile {
    let draw = |budget| render::closeup(view, room, budget);
    let picture = Budget::PAINTED_ROOM.jpeg_within(context.size_limit, draw, Drawing::jpeg);
    ExportFile {
        name: format!("room-{}.jpg", room.number),
        bytes: picture.bytes,
        description: Some(room.describe()),
    }
}

/// Adds to a GM's card a button for each room that it leads to, such as "East → 3 Guardroom". If they
/// would take more than one row, it adds a menu instead.
fn with_exits(reply: Reply, id: DungeonId, dungeon: &Dungeon, number: RoomNumber) -> Reply {
    let mut labels: IndexMap<RoomNumber, String> = IndexMap::new();
    for exit in dungeon.exits(number) {
        let way = match &exit.way {
            Way::Passage { mouth, .. } => capitalised(&mouth.side.to_string()),
            Way::Stairs(leads) => capitalised(leads.name()),
        };
        for room in exit.to.into_iter().filter_map(|to| dungeon.room(to)) {
            let label = format!("{way} → {} {}", room.number, room.name);
            labels.entry(room.number).or_insert(label);
        }
    }
    if labels.len() > BUTTONS_IN_ROW {
        let entries = labels.iter().map(|(to, label)| MenuEntry::new(label, to));
        return reply.menu(Action::Walks(id).menu("Go on to", entries));
    }
    reply.buttons(
        labels
            .iter()
            .map(|(&to, label)| Action::Walk(id, to).button(label)),
    )
}

/// Returns the entries of the menu in which a GM records what happened in a room: each door opened
/// and trap sprung, the marks for the whole room, and time spent waiting.
///
/// `room` must still hold its dead and the treasure that was taken, so that a mark can be made again.
fn record_entries(dungeon: &Dungeon, room: &Room, run: &Run) -> Vec<MenuEntry> {
    let entry = |label: &str, record: Record| MenuEntry::new(label, &serde_json::json!(record));
    let mut entries = Vec::new();
    for DoorOrTrap { label, ids } in run::doors_and_traps(dungeon, room) {
        let is_spent = run.has_spent(ids[0]);
        entries.push(entry(
            &ticked(&label, is_spent),
            Record::Tally(ids[0], !is_spent),
        ));
    }
    // The marks and the pauses must always fit in the menu.
    entries.truncate(MENU_LENGTH - Mark::VARIANTS.len() - Pause::VARIANTS.len());

    if !room.monsters.is_empty() {
        entries.push(entry("Cleared", Record::Mark(Mark::Cleared)));
    }
    if !room.treasure.is_empty() {
        entries.push(entry("Looted", Record::Mark(Mark::Looted)));
    }
    if run.party != Some(room.number) {
        entries.push(entry("The party is here", Record::Mark(Mark::PartyHere)));
    }
    entries.push(entry("Untouched again", Record::Mark(Mark::Untouched)));
    for &pause in Pause::VARIANTS {
        entries.push(entry(pause.label(), Record::Wait(pause, run.minutes)));
    }
    entries
}

/// Returns one page of the GM's card of a room, as the party has left it, with its picture and all of
/// its controls. It fails only if the dungeon has no such room.
pub fn gm_room(
    context: &ReplyContext,
    saved: &Saved,
    number: RoomNumber,
    page: usize,
) -> Result<Reply, ExportError> {
    let Saved {
        listing,
        dungeon,
        run,
        ..
    } = saved;
    let content = &context.content;
    let id = listing.id;
    let view = View::new(content, dungeon, ViewMode::Running(run));
    let (Some(room_as_made), Some(room_view)) = (dungeon.room(number), view.room(number)) else {
        return Err(ExportError::NothingRevealed);
    };
    let dungeon_as_left = run.dungeon_as_left(dungeon);
    let room = dungeon_as_left.room(number).unwrap_or(room_as_made);

    let mut card = Card::for_gm(content, &dungeon_as_left, room, &mut Explained::default());
    if let Some(deeds) = Section::new("", key::deeds(content, dungeon, room_as_made, run)) {
        card.sections.insert(0, deeds);
    }
    let (embed, page_buttons) = card_page(gm_embed(listing), &card, id, page);
    let reply = Reply::default().pictured(embed, closeup(context, &view, room_view));

    let mut treasures = room_as_made.treasure.iter();
    let has_magic_item =
        treasures.any(|treasure| !key::magic_item(content, &treasure.item).is_empty());
    let mut buttons = gm_buttons(saved, room, has_magic_item);
    buttons.extend(page_buttons);
    let mut parts = Vec::new();
    for part in run::parts(dungeon, number) {
        parts.push(MenuEntry::new(
            &ticked(&part.label, part.is_shown(run)),
            &part.token,
        ));
    }
    let records = record_entries(dungeon, room_as_made, run);
    Ok(with_exits(reply, id, dungeon, number)
        .buttons(buttons)
        .menu(Action::Parts(id, number).menu("Show the players one thing", parts))
        .menu(Action::Records(id, number).menu("Record what happened, or wait", records)))
}

/// Returns the buttons of a GM's card. "Fight", "Rules" and "Undo" are there only if they would do
/// something in this `room`, as the party has left it.
fn gm_buttons(saved: &Saved, room: &Room, has_magic_item: bool) -> Vec<CreateButton> {
    let id = saved.listing.id;
    let number = room.number;
    let has_monsters = !room.monsters.is_empty();
    let has_people = saved.dungeon.story().people_in(number).next().is_some();

    let reveal_label = if saved.run.has_seen(number) {
        "Reveal again"
    } else {
        "Reveal"
    };
    let reveal = Action::Reveal(id, number, None).button(reveal_label);
    let mut buttons = vec![reveal.style(ButtonStyle::Primary)];
    if has_monsters {
        let fight = Action::Fight(id, Some(number), None).button("Fight");
        buttons.push(fight.style(ButtonStyle::Danger));
    }
    if has_monsters || has_people || has_magic_item {
        buttons.push(Action::Sheet(id, number, ReferencePage::Rules, None).button("Rules"));
    }
    buttons.push(Action::Sheet(id, number, ReferencePage::Furniture, None).button("Furniture"));
    buttons.push(Action::Edit(id, number).button("Edit"));
    buttons.push(Action::Changes(id, number).button("Change"));
    if let Some(edit) = saved.undoable {
        buttons.push(
            Action::UndoEdit(id, edit)
                .button("Undo")
                .style(ButtonStyle::Danger),
        );
    }
    buttons
}

/// Returns the controls by which a GM changes what is in a room: buttons to add and to move, and menus
/// to remove and to restock.
pub fn changes(context: &ReplyContext, saved: &Saved, room: &Room) -> Reply {
    let id = saved.listing.id;
    let number = room.number;
    let buttons = [
        Action::Add(id, number)
            .button("Add")
            .style(ButtonStyle::Primary),
        Action::Move(id, number).button("Move"),
        Action::Walk(id, number).button("◀ Back"),
    ];
    let labels = edit::item_labels(&context.content, &saved.dungeon, room);
    let removals = labels.iter().map(|label| MenuEntry::new(label, label));
    let mut restocks = vec![MenuEntry::new("All of it", &"all")];
    for part in RestockPart::VARIANTS {
        restocks.push(MenuEntry::new(&format!("Only its {part}"), part));
    }

    let words = format!(
        "Change room {number}, {}. Whatever you do can be undone.",
        room.name
    );
    Reply::notice(&words)
        .about(&saved.listing)
        .buttons(buttons)
        .menu(Action::Remove(id, number).menu("Remove one thing", removals))
        .menu(Action::Restock(id, number).menu("Restock", restocks))
}

/// Returns one page of the players' card of a room, with its picture. The buttons to its other
/// pages are returned beside it, for the caller to put in a row.
fn player_card(
    context: &ReplyContext,
    id: DungeonId,
    view: &View,
    room: &RoomView,
    page: usize,
) -> (Reply, Vec<CreateButton>) {
    let embed = CreateEmbed::new()
        .colour(PLAYER_COLOUR)
        .footer(CreateEmbedFooter::new(text::tidy_line(&view.name)));
    let (embed, turns) = card_page(embed, &Card::for_players(view, room), id, page);
    (
        Reply::default().pictured(embed, closeup(context, view, room)),
        turns,
    )
}

/// Returns a player's own card of a room, with buttons to the map and to the neighbouring rooms that
/// they have seen. It fails if `view` does not have the room.
pub fn player_room(
    context: &ReplyContext,
    id: DungeonId,
    view: &View,
    number: RoomNumber,
    page: usize,
) -> Result<Reply, ExportError> {
    let room = view.room(number).ok_or(ExportError::NothingRevealed)?;
    let (reply, page_buttons) = player_card(context, id, view, room, page);

    let neighbours = room.exits.iter().flat_map(|exit| &exit.to).unique();
    let mut exit_buttons = Vec::new();
    for neighbour in neighbours.filter_map(|&to| view.room(to)) {
        let label = format!("→ {} {}", neighbour.number, neighbour.name);
        exit_buttons.push(Action::Walk(id, neighbour.number).button(&label));
    }
    exit_buttons.truncate(MOST_EXIT_BUTTONS);

    let map = Action::Map(id, None, Style::Parchment, Audience::Players);
    let mut other_buttons = vec![map.button("Map")];
    other_buttons.extend(page_buttons);
    Ok(reply.buttons(exit_buttons).buttons(other_buttons))
}

/// Returns the public post that reveals a room: its card, and the map explored so far. Its button gives
/// a player this card again, and a GM their own.
pub fn reveal(
    context: &ReplyContext,
    id: DungeonId,
    view: &View,
    number: RoomNumber,
) -> Result<Reply, ExportError> {
    let room = view.room(number).ok_or(ExportError::NothingRevealed)?;
    let floor = view.floor_of(number).ok_or(ExportError::NothingRevealed)?;
    let (reply, page_buttons) = player_card(context, id, view, room, 0);

    let (map, _) = map_picture(view, floor, Style::Parchment, context.size_limit);
    let map_embed = CreateEmbed::new()
        .colour(PLAYER_COLOUR)
        .title("Explored so far");
    let mut buttons = vec![Action::Room(id, number).button("Open this room")];
    buttons.extend(page_buttons);
    Ok(reply.pictured(map_embed, map).buttons(buttons))
}

/// Returns the public post that reveals one part of a room. A creature or a person comes with the
/// room's picture, a clue or a treasure with none, and a door, a passage or a trap with the map.
pub fn part(
    context: &ReplyContext,
    revealed: &Revealed,
    view: &View,
    number: RoomNumber,
) -> Result<Reply, ExportError> {
    let room = view.room(number).ok_or(ExportError::NothingRevealed)?;
    let floor = view.floor_of(number).ok_or(ExportError::NothingRevealed)?;
    let mut pages = Pages::default();
    pages.line("-# ", &Line::of(format!("{number}. {}", room.name)));
    for handout in &room.handouts {
        let mut secrets = handout.secrets.iter();
        if secrets.any(|secret| revealed.secrets.contains(secret)) {
            pages.line("", &key::handout(handout));
        }
    }
    let (first_page, ..) = pages.into_page(0);
    let embed = CreateEmbed::new()
        .colour(PLAYER_COLOUR)
        .description(first_page);

    let reply = match revealed.secrets.first() {
        Some(Secret::Creature(_) | Secret::Person(_)) => {
            Reply::default().pictured(embed, closeup(context, view, room))
        }
        Some(secret) if secret.is_handout() => Reply::default().embed(embed),
        _ => {
            let (map, _) = map_picture(view, floor, Style::Parchment, context.size_limit);
            Reply::default().pictured(embed, map)
        }
    };
    let open = Action::Room(revealed.id, number).button("Open this room");
    Ok(reply.buttons([open]).saying(&revealed.news))
}
