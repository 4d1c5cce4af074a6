//! Works out the events that follow from each action on the story. Every function here needs the
//! dungeon as it was made.

use super::{
    Cause, Earning, Event, Gain, Harm, NOWHERE, Retreat, Run, Secret, StoryAction, StoryEvent,
    Victim, Working,
};
use crate::model::dungeon::{
    Boon, Consequence, Dungeon, Id, Mechanism, MistakeCost, Monster, Person, RoomNumber, Story,
};
use crate::model::time::Minutes;
use crate::util::text::capitalised;

impl Run {
    /// Returns the events of one of the run's [`story_actions`](Run::story_actions), or `None` if it
    /// names something that the story lacks. `harms` are what a mechanism or a battle has done.
    ///
    /// `dungeon` must have the rooms of the story's people and those that its mechanisms change. For
    /// somebody who gives a map, it must have the whole of their floor.
    pub fn events_of_action(
        &self,
        dungeon: &Dungeon,
        action: StoryAction,
        harms: Vec<Harm>,
    ) -> Option<Vec<Event>> {
        let story = dungeon.story();
        let mechanism = |serial| story.mechanism_with_serial(serial);
        let person = |serial| story.person_with_serial(serial);
        Some(match action {
            StoryAction::Work(serial) => self.events_of_working(dungeon, mechanism(serial)?, harms),
            StoryAction::PutBack(serial) => {
                let mechanism = mechanism(serial)?;
                let mut events = vec![StoryEvent::PutBack(mechanism.id.clone()).into()];
                events.extend(forget_changes(mechanism));
                events
            }
            StoryAction::UndoWork(serial) => {
                self.events_of_unworking(dungeon, mechanism(serial)?)?
            }
            StoryAction::Satisfy(serial) => self.events_of_satisfying(dungeon, person(serial)?),
            StoryAction::UndoSatisfy(serial) => self.events_of_unsatisfying(story, person(serial)?),
            StoryAction::Take(serial) => self.events_of_taking(story, serial, true)?,
            StoryAction::UndoTake(serial) => self.events_of_taking(story, serial, false)?,
            StoryAction::Accuse(serial) => self.events_of_accusing(dungeon, person(serial)?)?,
            StoryAction::UndoAccuse(serial) => {
                let person = person(serial)?.id.clone();
                vec![
                    StoryEvent::Accused {
                        person,
                        is_so: false,
                    }
                    .into(),
                ]
            }
            StoryAction::RaiseAlarm(stage) | StoryAction::LowerAlarm(stage) => {
                vec![StoryEvent::Alarm(stage).into()]
            }
            StoryAction::Lure => {
                let ground = story.hunt.as_ref()?.ground;
                let mut events =
                    self.events_of_roaming(&self.roamers(dungeon)?, ground, self.party);
                events.push(StoryEvent::Lured(true).into());
                events
            }
            StoryAction::UndoLure => {
                let quarry = self.roamers(dungeon)?;
                let room = quarry.timetable.room_at(self.minutes)?;
                let mut events = self.events_of_roaming(&quarry, room, self.party);
                events.push(StoryEvent::Lured(false).into());
                events
            }
            StoryAction::BreakOff => self.events_of_breaking_off(dungeon)?,
            StoryAction::Incite => {
                let mut events = deaths(dungeon, &harms, true);
                events.push(StoryEvent::Battle(Some(harms)).into());
                events
            }
            StoryAction::UndoIncite => {
                let mut events = deaths(dungeon, self.story.battle.as_ref()?, false);
                events.push(StoryEvent::Battle(None).into());
                events
            }
        })
    }

