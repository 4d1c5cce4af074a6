//! The words for everything that is refused or goes wrong. Each says what to do next.

use super::Reply;
use super::party_refusals::party_refusal_text;
use crate::bot::failure::{Failure, Obstacle};
use crate::fight::{BadMove, LONGEST_NAME, MOST_CHARACTERS, MOST_FIGHTERS};
use crate::import::MAX_MONSTERS;
use crate::model::dungeon::MAX_NAME;
use crate::play::{
    FormField, MAX_CAMPAIGNS, MAX_DUNGEONS, MAX_GMS, MAX_RUNS, OwnersRight, PlayError, Refusal,
    Unsaved, UnsavedCause,
};
use crate::store::StoreError;
use crate::util::text;

const MISSING_PERMISSION: &str = "Discord refused the reply for want of a permission. Ask a server \
                                  admin to give the bot Embed Links and Attach Files here, or use \
                                  it in a DM.";
/// The most characters in a list of the rooms that a party has seen.
const LONGEST_SEEN_LIST: usize = 300;
/// The most characters in a list of the things that match what was typed.
const LONGEST_MATCH_LIST: usize = 700;
const LONGEST_FILE_NAME: usize = 100;

/// Returns the message that tells a user why their request failed.
pub fn failure(failure: &Failure) -> Reply {
    let words = match failure {
        Failure::Play(PlayError::Refused(refusal)) => refusal_text(refusal),
        Failure::Play(PlayError::Store(error)) => database_text(error),
        Failure::Obstacle(obstacle) => obstacle_text(obstacle),
        Failure::Discord(_) if failure.lacks_permission() => {
            format!("{MISSING_PERMISSION} Whatever you changed is saved.")
        }
        Failure::Discord(_) => "Discord did not take the reply. What you asked for may be saved \
                                all the same: check with /recall before you try again."
            .into(),
        Failure::Busy => {
            "The bot has too many pictures to draw just now. Try again in a minute.".into()
        }
        Failure::Panicked => "Something went wrong inside the bot, and it has been logged. Your \
                              saved dungeons are safe."
            .into(),
    };
    Reply::notice(&words)
}

