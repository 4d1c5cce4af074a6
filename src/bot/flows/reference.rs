//! What a GM looks up: the story, a room's stat blocks and furniture, and the rules.

use super::{page_delivery, public_if};
use crate::bot::action::{Action, ReferencePage};
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Obstacle, Outcome};
use crate::bot::lanes::Job;
use crate::bot::replies::{self, Reply};
use crate::content::Content;
use crate::model::dungeon::{Dungeon, Room, RoomNumber};
use crate::output::key::{self, Line, Section};
use crate::play::{Deferred, DungeonId, DungeonQuery, Saved};
use crate::view::{View, ViewMode};

/// Shows a page of a dungeon's story, or its first page in a new message if `page` is `None`.
pub async fn story(exchange: &Exchange, which: DungeonQuery, page: Option<usize>) -> Outcome {
    let dungeon = exchange.caller.whole_dungeon(&which).await?;
    let reply = story_page(exchange, dungeon, page.unwrap_or(0)).await?;
    exchange.send(page_delivery(exchange, page), reply).await
}

/// Returns the message with one page of a dungeon's story.
pub(super) async fn story_page(
    exchange: &Exchange,
    dungeon: Deferred<Saved>,
    page: usize,
) -> Result<Reply, Failure> {
    // Nothing is drawn, but the ticket bounds how many whole dungeons are in memory.
    let _ticket = exchange.queue(Job::Map(dungeon.rooms)).await?;
    let saved = dungeon.load().await?;
    let id = saved.listing.id;
    let sections = story_sections(&exchange.caller.content, &saved);
    let turn_to = |page| Action::Story(id, Some(page));
    let reply = replies::sheet(&saved.listing, &sections, page, turn_to);
    let mut buttons = vec![Action::EditStory(id).button("Edit")];
    buttons.extend(replies::endings::story_buttons(
        id,
        saved.run.ending.is_some(),
    ));
    Ok(replies::with_command_to_repeat(reply, &saved).buttons(buttons))
}

/// Returns the job and the rest of a dungeon's story, or a line that says that it has none.
fn story_sections(content: &Content, saved: &Saved) -> Vec<Section> {
    let dungeon = &saved.dungeon;
    let mut sections = Vec::new();
    if !dungeon.hook.is_empty() {
        sections.extend(Section::new("The job", [Line::of(&dungeon.hook)]));
    }
    sections.extend(key::story_page(content, dungeon, &saved.run));
    if sections.is_empty() {
        let line = Line::of("This dungeon has no story.");
        sections.extend(Section::new("", [line]));
    }
    sections
}

/// Shows a page of the rules for what is in a room, or of the uses of its furniture.
pub async fn room_page(
    exchange: &Exchange,
    id: DungeonId,
    room: RoomNumber,
    kind: ReferencePage,
    page: Option<usize>,
) -> Outcome {
    let found = exchange
        .caller
        .own_room(&DungeonQuery::Id(id), &room.into())
        .await?;
    let sections = match kind {
        ReferencePage::Furniture => furniture_of(&exchange.caller.content, &found.saved, room),
        ReferencePage::Rules => {
            rules_for_room(&exchange.caller.content, &found.saved.dungeon, found.room())
        }
    };
    if sections.is_empty() {
        return Err(Obstacle::EmptyReferencePage { room }.into());
    }
    let turn_to = |page| Action::Sheet(id, room, kind, Some(page));
    let reply = replies::sheet(&found.saved.listing, &sections, page.unwrap_or(0), turn_to);
    exchange.send(page_delivery(exchange, page), reply).await
}

/// Returns a room's furniture as the party has left it, the rules of its terrain, and the key to its
/// picture.
fn furniture_of(content: &Content, saved: &Saved, number: RoomNumber) -> Vec<Section> {
    let dungeon = saved.run.dungeon_as_left(&saved.dungeon);
    let view = View::new(content, &saved.dungeon, ViewMode::Running(&saved.run));
    let (Some(room), Some(picture)) = (dungeon.room(number), view.room(number)) else {
        return Vec::new();
    };
    let terrain = key::terrain_lines(dungeon.floor_containing(room), room);
    let sections = [
        key::furniture_in_full(content, &dungeon, room),
        Section::new("Terrain", terrain),
        key::picture_marks(picture),
    ];
    sections.into_iter().flatten().collect()
}

/// Returns all that a long card leaves out about a room's people and tactics, the stat blocks of its
/// monsters and people, and the rules of its magic items.
fn rules_for_room(content: &Content, dungeon: &Dungeon, room: &Room) -> Vec<Section> {
    let monsters = room.monsters.iter().map(|monster| &monster.stat_block);
    let people = dungeon.story().people_in(room.number);
    let people = people.flat_map(|person| &person.stat_block);
    let mut in_full = key::people(content, dungeon, room, false);
    in_full.extend(key::needed_facts(dungeon.story(), room, false));
    in_full.extend(key::tactics_line(dungeon, room));
    let mut sections = Vec::from_iter(Section::new("", in_full));
    sections.extend(key::stat_blocks(content, dungeon, monsters.chain(people)));
    for treasure in &room.treasure {
        sections.extend(key::magic_item(content, &treasure.item));
    }
    sections
}

/// Answers `/lookup`.
pub async fn look_up(exchange: &Exchange, name: String, is_posted: bool) -> Outcome {
    let rules = exchange.caller.rulebook().await?;
    let content = &rules.content;
    let sections = key::look_up(content, &rules.dungeon, &name).map_err(Obstacle::NoSuchRule)?;
    // The SRD is credited unless all that was found is a GM's own monster.
    let is_srd = sections.iter().any(|found| {
        content.stat_block(&rules.dungeon, &found.title) == content.srd.get(&found.title)
    });
    let reply = replies::rules(&sections, is_srd);
    exchange.send(public_if(is_posted), reply).await
}
