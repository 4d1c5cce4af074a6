//! A campaign's own monsters.

use itertools::Itertools;
use serenity::all::{ButtonStyle, CreateEmbed, CreateEmbedFooter};

use super::markup::Pages;
use super::{GM_COLOUR, Reply, campaign_notice, page_turns};
use crate::bot::action::{Action, MENU_LENGTH, MenuEntry};
use crate::content::Content;
use crate::import::Bestiary;
use crate::model::dungeon::StatBlock;
use crate::output::key;
use crate::play::{Added, Campaign, MonsterId};
use crate::util::text;

/// In characters: a longer report is attached.
const LONGEST_REPORT: usize = 1200;

pub fn monster_list(campaign: &Campaign, all: &[(MonsterId, String)], wanted: usize) -> Reply {
    let pages = all.len().div_ceil(MENU_LENGTH).max(1);
    let (id, page) = (campaign.id, wanted.min(pages - 1));
    let shown = &all[page * MENU_LENGTH..all.len().min((page + 1) * MENU_LENGTH)];
    let words = match all.len() {
        0 => "This campaign has no monsters of its own yet. Paste a stat block, or /import a file of them.".to_owned(),
        count => format!(
            "This campaign has {} of its own: {}.",
            text::counted(count, "monster"),
            shown.iter().map(|(_, name)| name).join(", ")
        ),
    };
    let turns = page_turns(page, pages, |to| {
        Action::Monsters(id, to).button(if to < page { "◀ Back" } else { "More ▶" })
    });
    campaign_notice(&words, campaign)
        .buttons(
            [Action::PasteMonster(id)
                .button("Paste a monster")
                .style(ButtonStyle::Primary)]
            .into_iter()
            .chain(turns),
        )
        .menu(Action::Monster(id, None, 0).menu(
            "Open one, or remove it",
            shown.iter().map(|(id, name)| MenuEntry::new(name, &id.0)),
        ))
}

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
    let turns = page_turns(page, count, |to| {
        Action::Monster(campaign.id, Some(id), to).button(if to < page {
            "◀ Back"
        } else {
            "More ▶"
        })
    });
    let others = [
        Action::Monsters(campaign.id, 0).button("All monsters"),
        Action::RemoveMonster(campaign.id, id, false).button("Remove"),
    ];
    let embed = CreateEmbed::new()
        .colour(GM_COLOUR)
        .description(description)
        .footer(CreateEmbedFooter::new(&campaign.name));
    Reply::default()
        .embed(embed)
        .buttons(turns.into_iter().chain(others))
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