/// Words a rule of play that stopped a request.
fn refusal_text(refusal: &Refusal) -> String {
    match refusal {
        Refusal::RepeatedPress => "That has counted already.".into(),
        Refusal::Party(why) => party_refusal_text(why),
        Refusal::Delve(why) => super::delves::refusal_text(why),

        Refusal::NotYourDungeon => {
            "That dungeon has been deleted, or you are not one of its GMs.".into()
        }
        Refusal::NoOpenDungeon => "You have no open dungeon. Make one with /dungeon, or open a \
                                   saved one with /recall."
            .into(),
        Refusal::NothingRevealedYet => {
            "Nothing has been revealed here yet. Wait for the GM to show you a room, or see /help."
                .into()
        }
        Refusal::CannotWalkOn { from, to } => format!(
            "Nothing was revealed: the party has left room {from}, or the way to room {to} is \
             shut. To show it anyway, use /reveal."
        ),
        Refusal::GmOnly => "That is for the GM of this table. Players can use /map and /room to \
                            look again at what has been revealed."
            .into(),
        Refusal::NoDungeonMatches { typed } => format!(
            "None of your dungeons matches {}. /campaign show lists them.",
            quoted(typed, MAX_NAME)
        ),
        Refusal::WhichDungeon(found) => {
            let names = found
                .iter()
                .map(|one| format!("{} ({})", one.name, one.campaign.name));
            several_match(names)
        }

        Refusal::NoRoomMatches { dungeon, rooms } => {
            format!("No room matches that. {dungeon} has rooms 1 to {rooms}.")
        }
        Refusal::NoSeenRoomMatches { seen } if seen.is_empty() => {
            "No room matches that. Nothing has been revealed yet.".into()
        }
        Refusal::NoSeenRoomMatches { seen } => format!(
            "No room matches that. The party has seen: {}.",
            text::clip(&text::listed(seen, "and"), LONGEST_SEEN_LIST)
        ),
        Refusal::WhichRoom { rooms, .. } => several_match(
            rooms
                .iter()
                .map(|room| format!("{}. {}", room.number, room.name)),
        ),
        Refusal::NoSuchRoom => "This dungeon has no such room.".into(),
        Refusal::WhichPart { room, labels } => {
            format!(
                "Name one part of room {room}. It has: {}.",
                labels.join("; ")
            )
        }
        Refusal::NoSuchFunction {
            theme,
            typed,
            known,
        } => format!(
            "A {theme} has no {}. Try {}.",
            quoted(typed, MAX_NAME),
            text::listed(known, "or")
        ),

        Refusal::NoOpenCampaign => {
            "You have no campaign yet. /dungeon or /campaign create makes one.".into()
        }
        Refusal::NoCampaignsToList => {
            "You have no campaigns yet. /dungeon or /campaign create makes one.".into()
        }
        Refusal::NotYourCampaign => {
            "That campaign has been deleted, or you are not one of its GMs.".into()
        }
        Refusal::NoCampaignMatches { typed } => format!(
            "You have no campaign called {}. /campaign list shows yours, and /campaign create \
             makes one.",
            quoted(typed, MAX_NAME)
        ),
        Refusal::WhichCampaign { typed } => format!(
            "Several of your campaigns match {}. Pick one from the suggestions.",
            quoted(typed, MAX_NAME)
        ),
        Refusal::CampaignNameTaken { name } => format!(
            "There is already a campaign called {name}. Pick another name, or open it with \
             /campaign use."
        ),
        Refusal::TooManyCampaigns => {
            format!("One user can own {MAX_CAMPAIGNS} campaigns. /campaign delete makes space.")
        }
        Refusal::OwnerOnly { campaign, right } => {
            let deed = match right {
                OwnersRight::AddGm => "add a GM",
                OwnersRight::RemoveGm => "remove another GM",
                OwnersRight::DeleteCampaign => "delete it",
                OwnersRight::DeleteDungeon => "delete its dungeons",
                OwnersRight::DeleteRun => "delete a run",
            };
            format!("Only the owner of {campaign} can {deed}.")
        }
        Refusal::BotAsGm => "A bot cannot be a GM.".into(),
        Refusal::AlreadyGm { campaign } => format!("They are already a GM of {campaign}."),
        Refusal::NotAGm { campaign } => format!("They are not a GM of {campaign}."),
        Refusal::OwnerCannotLeave { campaign } => {
            format!("The owner cannot leave {campaign}. /campaign delete ends it.")
        }
        Refusal::TooManyGms => format!("A campaign can have {MAX_GMS} GMs, and this one has."),
        Refusal::InvitationClosed => {
            "That invitation is for someone else, or is no longer open.".into()
        }
        Refusal::NotYourData => {
            "That button is someone else's. /forget-me erases your own data.".into()
        }
        Refusal::MonsterGone => "That monster has been removed from the campaign.".into(),
        Refusal::TooManyMonsters { total } => format!(
            "A campaign keeps up to {MAX_MONSTERS} monsters, and that would make {total}. Nothing \
             was added."
        ),

        Refusal::BadRequest(why) => why.to_string(),
        Refusal::TooManyDungeons => format!(
            "One user can keep {MAX_DUNGEONS} dungeons, and this campaign's owner has that many. \
             /delete makes space."
        ),
        Refusal::BadEdit(why) => why.to_string(),
        Refusal::EmptyNote => "That note is empty.".into(),
        Refusal::DungeonTooLarge => "This dungeon is as large as a file can be and still be \
                                     imported. Remove something first."
            .into(),
        Refusal::CannotUndo => {
            "That has been undone already, or a later change has replaced it.".into()
        }

        Refusal::TooManyRuns => {
            format!("A dungeon can have {MAX_RUNS} runs. /recall lists them, to delete one.")
        }
        Refusal::RunGone => "That run has been deleted.".into(),
        Refusal::OnlyRun => "That is this dungeon's only run. /unreveal room:all clears it.".into(),
        Refusal::StoryHasMovedOn => "That has been done already, or cannot be done now. Open the room again to see what can.".into(),
        Refusal::ThingGone => "That is no longer in the room.".into(),
        Refusal::TimeHasPassed => "Time has passed since that card was drawn, so no more was \
                                   added. Use /wait, or open the room again."
            .into(),
        Refusal::NoWanderingTable => {
            "This dungeon was imported without a wandering-monster table.".into()
        }

        Refusal::BadExport(why) => why.to_string(),
        Refusal::RoomNotSeen { room } => format!(
            "The players have not seen room {room} yet. Reveal the room first, then its parts."
        ),
        Refusal::BehindSecretDoor => "That lies behind a secret door that the players have not \
                                      found. Reveal the door first."
            .into(),
        Refusal::TablePlaysAnother { open } => format!(
            "This channel has been playing another dungeon. To post {open} instead, name it in the \
             dungeon option."
        ),
        Refusal::NotRevealed { dungeon } => format!(
            "That has not been revealed here in {dungeon}, your open dungeon. /recall opens \
             another."
        ),
        Refusal::PassageNotRevealed => {
            "That passage was not revealed by itself. If it shows, that \
                                        is because both its rooms do: unreveal one."
                .into()
        }

        Refusal::BadMove(bad_move) => bad_move_text(bad_move),
        Refusal::PartyInNoRoom => {
            "The party is in no room yet. Reveal one, or name it: /fight room:3.".into()
        }
        Refusal::FightStillOn { room } => {
            format!("The fight in room {room} is still on. /fight brings it back, to end it.")
        }
        Refusal::NoFightHere => "There is no fight here. The GM starts one with /fight, and moves \
                                 things for good with /move room:."
            .into(),
        Refusal::NobodyToHurt => "There is no fight here, and no party. The GM starts a fight with \
                                  /fight, and /party join adds a character."
            .into(),
        Refusal::FightOver | Refusal::FightElsewhere => "That fight is over.".into(),
        Refusal::BoardReplaced => "This fight has moved to a later message.".into(),
        Refusal::FightRoomHidden => {
            "That fight's room is hidden from the players. /fight shows it again.".into()
        }
        Refusal::FightGmOnly => "That is for the GM. Players can Join, take their own turns, and \
                                 use /move and /hp on their own characters."
            .into(),
        Refusal::NotYourTurn => "Only the GM, or whoever's turn it is, can end a turn.".into(),
        Refusal::NotYourToken => "You can move and change only your own characters. The rest is \
                                  for the GM."
            .into(),
    }
}

