//! A room's card, for the GM or for the players.

use itertools::Itertools;
use serenity::all::{ButtonStyle, CreateButton, CreateEmbed, CreateEmbedFooter};
use strum::VariantArray;

use super::maps::map_picture;
use super::markup::{Pages, fitted};
use super::{BUTTONS_IN_ROW, PLAYER_COLOUR, Reply, ReplyContext, gm_embed, page_turns};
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
fn card_page(
    embed: CreateEmbed,
    card: &Card,
    id: DungeonId,
    wanted: usize,
) -> (CreateEmbed, Vec<CreateButton>) {
    let (description, page, count) = written_out(card).into_page(wanted);
    let turn = |to| {
        Action::RoomPage(id, card.number, to).button(if to < page {
            "◀ Back"
        } else {
            "More ▶"
        })
    };
    let title = format!("{}. {}", card.number, fitted(&card.name, 240));
    (
        embed.title(title).description(description),
        page_turns(page, count, turn),
    )
}

fn closeup(context: &ReplyContext, view: &View, room: &RoomView) -> ExportFile {
    let draw = |budget| render::closeup(view, room, budget);
    let picture = Budget::PAINTED_ROOM.jpeg_within(context.size_limit, draw, Drawing::jpeg);
    ExportFile {
        name: format!("room-{}.jpg", room.number),
        bytes: picture.bytes,
        description: Some(room.describe()),
    }
}

/// Buttons for the rooms that it leads to; or a menu, if they would take more than a row.
fn with_exits(reply: Reply, id: DungeonId, dungeon: &Dungeon, number: RoomNumber) -> Reply {
    let mut ways: Vec<(RoomNumber, String)> = Vec::new();
    for exit in dungeon.exits(number) {
        let way = match &exit.way {
            Way::Passage { mouth, .. } => capitalised(&mouth.side.to_string()),
            Way::Stairs(leads) => capitalised(leads.name()),
        };
        let rooms = exit.to.into_iter().filter_map(|to| dungeon.room(to));
        ways.extend(rooms.map(|to| (to.number, format!("{way} → {} {}", to.number, to.name))));
    }
    let ways: Vec<_> = ways.into_iter().unique_by(|(to, _)| *to).collect();
    if ways.len() <= BUTTONS_IN_ROW {
        reply.buttons(
            ways.iter()
                .map(|(to, label)| Action::Walk(id, *to).button(label)),
        )
    } else {
        reply.menu(Action::Walks(id).menu(
            "Go on to",
            ways.iter().map(|(to, label)| MenuEntry::new(label, to)),
        ))
    }
}

fn ticked(label: &str, is_so: bool) -> String {
    format!("{label}{}", if is_so { " ✓" } else { "" })
}

/// `room` is as it was made.
fn records(dungeon: &Dungeon, room: &Room, run: &Run) -> Vec<MenuEntry> {
    let offer = |label: &str, record: Record| MenuEntry::new(label, &serde_json::json!(record));
    let mut offers = Vec::new();
    for DoorOrTrap { label, ids } in run::doors_and_traps(dungeon, room) {
        offers.push(offer(
            &ticked(&label, run.has_spent(ids[0])),
            Record::Tally(ids[0], !run.has_spent(ids[0])),
        ));
    }
    offers.truncate(MENU_LENGTH - Mark::VARIANTS.len() - Pause::VARIANTS.len());
    let marks = [
        (!room.monsters.is_empty(), "Cleared", Mark::Cleared),
        (!room.treasure.is_empty(), "Looted", Mark::Looted),
        (
            run.party != Some(room.number),
            "The party is here",
            Mark::PartyHere,
        ),
        (true, "Untouched again", Mark::Untouched),
    ];
    offers.extend(
        marks
            .into_iter()
            .filter(|&(applies, ..)| applies)
            .map(|(_, label, mark)| offer(label, Record::Mark(mark))),
    );
    offers.extend(
        Pause::VARIANTS
            .iter()
            .map(|&pause| offer(pause.label(), Record::Wait(pause, run.minutes))),
    );
    offers
}

/// It fails only if the room went between being picked and being read.
pub fn gm_room(
    context: &ReplyContext,
    saved: &Saved,
    number: RoomNumber,
    page: usize,
) -> Result<Reply, ExportError> {
    let (
        Saved {
            listing,
            dungeon,
            run,
            ..
        },
        content,
    ) = (saved, &context.content);
    let (id, view, standing) = (
        listing.id,
        View::new(content, dungeon, ViewMode::Running(run)),
        run.dungeon_as_left(dungeon),
    );
    let (as_made, seen) = dungeon
        .room(number)
        .zip(view.room(number))
        .ok_or(ExportError::NothingRevealed)?;
    let room = standing.room(number).unwrap_or(as_made);
    let mut card = Card::for_gm(content, &standing, room, &mut Explained::default());
    card.sections.splice(
        0..0,
        Section::new("", key::deeds(content, dungeon, as_made, run)),
    );
    let (embed, turns) = card_page(gm_embed(listing), &card, id, page);

    let has_rules = !room.monsters.is_empty()
        || dungeon.story().people_in(number).next().is_some()
        || as_made
            .treasure
            .iter()
            .any(|treasure| !key::magic_item(content, &treasure.item).is_empty());
    let actions = [
        Some(
            Action::Reveal(id, number, None)
                .button(if run.has_seen(number) {
                    "Reveal again"
                } else {
                    "Reveal"
                })
                .style(ButtonStyle::Primary),
        ),
        (!room.monsters.is_empty()).then(|| {
            Action::Fight(id, Some(number), None)
                .button("Fight")
                .style(ButtonStyle::Danger)
        }),
        has_rules.then(|| Action::Sheet(id, number, ReferencePage::Rules, None).button("Rules")),
        Some(Action::Sheet(id, number, ReferencePage::Furniture, None).button("Furniture")),
        Some(Action::Edit(id, number).button("Edit")),
        Some(Action::Changes(id, number).button("Change")),
        saved.undoable.map(|edit| {
            Action::UndoEdit(id, edit)
                .button("Undo")
                .style(ButtonStyle::Danger)
        }),
    ];
    let parts = run::parts(dungeon, number)
        .into_iter()
        .map(|part| MenuEntry::new(&ticked(&part.label, part.is_shown(run)), &part.token));
    Ok(with_exits(
        Reply::default().pictured(embed, closeup(context, &view, seen)),
        id,
        dungeon,
        number,
    )
    .buttons(actions.into_iter().flatten().chain(turns))
    .menu(Action::Parts(id, number).menu("Show the players one thing", parts))
    .menu(Action::Records(id, number).menu(
        "Record what happened, or wait",
        records(dungeon, as_made, run),
    )))
}

