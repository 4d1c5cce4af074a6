//! Completes what a file leaves out, whether an earlier release wrote it or a person did.

use std::collections::{BTreeMap, BTreeSet};

use sha2::{Digest, Sha256};

use crate::content::Content;
use crate::model::dungeon::{
    Dungeon, Floor, Furniture, Leads, MAX_ROOM_SIDE, Room, RoomNumber, Stairs, StatBlock, Trap,
    Treasure,
};
use crate::model::rules::Party;
use crate::util::geometry::{Size, outline, size};
use crate::util::text;

/// Fills in what even a file that this program wrote may lack: ids, stairs, the names of furniture,
/// and the whole rules of stat blocks. Stat blocks that are just the SRD's are then dropped.
pub fn fill_in(content: &Content, dungeon: &mut Dungeon) {
    dungeon.assign_ids();
    for (index, floor) in dungeon.floors.iter_mut().enumerate() {
        let way_back = if index == 0 { Leads::Out } else { Leads::Up };
        add_missing_stairs(floor, way_back);
    }
    for room in dungeon.rooms_mut() {
        for piece in &mut room.furniture {
            add_missing_names(piece);
        }
    }
    for (name, block) in &mut dungeon.stat_blocks {
        restore_whole_rules(content, name, block);
    }
    dungeon
        .stat_blocks
        .retain(|name, block| content.srd.get(name) != Some(block));
}

/// Gives a floor that has no stairs a small spiral on its entrance, which leads the `way_back`, and
/// one down from its exit.
fn add_missing_stairs(floor: &mut Floor, way_back: Leads) {
    if !floor.stairs.is_empty() {
        return;
    }
    floor
        .stairs
        .push(Stairs::spiral(floor.entrance, 1, way_back));
    if let Some(exit) = floor.exit {
        floor.stairs.push(Stairs::spiral(exit, 1, Leads::Down));
    }
}

/// Names a piece of furniture after its kind if it has no name, and uses its name as its plural if
/// it has no plural.
fn add_missing_names(piece: &mut Furniture) {
    if piece.name.is_empty() {
        piece.name = text::capitalised(&piece.kind.replace('-', " "));
    }
    if piece.plural.is_empty() {
        piece.plural.clone_from(&piece.name);
    }
}

/// Replaces the shortened rules of a stat block that release 0.1 wrote with the SRD's whole ones.
/// Its figures stay, in case the GM edited them. Any other stat block is left alone.
fn restore_whole_rules(content: &Content, name: &str, block: &mut StatBlock) {
    let Some(whole) = content.srd.get(name) else {
        return;
    };
    if !is_abridged(content, name, block) {
        return;
    }
    *block = StatBlock {
        plural: block.plural.clone(),
        space: block.space,
        cr: block.cr.clone(),
        xp: block.xp,
        ac: block.ac,
        hp: block.hp,
        initiative: block.initiative,
        perception: block.perception,
        saves: block.saves,
        ..whole.clone()
    };
}

/// Returns whether a stat block's words are exactly those that release 0.1 wrote for this creature.
/// The content keeps only checksums of those words.
fn is_abridged(content: &Content, name: &str, block: &StatBlock) -> bool {
    let mut lines: Vec<&str> = vec![name, &block.speed];
    for rule in block.actions.iter().chain(&block.traits) {
        lines.push(rule);
    }
    let checksum = format!("{:x}", Sha256::digest(lines.join("\n")));
    content
        .abridged
        .iter()
        .any(|start| checksum.starts_with(start))
}

/// Completes what a person may leave out when they write a room by hand: the size and rules of its
/// furniture, the rules of its traps, and its outline. It runs before the dungeon is validated.
pub fn complete_handwritten_parts(content: &Content, dungeon: &mut Dungeon) {
    let party = dungeon.options.party();
    for floor in &mut dungeon.floors {
        for room in &mut floor.rooms {
            for piece in &mut room.furniture {
                complete_piece(content, piece);
            }
            for trap in &mut room.traps {
                complete_trap(content, trap, party);
            }
            add_missing_outline(room);
        }
        for passage in &mut floor.passages {
            for trap in &mut passage.traps {
                complete_trap(content, trap, party);
            }
        }
    }
}

