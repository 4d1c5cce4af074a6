//! A dungeon as a whole: what `/dungeon` and `/recall` answer with, and the job for the players.

use serenity::all::{ButtonStyle, CreateButton, CreateEmbed, CreateEmbedFooter};

use super::maps::map_picture;
use super::markup::{fitted, line_within};
use super::{GM_COLOUR, LONGEST_TITLE, PLAYER_COLOUR, Reply, ReplyContext, page_turns};
use crate::bot::action::{Action, MenuEntry};
use crate::bot::party_action::PartyAction;
use crate::model::dungeon::{Dungeon, Room, RoomNumber};
use crate::output::key::{self, Line};
use crate::output::render::Style;
use crate::play::{DungeonId, JobOffer, Listing, Saved};
use crate::util::text;
use crate::view::{View, ViewMode};

const ROOMS_PER_PAGE: usize = 20;
/// This and the next two share out the 4,096 characters that an embed's description may hold.
const LONGEST_PARAGRAPH: usize = 600;
const LONGEST_REMARK: usize = 200;
const LONGEST_ROOM_LIST: usize = 1800;
const LONGEST_JOB: usize = 4000;
const LONGEST_COMMAND: usize = 400;

/// One page of the overview, which lists some of one floor's rooms under that floor's map.
struct OverviewPage<'a> {
    floor_index: usize,
    rooms: &'a [Room],
}

/// Returns a line on how far the party has got, which names the run if the dungeon has several. A
/// dungeon that nobody has begun to play gets `None`.
fn progress(saved: &Saved) -> Option<Line> {
    let seen: Vec<RoomNumber> = saved.run.seen_rooms().collect();
    let heading = match saved.runs.iter().find(|run| run.id == saved.run_id) {
        Some(run) if saved.runs.len() > 1 => format!("In run {}", run.number),
        _ if seen.is_empty() => return None,
        _ => "So far".to_owned(),
    };
    if seen.is_empty() {
        return Some(key::labelled(&heading, "nothing has been revealed yet."));
    }

    let room_count = saved.dungeon.room_count();
    let mut words = format!("the party has seen {} of {room_count} rooms", seen.len());
    if seen.contains(&saved.dungeon.goal) {
        words += ", the goal among them";
    }
    words += &format!(": {}.", text::listed(seen, "and"));
    Some(key::labelled(&heading, &words))
}

/// Returns a menu entry for each of a dungeon's runs. With only one run there is nothing to choose,
/// so there are none.
fn run_entries(saved: &Saved) -> Vec<MenuEntry> {
    let mut entries = Vec::new();
    if saved.runs.len() < 2 {
        return entries;
    }
    for run in &saved.runs {
        let rooms_seen = text::counted(run.seen.into(), "room");
        let mut label = format!("Run {}: {rooms_seen} seen", run.number);
        if run.id == saved.run_id {
            label += " (this channel's)";
        }
        entries.push(MenuEntry::new(&label, &run.id.0));
    }
    entries
}

/// Returns the overview's opening, as Markdown: the job, what is really going on, and how far the
/// party has got.
fn introduction(saved: &Saved) -> String {
    let dungeon = &saved.dungeon;
    let mut paragraphs = Vec::new();
    if !dungeon.hook.is_empty() {
        let job = key::labelled("The job.", &dungeon.hook);
        paragraphs.push(line_within(&job, LONGEST_PARAGRAPH));
    }
    for line in key::truth(dungeon, &saved.run) {
        paragraphs.push(line_within(&line, LONGEST_PARAGRAPH));
    }
    if let Some(progress) = progress(saved) {
        paragraphs.push(line_within(&progress, LONGEST_REMARK));
    }
    paragraphs.join("\n\n")
}

/// Returns the command that makes this dungeon again, as Markdown. It is set as code, for easy copying,
/// unless the GM's own words in it would end the code early.
fn command_to_repeat(listing: &Listing, dungeon: &Dungeon) -> String {
    let mut command = key::command(dungeon);
    if listing.draft.chose_name {
        command += &format!(" name:{}", dungeon.name);
    }
    if let Some(follows) = &dungeon.story().follows {
        command += &format!(" after:{}", follows.name);
    }
    if command.contains(['`', '\n']) {
        return fitted(&command, LONGEST_COMMAND);
    }
    format!("`{}`", text::clip(&command, LONGEST_COMMAND))
}

/// Adds to a GM's message the command that makes its dungeon again.
pub fn with_command_to_repeat(reply: Reply, saved: &Saved) -> Reply {
    let command = command_to_repeat(&saved.listing, &saved.dungeon);
    let embed = CreateEmbed::new().colour(GM_COLOUR);
    reply.embed(embed.field("To make it again", command, false))
}

/// Returns the public post that hands the players their job.
pub fn job(offer: &JobOffer) -> Reply {
    let embed = CreateEmbed::new()
        .colour(PLAYER_COLOUR)
        .title("The job")
        .description(fitted(&offer.words, LONGEST_JOB))
        .footer(CreateEmbedFooter::new(text::tidy_line(&offer.dungeon_name)));
    Reply::default().embed(embed)
}

