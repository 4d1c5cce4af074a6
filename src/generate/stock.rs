//! Fills one room: signature furniture, the large creatures, the other furniture, the small
//! creatures, traps, treasure and words. Whatever a room already holds is kept.

use super::dice::{Dice, Usage};
use super::fights::{self, Limits};
use super::furnish::Furnisher;
use super::graph::Graph;
use super::roles::{Occupants, Role};
use super::{oddities, traps, treasure, words};
use crate::content::{BESTIARY, Faction, Function, PATTERNS, Pack, ThemeContent};
use crate::dungeon::{
    Difficulty, Dungeon, Floor, Inhabitants, Monster, Mount, Oddity, Options, Reference, Referent, Room, RoomNumber,
};
use crate::text;

pub struct Stocker<'a> {
    faction: &'static Faction,
    theme: &'static ThemeContent,
    pub usage: Usage<'a>,
}

#[derive(Default)]
struct Fight {
    /// Those still to be given a square.
    waiting: Vec<&'static str>,
    pack: Option<&'static Pack>,
}

impl<'a> Stocker<'a> {
    pub fn new(faction: &'static Faction, theme: &'static ThemeContent) -> Self {
        Self { faction, theme, usage: Usage::default() }
    }

    pub fn stock(&mut self, dungeon: &Dungeon, number: RoomNumber, role: &Role) -> Room {
        let (index, bare) = dungeon.locate(number).expect("only rooms that exist are stocked");
        let (floor, options) = (&dungeon.floors[index], &dungeon.options);
        let function = self.theme.function(&bare.function).expect("rooms have their theme's functions");
        let dice = |stage| Dice::new(&dungeon.seed, stage, number.into(), bare.restocks);
        let unknown = Inhabitants::unknown();
        let inhabitants = dungeon.inhabitants.as_ref().unwrap_or(&unknown);
        let mut room = bare.clone();
        let mut furnisher = Furnisher::new(dungeon, floor, bare, dice("furniture"));

        furnisher.add_signature(function);
        let oddity = role
            .oddity
            .then(|| oddities::choose(dungeon, floor, number, inhabitants, &mut self.usage, &mut dice("oddity")));
        let oddity = oddity.flatten().and_then(|chosen| Some((furnisher.add_feature(&chosen.kind.piece)?, chosen)));

        let mut rolls = dice("monsters");
        let formation = rolls.index(PATTERNS.enemies.len());
        let mut fight = Fight::default();
        if let Some(occupants) = &role.occupants {
            fight = self.muster(occupants, options, formation, &mut room, &mut furnisher, &mut rolls);
        }
        furnisher.add_the_rest(function, self.theme, fight.waiting.len() + role.traps.len());
        for name in fight.waiting {
            let at = furnisher.stand(1, &PATTERNS.enemies[formation]);
            room.monsters.extend(at.map(|at| Monster { stat_block: name.to_owned(), at, leader: false }));
        }
        let patterns = self.set_traps(&role.traps, options, &mut room, &mut furnisher, &mut dice("traps"));
        if let Some(values) = room.debug.as_mut().and_then(|slot| slot.values.as_mut()) {
            let has = |mount| room.traps.iter().any(|trap| trap.mount == mount);
            let layers = [
                (has(Mount::Floor), patterns[0]),
                (has(Mount::Wall), patterns[1]),
                (!room.monsters.is_empty(), formation),
            ];
            values[1..].copy_from_slice(&layers.map(|(present, pattern)| if present { pattern as u8 + 1 } else { 0 }));
        }
        let sights;
        (room.furniture, sights) = furnisher.finish();

        let mut rolls = dice("treasure");
        if let Some(riches) = role.riches {
            room.treasure.splice(0..0, treasure::items(riches, options, &mut self.usage, &mut rolls));
        }
        treasure::stow(&mut room, &mut rolls);

        let mut rolls = dice("words");
        let mut cue = None;
        if room.monsters.is_empty() {
            room.encounter = None;
        } else if role.occupants.is_some() {
            cue = self.set_activity(&mut room, floor, function, fight.pack, inhabitants, &mut rolls);
        }
        let odd_sight = oddity.as_ref().map(|(_, chosen)| chosen.kind.sight.as_str());
        let scene = words::Scene { function, theme: self.theme, sights, odd_sight, cue };
        room.description = words::read_aloud(&scene, &mut self.usage, &mut rolls);
        room.name = words::room_name(dungeon, function, self.theme, &mut rolls);
        if let Some((at, chosen)) = oddity {
            room.oddity = Some(Oddity { name: chosen.kind.name.clone(), text: chosen.text, at: Some(at) });
            room.refers_to.extend(chosen.refers_to);
        }
        room
    }

