//! The copy of a dungeon on which a change is made, and what has to follow from any change.

use itertools::Itertools;

use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::describe;
use crate::generate::furnish::{self, Furnisher};
use crate::generate::stock::treasure;
use crate::model::dungeon::{
    BadEdit, ClueKind, Dungeon, Edit, Floor, Furniture, MAX_NAME, Mount, Referent, Room,
    RoomNumber, square_name, square_named,
};
use crate::util::geometry::{Rect, Square};
use crate::util::text::{self, capitalised};

pub struct Change {
    pub edit: Edit,
    /// What was done, and what the GM should know of it.
    pub report: String,
}

pub type EditResult<T = Change> = Result<T, BadEdit>;

pub struct RoomEditor<'a> {
    pub context: GeneratorContext<'a>,
    before: &'a Dungeon,
    /// Its copy of the room is out of date until the change is finished.
    pub dungeon: Dungeon,
    pub room: Room,
    pub rng: StageRng,
    pub warnings: Vec<String>,
}

impl<'a> RoomEditor<'a> {
    pub fn new(context: GeneratorContext<'a>, before: &'a Dungeon, room: &Room) -> Self {
        let rng = StageRng::new(
            context.seed,
            "change",
            room.number.into(),
            before.last_id.number(),
        );
        Self {
            context,
            before,
            dungeon: before.clone(),
            room: room.clone(),
            rng,
            warnings: Vec::new(),
        }
    }

