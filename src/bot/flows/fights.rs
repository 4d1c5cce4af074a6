//! A fight's commands and buttons. The GM is answered with the tracker, and everyone sees the
//! board.

use super::reveals::{self, MapLook};
use super::{boards, edits};
use crate::bot::action::FightAction;
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Obstacle, Outcome};
use crate::bot::fight_action::Focus;
use crate::bot::fight_messages::OpenTracker;
use crate::bot::replies::{self, Answers, Reply};
use crate::bot::responder::{self, Delivery};
use crate::model::dungeon::RoomNumber;
use crate::play::{
    Board, DungeonQuery, FightId, FightQuery, FightUpdate, Moved, Refusal, RoomQuery, Tracker,
};

/// Starts a fight or brings one back: it posts the board, and gives the GM the tracker.
pub async fn begin(
    exchange: &Exchange,
    which: DungeonQuery,
    room: Option<RoomQuery>,
    wanderers: Option<u8>,
) -> Outcome {
    let begun = exchange.caller.begin_fight(&which, room, wanderers).await?;
    if begun.board.is_moving_here {
        boards::post(exchange, &begun.board, None).await?;
    }
    if let Some(tracker) = &begun.tracker {
        send_tracker(exchange, Delivery::Private, tracker, &Focus::default()).await?;
    }
    if !begun.board.is_moving_here {
        boards::update(exchange, &begun.board).await?;
    }
    Ok(())
}

/// Answers `/hp`.
pub async fn change_hp(exchange: &Exchange, tokens: String, change: String) -> Outcome {
    let caller = &exchange.caller;
    let changed = caller.change_hp(FightQuery::Here, &tokens, &change).await?;
    exchange.tell(replies::hit_points(&changed)).await?;
    match &changed.update {
        Some(update) => show_elsewhere(exchange, update).await,
        None => Ok(()),
    }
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
            exchange.tell(Reply::notice("Moved.")).await?;
            show_elsewhere(exchange, &update).await
        }
    }
}

/// Shows on this table's fight, if it has one, a change that was just made to its dungeon or its
/// party. That change has been answered, so a failure here is only logged.
pub async fn catch_up(exchange: &Exchange) {
    let shown = match exchange.caller.catch_up_fight().await {
        Ok(Some(update)) => show_elsewhere(exchange, &update).await,
        Ok(None) => Ok(()),
        Err(error) => Err(error.into()),
    };
    if let Err(failure) = shown {
        failure.log();
    }
}

/// Answers one of a fight's forms.
pub async fn submitted(
    exchange: &Exchange,
    id: FightId,
    action: FightAction,
    form: &Answers,
) -> Outcome {
    let caller = &exchange.caller;
    let query = FightQuery::Id(id);
    match action {
        FightAction::Join => join(exchange, id, form).await,
        FightAction::HpForm(token) => {
            let changed = caller.change_hp(query, &token, &form.figure()).await?;
            let update = changed.update.ok_or(Obstacle::UnknownControl)?;
            show(exchange, &update, &Focus::on(&token)).await
        }
        FightAction::InitiativeForm(token) => {
            let update = caller.set_initiative(query, &token, &form.figure()).await?;
            show(exchange, &update, &Focus::on(&token)).await
        }
        _ => Err(Obstacle::UnknownControl.into()),
    }
}

/// Adds the character from the form that "Join" opened. The board shows that, so nothing is said
/// under it.
async fn join(exchange: &Exchange, id: FightId, form: &Answers) -> Outcome {
    acknowledge_on_board(exchange).await?;
    let [name, initiative] = form.character();
    let caller = &exchange.caller;
    let update = caller
        .join_fight(FightQuery::Id(id), &name, &initiative)
        .await?;
    show(exchange, &update, &Focus::default()).await
}

