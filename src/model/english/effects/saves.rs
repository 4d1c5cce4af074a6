//! Reads saving throws, and what a failure or a success brings.

use super::consequences::read_consequences;
use super::scanner::Scanner;
use super::targets::read_targets;
use crate::model::effect::{Circumstance, Effect, Rider, Save};

/// The ways to say that a successful save takes half the damage and escapes everything else. They
/// are in lower case, and each comes before any shorter one that it begins with.
const HALF_ON_SUCCESS: [&str; 14] = [
    ", half on a success",
    ", half damage only on a success",
    "; half damage only on a success",
    "; a success takes half damage and nothing else",
    ". success: half damage only",
    ". success: half damage, no push",
    ". success: half damage",
    ", or half as much damage on a successful one",
    ", or half as much damage on a successful save",
    ", or half as much damage on a success",
    ", or half as much on a successful one",
    " or half as much damage on a successful one",
    ". on a successful save, the creature takes half as much damage",
    ". on a success, it takes half as much damage",
];
/// The words between a save and what happens on a failure.
const FAILURE_OPENINGS: [&str; 5] = [
    " or ",
    ", taking ",
    ". Failure: ",
    ". On a failure, ",
    ". On a failed save, ",
];
/// The words between an action's targets and its save.
const LINKS_TO_SAVE: [&str; 5] = [
    ", ",
    ": ",
    " must make a ",
    " must succeed on a ",
    " makes a ",
];

/// A saving throw, and as much as could be read of what happens on a failure.
pub struct SaveAndFailure {
    pub save: Save,
    pub failure: Vec<Rider>,
}

impl SaveAndFailure {
    /// Makes this the main save of an effect. Plain damage at the head of the failure becomes the
    /// effect's own damage, which is what a success may halve.
    pub fn add_to(mut self, effect: &mut Effect) {
        if self.failure.first().is_some_and(is_plain_damage) {
            effect.damage = self.failure.remove(0).damage;
        }
        effect.save = Some(self.save);
        effect.riders = self.failure;
    }
}

/// Returns whether a rider only deals damage, to any target and in any circumstances.
fn is_plain_damage(rider: &Rider) -> bool {
    let plain = Rider {
        damage: rider.damage.clone(),
        ..Rider::default()
    };
    *rider == plain
}

/// Reads a creature's action that forces a save: "15 ft cone, DC 11 Dex save, 5d6 fire, half on a
/// success". If its targets are not understood, the GM is left to choose them.
pub fn read_save_action(text: &str) -> Option<Effect> {
    let (before_save, mut scanner) = find_first_save(text)?;
    let labelled_save = scanner.attempt(read_labelled_save);
    let save = labelled_save.or_else(|| read_save(&mut scanner))?;
    let targets = if labelled_save.is_some() {
        scanner.skip(", ");
        read_targets_after_label(before_save, scanner.take_while(|next| next != '.'))
    } else {
        let mut without_links = LINKS_TO_SAVE
            .iter()
            .map(|link| before_save.strip_suffix(link));
        without_links.find_map(|targets| read_targets(targets?))
    };

    let outcome = read_failure(&mut scanner, save)?;
    // With neither, the save may as well be one that the creature itself makes.
    if targets.is_none() && outcome.failure.is_empty() && labelled_save.is_none() {
        return None;
    }
    let mut effect = targets.unwrap_or_else(Effect::words_only);
    effect.needs_gm |= !scanner.is_finished() || outcome.failure.is_empty();
    outcome.add_to(&mut effect);
    Some(effect)
}

/// Returns the text before a stat block's first saving throw, and a scanner at that saving throw.
fn find_first_save(text: &str) -> Option<(&str, Scanner<'_>)> {
    let after_spaces = text.match_indices(' ').map(|(index, _)| index + 1);
    for start in std::iter::once(0).chain(after_spaces) {
        let (before, rest) = text.split_at(start);
        let mut ahead = Scanner::new(rest);
        if ahead.attempt(read_labelled_save).is_some() || read_dc_first(&mut ahead).is_some() {
            return Some((before, Scanner::new(rest)));
        }
    }
    None
}

