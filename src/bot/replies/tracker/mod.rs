//! The words of the GM's side of a fight. Its controls are in `controls`.

mod controls;

use itertools::Itertools;
use serenity::all::CreateEmbed;

use self::controls::TrackerControls;
use super::fights::{death_saves, lines_within, log_lines};
use super::markup::Pages;
use super::{GM_COLOUR, LONGEST_TITLE, Reply};
use crate::bot::action::Action;
use crate::bot::fight_action::{Focus, TrackerPage};
use crate::fight::{Battle, Happening, HitPoints, Reminder};
use crate::model::dungeon::Rout;
use crate::model::run::Retreat;
use crate::output::key::fight::{FightTeller, status_name};
use crate::output::key::{self, Line};
use crate::play::{EndedFight, FightId, HpChanged};
use crate::util::text;
use crate::view::DeathSaves;

/// The tracker tells this many of the latest things that have happened.
const LOG_LINES: usize = 3;
/// The order of turns and the notes each have this many of an embed's 4,096 characters.
const LONGEST_PART: usize = 1400;
const MOST_RULINGS: usize = 2;

/// Returns what the GM calls a fighter. A person of the story goes by their current name.
pub(super) fn name_for_gm<'a>(battle: &'a Battle, index: usize) -> &'a str {
    let fighter = battle.fighter(index);
    let Some(foe) = &fighter.foe else {
        return &fighter.name;
    };
    match foe.person(battle.dungeon) {
        Some(person) => &person.short_name,
        None => &foe.stat_block,
    }
}

/// Returns hit points as "4/10", or "4/10 +5" with temporary ones.
fn fraction(hp: HitPoints) -> String {
    match hp.temporary {
        0 => format!("{}/{}", hp.left, hp.most),
        temporary => format!("{}/{} +{temporary}", hp.left, hp.most),
    }
}

/// Returns how a fighter fares, in figures: "4/10 Prone".
fn state_for_gm(battle: &Battle, index: usize) -> String {
    if let Some(saves) = DeathSaves::of(battle, index) {
        return death_saves(saves);
    }
    if let Some(foe) = &battle.fighter(index).foe {
        match foe.retreat {
            _ if foe.hp == 0 => return "down".to_owned(),
            Some(how) => return how.to_string(),
            None => {}
        }
    }
    let statuses = battle.statuses(index).into_iter().map(status_name);
    let hit_points = battle.hit_points(index).map(fraction);
    let trapped = battle.is_trapped(index).then(|| "trapped".to_owned());
    hit_points
        .into_iter()
        .chain(statuses)
        .chain(trapped)
        .join(" ")
}

/// Returns the order of turns, with a line for each character and each kind of creature:
/// "17 Goblin Warrior, AC 15: ▶ **G1** 4/10 · **G2** down".
fn roster(battle: &Battle) -> Vec<Line> {
    let everyone: Vec<usize> = battle.everyone().collect();
    let are_alike = |&one: &usize, &next: &usize| {
        let (first, second) = (battle.fighter(one), battle.fighter(next));
        !first.is_character()
            && !second.is_character()
            && first.initiative == second.initiative
            && name_for_gm(battle, one) == name_for_gm(battle, next)
    };
    let mut lines = Vec::new();
    for alike in everyone.chunk_by(are_alike) {
        let first = battle.fighter(alike[0]);
        let mut heading = format!("{} ", first.initiative);
        if let Some(block) = battle.block(alike[0]) {
            heading += &format!("{}, AC {}: ", name_for_gm(battle, alike[0]), block.ac);
        }
        let mut parts = Vec::new();
        for &index in alike {
            let fighter = battle.fighter(index);
            let pointer = if battle.has_turn(index) { "▶ " } else { "" };
            let called = if fighter.is_character() {
                &fighter.name
            } else {
                &fighter.label
            };
            let state = format!(" {}", state_for_gm(battle, index));
            parts.push(Line::of(pointer).bold(called).plain(state.trim_end()));
        }
        lines.push(Line::of(heading).then(Line::joined(parts, " · ")));
    }
    lines
}

fn reminder_line(teller: &FightTeller, reminder: &Reminder) -> Line {
    match reminder {
        Reminder::MoraleBroken { who, then } => {
            let deed = match then {
                Rout::Flee => "flee".to_owned(),
                Rout::Yield => "yield".to_owned(),
                Rout::FetchHelp(room) => format!("fetch help from room {room}"),
            };
            key::labelled(
                "Morale is up:",
                &format!("{} would {deed}.", teller.listed(who)),
            )
        }
        Reminder::Legendary { who, left } => key::labelled(
            "Legendary:",
            &format!("{who} has {left} left, for after this turn."),
        ),
        Reminder::Aura { who, name } => key::labelled(
            &format!("{name}:"),
            &format!("this turn starts in reach of {who}. Pick {who}, and More rolls it."),
        ),
        Reminder::HelpComing { from, round } => {
            key::labelled("Help:", &format!("room {from} arrives in round {round}."))
        }
    }
}

