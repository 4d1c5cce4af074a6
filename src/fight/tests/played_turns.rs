//! Tests the turns that the bot plays, and the options that it gives a player.

use super::*;
use crate::model::character::{Possession, Resource};
use crate::model::dungeon::{
    Boon, Collapse, Exploit, Fact, Lesson, Person, Ploy, Prop, Story, Terrain, TerrainKind,
};
use crate::model::effect::{Effect, Expiry, Rider};
use crate::output::key::fight::FightTeller;

impl Stage {
    /// Begins a fight against Mira the fighter, and a friend of hers called Odo.
    fn battle_with(&self, class: Class) -> Battle<'_> {
        let party = vec![member(1, "Mira", Class::Fighter), member(2, "Odo", class)];
        let fight = Fight::in_room(1, None);
        let mut battle = Battle::new(&CONTENT, &self.dungeon, &self.run, fight, party).unwrap();
        battle.begin(None, &mut always(10)).unwrap();
        battle
    }
}

impl Battle<'_> {
    #[track_caller]
    fn skip_to(&mut self, label: &str) {
        for _ in 0..10 {
            if self.fight.turn.as_deref() == Some(label) {
                return;
            }
            self.does(Command::NextTurn);
        }
        panic!("{label} gets no turn");
    }

    /// Plays a fighter's next turn with d20s that all show `face`, and returns how it is told.
    #[track_caller]
    fn plays(&mut self, label: &str, face: u32) -> String {
        self.skip_to(label);
        let seen = self.play_turn(&mut always(face)).unwrap();
        teller().tell_turn(&seen).words()
    }

    fn offers(&self) -> Vec<String> {
        let options = self.turn_options();
        let teller = teller();
        options.iter().map(|one| teller.offer_tactic(one)).collect()
    }

    #[track_caller]
    fn undoes(&mut self) {
        let step = self.fight.undoable_step().unwrap();
        self.does(Command::Undo { step });
    }
}

fn teller() -> FightTeller<'static> {
    FightTeller::new(&CONTENT, [("Mi", "Mira"), ("Od", "Odo")])
}

#[test]
fn a_routine_leaves_out_the_blows_that_do_not_reach() {
    let stage = Stage::new().with("Mummy", 8, 3);
    let mut battle = stage.battle();
    let told = battle.plays("M1", 19);
    assert!(!told.contains("Rotting Fist"), "{told}");
    assert_eq!(battle.hp("Mi"), 28);
    let told = battle.plays("M1", 19);
    assert!(told.contains("Rotting Fist"), "{told}");
}

#[test]
fn a_whole_turn_is_one_command_which_passes_the_turn_and_can_be_undone() {
    let stage = Stage::new().with("Wolf", 7, 3);
    let mut battle = stage.battle();
    let told = battle.plays("W1", 19);
    assert!(told.starts_with("W1 "), "{told}");
    assert!(
        told.ends_with("Mira. Bite: 23 hits, 8 piercing and Prone."),
        "{told}"
    );
    assert_eq!(battle.hp("Mi"), 20);
    assert_eq!(battle.fight.turn.as_deref(), Some("Mi"));

    battle.undoes();
    assert_eq!((battle.hp("Mi"), battle.square("W1")), (28, square(7, 3)));
    assert_eq!(battle.fight.turn.as_deref(), Some("W1"));
}

#[test]
fn an_archer_backs_off_to_shoot_but_does_not_turn_its_back_on_a_sword() {
    let stage = Stage::new().with("Skeleton", 4, 3);
    let mut battle = stage.battle();
    let told = battle.plays("S1", 2);
    assert!(told.contains("Shortbow"), "{told}");
    assert_eq!(battle.feet_apart(0, 1), 30);

    battle.goes("Mi", Destination::Beside("S1".into()));
    let told = battle.plays("S1", 2);
    assert!(told.contains("Shortsword"), "{told}");
    assert_eq!(battle.feet_apart(0, 1), 5);
}