/// The ways to change what is in a room.
pub fn changes(
    context: &ReplyContext,
    Saved {
        listing, dungeon, ..
    }: &Saved,
    room: &Room,
) -> Reply {
    let (id, number) = (listing.id, room.number);
    let labels = edit::item_labels(&context.content, dungeon, room);
    let parts = RestockPart::VARIANTS
        .iter()
        .map(|only| MenuEntry::new(&format!("Only its {only}"), only));
    let buttons = [
        Action::Add(id, number)
            .button("Add")
            .style(ButtonStyle::Primary),
        Action::Move(id, number).button("Move"),
        Action::Walk(id, number).button("◀ Back"),
    ];
    Reply::notice(&format!(
        "Change room {number}, {}. Whatever you do can be undone.",
        room.name
    ))
    .about(listing)
    .buttons(buttons)
    .menu(Action::Remove(id, number).menu(
        "Remove one thing",
        labels.iter().map(|label| MenuEntry::new(label, label)),
    ))
    .menu(
        Action::Restock(id, number).menu(
            "Restock",
            [MenuEntry::new("All of it", &"all")]
                .into_iter()
                .chain(parts),
        ),
    )
}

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

pub fn player_room(
    context: &ReplyContext,
    id: DungeonId,
    view: &View,
    number: RoomNumber,
    page: usize,
) -> Result<Reply, ExportError> {
    let room = view.room(number).ok_or(ExportError::NothingRevealed)?;
    let (reply, turns) = player_card(context, id, view, room, page);
    let known = room
        .exits
        .iter()
        .flat_map(|exit| &exit.to)
        .unique()
        .filter_map(|&to| view.room(to));
    let exits =
        known.map(|to| Action::Walk(id, to.number).button(&format!("→ {} {}", to.number, to.name)));
    let map = Action::Map(id, None, Style::Parchment, Audience::Players).button("Map");
    Ok(reply
        .buttons(exits.take(MOST_EXIT_BUTTONS))
        .buttons([map].into_iter().chain(turns)))
}

/// The room and the map explored so far. Its button gives a player this card again, and a GM their own.
pub fn reveal(
    context: &ReplyContext,
    id: DungeonId,
    view: &View,
    number: RoomNumber,
) -> Result<Reply, ExportError> {
    let (room, floor) = view
        .room(number)
        .zip(view.floor_of(number))
        .ok_or(ExportError::NothingRevealed)?;
    let (reply, turns) = player_card(context, id, view, room, 0);
    let (map, _) = map_picture(view, floor, Style::Parchment, context.size_limit);
    let reply = reply.pictured(
        CreateEmbed::new()
            .colour(PLAYER_COLOUR)
            .title("Explored so far"),
        map,
    );
    Ok(reply.buttons(
        [Action::Room(id, number).button("Open this room")]
            .into_iter()
            .chain(turns),
    ))
}

/// A short post of one thing, with a picture only if it is somewhere.
pub fn part(
    context: &ReplyContext,
    revealed: &Revealed,
    view: &View,
    number: RoomNumber,
) -> Result<Reply, ExportError> {
    let Revealed {
        id, news, secrets, ..
    } = revealed;
    let (room, floor) = view
        .room(number)
        .zip(view.floor_of(number))
        .ok_or(ExportError::NothingRevealed)?;
    let mut pages = Pages::default();
    pages.line("-# ", &Line::of(format!("{number}. {}", room.name)));
    let told = room.handouts.iter().filter(|handout| {
        handout
            .secrets
            .iter()
            .any(|secret| secrets.contains(secret))
    });
    told.for_each(|handout| pages.line("", &key::handout(handout)));
    let embed = CreateEmbed::new()
        .colour(PLAYER_COLOUR)
        .description(pages.into_page(0).0);
    let is_in_room = |secret: &Secret| matches!(secret, Secret::Creature(_) | Secret::Person(_));
    let reply = match secrets.first() {
        Some(secret) if is_in_room(secret) => {
            Reply::default().pictured(embed, closeup(context, view, room))
        }
        Some(secret) if secret.is_handout() => Reply::default().embed(embed),
        _ => Reply::default().pictured(
            embed,
            map_picture(view, floor, Style::Parchment, context.size_limit).0,
        ),
    };
    Ok(reply
        .buttons([Action::Room(*id, number).button("Open this room")])
        .saying(news))
}
