//! The GM's side of a fight.

use itertools::Itertools;
use serenity::all::{ButtonStyle, CreateEmbed};
use strum::VariantArray;

use super::fights::conditions;
use super::markup::{Pages, line_within};
use super::{GM_COLOUR, Reply, gm_embed, ticked};
use crate::bot::action::{Action, FightAction, MenuEntry};
use crate::content::Content;
use crate::fight::{Condition, Fight, Fighter, Foe};
use crate::model::dungeon::{Dungeon, StatBlock};
use crate::output::key::{self, Line};
use crate::play::{FightRow, Listing};
use crate::util::grouping::grouped;
use crate::util::text::{self, capitalised};

/// The list of fighters gets what is left of a message's 6,000 characters beside a page of stat
/// block.
const LONGEST_ROSTER: usize = 1600;
/// The changes of hit points that have a button.
const HP_STEPS: [i16; 5] = [-1, -3, -5, -10, 5];
/// One row holds this many buttons.
const MOST_ATTACKS: usize = 5;
/// Avrae's `!multiline` runs no more commands than this.
const AVRAE_LINES: usize = 20;
const LONGEST_AVRAE_NAME: usize = 40;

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

/// Returns a fighter's stat block, or `None` for a character.
fn block_of<'a>(
    content: &'a Content,
    dungeon: &'a Dungeon,
    fighter: &Fighter,
) -> Option<&'a StatBlock> {
    content.stat_block(dungeon, &fighter.foe.as_ref()?.stat_block)
}

/// Returns the turn order, with a line for each fighter: "▶ 17 **G1** Goblin Warrior · 4/10 HP · AC 15".
/// The lines share the space equally, so that no fighter is left out.
fn roster(content: &Content, dungeon: &Dungeon, fight: &Fight) -> String {
    let longest_line = LONGEST_ROSTER / fight.fighters.len().max(1) - 1;
    let mut lines = Vec::new();
    for fighter in &fight.fighters {
        let mut words = format!(" {}", name(dungeon, fighter));
        if let Some(foe) = &fighter.foe {
            let ac = block_of(content, dungeon, fighter).map_or(0, |block| block.ac);
            words += &format!(" · {}/{} HP · AC {ac}", foe.hp, foe.most_hp);
        }
        words += &conditions(&fighter.conditions);

        let is_acting = fight.turn.as_ref() == Some(&fighter.label);
        let pointer = if is_acting { "▶ " } else { "" };
        let line = Line::of(format!("{pointer}{} ", fighter.initiative))
            .bold(&fighter.label)
            .plain(words);
        lines.push(line_within(&line, longest_line));
    }
    lines.join("\n")
}

/// Returns the answer to `/hp`, which is one line on the `tokens` that were typed: "G1 4/10 HP".
pub fn hit_points(fight: &Fight, tokens: &str) -> Reply {
    let mut reports = Vec::new();
    for fighter in fight.tokens_listed(tokens) {
        if let Some(foe) = &fighter.foe {
            let label = &fighter.label;
            let down = if fighter.is_down() { ", down" } else { "" };
            reports.push(format!("{label} {}/{} HP{down}", foe.hp, foe.most_hp));
        }
    }
    Reply::notice(&reports.join(" · "))
}

/// Returns the fighter whose controls the tracker shows. It is the one with the `picked_token`, or
/// else the foe who acts now or next.
fn fighter_in_focus<'a>(fight: &'a Fight, picked_token: Option<&str>) -> Option<&'a Fighter> {
    let fighters = &fight.fighters;
    let picked = fighters
        .iter()
        .find(|fighter| Some(fighter.label.as_str()) == picked_token);
    if picked.is_some() {
        return picked;
    }
    let acting = fighters
        .iter()
        .position(|fighter| Some(&fighter.label) == fight.turn.as_ref());
    let (have_acted, still_to_act) = fighters.split_at(acting.unwrap_or(0));
    let mut from_now = still_to_act.iter().chain(have_acted);
    from_now.find(|fighter| fighter.foe.is_some() && !fighter.is_down())
}

/// Returns the GM's private message about a fight: the turn order with hit points, and the stat block
/// and controls of one fighter. That is the one with `token`, or else the foe who acts now or next.
pub fn tracker(
    content: &Content,
    listing: &Listing,
    dungeon: &Dungeon,
    stored: &FightRow,
    token: Option<&str>,
) -> Reply {
    let fight = &stored.fight;
    let act = |step| Action::InFight(stored.id, stored.version, step);
    let title = match fight.round {
        0 => "Tracker: Next turn starts round 1".to_owned(),
        round => format!("Tracker: round {round}"),
    };
    let embed = gm_embed(listing)
        .title(title)
        .description(roster(content, dungeon, fight));
    let mut reply = Reply::default().embed(embed);

    if let Some(fighter) = fighter_in_focus(fight, token) {
        let label = &fighter.label;
        if let Some(foe) = &fighter.foe
            && let Some(block) = block_of(content, dungeon, fighter)
        {
            reply = with_block(reply, label, foe, block, act);
        }
        let toggle = act(FightAction::Condition(label.clone()));
        reply = reply.menu(toggle.menu(
            &format!("Conditions of {label}"),
            condition_entries(fighter),
        ));
    }

    let buttons = [
        act(FightAction::Next)
            .button("Next turn")
            .style(ButtonStyle::Primary),
        act(FightAction::Join).button("Add a character"),
        act(FightAction::Avrae).button("Avrae"),
        act(FightAction::End)
            .button("End the fight")
            .style(ButtonStyle::Danger),
    ];
    let token_menu = act(FightAction::Pick).menu("Pick a token", token_entries(dungeon, fight));
    reply.menu(token_menu).buttons(buttons)
}