#[test]
fn a_brute_brings_a_bookshelf_down_on_two_who_stand_under_it() {
    let stage = Stage::new()
        .with("Tough", 6, 1)
        .furnished("bookshelf", 4, 1);
    let mut battle = stage.battle_with(Class::Cleric);
    battle.goes("Mi", Destination::Square(square(4, 2)));
    battle.goes("Od", Destination::Square(square(5, 2)));
    battle.plays("T1", 19);
    assert!(matches!(battle.events.last(), Some(Event::Used(_))));
}

#[test]
fn nobody_hits_the_dying_while_another_stands() {
    let stage = Stage::new().with("Wolf", 7, 3);
    let mut battle = stage.battle_with(Class::Wizard);
    battle.goes("Mi", Destination::Square(square(6, 3)));
    battle.hurts("Mi", 28);
    let before = battle.hp("Od");
    battle.plays("W1", 19);
    assert_eq!(battle.party[0].health.failures, 0);
    assert_eq!(battle.hp("Od"), before - 8);
}

#[test]
fn a_cleric_raises_the_fallen_and_then_acts_without_a_second_slot() {
    let stage = Stage::new().with("Ogre", 7, 3);
    let mut battle = stage.battle_with(Class::Cleric);
    battle.hurts("Mi", 28);
    let told = battle.plays("Od", 2);
    assert_eq!(battle.hp("Mi"), 11);
    assert!(told.contains("Sacred Flame"), "{told}");
    let resources = &battle.party[1].resources;
    assert_eq!(resources.left(Resource::FirstLevelSlots), 3);
    assert_eq!(resources.slots_left(), 5);
}

#[test]
fn a_wizard_spends_a_slot_on_two_ogres_and_none_on_a_wolf() {
    let slots_left = |stage: Stage| {
        let mut battle = stage.battle_with(Class::Wizard);
        battle.plays("Od", 10);
        battle.party[1].resources.slots_left()
    };
    let ogres = Stage::new().with("Ogre", 7, 1).with("Ogre", 7, 4);
    assert_eq!(slots_left(ogres), 5);
    assert_eq!(slots_left(Stage::new().with("Wolf", 7, 3)), 6);
}

#[test]
fn a_wizard_does_not_put_to_sleep_the_only_foe_that_there_is_to_strike() {
    let stage = Stage::new().with("Ogre", 7, 3);
    let told = stage.battle_with(Class::Wizard).plays("Od", 10);
    assert!(told.contains("O1") && !told.contains("Sleep"), "{told}");
}

#[test]
fn creatures_take_turns_to_breathe() {
    let stage = Stage::new()
        .with("Magma Mephit", 5, 2)
        .with("Magma Mephit", 5, 4);
    let mut battle = stage.battle_with(Class::Cleric);
    let first = battle.plays("M1", 2);
    assert!(first.contains("Fire Breath"), "{first}");
    let second = battle.plays("M2", 2);
    assert!(second.contains("Claw"), "{second}");
}

#[test]
fn a_player_is_asked_again_only_while_something_is_left_of_the_turn() {
    let stage = Stage::new().with("Wolf", 7, 3);
    let mut battle = stage.battle();
    assert_eq!(battle.offers(), ["Greatsword", "Javelin", "Dodge"]);
    let sword = battle.turn_options()[0].tactic;
    battle.choose(sword, Some("W1"), &mut always(2)).unwrap();
    assert_eq!(battle.feet_apart(0, 1), 5);
    assert_eq!(battle.offers(), ["Action Surge (1 left)", "End the turn"]);
    let again = battle.choose(sword, None, &mut always(2));
    assert_eq!(again, Err(BadMove::NoLongerPossible));

    let surge = battle.turn_options()[0].tactic;
    battle.choose(surge, None, &mut always(2)).unwrap();
    battle.choose(sword, None, &mut always(2)).unwrap();
    assert_eq!(battle.fight.turn.as_deref(), Some("W1"));
}

