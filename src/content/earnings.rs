//! Works out what a party's deeds earn, at the moment when they are done.

use super::Content;
use super::headcount::side_look;
use crate::model::dungeon::{Dungeon, Id, Room, RoomNumber, Treasure};
use crate::model::run::{Cause, Earning, Event, Gain, Run, Secret, Wanderer};
use crate::util::text::capitalised;

impl Content {
    /// Returns all that goes into a run's log for some `deeds`: each deed, filed under the room that it
    /// belongs to, then what follows from them, and then what they earn. `run` is as it was before them.
    pub fn with_consequences(&self, dungeon: &Dungeon, run: &Run, deeds: Vec<Event>) -> Vec<Event> {
        let at_home = deeds.into_iter().map(|deed| dungeon.event_at_home(deed));
        let mut events = run.letting_quarry_escape(dungeon, at_home.collect());
        events.extend(run.events_following_from(dungeon, &events));
        events.extend(self.earnings(dungeon, run, &events));
        events
    }

    /// Returns an [`Event::Earned`] for each of `deeds` that earns something new.
    ///
    /// They go into the log with the deeds themselves. `run` is as it was before the deeds, and
    /// `dungeon` must have the rooms in which they were done.
    pub fn earnings(&self, dungeon: &Dungeon, run: &Run, deeds: &[Event]) -> Vec<Event> {
        let mut earnings = Vec::new();
        let mut wanderers_beaten = run.beaten.len() as u32;
        for deed in deeds {
            match *deed {
                Event::Marked {
                    room,
                    id,
                    is_spent: true,
                } => {
                    earnings.extend(self.earning_for_spending(dungeon, room, id));
                }
                Event::Shown { room, secret } => {
                    earnings.extend(earning_for_showing(dungeon, room, secret));
                }
                Event::Beaten(wanderer) => {
                    earnings.extend(self.earning_for_wanderer(dungeon, wanderer, wanderers_beaten));
                    wanderers_beaten += 1;
                }
                _ => {}
            }
        }
        earnings.retain(|earning| !run.ledger.has(earning.cause));
        earnings.into_iter().map(Event::earned).collect()
    }

    /// Returns the earnings that a run's ledger lacks, valued as the dungeon is now.
    ///
    /// A run has such gaps if it was stored before there were ledgers, or was edited in a file.
    pub fn missing_earnings(&self, dungeon: &Dungeon, run: &Run) -> Vec<Event> {
        let mut before_any_deed = Run::default();
        before_any_deed.ledger = run.ledger.clone();
        self.earnings(dungeon, &before_any_deed, &run.events(dungeon))
    }

    /// Returns what is earned by overcoming a creature or taking a treasure.
    fn earning_for_spending(&self, dungeon: &Dungeon, room: RoomNumber, id: Id) -> Option<Earning> {
        let room = dungeon.room(room)?;
        let caged = dungeon.story().caged_creatures().map(|(_, beast)| beast);
        let monster = room
            .monsters
            .iter()
            .chain(caged)
            .find(|monster| monster.id == id);
        let story = dungeon.story();
        let person = match monster {
            Some(monster) => monster.person.as_ref().and_then(|id| story.person(id)),
            None => story.people_in(room.number).find(|one| one.serial == id),
        };
        let stat_block = match monster {
            Some(monster) => Some(&monster.stat_block),
            None => person.and_then(|person| person.stat_block.as_ref()),
        };
        let mut look = monster.and_then(|one| side_look(self, dungeon, room, one).cloned());
        if let Some(person) = person.filter(|person| !person.glimpse.noun.is_empty()) {
            let noun = &person.glimpse.noun;
            look = Some([format!("the {noun}"), format!("like the {noun}")]);
        }
        let gain = match stat_block {
            Some(stat_block) => Gain::Foe {
                stat_block: stat_block.clone(),
                xp: self.xp_for(dungeon, stat_block),
                name: person.map(|person| capitalised(&person.name)),
                look,
            },
            // A handout is gained by reading it, not by taking it.
            None => loot(treasure_in(room, id).filter(|treasure| !treasure.is_handout())?),
        };
        Some(Earning {
            room: Some(room.number),
            cause: Cause::Spent(id),
            gain,
        })
    }

    fn earning_for_wanderer(
        &self,
        dungeon: &Dungeon,
        wanderer: Wanderer,
        beaten_before: u32,
    ) -> Option<Earning> {
        let stat_block = wanderer.stat_block(dungeon)?;
        Some(Earning {
            room: None,
            cause: Cause::Wanderer(beaten_before),
            gain: Gain::Foe {
                stat_block: stat_block.clone(),
                xp: self.xp_for(dungeon, stat_block),
                name: None,
                look: None,
            },
        })
    }

    fn xp_for(&self, dungeon: &Dungeon, stat_block: &str) -> u32 {
        let block = self.stat_block(dungeon, stat_block);
        block.map_or(0, |block| block.xp)
    }
}

/// Returns what players gain by being shown a person, a thing, a clue, a handout or a treasure.
fn earning_for_showing(dungeon: &Dungeon, room: RoomNumber, secret: Secret) -> Option<Earning> {
    let story = dungeon.story();
    let gain = match secret {
        Secret::Person(serial) => {
            let person = story.people.iter().find(|person| person.serial == serial)?;
            Gain::Person {
                name: capitalised(&person.name),
            }
        }
        Secret::Thing(serial) => {
            let thing = story.things.iter().find(|thing| thing.serial == serial)?;
            knowledge(&thing.name, &thing.glimpse.sight)
        }
        Secret::Clue(serial) => {
            let clue = story.clues.iter().find(|clue| clue.serial == serial)?;
            knowledge(clue.title_for_players(), &clue.words_for_players())
        }
        Secret::Workings(serial) => {
            let mechanism = story.mechanism_with_serial(serial)?;
            knowledge(&mechanism.name, &mechanism.hint)
        }
        Secret::Loot(id) => match treasure_in(dungeon.room(room)?, id)? {
            handout if handout.is_handout() => knowledge(&handout.item, &handout.reads),
            treasure => loot(treasure),
        },
        _ => return None,
    };
    Some(Earning {
        room: Some(room),
        cause: Cause::Shown(secret),
        gain,
    })
}

fn treasure_in(room: &Room, id: Id) -> Option<&Treasure> {
    room.treasure.iter().find(|treasure| treasure.id == id)
}

fn loot(treasure: &Treasure) -> Gain {
    Gain::Loot {
        item: treasure.item.to_string(),
        worth: treasure.worth,
    }
}

fn knowledge(title: &str, text: &str) -> Gain {
    Gain::Knowledge {
        title: capitalised(title),
        text: text.to_owned(),
    }
}
