//! A roll on the wandering-monster table.

use serenity::all::ButtonStyle;

use super::markup::{Pages, escape};
use super::{Reply, gm_embed};
use crate::bot::action::Action;
use crate::content::Content;
use crate::model::run::Meeting;
use crate::output::key::{self, Line};
use crate::play::Saved;

/// `before` says what led to it.
pub fn wanderers(
    content: &Content,
    Saved {
        listing, dungeon, ..
    }: &Saved,
    before: &[Line],
    meeting: Option<Meeting>,
) -> Reply {
    let mut pages = Pages::default();
    before.iter().for_each(|line| pages.line("", line));
    let Some(Meeting { face, feet, mood }) = meeting else {
        return Reply::default().embed(
            gm_embed(listing)
                .title("Time passes")
                .description(pages.into_page(0).0),
        );
    };
    let entry = &dungeon.wandering[usize::from(face)];
    let xp = entry
        .creatures
        .iter()
        .filter_map(|name| content.stat_block(dungeon, name))
        .map(|block| block.xp)
        .sum();
    let grade = dungeon
        .options
        .party()
        .grade_of(xp)
        .map_or("beyond high", Into::into);
    pages.line(
        "",
        &key::labelled(
            &format!("{mood}, {feet} ft away"),
            &format!("({grade}, {xp} XP). {}", entry.doing),
        ),
    );
    key::creatures(content, dungeon, &entry.creatures)
        .iter()
        .for_each(|line| pages.line("", line));
    let title = escape(&format!(
        "Wandering monsters: {} on a d{}",
        face + 1,
        dungeon.wandering.len()
    ));
    let embed = gm_embed(listing)
        .title(title)
        .description(pages.into_page(0).0);
    let fight = Action::Fight(listing.id, None, Some(face))
        .button("Fight")
        .style(ButtonStyle::Danger);
    Reply::default()
        .embed(embed)
        .buttons([fight, Action::Wander(listing.id).button("Roll again")])
}