#[test]
fn a_potion_heals_and_leaves_the_loot_until_it_is_undone() {
    let stage = Stage::new().with("Wolf", 7, 3);
    let mut battle = stage.battle();
    for name in ["Potion of Healing (greater)", "Potion of Healing"] {
        let name = name.to_owned();
        battle.party[0].loot.push(Possession { name });
    }
    battle.hurts("Mi", 20);
    battle.choose(Tactic::Potion, None, &mut always(2)).unwrap();
    assert_eq!((battle.hp("Mi"), battle.party[0].loot.len()), (18, 1));
    assert!(battle.has_action(0));

    battle.undoes();
    assert_eq!((battle.hp("Mi"), battle.party[0].loot.len()), (8, 2));
}

#[test]
fn a_weakness_is_offered_once_it_is_known_and_works_once() {
    let mut stage = Stage::new().with("Ogre", 7, 1).with("Wolf", 7, 4);
    stage.first_room().monsters[0].person = Some(Person::LEADER.to_owned());
    let stunning = Effect {
        riders: vec![Rider {
            conditions: vec![Condition::Incapacitated],
            lasts: Some(Expiry::Rounds(1)),
            ..Rider::default()
        }],
        ..Effect::default()
    };
    let weakness = Fact {
        id: Fact::WEAKNESS.to_owned(),
        teaches: Some(Lesson::Weakness(Exploit {
            needs: Vec::new(),
            effect: Some(Box::new(stunning)),
            collapse: Some(Collapse::Deserted),
        })),
        ..Fact::default()
    };
    let leader = Person {
        id: Person::LEADER.to_owned(),
        ..Person::default()
    };
    let witness = Person {
        id: "witness".to_owned(),
        gives: vec![Boon::Tells(Fact::WEAKNESS.to_owned())],
        ..Person::default()
    };
    stage.dungeon.story = Some(Story {
        people: vec![leader, witness],
        facts: vec![weakness],
        ..Story::default()
    });
    assert_eq!(stage.battle().weakness_option(0), None);

    stage.run.story.satisfied.extend(["witness".to_owned()]);
    let mut battle = stage.battle();
    battle
        .choose(Tactic::Weakness, None, &mut always(10))
        .unwrap();
    assert!(!battle.is_standing(battle.find("W1")));
    battle.plays("O1", 19);
    assert_eq!(battle.hp("Mi"), 28);
    assert_eq!(battle.weakness_option(0), None);
    battle.skip_to("O1");
    assert!(!battle.has("O1", Condition::Incapacitated));
}

#[test]
fn creatures_whose_morale_is_broken_flee_in_their_own_turn() {
    let mut stage = Stage::new().with("Wolf", 7, 3).with("Wolf", 7, 4);
    stage.first_room().plan = Some(BattlePlan {
        morale: Morale {
            breaks: BreakingPoint::HalfDown,
            then: Rout::Flee,
        },
        ..BattlePlan::default()
    });
    let mut battle = stage.battle();
    battle.hurts("W1", 11);
    assert_eq!(battle.plays("W2", 19), "W2 has had enough, and flees.");
    assert!(battle.is_won());
}

#[test]
fn a_creature_that_cannot_get_at_the_party_gives_up_in_the_fifth_round() {
    let mut stage = Stage::new().with("Wolf", 7, 3);
    let squares = (1..=5).map(|y| square(4, y)).collect();
    let mut chasm = Terrain::bare(TerrainKind::Chasm, squares, None);
    chasm.blocks = true;
    stage.dungeon.floors[0].terrain.push(chasm);
    let mut battle = stage.battle();
    for _ in 0..4 {
        battle.plays("W1", 19);
    }
    assert!(!battle.is_won());
    assert_eq!(battle.plays("W1", 19), "W1 has had enough, and flees.");
    assert_eq!(battle.hp("Mi"), 28);
}

#[test]
fn the_party_stands_with_its_armour_in_front() {
    let stage = Stage::new().with("Ogre", 7, 3);
    let battle = stage.battle_with(Class::Wizard);
    let feet = |label| battle.feet_apart(battle.find(label), battle.find("O1"));
    assert!(feet("Mi") <= feet("Od"));
}

