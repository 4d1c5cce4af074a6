//! Switching between a dungeon's runs, and deleting one.

use super::dungeons::overview;
use crate::bot::action::Action;
use crate::bot::exchange::Exchange;
use crate::bot::failure::Outcome;
use crate::bot::replies::Reply;
use crate::play::{DungeonId, RunId};
use crate::util::text;

pub async fn switch(exchange: &Exchange, id: DungeonId, run: RunId) -> Outcome {
    overview(
        exchange,
        exchange.caller.switch_run(id, run).await?,
        0,
        exchange.in_place(),
    )
    .await
}

pub async fn confirm_delete(exchange: &Exchange, id: DungeonId, run: RunId) -> Outcome {
    let (listing, found) = exchange.caller.deletable_run(id, run).await?;
    let question = format!(
        "Delete run {}, which has seen {}? The dungeon, its notes and its other runs stay. This cannot be undone.",
        found.number,
        text::counted(found.seen.into(), "room")
    );
    let buttons = Action::DeleteRun(id, run).confirmation("Delete");
    exchange
        .tell(Reply::notice(&question).about(&listing).buttons(buttons))
        .await
}

pub async fn delete(exchange: &Exchange, id: DungeonId, run: RunId) -> Outcome {
    let (listing, deleted) = exchange.caller.delete_run(id, run).await?;
    let reply = Reply::notice(&format!("Run {} has been deleted.", deleted.number)).about(&listing);
    exchange.send(exchange.in_place(), reply).await
}
