//! Plays fights in rooms that are drawn here, with dice whose faces are chosen, and in generated
//! dungeons with choices made at random.

mod doors;
mod hazards;
mod played_turns;
mod story_changes;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::generate::DungeonRequest;
use crate::model::character::{Character, CharacterId, Class};
use crate::model::dungeon::{
    BattlePlan, BreakingPoint, Dungeon, Floor, Monster, Morale, Passage, Placement, Room, Rout,
};
use crate::model::effect::CoverDegree;
use crate::model::effect::DamageType::Fire;
use crate::model::resolve::Edge;
use crate::model::roll::Die;
use crate::model::run::{Event, Retreat, Run};
use crate::testing::{CONTENT, make};
use crate::util::geometry::{Direction, Rect, Square, size, square};

/// A dungeon of two rooms, 8 squares by 5, with a passage of 16 squares from the east of the first.
/// The party comes in at the first room's west wall, and has seen that room alone.
struct Stage {
    dungeon: Dungeon,
    run: Run,
}

impl Stage {
    fn new() -> Self {
        let room = |number, x| Room {
            number,
            squares: Rect::new(square(x, 1), size(8, 5)).squares().collect(),
            ..Room::default()
        };
        let passage = Passage {
            id: 1,
            rooms: vec![1, 2],
            squares: (9..25).map(|x| square(x, 3)).collect(),
            traps: Vec::new(),
        };
        let floor = Floor {
            entrance: square(1, 3),
            rooms: vec![room(1, 1), room(2, 25)],
            passages: vec![passage],
            ..Floor::default()
        };
        let dungeon = Dungeon {
            floors: vec![floor],
            ..Dungeon::default()
        };
        let run = Run::from_iter([Event::room_shown(1)]);
        Self { dungeon, run }
    }

    fn with(mut self, stat_block: &str, x: i32, y: i32) -> Self {
        let room = self.dungeon.room_mut(if x < 9 { 1 } else { 2 }).unwrap();
        room.monsters.push(Monster::new(stat_block, square(x, y)));
        self.dungeon.assign_ids();
        self
    }

    fn furnished(mut self, kind: &str, x: i32, y: i32) -> Self {
        let usual = &CONTENT.pieces[kind];
        let piece = usual.standing(kind, square(x, y), Direction::South, Placement::Middle);
        self.first_room().furniture.push(piece);
        self
    }

    fn first_room(&mut self) -> &mut Room {
        self.dungeon.room_mut(1).unwrap()
    }

    /// Begins a fight against Mira, a fighter of level 3, whose turn it is.
    fn battle(&self) -> Battle<'_> {
        let party = vec![member(1, "Mira", Class::Fighter)];
        let fight = Fight::in_room(1, None);
        let mut battle = Battle::new(&CONTENT, &self.dungeon, &self.run, fight, party).unwrap();
        battle.begin(None, &mut always(10)).unwrap();
        battle.join(Some(1), "Mira", 30).unwrap();
        battle.does(Command::NextTurn);
        battle
    }
}

fn member(id: i64, name: &str, class: Class) -> Character {
    Character {
        id: CharacterId(id),
        player: Some(id),
        ..CONTENT.ready_made(name, Some(class), 3)
    }
}

/// Returns a die whose d20s all show `face`, and whose other dice show their highest.
fn always(face: u32) -> impl Die {
    move |sides| if sides == 20 { face } else { sides }
}

