//! Reads whom an action affects: "15 ft cone", "one creature the lich can see within 120 feet".

use super::has_qualifier;
use super::scanner::Scanner;
use crate::model::effect::{AreaOfEffect, AreaShape, Circumstance, Effect};
use crate::model::rules::FEET_PER_SQUARE;

/// Reads some words that name only an action's targets, into an effect that has only its targeting.
/// Returns `None` unless all of the words are understood.
pub fn read_targets(text: &str) -> Option<Effect> {
    if let Some(area) = read_area_then_targets(text) {
        return Some(Effect {
            area: Some(area),
            ..Effect::default()
        });
    }
    let mut scanner = Scanner::new(text);
    let effect = scanner
        .attempt(read_one_target)
        .or_else(|| scanner.attempt(read_all_within))
        .or_else(|| read_area_targets(&mut scanner))?;
    scanner.is_finished().then_some(effect)
}

/// Reads the whole of "The dragon exhales fire in a 15-foot cone. Each creature in that area".
fn read_area_then_targets(text: &str) -> Option<AreaOfEffect> {
    let (first_sentence, targets) = text.split_once(". ")?;
    let mut scanner = Scanner::new(targets);
    scanner.expect_any(&["each creature in that ", "each creature in the "])?;
    scanner.expect_any(&["area", "cone", "line"])?;
    if !scanner.is_finished() {
        return None;
    }

    let (description, shape) = first_sentence
        .rsplit_once(" a ")
        .or_else(|| first_sentence.rsplit_once(" an "))?;
    if has_qualifier(description) || description.contains(|letter: char| letter.is_ascii_digit()) {
        return None;
    }
    let mut scanner = Scanner::new(shape);
    let area = read_area(&mut scanner)?;
    scanner.is_finished().then_some(area)
}

/// Reads "one Large or smaller creature it sees within 30 ft", "one creature it has Grappled" or
/// the like.
fn read_one_target(scanner: &mut Scanner) -> Option<Effect> {
    let mut effect = Effect::default();
    scanner.expect("one ")?;
    effect.max_size = scanner.attempt(Scanner::size_limit);
    scanner.skip(" ");
    let must_be_prone = scanner.skip("Prone ");
    scanner.expect_any(&["creature", "target"])?;

    if scanner.attempt(read_in_own_space).is_some() {
        effect.reach = Some(0);
    } else if !must_be_prone && scanner.attempt(read_grappled_by_source).is_some() {
        effect.when = Some(Circumstance::TargetGrappled);
    } else {
        effect.range = Some(read_within(scanner)?);
    }
    if must_be_prone || scanner.skip(" that has the Prone condition") {
        effect.when = Some(Circumstance::TargetProne);
    }
    Some(effect)
}

/// Reads " in its space" or " in the swarm's space".
fn read_in_own_space(scanner: &mut Scanner) -> Option<()> {
    scanner.expect(" in ")?;
    if !scanner.skip("its") {
        scanner.source_name()?;
        scanner.expect("'s")?;
    }
    scanner.expect(" space")
}

/// Reads " it has Grappled" or " Grappled by the chuul".
fn read_grappled_by_source(scanner: &mut Scanner) -> Option<()> {
    if scanner.skip(" it has Grappled") {
        return Some(());
    }
    scanner.expect(" Grappled by ")?;
    scanner.source_name()
}

/// Reads " within 30 ft", " it sees within 30 ft" or " the lich can see within 30 feet of it".
fn read_within(scanner: &mut Scanner) -> Option<u16> {
    if !scanner.skip_any(&[" it sees", " it can see", " that it can see"]) {
        scanner.attempt(|scanner| {
            scanner.expect_any(&[" that ", " "])?;
            scanner.source_name()?;
            scanner.expect(" can see")
        });
    }
    scanner.expect(" within ")?;
    let feet = scanner.feet()?;
    scanner.skip_source_after(" of ");
    Some(feet)
}

/// Reads "each creature within 10 feet of the mephit".
fn read_all_within(scanner: &mut Scanner) -> Option<Effect> {
    let enemies_only = scanner.choose(&[("each creature", false), ("each enemy", true)])?;
    let feet = read_within(scanner)?;
    Some(Effect {
        area: Some(AreaOfEffect::new(AreaShape::Emanation, feet)),
        enemies_only,
        ..Effect::default()
    })
}

/// Reads "enemies in a 20 ft radius sphere at a point it sees within 90 ft", "explodes on dying:
/// 5 ft emanation" or the like.
fn read_area_targets(scanner: &mut Scanner) -> Option<Effect> {
    let when = scanner.choose(&[
        ("explodes on death: ", Circumstance::SourceDies),
        ("explodes on dying: ", Circumstance::SourceDies),
        ("explodes on dying. ", Circumstance::SourceDies),
        (
            "a creature starting its turn in ",
            Circumstance::TargetStartsTurn,
        ),
        (
            "any creature that starts its turn in ",
            Circumstance::TargetStartsTurn,
        ),
    ]);
    let enemies_only = scanner.skip_any(&["enemies in ", "each enemy in "]);
    scanner.skip("each creature in ");
    scanner.skip_any(&["a ", "an "]);
    let area = read_area(scanner)?;
    scanner.skip_source_after(" originating from ");

    let mut range = None;
    if scanner.skip_any(&[" at a point", " on a point", " centered on a point"]) {
        range = Some(read_within(scanner)?);
    }
    Some(Effect {
        when,
        range,
        area: Some(area),
        enemies_only,
        ..Effect::default()
    })
}

/// Reads an area of any shape: "15 ft cone", "20-foot-radius Sphere".
fn read_area(scanner: &mut Scanner) -> Option<AreaOfEffect> {
    if let Some(area) = scanner
        .attempt(read_line)
        .or_else(|| scanner.attempt(read_cylinder))
    {
        return Some(area);
    }
    let feet = scanner.feet()?;
    scanner.expect_any(&[" radius ", "-radius ", " "])?;
    Some(AreaOfEffect::new(scanner.named()?, feet))
}

/// Reads "30 ft line, 5 ft wide", "30-foot line that is 5 feet wide" or "30-foot-long, 5-foot-wide
/// Line".
fn read_line(scanner: &mut Scanner) -> Option<AreaOfEffect> {
    let mut line = AreaOfEffect::new(AreaShape::Line, scanner.feet()?);
    scanner.expect_any(&[" line, ", " line that is ", "-long, "])?;
    let width = scanner.feet()?;
    scanner.expect_any(&[" wide", "-wide line"])?;
    if i32::from(width) > FEET_PER_SQUARE {
        line.width = Some(width);
    }
    Some(line)
}

/// Reads "cylinder of 10 ft radius, 40 ft high," or "10-foot-radius, 40-foot-high Cylinder". The
/// height is not kept, as maps are flat.
fn read_cylinder(scanner: &mut Scanner) -> Option<AreaOfEffect> {
    scanner.skip("cylinder of ");
    let radius = scanner.feet()?;
    scanner.expect_any(&[" radius, ", "-radius, "])?;
    let _height = scanner.feet()?;
    scanner.expect_any(&[" high,", "-high cylinder"])?;
    Some(AreaOfEffect::new(AreaShape::Cylinder, radius))
}
