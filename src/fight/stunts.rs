//! Plays the furniture. A *stunt* is one use of a piece: toppling it, throwing it, or shoving a foe
//! into it.

use std::cmp::Reverse;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::actions::usual_range;
use super::ground::{Footing, PieceKey, PlacedPiece};
use super::paths::Stop;
use super::sight::{NEXT_TO, feet_between};
use super::{BadMove, Battle, Happening};
use crate::content::Faculty;
use crate::model::dungeon::Furniture;
use crate::model::effect::{Ability, AreaShape, CheckKind, Circumstance, Condition, Effect, Save};
use crate::model::resolve::Source;
use crate::model::roll::Die;
use crate::model::rules::{FEET_PER_SQUARE, proficiency_of_cr};
use crate::model::run::{Event, UsedPiece};
use crate::util::geometry::{Direction, Rect};

/// The DC against a shove is this, plus the shover's Strength and proficiency.
const SHOVE_BASE_DC: i8 = 8;
const GUEST_PROFICIENCY: i8 = 2;

/// The way in which a piece is used, which decides whom it catches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Manner {
    /// It falls, rolls or spills away from its user, on whoever is there.
    Topple,
    /// It sends something along the floor, and stays as it is.
    Loose,
    /// It affects everyone round it but its user.
    Burst,
    Throw,
    /// It is taken up and swung.
    Wield,
    /// A foe beside it is pushed into it.
    Shove,
    /// It is turned on one foe beside it.
    Turn,
    /// It harms nobody.
    Handle,
}

/// A way in which a fighter can use a piece in this turn.
#[derive(Debug, Clone, PartialEq)]
pub struct Stunt {
    pub piece: PieceKey,
    /// The key of the piece's kind, and its name.
    pub kind: String,
    pub name: String,
    pub manner: Manner,
    /// The labels of those whom it would catch, as far as the user knows. An opponent is first.
    pub caught: Vec<String>,
    /// How many more opponents than friends that is.
    pub worth: i32,
    /// Whether the piece's words say more than will be played.
    pub needs_gm: bool,
    /// What the piece does. Its DCs and its dice are for the GM alone.
    pub does: Effect,
    /// Where the user would stand.
    pub(super) stop: Stop,
    /// The way in which the piece would fall or spill.
    toward: Direction,
    /// The indices of all whom it would catch, the hidden too.
    victims: Vec<usize>,
}

impl Stunt {
    /// Returns whether it is worth a creature's whole action: it is played in full, and does more
    /// than put another weapon in its hand.
    pub fn is_showy(&self) -> bool {
        !self.needs_gm && !matches!(self.manner, Manner::Throw | Manner::Wield | Manner::Handle)
    }
}

impl Manner {
    /// Returns how a piece is used, or `None` if a fight cannot play it.
    fn of(piece: &Furniture) -> Option<Self> {
        let effect = &piece.does;
        let is_harmful = !effect.damage.is_empty() || !effect.riders.is_empty();
        let shape = effect.area.map(|area| area.shape);
        let manner = match effect.when {
            _ if piece.fallen_toward.is_some() => return None,
            Some(Circumstance::TargetShoved) if is_harmful => Self::Shove,
            Some(Circumstance::TargetProne | Circumstance::TargetGrappled) if is_harmful => {
                Self::Turn
            }
            Some(_) => Self::Handle,
            None if piece.falls_when_used() => Self::Topple,
            None if !is_harmful => Self::Handle,
            None if effect.range.is_some() => Self::Throw,
            None if shape == Some(AreaShape::Emanation) => Self::Burst,
            None if shape.is_some() => Self::Loose,
            None if effect.weapon => Self::Wield,
            None => Self::Turn,
        };
        let has_use = effect.needs_gm || effect.check.is_some() || effect.aftermath.is_some();
        (manner != Self::Handle || has_use).then_some(manner)
    }
}

