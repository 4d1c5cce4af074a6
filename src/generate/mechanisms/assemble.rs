//! Puts one mechanism into a dungeon, with its furniture and its words.

use super::changes::{self, FittedChanges};
use super::survey::Survey;
use crate::content::{Function, MechanismKind, MechanismOrder, Toned};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::describe;
use crate::generate::furnish::{self, Furnisher};
use crate::model::dungeon::{
    Consequence, Dungeon, Furniture, Glimpse, Id, Mechanism, Room, RoomChange, RoomNumber, Text,
};
use crate::model::effect::Check;
use crate::util::geometry::{Direction, Square};
use crate::util::text::{self, capitalised};

/// A kind of mechanism, with the rooms that have been chosen for it.
pub struct Siting<'a> {
    pub kind_id: &'a str,
    pub kind: &'a MechanismKind,
    /// The story's order, if it is the story's own.
    pub order: Option<&'a MechanismOrder>,
    /// The room in which it is worked.
    pub room: RoomNumber,
    /// The room that it changes.
    pub target: RoomNumber,
}

/// Adds a mechanism to the dungeon, and returns `None`, having changed nothing, if it does not fit.
/// One that a story orders goes without any furniture for which there is no space.
pub fn install(
    survey: &Survey,
    dungeon: &mut Dungeon,
    siting: &Siting,
    rng: &mut StageRng,
) -> Option<()> {
    let context = survey.context;
    let mut fitted = changes::fit(survey, dungeon, siting, rng)?;
    let room = dungeon.room(siting.room)?;
    let target = dungeon.room(siting.target)?;

    let prop_kind = siting.prop_kind(context);
    let standing_prop = siting
        .order
        .and(room.furniture.iter().find(|piece| piece.kind == prop_kind));
    let new_prop = match standing_prop {
        Some(_) => None,
        None => find_place_for(context, dungeon, siting, room, prop_kind),
    };
    let workings_kind = siting.kind.there.piece.as_ref();
    let workings =
        workings_kind.and_then(|kind| find_place_for(context, dungeon, siting, target, kind));
    let lacks_furniture = new_prop.is_none() || workings.is_some() != workings_kind.is_some();
    if lacks_furniture && siting.order.is_none() {
        return None;
    }
    let prop = standing_prop.or(new_prop.as_ref());
    let at = prop.map_or(room.squares[room.squares.len() / 2], |piece| piece.at);
    if let Some(hatch) = &workings {
        release_beasts_at(hatch.at, &mut fitted);
    }

    let pit = fitted.pit_to_dig.take();
    let way = compass_point(room, target);
    let mechanism = Mechanism {
        at,
        ..write_up(survey, dungeon, siting, fitted, &way, rng)
    };
    let (floor_index, _) = dungeon.locate(siting.target)?;
    dungeon.floors[floor_index].terrain.extend(pit);
    dungeon.room_mut(siting.room)?.furniture.extend(new_prop);
    dungeon.room_mut(siting.target)?.furniture.extend(workings);
    dungeon.story.as_mut()?.mechanisms.push(mechanism);
    Some(())
}

