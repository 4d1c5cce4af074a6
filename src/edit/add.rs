//! `/add`.

use std::ops::RangeInclusive;

use super::catalogue::{self, CatalogueEntry};
use super::editor::{EditResult, RoomEditor};
use crate::content::{Content, Piece, TrapKind};
use crate::generate::context::GeneratorContext;
use crate::generate::describe::usage::Usage;
use crate::generate::furnish;
use crate::generate::options::request;
use crate::generate::stock::traps;
use crate::model::dungeon::{BadEdit, Dungeon, Monster, Mount, Placement, Room, Treasure};
use crate::model::english;
use crate::model::money::Money;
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

pub fn add(content: &Content, dungeon: &Dungeon, room: &Room, typed: &Addition) -> EditResult {
    let (stock, counted) = catalogue::read(content, dungeon, &typed.what)?;
    let count = request::within("count", typed.count.or(counted), COUNTS)
        .map_err(|why| BadEdit(why.0))?
        .unwrap_or(1);
    let mut editor = RoomEditor::new(GeneratorContext::of(content, dungeon), dungeon, room);
    let at = typed
        .at
        .as_deref()
        .filter(|typed| !typed.trim().is_empty())
        .map(|typed| editor.square(typed))
        .transpose()?;
    let times = if count > 1 {
        format!("{count} × ")
    } else {
        String::new()
    };
    let place = at
        .map(|at| format!("at {}", editor.name_of(at)))
        .unwrap_or_default();
    let places = (0..count).map(|nth| at.filter(|_| nth == 0));
    let (name, squares): (&str, EditResult<Vec<Square>>) = match stock {
        CatalogueEntry::Monster(name) => (
            name,
            places
                .map(|at| add_monster(&mut editor, name, at))
                .collect(),
        ),
        CatalogueEntry::Trap(kind) => (
            &kind.name,
            places.map(|at| add_trap(&mut editor, kind, at)).collect(),
        ),
        CatalogueEntry::AnyTrap => {
            let kind = traps::choose(
                editor.context,
                Mount::Floor,
                &mut Usage::default(),
                &mut editor.rng,
            );
            (
                &kind.name,
                places.map(|at| add_trap(&mut editor, kind, at)).collect(),
            )
        }
        CatalogueEntry::Piece(kind, piece) => {
            let squares = places
                .map(|at| add_piece(&mut editor, kind, piece, at))
                .collect();
            editor.describe_again(&piece.standing(
                kind,
                Square::default(),
                Direction::South,
                Placement::Middle,
            ));
            (&piece.name, squares)
        }
        CatalogueEntry::Treasure(item) => {
            let report = add_treasure(&mut editor, &format!("{times}{item}"), place);
            return Ok(editor.finish(report));
        }
        CatalogueEntry::Handout(item, reads) => {
            editor.room.treasure.push(Treasure {
                item: english::names::link(dungeon, &item),
                reads: english::names::link(dungeon, &reads),
                ..Treasure::default()
            });
            let report =
                format!("Added as a handout: {item}. The menu below shows it to the players.");
            return Ok(editor.finish(report));
        }
    };
    let squares = text::listed(squares?.into_iter().map(|at| editor.name_of(at)), "and");
    Ok(editor.finish(format!("Added {times}{name} at {squares}.")))
}

/// Adds a treasure as it was typed, and returns a report that says what it was taken to be worth.
fn add_treasure(editor: &mut RoomEditor, item: &str, place: String) -> String {
    let worth = english::money::read_worth(item);
    editor.room.treasure.push(Treasure {
        item: english::names::link(&editor.dungeon, item),
        worth,
        place,
        ..Treasure::default()
    });

    let mut report = format!("Added as treasure: {item}.");
    if worth != Money::ZERO && worth.to_string() != item {
        report += &format!(" It counts as {worth}.");
    }
    report
}

/// It joins whoever is there.
fn add_monster(editor: &mut RoomEditor, name: &str, at: Option<Square>) -> EditResult<Square> {
    let side = editor
        .context
        .content
        .space_of(&editor.dungeon, &Monster::new(name, Square::default()))
        .w;
    let company = editor.room.monsters.last().cloned();
    let at = editor.standing_place(name, side, at, company.as_ref().map(|monster| monster.at))?;
    editor.room.monsters.push(Monster {
        stray: company.is_some_and(|monster| monster.stray),
        ..Monster::new(name, at)
    });
    Ok(at)
}

fn add_trap(editor: &mut RoomEditor, kind: &TrapKind, at: Option<Square>) -> EditResult<Square> {
    let at = editor.trap_place(&kind.name, kind.mount, at)?;
    editor.room.traps.push(kind.set(at, editor.context.party()));
    Ok(at)
}

fn add_piece(
    editor: &mut RoomEditor,
    kind: &str,
    piece: &Piece,
    at: Option<Square>,
) -> EditResult<Square> {
    let placed = match at {
        Some(at) => editor.space(|room| {
            furnish::put_on(
                room,
                &piece.standing(kind, at, Direction::South, Placement::Middle),
                at,
            )
        }),
        None => editor.space(|room| {
            furnish::add_feature(room, kind).and_then(|_| room.last_piece().cloned())
        }),
    };
    let placed =
        placed.ok_or_else(|| editor.no_space(&piece.name, piece.size.w.max(piece.size.h), at))?;
    let at = placed.at;
    editor.room.furniture.push(placed);
    Ok(at)
}