impl Battle<'_> {
    /// Returns what a fighter can do with the furniture that it can reach in this turn, the best
    /// first. A use that would catch no opponent is listed only for a piece that it stands beside.
    pub fn stunts(&self, index: usize) -> Vec<Stunt> {
        if !self.can_act(index) {
            return Vec::new();
        }
        let foe = self.fighter(index).foe.as_ref();
        let has_hands =
            foe.is_none_or(|foe| self.content.is_able(&foe.stat_block, &[Faculty::Hands]));
        let stops = self.paths(index, self.feet_left(index)).stops;
        let mut stunts = Vec::new();
        for placed in &self.ground.pieces {
            let piece = &placed.furniture;
            if self.ground.has_seen(placed.room)
                && let Some(manner) = Manner::of(piece)
                && (has_hands || matches!(manner, Manner::Topple | Manner::Shove))
            {
                stunts.extend(self.stunts_with(index, placed, manner, &stops));
            }
        }
        stunts.sort_by_key(|stunt| {
            let is_fall = stunt.manner == Manner::Topple;
            (Reverse(stunt.worth), !is_fall, stunt.stop.effort())
        });
        stunts
    }

    /// Returns the best way to catch each opponent with one piece, from any of `stops`.
    fn stunts_with(
        &self,
        index: usize,
        placed: &PlacedPiece,
        manner: Manner,
        stops: &[Stop],
    ) -> Vec<Stunt> {
        let piece = &placed.furniture;
        // One who shoves need only reach somebody who is beside the piece.
        let furthest = if manner == Manner::Shove {
            2 * NEXT_TO
        } else {
            NEXT_TO
        };
        let mut stunts = Vec::new();
        for &stop in stops {
            let space = self.fighter(index).rect_at(stop.at);
            if feet_between(space, piece.rect()) > furthest {
                continue;
            }
            let away = Direction::of(piece.rect().twice_centre() - space.twice_centre());
            let stunt = |toward, victims| self.stunt(index, placed, manner, stop, toward, victims);
            match manner {
                Manner::Topple | Manner::Loose => {
                    for toward in self.ways_to_fall(piece, space) {
                        stunts.push(stunt(toward, self.under_fall(index, piece, toward)));
                    }
                }
                Manner::Burst => {
                    let feet = usual_range(&piece.does);
                    let is_near = |other: Rect| self.reaches(piece.rect(), other, feet);
                    stunts.push(stunt(away, self.others_where(index, is_near)));
                }
                Manner::Handle => stunts.push(stunt(away, Vec::new())),
                Manner::Throw | Manner::Wield | Manner::Shove | Manner::Turn => {
                    for target in self.opponents(index) {
                        if self.is_open_to(piece, manner, space, target) {
                            let victims = self.caught_by(index, space, &piece.does, target);
                            stunts.push(stunt(away, victims));
                        }
                    }
                }
            }
        }
        stunts.retain(|stunt| stunt.worth > 0 || stunt.stop.feet == 0);
        stunts.sort_by_key(|stunt| {
            let user = self.fighter(index).rect_at(stunt.stop.at);
            let is_underneath = piece.squares_under_fall(stunt.toward).overlaps(user);
            (Reverse(stunt.worth), is_underneath, stunt.stop.effort())
        });
        let best_for_each = stunts
            .into_iter()
            .unique_by(|one| one.caught.first().cloned());
        best_for_each.collect()
    }

    /// Returns the stunt of using a piece from `stop` on some `victims`, with what it is worth.
    fn stunt(
        &self,
        index: usize,
        placed: &PlacedPiece,
        manner: Manner,
        stop: Stop,
        toward: Direction,
        mut victims: Vec<usize>,
    ) -> Stunt {
        let piece = &placed.furniture;
        victims.sort_by_key(|&victim| !self.are_opposed(index, victim));
        let mut caught = Vec::new();
        let mut worth = 0;
        for &victim in victims.iter().filter(|&&one| self.knows_of(index, one)) {
            caught.push(self.label(victim));
            if !self.are_opposed(index, victim) {
                worth -= 1;
            } else if self.is_standing(victim) {
                worth += 1;
            }
        }
        Stunt {
            piece: placed.key,
            kind: piece.kind.clone(),
            name: piece.name.to_lowercase(),
            manner,
            caught,
            worth,
            needs_gm: piece.does.needs_gm,
            does: piece.does.clone(),
            stop,
            toward,
            victims,
        }
    }

    /// Returns the sides to which somebody in the space `user` can bring a piece down: away from
    /// themselves, or out from the wall that it stands against. A long piece falls only on its face
    /// or its back.
    fn ways_to_fall(&self, piece: &Furniture, user: Rect) -> Vec<Direction> {
        let rect = piece.rect();
        let is_wall = |side| {
            let mut beyond = rect.beyond(side).squares();
            beyond.all(|at| self.ground.at(at).footing >= Footing::ShutDoor)
        };
        let mut sides = Direction::ALL.to_vec();
        sides.retain(|&side| {
            let is_broad = rect.beyond(side).size().area() >= rect.w.max(rect.h);
            let is_user_behind = rect.beyond(side.opposite()).widened(side, 1).overlaps(user);
            is_broad && !is_wall(side) && (is_user_behind || is_wall(side.opposite()))
        });
        sides
    }

    /// Returns those whom a piece catches as it falls or spills to a side. One that rolls stops at
    /// the first of them. Its user jumps clear.
    fn under_fall(&self, index: usize, piece: &Furniture, toward: Direction) -> Vec<usize> {
        let effect = &piece.does;
        if effect.damage.is_empty() && effect.riders.is_empty() {
            return Vec::new();
        }
        let mut swath = piece.squares_under_fall(toward);
        if let Some(range) = effect.range {
            swath = swath.union(swath.shifted(toward, i32::from(range) / FEET_PER_SQUARE - 1));
        } else if effect
            .area
            .is_some_and(|area| area.shape != AreaShape::Line)
        {
            swath = swath.widened(toward, 1);
        } else if effect.topples_on_foes() && !effect.damage.is_empty() && piece.size.area() > 1 {
            // A large piece scatters its load, or its own wreckage, one square further all round.
            swath = swath.union(swath.shifted(toward, 1)).widened(toward, 1);
        }
        let mut victims = self.others_where(index, |other| {
            other.overlaps(swath) && self.ground.has_line_of_sight(piece.rect(), other)
        });
        if effect.range.is_some() {
            victims.retain(|&victim| self.knows_of(index, victim));
            victims.sort_by_key(|&one| feet_between(piece.rect(), self.fighter(one).rect()));
            victims.truncate(1);
        }
        victims
    }

    /// Returns everyone but one fighter whose space `is_caught`, and who can be hurt.
    pub(super) fn others_where(
        &self,
        index: usize,
        is_caught: impl Fn(Rect) -> bool,
    ) -> Vec<usize> {
        let mut others: Vec<usize> = self.everyone().collect();
        others.retain(|&other| {
            other != index && self.can_be_hurt(other) && is_caught(self.fighter(other).rect())
        });
        others
    }

    /// Returns whether somebody in the space `user` can turn a piece on one target.
    fn is_open_to(&self, piece: &Furniture, manner: Manner, user: Rect, target: usize) -> bool {
        let space = self.fighter(target).rect();
        let conditions = self.conditions(target);
        let is_in_state = match piece.does.when {
            Some(Circumstance::TargetProne) => conditions.contains(&Condition::Prone),
            Some(Circumstance::TargetGrappled) => conditions.contains(&Condition::Grappled),
            _ => true,
        };
        let from_piece = feet_between(piece.rect(), space);
        let is_in_place = match manner {
            Manner::Throw | Manner::Wield => self.reaches(user, space, usual_range(&piece.does)),
            Manner::Shove => from_piece <= NEXT_TO && feet_between(user, space) <= NEXT_TO,
            _ if piece.flat => from_piece == 0,
            _ => from_piece <= NEXT_TO,
        };
        is_in_state && is_in_place
    }

    /// Plays the stunt with a piece whose first victim has the label `target`. The user walks there,
    /// and a piece that is toppled or used up stays so for good.
    pub(super) fn use_piece(
        &mut self,
        index: usize,
        key: PieceKey,
        target: Option<&String>,
        die: &mut impl Die,
    ) -> Result<(), BadMove> {
        let mut stunts = self.stunts(index).into_iter();
        let stunt = stunts.find(|stunt| stunt.piece == key && stunt.caught.first() == target);
        let stunt = stunt.ok_or(BadMove::NoLongerPossible)?;
        let mut pieces = self.ground.pieces.iter();
        let place = pieces.position(|placed| placed.key == key);
        let place = place.ok_or(BadMove::NoLongerPossible)?;
        let placed = self.ground.pieces[place].clone();
        let piece = &placed.furniture;

        self.walk(index, stunt.stop);
        let effect = self.effect_of(index, piece, stunt.manner);
        let source = self.stunt_source(index, &effect);
        self.give_oneself_away(index);
        self.fight.fighters[index].spent.action |= self.has_turn(index);
        let mut cause = self.cause(index);
        if !matches!(stunt.manner, Manner::Throw | Manner::Wield | Manner::Shove) {
            cause.origin = piece.rect();
        }
        let mut played = self.play_effect(cause, &effect, &source, &stunt.victims, die);
        played.blows.retain(|blow| blow.target.is_some());
        let who = self.label(index);
        self.tell_blows(played.blows, |blows| Happening::UsedPiece {
            who: who.clone(),
            kind: stunt.kind.clone(),
            name: stunt.name.clone(),
            manner: stunt.manner,
            check: played.check,
            blows,
        });

        let has_worked = played.check.is_none_or(|check| check.passed);
        let is_unjudged = stunt.victims.iter().any(|&victim| self.is_guest(victim));
        if has_worked && (effect.needs_gm || is_unjudged || stunt.manner == Manner::Handle) {
            self.leave_to_gm(index, &stunt.victims, &piece.name, &piece.use_in_play);
        }
        if has_worked && effect.aftermath.is_some() {
            let used = UsedPiece {
                room: placed.room,
                kind: stunt.kind,
                at: piece.at,
                toward: stunt.toward,
            };
            self.ground.use_up(place, &used);
            self.events.push(Event::Used(used));
            if effect.difficult_terrain && stunt.victims.is_empty() {
                self.tell(Happening::FloorStrewn);
            }
        }
        self.rouse_room_of(index, die);
        Ok(())
    }

    /// Returns what a piece does. If a foe must be shoved into it and it asks for no save of its
    /// own, the foe saves against the shove.
    pub(super) fn effect_of(&self, index: usize, piece: &Furniture, manner: Manner) -> Effect {
        let mut effect = piece.does.clone();
        if manner == Manner::Shove && effect.save.is_none() {
            let strength = self.check_bonus(index, CheckKind::Ability(Ability::Strength));
            let dc = SHOVE_BASE_DC + strength + self.proficiency(index);
            effect.save = Some(Save::new(Ability::Strength, dc.max(1).unsigned_abs()));
        }
        effect
    }

    /// Returns a fighter as the user of a piece. It swings or throws with the better of its Strength
    /// and its Dexterity, and adds no proficiency, as with any improvised weapon.
    fn stunt_source(&self, index: usize, effect: &Effect) -> Source {
        let bonus = |ability| self.check_bonus(index, CheckKind::Ability(ability));
        Source {
            check_bonus: effect
                .check
                .map_or(0, |check| self.check_bonus(index, check.kind)),
            weapon_bonus: bonus(Ability::Strength).max(bonus(Ability::Dexterity)),
            ..self.as_source(index)
        }
    }

    fn proficiency(&self, index: usize) -> i8 {
        if let Some(block) = self.block(index) {
            return proficiency_of_cr(&block.cr) as i8;
        }
        self.character(index)
            .map_or(GUEST_PROFICIENCY, |character| character.figures.proficiency)
    }
}
