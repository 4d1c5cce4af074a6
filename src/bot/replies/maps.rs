//! A floor's map as a message.

use serenity::all::CreateEmbed;

use super::markup::fitted;
use super::{PLAYER_COLOUR, Reply, ReplyContext, gm_embed};
use crate::bot::action::{Action, MENU_LENGTH, MenuEntry};
use crate::output::export::{Audience, ExportError, ExportFile};
use crate::output::render::{self, Budget, Drawing, Style};
use crate::play::{DungeonId, Listing};
use crate::view::{FloorView, View};

/// The picture, and what to say of it if it had to shrink.
pub(super) fn map_picture(
    view: &View,
    floor: &FloorView,
    style: Style,
    limit: usize,
) -> (ExportFile, String) {
    let draw = |budget| render::map(view, floor, budget);
    let (name, map) = if style == Style::Painted {
        (
            "map.jpg",
            Budget::CHAT_MAP.jpeg_within(limit, draw, Drawing::jpeg),
        )
    } else {
        ("map.png", Budget::CHAT_MAP.png_within(limit, style, draw))
    };
    let remark = if map.is_shrunk {
        format!("Drawn at {} pixels a square to fit.", map.scale)
    } else {
        String::new()
    };
    (
        ExportFile {
            name: name.into(),
            bytes: map.bytes,
            description: Some(view.describe(floor)),
        },
        remark,
    )
}

pub struct Viewing<'a> {
    pub id: DungeonId,
    pub view: &'a View,
    pub audience: Audience,
    /// Present when the message is for a GM, whichever view it shows.
    pub listing: Option<&'a Listing>,
}

impl<'a> Viewing<'a> {
    pub fn for_players(id: DungeonId, view: &'a View) -> Self {
        Self {
            id,
            view,
            audience: Audience::Players,
            listing: None,
        }
    }
}

pub fn map(
    context: &ReplyContext,
    viewing: &Viewing,
    floor: Option<u8>,
    style: Style,
) -> Result<Reply, ExportError> {
    let Viewing {
        id,
        view,
        audience,
        listing,
    } = *viewing;
    // The GM starts from the top; the players are on the deepest floor that they know.
    let usual = if audience == Audience::Gm {
        view.floors.first()
    } else {
        view.floors.last()
    };
    let floor = floor
        .map_or(usual, |number| view.floor(number))
        .ok_or(ExportError::NothingRevealed)?;
    let (file, remark) = map_picture(view, floor, style, context.size_limit);
    let level = if view.has_several_floors() {
        format!(", floor {}", floor.number)
    } else {
        String::new()
    };
    let preview = if listing.is_some() && audience == Audience::Players {
        " (as the players see it)"
    } else {
        ""
    };
    let embed = listing
        .map_or_else(|| CreateEmbed::new().colour(PLAYER_COLOUR), gm_embed)
        .title(format!("{}{level}{preview}", fitted(&view.name, 200)));

    let floors = view
        .floors
        .iter()
        .filter(|_| view.floors.len() > 1)
        .map(|other| {
            Action::Map(id, Some(other.number), style, audience)
                .button(&format!("Floor {}", other.number))
                .disabled(other.number == floor.number)
        });
    let (other, label) = if audience == Audience::Gm {
        (Audience::Players, "Players' view")
    } else {
        (Audience::Gm, "GM's view")
    };
    let switch = listing.map(|_| Action::Map(id, Some(floor.number), style, other).button(label));
    // A menu cannot hold a large floor, so it offers the rooms found last.
    let skipped = if audience == Audience::Gm {
        0
    } else {
        floor.rooms.len().saturating_sub(MENU_LENGTH)
    };
    let rooms = floor.rooms[skipped..].iter();
    Ok(Reply::default()
        .pictured(embed, file)
        .saying(&remark)
        .room_menu(
            id,
            rooms.map(|room| MenuEntry::room(room.number, &room.name)),
        )
        .buttons(floors)
        .buttons(switch))
}
