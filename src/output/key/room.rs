//! One room's entry: all that a GM needs to run it, or all that players know of it.

use super::exits::{ExitDetail, exit_lines, stairs_line};
use super::furniture::{Explained, counted_name};
use super::mechanisms::mechanism_lines;
use super::progress::handout;
use super::story::labelled;
use super::tactics::tactics_line;
use super::terrain::terrain_lines;
use super::{Line, Section, occupants};
use crate::content::Content;
use crate::model::dungeon::{
    Dungeon, Exit, ExitNames, Furniture, FurnitureGroup, Glimpse, LightKind, Mount, Room,
    RoomNumber, Trap, Treasure, Way, bounds_without_stairs, square_name,
};
use crate::model::rules::FEET_PER_SQUARE;
use crate::util::geometry::Rect;
use crate::util::grouping::grouped;
use crate::util::text::{self, capitalised};
use crate::view::{Handout, RoomView, View};

/// An entry that has this many characters already does not explain its furniture.
const FULL_ENTRY: usize = 1250;
/// An entry with more characters than this would not fit a phone's screen, so its people are told
/// briefly.
const CROWDED_ENTRY: usize = 1800;

/// One room's entry in the key, in words that Discord, Markdown and PDF can each set in their own
/// way.
#[derive(Debug, Clone, PartialEq)]
pub struct Card {
    pub number: RoomNumber,
    pub name: String,
    /// Its size and its light.
    pub facts: String,
    /// Its paragraphs, with the words that the entry answers in bold.
    pub read_aloud: Vec<Line>,
    pub sections: Vec<Section>,
}

/// The GM's lines on a room, in groups, before they are fitted to a page or a screen.
pub(super) struct GmLines {
    pub read_aloud: Vec<Line>,
    pub people: Vec<Line>,
    pub monsters: Vec<Line>,
    pub tactics: Vec<Line>,
    /// Things, clues, the oddity, mechanisms and traps.
    pub finds: Vec<Line>,
    pub terrain: Vec<Line>,
    pub treasure: Vec<Line>,
    pub ways_out: Vec<Line>,
}

impl GmLines {
    pub fn of(content: &Content, dungeon: &Dungeon, room: &Room, exit_detail: ExitDetail) -> Self {
        let floor = dungeon.floor_containing(room);
        let exits = dungeon.exits(room.number);
        let in_sight = occupants::in_sight(content, dungeon, room);
        let words_aloud = format!("{in_sight} {}", room.description);

        let mut finds = occupants::finds(dungeon, room);
        if let Some(oddity) = &room.oddity {
            finds.push(occupants::answer(
                &oddity.glimpse,
                &oddity.name,
                &oddity.text,
            ));
        }
        finds.extend(mechanism_lines(dungeon, room));
        finds.extend(trap_lines(room, &exits));
        Self {
            read_aloud: paragraphs(&words_aloud, &occupants::nouns(dungeon, room)),
            people: occupants::people(content, dungeon, room, false),
            monsters: occupants::fight(content, dungeon, room),
            tactics: Vec::from_iter(tactics_line(dungeon, room)),
            finds,
            terrain: terrain_lines(floor, room),
            treasure: treasure_lines(room),
            ways_out: exit_lines(dungeon, room, &exits, exit_detail),
        }
    }

    fn all(&self) -> impl Iterator<Item = &Line> {
        let groups = [
            &self.read_aloud,
            &self.people,
            &self.monsters,
            &self.tactics,
            &self.finds,
            &self.terrain,
            &self.treasure,
            &self.ways_out,
        ];
        groups.into_iter().flatten()
    }
}

impl Card {
    /// Returns all that a GM needs to run a room from a document: what to read aloud, then their own
    /// notes, who and what is there, and the ways out. `explained` records the uses of furniture that
    /// have been spelt out.
    pub fn for_gm(
        content: &Content,
        dungeon: &Dungeon,
        room: &Room,
        explained: &mut Explained,
    ) -> Self {
        let mut lines = GmLines::of(content, dungeon, room, ExitDetail::Full);
        let length: usize = lines.all().map(Line::length).sum();
        // The last fight needs the weakness in front of the GM, however long its entry is.
        if length > CROWDED_ENTRY && room.leader().is_none() {
            lines.people = occupants::people(content, dungeon, room, true);
        }
        let mut uses = Vec::new();
        if length < FULL_ENTRY {
            uses.extend(explained.main_uses(room));
        }

        let groups = [
            note_lines(room),
            lines.people,
            lines.monsters,
            lines.tactics,
            lines.finds,
            lines.terrain,
            lines.treasure,
            uses,
            lines.ways_out,
        ];
        Self {
            number: room.number,
            name: room.name.to_string(),
            facts: gm_facts(dungeon, room),
            read_aloud: lines.read_aloud,
            sections: Vec::from_iter(Section::new("", groups.concat())),
        }
    }

