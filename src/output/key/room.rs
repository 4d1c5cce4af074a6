//! One room's entry: all that a GM needs to run it, or all that players know of it.

use super::exits::exit_lines;
use super::furniture::{Explained, counted_name};
use super::progress::handout;
use super::story::labelled;
use super::terrain::terrain_lines;
use super::{Line, Section, occupants};
use crate::content::Content;
use crate::model::dungeon::{
    Dungeon, Exit, Furniture, FurnitureGroup, Glimpse, LightKind, Mount, Room, RoomNumber, Trap,
    Way, bounds_without_stairs, square_name,
};
use crate::model::rules::FEET_PER_SQUARE;
use crate::util::geometry::Rect;
use crate::util::grouping::grouped;
use crate::util::text::{self, capitalised};
use crate::view::{RoomView, TrapView, View};

/// An entry that has so many characters without its furniture leaves that for elsewhere.
const FULL_ENTRY: usize = 1250;
/// And one with so many would not fit a phone's screen.
const CROWDED_ENTRY: usize = 1800;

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

impl Card {
    pub fn for_gm(
        content: &Content,
        dungeon: &Dungeon,
        room: &Room,
        explained: &mut Explained,
    ) -> Self {
        let floor = &dungeon.floors[dungeon.locate(room.number).map_or(0, |(index, _)| index)];
        let exits = dungeon.exits(room.number);
        let aloud = format!(
            "{} {}",
            occupants::in_sight(content, dungeon, room),
            room.description
        );
        let read_aloud = paragraphs(&aloud, &occupants::nouns(dungeon, room));
        let oddity = room
            .oddity
            .iter()
            .map(|oddity| occupants::answer(&oddity.glimpse, &oddity.name, &oddity.text));
        let rest = [
            occupants::fight(content, dungeon, room),
            occupants::finds(dungeon, room),
            oddity.collect(),
            traps(room, &exits),
            terrain_lines(floor, room),
            treasure(room).collect(),
        ]
        .concat();
        let ways = exit_lines(dungeon, floor, room.number, &exits);
        let length: usize = [
            &read_aloud,
            &occupants::people(dungeon, room, false),
            &rest,
            &ways,
        ]
        .into_iter()
        .flatten()
        .map(Line::length)
        .sum();
        let mut lines = [
            occupants::people(dungeon, room, length > CROWDED_ENTRY),
            rest,
        ]
        .concat();
        if length < FULL_ENTRY {
            lines.extend(explained.main_uses(room));
        }
        let notes = room
            .notes
            .lines()
            .filter(|line| !line.is_empty())
            .map(|line| Line::default().bold("Note:").plain(format!(" {line}")));
        let mut facts = facts(
            bounds_without_stairs(&room.squares, floor.stairs_in(room)),
            &room.furniture,
        );
        if !room.district.is_empty() {
            facts += &format!(" · {}", room.district);
        }
        Self::new(
            room.number,
            &room.name,
            facts,
            read_aloud,
            [Section::new("", notes.chain(lines).chain(ways))],
        )
    }

    pub fn for_players(view: &View, room: &RoomView) -> Self {
        let furniture: Vec<Line> = FurnitureGroup::all(&room.furniture)
            .iter()
            .map(|group| Line::default().bold(counted_name(group)))
            .collect();
        let passages = room.exits.iter().map(|exit| {
            let way = exit
                .stub
                .doors
                .first()
                .map_or("opening", |door| door.kind.name());
            let known = exit
                .to
                .iter()
                .filter_map(|&number| view.room(number))
                .map(|other| {
                    Line::of(" → ").room(other.number, format!("{} {}", other.number, other.name))
                });
            known.fold(
                labelled(&format!("{}:", capitalised(&exit.side.to_string())), way),
                Line::then,
            )
        });
        let stairs = room
            .stairs
            .iter()
            .map(|stairs| Line::default().bold(capitalised(stairs.leads.name())));
        let found = |trap: &TrapView| {
            Line::of(format!(
                "{} at {}",
                trap.name,
                square_name(room.bounds(), trap.at)
            ))
        };
        let sections = [
            Section::new("", room.handouts.iter().map(handout)),
            Section::new(
                "Furniture",
                (!furniture.is_empty()).then(|| Line::joined(furniture, " · ")),
            ),
            Section::new("Traps found", room.traps.iter().map(found)),
            Section::new("Exits", passages.chain(stairs)),
        ];
        let body = bounds_without_stairs(&room.squares, &room.stairs);
        Self::new(
            room.number,
            &room.name,
            facts(body, &room.furniture),
            paragraphs(&room.description, &[]),
            sections,
        )
    }

