//! The rules that every generated dungeon obeys, checked from its finished data alone.

use std::collections::BTreeSet;

use crate::dungeon::{DoorKind, Dungeon, Floor, Layout, Mount, Placement, Room, RoomNumber};
use crate::geometry::{Grid, Rect, Square};
use crate::testing::CONTENT;

type Check = Result<(), String>;

fn require(holds: bool, rule: &str) -> Check {
    if holds { Ok(()) } else { Err(rule.to_owned()) }
}

pub fn check(dungeon: &Dungeon) -> Check {
    dungeon.validate()?;
    let options = &dungeon.options;
    require(dungeon.floors.len() == usize::from(options.floors), "the floors asked for")?;
    let led =
        dungeon.rooms().flat_map(|room| room.monsters.iter().filter(|monster| monster.leader).map(|_| room.number));
    require(led.eq([dungeon.goal]), "one leader, in the goal")?;
    require(dungeon.wandering.iter().all(|entry| !entry.creatures.is_empty()), "wanderers on every face of the die")?;
    for floor in &dungeon.floors {
        require(floor.rooms.len() == usize::from(options.rooms), "the rooms asked for")?;
        let must_loop = matches!(options.layout, Layout::Halls | Layout::Caves) && floor.rooms.len() >= 8;
        require(!must_loop || floor.passages.len() >= floor.rooms.len(), "a loop")?;
        check_reach(dungeon, floor)?;

        for room in &floor.rooms {
            check_room(dungeon, floor, room)
                .map_err(|rule| format!("room {} ({}): {rule}", room.number, room.function))?;
        }
    }
    Ok(())
}

/// What a restock may change, but the generator promises.
pub fn check_functions(dungeon: &Dungeon) -> Check {
    let theme = CONTENT.theme(&dungeon.options);
    let has = |id: &String| dungeon.rooms().any(|room| room.function == *id);
    require(theme.required.iter().take(dungeon.room_count()).all(has), "every required function")?;
    require(dungeon.room(dungeon.goal).is_some_and(|goal| goal.function == theme.required[0]), "the goal's function")?;
    for room in dungeon.rooms() {
        let mut signature = theme
            .function(&room.function)
            .into_iter()
            .flat_map(|function| &function.furniture)
            .filter(|rule| rule.signature);
        let is_placed = signature.all(|rule| room.furniture.iter().any(|piece| piece.kind == rule.piece));
        require(is_placed, &format!("the signature furniture of room {} ({})", room.number, room.function))?;
    }
    Ok(())
}

fn open_squares(floor: &Floor) -> Vec<Square> {
    floor
        .rooms
        .iter()
        .flat_map(|room| &room.squares)
        .chain(floor.passages.iter().flat_map(|passage| &passage.squares))
        .copied()
        .collect()
}

fn check_reach(dungeon: &Dungeon, floor: &Floor) -> Check {
    let squares = open_squares(floor);
    let mut walkable = Grid::of(&squares);
    let solid = floor
        .rooms
        .iter()
        .flat_map(|room| &room.furniture)
        .filter(|piece| piece.blocks)
        .flat_map(|piece| piece.rect().squares());
    let blocked = solid.inspect(|&at| walkable.set(at, false)).count();
    require(
        walkable.drain_from([floor.entrance]).len() + blocked == squares.len(),
        "every free square can be walked to",
    )?;

    let explore = |finds_secrets: bool| {
        let mut reached = BTreeSet::from([floor.rooms[0].number]);
        for _ in &floor.rooms {
            let opens = |at: &Square| {
                floor.door_at(*at).is_none_or(|door| {
                    door.key_room.is_none_or(|room| reached.contains(&room))
                        && (finds_secrets || door.kind != DoorKind::Secret)
                })
            };
            let frontier =
                floor.passages.iter().filter(|way| reached.contains(&way.rooms[0]) != reached.contains(&way.rooms[1]));
            let next: Vec<RoomNumber> =
                frontier.filter(|way| way.squares.iter().all(opens)).flat_map(|way| way.rooms.clone()).collect();
            reached.extend(next);
        }
        reached
    };
    require(explore(true).len() == floor.rooms.len(), "every room can be reached, keys before locks")?;
    let end = floor.exit_room().unwrap_or(dungeon.goal);
    require(explore(false).contains(&end), "the way on needs no secret door")?;
    for door in floor.doors.iter().filter(|door| door.kind == DoorKind::Locked) {
        let holder = door.key_room.and_then(|room| dungeon.room(room));
        require(
            holder.is_some_and(|room| room.treasure.iter().any(|key| key.item == door.opens_with)),
            "a lock's key is where it says",
        )?;
    }
    Ok(())
}

fn check_room(dungeon: &Dungeon, floor: &Floor, room: &Room) -> Check {
    require(room.description.len() >= 40 && !room.furniture.is_empty(), "words and furniture")?;
    let texts = [&room.description, &room.activity].into_iter().chain(room.oddity.iter().map(|oddity| &oddity.text));
    let mut texts = texts
        .chain(room.treasure.iter().map(|treasure| &treasure.place))
        .chain(room.traps.iter().map(|trap| &trap.effect));
    require(texts.all(|text| !text.contains(['{', '}']) && !text.contains("  ")), "every placeholder is filled")?;
    require(room.refers_to.iter().all(|&reference| dungeon.bears_out(reference)), "what it says of other rooms is so")?;

    let mut taken = Grid::<bool>::new(room.bounds());
    let mut take = |rect: Rect| {
        let is_free = rect.squares().all(|at| room.squares.binary_search(&at).is_ok() && !taken.get(at));
        rect.squares().for_each(|at| taken.set(at, true));
        is_free
    };
    require(floor.stairs_in(room).all(|stairs| take(stairs.rect())), "stairs are in the room")?;
    for piece in &room.furniture {
        let around = || piece.rect().squares().flat_map(Square::neighbours);
        require(piece.flat || take(piece.rect()), "no piece stands on another")?;
        require(
            piece.size == CONTENT.pieces[&piece.kind].size.facing(piece.facing) || piece.flat,
            "a piece has its own size",
        )?;
        require(!piece.blocks || around().all(|at| floor.door_at(at).is_none()), "no piece blocks a door")?;
        let touches_wall = around().any(|at| !floor.is_open(at));
        require(
            piece.placement == Placement::Beside || touches_wall == (piece.placement == Placement::Side),
            "middle and side are true",
        )?;
    }
    require(
        room.traps.iter().all(|trap| trap.mount != Mount::Floor || take(Rect::of(trap.at))),
        "floor traps are on free floor",
    )?;
    require(
        room.traps.iter().all(|trap| trap.mount != Mount::Wall || !floor.is_open(trap.at)),
        "wall traps are in walls",
    )?;
    for monster in &room.monsters {
        let space = CONTENT.space_of(dungeon, monster);
        require(
            take(space) || monster.leader && space.squares().all(|at| room.squares.contains(&at)),
            "every creature has space",
        )?;
    }

    let xp = CONTENT.xp_of(dungeon, &room.monsters);
    let options = &dungeon.options;
    let hardest = if room.number == dungeon.goal { options.difficulty.harder() } else { options.difficulty };
    require(
        room.encounter.map_or(xp == 0, |grade| grade <= hardest && (1..=options.party().budget(grade)).contains(&xp)),
        "the fight is within its budget",
    )
}
