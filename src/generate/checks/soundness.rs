//! The rules that every generated dungeon obeys, checked from its finished data alone.

use std::collections::BTreeSet;

use crate::model::dungeon::{
    Door, DoorKind, Dungeon, Floor, Mount, Placement, Room, RoomNumber, Tile,
};
use crate::testing::CONTENT;
use crate::util::geometry::{Grid, Rect, Square};

type Verdict = Result<(), String>;

fn require(holds: bool, rule: &str) -> Verdict {
    if holds { Ok(()) } else { Err(rule.to_owned()) }
}

pub fn check(dungeon: &Dungeon) -> Verdict {
    dungeon.validate()?;
    let options = &dungeon.options;
    require(
        dungeon.floors.len() == usize::from(options.floors),
        "the floors asked for",
    )?;
    let led = dungeon.rooms().flat_map(|room| {
        room.monsters
            .iter()
            .filter(|monster| monster.leader)
            .map(|_| room.number)
    });
    require(led.eq([dungeon.goal]), "one leader, in the goal")?;
    require(
        dungeon
            .wandering
            .iter()
            .all(|entry| !entry.creatures.is_empty()),
        "wanderers on every face of the die",
    )?;
    require(
        dungeon
            .floors
            .windows(2)
            .all(|pair| pair[0].exit == Some(pair[1].entrance)),
        "stairs line up",
    )?;
    for floor in &dungeon.floors {
        require(
            floor.rooms.len() == usize::from(options.rooms),
            "the rooms asked for",
        )?;
        let is_slotted = options.layout.traits().is_slotted;
        let links: usize = floor
            .passages
            .iter()
            .map(|passage| passage.rooms.len() - 1)
            .sum();
        require(
            !is_slotted || links == floor.passages.len(),
            "no junction on a board",
        )?;
        require(
            is_slotted || floor.rooms.len() < 8 || links >= floor.rooms.len(),
            "a loop",
        )?;
        check_reach(dungeon, floor)?;

        for room in &floor.rooms {
            check_room(dungeon, floor, room)
                .map_err(|rule| format!("room {} ({}): {rule}", room.number, room.function))?;
        }
    }
    Ok(())
}

/// What the generator promises of a story, at any size.
pub fn check_story(dungeon: &Dungeon) -> Verdict {
    let story = dungeon.story();
    let (name, room, _) = story.prize().ok_or("an objective")?;
    require(
        dungeon.hook.to_lowercase().contains(&name.to_lowercase()),
        "the hook names the objective",
    )?;
    require(
        story.people.len() >= 3 && story.clock.len() >= 3 && story.endings.len() >= 2,
        "people, a clock and endings",
    )?;
    let is_manned = |&room: &RoomNumber| {
        dungeon
            .room(room)
            .is_some_and(|room| !room.monsters.is_empty())
    };
    require(
        story.sides.len() == 2 && story.sides.iter().all(|side| !side.rooms.is_empty()),
        "two sides",
    )?;
    require(
        story.sides[0].rooms.iter().any(is_manned),
        "the leader's side is manned",
    )?;
    require(
        story.weakness().is_some_and(|fact| !fact.rule.is_empty()) && story.facts.len() >= 2,
        "a weakness, among facts",
    )?;
    let in_reach: BTreeSet<RoomNumber> = dungeon
        .floors
        .iter()
        .flat_map(|floor| explore(floor, false))
        .collect();
    let rooms = story
        .people
        .iter()
        .map(|who| who.room)
        .chain(story.things.iter().map(|thing| thing.room));
    require(
        rooms
            .chain(story.clues.iter().map(|clue| clue.room))
            .chain([room])
            .all(|room| in_reach.contains(&room)),
        "the story needs no secret door",
    )?;
    for fact in &story.facts {
        let rooms: BTreeSet<RoomNumber> = story
            .clues
            .iter()
            .filter(|clue| clue.fact == fact.id)
            .map(|clue| clue.room)
            .collect();
        require(
            rooms.len() >= if dungeon.room_count() >= 6 { 3 } else { 2 },
            "a fact's clues are spread",
        )?;
    }
    for who in &story.people {
        let stands = dungeon.room(who.room).is_some_and(|room| {
            room.monsters
                .iter()
                .any(|monster| monster.person.as_ref() == Some(&who.id))
        });
        require(stands != who.at.is_some(), "a person has one square")?;
    }
    let told = serde_json::json!([story, dungeon.hook, dungeon.wandering]).to_string();
    require(
        !told
            .split('{')
            .any(|rest| rest.starts_with(char::is_alphanumeric)),
        "the story's placeholders are filled",
    )
}

