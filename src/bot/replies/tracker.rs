//! The GM's side of a fight.

use itertools::Itertools;
use serenity::all::{ButtonStyle, CreateButton, CreateEmbed};
use strum::VariantArray;

use super::fights::conditions;
use super::markup::{Pages, line_within};
use super::{GM_COLOUR, Reply, gm_embed};
use crate::bot::action::{Action, FightAction, MenuEntry};
use crate::content::Content;
use crate::fight::{Condition, Fight, Fighter, Foe};
use crate::model::dungeon::{Dungeon, StatBlock};
use crate::output::key::{self, Line};
use crate::play::{FightRow, Listing};
use crate::util::grouping::grouped;
use crate::util::text::{self, capitalised};

/// What is left of a message's 6,000 characters beside a page of stat block.
const ROSTER: usize = 1600;
const HP_STEPS: [i16; 5] = [-1, -3, -5, -10, 5];
const MOST_ATTACKS: usize = 5;
/// Avrae's `!multiline` runs no more commands than this.
const AVRAE_LINES: usize = 20;

/// Returns what the GM calls a fighter. A person of the story goes by their current name.
fn name<'a>(dungeon: &'a Dungeon, fighter: &'a Fighter) -> &'a str {
    let Some(foe) = &fighter.foe else {
        return &fighter.name;
    };
    match foe.person(dungeon) {
        Some(person) => &person.short_name,
        None => &foe.stat_block,
    }
}

fn row(dungeon: &Dungeon, fighter: &Fighter, block: Option<&StatBlock>, is_acting: bool) -> Line {
    let figures = fighter.foe.as_ref().map(|foe| {
        format!(
            " · {}/{} HP · AC {}",
            foe.hp,
            foe.most_hp,
            block.map_or(0, |block| block.ac)
        )
    });
    let words = format!(
        " {}{}{}",
        name(dungeon, fighter),
        figures.unwrap_or_default(),
        conditions(&fighter.conditions)
    );
    Line::of(format!(
        "{}{} ",
        if is_acting { "▶ " } else { "" },
        fighter.initiative
    ))
    .bold(&fighter.label)
    .plain(words)
}

/// With the whole block and the buttons of `token`, or else of the creature that acts now or next.
pub fn tracker(
    content: &Content,
    listing: &Listing,
    dungeon: &Dungeon,
    stored: &FightRow,
    token: Option<&str>,
) -> Reply {
    let (fight, act) = (&stored.fight, |step| {
        Action::InFight(stored.id, stored.version, step)
    });
    let block_of = |fighter: &Fighter| {
        fighter
            .foe
            .as_ref()
            .and_then(|foe| content.stat_block(dungeon, &foe.stat_block))
    };
    let now = fight
        .fighters
        .iter()
        .position(|fighter| Some(&fighter.label) == fight.turn.as_ref());
    let from_now = fight
        .fighters
        .iter()
        .cycle()
        .skip(now.unwrap_or(0))
        .take(fight.fighters.len());
    let picked = from_now
        .clone()
        .find(|fighter| Some(fighter.label.as_str()) == token);
    let picked = picked.or_else(|| {
        from_now
            .clone()
            .find(|fighter| fighter.foe.is_some() && !fighter.is_down())
    });

    let rows = fight
        .fighters
        .iter()
        .enumerate()
        .map(|(index, fighter)| row(dungeon, fighter, block_of(fighter), Some(index) == now));
    let roster = rows
        .map(|line| line_within(&line, ROSTER / fight.fighters.len().max(1) - 1))
        .join("\n");
    let title = if fight.round == 0 {
        "Tracker: Next turn starts round 1".to_owned()
    } else {
        format!("Tracker: round {}", fight.round)
    };
    let mut reply = Reply::default().embed(gm_embed(listing).title(title).description(roster));
    if let Some(fighter) = picked {
        if let Some((foe, block)) = fighter.foe.as_ref().zip(block_of(fighter)) {
            reply = with_block(reply, &fighter.label, foe, block, act);
        }
        let offers = Condition::VARIANTS.iter().map(|condition| {
            MenuEntry::new(
                &format!(
                    "{}{}",
                    capitalised(condition.into()),
                    if fighter.conditions.contains(condition) {
                        " ✓"
                    } else {
                        ""
                    }
                ),
                condition,
            )
        });
        reply = reply.menu(
            act(FightAction::Condition(fighter.label.clone()))
                .menu(&format!("Conditions of {}", fighter.label), offers),
        );
    }
    let standing_first = fight
        .fighters
        .iter()
        .sorted_by_key(|fighter| fighter.is_down());
    let tokens = standing_first.map(|fighter| {
        MenuEntry::new(
            &format!("{} · {}", fighter.label, name(dungeon, fighter)),
            &fighter.label,
        )
    });
    reply
        .menu(act(FightAction::Pick).menu("Pick a token", tokens))
        .buttons([
            act(FightAction::Next)
                .button("Next turn")
                .style(ButtonStyle::Primary),
            act(FightAction::Join).button("Add a character"),
            act(FightAction::Avrae).button("Avrae"),
            act(FightAction::End)
                .button("End the fight")
                .style(ButtonStyle::Danger),
        ])
}

