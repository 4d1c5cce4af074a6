//! Messages about a whole dungeon: its overview, its map, its wandering monsters.

use serenity::all::{ButtonStyle, CreateEmbed};

use super::markup::{Pages, escape, fitted, line_within};
use super::{GM_COLOUR, PLAYER_COLOUR, Reply, gm_embed, picture};
use crate::bot::action::{Action, MENU_LENGTH};
use crate::dungeon::view::{FloorView, View};
use crate::dungeon::{Dungeon, Room, RoomNumber};
use crate::export::{Audience, File};
use crate::key::{self, Line};
use crate::play::{DungeonId, Listing, Saved};
use crate::render::{self, Budget, Style};
use crate::text;

const ROOMS_PER_PAGE: usize = 20;
/// Shares of the 6,000 characters that a message's embeds may hold between them.
const INTRO_LINE: usize = 420;
const ROOM_LIST: usize = 3000;

pub(super) fn map_picture(view: &View, floor: &FloorView, style: Style, limit: usize) -> (File, String) {
    let (file, scale) =
        picture("map", view.describe(floor), style, Budget::CHAT_MAP, limit, |budget| render::map(view, floor, budget));
    (file, scale.map(|scale| format!("Drawn at {scale} pixels a square to fit.")).unwrap_or_default())
}

fn room_menu<'a>(
    id: DungeonId,
    rooms: impl Iterator<Item = (RoomNumber, &'a String)>,
) -> Option<serenity::all::CreateActionRow> {
    Action::Rooms(id).menu("Open a room", rooms.map(|(number, name)| (format!("{number}. {name}"), number.to_string())))
}

fn progress(dungeon: &Dungeon) -> Option<Line> {
    let seen = &dungeon.play.revealed_rooms;
    let goal = if seen.contains(&dungeon.goal) { ", the goal among them" } else { "" };
    let so_far = format!(
        " the party has seen {} of {} rooms{goal}: {}.",
        seen.len(),
        dungeon.room_count(),
        text::listed(seen, "and")
    );
    (!seen.is_empty()).then(|| Line::default().bold("So far").plain(so_far))
}

/// What `/dungeon` and `/recall` answer with. Each page lists some of one floor's rooms, under that floor's map.
pub fn overview(Saved { listing, dungeon, .. }: &Saved, wanted: usize, limit: usize) -> Reply {
    let id = listing.id;
    let floors = dungeon.floors.iter().enumerate();
    let pages: Vec<(usize, &[Room])> =
        floors.flat_map(|(index, floor)| floor.rooms.chunks(ROOMS_PER_PAGE).map(move |rooms| (index, rooms))).collect();
    let page = wanted.min(pages.len() - 1);
    let (floor, rooms) = pages[page];

    let intro = [Line::of(&dungeon.hook)]
        .into_iter()
        .chain(key::inhabitants(dungeon).into_iter().flat_map(|section| section.lines));
    let mut intro: Vec<String> = intro
        .map(|line| line_within(&line, INTRO_LINE))
        .chain(progress(dungeon).map(|line| line_within(&line, 200)))
        .collect();
    intro[0].push('\n');
    let view = View::for_gm(dungeon);
    let (map, remark) = map_picture(&view, &view.floors[floor], Style::Parchment, limit);
    let head =
        CreateEmbed::new().colour(GM_COLOUR).title(fitted(&dungeon.name, 200)).description(intro.join("\n").trim());

    let list: Vec<String> =
        rooms.iter().map(|room| line_within(&key::room_summary(dungeon, room), ROOM_LIST / rooms.len() - 1)).collect();
    let which = if dungeon.floors.len() > 1 { format!("Floor {}: rooms", floor + 1) } else { "Rooms".into() };
    let name = listing.draft.chose_name.then(|| format!(" name:{}", dungeon.name));
    let command = key::command(dungeon) + &name.unwrap_or_default();
    let command =
        if command.contains(['`', '\n']) { fitted(&command, 400) } else { format!("`{}`", text::clip(&command, 400)) };
    let index = gm_embed(listing)
        .title(format!("{which} {} to {}", rooms[0].number, rooms[rooms.len() - 1].number))
        .description(list.join("\n"))
        .field("To make it again", command, false);

    let turn = |to: usize, arrows: [&str; 2]| {
        let (other, rooms) = pages.get(to)?;
        let label = if *other == floor {
            format!("Rooms {} to {}", rooms[0].number, rooms[rooms.len() - 1].number)
        } else {
            format!("Floor {}", other + 1)
        };
        Some(Action::Overview(id, to).button(&format!("{}{label}{}", arrows[0], arrows[1])))
    };
    let entrance = dungeon.floors[0].room_at(dungeon.floors[0].entrance).map_or(1, |room| room.number);
    let mut reply = Reply::default().pictured(head, map).saying(&remark);
    reply.embeds.push(index);
    reply
        .menu(room_menu(id, rooms.iter().map(|room| (room.number, &room.name))))
        .buttons([
            Action::Reveal(id, entrance, None).button("Reveal the entrance").style(ButtonStyle::Primary),
            Action::Export(id).button("Export"),
            Action::Another(id).button("Try another"),
        ])
        .buttons(
            [page.checked_sub(1).and_then(|before| turn(before, ["◀ ", ""])), turn(page + 1, ["", " ▶"])]
                .into_iter()
                .flatten(),
        )
}

