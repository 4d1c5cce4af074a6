//! What the furniture holds, and what can be done with it.

use std::collections::BTreeSet;

use super::story::labelled;
use super::{Line, Section};
use crate::content::Content;
use crate::model::dungeon::{
    DoorKind, Dungeon, Furniture, FurnitureGroup, Mount, Room, square_name,
};
use crate::util::geometry::Square;
use crate::util::grouping::grouped;
use crate::util::text::{self, capitalised};
use crate::view::RoomView;

const USES_ON_CARD: usize = 3;
/// A card in a chat picks its uses from those of this many kinds of furniture.
const USES_TO_PICK_FROM: usize = 5;

/// The uses that a key has printed so far, so that it prints none twice.
#[derive(Default)]
pub struct Explained(BTreeSet<String>);

/// Returns a group's name and count: "Long tables ×2".
pub fn counted_name(group: &FurnitureGroup) -> String {
    match group.pieces.len() {
        1 => group.name().to_owned(),
        count => format!("{} ×{count}", group.name()),
    }
}

/// Returns a group's tag, name and count: "(f) Long tables ×2".
fn tagged(group: &FurnitureGroup) -> Line {
    Line::of(format!("({}) ", group.tag)).bold(counted_name(group))
}

/// Returns a line that names every kind of furniture in a room, with its count:
/// "**Furniture:** stove, 3 stools." A bare room has none.
pub fn inventory(room: &Room) -> Option<Line> {
    let mut kinds = Vec::new();
    for group in FurnitureGroup::all(&room.furniture) {
        let name = group.name().to_lowercase();
        kinds.push(match group.pieces.len() {
            1 => name,
            count => format!("{count} {name}"),
        });
    }
    if kinds.is_empty() {
        return None;
    }
    Some(labelled("Furniture:", &format!("{}.", kinds.join(", "))))
}

/// Returns a piece's name and use: "Torch: snatch it". A use is written for one piece, however
/// many the room has.
fn use_of(piece: &Furniture) -> Line {
    Line::default()
        .bold(format!("{}:", piece.name))
        .plain(format!(" {}.", piece.use_in_play))
}

/// Returns whether a group is just the room's oddity, whose own rules take the place of its use.
fn is_oddity(room: &Room, group: &FurnitureGroup) -> bool {
    let Some(oddity) = &room.oddity else {
        return false;
    };
    group.pieces.iter().all(|piece| oddity.at == Some(piece.at))
}

/// Returns one piece of each kind in a room, leaving out its oddity.
fn ordinary_kinds(room: &Room) -> Vec<&Furniture> {
    let mut groups = FurnitureGroup::all(&room.furniture);
    groups.retain(|group| !is_oddity(room, group));
    groups.iter().map(|group| group.pieces[0]).collect()
}

/// Returns the ordinary kinds of furniture in a room, with those that matter most in play first.
fn kinds_by_importance(room: &Room) -> Vec<&Furniture> {
    let mut pieces = ordinary_kinds(room);
    if room.set_piece.is_some() {
        // A set piece is known by its largest props.
        pieces.sort_by_key(|piece| (!piece.built_in, -piece.size.area()));
    } else {
        // What is built in or lies flat matters least. The sort is stable, so the pieces that the
        // room is known by stay first.
        pieces.sort_by_key(|piece| (piece.built_in, piece.flat));
    }
    pieces
}

/// Returns a line for each of three uses of a room's furniture, for a card that must fit a phone. One
/// is that of the piece that matters most, and two are the shortest of those that come next.
pub fn main_uses(room: &Room) -> Vec<Line> {
    let mut pieces = usable_kinds(room);
    pieces.truncate(USES_TO_PICK_FROM);
    if let Some(others) = pieces.get_mut(1..) {
        others.sort_by_key(|piece| length_of_use(piece));
    }
    first_uses(pieces)
}

/// Returns a line for each of the three shortest uses of a room's furniture.
pub fn shortest_uses(room: &Room) -> Vec<Line> {
    let mut pieces = usable_kinds(room);
    pieces.sort_by_key(|piece| length_of_use(piece));
    first_uses(pieces)
}