/// Words a change that a fight could not take.
fn bad_move_text(bad_move: &BadMove) -> String {
    match bad_move {
        BadMove::NobodyToFight { room } => {
            format!("Nobody is left to fight in room {room}. Name another room, or roll /wander.")
        }
        BadMove::RoomGone => "That fight's room is gone.".into(),
        BadMove::BadName => {
            format!("A character needs a name of up to {LONGEST_NAME} characters, such as Mira.")
        }
        BadMove::BadInitiative => "Give your initiative as a total, such as 17, or as a bonus to \
                                   roll, such as +2."
            .into(),
        BadMove::TooManyFighters => {
            format!("No wanderers join a fight of {MOST_FIGHTERS}. End it, and start another.")
        }
        BadMove::TooManyCharacters => {
            format!("A fight holds {MOST_CHARACTERS} characters, and this one has them.")
        }
        BadMove::NoSuchToken { typed, labels } => format!(
            "There is no token {}. Try {}.",
            quoted(typed, LONGEST_NAME),
            text::listed(labels, "or")
        ),
        BadMove::BadHpChange => "Give the change with its sign: -7 or -7 fire for damage, +3 for \
                                 healing, or 5 temp for temporary hit points."
            .into(),
        BadMove::HpNotKept { name } => {
            format!("No hit points are kept for {name}. /party join lets the bot keep them.")
        }
        BadMove::NoSuchSquare { typed, example } => format!(
            "{} is no square of the board. Give a column and a row from the picture, such as \
             {example}.",
            quoted(typed, LONGEST_NAME)
        ),
        BadMove::SquareTaken => "Somebody is standing there.".into(),
        BadMove::CannotGetThere => {
            "That token can get no nearer: the way is shut or not revealed, \
                                    or it is held fast."
                .into()
        }
        BadMove::NoLongerPossible => {
            "The fight has moved on, and that can no longer be done.".into()
        }
        BadMove::NotRecharged => "That has been used, and has not come back yet.".into(),
        BadMove::CannotAct => "That character is in no state to act.".into(),
        BadMove::OutOfTurn => "It is not that character's turn.".into(),
        BadMove::AlreadyActed => "That part of the turn is spent. Press Next turn.".into(),
        BadMove::OutOfReach => "That target cannot be reached in this turn.".into(),
        BadMove::NobodyInEarshot => {
            "No friend of theirs is within three passages. /wander or /add \
                                     can still bring somebody in."
                .into()
        }
        BadMove::TooLateToUndo => "That can no longer be undone, as more has happened to the same \
                                   fighters. /hp and /move can put it right."
            .into(),
    }
}

