//! The six ways in which a story can be played, and the data that each needs on the map.

use serde::{Deserialize, Serialize};

use super::{Deed, Person, RoomNumber, Story, Text, is_default};
use crate::model::time::Minutes;
use crate::util::choices::choices;

/// How long the party takes to walk into a room and look round it. Timetables and a race's clock
/// are measured against this.
pub const MINUTES_PER_ROOM: Minutes = Minutes(10);

choices! {
    /// How a story is played, whatever it is about.
    StoryShape {
        /// The party sets two or three sides against each other.
        #[default] Feud,
        /// The party gets in and out unseen.
        Heist,
        /// The party works out which of three suspects did it.
        Mystery,
        /// The party tracks one strong creature, or is tracked by it.
        Hunt,
        /// The party chooses what to skip, against rivals or a rite.
        Race,
        /// The party reads a place where no side lives.
        Ruin,
    }
}

/// The rooms through which somebody moves as time passes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Timetable {
    /// The id of the person who moves. The other monsters of their room go with them, except that a
    /// hunt's quarry goes alone.
    pub person: String,
    /// The rooms in order, starting with the person's own. Each is next to the one before, and a
    /// room may come more than once.
    pub rooms: Vec<RoomNumber>,
    /// How long they stay in each room.
    pub minutes_each: Minutes,
    /// Whether they go on from the last room to the first. Otherwise they stay in the last.
    #[serde(skip_serializing_if = "is_default")]
    pub repeats: bool,
}

impl Timetable {
    /// Returns the room that the person is in when so much time has passed, or `None` if the
    /// timetable has no rooms.
    pub fn room_at(&self, passed: Minutes) -> Option<RoomNumber> {
        let last = self.rooms.len().checked_sub(1)?;
        let moves = (passed.0 / self.minutes_each.0.max(1)) as usize;
        let index = if self.repeats {
            moves % self.rooms.len()
        } else {
            moves.min(last)
        };
        Some(self.rooms[index])
    }
}

/// How the party can set one side of a feud on another.
///
/// The attackers lose half of their followers, rounded up, and the rest let the party by. The victim
/// loses every follower in their own room and half of their hit points, and can no longer be won over.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Feud {
    /// The id of the person whose side attacks.
    pub attacker: String,
    /// The id of the person who is attacked.
    pub victim: String,
    /// The rooms from which the attackers come. The party can start the battle in any of them.
    pub camps: Vec<RoomNumber>,
    /// The deeds that start the battle.
    pub needs: Vec<Deed>,
    /// The same in words, as an order to the party.
    pub spark: Text,
    /// What the party hears of the battle. This can be read aloud.
    pub battle: Text,
}

/// The defences of a heist.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Heist {
    pub patrol: Timetable,
    /// The stages of the alarm, in order. Each noise or sighting raises it by one.
    pub alarm: Vec<AlarmStage>,
    #[serde(skip_serializing_if = "is_default")]
    pub habit: AlarmHabit,
    /// The room that holds the objective.
    pub vault: RoomNumber,
    /// The ways into the vault. There are three, unless the map has no room for them.
    pub ways_in: Vec<VaultWay>,
}

choices! {
    /// What else moves a heist's alarm, besides noises and sightings.
    AlarmHabit {
        /// Nothing does.
        #[default] Steady,
        /// Its first stage dies down if the party waits, so patience pays.
        Fades,
        /// It goes up a stage each hour, so haste pays.
        Mounts,
        /// It goes to its last stage when the patrol finds the vault robbed, so timing pays.
        Checks,
    }
}

/// One stage of a heist's alarm.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AlarmStage {
    /// What the party hears or sees of it. This can be read aloud.
    pub text: Text,
    pub response: AlarmResponse,
}

choices! {
    /// What the guards do at one stage of an alarm, and at every later one.
    AlarmResponse {
        /// The party has Disadvantage on Stealth.
        #[default] Wary,
        /// The patrol leaves its round and makes for the party.
        Search,
        /// No way round works any more, and the party is no longer unseen.
        Muster,
    }
}

/// One way into a heist's vault.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct VaultWay {
    pub barrier: Barrier,
    /// The room from which it leads to the vault.
    pub from: RoomNumber,
    pub text: Text,
}

