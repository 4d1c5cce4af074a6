//! Something to puzzle over, which may point to another room.

use strum::VariantArray;

use super::dice::Dice;
use super::setting::Setting;
use super::treasure;
use super::usage::Usage;
use crate::content::OddityKind;
use crate::dungeon::{Dungeon, Floor, Inhabitants, Mount, Reference, Referent, Room, RoomNumber};
use crate::text;

pub struct Chosen<'a> {
    pub kind: &'a OddityKind,
    pub text: String,
    pub refers_to: Option<Reference>,
}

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
        let candidates = if kind.play.contains("_room}") { Self::VARIANTS } else { &[] };
        candidates.iter().copied().find(|&pointer| kind.play.contains(<&str>::from(pointer)))
    }

    fn target(self, dungeon: &Dungeon, floor: &Floor, here: RoomNumber, dice: &mut Dice) -> Option<RoomNumber> {
        let holds: &dyn Fn(&Room) -> bool = match self {
            Self::Goal => return Some(dungeon.goal).filter(|&goal| goal != here),
            Self::SecretDoor => &|room| has_secret_door(floor, room),
            Self::Key => &|room| room.treasure.iter().any(|treasure| treasure.opens.is_some()),
            Self::Trap => {
                &|room| room.has(Referent::Traps) && room.traps.iter().all(|trap| trap.mount != Mount::Object)
            }
            Self::Treasure => &|room| room.has(Referent::Treasure),
        };
        let rooms = floor.rooms.iter().filter(|room| room.number != here && holds(room));
        // A clue is worth most before the party gets there.
        dice.weighted(rooms.map(|room| (room.number, if room.number > here { 8 } else { 1 })))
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
    floor.mouths(room).iter().any(|(_, mouth)| floor.has_secret_door_at(mouth.outside[0]))
}

pub fn choose<'a>(
    setting: Setting<'a>,
    dungeon: &Dungeon,
    floor: &Floor,
    here: RoomNumber,
    inhabitants: &Inhabitants,
    usage: &mut Usage<'a>,
    dice: &mut Dice,
) -> Option<Chosen<'a>> {
    let options = setting.options;
    let targets: Vec<_> = Pointer::VARIANTS.iter().map(|pointer| pointer.target(dungeon, floor, here, dice)).collect();
    let is_possible = |kind: &&OddityKind| {
        kind.themes.include(&options.theme)
            && Pointer::of(kind).is_none_or(|pointer| targets[pointer as usize].is_some())
    };
    let kind = usage.freshest(dice, setting.content.oddities.iter().filter(is_possible), |kind| &kind.name)?;
    let target = Pointer::of(kind).and_then(|pointer| Some((pointer, targets[pointer as usize]?)));

    let tier = setting.party().tier();
    let gold = treasure::gold(setting.party(), 1, dice);
    let text = text::fill(&kind.play, |name| match name {
        "easy" => Some(tier.easy_dc.to_string()),
        "dc" => Some(tier.dc.to_string()),
        "hard" => Some(tier.hard_dc.to_string()),
        "damage" => Some(tier.damage.to_owned()),
        "healing" => Some(tier.healing.to_owned()),
        "gold" => Some(format!("{gold} gp")),
        _ => inhabitants.word(name).or(target.map(|(_, room)| format!("room {room}"))),
    });
    let refers_to = target.and_then(|(pointer, room)| Some(Reference { room, to: pointer.referent()? }));
    Some(Chosen { kind, text, refers_to })
}
