//! What `/dungeon` and `/recall` answer with.

use serenity::all::{ButtonStyle, CreateEmbed};

use super::maps::map_picture;
use super::markup::{fitted, line_within};
use super::{GM_COLOUR, Reply, ReplyContext, gm_embed, page_turns};
use crate::bot::action::{Action, MenuEntry};
use crate::model::dungeon::{Dungeon, Room, RoomNumber};
use crate::output::key::{self, Line};
use crate::output::render::Style;
use crate::play::{Listing, Saved};
use crate::util::text;
use crate::view::{View, ViewMode};

const ROOMS_PER_PAGE: usize = 20;
/// Shares of the 6,000 characters that a message's embeds may hold between them.
const INTRO_LINE: usize = 600;
const REMARK: usize = 200;
const ROOM_LIST: usize = 2200;

fn progress(
    Saved {
        dungeon,
        run,
        run_id,
        runs,
        ..
    }: &Saved,
) -> Option<Line> {
    let seen: Vec<RoomNumber> = run.seen_rooms().collect();
    let heading = match runs.iter().find(|run| run.id == *run_id) {
        Some(this) if runs.len() > 1 => format!("In run {}", this.number),
        _ if seen.is_empty() => return None,
        _ => "So far".to_owned(),
    };
    let goal = if seen.contains(&dungeon.goal) {
        ", the goal among them"
    } else {
        ""
    };
    let so_far = match seen.len() {
        0 => " nothing has been revealed yet.".to_owned(),
        count => {
            format!(
                " the party has seen {count} of {} rooms{goal}: {}.",
                dungeon.room_count(),
                text::listed(seen, "and")
            )
        }
    };
    Some(Line::default().bold(heading).plain(so_far))
}

/// Nothing, until there is more than one.
fn run_offers(saved: &Saved) -> impl Iterator<Item = MenuEntry> {
    saved
        .runs
        .iter()
        .filter(|_| saved.runs.len() > 1)
        .map(|run| {
            let here = if run.id == saved.run_id {
                " (this channel's)"
            } else {
                ""
            };
            MenuEntry::new(
                &format!(
                    "Run {}: {} seen{here}",
                    run.number,
                    text::counted(run.seen.into(), "room")
                ),
                &run.id.0,
            )
        })
}

/// The job, what is really going on, and how far the party got.
fn introduction(saved: &Saved) -> String {
    let dungeon = &saved.dungeon;
    let job = (!dungeon.hook.is_empty()).then(|| key::labelled("The job.", &dungeon.hook));
    let lines = job
        .into_iter()
        .chain(key::truth(dungeon))
        .map(|line| line_within(&line, INTRO_LINE));
    let remarks = key::shortfall(dungeon)
        .into_iter()
        .chain(progress(saved))
        .map(|line| line_within(&line, REMARK));
    lines.chain(remarks).collect::<Vec<_>>().join("\n\n")
}

/// In a code span, so that it can be copied, unless it holds what would end one.
fn command_to_repeat(listing: &Listing, dungeon: &Dungeon) -> String {
    let name = listing
        .draft
        .chose_name
        .then(|| format!(" name:{}", dungeon.name));
    let command = key::command(dungeon) + &name.unwrap_or_default();
    if command.contains(['`', '\n']) {
        fitted(&command, 400)
    } else {
        format!("`{}`", text::clip(&command, 400))
    }
}

/// "21 to 40"
fn numbers(rooms: &[Room]) -> String {
    format!("{} to {}", rooms[0].number, rooms[rooms.len() - 1].number)
}

/// Each page lists some of one floor's rooms, under that floor's map.
pub fn overview(context: &ReplyContext, saved: &Saved, wanted: usize) -> Reply {
    let Saved {
        listing, dungeon, ..
    } = saved;
    let id = listing.id;
    let floors = dungeon.floors.iter().enumerate();
    let pages: Vec<(usize, &[Room])> = floors
        .flat_map(|(index, floor)| {
            floor
                .rooms
                .chunks(ROOMS_PER_PAGE)
                .map(move |rooms| (index, rooms))
        })
        .collect();
    let page = wanted.min(pages.len() - 1);
    let (floor, rooms) = pages[page];

    let view = View::new(&context.content, dungeon, ViewMode::Running(&saved.run));
    let (map, remark) = map_picture(
        &view,
        &view.floors[floor],
        Style::Parchment,
        context.size_limit,
    );
    let head = CreateEmbed::new()
        .colour(GM_COLOUR)
        .title(fitted(&dungeon.name, 200))
        .description(introduction(saved));
    let standing = saved.run.dungeon_as_left(dungeon);
    let list: Vec<String> = rooms
        .iter()
        .map(|room| {
            line_within(
                &key::room_summary(
                    &context.content,
                    &standing,
                    standing.room(room.number).unwrap_or(room),
                ),
                ROOM_LIST / rooms.len() - 1,
            )
        })
        .collect();
    let which = if dungeon.floors.len() > 1 {
        format!("Floor {}: rooms", floor + 1)
    } else {
        "Rooms".into()
    };
    let is_single_room = dungeon.options.is_single_room();
    let index_title = if is_single_room {
        "The room".to_owned()
    } else {
        format!("{which} {}", numbers(rooms))
    };
    let index = gm_embed(listing)
        .title(index_title)
        .description(list.join("\n"))
        .field(
            "To make it again",
            command_to_repeat(listing, dungeon),
            false,
        );

    let turns = page_turns(page, pages.len(), |to| {
        let (other, rooms) = pages[to];
        let label = if other == floor {
            format!("Rooms {}", numbers(rooms))
        } else {
            format!("Floor {}", other + 1)
        };
        Action::Overview(id, to).button(&if to < page {
            format!("◀ {label}")
        } else {
            format!("{label} ▶")
        })
    });
    let entrance = dungeon.floors[0].entrance_room().unwrap_or(1);

    let (start, sequel) = match saved.run.party {
        Some(room) => (
            Action::Room(id, room).button(&format!("Resume in room {room}")),
            Some(Action::Recap(id, None).button("Recap")),
        ),
        None => (
            Action::Reveal(id, entrance, None).button("Reveal the entrance"),
            None,
        ),
    };
    // A single room has no story to read first, so its card takes that button's place.
    let reading = if is_single_room && saved.run.party.is_none() {
        Action::Room(id, entrance).button("Open the room")
    } else {
        Action::Story(id, None).button("Story")
    };
    let story = [start.style(ButtonStyle::Primary), reading]
        .into_iter()
        .chain(sequel);
    Reply::default()
        .pictured(head, map)
        .embed(index)
        .saying(&remark)
        .buttons(story.chain([
            Action::Export(id).button("Export"),
            Action::Another(id).button("Try another"),
        ]))
        .room_menu(
            id,
            rooms
                .iter()
                .map(|room| MenuEntry::room(room.number, &room.name)),
        )
        .buttons(turns)
        .menu(Action::Runs(id).menu("Play another run here", run_offers(saved)))
        .menu(Action::SpareRuns(id).menu("Delete a run", run_offers(saved)))
}
