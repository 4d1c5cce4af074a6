//! The fight in one room: who is in it, and what they are doing.

use std::cmp::Reverse;

use super::Stocker;
use crate::content::{BESTIARY, Function, Pack, Pattern};
use crate::dungeon::{Difficulty, Floor, Inhabitants, Monster, Options, Reference, Referent, Room};
use crate::generate::dice::Dice;
use crate::generate::fights::{self, Limits};
use crate::generate::furnish::Furnisher;
use crate::generate::graph::Graph;
use crate::generate::roles::Occupants;
use crate::text;

#[derive(Default)]
pub struct Fight {
    /// Those still to be given a square.
    pub waiting: Vec<&'static str>,
    pub pack: Option<&'static Pack>,
}

impl Stocker<'_> {
    /// Chooses a fight whose large creatures fit, and stands those up.
    pub(super) fn muster(
        &self,
        occupants: &Occupants,
        options: &Options,
        formation: &Pattern,
        room: &mut Room,
        furnisher: &mut Furnisher,
        dice: &mut Dice,
    ) -> Fight {
        let faction = self.faction;
        let grade = match *occupants {
            Occupants::Court(_) => options.difficulty.harder(),
            Occupants::Troops(grade) | Occupants::Strays(grade) => grade,
        };
        let mut limits = Limits { squares: furnisher.standing_room(), ..Limits::new(options, grade) };
        if let Occupants::Court(leader) = occupants {
            if room.leader().is_none() {
                let at = furnisher.enthrone(BESTIARY[leader].space.into());
                room.monsters.push(Monster { stat_block: leader.clone(), at, leader: true });
            }
            limits.xp = limits.xp.saturating_sub(fights::xp(leader));
            limits.creatures -= 1;
        }
        room.encounter = Some(grade);

        for space in (1..=limits.space).rev() {
            let limits = Limits { space, ..limits };
            let strays =
                matches!(occupants, Occupants::Strays(_)).then(|| fights::strays(options, limits, dice)).flatten();
            let (pack, mut creatures) = match strays {
                Some((pack, creatures)) => (Some(pack), creatures),
                None => (None, fights::muster(&faction.troops, &faction.pets, limits, dice)),
            };
            creatures.sort_by_key(|&name| Reverse(BESTIARY[name].space));
            let (large, waiting): (Vec<&str>, Vec<&str>) =
                creatures.into_iter().partition(|&name| BESTIARY[name].space > 1);
            let spaces: Vec<i32> = large.iter().map(|&name| BESTIARY[name].space.into()).collect();
            if let Some(spots) = furnisher.stand_all(&spaces, formation) {
                let stood = large.into_iter().zip(spots).map(|(name, at)| Monster {
                    stat_block: name.to_owned(),
                    at,
                    leader: false,
                });
                room.monsters.extend(stood);
                if let Occupants::Troops(_) | Occupants::Strays(_) = occupants {
                    let names =
                        room.monsters.iter().map(|monster| monster.stat_block.as_str()).chain(waiting.iter().copied());
                    room.encounter = Some(lowest_grade(names.map(fights::xp).sum(), options));
                }
                return Fight { waiting, pack };
            }
        }
        Fight::default()
    }

    /// Says what the monsters are doing, and gives the sound or smell of it.
    pub(super) fn set_activity(
        &mut self,
        room: &mut Room,
        floor: &Floor,
        function: &Function,
        pack: Option<&'static Pack>,
        inhabitants: &Inhabitants,
        dice: &mut Dice,
    ) -> Option<&'static str> {
        let faction = self.faction;
        let index = floor.index_of(room.number);
        let nearby = Graph::of(floor, |_| true).walk(index).into_iter().filter(|&(_, steps)| (1..=2).contains(&steps));
        let is_manned = |other: &&Room| {
            other.monsters.iter().any(|monster| monster.leader || faction.troops.contains(&monster.stat_block))
        };
        let help = nearby.map(|(other, _)| &floor.rooms[other]).find(is_manned).map(|other| other.number);

        let (doing, cue) = if room.leader().is_some() {
            (self.usage.fresh(dice, &faction.audiences), None)
        } else if let Some(pack) = pack {
            (self.usage.fresh(dice, &pack.doing), None)
        } else {
            let fitting = faction.activities.iter().filter(|activity| {
                (!activity.group || room.monsters.len() > 1)
                    && (activity.functions.is_empty() || activity.functions.contains(&function.id))
                    && (help.is_some() || !activity.doing.contains("{help}"))
            });
            let activity = self.usage.freshest(dice, fitting, |activity| &activity.doing)?;
            (activity.doing.as_str(), activity.cue.as_deref())
        };
        room.activity = text::fill(doing, |name| inhabitants.word(name).or(help.map(|help| format!("room {help}"))));
        room.refers_to
            .extend(help.filter(|_| doing.contains("{help}")).map(|room| Reference { room, to: Referent::Monsters }));
        cue
    }
}

/// A cramped room may hold less than its budget, and is then graded for what it is.
fn lowest_grade(xp: u32, options: &Options) -> Difficulty {
    [Difficulty::Low, Difficulty::Moderate]
        .into_iter()
        .find(|&grade| xp <= options.budget(grade))
        .unwrap_or(Difficulty::High)
}
