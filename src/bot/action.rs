//! What a button, a menu or a form does. The action is its component's id, so it needs no memory
//! and works after any restart. Ids live on in old messages: add variants, but never change one.
//! An id proves nothing, since anyone can send any id: `play` checks the caller every time.

use serde::{Deserialize, Serialize};
use serenity::all::{
    ButtonStyle, CreateActionRow, CreateButton, CreateSelectMenu, CreateSelectMenuKind,
    CreateSelectMenuOption,
};

use crate::model::dungeon::{Id, RoomNumber};
use crate::model::run::{Mark, Pause};
use crate::model::time::Minutes;
use crate::output::export::Audience;
use crate::output::render::Style;
use crate::play::{
    CampaignId, DungeonId, DungeonQuery, EditId, FightId, FormHashes, InvitationId, Listing,
    MonsterId, RunId, UserId,
};
use crate::util::text;

const VERSION: &str = "1";
pub const MENU_LENGTH: usize = 25;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Room(DungeonId, RoomNumber),
    /// A later page of a room's card.
    RoomPage(DungeonId, RoomNumber, usize),
    /// A menu whose values are room numbers.
    Rooms(DungeonId),
    /// A page of the overview.
    Overview(DungeonId, usize),
    Map(DungeonId, Option<u8>, Style, Audience),
    /// With the token of a part, or else the room.
    Reveal(DungeonId, RoomNumber, Option<String>),
    /// A menu whose values are tokens of parts.
    Parts(DungeonId, RoomNumber),
    Edit(DungeonId, RoomNumber),
    Save(DungeonId, RoomNumber, FormHashes),
    /// A room's restock, by its count. Newer messages have `UndoEdit`.
    Undo(DungeonId, RoomNumber, u32),
    UndoEdit(DungeonId, EditId),
    RevealAll(DungeonId),
    HideAll(DungeonId),
    /// A menu whose values are runs, to switch to.
    Runs(DungeonId),
    /// A menu whose values are runs, to be asked about deleting.
    SpareRuns(DungeonId),
    DeleteRun(DungeonId, RunId),
    /// With a page, it turns the message that it is on.
    Story(DungeonId, Option<usize>),
    Sheet(DungeonId, RoomNumber, ReferencePage, Option<usize>),
    /// To the next room's card, in place of this one; as a button, and as a menu whose values are room numbers.
    Walk(DungeonId, RoomNumber),
    Walks(DungeonId),
    /// A menu whose values are [`Record`]s.
    Records(DungeonId, RoomNumber),
    /// With a page, it turns the message that it is on.
    Recap(DungeonId, Option<usize>),
    /// In a room, or else the party's; with the wanderers on a face of the table.
    Fight(DungeonId, Option<RoomNumber>, Option<u8>),
    /// With the version of the fight that its message shows.
    InFight(FightId, u32, FightAction),
    /// The ways to change a room; a button and then its form, twice; and a menu, twice.
    Changes(DungeonId, RoomNumber),
    Add(DungeonId, RoomNumber),
    Move(DungeonId, RoomNumber),
    Remove(DungeonId, RoomNumber),
    Restock(DungeonId, RoomNumber),
    EditStory(DungeonId),
    /// With digests of what its form opened with.
    SaveStory(DungeonId, [u32; 3]),
    /// A page of a campaign's monsters.
    Monsters(CampaignId, usize),
    /// A page of one; or a menu whose values are monsters.
    Monster(CampaignId, Option<MonsterId>, usize),
    /// A button, and then its form.
    PasteMonster(CampaignId),
    /// With whether it has been confirmed.
    RemoveMonster(CampaignId, MonsterId, bool),
    Another(DungeonId),
    Wander(DungeonId),
    /// A button, and then a menu whose values are formats.
    Export(DungeonId),
    /// A menu whose values are dungeons.
    Recall,
    Delete(DungeonId),
    Campaign(CampaignId, u32),
    DeleteCampaign(CampaignId),
    Invitation(InvitationId, bool),
    Forget(UserId),
    Cancel,
}

/// What a room's card leaves one tap away.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReferencePage {
    Rules,
    Furniture,
}

/// What can be recorded from a room's card.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Record {
    Mark(Mark),
    Tally(Id, bool),
    /// With the minutes that had passed when the card was drawn.
    Wait(Pause, Minutes),
}

/// Tokens go by their labels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FightAction {
    /// A button, and then its form.
    Join,
    Next,
    /// A button, and a menu whose values are tokens.
    Track,
    Pick,
    Hp(String, i16),
    /// A menu whose values are conditions.
    Condition(String),
    Attack(String, u8),
    Avrae,
    End,
}

/// One thing to pick, in a menu or among suggestions.
#[derive(Debug, PartialEq)]
pub struct MenuEntry {
    pub label: String,
    pub value: String,
}

impl MenuEntry {
    pub fn new(label: &str, value: &impl ToString) -> Self {
        Self {
            label: text::excerpt(label, 100),
            value: value.to_string(),
        }
    }

    pub fn room(number: RoomNumber, name: &str) -> Self {
        Self::new(&format!("{number}. {name}"), &number)
    }

    pub fn dungeon(listing: &Listing) -> Self {
        Self::new(&listing.label(), &DungeonQuery::token(listing.id))
    }
}

impl Action {
    pub fn id(&self) -> String {
        format!("{VERSION}{}", serde_json::json!(self))
    }

    pub fn parse(id: &str) -> Option<Self> {
        serde_json::from_str(id.strip_prefix(VERSION)?).ok()
    }

    /// The name in an id, without the rest, which may hold a user's text.
    pub fn kind_of(id: &str) -> String {
        id.split('"')
            .nth(1)
            .filter(|_| Self::parse(id).is_some())
            .unwrap_or("unknown")
            .to_owned()
    }

    pub fn button(&self, label: &str) -> CreateButton {
        CreateButton::new(self.id())
            .label(text::excerpt(label, 80))
            .style(ButtonStyle::Secondary)
    }

    /// A row of its own, or nothing if there is nothing to choose.
    pub fn menu(
        &self,
        placeholder: &str,
        offers: impl IntoIterator<Item = MenuEntry>,
    ) -> Option<CreateActionRow> {
        let option = |offer: MenuEntry| CreateSelectMenuOption::new(offer.label, offer.value);
        let options: Vec<_> = offers.into_iter().take(MENU_LENGTH).map(option).collect();
        let menu = |options| {
            CreateSelectMenu::new(self.id(), CreateSelectMenuKind::String { options })
                .placeholder(placeholder)
        };
        (!options.is_empty()).then(|| CreateActionRow::SelectMenu(menu(options)))
    }

    /// This, in red, beside Cancel.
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
        let stamps = serde_json::from_str("[1,2,3,4]").unwrap();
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
            (r#"1{"parts":[7,3]}"#, Action::Parts(dungeon, 3)),
            (r#"1{"edit":[7,3]}"#, Action::Edit(dungeon, 3)),
            (
                r#"1{"save":[7,3,[1,2,3,4]]}"#,
                Action::Save(dungeon, 3, stamps),
            ),
            (r#"1{"undo":[7,3,1]}"#, Action::Undo(dungeon, 3, 1)),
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
            (r#"1{"records":[7,3]}"#, Action::Records(dungeon, 3)),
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
