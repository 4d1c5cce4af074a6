//! What an action on the story does to bodies and purses: a mechanism strikes, two sides fight, a
//! person heals, and a fee changes hands.

use super::Content;
use crate::model::character::{Character, pay_together, share_out};
use crate::model::dungeon::{Boon, Deed, Dungeon, Id, Mechanism, Person, RoomNumber, StatBlock};
use crate::model::effect::{Dice, Effect, Expiry};
use crate::model::resolve::{Impact, Source, Target, resolve};
use crate::model::roll::Die;
use crate::model::run::{Harm, Run, StoryAction, Victim, Witness};
use crate::model::time::Minutes;

/// How long a condition that gives no length of its own outlasts the moment, such as Prone. It is
/// long enough for a party that rushes in.
const BRIEF_CONDITION: Minutes = Minutes(1);

/// Somebody whom a mechanism or a battle struck, and what it did to them.
pub struct Casualty {
    /// The name of a character or a person, or else of a creature's stat block.
    pub name: String,
    pub harm: Harm,
}

/// A living monster or peaceful person in a room that is struck.
struct Struck<'a> {
    id: Id,
    name: &'a str,
    block: &'a StatBlock,
    hp_left: u32,
}

impl Content {
    /// Hurts, heals, pays or charges the characters of the `party` as an action on the story does.
    /// Returns all who were struck, whose harms the caller must log. `dungeon` must be as it
    /// was made.
    pub fn apply_to_bodies(
        &self,
        dungeon: &Dungeon,
        run: &Run,
        action: StoryAction,
        party: &mut [Character],
        die: &mut impl Die,
    ) -> Vec<Casualty> {
        let story = dungeon.story();
        match action {
            StoryAction::Work(serial) => {
                if let Some(mechanism) = story.mechanism_with_serial(serial) {
                    return self.strike(dungeon, run, mechanism, party, die);
                }
            }
            StoryAction::UndoWork(serial) => {
                if let Some(mechanism) = story.mechanism_with_serial(serial)
                    && let Some(working) = run.story.working_in_force(&mechanism.id)
                {
                    mend(party, &working.harms);
                }
            }
            StoryAction::Incite => return self.fight_feud(dungeon, run),
            StoryAction::Satisfy(serial) => {
                if let Some(person) = story.person_with_serial(serial) {
                    settle_with(person, dungeon, party, die);
                }
            }
            StoryAction::UndoSatisfy(serial) => {
                if let Some(person) = story.person_with_serial(serial) {
                    return_fees(person, dungeon, party);
                }
            }
            _ => {}
        }
        Vec::new()
    }

    /// Returns what a feud's battle does to the followers of both sides, and to its victim.
    fn fight_feud(&self, dungeon: &Dungeon, run: &Run) -> Vec<Casualty> {
        let Some((_, victim)) = dungeon.story().feuding_parties() else {
            return Vec::new();
        };
        let mut monsters = dungeon.rooms().flat_map(|room| &room.monsters);
        let victims_monster = monsters.find(|one| one.person.as_ref() == Some(&victim.id));

        let mut casualties = Vec::new();
        for monster in run
            .losses_in_battle(dungeon)
            .into_iter()
            .chain(victims_monster)
        {
            let block = self.stat_block(dungeon, &monster.stat_block);
            let hp = block.map_or(1, |block| u32::from(block.hp));
            let (name, damage) = if monster.is_named() {
                (victim.short_name.clone(), hp.div_ceil(2))
            } else {
                (monster.stat_block.clone(), hp)
            };
            let harm = Harm {
                victim: Victim::Creature(monster.id),
                damage,
                conditions: Vec::new(),
                until: run.minutes,
                is_fatal: !monster.is_named(),
            };
            casualties.push(Casualty { name, harm });
        }
        casualties
    }

