//! A fight as everyone at the table sees it.

use super::{CreatureView, FloorView, Health, Token, View};
use crate::fight::{
    AttackOption, Battle, LogEntry, Manner, MoveOption, Status, Stunt, TurnOption, Wounds,
};
use crate::model::character::{Class, Vitality};
use crate::model::dungeon::square_name_from;
use crate::model::run::Retreat;
use crate::util::geometry::{Rect, Square};
use crate::util::text;

/// A fight as the players may see it, with no hidden creature, and no creature's figures.
pub struct FightView {
    pub view: View,
    /// The name of each room that it is being fought in.
    pub places: Vec<String>,
    pub ground: FightGround,
    pub round: u32,
    /// The number that names the present turn.
    pub turn_serial: u32,
    pub fighters: Vec<FighterView>,
    /// What the players have lately seen happen, the oldest first.
    pub log: Vec<LogEntry>,
    /// This is `None` unless it is a character's turn.
    pub choices: Option<TurnChoices>,
}

/// All that is in the picture of a fight.
#[derive(Debug, Clone, PartialEq)]
pub struct FightGround {
    /// The revealed rooms and passages in and round `frame`, with the tokens on them.
    pub floor: FloorView,
    /// The squares that are drawn. It holds every room with a token in it, and grows to hold those
    /// in passages.
    pub frame: Rect,
    /// The square A1. It is that of the room in which the fight began, so that no name ever changes
    /// and that room's card stays true.
    pub origin: Square,
}

/// One fighter in the order of turns, as the players may see it.
pub struct FighterView {
    pub label: String,
    pub name: String,
    pub is_character: bool,
    pub is_acting: bool,
    /// This is `None` for a guest, whose player keeps its hit points.
    pub wounds: Option<Wounds>,
    pub retreat: Option<Retreat>,
    pub is_out_of_sight: bool,
    pub is_trapped: bool,
    /// The label of the foe on whom a character can make an Opportunity Attack now.
    pub opportunity: Option<String>,
    pub statuses: Vec<Status>,
    /// The death saves of a character who is down.
    pub death_saves: Option<DeathSaves>,
}

/// How a character who is down stands between life and death.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DeathSaves {
    Dying { successes: u8, failures: u8 },
    Stable,
    Dead,
}

/// What the character whose turn it is can still do.
pub struct TurnChoices {
    pub label: String,
    pub name: String,
    pub owes_death_save: bool,
    pub can_break_free: bool,
    pub can_dodge: bool,
    /// Whether it has walked as far as the party has seen, so that only the GM can take it further.
    pub is_at_edge_of_the_known: bool,
    /// Whether the bot has attacks for it, which takes a class. If not, its player rolls them.
    pub has_own_actions: bool,
    pub attacks: Vec<AttackOption>,
    /// The leader's weakness and a potion, if it can use those.
    pub extras: Vec<TurnOption>,
    pub stunts: Vec<Stunt>,
    pub moves: Vec<MoveOption>,
    /// How far it can still walk without a Dash.
    pub feet_left: u16,
}

impl FightView {
    /// Returns the players' view of a fight, given their `view` of the dungeon, or `None` if the GM
    /// has hidden the fight's room from them again.
    pub fn new(view: View, battle: &Battle) -> Option<Self> {
        let fight = &battle.fight;
        let floor = view.floor_of(fight.room)?;
        let mut fighters = Vec::new();
        let mut tokens = Vec::new();
        let mut standing = Vec::new();
        let seen: Vec<Square> = floor.squares().collect();
        for index in battle.everyone() {
            let fighter = battle.fighter(index);
            if fighter.is_hidden() {
                continue;
            }
            let is_in_sight = fighter.is_character() || seen.contains(&fighter.at);
            let shown = FighterView::new(battle, index, !is_in_sight);
            if is_in_sight && shown.retreat != Some(Retreat::Fled) {
                tokens.push(token_of(battle, index, &shown));
                if fighter.is_on_floor() {
                    standing.push(fighter.at);
                }
            }
            fighters.push(shown);
        }

        let mut rooms: Vec<_> = floor.rooms.iter().collect();
        rooms.retain(|room| standing.iter().any(|at| room.squares.contains(at)));
        standing.retain(|at| rooms.iter().all(|room| !room.squares.contains(at)));
        if rooms.is_empty() {
            rooms.extend(view.room(battle.party_room()?.number));
        }
        let of_rooms = rooms.iter().map(|room| room.bounds());
        let frame = of_rooms
            .chain(standing.iter().map(|&at| Rect::of(at)))
            .reduce(Rect::union)?;
        let mut shown = match rooms[..] {
            [room] if standing.is_empty() => room.as_own_floor(),
            _ => part_of(floor, frame),
        };
        set_out_tokens(&mut shown, battle, tokens);
        let in_rooms = shown.rooms.iter_mut().flat_map(|room| &mut room.doors);
        let in_passages = shown
            .passages
            .iter_mut()
            .flat_map(|passage| &mut passage.doors);
        for door in in_rooms.chain(in_passages) {
            door.is_open |= fight.passed_doors.contains(&door.at);
        }

        let mut log = fight.log.clone();
        log.retain(|entry| !entry.is_secret);
        Some(Self {
            places: rooms.iter().map(|room| room.name.clone()).collect(),
            ground: FightGround {
                floor: shown,
                frame,
                origin: view.room(fight.room)?.bounds().at(),
            },
            round: fight.round,
            turn_serial: fight.turn_serial,
            fighters,
            log,
            choices: TurnChoices::new(battle),
            view,
        })
    }
}