    /// Returns some `deeds` as they are, unless they have a hunt's quarry flee from a room in which it
    /// cannot be beaten. It is then not overcome, and goes on with its round.
    pub fn letting_quarry_escape(&self, dungeon: &Dungeon, mut deeds: Vec<Event>) -> Vec<Event> {
        let Some(quarry) = self.roamers(dungeon) else {
            return deeds;
        };
        let is_quarry = |id: &Id| quarry.monsters.iter().any(|monster| monster.id == *id);
        let has_fled = deeds.iter().any(
            |deed| matches!(deed, Event::Spared { id, how: Retreat::Fled, .. } if is_quarry(id)),
        );
        if has_fled
            && self
                .story_actions(dungeon, quarry.room)
                .contains(&StoryAction::BreakOff)
        {
            deeds.retain(|deed| !matches!(deed, Event::Marked { id, .. } | Event::Spared { id, .. } if is_quarry(id)));
            deeds.extend(self.events_of_breaking_off(dungeon).unwrap_or_default());
        }
        deeds
    }

    /// Returns the events of a hunt's quarry leaving for the next room of its round, or `None` if it
    /// is not at large.
    fn events_of_breaking_off(&self, dungeon: &Dungeon) -> Option<Vec<Event>> {
        let quarry = self.roamers(dungeon)?;
        let rooms = &quarry.timetable.rooms;
        let here = rooms
            .iter()
            .position(|&room| room == quarry.room)
            .unwrap_or(0);
        let next = *rooms.iter().cycle().nth(here + 1)?;
        Some(self.events_of_roaming(&quarry, next, self.party))
    }

    /// Returns the events of working a mechanism: the deaths and the alarm that it causes, the guards
    /// that it moves, and what the party sees of it.
    fn events_of_working(
        &self,
        dungeon: &Dungeon,
        mechanism: &Mechanism,
        harms: Vec<Harm>,
    ) -> Vec<Event> {
        let story = dungeon.story();
        let mut events = deaths(dungeon, &harms, true);
        let alarm = self
            .next_alarm_stage(story)
            .filter(|_| mechanism.does.alarm);
        events.extend(alarm.map(|stage| Event::from(StoryEvent::Alarm(stage))));
        let working = Working {
            mechanism: mechanism.id.clone(),
            at: self.minutes,
            is_put_back: false,
            raised_alarm: alarm.is_some(),
            harms,
        };
        events.push(StoryEvent::Worked(working).into());

        for march in mechanism.marches() {
            let guards = self.followers_at_home(dungeon, march.from);
            events.extend(self.events_of_marching(&guards, march.from, march.to, self.party));
        }
        for (room, consequence) in mechanism.consequences() {
            match consequence {
                // A gate that the party lifted the last time is down again.
                Consequence::Bar { squares, .. } => {
                    let floor = dungeon
                        .locate(room)
                        .map(|(index, _)| &dungeon.floors[index]);
                    for door in floor.into_iter().flat_map(|floor| floor.doors_on(squares)) {
                        events.push(Event::Marked {
                            room,
                            id: door.id,
                            is_spent: false,
                        });
                    }
                }
                Consequence::Release(beast) if self.party == Some(room) => {
                    let secret = Secret::Creature(beast.id);
                    events.push(Event::Shown { room, secret });
                }
                _ => {}
            }
        }
        if let Some(party) = self.party {
            events.extend(events_of_witnessing(dungeon, mechanism, party));
        }
        events
    }

    /// Returns the events that take back a mechanism's working, with its deaths, its noise and the
    /// marches that it caused. Returns `None` if it is at rest.
    fn events_of_unworking(&self, dungeon: &Dungeon, mechanism: &Mechanism) -> Option<Vec<Event>> {
        let working = self.story.working_in_force(&mechanism.id)?;
        let mut events = vec![StoryEvent::NotWorked(mechanism.id.clone()).into()];
        events.extend(deaths(dungeon, &working.harms, false));
        events.extend(forget_changes(mechanism));
        if working.raised_alarm {
            events.push(StoryEvent::Alarm(self.story.alarm.saturating_sub(1)).into());
        }
        for march in mechanism.marches() {
            let monsters = dungeon
                .room(march.from)
                .into_iter()
                .flat_map(|room| &room.monsters);
            let has_marched =
                |monster: &&Monster| self.story.away.get(&monster.id) == Some(&march.to);
            let guards: Vec<&Monster> = monsters.filter(has_marched).collect();
            events.extend(self.events_of_marching(&guards, march.from, march.from, self.party));
        }
        Some(events)
    }

