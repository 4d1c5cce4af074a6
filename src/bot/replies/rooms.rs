//! A room's card, for the GM or for the players.

use serenity::all::{ButtonStyle, CreateButton, CreateEmbed, CreateEmbedFooter};

use super::maps::map_picture;
use super::markup::{Pages, fitted};
use super::{PLAYER_COLOUR, Reply, gm_embed, page_turns};
use crate::bot::action::{Action, Offer};
use crate::dungeon::view::View;
use crate::dungeon::{RoomNumber, Way};
use crate::export::{Audience, File};
use crate::grouping::grouped;
use crate::key::{Card, DAGGER_NOTE, Line};
use crate::play::{DungeonId, Revealed, Saved};
use crate::render::{self, Budget, Style};
use crate::text::{self, capitalised};

/// Two rows of them.
const MOST_EXIT_BUTTONS: usize = 10;

/// One page of a card, with buttons to the pages beside it.
fn card_page(embed: CreateEmbed, card: &Card, id: DungeonId, wanted: usize) -> (CreateEmbed, Vec<CreateButton>) {
    let mut pages = Pages::default();
    pages.line("", &Line::of(&card.facts));
    for line in card.read_aloud.lines().filter(|line| !line.trim().is_empty()) {
        pages.line("> ", &Line::default().italic(line));
    }
    for section in &card.sections {
        pages.section(section);
    }
    if card.has_dagger() {
        pages.line("-# ", &Line::of(DAGGER_NOTE));
    }
    let (description, page, count) = pages.into_page(wanted);
    let turn = |to| Action::RoomPage(id, card.number, to).button(if to < page { "◀ Back" } else { "More ▶" });
    let title = format!("{}. {}", card.number, fitted(&card.name, 240));
    (embed.title(title).description(description), page_turns(page, count, turn))
}

fn closeup(view: &View, number: RoomNumber, limit: usize) -> File {
    let room = view.room(number).expect("the room was picked from this view");
    let picture = Budget::CLOSEUP.png_within(limit, Style::Parchment, |budget| render::closeup(view, room, budget));
    File { name: format!("room-{number}.png"), bytes: picture.bytes, description: Some(room.describe()) }
}

pub fn gm_room(saved: &Saved, number: RoomNumber, page: usize, limit: usize) -> Reply {
    let (dungeon, id) = (&saved.dungeon, saved.listing.id);
    let room = dungeon.room(number).expect("the room was picked from this dungeon");
    let (embed, turns) = card_page(gm_embed(&saved.listing), &Card::for_gm(dungeon, room), id, page);

    let exits = dungeon.exits(number).into_iter().flat_map(|exit| {
        let way = match &exit.way {
            Way::Passage { mouth, .. } => mouth.side.to_string(),
            Way::Stairs(leads) => leads.name().to_owned(),
        };
        exit.to
            .into_iter()
            .filter_map(|to| dungeon.room(to))
            .map(move |to| (to.number, format!("{} → {} {}", capitalised(&way), to.number, to.name)))
    });
    let exits = grouped(exits, |(to, _)| *to)
        .into_iter()
        .take(MOST_EXIT_BUTTONS)
        .map(|ways| Action::Room(id, ways[0].0).button(&ways[0].1));
    let is_revealed = dungeon.play.revealed_rooms.contains(&number);
    let actions = [
        Some(
            Action::Reveal(id, number, None)
                .button(if is_revealed { "Reveal again" } else { "Reveal" })
                .style(ButtonStyle::Primary),
        ),
        Some(Action::Edit(id, number).button("Edit")),
        saved
            .undoable
            .contains(&number)
            .then(|| Action::Undo(id, number, room.restocks).button("Undo").style(ButtonStyle::Danger)),
    ];
    let parts = dungeon.parts(number).into_iter().map(|part| {
        let tick = if dungeon.play.shows(&part) { " ✓" } else { "" };
        Offer::new(&format!("{}{tick}", part.label), &part.id())
    });
    Reply::default()
        .pictured(embed, closeup(&View::of_room(dungeon, number), number, limit))
        .buttons(exits)
        .buttons(actions.into_iter().flatten().chain(turns))
        .menu(Action::Parts(id, number).menu("Reveal one trap, secret door or passage", parts))
}

fn player_card(
    id: DungeonId,
    view: &View,
    number: RoomNumber,
    page: usize,
    limit: usize,
) -> (Reply, Vec<CreateButton>) {
    let room = view.room(number).expect("the room was picked from this view");
    let embed = CreateEmbed::new().colour(PLAYER_COLOUR).footer(CreateEmbedFooter::new(text::tidy_line(&view.name)));
    let (embed, turns) = card_page(embed, &Card::for_players(view, room), id, page);
    (Reply::default().pictured(embed, closeup(view, number, limit)), turns)
}

pub fn player_room(id: DungeonId, view: &View, number: RoomNumber, page: usize, limit: usize) -> Reply {
    let (reply, turns) = player_card(id, view, number, page, limit);
    let known = view.room(number).into_iter().flat_map(|room| &room.exits).flat_map(|exit| &exit.to);
    let known = grouped(known, |to| **to).into_iter().filter_map(|same| view.room(*same[0])).take(MOST_EXIT_BUTTONS);
    let exits = known.map(|to| Action::Room(id, to.number).button(&format!("→ {} {}", to.number, to.name)));
    reply
        .buttons(exits)
        .buttons([Action::Map(id, None, Style::Parchment, Audience::Players).button("Map")].into_iter().chain(turns))
}

/// The room and the map explored so far. Its button gives a player this card again, and a GM their own.
pub fn reveal(Revealed { id, view, room, part }: &Revealed, limit: usize) -> Reply {
    let (reply, turns) = player_card(*id, view, *room, 0, limit);
    let floor = view.floor_of(*room).expect("the room was just revealed");
    let (map, _) = map_picture(view, floor, Style::Parchment, limit);
    let reply = reply.pictured(CreateEmbed::new().colour(PLAYER_COLOUR).title("Explored so far"), map);
    let reply = reply.buttons([Action::Room(*id, *room).button("Open this room")].into_iter().chain(turns));
    reply.saying(part.as_ref().map_or("", |part| &part.news))
}