/// Answers a button or menu on a board or a tracker. `version` is the number in its id. If its
/// message is of no more use, as when the fight is over, the refusal takes that message's place.
pub async fn pressed(
    exchange: &Exchange,
    id: FightId,
    version: u32,
    mut action: FightAction,
    mut value: Option<String>,
) -> Outcome {
    let query = match exchange.source {
        Some(source) if !source.is_private => FightQuery::OnBoard {
            id,
            message: source.id,
        },
        _ => FightQuery::Id(id),
    };
    if matches!(action, FightAction::Menu | FightAction::SecondMenu) {
        let chosen = value
            .take()
            .and_then(|value| serde_json::from_str(&value).ok());
        action = chosen.ok_or(Obstacle::UnknownControl)?;
    }
    let control = Control {
        id,
        version,
        query,
        value,
    };
    let Err(failure) = act(exchange, control, action).await else {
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

/// A control of a fight that has been used.
struct Control {
    id: FightId,
    /// The number in its id.
    version: u32,
    query: FightQuery,
    /// What was picked, if it is a menu of tokens.
    value: Option<String>,
}

/// Makes the call that a fight's button or menu stands for, and shows the outcome.
async fn act(exchange: &Exchange, control: Control, action: FightAction) -> Outcome {
    let caller = &exchange.caller;
    let Control { id, query, .. } = control;
    let mut focus = action.focus();
    match action {
        FightAction::Join => {
            let name = caller.last_character_name(query).await?.unwrap_or_default();
            exchange.open_form(replies::join_form(id, &name)).await
        }
        FightAction::HpForm(token) => exchange.open_form(replies::hp_form(id, &token)).await,
        FightAction::InitiativeForm(token) => {
            exchange
                .open_form(replies::initiative_form(id, &token))
                .await
        }
        FightAction::Next => {
            acknowledge_on_board(exchange).await?;
            let update = caller.next_turn(query, Some(control.version)).await?;
            show(exchange, &update, &focus).await
        }
        FightAction::Track | FightAction::Show(..) | FightAction::Pick(_) => {
            if let FightAction::Pick(creature) = action {
                focus.creature = Some(creature);
                focus.picked = control.value;
            }
            let tracker = caller.tracker(query).await?;
            send_tracker(exchange, exchange.in_place(), &tracker, &focus).await
        }
        FightAction::Mention => {
            let words = if caller.toggle_turn_mention(query).await? {
                "You will be mentioned when your turn comes at this table. Press again to stop."
            } else {
                "You will not be mentioned when your turn comes."
            };
            exchange.tell(Reply::notice(words)).await
        }
        FightAction::Avrae => {
            let tracker = caller.tracker(query).await?;
            let reply = replies::avrae(&tracker.battle()?);
            exchange.tell(reply).await
        }
        FightAction::End | FightAction::Flee => {
            let ended = if action == FightAction::Flee {
                caller.flee_fight(query).await?
            } else {
                caller.end_fight(query).await?
            };
            exchange.app.fights.trackers.take(id);
            exchange.replace(replies::aftermath(&ended)).await?;
            boards::update(exchange, &ended.board).await
        }
        _ => {
            let command = action.command(control.value.as_deref());
            let command = command.ok_or(Obstacle::UnknownControl)?;
            let update = caller.perform(query, command).await?;
            show(exchange, &update, &focus).await
        }
    }
}

/// Shows a change that was made from a board or a tracker, on both. As a round begins, or under the
/// post of a room that was revealed, the board is posted afresh at the foot of its channel. A tracker
/// that was pressed follows it down.
async fn show(exchange: &Exchange, update: &FightUpdate, focus: &Focus) -> Outcome {
    let board = &update.board;
    let is_from_tracker = exchange.source.is_some_and(|source| source.is_private);
    let tracker = update.tracker.as_ref().filter(|_| is_from_tracker);
    let is_at_table = exchange.caller.channel.id() == board.channel();
    let mention = update.mention.as_ref().filter(|_| is_at_table);

    if (update.is_new_round || update.revealed_room.is_some()) && is_at_table {
        if tracker.is_some() {
            exchange
                .replace(Reply::notice("The tracker has moved down."))
                .await?;
        }
        let described = match update.revealed_room {
            Some(room) => Box::pin(describe_room(exchange, board, room)).await,
            None => Ok(()),
        };
        let posted = boards::post(exchange, board, mention).await;
        match tracker {
            Some(tracker) => send_tracker(exchange, Delivery::Private, tracker, focus).await?,
            None => refresh_tracker(exchange, board.fight()).await,
        }
        return described.and(posted);
    }
    if let Some(tracker) = tracker {
        send_tracker(exchange, Delivery::Update, tracker, focus).await?;
        boards::update(exchange, board).await?;
    } else {
        show_elsewhere(exchange, update).await?;
    }
    if let Some(old_board) = &update.untrue_story {
        boards::retract_story(exchange, old_board).await;
    }
    if let Some(mention) = mention {
        let reply = replies::mentioning(Reply::default(), mention);
        exchange.send(Delivery::Public, reply).await?;
    }
    Ok(())
}

/// Posts the read-aloud text and the picture of a room that a fight has revealed.
async fn describe_room(exchange: &Exchange, board: &Board, room: RoomNumber) -> Outcome {
    let reveal = exchange.caller.describe_revealed(board, room).await?;
    reveals::post(exchange, reveal, MapLook::default()).await
}

/// Shows a change that was not made from the tracker: on the board, and on the GM's last tracker.
async fn show_elsewhere(exchange: &Exchange, update: &FightUpdate) -> Outcome {
    let on_board = Box::pin(boards::update(exchange, &update.board));
    let on_tracker = Box::pin(refresh_tracker(exchange, update.board.fight()));
    let (shown, ()) = tokio::join!(on_board, on_tracker);
    shown
}

fn draw_tracker(tracker: &Tracker, focus: &Focus) -> Result<Reply, Failure> {
    let row = &tracker.row;
    Ok(replies::tracker(
        &tracker.battle()?,
        row.id,
        row.version,
        focus,
    ))
}

/// Sends the GM the tracker, and remembers it so that others' changes can reach it.
async fn send_tracker(
    exchange: &Exchange,
    delivery: Delivery,
    tracker: &Tracker,
    focus: &Focus,
) -> Outcome {
    let reply = draw_tracker(tracker, focus)?;
    let open = OpenTracker {
        message: exchange.send_editable(delivery, reply).await?,
        gm: exchange.caller.clone(),
    };
    exchange.app.fights.trackers.remember(tracker.row.id, open);
    Ok(())
}

/// Brings the GM's last tracker up to date, if it can still be reached. It is read afresh with the
/// GM's own right, so nothing of it passes through the player whose change it shows.
async fn refresh_tracker(exchange: &Exchange, id: FightId) {
    let fights = &exchange.app.fights;
    let _lock = fights.tracker_locks.lock(id).await;
    let Some(open) = fights.trackers.read(id, OpenTracker::clone) else {
        return;
    };
    let Ok(tracker) = open.gm.tracker(FightQuery::Id(id)).await else {
        return;
    };
    let Ok(reply) = draw_tracker(&tracker, &Focus::default()) else {
        return;
    };
    if !responder::edit_own(&exchange.app, &open.message, reply).await {
        fights.trackers.take(id);
    }
}

/// Acknowledges a press on a public board at once, so that the board can still be changed through
/// it however long the change has to wait.
async fn acknowledge_on_board(exchange: &Exchange) -> Outcome {
    match exchange.source {
        Some(source) if !source.is_private => exchange.begin(Delivery::Update).await,
        _ => Ok(()),
    }
}
