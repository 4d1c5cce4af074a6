//! What an imported dungeon must satisfy: bounded sizes, and parts that agree with each other.

use std::collections::BTreeSet;

use super::{
    DoorKind, Dungeon, FLOORS, Floor, MAX_DESCRIPTION, MAX_NAME, MAX_NOTES, MAX_SEED, Passage,
    ROOMS, Room, RoomNumber, StatBlock, Tile, Trap,
};
use crate::model::rules::{LARGEST_SPACE, PARTY_LEVELS, PARTY_SIZES};
use crate::util::geometry::{Grid, Point, Rect, Square, outline, size, square};
use crate::util::text;

/// The furnisher keeps a row of a room, with a margin, in 64 bits.
pub const MAX_ROOM_SIDE: i32 = 60;
const MAX_MAP_SIDE: usize = 800;
const MAX_PASSAGES: usize = 600;
const MAX_PASSAGE_SQUARES: usize = 600;
const MAX_EXITS: usize = 20;
const MAX_OUTLINE_POINTS: usize = 1000;
const MAX_FURNITURE: usize = 300;
const MAX_PIECE_AREA: i32 = 64;
/// For monsters, traps, treasure and the other short lists.
const MAX_LIST: usize = 50;
const MAX_STAT_BLOCKS: usize = 1400;
const MAX_XP: u32 = 1_000_000;
/// For wanderers, the clock and endings.
const MAX_ENTRIES: usize = 20;
const MAX_STAIRS: usize = 8;
const MAX_TERRAIN: usize = 100;
const MAX_TERRAIN_SQUARES: usize = 5000;
/// In characters.
const MAX_PHRASE: usize = 200;
pub const MAX_SENTENCE: usize = 300;
const MAX_ACTIVITY: usize = 400;
pub const MAX_HOOK: usize = 800;

/// In the grid of which room each square is in, the two numbers that no room has.
const ROCK: RoomNumber = 0;
const PASSAGE: RoomNumber = RoomNumber::MAX;

type Validation = Result<(), String>;

macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($message)+));
        }
    };
}