/// Returns the kinds of furniture in a room that have a use, with those that matter most first.
fn usable_kinds(room: &Room) -> Vec<&Furniture> {
    let mut pieces = kinds_by_importance(room);
    pieces.retain(|piece| !piece.use_in_play.is_empty());
    pieces
}

fn length_of_use(piece: &Furniture) -> usize {
    piece.name.len() + piece.use_in_play.len()
}

/// Returns a line of plain words for the use of each of the first three pieces.
fn first_uses(pieces: Vec<&Furniture>) -> Vec<Line> {
    let first = pieces.into_iter().take(USES_ON_CARD);
    first.map(|piece| Line::of(use_of(piece).words())).collect()
}

impl Explained {
    /// Returns the few uses that matter most in a room, of those that have not been printed yet.
    pub fn main_uses(&mut self, room: &Room) -> Option<Line> {
        let mut uses = Vec::new();
        for piece in kinds_by_importance(room) {
            if uses.len() < USES_ON_CARD && self.note_as_printed(piece) {
                uses.push(use_of(piece));
            }
        }
        if uses.is_empty() {
            return None;
        }
        Some(Line::joined(uses, " "))
    }

    /// Returns the uses that no room's entry had space for, in the order of their pieces' names.
    pub fn the_rest<'a>(mut self, rooms: impl Iterator<Item = &'a Room>) -> Option<Section> {
        let mut pieces: Vec<&Furniture> = rooms.flat_map(ordinary_kinds).collect();
        pieces.retain(|piece| self.note_as_printed(piece));
        pieces.sort_by_key(|piece| &piece.name);
        Section::new("Other furniture", pieces.into_iter().map(use_of))
    }

    /// Records that a piece's use is being printed. Returns false if it has been already.
    fn note_as_printed(&mut self, piece: &Furniture) -> bool {
        self.0.insert(piece.use_in_play.clone())
    }
}

/// Returns every kind of furniture in a room, each with its tag, what it holds and its use.
pub fn furniture_in_full(content: &Content, dungeon: &Dungeon, room: &Room) -> Option<Section> {
    let mut lines = Vec::new();
    for group in FurnitureGroup::all(&room.furniture) {
        let mut line = tagged(&group).plain(" ·");
        for sentence in what_group_holds(content, dungeon, room, &group) {
            line = line.plain(format!(" {}.", capitalised(&sentence)));
        }
        let use_in_play = &group.pieces[0].use_in_play;
        if !is_oddity(room, &group) && !use_in_play.is_empty() {
            line = line
                .plain(" ")
                .italic(format!("{}.", capitalised(use_in_play)));
        }
        lines.push(line);
    }
    if !lines.is_empty() {
        let dc = dungeon.options.party().tier().dc;
        lines.push(Line::of(format!(
            "Unless the card says so, nothing here is locked, magical or valuable, or hides \
             anything. A lock that it mentions is DC {dc} to pick or force. Whatever is read aloud and \
             not in bold is only colour."
        )));
    }
    Section::new("Furniture", lines)
}

/// Returns the sentences on what a search of some pieces finds: what the card has on any of them, and
/// then the ordinary contents of the rest.
fn what_group_holds(
    content: &Content,
    dungeon: &Dungeon,
    room: &Room,
    group: &FurnitureGroup,
) -> Vec<String> {
    let mut sentences = Vec::new();
    let mut has_ordinary = false;
    let features = |piece: &&Furniture| features_of(dungeon, room, piece);
    for alike in grouped(group.pieces.iter().copied(), features) {
        let features = text::listed(features(&alike[0]), "and");
        if features.is_empty() {
            has_ordinary = true;
        } else if alike.len() == group.pieces.len() {
            sentences.push(format!("see the card for {features}"));
        } else {
            let squares = alike.iter().map(|one| square_name(room.bounds(), one.at));
            let squares = text::listed(squares, "and");
            sentences.push(format!("at {squares}, see the card for {features}"));
        }
    }
    // The story says all that there is of its own pieces, but a hiding place has an outside too.
    let first = group.pieces[0];
    let is_only_hiding_place = story_nouns_of(dungeon, room, first).is_empty();
    let faction = content.factions.get(&dungeon.options.faction);
    let is_disused = faction.is_some_and(|faction| faction.leaves_place_disused);
    if (has_ordinary || is_only_hiding_place)
        && let Some(contents) = content.contents.get(&first.kind)
        && let Some(words) = contents.of_piece(first.at, &room.description, is_disused)
    {
        let opening = if sentences.is_empty() {
            ""
        } else {
            "otherwise: "
        };
        sentences.push(format!("{opening}{words}"));
    }
    sentences
}

