//! A room's card, for the GM or for the players, and the form that edits it.

use serenity::all::{
    ButtonStyle, CreateActionRow, CreateEmbed, CreateEmbedFooter, CreateInputText, CreateModal, InputTextStyle,
};

use super::markup::{Pages, fitted};
use super::{PLAYER_COLOUR, Reply, dungeons, gm_embed, picture};
use crate::bot::action::Action;
use crate::dungeon::view::View;
use crate::dungeon::{MAX_DESCRIPTION, MAX_NAME, MAX_NOTES, RoomNumber, Way};
use crate::export::{Audience, File};
use crate::key::{Card, DAGGER_NOTE, Line};
use crate::play::{DungeonId, Revealed, RoomText, Saved};
use crate::render::{self, Budget, Style};
use crate::text::{self, capitalised};

/// Two rows of them.
const MOST_EXIT_BUTTONS: usize = 10;

/// One page of a card, with buttons to the pages beside it.
fn card_page(
    embed: CreateEmbed,
    card: &Card,
    id: DungeonId,
    wanted: usize,
) -> (CreateEmbed, Vec<serenity::all::CreateButton>) {
    let mut pages = Pages::default();
    pages.line("", &Line::of(&card.facts));
    card.read_aloud
        .lines()
        .filter(|line| !line.trim().is_empty())
        .for_each(|line| pages.line("> ", &Line::default().italic(line)));
    card.sections.iter().for_each(|section| pages.section(section));
    if card
        .sections
        .iter()
        .flat_map(|section| &section.lines)
        .flat_map(|line| &line.0)
        .any(|(_, words)| words.contains('†'))
    {
        pages.line("-# ", &Line::of(DAGGER_NOTE));
    }
    let (description, page, count) = pages.into_page(wanted);
    let turns = [(page.checked_sub(1), "◀ Back"), (Some(page + 1).filter(|&next| next < count), "More ▶")];
    let buttons =
        turns.into_iter().filter_map(|(page, label)| Some(Action::RoomPage(id, card.number, page?).button(label)));
    (embed.title(format!("{}. {}", card.number, fitted(&card.name, 240))).description(description), buttons.collect())
}

fn closeup(view: &View, number: RoomNumber, limit: usize) -> File {
    let room = view.room(number).expect("the room was picked from this view");
    picture(&format!("room-{number}"), room.describe(), Style::Parchment, Budget::CLOSEUP, limit, |budget| {
        render::closeup(view, room, budget)
    })
    .0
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
    let exits = text::grouped(exits, |(to, _)| *to)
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
    let parts = dungeon
        .parts(number)
        .into_iter()
        .map(|part| (format!("{}{}", part.label, if dungeon.play.shows(&part) { " ✓" } else { "" }), part.id()));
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
) -> (Reply, Vec<serenity::all::CreateButton>) {
    let room = view.room(number).expect("the room was picked from this view");
    let embed = CreateEmbed::new().colour(PLAYER_COLOUR).footer(CreateEmbedFooter::new(text::tidy_line(&view.name)));
    let (embed, turns) = card_page(embed, &Card::for_players(view, room), id, page);
    (Reply::default().pictured(embed, closeup(view, number, limit)), turns)
}

pub fn player_room(id: DungeonId, view: &View, number: RoomNumber, page: usize, limit: usize) -> Reply {
    let (reply, turns) = player_card(id, view, number, page, limit);
    let known = view.room(number).into_iter().flat_map(|room| &room.exits).flat_map(|exit| &exit.to);
    let known =
        text::grouped(known, |to| **to).into_iter().filter_map(|same| view.room(*same[0])).take(MOST_EXIT_BUTTONS);
    let exits = known.map(|to| Action::Room(id, to.number).button(&format!("→ {} {}", to.number, to.name)));
    reply
        .buttons(exits)
        .buttons([Action::Map(id, None, Style::Parchment, Audience::Players).button("Map")].into_iter().chain(turns))
}

/// The room and the map explored so far. Its button gives a player this card again, and a GM their own.
pub fn reveal(Revealed { id, view, room, part }: &Revealed, limit: usize) -> Reply {
    let (reply, turns) = player_card(*id, view, *room, 0, limit);
    let floor = view.floor_of(*room).expect("the room was just revealed");
    let (map, _) = dungeons::map_picture(view, floor, Style::Parchment, limit);
    let reply = reply.pictured(CreateEmbed::new().colour(PLAYER_COLOUR).title("Explored so far"), map);
    let reply = reply.buttons([Action::Room(*id, *room).button("Open this room")].into_iter().chain(turns));
    reply.saying(part.as_ref().map_or("", |part| &part.news))
}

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