impl Battle<'_> {
    #[track_caller]
    fn does(&mut self, command: Command) {
        self.perform(&command, &mut always(10)).unwrap();
    }

    #[track_caller]
    fn find(&self, label: &str) -> usize {
        self.index_of(label).unwrap()
    }

    fn hp(&self, label: &str) -> u16 {
        self.hit_points(self.find(label)).unwrap().left
    }

    fn square(&self, label: &str) -> Square {
        self.fighter(self.find(label)).at
    }

    fn has(&self, label: &str, condition: Condition) -> bool {
        self.conditions(self.find(label)).contains(&condition)
    }

    #[track_caller]
    fn goes(&mut self, who: &str, to: Destination) {
        let who = who.to_owned();
        self.does(Command::Move { who, to });
    }

    #[track_caller]
    fn hurts(&mut self, who: &str, damage: u16) {
        let change = HpChange::Damage(damage, None);
        let who = vec![who.to_owned()];
        self.does(Command::ChangeHp { who, change });
    }

    /// Plays an action that is named, with d20s that all show `face`.
    fn uses(&mut self, who: &str, name: &str, target: &str, face: u32) -> Result<(), BadMove> {
        let actions = self.actions(self.find(who));
        let command = Command::Act {
            who: who.to_owned(),
            action: actions.iter().find(|one| one.name == name).unwrap().id,
            aim: Aim::At(target.to_owned()),
            edge: Edge::NONE,
        };
        self.perform(&command, &mut always(face))
    }
}

#[test]
fn a_creature_walks_up_and_hits_in_one_command_which_can_be_undone() {
    let stage = Stage::new().with("Wolf", 7, 3);
    let mut battle = stage.battle();
    assert_eq!(battle.square("Mi"), square(1, 3));
    battle.does(Command::NextTurn);
    let full = battle.hp("Mi");

    battle.uses("W1", "Bite", "Mi", 19).unwrap();
    assert_eq!(battle.feet_apart(0, 1), 5);
    assert_eq!(battle.hp("Mi"), full - 8);
    assert!(battle.has("Mi", Condition::Prone));

    let step = battle.fight.undoable_step().unwrap();
    battle.does(Command::Undo { step });
    assert_eq!((battle.hp("Mi"), battle.square("W1")), (full, square(7, 3)));
    assert!(!battle.has("Mi", Condition::Prone) && battle.fight.log.is_empty());
}

#[test]
fn an_undo_leaves_what_others_did_since_and_is_refused_once_it_is_built_on() {
    let stage = Stage::new().with("Wolf", 7, 3).with("Wolf", 7, 4);
    let mut battle = stage.battle();
    battle.hurts("W1", 3);
    let first = battle.fight.undoable_step().unwrap();
    battle.hurts("W2", 4);
    let second = battle.fight.undoable_step().unwrap();
    battle.does(Command::Undo { step: first });
    assert_eq!((battle.hp("W1"), battle.hp("W2")), (11, 7));

    battle.hurts("W2", 1);
    let late = battle.perform(&Command::Undo { step: second }, &mut always(10));
    assert_eq!(late, Err(BadMove::TooLateToUndo));
}

#[test]
fn a_bookshelf_falls_on_those_under_it_and_changes_the_ground() {
    let stage = Stage::new()
        .with("Goblin Warrior", 4, 2)
        .with("Goblin Warrior", 5, 2)
        .furnished("bookshelf", 4, 1);
    let mut battle = stage.battle();
    let stunt = battle.stunts(0).remove(0);
    assert_eq!(stunt.caught, ["G1", "G2"]);
    let topple = Command::UsePiece {
        who: "Mi".into(),
        piece: stunt.piece,
        target: Some("G1".into()),
    };

    let mut feeble = stage.battle();
    feeble.perform(&topple, &mut always(2)).unwrap();
    assert_eq!(feeble.hp("G1"), 10);
    assert!(!feeble.has_action(0) && feeble.stunts(0).len() == 1);

    let mut faces = [20, 2, 19].into_iter();
    let mut die = |sides| {
        if sides == 20 {
            faces.next().unwrap()
        } else {
            sides
        }
    };
    battle.perform(&topple, &mut die).unwrap();
    assert_eq!((battle.hp("G1"), battle.hp("G2")), (4, 10));
    assert!(battle.has("G1", Condition::Prone) && !battle.has("G2", Condition::Prone));
    assert!(battle.stunts(0).is_empty());
    assert!(
        matches!(battle.events.last(), Some(Event::Used(used)) if used.toward == Direction::South)
    );

    // Its squares barred the way, and can now be climbed over at half speed.
    assert_eq!(battle.square("Mi").x, 3);
    assert_eq!(battle.paths(0, 30).stop_on(square(4, 1)).unwrap().feet, 10);
    battle.goes("Mi", Destination::Square(square(1, 2)));
    assert_eq!(battle.cover(0, battle.find("G1")), Some(CoverDegree::Half));
}

