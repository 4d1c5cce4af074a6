//! Sends each button, menu and form to the flow that its slash command uses too.

use std::sync::Arc;

use serenity::all::{ActionRowComponent, ComponentInteractionDataKind, Interaction};

use super::App;
use super::action::Action;
use super::exchange::Exchange;
use super::failure::{Failure, Outcome};
use super::flows::{campaigns, dungeons, files, reveals, rooms};
use super::replies::Reply;
use super::responder::Delivery;
use crate::play::{Pick, RoomText, Which};

pub async fn handle(app: &Arc<App>, interaction: &Interaction) {
    match interaction {
        Interaction::Component(press) => {
            let value = match &press.data.kind {
                ComponentInteractionDataKind::StringSelect { values } => values.first().cloned(),
                _ => None,
            };
            let exchange = Exchange::of_component(app, press);
            exchange.run(pressed(&exchange, Action::parse(&press.data.custom_id), value)).await;
        }
        Interaction::Modal(form) => {
            let field = |id: &str| {
                let mut inputs = form.data.components.iter().flat_map(|row| &row.components);
                let value = inputs.find_map(|component| match component {
                    ActionRowComponent::InputText(input) if input.custom_id == id => input.value.clone(),
                    _ => None,
                });
                value.unwrap_or_default()
            };
            let typed = RoomText { name: field("name"), description: field("description"), notes: field("notes") };
            let exchange = Exchange::of_form(app, form);
            let submitted = async {
                let Some(Action::Save(id, room, opened)) = Action::parse(&form.data.custom_id) else {
                    return Err(unknown());
                };
                rooms::save(&exchange, id, room, opened, typed).await
            };
            exchange.run(submitted).await;
        }
        _ => {}
    }
}

pub fn unknown() -> Failure {
    Failure::refusal("This version of the bot does not understand that. /help lists what it can do.")
}

async fn pressed(x: &Exchange, action: Option<Action>, value: Option<String>) -> Outcome {
    match (action.ok_or_else(unknown)?, value) {
        (Action::Room(id, room), _) => rooms::show(x, Which::Id(id), room.into(), None).await,
        (Action::Rooms(id), Some(room)) => rooms::show(x, Which::Id(id), Pick(room), None).await,
        (Action::RoomPage(id, room, page), _) => rooms::turn_page(x, id, room, page).await,
        (Action::Edit(id, room), _) => rooms::edit(x, Which::Id(id), room.into()).await,
        (Action::Undo(id, room, restocks), _) => rooms::undo(x, id, room, restocks).await,
        (Action::Overview(id, page), _) => dungeons::turn_page(x, id, page).await,
        (Action::Map(id, floor, style, audience), _) => {
            // A button that names no floor is on some other kind of message, which should stay.
            let delivery = if floor.is_some() { x.in_place() } else { Delivery::Private };
            dungeons::map(x, x.caller.access(&Which::Id(id)).await?, floor, style, audience, delivery).await
        }
        (Action::Another(id), _) => dungeons::try_another(x, id).await,
        (Action::Wander(id), _) => dungeons::wander(x, Which::Id(id)).await,
        (Action::Recall, Some(dungeon)) => dungeons::recall(x, Which::Typed(dungeon), None).await,
        (Action::Delete(id), _) => dungeons::delete(x, id).await,
        (Action::Reveal(id, room, part), _) | (Action::Parts(id, room), part @ Some(_)) => {
            reveals::reveal(x, id, room.into(), part).await
        }
        (Action::Export(id), None) => files::offer(x, id).await,
        (Action::Export(id), Some(format)) => {
            files::export(x, Which::Id(id), format.parse().map_err(|_| unknown())?, files::Choices::default()).await
        }
        (Action::Campaign(id, page), _) => campaigns::show(x, Some(id), page, x.in_place()).await,
        (Action::DeleteCampaign(id), _) => campaigns::delete(x, id).await,
        (Action::Invitation(id, accept), _) => campaigns::answer_invitation(x, id, accept).await,
        (Action::Forget(user), _) => campaigns::forget(x, user).await,
        (Action::Cancel, _) => x.send(x.in_place(), Reply::notice("Cancelled. Nothing was changed.")).await,
        (Action::Rooms(_) | Action::Parts(..) | Action::Recall | Action::Save(..), _) => Err(unknown()),
    }
}
