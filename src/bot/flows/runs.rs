//! Switching between a dungeon's runs, and deleting one.

use super::dungeons;
use crate::bot::action::Action;
use crate::bot::exchange::Exchange;
use crate::bot::failure::Outcome;
use crate::bot::replies::Reply;
use crate::play::{DungeonId, RunId};
use crate::util::text;

/// Makes this channel play another run, and shows the overview as that run has left it.
pub async fn switch(exchange: &Exchange, id: DungeonId, run: RunId) -> Outcome {
    let dungeon = exchange.caller.switch_run(id, run).await?;
    dungeons::overview(exchange, dungeon, 0, exchange.in_place()).await
}

/// Asks whether to delete a run. Nothing is deleted yet.
pub async fn confirm_delete(exchange: &Exchange, id: DungeonId, run: RunId) -> Outcome {
    let found = exchange.caller.deletable_run(id, run).await?;
    let question = format!(
        "Delete run {}, which has seen {}? The dungeon, its notes and its other runs stay. This \
         cannot be undone.",
        found.run.number,
        text::counted(found.run.seen.into(), "room")
    );
    let buttons = Action::DeleteRun(id, run).confirmation("Delete");
    let reply = Reply::notice(&question).about(&found.listing);
    exchange.tell(reply.buttons(buttons)).await
}

/// Deletes a run, once a GM has confirmed that.
pub async fn delete(exchange: &Exchange, id: DungeonId, run: RunId) -> Outcome {
    let deleted = exchange.caller.delete_run(id, run).await?;
    let words = format!("Run {} has been deleted.", deleted.run.number);
    let reply = Reply::notice(&words).about(&deleted.listing);
    exchange.replace(reply).await
}
