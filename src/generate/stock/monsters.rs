//! The fight in one room: who is in it, and what they are doing.

use std::cmp::Reverse;

use super::Stocker;
use super::encounters::{self, Limits};
use crate::content::{Activity, Faculty, Function, Pack};
use crate::generate::context::GeneratorContext;
use crate::generate::context::graph::Graph;
use crate::generate::context::rng::StageRng;
use crate::generate::describe;
use crate::generate::furnish::{self, Formation, Furnisher};
use crate::generate::story::roles::Allegiance;
use crate::model::dungeon::{
    ClueKind, Dungeon, Floor, Monster, Person, Reference, Referent, Room, Text,
};
use crate::model::rules::Grade;
use crate::util::geometry::Square;

/// In percent: how often the leader's followers are busy with the story, while it has something new for them to do.
const BUSY_WITH_STORY: u32 = 80;
/// In percent: how often a low fight is a few sentries, worth half its budget.
const SKIRMISH: u32 = 28;
/// Help is no more steps away than this.
const EARSHOT: u32 = 2;

#[derive(Default)]
pub struct Encounter<'a> {
    /// Those still to be given a square.
    pub waiting: Vec<&'a str>,
    pub pack: Option<&'a Pack>,
}

impl Encounter<'_> {
    pub fn monster(&self, name: &str, at: Square) -> Monster {
        Monster {
            stray: self.pack.is_some(),
            ..Monster::new(name, at)
        }
    }
}

impl<'a> Stocker<'a> {
    /// Chooses followers for whoever is there already, and stands the large ones up.
    pub(super) fn muster(
        &self,
        dungeon: &Dungeon,
        (band, grade): (Allegiance, Grade),
        formation: &mut Formation,
        room: &mut Room,
        furnisher: &mut Furnisher,
        rng: &mut StageRng,
    ) -> Encounter<'a> {
        let content = self.context.content;
        let side_of = |name: &str| {
            content
                .bestiary
                .get(name)
                .map_or(1, |block| i32::from(block.space))
        };
        let mut whole = Limits::new(
            self.context.party(),
            grade,
            encounters::ceiling(content, dungeon),
        );
        if grade == Grade::Low && room.monsters.is_empty() && rng.percent(SKIRMISH) {
            whole.xp /= 2;
        }
        let spent = content.xp_of(dungeon, &room.monsters);
        let limits = Limits {
            xp: whole.xp.saturating_sub(spent),
            least_xp: whole.least_xp.saturating_sub(spent),
            creatures: whole.creatures.saturating_sub(room.monsters.len() as u32),
            squares: furnish::standing_room(furnisher, room.leader().is_some()),
            ..whole
        };
        formation.leader = room
            .monsters
            .first()
            .map(|head| content.space_of(dungeon, head));
        let core = self.members(dungeon, band, room, limits);