    /// Chooses a fight whose large creatures fit, and stands those up.
    fn muster(
        &self,
        occupants: &Occupants,
        options: &Options,
        formation: usize,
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
            if !room.monsters.iter().any(|monster| monster.leader) {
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
            creatures.sort_by_key(|&name| std::cmp::Reverse(BESTIARY[name].space));
            let (large, waiting): (Vec<&str>, Vec<&str>) =
                creatures.into_iter().partition(|&name| BESTIARY[name].space > 1);
            let spaces: Vec<i32> = large.iter().map(|&name| BESTIARY[name].space.into()).collect();
            if let Some(spots) = furnisher.stand_all(&spaces, &PATTERNS.enemies[formation]) {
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

    /// Gives the patterns that it used for floor and wall traps.
    fn set_traps(
        &mut self,
        mounts: &[Mount],
        options: &Options,
        room: &mut Room,
        furnisher: &mut Furnisher,
        dice: &mut Dice,
    ) -> [usize; 2] {
        let chosen = [dice.index(PATTERNS.floor_traps.len()), dice.index(PATTERNS.wall_traps.len())];
        // A warren lays whole patterns; elsewhere one trap to a room is enough.
        let most = if room.debug.is_some_and(|slot| slot.values.is_some()) { usize::MAX } else { 1 };
        for &mount in mounts {
            let stash = furnisher.stash().filter(|_| mount == Mount::Object);
            let (mount, spots) = match (mount, stash) {
                (_, Some(at)) => (Mount::Object, vec![at]),
                (Mount::Wall, _) => (Mount::Wall, furnisher.trap_walls(&PATTERNS.wall_traps[chosen[1]], most)),
                _ => (Mount::Floor, furnisher.trap_floor(&PATTERNS.floor_traps[chosen[0]], most)),
            };
            let kind = traps::choose(mount, options, &mut self.usage, dice);
            room.traps.extend(spots.into_iter().map(|at| traps::set(kind, at, options)));
        }
        chosen
    }

    /// Says what the monsters are doing, and gives the sound or smell of it.
    fn set_activity(
        &mut self,
        room: &mut Room,
        floor: &Floor,
        function: &Function,
        pack: Option<&'static Pack>,
        inhabitants: &Inhabitants,
        dice: &mut Dice,
    ) -> Option<&'static str> {
        let faction = self.faction;
        let index = usize::from(room.number - floor.rooms[0].number);
        let nearby = Graph::of(floor, |_| true).walk(index).into_iter().filter(|&(_, steps)| (1..=2).contains(&steps));
        let is_manned = |other: &&Room| {
            other.monsters.iter().any(|monster| monster.leader || faction.troops.contains(&monster.stat_block))
        };
        let help = nearby.map(|(other, _)| &floor.rooms[other]).find(is_manned).map(|other| other.number);

        let (doing, cue) = if room.monsters.iter().any(|monster| monster.leader) {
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

impl Inhabitants {
    /// For an imported dungeon that does not say who lives there.
    fn unknown() -> Self {
        Self {
            band: "the inhabitants".into(),
            leader: "the leader".into(),
            want: "to be left in peace".into(),
            weakness: "trusts nobody, and is poorly guarded for it".into(),
            ..Self::default()
        }
    }
}
