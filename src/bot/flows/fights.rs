//! A fight: one public message that is edited in place, and the GM's private tracker.

use super::{edits, reveals};
use crate::bot::action::{Action, FightAction};
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Outcome};
use crate::bot::lanes::Job;
use crate::bot::replies::{self, Reply, Stage};
use crate::bot::responder::{self, Delivery};
use crate::fight::{AttackRoll, BadMove, Fight};
use crate::model::roll::fair_die;
use crate::play::{Alteration, DungeonQuery, FightAccess, FightId, FightRow, PlayError, RoomQuery};
use crate::util::text;

pub async fn begin(
    exchange: &Exchange,
    which: DungeonQuery,
    room: Option<RoomQuery>,
    wanderers: Option<u8>,
) -> Outcome {
    let mut fight_access = exchange.caller.begin_fight(&which, room, wanderers).await?;
    exchange.begin(Delivery::Public).await?;
    {
        let _turn = exchange.app.fight_posts.take(fight_access.row.id).await;
        fight_access.row = FightRow {
            channel: exchange.caller.channel.id(),
            ..exchange.caller.latest(fight_access.row).await?.0
        };
        post_anew(exchange, &fight_access.row, Stage::On).await?;
    }
    track(exchange, &fight_access, None, Delivery::Private).await
}

async fn draw(exchange: &Exchange, row: &FightRow, stage: Stage) -> Result<Reply, Failure> {
    let ticket = exchange.queue(Job::Closeup).await?;
    let (fight_view, context, id, version) = (
        exchange.caller.fight_view(row).await?,
        exchange.context(),
        row.id,
        row.version,
    );
    Ok(ticket
        .run(move || {
            replies::fight_view(&context, &fight_view, stage, |step| {
                Action::InFight(id, version, step)
            })
        })
        .await)
}

async fn post_anew(exchange: &Exchange, row: &FightRow, stage: Stage) -> Outcome {
    let expected = exchange.caller.expect_fight_post(row).await?;
    let posted = async {
        exchange
            .post(Delivery::Public, draw(exchange, row, stage).await?)
            .await
    };
    if let Some(post) = reveals::account_for(exchange, expected, posted.await).await? {
        exchange.caller.record_fight_post(row, &post).await?;
    }
    Ok(())
}

/// Brings the public message up to date: through its own button if that was pressed, else by editing it, else anew.
async fn publish(exchange: &Exchange, row: &FightRow, stage: Stage) -> Outcome {
    let _turn = exchange.app.fight_posts.take(row.id).await;
    let (row, post) = exchange.caller.latest(row.clone()).await?;
    if is_on_post(exchange, &row) {
        return exchange
            .send(Delivery::Update, draw(exchange, &row, stage).await?)
            .await;
    }
    let is_edited = match post {
        Some(post) => {
            responder::edit(&exchange.app, &post, draw(exchange, &row, stage).await?).await
        }
        None => false,
    };
    match (is_edited, exchange.caller.channel.id() == row.channel) {
        (true, _) => Ok(()),
        (false, true) => post_anew(exchange, &row, stage).await,
        (false, false) => Err(Failure::refusal(
            "That counted, but the fight's message could not be changed from here. Use /fight at the table.",
        )),
    }
}

fn is_on_post(exchange: &Exchange, row: &FightRow) -> bool {
    exchange.source.is_some() && exchange.source == row.message
}

async fn track(
    exchange: &Exchange,
    fight_access: &FightAccess,
    token: Option<&str>,
    delivery: Delivery,
) -> Outcome {
    let (listing, dungeon) = (
        fight_access.as_gm()?,
        exchange.caller.ground(&fight_access.row, false).await?,
    );
    exchange
        .send(
            delivery,
            replies::tracker(
                &exchange.caller.content,
                listing,
                &dungeon,
                &fight_access.row,
                token,
            ),
        )
        .await
}

/// Answers whoever made a change, unless they are looking at the public message, and then shows everyone.
async fn report(
    exchange: &Exchange,
    fight_access: &FightAccess,
    token: Option<&str>,
    to_player: &str,
) -> Outcome {
    match fight_access.listing {
        _ if is_on_post(exchange, &fight_access.row) => {}
        Some(_) => track(exchange, fight_access, token, exchange.in_place()).await?,
        None => exchange.tell(Reply::notice(to_player)).await?,
    }
    publish(exchange, &fight_access.row, Stage::On).await
}

pub async fn change_hp(exchange: &Exchange, tokens: String, change: String) -> Outcome {
    let mut fight_access = exchange.caller.fight(None).await?;
    fight_access.as_gm()?;
    exchange
        .caller
        .change_fight(&mut fight_access, None, |fight| {
            fight.change_hp(&tokens, &change)
        })
        .await?;
    report(exchange, &fight_access, None, "").await
}

/// In a room that has no fight, it moves something for good.
pub async fn move_token(
    exchange: &Exchange,
    token: String,
    to: String,
    room: Option<RoomQuery>,
) -> Outcome {
    let fight = exchange.caller.fight(None).await;
    if let Some(room) = room {
        let number = exchange
            .caller
            .pick_room(&exchange.caller.access(&DungeonQuery::Usual).await?, &room)
            .await?;
        if !fight
            .as_ref()
            .is_ok_and(|fight| fight.row.fight.room == number)
        {
            return edits::alter(
                exchange,
                DungeonQuery::Usual,
                room,
                Alteration::Move { what: token, to },
            )
            .await;
        }
    }
    let mut fight_access = fight?;
    exchange
        .caller
        .move_token(&mut fight_access, &token, &to)
        .await?;
    report(exchange, &fight_access, None, "Moved.").await
}

