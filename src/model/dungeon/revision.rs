//! An edit of any reach, kept as what it changes from and to. It merges field by field, so undoing one never wipes
//! out later work: it either leaves that be or is refused.

use serde::{Deserialize, Serialize};

use super::{BadEdit, Dungeon, Edit, Floor, Room, RoomNumber, Text};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    /// The room that the GM was changing.
    pub room: Option<RoomNumber>,
    head: Option<[Dungeon; 2]>,
    plans: Vec<(usize, [Floor; 2])>,
    /// With their notes, which a room does not serialize.
    rooms: Vec<[(Room, Text); 2]>,
}

/// The parts of a dungeon that a revision touches, as they are before it or after it.
#[derive(Default)]
pub struct RevisedParts<'a> {
    pub head: Option<&'a mut Dungeon>,
    pub plans: Vec<&'a mut Floor>,
    /// Each room, with its notes.
    pub rooms: Vec<&'a mut (Room, Text)>,
}

/// Something that a revision would change is no longer as it found it.
struct Conflict;

fn merge<T: PartialEq + Clone>(now: &mut T, from: &T, to: &T) -> Result<(), Conflict> {
    match (from == to, now == from) {
        (true, _) => {}
        (false, true) => now.clone_from(to),
        (false, false) => return Err(Conflict),
    }
    Ok(())
}

macro_rules! merge_fields {
    ($now:ident, $from:ident, $to:ident: $($field:ident),+) => {
        $(merge(&mut $now.$field, &$from.$field, &$to.$field)?;)+
    };
}

fn if_changed<T: PartialEq>(pair: [T; 2]) -> Option<[T; 2]> {
    (pair[0] != pair[1]).then_some(pair)
}

impl Edit {
    /// What makes `after` of `before`, which has the same rooms.
    pub fn between(before: &Dungeon, after: &Dungeon, room: Option<RoomNumber>) -> Self {
        let floors = before.floors.iter().zip(&after.floors).enumerate();
        let rooms = before
            .rooms()
            .zip(after.rooms())
            .filter_map(|(from, to)| if_changed([from, to]));
        Self::Revise(Box::new(Revision {
            room,
            head: if_changed([before.head(), after.head()]),
            plans: floors
                .filter_map(|(nth, (from, to))| Some((nth, if_changed([from.plan(), to.plan()])?)))
                .collect(),
            rooms: rooms
                .map(|pair| pair.map(|room| (room.clone(), room.notes.clone())))
                .collect(),
        }))
    }
}

impl Revision {
    pub fn is_empty(&self) -> bool {
        self.head.is_none() && self.plans.is_empty() && self.rooms.is_empty()
    }

    pub fn rooms(&self) -> impl Iterator<Item = RoomNumber> {
        self.rooms.iter().map(|[(room, _), _]| room.number)
    }

    /// Returns what it changes from, and then what it changes to, for converting stored revisions.
    pub fn versions_mut(&mut self) -> [RevisedParts<'_>; 2] {
        let mut from = RevisedParts::default();
        let mut to = RevisedParts::default();
        if let Some([head_before, head_after]) = &mut self.head {
            from.head = Some(head_before);
            to.head = Some(head_after);
        }
        for (_, [plan_before, plan_after]) in &mut self.plans {
            from.plans.push(plan_before);
            to.plans.push(plan_after);
        }
        for [room_before, room_after] in &mut self.rooms {
            from.rooms.push(room_before);
            to.rooms.push(room_after);
        }
        [from, to]
    }

    /// Gives its reverse.
    pub(super) fn apply(mut self, dungeon: &mut Dungeon) -> Result<Self, BadEdit> {
        let mut revised = dungeon.clone();
        self.merge_into(&mut revised).map_err(|Conflict| {
            BadEdit("A later change has built on that one. Undo the later one first.".into())
        })?;
        revised
            .validate()
            .map_err(|cause| BadEdit(format!("That cannot be done, as then {cause}.")))?;
        *dungeon = revised;
        self.head.iter_mut().for_each(|pair| pair.reverse());
        self.plans.iter_mut().for_each(|(_, pair)| pair.reverse());
        self.rooms.iter_mut().for_each(|pair| pair.reverse());
        Ok(self)
    }

    fn merge_into(&self, dungeon: &mut Dungeon) -> Result<(), Conflict> {
        if let Some([from, to]) = &self.head {
            merge_fields!(dungeon, from, to: name, tagline, hook, inhabitants, story, wandering);
            // Ids are never given again, and other rooms may have come to use a creature's figures.
            dungeon.last_id = dungeon.last_id.max(to.last_id);
            dungeon.stat_blocks.extend(to.stat_blocks.clone());
        }
        for (index, [from, to]) in &self.plans {
            let floor = dungeon.floors.get_mut(*index).ok_or(Conflict)?;
            merge_fields!(floor, from, to: doors, passages);
        }
        for [(from, old_notes), (to, notes)] in &self.rooms {
            let room = dungeon.room_mut(from.number).ok_or(Conflict)?;
            merge_fields!(room, from, to: name, description, sign, activity, encounter, refers_to);
            merge_fields!(room, from, to: furniture, traps, monsters, treasure, oddity);
            merge(&mut room.notes, old_notes, notes)?;
        }
        Ok(())
    }
}
