//! Decides what an audience sees. All that players know passes through here.

use std::borrow::Cow;

use itertools::Itertools;

use super::{
    CreatureView, DoorView, ExitView, FloorView, PassageView, Progress, RoomView, Token, TrapView,
    View, handouts,
};
use crate::content::Content;
use crate::model::dungeon::{
    Door, DoorKind, Dungeon, Floor, Monster, Mount, Mouth, Passage, Room, RoomNumber, Terrain,
    Tile, Trap, letters,
};
use crate::model::run::{Run, Secret};
use crate::util::geometry::{Direction, Grid, Rect, Square, Walk, pieces_of};
use crate::util::text;

#[derive(Clone, Copy)]
pub enum ViewMode<'a> {
    /// The dungeon as it was made.
    Gm,
    /// The GM's, as a party has left it.
    Running(&'a Run),
    /// Those who have played this run.
    Players(&'a Run),
}

impl<'a> ViewMode<'a> {
    fn run(self) -> Option<&'a Run> {
        match self {
            Self::Gm => None,
            Self::Running(run) | Self::Players(run) => Some(run),
        }
    }

    fn see(self, secret: Secret) -> bool {
        match self {
            Self::Gm | Self::Running(_) => true,
            Self::Players(run) => run.shows(secret),
        }
    }

    fn are_gm(self) -> bool {
        !matches!(self, Self::Players(_))
    }
}

impl View {
    pub fn new(content: &Content, dungeon: &Dungeon, mode: ViewMode) -> Self {
        let mut floors = Vec::new();
        let standing = mode
            .run()
            .map_or(Cow::Borrowed(dungeon), |run| run.standing(dungeon));
        for ((number, floor), as_made) in (1..).zip(&standing.floors).zip(&dungeon.floors) {
            let mut view = Viewer {
                content,
                dungeon: &standing,
                floor,
                mode,
            }
            .floor(number);
            for room in &mut view.rooms {
                let as_made = as_made
                    .rooms
                    .iter()
                    .find(|other| other.number == room.number)
                    .expect("play removes no room");
                room.progress = progress(as_made, mode);
                if let ViewMode::Players(run) = mode {
                    room.handouts = handouts::in_room(content, &standing, as_made, run);
                }
            }
            if !view.rooms.is_empty() {
                floors.push(view);
            }
        }
        let is_natural = dungeon.options.layout.traits().is_natural;
        Self {
            name: dungeon.name.to_string(),
            tagline: if mode.are_gm() {
                dungeon.tagline.to_string()
            } else {
                String::new()
            },
            art: content.art.clone(),
            look: content.theme(&dungeon.options).look(is_natural),
            is_natural,
            floors,
        }
    }
}

fn progress(room: &Room, mode: ViewMode) -> Option<Progress> {
    match mode {
        _ if mode.run()?.party == Some(room.number) => Some(Progress::Party),
        ViewMode::Running(run) if run.has_cleared(room) => Some(Progress::Cleared),
        ViewMode::Running(run) if run.has_seen(room.number) => Some(Progress::Explored),
        _ => None,
    }
}

/// What is known of one passage.
struct Shown<'a> {
    passage: &'a Passage,
    pieces: Vec<Vec<Square>>,
    /// Where it can be seen to open off a room that has been seen.
    entries: Vec<(RoomNumber, Mouth)>,
}

/// The way between two mouths of a junction, with the width of its corridor and the first square of each turning.
fn between(walkable: &[Square], from: &Mouth, to: &Mouth) -> Vec<Square> {
    let path = Walk::new(walkable, &from.outside).path_to(&to.outside);
    let mut squares: Vec<Square> = walkable
        .iter()
        .copied()
        .filter(|at| path.iter().any(|on| on.distance(*at) <= 1))
        .collect();
    if !path.is_empty() {
        squares.extend(&to.outside);
    }
    squares
}

/// Looks at one floor.
struct Viewer<'a> {
    content: &'a Content,
    dungeon: &'a Dungeon,
    floor: &'a Floor,
    mode: ViewMode<'a>,
}

