//! Chooses the creatures for the fight in one room, and stands them on its squares.

use std::cmp::Reverse;

use super::encounters::{self, Limits, Roster};
use super::{RoomInProgress, Stocker};
use crate::content::{Content, Pack};
use crate::generate::context::rng::StageRng;
use crate::generate::furnish::{self, Formation};
use crate::generate::story::can_be_overheard;
use crate::generate::story::roles::Allegiance;
use crate::model::dungeon::{Monster, StatBlock};
use crate::model::rules::Grade;
use crate::util::geometry::Square;

/// The percentage of low fights that are only a few sentries, worth half of the budget.
const SKIRMISH_CHANCE: u32 = 28;
/// The most followers that a rival has in one room of a nest of beasts.
const MOST_INTRUDERS: u32 = 2;

/// What is left to do for a room's fight, once its large creatures have been given their squares.
#[derive(Default)]
pub struct Encounter<'a> {
    /// The stat block of each creature that takes one square. They are placed after the furniture.
    pub small_creatures: Vec<&'a str>,
    /// The pack of vermin or intruders that the creatures are, if they follow nobody.
    pub stray_pack: Option<&'a Pack>,
}

impl Encounter<'_> {
    /// Returns a creature of this fight that stands on a square.
    fn monster(&self, stat_block: &str, at: Square) -> Monster {
        Monster {
            stray: self.stray_pack.is_some(),
            ..Monster::new(stat_block, at)
        }
    }

    /// Adds the fight's small creatures to the room, leaving out any for which no square is free.
    pub(super) fn stand_small_creatures(
        &self,
        work: &mut RoomInProgress,
        formation: &mut Formation,
    ) {
        for stat_block in &self.small_creatures {
            if let Some(at) = formation.stand(&mut work.furnisher, 1) {
                work.room.monsters.push(self.monster(stat_block, at));
            }
        }
    }
}

/// The creatures that have been chosen for a fight, before any has a square.
struct ChosenCreatures<'a> {
    /// The stat block of each creature.
    stat_blocks: Vec<&'a str>,
    stray_pack: Option<&'a Pack>,
}

impl<'a> Stocker<'a> {
    /// Chooses creatures to make a fight of some `grade` with whoever is in the room already. It adds
    /// the large ones to the room at once, and returns the small ones to be placed later.
    ///
    /// If the large ones do not fit, it chooses again with a lower limit on their size.
    pub(super) fn begin_encounter(
        &self,
        work: &mut RoomInProgress,
        allegiance: Allegiance,
        grade: Grade,
        formation: &mut Formation,
        rng: &mut StageRng,
    ) -> Encounter<'a> {
        let content = self.context.content;
        let limits = self.limits_for_newcomers(work, grade, rng);
        let troops = self.troops_for(work, allegiance, limits);
        let first_monster = work.room.monsters.first();
        formation.rally_point =
            first_monster.map(|monster| content.space_of(work.dungeon, monster));
        // A single room has no corridor for the party to start in, so its near half is left to them.
        if self.context.options.is_single_room() {
            formation.rally_point = Some(furnish::far_end(&work.furnisher));
        }

