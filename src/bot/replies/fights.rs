//! A fight's public message, and what is rolled in public.

use std::collections::BTreeSet;

use itertools::Itertools;
use serenity::all::{ButtonStyle, CreateEmbed};

use super::markup::{fitted, line_within};
use super::{BUTTONS_IN_ROW, LONGEST_TITLE, PLAYER_COLOUR, Reply, ReplyContext};
use crate::bot::action::{Action, FightAction, MENU_LENGTH, MenuEntry};
use crate::content::Content;
use crate::fight::{LONGEST_NAME, LogEntry, MoveOption, Stunt, Wounds};
use crate::model::roll::Rolled;
use crate::output::export::ExportFile;
use crate::output::key::Line;
use crate::output::key::fight::{FightTeller, status_name};
use crate::output::render::{self, Budget, Drawing};
use crate::play::{BoardView, FightId, TurnMention};
use crate::util::text;
use crate::view::{DeathSaves, FightView, FighterView, TurnChoices};

/// This leaves a margin in Discord's 2,000 characters.
const LONGEST_ROLL: usize = 1900;
/// The order of turns and the log share an embed's 4,096 characters like this.
const LONGEST_ORDER: usize = 2000;
const LONGEST_LOG_LINE: usize = 400;
/// A board tells this many of the latest things that have happened.
const LOG_LINES: usize = 4;
/// A board that has been replaced keeps this much of its round's log.
const LONGEST_OLD_LOG: usize = 1800;
const MOVED: &str = "-# This fight has moved to a later message.";
const PICTURE_NAME: &str = "fight.jpg";

// The board's menus have space for this many entries of each kind.
const TARGETS_PER_EXTRA: usize = 3;
const MOST_STUNTS: usize = 10;

/// Whether a board is sent with its picture.
#[derive(Clone, Copy, PartialEq)]
pub enum BoardPicture {
    Painted,
    /// The message that is edited has the right picture already.
    Kept,
}

/// Returns a teller who knows the characters of a fight by name.
fn teller<'a>(content: &'a Content, view: &'a FightView) -> FightTeller<'a> {
    let characters = view.fighters.iter().filter(|fighter| fighter.is_character);
    FightTeller::new(
        content,
        characters.map(|one| (one.label.as_str(), one.name.as_str())),
    )
}

/// Returns how a character who is down stands: "dying (1 passed, 2 failed)".
pub(super) fn death_saves(saves: DeathSaves) -> String {
    match saves {
        DeathSaves::Dying {
            successes: 0,
            failures: 0,
        } => "down and dying".to_owned(),
        DeathSaves::Dying {
            successes,
            failures,
        } => format!("down and dying ({successes} passed, {failures} failed)"),
        DeathSaves::Stable => "down but stable".to_owned(),
        DeathSaves::Dead => "dead".to_owned(),
    }
}

/// Returns what the players see of how a fighter fares: "Bloodied, Prone". It is empty for a guest
/// with no condition.
fn state_of(fighter: &FighterView) -> String {
    if let Some(how) = fighter.retreat {
        return how.to_string();
    }
    if fighter.is_out_of_sight {
        return "out of sight".to_owned();
    }
    let mut words = Vec::new();
    match (fighter.death_saves, fighter.wounds) {
        (Some(saves), _) => return death_saves(saves),
        (_, Some(Wounds::Down)) => return "down".to_owned(),
        (_, Some(Wounds::Bloodied)) => words.push("Bloodied".to_owned()),
        (_, Some(Wounds::Hurt)) => words.push("hurt".to_owned()),
        (_, Some(Wounds::Unhurt)) => words.push("unhurt".to_owned()),
        (_, None) => {}
    }
    words.extend(fighter.statuses.iter().copied().map(status_name));
    if fighter.is_trapped {
        words.push("trapped".to_owned());
    }
    words.join(", ")
}

