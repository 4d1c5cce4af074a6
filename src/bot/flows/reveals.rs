//! Posting for the players, and taking it back.

use serenity::all::{ButtonStyle, CreateButton};

use crate::bot::action::Action;
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, MISSING_PERMISSION, Outcome};
use crate::bot::lanes::{Job, Ticket};
use crate::bot::replies::{self, Reply, Viewing};
use crate::bot::responder::{self, Delivery};
use crate::output::render::Style;
use crate::play::{
    DungeonId, DungeonQuery, ExpectedPost, Hidden, Listing, Post, Revealed, RoomQuery, Showing,
    Subject,
};

/// A typed reveal could be meant for either of two dungeons, and a wrong guess cannot be unseen.
pub async fn typed(exchange: &Exchange, room: RoomQuery, part: Option<String>) -> Outcome {
    let part = part.as_deref();
    let (question, candidates) = match exchange.caller.showing().await? {
        Showing::Same(open) if room.is_all() => (
            "Show the players every room, trap and secret door of this dungeon?".to_owned(),
            vec![open],
        ),
        Showing::Same(open) => return reveal(exchange, open.id, &room, part).await,
        Showing::Changes {
            open,
            table_name,
            own_table,
        } => (
            format!(
                "This channel has been playing {table_name}, but your open dungeon is {}. Which do you mean?",
                open.name
            ),
            own_table
                .map(|table| *table)
                .into_iter()
                .chain([open])
                .collect(),
        ),
    };
    let mut offers = Vec::new();
    for listing in &candidates {
        offers.push(offer(exchange, listing, &room, part).await);
    }
    if offers.iter().all(Result::is_err) {
        return offers.swap_remove(0).map(drop);
    }
    let buttons = offers
        .into_iter()
        .flatten()
        .chain([Action::Cancel.button("Cancel")]);
    exchange
        .tell(
            Reply::notice(&question)
                .about(&candidates[candidates.len() - 1])
                .buttons(buttons),
        )
        .await
}

async fn offer(
    exchange: &Exchange,
    listing: &Listing,
    room: &RoomQuery,
    part: Option<&str>,
) -> Result<CreateButton, Failure> {
    if room.is_all() {
        return Ok(Action::RevealAll(listing.id)
            .button(&format!("Reveal all of {}", listing.name))
            .style(ButtonStyle::Danger));
    }
    let (_, number, part) = exchange
        .caller
        .open_part(&DungeonQuery::Id(listing.id), room, part)
        .await?;
    let action = Action::Reveal(listing.id, number, part.map(|part| part.token));
    Ok(action
        .button(&format!("Room {number} of {}", listing.name))
        .style(ButtonStyle::Primary))
}

pub async fn reveal(
    exchange: &Exchange,
    id: DungeonId,
    room: &RoomQuery,
    part: Option<&str>,
) -> Outcome {
    post(
        exchange,
        exchange.caller.reveal(id, room, part).await?,
        None,
        Style::default(),
    )
    .await
}

pub async fn reveal_all(exchange: &Exchange, id: DungeonId) -> Outcome {
    let ticket = queue_to_read(exchange, id).await?;
    let revealed = exchange.caller.reveal_all(id).await?;
    drop(ticket);
    post(exchange, revealed, Some(1), Style::default()).await
}

/// Posts the map explored so far, or reveals the entrance if there is none.
pub async fn progress(
    exchange: &Exchange,
    id: DungeonId,
    floor: Option<u8>,
    style: Style,
) -> Outcome {
    let ticket = queue_to_read(exchange, id).await?;
    let revealed = exchange.caller.show_progress(id, floor).await?;
    drop(ticket);
    post(exchange, revealed, floor, style).await
}

/// Only so many whole dungeons are held in memory at once.
async fn queue_to_read(exchange: &Exchange, id: DungeonId) -> Result<Ticket<'_>, Failure> {
    exchange
        .queue(Job::Map(
            exchange.caller.as_gm(&DungeonQuery::Id(id)).await?.rooms,
        ))
        .await
}

