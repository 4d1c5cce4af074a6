//! The evening between fights: dice, marks, waiting, wanderers and recaps.

use super::rooms;
use crate::bot::action::{Action, Record};
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Outcome};
use crate::bot::lanes::Job;
use crate::bot::replies::{self, Reply};
use crate::bot::responder::Delivery;
use crate::model::dungeon::RoomNumber;
use crate::model::roll::{Expression, fair_die};
use crate::model::run::{Mark, Meeting, Pause};
use crate::output::key::{self, Line};
use crate::play::{Access, DungeonId, DungeonQuery, Extent, RoomQuery, Saved};

pub async fn roll(exchange: &Exchange, dice: String) -> Outcome {
    let rolled = dice
        .parse::<Expression>()
        .map_err(Failure::refusal)?
        .roll(&mut fair_die);
    exchange
        .send(Delivery::Public, replies::roll(&dice, &rolled))
        .await
}

pub async fn mark(exchange: &Exchange, room: RoomQuery, mark: Mark) -> Outcome {
    let (listing, number) = exchange
        .caller
        .mark(&DungeonQuery::Usual, &room, mark)
        .await?;
    let open = Action::Room(listing.id, number).button(&format!("Open room {number}"));
    let words = format!(
        "Room {number} is marked: {}.",
        mark.to_string().replace('-', " ")
    );
    exchange
        .tell(Reply::notice(&words).about(&listing).buttons([open]))
        .await
}

/// The card is drawn again, to show it.
pub async fn record(
    exchange: &Exchange,
    id: DungeonId,
    room: RoomNumber,
    record: Record,
) -> Outcome {
    let (caller, which) = (&exchange.caller, DungeonQuery::Id(id));
    let (listing, sequel) = match record {
        Record::Mark(mark) => (caller.mark(&which, &room.into(), mark).await?.0, None),
        Record::Tally(thing, is_spent) => (caller.tally(id, room, thing, is_spent).await?, None),
        Record::Wait(pause, seen_at) => {
            let before = caller.wait(&which, pause, Some(seen_at)).await?;
            (
                before.listing.clone(),
                Some(after_waiting(exchange, &before, pause)),
            )
        }
    };
    rooms::card(
        exchange,
        Access::Gm(listing),
        room,
        0,
        exchange.in_place(),
        |reply| reply,
    )
    .await?;
    match sequel {
        Some(reply) => exchange.tell(reply).await,
        None => Ok(()),
    }
}

pub async fn wait(exchange: &Exchange, pause: Pause) -> Outcome {
    let before = exchange
        .caller
        .wait(&DungeonQuery::Usual, pause, None)
        .await?;
    exchange.tell(after_waiting(exchange, &before, pause)).await
}

fn after_waiting(exchange: &Exchange, before: &Saved, pause: Pause) -> Reply {
    let (minutes, odds) = (before.run.minutes, pause.odds_of_wanderers());
    let mut lines = key::time_passing(&before.dungeon, minutes, minutes + pause.minutes());
    let meeting = Meeting::roll(before.dungeon.wandering.len(), &mut fair_die)
        .filter(|_| fair_die(6) <= odds);
    lines.push(Line::of(format!(
        "{} ({odds} in 6).",
        if meeting.is_some() {
            "Someone comes"
        } else {
            "Nobody comes"
        }
    )));
    replies::wanderers(&exchange.caller.content, before, &lines, meeting)
}

pub async fn wander(exchange: &Exchange, which: DungeonQuery) -> Outcome {
    let saved = exchange.caller.open_as_gm(&which, Extent::Head).await?;
    let meeting = Meeting::roll(saved.dungeon.wandering.len(), &mut fair_die);
    let meeting = meeting.ok_or_else(|| {
        Failure::refusal("This dungeon was imported without a wandering-monster table.")
    })?;
    exchange
        .tell(replies::wanderers(
            &exchange.caller.content,
            &saved,
            &[],
            Some(meeting),
        ))
        .await
}

/// What is posted is always the players' version.
pub async fn recap(
    exchange: &Exchange,
    which: DungeonQuery,
    post: bool,
    page: Option<usize>,
) -> Outcome {
    let access = exchange.caller.access(&which).await?;
    let _ticket = exchange.queue(Job::Map(access.rooms())).await?;
    let recap = exchange.caller.recap(&access, post).await?;
    let delivery = match page {
        _ if post => Delivery::Public,
        Some(_) => exchange.in_place(),
        None => Delivery::Private,
    };
    exchange
        .send(
            delivery,
            replies::recap(access.id(), &recap, page.unwrap_or(0)),
        )
        .await
}
