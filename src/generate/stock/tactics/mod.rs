//! Turns some creatures in a room into a fight: it gives each a role and a post, and gives them all a
//! line of tactics and a point at which they break.

mod morale;
mod ploys;
mod roles;

pub use self::roles::give_roles;
use super::RoomInProgress;
use super::sight::Watched;
use crate::content::Pattern;
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::describe::usage::Usage;
use crate::generate::furnish::{self, Approach, Recruit};
use crate::model::creature::CombatRole;
use crate::model::dungeon::{BattlePlan, Dungeon, Floor, Monster, Room};
use crate::util::geometry::{Grid, Square};

/// How often, in percent, a group that is all lurkers is hidden when the party arrives.
const ALL_HIDDEN_CHANCE: u32 = 60;
/// A creature that is more squares wide than this cannot hide behind furniture.
const WIDEST_HIDER: i32 = 2;

/// Gives the monsters of a room their roles, moves the newcomers among them to their posts, and hides
/// those that would hide. The first `settled` of its monsters were there before, and stay put.
pub(super) fn deploy(
    context: GeneratorContext,
    work: &mut RoomInProgress,
    settled: usize,
    pattern: &Pattern,
    rng: &mut StageRng,
) {
    let content = context.content;
    let dungeon = work.dungeon;
    give_roles(content, dungeon, &mut work.room.monsters);
    roles::vary_roles(content, dungeon, &mut work.room.monsters[settled..]);

    let watched = Watched::of(content, dungeon, work.floor, &work.room);
    let first_settled = work.room.monsters[..settled].first();
    let approach = Approach {
        way_in: way_in(work.floor, &work.room),
        is_landing: work.floor.entrance_room() == Some(work.room.number),
        guarded: first_settled.map(|monster| content.space_of(dungeon, monster)),
        seen_by_friends: watched.by_friends,
        seen_by_enemies: watched.by_enemies,
    };
    let marks = pattern.over(work.room.bounds()).cycle();
    let mut recruits = Vec::new();
    for (monster, mark) in work.room.monsters[settled..].iter().zip(marks) {
        recruits.push(Recruit {
            role: content.role_of(dungeon, monster),
            space: content.space_of(dungeon, monster),
            mark,
        });
    }
    furnish::take_posts(&mut work.furnisher, &approach, &mut recruits);

    let lurkers_hide = do_lurkers_hide(dungeon, &work.room, rng);
    for (monster, recruit) in work.room.monsters[settled..].iter_mut().zip(recruits) {
        monster.at = recruit.space.at();
        let mut squares = recruit.space.squares();
        let must_hide = squares.any(|at| approach.seen_by_enemies.get(at));
        let can_hide = recruit.role == CombatRole::Lurker && recruit.space.w <= WIDEST_HIDER;
        monster.lurks = must_hide || (lurkers_hide && can_hide);
    }
}

/// Returns whether a room's lurkers are hidden when the party arrives. They are if others are there to
/// draw the eye, and otherwise by chance. Creatures who are to be overheard do not hide.
fn do_lurkers_hide(dungeon: &Dungeon, room: &Room, rng: &mut StageRng) -> bool {
    let is_lurker = |monster: &Monster| monster.role == Some(CombatRole::Lurker);
    if dungeon.story().has_overheard_clue_in(room.number) {
        return false;
    }
    !room.monsters.iter().all(is_lurker) || rng.percent(ALL_HIDDEN_CHANCE)
}

/// Returns the square on which the party most likely comes into a room: the floor's entrance, or else
/// just inside the doorway that is not secret and comes from the room with the lowest number.
fn way_in(floor: &Floor, room: &Room) -> Square {
    if room.squares.contains(&floor.entrance) {
        return floor.entrance;
    }
    let mouths = floor.mouths(room);
    let likeliest = mouths.iter().min_by_key(|(passage, mouth)| {
        let others = passage.rooms.iter().filter(|&&other| other != room.number);
        (floor.has_secret_door_at(mouth.outside[0]), others.min())
    });
    let inside = Grid::of(&room.squares);
    let mut thresholds: Vec<Square> = Vec::new();
    if let Some((_, mouth)) = likeliest {
        thresholds.extend(mouth.thresholds(&inside).map(|(at, _)| at));
    }
    let middle = thresholds.get(thresholds.len() / 2);
    middle.copied().unwrap_or(room.squares[0])
}

/// Writes a room's tactics and its plan afresh, for its monsters as they stand among its furniture. A
/// room with no monsters is left with neither. `usage` keeps a dungeon from repeating a line.
pub fn write_plan<'a>(
    context: GeneratorContext<'a>,
    dungeon: &Dungeon,
    room: &mut Room,
    usage: &mut Usage<'a>,
    rng: &mut StageRng,
) {
    room.tactics.clear();
    room.plan = None;
    if room.monsters.is_empty() {
        return;
    }
    let scene = ploys::FightScene::of(context, dungeon, room);
    let (tactics, plan) = scene.draw_tactics(usage, rng);
    let morale = morale::choose(context, dungeon, room, rng);
    room.tactics = tactics;
    room.plan = Some(BattlePlan { morale, ..plan });
}

/// Brings the roles, tactics and plan of a `room` into line with a change to it. They are kept if the
/// same creatures can still carry out the same ploy. `before` is the room as it was.
pub fn mend_plan(
    context: GeneratorContext,
    dungeon: &Dungeon,
    before: &Room,
    room: &mut Room,
    rng: &mut StageRng,
) {
    let ids_before = before.monsters.iter().map(|monster| monster.id);
    let has_same_cast = ids_before.eq(room.monsters.iter().map(|monster| monster.id));
    if has_same_cast {
        let is_unchanged = before.monsters == room.monsters && before.furniture == room.furniture;
        // A room from an earlier release has no plan to go wrong.
        let Some(plan) = &room.plan else { return };
        if is_unchanged || ploys::FightScene::of(context, dungeon, room).allows(plan, before) {
            return;
        }
    } else {
        give_roles(context.content, dungeon, &mut room.monsters);
    }
    let old_plan = room.plan.take();
    write_plan(context, dungeon, room, &mut Usage::default(), rng);
    if has_same_cast
        && let Some(old_plan) = old_plan
        && let Some(plan) = &mut room.plan
    {
        plan.morale = old_plan.morale;
    }
}
