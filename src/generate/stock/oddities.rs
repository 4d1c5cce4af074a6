//! Something to puzzle over, which may point to another room.

use strum::VariantArray;

use super::treasure;
use crate::content::OddityKind;
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::describe;
use crate::generate::describe::usage::Usage;
use crate::generate::furnish::{self, Furnisher};
use crate::model::dungeon::{
    Dungeon, Floor, Glimpse, Mount, Oddity, Reference, Referent, Room, RoomNumber, Text,
};

/// A placeholder in an oddity's text that names another room.
#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr, VariantArray)]
enum Pointer {
    #[strum(serialize = "{goal_room}")]
    Goal,
    #[strum(serialize = "{secret_room}")]
    SecretDoor,
    #[strum(serialize = "{key_room}")]
    Key,
    #[strum(serialize = "{trap_room}")]
    Trap,
    #[strum(serialize = "{treasure_room}")]
    Treasure,
}

impl Pointer {
    fn of(kind: &OddityKind) -> Option<Self> {
        // Most have none, which one search shows.
        let candidates = if kind.play.contains("_room}") {
            Self::VARIANTS
        } else {
            &[]
        };
        candidates
            .iter()
            .copied()
            .find(|&pointer| kind.play.contains(<&str>::from(pointer)))
    }

    fn target(
        self,
        dungeon: &Dungeon,
        floor: &Floor,
        here: RoomNumber,
        rng: &mut StageRng,
    ) -> Option<RoomNumber> {
        let holds: &dyn Fn(&Room) -> bool = match self {
            Self::Goal => return Some(dungeon.goal).filter(|&goal| goal != here),
            Self::SecretDoor => &|room| has_secret_door(floor, room),
            Self::Key => &|room| {
                room.treasure
                    .iter()
                    .any(|treasure| treasure.opens.is_some())
            },
            Self::Trap => &|room| {
                room.has(Referent::Traps)
                    && room.traps.iter().all(|trap| trap.mount != Mount::Object)
            },
            Self::Treasure => &|room| room.has(Referent::Treasure),
        };
        let rooms = floor
            .rooms
            .iter()
            .filter(|room| room.number != here && holds(room));
        // A clue is worth most before the party gets there.
        rng.weighted(rooms.map(|room| (room.number, if room.number > here { 8 } else { 1 })))
    }

    /// What a restock must then leave be. Doors, keys and the leader never change.
    fn referent(self) -> Option<Referent> {
        match self {
            Self::Goal | Self::SecretDoor | Self::Key => None,
            Self::Trap => Some(Referent::Traps),
            Self::Treasure => Some(Referent::Treasure),
        }
    }
}

fn has_secret_door(floor: &Floor, room: &Room) -> bool {
    floor
        .mouths(room)
        .iter()
        .any(|(_, mouth)| floor.has_secret_door_at(mouth.outside[0]))
}

/// Nothing, if the room has no space for the one that is drawn.
pub fn add<'a>(
    context: GeneratorContext<'a>,
    dungeon: &Dungeon,
    room: &mut Room,
    furnisher: &mut Furnisher,
    usage: &mut Usage<'a>,
    rng: &mut StageRng,
) -> Option<()> {
    let floor = &dungeon.floors[dungeon.locate(room.number)?.0];
    let targets: Vec<_> = Pointer::VARIANTS
        .iter()
        .map(|pointer| pointer.target(dungeon, floor, room.number, rng))
        .collect();
    let has_company = dungeon.story().people_in(room.number).next().is_some();
    let is_possible = |kind: &&OddityKind| {
        kind.themes.include(&context.options.theme)
            && kind.sight.suits(context.tone())
            && [&kind.sight.text, &kind.play]
                .iter()
                .all(|text| context.content.ban.allows_text(text))
            && !(kind.person && has_company)
            && Pointer::of(kind).is_none_or(|pointer| targets[pointer as usize].is_some())
    };
    let kind = usage.freshest(
        rng,
        context.content.oddities.iter().filter(is_possible),
        |kind| &kind.name,
    )?;
    let at = match &kind.piece {
        Some(piece) => furnish::add_feature(furnisher, piece)?,
        None => furnish::stand_aside(furnisher)?,
    };
    let target = Pointer::of(kind).and_then(|pointer| Some((pointer, targets[pointer as usize]?)));
    let gold = treasure::gold(context.party(), 1, rng);
    let text = Text::fill(&kind.play, |placeholder| {
        if placeholder == "gold" {
            return Some(gold.to_string().into());
        }
        let pointed_at = target.map(|(_, room)| format!("room {room}").into());
        describe::word(context, dungeon, placeholder).or(pointed_at)
    });
    let glimpse = Glimpse {
        sight: kind.sight.text.clone(),
        noun: kind.noun.clone(),
        ..Glimpse::default()
    };
    room.oddity = Some(Oddity {
        name: kind.name.clone(),
        text,
        glimpse,
        person: kind.person,
        at: Some(at),
    });
    room.refers_to.extend(target.and_then(|(pointer, room)| {
        Some(Reference {
            room,
            to: pointer.referent()?,
        })
    }));
    Some(())
}
