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

/// What was read, and what was not. One monster is shown whole.
pub fn monsters_added(
    content: &Content,
    bestiary: &Bestiary,
    Added { campaign, monsters }: &Added,
) -> Reply {
    let mut lines = Vec::new();
    for (reading, &(_, replaces)) in bestiary.read.iter().zip(monsters) {
        let StatBlock { cr, ac, hp, .. } = &reading.block;
        let place = match (replaces, content.srd.contains_key(&reading.name)) {
            (true, _) => " It replaces the campaign's earlier one.",
            (false, true) => " It takes the place of the SRD's in this campaign.",
            (false, false) => "",
        };
        lines.push(
            format!(
                "{} (CR {cr}, AC {ac}, HP {hp}).{place} {}",
                reading.name,
                reading.remarks.join(" ")
            )
            .trim()
            .to_owned(),
        );
    }
    lines.splice(
        0..0,
        bestiary
            .unread
            .iter()
            .map(|why| format!("Left out: {why}.")),
    );
    let (count, report) = (text::counted(monsters.len(), "monster"), lines.join("\n"));
    let heading = format!("Added {count}, for /add, /lookup and /dungeon monster:.");
    let reply = match (bestiary.read.as_slice(), monsters.as_slice()) {
        ([reading], [(id, _)]) => monster(campaign, *id, &reading.name, &reading.block, 0),
        _ => Reply::default().buttons([Action::Monsters(campaign.id, 0).button("All monsters")]),
    };
    if text::length(&report) <= LONGEST_REPORT {
        return reply.saying_lines([&heading].into_iter().chain(&lines));
    }
    let left_out = bestiary.unread.len();
    reply
        .saying(&format!(
            "{heading} {left_out} could not be read. The attached report has each one."
        ))
        .with_text_file("monsters.txt", report)
}
