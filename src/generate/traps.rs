//! Chooses traps and scales them to the party's level.

use super::dice::Dice;
use super::setting::Setting;
use super::usage::Usage;
use crate::content::TrapKind;
use crate::dungeon::{Floor, Id, Mount, Trap};
use crate::geometry::Square;
use crate::rules::Party;
use crate::text;

pub fn choose<'a>(setting: Setting<'a>, mount: Mount, usage: &mut Usage<'a>, dice: &mut Dice) -> &'a TrapKind {
    let options = setting.options;
    let suits = |kind: &&TrapKind| {
        kind.mount == mount && kind.themes.include(&options.theme) && kind.from_level <= options.party_level
    };
    usage
        .freshest(dice, setting.content.traps.iter().filter(suits), |kind| &kind.name)
        .expect("every mount has a trap for every theme and level")
}

pub fn set(kind: &TrapKind, at: Square, party: Party) -> Trap {
    let scaled = |template: &str| {
        text::fill(template, |name| kind.tiers[party.tier().index].get(name.parse::<usize>().ok()?).cloned())
    };
    Trap {
        id: Id::NONE,
        name: kind.name.clone(),
        mount: kind.mount,
        at,
        tell: scaled(&kind.tell),
        trigger: scaled(&kind.trigger),
        find: scaled(&kind.find),
        defeat: scaled(&kind.defeat),
        effect: scaled(&kind.effect),
    }
}

/// Traps the middle of about one passage for every ten rooms, favouring the long ones.
pub fn set_in_passages(setting: Setting, floor: &mut Floor, dice: &mut Dice) {
    let mut usage = Usage::default();
    for _ in 0..(floor.rooms.len() + dice.index(8)) / 11 {
        let untrapped = floor.passages.iter_mut().filter(|passage| passage.traps.is_empty());
        let narrow = untrapped.map(|passage| {
            let length = passage.squares[0].distance(passage.squares[passage.squares.len() - 1]) + 1;
            let weight = if length as usize == passage.squares.len() || length > 3 { (length - 2).max(0) } else { 0 };
            (passage, weight as u32)
        });
        if let Some(passage) = dice.weighted(narrow) {
            let at = passage.squares[passage.squares.len() / 2];
            passage.traps.push(set(choose(setting, Mount::Floor, &mut usage, dice), at, setting.party()));
        }
    }
}
