//! A fight: one public message that is edited in place, and the GM's private tracker.

use super::{edits, reveals};
use crate::bot::action::{Action, Step};
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Outcome};
use crate::bot::lanes::Job;
use crate::bot::replies::{self, Reply, Stage};
use crate::bot::responder::{self, Delivery};
use crate::fight::{BadMove, Blow, Fight};
use crate::model::roll::fair_die;
use crate::play::{Alteration, FightId, FightRow, Pick, PlayError, Standpoint, Which};
use crate::util::text;

pub async fn begin(exchange: &Exchange, which: Which, room: Option<Pick>, wanderers: Option<u8>) -> Outcome {
    let mut standpoint = exchange.caller.begin_fight(&which, room, wanderers).await?;
    exchange.begin(Delivery::Public).await?;
    {
        let _turn = exchange.app.fight_posts.take(standpoint.row.id).await;
        standpoint.row =
            FightRow { channel: exchange.caller.channel.id(), ..exchange.caller.latest(standpoint.row).await?.0 };
        post_anew(exchange, &standpoint.row, Stage::On).await?;
    }
    track(exchange, &standpoint, None, Delivery::Private).await
}

async fn draw(exchange: &Exchange, row: &FightRow, stage: Stage) -> Result<Reply, Failure> {
    let ticket = exchange.queue(Job::Closeup).await?;
    let (bout, medium, id, version) = (exchange.caller.bout(row).await?, exchange.medium(), row.id, row.version);
    Ok(ticket.run(move || replies::bout(&medium, &bout, stage, |step| Action::InFight(id, version, step))).await)
}