#[test]
fn a_bookshelf_scatters_its_books_one_square_further() {
    let stage = Stage::new()
        .with("Goblin Warrior", 6, 3)
        .with("Goblin Warrior", 5, 4)
        .furnished("bookshelf", 4, 1);
    assert_eq!(stage.battle().stunts(0)[0].caught, ["G1"]);
}

#[test]
fn one_who_walks_out_of_reach_can_be_struck_once_until_the_next_turn_ends() {
    let stage = Stage::new().with("Ogre", 4, 3);
    let mut battle = stage.battle();
    battle.goes("Mi", Destination::Square(square(3, 3)));
    assert_eq!(battle.opportunity(1), None);
    battle.goes("Mi", Destination::Square(square(1, 3)));
    assert_eq!(battle.opportunity(1), Some(0));

    let mut late = Battle::new(
        &CONTENT,
        &stage.dungeon,
        &stage.run,
        battle.fight.clone(),
        battle.party.clone(),
    )
    .unwrap();
    late.does(Command::NextTurn);
    assert_eq!(late.opportunity(1), Some(0));
    late.does(Command::NextTurn);
    assert_eq!(late.opportunity(1), None);

    let full = battle.hp("Mi");
    let strike = Command::OpportunityAttack { who: "O1".into() };
    battle.perform(&strike, &mut always(19)).unwrap();
    assert_eq!(
        (battle.hp("Mi"), battle.square("Mi")),
        (full - 20, square(1, 3))
    );
    assert_eq!(
        battle.perform(&strike, &mut always(19)),
        Err(BadMove::NoLongerPossible)
    );
}

#[test]
fn a_goblin_leaves_no_opening_as_it_slips_away() {
    for (stat_block, label, is_open) in [("Goblin Warrior", "G1", false), ("Wolf", "W1", true)] {
        let stage = Stage::new().with(stat_block, 4, 3);
        let mut battle = stage.battle();
        battle.goes("Mi", Destination::Beside(label.into()));
        battle.does(Command::NextTurn);
        battle.goes(label, Destination::Square(square(7, 3)));
        assert_eq!(battle.opportunity(0).is_some(), is_open, "{stat_block}");
    }
}

#[test]
fn a_character_whom_a_trap_holds_can_break_free_in_a_fight() {
    let stage = Stage::new().with("Wolf", 7, 3);
    let mut battle = stage.battle();
    battle.party[0]
        .health
        .conditions
        .insert(Condition::Restrained);
    battle.catch_up(&mut always(10));
    battle.does(Command::BreakFree { who: "Mi".into() });
    assert!(!battle.has("Mi", Condition::Restrained));
}

#[test]
fn a_statue_falls_away_from_whoever_pushes_it() {
    let stage = Stage::new()
        .with("Goblin Warrior", 5, 3)
        .furnished("statue", 4, 3);
    let mut battle = stage.battle();
    let stunt = battle.stunts(0).remove(0);
    let topple = Command::UsePiece {
        who: "Mi".into(),
        piece: stunt.piece,
        target: Some("G1".into()),
    };
    battle.perform(&topple, &mut always(20)).unwrap();
    assert_eq!(battle.square("Mi").x, 3);
    assert!(
        matches!(battle.events.last(), Some(Event::Used(used)) if used.toward == Direction::East)
    );
}

