//! What moves a heist's alarm without anybody pressing its button.

use super::{Event, Run, StoryEvent};
use crate::model::dungeon::{AlarmHabit, DoorKind, Dungeon, Heist, Id, Story};
use crate::model::time::Minutes;

impl Run {
    /// Returns the event that moves a heist's alarm because of some `deeds`, if they move it.
    pub(super) fn alarm_moved_by(&self, dungeon: &Dungeon, deeds: &[Event]) -> Option<Event> {
        let story = dungeon.story();
        let heist = story.heist.as_ref()?;
        let next_stage = self.next_alarm_stage(story)?;
        let passed = time_passed_in(deeds);
        let has_stayed = deeds.iter().all(|deed| deed.destination().is_none());
        let hour = Minutes::from_hours(1).0;
        let has_hour_struck = (self.minutes + passed).0 / hour > self.minutes.0 / hour;

        let stage = match heist.habit {
            AlarmHabit::Checks if self.is_theft_found(story, heist, deeds) => {
                heist.alarm.len() as u8
            }
            _ if self.is_loud(dungeon, deeds) => next_stage,
            AlarmHabit::Mounts if has_hour_struck => next_stage,
            AlarmHabit::Fades if self.story.alarm == 1 && passed > Minutes::ZERO && has_stayed => 0,
            _ => return None,
        };
        Some(StoryEvent::Alarm(stage).into())
    }

    /// Returns whether any of some `deeds` is loud: a stuck door that is forced, or a trap that goes
    /// off with a noise.
    fn is_loud(&self, dungeon: &Dungeon, deeds: &[Event]) -> bool {
        let is_newly_spent = |wanted: Id| {
            let is_marked = |deed: &Event| matches!(*deed, Event::Marked { id, is_spent: true, .. } if id == wanted);
            !self.has_spent(wanted) && deeds.iter().any(is_marked)
        };
        dungeon.floors.iter().any(|floor| {
            let doors = floor.doors.iter();
            let mut stuck_doors = doors.filter(|door| door.kind == DoorKind::Stuck);
            let mut loud_traps = floor.traps().filter(|trap| trap.does.alarm);
            stuck_doors.any(|door| is_newly_spent(door.id))
                || loud_traps.any(|trap| is_newly_spent(trap.id))
        })
    }

    /// Returns whether some `deeds` bring the patrol into a vault that has been robbed.
    fn is_theft_found(&self, story: &Story, heist: &Heist, deeds: &[Event]) -> bool {
        let Some(patrol) = story.person(&heist.patrol.person) else {
            return false;
        };
        let is_visit = |deed: &Event| match deed {
            Event::Story(StoryEvent::Relocated { ids, to }) => {
                *to == Some(heist.vault) && ids.contains(&patrol.serial)
            }
            _ => false,
        };
        let is_on_duty = !self.story.satisfied.contains(&patrol.id);
        is_on_duty && self.story.held.contains(&story.objective) && deeds.iter().any(is_visit)
    }
}

fn time_passed_in(deeds: &[Event]) -> Minutes {
    let mut passed = Minutes::ZERO;
    for deed in deeds {
        if let Event::Waited { minutes } = deed {
            passed = passed + *minutes;
        }
    }
    passed
}