    /// Returns the living monsters of a room who are in it, and are not people of the story.
    pub(super) fn followers_at_home<'a>(
        &self,
        dungeon: &'a Dungeon,
        home: RoomNumber,
    ) -> Vec<&'a Monster> {
        let monsters = dungeon
            .room(home)
            .into_iter()
            .flat_map(|room| &room.monsters);
        let is_follower_at_home = |monster: &&Monster| {
            let is_at_home = self.story.room_of(monster.id, home) == home;
            is_at_home && !monster.is_named() && !self.has_spent(monster.id)
        };
        monsters.filter(is_follower_at_home).collect()
    }

    /// Returns the events of a person's want being met. Boons that need no event, such as passage,
    /// are read from the first one.
    fn events_of_satisfying(&self, dungeon: &Dungeon, person: &Person) -> Vec<Event> {
        let story = dungeon.story();
        let room = self.story.room_of(person.serial, person.room);
        let satisfied = StoryEvent::Satisfied {
            person: person.id.clone(),
            is_so: true,
        };
        let mut events = vec![satisfied.into()];
        let secret = Secret::Person(person.serial);
        events.push(Event::Shown { room, secret });

        for (index, boon) in (0..).zip(&person.gives) {
            let gain = match boon {
                Boon::Tells(fact) => {
                    story
                        .words_telling(person, fact)
                        .map(|words| Gain::Knowledge {
                            title: format!("{} says", capitalised(&person.short_name)),
                            text: words.to_string(),
                        })
                }
                Boon::Pays => Some(Gain::Loot {
                    item: format!("{} from {}", story.fee, person.short_name),
                    worth: story.fee,
                }),
                Boon::Diversion => {
                    let guards = self.followers_at_home(dungeon, dungeon.goal);
                    events.extend(self.events_of_marching(
                        &guards,
                        dungeon.goal,
                        NOWHERE,
                        self.party,
                    ));
                    None
                }
                Boon::Map => {
                    events.extend(events_of_mapping(dungeon, room));
                    None
                }
                Boon::Hands(id) => {
                    events.extend(story.thing(id).map(|thing| Event::Shown {
                        room: thing.room,
                        secret: Secret::Thing(thing.serial),
                    }));
                    None
                }
                Boon::Passage | Boon::Joins | Boon::Heals => None,
            };
            if let Some(gain) = gain {
                let cause = Cause::Gift(person.serial, index);
                events.push(Event::earned(Earning {
                    room: None,
                    cause,
                    gain,
                }));
            }
        }

        let mut after = self.clone();
        after.extend(events.iter().cloned());
        events.extend(after.events_of_following(story, self.party.unwrap_or(room)));
        events
    }

    /// Returns the events that take back the meeting of a person's want. A map stays shown.
    fn events_of_unsatisfying(&self, story: &Story, person: &Person) -> Vec<Event> {
        let unsatisfied = StoryEvent::Satisfied {
            person: person.id.clone(),
            is_so: false,
        };
        let mut ids = Vec::new();
        for boon in &person.gives {
            match boon {
                Boon::Joins => ids.push(person.serial),
                Boon::Hands(id) => ids.extend(story.person(id).map(|handed| handed.serial)),
                Boon::Diversion => {
                    let drawn_off = self.story.away.iter().filter(|&(_, &room)| room == NOWHERE);
                    ids.extend(drawn_off.map(|(id, _)| id));
                }
                _ => {}
            }
        }
        vec![
            unsatisfied.into(),
            StoryEvent::Relocated { ids, to: None }.into(),
            Event::GiftsReturned(person.serial),
        ]
    }

    /// Returns the events of taking the thing or the person with this serial, or if `is_so` is false,
    /// of putting them back.
    fn events_of_taking(&self, story: &Story, serial: Id, is_so: bool) -> Option<Vec<Event>> {
        let (id, room, secret) = match story.thing_with_serial(serial) {
            Some(thing) => (&thing.id, thing.room, Secret::Thing(serial)),
            None => {
                let person = story.person_with_serial(serial)?;
                (&person.id, person.room, Secret::Person(serial))
            }
        };
        let mut events = vec![
            StoryEvent::Held {
                id: id.clone(),
                is_so,
            }
            .into(),
        ];
        if is_so {
            events.push(Event::Shown { room, secret });
        }
        if secret == Secret::Person(serial) {
            let to = is_so.then(|| self.party.unwrap_or(room));
            events.push(
                StoryEvent::Relocated {
                    ids: vec![serial],
                    to,
                }
                .into(),
            );
        }
        Some(events)
    }

    /// Returns the events of an accusation, with the time that it loses if it is wrong and that is
    /// its cost.
    fn events_of_accusing(&self, dungeon: &Dungeon, suspect: &Person) -> Option<Vec<Event>> {
        let story = dungeon.story();
        let mystery = story.mystery.as_ref()?;
        let accused = StoryEvent::Accused {
            person: suspect.id.clone(),
            is_so: true,
        };
        let mut events = vec![accused.into()];
        if suspect.id != mystery.culprit
            && mystery.cost == MistakeCost::Time
            && let Some(minutes) = self.minutes_to_next_step(story)
        {
            events.extend(self.events_of_clock(dungeon, minutes));
        }
        Some(events)
    }

    /// Returns how long it is until the next step of the story's clock, if any is left.
    pub fn minutes_to_next_step(&self, story: &Story) -> Option<Minutes> {
        let due = story
            .clock_minutes
            .get(story.clock_steps_due(self.minutes))?;
        Some(*due - self.minutes)
    }
}