    /// Returns what the players know of a room: its read-aloud text, what they were shown there, its
    /// furniture, the traps that they have found, and its exits.
    pub fn for_players(view: &View, room: &RoomView) -> Self {
        let mut furniture = Vec::new();
        for group in FurnitureGroup::all(&room.furniture) {
            furniture.push(Line::default().bold(counted_name(&group)));
        }
        let furniture_line = (!furniture.is_empty()).then(|| Line::joined(furniture, " · "));
        let mut traps = Vec::new();
        for trap in &room.traps {
            let square = square_name(room.bounds(), trap.at);
            traps.push(Line::of(format!("{} at {square}", trap.name)));
        }

        // The description may speak of whoever is there, so they come first, as on the GM's card.
        let (occupants, others): (Vec<&Handout>, Vec<&Handout>) =
            room.handouts.iter().partition(|one| one.is_of_somebody());
        let mut read_aloud: Vec<Line> = occupants.into_iter().map(handout).collect();
        read_aloud.extend(paragraphs(&room.description, &[]));

        let sections = [
            Section::new("", others.into_iter().map(handout)),
            Section::new("Furniture", furniture_line),
            Section::new("Traps found", traps),
            Section::new("Exits", known_exit_lines(view, room)),
        ];
        let bounds = bounds_without_stairs(&room.squares, &room.stairs);
        Self {
            number: room.number,
            name: room.name.clone(),
            facts: size_and_light(bounds, &room.furniture),
            read_aloud,
            sections: sections.into_iter().flatten().collect(),
        }
    }

    /// Returns the room's number and name: "3. Guardroom".
    pub fn title(&self) -> String {
        format!("{}. {}", self.number, self.name)
    }
}

/// Returns a room's size and light, and the district that it is in if the dungeon has districts.
pub(super) fn gm_facts(dungeon: &Dungeon, room: &Room) -> String {
    let stairs = dungeon.floor_containing(room).stairs_in(room);
    let bounds = bounds_without_stairs(&room.squares, stairs);
    let mut facts = size_and_light(bounds, &room.furniture);
    if !room.district.is_empty() {
        facts += &format!(" · {}", room.district);
    }
    facts
}

/// Returns a line for each of the GM's notes on a room.
pub(super) fn note_lines(room: &Room) -> Vec<Line> {
    let notes = room.notes.lines().filter(|note| !note.is_empty());
    notes.map(|note| labelled("Note:", note)).collect()
}

/// Returns a line for each exit that the players know of. It names a room beyond only if they have
/// seen that too.
fn known_exit_lines(view: &View, room: &RoomView) -> Vec<Line> {
    let names = ExitNames {
        bounds: room.bounds(),
        sides: room.exits.iter().map(|exit| exit.side).collect(),
    };
    let mut lines = Vec::new();
    for exit in &room.exits {
        let name = names.name(exit.side, exit.stub.squares[0]);
        let heading = format!("{}:", capitalised(&name));
        let nearest_door = exit.stub.doors.first();
        let mut way = nearest_door
            .map_or("opening", |door| door.kind.name())
            .to_owned();
        if exit.stub.doors.len() > 1 {
            way = way.replace("door", "double doors");
        }
        let mut line = labelled(&heading, &way);
        for beyond in exit.to.iter().filter_map(|&number| view.room(number)) {
            line = line
                .plain(" → ")
                .room(beyond.number, format!("{} {}", beyond.number, beyond.name));
        }
        lines.push(line);
    }
    for stairs in &room.stairs {
        lines.push(stairs_line(stairs, room.bounds()));
    }
    lines
}

/// Returns a room's size, and the kind of its brightest light: "30 × 25 ft · firelight".
fn size_and_light(bounds: Rect, furniture: &[Furniture]) -> String {
    let lights = furniture.iter().filter_map(|piece| piece.light);
    let brightest = lights.max_by_key(|light| light.feet);
    let light = match brightest.map(|light| light.kind) {
        Some(LightKind::Fire) => "firelight",
        Some(LightKind::Candle) => "candlelight",
        Some(LightKind::Glow) => "a strange glow",
        None => "dark",
    };
    let width = bounds.w * FEET_PER_SQUARE;
    let height = bounds.h * FEET_PER_SQUARE;
    format!("{width} × {height} ft · {light}")
}

/// Splits read-aloud text into its paragraphs, with the noun of each of the `glimpses` in bold.
pub fn paragraphs(text: &str, glimpses: &[Glimpse]) -> Vec<Line> {
    let paragraphs = text.lines().map(str::trim);
    paragraphs
        .filter(|paragraph| !paragraph.is_empty())
        .map(|paragraph| with_bold_nouns(paragraph, glimpses))
        .collect()
}

