//! `/campaign monsters`, and monsters that are pasted or imported.

use super::edits::give_back;
use crate::bot::action::Action;
use crate::bot::exchange::Exchange;
use crate::bot::failure::Outcome;
use crate::bot::replies;
use crate::import::{self, Bestiary};
use crate::play::{CampaignId, MonsterId, PlayError};

pub async fn list(exchange: &Exchange, campaign: Option<CampaignId>, page: usize) -> Outcome {
    let (campaign, all) = exchange.caller.monsters(campaign).await?;
    exchange
        .send(
            exchange.in_place(),
            replies::monster_list(&campaign, &all, page),
        )
        .await
}

pub async fn show(
    exchange: &Exchange,
    campaign: CampaignId,
    id: MonsterId,
    page: usize,
) -> Outcome {
    let (campaign, name, block) = exchange.caller.monster(campaign, id).await?;
    exchange
        .send(
            exchange.in_place(),
            replies::monster(&campaign, id, &name, &block, page),
        )
        .await
}

pub async fn paste(exchange: &Exchange, campaign: CampaignId, typed: String) -> Outcome {
    match import::monsters(&exchange.caller.content, typed.as_bytes()) {
        Ok(bestiary) => add(exchange, Some(campaign), &bestiary).await,
        Err(why) => {
            give_back(
                exchange,
                PlayError::Refused(format!("Nothing was added: {why}.")),
                typed,
            )
            .await
        }
    }
}

pub(super) async fn add(
    exchange: &Exchange,
    campaign: Option<CampaignId>,
    bestiary: &Bestiary,
) -> Outcome {
    let added = exchange.caller.add_monsters(campaign, bestiary).await?;
    exchange
        .tell(replies::monsters_added(
            &exchange.caller.content,
            bestiary,
            &added,
        ))
        .await
}

pub async fn remove(
    exchange: &Exchange,
    campaign: CampaignId,
    id: MonsterId,
    is_sure: bool,
) -> Outcome {
    let reply = if is_sure {
        let name = exchange.caller.remove_monster(campaign, id).await?;
        let (campaign, all) = exchange.caller.monsters(Some(campaign)).await?;
        replies::monster_list(&campaign, &all, 0)
            .saying(&format!("{name} has been removed from the campaign."))
    } else {
        let (campaign, name, _) = exchange.caller.monster(campaign, id).await?;
        let after = if exchange.caller.content.srd.contains_key(&name) {
            "The SRD's comes back."
        } else {
            "Dungeons that have it keep a copy."
        };
        replies::campaign_notice(&format!("Remove {name}? {after}"), &campaign)
            .buttons(Action::RemoveMonster(campaign.id, id, true).confirmation("Remove"))
    };
    exchange.send(exchange.in_place(), reply).await
}