    /// Rolls a mechanism's effect, and returns what it did to each creature and character in the rooms
    /// that it strikes. The characters of the `party` suffer it at once.
    fn strike(
        &self,
        as_made: &Dungeon,
        run: &Run,
        mechanism: &Mechanism,
        party: &mut [Character],
        die: &mut impl Die,
    ) -> Vec<Casualty> {
        let dungeon = self.dungeon_as_changed(as_made, run, Witness::Gm);
        let mut creatures = Vec::new();
        for room in mechanism.struck_rooms() {
            creatures.extend(self.living_in(&dungeon, run, room));
        }
        let is_party_struck = mechanism.struck_rooms().any(|room| run.party == Some(room));
        let mut characters: Vec<&mut Character> = party.iter_mut().collect();
        characters.retain(|character| is_party_struck && !character.is_dead());

        let mut targets: Vec<Target> = creatures
            .iter()
            .map(|one| Target::creature(one.block))
            .collect();
        targets.extend(characters.iter().map(|character| character.as_target()));
        // The check is the one to work the mechanism, which has been passed by now.
        let effect = Effect {
            check: None,
            ..mechanism.does.clone()
        };
        let impacts = resolve(&effect, &Source::default(), &targets, die).impacts;
        let (on_creatures, on_characters) = impacts.split_at(creatures.len());

        let mut casualties = Vec::new();
        for (creature, impact) in creatures.iter().zip(on_creatures) {
            let mut harm = harm_of(Victim::Creature(creature.id), impact, run.minutes);
            harm.is_fatal = harm.damage >= creature.hp_left;
            let name = creature.name.to_owned();
            casualties.push(Casualty { name, harm });
        }
        for (character, impact) in characters.into_iter().zip(on_characters) {
            let hp_before = character.health.hp;
            character.suffer(impact);
            let mut harm = harm_of(Victim::Character(character.id), impact, run.minutes);
            harm.damage = u32::from(hp_before.saturating_sub(character.health.hp));
            let name = character.name.clone();
            casualties.push(Casualty { name, harm });
        }
        casualties
    }

    /// Returns the monsters and peaceful people in a room who have not been overcome, and have figures
    /// to roll with.
    fn living_in<'a>(
        &'a self,
        dungeon: &'a Dungeon,
        run: &Run,
        room: RoomNumber,
    ) -> Vec<Struck<'a>> {
        let story = dungeon.story();
        let mut living = Vec::new();
        let mut add = |id: Id, name: &'a str, stat_block: &str| {
            if let Some(block) = self.stat_block(dungeon, stat_block)
                && !run.has_spent(id)
            {
                let lost: u32 = run
                    .story
                    .harms_to(id)
                    .map(|harm| harm.damage)
                    .fold(0, u32::saturating_add);
                let hp_left = u32::from(block.hp).saturating_sub(lost).max(1);
                living.push(Struck {
                    id,
                    name,
                    block,
                    hp_left,
                });
            }
        };
        for monster in dungeon
            .room(room)
            .into_iter()
            .flat_map(|room| &room.monsters)
        {
            let person = monster.person.as_ref().and_then(|id| story.person(id));
            let name = person.map_or(&monster.stat_block, |person| &person.short_name);
            add(monster.id, name, &monster.stat_block);
        }
        for person in story.people_in(room).filter(|person| person.at.is_some()) {
            if let Some(stat_block) = &person.stat_block {
                add(person.serial, &person.short_name, stat_block);
            }
        }
        living
    }
}

/// Returns the record of what an impact did to a victim, at a time `now` on the run's clock.
fn harm_of(victim: Victim, impact: &Impact, now: Minutes) -> Harm {
    let lengths = impact.riders.iter().map(|rider| match rider.lasts {
        Some(Expiry::Minutes(minutes)) => minutes,
        _ => BRIEF_CONDITION,
    });
    Harm {
        victim,
        damage: impact.total_damage(),
        conditions: impact.conditions().collect(),
        until: now + lengths.max().unwrap_or_default(),
        is_fatal: false,
    }
}

/// Takes the fee that a person asks for from a party, and gives it the fee and the healing that they
/// offer.
fn settle_with(person: &Person, dungeon: &Dungeon, party: &mut [Character], die: &mut impl Die) {
    let fee = dungeon.story().fee;
    if person.needs.contains(&Deed::Pays) {
        pay_together(party, fee);
    }
    if person.gives.contains(&Boon::Pays) {
        share_out(party, fee);
    }
    if person.gives.contains(&Boon::Heals) {
        let healing = dungeon.options.party().tier().healing;
        let healing: Dice = healing.parse().expect("each tier's healing is dice");
        for character in party {
            character.health.heal(healing.roll(die));
        }
    }
}

/// Takes back the fee that a person paid a party, and gives it back the fee that they asked for.
fn return_fees(person: &Person, dungeon: &Dungeon, party: &mut [Character]) {
    let fee = dungeon.story().fee;
    if person.gives.contains(&Boon::Pays) {
        pay_together(party, fee);
    }
    if person.needs.contains(&Deed::Pays) {
        share_out(party, fee);
    }
}

/// Gives characters back the hit points that some harms took, and ends the conditions that those gave.
fn mend(party: &mut [Character], harms: &[Harm]) {
    for character in party {
        for harm in harms
            .iter()
            .filter(|harm| harm.victim == Victim::Character(character.id))
        {
            character.health.heal(harm.damage);
            character
                .health
                .conditions
                .retain(|condition| !harm.conditions.contains(condition));
        }
    }
}