/// Returns a paragraph with each glimpse's noun in bold. The noun is looked for only in that glimpse's
/// own sentence, so nothing is bold if the GM has rewritten the sentence.
fn with_bold_nouns(paragraph: &str, glimpses: &[Glimpse]) -> Line {
    let mut nouns = Vec::new();
    for glimpse in glimpses {
        if let Some(sentence_start) = paragraph.find(&glimpse.sight)
            && let Some(offset) = glimpse.sight.find(&glimpse.noun)
        {
            nouns.push((sentence_start + offset, glimpse.noun.as_str()));
        }
    }
    nouns.sort_unstable();

    let mut line = Line::default();
    let mut copied_up_to = 0;
    for (start, noun) in nouns {
        if start >= copied_up_to {
            line = line.plain(&paragraph[copied_up_to..start]).bold(noun);
            copied_up_to = start + noun.len();
        }
    }
    line.plain(&paragraph[copied_up_to..])
}

/// Returns a line for each kind of trap in a room, and then for each trap in its passages.
fn trap_lines(room: &Room, exits: &[Exit]) -> Vec<Line> {
    let mut lines = Vec::new();
    for same_kind in grouped(&room.traps, |trap| &trap.name) {
        lines.push(trap_line(same_kind[0], &where_traps_are(room, &same_kind)));
    }
    for exit in exits {
        if let Way::Passage { passage, mouth, .. } = &exit.way {
            let place = format!("in the {} passage", mouth.side);
            lines.extend(passage.traps.iter().map(|trap| trap_line(trap, &place)));
        }
    }
    lines
}

/// Says where some traps of one kind are: "at B2 and C4", "in the wall at A3" or "on the chest at D1".
fn where_traps_are(room: &Room, traps: &[&Trap]) -> String {
    let squares = traps.iter().map(|trap| square_name(room.bounds(), trap.at));
    let squares = text::listed(squares, "and");
    let first = traps[0];
    let mut pieces = room.furniture.iter();
    let host = pieces.find(|piece| !piece.flat && piece.rect().contains(first.at));
    match (first.mount, host) {
        (Mount::Object, Some(piece)) => {
            format!("on the {} at {squares}", piece.name.to_lowercase())
        }
        (Mount::Wall, _) => format!("in the wall at {squares}"),
        _ => format!("at {squares}"),
    }
}

/// Returns a trap's name and `place`, the tell that gives it away, and whichever rules it has.
fn trap_line(trap: &Trap, place: &str) -> Line {
    let mut line = labelled(&trap.name, &format!("{place}. ")).italic(&trap.tell);
    let rules = [
        ("Trigger", &trap.trigger),
        ("Effect", &trap.effect),
        ("Find", &trap.find),
        ("Defeat", &trap.defeat),
    ];
    for (label, rule) in rules {
        if !rule.is_empty() {
            line = line.plain(format!(" {label}: {rule}."));
        }
    }
    line
}

/// Returns a line for each handout in a room, and then one for each place that holds treasure.
fn treasure_lines(room: &Room) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut valuables = Vec::new();
    for treasure in &room.treasure {
        if treasure.reads.is_empty() {
            valuables.push(treasure);
        } else {
            let label = format!("{} (handout).", capitalised(&treasure.item));
            lines.push(labelled(&label, &treasure.reads));
        }
    }
    for together in grouped(valuables, |treasure| &treasure.place) {
        let mut line = labelled("Treasure.", "");
        let place = &together[0].place;
        if !place.is_empty() {
            line = line.plain(capitalised(place));
            let mut details = Vec::from_iter(which_piece(room, together[0]));
            details.extend(together[0].find.map(|check| check.to_string()));
            if !details.is_empty() {
                line = line.plain(format!(" ({})", details.join("; ")));
            }
            line = line.plain(": ");
        }
        let items = together.into_iter().map(treasure_words);
        lines.push(line.then(Line::joined(items, "; ")).plain("."));
    }
    lines
}

/// Says which piece of furniture a treasure is in, if the room has several of that kind: "at B3".
fn which_piece(room: &Room, treasure: &Treasure) -> Option<String> {
    let piece = room.piece_holding(treasure)?;
    let alike = room.furniture.iter().filter(|one| one.kind == piece.kind);
    (alike.count() > 1).then(|| format!("at {}", square_name(room.bounds(), piece.at)))
}

/// Names one treasure. A key is set in bold, with the room that it opens.
fn treasure_words(treasure: &Treasure) -> Line {
    match treasure.opens {
        Some(room) => Line::of("the ")
            .bold(&treasure.item)
            .plain(format!(" to room {room}")),
        None => Line::of(&treasure.item),
    }
}