impl Viewer<'_> {
    fn floor(&self, number: u8) -> FloorView {
        let shown: Vec<Shown> = self
            .floor
            .passages
            .iter()
            .map(|passage| self.shown_of(passage))
            .collect();
        let seen = self
            .floor
            .rooms
            .iter()
            .filter(|room| self.sees_room(room.number));
        let rooms: Vec<RoomView> = seen.map(|room| self.room(room, &shown)).collect();
        let mut passages = Vec::new();
        for Shown {
            passage, pieces, ..
        } in &shown
        {
            passages.extend(
                pieces
                    .iter()
                    .map(|squares| self.stretch(squares.clone(), &passage.traps)),
            );
        }
        // The order of the dungeon's own list would tell of passages that are not shown.
        passages.sort_by_key(|passage| passage.squares[0]);
        let mut view = FloorView {
            number,
            rooms,
            passages,
            terrain: Vec::new(),
        };
        view.terrain = self.terrain(&Vec::from_iter(view.squares()), self.mode.are_gm());
        view
    }

    fn sees_room(&self, number: RoomNumber) -> bool {
        self.mode.see(Secret::Room(number))
    }

    fn is_hidden_door(&self, at: Square) -> bool {
        let door = if self.floor.tile(at) == Tile::Doorway {
            self.floor.door_at(at)
        } else {
            None
        };
        door.is_some_and(|door| {
            door.kind == DoorKind::Secret && !self.mode.see(Secret::Door(door.id))
        })
    }

    fn is_unbroken(&self, passage: &Passage) -> bool {
        !passage.squares.iter().any(|&at| self.is_hidden_door(at))
    }

    /// As much of a passage as has been walked, or lies between rooms that have been seen.
    fn shown_of<'p>(&self, passage: &'p Passage) -> Shown<'p> {
        if !passage.rooms.iter().any(|&room| self.sees_room(room)) {
            return Shown {
                passage,
                pieces: Vec::new(),
                entries: Vec::new(),
            };
        }
        let mut entries = self.floor.ends(passage);
        entries.retain(|(_, mouth)| !self.is_hidden_door(mouth.outside[0]));
        let visible = entries.len();
        entries.retain(|&(room, _)| {
            self.sees_room(room) || self.mode.see(Secret::Arm(passage.id, room))
        });
        let reached = entries.clone();
        entries.retain(|&(room, _)| self.sees_room(room));

        let walkable: Vec<Square> = passage
            .squares
            .iter()
            .copied()
            .filter(|&at| !self.is_hidden_door(at))
            .collect();
        let is_explored = visible > 1
            && reached.len() == visible
            && (passage.is_junction() || self.is_unbroken(passage));
        let mut squares: Vec<Square> = entries
            .iter()
            .flat_map(|(_, mouth)| mouth.outside.iter().copied())
            .collect();
        if is_explored || self.mode.see(Secret::Passage(passage.id)) {
            squares = Grid::of(&walkable).drain_from(squares);
        } else if passage.is_junction() {
            for ((_, from), (_, to)) in
                itertools::iproduct!(&entries, &reached).filter(|(from, to)| from.0 != to.0)
            {
                squares.extend(between(&walkable, from, to));
            }
        }
        squares.sort();
        Shown {
            passage,
            pieces: pieces_of(&squares),
            entries,
        }
    }

    /// Some squares of a passage, open wherever the floor can be seen to go on.
    fn stretch(&self, mut squares: Vec<Square>, traps: &[Trap]) -> PassageView {
        squares.sort();
        let mut open_ends = Vec::new();
        for (&at, side) in itertools::iproduct!(&squares, Direction::ALL) {
            let next = at.step(side);
            if self.floor.is_open(next)
                && squares.binary_search(&next).is_err()
                && !self.is_hidden_door(next)
            {
                open_ends.push((at, side));
            }
        }
        PassageView {
            doors: self.doors(&squares),
            traps: self.traps(traps, &squares),
            open_ends,
            squares,
        }
    }

    /// What lies on some squares; and, if asked, its course through the rock.
    fn terrain(&self, squares: &[Square], with_buried: bool) -> Vec<Terrain> {
        let shown = Grid::of(squares);
        let on_shown = |all: &[Square]| -> Vec<Square> {
            all.iter().copied().filter(|&at| shown.get(at)).collect()
        };
        let clipped = self.floor.terrain.iter().map(|terrain| Terrain {
            squares: on_shown(&terrain.squares),
            crossings: on_shown(&terrain.crossings),
            name: terrain.name.clone(),
            rule: String::new(),
            buried: if with_buried {
                terrain.buried.clone()
            } else {
                Vec::new()
            },
            ..*terrain
        });
        clipped
            .filter(|terrain| !terrain.squares.is_empty())
            .collect()
    }

    fn doors(&self, squares: &[Square]) -> Vec<DoorView> {
        self.floor
            .doors_on(squares)
            .map(|door| self.door(door))
            .collect()
    }

    fn door(&self, door: &Door) -> DoorView {
        let kind = match door.kind {
            DoorKind::Locked if self.mode.see(Secret::Lock(door.id)) => DoorKind::Locked,
            DoorKind::Locked | DoorKind::Stuck if !self.mode.are_gm() => DoorKind::Door,
            kind => kind,
        };
        DoorView {
            at: door.at,
            kind,
            vertical: self.floor.is_crossed_vertically(door.at),
        }
    }

    /// The known traps that lie on `squares` or in their walls.
    fn traps(&self, traps: &[Trap], squares: &[Square]) -> Vec<TrapView> {
        let mut known = Vec::new();
        for trap in traps
            .iter()
            .filter(|trap| self.mode.see(Secret::Trap(trap.id)))
        {
            let reach = i32::from(trap.mount == Mount::Wall);
            if squares.iter().any(|at| at.distance(trap.at) <= reach) {
                known.push(TrapView {
                    name: trap.name.clone(),
                    mount: trap.mount,
                    at: trap.at,
                });
            }
        }
        known
    }

    fn exits(&self, room: &Room, shown: &[Shown]) -> Vec<ExitView> {
        let mut exits = Vec::new();
        for Shown {
            pieces, entries, ..
        } in shown
        {
            for (_, mouth) in entries.iter().filter(|(number, _)| *number == room.number) {
                let piece = pieces
                    .iter()
                    .find(|piece| piece.contains(&mouth.outside[0]));
                let joined = entries
                    .iter()
                    .filter(|(_, far)| piece.is_some_and(|piece| piece.contains(&far.outside[0])));
                let to = joined
                    .map(|&(to, _)| to)
                    .filter(|&to| to != room.number)
                    .dedup()
                    .collect();
                exits.push(ExitView {
                    side: mouth.side,
                    stub: self.stretch(mouth.outside.clone(), &[]),
                    to,
                });
            }
        }
        exits.sort_by_key(|exit| (exit.side, exit.stub.squares[0]));
        exits
    }

    /// Players are told neither what a creature is called nor which one leads.
    fn creatures(&self, room: &Room) -> Vec<CreatureView> {
        let (story, is_gm) = (self.dungeon.story(), self.mode.are_gm());
        let seen: Vec<&Monster> = room
            .monsters
            .iter()
            .filter(|monster| self.mode.see(Secret::Creature(monster.id)))
            .collect();
        let monsters = seen
            .iter()
            .zip(letters(seen.iter().copied()))
            .map(|(monster, letter)| {
                let who = monster.person.as_ref().and_then(|id| story.person(id));
                CreatureView {
                    name: if is_gm {
                        who.map_or(&monster.stat_block, |who| &who.short_name)
                    } else {
                        "Creature"
                    }
                    .to_owned(),
                    label: letter.into(),
                    is_acting: false,
                    space: self.content.space_of(self.dungeon, monster),
                    token: if monster.leader && is_gm {
                        Token::Leader
                    } else {
                        Token::Creature
                    },
                }
            });
        let odd = room
            .oddity
            .iter()
            .filter(|oddity| oddity.person && is_gm)
            .map(|oddity| (&oddity.glimpse.noun, oddity.at));
        let met = story
            .people_in(room.number)
            .filter(|who| self.mode.see(Secret::Person(who.serial)));
        let people = met
            .map(|who| (&who.short_name, who.at))
            .chain(odd)
            .filter_map(|(name, at)| {
                let name = text::capitalised(name);
                Some(CreatureView {
                    label: name.chars().next()?.into(),
                    name,
                    is_acting: false,
                    space: Rect::of(at?),
                    token: Token::Person,
                })
            });
        monsters.chain(people).collect()
    }

    fn room(&self, room: &Room, shown: &[Shown]) -> RoomView {
        let exits = self.exits(room, shown);
        let in_sight = room
            .squares
            .iter()
            .chain(exits.iter().flat_map(|exit| &exit.stub.squares));
        RoomView {
            number: room.number,
            name: room.name.to_string(),
            description: room.description.to_string(),
            squares: room.squares.clone(),
            outline: room.outline.clone(),
            water: room.water.clone(),
            furniture: room.furniture.clone(),
            stairs: self.floor.stairs_in(room).copied().collect(),
            terrain: self.terrain(&Vec::from_iter(in_sight.copied()), false),
            doors: self.doors(&room.squares),
            exits,
            traps: self.traps(&room.traps, &room.squares),
            creatures: self.creatures(room),
            progress: None,
            handouts: Vec::new(),
            objective: self
                .dungeon
                .story()
                .prize()
                .filter(|prize| self.mode.are_gm() && prize.1 == room.number)
                .and_then(|prize| prize.2),
            oddity: room
                .oddity
                .as_ref()
                .filter(|oddity| self.mode.are_gm() && !oddity.person)
                .and_then(|oddity| oddity.at),
        }
    }
}
