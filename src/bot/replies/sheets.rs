//! Pages of reference, with no picture.

use serenity::all::{CreateEmbed, CreateEmbedFooter};

use super::markup::{Pages, fitted};
use super::{PLAYER_COLOUR, Reply, gm_embed, page_turns};
use crate::bot::action::Action;
use crate::output::key::{self, Section};
use crate::play::{DungeonId, Listing};
use crate::view::Recap;

const CREDIT: &str =
    "From the SRD 5.2.1 by Wizards of the Coast LLC, under CC BY 4.0, reworded. See /help.";

fn paged(sections: &[Section]) -> Pages {
    let mut pages = Pages::default();
    sections.iter().for_each(|section| pages.section(section));
    pages
}

/// `turn` leads to another page.
pub fn sheet(
    listing: &Listing,
    sections: &[Section],
    wanted: usize,
    turn: impl Fn(usize) -> Action,
) -> Reply {
    let (description, page, count) = paged(sections).into_page(wanted);
    let turns = page_turns(page, count, |to| {
        turn(to).button(if to < page { "◀ Back" } else { "More ▶" })
    });
    Reply::default()
        .embed(gm_embed(listing).description(description))
        .buttons(turns)
}

/// Every entry of the SRD's fits one page.
pub fn rules(sections: &[Section], is_srd: bool) -> Reply {
    let (description, _, count) = paged(sections).into_page(0);
    let credit = CreateEmbedFooter::new(if is_srd { CREDIT } else { "This game's own." });
    let embed = CreateEmbed::new()
        .colour(PLAYER_COLOUR)
        .description(description)
        .footer(credit);
    Reply::default().embed(embed).saying(if count > 1 {
        "This is its first page. The rest is in /campaign monsters, or under Rules on its room's card."
    } else {
        ""
    })
}

pub fn recap(id: DungeonId, recap: &Recap, wanted: usize) -> Reply {
    let (description, page, count) = paged(&key::recap(recap)).into_page(wanted);
    let turns = page_turns(page, count, |to| {
        Action::Recap(id, Some(to)).button(if to < page { "◀ Back" } else { "More ▶" })
    });
    let open = recap
        .party
        .iter()
        .map(|(room, _)| Action::Room(id, *room).button(&format!("Open room {room}")));
    let embed = CreateEmbed::new()
        .colour(PLAYER_COLOUR)
        .title(fitted(&recap.name, 200))
        .description(description);
    Reply::default().embed(embed).buttons(open.chain(turns))
}
