//! What a GM looks up: the story, a room's stat blocks and furniture, and the rules.

use std::sync::Arc;

use crate::bot::action::{Action, ReferencePage};
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Outcome};
use crate::bot::lanes::Job;
use crate::bot::replies::{self, Reply};
use crate::bot::responder::Delivery;
use crate::content::Content;
use crate::model::dungeon::{Dungeon, RoomNumber};
use crate::output::key::{self, Line, Section};
use crate::play::{Caller, DungeonId, DungeonQuery, Extent, PlayError};

/// A page that is named is being turned to, in the message that holds the last.
fn delivery(exchange: &Exchange, page: Option<usize>) -> Delivery {
    if page.is_some() {
        exchange.in_place()
    } else {
        Delivery::Private
    }
}

pub async fn story(exchange: &Exchange, which: DungeonQuery, page: Option<usize>) -> Outcome {
    exchange
        .send(
            delivery(exchange, page),
            story_page(exchange, which, page.unwrap_or(0)).await?,
        )
        .await
}

pub(super) async fn story_page(
    exchange: &Exchange,
    which: DungeonQuery,
    page: usize,
) -> Result<Reply, Failure> {
    let listing = exchange.caller.as_gm(&which).await?;
    let _ticket = exchange.queue(Job::Map(listing.rooms)).await?;
    let saved = exchange.caller.load_as_gm(listing, Extent::Whole).await?;
    let (id, dungeon) = (saved.listing.id, &saved.dungeon);
    let job = Section::new(
        "The job",
        (!dungeon.hook.is_empty()).then(|| Line::of(&dungeon.hook)),
    );
    let mut sections: Vec<Section> = Vec::from_iter(job);
    sections.extend(key::story_page(&exchange.caller.content, dungeon));
    if sections.is_empty() {
        sections.extend(Section::new(
            "",
            [Line::of("This dungeon was imported without a story.")],
        ));
    }
    let reply = replies::sheet(&saved.listing, &sections, page, |page| {
        Action::Story(id, Some(page))
    });
    Ok(reply.buttons([Action::EditStory(id).button("Edit")]))
}

pub async fn sheet(
    exchange: &Exchange,
    id: DungeonId,
    number: RoomNumber,
    sheet: ReferencePage,
    page: Option<usize>,
) -> Outcome {
    let saved = exchange
        .caller
        .open_as_gm(&DungeonQuery::Id(id), Extent::Room(number))
        .await?;
    let (dungeon, content) = (&saved.dungeon, &exchange.caller.content);
    let sections = dungeon
        .room(number)
        .map_or_else(Vec::new, |room| match sheet {
            ReferencePage::Furniture => Vec::from_iter(key::all_uses(room)),
            ReferencePage::Rules => {
                let people = dungeon
                    .story()
                    .people_in(number)
                    .flat_map(|person| &person.stat_block);
                let mut sections = key::stat_blocks(
                    content,
                    dungeon,
                    room.monsters
                        .iter()
                        .map(|monster| &monster.stat_block)
                        .chain(people),
                );
                sections.extend(
                    room.treasure
                        .iter()
                        .flat_map(|treasure| key::magic_item(content, &treasure.item)),
                );
                sections
            }
        });
    if sections.is_empty() {
        return Err(Failure::refusal(format!(
            "Room {number} has none of that now."
        )));
    }
    let reply = replies::sheet(&saved.listing, &sections, page.unwrap_or(0), |page| {
        Action::Sheet(id, number, sheet, Some(page))
    });
    exchange.send(delivery(exchange, page), reply).await
}

/// A GM's campaign and open dungeon, for the creatures that are their own. Anyone else has just the SRD.
pub async fn own_rules(caller: &Caller) -> Result<(Arc<Content>, Dungeon), PlayError> {
    let mut dungeon = caller
        .open_as_gm(&DungeonQuery::Usual, Extent::Head)
        .await
        .map(|saved| saved.dungeon)
        .unwrap_or_default();
    let content = caller.own_content().await?;
    dungeon
        .stat_blocks
        .retain(|name, _| content.bestiary.get(name) == content.srd.get(name));
    Ok((content, dungeon))
}

pub async fn look_up(exchange: &Exchange, name: String, post: bool) -> Outcome {
    let (content, dungeon) = own_rules(&exchange.caller).await?;
    let sections = key::look_up(&content, &dungeon, &name).map_err(Failure::refusal)?;
    let is_srd = sections
        .iter()
        .any(|found| content.stat_block(&dungeon, &found.title) == content.srd.get(&found.title));
    exchange
        .send(
            if post {
                Delivery::Public
            } else {
                Delivery::Private
            },
            replies::rules(&sections, is_srd),
        )
        .await
}
