//! Locked doors, keys, and the names of squares on a board that grows.

use super::*;
use crate::model::dungeon::{Door, DoorKind};
use crate::testing::players_view;
use crate::view::FightView;

const DOORWAY: Square = square(9, 3);

impl Stage {
    /// Hangs a door in the first room's way out.
    fn with_door(mut self, kind: DoorKind) -> Self {
        let floor = &mut self.dungeon.floors[0];
        floor.doors.push(Door::new(DOORWAY, kind));
        let wall = "#........################........#";
        let middle = "#........+.......................#";
        floor.tiles = ["", wall, wall, middle, wall, wall].map(Into::into).into();
        self.dungeon.assign_ids();
        self
    }

    pub(super) fn players_see(&self, battle: &Battle) -> FightView {
        FightView::new(players_view(&self.dungeon, &self.run), battle).unwrap()
    }
}

impl Battle<'_> {
    fn way_out(&self) -> ground::RoomSquare {
        ground::RoomSquare::of(self.ground.room(1).unwrap(), DOORWAY)
    }
}

#[test]
fn a_locked_door_opens_to_its_key_or_to_the_gms_word() {
    let stage = Stage::new().with("Wolf", 2, 1).with_door(DoorKind::Locked);
    let id = stage.dungeon.floors[0].doors[0].id;
    let opened = Event::Marked {
        room: 1,
        id,
        is_spent: true,
    };
    let mut battle = stage.battle();
    battle.does(Command::NextTurn);
    let exit = battle.way_out();
    battle.goes("Mi", Destination::Exit(exit));
    assert_eq!(battle.square("Mi").x, 8);
    assert!(!battle.events.contains(&opened));

    let mut forced = battle.clone();
    assert_eq!(
        forced.ways_to_explore(0)[0].shut_door,
        Some(DoorKind::Locked)
    );
    forced.goes("Mi", Destination::Explore(exit));
    assert!(forced.events.contains(&opened) && forced.room_of(0) == 2);

    battle.doors_with_keys.insert(id);
    battle.goes("Mi", Destination::Exit(exit));
    assert!(battle.events.contains(&opened));
    battle.goes("Mi", Destination::Exit(exit));
    assert_eq!(battle.square("Mi"), DOORWAY);
}

#[test]
fn a_door_is_drawn_open_once_somebody_has_walked_through_it() {
    let mut stage = Stage::new().with("Wolf", 2, 1).with_door(DoorKind::Door);
    stage.run.extend([Event::room_shown(2)]);
    let is_drawn_open = |battle: &Battle| {
        stage
            .players_see(battle)
            .ground
            .floor
            .doors()
            .any(|door| door.is_open)
    };
    let mut battle = stage.battle();
    assert!(!is_drawn_open(&battle));
    battle.goes("Mi", Destination::Square(square(26, 3)));
    assert!(is_drawn_open(&battle));
}

#[test]
fn a_players_menus_do_not_tell_a_locked_door_from_a_plain_one_until_it_is_tried() {
    let staged = |kind| {
        let mut stage = Stage::new().with("Wolf", 2, 1).with_door(kind);
        stage.run.extend([Event::room_shown(2)]);
        stage
    };
    let (plain, locked) = (staged(DoorKind::Door), staged(DoorKind::Locked));
    let (mut in_plain, mut in_locked) = (plain.battle(), locked.battle());
    for battle in [&mut in_plain, &mut in_locked] {
        battle.goes("W1", Destination::Square(square(11, 3)));
        battle.goes("Mi", Destination::Square(square(5, 3)));
    }
    let menus = |stage: &Stage, battle: &Battle| {
        let choices = stage.players_see(battle).choices.unwrap();
        (choices.moves, choices.attacks)
    };
    let (moves, attacks) = menus(&locked, &in_locked);
    assert_eq!((moves[0].feet, attacks[0].name.as_str()), (25, "Javelin"));
    assert_eq!((moves, attacks), menus(&plain, &in_plain));

    in_locked.does(Command::NextTurn);
    in_locked.goes("Mi", Destination::Beside("W1".into()));
    let found = Happening::FoundShut {
        who: "Mi".into(),
        side: Direction::East,
    };
    assert_eq!(in_locked.fight.log.last().unwrap().happening, found);
    in_locked.does(Command::NextTurn);
    let (_, attacks) = menus(&locked, &in_locked);
    assert!(attacks.iter().all(|attack| attack.target != "W1"));
}

#[test]
fn a_square_keeps_its_name_wherever_the_fight_spreads() {
    let mut stage = Stage::new().with("Wolf", 27, 2).with_door(DoorKind::Door);
    stage.run.extend([Event::room_shown(2)]);
    let party = vec![member(1, "Mira", Class::Fighter)];
    let fight = Fight::in_room(2, None);
    let mut battle = Battle::new(&CONTENT, &stage.dungeon, &stage.run, fight, party).unwrap();
    battle.begin(None, &mut always(10)).unwrap();
    let wolf = battle.square("W1");
    assert_eq!(stage.players_see(&battle).ground.name_of(wolf), "C2");

    battle.goes("Mi", Destination::Square(square(1, 2)));
    let ground = stage.players_see(&battle).ground;
    assert_eq!(ground.name_of(wolf), "C2");
    assert_eq!(ground.name_of(square(24, 3)), "Z3");
    assert_eq!(ground.name_of(square(25, -1)), "A99");
    // The board is 32 columns wide, so it has two called C.
    assert_eq!(ground.square_named("c 2", square(30, 3)), Some(wolf));
    assert_eq!(ground.square_named("c 2", square(5, 3)), Some(square(1, 2)));
}