impl FightGround {
    /// Returns a square's name on the picture, such as "E4".
    pub fn name_of(&self, at: Square) -> String {
        square_name_from(self.origin, at)
    }

    /// Returns the square of revealed floor that a typed name such as "e 4" means, if any. Letters
    /// repeat on a board of over 26 columns, and the square that is meant is then the one nearer `from`.
    pub fn square_named(&self, typed: &str, from: Square) -> Option<Square> {
        let wanted = text::fold(typed).replace(' ', "");
        let squares = self.floor.squares();
        let named = squares.filter(|&at| self.name_of(at).eq_ignore_ascii_case(&wanted));
        named.min_by_key(|at| at.distance(from))
    }
}

impl FighterView {
    fn new(battle: &Battle, index: usize, is_out_of_sight: bool) -> Self {
        let fighter = battle.fighter(index);
        let mut statuses = battle.statuses(index);
        // Nobody can tell from outside that a creature concentrates.
        statuses.retain(|&status| fighter.is_character() || status != Status::Concentrating);
        Self {
            label: fighter.label.clone(),
            name: battle.name_at_the_table(index).to_owned(),
            opportunity: battle
                .opportunity(index)
                .filter(|_| fighter.is_character())
                .map(|target| battle.fighter(target).label.clone()),
            is_character: fighter.is_character(),
            is_acting: seems_to_act(battle) == Some(index),
            wounds: battle.wounds(index),
            retreat: fighter.foe.as_ref().and_then(|foe| foe.retreat),
            is_out_of_sight,
            is_trapped: battle.is_trapped(index),
            statuses,
            death_saves: DeathSaves::of(battle, index),
        }
    }
}

impl DeathSaves {
    /// Returns how a fighter stands, if it is a member of the party who is down.
    pub fn of(battle: &Battle, index: usize) -> Option<Self> {
        let health = &battle.character(index)?.health;
        match health.vitality() {
            Vitality::Conscious => None,
            Vitality::Dying => Some(Self::Dying {
                successes: health.successes,
                failures: health.failures,
            }),
            Vitality::Stable => Some(Self::Stable),
            Vitality::Dead => Some(Self::Dead),
        }
    }
}

impl TurnChoices {
    /// Returns the choices of the fighter whose turn it is, if that is a character.
    fn new(battle: &Battle) -> Option<Self> {
        let index = battle.fight.acting_index()?;
        let fighter = battle.fighter(index);
        if !fighter.is_character() {
            return None;
        }
        let battle = &battle.as_party_believes();
        let has_action = battle.has_action(index);
        let feet_left = battle.feet_left(index);
        let mut choices = Self {
            label: fighter.label.clone(),
            name: fighter.name.clone(),
            owes_death_save: battle.owes_death_save(index),
            can_break_free: has_action && battle.can_break_free(index),
            can_dodge: has_action,
            is_at_edge_of_the_known: battle.is_at_edge_of_the_known(index),
            has_own_actions: !battle.actions(index).is_empty(),
            attacks: battle.attacks(index),
            extras: Vec::from_iter(battle.weakness_option(index)),
            stunts: Vec::new(),
            moves: Vec::new(),
            feet_left,
        };
        choices.extras.extend(battle.potion_option(index));
        if has_action {
            choices.stunts = battle.stunts(index);
            // "Use the desk" would tell a player nothing, so such uses are left to the GM's tracker.
            choices.stunts.retain(|stunt| {
                stunt.manner != Manner::Handle || battle.content.stunts.contains_key(&stunt.kind)
            });
        }
        if has_action || feet_left > 0 {
            choices.moves = battle.moves(index);
        }
        Some(choices)
    }
}

