//! `/campaign` and `/forget-me`.

use serenity::all::{ButtonStyle, User};

use crate::bot::action::Action;
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Outcome};
use crate::bot::replies::{self, Reply, escape};
use crate::bot::responder::Delivery;
use crate::play::{Campaign, CampaignId, InvitationId, UserId};
use crate::util::text;

async fn report(exchange: &Exchange, words: &str, campaign: &Campaign) -> Outcome {
    exchange
        .tell(replies::campaign_notice(words, campaign))
        .await
}

pub async fn create(exchange: &Exchange, name: String) -> Outcome {
    let campaign = exchange.caller.create_campaign(&name).await?;
    let next = "/campaign party sets its party, and /dungeon makes its first dungeon.";
    report(
        exchange,
        &format!("{} is now your open campaign. {next}", campaign.name),
        &campaign,
    )
    .await
}

pub async fn switch(exchange: &Exchange, name: String) -> Outcome {
    let (campaign, open) = exchange.caller.use_campaign(&name).await?;
    let dungeon = open.map_or("It has no dungeons yet.".into(), |listing| {
        format!("Its open dungeon is {}.", listing.name)
    });
    report(
        exchange,
        &format!(
            "{} is now your open campaign here. {dungeon}",
            campaign.name
        ),
        &campaign,
    )
    .await
}

pub async fn list(exchange: &Exchange) -> Outcome {
    let (campaigns, open) = exchange.caller.campaigns().await?;
    if campaigns.is_empty() {
        return Err(Failure::refusal(
            "You have no campaigns yet. /dungeon or /campaign create makes one.",
        ));
    }
    exchange
        .tell(replies::campaign_list(
            &campaigns,
            open,
            exchange.caller.user,
        ))
        .await
}

pub async fn show(
    exchange: &Exchange,
    id: Option<CampaignId>,
    page: u32,
    delivery: Delivery,
) -> Outcome {
    exchange
        .send(
            delivery,
            replies::campaign_page(&exchange.caller.campaign_page(id, page).await?),
        )
        .await
}

pub async fn rename(exchange: &Exchange, name: String) -> Outcome {
    let campaign = exchange.caller.rename_campaign(&name).await?;
    report(
        exchange,
        &format!("The campaign is now called {}.", campaign.name),
        &campaign,
    )
    .await
}

pub async fn set_party(exchange: &Exchange, level: Option<i64>, size: Option<i64>) -> Outcome {
    let campaign = exchange.caller.set_party(level, size).await?;
    report(
        exchange,
        "New dungeons in this campaign are made for the party below. Saved ones stay as they are.",
        &campaign,
    )
    .await
}

/// The invitation is public, since the invited user must be able to press its button.
pub async fn invite(exchange: &Exchange, user: User) -> Outcome {
    if user.bot {
        return Err(Failure::refusal("A bot cannot be a GM."));
    }
    let (campaign, invitation) = exchange.caller.invite(UserId(user.id.into())).await?;
    let content = format!(
        "<@{}>: <@{}> invites you to be a co-GM of **{}**. Its GMs see and change all its dungeons, secrets included.",
        user.id,
        exchange.caller.user.0,
        escape(&campaign.name)
    );
    let buttons = [
        Action::Invitation(invitation, true)
            .button("Accept")
            .style(ButtonStyle::Success),
        Action::Invitation(invitation, false).button("Decline"),
    ];
    exchange
        .send(Delivery::Public, Reply::markdown(content).buttons(buttons))
        .await
}

pub async fn answer_invitation(
    exchange: &Exchange,
    invitation: InvitationId,
    accept: bool,
) -> Outcome {
    let Some(campaign) = exchange
        .caller
        .answer_invitation(invitation, accept)
        .await?
    else {
        return exchange
            .tell(Reply::notice("You have declined the invitation."))
            .await;
    };
    let next = if exchange.caller.campaigns().await?.1 == Some(campaign.id) {
        "It is your open campaign, so dungeons that you make go into it and its other GMs see them. /campaign create \
         starts one of your own."
    } else {
        "Your own campaign is still the open one: switch with /campaign use before you reveal or change anything in \
         this one."
    };
    let leaving = "To leave, name yourself in /campaign remove-gm while it is open.";
    report(
        exchange,
        &format!("You are now a co-GM of {}. {next} {leaving}", campaign.name),
        &campaign,
    )
    .await
}

pub async fn remove_gm(exchange: &Exchange, user: UserId) -> Outcome {
    let campaign = exchange.caller.remove_gm(user).await?;
    let who = if user == exchange.caller.user {
        "You"
    } else {
        "They"
    };
    report(
        exchange,
        &format!("{who} are no longer a GM of {}.", campaign.name),
        &campaign,
    )
    .await
}

pub async fn confirm_delete(exchange: &Exchange, name: String) -> Outcome {
    let (campaign, dungeons) = exchange.caller.deletable_campaign(&name).await?;
    let question = format!(
        "Delete {} and its {}? This cannot be undone.",
        campaign.name,
        text::counted(dungeons as usize, "dungeon")
    );
    exchange
        .tell(
            replies::campaign_notice(&question, &campaign)
                .buttons(Action::DeleteCampaign(campaign.id).confirmation("Delete")),
        )
        .await
}

pub async fn delete(exchange: &Exchange, id: CampaignId) -> Outcome {
    let campaign = exchange.caller.delete_campaign(id).await?;
    exchange
        .send(
            exchange.in_place(),
            Reply::notice(&format!("{} has been deleted.", campaign.name)),
        )
        .await
}

pub async fn confirm_forget(exchange: &Exchange) -> Outcome {
    let question = "Erase all that is stored about you? Your campaigns and their dungeons are deleted, for their \
                    co-GMs too, and you leave everyone else's. This cannot be undone.";
    exchange
        .tell(
            Reply::notice(question)
                .buttons(Action::Forget(exchange.caller.user).confirmation("Erase everything")),
        )
        .await
}

pub async fn forget(exchange: &Exchange, whom: UserId) -> Outcome {
    exchange.caller.forget(whom).await?;
    exchange
        .send(
            exchange.in_place(),
            Reply::notice("Everything that was stored about you has been erased."),
        )
        .await
}