/// Returns one line of the order of turns, for a character or for creatures of one look:
/// "**G1** hurt · **G2 ▶ G3** unhurt · *a wiry goblin*". The arrow marks whose turn it is.
fn order_line(alike: &[FighterView], is_over: bool) -> Line {
    let has_turn = |fighter: &FighterView| fighter.is_acting && !is_over;
    let pointer = |fighter: &FighterView| if has_turn(fighter) { "▶ " } else { "" };
    if let [character] = alike
        && character.is_character
    {
        let line = Line::of(pointer(character)).bold(&character.name);
        return match state_of(character) {
            state if state.is_empty() => line,
            state => line.plain(format!(" {state}")),
        };
    }
    let fare_alike = |one: &FighterView, next: &FighterView| state_of(one) == state_of(next);
    let mut parts = Vec::new();
    for run in alike.chunk_by(fare_alike) {
        let mut labels = run
            .iter()
            .map(|fighter| format!("{}{}", pointer(fighter), fighter.label));
        let part = Line::default().bold(labels.join(" "));
        parts.push(part.plain(format!(" {}", state_of(&run[0]))));
    }
    parts.push(Line::default().italic(&alike[0].name));
    Line::joined(parts, " · ")
}

/// Returns lines as Markdown of at most `limit` characters. If they are too long they share the
/// space equally, so that none is left out.
pub(super) fn lines_within(lines: &[Line], limit: usize) -> String {
    let whole = lines.iter().map(|line| line_within(line, limit)).join("\n");
    if text::length(&whole) <= limit {
        return whole;
    }
    let each = (limit / lines.len()).saturating_sub(1);
    lines.iter().map(|line| line_within(line, each)).join("\n")
}

/// Returns the last `count` entries of a log, as a quotation.
pub(super) fn log_lines(teller: &FightTeller, log: &[LogEntry], count: usize) -> String {
    let latest = &log[log.len().saturating_sub(count)..];
    let mut lines = Vec::new();
    for entry in latest {
        let line = teller.tell(&entry.happening);
        lines.push(format!("> {}", line_within(&line, LONGEST_LOG_LINE)));
    }
    lines.join("\n")
}

/// Returns a fight's public board: the order of turns, what has just happened, the picture, and its
/// controls unless the fight is over.
pub fn board(
    context: &ReplyContext,
    id: FightId,
    board: &BoardView,
    picture: BoardPicture,
) -> Reply {
    let view = &board.view;
    let teller = teller(&context.content, view);
    let heading = match view.round {
        _ if board.is_over => "The fight is over".to_owned(),
        0 => "Roll initiative".to_owned(),
        round => format!("Round {round}"),
    };
    let places = text::excerpt(&text::listed(&view.places, "and"), LONGEST_TITLE);
    let look_alike = |one: &FighterView, next: &FighterView| {
        !one.is_character && !next.is_character && one.name == next.name
    };
    let groups = view.fighters.chunk_by(look_alike);
    let order: Vec<Line> = groups
        .map(|alike| order_line(alike, board.is_over))
        .collect();
    let mut description = lines_within(&order, LONGEST_ORDER);
    if !view.log.is_empty() {
        description += &format!("\n{}", log_lines(&teller, &view.log, LOG_LINES));
    }
    if let Some(choices) = &view.choices
        && choices.is_at_edge_of_the_known
        && !board.is_over
    {
        description += "\n-# The GM shows what lies further that way.";
    }
    let mut embed = CreateEmbed::new()
        .colour(PLAYER_COLOUR)
        .title(format!("{heading} · {places}"));
    if !description.is_empty() {
        embed = embed.description(description);
    }

    let reply = match picture {
        BoardPicture::Painted => Reply::default().pictured(embed, paint(context, view, &places)),
        BoardPicture::Kept => Reply::default().keeping_picture(embed, PICTURE_NAME),
    };
    if board.is_over {
        return reply;
    }
    with_controls(reply, &teller, id, board)
}

