//! What a button, a menu or a form does.
//!
//! An action is written into its control's id, so it needs no memory and works after any restart.
//! Ids live on in old messages: a variant may be added or removed, but its meaning must not change.
//! An id proves nothing, since anyone can send any id, so `play` checks the caller every time.

use serde::{Deserialize, Serialize};
use serenity::all::{
    ButtonStyle, CreateActionRow, CreateButton, CreateSelectMenu, CreateSelectMenuKind,
    CreateSelectMenuOption,
};

use super::delve_action::DelveAction;
pub use super::fight_action::FightAction;
use super::party_action::PartyAction;
use crate::model::dungeon::{Id, RoomNumber};
use crate::model::run::{Mark, Pause, StoryAction};
use crate::model::time::Minutes;
use crate::output::export::Audience;
use crate::output::render::Style;
use crate::play::{
    CampaignId, DungeonId, DungeonQuery, EditId, FightId, FormHashes, InvitationId, Listing,
    MonsterId, Press, PressKind, RunId, UserId,
};
use crate::util::text;

/// What every id begins with, so that a later format can be told from this one.
const VERSION: &str = "1";
/// The most entries in a menu or a list of suggestions.
pub const MENU_LENGTH: usize = 25;
const LONGEST_ENTRY_LABEL: usize = 100;
const LONGEST_BUTTON_LABEL: usize = 80;

/// What one control does. Its fields have no names, since an id holds only 100 characters. Pages
/// count from 0.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    /// A button that opens a room's card in a new message.
    Room(DungeonId, RoomNumber),
    /// A button that turns a room's card to a page.
    RoomPage(DungeonId, RoomNumber, usize),
    /// A menu of rooms, which opens the chosen one in a new message.
    Rooms(DungeonId),
    /// A button that opens a room's card in place of its own message.
    Walk(DungeonId, RoomNumber),
    /// A menu of rooms, which opens the chosen one in place of its own message.
    Walks(DungeonId),
    /// A button that turns the overview to a page.
    Overview(DungeonId, usize),
    /// A button that shows a map. If it names a floor, the map takes the place of its message.
    Map(DungeonId, Option<u8>, Style, Audience),
    /// A button that shows the story. If it names a page, that takes the place of its message.
    Story(DungeonId, Option<usize>),
    /// A button that shows a room's rules or furniture, with pages as for the story.
    Sheet(DungeonId, RoomNumber, ReferencePage, Option<usize>),
    /// A button that shows the recap, with pages as for the story.
    Recap(DungeonId, Option<usize>),
    /// A button that shows a menu of formats. That menu has this action too, and exports.
    Export(DungeonId),

    /// A button that reveals a room, or the part of it that has this token.
    Reveal(DungeonId, RoomNumber, Option<String>),
    /// A button that posts the job, reveals the entrance, and gives the GM its card.
    Start(DungeonId),
    /// A button that takes the party from the first room into the second, and reveals that.
    WalkOn(DungeonId, RoomNumber, RoomNumber),
    /// A button that confirms revealing every room.
    RevealAll(DungeonId),
    /// A button that confirms hiding all that a run has seen.
    HideAll(DungeonId),
    /// The menu of a room's card, whose values are [`CardChoice`]s.
    Choices(DungeonId, RoomNumber),
    /// A button that makes one such choice.
    Choose(DungeonId, RoomNumber, CardChoice),
    /// A button that rolls on the wandering table.
    Wander(DungeonId),
    /// A button that starts a fight in a room, or else in the party's. The last field adds the
    /// creatures of one entry of the wandering table.
    Fight(DungeonId, Option<RoomNumber>, Option<u8>),
    /// A control of a fight. The number is the version of the fight that its message shows.
    InFight(FightId, u32, FightAction),

    /// A control for the party, its loot, a trap or an ending.
    Party(PartyAction),
    /// A control of a delve.
    Delve(DungeonId, DelveAction),

    /// A button that opens a room's form.
    Edit(DungeonId, RoomNumber),
    /// A room's form, with hashes of what it opened with.
    Save(DungeonId, RoomNumber, FormHashes),
    /// A button that opens the story's form.
    EditStory(DungeonId),
    /// The story's form, with hashes of what it opened with.
    SaveStory(DungeonId, [u32; 3]),
    /// A button that shows the button for a room's form, and the four controls below.
    Changes(DungeonId, RoomNumber),
    /// A button that opens the form for adding something. The form submits this action too.
    Add(DungeonId, RoomNumber),
    /// A button that opens the form for moving something. The form submits this action too.
    Move(DungeonId, RoomNumber),
    /// A menu that removes the chosen thing from the room.
    Remove(DungeonId, RoomNumber),
    /// A menu that rolls the chosen part of the room again.
    Restock(DungeonId, RoomNumber),
    /// A button that takes an edit back.
    UndoEdit(DungeonId, EditId),

    /// A button that makes another dungeon with the same options.
    Another(DungeonId),
    /// A menu of dungeons, which recalls the chosen one.
    Recall,
    /// A button that confirms deleting a dungeon.
    Delete(DungeonId),
    /// A menu of runs, which makes the channel play the chosen one.
    Runs(DungeonId),
    /// A menu of runs, which asks whether to delete the chosen one.
    SpareRuns(DungeonId),
    /// A button that confirms deleting a run.
    DeleteRun(DungeonId, RunId),

    /// A button that shows a page of a campaign's monsters.
    Monsters(CampaignId, usize),
    /// A button that shows a page of one monster. With no monster named, it is a menu of them.
    Monster(CampaignId, Option<MonsterId>, usize),
    /// A button that opens the form for pasting a monster. The form submits this action too.
    PasteMonster(CampaignId),
    /// A button that asks whether to remove a monster, or with `true` confirms it.
    RemoveMonster(CampaignId, MonsterId, bool),

    /// A button that shows a page of a campaign's dungeons.
    Campaign(CampaignId, u32),
    /// A button that confirms deleting a campaign.
    DeleteCampaign(CampaignId),
    /// A button that accepts an invitation, or with `false` declines it.
    Invitation(InvitationId, bool),
    /// A button that confirms erasing this user's data.
    Forget(UserId),
    /// A button that answers "no" to any question.
    Cancel,
}

