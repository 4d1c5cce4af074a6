//! Sends each button, menu and form to the flow that its slash command uses too.

use std::sync::Arc;

use serenity::all::{ComponentInteractionDataKind, Interaction};

use super::App;
use super::action::{Action, FightAction};
use super::exchange::Exchange;
use super::failure::{Failure, Outcome};
use super::flows::{
    campaigns, dungeons, edits, fights, files, maps, monsters, reference, reveals, rooms, runs,
    table,
};
use super::presses::ButtonPress;
use super::replies::{self, Answers, Reply};
use super::responder::Delivery;
use crate::play::{Alteration, DungeonQuery, MonsterId, RoomQuery, RunId};

pub async fn handle(app: &Arc<App>, interaction: &Interaction) {
    match interaction {
        Interaction::Component(press) => {
            let value = match &press.data.kind {
                ComponentInteractionDataKind::StringSelect { values } => values.first().cloned(),
                _ => None,
            };
            let exchange = Exchange::of_component(app, press);
            exchange
                .run(pressed_once(&exchange, &press.data.custom_id, value))
                .await;
        }
        Interaction::Modal(form) => {
            let exchange = Exchange::of_form(app, form);
            exchange
                .run(submitted(
                    &exchange,
                    &Answers::of(&form.data),
                    Action::parse(&form.data.custom_id),
                ))
                .await;
        }
        _ => {}
    }
}

fn unknown() -> Failure {
    Failure::refusal(
        "This version of the bot does not understand that. /help lists what it can do.",
    )
}

fn run_id(value: &str) -> Result<RunId, Failure> {
    value.parse().map(RunId).map_err(|_| unknown())
}

async fn submitted(exchange: &Exchange, form: &Answers, action: Option<Action>) -> Outcome {
    if form.is_empty() {
        tracing::warn!("a form came with no field that could be read");
        return Err(Failure::refusal(
            "Discord sent that form in a shape that the bot cannot read. Nothing was changed.",
        ));
    }
    match action.ok_or_else(unknown)? {
        Action::Save(id, room, opened) => {
            edits::save(exchange, id, room, opened, form.room_text()).await
        }
        Action::SaveStory(id, opened) => {
            edits::save_story(exchange, id, opened, form.story_text()).await
        }
        Action::Add(id, room) => {
            edits::alter(exchange, DungeonQuery::Id(id), room.into(), form.addition()).await
        }
        Action::Move(id, room) => {
            edits::alter(exchange, DungeonQuery::Id(id), room.into(), form.movement()).await
        }
        Action::PasteMonster(campaign) => monsters::paste(exchange, campaign, form.pasted()).await,
        Action::InFight(id, _, FightAction::Join) => {
            fights::join(exchange, id, form.character()).await
        }
        _ => Err(unknown()),
    }
}

async fn pressed_once(exchange: &Exchange, button: &str, value: Option<String>) -> Outcome {
    let action = Action::parse(button).ok_or_else(unknown)?;
    if !action.makes_something_each_time() {
        return pressed(exchange, action, value).await;
    }
    let press = ButtonPress {
        user: exchange.caller.user,
        message: exchange.source,
        button: button.into(),
        value: value.clone(),
    };
    match exchange.app.presses.hold(press, &action) {
        Some(_held) => pressed(exchange, action, value).await,
        // The first press brings the answer.
        None => exchange.begin(Delivery::Update).await,
    }
}

