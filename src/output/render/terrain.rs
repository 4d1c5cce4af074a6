//! Pools, scars, tracks and changes of height.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

use super::painter::{Painter, any_facing};
use super::walls::{Walls, arrays, points};
use crate::content::Material;
use crate::model::dungeon::{Terrain, TerrainKind};
use crate::util::geometry::{Direction, Grid, Point, Rect, Square, outline, pieces_of};
use crate::view::FloorView;

/// In squares.
const SHORE_WIDTH: f32 = 0.045;
const BRINK_WIDTH: f32 = 0.09;
/// One square of water in so many has a ripple.
const RIPPLE_RARITY: u32 = 3;
/// The grid and the shadow show through water and earth, but no darker than this.
const MOST_INK_SHOWING: u8 = 6;
const CHASM_INK: u8 = 13;
/// For the GM's hint of a scar's course through the rock.
const BURIED_CHASM_INK: u8 = 9;

/// The material that a scar or a pool is painted in, and its least ink.
fn paint_of(kind: TerrainKind) -> (Material, u8) {
    match kind {
        TerrainKind::Stream => (Material::Water, 0),
        TerrainKind::Chasm => (Material::Rock, CHASM_INK),
        TerrainKind::Burrow => (Material::Darkwood, 0),
        _ => (Material::Rock, 0),
    }
}

fn rough_edges(squares: &[Square]) -> Vec<Vec<Point>> {
    outline::boundaries(squares)
        .iter()
        .map(|edge| outline::rounded(&outline::natural(edge)))
        .collect()
}

/// The edges of some squares, which run up to the walls.
fn shores(squares: &[Square], shown: &Grid<bool>, walls: &Walls) -> Vec<Vec<Point>> {
    let rock = squares
        .iter()
        .flat_map(|at| at.neighbours())
        .filter(|&at| !shown.get(at));
    let lapped: Vec<Square> = squares.iter().copied().chain(rock).collect();
    points(arrays(&rough_edges(&lapped)).overlay(
        &arrays(&walls.rings),
        OverlayRule::Intersect,
        FillRule::NonZero,
    ))
}

impl Painter<'_> {
    /// Before the rock is hatched over it.
    pub(super) fn bury_scars(&mut self, floor: &FloorView) {
        for scar in floor
            .terrain
            .iter()
            .filter(|terrain| !terrain.buried.is_empty())
        {
            let (material, ink) = paint_of(scar.kind);
            let edges = rough_edges(&[scar.buried.as_slice(), &scar.squares].concat());
            self.wash(&edges, material, ink.min(BURIED_CHASM_INK));
            self.trace(&edges, SHORE_WIDTH);
        }
    }

    pub(super) fn lay_terrain(&mut self, floor: &FloorView, walls: &Walls) {
        let shown = Grid::of(&Vec::from_iter(floor.squares()));
        for room in floor.rooms.iter().filter(|room| !room.water.is_empty()) {
            self.lay_scar(
                TerrainKind::Stream,
                &room.water,
                &shores(&room.water, &shown, walls),
            );
        }
        for terrain in &floor.terrain {
            match terrain.kind {
                TerrainKind::Rails => self.lay_rails(&terrain.squares),
                TerrainKind::Steps => self.lay_steps(terrain),
                TerrainKind::Ledge => self.lay_ledge(terrain, &shown),
                kind => self.lay_scar(
                    kind,
                    &terrain.squares,
                    &shores(&terrain.squares, &shown, walls),
                ),
            }
            self.lay_bridges(terrain, &shown);
        }
    }

    fn wash(&mut self, edges: &[Vec<Point>], material: Material, least_ink: u8) {
        let runs = self.runs(edges);
        for y in runs.rows() {
            for run in runs.in_row(y) {
                for pixel in self.canvas.row(y, run).0 {
                    *pixel = material.inked((*pixel & 0x0F).min(MOST_INK_SHOWING).max(least_ink));
                }
            }
        }
    }

    fn trace(&mut self, edges: &[Vec<Point>], width: f32) {
        for side in edges.iter().flat_map(|edge| outline::sides(edge)) {
            self.stroke(side, width);
        }
    }

    fn lay_scar(&mut self, kind: TerrainKind, squares: &[Square], shores: &[Vec<Point>]) {
        let (material, ink) = paint_of(kind);
        self.wash(shores, material, ink);
        if kind != TerrainKind::Collapse {
            self.trace(
                shores,
                if kind == TerrainKind::Chasm {
                    BRINK_WIDTH
                } else {
                    SHORE_WIDTH
                },
            );
        }
        for &at in squares {
            match kind {
                TerrainKind::Stream if at.noise(12).is_multiple_of(RIPPLE_RARITY) => {
                    self.mark("ripple", at.centre(), 1.0)
                }
                TerrainKind::Collapse => {
                    self.mark_facing("fallen-rock", at.centre(), any_facing(at))
                }
                TerrainKind::Burrow => self.mark_facing("grit", at.centre(), any_facing(at)),
                _ => {}
            }
        }
    }

    fn lay_bridges(&mut self, terrain: &Terrain, shown: &Grid<bool>) {
        let name = if terrain.blocks {
            "plank-bridge"
        } else {
            "stepping-stones"
        };
        for bridge in pieces_of(&terrain.crossings) {
            let span = Rect::around(bridge.iter().copied());
            let banks = [Direction::North, Direction::South].map(|side| span.beyond(side).at());
            let has_banks = banks
                .iter()
                .all(|bank| shown.get(*bank) && !terrain.squares.contains(bank));
            let is_vertical = span.h > span.w || span.h == span.w && has_banks;
            for at in bridge {
                self.mark_facing(
                    name,
                    at.centre(),
                    if is_vertical {
                        Direction::South
                    } else {
                        Direction::East
                    },
                );
            }
        }
    }

    fn lay_steps(&mut self, steps: &Terrain) {
        for at in &steps.squares {
            self.mark_facing(
                "treads",
                at.centre(),
                steps.toward.unwrap_or(Direction::South),
            );
        }
    }

    fn lay_ledge(&mut self, ledge: &Terrain, shown: &Grid<bool>) {
        for (at, side) in itertools::iproduct!(&ledge.squares, Direction::ALL) {
            let below = at.step(side);
            if shown.get(below) && !ledge.squares.contains(&below) {
                self.mark_facing("brink", below.centre(), side);
            }
        }
    }

    fn lay_rails(&mut self, squares: &[Square]) {
        let track = Grid::of(squares);
        for &at in squares {
            let joins: Vec<Direction> = Direction::ALL
                .into_iter()
                .filter(|&side| track.get(at.step(side)))
                .collect();
            for &side in &joins {
                let runs_through = joins.len() == 1 || joins.contains(&side.opposite());
                if runs_through {
                    self.mark_facing(
                        "track",
                        at.centre(),
                        if side.is_vertical() {
                            Direction::South
                        } else {
                            Direction::East
                        },
                    );
                } else if let Some(&other) = joins.iter().find(|&&other| other != side) {
                    // The sprite joins the side that it faces to the next one clockwise.
                    self.mark_facing(
                        "track-bend",
                        at.centre(),
                        if other == side.right() { side } else { other },
                    );
                }
            }
        }
    }
}