impl OverviewPage<'_> {
    /// Returns the range of this page's rooms in words: "21 to 40".
    fn room_range(&self) -> String {
        let last = &self.rooms[self.rooms.len() - 1];
        format!("{} to {}", self.rooms[0].number, last.number)
    }
}

/// Splits a dungeon's rooms into pages. Each floor starts a new one.
fn pages_of(dungeon: &Dungeon) -> Vec<OverviewPage<'_>> {
    let mut pages = Vec::new();
    for (floor_index, floor) in dungeon.floors.iter().enumerate() {
        for rooms in floor.rooms.chunks(ROOMS_PER_PAGE) {
            pages.push(OverviewPage { floor_index, rooms });
        }
    }
    pages
}

/// Returns a paragraph of Markdown that lists a page's rooms by name. The rooms share the
/// space equally, so that none is left out.
fn room_list(dungeon: &Dungeon, page: &OverviewPage) -> String {
    let longest_entry = LONGEST_ROOM_LIST / page.rooms.len() - ", ".len();
    let mut entries = Vec::new();
    for room in page.rooms {
        let entry = key::labelled(&room.number.to_string(), &room.name);
        entries.push(line_within(&entry, longest_entry));
    }

    let title = if dungeon.options.is_single_room() {
        "The room".to_owned()
    } else if dungeon.floors.len() > 1 {
        format!(
            "Floor {}: rooms {}",
            page.floor_index + 1,
            page.room_range()
        )
    } else {
        format!("Rooms {}", page.room_range())
    };
    format!("**{title}**\n{}", entries.join(", "))
}

/// Returns the overview's main buttons. The first begins play, or resumes it where the party is.
fn main_buttons(saved: &Saved) -> Vec<CreateButton> {
    let id = saved.listing.id;
    let entrance = saved.dungeon.floors[0].entrance_room().unwrap_or(1);
    let party_room = saved.run.party;
    let play = match party_room {
        Some(room) => Action::Room(id, room).button(&format!("Resume in room {room}")),
        None => Action::Start(id).button("Start"),
    };
    let mut buttons = vec![play.style(ButtonStyle::Primary)];

    // A single room has no story to read first, so its card takes that button's place.
    if saved.dungeon.options.is_single_room() && party_room.is_none() {
        buttons.push(Action::Room(id, entrance).button("Open the room"));
    } else {
        buttons.push(Action::Story(id, None).button("Story"));
    }
    if party_room.is_some() {
        buttons.push(Action::Recap(id, None).button("Recap"));
    } else {
        buttons.push(PartyAction::Show(None).control().button("Post the party"));
    }
    buttons.push(Action::Export(id).button("Export"));
    buttons.push(Action::Another(id).button("Try another"));
    buttons
}

/// Returns buttons to the pages beside the one at `index`, each labelled by its floor or its rooms.
fn page_buttons(id: DungeonId, pages: &[OverviewPage], index: usize) -> Vec<CreateButton> {
    page_turns(index, pages.len(), |other_index| {
        let other = &pages[other_index];
        let name = if other.floor_index == pages[index].floor_index {
            format!("Rooms {}", other.room_range())
        } else {
            format!("Floor {}", other.floor_index + 1)
        };
        let label = if other_index < index {
            format!("◀ {name}")
        } else {
            format!("{name} ▶")
        };
        Action::Overview(id, other_index).button(&label)
    })
}

/// Returns the `wanted` page of the GM's overview of a dungeon: its story in brief, a list of
/// rooms, the map of their floor, and the controls for playing and exporting it. The map comes last,
/// because Discord opens a channel at the end of its newest message.
pub fn overview(context: &ReplyContext, saved: &Saved, wanted: usize) -> Reply {
    let dungeon = &saved.dungeon;
    let id = saved.listing.id;
    let pages = pages_of(dungeon);
    let index = wanted.min(pages.len() - 1);
    let page = &pages[index];

    let view = View::new(&context.content, dungeon, ViewMode::Running(&saved.run));
    let floor = &view.floors[page.floor_index];
    let (map, remark) = map_picture(&view, floor, Style::Parchment, context.size_limit);
    let listing = &saved.listing;
    let party = key::party(listing.options.party_size, listing.options.party_level);
    let words = format!("{}\n\n{}", introduction(saved), room_list(dungeon, page));
    let embed = CreateEmbed::new()
        .colour(GM_COLOUR)
        .title(text::excerpt(&dungeon.name, LONGEST_TITLE))
        .description(words.trim_start())
        .footer(CreateEmbedFooter::new(format!(
            "{} · {party}",
            listing.campaign.name
        )));
    let mut remarks = vec![remark];
    remarks.extend(key::shortfall(dungeon).map(|warning| warning.words()));

    let rooms = page.rooms.iter();
    let room_entries = rooms.map(|room| MenuEntry::room(room.number, &room.name));
    Reply::default()
        .pictured(embed, map)
        .saying(remarks.join(" ").trim())
        .buttons(main_buttons(saved))
        .room_menu(id, room_entries)
        .buttons(page_buttons(id, &pages, index))
        .menu(Action::Runs(id).menu("Play another run here", run_entries(saved)))
        .menu(Action::SpareRuns(id).menu("Delete a run", run_entries(saved)))
}