/// What a room's card leaves one tap away.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReferencePage {
    Rules,
    Furniture,
}

/// What a GM can do with a room, or with one thing in it, from its card.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CardChoice {
    /// Reveals the room, and moves the party there.
    Enter,
    /// Reveals the part of the room that has this token.
    Show(String),
    Record(Record),
    /// Does something to the story, such as working a mechanism.
    Story(StoryAction),
    /// Asks what to do with the thing that has this key, when several things can be done with it.
    Ask(String),
    /// Asks whom this trap catches.
    Spring(Id),
    /// Asks how the adventure ends.
    End,
}

impl CardChoice {
    /// Returns how a second press of this choice is guarded against, or `None` if it does no harm.
    fn press_kind(&self) -> Option<PressKind> {
        match self {
            Self::Enter | Self::Show(_) | Self::Spring(_) => Some(PressKind::Reusable),
            Self::Story(_) => Some(PressKind::Costly),
            Self::Record(Record::Wait(..)) => Some(PressKind::Versioned),
            Self::Record(Record::Mark(_) | Record::Tally(..)) | Self::Ask(_) | Self::End => None,
        }
    }
}

/// What can be recorded from a room's card.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Record {
    Mark(Mark),
    /// That a door is open or a trap is sprung, or with `false` that it is not.
    Tally(Id, bool),
    /// A pause. The time that had passed when the card was drawn serves as the entry's version.
    Wait(Pause, Minutes),
}

/// One thing to pick, in a menu or among suggestions.
#[derive(Debug, PartialEq)]
pub struct MenuEntry {
    pub label: String,
    pub value: String,
}

impl MenuEntry {
    /// Returns an entry whose label is cut to what Discord allows.
    pub fn new(label: &str, value: &impl ToString) -> Self {
        Self {
            label: text::excerpt(label, LONGEST_ENTRY_LABEL),
            value: value.to_string(),
        }
    }

    /// Returns the entry for a room, whose value is its number.
    pub fn room(number: RoomNumber, name: &str) -> Self {
        Self::new(&format!("{number}. {name}"), &number)
    }

    /// Returns the entry for a dungeon, whose value picks it even if others have its name.
    pub fn dungeon(listing: &Listing) -> Self {
        Self::new(&listing.label(), &DungeonQuery::token(listing.id))
    }
}

impl Action {
    /// Returns the id of a control that has this action.
    pub fn id(&self) -> String {
        format!("{VERSION}{}", serde_json::json!(self))
    }

