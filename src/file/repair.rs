//! Completes what a file leaves out, and spells its names as the content does.

use std::collections::BTreeMap;

use itertools::Itertools;
use sha2::{Digest, Sha256};

use crate::content::Content;
use crate::model::dungeon::{
    Dungeon, Furniture, Leads, MAX_NAME, MAX_ROOM_SIDE, Room, RoomNumber, Stairs, StatBlock, Trap,
};
use crate::model::rules::Party;
use crate::util::geometry::{Size, outline, size};
use crate::util::text;

/// After so many, the rest are not looked for.
const MOST_UNKNOWN: usize = 20;

/// All that a file of this program's own can need.
pub fn fill_in(content: &Content, dungeon: &mut Dungeon) {
    dungeon.assign_ids();
    for (index, floor) in dungeon.floors.iter_mut().enumerate() {
        if floor.stairs.is_empty() {
            floor.stairs.push(Stairs::spiral(
                floor.entrance,
                1,
                if index == 0 { Leads::Out } else { Leads::Up },
            ));
            floor
                .stairs
                .extend(floor.exit.map(|at| Stairs::spiral(at, 1, Leads::Down)));
        }
        for piece in floor.rooms.iter_mut().flat_map(|room| &mut room.furniture) {
            if piece.name.is_empty() {
                piece.name = text::capitalised(&piece.kind.replace('-', " "));
            }
            if piece.plural.is_empty() {
                piece.plural.clone_from(&piece.name);
            }
        }
    }
    for (name, block) in &mut dungeon.stat_blocks {
        restore_whole_rules(content, name, block);
    }
    dungeon
        .stat_blocks
        .retain(|name, block| content.srd.get(name) != Some(block));
}

/// An abridged block keeps its figures, in case they were edited.
fn restore_whole_rules(content: &Content, name: &str, block: &mut StatBlock) {
    let lines = [name, &block.speed].into_iter().chain(
        block
            .actions
            .iter()
            .chain(&block.traits)
            .map(String::as_str),
    );
    let digest = format!("{:x}", Sha256::digest(Vec::from_iter(lines).join("\n")));
    if let Some(whole) = content.srd.get(name).filter(|_| {
        content
            .abridged
            .iter()
            .any(|start| digest.starts_with(start))
    }) {
        let StatBlock {
            plural,
            space,
            cr,
            xp,
            ac,
            hp,
            initiative,
            perception,
            saves,
            ..
        } = block.clone();
        *block = StatBlock {
            plural,
            space,
            cr,
            xp,
            ac,
            hp,
            initiative,
            perception,
            saves,
            ..whole.clone()
        };
    }
}

/// What must be understood before the dungeon can be checked.
pub fn understand(content: &Content, dungeon: &mut Dungeon) {
    let options = &mut dungeon.options;
    respell(&mut options.theme, |slug| content.themes.contains_key(slug));
    respell(&mut options.faction, |slug| {
        content.factions.contains_key(slug)
    });
    options
        .plot
        .iter_mut()
        .for_each(|plot| respell(plot, |slug| content.plots.contains_key(slug)));
    let (theme, party) = (content.theme(options), options.party());
    for floor in &mut dungeon.floors {
        for room in &mut floor.rooms {
            respell(&mut room.function, |slug| theme.function(slug).is_some());
            room.furniture
                .iter_mut()
                .for_each(|piece| complete_piece(content, piece));
        }
        let in_rooms = floor.rooms.iter_mut().flat_map(|room| &mut room.traps);
        for trap in in_rooms.chain(
            floor
                .passages
                .iter_mut()
                .flat_map(|passage| &mut passage.traps),
        ) {
            complete_trap(content, trap, party);
        }
    }
    for room in dungeon.floors.iter_mut().flat_map(|floor| &mut floor.rooms) {
        draw_missing_outline(room);
    }
}

fn respell(name: &mut String, is_known: impl Fn(&str) -> bool) {
    if !is_known(name) && is_known(&text::slug(name)) {
        *name = text::slug(name);
    }
}

