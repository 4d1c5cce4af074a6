//! Judges how a fight would go before it is begun, from the foes in sight and the party as it is now.

use super::Referee;
use crate::content::Phrase;
use crate::model::character::Character;
use crate::model::dungeon::StatBlock;
use crate::model::effect::DamageType;
use crate::output::key::Line;

/// A character deals about this much in a turn if it hits, and this much more for each level.
const BASE_DAMAGE: f32 = 7.0;
const DAMAGE_PER_LEVEL: f32 = 2.5;
/// What a character adds to an attack, and a creature whose attacks are not rolled to hit.
const USUAL_ATTACK_BONUS: i8 = 5;
/// A creature that can catch several at once, or paralyse, is this many times as harmful as its damage.
const TRICK_FACTOR: f32 = 1.5;
/// The least peril of a dangerous fight.
const DANGEROUS: f32 = 0.5;

/// How a fight is likely to go.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Odds {
    Easy,
    Hard,
    Dangerous,
    Deadly,
}

impl Odds {
    /// Returns the odds of a fight that has this [`peril`].
    pub fn of(peril: f32) -> Self {
        match peril {
            ..0.3 => Self::Easy,
            ..DANGEROUS => Self::Hard,
            ..1.1 => Self::Dangerous,
            _ => Self::Deadly,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Hard => "hard",
            Self::Dangerous => "dangerous",
            Self::Deadly => "deadly",
        }
    }
}

/// Returns the share of its hit points that a party is likely to lose to some `foes`, if it fells them
/// one by one and the frailest first. It is over 1 if the party is likely to fall before they do.
pub(super) fn peril(party: &[&Character], mut foes: Vec<&StatBlock>) -> f32 {
    let total = |figure: fn(&Character) -> f32| party.iter().map(|one| figure(one)).sum::<f32>();
    let hit_points = total(|one| one.health.hp.into());
    let armour = total(|one| one.figures.ac.into()) / party.len().max(1) as f32;
    let damage = total(|one| BASE_DAMAGE + DAMAGE_PER_LEVEL * f32::from(one.level));

    foes.sort_by_key(|foe| foe.hp);
    let mut rounds = 0.0;
    let mut harm = 0.0;
    for foe in &foes {
        let dealt = damage * chance_to_hit(USUAL_ATTACK_BONUS, foe.ac.into());
        let share_taken = foe.damage_taken(100, DamageType::Slashing).max(50) as f32 / 100.0;
        rounds += f32::from(foe.hp) / (dealt * share_taken).max(1.0);
        let effects = foe.actions.iter().flat_map(|rule| &rule.data().effect);
        let bonus = effects
            .clone()
            .filter_map(|effect| effect.attack_bonus)
            .max();
        let mut chance = chance_to_hit(bonus.unwrap_or(USUAL_ATTACK_BONUS), armour);
        if foe.has_pack_tactics() && foes.len() > 1 {
            chance = 1.0 - (1.0 - chance).powi(2);
        }
        let mut damage = foe.average_turn_damage() as f32;
        if foe.can_disable() || effects.clone().any(|effect| effect.area.is_some()) {
            damage *= TRICK_FACTOR;
        }
        harm += rounds * chance * damage;
    }
    let peril = harm / hit_points.max(1.0);
    // A foe that will not last long may still fell half of the party with its first breath.
    let frailest = party
        .iter()
        .map(|one| u32::from(one.health.most_hp))
        .min()
        .unwrap_or(0);
    let actions = foes.iter().flat_map(|foe| &foe.actions);
    let mut effects = actions.flat_map(|rule| &rule.data().effect);
    if effects.any(|effect| effect.area.is_some() && effect.average_damage() >= frailest) {
        return peril.max(DANGEROUS);
    }
    peril
}

fn chance_to_hit(bonus: i8, armour: f32) -> f32 {
    ((21.0 + f32::from(bonus) - armour) / 20.0).clamp(0.05, 0.95)
}

impl Referee<'_> {
    /// Returns the odds of a fight with the creatures that the party can see in its room.
    pub(super) fn odds(&self) -> Odds {
        let mut foes = Vec::new();
        for monster in &self.room().monsters {
            if self.is_in_sight(monster) {
                foes.extend(self.content.stat_block(self.dungeon, &monster.stat_block));
            }
        }
        let party: Vec<&Character> = self.awake().collect();
        Odds::of(peril(&party, foes))
    }

    /// Returns the line that warns how a fight here would go.
    pub(super) fn odds_line(&self) -> Line {
        let odds = self.odds();
        let phrase = match odds {
            Odds::Easy => Phrase::OddsEasy,
            Odds::Hard => Phrase::OddsHard,
            Odds::Dangerous => Phrase::OddsDangerous,
            Odds::Deadly => Phrase::OddsDeadly,
        };
        let verdict = Line::default().bold(format!("A fight would be {}.", odds.word()));
        verdict.plain(format!(" {}", self.wording(phrase, "", "")))
    }
}
