//! A campaign's own monsters.

use itertools::Itertools;
use serenity::all::{ButtonStyle, CreateEmbed, CreateEmbedFooter};

use super::markup::Pages;
use super::{GM_COLOUR, Reply, back_and_more, campaign_notice};
use crate::bot::action::{Action, MENU_LENGTH, MenuEntry};
use crate::content::Content;
use crate::import::Bestiary;
use crate::model::dungeon::StatBlock;
use crate::output::key;
use crate::play::{Added, Campaign, MonsterId};
use crate::util::text;

/// A report with more characters than this is attached as a file.
const LONGEST_REPORT: usize = 1200;

/// Returns the `wanted` page of a campaign's own monsters, with a menu to open one and a button to
/// paste another. A page has as many as a menu can hold.
pub fn monster_list(campaign: &Campaign, all: &[(MonsterId, String)], wanted: usize) -> Reply {
    let page_count = all.len().div_ceil(MENU_LENGTH).max(1);
    let page = wanted.min(page_count - 1);
    let shown = all.chunks(MENU_LENGTH).nth(page).unwrap_or_default();
    let words = if all.is_empty() {
        "This campaign has no monsters of its own yet. Paste a stat block, or /import a file of them.".to_owned()
    } else {
        let count = text::counted(all.len(), "monster");
        let names = shown.iter().map(|(_, name)| name).join(", ");
        format!("This campaign has {count} of its own: {names}.")
    };

    let paste = Action::PasteMonster(campaign.id).button("Paste a monster");
    let mut buttons = vec![paste.style(ButtonStyle::Primary)];
    buttons.extend(back_and_more(page, page_count, |to| {
        Action::Monsters(campaign.id, to)
    }));
    let entries = shown.iter().map(|(id, name)| MenuEntry::new(name, &id.0));
    let menu = Action::Monster(campaign.id, None, 0).menu("Open one, or remove it", entries);
    campaign_notice(&words, campaign)
        .buttons(buttons)
        .menu(menu)
}

/// Returns the `wanted` page of the stat block of one of a campaign's own monsters, with buttons to
/// remove it and to go back to the list.
pub fn monster(
    campaign: &Campaign,
    id: MonsterId,
    name: &str,
    block: &StatBlock,
    wanted: usize,
) -> Reply {
    let mut pages = Pages::default();
    pages.section(&key::stat_block(name, block));
    let (description, page, count) = pages.into_page(wanted);
    let embed = CreateEmbed::new()
        .colour(GM_COLOUR)
        .description(description)
        .footer(CreateEmbedFooter::new(&campaign.name));

    let mut buttons = back_and_more(page, count, |to| Action::Monster(campaign.id, Some(id), to));
    buttons.push(Action::Monsters(campaign.id, 0).button("All monsters"));
    buttons.push(Action::RemoveMonster(campaign.id, id, false).button("Remove"));
    Reply::default().embed(embed).buttons(buttons)
}

/// Reports an import: what was read, what is doubtful, and what was left out. A single monster is
/// shown whole. If the report is too long for a message, it is attached.
pub fn monsters_added(content: &Content, bestiary: &Bestiary, added: &Added) -> Reply {
    let Added { campaign, monsters } = added;
    let reply = match (bestiary.read.as_slice(), monsters.as_slice()) {
        ([only], [(id, _)]) => monster(campaign, *id, &only.name, &only.block, 0),
        _ => Reply::default().buttons([Action::Monsters(campaign.id, 0).button("All monsters")]),
    };
    let count = text::counted(monsters.len(), "monster");
    let mut heading = format!("Added {count}, for /add, /lookup and /dungeon monster:.");
    if let Some(trouble) = bestiary.describe_trouble() {
        heading += &format!(" {trouble}");
    }

    let lines = report_lines(content, bestiary, added);
    let report = lines.join("\n");
    if text::length(&report) <= LONGEST_REPORT {
        return reply.saying_lines([&heading].into_iter().chain(&lines));
    }
    reply
        .saying(&format!("{heading} The attached report has the details."))
        .with_text_file("monsters.txt", report)
}

/// Returns a line for each monster: first those left out, then the doubtful, then the rest.
fn report_lines(content: &Content, bestiary: &Bestiary, added: &Added) -> Vec<String> {
    let mut lines = bestiary.describe_file();
    let mut sound = Vec::new();
    for (monster, &(_, replaces)) in bestiary.read.iter().zip(&added.monsters) {
        let mut line = monster.describe();
        if replaces {
            line += " It replaces the campaign's earlier one.";
        } else if content.srd.contains_key(&monster.name) {
            line += " It takes the place of the SRD's in this campaign.";
        }
        if monster.is_doubtful() {
            lines.push(line);
        } else {
            sound.push(line);
        }
    }
    lines.extend(sound);
    lines
}