/// Adds a board's controls: two menus for the character whose turn it is, a button for each who can
/// make an Opportunity Attack, and the buttons for everyone.
fn with_controls(mut reply: Reply, teller: &FightTeller, id: FightId, board: &BoardView) -> Reply {
    let view = &board.view;
    let act = |action| Action::InFight(id, board.version, action);
    if let Some(choices) = &view.choices {
        let name = text::excerpt(&choices.name, LONGEST_NAME);
        let (first, second) = (act(FightAction::Menu), act(FightAction::SecondMenu));
        reply = if choices.owes_death_save {
            let entries = death_save_entries(&choices.label, "");
            reply.menu(first.menu(&format!("{name}: make a death save"), entries))
        } else {
            let to_act = if choices.has_own_actions {
                format!("{name}: attack or act")
            } else {
                format!("{name}: roll your own attacks, or Dodge")
            };
            let to_move = format!("{name}: move, or use the furniture");
            reply
                .menu(first.menu(&to_act, action_entries(teller, choices)))
                .menu(second.menu(&to_move, ground_entries(teller, choices)))
        };
    }

    let mut reactions = Vec::new();
    for fighter in &view.fighters {
        if let Some(target) = &fighter.opportunity {
            let words = format!("{}: Opportunity Attack → {target}", fighter.name);
            let react = act(FightAction::React(fighter.label.clone()));
            reactions.push(react.button(&words).style(ButtonStyle::Danger));
        }
    }
    reactions.truncate(BUTTONS_IN_ROW);
    let next = Action::InFight(id, view.turn_serial, FightAction::Next);
    reply.buttons(reactions).buttons([
        next.button("Next turn").style(ButtonStyle::Primary),
        act(FightAction::Join).button("Join"),
        act(FightAction::Track).button("GM's tracker"),
        act(FightAction::Mention).button("Ping me"),
    ])
}

/// Paints the ground of a fight with its tokens. `places` names it in the alt text.
pub(super) fn paint(context: &ReplyContext, view: &FightView, places: &str) -> ExportFile {
    let draw = |budget| render::fight_ground(&view.view, &view.ground, budget);
    let picture =
        Budget::PAINTED_ROOM.jpeg_within(context.size_limit, draw, Drawing::jpeg_from_cache);
    let tokens = view
        .ground
        .floor
        .rooms
        .iter()
        .flat_map(|room| &room.creatures);
    let squares = tokens.map(|token| {
        format!(
            "{} on {}",
            token.label,
            view.ground.name_of(token.space.at())
        )
    });
    ExportFile {
        name: PICTURE_NAME.into(),
        bytes: picture.bytes,
        description: Some(format!(
            "A plan of {places}. {}.",
            text::listed(squares, "and")
        )),
    }
}

/// Returns the entries of the board's first menu: the attacks, spells and other actions of the character
/// whose turn it is.
fn action_entries(teller: &FightTeller, choices: &TurnChoices) -> Vec<MenuEntry> {
    let who = || choices.label.clone();
    let mut entries = Vec::new();
    if choices.can_break_free {
        entries.push(FightAction::BreakFree(who()).entry("Break free, or put out the flames"));
    }
    for option in &choices.extras {
        for target in option.targets.iter().take(TARGETS_PER_EXTRA) {
            let words = format!(
                "{} → {}",
                teller.offer_tactic(option),
                teller.name(&target.label)
            );
            entries.push(
                FightAction::Choose(who(), option.tactic, target.label.clone()).entry(&words),
            );
        }
    }
    let mut attacks = Vec::new();
    for same_action in choices
        .attacks
        .chunk_by(|one, next| one.action == next.action)
    {
        // An area that catches the same fighters is offered once, whichever of them it is aimed at.
        let distinct = same_action
            .iter()
            .unique_by(|attack| BTreeSet::from_iter(&attack.caught));
        attacks.extend(distinct.enumerate());
    }
    // Every action gets its nearest target before any gets a second.
    attacks.sort_by_key(|(rank, _)| *rank);
    attacks.truncate(MENU_LENGTH.saturating_sub(entries.len() + 1));
    attacks.sort_by_key(|(_, attack)| attack.action);
    for (_, attack) in attacks {
        let mut label = attack.name.clone();
        if attack.attacks > 1 {
            label += &format!(" ×{}", attack.attacks);
        }
        if !attack.caught.is_empty() && (attack.target != choices.label || attack.is_healing) {
            label += &format!(" → {}", teller.listed(&attack.caught));
        }
        if attack.feet > 0 {
            label += &format!(" (moves {} ft first)", attack.feet);
        }
        entries.push(
            FightAction::Act(who(), attack.action, Some(attack.target.clone())).entry(&label),
        );
    }
    if choices.can_dodge {
        entries.push(FightAction::Dodge(who()).entry("Dodge"));
    }
    entries
}

