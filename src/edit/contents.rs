//! What is in a room, and which of those things the GM means when they name one.

use itertools::Itertools;

use super::editor::EditResult;
use crate::content::Content;
use crate::content::headcount::headcount;
use crate::model::dungeon::{
    BadEdit, Dungeon, FurnitureGroup, Id, MAX_NAME, Monster, Room, square_name,
};
use crate::util::geometry::Square;
use crate::util::grouping::grouped;
use crate::util::text::{self, capitalised};

/// Says exactly which of a room's contents a [`RoomItem`] stands for.
#[derive(Debug, Clone, PartialEq)]
pub enum ItemTarget {
    Monsters(Vec<Id>),
    Trap(Id),
    Treasure(Id),
    /// Pieces of furniture, by their indices in the room's list, in rising order.
    Furniture(Vec<usize>),
    Oddity,
    Person(Id),
    Thing(Id),
    Clue(Id),
}

/// One thing in a room, or all of one kind, that the GM can remove or move.
#[derive(Clone)]
pub struct RoomItem {
    /// What it is called: "Ogre", or "3 Barrels".
    pub name: String,
    /// Its name and its square, if it has one: "Ogre at C4".
    pub label: String,
    pub target: ItemTarget,
    is_group: bool,
}

/// The items of one room, while they are being listed.
struct ItemList<'a> {
    dungeon: &'a Dungeon,
    room: &'a Room,
    items: Vec<RoomItem>,
}

impl ItemList<'_> {
    /// Adds an item for one thing, with its square in its label if it has one.
    fn add(&mut self, name: &str, at: Option<Square>, target: ItemTarget) {
        let name = text::excerpt(name, MAX_NAME);
        let label = match at {
            Some(at) => format!("{name} at {}", square_name(self.room.bounds(), at)),
            None => name.clone(),
        };
        self.items.push(RoomItem {
            name,
            label,
            target,
            is_group: false,
        });
    }

    /// Adds an item that stands for all the monsters or furniture of one kind.
    fn add_group(&mut self, name: &str, target: ItemTarget) {
        let name = text::excerpt(name, MAX_NAME);
        let label = name.clone();
        self.items.push(RoomItem {
            name,
            label,
            target,
            is_group: true,
        });
    }

    /// Adds the story's people in the room. A hostile one is listed at the square of their monster.
    fn add_people(&mut self) {
        for person in self.dungeon.story().people_in(self.room.number) {
            let mut monsters = self.room.monsters.iter();
            let at = match monsters.find(|monster| monster.person.as_ref() == Some(&person.id)) {
                Some(monster) => Some(monster.at),
                None => person.at,
            };
            self.add(&person.name, at, ItemTarget::Person(person.serial));
        }
    }

    /// Adds each monster that is not one of the story's people, and a group for each kind of which
    /// there are several.
    fn add_monsters(&mut self, content: &Content) {
        let mut monsters: Vec<&Monster> = self.room.monsters.iter().collect();
        for person in self.dungeon.story().people_in(self.room.number) {
            monsters.retain(|monster| monster.person.as_ref() != Some(&person.id));
        }
        for same_kind in grouped(monsters, |monster| &monster.stat_block) {
            if same_kind.len() > 1 {
                let names = same_kind
                    .iter()
                    .map(|monster| &monster.stat_block)
                    .collect_vec();
                let block = content.stat_block(self.dungeon, names[0]);
                let ids = same_kind.iter().map(|monster| monster.id).collect();
                self.add_group(&headcount(block, &names), ItemTarget::Monsters(ids));
            }
            for monster in same_kind {
                let target = ItemTarget::Monsters(vec![monster.id]);
                self.add(&monster.stat_block, Some(monster.at), target);
            }
        }
    }

    /// Adds the traps in the room, and those in the passages that lead from it.
    fn add_traps(&mut self) {
        for trap in &self.room.traps {
            let name = format!("{} (trap)", trap.name);
            self.add(&name, Some(trap.at), ItemTarget::Trap(trap.id));
        }
        let floor = self.dungeon.floor_containing(self.room);
        for passage in floor.passages_of(self.room.number) {
            for trap in &passage.traps {
                let name = format!("{} (trap in a passage)", trap.name);
                self.add(&name, None, ItemTarget::Trap(trap.id));
            }
        }
    }

    /// Adds what the party may find in the room: its treasure and oddity, and the story's things
    /// and clues.
    fn add_finds(&mut self) {
        for treasure in &self.room.treasure {
            self.add(&treasure.item, None, ItemTarget::Treasure(treasure.id));
        }
        if let Some(oddity) = &self.room.oddity {
            let name = format!("{} (oddity)", oddity.name);
            self.add(&name, oddity.at, ItemTarget::Oddity);
        }
        let story = self.dungeon.story();
        for thing in story.things_in(self.room.number) {
            self.add(
                &capitalised(&thing.name),
                thing.at,
                ItemTarget::Thing(thing.serial),
            );
        }
        for clue in story.clues_in(self.room.number) {
            let name = format!("Clue: {}", clue.gist());
            self.add(&name, None, ItemTarget::Clue(clue.serial));
        }
    }

    /// Adds a group for each kind of furniture of which there are several, and then each piece.
    fn add_furniture(&mut self) {
        let furniture = &self.room.furniture;
        for group in FurnitureGroup::all(furniture) {
            if group.pieces.len() > 1 {
                let kind = &group.pieces[0].kind;
                let indices = furniture.iter().positions(|piece| piece.kind == *kind);
                let name = format!("{} {}", group.pieces.len(), group.name());
                self.add_group(&name, ItemTarget::Furniture(indices.collect()));
            }
        }
        for (index, piece) in furniture.iter().enumerate() {
            self.add(
                &piece.name,
                Some(piece.at),
                ItemTarget::Furniture(vec![index]),
            );
        }
    }
}

