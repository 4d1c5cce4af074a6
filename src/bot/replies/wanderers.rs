//! A roll on the wandering-monster table.

use super::markup::{Pages, escape};
use super::{Reply, gm_embed};
use crate::bot::action::Action;
use crate::content::Content;
use crate::key::{self, Line};
use crate::play::Saved;

/// `face` counts from 0.
pub fn wanderers(content: &Content, Saved { listing, dungeon, .. }: &Saved, face: usize) -> Reply {
    let entry = &dungeon.wandering[face];
    let mut pages = Pages::default();
    pages.line("", &Line::default().italic(&entry.doing));
    key::creatures(content, dungeon, &entry.creatures).iter().for_each(|line| pages.line("", line));
    let title = escape(&format!("Wandering monsters: {} on a d{}", face + 1, dungeon.wandering.len()));
    let embed = gm_embed(listing).title(title).description(pages.into_page(0).0);
    Reply::default().embed(embed).buttons([Action::Wander(listing.id).button("Roll again")])
}