/// Turns a piece of furniture that has no size into the usual piece of its kind, keeping any name
/// or use that the file gave it. A piece of an unknown kind gets one square.
fn complete_piece(content: &Content, piece: &mut Furniture) {
    if piece.size != Size::default() {
        return;
    }
    let Some(kind) = content.pieces.get(&piece.kind) else {
        piece.size = size(1, 1);
        return;
    };
    let mut usual = kind.standing(&piece.kind, piece.at, piece.facing, piece.placement);
    if !piece.name.is_empty() {
        usual.name.clone_from(&piece.name);
    }
    if !piece.use_in_play.is_empty() {
        usual.use_in_play.clone_from(&piece.use_in_play);
    }
    // Its words may be its own, so any data that it lacks is read from them later.
    usual.does.clone_from(&piece.does);
    *piece = usual;
}

/// Gives a trap that has a known name, but no rules at all, the rules of the content's trap of that
/// name, with figures that suit the party.
fn complete_trap(content: &Content, trap: &mut Trap, party: Party) {
    let rules = [
        &trap.tell,
        &trap.trigger,
        &trap.find,
        &trap.defeat,
        &trap.effect,
    ];
    if rules.iter().any(|rule| !rule.is_empty()) {
        return;
    }
    let Some(kind) = content
        .traps
        .iter()
        .find(|kind| text::is_same(&kind.name, &trap.name))
    else {
        return;
    };
    *trap = Trap {
        id: trap.id,
        mount: trap.mount,
        ..kind.set(trap.at, party)
    };
}

/// Gives a room that has no outline one that follows the edges of its squares. A room that is empty
/// or too large is left for validation to refuse.
fn add_missing_outline(room: &mut Room) {
    if !room.outline.is_empty() || room.squares.is_empty() {
        return;
    }
    let bounds = room.bounds();
    if bounds.w.max(bounds.h) <= MAX_ROOM_SIDE {
        let boundaries = outline::boundaries(&room.squares);
        room.outline = outline::built(&boundaries[0], |_| false);
    }
}

/// Removes every treasure that says nothing at all, and returns the numbers of the rooms that had
/// one.
pub fn drop_blank_treasure(dungeon: &mut Dungeon) -> Vec<RoomNumber> {
    let mut rooms = Vec::new();
    for room in dungeon.rooms_mut() {
        if room.treasure.iter().any(is_blank) {
            room.treasure.retain(|treasure| !is_blank(treasure));
            rooms.push(room.number);
        }
    }
    rooms
}

/// Returns whether a treasure has no name and no place, and is neither a key nor a handout.
fn is_blank(treasure: &Treasure) -> bool {
    treasure.item.trim().is_empty() && treasure.place.is_empty() && treasure.is_loot()
}

/// Makes each door whose key is not in the room that it names a door with no key, and returns the
/// numbers of those rooms.
pub fn forget_missing_keys(dungeon: &mut Dungeon) -> BTreeSet<RoomNumber> {
    let mut treasures: BTreeMap<RoomNumber, Vec<Treasure>> = BTreeMap::new();
    for room in dungeon.rooms() {
        treasures.insert(room.number, room.treasure.clone());
    }
    let doors = dungeon.floors.iter().flat_map(|floor| &floor.doors);
    let named_keys: BTreeSet<String> = doors.map(|door| door.opens_with.clone()).collect();

    let mut rooms = BTreeSet::new();
    for door in dungeon.floors.iter_mut().flat_map(|floor| &mut floor.doors) {
        let Some(key_room) = door.key_room else {
            continue;
        };
        let key_name = match door.opens_with.as_str() {
            "" => "key",
            name => name,
        };
        let mut in_room = treasures.get(&key_room).into_iter().flatten();
        if !in_room.any(|treasure| may_be_key(treasure, key_name, &named_keys)) {
            door.key_room = None;
            door.opens_with = "no key".into();
            rooms.insert(key_room);
        }
    }
    rooms
}

/// Returns whether a treasure may be the key called `key_name`. A key that is none of the
/// `named_keys` of any door may be, since the GM may have renamed it.
fn may_be_key(treasure: &Treasure, key_name: &str, named_keys: &BTreeSet<String>) -> bool {
    let is_spare = treasure.opens.is_some() && !named_keys.contains(treasure.item.as_str());
    is_spare || treasure.item == key_name || text::mentions(&treasure.item, key_name)
}
