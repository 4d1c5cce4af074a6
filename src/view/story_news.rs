//! What the players are told when something is done to the story. It is only what their characters
//! could see or hear from where they stand.

use crate::model::dungeon::{Boon, Dungeon, Mechanism, Person, Story};
use crate::model::run::{Event, Run, Secret, StoryAction, StoryEvent};
use crate::util::text::capitalised;

/// Returns the sentences that tell the players of an action, whose `events` have yet to be recorded
/// in the `run`. There are none if they perceive nothing of it.
pub fn story_news(
    dungeon: &Dungeon,
    run: &Run,
    action: StoryAction,
    events: &[Event],
) -> Vec<String> {
    if action.undone().is_some() {
        return Vec::new();
    }
    let story = dungeon.story();
    let mut sentences = of_action(story, run, action, events).unwrap_or_default();
    let lure = story.hunt.as_ref().and_then(|hunt| hunt.follows.as_ref());
    if lure.is_some() && run.roamers(dungeon).is_some() && !run.is_followed(story) {
        let mut after = run.clone();
        after.extend(events.iter().cloned());
        if after.is_followed(story) && after.roamers(dungeon).is_some() {
            sentences.push("Something has started to follow you.".to_owned());
        }
    }
    for event in events {
        if let Event::Story(StoryEvent::Alarm(stage)) = event {
            sentences.extend(
                story
                    .alarm_stage(*stage)
                    .map(|stage| stage.text.to_string()),
            );
        }
    }
    sentences
}

/// Returns what the players perceive of an action itself, apart from any alarm that it raises.
fn of_action(
    story: &Story,
    run: &Run,
    action: StoryAction,
    events: &[Event],
) -> Option<Vec<String>> {
    let is_party_with =
        |person: &&Person| run.party == Some(run.story.room_of(person.serial, person.room));
    let sentence = match action {
        StoryAction::Work(serial) => {
            return Some(of_working(
                story.mechanism_with_serial(serial)?,
                run,
                events,
            ));
        }
        StoryAction::PutBack(serial) => {
            let mechanism = story
                .mechanism_with_serial(serial)
                .filter(|one| run.party == Some(one.room))?;
            format!("{} is as it was.", capitalised(&mechanism.name))
        }
        StoryAction::Satisfy(serial) => {
            return Some(of_boons(
                story,
                run,
                story.person_with_serial(serial).filter(is_party_with)?,
            ));
        }
        StoryAction::Take(serial) => match story.thing_with_serial(serial) {
            Some(thing) if run.party == Some(thing.room) => format!("You have {}.", thing.name),
            Some(_) => return None,
            None => {
                let person = story.person_with_serial(serial).filter(is_party_with)?;
                format!("{} is in your care.", capitalised(&person.name))
            }
        },
        StoryAction::Accuse(serial) => {
            let mystery = story.mystery.as_ref()?;
            let suspect = story.person_with_serial(serial)?;
            let is_right = suspect.id == mystery.culprit;
            let outcome = if is_right {
                &mystery.if_right
            } else {
                &mystery.if_wrong
            };
            format!("You accuse {}. {outcome}", suspect.name)
        }
        StoryAction::Lure if run.party == Some(story.hunt.as_ref()?.ground) => {
            "The bait is taken.".to_owned()
        }
        StoryAction::Incite => story.feud.as_ref()?.battle.to_string(),
        StoryAction::BreakOff => {
            story.person(Person::LEADER).filter(is_party_with)?;
            "Your quarry breaks off, and is gone.".to_owned()
        }
        _ => return None,
    };
    Some(vec![sentence])
}

/// Returns what the party perceives of a mechanism being worked: its report if they stand by it, and
/// each change that the `events` let them see.
fn of_working(mechanism: &Mechanism, run: &Run, events: &[Event]) -> Vec<String> {
    let mut sentences = Vec::new();
    if run.party == Some(mechanism.room) {
        sentences.push(mechanism.report.clone());
    }
    for change in &mechanism.changes {
        let is_seen = events.contains(&Event::Shown {
            room: change.room,
            secret: Secret::Changed(mechanism.serial, change.room),
        });
        if is_seen && run.party == Some(change.room) {
            sentences.push(change.after.clone());
        }
    }
    sentences
}

/// Returns a sentence for each boon that a person gives, or one to say that they are content.
fn of_boons(story: &Story, run: &Run, person: &Person) -> Vec<String> {
    let name = capitalised(&person.short_name);
    let mut sentences = vec![format!("{name} is satisfied.")];
    for boon in &person.gives {
        sentences.extend(match boon {
            Boon::Tells(fact) if run.knows(story, fact) => {
                Some(format!("{name} confirms what you had learnt."))
            }
            Boon::Tells(fact) => story.words_telling(person, fact).map(String::from),
            Boon::Hands(id) => {
                let of_thing = story.thing(id).map(|thing| &thing.name);
                let handed = of_thing.or(story.person(id).map(|person| &person.name));
                let verb = if run.holds(story, id) {
                    "may keep"
                } else {
                    "have"
                };
                handed.map(|handed| format!("You {verb} {handed}."))
            }
            Boon::Passage => Some("You have leave to pass.".to_owned()),
            Boon::Diversion => {
                Some("The guards at the heart of the place will be drawn off.".to_owned())
            }
            Boon::Map => Some("You are shown how the place lies.".to_owned()),
            Boon::Joins => Some(format!("{name} comes with you.")),
            Boon::Heals => {
                Some("Your wounds are tended: each of you is healed as by a potion.".to_owned())
            }
            Boon::Pays => Some(format!("You are paid {}.", story.fee)),
        });
    }
    sentences
}