    /// Returns the action in a control's id, or `None` if this version does not understand it.
    pub fn parse(id: &str) -> Option<Self> {
        serde_json::from_str(id.strip_prefix(VERSION)?).ok()
    }

    /// Returns the name of the action in an id, for the log. The rest may hold a user's text.
    pub fn kind_of(id: &str) -> String {
        // The name is the first string in the id's JSON.
        match id.split('"').nth(1) {
            Some(name) if Self::parse(id).is_some() => name.to_owned(),
            _ => "unknown".to_owned(),
        }
    }

    /// Returns what the control with this id is about: one fight, one delve, or else its kind of action.
    pub fn subject_of(id: &str) -> String {
        match Self::parse(id) {
            Some(Self::InFight(fight, ..)) => format!("fight {}", fight.0),
            Some(Self::Delve(dungeon, _)) => format!("delve {}", dungeon.0),
            _ => Self::kind_of(id),
        }
    }

    /// Describes a press of this control for the guard against double presses. `value` is what was
    /// picked from a menu. It returns `None` if doing the same twice does no harm.
    pub fn press(&self, user: UserId, message: i64, value: Option<&str>) -> Option<Press> {
        let control = format!("{} {}", self.id(), value.unwrap_or_default());
        let kind = match self {
            Self::InFight(_, _, FightAction::Mention) => PressKind::Costly,
            // Who pressed, and where, is left out. If a player and the GM both end the same turn,
            // one on the board and one on the tracker, it must end only once.
            Self::InFight(..) => return Some(Press::new(&control, PressKind::Versioned)),
            Self::Choices(..) => serde_json::from_str::<CardChoice>(value?)
                .ok()?
                .press_kind()?,
            Self::Choose(_, _, choice) => choice.press_kind()?,
            Self::Party(action) => action.press_kind()?,
            Self::Delve(_, action) => action.press_kind()?,
            Self::Another(_) => PressKind::Costly,
            // This button only shows the menu that exports.
            Self::Export(_) if value.is_none() => return None,
            Self::Export(_)
            | Self::Fight(..)
            | Self::Start(_)
            | Self::WalkOn(..)
            | Self::Remove(..)
            | Self::Restock(..)
            | Self::Reveal(..)
            | Self::RevealAll(_) => PressKind::Reusable,
            _ => return None,
        };
        let identity = format!("{} {message} {control}", user.0);
        Some(Press::new(&identity, kind))
    }

    /// Returns a grey button that has this action.
    pub fn button(&self, label: &str) -> CreateButton {
        CreateButton::new(self.id())
            .label(text::excerpt(label, LONGEST_BUTTON_LABEL))
            .style(ButtonStyle::Secondary)
    }

    /// Returns a row with a menu that has this action, or `None` if there is nothing to choose.
    /// Entries that do not fit are left out.
    pub fn menu(
        &self,
        placeholder: &str,
        entries: impl IntoIterator<Item = MenuEntry>,
    ) -> Option<CreateActionRow> {
        let mut options = Vec::new();
        for entry in entries.into_iter().take(MENU_LENGTH) {
            options.push(CreateSelectMenuOption::new(entry.label, entry.value));
        }
        if options.is_empty() {
            return None;
        }
        let menu = CreateSelectMenu::new(self.id(), CreateSelectMenuKind::String { options });
        Some(CreateActionRow::SelectMenu(menu.placeholder(placeholder)))
    }

