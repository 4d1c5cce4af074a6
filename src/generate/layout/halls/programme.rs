//! Decides what is to be built: which motifs, with how many of their rooms, and what each room is for.

use std::borrow::Cow;

use super::singles;
use crate::content::{Function, Motif, MotifPart, Sketch};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::functions::census::{Census, SURFEIT};
use crate::generate::layout::Storey;

/// From so many rooms, a floor's motifs gather into districts.
const ROOMS_FOR_DISTRICTS: u16 = 25;
/// A heart and a gate each take at most one room in so many, or their least.
const HEART_SHARE: usize = 3;
const GATE_SHARE: usize = 4;
/// So many percent of the wings lie before the heart, so that it is deep.
const WINGS_BEFORE_HEART: usize = 70;
/// A motif is so many times less likely for each time that the floor has it already.
const STALENESS: u32 = 20;

/// A motif or a single room, ready to be built.
pub struct Lot<'a> {
    pub sketch: Cow<'a, Sketch>,
    pub part: MotifPart,
    /// One for each room that is kept.
    pub functions: Vec<&'a Function>,
    pub district: &'a str,
    pub fitting: Option<&'a str>,
}

/// In the order to build them, from the way in.
pub fn programme<'a>(
    context: GeneratorContext<'a>,
    storey: Storey,
    census: &mut Census<'a>,
    rng: &mut StageRng,
) -> Vec<Lot<'a>> {
    let rooms = usize::from(context.options.rooms);
    let mut architect = Architect {
        context,
        census,
        rng,
        left: rooms - 1,
        used: Vec::new(),
    };
    let heart = storey.is_bottom.then(|| {
        let goal = architect.census.goal;
        architect
            .motif(MotifPart::Heart, rooms / HEART_SHARE)
            .unwrap_or_else(|| architect.single(MotifPart::Heart, goal))
    });
    // One room was kept back for the way in.
    architect.left += 1;
    let gate = if storey.is_top {
        architect.motif(MotifPart::Gate, rooms / GATE_SHARE)
    } else {
        None
    };
    let gate = gate.unwrap_or_else(|| {
        let function = if storey.is_top {
            architect.census.entrance
        } else {
            architect.draw(|function| !function.is_private())
        };
        architect.single(MotifPart::Gate, function)
    });
    let wings: Vec<Lot> = std::iter::from_fn(|| architect.motif(MotifPart::Wing, rooms)).collect();
    let mut singles = Vec::new();
    for _ in 0..architect.left {
        let function = architect.draw(|_| true);
        singles.push(architect.single(MotifPart::Wing, function));
    }
    singles.sort_by_key(|lot| lot.functions[0].is_private());

    let before = ((wings.len() * WINGS_BEFORE_HEART).div_ceil(100))
        .max(usize::from(rooms > 3 && singles.len() > 1));
    let mut lots: Vec<Lot> = [gate].into_iter().chain(wings).chain(singles).collect();
    lots.splice(1 + before..1 + before, heart);
    lots
}

struct Architect<'a, 'w> {
    context: GeneratorContext<'a>,
    census: &'w mut Census<'a>,
    rng: &'w mut StageRng,
    /// Rooms still to be found.
    left: usize,
    used: Vec<&'a str>,
}

impl<'a> Architect<'a, '_> {
    /// One that leaves enough rooms over for the required functions, and repeats none too often.
    fn motif(&mut self, part: MotifPart, most: usize) -> Option<Lot<'a>> {
        let mut motifs: Vec<&Motif> = self
            .context
            .theme
            .motifs
            .iter()
            .filter(|motif| motif.part == part)
            .collect();
        let weight =
            |motif: &&Motif| {
                STALENESS.pow(2u32.saturating_sub(
                    self.used.iter().filter(|&&name| name == motif.name).count() as u32,
                ))
            };
        let order: Vec<&Motif> =
            std::iter::from_fn(|| self.rng.take(&mut motifs, weight)).collect();
        for motif in order {
            for count in
                (motif.least..=motif.rooms.len().min(most.max(motif.least)).min(self.left)).rev()
            {
                let mut census = self.census.clone();
                let Some(functions) = self.cast(motif, count, &mut census) else {
                    continue;
                };
                if count + census.missing.len() <= self.left {
                    (*self.census, self.left) = (census, self.left - count);
                    self.used.push(&motif.name);
                    let district = if self.context.options.rooms >= ROOMS_FOR_DISTRICTS {
                        &motif.district
                    } else {
                        ""
                    };
                    return Some(Lot {
                        sketch: Cow::Borrowed(&motif.plan),
                        part,
                        functions,
                        district,
                        fitting: motif.fitting.as_deref(),
                    });
                }
            }
        }
        None
    }

    fn cast(
        &mut self,
        motif: &Motif,
        count: usize,
        census: &mut Census<'a>,
    ) -> Option<Vec<&'a Function>> {
        let mut functions = Vec::new();
        for choices in &motif.rooms[..count] {
            let function = match motif.part {
                MotifPart::Gate if functions.is_empty() => census.entrance,
                MotifPart::Heart if functions.is_empty() => census.goal,
                _ => {
                    let known = choices
                        .iter()
                        .filter_map(|id| self.context.theme.function(id));
                    // A floor cannot do without its gate or its heart, whatever they repeat.
                    let least = if motif.part == MotifPart::Wing {
                        SURFEIT
                    } else {
                        0
                    };
                    self.rng.weighted(known.map(|function| {
                        (function, census.appeal(function).saturating_sub(least))
                    }))?
                }
            };
            census.count(function);
            functions.push(function);
        }
        Some(functions)
    }

    /// A missing function, or else any that `suits`.
    fn draw(&mut self, suits: impl Fn(&Function) -> bool) -> &'a Function {
        let suitable = self
            .context
            .theme
            .functions
            .iter()
            .filter(|function| suits(function));
        let drawn = self
            .rng
            .weighted(suitable.map(|function| (function, self.census.appeal(function))));
        self.census
            .missing
            .first()
            .copied()
            .or(drawn)
            .unwrap_or(self.census.entrance)
    }

    fn single(&mut self, part: MotifPart, function: &'a Function) -> Lot<'a> {
        self.census.count(function);
        self.left -= 1;
        let sketch = Cow::Owned(singles::sketch(self.context, part, function, self.rng));
        Lot {
            sketch,
            part,
            functions: vec![function],
            district: "",
            fitting: None,
        }
    }
}