async fn post_anew(exchange: &Exchange, row: &FightRow, stage: Stage) -> Outcome {
    let expected = exchange.caller.expect_fight_post(row).await?;
    let posted = async { exchange.post(Delivery::Public, draw(exchange, row, stage).await?).await };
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
        return exchange.send(Delivery::Update, draw(exchange, &row, stage).await?).await;
    }
    let is_edited = match post {
        Some(post) => responder::edit(&exchange.app, &post, draw(exchange, &row, stage).await?).await,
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

async fn track(exchange: &Exchange, standpoint: &Standpoint, token: Option<&str>, delivery: Delivery) -> Outcome {
    let (listing, dungeon) = (standpoint.as_gm()?, exchange.caller.ground(&standpoint.row, false).await?);
    exchange.send(delivery, replies::tracker(&exchange.caller.content, listing, &dungeon, &standpoint.row, token)).await
}

/// Answers whoever made a change, unless they are looking at the public message, and then shows everyone.
async fn report(exchange: &Exchange, standpoint: &Standpoint, token: Option<&str>, to_player: &str) -> Outcome {
    match standpoint.listing {
        _ if is_on_post(exchange, &standpoint.row) => {}
        Some(_) => track(exchange, standpoint, token, exchange.in_place()).await?,
        None => exchange.tell(Reply::notice(to_player)).await?,
    }
    publish(exchange, &standpoint.row, Stage::On).await
}

pub async fn change_hp(exchange: &Exchange, tokens: String, change: String) -> Outcome {
    let mut standpoint = exchange.caller.fight(None).await?;
    standpoint.as_gm()?;
    exchange.caller.change_fight(&mut standpoint, None, |fight| fight.change_hp(&tokens, &change)).await?;
    report(exchange, &standpoint, None, "").await
}

/// In a room that has no fight, it moves something for good.
pub async fn move_token(exchange: &Exchange, token: String, to: String, room: Option<Pick>) -> Outcome {
    let fight = exchange.caller.fight(None).await;
    if let Some(room) = room {
        let number = exchange.caller.pick_room(&exchange.caller.access(&Which::Usual).await?, &room).await?;
        if !fight.as_ref().is_ok_and(|fight| fight.row.fight.room == number) {
            return edits::alter(exchange, Which::Usual, room, Alteration::Move { what: token, to }).await;
        }
    }
    let mut standpoint = fight?;
    exchange.caller.move_token(&mut standpoint, &token, &to).await?;
    report(exchange, &standpoint, None, "Moved.").await
}

pub async fn join(exchange: &Exchange, id: FightId, [name, initiative]: [String; 2]) -> Outcome {
    let mut standpoint = exchange.caller.fight(Some(id)).await?;
    acknowledge(exchange, &standpoint.row).await?;
    let fighter = exchange.caller.join(&mut standpoint, &name, &initiative).await?;
    let words = format!(
        "You act on {}, and your token is {}. Move it with /move what:me to:E4.",
        fighter.initiative, fighter.label
    );
    report(exchange, &standpoint, None, &words).await?;
    if is_on_post(exchange, &standpoint.row) && standpoint.listing.is_none() {
        exchange.tell(Reply::notice(&words)).await
    } else {
        Ok(())
    }
}

/// A press on the public message is answered there, however long its change waits for its turn.
async fn acknowledge(exchange: &Exchange, row: &FightRow) -> Outcome {
    if is_on_post(exchange, row) { exchange.begin(Delivery::Update).await } else { Ok(()) }
}

pub async fn pressed(exchange: &Exchange, id: FightId, version: u32, step: Step, value: Option<String>) -> Outcome {
    let caller = &exchange.caller;
    let is_public = exchange.in_place() != Delivery::Update;
    let mut standpoint = match caller.fight(Some(id)).await {
        Err(PlayError::Refused(why)) if !is_public || caller.has_ended(id).await? => {
            return exchange.send(Delivery::Update, Reply::notice(&why)).await;
        }
        found => found?,
    };
    if is_public && standpoint.row.message.is_some_and(|latest| exchange.source < Some(latest)) {
        return exchange.send(Delivery::Update, Reply::notice("This fight has moved to a later message.")).await;
    }
    let button = format!("{}{}", Action::InFight(id, version, step.clone()).id(), value.as_deref().unwrap_or_default());
    match step {
        Step::Join => exchange.open_form(replies::join_form(id, &caller.character(&standpoint.row).await?)).await,
        Step::Next => {
            acknowledge(exchange, &standpoint.row).await?;
            caller.next_turn(&mut standpoint, &button).await?;
            report(exchange, &standpoint, None, "").await
        }
        step => {
            standpoint.as_gm()?;
            pressed_by_gm(exchange, standpoint, step, &button, value).await
        }
    }
}

async fn pressed_by_gm(
    exchange: &Exchange,
    mut standpoint: Standpoint,
    step: Step,
    button: &str,
    value: Option<String>,
) -> Outcome {
    let caller = &exchange.caller;
    match step {
        Step::Hp(token, change) => {
            caller
                .change_fight(&mut standpoint, Some(button), |fight| fight.change_hp(&token, &format!("{change:+}")))
                .await?;
            report(exchange, &standpoint, Some(&token), "").await
        }
        Step::Condition(token) => {
            let condition = text::choice(&value.unwrap_or_default()).map_err(Failure::refusal)?;
            caller.change_fight(&mut standpoint, Some(button), |fight| fight.toggle(&token, condition)).await?;
            report(exchange, &standpoint, Some(&token), "").await
        }
        Step::Attack(token, nth) => attack(exchange, standpoint, &token, nth, button).await,
        Step::Avrae => {
            exchange
                .tell(replies::avrae(
                    &caller.content,
                    &caller.ground(&standpoint.row, false).await?,
                    &standpoint.row.fight,
                ))
                .await
        }
        Step::End => {
            caller.end_fight(&mut standpoint).await?;
            exchange.send(exchange.in_place(), replies::aftermath(standpoint.as_gm()?, &standpoint.row.fight)).await?;
            publish(exchange, &standpoint.row, Stage::Over).await
        }
        Step::Join | Step::Next | Step::Track | Step::Pick => {
            track(exchange, &standpoint, value.as_deref(), exchange.in_place()).await
        }
    }
}

/// The tracker is drawn again, so that the same attack can be made again.
async fn attack(exchange: &Exchange, mut standpoint: Standpoint, token: &str, nth: u8, button: &str) -> Outcome {
    let caller = &exchange.caller;
    let dungeon = caller.ground(&standpoint.row, false).await?;
    let roll = |fight: &mut Fight| {
        let attacker = fight.find(token)?;
        let block = attacker.foe.as_ref().and_then(|foe| caller.content.stat_block(&dungeon, &foe.stat_block));
        let attack = block
            .and_then(|block| block.attacks().nth(nth.into()))
            .ok_or_else(|| BadMove("It has no such attack.".into()))?;
        Ok(replies::blow(&attacker.label, &Blow::roll(&attack, &mut fair_die)))
    };
    let blow = caller.change_fight(&mut standpoint, Some(button), roll).await?;
    track(exchange, &standpoint, Some(token), exchange.in_place()).await?;
    match blow {
        Some(blow) => exchange.send(Delivery::Public, blow).await,
        None => Ok(()),
    }
}
