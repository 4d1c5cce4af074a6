//! Whose figures a creature has, and which creatures a GM has brought or left out.

use std::collections::{BTreeMap, BTreeSet};

use super::assets::lazy;
use super::{Content, Faculty, StoryTemplate};
use crate::model::dungeon::{Dungeon, Monster, Room, StatBlock};
use crate::model::rules::Grade;
use crate::util::geometry::{Rect, size};
use crate::util::text;

/// What is to be left out.
#[derive(Clone, Default)]
pub struct Ban {
    words: Vec<String>,
    creatures: BTreeSet<String>,
}

impl Ban {
    pub fn allows(&self, creature: &str) -> bool {
        !self.creatures.contains(creature)
    }

    pub fn allows_text(&self, text: &str) -> bool {
        !self.words.iter().any(|words| text::mentions(text, words))
    }

    pub fn allows_story(&self, story_template: &StoryTemplate) -> bool {
        let is_allowed =
            |names: &[String]| names.is_empty() || names.iter().any(|name| self.allows(name));
        let sights = story_template.people.values().map(|who| &who.glimpse.sight);
        story_template
            .people
            .values()
            .all(|who| is_allowed(&who.stat_blocks) && is_allowed(&who.followers))
            && sights
                .chain([&story_template.hook, &story_template.truth])
                .all(|text| self.allows_text(text))
    }
}

impl Content {
    /// With a campaign's own monsters.
    pub fn with(&self, own: BTreeMap<String, StatBlock>) -> Self {
        let srd = self.srd.clone();
        Self {
            bestiary: lazy(move || BTreeMap::clone(&srd).into_iter().chain(own).collect()),
            ..self.clone()
        }
    }

    pub fn without(&self, words: &[String]) -> Self {
        let creatures = words
            .iter()
            .flat_map(|words| self.creatures_called(words))
            .cloned()
            .collect();
        Self {
            ban: Ban {
                words: words.to_vec(),
                creatures,
            },
            ..self.clone()
        }
    }

    /// Those of a type such as "giants", or else those with some words in their names.
    pub fn creatures_called(&self, words: &str) -> Vec<&String> {
        let those = |is_one: &dyn Fn(&String, &StatBlock) -> bool| -> Vec<&String> {
            self.bestiary
                .iter()
                .filter(|(name, block)| is_one(name, block))
                .map(|(name, _)| name)
                .collect()
        };
        let typed = those(&|_, block| text::mentions(block.creature_type(), words));
        if typed.is_empty() {
            those(&|name, block| {
                text::mentions(name, words) || text::mentions(&block.plural, words)
            })
        } else {
            typed
        }
    }

    /// A creature's name as its stat block spells it, from that name or its plural as they are typed.
    pub fn creature_named<'a>(&'a self, dungeon: &'a Dungeon, typed: &str) -> Option<&'a String> {
        let mut all = dungeon.stat_blocks.iter().chain(self.bestiary.iter());
        let by_name = all.clone().find(|(name, _)| text::is_same(name, typed));
        by_name
            .or_else(|| {
                all.find(|(_, block)| {
                    !block.plural.is_empty() && text::is_same(&block.plural, typed)
                })
            })
            .map(|(name, _)| name)
    }

    /// Lends a dungeon the campaign's figures for its creatures. It keeps a copy of those that are not the SRD's,
    /// and so stays whole if the campaign loses them.
    pub fn lend_to(&self, dungeon: &mut Dungeon) {
        for name in BTreeSet::from_iter(dungeon.creature_names().cloned()) {
            if let Some(block) = self
                .bestiary
                .get(&name)
                .filter(|&block| self.srd.get(&name) != Some(block))
            {
                if !self.srd.contains_key(&name) {
                    dungeon
                        .stat_blocks
                        .entry(name.clone())
                        .or_insert_with(|| block.clone());
                }
                dungeon.lent_blocks.insert(name, block.clone());
            }
        }
    }

    /// A creature that has no appearance written is taken to be able.
    pub fn is_able(&self, creature: &str, needs: &[Faculty]) -> bool {
        self.appearances
            .get(creature)
            .is_none_or(|look| needs.iter().all(|need| look.has.contains(need)))
    }

    /// The campaign's figures for a creature, or the dungeon's own, or else the bestiary's.
    pub fn stat_block<'a>(&'a self, dungeon: &'a Dungeon, name: &str) -> Option<&'a StatBlock> {
        dungeon
            .lent_blocks
            .get(name)
            .or_else(|| dungeon.stat_blocks.get(name))
            .or_else(|| self.bestiary.get(name))
    }

    /// The squares that a creature fills.
    pub fn space_of(&self, dungeon: &Dungeon, monster: &Monster) -> Rect {
        let side = self
            .stat_block(dungeon, &monster.stat_block)
            .map_or(1, |block| block.space.max(1).into());
        Rect::new(monster.at, size(side, side))
    }

    /// What a room's monsters are worth together.
    pub fn xp_of(&self, dungeon: &Dungeon, monsters: &[Monster]) -> u32 {
        monsters
            .iter()
            .filter_map(|monster| self.stat_block(dungeon, &monster.stat_block))
            .map(|block| block.xp)
            .sum()
    }

    /// As a file gives it, which has no grade beyond high.
    pub fn grade_of(&self, dungeon: &Dungeon, room: &Room) -> Option<Grade> {
        let grade = dungeon
            .options
            .party()
            .grade_of(self.xp_of(dungeon, &room.monsters))
            .unwrap_or(Grade::High);
        (!room.monsters.is_empty()).then_some(grade)
    }

    pub fn regrade(&self, dungeon: &mut Dungeon) {
        let grades: Vec<Option<Grade>> = dungeon
            .rooms()
            .map(|room| self.grade_of(dungeon, room))
            .collect();
        for (room, grade) in dungeon
            .floors
            .iter_mut()
            .flat_map(|floor| &mut floor.rooms)
            .zip(grades)
        {
            room.encounter = grade;
        }
    }
}
