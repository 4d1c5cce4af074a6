//! One room's entry: all that a GM needs to run it, or all that players know of it.

use super::creatures::{creatures, figures};
use super::exits::exit_line;
use super::terrain::terrain_lines;
use super::{Line, Section};
use crate::content::Content;
use crate::dungeon::{
    Dungeon, Exit, Furniture, FurnitureGroup, LightKind, Monster, Mount, Room, RoomNumber, Trap, Way, body_of,
    square_name,
};
use crate::geometry::Rect;
use crate::grouping::grouped;
use crate::rules::FEET_PER_SQUARE;
use crate::text::{self, capitalised};
use crate::view::{RoomView, TrapView, View};

#[derive(Debug, Clone, PartialEq)]
pub struct Card {
    pub number: RoomNumber,
    pub name: String,
    /// Its size and its light.
    pub facts: String,
    pub read_aloud: String,
    pub sections: Vec<Section>,
}

impl Card {
    pub fn for_gm(content: &Content, dungeon: &Dungeon, room: &Room) -> Self {
        let (floor, exits) =
            (&dungeon.floors[dungeon.locate(room.number).map_or(0, |(index, _)| index)], dungeon.exits(room.number));
        let furniture = FurnitureGroup::all(&room.furniture);
        let uses = furniture.iter().map(|group| tagged(group).plain(format!(" · {}.", group.pieces[0].use_in_play)));
        let oddity = room
            .oddity
            .iter()
            .map(|oddity| Line::default().bold(format!("{}.", oddity.name)).plain(format!(" {}", oddity.text)));
        let sections = [
            monsters(content, dungeon, room),
            Section::new("Traps", traps(room, &exits)),
            Section::new("Oddity", oddity),
            Section::new("Terrain", terrain_lines(floor, room)),
            Section::new("Treasure", treasure(room)),
            Section::new("Furniture", uses).map(|section| Section { is_terse: true, ..section }),
            Section::new("Exits", exits.iter().map(|exit| exit_line(dungeon, floor, exit))),
            Section::new("Notes", room.notes.lines().filter(|line| !line.is_empty()).map(Line::of)),
        ];
        let mut facts = facts(body_of(&room.squares, floor.stairs_in(room)), &room.furniture);
        if !room.district.is_empty() {
            facts += &format!(" · {}", room.district);
        }
        Self::new(room.number, &room.name, facts, &room.description, sections)
    }

    pub fn for_players(view: &View, room: &RoomView) -> Self {
        let furniture: Vec<Line> = FurnitureGroup::all(&room.furniture).iter().map(tagged).collect();
        let passages = room.exits.iter().map(|exit| {
            let way = exit.stub.doors.first().map_or("opening", |door| door.kind.name());
            let known = exit
                .to
                .iter()
                .filter_map(|&number| view.room(number))
                .map(|other| format!(" → {} {}", other.number, other.name));
            Line::default()
                .bold(format!("{}:", capitalised(&exit.side.to_string())))
                .plain(format!(" {way}{}", known.collect::<String>()))
        });
        let stairs = room.stairs.iter().map(|stairs| Line::default().bold(capitalised(stairs.leads.name())));
        let found = |trap: &TrapView| Line::of(format!("{} at {}", trap.name, square_name(room.bounds(), trap.at)));
        let sections = [
            Section::new("Furniture", (!furniture.is_empty()).then(|| Line::joined(furniture, " · "))),
            Section::new("Traps found", room.traps.iter().map(found)),
            Section::new("Exits", passages.chain(stairs)),
        ];
        let body = body_of(&room.squares, &room.stairs);
        Self::new(room.number, &room.name, facts(body, &room.furniture), &room.description, sections)
    }

    fn new(
        number: RoomNumber,
        name: &str,
        facts: String,
        read_aloud: &str,
        sections: impl IntoIterator<Item = Option<Section>>,
    ) -> Self {
        Self {
            number,
            name: name.into(),
            facts,
            read_aloud: read_aloud.into(),
            sections: sections.into_iter().flatten().collect(),
        }
    }

    /// Whether it needs [`super::DAGGER_NOTE`].
    pub fn has_dagger(&self) -> bool {
        self.sections
            .iter()
            .flat_map(|section| &section.lines)
            .flat_map(|line| &line.0)
            .any(|(_, words)| words.contains('†'))
    }

