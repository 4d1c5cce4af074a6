//! The party's checks, which are rolled in the open.

use super::Referee;
use crate::model::character::{Character, gold_of, pay_together};
use crate::model::dungeon::Deed;
use crate::model::effect::{Check, CheckKind, Skill};
use crate::model::resolve::{D20Roll, Edge, Source};
use crate::model::roll::Die;
use crate::output::key::Line;

const DIE: &str = "🎲 ";

impl Referee<'_> {
    /// Returns the character who is best at a kind of check, of those who are awake.
    pub(super) fn best_at(&self, kind: CheckKind) -> &Character {
        let best = self.awake().max_by_key(|one| one.figures.check_bonus(kind));
        best.unwrap_or(&self.delve.party[0])
    }

    /// Rolls a check for the character who is best at it, tells the roll, and returns whether it passed.
    pub(super) fn check(&mut self, check: Check) -> bool {
        let (roll, line) = self.roll_for_best(check.kind);
        let has_passed = roll.total >= check.dc.into();
        self.told.push(line.plain(verdict(check.dc, has_passed)));
        has_passed
    }

    /// Rolls for the character who is best at a kind of check. Returns the roll, and the start of the
    /// line that tells it: "🎲 Wren, Stealth: 12 + 7 = 19".
    pub(super) fn roll_for_best(&mut self, kind: CheckKind) -> (D20Roll, Line) {
        let character = self.best_at(kind).clone();
        let roll = roll_check(&character, kind, Edge::NONE, &mut self.die);
        let bonus = character.figures.check_bonus(kind);
        let sign = if bonus < 0 { '−' } else { '+' };
        let sum = format!("{} {sign} {} = {}", roll.face, bonus.abs(), roll.total);
        let line = Line::of(DIE).bold(character.name);
        (roll, line.plain(format!(", {}: {sum}", name_of(kind))))
    }

    /// Rolls a check for everyone who is awake, tells the rolls, and returns whether at least half of
    /// them passed.
    pub(super) fn group_check(&mut self, check: Check, edge: Edge) -> bool {
        let mut rolls = Vec::new();
        let mut passes = 0;
        for character in self.delve.party.iter().filter(|one| one.is_conscious()) {
            let roll = roll_check(character, check.kind, edge, &mut self.die);
            passes += usize::from(roll.total >= check.dc.into());
            rolls.push(format!("{} {}", character.name, roll.total));
        }
        let has_passed = 2 * passes >= rolls.len();
        let hindrance = edge_in_words(edge);
        let line = Line::of(DIE).bold(name_of(check.kind));
        let line = line.plain(format!(
            "{hindrance} (half must pass): {}",
            rolls.join(", ")
        ));
        self.told.push(line.plain(verdict(check.dc, has_passed)));
        has_passed
    }

    /// Returns a check and the chance that whoever is best at it passes: "Insight 55%".
    pub(super) fn odds_of(&self, check: Check) -> String {
        odds_for(self.best_at(check.kind), check)
    }

    /// Returns a check and the chance that at least half of those who are awake pass it.
    pub(super) fn group_odds_of(&self, check: Check, edge: Edge) -> String {
        // This is the chance of each number of passes, from none up, among those counted so far.
        let mut by_passes = vec![1.0];
        for character in self.awake() {
            let chance = chance_of(character, check, edge);
            let mut next = vec![0.0; by_passes.len() + 1];
            for (passes, so_far) in by_passes.iter().enumerate() {
                next[passes] += so_far * (1.0 - chance);
                next[passes + 1] += so_far * chance;
            }
            by_passes = next;
        }
        let enough = self.awake().count().div_ceil(2);
        in_percent(check, by_passes[enough..].iter().sum()) + edge_in_words(edge)
    }

    /// Returns whether the party has done a deed, or could do it on the spot.
    pub(super) fn can_do(&self, deed: &Deed) -> bool {
        match deed {
            Deed::Pays => gold_of(&self.delve.party) >= self.story().fee,
            Deed::Passes(_) => true,
            _ => self.run.has_done(self.dungeon, deed),
        }
    }

    pub(super) fn can_meet(&self, needs: &[Deed]) -> bool {
        needs.iter().all(|deed| self.can_do(deed))
    }

    /// Rolls each check that some `needs` ask for, until one fails. Returns whether all were passed.
    pub(super) fn pass_checks(&mut self, needs: &[Deed]) -> bool {
        let dc = self.dungeon.options.party().tier().dc;
        skills_in(needs).all(|skill| self.check(Check::of_skill(skill, dc)))
    }

    /// Pays the story's fee, if some `needs` ask for it.
    pub(super) fn pay_any_fee(&mut self, needs: &[Deed]) {
        let fee = self.story().fee;
        if needs.contains(&Deed::Pays) {
            pay_together(&mut self.delve.party, fee);
            self.told.push(Line::of(format!("It costs you {fee}.")));
        }
    }

    /// Returns what some `needs` take on the spot, to follow the label of a choice: " (Insight 55%, 10 gp)".
    /// It is empty if they take nothing.
    pub(super) fn price_of(&self, needs: &[Deed]) -> String {
        let dc = self.dungeon.options.party().tier().dc;
        let checks = skills_in(needs).map(|skill| self.odds_of(Check::of_skill(skill, dc)));
        let mut parts: Vec<String> = checks.collect();
        if needs.contains(&Deed::Pays) {
            parts.push(self.story().fee.to_string());
        }
        if parts.is_empty() {
            return String::new();
        }
        format!(" ({})", parts.join(", "))
    }
}

