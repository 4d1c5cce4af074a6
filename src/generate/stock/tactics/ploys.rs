//! Finds a ploy that a room's creatures could carry out from where they stand, and words it.

use super::roles::role_in_the_ranks;
use crate::content::{Faculty, PloyKind, PropNeed, Troupe, Wits};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::describe::usage::Usage;
use crate::model::creature::CombatRole;
use crate::model::dungeon::{
    BattlePlan, Dungeon, Floor, Furniture, Monster, NameForm, Ploy, Prop, Room, Subject, Text,
    square_name,
};
use crate::model::effect::CoverDegree;
use crate::util::geometry::{Rect, Square};
use crate::util::grouping::grouped;

/// A creature whose average turn deals more than this has better things to do than topple furniture.
const MOST_DAMAGE_TO_TOPPLE: u32 = 28;
/// A creature whose average turn deals more than this has better things to do than throw a lantern.
const MOST_DAMAGE_TO_WIELD: u32 = 18;
/// Those who are said to be by a piece are all at most this many squares further from it than their
/// ploy's reach.
const SPREAD_OF_GROUP: i32 = 3;
/// The ploy of those who are hidden is this many times more likely, as the GM must not forget them.
const WEIGHT_OF_HIDDEN_ACTORS: u32 = 4;
/// The ploy of those who are worth the most XP is this many times more likely than that of others.
const WEIGHT_OF_MAIN_THREAT: u32 = 3;

/// Creatures of one kind that play the same part in a fight, or one person of the story.
struct Actors<'r> {
    monsters: Vec<&'r Monster>,
    /// The roles whose ploys they can carry out. A leader has its own way of fighting too.
    roles: Vec<CombatRole>,
    wits: Wits,
    has_hands: bool,
    /// What one of them deals in an average turn.
    damage: u32,
    /// What they are worth together.
    xp: u32,
}

/// A piece of furniture or some terrain, as a line of tactics would speak of it.
#[derive(Clone)]
struct NamedProp {
    prop: Prop,
    /// The very piece: "the pillar at C4", or "the throne" if it is the only one.
    one: String,
    /// All of its kind: "the pillars".
    all: String,
}

/// A ploy that some of a room's creatures could carry out.
struct Opening<'s, 'r, 'a> {
    kind: &'a PloyKind,
    actors: &'s Actors<'r>,
    prop: Option<NamedProp>,
}

/// A room's creatures as they stand among its furniture and terrain.
pub struct FightScene<'r, 'a> {
    context: GeneratorContext<'a>,
    dungeon: &'r Dungeon,
    floor: &'r Floor,
    room: &'r Room,
    way_in: Rect,
    groups: Vec<Actors<'r>>,
}

impl<'r, 'a> FightScene<'r, 'a> {
    pub fn of(context: GeneratorContext<'a>, dungeon: &'r Dungeon, room: &'r Room) -> Self {
        let content = context.content;
        let mut groups = Vec::new();
        for monsters in grouped(&room.monsters, |monster| {
            (
                &monster.stat_block,
                &monster.person,
                monster.role,
                monster.lurks,
            )
        }) {
            let first = monsters[0];
            let mut roles = vec![content.role_of(dungeon, first)];
            if roles == [CombatRole::Leader] {
                if room.monsters.len() == 1 {
                    roles.clear();
                }
                roles.push(role_in_the_ranks(content, dungeon, first));
            }
            let block = content.stat_block(dungeon, &first.stat_block);
            groups.push(Actors {
                xp: block.map_or(0, |block| block.xp.saturating_mul(monsters.len() as u32)),
                monsters,
                roles,
                wits: content.wits_of(dungeon, &first.stat_block),
                has_hands: content.is_able(&first.stat_block, &[Faculty::Hands]),
                damage: block.map_or(0, |block| block.average_turn_damage()),
            });
        }
        let floor = dungeon.floor_containing(room);
        Self {
            context,
            dungeon,
            floor,
            room,
            way_in: Rect::of(super::way_in(floor, room)),
            groups,
        }
    }