/// Returns what the GM should bear in mind: the room's tactics until the fight is under way, what is
/// due, and the traits of the `creature` that is open.
fn notes(
    battle: &Battle,
    teller: &FightTeller,
    reminders: &[Reminder],
    creature: Option<usize>,
) -> Vec<Line> {
    let mut lines = Vec::new();
    if battle.fight.round <= 1
        && let Some(room) = battle.dungeon.room(battle.fight.room)
        && !room.tactics.is_empty()
    {
        lines.push(key::labelled("Tactics:", &room.tactics));
    }
    for ruling in battle.rulings_due().into_iter().take(MOST_RULINGS) {
        let is_old = ruling.round < battle.fight.round;
        let when = if is_old {
            "From last round, if it lasts. "
        } else {
            ""
        };
        lines.push(Line::of(when).then(teller.tell(&ruling.happening)));
    }
    lines.extend(reminders.iter().map(|one| reminder_line(teller, one)));
    if let Some(index) = creature {
        let foe = battle.fighter(index).foe.as_ref();
        let person = foe.and_then(|foe| foe.person(battle.dungeon));
        if let Some(person) = person.filter(|person| !person.yields.is_empty()) {
            let words = format!("gives up when {}.", person.yields);
            lines.push(key::labelled(&person.short_name, &words));
        }
        let traits = battle
            .block(index)
            .into_iter()
            .flat_map(|block| &block.traits);
        let names = traits
            .map(|rule| &rule.data().name)
            .filter(|name| !name.is_empty())
            .join(", ");
        if !names.is_empty() {
            lines.push(key::labelled(
                &battle.fighter(index).label,
                &format!("has {names}."),
            ));
        }
    }
    lines
}

/// Returns the GM's private message about one version of a fight: the order of turns with hit points,
/// what has just happened and what is due, and the controls for whoever is in `focus`.
pub fn tracker(battle: &Battle, id: FightId, version: u32, focus: &Focus) -> Reply {
    let fight = &battle.fight;
    let characters = fight
        .fighters
        .iter()
        .filter(|fighter| fighter.is_character());
    let names = characters.map(|one| (one.label.as_str(), one.name.as_str()));
    let teller = FightTeller::new(battle.content, names);
    let reminders = battle.reminders();
    let controls = TrackerControls::new(battle, &teller, &reminders, id, version, focus);

    let title = match fight.acting() {
        Some(acting) => format!(
            "Round {} · {}'s turn",
            fight.round,
            teller.name(&acting.label)
        ),
        None if fight.round == 0 => "Next turn starts round 1".to_owned(),
        None => format!("Round {}", fight.round),
    };
    let mut description = String::new();
    if focus.page == TrackerPage::StatBlock
        && let Some(index) = controls.creature
        && let Some(block) = battle.block(index)
    {
        let heading = format!(
            "{} · {}",
            battle.fighter(index).label,
            name_for_gm(battle, index)
        );
        let mut pages = Pages::default();
        pages.section(&key::stat_block(&heading, block));
        (description, ..) = pages.into_page(0);
    }
    if description.is_empty() {
        let notes = notes(battle, &teller, &reminders, controls.creature);
        let mut log = fight.log.clone();
        log.retain(|entry| !matches!(entry.happening, Happening::RuleToRead { .. }));
        let parts = [
            lines_within(&roster(battle), LONGEST_PART),
            log_lines(&teller, &log, LOG_LINES),
            lines_within(&notes, LONGEST_PART),
        ];
        description = parts.iter().filter(|part| !part.is_empty()).join("\n");
    }
    let mut embed = CreateEmbed::new()
        .colour(GM_COLOUR)
        .title(text::excerpt(&title, LONGEST_TITLE));
    if !description.is_empty() {
        embed = embed.description(description);
    }
    controls.add_to(Reply::default().embed(embed))
}

/// Returns the answer to `/hp`, which is one line: "G1 4/10 HP · Mira 0/12 HP, down".
pub fn hit_points(changed: &HpChanged) -> Reply {
    let mut reports = Vec::new();
    for (name, hp) in &changed.results {
        let down = if hp.left == 0 { ", down" } else { "" };
        reports.push(format!("{name} {} HP{down}", fraction(*hp)));
    }
    if reports.is_empty() {
        return Reply::notice("That counted, and the fight has since ended.");
    }
    Reply::notice(&reports.join(" · "))
}

/// Returns what takes the tracker's place when a fight ends: who was overcome and how, and a button
/// back to the party's room.
pub fn aftermath(ended: &EndedFight) -> Reply {
    let mut words = "The fight is over.".to_owned();
    let fates = [
        ("Recorded as dead", None),
        ("Fled", Some(Retreat::Fled)),
        ("Yielded", Some(Retreat::Yielded)),
    ];
    for (heading, fate) in fates {
        let mut labels = Vec::new();
        for fighter in &ended.fight.fighters {
            if let Some(foe) = &fighter.foe
                && foe.is_overcome()
                && foe.retreat.filter(|_| foe.hp > 0) == fate
            {
                labels.push(&fighter.label);
            }
        }
        if !labels.is_empty() {
            words += &format!(" {heading}: {}.", text::listed(labels, "and"));
        }
    }
    if ended.xp > 0 {
        words += &format!(
            " That earns {} XP, which is shared out when the adventure ends.",
            ended.xp
        );
    }
    if !ended.dying.is_empty() {
        let names = text::listed(&ended.dying, "and");
        words += &format!(" Still dying: {names}. /hp heals, and a rest wakes.");
    }

    let room = ended.room;
    let back = Action::Walk(ended.listing.id, room).button(&format!("Back to room {room}"));
    Reply::notice(&words).about(&ended.listing).buttons([back])
}