fn with_block(
    reply: Reply,
    label: &str,
    foe: &Foe,
    block: &StatBlock,
    act: impl Fn(FightAction) -> Action,
) -> Reply {
    let mut pages = Pages::default();
    pages.section(&key::stat_block(
        &format!("{label} · {}", foe.stat_block),
        block,
    ));
    let attacks = (0..).zip(block.attacks()).take(MOST_ATTACKS);
    let attacks: Vec<CreateButton> = attacks
        .map(|(nth, attack)| {
            act(FightAction::Attack(label.into(), nth))
                .button(&format!("{label}: {} {:+}", attack.title, attack.bonus))
        })
        .collect();
    let hp = HP_STEPS
        .map(|change| act(FightAction::Hp(label.into(), change)).button(&format!("{change:+}")));
    reply
        .embed(
            CreateEmbed::new()
                .colour(GM_COLOUR)
                .description(pages.into_page(0).0),
        )
        .buttons(attacks)
        .buttons(hp)
}

pub fn aftermath(listing: &Listing, fight: &Fight) -> Reply {
    let dead = fight
        .fighters
        .iter()
        .filter(|fighter| fighter.is_down())
        .map(|fighter| &fighter.label);
    let dead = Some(text::listed(dead, "and"))
        .filter(|dead| !dead.is_empty())
        .unwrap_or_else(|| "nobody".into());
    let open = Action::Walk(listing.id, fight.room).button(&format!("Back to room {}", fight.room));
    Reply::notice(&format!("The fight is over. Recorded as dead: {dead}."))
        .about(listing)
        .buttons([open])
}

/// Avrae ignores bots, so the GM pastes these. It is given the figures of a creature that is not the SRD's.
pub fn avrae(content: &Content, dungeon: &Dungeon, fight: &Fight) -> Reply {
    let quoted = |name: &str| {
        format!(
            "\"{}\"",
            text::excerpt(&name.replace(['"', '`', '\\', '@'], ""), 40)
        )
    };
    let foes = fight
        .fighters
        .iter()
        .filter(|fighter| !fighter.is_down())
        .filter_map(|fighter| Some((fighter.label.chars().next()?, fighter.foe.as_ref()?)));
    let lines = grouped(foes, |(letter, _)| *letter)
        .into_iter()
        .map(|same| {
            let ((letter, foe), count) = (same[0], same.len());
            match dungeon.stat_blocks.get(&foe.stat_block) {
                None if content.bestiary.contains_key(&foe.stat_block) => {
                    format!(
                        "!i madd {} -name \"{letter}#\" -n {count}",
                        quoted(&foe.stat_block)
                    )
                }
                own => format!(
                    "!i add {} \"{letter}#\" -n {count} -hp {} -ac {}",
                    own.map_or(0, |block| block.initiative),
                    foe.most_hp,
                    own.map_or(10, |block| block.ac)
                ),
            }
        });
    let lines = ["!i begin".to_owned()]
        .into_iter()
        .chain(lines)
        .take(AVRAE_LINES)
        .join("\n");
    Reply::markdown(format!(
        "Paste this into the channel, with your server's prefix:\n```\n!multiline\n{lines}\n```"
    ))
}
