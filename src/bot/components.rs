//! Sends each button, menu and form to the flow that its slash command uses too.

use std::str::FromStr;
use std::sync::Arc;

use serenity::all::{ComponentInteraction, ComponentInteractionDataKind, Interaction};

use super::App;
use super::action::Action;
use super::exchange::Exchange;
use super::failure::{Failure, Obstacle, Outcome};
use super::flows::{
    campaigns, delves, dungeons, edits, fights, files, maps, monsters, party, reference, reveals,
    rooms, runs, table, walking,
};
use super::replies::{self, Answers, Reply};
use super::responder::Delivery;
use crate::play::{Alteration, DungeonQuery, MonsterId, Refusal, RoomQuery, RunId};

/// Answers the press of a button, a pick from a menu, or a form that has been sent.
pub async fn handle(app: &Arc<App>, interaction: &Interaction) {
    match interaction {
        Interaction::Component(component) => handle_press(app, component).await,
        Interaction::Modal(form) => {
            let exchange = Exchange::of_form(app, form);
            let action = Action::parse(&form.data.custom_id);
            let answers = Answers::of(&form.data);
            let handler = Box::pin(submitted(&exchange, action, &answers));
            exchange.run(handler).await;
        }
        _ => {}
    }
}

/// Answers a button or a menu, after telling `play` what would make another press a repeat of it.
async fn handle_press(app: &Arc<App>, component: &ComponentInteraction) {
    let value = match &component.data.kind {
        ComponentInteractionDataKind::StringSelect { values } => Some(values.join(",")),
        _ => None,
    };
    let action = Action::parse(&component.data.custom_id);
    let mut exchange = Exchange::of_component(app, component);
    if let Some(action) = &action {
        let message = component.message.id.into();
        exchange.caller.press = action.press(exchange.caller.user, message, value.as_deref());
    }
    let handler = Box::pin(answer_press(&exchange, action, value));
    exchange.run(handler).await;
}

/// Runs the flow of a button or menu. A repeated press is only acknowledged, since the first one
/// brings the answer.
async fn answer_press(
    exchange: &Exchange,
    action: Option<Action>,
    value: Option<String>,
) -> Outcome {
    let action = action.ok_or(Obstacle::UnknownControl)?;
    let outcome = match value {
        Some(value) => Box::pin(picked(exchange, action, value)).await,
        None => Box::pin(pressed(exchange, action)).await,
    };
    if let Err(failure) = &outcome
        && matches!(failure.refusal(), Some(Refusal::RepeatedPress))
    {
        return exchange.begin(Delivery::Update).await;
    }
    // If this fails the press soon expires by itself, so the user need not hear of it.
    if let Err(error) = exchange.caller.finish_press().await {
        tracing::warn!(%error, "a press could not be marked as answered");
    }
    outcome
}

/// Runs the flow of a button.
async fn pressed(exchange: &Exchange, action: Action) -> Outcome {
    use DungeonQuery::Id;
    match action {
        Action::Room(id, room) => rooms::show(exchange, Id(id), room.into(), None).await,
        Action::RoomPage(id, room, page) => rooms::turn_page(exchange, id, room, page).await,
        Action::Walk(id, room) => rooms::turn_page(exchange, id, room, 0).await,
        Action::Overview(id, page) => dungeons::turn_page(exchange, id, page).await,
        Action::Map(id, floor, style, audience) => {
            maps::pressed(exchange, id, floor, style, audience).await
        }
        Action::Story(id, page) => reference::story(exchange, Id(id), page).await,
        Action::Sheet(id, room, kind, page) => {
            reference::room_page(exchange, id, room, kind, page).await
        }
        Action::Recap(id, page) => table::recap(exchange, Id(id), false, page).await,
        Action::Export(id) => files::offer_formats(exchange, id).await,

        Action::Reveal(id, room, part) => reveals::reveal(exchange, id, room, part).await,
        Action::Start(id) => walking::start(exchange, id).await,
        Action::WalkOn(id, from, to) => walking::walk_on(exchange, id, from, to).await,
        Action::Choose(id, room, choice) => walking::choose(exchange, id, room, choice).await,
        Action::RevealAll(id) => reveals::reveal_all(exchange, id).await,
        Action::HideAll(id) => reveals::take_all_back(exchange, id).await,
        Action::Wander(id) => table::wander(exchange, Id(id)).await,
        Action::Fight(id, room, face) => {
            fights::begin(exchange, Id(id), room.map(RoomQuery::from), face).await
        }
        Action::InFight(id, version, action) => {
            fights::pressed(exchange, id, version, action, None).await
        }

        Action::Delve(id, action) => delves::pressed(exchange, id, action, None).await,
        Action::Party(action) => party::pressed(exchange, action).await,
        Action::Edit(id, room) => edits::open_room_form(exchange, Id(id), room.into()).await,
        Action::EditStory(id) => edits::open_story_form(exchange, id).await,
        Action::Changes(id, room) => edits::offer_changes(exchange, id, room).await,
        Action::Add(id, room) => exchange.open_form(replies::add_form(id, room)).await,
        Action::Move(id, room) => exchange.open_form(replies::move_form(id, room)).await,
        Action::UndoEdit(id, edit) => edits::undo(exchange, id, edit).await,

        Action::Another(id) => dungeons::try_another(exchange, id).await,
        Action::Delete(id) => dungeons::delete(exchange, id).await,
        Action::DeleteRun(id, run) => runs::delete(exchange, id, run).await,

        Action::Monsters(campaign, page) => monsters::list(exchange, Some(campaign), page).await,
        Action::Monster(campaign, Some(id), page) => {
            monsters::show(exchange, campaign, id, page).await
        }
        Action::PasteMonster(campaign) => exchange.open_form(replies::paste_form(campaign)).await,
        Action::RemoveMonster(campaign, id, false) => {
            monsters::confirm_remove(exchange, campaign, id).await
        }
        Action::RemoveMonster(campaign, id, true) => monsters::remove(exchange, campaign, id).await,

        Action::Campaign(id, page) => campaigns::show(exchange, Some(id), page).await,
        Action::DeleteCampaign(id) => campaigns::delete(exchange, id).await,
        Action::Invitation(id, true) => campaigns::accept_invitation(exchange, id).await,
        Action::Invitation(id, false) => campaigns::decline_invitation(exchange, id).await,
        Action::Forget(user) => campaigns::forget(exchange, user).await,
        Action::Cancel => {
            exchange
                .replace(Reply::notice("Cancelled. Nothing was changed."))
                .await
        }

        // These belong to menus and forms, and mean nothing without a value.
        Action::Rooms(_)
        | Action::Walks(_)
        | Action::Choices(..)
        | Action::Recall
        | Action::Runs(_)
        | Action::SpareRuns(_)
        | Action::Remove(..)
        | Action::Restock(..)
        | Action::Monster(_, None, _)
        | Action::SaveStory(..)
        | Action::Save(..) => Err(Obstacle::UnknownControl.into()),
    }
}