    /// Draws a ploy, and returns its line of tactics and its plan, which has no morale yet. The line
    /// ends with a few words on the strongest of the other creatures, if there are any.
    pub fn draw_tactics(&self, usage: &mut Usage<'a>, rng: &mut StageRng) -> (Text, BattlePlan) {
        let mut openings = self.openings();
        // Whoever keeps a timetable is met all along it, and so holds no post.
        let story = self.dungeon.story();
        let mover = story
            .timetable()
            .and_then(|round| story.person(&round.person));
        let is_moving = |opening: &Opening| opening.kind.ploy != Ploy::Hold;
        if mover.is_some_and(|mover| mover.room == self.room.number)
            && openings.iter().any(is_moving)
        {
            openings.retain(is_moving);
        }
        if openings.iter().any(|opening| opening.prop.is_some()) {
            openings.retain(|opening| opening.prop.is_some());
        }
        let weighted = openings
            .iter()
            .map(|opening| (opening, self.weight_of(opening)));
        let opening = rng
            .weighted(weighted)
            .expect("every creature has a ploy that needs no prop");
        let actors = opening.actors;
        let template = usage.fresh(rng, &opening.kind.lines);
        let is_solo = opening.kind.solo || self.are_some_far_from_prop(opening);
        let subject = self.subject(actors, is_solo, false);
        let mut line = subject.fill(template, opening.prop.as_ref());
        let mut plan = BattlePlan {
            ploy: opening.kind.ploy,
            actors: vec![actors.stat_block().clone()],
            prop: opening.prop.as_ref().map(|named| named.prop.clone()),
            ..BattlePlan::default()
        };

        if let Some(others) = self.supporters_of(actors) {
            let supports = self.context.content.ploys.support.iter();
            let suitable = supports.filter(|support| others.belong_to(&support.who));
            let template = usage.fresh(rng, suitable.flat_map(|support| &support.lines));
            if !template.is_empty() {
                let is_same_kind = others.stat_block() == actors.stat_block();
                line.push_str("; ");
                line.push(
                    &self
                        .subject(others, false, is_same_kind)
                        .fill(template, None),
                );
                plan.actors.push(others.stat_block().clone());
            }
        }
        line.push_str(".");
        (line.capitalised(), plan)
    }

    /// Returns whether a plan that was made for the room as it was `before` can still be carried out,
    /// and its line still names its prop rightly.
    pub fn allows(&self, plan: &BattlePlan, before: &Room) -> bool {
        if let Some(Prop::Furniture { kind, .. }) = &plan.prop
            && count_of_kind(before, kind) != count_of_kind(self.room, kind)
        {
            return false;
        }
        self.openings().iter().any(|opening| {
            opening.kind.ploy == plan.ploy
                && plan.actors.first() == Some(opening.actors.stat_block())
                && opening.prop.as_ref().map(|named| &named.prop) == plan.prop.as_ref()
        })
    }

