//! A fight's public message, and what is rolled in public.

use serenity::all::{ButtonStyle, CreateEmbed};

use super::markup::{Pages, line_within};
use super::{LONGEST_TITLE, PLAYER_COLOUR, Reply, ReplyContext};
use crate::bot::action::{Action, FightAction};
use crate::fight::{AttackRoll, Condition};
use crate::model::roll::Rolled;
use crate::output::export::ExportFile;
use crate::output::key::Line;
use crate::output::render::{self, Budget, Drawing};
use crate::util::text::{self, capitalised};
use crate::view::{FightView, FighterView};

/// This leaves a margin in Discord's 2,000 characters.
const LONGEST_ROLL: usize = 1900;

/// Whether a fight is still going on.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    On,
    Over,
}

/// Returns conditions as they follow a fighter's name: " · Poisoned · Prone".
pub(super) fn conditions<'a>(all: impl IntoIterator<Item = &'a Condition>) -> String {
    all.into_iter()
        .map(|condition| format!(" · {}", capitalised(condition.into())))
        .collect()
}

/// Returns a fighter's line in the public turn order: "▶ **G1** a goblin · Bloodied · Prone". The arrow
/// marks whose turn it is.
fn turn_order_line(fighter: &FighterView, stage: Stage) -> Line {
    let has_turn = fighter.is_acting && stage == Stage::On;
    let pointer = if has_turn { "▶ " } else { "" };
    let mut words = format!(" {}", fighter.name);
    if let Some(state) = fighter.state {
        words += &format!(" · {state}");
    }
    words += &conditions(&fighter.conditions);
    Line::of(pointer).bold(&fighter.label).plain(words)
}

/// Returns a fight's public board: the turn order, the picture, and its buttons unless the fight is
/// over. `act` ties a button to this fight.
pub fn fight_view(
    context: &ReplyContext,
    fight_view: &FightView,
    stage: Stage,
    act: impl Fn(FightAction) -> Action,
) -> Reply {
    let heading = match (stage, fight_view.round) {
        (Stage::Over, _) => "The fight is over".to_owned(),
        (Stage::On, 0) => "Roll initiative".to_owned(),
        (Stage::On, round) => format!("Round {round}"),
    };
    let mut pages = Pages::default();
    for fighter in &fight_view.fighters {
        pages.line("", &turn_order_line(fighter, stage));
    }
    let title = format!(
        "{heading} · {}",
        text::excerpt(&fight_view.room.name, LONGEST_TITLE)
    );
    let embed = CreateEmbed::new()
        .colour(PLAYER_COLOUR)
        .title(title)
        .description(pages.into_page(0).0);
    let draw = |budget| render::vignette(&fight_view.view, &fight_view.room, budget);
    let picture =
        Budget::PAINTED_ROOM.jpeg_within(context.size_limit, draw, Drawing::jpeg_from_cache);
    let picture = ExportFile {
        name: "fight.jpg".into(),
        bytes: picture.bytes,
        description: Some(fight_view.room.describe()),
    };
    let buttons = [
        act(FightAction::Join)
            .button("Join")
            .style(ButtonStyle::Success),
        act(FightAction::Next)
            .button("Next turn")
            .style(ButtonStyle::Primary),
        act(FightAction::Track).button("GM's tracker"),
    ];
    let reply = Reply::default().pictured(embed, picture);
    match stage {
        Stage::On => reply.buttons(buttons),
        Stage::Over => reply,
    }
}

/// Returns the public post of an attack by the creature with this `label`: its roll to hit and its
/// damage. A second roll is in small print, in case the attack had Advantage or Disadvantage.
pub fn attack_roll(label: &str, attack: &AttackRoll) -> Reply {
    let mut to_hit = format!("{} to hit", attack.to_hit);
    if attack.is_critical {
        to_hit += ", a critical hit";
    }
    let mut line = Line::of(format!("{label}, {}: ", attack.name)).bold(to_hit);
    if !attack.damage.is_empty() {
        let amounts = attack
            .damage
            .iter()
            .map(|(amount, kind)| format!("{amount} {kind}"));
        line = line.plain(", for ").bold(text::listed(amounts, "and"));
    }
    let second_roll = format!(
        "With Advantage or Disadvantage, the second die gives {}.",
        attack.second_roll
    );
    Reply::markdown(line_within(&line.plain("."), LONGEST_ROLL / 2)).small_print(&second_roll)
}

/// Returns the answer to `/roll`: what was typed, each die, and the total in bold.
pub fn roll(typed: &str, rolled: &Rolled) -> Reply {
    let line = Line::of(format!("{}: {} = ", text::tidy_line(typed), rolled.working))
        .bold(rolled.total.to_string());
    Reply::markdown(line_within(&line, LONGEST_ROLL))
}
