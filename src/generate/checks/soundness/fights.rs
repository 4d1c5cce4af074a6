//! Checks that a room's fight is designed: it has roles, true tactics and morale, and creatures that
//! suit the party's level.

use super::{Verdict, require};
use crate::content::Wits;
use crate::generate::stock::encounters::MOST_DISABLERS;
use crate::generate::stock::sight::Watched;
use crate::model::creature::CombatRole;
use crate::model::dungeon::{
    BattlePlan, BreakingPoint, Dungeon, Floor, Monster, Ploy, Prop, Room, Rout, StatBlock,
};
use crate::testing::CONTENT;

/// The most characters in a line of tactics, which a GM reads in the middle of a game.
const LONGEST_TACTICS: usize = 220;

/// Checks that a room has tactics and a plan just when it has monsters, and that they are true of it.
/// These rules hold after any edit too.
pub fn check_tactics(room: &Room) -> Verdict {
    let Some(plan) = &room.plan else {
        let is_peaceful = room.monsters.is_empty() && room.tactics.is_empty();
        return require(is_peaceful, "a fight has a plan");
    };
    require(!room.monsters.is_empty(), "only a fight has a plan")?;
    let tactics = &room.tactics;
    let is_whole = tactics.ends_with('.') && !tactics.contains(['{', '}']);
    require(
        is_whole && tactics.len() <= LONGEST_TACTICS,
        "tactics are one short sentence",
    )?;
    for name in &plan.actors {
        let is_here = room
            .monsters
            .iter()
            .any(|monster| monster.stat_block == *name);
        require(is_here, "tactics name only creatures that are here")?;
    }
    let is_prop_here = match &plan.prop {
        Some(Prop::Furniture { .. }) => room.piece_in_plan().is_some(),
        Some(Prop::Terrain { at }) => room.squares.contains(at),
        None => true,
    };
    require(is_prop_here, "tactics use only what is here")?;
    if let Some(piece) = room.piece_in_plan()
        && plan.ploy == Ploy::Flank
    {
        let mut ring = piece.rect().grown(1).squares();
        let is_clear = ring.all(|at| room.squares.contains(&at));
        require(is_clear, "nobody circles what stands against a wall")?;
    }
    check_roles(room, plan)
}

/// Checks that every monster has a role, and that there is a leader if morale depends on one.
fn check_roles(room: &Room, plan: &BattlePlan) -> Verdict {
    let roles = room.monsters.iter().map(|monster| monster.role);
    require(
        roles.clone().all(|role| role.is_some()),
        "every creature has a role",
    )?;
    let leaders = roles
        .filter(|&role| role == Some(CombatRole::Leader))
        .count();
    require(leaders <= 1, "a fight has no more than one leader")?;
    require(
        leaders == 1 || plan.morale.breaks != BreakingPoint::LeaderDown,
        "morale depends only on a leader who is here",
    )
}

/// Checks the creatures that the generator chose for a room. The story's people are its own affair.
pub fn check_creatures(dungeon: &Dungeon, floor: &Floor, room: &Room) -> Verdict {
    let disablers = room
        .monsters
        .iter()
        .map(|monster| block_of(dungeon, monster));
    let disablers = disablers.filter(|block| block.can_disable()).count();
    require(
        disablers <= MOST_DISABLERS as usize,
        "few creatures disable",
    )?;

    let morale = dungeon.morale_in(room).unwrap_or_default();
    if let Rout::FetchHelp(help) = morale.then {
        let mut passages = floor.passages_of(room.number);
        let is_next_door = passages.any(|passage| passage.rooms.contains(&help));
        require(is_next_door, "help is next door")?;
    }

    let watched = Watched::of(&CONTENT, dungeon, floor, room);
    let is_written_faction = CONTENT.factions.contains_key(&dungeon.options.faction);
    let is_capped = room.leader().is_none() && is_written_faction;
    for monster in room.monsters.iter().filter(|monster| !monster.is_named()) {
        let damage = block_of(dungeon, monster).average_turn_damage();
        require(
            !is_capped || damage <= dungeon.options.party().fighters_hp(),
            "no creature outside the goal fells a fighter in one turn",
        )?;
        let is_mindless = CONTENT.wits_of(dungeon, &monster.stat_block) == Wits::Mindless;
        require(
            !is_mindless || morale.breaks == BreakingPoint::Never,
            "mindless things do not break",
        )?;
        let mut squares = CONTENT.space_of(dungeon, monster).squares();
        require(
            monster.lurks || !squares.any(|at| watched.by_enemies.get(at)),
            "no two hostile groups are in plain sight of each other",
        )?;
    }
    Ok(())
}

fn block_of<'a>(dungeon: &'a Dungeon, monster: &Monster) -> &'a StatBlock {
    let block = CONTENT.stat_block(dungeon, &monster.stat_block);
    block.expect("the generator casts only known creatures")
}
