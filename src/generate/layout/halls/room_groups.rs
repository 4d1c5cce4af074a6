//! Decides what a floor of halls is built from: which motifs, with how many of their rooms, which
//! single rooms, and what each room is for.

use std::borrow::Cow;

use super::single_rooms;
use crate::content::{Function, Motif, MotifMark, MotifPart, Sketch};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::functions::census::{Census, MOST_APPEAL_WHEN_OVERUSED};
use crate::generate::layout::Storey;
use crate::generate::layout::set_piece_rooms::SetPieceRoom;
use crate::generate::set_pieces::Commission;

/// On a floor with at least this many rooms, motifs gather into districts.
const LEAST_ROOMS_FOR_DISTRICTS: u16 = 25;
/// The motif of the great room takes at most one in this many rooms, unless it cannot be so small.
const ROOMS_PER_HEART_ROOM: usize = 3;
/// The motif that holds the entrance likewise takes at most one in this many rooms.
const ROOMS_PER_GATE_ROOM: usize = 4;
/// This percentage of the wings are built before the goal, so that it lies deep.
const PERCENT_OF_WINGS_BEFORE_HEART: usize = 70;
/// A motif is this many times less likely for each of the first two times that a floor has used it.
const REPEAT_PENALTY: u32 = 20;

/// A motif or a single room that is ready to be built, with the function of each of its rooms.
pub struct RoomGroup<'a> {
    pub sketch: Cow<'a, Sketch>,
    pub part: MotifPart,
    /// A function for each room that is built. Any further rooms of the sketch are left out.
    pub functions: Vec<&'a Function>,
    /// The district that it belongs to, or an empty string if it joins whichever it is built next to.
    pub district: &'a str,
    /// The kind of furniture that is built in wherever the sketch has a fitting.
    pub fitting: Option<&'a str>,
    /// The set piece that is its only room, if it is one.
    pub set_piece: Option<SetPieceRoom<'a>>,
}

impl<'a> RoomGroup<'a> {
    /// Returns a group whose one room is a set piece, with some `function`.
    pub fn of_set_piece(set_piece: SetPieceRoom<'a>, function: &'a Function) -> Self {
        let holds_goal = set_piece.commission.is_goal();
        Self {
            sketch: Cow::Owned(set_piece.blueprint.sketch.clone()),
            part: if holds_goal {
                MotifPart::Heart
            } else {
                MotifPart::Wing
            },
            functions: vec![function],
            district: "",
            fitting: None,
            set_piece: Some(set_piece),
        }
    }

    /// Returns the squares of the sketch, without those of the rooms that are left out.
    pub fn marks(&self) -> impl Iterator<Item = MotifMark> {
        let all_marks = self.sketch.marks.iter().copied();
        all_marks.filter(|mark| mark.room < self.functions.len())
    }
}

/// Chooses motifs and single rooms that, with its set pieces, add up to the rooms of a floor, and counts
/// their functions in the `census`. Returns them in the order in which to build them, from the way in.
pub(super) fn choose_for_floor<'a>(
    context: GeneratorContext<'a>,
    storey: Storey,
    commissions: &[&'a Commission<'a>],
    census: &mut Census<'a>,
    rng: &mut StageRng,
) -> Vec<RoomGroup<'a>> {
    let room_count = usize::from(context.options.rooms);
    let mut chooser = GroupChooser {
        context,
        census,
        rng,
        // One room is kept back while the set pieces are counted, so that there can be a way in.
        rooms_left: room_count - 1,
        used_motifs: Vec::new(),
    };
    let mut heart = None;
    let mut set_pieces = Vec::new();
    for commission in commissions {
        let group = chooser.set_piece(commission);
        if commission.is_goal() {
            heart = Some(group);
        } else {
            set_pieces.push(group);
        }
    }
    chooser.rooms_left += 1;
    let gate = chooser.gate(room_count, storey);
    let great_room = chooser.great_room(room_count);
    let mut wings = Vec::new();
    while let Some(wing) = chooser.motif(MotifPart::Wing, room_count) {
        wings.push(wing);
    }
    let mut single_rooms = Vec::new();
    while chooser.rooms_left > 0 {
        let function = chooser.next_function(|_| true);
        single_rooms.push(chooser.single_room(MotifPart::Wing, function));
    }
    // Nothing can open off a private room, so those are built last.
    single_rooms.sort_by_key(|group| group.functions[0].is_private());

    let mut groups_before_heart = (wings.len() * PERCENT_OF_WINGS_BEFORE_HEART).div_ceil(100);
    // Even with no wings, something should lie between the entrance and the goal.
    if wings.is_empty() && room_count > 3 && single_rooms.len() > 1 {
        groups_before_heart = 1;
    }
    let mut groups = vec![gate];
    groups.extend(wings);
    groups.extend(single_rooms);
    let deep_groups = great_room.into_iter().chain(set_pieces).chain(heart);
    let position = 1 + groups_before_heart;
    groups.splice(position..position, deep_groups);
    groups
}