choices! {
    /// What stands in one way into a vault.
    Barrier {
        /// The room outside has guards.
        #[default] Guards,
        /// The way has a locked door.
        Lock,
        /// The way has a secret door.
        Secret,
    }
}

/// The question of a mystery, and its answer.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mystery {
    /// What the party must find out, as the players may hear it: "Who let the fever out?"
    pub question: Text,
    /// The ids of the people who may have done it, in an order that gives nothing away.
    pub suspects: Vec<String>,
    /// The id of the suspect who did it.
    pub culprit: String,
    /// What happens when the culprit is accused. This can be read aloud.
    pub if_right: Text,
    /// What happens when anybody else is accused. This can be read aloud.
    pub if_wrong: Text,
    pub cost: MistakeCost,
}

choices! {
    /// What each wrong accusation costs the party.
    MistakeCost {
        /// Time passes until the clock's next step.
        #[default] Time,
        /// A group from the table of wanderers attacks.
        Fight,
        /// The job's reward is halved.
        Reward,
    }
}

/// How a hunt's quarry, who is the story's leader, moves and is brought to bay.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Hunt {
    /// The quarry's round, which starts in the goal.
    pub round: Timetable,
    pub signs: QuarrySigns,
    /// The room in which the quarry can be beaten. Anywhere else but in the goal, it breaks off
    /// when it is Bloodied and goes on with its round.
    pub ground: RoomNumber,
    /// The id of a thing or a person. Once the party holds it, the quarry leaves its round and
    /// follows them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follows: Option<String>,
}

/// The sentences to read aloud in a room of the quarry's round, by how close the quarry is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct QuarrySigns {
    /// The quarry comes to this room next.
    pub coming: String,
    /// The quarry has just left this room.
    pub fresh: String,
    /// The quarry is anywhere else.
    pub old: String,
}

/// The course of a race. Its steps are those of the story's clock, and the last one loses it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Race {
    /// The other party, who reach the finish at the clock's last step. A race against a rite has
    /// none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rivals: Option<Timetable>,
    /// The room to be reached, which holds the objective.
    pub finish: RoomNumber,
    /// The rooms of the dangerous way, from the entrance to the finish.
    pub short_way: Vec<RoomNumber>,
    /// The rooms of the safer way, from the entrance to the finish. This is empty if the map has
    /// only one way.
    pub long_way: Vec<RoomNumber>,
    /// The index of a step of the clock that only the short way can beat. The reward is doubled for
    /// beating it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bonus_step: Option<usize>,
}

impl Story {
    /// Returns the name of the side that attacks in a feud, and the person whom it attacks. Returns
    /// `None` if the story is no feud, or if the GM has removed the head of either side.
    pub fn feuding_parties(&self) -> Option<(&Text, &Person)> {
        let feud = self.feud.as_ref()?;
        let side = self.sides.get(self.person(&feud.attacker)?.side?)?;
        Some((&side.name, self.person(&feud.victim)?))
    }

    /// Returns the stage of a heist's alarm that has this number, counting from 1.
    pub fn alarm_stage(&self, number: u8) -> Option<&AlarmStage> {
        self.heist
            .as_ref()?
            .alarm
            .get(usize::from(number.checked_sub(1)?))
    }

    /// Returns the timetable of the story's patrol, quarry or rival party, if anybody moves.
    pub fn timetable(&self) -> Option<&Timetable> {
        if let Some(heist) = &self.heist {
            return Some(&heist.patrol);
        }
        if let Some(hunt) = &self.hunt {
            return Some(&hunt.round);
        }
        self.race.as_ref()?.rivals.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timetable_goes_round_again_or_stops_at_its_end() {
        let mut timetable = Timetable {
            rooms: vec![4, 5, 7],
            minutes_each: Minutes(10),
            ..Timetable::default()
        };
        let rooms_of = |timetable: &Timetable| {
            [0, 9, 10, 20, 30, 40].map(|passed| timetable.room_at(Minutes(passed)).unwrap())
        };
        assert_eq!(rooms_of(&timetable), [4, 4, 5, 7, 7, 7]);
        timetable.repeats = true;
        assert_eq!(rooms_of(&timetable), [4, 4, 5, 7, 4, 5]);
        assert_eq!(Timetable::default().room_at(Minutes(10)), None);
    }
}
