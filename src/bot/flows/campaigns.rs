//! `/campaign` and `/forget-me`.

use serenity::all::{ButtonStyle, User};

use crate::bot::action::Action;
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Outcome};
use crate::bot::replies::{self, Reply, escape};
use crate::bot::responder::Delivery;
use crate::play::{Campaign, CampaignId, InvitationId, UserId};
use crate::text;

async fn tell(x: &Exchange, words: &str, campaign: &Campaign) -> Outcome {
    x.tell(replies::campaign_notice(words, campaign)).await
}

pub async fn create(x: &Exchange, name: String) -> Outcome {
    let campaign = x.caller.create_campaign(&name).await?;
    tell(
        x,
        &format!(
            "{} is now your open campaign. /campaign party sets its party, and /dungeon makes its first dungeon.",
            campaign.name
        ),
        &campaign,
    )
    .await
}

pub async fn switch(x: &Exchange, name: String) -> Outcome {
    let (campaign, open) = x.caller.use_campaign(&name).await?;
    let dungeon =
        open.map_or("It has no dungeons yet.".into(), |listing| format!("Its open dungeon is {}.", listing.name));
    tell(x, &format!("{} is now your open campaign here. {dungeon}", campaign.name), &campaign).await
}

pub async fn list(x: &Exchange) -> Outcome {
    let (campaigns, open) = x.caller.campaigns().await?;
    if campaigns.is_empty() {
        return Err(Failure::refusal("You have no campaigns yet. /dungeon or /campaign create makes one."));
    }
    x.tell(replies::campaign_list(&campaigns, open, x.caller.user)).await
}

pub async fn show(x: &Exchange, id: Option<CampaignId>, page: u32, delivery: Delivery) -> Outcome {
    x.send(delivery, replies::campaign_page(&x.caller.campaign_page(id, page).await?)).await
}

pub async fn rename(x: &Exchange, name: String) -> Outcome {
    let campaign = x.caller.rename_campaign(&name).await?;
    tell(x, &format!("The campaign is now called {}.", campaign.name), &campaign).await
}

pub async fn set_party(x: &Exchange, level: Option<i64>, size: Option<i64>) -> Outcome {
    let campaign = x.caller.set_party(level, size).await?;
    tell(x, "New dungeons in this campaign are made for the party below. Saved ones stay as they are.", &campaign).await
}

/// The invitation is public, since the invited user must be able to press its button.
pub async fn invite(x: &Exchange, user: User) -> Outcome {
    if user.bot {
        return Err(Failure::refusal("A bot cannot be a GM."));
    }
    let (campaign, invitation) = x.caller.invite(UserId(user.id.into())).await?;
    let content = format!(
        "<@{}>: <@{}> invites you to be a co-GM of **{}**. Its GMs see and change all its dungeons, secrets included.",
        user.id,
        x.caller.user.0,
        escape(&campaign.name)
    );
    let buttons = [
        Action::Invitation(invitation, true).button("Accept").style(ButtonStyle::Success),
        Action::Invitation(invitation, false).button("Decline"),
    ];
    x.send(Delivery::Public, Reply { content, ..Reply::default() }.buttons(buttons)).await
}

pub async fn answer_invitation(x: &Exchange, invitation: InvitationId, accept: bool) -> Outcome {
    let Some(campaign) = x.caller.answer_invitation(invitation, accept).await? else {
        return x.tell(Reply::notice("You have declined the invitation.")).await;
    };
    let next = if x.caller.campaigns().await?.1 == Some(campaign.id) {
        "It is your open campaign, so dungeons that you make go into it and its other GMs see them. /campaign create starts one of your own."
    } else {
        "Your own campaign is still the open one: switch with /campaign use before you reveal or change anything in this one."
    };
    tell(
        x,
        &format!(
            "You are now a co-GM of {}. {next} To leave, name yourself in /campaign remove-gm while it is open.",
            campaign.name
        ),
        &campaign,
    )
    .await
}

pub async fn remove_gm(x: &Exchange, user: UserId) -> Outcome {
    let campaign = x.caller.remove_gm(user).await?;
    tell(
        x,
        &format!("{} no longer a GM of {}.", if user == x.caller.user { "You are" } else { "They are" }, campaign.name),
        &campaign,
    )
    .await
}

pub async fn confirm_delete(x: &Exchange, name: String) -> Outcome {
    let (campaign, dungeons) = x.caller.deletable_campaign(&name).await?;
    let question = format!(
        "Delete {} and its {}? This cannot be undone.",
        campaign.name,
        text::counted(dungeons as usize, "dungeon")
    );
    x.tell(
        replies::campaign_notice(&question, &campaign)
            .buttons(Action::DeleteCampaign(campaign.id).confirmation("Delete")),
    )
    .await
}

pub async fn delete(x: &Exchange, id: CampaignId) -> Outcome {
    let campaign = x.caller.delete_campaign(id).await?;
    x.send(x.in_place(), Reply::notice(&format!("{} has been deleted.", campaign.name))).await
}

pub async fn confirm_forget(x: &Exchange) -> Outcome {
    let question = "Erase all that is stored about you? Your campaigns and their dungeons are deleted, for their co-GMs too, and you leave everyone else's. This cannot be undone.";
    x.tell(Reply::notice(question).buttons(Action::Forget(x.caller.user).confirmation("Erase everything"))).await
}

pub async fn forget(x: &Exchange, whom: UserId) -> Outcome {
    x.caller.forget(whom).await?;
    x.send(x.in_place(), Reply::notice("Everything that was stored about you has been erased.")).await
}