/// Returns a check and the chance that a character passes it: "Insight 55%".
pub(super) fn odds_for(character: &Character, check: Check) -> String {
    in_percent(check, chance_of(character, check, Edge::NONE))
}

/// Returns the skill of each check that some `needs` ask for.
fn skills_in(needs: &[Deed]) -> impl Iterator<Item = Skill> {
    needs.iter().filter_map(|deed| match *deed {
        Deed::Passes(skill) => Some(skill),
        _ => None,
    })
}

/// Rolls one character's check, with `edge` and whatever its conditions do to that.
fn roll_check(character: &Character, kind: CheckKind, edge: Edge, die: &mut impl Die) -> D20Roll {
    let bonus = character.figures.check_bonus(kind);
    D20Roll::new(bonus, edge.and(edge_of(character)), die)
}

/// Returns the chance, from 0 to 1, that [`roll_check`] passes a check.
fn chance_of(character: &Character, check: Check, edge: Edge) -> f32 {
    let least_face = i32::from(check.dc) - i32::from(character.figures.check_bonus(check.kind));
    let chance = (21 - least_face).clamp(0, 20) as f32 / 20.0;
    match edge.and(edge_of(character)) {
        Edge::ADVANTAGE => 1.0 - (1.0 - chance).powi(2),
        Edge::DISADVANTAGE => chance.powi(2),
        _ => chance,
    }
}

/// Returns what a character's conditions do to its checks.
fn edge_of(character: &Character) -> Edge {
    let source = Source {
        conditions: character.health.conditions.iter().copied().collect(),
        ..Source::default()
    };
    source.edge_on_checks()
}

fn edge_in_words(edge: Edge) -> &'static str {
    match edge {
        Edge::ADVANTAGE => ", with Advantage",
        Edge::DISADVANTAGE => ", with Disadvantage",
        _ => "",
    }
}

fn in_percent(check: Check, chance: f32) -> String {
    format!("{} {:.0}%", name_of(check.kind), 100.0 * chance)
}

fn name_of(kind: CheckKind) -> String {
    match kind {
        CheckKind::Ability(ability) => ability.to_string(),
        CheckKind::Skill(skill) => skill.to_string(),
        CheckKind::Tool(tool) => tool.to_string(),
    }
}

/// Returns the end of a line that tells a roll: ", against 13 ✓".
fn verdict(dc: u8, has_passed: bool) -> String {
    format!(", against {dc} {}", if has_passed { '✓' } else { '✗' })
}
