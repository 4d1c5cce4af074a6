//! Messages about campaigns.

use serenity::all::CreateEmbed;

use super::markup::{escape, fitted};
use super::{GM_COLOUR, Reply, page_turns};
use crate::bot::action::Action;
use crate::model::rules::Party;
use crate::output::key;
use crate::play::{Campaign, CampaignId, CampaignPage, DUNGEONS_PER_PAGE, UserId};
use crate::util::text;

/// Characters in a list of campaigns.
const LIST: usize = 4000;

fn party(campaign: &Campaign) -> String {
    key::party(
        campaign.party_size.unwrap_or(Party::USUAL.size),
        campaign.party_level.unwrap_or(Party::USUAL.level),
    )
}

/// Plain text over small print that names the campaign and its party.
pub fn campaign_notice(words: &str, campaign: &Campaign) -> Reply {
    Reply::notice(words).small_print(&format!("{} · {}", campaign.name, party(campaign)))
}

pub fn campaign_list(campaigns: &[Campaign], open: Option<CampaignId>, user: UserId) -> Reply {
    let line = |campaign: &Campaign| {
        let marks = [
            (Some(campaign.id) == open, " · open here"),
            (campaign.owner != user, " · co-GM"),
        ];
        let marks: String = marks
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, mark)| mark)
            .collect();
        format!(
            "**{}** · {}{marks}\n",
            escape(&campaign.name),
            party(campaign)
        )
    };
    let mut list = String::new();
    for (shown, line) in campaigns.iter().map(line).enumerate() {
        if text::length(&list) + text::length(&line) > LIST {
            list += &format!(
                "…and {} more, which /campaign use will find.",
                campaigns.len() - shown
            );
            break;
        }
        list += &line;
    }
    Reply::default().embed(
        CreateEmbed::new()
            .colour(GM_COLOUR)
            .title("Your campaigns")
            .description(list),
    )
}

pub fn campaign_page(
    CampaignPage {
        campaign,
        gms,
        total,
        page,
        dungeons,
    }: &CampaignPage,
) -> Reply {
    let gms = text::listed(gms.iter().map(|gm| format!("<@{}>", gm.0)), "and");
    let mut lines = vec![format!(
        "{} · {} · run by {gms}\n",
        text::counted(*total as usize, "dungeon"),
        party(campaign)
    )];
    lines.extend(dungeons.iter().map(|listing| {
        let (name, options) = (fitted(&listing.name, 120), &listing.options);
        format!(
            "**{name}** · {} {} · level {} · {} of {} rooms seen",
            options.theme, options.layout, options.party_level, listing.revealed, listing.rooms
        )
    }));
    let embed = CreateEmbed::new()
        .colour(GM_COLOUR)
        .title(escape(&campaign.name))
        .description(lines.join("\n"));
    let (page, pages) = (*page as usize, total.div_ceil(DUNGEONS_PER_PAGE) as usize);
    let turn = |to| {
        Action::Campaign(campaign.id, to as u32).button(if to < page {
            "◀ Newer"
        } else {
            "Older ▶"
        })
    };
    Reply::default()
        .embed(embed)
        .recall_menu(dungeons)
        .buttons(page_turns(page, pages, turn))
}
