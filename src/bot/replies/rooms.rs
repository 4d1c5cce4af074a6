//! A room's card, for the GM or for the players.

use itertools::Itertools;
use serenity::all::{ButtonStyle, CreateButton, CreateEmbed, CreateEmbedFooter};
use strum::VariantArray;

use super::card_controls::with_controls;
use super::maps::map_picture;
use super::markup::Pages;
use super::{PLAYER_COLOUR, Reply, ReplyContext, back_and_more, gm_embed, loot};
use crate::bot::action::{Action, MenuEntry};
use crate::edit;
use crate::edit::RestockPart;
use crate::model::dungeon::{Room, RoomNumber};
use crate::model::run::Secret;
use crate::output::export::{Audience, ExportError, ExportFile};
use crate::output::key::{self, Card, Line, Situation};
use crate::output::render::{self, Budget, Drawing, Style};
use crate::play::{DungeonId, Revealed, Saved};
use crate::util::text;
use crate::view::{RoomView, View, ViewMode, concealed_in};

/// A player's card has at most two rows of buttons for exits.
const MOST_EXIT_BUTTONS: usize = 10;
/// The rare card that is longer than this, even when cut down, goes on to a second page.
const CARD_PAGE: usize = 2000;
/// This leaves space for the numbers of the room and the page in an embed's title.
const LONGEST_ROOM_NAME: usize = 220;
/// The label of the button on a public post that gives whoever presses it their own card.
const OPEN_PRIVATELY: &str = "Open this room (only you see it)";

/// Writes a card as Markdown: its facts in small print, its read-aloud text as a quotation, and
/// then its sections, each parted from the last by a heading or an empty line.
pub(super) fn written_out(card: &Card) -> Pages {
    let mut pages = Pages::of_length(CARD_PAGE);
    pages.line("-# ", &Line::of(&card.facts));
    for line in &card.read_aloud {
        pages.line("> ", line);
    }
    for section in &card.sections {
        if section.title.is_empty() {
            pages.gap();
        }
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
    let name = text::excerpt(&card.name, LONGEST_ROOM_NAME);
    let mut title = format!("{}. {name}", card.number);
    if count > 1 {
        title += &format!(" (page {} of {count})", page + 1);
    }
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

    let concealed = concealed_in(content, &dungeon_as_left, room, run);
    let deeds = key::deeds(content, dungeon, room_as_made, run);
    let story_now = key::story_now(saved.as_made(), run, number);
    let situation = Situation {
        progress: deeds.into_iter().chain(story_now).collect(),
        noticed: key::who_notices(&saved.party, &concealed),
    };
    let card = Card::for_gm_in_chat(content, &dungeon_as_left, room, &situation);

    let (embed, page_buttons) = card_page(gm_embed(listing), &card, id, page);
    let reply = Reply::default().pictured(embed, closeup(context, &view, room_view));

    Ok(with_controls(
        reply,
        content,
        saved,
        room_as_made,
        page_buttons,
    ))
}

/// Returns the controls behind a card's "Edit": buttons to reword the room, to add and to move, and
/// menus to remove and to restock.
pub fn changes(context: &ReplyContext, saved: &Saved, room: &Room) -> Reply {
    let id = saved.listing.id;
    let number = room.number;
    let buttons = [
        Action::Edit(id, number)
            .button("Text and notes")
            .style(ButtonStyle::Primary),
        Action::Add(id, number).button("Add"),
        Action::Move(id, number).button("Move"),
        Action::Walk(id, number).button("◀ Back"),
    ];
    let labels = edit::item_labels(&context.content, saved.as_made(), room);
    let removals = labels.iter().map(|label| MenuEntry::new(label, label));
    let mut restocks = vec![MenuEntry::new("All of it", &"all")];
    for part in RestockPart::VARIANTS {
        restocks.push(MenuEntry::new(&format!("Only its {part}"), part));
    }

    let words = format!(
        "Edit room {number}, {}. Whatever you do can be undone.",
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
    let mut buttons = vec![Action::Room(id, number).button(OPEN_PRIVATELY)];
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
    if let Some(list) = &revealed.loot {
        return Ok(loot::post(list));
    }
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
        Some(
            Secret::Creature(_) | Secret::Bystanders(_) | Secret::Person(_) | Secret::Changed(..),
        ) => Reply::default().pictured(embed, closeup(context, view, room)),
        Some(secret) if secret.is_handout() => Reply::default().embed(embed),
        None => Reply::default().embed(embed),
        Some(_) => {
            let (map, _) = map_picture(view, floor, Style::Parchment, context.size_limit);
            Reply::default().pictured(embed, map)
        }
    };
    let open = Action::Room(revealed.id, number).button(OPEN_PRIVATELY);
    Ok(reply.buttons([open]).saying(&revealed.news))
}
