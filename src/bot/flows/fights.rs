//! A fight's commands and buttons. The GM is answered with the tracker, and everyone sees the
//! board.

use super::{boards, edits};
use crate::bot::action::FightAction;
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Obstacle, Outcome};
use crate::bot::replies::{self, Reply};
use crate::bot::responder::Delivery;
use crate::play::{
    DungeonQuery, FightId, FightQuery, FightUpdate, Moved, Refusal, RoomQuery, Tracker,
};

/// Starts a fight or brings one back: it posts the board, and gives the GM the tracker.
pub async fn begin(
    exchange: &Exchange,
    which: DungeonQuery,
    room: Option<RoomQuery>,
    wanderers: Option<u8>,
) -> Outcome {
    let begun = exchange.caller.begin_fight(&which, room, wanderers).await?;
    boards::post(exchange, &begun.board).await?;
    if let Some(tracker) = &begun.tracker {
        exchange.tell(draw_tracker(exchange, tracker, None)).await?;
    }
    Ok(())
}

/// Answers `/hp`.
pub async fn change_hp(exchange: &Exchange, tokens: String, change: String) -> Outcome {
    let update = exchange
        .caller
        .change_hp(FightQuery::Here, &tokens, &change)
        .await?;
    if let Some(tracker) = &update.tracker {
        let line = replies::hit_points(&tracker.row.fight, &tokens);
        exchange.tell(line).await?;
    }
    boards::update(exchange, &update.board).await
}

/// Answers `/move`.
pub async fn move_to(
    exchange: &Exchange,
    what: String,
    to: String,
    room: Option<RoomQuery>,
) -> Outcome {
    match exchange.caller.move_to(&what, &to, room.as_ref()).await? {
        Moved::ForGood(altered) => edits::show_altered(exchange, *altered).await,
        Moved::Token(update) => {
            if update.tracker.is_none() {
                exchange.tell(Reply::notice("Moved.")).await?;
            }
            show_update(exchange, &update, None).await
        }
    }
}

/// Adds the character from the form that "Join" opened, and tells a player which token is theirs.
pub async fn join(exchange: &Exchange, id: FightId, name: &str, initiative: &str) -> Outcome {
    acknowledge_on_board(exchange).await?;
    let joined = exchange
        .caller
        .join_fight(FightQuery::Id(id), name, initiative)
        .await?;
    let update = joined.update;
    if update.tracker.is_some() {
        return show_update(exchange, &update, None).await;
    }
    let welcome = Reply::notice(&format!(
        "You act on {}, and your token is {}. Move it with /move what:me to:E4.",
        joined.character.initiative, joined.character.label
    ));
    // A board is changed through its own button only by the interaction's first answer.
    if boards::is_source(exchange, update.board.message()) {
        boards::update(exchange, &update.board).await?;
        exchange.tell(welcome).await
    } else {
        exchange.tell(welcome).await?;
        boards::update(exchange, &update.board).await
    }
}

/// Answers a button or menu on a board or a tracker. If its message is of no more use, as when the
/// fight is over, the refusal takes that message's place.
pub async fn pressed(
    exchange: &Exchange,
    id: FightId,
    action: FightAction,
    value: Option<String>,
) -> Outcome {
    let query = match exchange.source {
        Some(source) if !source.is_private => FightQuery::OnBoard {
            id,
            message: source.id,
        },
        _ => FightQuery::Id(id),
    };
    let Err(failure) = act(exchange, id, query, action, value).await else {
        return Ok(());
    };
    let is_message_useless = match failure.refusal() {
        Some(Refusal::FightOver | Refusal::BoardReplaced) => true,
        // A stranger must not wipe out a board that others are playing on.
        Some(Refusal::FightElsewhere) => matches!(query, FightQuery::Id(_)),
        _ => false,
    };
    if !is_message_useless {
        return Err(failure);
    }
    exchange
        .send(Delivery::Update, replies::failure(&failure))
        .await
}

/// Makes the call that a fight's button or menu stands for, and shows the outcome.
async fn act(
    exchange: &Exchange,
    id: FightId,
    query: FightQuery,
    action: FightAction,
    value: Option<String>,
) -> Outcome {
    let caller = &exchange.caller;
    match action {
        FightAction::Join => {
            let name = caller.last_character_name(query).await?.unwrap_or_default();
            exchange.open_form(replies::join_form(id, &name)).await
        }
        FightAction::Next => {
            acknowledge_on_board(exchange).await?;
            let update = caller.next_turn(query).await?;
            show_update(exchange, &update, None).await
        }
        FightAction::Track | FightAction::Pick => {
            let tracker = caller.tracker(query).await?;
            exchange
                .replace(draw_tracker(exchange, &tracker, value.as_deref()))
                .await
        }
        FightAction::Hp(token, change) => {
            let change = format!("{change:+}");
            let update = caller.change_hp(query, &token, &change).await?;
            show_update(exchange, &update, Some(&token)).await
        }
        FightAction::Condition(token) => {
            let condition = value.and_then(|value| value.parse().ok());
            let condition = condition.ok_or(Obstacle::UnknownControl)?;
            let update = caller.toggle_condition(query, &token, condition).await?;
            show_update(exchange, &update, Some(&token)).await
        }
        FightAction::Attack(token, nth) => attack(exchange, query, &token, nth).await,
        FightAction::Avrae => {
            let tracker = caller.tracker(query).await?;
            let reply = replies::avrae(&caller.content, &tracker.dungeon, &tracker.row.fight);
            exchange.tell(reply).await
        }
        FightAction::End => {
            let ended = caller.end_fight(query).await?;
            exchange
                .replace(replies::aftermath(&ended.listing, &ended.fight))
                .await?;
            boards::update(exchange, &ended.board).await
        }
    }
}

/// Rolls an attack in public. The tracker is drawn again, so that its buttons can be used again.
async fn attack(exchange: &Exchange, query: FightQuery, token: &str, nth: u8) -> Outcome {
    let attacked = exchange.caller.attack(query, token, nth).await?;
    exchange
        .replace(draw_tracker(exchange, &attacked.tracker, Some(token)))
        .await?;
    if let Some(roll) = &attacked.roll {
        let reply = replies::attack_roll(&attacked.attacker, roll);
        exchange.send(Delivery::Public, reply).await?;
    }
    Ok(())
}

/// Shows a change: on the tracker if a GM made it from anywhere but the board, and then on the
/// board. `token` is the creature that the tracker should have open.
async fn show_update(exchange: &Exchange, update: &FightUpdate, token: Option<&str>) -> Outcome {
    if let Some(tracker) = &update.tracker
        && !boards::is_source(exchange, update.board.message())
    {
        exchange
            .replace(draw_tracker(exchange, tracker, token))
            .await?;
    }
    boards::update(exchange, &update.board).await
}

/// Returns the tracker's message, with `token` open or else the creature that acts next.
fn draw_tracker(exchange: &Exchange, tracker: &Tracker, token: Option<&str>) -> Reply {
    let Tracker {
        listing,
        dungeon,
        row,
    } = tracker;
    replies::tracker(&exchange.caller.content, listing, dungeon, row, token)
}

/// Acknowledges a press on a public board at once, so that the board can still be changed through
/// it however long the change has to wait.
async fn acknowledge_on_board(exchange: &Exchange) -> Outcome {
    match exchange.source {
        Some(source) if !source.is_private => exchange.begin(Delivery::Update).await,
        _ => Ok(()),
    }
}