#[test]
fn a_control_names_a_square_alike_wherever_its_room_lies() {
    let stage = Stage::new();
    let room = stage.dungeon.room(1).unwrap();
    let (at, shift) = (square(3, 2), square(40, 25));
    let mut moved = room.clone();
    moved.squares = room.squares.iter().map(|&square| square + shift).collect();
    assert_eq!(
        ground::RoomSquare::of(&moved, at + shift),
        ground::RoomSquare::of(room, at)
    );
}

#[test]
fn a_character_stops_where_the_revealed_floor_ends_until_the_gm_reveals_more() {
    let stage = Stage::new().with("Wolf", 2, 1).with("Ogre", 29, 2);
    let mut battle = stage.battle();
    battle.does(Command::NextTurn);
    let mouth = square(9, 3);
    let exit = ground::RoomSquare::of(battle.ground.room(1).unwrap(), mouth);
    battle.goes("Mi", Destination::Exit(exit));
    assert_eq!(battle.square("Mi"), mouth);
    assert_eq!(battle.fight.fighters.len(), 2);
    let leap = Command::Move {
        who: "Mi".into(),
        to: Destination::Square(square(26, 3)),
    };
    assert_eq!(
        battle.perform(&leap, &mut always(1)),
        Err(BadMove::CannotGetThere)
    );

    battle.goes("Mi", Destination::Explore(exit));
    assert_eq!(battle.room_of(battle.find("Mi")), 2);
    assert!(battle.events.contains(&Event::room_shown(2)));
    assert_eq!(battle.hp("O1"), 68);
}

#[test]
fn help_comes_after_as_many_rounds_as_the_way_takes() {
    let stage = Stage::new().with("Wolf", 7, 1).with("Bandit", 30, 3);
    let mut battle = stage.battle();
    let call = Command::CallForHelp { from: None };
    battle.does(call.clone());
    // It is 105 ft, and a bandit Dashes 60 in a round.
    let coming = Reminder::HelpComing { from: 2, round: 3 };
    assert_eq!(battle.reminders(), [coming]);
    assert_eq!(
        battle.perform(&call, &mut always(1)),
        Err(BadMove::NobodyInEarshot)
    );
    while battle.fight.round < 3 {
        assert_eq!(battle.fight.index_of("B1"), None);
        battle.does(Command::NextTurn);
    }
    assert_eq!(battle.square("B1").x, 8);
}

#[test]
fn help_comes_into_the_first_room_of_the_fight_that_is_on_its_way() {
    let mut stage = Stage::new().with("Wolf", 7, 1);
    let floor = &mut stage.dungeon.floors[0];
    floor.rooms.push(Room {
        number: 3,
        squares: Rect::new(square(1, 8), size(8, 5)).squares().collect(),
        monsters: vec![Monster::new("Bandit", square(4, 10))],
        ..Room::default()
    });
    floor.passages.push(Passage {
        id: 2,
        rooms: vec![1, 3],
        squares: vec![square(4, 6), square(4, 7)],
        traps: Vec::new(),
    });
    stage.dungeon.assign_ids();
    stage.run.extend([Event::room_shown(2)]);
    let mut battle = stage.battle();
    battle.goes("Mi", Destination::Square(square(30, 3)));
    battle.does(Command::CallForHelp { from: Some(3) });
    while battle.fight.round < 2 {
        battle.does(Command::NextTurn);
    }
    assert_eq!(battle.square("B1"), square(4, 5));
}

#[test]
fn a_turn_that_is_played_leaves_out_a_rule_that_only_a_gm_can_aim() {
    let stage = Stage::new().with("Centaur Trooper", 3, 3);
    let mut battle = stage.battle();
    battle.does(Command::NextTurn);
    battle
        .perform(&Command::PlayTurn { who: "C1".into() }, &mut always(2))
        .unwrap();
    let actions = battle
        .fight
        .log
        .iter()
        .filter_map(|entry| match &entry.happening {
            Happening::Acted { action, .. } => Some(action.as_str()),
            _ => None,
        });
    assert_eq!(actions.collect::<Vec<_>>(), ["Pike", "Pike"]);
}

