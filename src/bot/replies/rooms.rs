//! A room's card, for the GM or for the players.

use itertools::Itertools;
use serenity::all::{ButtonStyle, CreateButton, CreateEmbed, CreateEmbedFooter};

use super::maps::map_picture;
use super::markup::{Pages, fitted};
use super::{Medium, PLAYER_COLOUR, Reply, gm_embed, page_turns};
use crate::bot::action::{Action, Offer, Sheet};
use crate::dungeon::{Dungeon, RoomNumber, Way};
use crate::export::{Audience, ExportError, File};
use crate::key::{self, Card, Explained, Line};
use crate::play::{DungeonId, Revealed, Saved};
use crate::render::{self, Budget, Style};
use crate::run;
use crate::text::{self, capitalised};
use crate::view::{Eyes, RoomView, View};

/// Two rows of them.
const MOST_EXIT_BUTTONS: usize = 10;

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

/// One page of a card, with buttons to the pages beside it.
fn card_page(embed: CreateEmbed, card: &Card, id: DungeonId, wanted: usize) -> (CreateEmbed, Vec<CreateButton>) {
    let (description, page, count) = written_out(card).into_page(wanted);
    let turn = |to| Action::RoomPage(id, card.number, to).button(if to < page { "◀ Back" } else { "More ▶" });
    let title = format!("{}. {}", card.number, fitted(&card.name, 240));
    (embed.title(title).description(description), page_turns(page, count, turn))
}

fn closeup(medium: &Medium, view: &View, room: &RoomView) -> File {
    let draw = |budget| render::closeup(view, room, budget);
    let picture = Budget::CLOSEUP.png_within(medium.size_limit, Style::Parchment, draw);
    File { name: format!("room-{}.png", room.number), bytes: picture.bytes, description: Some(room.describe()) }
}

/// One for each room that it leads to.
fn exit_buttons(id: DungeonId, dungeon: &Dungeon, number: RoomNumber) -> Vec<CreateButton> {
    let mut ways: Vec<(RoomNumber, String)> = Vec::new();
    for exit in dungeon.exits(number) {
        let way = match &exit.way {
            Way::Passage { mouth, .. } => capitalised(&mouth.side.to_string()),
            Way::Stairs(leads) => capitalised(leads.name()),
        };
        let rooms = exit.to.into_iter().filter_map(|to| dungeon.room(to));
        ways.extend(rooms.map(|to| (to.number, format!("{way} → {} {}", to.number, to.name))));
    }
    let ways = ways.into_iter().unique_by(|(to, _)| *to).take(MOST_EXIT_BUTTONS);
    ways.map(|(to, label)| Action::Room(id, to).button(&label)).collect()
}

/// It fails only if the room went between being picked and being read.
pub fn gm_room(medium: &Medium, saved: &Saved, number: RoomNumber, page: usize) -> Result<Reply, ExportError> {
    let Saved { listing, dungeon, run, .. } = saved;
    let (id, view) = (listing.id, View::new(&medium.content, dungeon, Eyes::Gm));
    let (room, seen) = dungeon.room(number).zip(view.room(number)).ok_or(ExportError::NothingRevealed)?;
    let (embed, turns) = card_page(
        gm_embed(listing),
        &Card::for_gm(&medium.content, dungeon, room, &mut Explained::default()),
        id,
        page,
    );

    let reveal = Action::Reveal(id, number, None).button(if run.has_seen(number) { "Reveal again" } else { "Reveal" });
    let mut actions = vec![reveal.style(ButtonStyle::Primary), Action::Edit(id, number).button("Edit")];
    let has_rules = !room.monsters.is_empty()
        || dungeon.story().people_in(number).next().is_some()
        || room.treasure.iter().any(|treasure| !key::magic_item(&medium.content, &treasure.item).is_empty());
    actions.extend(has_rules.then(|| Action::Sheet(id, number, Sheet::Rules, None).button("Rules")));
    actions.push(Action::Sheet(id, number, Sheet::Furniture, None).button("Furniture"));
    actions.extend(saved.undoable.map(|edit| Action::UndoEdit(id, edit).button("Undo").style(ButtonStyle::Danger)));
    let parts = run::parts(dungeon, number).into_iter().map(|part| {
        let tick = if part.is_shown(run) { " ✓" } else { "" };
        Offer::new(&format!("{}{tick}", part.label), &part.token)
    });
    Ok(Reply::default()
        .pictured(embed, closeup(medium, &view, seen))
        .buttons(exit_buttons(id, dungeon, number))
        .buttons(actions.into_iter().chain(turns))
        .menu(Action::Parts(id, number).menu("Reveal one trap, secret door or passage", parts)))
}

fn player_card(
    medium: &Medium,
    id: DungeonId,
    view: &View,
    room: &RoomView,
    page: usize,
) -> (Reply, Vec<CreateButton>) {
    let embed = CreateEmbed::new().colour(PLAYER_COLOUR).footer(CreateEmbedFooter::new(text::tidy_line(&view.name)));
    let (embed, turns) = card_page(embed, &Card::for_players(view, room), id, page);
    (Reply::default().pictured(embed, closeup(medium, view, room)), turns)
}

pub fn player_room(
    medium: &Medium,
    id: DungeonId,
    view: &View,
    number: RoomNumber,
    page: usize,
) -> Result<Reply, ExportError> {
    let room = view.room(number).ok_or(ExportError::NothingRevealed)?;
    let (reply, turns) = player_card(medium, id, view, room, page);
    let known = room.exits.iter().flat_map(|exit| &exit.to).unique().filter_map(|&to| view.room(to));
    let exits = known.map(|to| Action::Room(id, to.number).button(&format!("→ {} {}", to.number, to.name)));
    let map = Action::Map(id, None, Style::Parchment, Audience::Players).button("Map");
    Ok(reply.buttons(exits.take(MOST_EXIT_BUTTONS)).buttons([map].into_iter().chain(turns)))
}

/// The room and the map explored so far. Its button gives a player this card again, and a GM their own.
pub fn reveal(medium: &Medium, revealed: &Revealed, number: RoomNumber) -> Result<Reply, ExportError> {
    let Revealed { id, view, news, .. } = revealed;
    let (room, floor) = view.room(number).zip(view.floor_of(number)).ok_or(ExportError::NothingRevealed)?;
    let (reply, turns) = player_card(medium, *id, view, room, 0);
    let (map, _) = map_picture(view, floor, Style::Parchment, medium.size_limit);
    let reply = reply.pictured(CreateEmbed::new().colour(PLAYER_COLOUR).title("Explored so far"), map);
    Ok(reply.buttons([Action::Room(*id, number).button("Open this room")].into_iter().chain(turns)).saying(news))
}
