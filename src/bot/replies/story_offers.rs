//! The controls by which a GM acts on the story from a room's card, and the report of what came of it.

use serenity::all::{ButtonStyle, CreateButton};

use super::markup::Pages;
use super::room_things::{Offer, RoomThing};
use super::{Reply, gm_embed, wanderers};
use crate::bot::action::{Action, CardChoice};
use crate::content::Content;
use crate::model::dungeon::{AlarmResponse, Id, Mechanism, RoomNumber, Story};
use crate::model::run::{Secret, StoryAction};
use crate::output::key::{self, Line};
use crate::play::{Saved, StoryOutcome};
use crate::util::grouping::grouped;
use crate::util::text::capitalised;

/// The entry of the card's menu under which an action is offered.
#[derive(PartialEq)]
enum Entry {
    /// That of the mechanism, person or thing whose name or nature is this secret.
    Of(Secret),
    /// One of its own, which has this name.
    Named(&'static str),
}

/// Returns the offers for the mechanism, person or thing in a room that a `secret` is about.
pub(super) fn story_offers_for(saved: &Saved, room: RoomNumber, secret: Secret) -> Vec<Offer> {
    offers_under(saved, room, &Entry::Of(secret))
}

/// Returns the entries of a card's menu that belong to the story as a whole: the feud, the alarm, the
/// quarry and the accusation.
pub(super) fn story_entries(saved: &Saved, room: RoomNumber) -> Vec<RoomThing> {
    let entry = |name: &'static str| RoomThing {
        key: name.to_lowercase(),
        name: name.to_owned(),
        offers: offers_under(saved, room, &Entry::Named(name)),
    };
    ["Feud", "Alarm", "Quarry", "Accuse"].map(entry).into()
}

fn offers_under(saved: &Saved, room: RoomNumber, wanted: &Entry) -> Vec<Offer> {
    let story = saved.as_made().story();
    let mut offers = Vec::new();
    for action in saved.run.story_actions(saved.as_made(), room) {
        if entry_for(story, action) == *wanted
            && let Some(label) = label_of(story, action)
        {
            offers.push(Offer::new(&label, CardChoice::Story(action)));
        }
    }
    offers
}

fn entry_for(story: &Story, action: StoryAction) -> Entry {
    use StoryAction::*;
    match action {
        Work(serial) | PutBack(serial) | UndoWork(serial) => Entry::Of(Secret::Workings(serial)),
        Take(serial) | UndoTake(serial) if story.thing_with_serial(serial).is_some() => {
            Entry::Of(Secret::Thing(serial))
        }
        Take(serial) | UndoTake(serial) | Satisfy(serial) | UndoSatisfy(serial) => {
            Entry::Of(Secret::Person(serial))
        }
        Accuse(_) | UndoAccuse(_) => Entry::Named("Accuse"),
        RaiseAlarm(_) | LowerAlarm(_) => Entry::Named("Alarm"),
        Incite | UndoIncite => Entry::Named("Feud"),
        Lure | UndoLure | BreakOff => Entry::Named("Quarry"),
    }
}

/// Returns what the control for an action says, under the name of its entry.
fn label_of(story: &Story, action: StoryAction) -> Option<String> {
    let name_of = |serial: Id| Some(&story.person_with_serial(serial)?.name);
    Some(match action {
        StoryAction::Work(serial) => story.mechanism_with_serial(serial)?.action.clone(),
        StoryAction::PutBack(serial) => story.mechanism_with_serial(serial)?.reverse_action.clone(),
        StoryAction::UndoWork(_) => "undo: it was not worked".to_owned(),
        StoryAction::Satisfy(_) => "win them over: post what they give".to_owned(),
        StoryAction::UndoSatisfy(_) => "undo: not won over".to_owned(),
        StoryAction::Take(serial) if name_of(serial).is_some() => {
            "take them along with the party".to_owned()
        }
        StoryAction::Take(_) => "give it to the players".to_owned(),
        StoryAction::UndoTake(_) => "undo: not taken".to_owned(),
        StoryAction::Accuse(serial) => name_of(serial)?.clone(),
        StoryAction::UndoAccuse(serial) => format!("undo: {} is not accused", name_of(serial)?),
        StoryAction::RaiseAlarm(stage) => {
            let result = match story.alarm_stage(stage)?.response {
                AlarmResponse::Wary => "Stealth gets Disadvantage",
                AlarmResponse::Search => "the patrol hunts the party",
                AlarmResponse::Muster => "no ruse will work",
            };
            format!("raise it to stage {stage}, for a noise or a sighting: {result}")
        }
        StoryAction::LowerAlarm(stage) => format!("lower it to stage {stage}"),
        StoryAction::Lure => "lure it here".to_owned(),
        StoryAction::UndoLure => "undo: it is not lured".to_owned(),
        StoryAction::Incite => format!("set them on {}", story.feuding_parties()?.1.short_name),
        StoryAction::UndoIncite => "undo: there was no battle".to_owned(),
        StoryAction::BreakOff => "it breaks off".to_owned(),
    })
}