/// Returns the fighter whose turn it seems to be. A board with no turn marked would give a hidden
/// creature away, so its turn is shown as that of a creature next to it in the order, if there is one.
fn seems_to_act(battle: &Battle) -> Option<usize> {
    let acting = battle.fight.acting_index()?;
    let is_shown = |&index: &usize| !battle.fighter(index).is_hidden();
    if is_shown(&acting) {
        return Some(acting);
    }
    let is_able = |&index: &usize| battle.fighter(index).is_character() || battle.can_act(index);
    let shown = battle.everyone().filter(is_shown).filter(is_able);
    let next = shown.clone().find(|&index| index > acting);
    let previous = shown.rev().find(|&index| index < acting);
    let mut neighbours = next.into_iter().chain(previous);
    neighbours.find(|&index| !battle.fighter(index).is_character())
}

/// Returns the rooms of a floor that overlap `frame`, with the passages in and just outside it.
fn part_of(floor: &FloorView, frame: Rect) -> FloorView {
    let mut part = floor.clone();
    let margin = frame.grown(1);
    part.rooms
        .retain(|room| room.squares.iter().any(|&at| margin.contains(at)));
    part.passages
        .retain(|passage| passage.squares.iter().any(|&at| margin.contains(at)));
    let squares: Vec<Square> = part.squares().collect();
    for terrain in &mut part.terrain {
        terrain.squares.retain(|at| squares.contains(at));
        terrain.crossings.retain(|at| squares.contains(at));
    }
    part.terrain.retain(|terrain| !terrain.squares.is_empty());
    part
}

/// Puts the fighters' tokens on a floor, in place of the view's own tokens for the same creatures.
fn set_out_tokens(floor: &mut FloorView, battle: &Battle, tokens: Vec<CreatureView>) {
    let bystanders = battle.bystanders();
    for room in &mut floor.rooms {
        let is_roused = battle.fight.has_roused(room.number);
        room.creatures.retain(|creature| match creature.token {
            Token::Person => bystanders.iter().any(|one| one.at == creature.space.at()),
            _ => !is_roused,
        });
        // Once the fight has ended, the view has its dead too, on the squares where they began.
        if is_roused && battle.has_been_logged() {
            room.dead.clear();
        }
    }
    // Tokens are drawn over the whole floor, whichever room lists them.
    let Some(room) = floor.rooms.last_mut() else {
        return;
    };
    for token in tokens {
        if token.health == Health::Dead {
            room.dead.push(token);
        } else {
            room.creatures.push(token);
        }
    }
}

/// Returns the token that stands for a fighter on the picture.
fn token_of(battle: &Battle, index: usize, shown: &FighterView) -> CreatureView {
    let content = battle.content;
    let fighter = battle.fighter(index);
    let mut token = CreatureView {
        name: fighter.name.clone(),
        is_acting: shown.is_acting,
        ..CreatureView::character(content, &fighter.label, fighter.rect())
    };
    token.health = match (shown.wounds, shown.death_saves) {
        (_, Some(DeathSaves::Dying { .. } | DeathSaves::Stable)) => Health::Down,
        (Some(Wounds::Down), _) => Health::Dead,
        (Some(Wounds::Bloodied), _) => Health::Bloodied,
        _ => Health::Unhurt,
    };
    if let Some(foe) = &fighter.foe {
        let is_peaceful = foe.is_ally || foe.retreat.is_some();
        token.token = if is_peaceful {
            Token::Person
        } else {
            Token::Creature
        };
        token.portrait = content.portrait_for_players(&foe.stat_block, battle.block(index));
    } else if let Some(character) = battle.character(index) {
        let class = character.class.map(<&str as From<Class>>::from);
        token.portrait = content.portraits.of_character(class);
    }
    token
}