/// Words unreadable input, or a limit of Discord's or of the bot's.
fn obstacle_text(obstacle: &Obstacle) -> String {
    match obstacle {
        Obstacle::UnknownCommand => "That command, or one of its options, is not one that this \
                                     version of the bot has. Pick it from Discord's list again; \
                                     /help shows them."
            .into(),
        Obstacle::UnknownControl => "This version of the bot does not understand that. Type /room \
                                     or /recall for a new message with buttons that work. /help \
                                     lists the other commands."
            .into(),
        Obstacle::UnreadableForm => "Discord sent that form in a shape that the bot cannot read. \
                                     Nothing was changed."
            .into(),
        Obstacle::BadDice(why) | Obstacle::NoSuchRule(why) => why.clone(),
        Obstacle::EmptyReferencePage { room } => format!("Room {room} has none of that now."),
        Obstacle::BadFile { name, why } => not_imported(name, &why.to_string()),
        Obstacle::FileNotFetched { name } => {
            not_imported(name, "Discord would not hand the file over")
        }
        Obstacle::BadPastedMonster(why) => format!("Nothing was added: {why}."),
        Obstacle::RateLimited => "You are going faster than the bot allows one user. Wait a few \
                                  seconds and try again."
            .into(),
        Obstacle::TooManyJobs { most } => format!(
            "You have {most} of these under way, which is the most for one user. Ask again when \
             one has arrived."
        ),
        Obstacle::FormTooLate => "The bot was too slow to open the form. Please try again.".into(),
        Obstacle::UploadTooLarge { name } => format!(
            "{name} cannot be made small enough for this channel's upload limit. Try one floor at \
             a time, or a DM with the bot."
        ),
        Obstacle::TooManyMessages => "That is more than Discord lets one command send. Export one \
                                      floor at a time, with the floor option."
            .into(),
        Obstacle::TakenBack => "That was unrevealed while it was on its way.".into(),
        Obstacle::RevealNotPosted {
            may_have_arrived,
            lacks_permission,
        } => {
            let fate = if *may_have_arrived {
                "may not have reached"
            } else {
                "did not reach"
            };
            let words = format!(
                "That {fate} the channel, but it counts as revealed, so players can open it with \
                 /room. Reveal it again, or take it back with /unreveal."
            );
            if *lacks_permission {
                format!("{MISSING_PERMISSION} {words}")
            } else {
                words
            }
        }
        Obstacle::BoardOutOfReach => "That counted, but the fight's message could not be changed \
                                      from here. Use /fight at the table."
            .into(),
    }
}

/// Words a failure of the database for a user, who can do little but tell its host.
fn database_text(error: &StoreError) -> String {
    let cause = match error {
        StoreError::Full => "is full",
        StoreError::Disk => "is on a disk that is full or failing",
        StoreError::Locked => "is locked or very busy",
        StoreError::ReadOnly => "is read-only",
        _ => "has a fault",
    };
    format!(
        "The bot's database {cause}, so that did not go through. Nothing was lost. Try again, and \
         tell whoever hosts the bot if it lasts."
    )
}

/// Says why one field of a form was not saved, in a sentence without its full stop.
pub fn unsaved_text(unsaved: &Unsaved) -> String {
    let field = match unsaved.field {
        FormField::Name => "The name",
        FormField::Description => "The read-aloud text",
        FormField::Notes => "The text of the notes",
        FormField::Hook => "The job",
        FormField::Truth => "The truth",
        FormField::Names => "The names",
    };
    match &unsaved.cause {
        UnsavedCause::ChangedByAnother => {
            let was = if unsaved.field == FormField::Names {
                "were"
            } else {
                "was"
            };
            format!("{field} {was} changed by someone else while your form was open")
        }
        UnsavedCause::BadLength(lengths) => {
            format!(
                "{field} must be {} to {} characters",
                lengths.start(),
                lengths.end()
            )
        }
    }
}

/// Returns what a user typed in quotation marks, cut to `limit` characters.
fn quoted(typed: &str, limit: usize) -> String {
    format!("\"{}\"", text::excerpt(typed, limit))
}

/// Lists the things that match what was typed, and asks for one of them.
fn several_match(names: impl Iterator<Item = String>) -> String {
    let names = text::clip(&text::listed(names, "and"), LONGEST_MATCH_LIST);
    format!("That matches {names}. Pick one from the suggestions.")
}

/// Says that a user's file was not imported, and why.
fn not_imported(file_name: &str, why: &str) -> String {
    let file_name = text::clip(file_name, LONGEST_FILE_NAME);
    format!("{file_name} was not imported, and nothing has changed: {why}.")
}
