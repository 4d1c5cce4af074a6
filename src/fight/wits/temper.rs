//! How a fighter likes to fight, which follows from its role, its wits and its room's plan.

use crate::content::Wits;
use crate::fight::state::FoeOrigin;
use crate::fight::{Battle, CombatAction};
use crate::model::character::{ActionTarget, Class};
use crate::model::creature::CombatRole;
use crate::model::dungeon::{Monster, Ploy, Prop, Room, StatBlock};
use crate::util::geometry::Rect;

/// The names of the Bonus Actions with which a creature leaves a foe's reach unharmed.
const ESCAPES: [&str; 2] = ["Nimble Escape", "Cunning Action"];
/// The level from which a rogue has Cunning Action.
const CUNNING_ACTION_LEVEL: u8 = 2;

/// A fighter's way of fighting.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Temper {
    /// Whether it shoots or casts from as far off as it can, rather than closing in.
    pub keeps_back: bool,
    /// Whether it can spend its Bonus Action to leave a foe's reach.
    pub slips_away: bool,
    /// Whether it would think of turning the furniture on its foes.
    pub uses_furniture: bool,
    pub prey: Prey,
    /// The trick that it carries out for its room's plan.
    pub ploy: Ploy,
    /// The squares of the furniture or terrain that the ploy uses.
    pub prop: Option<Rect>,
}

/// Whom a fighter would rather attack.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Prey {
    #[default]
    Nearest,
    /// Whoever has the fewest hit points left. Companions all choose so, and so focus their fire.
    Weakest,
}

impl Temper {
    /// Returns whether the fighter waits where it is for the party to come, in the first round.
    pub fn holds_ground(self) -> bool {
        !matches!(self.ploy, Ploy::Charge | Ploy::Flank | Ploy::Wield)
    }
}

impl<'a> Battle<'a> {
    /// Returns whether a fighter can spend its Bonus Action to leave a foe's reach unharmed.
    pub(in crate::fight) fn slips_away(&self, index: usize) -> bool {
        self.temper(index, &[]).slips_away
    }

    /// Returns the temper of a fighter who has these `actions` to choose from.
    pub(super) fn temper(&self, index: usize, actions: &[CombatAction]) -> Temper {
        let mut can_shoot = false;
        let mut can_brawl = false;
        for action in actions.iter().filter(|one| one.target == ActionTarget::Foe) {
            can_shoot |= action.effects().any(|effect| effect.range.is_some());
            can_brawl |= action.effects().any(|effect| effect.reach.is_some());
        }
        if let Some(block) = self.block(index) {
            let mut temper = self.creature_temper(index, block);
            temper.keeps_back &= can_shoot;
            return temper;
        }
        let character = self.character(index);
        let rogue = character.filter(|one| one.class == Some(Class::Rogue));
        Temper {
            keeps_back: rogue.is_some() || !can_brawl,
            slips_away: rogue.is_some_and(|one| one.level >= CUNNING_ACTION_LEVEL),
            uses_furniture: can_brawl && rogue.is_none(),
            prey: Prey::Weakest,
            ..Temper::default()
        }
    }

    fn creature_temper(&self, index: usize, block: &StatBlock) -> Temper {
        let resident = self.resident(index);
        let role = match resident.and_then(|(_, monster)| monster.role) {
            None | Some(CombatRole::Leader) => CombatRole::in_the_ranks(block),
            Some(role) => role,
        };
        let wits = self.wits(index);
        let picks_on_the_weak = role == CombatRole::Skirmisher && wits != Wits::Mindless;
        let mut bonus_actions = block.bonus_actions.iter();
        let mut temper = Temper {
            keeps_back: role.keeps_back(),
            slips_away: bonus_actions.any(|rule| ESCAPES.contains(&rule.data().name.as_str())),
            uses_furniture: role == CombatRole::Brute && wits == Wits::Cunning,
            ..Temper::default()
        };
        if let Some((room, monster)) = resident
            && room.number == self.room_of(index)
            && let Some(plan) = &room.plan
            && plan.actors.first() == Some(&monster.stat_block)
        {
            temper.ploy = plan.ploy;
            temper.prop = match &plan.prop {
                Some(Prop::Terrain { at }) => Some(Rect::of(*at)),
                _ => room.piece_in_plan().map(|piece| piece.rect()),
            };
            temper.keeps_back |=
                matches!(plan.ploy, Ploy::Cover | Ploy::HighGround | Ploy::Barrier);
        }
        if picks_on_the_weak || temper.ploy == Ploy::Flank {
            temper.prey = Prey::Weakest;
        }
        temper
    }

    /// Returns how much thought a fighter gives to a fight. A character is cunning.
    pub(super) fn wits(&self, index: usize) -> Wits {
        match &self.fighter(index).foe {
            Some(foe) => self.content.wits_of(self.dungeon, &foe.stat_block),
            None => Wits::Cunning,
        }
    }

    /// Returns the monster of the dungeon that a fighter is, with the room that it belongs in.
    /// Wanderers and peaceful people are none.
    pub(super) fn resident(&self, index: usize) -> Option<(&'a Room, &'a Monster)> {
        let foe = self.fighter(index).foe.as_ref()?;
        let room = self.ground.room(foe.home.unwrap_or(self.fight.room))?;
        let mut monsters = room.monsters.iter();
        let monster = monsters.find(|monster| foe.origin == FoeOrigin::Resident(monster.id))?;
        Some((room, monster))
    }
}