fn complete_piece(content: &Content, piece: &mut Furniture) {
    respell(&mut piece.kind, |slug| content.pieces.contains_key(slug));
    if piece.size == Size::default() {
        match content.pieces.get(&piece.kind) {
            Some(usual) => {
                let usual = usual.standing(&piece.kind, piece.at, piece.facing, piece.placement);
                let or_usual =
                    |own: &String, usual: &String| if own.is_empty() { usual } else { own }.clone();
                *piece = Furniture {
                    name: or_usual(&piece.name, &usual.name),
                    use_in_play: or_usual(&piece.use_in_play, &usual.use_in_play),
                    ..usual
                };
            }
            None => piece.size = size(1, 1),
        }
    }
}

/// One that has only a known name gets that trap's rules.
fn complete_trap(content: &Content, trap: &mut Trap, party: Party) {
    let is_bare = [
        &trap.tell,
        &trap.trigger,
        &trap.find,
        &trap.defeat,
        &trap.effect,
    ]
    .iter()
    .all(|rule| rule.is_empty());
    if let Some(kind) = content
        .traps
        .iter()
        .filter(|_| is_bare)
        .find(|kind| text::is_same(&kind.name, &trap.name))
    {
        *trap = Trap {
            id: trap.id,
            mount: trap.mount,
            ..kind.set(trap.at, party)
        };
    }
}

fn draw_missing_outline(room: &mut Room) {
    let bounds = room.bounds();
    if room.outline.is_empty()
        && !room.squares.is_empty()
        && bounds.w.max(bounds.h) <= MAX_ROOM_SIDE
    {
        room.outline = outline::built(&outline::boundaries(&room.squares)[0], |_| false);
    }
}

/// Gives a sentence for each creature that has no figures under any spelling.
pub fn respell_creatures(content: &Content, dungeon: &mut Dungeon) -> Vec<String> {
    let (head, mut unknown) = (dungeon.head(), Vec::new());
    let mut spellings = BTreeMap::new();
    let mut respell = |name: &mut String, room: Option<RoomNumber>| {
        if content.stat_block(&head, name).is_none() && unknown.len() < MOST_UNKNOWN {
            match spellings
                .entry(name.clone())
                .or_insert_with(|| content.creature_named(&head, name))
            {
                Some(known) => name.clone_from(known),
                None => unknown.push((room, text::excerpt(name, MAX_NAME))),
            }
        }
    };
    for room in dungeon.floors.iter_mut().flat_map(|floor| &mut floor.rooms) {
        room.monsters
            .iter_mut()
            .for_each(|monster| respell(&mut monster.stat_block, Some(room.number)));
    }
    for who in dungeon.story.iter_mut().flat_map(|story| &mut story.people) {
        who.stat_block
            .iter_mut()
            .for_each(|name| respell(name, Some(who.room)));
    }
    dungeon
        .wandering
        .iter_mut()
        .flat_map(|entry| &mut entry.creatures)
        .for_each(|name| respell(name, None));
    let place = |room: Option<RoomNumber>| {
        room.map_or("\"wandering\"".into(), |room| {
            format!("room {room}, \"stat_block\"")
        })
    };
    let sentence = |(room, name)| {
        format!(
            "in {}: \"{name}\" is not in the SRD, the campaign or the file's \"stat_blocks\"",
            place(room)
        )
    };
    unknown.into_iter().unique().map(sentence).collect()
}

/// Gives a sentence for each room that had one.
pub fn drop_blank_treasure(dungeon: &mut Dungeon) -> Vec<String> {
    let mut dropped = Vec::new();
    for room in dungeon.floors.iter_mut().flat_map(|floor| &mut floor.rooms) {
        if room
            .treasure
            .extract_if(.., |treasure| {
                treasure.item.trim().is_empty() && treasure.place.is_empty() && treasure.is_loot()
            })
            .count()
            > 0
        {
            dropped.push(format!(
                "in room {}: a treasure with an empty \"item\" was left out",
                room.number
            ));
        }
    }
    dropped
}