/// Returns a menu entry for every condition, with a tick on those that a fighter has.
fn condition_entries(fighter: &Fighter) -> Vec<MenuEntry> {
    let mut entries = Vec::new();
    for condition in Condition::VARIANTS {
        let label = ticked(
            &capitalised(condition.into()),
            fighter.conditions.contains(condition),
        );
        entries.push(MenuEntry::new(&label, condition));
    }
    entries
}

/// Returns a menu entry for every fighter. The fallen come last, as a menu cannot hold a large fight.
fn token_entries(dungeon: &Dungeon, fight: &Fight) -> Vec<MenuEntry> {
    let mut entries = Vec::new();
    for fighter in fight
        .fighters
        .iter()
        .sorted_by_key(|fighter| fighter.is_down())
    {
        let label = format!("{} · {}", fighter.label, name(dungeon, fighter));
        entries.push(MenuEntry::new(&label, &fighter.label));
    }
    entries
}

/// Adds to the tracker one foe's stat block, a row of buttons for its attacks, and a row that changes
/// its hit points. `act` ties a button to this fight.
fn with_block(
    reply: Reply,
    label: &str,
    foe: &Foe,
    block: &StatBlock,
    act: impl Fn(FightAction) -> Action,
) -> Reply {
    let title = format!("{label} · {}", foe.stat_block);
    let mut pages = Pages::default();
    pages.section(&key::stat_block(&title, block));
    let (first_page, ..) = pages.into_page(0);
    let embed = CreateEmbed::new().colour(GM_COLOUR).description(first_page);

    let mut attack_buttons = Vec::new();
    for (index, attack) in (0..).zip(block.attacks()).take(MOST_ATTACKS) {
        let words = format!("{label}: {} {:+}", attack.title, attack.bonus);
        attack_buttons.push(act(FightAction::Attack(label.into(), index)).button(&words));
    }
    let mut hp_buttons = Vec::new();
    for change in HP_STEPS {
        let action = act(FightAction::Hp(label.into(), change));
        hp_buttons.push(action.button(&format!("{change:+}")));
    }
    reply
        .embed(embed)
        .buttons(attack_buttons)
        .buttons(hp_buttons)
}

/// Returns what takes the tracker's place when a fight ends: who was recorded as dead, and a button
/// back to the room.
pub fn aftermath(listing: &Listing, fight: &Fight) -> Reply {
    let fallen = fight.fighters.iter().filter(|fighter| fighter.is_down());
    let mut dead = text::listed(fallen.map(|fighter| &fighter.label), "and");
    if dead.is_empty() {
        dead = "nobody".into();
    }
    let back = Action::Walk(listing.id, fight.room).button(&format!("Back to room {}", fight.room));
    Reply::notice(&format!("The fight is over. Recorded as dead: {dead}."))
        .about(listing)
        .buttons([back])
}

/// Returns the commands that set up this fight's standing foes in Avrae, another Discord bot. Avrae
/// ignores what bots say, so the GM must paste them.
pub fn avrae(content: &Content, dungeon: &Dungeon, fight: &Fight) -> Reply {
    let mut lettered_foes = Vec::new();
    for fighter in fight.fighters.iter().filter(|fighter| !fighter.is_down()) {
        if let Some(foe) = &fighter.foe
            && let Some(letter) = fighter.label.chars().next()
        {
            lettered_foes.push((letter, foe));
        }
    }
    let mut commands = vec!["!i begin".to_owned()];
    for group in grouped(lettered_foes, |(letter, _)| *letter) {
        let (letter, foe) = group[0];
        commands.push(avrae_command(content, dungeon, foe, letter, group.len()));
    }
    commands.truncate(AVRAE_LINES);
    let commands = commands.join("\n");
    Reply::markdown(format!(
        "Paste this into the channel, with your server's prefix:\n```\n!multiline\n{commands}\n```"
    ))
}

/// Returns the Avrae command that adds `count` of one kind of foe, numbered after their token's
/// `letter`. Avrae knows the SRD's creatures by name, and must be given the figures of any other.
fn avrae_command(
    content: &Content,
    dungeon: &Dungeon,
    foe: &Foe,
    letter: char,
    count: usize,
) -> String {
    let own_block = dungeon.stat_blocks.get(&foe.stat_block);
    if own_block.is_none() && content.bestiary.contains_key(&foe.stat_block) {
        let plain_name = foe.stat_block.replace(['"', '`', '\\', '@'], "");
        let name = text::excerpt(&plain_name, LONGEST_AVRAE_NAME);
        return format!("!i madd \"{name}\" -name \"{letter}#\" -n {count}");
    }
    let initiative = own_block.map_or(0, |block| block.initiative);
    let ac = own_block.map_or(10, |block| block.ac);
    format!(
        "!i add {initiative} \"{letter}#\" -n {count} -hp {} -ac {ac}",
        foe.most_hp
    )
}