/// Returns everything in a room that the GM can remove or move, in the order in which it is
/// offered.
fn items_in(content: &Content, dungeon: &Dungeon, room: &Room) -> Vec<RoomItem> {
    let mut list = ItemList {
        dungeon,
        room,
        items: Vec::new(),
    };
    list.add_people();
    list.add_monsters(content);
    list.add_traps();
    list.add_finds();
    list.add_furniture();
    list.items
}

/// Returns a label such as "Ogre at C4" for everything in a room, without repeats, as suggestions
/// for `/remove` and `/move`.
pub fn item_labels(content: &Content, dungeon: &Dungeon, room: &Room) -> Vec<String> {
    let items = items_in(content, dungeon, room);
    items.into_iter().map(|item| item.label).unique().collect()
}

/// Returns the item of a room that the GM means by what they typed. Of several alike, a singular
/// means the last one and a plural means them all. It refuses words that fit nothing, or that fit
/// different things equally well.
pub fn find_item(
    content: &Content,
    dungeon: &Dungeon,
    room: &Room,
    typed: &str,
) -> EditResult<RoomItem> {
    let items = items_in(content, dungeon, room);
    let matching = items
        .iter()
        .filter(|item| match_quality(item, typed).is_some());
    let best = matching.max_set_by_key(|item| match_quality(item, typed));
    let Some(&last) = best.last() else {
        return Err(BadEdit::NotInRoom {
            room: room.number,
            typed: typed.to_owned(),
            contents: distinct_names(&items),
        });
    };
    if best.iter().any(|item| item.name != last.name) {
        return Err(BadEdit::WhichItem {
            matches: distinct_names(best),
        });
    }
    Ok(last.clone())
}

/// How well an item fits what the GM typed. A greater value is a better fit, and the first field
/// counts for more than the second.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MatchQuality {
    /// The GM typed the item's whole name or label, and not just some of its words.
    is_exact: bool,
    /// The GM typed a plural and the item is a group, or a singular and it is one thing.
    agrees_in_number: bool,
}

/// Returns how well an item fits what the GM typed, or `None` if it does not fit at all. An opening
/// "all" or article is ignored, so "all the barrels" fits "3 Barrels".
fn match_quality(item: &RoomItem, typed: &str) -> Option<MatchQuality> {
    let folded = text::fold(typed);
    let wanted = text::without_article(folded.trim_start_matches("all "));
    let is_exact = [&item.label, &item.name]
        .into_iter()
        .any(|name| text::is_same(name, typed) || text::is_same(name, wanted));
    let has_every_word = wanted
        .split(' ')
        .all(|word| text::mentions(&item.label, word));
    if !is_exact && !has_every_word {
        return None;
    }
    let is_plural = wanted.split(' ').any(|word| text::singular(word) != word);
    Some(MatchQuality {
        is_exact,
        agrees_in_number: item.is_group == is_plural,
    })
}

/// Returns the names of some items without repeats, for a refusal to list.
fn distinct_names<'a>(items: impl IntoIterator<Item = &'a RoomItem>) -> Vec<String> {
    let names = items.into_iter().map(|item| &item.name);
    names.unique().cloned().collect()
}