#[test]
fn a_breath_catches_its_cone_and_must_recharge() {
    let stage = Stage::new()
        .with("Red Dragon Wyrmling", 4, 3)
        .with("Wolf", 2, 3)
        .with("Wolf", 6, 3);
    let mut battle = stage.battle();
    battle.goes("Mi", Destination::Square(square(1, 3)));
    battle.uses("R1", "Fire Breath", "Mi", 2).unwrap();
    assert_eq!(
        [battle.hp("Mi"), battle.hp("W1"), battle.hp("W2")],
        [0, 0, 11]
    );
    assert_eq!(
        battle.uses("R1", "Fire Breath", "W2", 2),
        Err(BadMove::NotRecharged)
    );
    while battle.fight.turn.as_deref() != Some("R1") {
        battle.does(Command::NextTurn);
    }
    battle.uses("R1", "Fire Breath", "W2", 2).unwrap();
}

#[test]
fn a_multiattack_plays_every_attack_and_a_dying_character_keeps_a_turn() {
    let stage = Stage::new().with("Owlbear", 3, 3);
    let mut battle = stage.battle();
    battle.does(Command::NextTurn);
    battle.uses("O1", "Multiattack", "Mi", 19).unwrap();
    // The log has its walk, and then each blow.
    assert!(matches!(
        battle.fight.log[0].happening,
        Happening::Moved { feet: 5, .. }
    ));
    assert_eq!((battle.fight.log.len(), battle.hp("Mi")), (3, 0));
    battle.does(Command::NextTurn);
    assert!(battle.has_turn(0) && battle.owes_death_save(0));
    let who = "Mi".to_owned();
    battle.does(Command::DeathSave {
        who,
        face: Some(20),
    });
    assert_eq!(battle.hp("Mi"), 1);
}

#[test]
fn a_condition_ends_when_its_rule_says() {
    let stage = Stage::new().with("Ghoul", 3, 3);
    let mut battle = stage.battle();
    battle.does(Command::NextTurn);
    let claw = battle.actions(1).into_iter().find(|one| one.name == "Claw");
    let command = Command::Act {
        who: "G1".into(),
        action: claw.unwrap().id,
        aim: Aim::At("Mi".into()),
        edge: Edge::NONE,
    };
    let mut faces = [19, 1].into_iter();
    let mut die = |sides| {
        if sides == 20 {
            faces.next().unwrap()
        } else {
            1
        }
    };
    battle.perform(&command, &mut die).unwrap();
    battle.does(Command::NextTurn);
    assert!(battle.has("Mi", Condition::Paralyzed) && battle.attacks(0).is_empty());
    battle.does(Command::NextTurn);
    assert!(!battle.has("Mi", Condition::Paralyzed));
}

#[test]
fn a_changed_initiative_costs_nobody_a_turn_and_a_turn_can_be_handed_back() {
    let stage = Stage::new().with("Wolf", 7, 3);
    let mut battle = stage.battle();
    battle.join(Some(2), "Tam", 25).unwrap();
    battle.join(Some(1), "Mira", 20).unwrap();
    let mut turns = Vec::new();
    for command in [Command::NextTurn, Command::NextTurn, Command::NextTurn] {
        battle.does(command);
        turns.push(battle.fight.turn.clone().unwrap());
    }
    assert_eq!(turns, ["Ta", "W1", "Ta"]);
    battle.hurts("W1", 1);
    battle.does(Command::PreviousTurn);
    assert_eq!(
        (battle.fight.round, battle.fight.turn.as_deref()),
        (1, Some("W1"))
    );
}