    pub fn floor(&self) -> &'a Floor {
        &self.before.floors[self
            .before
            .locate(self.room.number)
            .map_or(0, |(index, _)| index)]
    }

    pub fn name_of(&self, at: Square) -> String {
        square_name(self.room.bounds(), at)
    }

    pub fn square(&self, typed: &str) -> EditResult<Square> {
        square_named(self.room.bounds(), typed).filter(|at| self.room.squares.contains(at)).ok_or_else(|| {
            let (typed, example) =
                (text::excerpt(typed, MAX_NAME), self.name_of(self.room.squares[self.room.squares.len() / 2]));
            BadEdit(format!(
                "Room {} has no square \"{typed}\". Name one as its picture does, such as {example}.",
                self.room.number
            ))
        })
    }

    /// Lets `find` look for space in the room as it now is. Things may stand on whatever is flat.
    pub fn space<T>(&mut self, find: impl FnOnce(&mut Furnisher) -> T) -> T {
        let mut room = self.room.clone();
        room.furniture.retain(|piece| !piece.flat);
        let rng = StageRng::new(
            self.context.seed,
            "space",
            self.room.number.into(),
            self.rng.bits(),
        );
        find(&mut Furnisher::new(
            self.context.content,
            &self.dungeon,
            self.floor(),
            &room,
            rng,
        ))
    }

    pub fn no_space(&mut self, what: &str, side: i32, at: Option<Square>) -> BadEdit {
        let nearest = self.space(|room| furnish::stand_near(room, side, at));
        BadEdit(match at.zip(nearest) {
            Some((at, free)) => format!(
                "{what} does not fit at {}. The nearest free square is {}.",
                self.name_of(at),
                self.name_of(free)
            ),
            None => format!(
                "Room {} has no space for that: {what}. /remove makes some.",
                self.room.number
            ),
        })
    }

    /// On the square that was named, or else near `company`.
    pub fn standing_place(
        &mut self,
        what: &str,
        side: i32,
        at: Option<Square>,
        company: Option<Square>,
    ) -> EditResult<Square> {
        let found = self.space(|room| match at {
            Some(at) => furnish::stand_on(room, side, at).then_some(at),
            None => furnish::stand_near(room, side, company),
        });
        found.ok_or_else(|| self.no_space(what, side, at))
    }

    /// A wall's trap goes in the wall beside the square that was named, and an object's on what stands there.
    pub fn trap_place(
        &mut self,
        name: &str,
        mount: Mount,
        at: Option<Square>,
    ) -> EditResult<Square> {
        let (floor, room) = (self.floor(), &self.room);
        let squares = room
            .squares
            .iter()
            .copied()
            .filter(|&square| at.is_none_or(|at| at == square));
        let (mut places, needs): (Vec<Square>, _) = match mount {
            Mount::Floor => return self.standing_place(name, 1, at, None),
            Mount::Wall => (
                squares
                    .flat_map(Square::neighbours)
                    .filter(|&next| !floor.is_open(next))
                    .collect(),
                "beside a wall",
            ),
            Mount::Object => {
                let hosts = squares.filter_map(|at| {
                    room.furniture
                        .iter()
                        .find(|piece| !piece.flat && piece.rect().contains(at))
                });
                (
                    hosts.map(|piece| piece.at).collect(),
                    "with a piece of furniture on it",
                )
            }
        };
        places.retain(|&place| room.traps.iter().all(|trap| trap.at != place));
        self.rng
            .any(places)
            .ok_or_else(|| BadEdit(format!("{name} needs an untrapped square {needs}.")))
    }

    /// Takes sentences out of the read-aloud text, unless the GM wrote it.
    pub fn unsay(&mut self, is_untrue: impl Fn(&str) -> bool) {
        let sentences = self.room.description.split_inclusive(". ");
        if !self.room.pins.description {
            self.room.description = text::tidy_lines(
                &sentences
                    .filter(|sentence| !is_untrue(sentence.trim()))
                    .join(""),
            )
            .into();
        } else if sentences.into_iter().any(is_untrue) {
            self.warnings
                .push("Your own read-aloud text still speaks of it.".into());
        }
    }

    /// Says again how many of a kind of furniture there are, and where. What the room is known by opens its text.
    pub fn describe_again(&mut self, like: &Furniture) {
        let (context, kind) = (self.context, self.context.content.pieces.get(&like.kind));
        let rects = self
            .room
            .furniture
            .iter()
            .filter(|piece| piece.kind == like.kind)
            .map(Furniture::rect)
            .collect_vec();
        let openers = context
            .theme
            .function(&self.room.function)
            .into_iter()
            .flat_map(|function| &function.openers);
        let told = self
            .before
            .story()
            .glimpses_in(self.room.number)
            .chain(self.room.oddity.iter().map(|oddity| &oddity.glimpse));
        let kept = told
            .map(|glimpse| glimpse.sight.clone())
            .chain(
                openers
                    .map(|line| line.text.clone())
                    .filter(|_| !rects.is_empty()),
            )
            .collect_vec();
        let clauses = kind
            .into_iter()
            .flat_map(|kind| kind.one.iter().chain(&kind.many));
        let telltales = clauses.filter_map(|clause| {
            clause
                .text
                .split(['{', '}'])
                .max_by_key(|words| words.len())
        });
        let telltales = telltales
            .chain(like.name.split(' ').next_back())
            .collect_vec();
        self.unsay(|sentence| {
            kept.iter().all(|kept| !kept.contains(sentence))
                && telltales
                    .iter()
                    .any(|words| text::mentions(sentence, words))
        });

        let Some((kind, extent)) = kind
            .zip(rects.iter().copied().reduce(Rect::union))
            .filter(|_| !self.room.pins.description)
        else {
            return;
        };
        let place = self.space(|room| furnish::whereabouts(room, extent));
        if let Some(clause) = self.rng.any(context.lines(if rects.len() == 1 {
            &kind.one
        } else {
            &kind.many
        })) {
            let word = |name: &str| {
                Some(if name == "n" {
                    text::number_word(rects.len()).to_owned()
                } else {
                    place.clone()
                })
            };
            self.room.description = format!(
                "{} {}.",
                self.room.description,
                capitalised(&text::fill(clause, word))
            )
            .trim()
            .into();
        }
    }

    pub fn finish(mut self, mut report: String) -> Change {
        let (content, number) = (self.context.content, self.room.number);
        let before = self
            .before
            .room(number)
            .expect("only rooms that exist are changed");
        if self.room.monsters.is_empty() && !before.monsters.is_empty() {
            describe::silence(self.context, &mut self.room);
            if self
                .dungeon
                .story()
                .clues_in(number)
                .any(|clue| clue.medium == ClueKind::Overheard)
            {
                self.warnings.push(
                    "The story has a clue to be overheard here, and nobody is left to say it."
                        .into(),
                );
            }
        }
        if before.furniture != self.room.furniture || before.traps != self.room.traps {
            self.stow_again();
        }
        describe::point_to_goal(&mut self.room, self.dungeon.goal);
        *self
            .dungeon
            .room_mut(number)
            .expect("only rooms that exist are changed") = self.room.clone();
        self.settle_references(number);
        self.dungeon.assign_ids();
        content.lend_to(&mut self.dungeon);
        let grade = content.grade_of(&self.dungeon, &self.room);
        self.dungeon
            .room_mut(number)
            .expect("only rooms that exist are changed")
            .encounter = grade;
        if grade.is_some() && self.room.monsters.len() != before.monsters.len() {
            let xp = content.xp_of(&self.dungeon, &self.room.monsters);
            report += &format!(
                " The fight is now {} ({xp} XP).",
                self.context.party().grade_in_words(xp)
            );
        }
        let report = [report]
            .into_iter()
            .chain(self.warnings.into_iter().unique())
            .join(" ");
        Change {
            edit: Edit::between(self.before, &self.dungeon, Some(number)),
            report,
        }
    }

    /// Finds a new place for the treasure whose old one has gone.
    fn stow_again(&mut self) {
        let room = &mut self.room;
        let has_trapped_piece = room.traps.iter().any(|trap| trap.mount == Mount::Object);
        let mut has_lost_a_place = false;
        for treasure in &mut room.treasure {
            let Some(stash) = &treasure.stash else {
                continue;
            };
            let has_lost_piece = room.furniture.iter().all(|piece| piece.kind != stash.kind);
            let has_lost_trap = stash.is_trapped && !has_trapped_piece;
            if has_lost_piece || has_lost_trap {
                treasure.take_from_place();
                has_lost_a_place = true;
            }
        }
        if has_lost_a_place {
            treasure::stow(self.context, room, &mut self.rng);
        }
    }

    /// Nobody runs for help to an empty room. What else other rooms say of this one is for the GM to judge.
    fn settle_references(&mut self, number: RoomNumber) {
        for other in self
            .dungeon
            .floors
            .iter_mut()
            .flat_map(|floor| &mut floor.rooms)
        {
            let untrue = other.refers_to.extract_if(.., |reference| {
                reference.room == number && !self.room.has(reference.to)
            });
            for reference in untrue.collect_vec() {
                match reference.to {
                    Referent::Monsters => describe::silence(self.context, other),
                    _ => self
                        .warnings
                        .push(format!("The oddity in room {} counts on it.", other.number)),
                }
            }
        }
    }
}
