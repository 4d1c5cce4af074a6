//! Messages about campaigns.

use serenity::all::CreateEmbed;

use super::markup::{escape, fitted};
use super::{GM_COLOUR, Reply, page_turns};
use crate::bot::action::Action;
use crate::model::rules::Party;
use crate::output::key;
use crate::play::{Campaign, CampaignId, CampaignPage, DUNGEONS_PER_PAGE, Listing, UserId};
use crate::util::text;

/// A list of campaigns stops before it has more characters than this.
const LONGEST_LIST: usize = 4000;
/// A dungeon's name is cut to this many characters once it is escaped.
const LONGEST_NAME: usize = 120;

/// Returns a campaign's party in words, such as "4 characters of level 3". What is not set is the
/// usual.
fn party(campaign: &Campaign) -> String {
    key::party(
        campaign.party_size.unwrap_or(Party::USUAL.size),
        campaign.party_level.unwrap_or(Party::USUAL.level),
    )
}

/// Returns a message of plain words, over small print that names the campaign and its party.
pub fn campaign_notice(words: &str, campaign: &Campaign) -> Reply {
    Reply::notice(words).small_print(&format!("{} · {}", campaign.name, party(campaign)))
}

/// Returns the list of a `user`'s campaigns, with as many as fit. It marks the one that is `open` in
/// this channel, and those that somebody else owns.
pub fn campaign_list(campaigns: &[Campaign], open: Option<CampaignId>, user: UserId) -> Reply {
    let mut list = String::new();
    for (shown_count, campaign) in campaigns.iter().enumerate() {
        let mut line = format!("**{}** · {}", escape(&campaign.name), party(campaign));
        if Some(campaign.id) == open {
            line += " · open here";
        }
        if campaign.owner != user {
            line += " · co-GM";
        }
        line += "\n";

        if text::length(&list) + text::length(&line) > LONGEST_LIST {
            let left_out = campaigns.len() - shown_count;
            list += &format!("…and {left_out} more, which /campaign use will find.");
            break;
        }
        list += &line;
    }
    let embed = CreateEmbed::new()
        .colour(GM_COLOUR)
        .title("Your campaigns")
        .description(list);
    Reply::default().embed(embed)
}

/// Returns one page of `/campaign show`: who runs the campaign, a line for each of some of its
/// dungeons, a menu to recall them, and buttons to the other pages.
pub fn campaign_page(shown: &CampaignPage) -> Reply {
    let campaign = &shown.campaign;
    let gms = text::listed(shown.gms.iter().map(|gm| format!("<@{}>", gm.0)), "and");
    let dungeon_count = text::counted(shown.total as usize, "dungeon");
    let mut lines = vec![format!(
        "{dungeon_count} · {} · run by {gms}\n",
        party(campaign)
    )];
    lines.extend(shown.dungeons.iter().map(dungeon_line));
    let embed = CreateEmbed::new()
        .colour(GM_COLOUR)
        .title(&campaign.name)
        .description(lines.join("\n"));

    let page = shown.page as usize;
    let page_count = shown.total.div_ceil(DUNGEONS_PER_PAGE) as usize;
    let turns = page_turns(page, page_count, |other_page| {
        let label = if other_page < page {
            "◀ Newer"
        } else {
            "Older ▶"
        };
        Action::Campaign(campaign.id, other_page as u32).button(label)
    });
    Reply::default()
        .embed(embed)
        .recall_menu(&shown.dungeons)
        .buttons(turns)
}

/// Returns a dungeon's line in a campaign's list, which says what it is and how far it has been played.
fn dungeon_line(listing: &Listing) -> String {
    let name = fitted(&listing.name, LONGEST_NAME);
    let options = &listing.options;
    format!(
        "**{name}** · {} {} · level {} · {} of {} rooms seen",
        options.theme, options.layout, options.party_level, listing.revealed, listing.rooms
    )
}