/// Returns the entries of the board's second menu: the character's uses of the furniture, and its moves.
fn ground_entries(teller: &FightTeller, choices: &TurnChoices) -> Vec<MenuEntry> {
    let who = &choices.label;
    let mut entries = stunt_entries(teller, who, &choices.stunts, MOST_STUNTS);
    for option in &choices.moves {
        entries.push(move_entry(teller, who, option, choices.feet_left));
    }
    entries
}

/// Returns the entries that roll a character's death save, or count one rolled at the table. Each
/// label begins with `prefix`.
pub(super) fn death_save_entries(who: &str, prefix: &str) -> Vec<MenuEntry> {
    let ways = [
        (None, "Roll a death save"),
        (Some(true), "Death save passed at the table"),
        (Some(false), "Death save failed at the table"),
    ];
    let entry = |(result, label)| {
        FightAction::DeathSave(who.to_owned(), result).entry(&format!("{prefix}{label}"))
    };
    ways.map(entry).into()
}

/// Returns entries for the `most` best of a fighter's stunts, of which no two read alike.
pub(super) fn stunt_entries(
    teller: &FightTeller,
    who: &str,
    stunts: &[Stunt],
    most: usize,
) -> Vec<MenuEntry> {
    // Each kind of piece is offered once before any is offered again. A stool that could be thrown at
    // anybody would crowd the moves out, so only the showy ones are.
    let first_of_kind = stunts.iter().unique_by(|stunt| &stunt.kind);
    let mut entries = Vec::new();
    for stunt in first_of_kind.chain(stunts.iter().filter(|stunt| stunt.is_showy())) {
        let target = stunt.caught.first().cloned();
        entries.push(
            FightAction::Use(who.to_owned(), stunt.piece, target)
                .entry(&teller.offer_in_full(stunt)),
        );
    }
    let distinct = entries.into_iter().unique_by(|entry| entry.label.clone());
    distinct.take(most).collect()
}

/// Returns the entry for a move. If `feet_left` will not take the fighter all the way, it says so.
pub(super) fn move_entry(
    teller: &FightTeller,
    who: &str,
    option: &MoveOption,
    feet_left: u16,
) -> MenuEntry {
    let distance = match (option.feet, feet_left) {
        (0, 0) => " (with a Dash)".to_owned(),
        (0, _) => String::new(),
        (feet, 0) => format!(" ({feet} ft, with a Dash)"),
        (feet, left) if feet <= left => format!(" ({feet} ft)"),
        (feet, left) => format!(" ({feet} ft away: gets {left} ft nearer)"),
    };
    let label = teller.offer_move(&option.goal) + &distance;
    FightAction::Walk(who.to_owned(), option.destination.clone()).entry(&label)
}

/// Returns what takes a board's place once a newer one is posted.
pub fn moved_board() -> Reply {
    Reply::markdown(MOVED.to_owned())
}

/// Returns what takes a board's place once a new round has begun: the story of the round before.
pub fn story_of_last_round(content: &Content, view: &FightView) -> Reply {
    let mut earlier = view.log.clone();
    earlier.retain(|entry| entry.round < view.round);
    let teller = teller(content, view);
    let mut story = String::new();
    for count in (1..=earlier.len()).rev() {
        story = log_lines(&teller, &earlier, count) + "\n";
        if text::length(&story) <= LONGEST_OLD_LOG {
            break;
        }
    }
    Reply::markdown(story + MOVED)
}

/// Makes a message tell a player that it is their character's turn, and notify them.
pub fn mentioning(mut reply: Reply, mention: &TurnMention) -> Reply {
    let user = mention.user.0 as u64;
    let name = fitted(&mention.character, 2 * LONGEST_NAME);
    reply.content = format!("<@{user}>, it is {name}'s turn.");
    reply.notifying(user)
}

/// Returns the answer to `/roll`: what was typed, each die, and the total in bold.
pub fn roll(typed: &str, rolled: &Rolled) -> Reply {
    let line = Line::of(format!("{}: {} = ", text::tidy_line(typed), rolled.working))
        .bold(rolled.total.to_string());
    Reply::markdown(line_within(&line, LONGEST_ROLL))
}