    /// Lists every ploy that any of the creatures could carry out, each with its nearest prop.
    fn openings(&self) -> Vec<Opening<'_, 'r, 'a>> {
        let mut openings = Vec::new();
        for actors in &self.groups {
            for kind in &self.context.content.ploys.ploy {
                if !actors.belong_to(&kind.who) || !actors.would_stoop_to(kind.ploy) {
                    continue;
                }
                let prop = self.nearest_prop(kind, actors);
                if prop.is_some() || kind.prop == PropNeed::Nothing {
                    openings.push(Opening { kind, actors, prop });
                }
            }
        }
        openings
    }

    /// Returns the nearest thing within a ploy's reach of some actors that the ploy could use.
    fn nearest_prop(&self, kind: &PloyKind, actors: &Actors) -> Option<NamedProp> {
        let content = self.context.content;
        let monsters = actors.monsters.iter();
        let spaces: Vec<Rect> = monsters
            .map(|monster| content.space_of(self.dungeon, monster))
            .collect();
        let gap_to = |rect: Rect| spaces.iter().map(|space| space.gap(rect)).min();

        if let PropNeed::Terrain(wanted) = &kind.prop {
            let mut all_terrain = self.floor.terrain_in(&self.room.squares);
            let terrain = all_terrain.find(|terrain| wanted.contains(&terrain.kind))?;
            let squares = terrain.squares.iter().copied();
            let in_room = squares.filter(|at| self.room.squares.contains(at));
            let at = in_room.min_by_key(|&at| gap_to(Rect::of(at)))?;
            let is_in_reach = gap_to(Rect::of(at))? <= kind.reach;
            let is_beyond = gap_to(Rect::of(at))? > 0 && self.lies_between(at, &spaces);
            let is_placed = kind.ploy != Ploy::Barrier || is_beyond;
            let name = format!("the {}", terrain.name.to_lowercase());
            return (is_in_reach && is_placed && !terrain.name.is_empty()).then(|| NamedProp {
                prop: Prop::Terrain { at },
                one: name.clone(),
                all: name,
            });
        }
        let is_shield = |piece: &Furniture| {
            let mut near = spaces
                .iter()
                .filter(|space| space.gap(piece.rect()) <= kind.reach);
            near.any(|&space| piece.shields(space, self.way_in))
        };
        let pieces = self.room.furniture.iter();
        let piece = pieces
            .filter(|piece| !piece.name.is_empty() && meets_need(piece, &kind.prop))
            .filter(|piece| kind.ploy != Ploy::Cover || is_shield(piece))
            .filter(|piece| kind.prop != PropNeed::Island || self.can_be_circled(piece))
            .min_by_key(|piece| gap_to(piece.rect()))?;
        // The GM must be able to find all who hide by a piece.
        let is_astray = |space: &Rect| space.gap(piece.rect()) > kind.reach + SPREAD_OF_GROUP;
        if actors.are_hidden() && !kind.solo && spaces.iter().any(is_astray) {
            return None;
        }
        (gap_to(piece.rect())? <= kind.reach).then(|| self.name_piece(piece))
    }

    /// Returns whether any of a ploy's actors stands too far from its piece of furniture for the line to
    /// speak of them all. Any piece of the kind will do for those who take cover.
    fn are_some_far_from_prop(&self, opening: &Opening) -> bool {
        let Some(Prop::Furniture { kind, at }) = opening.prop.as_ref().map(|named| &named.prop)
        else {
            return false;
        };
        let will_do = |piece: &&Furniture| {
            piece.kind == *kind && (piece.at == *at || opening.kind.prop == PropNeed::Cover)
        };
        let furthest = opening.kind.reach + SPREAD_OF_GROUP;
        opening.actors.monsters.iter().any(|monster| {
            let space = self.context.content.space_of(self.dungeon, monster);
            let mut pieces = self.room.furniture.iter().filter(will_do);
            pieces.all(|piece| space.gap(piece.rect()) > furthest)
        })
    }

    /// Returns whether there is open floor on every side of a piece.
    fn can_be_circled(&self, piece: &Furniture) -> bool {
        let ring = piece.rect().grown(1);
        let is_in_room = ring.squares().all(|at| self.room.squares.contains(&at));
        let mut others = self.room.furniture.iter().filter(|other| *other != piece);
        let mut terrain = self.floor.terrain_in(&self.room.squares);
        is_in_room
            && !others.any(|other| other.blocks && other.rect().overlaps(ring))
            && !terrain.any(|terrain| terrain.blocked().any(|at| ring.contains(at)))
    }

    /// Returns whether a square is nearer to the way in than all of some creatures' spaces are.
    fn lies_between(&self, at: Square, spaces: &[Rect]) -> bool {
        let gap = self.way_in.gap(Rect::of(at));
        spaces.iter().all(|&space| self.way_in.gap(space) > gap)
    }

    fn name_piece(&self, piece: &Furniture) -> NamedProp {
        let mut one = format!("the {}", piece.name.to_lowercase());
        let mut all = one.clone();
        if count_of_kind(self.room, &piece.kind) > 1 {
            one += &format!(" at {}", square_name(self.room.bounds(), piece.at));
            all = format!("the {}", piece.plural.to_lowercase());
        }
        let prop = Prop::Furniture {
            kind: piece.kind.clone(),
            at: piece.at,
        };
        NamedProp { prop, one, all }
    }

    /// Returns the other creatures that matter most to a fight: any that are hidden, or else those that
    /// are worth the most XP together.
    fn supporters_of(&self, actors: &Actors) -> Option<&Actors<'r>> {
        let groups = self.groups.iter();
        let others = groups.filter(|group| !std::ptr::eq(*group, actors));
        others.max_by_key(|group| (group.are_hidden(), group.xp))
    }

    /// Returns how likely a ploy is to be drawn, which is more so if it is the main threat's.
    fn weight_of(&self, opening: &Opening) -> u32 {
        let mut weight = opening.kind.weight;
        if opening.actors.are_hidden() {
            weight *= WEIGHT_OF_HIDDEN_ACTORS;
        }
        if self
            .groups
            .iter()
            .all(|group| group.xp <= opening.actors.xp)
        {
            weight *= WEIGHT_OF_MAIN_THREAT;
        }
        weight
    }

    /// Returns what a line calls some actors. `is_solo` says that only one of them acts, and
    /// `follows_same_kind` that the line has already spoken of others with their stat block.
    fn subject(&self, actors: &Actors, is_solo: bool, follows_same_kind: bool) -> LineSubject {
        let first = actors.monsters[0];
        if let Some(id) = &first.person
            && let Some(person) = self.dungeon.story().person(id)
        {
            let subject = Subject::Person(id.clone());
            return LineSubject {
                words: Text::naming(subject, NameForm::Short, &person.short_name),
                is_plural: false,
            };
        }
        let name = &first.stat_block;
        let block = self.context.content.stat_block(self.dungeon, name);
        let plural = block
            .map(|block| &block.plural)
            .filter(|plural| !plural.is_empty());
        let plural = plural.unwrap_or(name);
        let monsters = self.room.monsters.iter();
        let of_kind = monsters.filter(|other| other.stat_block == *name && other.person.is_none());
        let is_whole_kind = of_kind.count() == actors.monsters.len();

        let is_plural = actors.monsters.len() > 1 && !is_solo;
        let words = match (is_plural, is_whole_kind) {
            (true, true) => format!("the {plural}"),
            (true, false) if follows_same_kind => format!("the other {plural}"),
            (true, false) => format!("some {plural}"),
            (false, true) if actors.monsters.len() == 1 => format!("the {name}"),
            (false, false) if follows_same_kind => "another".to_owned(),
            (false, _) => format!("one {name}"),
        };
        LineSubject {
            words: words.into(),
            is_plural,
        }
    }
}