/// Returns the events that mark as dead each creature that some `harms` killed, or if
/// `is_spent` is false, that bring them back.
fn deaths(dungeon: &Dungeon, harms: &[Harm], is_spent: bool) -> Vec<Event> {
    let mut events = Vec::new();
    for harm in harms.iter().filter(|harm| harm.is_fatal) {
        if let Victim::Creature(id) = harm.victim
            && let Some(room) = dungeon.home_of(id)
        {
            events.push(Event::Marked { room, id, is_spent });
        }
    }
    events
}

/// Returns the events that show a party in the room `party` whatever it can see there of a worked
/// mechanism: the mechanism itself, its change to that room, or to a passage out of it.
pub(super) fn events_of_witnessing(
    dungeon: &Dungeon,
    mechanism: &Mechanism,
    party: RoomNumber,
) -> Vec<Event> {
    let mut rooms = Vec::new();
    if mechanism.room == party {
        rooms.push(party);
    }
    let floor = dungeon
        .locate(party)
        .map(|(index, _)| &dungeon.floors[index]);
    for change in &mechanism.changes {
        let mut squares = change
            .consequences
            .iter()
            .flat_map(Consequence::squares_in_passage);
        let is_in_passage = squares.any(|at| {
            let mut passages = floor.into_iter().flat_map(|floor| floor.passages_of(party));
            passages
                .any(|passage| passage.rooms.contains(&change.room) && passage.squares.contains(at))
        });
        if change.room == party || is_in_passage {
            rooms.push(change.room);
        }
    }
    let shown = |room| Event::Shown {
        room,
        secret: Secret::Changed(mechanism.serial, room),
    };
    rooms.into_iter().map(shown).collect()
}

/// Returns the events by which the players forget a mechanism's changes, so that they must see them
/// afresh if it is worked again.
fn forget_changes(mechanism: &Mechanism) -> impl Iterator<Item = Event> {
    mechanism.rooms().map(|room| Event::Hidden {
        room,
        secret: Secret::Changed(mechanism.serial, room),
    })
}

/// Returns the events that show the floor which a room is on, as far as it can be walked without
/// finding a secret door.
fn events_of_mapping(dungeon: &Dungeon, room: RoomNumber) -> Vec<Event> {
    let Some((floor_index, _)) = dungeon.locate(room) else {
        return Vec::new();
    };
    let rooms = &dungeon.floors[floor_index].rooms;
    let mut events = Run::without_secret_doors(dungeon).events(dungeon);
    events.retain(|event| rooms.iter().any(|room| event.room() == Some(room.number)));
    events
}
