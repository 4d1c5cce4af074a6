//! `/add`.

use std::ops::RangeInclusive;

use super::catalogue::{self, Stock};
use super::editor::{Bench, Changed};
use crate::content::{Content, Piece, TrapKind};
use crate::generate::context::Setting;
use crate::generate::describe::usage::Usage;
use crate::generate::furnish;
use crate::generate::options::request;
use crate::generate::stock::traps;
use crate::model::dungeon::{BadEdit, Dungeon, Monster, Mount, Placement, Room, Treasure};
use crate::util::geometry::{Direction, Square};
use crate::util::text;

const COUNTS: RangeInclusive<u8> = 1..=20;

/// As it was typed.
#[derive(Debug, Clone, Default)]
pub struct Addition {
    pub what: String,
    pub count: Option<i64>,
    /// The first one's square.
    pub at: Option<String>,
}

pub fn add(content: &Content, dungeon: &Dungeon, room: &Room, typed: &Addition) -> Changed {
    let (stock, counted) = catalogue::read(content, dungeon, &typed.what)?;
    let count = request::within("count", typed.count.or(counted), COUNTS).map_err(|why| BadEdit(why.0))?.unwrap_or(1);
    let mut bench = Bench::new(Setting::of(content, dungeon), dungeon, room);
    let at =
        typed.at.as_deref().filter(|typed| !typed.trim().is_empty()).map(|typed| bench.square(typed)).transpose()?;
    let times = if count > 1 { format!("{count} × ") } else { String::new() };
    let place = at.map(|at| format!("at {}", bench.name_of(at))).unwrap_or_default();
    let places = (0..count).map(|nth| at.filter(|_| nth == 0));
    let (name, squares): (&str, Changed<Vec<Square>>) = match stock {
        Stock::Monster(name) => (name, places.map(|at| add_monster(&mut bench, name, at)).collect()),
        Stock::Trap(kind) => (&kind.name, places.map(|at| add_trap(&mut bench, kind, at)).collect()),
        Stock::AnyTrap => {
            let kind = traps::choose(bench.setting, Mount::Floor, &mut Usage::default(), &mut bench.dice);
            (&kind.name, places.map(|at| add_trap(&mut bench, kind, at)).collect())
        }
        Stock::Piece(kind, piece) => {
            let squares = places.map(|at| add_piece(&mut bench, kind, piece, at)).collect();
            bench.describe_again(&piece.standing(kind, Square::default(), Direction::South, Placement::Middle));
            (&piece.name, squares)
        }
        Stock::Treasure(item) => {
            bench.room.treasure.push(Treasure { item: format!("{times}{item}"), place, ..Treasure::default() });
            return Ok(bench.finish(format!("Added as treasure: {times}{item}.")));
        }
        Stock::Handout(item, reads) => {
            let report = format!("Added as a handout: {item}. The menu below shows it to the players.");
            bench.room.treasure.push(Treasure { item, reads, ..Treasure::default() });
            return Ok(bench.finish(report));
        }
    };
    let squares = text::listed(squares?.into_iter().map(|at| bench.name_of(at)), "and");
    Ok(bench.finish(format!("Added {times}{name} at {squares}.")))
}

/// It joins whoever is there.
fn add_monster(bench: &mut Bench, name: &str, at: Option<Square>) -> Changed<Square> {
    let side = bench.setting.content.space_of(&bench.dungeon, &Monster::new(name, Square::default())).w;
    let company = bench.room.monsters.last().cloned();
    let at = bench.standing_place(name, side, at, company.as_ref().map(|monster| monster.at))?;
    bench.room.monsters.push(Monster { stray: company.is_some_and(|monster| monster.stray), ..Monster::new(name, at) });
    Ok(at)
}

fn add_trap(bench: &mut Bench, kind: &TrapKind, at: Option<Square>) -> Changed<Square> {
    let at = bench.trap_place(&kind.name, kind.mount, at)?;
    bench.room.traps.push(kind.set(at, bench.setting.party()));
    Ok(at)
}

fn add_piece(bench: &mut Bench, kind: &str, piece: &Piece, at: Option<Square>) -> Changed<Square> {
    let placed = match at {
        Some(at) => bench
            .space(|room| furnish::put_on(room, &piece.standing(kind, at, Direction::South, Placement::Middle), at)),
        None => bench.space(|room| furnish::add_feature(room, kind).and_then(|_| room.last_piece().cloned())),
    };
    let placed = placed.ok_or_else(|| bench.no_space(&piece.name, piece.size.w.max(piece.size.h), at))?;
    let at = placed.at;
    bench.room.furniture.push(placed);
    Ok(at)
}
