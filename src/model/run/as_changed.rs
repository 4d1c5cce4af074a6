//! A dungeon as its story has changed it in one run: with the mechanisms that were worked, and with
//! everybody in the room that they have gone to.

use std::borrow::Cow;

use super::consequences::apply_change;
use super::{Run, Secret};
use crate::model::dungeon::{
    BattlePlan, Dungeon, Floor, Mechanism, Monster, Room, RoomNumber, Story,
};
use crate::util::geometry::{Grid, Rect, Square, size};

/// Whose knowledge a changed dungeon is made from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Witness {
    /// The GM knows of every change.
    Gm,
    /// The players know of a mechanism's change only once they have been where it shows.
    Players,
}

/// Returns how many squares wide a creature with the stat block of this name is.
pub type WidthOf<'a> = &'a dyn Fn(&str) -> i32;

impl Run {
    /// Returns the dungeon as the story has changed it. The dead and the treasure that was taken are
    /// still in it, and [`Run::dungeon_as_left`] takes those out. The result is not for saving.
    pub fn dungeon_as_changed<'a>(
        &self,
        dungeon: &'a Dungeon,
        witness: Witness,
        width_of: WidthOf,
    ) -> Cow<'a, Dungeon> {
        let story = dungeon.story();
        if dungeon.is_changed_by_run || (self.story.is_empty() && story.hunt.is_none()) {
            return Cow::Borrowed(dungeon);
        }
        let mut changed = dungeon.clone();
        changed.is_changed_by_run = true;

        for mechanism in &story.mechanisms {
            if self.story.is_worked(&mechanism.id) {
                self.apply_mechanism(&mut changed, mechanism, witness);
            }
        }
        self.move_monsters(&mut changed);
        self.move_people(story, &mut changed);
        for room in changed.rooms_mut() {
            for monster in &mut room.monsters {
                self.note_harms(monster);
            }
            // Signs tell where the quarry is now, so players read them only where they stand.
            if (witness == Witness::Gm || self.party == Some(room.number))
                && let Some(sign) = self.sign_of_quarry(dungeon, room.number)
            {
                room.description.push_str(&format!(" {sign}"));
            }
        }
        self.find_everybody_a_place(dungeon, &mut changed, width_of);
        Cow::Owned(changed)
    }

    /// Makes those changes of a mechanism that the `witness` knows of.
    fn apply_mechanism(&self, dungeon: &mut Dungeon, mechanism: &Mechanism, witness: Witness) {
        let is_known =
            |room| witness == Witness::Gm || self.shows(Secret::Changed(mechanism.serial, room));
        if is_known(mechanism.room)
            && let Some(room) = dungeon.room_mut(mechanism.room)
        {
            show_as_worked(room, mechanism);
        }
        for change in &mechanism.changes {
            if is_known(change.room) {
                apply_change(dungeon, change, self);
            }
        }
    }

    /// Takes each monster that is away out of its own room, and puts it in the one that it has gone
    /// to, if that was read. A person who has joined the party is a monster no longer.
    fn move_monsters(&self, dungeon: &mut Dungeon) {
        let story = dungeon.story();
        let companions = story
            .people
            .iter()
            .filter(|person| self.is_companion(story, person));
        let companions: Vec<String> = companions.map(|person| person.id.clone()).collect();

        let mut travellers = Vec::new();
        for room in dungeon.rooms_mut() {
            let home = room.number;
            let count_before = room.monsters.len();
            let monsters = &mut room.monsters;
            monsters.retain(|monster| {
                monster
                    .person
                    .as_ref()
                    .is_none_or(|id| !companions.contains(id))
            });
            let morale = room.plan.as_ref().map(|plan| plan.morale);
            for mut monster in
                monsters.extract_if(.., |one| self.story.room_of(one.id, home) != home)
            {
                monster.state.came_from = Some(home);
                monster.lurks = false;
                travellers.push((self.story.room_of(monster.id, home), monster, morale));
            }
            if room.monsters.len() < count_before {
                room.forget_ploy();
            }
        }
        for (destination, monster, morale) in travellers {
            let Some(room) = dungeon.room_mut(destination) else {
                continue;
            };
            if room.plan.is_none() {
                room.plan = morale.map(|morale| BattlePlan {
                    morale,
                    ..BattlePlan::default()
                });
            }
            room.monsters.push(monster);
        }
    }

    /// Puts each person who is away in the room that they have gone to, with the clues that they
    /// can tell. A companion loses the sentence that told how they were first found.
    fn move_people(&self, as_made: &Story, dungeon: &mut Dungeon) {
        let Some(Story { people, clues, .. }) = &mut dungeon.story else {
            return;
        };
        for person in people {
            let Some(&room) = self.story.away.get(&person.serial) else {
                continue;
            };
            person.room = room;
            if self.is_companion(as_made, person) {
                person.is_with_party = true;
                person.glimpse.sight.clear();
            }
            for clue in clues.iter_mut() {
                if clue.by.as_ref() == Some(&person.id) {
                    clue.room = room;
                }
            }
        }
    }

    /// Writes into a monster the damage that mechanisms have done to it, and the conditions that
    /// have yet to end.
    fn note_harms(&self, monster: &mut Monster) {
        for harm in self.story.harms_to(monster.id) {
            monster.state.damage = monster.state.damage.saturating_add(harm.damage);
            if self.minutes <= harm.until {
                monster.state.conditions.extend(&harm.conditions);
            }
        }
    }

    /// Gives a free square to each monster and peaceful person in `changed` who has none: those who
    /// have come from elsewhere, and those whose square has become a pit or the like.
    fn find_everybody_a_place(&self, as_made: &Dungeon, changed: &mut Dungeon, width_of: WidthOf) {
        let story_as_made = as_made.story();
        let Some(story) = &mut changed.story else {
            return;
        };
        for floor in &mut changed.floors {
            for index in 0..floor.rooms.len() {
                let number = floor.rooms[index].number;
                let is_disturbed = story_as_made.changes_to(number).next().is_some()
                    || self.story.away.values().any(|&room| room == number);
                if !is_disturbed {
                    continue;
                }

                let mut space = FreeSpace::of(story_as_made, floor, &floor.rooms[index]);
                let mut unplaced = Vec::new();
                for monster in &mut floor.rooms[index].monsters {
                    let width = width_of(&monster.stat_block);
                    if monster.state.came_from.is_some() || !space.keep(monster.at, width) {
                        unplaced.push((&mut monster.at, width));
                    }
                }
                for (person, as_made) in story.people.iter_mut().zip(&story_as_made.people) {
                    let is_peaceful =
                        person.at.is_some() || self.is_companion(story_as_made, as_made);
                    if person.room != number || !is_peaceful {
                        continue;
                    }
                    let is_in_place =
                        as_made.room == number && person.at.is_some_and(|at| space.keep(at, 1));
                    if !is_in_place {
                        unplaced.push((person.at.get_or_insert_default(), 1));
                    }
                }
                for (at, width) in unplaced {
                    *at = space.take_nearest(*at, width);
                }
            }
        }
    }
}