/// What a restock may change, but the generator promises.
pub fn check_functions(dungeon: &Dungeon) -> Verdict {
    let theme = CONTENT.theme(&dungeon.options);
    let has = |id: &String| dungeon.rooms().any(|room| room.function == *id);
    let kept_for_entrance = usize::from(
        !theme
            .required
            .contains(&dungeon.floors[0].rooms[0].function),
    );
    require(
        theme
            .required
            .iter()
            .take(dungeon.room_count() - kept_for_entrance)
            .all(has),
        "every required function",
    )?;
    require(
        dungeon
            .room(dungeon.goal)
            .is_some_and(|goal| goal.function == theme.required[0]),
        "the goal's function",
    )?;
    for room in dungeon.rooms() {
        let mut signature = theme
            .function(&room.function)
            .into_iter()
            .flat_map(|function| &function.furniture)
            .filter(|rule| rule.signature);
        let floor = &dungeon.floors[dungeon
            .locate(room.number)
            .expect("it is one of its rooms")
            .0];
        let is_supplied = |kind: &String| {
            CONTENT.pieces[kind].walled && floor.doors_on(&room.squares).next().is_some()
                || floor
                    .terrain_in(&room.squares)
                    .any(|terrain| CONTENT.terrain[&terrain.kind].piece.as_ref() == Some(kind))
        };
        let is_placed = signature.all(|rule| {
            room.furniture.iter().any(|piece| piece.kind == rule.piece) || is_supplied(&rule.piece)
        });
        require(
            is_placed,
            &format!(
                "the signature furniture of room {} ({})",
                room.number, room.function
            ),
        )?;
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

/// The rooms that a party gets to, picking up keys as it goes.
fn explore(floor: &Floor, finds_secrets: bool) -> BTreeSet<RoomNumber> {
    let mut walkable = Grid::of(&open_squares(floor));
    walkable.set_all(
        floor.terrain.iter().flat_map(|terrain| terrain.blocked()),
        false,
    );
    let mut reached = BTreeSet::new();
    for _ in 0..=floor
        .doors
        .iter()
        .filter(|door| door.key_room.is_some())
        .count()
    {
        let is_shut = |door: &&Door| {
            door.key_room.is_some_and(|room| !reached.contains(&room))
                || door.kind == DoorKind::Secret && !finds_secrets
        };
        let mut open = walkable.clone();
        open.set_all(
            floor.doors.iter().filter(is_shut).map(|door| door.at),
            false,
        );
        let walked = Grid::of(&open.drain_from([floor.entrance]));
        reached = floor
            .rooms
            .iter()
            .filter(|room| room.squares.iter().any(|&at| walked.get(at)))
            .map(|room| room.number)
            .collect();
    }
    reached
}

fn check_reach(dungeon: &Dungeon, floor: &Floor) -> Verdict {
    let squares = open_squares(floor);
    let mut walkable = Grid::of(&squares);
    let solid = floor
        .rooms
        .iter()
        .flat_map(|room| &room.furniture)
        .filter(|piece| piece.blocks);
    let solid = solid
        .flat_map(|piece| piece.rect().squares())
        .chain(floor.terrain.iter().flat_map(|terrain| terrain.blocked()));
    let blocked = solid.inspect(|&at| walkable.set(at, false)).count();
    require(
        walkable.drain_from([floor.entrance]).len() + blocked == squares.len(),
        "every free square can be walked to",
    )?;
    for door in &floor.doors {
        let [north, east, south, west] = door
            .at
            .neighbours()
            .map(|next| floor.tile(next) == Tile::Floor);
        require(
            north == south && east == west && north != east,
            "a door is set in a wall",
        )?;
    }

    require(
        explore(floor, true).len() == floor.rooms.len(),
        "every room can be reached, keys before locks",
    )?;
    let end = floor.exit_room().unwrap_or(dungeon.goal);
    require(
        explore(floor, false).contains(&end),
        "the way on needs no secret door",
    )?;
    for door in floor
        .doors
        .iter()
        .filter(|door| door.kind == DoorKind::Locked)
    {
        let holder = door.key_room.and_then(|room| dungeon.room(room));
        require(
            holder.is_some_and(|room| room.treasure.iter().any(|key| key.item == door.opens_with)),
            "a lock's key is where it says",
        )?;
    }
    Ok(())
}

fn check_room(dungeon: &Dungeon, floor: &Floor, room: &Room) -> Verdict {
    require(
        room.description.len() >= 40 && !room.furniture.is_empty(),
        "words and furniture",
    )?;
    let texts = [&room.description, &room.activity]
        .into_iter()
        .chain(room.oddity.iter().map(|oddity| &oddity.text));
    let mut texts = texts
        .chain(room.treasure.iter().map(|treasure| &treasure.place))
        .chain(room.furniture.iter().map(|piece| &piece.use_in_play))
        .chain(room.traps.iter().map(|trap| &trap.effect));
    require(
        texts.all(|text| !text.contains(['{', '}']) && !text.contains("  ")),
        "every placeholder is filled",
    )?;
    require(
        room.refers_to
            .iter()
            .all(|&reference| dungeon.bears_out(reference)),
        "what it says of other rooms is so",
    )?;

    let mut taken = Grid::<bool>::new(room.bounds());
    let mut take = |rect: Rect| {
        let is_free = rect
            .squares()
            .all(|at| room.squares.binary_search(&at).is_ok() && !taken.get(at));
        rect.squares().for_each(|at| taken.set(at, true));
        is_free
    };
    require(
        floor.stairs_in(room).all(|stairs| take(stairs.rect())),
        "stairs are in the room",
    )?;
    for piece in &room.furniture {
        let around = || piece.rect().squares().flat_map(Square::neighbours);
        require(
            piece.flat || take(piece.rect()),
            "no piece stands on another",
        )?;
        require(
            piece.size == CONTENT.pieces[&piece.kind].size.facing(piece.facing) || piece.flat,
            "a piece has its own size",
        )?;
        require(
            !piece.blocks || around().all(|at| floor.door_at(at).is_none()),
            "no piece blocks a door",
        )?;
        let touches_wall = around().any(|at| !floor.is_open(at));
        require(
            piece.placement == Placement::Beside
                || touches_wall == (piece.placement == Placement::Side),
            "middle and side are true",
        )?;
    }
    require(
        room.traps
            .iter()
            .all(|trap| trap.mount != Mount::Floor || take(Rect::of(trap.at))),
        "floor traps are on free floor",
    )?;
    require(
        room.traps
            .iter()
            .all(|trap| trap.mount != Mount::Wall || !floor.is_open(trap.at)),
        "wall traps are in walls",
    )?;
    for monster in &room.monsters {
        let space = CONTENT.space_of(dungeon, monster);
        require(
            take(space) || monster.leader && space.squares().all(|at| room.squares.contains(&at)),
            "every creature has space",
        )?;
    }

    for at in dungeon
        .story()
        .people_in(room.number)
        .filter_map(|who| who.at)
    {
        require(take(Rect::of(at)), "every person has space")?;
    }

    let xp = CONTENT.xp_of(dungeon, &room.monsters);
    let options = &dungeon.options;
    let hardest = if room.number == dungeon.goal {
        options.difficulty.harder()
    } else {
        options.difficulty
    };
    require(
        room.encounter.map_or(xp == 0, |grade| {
            grade <= hardest && options.party().grade_of(xp) == Some(grade)
        }),
        "the fight is within its budget, and truly graded",
    )
}
