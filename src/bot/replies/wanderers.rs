//! A roll on the wandering-monster table.

use serenity::all::ButtonStyle;

use super::markup::first_page;
use super::{Reply, gm_embed};
use crate::bot::action::Action;
use crate::content::Content;
use crate::model::dungeon::Dungeon;
use crate::model::run::Meeting;
use crate::output::key::{self, Line};
use crate::play::{Listing, Saved};

/// Returns the GM's message about a `meeting` with wandering monsters, with buttons to fight them or
/// to roll again. It opens with the `preamble`, and has only that if nobody came.
pub fn wanderers(
    content: &Content,
    saved: &Saved,
    preamble: &[Line],
    meeting: Option<Meeting>,
) -> Reply {
    let mut title = "Time passes".to_owned();
    let mut lines = preamble.to_vec();
    let mut buttons = Vec::new();
    if let Some(meeting) = meeting {
        let sides = saved.dungeon.wandering.len();
        title = format!("Wandering monsters: entry {} of {sides}", meeting.face + 1);
        lines.extend(meeting_lines(content, &saved.dungeon, &meeting));
        let fight = Action::Fight(saved.listing.id, None, Some(meeting.face));
        buttons.push(fight.button("Fight").style(ButtonStyle::Danger));
        buttons.push(Action::Wander(saved.listing.id).button("Roll again"));
    }

    let embed = gm_embed(&saved.listing)
        .title(title)
        .description(first_page(&lines));
    Reply::default().embed(embed).buttons(buttons)
}

/// Returns the GM's message about wanderers whom the party has brought down on itself, with a button
/// to fight them.
pub(super) fn attackers(
    content: &Content,
    listing: &Listing,
    dungeon: &Dungeon,
    meeting: &Meeting,
) -> Reply {
    let lines = meeting_lines(content, dungeon, meeting);
    let embed = gm_embed(listing)
        .title("The party is attacked")
        .description(first_page(&lines));
    let fight = Action::Fight(listing.id, None, Some(meeting.face));
    Reply::default()
        .embed(embed)
        .buttons([fight.button("Fight").style(ButtonStyle::Danger)])
}

/// Returns a line on the wanderers' mood, distance, strength and business, and then their figures.
fn meeting_lines(content: &Content, dungeon: &Dungeon, meeting: &Meeting) -> Vec<Line> {
    let entry = &dungeon.wandering[usize::from(meeting.face)];
    let mut xp = 0;
    for name in &entry.creatures {
        xp += content
            .stat_block(dungeon, name)
            .map_or(0, |block| block.xp);
    }
    let grade = dungeon.options.party().grade_of(xp);
    let grade = grade.map_or("beyond high", Into::into);

    let label = format!("{}, {} ft away", meeting.mood, meeting.feet);
    let mut lines = vec![key::labelled(
        &label,
        &format!("({grade}, {xp} XP). {}", entry.doing),
    )];
    lines.extend(key::creatures(content, dungeon, &entry.creatures));
    lines
}
