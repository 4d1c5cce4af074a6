//! `/delve`, and the controls of its scenes.

use crate::bot::delve_action::DelveAction;
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Obstacle, Outcome};
use crate::bot::lanes::Job;
use crate::bot::replies;
use crate::bot::responder::{self, Delivery};
use crate::delve::{CLASSES, Phase};
use crate::generate::DungeonRequest;
use crate::play::{DELVE_ROOMS, DelveOpening, DelveScene, DungeonId, NewDelve};

/// Answers `/delve` with the job of a new delve, or with the scene of the caller's own.
pub async fn open(exchange: &Exchange, request: Option<DungeonRequest>) -> Outcome {
    let opening = exchange.caller.open_delve(request).await?;
    exchange.begin(Delivery::Public).await?;
    match opening {
        DelveOpening::UnderWay(scene) => show(exchange, *scene).await,
        DelveOpening::New(new) => generate_and_show(exchange, *new).await,
    }
}

/// Answers a button or a menu of a delve. `value` is what was picked from a menu.
pub async fn pressed(
    exchange: &Exchange,
    id: DungeonId,
    action: DelveAction,
    value: Option<&str>,
) -> Outcome {
    if action == DelveAction::Journal {
        return show_journal(exchange, id).await;
    }
    // A scene must never land in a private placeholder, however long the referee takes. A refusal
    // then follows in a private message of its own.
    exchange.begin(Delivery::Update).await?;
    let caller = &exchange.caller;
    let scene = match (action, value) {
        (DelveAction::Join, Some(value)) => {
            let class = CLASSES.into_iter().find(|class| class.to_string() == value);
            caller
                .join_delve(id, class.ok_or(Obstacle::UnknownControl)?)
                .await?
        }
        (DelveAction::Start, None) => caller.start_delve(id).await?,
        (DelveAction::Choose(version, index), None) => {
            caller.choose_in_delve(id, version, index).await?
        }
        (DelveAction::Places(version) | DelveAction::Others(version), Some(value)) => {
            let index = value.parse().map_err(|_| Obstacle::UnknownControl)?;
            caller.choose_in_delve(id, version, index).await?
        }
        (DelveAction::Next(version), None) => {
            return generate_and_show(exchange, caller.next_delve(id, version).await?).await;
        }
        _ => return Err(Obstacle::UnknownControl.into()),
    };
    show(exchange, scene).await
}

async fn generate_and_show(exchange: &Exchange, new: NewDelve) -> Outcome {
    let ticket = exchange.queue(Job::Map(new.rooms())).await?;
    let unsaved = ticket.run(move || new.generate()).await;
    drop(ticket);
    show(exchange, exchange.caller.save_new_delve(unsaved).await?).await
}

/// Draws a scene and sends it: in place of the message that was pressed, or if the story has moved on,
/// as a new one. The old message then loses its controls.
async fn show(exchange: &Exchange, scene: DelveScene) -> Outcome {
    let job = match scene.scene.phase {
        Phase::Ended(_) => Job::Map(*DELVE_ROOMS.end()),
        _ => Job::Closeup,
    };
    let is_new_page = scene.is_new_page;
    let context = exchange.context();
    let ticket = exchange.queue(job).await?;
    let reply = ticket
        .run(move || replies::delves::scene(&context, &scene))
        .await;
    if !is_new_page {
        return exchange.send(Delivery::Update, reply).await;
    }
    exchange.send(Delivery::Public, reply).await?;
    if let Some(source) = exchange.source_message() {
        responder::remove_controls(&exchange.app, &source).await;
    }
    Ok(())
}

async fn show_journal(exchange: &Exchange, id: DungeonId) -> Outcome {
    let scene = exchange.caller.delve_scene(id).await?;
    exchange.begin(Delivery::Private).await?;
    let context = exchange.context();
    let ticket = exchange.queue(Job::Map(*DELVE_ROOMS.end())).await?;
    let reply = ticket
        .run(move || replies::delves::journal(&context, &scene.journal()))
        .await;
    exchange.tell(reply).await
}