/// The work in progress of choosing the motifs and single rooms of one floor.
struct GroupChooser<'a, 'w> {
    context: GeneratorContext<'a>,
    census: &'w mut Census<'a>,
    rng: &'w mut StageRng,
    /// The number of the floor's rooms that are not in any group yet.
    rooms_left: usize,
    /// The name of each motif that has been chosen, once for each time.
    used_motifs: Vec<&'a str>,
}

impl<'a> GroupChooser<'a, '_> {
    /// Returns a motif for the theme's great room, such as a throne room, if the dungeon wants one
    /// besides its goal and this floor of `room_count` rooms has space for it.
    fn great_room(&mut self, room_count: usize) -> Option<RoomGroup<'a>> {
        let wanted_id = &self.census.great_room.id;
        let mut missing = self.census.missing.iter();
        if !missing.any(|function| function.id == *wanted_id) {
            return None;
        }
        self.motif(MotifPart::Heart, room_count / ROOMS_PER_HEART_ROOM)
    }

    /// Makes a group of one set piece, and counts it as used.
    fn set_piece(&mut self, commission: &'a Commission<'a>) -> RoomGroup<'a> {
        let function = if commission.is_goal() {
            self.census.goal
        } else {
            self.census.take_function_for_set_piece()
        };
        self.census.record(function);
        self.rooms_left -= 1;
        let set_piece = SetPieceRoom::in_any_form(self.context, commission, self.rng);
        RoomGroup::of_set_piece(set_piece, function)
    }

    /// Returns the group by which a floor of `room_count` rooms is entered. On the top floor it is a
    /// motif if one fits. On a lower one it is a single room that people would walk through.
    fn gate(&mut self, room_count: usize, storey: Storey) -> RoomGroup<'a> {
        if !storey.is_top {
            let function = self.next_function(|function| !function.is_private());
            return self.single_room(MotifPart::Gate, function);
        }
        match self.motif(MotifPart::Gate, room_count / ROOMS_PER_GATE_ROOM) {
            Some(gate) => gate,
            None => self.single_room(MotifPart::Gate, self.census.entrance),
        }
    }

    /// Chooses a motif to play a `part`, with as many of its rooms as fit, and counts them as used.
    /// It keeps to `most_rooms` unless the motif cannot be so small. Returns `None` if none fits.
    fn motif(&mut self, part: MotifPart, most_rooms: usize) -> Option<RoomGroup<'a>> {
        for motif in self.motifs_in_random_order(part) {
            let allowed_rooms = most_rooms.max(motif.least).min(self.rooms_left);
            let largest = motif.rooms.len().min(allowed_rooms);
            for room_count in (motif.least..=largest).rev() {
                if let Some(group) = self.try_motif(motif, room_count) {
                    return Some(group);
                }
            }
        }
        None
    }

    /// Returns the theme's motifs for a `part` in a random order, in which those that the floor has
    /// already used tend to come last.
    fn motifs_in_random_order(&mut self, part: MotifPart) -> Vec<&'a Motif> {
        let all_motifs = self.context.theme.motifs.iter();
        let mut remaining: Vec<&Motif> = all_motifs.filter(|motif| motif.part == part).collect();
        let freshness = |motif: &&Motif| {
            let uses = self
                .used_motifs
                .iter()
                .filter(|&&name| name == motif.name)
                .count();
            REPEAT_PENALTY.pow(2_u32.saturating_sub(uses as u32))
        };
        let mut ordered = Vec::new();
        while let Some(motif) = self.rng.take(&mut remaining, freshness) {
            ordered.push(motif);
        }
        ordered
    }

    /// Makes a group of the first `room_count` rooms of a motif, and counts them as used. Returns
    /// `None`, and counts nothing, if no function is wanted for one of them or if too few rooms
    /// would be left for the required functions.
    fn try_motif(&mut self, motif: &'a Motif, room_count: usize) -> Option<RoomGroup<'a>> {
        let mut trial_census = self.census.clone();
        let mut functions = Vec::new();
        for room in 0..room_count {
            let function = self.function_in_motif(motif, room, &trial_census)?;
            trial_census.record(function);
            functions.push(function);
        }
        if room_count + trial_census.missing.len() > self.rooms_left {
            return None;
        }

        *self.census = trial_census;
        self.rooms_left -= room_count;
        self.used_motifs.push(&motif.name);
        let has_districts = self.context.options.rooms >= LEAST_ROOMS_FOR_DISTRICTS;
        Some(RoomGroup {
            sketch: Cow::Borrowed(&motif.plan),
            part: motif.part,
            functions,
            district: if has_districts { &motif.district } else { "" },
            fitting: motif.fitting.as_deref(),
            set_piece: None,
        })
    }

    /// Draws a function for one room of a motif, from those that the motif allows there. Returns
    /// `None` if the dungeon has had enough of all of them.
    fn function_in_motif(
        &mut self,
        motif: &Motif,
        room: usize,
        census: &Census<'a>,
    ) -> Option<&'a Function> {
        let ignored_appeal = match motif.part {
            MotifPart::Gate if room == 0 => return Some(census.entrance),
            MotifPart::Heart if room == 0 => return Some(census.great_room),
            // A floor cannot do without its gate or its heart, whatever they repeat.
            MotifPart::Gate | MotifPart::Heart => 0,
            MotifPart::Wing => MOST_APPEAL_WHEN_OVERUSED,
        };
        let theme = self.context.theme;
        let allowed = motif.rooms[room].iter().filter_map(|id| theme.function(id));
        let weighted = allowed.map(|function| {
            (
                function,
                census.appeal(function).saturating_sub(ignored_appeal),
            )
        });
        self.rng.weighted(weighted)
    }

    /// Returns the function for the next single room. It is the most wanted of the missing required
    /// functions, or if none is missing a random one that `is_suitable`.
    fn next_function(&mut self, is_suitable: impl Fn(&Function) -> bool) -> &'a Function {
        let all_functions = self.context.theme.functions.iter();
        let suitable = all_functions.filter(|function| is_suitable(function));
        // The draw is made even when it is not used. Skipping it would change every seed's dungeon.
        let drawn = self
            .rng
            .weighted(suitable.map(|function| (function, self.census.appeal(function))));
        match self.census.missing.first() {
            Some(missing) => missing,
            None => drawn.unwrap_or(self.census.entrance),
        }
    }

    /// Makes a group of one room, which is sized for its function, and counts it as used.
    fn single_room(&mut self, part: MotifPart, function: &'a Function) -> RoomGroup<'a> {
        self.census.record(function);
        self.rooms_left -= 1;
        let sketch = single_rooms::sketch(self.context, part, function, self.rng);
        RoomGroup {
            sketch: Cow::Owned(sketch),
            part,
            functions: vec![function],
            district: "",
            fitting: None,
            set_piece: None,
        }
    }
}