#[test]
fn one_who_arrives_after_its_initiative_waits_for_the_next_round() {
    let stage = Stage::new().with("Wolf", 7, 3);
    let mut battle = stage.battle();
    battle.does(Command::NextTurn);
    battle.join(Some(2), "Tam", 40).unwrap();
    battle.join(Some(3), "Una", 1).unwrap();
    let mut turns = Vec::new();
    for _ in 0..3 {
        battle.does(Command::NextTurn);
        turns.push(battle.fight.turn.clone().unwrap());
    }
    assert_eq!(turns, ["Un", "Ta", "Mi"]);
}

#[test]
fn a_hold_needs_a_free_limb_and_ends_when_its_holder_leaves() {
    let stage = Stage::new().with("Giant Octopus", 3, 3).with("Ape", 5, 3);
    let mut battle = stage.battle();
    battle.uses("G1", "Tentacles", "Mi", 19).unwrap();
    battle.uses("G1", "Tentacles", "A1", 19).unwrap();
    assert!(battle.has("Mi", Condition::Restrained) && !battle.has("A1", Condition::Grappled));
    battle.goes("G1", Destination::Square(square(7, 1)));
    assert!(battle.conditions(0).is_empty());
}

#[test]
fn a_rule_that_is_left_to_the_gm_is_due_after_a_hit_and_in_its_users_next_turn() {
    let stage = Stage::new().with("Stirge", 2, 3).with("Zombie", 7, 1);
    let mut battle = stage.battle();
    battle.does(Command::NextTurn);
    battle.uses("S1", "Proboscis", "Mi", 2).unwrap();
    assert!(battle.rulings_due().is_empty());
    battle.uses("S1", "Proboscis", "Mi", 19).unwrap();
    let mut due = Vec::new();
    for command in [
        Command::NextTurn,
        Command::Dodge { who: "Z1".into() },
        Command::NextTurn,
        Command::NextTurn,
    ] {
        battle.does(command);
        due.push(battle.rulings_due().len());
    }
    assert_eq!(due, [1, 0, 1, 1]);
}

#[test]
fn only_the_gm_finds_a_creature_by_a_name_that_no_other_has() {
    let stage = Stage::new().with("Giant Rat", 4, 3);
    let stage = stage.with("Wolf", 5, 3).with("Wolf", 6, 3);
    let fight = stage.battle().fight;
    assert_eq!(fight.find_token("giant rat", 1, true).unwrap().label, "G1");
    assert!(fight.find_token("giant rat", 1, false).is_err());
    assert!(fight.find_token("wolf", 1, true).is_err());
}

#[test]
fn an_aura_is_due_when_a_turn_starts_in_it() {
    let stage = Stage::new().with("Ghast", 4, 3);
    let mut battle = stage.battle();
    battle.goes("Mi", Destination::Beside("G1".into()));
    assert_eq!(battle.reminders(), []);
    battle.does(Command::NextTurn);
    battle.does(Command::NextTurn);
    let (who, name) = ("G1".into(), "Stench".into());
    assert_eq!(battle.reminders(), [Reminder::Aura { who, name }]);
}

#[test]
fn a_lurkers_turn_seems_to_be_that_of_the_creature_next_to_it() {
    let mut stage = Stage::new().with("Wolf", 1, 3).with("Wolf", 7, 3);
    stage.first_room().monsters[0].lurks = true;
    let mut battle = stage.battle();
    battle.fight.turn = Some("W2".into());
    let seen = stage.players_see(&battle);
    let acting = seen.fighters.iter().find(|fighter| fighter.is_acting);
    assert_eq!(acting.unwrap().label, "W1");
}