pub struct Viewing<'a> {
    pub id: DungeonId,
    pub view: &'a View,
    pub audience: Audience,
    /// Present when the message is for a GM, whichever view it shows.
    pub listing: Option<&'a Listing>,
}

pub fn map(&Viewing { id, view, audience, listing }: &Viewing, floor: &FloorView, style: Style, limit: usize) -> Reply {
    let (file, remark) = map_picture(view, floor, style, limit);
    let level = if view.has_several_floors() { format!(", floor {}", floor.number) } else { String::new() };
    let preview = if listing.is_some() && audience == Audience::Players { " (as the players see it)" } else { "" };
    let embed = listing
        .map_or_else(|| CreateEmbed::new().colour(PLAYER_COLOUR), gm_embed)
        .title(format!("{}{level}{preview}", fitted(&view.name, 200)));

    let floors = view.floors.iter().filter(|_| view.floors.len() > 1).map(|other| {
        Action::Map(id, Some(other.number), style, audience)
            .button(&format!("Floor {}", other.number))
            .disabled(other.number == floor.number)
    });
    let (other, label) =
        if audience == Audience::Gm { (Audience::Players, "Players' view") } else { (Audience::Gm, "GM's view") };
    let switch = listing.map(|_| Action::Map(id, Some(floor.number), style, other).button(label));
    // A menu cannot hold a large floor, so it offers the rooms found last.
    let rooms = floor.rooms.iter().skip(if audience == Audience::Gm {
        0
    } else {
        floor.rooms.len().saturating_sub(MENU_LENGTH)
    });
    Reply::default()
        .pictured(embed, file)
        .saying(&remark)
        .menu(room_menu(id, rooms.map(|room| (room.number, &room.name))))
        .buttons(floors)
        .buttons(switch)
}

/// `face` counts from 0.
pub fn wanderers(Saved { listing, dungeon, .. }: &Saved, face: usize) -> Reply {
    let entry = &dungeon.wandering[face];
    let mut pages = Pages::default();
    pages.line("", &Line::default().italic(&entry.doing));
    key::creatures(dungeon, &entry.creatures).iter().for_each(|line| pages.line("", line));
    let title = escape(&format!("Wandering monsters: {} on a d{}", face + 1, dungeon.wandering.len()));
    let embed = gm_embed(listing).title(title).description(pages.into_page(0).0);
    Reply { embeds: vec![embed], ..Reply::default() }.buttons([Action::Wander(listing.id).button("Roll again")])
}