fn short(limit: usize, what: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Validation {
    require!(
        texts
            .into_iter()
            .all(|one| text::length(one.as_ref()) <= limit),
        "{what} is longer than {limit} characters"
    );
    Ok(())
}

fn few(limit: usize, what: &str, count: usize) -> Validation {
    require!(count <= limit, "there are more than {limit} {what}");
    Ok(())
}

fn is_one_piece(squares: &[Square]) -> bool {
    !squares.is_empty() && Grid::of(squares).drain_from([squares[0]]).len() == squares.len()
}

impl Dungeon {
    pub fn validate(&self) -> Validation {
        self.validate_words()?;
        require!(
            PARTY_LEVELS.contains(&self.options.party_level),
            "the party's level is not 1 to 20"
        );
        require!(
            PARTY_SIZES.contains(&self.options.party_size),
            "the party's size is not 1 to 8"
        );
        require!(
            (1..=usize::from(*FLOORS.end())).contains(&self.floors.len()),
            "it does not have 1 to 5 floors"
        );
        for (expected, room) in (1..).zip(self.rooms()) {
            let number = usize::from(room.number);
            require!(
                number == expected,
                "room numbers must count up from 1, but room {expected} is numbered {number}"
            );
        }
        require!(
            self.room(self.goal).is_some(),
            "the goal is room {}, which does not exist",
            self.goal
        );
        self.validate_story()
            .map_err(|cause| format!("in the story, {cause}"))?;
        for (index, floor) in self.floors.iter().enumerate() {
            let is_last = index + 1 == self.floors.len();
            require!(
                floor.exit.is_none() == is_last,
                "every floor but the last, and no other, needs an exit"
            );
            self.validate_floor(floor)
                .map_err(|cause| format!("on floor {}, {cause}", index + 1))?;
        }
        Ok(())
    }

    fn validate_words(&self) -> Validation {
        require!(
            !text::tidy_line(&self.name).is_empty(),
            "the dungeon has no name"
        );
        short(
            MAX_NAME,
            "the name",
            [self.name.as_str(), &self.options.faction],
        )?;
        let wishes = &self.options.wishes;
        few(MAX_LIST, "things to leave out", wishes.without.len())?;
        let wished = [&wishes.leader, &wishes.monster, &wishes.objective]
            .into_iter()
            .flatten();
        short(MAX_NAME, "a wish", wished.chain(&wishes.without))?;
        short(MAX_SEED, "the seed", [&self.seed])?;
        short(MAX_PHRASE, "the tagline", [&self.tagline])?;
        short(MAX_HOOK, "the hook", [&self.hook])?;
        if let Some(they) = &self.inhabitants {
            short(
                MAX_NAME,
                "a name of the inhabitants",
                [they.faction.as_str(), &they.band, &they.leader, &they.title],
            )?;
            short(
                MAX_SENTENCE,
                "the leader's want or weakness",
                [&they.want, &they.weakness],
            )?;
        }
        few(MAX_ENTRIES, "wandering monsters", self.wandering.len())?;
        for entry in &self.wandering {
            few(
                MAX_LIST,
                "creatures wandering together",
                entry.creatures.len(),
            )?;
            short(MAX_SENTENCE, "what wanderers are doing", [&entry.doing])?;
        }
        short(MAX_NAME, "a creature's name", self.creature_names())?;
        few(MAX_STAT_BLOCKS, "stat blocks", self.stat_blocks.len())?;
        for (name, block) in &self.stat_blocks {
            short(MAX_NAME, "a stat block's name", [name])?;
            block
                .validate()
                .map_err(|cause| format!("in the stat block of {name}, {cause}"))?;
        }
        Ok(())
    }

    fn validate_story(&self) -> Validation {
        let story = self.story();
        let lengths = [
            story.people.len(),
            story.things.len(),
            story.facts.len(),
            story.clues.len(),
            story.sides.len(),
        ];
        few(
            MAX_LIST,
            "people, things, facts, clues or sides",
            lengths.into_iter().max().unwrap_or(0),
        )?;
        few(
            MAX_ENTRIES,
            "steps of the clock or endings",
            story.clock.len().max(story.endings.len()),
        )?;
        let people = story.people.iter().flat_map(|who| {
            [
                &who.role,
                &who.doing,
                &who.wants,
                &who.offers,
                &who.alarm,
                &who.yields,
            ]
        });
        let facts = story.facts.iter().flat_map(|fact| [&fact.text, &fact.rule]);
        let found = story
            .things
            .iter()
            .map(|thing| &thing.text)
            .chain(story.clues.iter().map(|clue| &clue.text));
        let told = [&story.history, &story.truth, &story.peace]
            .into_iter()
            .chain(&story.clock)
            .chain(&story.endings);
        short(
            MAX_HOOK,
            "a text",
            people.chain(facts).chain(found).chain(told),
        )?;
        let names = story
            .people
            .iter()
            .flat_map(|who| [who.id.as_str(), &who.name, &who.short_name]);
        let names = names
            .chain(story.things.iter().map(|thing| thing.name.as_str()))
            .chain(story.sides.iter().map(|side| side.name.as_str()));
        short(MAX_NAME, "a name", names.chain([story.plot.as_str()]))?;
        let people = story
            .people
            .iter()
            .map(|who| (who.room, who.at, &who.glimpse));
        let things = story
            .things
            .iter()
            .map(|thing| (thing.room, thing.at, &thing.glimpse));
        for (number, at, glimpse) in people.chain(things).chain(
            story
                .clues
                .iter()
                .map(|clue| (clue.room, None, &clue.glimpse)),
        ) {
            let room = self
                .room(number)
                .ok_or_else(|| format!("something is in room {number}, which does not exist"))?;
            require!(
                at.is_none_or(|at| room.squares.contains(&at)),
                "something stands outside room {number}"
            );
            short(
                MAX_SENTENCE,
                "what is seen of something",
                [&glimpse.sight, &glimpse.noun, &glimpse.sign],
            )?;
        }
        few(
            self.room_count(),
            "rooms held by the sides",
            story.sides.iter().map(|side| side.rooms.len()).sum(),
        )
    }

    fn validate_floor(&self, floor: &Floor) -> Validation {
        let (width, height) = (
            floor.tiles.first().map_or(0, String::len),
            floor.tiles.len(),
        );
        few(
            MAX_MAP_SIDE,
            "squares along a side of the map",
            width.max(height),
        )?;
        let is_row =
            |row: &String| row.len() == width && row.bytes().all(|tile| b"#.+".contains(&tile));
        require!(
            floor.tiles.iter().all(is_row),
            "the tiles are not equal rows of #, . and +"
        );
        require!(!floor.rooms.is_empty(), "there are no rooms");
        few((*ROOMS.end()).into(), "rooms", floor.rooms.len())?;
        few(MAX_PASSAGES, "passages", floor.passages.len())?;

        let map = Rect::new(square(0, 0), size(width as i32, height as i32));
        let owners = owners(floor, map)?;
        self.validate_doors(floor, map)?;
        validate_terrain(floor, map)?;

        few(MAX_STAIRS, "stairs", floor.stairs.len())?;
        let is_in_room = |at: Square| !matches!(owners.get(at), ROCK | PASSAGE);
        require!(
            [floor.entrance]
                .into_iter()
                .chain(floor.exit)
                .all(is_in_room),
            "the entrance or the exit is in no room"
        );
        for stairs in floor.stairs.iter().map(|stairs| stairs.rect()) {
            require!(
                is_piece_sized(stairs) && stairs.squares().all(is_in_room),
                "stairs are too large or in no room"
            );
        }
        for passage in &floor.passages {
            validate_passage(passage, &owners)
                .map_err(|cause| format!("in passage {}, {cause}", passage.id))?;
        }
        for room in &floor.rooms {
            few(
                MAX_EXITS,
                "ways out of a room",
                floor.passages_of(room.number).count(),
            )?;
            self::room(room).map_err(|cause| format!("in room {}, {cause}", room.number))?;
        }
        Ok(())
    }

    fn validate_doors(&self, floor: &Floor, map: Rect) -> Validation {
        let doorways: Vec<Square> = map
            .squares()
            .filter(|&at| floor.tile(at) == Tile::Doorway)
            .collect();
        few(2 * MAX_PASSAGES, "doors", doorways.len())?;
        let mut doors: Vec<Square> = floor.doors.iter().map(|door| door.at).collect();
        doors.sort();
        require!(doors == doorways, "the doors and the + tiles differ");
        for door in &floor.doors {
            let is_lost = door.kind == DoorKind::Locked
                && door.key_room.is_some_and(|room| self.room(room).is_none());
            require!(
                !is_lost,
                "the key to the door at {} is in a room that does not exist",
                door.at
            );
            short(MAX_PHRASE, "what opens a door", [&door.opens_with])?;
        }
        Ok(())
    }
}

impl StatBlock {
    pub fn validate(&self) -> Validation {
        short(
            MAX_NAME,
            "the plural, speed or CR",
            [&self.plural, &self.speed, &self.cr],
        )?;
        let defences = [
            &self.vulnerable,
            &self.resistant,
            &self.immune,
            &self.hit_dice,
        ];
        let others = [
            &self.kind,
            &self.skills,
            &self.senses,
            &self.languages,
            &self.gear,
            &self.legendary_uses,
        ];
        short(MAX_SENTENCE, "a line", defences.into_iter().chain(others))?;
        few(MAX_LIST, "traits and actions", self.rules().count())?;
        short(MAX_DESCRIPTION, "a trait or an action", self.rules())?;
        require!(
            self.space <= LARGEST_SPACE && self.xp <= MAX_XP,
            "it is larger or stronger than any in the SRD"
        );
        Ok(())
    }
}

/// Which room each square is in, given that every open square is in just one room or passage.
fn owners(floor: &Floor, map: Rect) -> Result<Grid<RoomNumber>, String> {
    let mut owners = Grid::<RoomNumber>::new(map);
    let rooms = floor
        .rooms
        .iter()
        .map(|room| (room.number, format!("room {}", room.number), &room.squares));
    let passages = floor
        .passages
        .iter()
        .map(|way| (PASSAGE, format!("passage {}", way.id), &way.squares));
    for (owner, name, squares) in rooms.chain(passages) {
        for &at in squares {
            require!(
                map.grown(-1).contains(at),
                "{name} is off the map or on its edge at {at}"
            );
            require!(floor.is_open(at), "{name} is in the rock at {at}");
            require!(
                owners.get(at) == ROCK,
                "{name} overlaps a room or a passage at {at}"
            );
            owners.set(at, owner);
        }
        require!(is_one_piece(squares), "{name} is not one piece of floor");
    }
    if let Some(at) = map
        .squares()
        .find(|&at| floor.is_open(at) && owners.get(at) == ROCK)
    {
        return Err(format!("the open square {at} is in no room or passage"));
    }
    Ok(owners)
}

fn validate_terrain(floor: &Floor, map: Rect) -> Validation {
    few(MAX_TERRAIN, "stretches of terrain", floor.terrain.len())?;
    let squares = floor
        .terrain
        .iter()
        .map(|terrain| terrain.squares.len() + terrain.crossings.len() + terrain.buried.len());
    few(MAX_TERRAIN_SQUARES, "squares of terrain", squares.sum())?;
    for terrain in &floor.terrain {
        short(MAX_NAME, "the name of some terrain", [&terrain.name])?;
        short(MAX_SENTENCE, "the rule of some terrain", [&terrain.rule])?;
        require!(
            terrain.squares.iter().all(|&at| floor.is_open(at)),
            "some terrain is in the rock"
        );
        require!(
            terrain.buried.iter().all(|&at| map.contains(at)),
            "some terrain is off the map"
        );
        require!(
            terrain
                .crossings
                .iter()
                .all(|at| terrain.squares.contains(at)),
            "a crossing is not on its terrain"
        );
    }
    Ok(())
}

fn is_piece_sized(rect: Rect) -> bool {
    rect.w > 0 && rect.h > 0 && rect.size().area() <= MAX_PIECE_AREA
}

/// All that can be checked of a room by itself.
pub(super) fn room(room: &Room) -> Validation {
    let bounds = room.bounds();
    few(
        MAX_ROOM_SIDE as usize,
        "squares along a side",
        bounds.w.max(bounds.h) as usize,
    )?;
    require!(!text::tidy_line(&room.name).is_empty(), "the name is empty");
    short(
        MAX_NAME,
        "the name or the function",
        [
            room.name.as_str(),
            &room.function,
            &room.district,
            &room.sign,
        ],
    )?;
    short(MAX_DESCRIPTION, "the description", [&room.description])?;
    short(MAX_NOTES, "the note", [&room.notes])?;
    short(MAX_ACTIVITY, "the monsters' activity", [&room.activity])?;

    few(
        MAX_OUTLINE_POINTS,
        "points in the outline",
        room.outline.len(),
    )?;
    let near = bounds.grown(2);
    let is_near = |&point: &Point| near.contains(Square::holding(point));
    require!(
        room.outline.len() >= 3 && room.outline.iter().all(is_near),
        "the outline does not follow the squares"
    );
    // A scribble would take the renderer far longer than a wall.
    let length: f32 = outline::sides(&room.outline)
        .map(|[from, to]| from.distance(to))
        .sum();
    let edges: usize = outline::boundaries(&room.squares)
        .iter()
        .map(Vec::len)
        .sum();
    require!(
        length <= 2.0 * edges as f32,
        "the outline is far longer than the walls"
    );

    let inside = Grid::of(&room.squares);
    let is_inside = |at: Square| inside.get(at);
    require!(
        room.water.len() <= room.squares.len() && room.water.iter().all(|&at| is_inside(at)),
        "water lies outside it"
    );
    few(MAX_FURNITURE, "pieces of furniture", room.furniture.len())?;
    for piece in &room.furniture {
        short(
            MAX_NAME,
            "the name of a piece of furniture",
            [&piece.kind, &piece.name, &piece.plural],
        )?;
        short(
            MAX_SENTENCE,
            "the use of a piece of furniture",
            [&piece.use_in_play],
        )?;
        require!(
            is_piece_sized(piece.rect()),
            "the {} does not cover 1 to {MAX_PIECE_AREA} squares",
            piece.kind
        );
        require!(
            piece.rect().squares().all(is_inside),
            "the {} stands outside it",
            piece.kind
        );
    }
    let covered: i32 = room.furniture.iter().map(|piece| piece.size.area()).sum();
    require!(
        covered as usize <= 3 * room.squares.len(),
        "the furniture is piled more than three deep"
    );
    few(MAX_LIST, "monsters", room.monsters.len())?;
    require!(
        room.monsters.iter().all(|monster| is_inside(monster.at)),
        "a monster stands outside it"
    );
    few(MAX_LIST, "treasures", room.treasure.len())?;
    short(
        MAX_SENTENCE,
        "a treasure",
        room.treasure
            .iter()
            .flat_map(|treasure| [treasure.item.as_str(), &treasure.place]),
    )?;
    short(
        MAX_DESCRIPTION,
        "a handout",
        room.treasure.iter().map(|treasure| &treasure.reads),
    )?;
    few(MAX_LIST, "references to other rooms", room.refers_to.len())?;
    if let Some(oddity) = &room.oddity {
        short(MAX_NAME, "the oddity's name", [&oddity.name])?;
        short(
            MAX_DESCRIPTION,
            "the oddity's text",
            [
                oddity.text.as_str(),
                &oddity.glimpse.sight,
                &oddity.glimpse.noun,
            ],
        )?;
        require!(
            oddity.at.is_none_or(is_inside),
            "the oddity lies outside it"
        );
    }
    validate_traps(&room.traps, &room.squares)
}

fn validate_passage(passage: &Passage, owners: &Grid<RoomNumber>) -> Validation {
    few(MAX_PASSAGE_SQUARES, "squares", passage.squares.len())?;
    let beside = passage
        .squares
        .iter()
        .flat_map(|at| at.neighbours())
        .map(|at| owners.get(at));
    let touched: BTreeSet<RoomNumber> = beside
        .filter(|&owner| !matches!(owner, ROCK | PASSAGE))
        .collect();
    let mut named = passage.rooms.clone();
    named.sort_unstable();
    require!(
        touched.len() >= 2 && touched.iter().eq(&named),
        "the rooms named are not the ones that it joins"
    );
    validate_traps(&passage.traps, &passage.squares)
}

fn validate_traps(traps: &[Trap], squares: &[Square]) -> Validation {
    few(MAX_LIST, "traps", traps.len())?;
    for trap in traps {
        short(MAX_NAME, "a trap's name", [&trap.name])?;
        short(
            MAX_SENTENCE,
            "a trap's text",
            [
                &trap.tell,
                &trap.trigger,
                &trap.find,
                &trap.defeat,
                &trap.effect,
            ],
        )?;
        require!(
            squares.iter().any(|at| at.distance(trap.at) <= 1),
            "a trap lies outside it at {}",
            trap.at
        );
    }
    Ok(())
}