/// Runs the flow of a menu from which `value` was picked.
async fn picked(exchange: &Exchange, action: Action, value: String) -> Outcome {
    use DungeonQuery::{Id, Typed};
    match action {
        Action::Rooms(id) => rooms::show(exchange, Id(id), RoomQuery(value), None).await,
        Action::Walks(id) => rooms::turn_page(exchange, id, parse(&value)?, 0).await,
        Action::Choices(id, room) => {
            let choice = serde_json::from_str(&value).map_err(|_| Obstacle::UnknownControl)?;
            walking::choose(exchange, id, room, choice).await
        }
        Action::InFight(id, version, action) => {
            fights::pressed(exchange, id, version, action, Some(value)).await
        }
        Action::Delve(id, action) => delves::pressed(exchange, id, action, Some(&value)).await,
        Action::Party(action) => party::picked(exchange, action, &value).await,
        Action::Remove(id, room) => {
            edits::alter(exchange, Id(id), room.into(), Alteration::Remove(value)).await
        }
        Action::Restock(id, room) => {
            // The entry for the whole room names no part.
            let restock = Alteration::Restock {
                function: None,
                only: value.parse().ok(),
            };
            edits::alter(exchange, Id(id), room.into(), restock).await
        }
        Action::Export(id) => {
            let (format, options) = files::read_menu_value(&value);
            files::export(exchange, Id(id), parse(format)?, options).await
        }
        Action::Recall => dungeons::recall(exchange, Typed(value), false, None).await,
        Action::Runs(id) => runs::switch(exchange, id, RunId(parse(&value)?)).await,
        Action::SpareRuns(id) => runs::confirm_delete(exchange, id, RunId(parse(&value)?)).await,
        Action::Monster(campaign, None, page) => {
            monsters::show(exchange, campaign, MonsterId(parse(&value)?), page).await
        }
        _ => Err(Obstacle::UnknownControl.into()),
    }
}

/// Runs the flow of a form that has been sent.
async fn submitted(exchange: &Exchange, action: Option<Action>, form: &Answers) -> Outcome {
    use DungeonQuery::Id;
    if form.is_empty() {
        tracing::warn!("a form came with no field that could be read");
        return Err(Obstacle::UnreadableForm.into());
    }
    match action.ok_or(Obstacle::UnknownControl)? {
        Action::Save(id, room, opened) => {
            edits::save_room(exchange, id, room, opened, form.room_text()).await
        }
        Action::SaveStory(id, opened) => {
            edits::save_story(exchange, id, opened, form.story_text()).await
        }
        Action::Add(id, room) => edits::alter(exchange, Id(id), room.into(), form.addition()).await,
        Action::Move(id, room) => {
            edits::alter(exchange, Id(id), room.into(), form.movement()).await
        }
        Action::Party(action) => party::submitted(exchange, action, form).await,
        Action::PasteMonster(campaign) => monsters::paste(exchange, campaign, form.pasted()).await,
        Action::InFight(id, _, action) => fights::submitted(exchange, id, action, form).await,
        _ => Err(Obstacle::UnknownControl.into()),
    }
}

/// Reads the value of a menu's entry, which the bot wrote itself.
fn parse<T: FromStr>(value: &str) -> Result<T, Failure> {
    value.parse().map_err(|_| Obstacle::UnknownControl.into())
}