pub async fn join(exchange: &Exchange, id: FightId, [name, initiative]: [String; 2]) -> Outcome {
    let mut fight_access = exchange.caller.fight(Some(id)).await?;
    acknowledge(exchange, &fight_access.row).await?;
    let fighter = exchange
        .caller
        .join(&mut fight_access, &name, &initiative)
        .await?;
    let words = format!(
        "You act on {}, and your token is {}. Move it with /move what:me to:E4.",
        fighter.initiative, fighter.label
    );
    report(exchange, &fight_access, None, &words).await?;
    if is_on_post(exchange, &fight_access.row) && fight_access.listing.is_none() {
        exchange.tell(Reply::notice(&words)).await
    } else {
        Ok(())
    }
}

/// A press on the public message is answered there, however long its change waits for its turn.
async fn acknowledge(exchange: &Exchange, row: &FightRow) -> Outcome {
    if is_on_post(exchange, row) {
        exchange.begin(Delivery::Update).await
    } else {
        Ok(())
    }
}

pub async fn pressed(
    exchange: &Exchange,
    id: FightId,
    version: u32,
    step: FightAction,
    value: Option<String>,
) -> Outcome {
    let caller = &exchange.caller;
    let is_public = exchange.in_place() != Delivery::Update;
    let mut fight_access = match caller.fight(Some(id)).await {
        Err(PlayError::Refused(why)) if !is_public || caller.has_ended(id).await? => {
            return exchange.send(Delivery::Update, Reply::notice(&why)).await;
        }
        found => found?,
    };
    if is_public
        && fight_access
            .row
            .message
            .is_some_and(|latest| exchange.source < Some(latest))
    {
        return exchange
            .send(
                Delivery::Update,
                Reply::notice("This fight has moved to a later message."),
            )
            .await;
    }
    let button = format!(
        "{}{}",
        Action::InFight(id, version, step.clone()).id(),
        value.as_deref().unwrap_or_default()
    );
    match step {
        FightAction::Join => {
            exchange
                .open_form(replies::join_form(
                    id,
                    &caller.character(&fight_access.row).await?,
                ))
                .await
        }
        FightAction::Next => {
            acknowledge(exchange, &fight_access.row).await?;
            caller.next_turn(&mut fight_access, &button).await?;
            report(exchange, &fight_access, None, "").await
        }
        step => {
            fight_access.as_gm()?;
            pressed_by_gm(exchange, fight_access, step, &button, value).await
        }
    }
}

async fn pressed_by_gm(
    exchange: &Exchange,
    mut fight_access: FightAccess,
    step: FightAction,
    button: &str,
    value: Option<String>,
) -> Outcome {
    let caller = &exchange.caller;
    match step {
        FightAction::Hp(token, change) => {
            caller
                .change_fight(&mut fight_access, Some(button), |fight| {
                    fight.change_hp(&token, &format!("{change:+}"))
                })
                .await?;
            report(exchange, &fight_access, Some(&token), "").await
        }
        FightAction::Condition(token) => {
            let condition = text::choice(&value.unwrap_or_default()).map_err(Failure::refusal)?;
            caller
                .change_fight(&mut fight_access, Some(button), |fight| {
                    fight.toggle(&token, condition)
                })
                .await?;
            report(exchange, &fight_access, Some(&token), "").await
        }
        FightAction::Attack(token, nth) => {
            attack(exchange, fight_access, &token, nth, button).await
        }
        FightAction::Avrae => {
            exchange
                .tell(replies::avrae(
                    &caller.content,
                    &caller.ground(&fight_access.row, false).await?,
                    &fight_access.row.fight,
                ))
                .await
        }
        FightAction::End => {
            caller.end_fight(&mut fight_access).await?;
            exchange
                .send(
                    exchange.in_place(),
                    replies::aftermath(fight_access.as_gm()?, &fight_access.row.fight),
                )
                .await?;
            publish(exchange, &fight_access.row, Stage::Over).await
        }
        FightAction::Join | FightAction::Next | FightAction::Track | FightAction::Pick => {
            track(
                exchange,
                &fight_access,
                value.as_deref(),
                exchange.in_place(),
            )
            .await
        }
    }
}

/// The tracker is drawn again, so that the same attack can be made again.
async fn attack(
    exchange: &Exchange,
    mut fight_access: FightAccess,
    token: &str,
    nth: u8,
    button: &str,
) -> Outcome {
    let caller = &exchange.caller;
    let dungeon = caller.ground(&fight_access.row, false).await?;
    let roll = |fight: &mut Fight| {
        let attacker = fight.find(token)?;
        let block = attacker
            .foe
            .as_ref()
            .and_then(|foe| caller.content.stat_block(&dungeon, &foe.stat_block));
        let attack = block
            .and_then(|block| block.attacks().nth(nth.into()))
            .ok_or_else(|| BadMove("It has no such attack.".into()))?;
        Ok(replies::attack_roll(
            &attacker.label,
            &AttackRoll::roll(&attack, &mut fair_die),
        ))
    };
    let attack_roll = caller
        .change_fight(&mut fight_access, Some(button), roll)
        .await?;
    track(exchange, &fight_access, Some(token), exchange.in_place()).await?;
    match attack_roll {
        Some(attack_roll) => exchange.send(Delivery::Public, attack_roll).await,
        None => Ok(()),
    }
}