/// Makes a mechanism's furniture look as it does once it has been worked, and takes its sentence
/// out of the room's read-aloud text.
fn show_as_worked(room: &mut Room, mechanism: &Mechanism) {
    for piece in &mut room.furniture {
        if piece.at == mechanism.at && !piece.flat && !mechanism.worked_sprite.is_empty() {
            piece.kind.clone_from(&mechanism.worked_sprite);
        }
    }
    room.replace_sentence(&mechanism.glimpse.sight, "");
}

/// The squares of one room on which somebody could stand.
struct FreeSpace {
    squares: Vec<Square>,
    is_free: Grid<bool>,
    /// The squares on which a mechanism has opened a pit or dropped something.
    newly_blocked: Vec<Square>,
}

impl FreeSpace {
    /// Returns the space in a room that has been changed, by the mechanisms of `story` or not at all.
    fn of(story: &Story, floor: &Floor, room: &Room) -> Self {
        let mut is_free = Grid::of(&room.squares);
        for terrain in floor.terrain_in(&room.squares) {
            is_free.set_all(terrain.blocked(), false);
        }
        for piece in room.furniture.iter().filter(|piece| piece.blocks) {
            is_free.set_all(piece.rect().squares(), false);
        }
        let doors = floor.doors_on(&room.squares);
        is_free.set_all(doors.map(|door| door.at), false);
        is_free.set_all(room.oddity.iter().filter_map(|oddity| oddity.at), false);

        let mut newly_blocked = Vec::new();
        let changes = story.changes_to(room.number);
        for consequence in changes.flat_map(|(_, change)| &change.consequences) {
            newly_blocked.extend(consequence.blocked_squares());
        }
        // Those that are still free belong to a mechanism that has not been worked.
        newly_blocked.retain(|&at| !is_free.get(at));
        Self {
            squares: room.squares.clone(),
            is_free,
            newly_blocked,
        }
    }

    /// Lets somebody who is `width` squares wide keep their place, and returns `true`, unless a
    /// mechanism has blocked it.
    fn keep(&mut self, at: Square, width: i32) -> bool {
        let space = Rect::new(at, size(width, width));
        if self
            .newly_blocked
            .iter()
            .any(|&blocked| space.contains(blocked))
        {
            return false;
        }
        self.is_free.set_all(space.squares(), false);
        true
    }

    /// Takes the free space that is nearest to `from`, which may lie in another room, and returns its
    /// top left square. Somebody who fits nowhere squeezes into a smaller space.
    fn take_nearest(&mut self, from: Square, width: i32) -> Square {
        for side in (1..=width).rev() {
            let space_at = |at: Square| Rect::new(at, size(side, side));
            let fits = |at: &Square| {
                let mut squares = space_at(*at).squares();
                squares.all(|square| self.is_free.get(square))
            };
            let candidates = self.squares.iter().copied().filter(fits);
            if let Some(at) = candidates.min_by_key(|at| at.distance(from)) {
                self.is_free.set_all(space_at(at).squares(), false);
                return at;
            }
        }
        self.squares[0]
    }
}

impl Story {
    /// Returns the rooms whose monsters may be found in other rooms during a run. Whoever reads
    /// part of a dungeon must read these too.
    pub fn homes_of_travellers(&self) -> Vec<RoomNumber> {
        let mut homes = Vec::new();
        if let Some(timetable) = self.timetable() {
            homes.extend(self.person(&timetable.person).map(|person| person.room));
        }
        for mechanism in &self.mechanisms {
            homes.extend(mechanism.marches().map(|march| march.from));
        }
        homes
    }
}