#[test]
fn a_wizard_falls_back_once_its_spell_is_cast() {
    let stage = Stage::new().with("Ogre", 7, 3);
    let mut battle = stage.battle_with(Class::Wizard);
    battle.goes("Od", Destination::Square(square(5, 3)));
    battle.skip_to("Od");
    battle.choose(Tactic::Dodge, None, &mut always(10)).unwrap();
    assert_eq!(battle.feet_apart(battle.find("Od"), battle.find("O1")), 30);
}

#[test]
fn a_rogue_is_offered_hiding_when_clear_and_slipping_away_when_not() {
    let stage = Stage::new().with("Ogre", 7, 3);
    let mut battle = stage.battle_with(Class::Rogue);
    let cunning = |battle: &Battle| {
        let mut offers = battle.offers();
        offers.retain(|offer| offer.starts_with("Cunning Action"));
        offers
    };
    battle.skip_to("Od");
    assert_eq!(cunning(&battle), ["Cunning Action: Hide"]);
    battle.does(Command::NextTurn);
    battle.goes("Od", Destination::Beside("O1".into()));
    battle.skip_to("Od");
    assert_eq!(cunning(&battle), ["Cunning Action: slip away"]);
    battle
        .choose(Tactic::SlipAway, None, &mut always(10))
        .unwrap();
    let (rogue, ogre) = (battle.find("Od"), battle.find("O1"));
    assert!(battle.feet_apart(rogue, ogre) > 5 && battle.has_action(rogue));
    assert_eq!(battle.opportunity(ogre), None);
}

impl Stage {
    /// Gives the first room's first monster a ploy with that room's first piece of furniture.
    fn planning(mut self, ploy: Ploy) -> Self {
        let room = self.first_room();
        let piece = &room.furniture[0];
        room.plan = Some(BattlePlan {
            ploy,
            actors: vec![room.monsters[0].stat_block.clone()],
            prop: Some(Prop::Furniture {
                kind: piece.kind.clone(),
                at: piece.at,
            }),
            ..BattlePlan::default()
        });
        self
    }
}

#[test]
fn a_creature_waits_by_the_piece_of_its_plan_and_topples_it_on_whoever_comes() {
    let stage = Stage::new()
        .with("Bandit Captain", 8, 1)
        .furnished("bookshelf", 6, 1)
        .planning(Ploy::Topple);
    let mut battle = stage.battle();
    battle.plays("B1", 2);
    assert!(
        battle.square("B1").x >= 5
            && battle
                .events
                .iter()
                .all(|event| !matches!(event, Event::Used(_)))
    );
    battle.goes("Mi", Destination::Square(square(6, 2)));
    let told = battle.plays("B1", 19);
    assert!(
        matches!(battle.events.last(), Some(Event::Used(_))),
        "{told}"
    );
}

#[test]
fn a_creature_that_is_only_knocked_out_counts_as_spared() {
    let stage = Stage::new().with("Ogre", 7, 3);
    let mut battle = stage.battle();
    battle.hurts("O1", 100);
    let (who, how) = (vec!["O1".to_owned()], Retreat::Yielded);
    battle.does(Command::Retreat { who, how });
    assert_eq!(battle.hp("O1"), 1);
    battle.end();
    assert!(matches!(battle.events.last(), Some(Event::Spared { .. })));
}

#[test]
fn an_archer_keeps_to_the_cover_that_its_plan_names() {
    let stage = Stage::new()
        .with("Skeleton", 5, 3)
        .furnished("pillar", 4, 3)
        .planning(Ploy::Cover);
    let mut battle = stage.battle();
    let told = battle.plays("S1", 2);
    assert!(told.contains("Shortbow"), "{told}");
    assert_eq!(battle.square("S1").x, 5);
}