impl<'a> Siting<'a> {
    /// Returns the id of the furniture that stands for the mechanism. An order keeps the look of the
    /// kind that it asked for, even if it has to work as another.
    fn prop_kind(&self, context: GeneratorContext<'a>) -> &'a str {
        match self.order {
            Some(order) => order
                .piece
                .as_ref()
                .unwrap_or(&context.content.mechanisms[&order.kind].piece),
            None => &self.kind.piece,
        }
    }
}

/// Returns a built-in piece of a `kind` that stands where a room has space for it. It leaves space for the
/// room's signature furniture too, unless the story has ordered it and there is no other way.
fn find_place_for(
    context: GeneratorContext,
    dungeon: &Dungeon,
    siting: &Siting,
    room: &Room,
    kind: &str,
) -> Option<Furniture> {
    let place_beside_signature_of = |function: &Function| {
        let furnisher = Furnisher::for_room(context, dungeon, room);
        let (mut added, _) = furnish::build_in(furnisher, function, |furnisher| {
            furnish::add_wall_feature(furnisher, kind)
        });
        added.pop()
    };
    let piece = place_beside_signature_of(context.theme.furnishing_of(room)?);
    if piece.is_none() && siting.order.is_some() {
        return place_beside_signature_of(Function::set_piece());
    }
    piece
}

/// Has any beast that a mechanism lets loose come out at the square of its hatch.
fn release_beasts_at(hatch: Square, fitted: &mut FittedChanges) {
    for consequence in &mut fitted.to_target {
        if let Consequence::Release(beast) = consequence {
            beast.at = hatch;
        }
    }
}

/// Returns the mechanism with all its words and figures, but no square. `way` is the point of the
/// compass at which its target lies.
fn write_up(
    survey: &Survey,
    dungeon: &Dungeon,
    siting: &Siting,
    fitted: FittedChanges,
    way: &str,
    rng: &mut StageRng,
) -> Mechanism {
    let context = survey.context;
    let kind = siting.kind;
    let tier = context.party().tier();
    let for_players = |template: &str| text::fill(template, |_| Some(way.to_owned()));
    let worked_sprite = format!("{}-worked", siting.prop_kind(context));
    let has_worked_sprite = context.content.art.furniture.contains_key(&worked_sprite);

    let mut mechanism = Mechanism {
        id: siting.kind_id.to_owned(),
        serial: Id::NONE,
        kind: siting.kind_id.to_owned(),
        name: kind.name.clone(),
        room: siting.room,
        worked_sprite: if has_worked_sprite {
            worked_sprite
        } else {
            String::new()
        },
        glimpse: glimpse(context, &kind.sights, &kind.noun, rng),
        study: Some(Check::of_skill(kind.study, tier.easy_dc)),
        hint: for_players(&kind.hint),
        action: kind.action.clone(),
        reverse_action: kind.reverse_action.clone(),
        report: for_players(&kind.report),
        does: kind.effect_at(tier),
        ..Mechanism::default()
    };
    let mut use_by_inhabitants = rng
        .any(context.lines(&kind.uses))
        .filter(|_| survey.has_operators);
    if let Some(order) = siting.order {
        mechanism.id.clone_from(&order.id);
        mechanism.name.clone_from(&order.name);
        mechanism.glimpse.sight.clone_from(&order.sight);
        mechanism.glimpse.noun.clone_from(&order.noun);
        if let Some(action) = &order.action {
            mechanism.action.clone_from(action);
        }
        use_by_inhabitants = order.use_by_inhabitants.as_ref();
    }

    let template = template_for_gm(&mechanism, kind, &fitted, use_by_inhabitants);
    mechanism.text = Text::fill_sentences(&template, |placeholder| match placeholder {
        "there" => Some(format!("room {}", siting.target).into()),
        "beyond" => Some(format!("room {}", fitted.beyond?).into()),
        "beast" => fitted.beast.as_deref().map(Text::from),
        _ => describe::placeholder_value(context, dungeon, placeholder),
    });
    mechanism.changes.push(RoomChange {
        room: siting.target,
        glimpse: glimpse(context, &kind.there.signs, &kind.there.noun, rng),
        after: kind.there.after.clone(),
        is_struck: kind.there.struck,
        consequences: fitted.to_target,
    });
    mechanism.changes.extend(fitted.drained);
    mechanism
}

/// Returns the GM's text on a mechanism, with its placeholders still to be filled: how it is worked,
/// what happens, how the party can foresee that, and how the inhabitants use it.
fn template_for_gm(
    mechanism: &Mechanism,
    kind: &MechanismKind,
    fitted: &FittedChanges,
    use_by_inhabitants: Option<&String>,
) -> String {
    let mut words = capitalised(&mechanism.action);
    if let Some(check) = mechanism.does.check {
        words += &format!(" ({check})");
    }
    words += &format!(": {}", kind.play);
    match &fitted.drained {
        Some(drained) if drained.room == mechanism.room => words += " This room drains.",
        Some(drained) => words += &format!(" Room {} drains.", drained.room),
        None => {}
    }
    if let Some(check) = mechanism.study {
        words += &format!(" {check} reveals this.");
    }
    if let Some(sentence) = use_by_inhabitants {
        words += &format!(" {sentence}");
    }
    words
}

/// Returns one of some `sights` that suits the dungeon's tone, with its noun.
fn glimpse(context: GeneratorContext, sights: &[Toned], noun: &str, rng: &mut StageRng) -> Glimpse {
    Glimpse {
        sight: rng.any(context.lines(sights)).cloned().unwrap_or_default(),
        noun: noun.to_owned(),
        ..Glimpse::default()
    }
}

/// Returns the one of the compass's eight points, such as "north-east", at which one room lies from
/// another.
fn compass_point(from: &Room, to: &Room) -> String {
    let offset = to.bounds().twice_centre() - from.bounds().twice_centre();
    let (across, down) = (offset.x.abs(), offset.y.abs());
    if across.max(down) > 2 * across.min(down) {
        return Direction::of(offset).to_string();
    }
    let north_south = if offset.y < 0 {
        Direction::North
    } else {
        Direction::South
    };
    let west_east = if offset.x < 0 {
        Direction::West
    } else {
        Direction::East
    };
    format!("{north_south}-{west_east}")
}