#[test]
fn a_lurker_is_unknown_to_the_party_until_it_strikes_with_advantage() {
    let mut stage = Stage::new().with("Wolf", 1, 3).with("Wolf", 7, 3);
    stage.first_room().monsters[0].lurks = true;
    let mut battle = stage.battle();
    assert_eq!(battle.square("Mi"), square(1, 3));
    assert_ne!(battle.square("W2"), square(1, 3));
    assert_eq!(battle.opponents(0), [battle.find("W1")]);
    let refusal = BadMove::NoSuchToken {
        typed: "w2".into(),
        labels: vec!["Mi".into(), "W1".into()],
    };
    assert_eq!(battle.fight.find_token("w2", 1, false), Err(refusal));

    battle.uses("W2", "Bite", "Mi", 5).unwrap();
    let Happening::Acted { blows, .. } = &battle.fight.log[1].happening else {
        panic!("the bite is not in the log");
    };
    assert!(blows[0].attack.unwrap().roll.had_advantage());
    assert_eq!(battle.opponents(0).len(), 2);
}

#[test]
fn morale_breaks_and_those_who_flee_are_overcome_but_alive() {
    let mut stage = Stage::new().with("Wolf", 7, 3).with("Wolf", 7, 4);
    stage.first_room().plan = Some(BattlePlan {
        morale: Morale {
            breaks: BreakingPoint::HalfDown,
            then: Rout::Flee,
        },
        ..BattlePlan::default()
    });
    let mut battle = stage.battle();
    assert_eq!(battle.reminders(), []);
    battle.hurts("W1", 11);
    let who = vec!["W2".to_owned()];
    let broken = Reminder::MoraleBroken {
        who: who.clone(),
        then: Rout::Flee,
    };
    assert_eq!(battle.reminders(), [broken]);
    battle.does(Command::Retreat {
        who,
        how: Retreat::Fled,
    });
    assert!(battle.is_won());

    battle.end();
    let run = Run::from_iter(battle.events);
    let room = stage.dungeon.room(1).unwrap();
    assert!(run.has_cleared(room) && run.has_killed(room.monsters[0].id));
    assert_eq!(run.retreat_of(room.monsters[1].id), Some(Retreat::Fled));
}

#[test]
fn a_change_of_hit_points_is_read_or_refused() {
    assert_eq!("− 7".parse(), Ok(HpChange::Damage(7, None)));
    assert_eq!("-7 Fire".parse(), Ok(HpChange::Damage(7, Some(Fire))));
    assert_eq!("+3".parse(), Ok(HpChange::Healing(3)));
    assert_eq!("5 temp".parse(), Ok(HpChange::Temporary(5)));
    for bad in [
        "7", "", "-", "-7 sonic", "+3 fire", "-5 temp", "-99999", "-+3",
    ] {
        assert_eq!(bad.parse::<HpChange>(), Err(BadMove::BadHpChange), "{bad}");
    }
}

#[test]
fn a_fight_stored_by_release_0_2_goes_on_from_its_turn() {
    let stored = r#"{
        "room": 1, "round": 2, "turn": "H1", "presses": ["1{\"in-fight\":[1,4,\"next\"]}"],
        "fighters": [{
            "label": "Mi", "name": "Mira", "initiative": 9, "at": [1, 3], "space": 1,
            "conditions": [], "player": 7, "foe": null
        }, {
            "label": "H1", "name": "the captain", "initiative": 5, "at": [6, 3], "space": 1,
            "conditions": ["prone"], "player": null,
            "foe": {
                "called": "Vex", "hp": 50, "most_hp": 58, "origin": {"resident": 1},
                "stat_block": "Hobgoblin Captain"
            }
        }]
    }"#;
    let stage = Stage::new().with("Hobgoblin Captain", 6, 3);
    let fight = serde_json::from_str(stored).unwrap();
    let mut battle = Battle::new(&CONTENT, &stage.dungeon, &stage.run, fight, Vec::new()).unwrap();
    battle.catch_up(&mut always(10));
    battle.does(Command::NextTurn);
    assert_eq!(
        (battle.fight.round, battle.fight.turn.as_deref()),
        (3, Some("Mi"))
    );
    assert!(battle.hp("H1") == 50 && battle.has("H1", Condition::Prone));
}

