//! The words for what is refused about a party or an ending. Each says what to do next.

use strum::VariantArray;

use crate::model::character::{
    Class, LONGEST_NAME, MOST_CHARACTERS, MOST_PER_PLAYER, MOST_POSSESSIONS,
};
use crate::model::english::classes::UnclearClass;
use crate::model::run::LONGEST_ENDING;
use crate::play::PartyRefusal;
use crate::util::text;

/// A refusal quotes no more than this many characters of what was typed.
const LONGEST_QUOTE: usize = 60;

pub(super) fn party_refusal_text(refusal: &PartyRefusal) -> String {
    let quoted = |typed: &str| format!("\"{}\"", text::excerpt(typed, LONGEST_QUOTE));
    match refusal {
        PartyRefusal::BadName => format!("A character's name has 1 to {LONGEST_NAME} characters."),
        PartyRefusal::UnclearClass {
            typed,
            why: UnclearClass::Unknown,
        } => format!(
            "{} names no class that the bot knows: {}. Pick the nearest, and type your own AC and \
             hit points.",
            quoted(typed),
            text::listed(Class::VARIANTS, "or")
        ),
        PartyRefusal::UnclearClass {
            typed,
            why: UnclearClass::Several,
        } => format!(
            "{} has more than one class or level. Give the main class and the total level, such as \
             Wizard 5.",
            quoted(typed)
        ),
        PartyRefusal::BadFigure {
            figure,
            typed,
            allowed,
        } => format!(
            "{figure} must be one whole number from {} to {}, not {}.",
            allowed.start(),
            allowed.end(),
            quoted(typed)
        ),
        PartyRefusal::PartyFull => {
            format!("A party has {MOST_CHARACTERS} characters at most. /party leave takes one out.")
        }
        PartyRefusal::TooManyOwn => format!(
            "A player has {MOST_PER_PLAYER} characters at most. /party leave takes one out."
        ),
        PartyRefusal::NotYours { name } => format!(
            "{name} is somebody else's character, whom only they or the GM can change. A character \
             of your own needs another name."
        ),
        PartyRefusal::NotForOthers => {
            "Only this table's GM can add a character for somebody else.".into()
        }
        PartyRefusal::NoSuchCharacter { names, .. } if names.is_empty() => {
            "This table has no party. /party join starts one.".into()
        }
        PartyRefusal::NoSuchCharacter { typed, names } => format!(
            "{} is no one character's name. The party is {}.",
            quoted(typed),
            text::listed(names, "and")
        ),
        PartyRefusal::CharacterGone => "That character has left the party.".into(),
        PartyRefusal::NoCharacter => {
            "You have no living character at this table. /party join adds one.".into()
        }
        PartyRefusal::NoLevelDue => "None of your characters is due a level.".into(),

        PartyRefusal::ItemGone => {
            "Somebody has taken that already, or it is gone. /party show says who has what.".into()
        }
        PartyRefusal::CarriesTooMuch { name } => format!(
            "{name} carries {MOST_POSSESSIONS} items, which is the most. Drop one under /party show."
        ),
        PartyRefusal::AlreadySprung => {
            "That trap has been sprung or disarmed. The card's menu can set it again.".into()
        }
        PartyRefusal::AlreadyUndone => "That has been undone already, or is too old to be.".into(),

        PartyRefusal::FightStillOn => {
            "A fight is still on. End it first, so that its foes count: /fight brings it back."
                .into()
        }
        PartyRefusal::AlreadyEnded => {
            "This adventure has ended already, and is paid only once. /story has Undo and Next \
             adventure."
                .into()
        }
        PartyRefusal::NotEnded { dungeon } => {
            format!("{dungeon} has not ended. Press End the adventure, under /story.")
        }
        PartyRefusal::NoSuchEnding => "The story has no such ending. Open /story again.".into(),
        PartyRefusal::BadEnding => format!("An ending has 1 to {LONGEST_ENDING} characters."),
        PartyRefusal::BadPay { typed } => format!(
            "{} is no sum of money. Type one such as 150 gp, or 0 if the job is not paid.",
            quoted(typed)
        ),
        PartyRefusal::SequelNeedsStory => {
            "A sequel needs a story, and a single room has none. Leave out rooms:1.".into()
        }
    }
}