#[test]
fn the_surprised_keep_the_worse_of_two_rolls_once_and_before_the_first_turn() {
    let stage = Stage::new().with("Ogre", 7, 3);
    let mut battle = stage.battle_with(Class::Cleric);
    let initiative = |battle: &Battle| battle.fighter(battle.find("O1")).initiative;
    let before = initiative(&battle);
    let surprise = Command::Surprise(Surprised::Foes);
    battle.perform(&surprise, &mut always(3)).unwrap();
    assert_eq!(initiative(&battle), before - 7);
    assert!(!battle.can_surprise(Surprised::Foes));
    battle.undoes();
    battle.perform(&surprise, &mut always(19)).unwrap();
    assert_eq!(initiative(&battle), before);
    battle.does(Command::NextTurn);
    assert!(!battle.can_surprise(Surprised::Party));
}

#[test]
fn a_party_that_has_seen_none_of_its_foes_is_surprised() {
    let mut stage = Stage::new().with("Spy", 7, 3);
    assert!(
        stage
            .battle_with(Class::Fighter)
            .can_surprise(Surprised::Party)
    );
    stage.first_room().monsters[0].lurks = true;
    let battle = stage.battle_with(Class::Fighter);
    let surprise = Happening::Surprised {
        side: Surprised::Party,
    };
    assert_eq!(battle.fight.log.last().unwrap().happening, surprise);
}

#[test]
fn a_party_flees_the_way_that_it_came_while_anyone_can_run() {
    let stage = Stage::new().with("Ogre", 7, 3);
    let mut battle = stage.battle();
    assert_eq!(battle.refuge(), Some(Refuge::Outside));
    battle.fight.came_from = Some(2);
    assert_eq!(battle.clone().end_in_flight(), Ok(Refuge::Room(2)));
    battle.hurts("Mi", 28);
    assert_eq!(battle.end_in_flight(), Err(BadMove::CannotGetThere));
}

/// Plays a fight to its end. The first of the party picks at random among its options, and the bot
/// plays everybody else.
fn play_out(battle: &mut Battle, die: &mut impl Die, case: &str) {
    const MOST_ROUNDS: u32 = 40;
    const MOST_PRESSES: usize = 2000;
    for _ in 0..MOST_PRESSES {
        if battle.is_won() || battle.is_lost() {
            assert!(battle.fight.round <= MOST_ROUNDS, "{case}");
            return;
        }
        let acting = battle.fight.acting();
        let is_picking = acting.is_some_and(|one| one.character == Some(CharacterId(1)));
        let outcome = if is_picking && battle.has_choice() {
            let options = battle.turn_options();
            assert!((1..=8).contains(&options.len()), "{case}");
            let picked = &options[die(options.len() as u32) as usize - 1];
            let target = picked.targets.last().map(|one| one.label.as_str());
            battle.choose(picked.tactic, target, die)
        } else {
            battle.play_turn(die)
        };
        assert_eq!(outcome.err(), None, "{case}");
    }
    panic!("{case} does not end");
}

#[test]
fn every_generated_fight_of_levels_1_to_5_ends() {
    for seed in 0..15_u8 {
        let level = 1 + seed % 5;
        let request = DungeonRequest {
            party_level: Some(level.into()),
            data_only: true,
            ..DungeonRequest::default()
        };
        let dungeon = make(format!("wits-{seed}"), request);
        let run = Run::of_every_room(&dungeon);
        let mut stream = ChaCha8Rng::seed_from_u64(seed.into());
        let mut die = |sides: u32| stream.random_range(1..=sides);
        let mut classes = [Class::Fighter, Class::Rogue, Class::Cleric, Class::Wizard];

        for room in dungeon.rooms().filter(|room| !room.monsters.is_empty()) {
            classes.rotate_left(1);
            let mut party = Vec::new();
            for (id, class) in (1_i64..).zip(classes) {
                party.push(Character {
                    id: CharacterId(id),
                    ..CONTENT.ready_made(&class.to_string(), Some(class), level)
                });
            }
            let fight = Fight::in_room(room.number, None);
            let mut battle = Battle::new(&CONTENT, &dungeon, &run, fight, party).unwrap();
            battle.begin(None, &mut die).unwrap();
            let case = format!("seed {seed}, room {}", room.number);
            play_out(&mut battle, &mut die, &case);
        }
    }
}