/// Reads the targets that follow "Dexterity Saving Throw: DC 12", given the words before that.
fn read_targets_after_label(before_label: &str, targets: &str) -> Option<Effect> {
    let mut effect = read_targets(targets)?;
    if before_label.ends_with(" explodes when it dies. ") {
        effect.when = Some(Circumstance::SourceDies);
    } else if !before_label.is_empty() {
        effect.needs_gm = true;
    }
    Some(effect)
}

/// Reads "DC 13 Dex save or 2d6 fire and Prone; half damage only on a success", as far as it can.
///
/// Returns `None` if no save comes next, or if it is unclear whether a success takes half damage.
pub fn read_save_and_failure(scanner: &mut Scanner) -> Option<SaveAndFailure> {
    let save = read_save(scanner)?;
    read_failure(scanner, save)
}

/// Reads what follows a save. Returns `None` if it is unclear whether a success takes half damage.
fn read_failure(scanner: &mut Scanner, mut save: Save) -> Option<SaveAndFailure> {
    let mut failure = Vec::new();
    let mut ahead = *scanner;
    // "Dex save, 2d6 fire" does not say that a success avoids the damage, unless it goes on to.
    if ahead.skip_any(&FAILURE_OPENINGS) || (ahead.skip(", ") && later_says_half(ahead.unread())) {
        failure = read_consequences(&mut ahead);
    }
    if !failure.is_empty() {
        ahead.skip_any(&[" on a failed save", " on a failure"]);
        *scanner = ahead;
    }
    save.half_on_success = scanner.skip_any(&HALF_ON_SUCCESS) || later_says_half(scanner.unread());
    if !save.half_on_success && may_halve_damage(scanner.unread()) {
        return None;
    }
    Some(SaveAndFailure { save, failure })
}

/// Reads a saving throw in any of its wordings.
fn read_save(scanner: &mut Scanner) -> Option<Save> {
    scanner
        .attempt(read_dc_first)
        .or_else(|| scanner.attempt(read_labelled_save))
        .or_else(|| read_ability_first(scanner))
}

/// Reads "DC 13 Dex save" or "DC 13 Dexterity saving throw".
fn read_dc_first(scanner: &mut Scanner) -> Option<Save> {
    scanner.expect("DC ")?;
    let dc = scanner.dc()?;
    scanner.expect(" ")?;
    let ability = scanner.named()?;
    scanner.expect_any(&[" saving throw", " save"])?;
    Some(Save::new(ability, dc))
}

/// Reads "Dexterity Saving Throw: DC 13".
fn read_labelled_save(scanner: &mut Scanner) -> Option<Save> {
    let ability = scanner.word();
    scanner.expect(" Saving Throw: DC ")?;
    Some(Save::new(ability.parse().ok()?, scanner.dc()?))
}

/// Reads "Dex save 13" or "Dex 13", as traps and furniture have it.
fn read_ability_first(scanner: &mut Scanner) -> Option<Save> {
    let ability = scanner.named()?;
    scanner.expect_any(&[" save DC ", " save ", " "])?;
    Some(Save::new(ability, scanner.dc()?))
}

/// Returns whether the words after a save say that a success takes half damage, before they give
/// the DC of any other save that this could belong to.
fn later_says_half(after_save: &str) -> bool {
    let lowered = after_save.to_ascii_lowercase().replace("escape dc", "");
    let own_words = lowered.split(" dc ").next().unwrap_or_default();
    HALF_ON_SUCCESS
        .iter()
        .any(|phrase| own_words.contains(phrase))
}

/// Returns whether words that were not understood speak of halving anything but speed or cover.
fn may_halve_damage(unread: &str) -> bool {
    let mut rest = unread.to_ascii_lowercase();
    for harmless in [
        "half speed",
        "half its",
        "speed is halved",
        "speed halved",
        "half cover",
    ] {
        rest = rest.replace(harmless, "");
    }
    rest.contains("half") || rest.contains("halve")
}
