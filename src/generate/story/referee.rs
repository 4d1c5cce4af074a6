//! Writes the data by which a story is refereed, for the rooms that it has been cast onto: what its
//! facts teach, its clock, its endings' terms, and the rules of its shape.

use strum::VariantArray;

use super::clue_rooms::CastFact;
use super::roles::Allegiance;
use super::script::StoryWriter;
use crate::content::{FactKind, FactTemplate, Harm};
use crate::model::dungeon::{
    AlarmHabit, AlarmResponse, AlarmStage, EndingTerms, Exploit, Feud, Heist, Hunt, Lesson,
    MINUTES_PER_ROOM, Mystery, Person, Race, RoomNumber, Sequel, Story, StoryShape, Text,
    Timetable, VaultWay,
};
use crate::model::english;
use crate::model::time::Minutes;

/// The most rooms whose creatures attack in a feud's battle.
const MOST_CAMPS_IN_BATTLE: usize = 4;
const ALARM_HABITS: [AlarmHabit; 3] = [AlarmHabit::Fades, AlarmHabit::Mounts, AlarmHabit::Checks];
/// A quarry stays in each room for as long as the party takes over this many, so it can be caught.
const ROOMS_PER_MOVE_OF_QUARRY: u32 = 2;
/// It may stay for any of these instead, if no clue gives the party its timetable in words.
const OTHER_PACES_OF_QUARRY: [u32; 3] = [2, 3, 4];
/// A party that takes a race's longest way has time for at least this many rooms off it, at each
/// difficulty from low to high.
const FEWEST_SPARE_ROOMS: [usize; 3] = [3, 2, 1];
/// The same with no GM, when every search and rest is counted and nobody can be lenient.
const FEWEST_SPARE_ROOMS_IN_DELVE: [usize; 3] = [9, 6, 4];
/// It also has time for one of every this many of the dungeon's rooms.
const ROOMS_PER_SPARE_ROOM: usize = 8;
const ROOMS_PER_SPARE_ROOM_IN_DELVE: usize = 4;

impl StoryWriter<'_, '_> {
    /// Returns what a fact lets the party do, or `None` if it only has to be known.
    pub(super) fn lesson(&self, fact: &CastFact) -> Option<Lesson> {
        let template = fact.template;
        match template.kind {
            FactKind::Weakness => Some(Lesson::Weakness(self.exploit(template))),
            FactKind::Ground => Some(Lesson::Ground(self.exploit(template))),
            FactKind::Way => Some(Lesson::Way {
                needs: template.needs.clone(),
                rooms: self.rooms_passed_by(template),
            }),
            FactKind::Twist => Some(Lesson::Twist),
            FactKind::Alibi => template.clears.clone().map(Lesson::Alibi),
            FactKind::Slip => Some(Lesson::Slip),
            FactKind::Timetable => Some(Lesson::Timetable),
            FactKind::Shortcut => Some(Lesson::Shortcut),
            FactKind::Rule => fact.test_room.map(Lesson::Rule),
            FactKind::Lore => None,
        }
    }

    fn exploit(&self, fact: &FactTemplate) -> Exploit {
        let effect = Harm::effect_of(&fact.does, fact.save, self.context.party().tier());
        Exploit {
            needs: fact.needs.clone(),
            effect: effect.map(Box::new),
            collapse: Harm::collapse_among(&fact.does),
        }
    }

    /// Returns the rooms whose creatures a way round lets the party pass. The leader's is never one.
    fn rooms_passed_by(&self, way: &FactTemplate) -> Vec<RoomNumber> {
        let mut rooms = self.rooms_of_side(way.past.as_deref().unwrap_or(Person::LEADER));
        rooms.retain(|&room| room != self.casting.rooms[Person::LEADER]);
        rooms
    }

    /// Returns the rooms that are held by the side that the person with this id heads, in order.
    pub(super) fn rooms_of_side(&self, head: &str) -> Vec<RoomNumber> {
        if head == Person::LEADER {
            let all_rooms = 1..=self.roles.all.len() as RoomNumber;
            let is_held =
                |&room: &RoomNumber| self.roles.allegiance_in(room) == Some(Allegiance::Leaders);
            return all_rooms.filter(is_held).collect();
        }
        let mut rooms = self.casting.camps.get(head).cloned().unwrap_or_default();
        rooms.sort_unstable();
        rooms
    }