/// Names all that a room's card has on one piece of its furniture, such as "the treasure".
fn features_of(dungeon: &Dungeon, room: &Room, piece: &Furniture) -> Vec<String> {
    let mut features = story_nouns_of(dungeon, room, piece);
    let mut treasures = room.treasure.iter();
    if treasures.any(|treasure| room.piece_holding(treasure) == Some(piece)) {
        features.push("the treasure".to_owned());
    }
    let mut traps = room.traps.iter();
    if traps.any(|trap| trap.mount == Mount::Object && piece.rect().contains(trap.at)) {
        features.push("the trap".to_owned());
    }
    features
}

/// Names what the story or the room's oddity makes of a piece of furniture, such as "the handbell".
fn story_nouns_of(dungeon: &Dungeon, room: &Room, piece: &Furniture) -> Vec<String> {
    let story = dungeon.story();
    let is_on_piece = |at: Square| piece.rect().contains(at) && !piece.flat;
    let mut glimpses = Vec::new();
    if let Some(oddity) = &room.oddity
        && oddity.at == Some(piece.at)
        && !oddity.person
    {
        glimpses.push(&oddity.glimpse);
    }
    for mechanism in story.mechanisms_in(room.number) {
        if is_on_piece(mechanism.at) {
            glimpses.push(&mechanism.glimpse);
        }
    }
    for thing in story.things_in(room.number) {
        if thing.at.is_some_and(is_on_piece) {
            glimpses.push(&thing.glimpse);
        }
    }
    // The story may have words of its own for a piece, which ordinary contents could contradict.
    if let Some(set_piece) = &room.set_piece
        && piece.built_in
        && text::mentions(
            &format!("{} {}", set_piece.glimpse.sight, set_piece.text),
            &piece.name,
        )
    {
        glimpses.push(&set_piece.glimpse);
    }
    for clue in story.clues_in(room.number) {
        if text::mentions(&clue.glimpse.noun, &piece.name) {
            glimpses.push(&clue.glimpse);
        }
    }

    let mut features = Vec::new();
    for glimpse in glimpses {
        features.push(match glimpse.noun.as_str() {
            "" => "its rules".to_owned(),
            noun => format!("the {noun}"),
        });
    }
    features
}

/// Returns the key to the marks that the GM's picture of a room has, other than letters.
pub fn picture_marks(room: &RoomView) -> Option<Section> {
    let floor = room.as_own_floor();
    let has_door = |kind| floor.doors().any(|door| door.kind == kind);
    let has_set_trap = room.traps.iter().any(|trap| !trap.is_sprung);
    let has_flight = room.stairs.iter().any(|stairs| stairs.toward.is_some());
    let marks = [
        (
            room.oddity.is_some(),
            "Purple star:",
            "a curiosity, whose rules are on the card.",
        ),
        (room.objective.is_some(), "Gold star:", "the objective."),
        (has_set_trap, "Triangle:", "a trap."),
        (
            has_door(DoorKind::Secret),
            "S in a square:",
            "a secret door.",
        ),
        (
            has_flight,
            "Arrow:",
            "stairs. It points deeper into the dungeon.",
        ),
    ];
    let mut lines = Vec::new();
    for (is_drawn, mark, meaning) in marks {
        if is_drawn {
            lines.push(labelled(mark, meaning));
        }
    }
    Section::new("Marks on the picture", lines)
}