/// `floor` and `style` are for a post that is about no one room.
async fn post(exchange: &Exchange, revealed: Revealed, floor: Option<u8>, style: Style) -> Outcome {
    let expected = revealed.expected;
    let posted = draw_and_post(exchange, revealed, floor, style).await;
    let Some(expected) = expected else {
        return posted.map(drop);
    };
    let fate = match account_for(exchange, expected, posted).await {
        Ok(Some(_)) => return Ok(()),
        Err(Failure::TakenBack) => return Err(Failure::TakenBack),
        Ok(None) => "That did not reach the channel".to_owned(),
        Err(failure) => {
            failure.log();
            let cause = if failure.lacks_permission() {
                format!("{MISSING_PERMISSION} ")
            } else {
                String::new()
            };
            format!(
                "{cause}That {} the channel",
                if failure.may_have_arrived() {
                    "may not have reached"
                } else {
                    "did not reach"
                }
            )
        }
    };
    Err(Failure::refusal(format!(
        "{fate}, but it counts as revealed, so players can open it with /room. Reveal it again, or take it back with \
         /unreveal."
    )))
}

async fn draw_and_post(
    exchange: &Exchange,
    revealed: Revealed,
    floor: Option<u8>,
    style: Style,
) -> Result<Option<Post>, Failure> {
    exchange.begin(Delivery::Public).await?;
    let ticket = exchange.queue(Job::Map(revealed.rooms)).await?;
    let (view, context) = (
        exchange.caller.players_view(revealed.id, None).await?,
        exchange.context(),
    );
    let reply = ticket.run(move || match revealed.subject {
        Some(Subject::Room(room)) => replies::reveal(&context, revealed.id, &view, room),
        Some(Subject::Part(room, _)) => replies::part(&context, &revealed, &view, room),
        _ => replies::map(
            &context,
            &Viewing::for_players(revealed.id, &view),
            floor,
            style,
        ),
    });
    exchange.post(Delivery::Public, reply.await?).await
}

/// Records what became of a post that was expected, and deletes it if it was unrevealed on its way.
pub(super) async fn account_for(
    exchange: &Exchange,
    expected: ExpectedPost,
    posted: Result<Option<Post>, Failure>,
) -> Result<Option<Post>, Failure> {
    let post = match &posted {
        // It stays expected, so that /unreveal warns of it.
        Err(failure) if failure.may_have_arrived() => return posted,
        Ok(post) => post.as_ref(),
        Err(_) => None,
    };
    if exchange.caller.settle_post(expected, post).await? {
        return posted;
    }
    // Whoever took it back has been told to look out for it, should this fail.
    if let Some(post) = post {
        responder::delete(&exchange.app, post).await;
    }
    Err(Failure::TakenBack)
}

pub async fn take_back(exchange: &Exchange, room: RoomQuery, part: Option<String>) -> Outcome {
    if !room.is_all() {
        return delete_posts(
            exchange,
            exchange.caller.unreveal(&room, part.as_deref()).await?,
        )
        .await;
    }
    let listing = exchange.caller.as_gm(&DungeonQuery::Usual).await?;
    let question = "Hide all that this run has seen, and delete its posts? To keep it and start again beside it, use \
                    /recall fresh:true.";
    let buttons = Action::HideAll(listing.id).confirmation("Hide everything");
    exchange
        .tell(Reply::notice(question).about(&listing).buttons(buttons))
        .await
}

pub async fn take_all_back(exchange: &Exchange, id: DungeonId) -> Outcome {
    delete_posts(exchange, exchange.caller.unreveal_all(id).await?).await
}

async fn delete_posts(
    exchange: &Exchange,
    Hidden {
        listing,
        what,
        posts,
    }: Hidden,
) -> Outcome {
    let (on_their_way, posts): (Vec<Post>, Vec<Post>) =
        posts.into_iter().partition(Post::is_only_expected);
    let mut all_gone = true;
    for post in &posts {
        all_gone &= responder::delete(&exchange.app, post).await;
    }
    let fate = match (posts.len(), all_gone) {
        _ if !on_their_way.is_empty() => {
            "A post of it was still on its way, or was never confirmed: if any stays in the channel, delete that by hand."
        }
        (0, _) => "There was no post of it to delete.",
        (1, true) => "Its post has been deleted, though maps posted since then still show it.",
        (1, false) => "Discord would not let the bot delete its post: delete that by hand.",
        (_, true) => {
            "Each post of it has been deleted, though other maps that were posted still show it."
        }
        (_, false) => {
            "Discord would not let the bot delete all its posts: delete the rest by hand."
        }
    };
    let reply =
        Reply::notice(&format!("{what} is hidden from the players again. {fate}")).about(&listing);
    exchange.send(exchange.in_place(), reply).await
}