    pub fn title(&self) -> String {
        format!("{}. {}", self.number, self.name)
    }
}

fn facts(bounds: Rect, furniture: &[Furniture]) -> String {
    let light =
        match furniture.iter().filter_map(|piece| piece.light).max_by_key(|light| light.feet).map(|light| light.kind) {
            Some(LightKind::Fire) => "firelight",
            Some(LightKind::Candle) => "candlelight",
            Some(LightKind::Glow) => "a strange glow",
            None => "dark",
        };
    format!("{} × {} ft · {light}", bounds.w * FEET_PER_SQUARE, bounds.h * FEET_PER_SQUARE)
}

/// "(f) Long tables ×2"
fn tagged(group: &FurnitureGroup) -> Line {
    let count = if group.pieces.len() > 1 { format!(" ×{}", group.pieces.len()) } else { String::new() };
    Line::of(format!("({}) ", group.tag)).bold(format!("{}{count}", group.name()))
}

fn monsters(content: &Content, dungeon: &Dungeon, room: &Room) -> Option<Section> {
    let block = |name: &String| content.stat_block(dungeon, name);
    let xp = content.xp_of(dungeon, &room.monsters);
    let grade = room.encounter.map(|grade| format!(" ({grade}, {xp} of {} XP)", dungeon.options.party().budget(grade)));
    let (leaders, others): (Vec<&Monster>, Vec<&Monster>) =
        room.monsters.iter().partition(|monster| monster.leader && dungeon.inhabitants.is_some());
    let mut lines: Vec<Line> = (!room.activity.is_empty()).then(|| Line::of(&room.activity)).into_iter().collect();
    for (leader, they) in leaders.iter().zip(&dungeon.inhabitants) {
        let who = Line::default().bold(&they.leader).plain(format!(", {} ({})", they.title, leader.stat_block));
        lines.push(who.then(figures(block(&leader.stat_block))));
        lines.push(Line::of(format!("{} wants {}, but {}.", they.leader, they.want, they.weakness)));
    }
    let letters = room.letters();
    for same in grouped(others, |monster| &monster.stat_block) {
        let letter = room.monsters.iter().position(|monster| monster == same[0]).map_or('?', |index| letters[index]);
        let figures = creatures(content, dungeon, same.iter().map(|monster| &monster.stat_block));
        lines.extend(figures.into_iter().map(|line| Line::of(format!("({letter}) ")).then(line)));
    }
    Section::new(format!("Monsters{}", grade.unwrap_or_default()), lines)
}

/// The room's own traps, then those in its passages.
fn traps(room: &Room, exits: &[Exit]) -> Vec<Line> {
    let entry = |trap: &Trap, place: String| {
        let tell = Line::default().bold(&trap.name).plain(format!(" {place}. ")).italic(&trap.tell);
        let rules =
            [("Trigger", &trap.trigger), ("Effect", &trap.effect), ("Find", &trap.find), ("Defeat", &trap.defeat)];
        rules
            .into_iter()
            .filter(|(_, rule)| !rule.is_empty())
            .fold(tell, |line, (name, rule)| line.plain(format!(" {name}: {rule}.")))
    };
    let own = grouped(&room.traps, |trap| &trap.name).into_iter().map(|same| {
        let squares = text::listed(same.iter().map(|trap| square_name(room.bounds(), trap.at)), "and");
        let host = room.furniture.iter().find(|piece| !piece.flat && piece.rect().contains(same[0].at));
        let place = match (same[0].mount, host) {
            (Mount::Object, Some(piece)) => format!("on the {} at {squares}", piece.name.to_lowercase()),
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
        passage.traps.iter().map(move |trap| entry(trap, format!("in the {side} passage")))
    }))
    .collect()
}

fn treasure(room: &Room) -> impl Iterator<Item = Line> {
    grouped(&room.treasure, |treasure| &treasure.place).into_iter().map(|together| {
        let items = together.iter().map(|treasure| match treasure.opens {
            Some(room) => Line::of("the ").bold(&treasure.item).plain(format!(" to room {room}")),
            None => Line::of(&treasure.item),
        });
        let place =
            if together[0].place.is_empty() { String::new() } else { format!("{}: ", capitalised(&together[0].place)) };
        Line::of(place).then(Line::joined(items, "; ")).plain(".")
    })
}