    fn new(
        number: RoomNumber,
        name: &str,
        facts: String,
        read_aloud: Vec<Line>,
        sections: impl IntoIterator<Item = Option<Section>>,
    ) -> Self {
        Self {
            number,
            name: name.into(),
            facts,
            read_aloud,
            sections: sections.into_iter().flatten().collect(),
        }
    }

    pub fn title(&self) -> String {
        format!("{}. {}", self.number, self.name)
    }
}

fn facts(bounds: Rect, furniture: &[Furniture]) -> String {
    let light = match furniture
        .iter()
        .filter_map(|piece| piece.light)
        .max_by_key(|light| light.feet)
        .map(|light| light.kind)
    {
        Some(LightKind::Fire) => "firelight",
        Some(LightKind::Candle) => "candlelight",
        Some(LightKind::Glow) => "a strange glow",
        None => "dark",
    };
    format!(
        "{} × {} ft · {light}",
        bounds.w * FEET_PER_SQUARE,
        bounds.h * FEET_PER_SQUARE
    )
}

/// Each noun is set in bold where its own sentence still stands.
fn paragraphs(text: &str, glimpses: &[Glimpse]) -> Vec<Line> {
    let paragraph = |text: &str| {
        let start = |glimpse: &Glimpse| {
            Some(text.find(&glimpse.sight)? + glimpse.sight.find(&glimpse.noun)?)
        };
        let mut nouns: Vec<(usize, &str)> = glimpses
            .iter()
            .filter_map(|glimpse| Some((start(glimpse)?, glimpse.noun.as_str())))
            .collect();
        nouns.sort_unstable();
        let (mut line, mut done) = (Line::default(), 0);
        for (start, noun) in nouns {
            if start >= done {
                line = line.plain(&text[done..start]).bold(noun);
                done = start + noun.len();
            }
        }
        line.plain(&text[done..])
    };
    text.lines()
        .map(str::trim)
        .filter(|text| !text.is_empty())
        .map(paragraph)
        .collect()
}

/// The room's own traps, then those in its passages.
fn traps(room: &Room, exits: &[Exit]) -> Vec<Line> {
    let entry = |trap: &Trap, place: String| {
        let tell = Line::default()
            .bold(&trap.name)
            .plain(format!(" {place}. "))
            .italic(&trap.tell);
        let rules = [
            ("Trigger", &trap.trigger),
            ("Effect", &trap.effect),
            ("Find", &trap.find),
            ("Defeat", &trap.defeat),
        ];
        rules
            .into_iter()
            .filter(|(_, rule)| !rule.is_empty())
            .fold(tell, |line, (name, rule)| {
                line.plain(format!(" {name}: {rule}."))
            })
    };
    let own = grouped(&room.traps, |trap| &trap.name)
        .into_iter()
        .map(|same| {
            let squares = text::listed(
                same.iter().map(|trap| square_name(room.bounds(), trap.at)),
                "and",
            );
            let host = room
                .furniture
                .iter()
                .find(|piece| !piece.flat && piece.rect().contains(same[0].at));
            let place = match (same[0].mount, host) {
                (Mount::Object, Some(piece)) => {
                    format!("on the {} at {squares}", piece.name.to_lowercase())
                }
                (Mount::Wall, _) => format!("in the wall at {squares}"),
                _ => format!("at {squares}"),
            };
            entry(same[0], place)
        });
    let passages = exits.iter().filter_map(|exit| match &exit.way {
        Way::Passage { passage, mouth, .. } => Some((passage, mouth.side)),
        Way::Stairs(_) => None,
    });
    own.chain(passages.flat_map(|(passage, side)| {
        passage
            .traps
            .iter()
            .map(move |trap| entry(trap, format!("in the {side} passage")))
    }))
    .collect()
}

fn treasure(room: &Room) -> impl Iterator<Item = Line> {
    let (items, papers): (Vec<_>, Vec<_>) = room
        .treasure
        .iter()
        .partition(|treasure| treasure.reads.is_empty());
    let papers = papers.into_iter().map(|paper| {
        labelled(
            &format!("{} (handout).", capitalised(&paper.item)),
            &paper.reads,
        )
    });
    let stashes = grouped(items, |treasure| &treasure.place)
        .into_iter()
        .map(|together| {
            let items = together.iter().map(|treasure| match treasure.opens {
                Some(room) => Line::of("the ")
                    .bold(&treasure.item)
                    .plain(format!(" to room {room}")),
                None => Line::of(&treasure.item),
            });
            let place = if together[0].place.is_empty() {
                String::new()
            } else {
                format!("{}: ", capitalised(&together[0].place))
            };
            Line::default()
                .bold("Treasure.")
                .plain(format!(" {place}"))
                .then(Line::joined(items, "; "))
                .plain(".")
        });
    papers.chain(stashes)
}
