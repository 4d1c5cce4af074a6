//! The fight in one room: who is in it, and what they are doing.

use std::cmp::Reverse;

use super::Stocker;
use crate::content::{Function, Pack};
use crate::dungeon::{Floor, Inhabitants, Monster, Reference, Referent, Room};
use crate::generate::dice::Dice;
use crate::generate::fights::{self, Limits};
use crate::generate::furnish::{self, Formation, Furnisher};
use crate::generate::graph::Graph;
use crate::generate::roles::Occupants;
use crate::generate::setting::Setting;
use crate::geometry::{Rect, size};
use crate::text;

#[derive(Default)]
pub struct Fight<'a> {
    /// Those still to be given a square.
    pub waiting: Vec<&'a str>,
    pub pack: Option<&'a Pack>,
}

impl<'a> Stocker<'a> {
    /// Chooses a fight whose large creatures fit, and stands those up.
    pub(super) fn muster(
        &self,
        occupants: &Occupants,
        formation: &mut Formation,
        room: &mut Room,
        furnisher: &mut Furnisher,
        dice: &mut Dice,
    ) -> Fight<'a> {
        let Setting { content, faction, options, .. } = self.setting;
        let side_of = |name: &str| content.bestiary.get(name).map_or(1, |block| i32::from(block.space));
        let grade = match *occupants {
            Occupants::Court(_) => options.difficulty.harder(),
            Occupants::Troops(grade) | Occupants::Strays(grade) => grade,
        };
        let mut limits = Limits { squares: furnish::standing_room(furnisher), ..Limits::new(options.party(), grade) };
        if let Occupants::Court(leader) = occupants {
            let side = side_of(leader);
            if room.leader().is_none() {
                room.monsters
                    .push(Monster { leader: true, ..Monster::new(leader, furnish::enthrone(furnisher, side)) });
            }
            formation.leader = room.leader().map(|leader| Rect::new(leader.at, size(side, side)));
            limits.xp = limits.xp.saturating_sub(fights::xp(content, leader));
            limits.creatures -= 1;
        }
        room.encounter = Some(grade);

        for space in (1..=limits.space).rev() {
            let limits = Limits { space, ..limits };
            let wants_strays = matches!(occupants, Occupants::Strays(_));
            let (pack, mut creatures) = match wants_strays.then(|| fights::strays(self.setting, limits, dice)).flatten()
            {
                Some((pack, creatures)) => (Some(pack), creatures),
                None => (None, fights::muster(content, [&faction.troops, &faction.pets], limits, dice)),
            };
            creatures.sort_by_key(|name| Reverse(side_of(name)));
            let xp = creatures.iter().map(|name| fights::xp(content, name)).sum();
            let (large, waiting): (Vec<&str>, Vec<&str>) = creatures.into_iter().partition(|name| side_of(name) > 1);
            let sides: Vec<i32> = large.iter().map(|name| side_of(name)).collect();
            if let Some(squares) = formation.stand_all(furnisher, &sides) {
                room.monsters.extend(large.into_iter().zip(squares).map(|(name, at)| Monster::new(name, at)));
                if room.leader().is_none() {
                    // A cramped room may hold less than its budget, and is then graded for what it is.
                    room.encounter = options.party().grade_of(xp);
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
        pack: Option<&'a Pack>,
        inhabitants: &Inhabitants,
        dice: &mut Dice,
    ) -> Option<&'a str> {
        let faction = self.setting.faction;
        let index = floor.index_of(room.number);
        let nearby = Graph::of(floor).walk(index).into_iter().filter(|&(_, steps)| (1..=2).contains(&steps));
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