/// Who does something in a line of tactics.
struct LineSubject {
    words: Text,
    is_plural: bool,
}

impl LineSubject {
    /// Fills in a template from `assets/ploys.toml`, with verbs that agree with this subject.
    fn fill(&self, template: &str, prop: Option<&NamedProp>) -> Text {
        Text::fill(template, |placeholder| match placeholder {
            "who" => Some(self.words.clone()),
            "prop" => Some(prop?.one.as_str().into()),
            "props" => Some(prop?.all.as_str().into()),
            "s" | "es" if self.is_plural => Some(Text::default()),
            "s" | "es" => Some(placeholder.into()),
            _ => None,
        })
    }
}

impl<'r> Actors<'r> {
    fn stat_block(&self) -> &'r String {
        &self.monsters[0].stat_block
    }

    fn are_hidden(&self) -> bool {
        self.monsters[0].lurks
    }

    /// Returns whether a ploy is worth a turn that these creatures could have spent attacking.
    fn would_stoop_to(&self, ploy: Ploy) -> bool {
        match ploy {
            Ploy::Topple => self.damage <= MOST_DAMAGE_TO_TOPPLE,
            Ploy::Wield => self.damage <= MOST_DAMAGE_TO_WIELD,
            _ => true,
        }
    }

    /// Returns whether these are creatures of the sort that some lines were written for.
    fn belong_to(&self, troupe: &Troupe) -> bool {
        let has_role = self.roles.iter().any(|role| troupe.roles.contains(role));
        (has_role || troupe.roles.is_empty())
            && (troupe.wits.contains(&self.wits) || troupe.wits.is_empty())
            && (self.has_hands || !troupe.hands)
            && self.are_hidden() == troupe.hidden
    }
}

fn count_of_kind(room: &Room, kind: &str) -> usize {
    room.furniture
        .iter()
        .filter(|piece| piece.kind == kind)
        .count()
}

/// Returns whether a piece of furniture is what a ploy needs.
fn meets_need(piece: &Furniture, need: &PropNeed) -> bool {
    match need {
        PropNeed::Nothing | PropNeed::Terrain(_) => false,
        PropNeed::Solid | PropNeed::Island => piece.blocks,
        // Total cover is had by climbing inside, from where nobody can shoot.
        PropNeed::Cover => {
            piece.blocks
                && piece
                    .does
                    .cover
                    .is_some_and(|cover| cover != CoverDegree::Total)
        }
        PropNeed::Topples => piece.does.topples_on_foes(),
        PropNeed::Hazard => piece.does.harms_the_shoved(),
        PropNeed::Pieces(kinds) => kinds.contains(&piece.kind),
    }
}
