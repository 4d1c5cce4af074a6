//! The party's post, and the private messages by which its characters are changed.

use itertools::Itertools;
use serde_json::json;
use serenity::all::{ButtonStyle, CreateEmbed};

use super::markup::{Pages, first_page};
use super::{PLAYER_COLOUR, Reply, back_and_more};
use crate::bot::action::MenuEntry;
use crate::bot::party_action::PartyAction;
use crate::model::character::{Character, CharacterId, MOST_CHARACTERS, MOST_PER_PLAYER};
use crate::model::run::Pause;
use crate::output::key::{self, Line};
use crate::play::{Joined, LootKey, Rested, Roster};

/// Returns an embed with the `wanted` page of some characters' lines, and the index of that page and
/// the number of pages.
fn characters_page(characters: &[Character], wanted: usize) -> (CreateEmbed, usize, usize) {
    let mut pages = Pages::default();
    for character in characters {
        for line in key::character_lines(character) {
            pages.line("", &line);
        }
        pages.gap();
    }
    let (description, page, count) = pages.into_page(wanted);
    let embed = CreateEmbed::new().colour(PLAYER_COLOUR);
    (embed.description(description), page, count)
}

/// Returns the `wanted` page of the public post that lists a party, with its button to join.
pub fn roster(characters: &[Character], wanted: usize) -> Reply {
    let join = PartyAction::Join.control().button("Join");
    let mut buttons = vec![join.style(ButtonStyle::Primary)];
    if characters.is_empty() {
        let words = format!(
            "This table has no party yet. Press Join: a name and a class are enough. Each player \
             may have {MOST_PER_PLAYER} characters, and the table {MOST_CHARACTERS}."
        );
        return Reply::notice(&words).buttons(buttons);
    }

    let mut living = characters.iter().filter(|character| !character.is_dead());
    if living.any(|character| character.level_due().is_some()) {
        let level_up = PartyAction::LevelUp.control().button("Level up");
        buttons.push(level_up.style(ButtonStyle::Success));
    }
    buttons.push(PartyAction::Manage.control().button("Items, or leave"));
    let (embed, page, count) = characters_page(characters, wanted);
    buttons.extend(back_and_more(page, count, |to| {
        PartyAction::Show(Some(to)).control()
    }));
    Reply::default()
        .embed(embed.title("The party"))
        .buttons(buttons)
}

/// Returns the private answer to `/party join`, which shows every figure that the character has.
pub fn joined(joined: &Joined) -> Reply {
    let character = &joined.character;
    let name = &character.name;
    let mut words = if joined.is_new {
        format!("{name} has joined the party. To change a figure, /party join with the same name.")
    } else {
        format!("{name} has been changed.")
    };
    if character.class.is_none() {
        words += " With no class, whatever you leave out is a fighter's.";
    }
    let (embed, ..) = characters_page(std::slice::from_ref(character), 0);
    let show = PartyAction::Show(None).control().button("Post the party");
    Reply::notice(&words).embed(embed).buttons([show])
}

/// Returns the private message with a user's characters, a menu of what they carry, and a menu that
/// takes one of them out of the party.
pub fn management(roster: &Roster) -> Reply {
    let characters: Vec<Character> = roster.changeable().cloned().collect();
    if characters.is_empty() {
        return Reply::notice("You have no character at this table. /party join adds one.");
    }
    let mut items = Vec::new();
    let mut leavers = Vec::new();
    for character in &characters {
        // A menu may not hold them all, and the newest are the likeliest to be wanted.
        let names = character.loot.iter().rev().map(|item| &item.name);
        for name in names.unique() {
            let label = format!("{}: {name}", character.name);
            items.push(MenuEntry::new(
                &label,
                &json!([character.id, LootKey::of(name)]),
            ));
        }
        let label = format!("{} leaves, with all XP and loot", character.name);
        leavers.push(MenuEntry::new(&label, &character.name));
    }
    let (embed, ..) = characters_page(&characters, 0);
    let item_menu = PartyAction::Items.control();
    let leave_menu = PartyAction::Leave.control();
    Reply::default()
        .embed(embed)
        .menu(item_menu.menu("Hand over, use up or drop an item", items))
        .menu(leave_menu.menu("Take a character out, for good", leavers))
}

/// Returns the message that asks who is to have one of a character's items.
pub fn what_to_do_with_item(roster: &Roster, owner: CharacterId, key: LootKey) -> Reply {
    let Some(character) = roster.changeable().find(|one| one.id == owner) else {
        return management(roster);
    };
    let mut loot = character.loot.iter();
    let Some(item) = loot.find(|item| LootKey::of(&item.name) == key) else {
        return management(roster);
    };

    let mut buttons = Vec::new();
    for other in &roster.characters {
        if other.id != owner && !other.is_dead() {
            let hand = PartyAction::Hand(owner, key, Some(other.id)).control();
            buttons.push(hand.button(&format!("Give to {}", other.name)));
        }
    }
    let drop = PartyAction::Hand(owner, key, None).control();
    buttons.push(drop.button("Use up or drop").style(ButtonStyle::Danger));
    buttons.push(PartyAction::Manage.control().button("◀ Back"));
    Reply::notice(&format!("{} has {}.", character.name, item.name)).buttons(buttons)
}

/// Returns the public post that says what a rest did for the party.
pub fn rest(pause: Pause, party: &[Rested]) -> Reply {
    let description = first_page(&rest_lines(party));
    let embed = CreateEmbed::new()
        .colour(PLAYER_COLOUR)
        .title(pause.label())
        .description(description);
    Reply::default().embed(embed)
}

/// Returns a line on what a rest did for each character who was hurt, or one line for a party of
/// whom none was.
fn rest_lines(party: &[Rested]) -> Vec<Line> {
    let mut lines = Vec::new();
    for Rested {
        character,
        recovery,
    } in party
    {
        let health = &character.health;
        if recovery.hp == 0 && health.hp == health.most_hp {
            continue;
        }
        let mut words = match recovery.hit_dice_spent {
            0 if recovery.hp == 0 => "spends no hit die".to_owned(),
            0 => format!("regains {}", recovery.hp),
            1 => format!("spends a hit die and regains {}", recovery.hp),
            dice => format!("spends {dice} hit dice and regains {}", recovery.hp),
        };
        if recovery.hp > 0 && recovery.hp == health.hp {
            words = format!("is tended and wakes, then {words}");
        }
        words += &format!(": {}.", key::health_in_words(character));
        lines.push(key::labelled(&character.name, &words));
    }
    if lines.is_empty() {
        lines.push(Line::of("The party is rested, and unhurt."));
    }
    lines
}