/// Returns the button that works a room's mechanism, if it has one that is at rest.
pub(super) fn mechanism_button(saved: &Saved, room: RoomNumber) -> Option<CreateButton> {
    let mut mechanisms = saved.dungeon.story().mechanisms_in(room);
    let mechanism = mechanisms.find(|one| !saved.run.story.is_worked(&one.id))?;
    let choice = CardChoice::Story(StoryAction::Work(mechanism.serial));
    let label = format!(
        "{}: {}",
        capitalised(&mechanism.glimpse.noun),
        mechanism.action
    );
    let button = Action::Choose(saved.listing.id, room, choice).button(&label);
    Some(button.style(ButtonStyle::Primary))
}

/// Returns the GM's report on an action in a room, or `None` if the card says all that there is. A
/// report on a mechanism or a battle lists its victims, and has a button to undo it.
pub fn story_report(
    content: &Content,
    outcome: &StoryOutcome,
    room: RoomNumber,
    action: StoryAction,
) -> Option<Reply> {
    if let Some(meeting) = &outcome.attackers {
        return Some(wanderers::attackers(
            content,
            &outcome.listing,
            &outcome.dungeon,
            meeting,
        ));
    }
    let story = outcome.dungeon.story();
    let id = outcome.listing.id;
    let mut pages = Pages::default();
    let mut buttons = Vec::new();
    let (title, undo) = match action {
        StoryAction::Work(serial) => {
            let mechanism = story.mechanism_with_serial(serial)?;
            for change in &mechanism.changes {
                let label = format!("Room {}.", change.room);
                pages.line("", &key::labelled(&label, &change.after));
                let label = format!("Open room {}", change.room);
                buttons.push(Action::Room(id, change.room).button(&label));
            }
            pages.line("", &Line::of(remarks_on_working(story, mechanism, outcome)));
            (capitalised(&mechanism.name), StoryAction::UndoWork(serial))
        }
        StoryAction::Incite => {
            let (attackers, victim) = story.feuding_parties()?;
            let title = format!("{attackers} against {}", victim.short_name);
            (title, StoryAction::UndoIncite)
        }
        _ => return None,
    };
    let casualties = outcome
        .casualties
        .iter()
        .map(|one| key::casualty(&one.name, &one.harm));
    for alike in grouped(casualties, Line::words) {
        let count = match alike.len() {
            1 => Line::default(),
            count => Line::of(format!("{count} × ")),
        };
        pages.line("", &count.then(alike[0].clone()));
    }
    buttons.push(Action::Choose(id, room, CardChoice::Story(undo)).button("Undo"));

    let (first_page, ..) = pages.into_page(0);
    let embed = gm_embed(&outcome.listing).title(title);
    Some(
        Reply::default()
            .embed(embed.description(first_page))
            .buttons(buttons),
    )
}

/// Tells the GM what is left for them to do once a mechanism has been worked, which is nothing.
fn remarks_on_working(story: &Story, mechanism: &Mechanism, outcome: &StoryOutcome) -> String {
    let mut remarks = Vec::new();
    if story.heist.is_some() {
        remarks.push(if mechanism.does.alarm {
            "Its noise has raised the alarm."
        } else {
            "It does not raise the alarm."
        });
    }
    remarks.push(if outcome.casualties.is_empty() {
        "Nobody was caught, so there is nothing to roll."
    } else {
        "The bot has rolled for those who were there:"
    });
    remarks.join(" ")
}