#[test]
fn every_kind_that_has_words_for_a_stunt_is_a_kind_of_furniture() {
    for kind in CONTENT.stunts.keys() {
        assert!(CONTENT.pieces.contains_key(kind), "{kind}");
    }
}

/// Returns every command that the battle lists for the fighter whose turn it is.
fn listed_commands(battle: &Battle, index: usize) -> Vec<Command> {
    let who = || battle.fighter(index).label.clone();
    let mut commands = Vec::new();
    for attack in battle.attacks(index) {
        commands.push(Command::Act {
            who: who(),
            action: attack.action,
            aim: Aim::At(attack.target),
            edge: Edge::NONE,
        });
    }
    if battle.has_action(index) {
        for stunt in battle.stunts(index) {
            commands.push(Command::UsePiece {
                who: who(),
                piece: stunt.piece,
                target: stunt.caught.first().cloned(),
            });
        }
    }
    for option in battle.moves(index) {
        // This leaves movement for a step through a door, even if the ground there is difficult.
        if option.feet + 10 <= battle.feet_left(index) {
            let to = option.destination;
            commands.push(Command::Move { who: who(), to });
        }
    }
    if battle.owes_death_save(index) {
        commands.push(Command::DeathSave {
            who: who(),
            face: None,
        });
    }
    commands
}

#[test]
fn whatever_is_listed_is_legal_and_works_and_no_two_ever_share_a_square() {
    const COMMANDS: usize = 60;
    for seed in 0..6 {
        let dungeon = make(format!("melee-{seed}"), DungeonRequest::default());
        let run = Run::of_every_room(&dungeon);
        let classes = [Class::Fighter, Class::Rogue, Class::Cleric, Class::Wizard];
        let party = (1..)
            .zip(classes)
            .map(|(id, class)| member(id, &class.to_string(), class));
        let fight = Fight::in_room(dungeon.goal, None);
        let mut battle = Battle::new(&CONTENT, &dungeon, &run, fight, party.collect()).unwrap();
        let mut stream = ChaCha8Rng::seed_from_u64(seed);
        let mut die = |sides| stream.random_range(1..=sides);
        battle.begin(Some(0), &mut die).unwrap();

        for _ in 0..COMMANDS {
            let acting = battle.fight.acting_index();
            let mut commands = acting.map_or(Vec::new(), |index| listed_commands(&battle, index));
            commands.push(Command::NextTurn);
            let command = &commands[die(commands.len() as u32) as usize - 1];
            assert_eq!(battle.check_legal(command), Ok(()), "{seed}: {command:?}");
            assert_eq!(
                battle.perform(command, &mut die),
                Ok(()),
                "{seed}: {command:?}"
            );

            let spaces = battle.taken_spaces(None, true);
            for (nth, space) in spaces.iter().enumerate() {
                let is_shared = spaces[..nth].iter().any(|other| other.overlaps(*space));
                assert!(!is_shared, "{seed}: {space:?} after {command:?}");
            }
        }
        let stored = serde_json::to_string(&battle.fight).unwrap();
        assert_eq!(
            serde_json::from_str::<Fight>(&stored).unwrap(),
            battle.fight
        );
    }
}

#[test]
fn a_fight_keeps_no_trace_of_a_player_whose_character_fights_on() {
    let stage = Stage::new().with("Wolf", 6, 3);
    let mut battle = stage.battle();
    battle.does(Command::Dodge { who: "Mi".into() });
    let mentions_of_player = |fight: &Fight| {
        let json = serde_json::to_string(fight).unwrap();
        json.matches(r#""player":1"#).count()
    };
    assert!(mentions_of_player(&battle.fight) > 1);

    battle.fight.disown_characters(1);
    assert_eq!(mentions_of_player(&battle.fight), 0);
    assert_eq!(battle.fight.fighters.len(), 2);
}
