//! A floor's map as a message.

use serenity::all::{CreateButton, CreateEmbed};

use super::{LONGEST_TITLE, PLAYER_COLOUR, Reply, ReplyContext, gm_embed};
use crate::bot::action::{Action, MENU_LENGTH, MenuEntry};
use crate::output::export::{Audience, ExportError, ExportFile};
use crate::output::render::{self, Budget, Drawing, Style};
use crate::play::{DungeonId, Listing};
use crate::util::text;
use crate::view::{FloorView, View};

/// Returns a floor's map as a file of at most `limit` bytes. With it comes a remark for the user,
/// which is empty unless the map had to be drawn smaller to fit.
pub(super) fn map_picture(
    view: &View,
    floor: &FloorView,
    style: Style,
    limit: usize,
) -> (ExportFile, String) {
    let draw = |budget| render::chat_map(view, floor, budget);
    let (name, map) = if style == Style::Painted {
        (
            "map.jpg",
            Budget::PAINTED_CHAT_MAP.jpeg_within(limit, draw, Drawing::jpeg),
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

/// A view of a dungeon, and who is looking at it.
pub struct Viewing<'a> {
    pub id: DungeonId,
    pub view: &'a View,
    pub audience: Audience,
    /// Present when the message is for a GM, whichever view it shows.
    pub listing: Option<&'a Listing>,
}

impl<'a> Viewing<'a> {
    /// Returns a viewing by players, whose message has none of the GM's controls.
    pub fn for_players(id: DungeonId, view: &'a View) -> Self {
        Self {
            id,
            view,
            audience: Audience::Players,
            listing: None,
        }
    }
}

/// Returns the answer to `/map`: one floor's picture, a menu of its rooms, and buttons to the other
/// floors. A GM also gets a button that switches between their own view and the players'.
///
/// With no `floor_number`, the GM's view starts from the top, and the players' from the deepest floor
/// that they know.
pub fn map(
    context: &ReplyContext,
    viewing: &Viewing,
    floor_number: Option<u8>,
    style: Style,
) -> Result<Reply, ExportError> {
    let Viewing {
        id,
        view,
        audience,
        listing,
    } = *viewing;
    let floor = match (floor_number, audience) {
        (Some(number), _) => view.floor(number),
        (None, Audience::Gm) => view.floors.first(),
        (None, Audience::Players) => view.floors.last(),
    };
    let floor = floor.ok_or(ExportError::NothingRevealed)?;
    let (file, remark) = map_picture(view, floor, style, context.size_limit);

    let mut title = text::excerpt(&view.name, LONGEST_TITLE);
    if view.has_several_floors() {
        title += &format!(", floor {}", floor.number);
    }
    let mut embed = CreateEmbed::new().colour(PLAYER_COLOUR);
    let mut view_switch = None;
    if let Some(listing) = listing {
        embed = gm_embed(listing);
        let (other_audience, label) = match audience {
            Audience::Gm => (Audience::Players, "Players' view"),
            Audience::Players => (Audience::Gm, "GM's view"),
        };
        view_switch =
            Some(Action::Map(id, Some(floor.number), style, other_audience).button(label));
        if audience == Audience::Players {
            title += " (as the players see it)";
        }
    }

    // A menu cannot hold a large floor, so players are offered the deepest rooms that they know.
    let first_room = match audience {
        Audience::Gm => 0,
        Audience::Players => floor.rooms.len().saturating_sub(MENU_LENGTH),
    };
    let rooms = floor.rooms[first_room..].iter();
    let room_entries = rooms.map(|room| MenuEntry::room(room.number, &room.name));
    Ok(Reply::default()
        .pictured(embed.title(title), file)
        .saying(&remark)
        .room_menu(id, room_entries)
        .buttons(floor_buttons(viewing, floor, style))
        .buttons(view_switch))
}

/// Returns a button for each floor in the view, with that of the `shown` floor disabled. A view of one
/// floor needs none.
fn floor_buttons(viewing: &Viewing, shown: &FloorView, style: Style) -> Vec<CreateButton> {
    let mut buttons = Vec::new();
    if viewing.view.floors.len() < 2 {
        return buttons;
    }
    for floor in &viewing.view.floors {
        let action = Action::Map(viewing.id, Some(floor.number), style, viewing.audience);
        let button = action.button(&format!("Floor {}", floor.number));
        buttons.push(button.disabled(floor.number == shown.number));
    }
    buttons
}