        for space in (1..=limits.space).rev() {
            let limits = Limits { space, ..limits };
            let (pack, mut creatures) = match (band == Allegiance::Strays)
                .then(|| encounters::strays(self.context, limits, rng))
                .flatten()
            {
                Some((pack, creatures)) => (Some(pack), creatures),
                None if band == Allegiance::Rivals => {
                    (None, encounters::muster(content, [&core, &[]], limits, rng))
                }
                None => (
                    None,
                    encounters::reinforced(self.context, &core, limits, rng),
                ),
            };
            creatures.sort_by_key(|name| Reverse(side_of(name)));
            let (large, waiting): (Vec<&str>, Vec<&str>) =
                creatures.into_iter().partition(|name| side_of(name) > 1);
            if let Some(squares) = formation.stand_all(
                furnisher,
                &Vec::from_iter(large.iter().map(|name| side_of(name))),
            ) {
                let fight = Encounter { waiting, pack };
                room.monsters.extend(
                    large
                        .into_iter()
                        .zip(squares)
                        .map(|(name, at)| fight.monster(name, at)),
                );
                return fight;
            }
        }
        Encounter::default()
    }

    /// The kinds that a band draws on. Where something is to be overheard, those that can speak.
    fn members(
        &self,
        dungeon: &Dungeon,
        band: Allegiance,
        room: &Room,
        limits: Limits,
    ) -> Vec<&'a String> {
        let GeneratorContext {
            content,
            faction,
            story_template,
            ..
        } = self.context;
        let own = story_template
            .map(|story_template| &story_template.people[Person::RIVAL].followers)
            .filter(|own| {
                band == Allegiance::Rivals && own.iter().any(|name| content.ban.allows(name))
            });
        let all = Vec::from_iter(own.unwrap_or(&faction.troops));
        let is_heard = dungeon
            .story()
            .clues_in(room.number)
            .any(|clue| clue.medium == ClueKind::Overheard);
        let can_serve = |name: &&String| {
            content.is_able(name, &[Faculty::Speech])
                && content.ban.allows(name)
                && encounters::xp(content, name) < limits.ceiling.min(limits.xp + 1)
        };
        let speakers: Vec<&String> = all.iter().copied().filter(can_serve).collect();
        if is_heard && !speakers.is_empty() {
            speakers
        } else {
            all
        }
    }

    /// Says what the monsters are doing, and gives the sound or smell of it. Somebody of the story's, or
    /// something overheard, says that already.
    pub(super) fn set_activity(
        &mut self,
        dungeon: &Dungeon,
        floor: &Floor,
        room: &mut Room,
        function: &Function,
        pack: Option<&'a Pack>,
        rng: &mut StageRng,
    ) -> Option<&'a str> {
        let (context, story) = (self.context, dungeon.story());
        if room.monsters.iter().any(Monster::is_named)
            || story
                .clues_in(room.number)
                .any(|clue| clue.medium == ClueKind::Overheard)
        {
            return None;
        }
        let side = story.side_in(room.number).unwrap_or(0);
        let nearby = Graph::of(floor)
            .walk(floor.index_of(room.number))
            .into_iter()
            .filter(|&(_, steps)| (1..=EARSHOT).contains(&steps));
        let is_friendly = |other: &&Room| {
            other.monsters.iter().any(|monster| !monster.stray)
                && story.side_in(other.number).unwrap_or(0) == side
        };
        let help = nearby
            .map(|(other, _)| &floor.rooms[other])
            .find(is_friendly)
            .map(|other| other.number);

        let (doing, cue) = if let Some(pack) = pack {
            (self.usage.fresh(rng, context.lines(&pack.doing)), None)
        } else {
            let fits = |activity: &&Activity| {
                let able = room.monsters.iter().filter(|monster| {
                    context
                        .content
                        .is_able(&monster.stat_block, &activity.needs)
                });
                able.count() > usize::from(activity.group)
                    && activity.doing.suits(context.tone())
                    && (activity.functions.is_empty() || activity.functions.contains(&function.id))
                    && (help.is_some() || !activity.doing.text.contains("{help}"))
            };
            let told = context
                .story_template
                .into_iter()
                .flat_map(|story_template| {
                    if side == 0 {
                        &story_template.doings.leader
                    } else {
                        &story_template.doings.rival
                    }
                });
            let mut choices: Vec<&Activity> = told
                .filter(fits)
                .filter(|activity| side > 0 || self.usage.is_fresh(&activity.doing.text))
                .collect();
            // The faction's own lines speak of serving the leader, which the rival's side does not.
            if side == 0 && (choices.is_empty() || !rng.percent(BUSY_WITH_STORY)) {
                choices = context.faction.activities.iter().filter(fits).collect();
            }
            let activity = self
                .usage
                .freshest(rng, choices, |activity| &activity.doing.text)?;
            (activity.doing.text.as_str(), activity.cue.as_deref())
        };
        room.activity = Text::fill(doing, |name| {
            describe::word(context, dungeon, name)
                .or(help.map(|help| format!("room {help}").into()))
        });
        room.refers_to.extend(
            help.filter(|_| doing.contains("{help}"))
                .map(|room| Reference {
                    room,
                    to: Referent::Monsters,
                }),
        );
        cue
    }
}