    pub(super) fn write_endings(&self, story: &mut Story) {
        for ending in &self.template.endings {
            story.endings.push(self.placeholders.fill(&ending.text));
            let sequel = ending.sequel.as_ref().map(|sequel| Sequel {
                plot: sequel.plot.clone(),
                opening: self.full_names.fill(&sequel.opening),
                friend: sequel.friend.clone(),
                foe: sequel.foe.clone(),
            });
            story.ending_terms.push(EndingTerms {
                label: ending.label.clone(),
                needs: ending.needs.clone(),
                is_paid: ending.is_paid,
                sequel,
            });
        }
    }

    /// Gives the story its clock. A race's steps are spread evenly up to its deadline, and every other
    /// story's come when their labels say.
    pub(super) fn write_clock(&self, story: &mut Story) {
        let steps = self.placeholders.fill_all(&self.template.clock);
        if self.template.shape != StoryShape::Race {
            story.clock_minutes = english::clock::read_times(&steps);
            story.clock = steps;
            return;
        }
        let rooms_allowed = self.rooms_allowed_in_race();
        for (number, step) in (1..).zip(&steps) {
            let minutes = time_for_rooms(rooms_allowed * number / steps.len() as u32);
            let mut labelled = Text::from(format!("After {} minutes: ", minutes.0));
            labelled.push(step);
            story.clock.push(labelled);
            story.clock_minutes.push(minutes);
        }
    }

    /// Returns how many rooms a party could enter before a race is lost. That is enough for the long way
    /// and some wrong turnings, which must be walked back. It is a whole number for each move of the rivals.
    fn rooms_allowed_in_race(&self) -> u32 {
        let course = &self.casting.course;
        let longest_way = course.long_way.len().max(course.short_way.len());
        let options = self.context.options;
        let (fewest_spare, rooms_per_spare) = if options.wishes.data_only {
            (FEWEST_SPARE_ROOMS_IN_DELVE, ROOMS_PER_SPARE_ROOM_IN_DELVE)
        } else {
            (FEWEST_SPARE_ROOMS, ROOMS_PER_SPARE_ROOM)
        };
        let fewest_spare = fewest_spare[options.difficulty as usize];
        let spare_rooms = (self.roles.all.len() / rooms_per_spare).max(fewest_spare);
        ((longest_way + spare_rooms) as u32).next_multiple_of(self.moves_of_rivals())
    }

    /// Returns how often a race's rivals change rooms on their way to the finish, or 1 if they never do.
    fn moves_of_rivals(&self) -> u32 {
        self.casting.course.round.len().saturating_sub(1).max(1) as u32
    }

    /// Gives the story the data of its shape, unless that is a ruin.
    pub(super) fn write_shape(&self, story: &mut Story) {
        story.feud = self.feud();
        story.heist = self.heist();
        story.mystery = self.mystery();
        story.hunt = self.hunt();
        story.race = self.race(&story.clock_minutes);
    }

    /// Returns a timetable on which somebody walks the course's round again and again.
    fn round_of(&self, person: &str, minutes_each: Minutes) -> Timetable {
        Timetable {
            person: person.to_owned(),
            rooms: self.casting.course.round.clone(),
            minutes_each,
            repeats: true,
        }
    }

    /// Returns `None` if the story is no feud, or if the map is too small for the attackers to have a
    /// room outside the goal.
    fn feud(&self) -> Option<Feud> {
        let feud = self.template.feud.as_ref()?;
        let mut camps = self.rooms_of_side(&feud.attacker);
        camps.retain(|&room| room != self.casting.rooms[Person::LEADER]);
        // Rooms with close numbers are about as deep as each other.
        let victims_room = self.casting.rooms[feud.victim.as_str()];
        let attackers_room = self.casting.rooms[feud.attacker.as_str()];
        camps.sort_by_key(|&room| (room != attackers_room, room.abs_diff(victims_room)));
        camps.truncate(MOST_CAMPS_IN_BATTLE);
        camps.sort_unstable();
        if camps.is_empty() {
            return None;
        }
        Some(Feud {
            attacker: feud.attacker.clone(),
            victim: feud.victim.clone(),
            camps,
            needs: feud.needs.clone(),
            spark: self.placeholders.fill(&feud.spark),
            battle: self.placeholders.fill(&feud.battle),
        })
    }

