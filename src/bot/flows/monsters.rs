//! `/campaign monsters`, and monsters that are pasted or imported.

use super::give_back;
use crate::bot::action::Action;
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Obstacle, Outcome};
use crate::bot::replies;
use crate::import::{self, Bestiary};
use crate::play::{CampaignId, MonsterId};

/// Shows a page of a campaign's own monsters, or of the open campaign's if none is named.
pub async fn list(exchange: &Exchange, campaign: Option<CampaignId>, page: usize) -> Outcome {
    let list = exchange.caller.monsters(campaign).await?;
    let reply = replies::monster_list(&list.campaign, &list.monsters, page);
    exchange.replace(reply).await
}

/// Shows a page of one monster's stat block.
pub async fn show(
    exchange: &Exchange,
    campaign: CampaignId,
    id: MonsterId,
    page: usize,
) -> Outcome {
    let monster = exchange.caller.monster(campaign, id).await?;
    let reply = replies::monster(&monster.campaign, id, &monster.name, &monster.block, page);
    exchange.replace(reply).await
}

/// Adds the stat block that was pasted into a form. Text that cannot be read is handed back.
pub async fn paste(exchange: &Exchange, campaign: CampaignId, typed: String) -> Outcome {
    match import::monsters(&exchange.caller.content, typed.as_bytes()) {
        Ok(bestiary) => add(exchange, Some(campaign), &bestiary).await,
        Err(why) => give_back(exchange, Obstacle::BadPastedMonster(why).into(), typed).await,
    }
}

/// Adds monsters to a campaign, or to the open one, and reports on each.
pub(super) async fn add(
    exchange: &Exchange,
    campaign: Option<CampaignId>,
    bestiary: &Bestiary,
) -> Outcome {
    let added = exchange.caller.add_monsters(campaign, bestiary).await?;
    let reply = replies::monsters_added(&exchange.caller.content, bestiary, &added);
    exchange.tell(reply).await
}

/// Asks whether to remove a monster from its campaign. Nothing is removed yet.
pub async fn confirm_remove(exchange: &Exchange, campaign: CampaignId, id: MonsterId) -> Outcome {
    let monster = exchange.caller.monster(campaign, id).await?;
    let consequence = if exchange.caller.content.srd.contains_key(&monster.name) {
        "The SRD's comes back."
    } else {
        "Dungeons that have it keep a copy."
    };
    let question = format!("Remove {}? {consequence}", monster.name);
    let buttons = Action::RemoveMonster(campaign, id, true).confirmation("Remove");
    let reply = replies::campaign_notice(&question, &monster.campaign).buttons(buttons);
    exchange.replace(reply).await
}

/// Removes a monster, once a GM has confirmed that, and lists those that are left.
pub async fn remove(exchange: &Exchange, campaign: CampaignId, id: MonsterId) -> Outcome {
    let removed = exchange.caller.remove_monster(campaign, id).await?;
    let list = replies::monster_list(&removed.left.campaign, &removed.left.monsters, 0);
    let words = format!("{} has been removed from the campaign.", removed.name);
    exchange.replace(list.saying(&words)).await
}