        for widest in (1..=limits.space).rev() {
            let limits = Limits {
                space: widest,
                ..limits
            };
            let mut chosen = self.choose_creatures(allegiance, &troops, limits, rng);
            chosen
                .stat_blocks
                .sort_by_key(|name| Reverse(width_of(content, name)));
            let (large_creatures, small_creatures): (Vec<&str>, Vec<&str>) = chosen
                .stat_blocks
                .into_iter()
                .partition(|name| width_of(content, name) > 1);
            let widths: Vec<i32> = large_creatures
                .iter()
                .map(|name| width_of(content, name))
                .collect();
            let Some(squares) = formation.stand_all(&mut work.furnisher, &widths) else {
                continue;
            };
            let encounter = Encounter {
                small_creatures,
                stray_pack: chosen.stray_pack,
            };
            for (stat_block, at) in large_creatures.into_iter().zip(squares) {
                work.room.monsters.push(encounter.monster(stat_block, at));
            }
            return encounter;
        }
        Encounter::default()
    }

    /// Returns what the creatures that are added to a room must stay within: the budget for a fight of
    /// `grade`, less what those already there are worth, and the room's free floor.
    fn limits_for_newcomers(
        &self,
        work: &RoomInProgress,
        grade: Grade,
        rng: &mut StageRng,
    ) -> Limits {
        let content = self.context.content;
        let present = &work.room.monsters;
        let ceiling = encounters::ceiling(content, work.dungeon);
        let mut whole_fight = Limits::new(self.context.party(), grade, ceiling);
        whole_fight.is_promised =
            work.room.leader().is_some() || self.context.options.is_single_room();
        whole_fight.wants_pair = work.dungeon.story().has_overheard_clue_in(work.room.number);
        let may_be_sentries = present.is_empty() && !self.context.options.is_single_room();
        if grade == Grade::Low && may_be_sentries && rng.percent(SKIRMISH_CHANCE) {
            whole_fight.xp /= 2;
        }
        // The leader's fight is meant to be feared, and a gathered faction is what the GM asked for.
        if work.room.leader().is_some() || self.context.faction.is_gathered {
            whole_fight.damage = u32::MAX;
        }
        for monster in present {
            let block = content.stat_block(work.dungeon, &monster.stat_block);
            if block.is_some_and(StatBlock::can_disable) {
                whole_fight.disablers = whole_fight.disablers.saturating_sub(1);
            }
        }
        let xp_present = content.xp_of(work.dungeon, present);
        Limits {
            xp: whole_fight.xp.saturating_sub(xp_present),
            least_xp: whole_fight.least_xp.saturating_sub(xp_present),
            creatures: whole_fight.creatures.saturating_sub(present.len() as u32),
            squares: furnish::squares_for_creatures(&work.furnisher, work.room.leader().is_some()),
            ..whole_fight
        }
    }

    /// Returns the stat blocks from which a room's fight is drawn: the rival's own followers for the
    /// rival's side, if any of them suits, or else the faction's troops. If a clue is to be overheard in the room, they are
    /// only those that speak Common, provided that one of them is within the `limits`.
    fn troops_for(
        &self,
        work: &RoomInProgress,
        allegiance: Allegiance,
        limits: Limits,
    ) -> Vec<&'a String> {
        let content = self.context.content;
        let mut troops = self.context.faction.troops.as_slice();
        if allegiance == Allegiance::Rivals
            && let Some(template) = self.context.story_template
        {
            let side = work.dungeon.story().side_in(work.room.number);
            let followers = template.followers_of_side(side.unwrap_or_default());
            let can_fight_here =
                |name: &String| content.ban.allows(name) && limits.admit(&content.bestiary[name]);
            if followers.iter().any(can_fight_here) {
                troops = followers;
            }
        }
        if work.dungeon.story().has_overheard_clue_in(work.room.number) {
            let can_speak_here = |name: &&String| {
                limits.admit(&content.bestiary[*name])
                    && content.ban.allows(name)
                    && can_be_overheard(content, name)
            };
            let speakers: Vec<&String> = troops.iter().filter(can_speak_here).collect();
            if !speakers.is_empty() {
                return speakers;
            }
        }
        troops.iter().collect()
    }

    /// Returns the limits for a fight with a rival side. In a nest of beasts that side is only a few
    /// intruders, so that the beasts which the GM asked for are most of what the party meets.
    fn for_rivals(&self, mut limits: Limits) -> Limits {
        let faction = self.context.faction;
        let commonest = &faction.troops[0];
        let is_nest = self.context.content.bestiary[commonest].creature_type() == "Beast";
        if is_nest || faction.is_gathered {
            limits.creatures = limits.creatures.min(MOST_INTRUDERS);
        }
        limits
    }

    /// Chooses the creatures of a fight, within some `limits`. Strays are a pack of their own if one
    /// suits. The rival's side has only its `troops`, and the leader's may be reinforced.
    fn choose_creatures(
        &self,
        allegiance: Allegiance,
        troops: &[&'a String],
        limits: Limits,
        rng: &mut StageRng,
    ) -> ChosenCreatures<'a> {
        if allegiance == Allegiance::Strays
            && let Some((pack, stat_blocks)) = encounters::strays(self.context, limits, rng)
        {
            return ChosenCreatures {
                stat_blocks,
                stray_pack: Some(pack),
            };
        }
        let stat_blocks = if allegiance == Allegiance::Rivals {
            encounters::muster(
                self.context,
                Roster::of(troops),
                self.for_rivals(limits),
                rng,
            )
        } else {
            encounters::reinforced(self.context, troops, limits, rng)
        };
        ChosenCreatures {
            stat_blocks,
            stray_pack: None,
        }
    }
}

/// Returns how many squares wide a creature is, or 1 if the bestiary has no such stat block.
fn width_of(content: &Content, stat_block: &str) -> i32 {
    content
        .bestiary
        .get(stat_block)
        .map_or(1, |block| i32::from(block.space))
}
