//! A fight's public message, and what is rolled in public.

use serenity::all::{ButtonStyle, CreateEmbed};

use super::markup::{Pages, fitted, line_within};
use super::{PLAYER_COLOUR, Reply, ReplyContext};
use crate::bot::action::{Action, FightAction};
use crate::fight::{AttackRoll, Condition};
use crate::model::roll::Rolled;
use crate::output::export::ExportFile;
use crate::output::key::Line;
use crate::output::render::{self, Budget, Drawing};
use crate::util::text::{self, capitalised};
use crate::view::{FightView, FighterView};

const LONGEST_ROLL: usize = 1900;

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    On,
    Over,
}

/// " · Poisoned · Prone"
pub(super) fn conditions<'a>(all: impl IntoIterator<Item = &'a Condition>) -> String {
    all.into_iter()
        .map(|condition| format!(" · {}", capitalised(condition.into())))
        .collect()
}

fn in_order(one: &FighterView, stage: Stage) -> Line {
    let state = one
        .state
        .map(|state| format!(" · {state}"))
        .unwrap_or_default();
    let pointer = Line::of(if one.is_acting && stage == Stage::On {
        "▶ "
    } else {
        ""
    });
    pointer.bold(&one.label).plain(format!(
        " {}{state}{}",
        one.name,
        conditions(&one.conditions)
    ))
}

/// `act` makes a step into a button's action.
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
    fight_view
        .fighters
        .iter()
        .for_each(|one| pages.line("", &in_order(one, stage)));
    let title = format!("{heading} · {}", fitted(&fight_view.room.name, 200));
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
    Reply::default()
        .pictured(embed, picture)
        .buttons(buttons.into_iter().filter(|_| stage == Stage::On))
}

pub fn attack_roll(label: &str, attack_roll: &AttackRoll) -> Reply {
    let critical = if attack_roll.is_critical {
        ", a critical hit"
    } else {
        ""
    };
    let mut line = Line::of(format!("{label}, {}: ", attack_roll.name))
        .bold(format!("{} to hit{critical}", attack_roll.to_hit));
    if !attack_roll.damage.is_empty() {
        line = line.plain(", for ").bold(text::listed(
            attack_roll
                .damage
                .iter()
                .map(|(amount, kind)| format!("{amount} {kind}")),
            "and",
        ));
    }
    Reply::markdown(line_within(&line.plain("."), LONGEST_ROLL / 2)).small_print(&format!(
        "With Advantage or Disadvantage, the second die gives {}.",
        attack_roll.second_roll
    ))
}

pub fn roll(typed: &str, rolled: &Rolled) -> Reply {
    let line = Line::of(format!("{}: {} = ", text::tidy_line(typed), rolled.working))
        .bold(rolled.total.to_string());
    Reply::markdown(line_within(&line, LONGEST_ROLL))
}