    fn heist(&self) -> Option<Heist> {
        let heist = self.template.heist.as_ref()?;
        let mut alarm = Vec::new();
        for (words, &response) in heist.alarm.iter().zip(AlarmResponse::VARIANTS) {
            let text = self.placeholders.fill(words);
            alarm.push(AlarmStage { text, response });
        }
        let mut ways_in = Vec::new();
        for way in &self.casting.course.vault_ways {
            ways_in.push(VaultWay {
                barrier: way.barrier,
                from: way.from,
                text: self.placeholders.fill(heist.way_past(way.barrier)),
            });
        }
        Some(Heist {
            patrol: self.round_of(Person::PATROL, MINUTES_PER_ROOM),
            alarm,
            habit: *self.context.rng("alarm", 0).pick(&ALARM_HABITS),
            vault: self.casting.rooms[Person::PRIZE],
            ways_in,
        })
    }

    fn mystery(&self) -> Option<Mystery> {
        let mystery = self.template.mystery.as_ref()?;
        let mut suspects = mystery.suspects.to_vec();
        // The order of their rooms says nothing of who did it, as a writer's order might.
        suspects.sort_by_key(|id| self.casting.rooms[id.as_str()]);
        Some(Mystery {
            question: self.placeholders.fill(&mystery.question),
            suspects,
            culprit: mystery.culprit.clone(),
            if_right: self.placeholders.fill(&mystery.if_right),
            if_wrong: self.placeholders.fill(&mystery.if_wrong),
            cost: mystery.cost,
        })
    }

    fn hunt(&self) -> Option<Hunt> {
        let hunt = self.template.hunt.as_ref()?;
        let mut facts = self.template.facts.iter();
        let rooms_per_move = if facts.any(|fact| fact.kind == FactKind::Timetable) {
            ROOMS_PER_MOVE_OF_QUARRY
        } else {
            *self
                .context
                .rng("quarry's pace", 0)
                .pick(&OTHER_PACES_OF_QUARRY)
        };
        Some(Hunt {
            round: self.round_of(Person::LEADER, time_for_rooms(rooms_per_move)),
            signs: hunt.signs.clone(),
            follows: hunt.follows.clone(),
            ground: self.casting.rooms[hunt.ground.as_str()],
        })
    }

    fn race(&self, clock: &[Minutes]) -> Option<Race> {
        let course = &self.casting.course;
        let &finish = course.short_way.last()?;
        let rivals = self.template.has_part(Person::RIVAL).then(|| Timetable {
            person: Person::RIVAL.to_owned(),
            rooms: course.round.clone(),
            minutes_each: time_for_rooms(self.rooms_allowed_in_race() / self.moves_of_rivals()),
            repeats: false,
        });
        Some(Race {
            rivals,
            finish,
            short_way: course.short_way.clone(),
            long_way: course.long_way.clone(),
            bonus_step: self.bonus_step(clock),
        })
    }

    /// Returns the index of a step of the `clock` that a party beats by the short way and misses by the
    /// long one. Only some races have such a step.
    fn bonus_step(&self, clock: &[Minutes]) -> Option<usize> {
        let course = &self.casting.course;
        let time_for = |way: &[RoomNumber]| time_for_rooms(way.len().saturating_sub(1) as u32);
        let (short, long) = (time_for(&course.short_way), time_for(&course.long_way));
        clock.iter().rposition(|&due| short < due && due <= long)
    }
}

/// Returns how long the party takes to go through so many rooms.
fn time_for_rooms(count: u32) -> Minutes {
    Minutes(MINUTES_PER_ROOM.0 * count)
}