async fn pressed(exchange: &Exchange, action: Action, value: Option<String>) -> Outcome {
    match (action, value) {
        (Action::Room(id, room), _) => {
            rooms::show(exchange, DungeonQuery::Id(id), room.into(), None).await
        }
        (Action::Rooms(id), Some(room)) => {
            rooms::show(exchange, DungeonQuery::Id(id), RoomQuery(room), None).await
        }
        (Action::RoomPage(id, room, page), _) => rooms::turn_page(exchange, id, room, page).await,
        (Action::Edit(id, room), _) => {
            edits::edit(exchange, DungeonQuery::Id(id), room.into()).await
        }
        (Action::Undo(id, room, restocks), _) => {
            edits::undo_restock(exchange, id, room, restocks).await
        }
        (Action::UndoEdit(id, edit), _) => edits::undo(exchange, id, edit).await,
        (Action::RevealAll(id), _) => reveals::reveal_all(exchange, id).await,
        (Action::HideAll(id), _) => reveals::take_all_back(exchange, id).await,
        (Action::Runs(id), Some(run)) => runs::switch(exchange, id, run_id(&run)?).await,
        (Action::SpareRuns(id), Some(run)) => {
            runs::confirm_delete(exchange, id, run_id(&run)?).await
        }
        (Action::DeleteRun(id, run), _) => runs::delete(exchange, id, run).await,
        (Action::Overview(id, page), _) => dungeons::turn_page(exchange, id, page).await,
        (Action::Map(id, floor, style, audience), _) => {
            // A button that names no floor is on some other kind of message, which should stay.
            let delivery = if floor.is_some() {
                exchange.in_place()
            } else {
                Delivery::Private
            };
            maps::show(
                exchange,
                exchange.caller.access(&DungeonQuery::Id(id)).await?,
                floor,
                style,
                audience,
                delivery,
            )
            .await
        }
        (Action::Story(id, page), _) => {
            reference::story(exchange, DungeonQuery::Id(id), page).await
        }
        (Action::Sheet(id, room, sheet, page), _) => {
            reference::sheet(exchange, id, room, sheet, page).await
        }
        (Action::Walk(id, room), _) => rooms::turn_page(exchange, id, room, 0).await,
        (Action::Walks(id), Some(room)) => {
            rooms::turn_page(exchange, id, room.parse().map_err(|_| unknown())?, 0).await
        }
        (Action::Records(id, room), Some(record)) => {
            table::record(
                exchange,
                id,
                room,
                serde_json::from_str(&record).map_err(|_| unknown())?,
            )
            .await
        }
        (Action::Recap(id, page), _) => {
            table::recap(exchange, DungeonQuery::Id(id), false, page).await
        }
        (Action::Fight(id, room, face), _) => {
            fights::begin(
                exchange,
                DungeonQuery::Id(id),
                room.map(RoomQuery::from),
                face,
            )
            .await
        }
        (Action::InFight(id, version, step), value) => {
            fights::pressed(exchange, id, version, step, value).await
        }
        (Action::Changes(id, room), _) => edits::offer(exchange, id, room).await,
        (Action::Add(id, room), _) => exchange.open_form(replies::add_form(id, room)).await,
        (Action::Move(id, room), _) => exchange.open_form(replies::move_form(id, room)).await,
        (Action::Remove(id, room), Some(what)) => {
            edits::alter(
                exchange,
                DungeonQuery::Id(id),
                room.into(),
                Alteration::Remove(what),
            )
            .await
        }
        (Action::Restock(id, room), Some(only)) => {
            edits::alter(
                exchange,
                DungeonQuery::Id(id),
                room.into(),
                Alteration::Restock {
                    function: None,
                    only: only.parse().ok(),
                },
            )
            .await
        }
        (Action::EditStory(id), _) => edits::edit_story(exchange, id).await,
        (Action::Monsters(campaign, page), _) => {
            monsters::list(exchange, Some(campaign), page).await
        }
        (Action::Monster(campaign, id, page), value) => {
            let picked = value.and_then(|id| id.parse().ok()).map(MonsterId);
            monsters::show(exchange, campaign, id.or(picked).ok_or_else(unknown)?, page).await
        }
        (Action::PasteMonster(campaign), _) => {
            exchange.open_form(replies::paste_form(campaign)).await
        }
        (Action::RemoveMonster(campaign, id, is_sure), _) => {
            monsters::remove(exchange, campaign, id, is_sure).await
        }
        (Action::Another(id), _) => dungeons::try_another(exchange, id).await,
        (Action::Wander(id), _) => table::wander(exchange, DungeonQuery::Id(id)).await,
        (Action::Recall, Some(dungeon)) => {
            dungeons::recall(exchange, DungeonQuery::Typed(dungeon), false, None).await
        }
        (Action::Delete(id), _) => dungeons::delete(exchange, id).await,
        (Action::Reveal(id, room, part), _) | (Action::Parts(id, room), part @ Some(_)) => {
            reveals::reveal(exchange, id, &room.into(), part.as_deref()).await
        }
        (Action::Export(id), None) => files::offer(exchange, id).await,
        (Action::Export(id), Some(format)) => {
            files::export(
                exchange,
                DungeonQuery::Id(id),
                format.parse().map_err(|_| unknown())?,
                files::Choices::default(),
            )
            .await
        }
        (Action::Campaign(id, page), _) => {
            campaigns::show(exchange, Some(id), page, exchange.in_place()).await
        }
        (Action::DeleteCampaign(id), _) => campaigns::delete(exchange, id).await,
        (Action::Invitation(id, accept), _) => {
            campaigns::answer_invitation(exchange, id, accept).await
        }
        (Action::Forget(user), _) => campaigns::forget(exchange, user).await,
        (Action::Cancel, _) => {
            exchange
                .send(
                    exchange.in_place(),
                    Reply::notice("Cancelled. Nothing was changed."),
                )
                .await
        }
        (
            Action::Rooms(_)
            | Action::Walks(_)
            | Action::Records(..)
            | Action::Parts(..)
            | Action::Recall
            | Action::Runs(_)
            | Action::SpareRuns(_)
            | Action::Remove(..)
            | Action::Restock(..)
            | Action::SaveStory(..)
            | Action::Save(..),
            _,
        ) => Err(unknown()),
    }
}