    /// Returns a red button that has this action, and a Cancel button to go beside it.
    pub fn confirmation(&self, label: &str) -> [CreateButton; 2] {
        [
            self.button(label).style(ButtonStyle::Danger),
            Self::Cancel.button("Cancel"),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_in_old_messages_keep_their_meaning() {
        let (dungeon, campaign) = (DungeonId(7), CampaignId(2));
        let hashes = serde_json::from_str("[1,2,3,4]").unwrap();
        for (id, action) in [
            (r#"1{"room":[7,3]}"#, Action::Room(dungeon, 3)),
            (r#"1{"room-page":[7,3,1]}"#, Action::RoomPage(dungeon, 3, 1)),
            (r#"1{"rooms":7}"#, Action::Rooms(dungeon)),
            (r#"1{"overview":[7,1]}"#, Action::Overview(dungeon, 1)),
            (
                r#"1{"map":[7,2,"print","players"]}"#,
                Action::Map(dungeon, Some(2), Style::Print, Audience::Players),
            ),
            (
                r#"1{"reveal":[7,3,"trap.1.4.5"]}"#,
                Action::Reveal(dungeon, 3, Some("trap.1.4.5".into())),
            ),
            (r#"1{"start":7}"#, Action::Start(dungeon)),
            (r#"1{"walk-on":[7,3,4]}"#, Action::WalkOn(dungeon, 3, 4)),
            (r#"1{"edit":[7,3]}"#, Action::Edit(dungeon, 3)),
            (
                r#"1{"save":[7,3,[1,2,3,4]]}"#,
                Action::Save(dungeon, 3, hashes),
            ),
            (
                r#"1{"undo-edit":[7,4]}"#,
                Action::UndoEdit(dungeon, EditId(4)),
            ),
            (r#"1{"reveal-all":7}"#, Action::RevealAll(dungeon)),
            (r#"1{"hide-all":7}"#, Action::HideAll(dungeon)),
            (r#"1{"runs":7}"#, Action::Runs(dungeon)),
            (r#"1{"spare-runs":7}"#, Action::SpareRuns(dungeon)),
            (
                r#"1{"delete-run":[7,4]}"#,
                Action::DeleteRun(dungeon, RunId(4)),
            ),
            (r#"1{"story":[7,null]}"#, Action::Story(dungeon, None)),
            (
                r#"1{"sheet":[7,3,"rules",1]}"#,
                Action::Sheet(dungeon, 3, ReferencePage::Rules, Some(1)),
            ),
            (r#"1{"walk":[7,3]}"#, Action::Walk(dungeon, 3)),
            (r#"1{"walks":7}"#, Action::Walks(dungeon)),
            (r#"1{"choices":[7,3]}"#, Action::Choices(dungeon, 3)),
            (
                r#"1{"choose":[7,3,{"show":"clue.4"}]}"#,
                Action::Choose(dungeon, 3, CardChoice::Show("clue.4".into())),
            ),
            (r#"1{"recap":[7,null]}"#, Action::Recap(dungeon, None)),
            (
                r#"1{"fight":[7,3,null]}"#,
                Action::Fight(dungeon, Some(3), None),
            ),
            (
                r#"1{"in-fight":[5,9,{"hp":["G1",-5]}]}"#,
                Action::InFight(FightId(5), 9, FightAction::Hp("G1".into(), -5)),
            ),
            (r#"1{"changes":[7,3]}"#, Action::Changes(dungeon, 3)),
            (r#"1{"add":[7,3]}"#, Action::Add(dungeon, 3)),
            (r#"1{"move":[7,3]}"#, Action::Move(dungeon, 3)),
            (r#"1{"remove":[7,3]}"#, Action::Remove(dungeon, 3)),
            (r#"1{"restock":[7,3]}"#, Action::Restock(dungeon, 3)),
            (r#"1{"edit-story":7}"#, Action::EditStory(dungeon)),
            (
                r#"1{"save-story":[7,[1,2,3]]}"#,
                Action::SaveStory(dungeon, [1, 2, 3]),
            ),
            (r#"1{"monsters":[2,0]}"#, Action::Monsters(campaign, 0)),
            (
                r#"1{"monster":[2,4,0]}"#,
                Action::Monster(campaign, Some(MonsterId(4)), 0),
            ),
            (r#"1{"paste-monster":2}"#, Action::PasteMonster(campaign)),
            (
                r#"1{"remove-monster":[2,4,true]}"#,
                Action::RemoveMonster(campaign, MonsterId(4), true),
            ),
            (r#"1{"another":7}"#, Action::Another(dungeon)),
            (r#"1{"wander":7}"#, Action::Wander(dungeon)),
            (r#"1{"export":7}"#, Action::Export(dungeon)),
            (r#"1"recall""#, Action::Recall),
            (r#"1{"delete":7}"#, Action::Delete(dungeon)),
            (r#"1{"campaign":[2,0]}"#, Action::Campaign(campaign, 0)),
            (
                r#"1{"delete-campaign":2}"#,
                Action::DeleteCampaign(campaign),
            ),
            (
                r#"1{"invitation":[5,true]}"#,
                Action::Invitation(InvitationId(5), true),
            ),
            (r#"1{"forget":9}"#, Action::Forget(UserId(9))),
            (r#"1"cancel""#, Action::Cancel),
        ] {
            assert_eq!(
                (Action::parse(id), action.id().as_str()),
                (Some(action.clone()), id)
            );
        }
    }
}
