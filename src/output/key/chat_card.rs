//! The GM's card of a room as a chat shows it, cut down to suit a phone.

use itertools::Itertools;
use strum::VariantArray;

use super::exits::ExitDetail;
use super::furniture::{inventory, main_uses, shortest_uses};
use super::room::{GmLines, gm_facts, note_lines};
use super::terrain::terrain_in_brief;
use super::{Card, Line, Section, occupants};
use crate::content::Content;
use crate::model::dungeon::{Dungeon, Room, Treasure};
use crate::util::text;

/// About this many characters of Markdown fill a phone's screen, with the picture and the controls.
const ONE_SCREEN: usize = 1190;
/// No card should have more than this, which leaves a margin in 2,000 for escapes.
const LONGEST_CARD: usize = 1960;

/// How far a card has been cut down. Each step includes those before it, and whatever it leaves out
/// is one tap away.
#[derive(Clone, Copy, PartialEq, PartialOrd, VariantArray)]
enum Brevity {
    Whole,
    /// The signs of the rooms beyond are left to the menu for looking ahead, and the lengths of
    /// passages to the map.
    BareExits,
    /// The three uses of furniture are the shortest, and terrain that can be walked over has a few
    /// words.
    ShortRules,
    /// The tactics are left to the room's rules, and to the tracker.
    NoTactics,
    TwoUses,
    OneUse,
    /// Some of what is said of the people is left to the room's rules.
    BriefPeople,
    NoUses,
}

/// The lines of a card that depend on the party.
#[derive(Default)]
pub struct Situation {
    /// What the party has done in the room, and where the story stands.
    pub progress: Vec<Line>,
    /// Which characters notice what.
    pub noticed: Vec<Line>,
}

impl Card {
    /// Returns all that a GM needs to run a room from a chat, in short sections. It names all the
    /// furniture. It is cut down to one screen if that is possible with a use still spelt out.
    /// A card that must be scrolled anyway keeps as much as it can.
    pub fn for_gm_in_chat(
        content: &Content,
        dungeon: &Dungeon,
        room: &Room,
        situation: &Situation,
    ) -> Self {
        let cut = |&brevity: &Brevity| cut_down(content, dungeon, room, situation, brevity);
        let steps = Brevity::VARIANTS.iter();
        let mild_steps = steps.clone().filter(|&&step| step <= Brevity::OneUse);
        let mut card = mild_steps
            .map(cut)
            .find(|card| length_of(card) <= ONE_SCREEN)
            .or_else(|| steps.map(cut).find(|card| length_of(card) <= LONGEST_CARD))
            .unwrap_or_else(|| cut(&Brevity::NoUses));

        // The GM's own notes may be of any length, and must not crowd anything out.
        let after_progress = usize::from(!situation.progress.is_empty());
        if let Some(notes) = Section::new("", note_lines(room)) {
            card.sections.insert(after_progress, notes);
        }
        // The exits come last, and must not be what goes on to a second page.
        if length_of(&card) > LONGEST_CARD && card.sections.len() > after_progress {
            card.sections[after_progress..].rotate_right(1);
        }
        card
    }
}

/// Returns a room's card at one step of brevity, without the GM's notes.
fn cut_down(
    content: &Content,
    dungeon: &Dungeon,
    room: &Room,
    situation: &Situation,
    brevity: Brevity,
) -> Card {
    let exit_detail = if brevity >= Brevity::BareExits {
        ExitDetail::Bare
    } else {
        ExitDetail::Short
    };
    let mut lines = GmLines::of(content, dungeon, room, exit_detail);
    let mut uses = main_uses(room);
    if brevity >= Brevity::ShortRules {
        uses = shortest_uses(room);
        lines.terrain = terrain_in_brief(dungeon.floor_containing(room), room);
    }
    if brevity >= Brevity::NoTactics {
        lines.tactics.clear();
    }
    if brevity >= Brevity::TwoUses {
        uses.truncate(2);
    }
    if brevity >= Brevity::OneUse {
        uses.truncate(1);
    }
    let is_crowded = brevity >= Brevity::BriefPeople;
    if is_crowded {
        lines.people = occupants::people(content, dungeon, room, true);
    }
    let facts = occupants::needed_facts(dungeon.story(), room, is_crowded);
    lines.people.extend(facts);
    if brevity >= Brevity::NoUses {
        uses.clear();
    }

    let attitude = occupants::attitude(content, dungeon, room);
    lines.monsters.extend(attitude);
    if let Some(oddity) = &room.oddity
        && !oddity.glimpse.noun.is_empty()
    {
        let words = match oddity.as_trap() {
            Some(_) => "The menu rolls a wrong answer. Play the rest by hand.".to_owned(),
            None => format!("Play the {} by hand: no button.", oddity.glimpse.noun),
        };
        lines.finds.push(Line::default().italic(words));
    }
    let noticed = situation.noticed.clone();
    let mut groups = vec![&lines.people, &lines.monsters, &lines.tactics, &lines.finds];
    // Whoever roams is named on every card, and needs introducing only on the first.
    if dungeon.floors[0].entrance_room() == Some(room.number) {
        groups.push(&situation.progress);
    }
    let words = groups.into_iter().flatten().map(Line::words).join(" ");
    let absent = occupants::named_but_absent(dungeon, room, &words);
    let groups = [
        situation.progress.clone(),
        lines.people,
        [lines.monsters, lines.tactics].concat(),
        [lines.finds, lines.terrain, lines.treasure, noticed, absent].concat(),
        inventory(room).into_iter().chain(uses).collect(),
        lines.ways_out,
    ];
    let sections = groups.map(|group| Section::new("", group));
    let mut facts = gm_facts(dungeon, room);
    // An oddity may hold gold, which only its own words tell of.
    if room.treasure.iter().all(Treasure::is_handout) && room.oddity.is_none() {
        facts += " · no treasure";
    }
    Card {
        number: room.number,
        name: room.name.to_string(),
        facts,
        read_aloud: lines.read_aloud,
        sections: sections.into_iter().flatten().collect(),
    }
}

/// Returns how many characters of Markdown a card takes, before its words are escaped.
fn length_of(card: &Card) -> usize {
    let length = |line: &Line| text::length(&line.markdown(str::to_owned)) + "\n".len();
    let mut total = "-# ".len() + text::length(&card.facts);
    for line in &card.read_aloud {
        total += "> ".len() + length(line);
    }
    for section in &card.sections {
        total += "\n".len() + section.lines.iter().map(length).sum::<usize>();
    }
    total
}
