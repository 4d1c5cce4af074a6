//! What is in a room, as a GM would point it out.

use itertools::Itertools;

use crate::content::Content;
use crate::content::headcount::headcount;
use crate::model::dungeon::{BadEdit, Dungeon, FurnitureGroup, Id, MAX_NAME, Room, square_name};
use crate::util::geometry::Square;
use crate::util::grouping::grouped;
use crate::util::text::{self, capitalised};

/// In characters, for the list in a refusal.
const LONGEST_LIST: usize = 900;

#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    Monsters(Vec<Id>),
    Trap(Id),
    Treasure(Id),
    /// By their places in the room's list.
    Pieces(Vec<usize>),
    Oddity,
    Person(Id),
    Thing(Id),
    Clue(Id),
}

#[derive(Clone)]
pub struct Item {
    pub name: String,
    /// With its square, if it has one.
    pub label: String,
    pub target: Target,
    is_group: bool,
}

fn items(content: &Content, dungeon: &Dungeon, room: &Room) -> Vec<Item> {
    let story = dungeon.story();
    let one = |name: &str, at: Option<Square>, target| {
        let name = text::excerpt(name, MAX_NAME);
        let label = at.map_or_else(
            || name.clone(),
            |at| format!("{name} at {}", square_name(room.bounds(), at)),
        );
        Item {
            name,
            label,
            target,
            is_group: false,
        }
    };
    let group = |name: &str, target| Item {
        is_group: true,
        ..one(name, None, target)
    };
    let mut items = Vec::new();
    for who in story.people_in(room.number) {
        let monster = room
            .monsters
            .iter()
            .find(|monster| monster.person.as_ref() == Some(&who.id));
        items.push(one(
            &who.name,
            monster.map(|monster| monster.at).or(who.at),
            Target::Person(who.serial),
        ));
    }
    let is_somebody = |id: &String| story.people_in(room.number).any(|who| who.id == *id);
    for same in grouped(
        room.monsters
            .iter()
            .filter(|monster| !monster.person.iter().any(is_somebody)),
        |monster| &monster.stat_block,
    ) {
        if same.len() > 1 {
            let name = headcount(
                content.stat_block(dungeon, &same[0].stat_block),
                &vec![&same[0].stat_block; same.len()],
            );
            items.push(group(
                &name,
                Target::Monsters(same.iter().map(|monster| monster.id).collect()),
            ));
        }
        items.extend(same.iter().map(|monster| {
            one(
                &monster.stat_block,
                Some(monster.at),
                Target::Monsters(vec![monster.id]),
            )
        }));
    }
    items.extend(room.traps.iter().map(|trap| {
        one(
            &format!("{} (trap)", trap.name),
            Some(trap.at),
            Target::Trap(trap.id),
        )
    }));
    let floor = &dungeon.floors[dungeon.locate(room.number).map_or(0, |(index, _)| index)];
    let outside = floor
        .passages_of(room.number)
        .flat_map(|passage| &passage.traps);
    items.extend(outside.map(|trap| {
        one(
            &format!("{} (trap in a passage)", trap.name),
            None,
            Target::Trap(trap.id),
        )
    }));
    items.extend(
        room.treasure
            .iter()
            .map(|treasure| one(&treasure.item, None, Target::Treasure(treasure.id))),
    );
    items.extend(room.oddity.iter().map(|oddity| {
        one(
            &format!("{} (oddity)", oddity.name),
            oddity.at,
            Target::Oddity,
        )
    }));
    items.extend(story.things_in(room.number).map(|thing| {
        one(
            &capitalised(&thing.name),
            thing.at,
            Target::Thing(thing.serial),
        )
    }));
    items.extend(story.clues_in(room.number).map(|clue| {
        one(
            &format!("Clue: {}", clue.gist()),
            None,
            Target::Clue(clue.serial),
        )
    }));
    let kinds = FurnitureGroup::all(&room.furniture)
        .into_iter()
        .filter(|kind| kind.pieces.len() > 1);
    for kind in kinds {
        let all = room
            .furniture
            .iter()
            .positions(|piece| piece.kind == kind.pieces[0].kind)
            .collect();
        items.push(group(
            &format!("{} {}", kind.pieces.len(), kind.name()),
            Target::Pieces(all),
        ));
    }
    items.extend(
        room.furniture
            .iter()
            .enumerate()
            .map(|(nth, piece)| one(&piece.name, Some(piece.at), Target::Pieces(vec![nth]))),
    );
    items
}

pub fn labels(content: &Content, dungeon: &Dungeon, room: &Room) -> Vec<String> {
    items(content, dungeon, room)
        .into_iter()
        .map(|item| item.label)
        .unique()
        .collect()
}

/// Of several alike, a singular means one and a plural all.
pub fn pick(
    content: &Content,
    dungeon: &Dungeon,
    room: &Room,
    typed: &str,
) -> Result<Item, BadEdit> {
    let (all, wanted) = (items(content, dungeon, room), text::fold(typed));
    let wanted = text::without_article(wanted.trim_start_matches("all "));
    let is_plural = wanted.split(' ').any(|word| text::singular(word) != word);
    let fit = |item: &&Item| {
        let is_exact = [&item.label, &item.name]
            .iter()
            .any(|name| text::is_same(name, typed) || text::is_same(name, wanted));
        let has_words = wanted
            .split(' ')
            .all(|word| text::mentions(&item.label, word));
        (is_exact || has_words).then_some((is_exact, item.is_group == is_plural))
    };
    let found = all
        .iter()
        .filter(|item| fit(item).is_some())
        .max_set_by_key(fit);
    let list = |items: &[&Item]| {
        text::clip(
            &items.iter().map(|item| &item.name).unique().join("; "),
            LONGEST_LIST,
        )
    };
    match found.as_slice() {
        [] => Err(BadEdit(format!(
            "Room {} has no \"{}\". It has: {}.",
            room.number,
            text::excerpt(typed, MAX_NAME),
            list(&all.iter().collect_vec())
        ))),
        [.., last] if found.iter().all(|item| item.name == last.name) => Ok((*last).clone()),
        several => Err(BadEdit(format!(
            "That could be any of these: {}. Name one.",
            list(several)
        ))),
    }
}
