//! Draws on a canvas in the dungeon's own coordinates, which are in squares.
//!
//! This file has the conversion to pixels and the basic marks. Other files add the methods that use
//! them: `layers`, `ground` and `terrain` paint what is physically there, and `markers` and
//! `room_numbers` add the symbols over it.

use glam::{IVec2, UVec2};

use super::budget::Budget;
use super::canvas::Canvas;
use super::drawing::Drawing;
use super::painted::PlacedToken;
use super::pixel_runs::PixelRuns;
use super::pose::SpritePose;
use super::sprites;
use crate::output::paint::{Lighting, Painting};
use crate::output::scene::Scene;
use crate::util::geometry::{Direction, Point, Square};
use crate::view::{FloorView, View};

/// A canvas, with the position and scale at which a view is drawn on it.
pub struct Painter<'a> {
    pub canvas: Canvas,
    pub view: &'a View,
    /// The number of pixels along one side of a square.
    pub scale: i32,
    /// The pixel at the top left corner of square `[0, 0]`. It may be off the canvas.
    pub origin: IVec2,
    /// The floor in colour, if it is painted and not drawn on the canvas.
    pub painting: Option<Painting>,
    /// The tokens that stand on the painting.
    pub tokens: Vec<PlacedToken>,
}

impl<'a> Painter<'a> {
    /// Returns a painter with a blank canvas of `canvas_size` pixels, placed so that the top left
    /// corner of `anchor_square` falls on `anchor_pixel`.
    pub fn new(
        view: &'a View,
        canvas_size: Point,
        scale: i32,
        anchor_square: Square,
        anchor_pixel: Point,
    ) -> Self {
        let origin = anchor_pixel.as_ivec2() - IVec2::new(anchor_square.x, anchor_square.y) * scale;
        Self {
            canvas: Canvas::new(canvas_size.as_uvec2()),
            view,
            scale,
            origin,
            painting: None,
            tokens: Vec::new(),
        }
    }

    /// Adds everything that is physically on a floor: as a painting with this `lighting` if the
    /// budget asks for one, and otherwise in ink on the canvas.
    pub fn add_floor(&mut self, floor: &FloorView, budget: Budget, lighting: Lighting) {
        if !budget.is_painted {
            self.paint_floor(floor);
            return;
        }
        self.painting = Some(Painting {
            scene: Scene::new(self.view, floor),
            art: self.view.art.clone(),
            lighting,
            scale: self.scale,
            corner: -self.origin,
            size: UVec2::new(self.canvas.width(), self.canvas.height()),
        });
    }

    /// Returns what has been painted as a finished picture on opaque paper.
    pub fn finish(self) -> Drawing {
        Drawing {
            canvas: self.canvas,
            look: self.view.look,
            painting: self.painting,
            tokens: self.tokens,
            scale: self.scale,
            is_transparent: false,
        }
    }

    /// Converts a position in the dungeon, in squares, to a position on the canvas, in pixels.
    pub fn to_canvas(&self, at: Point) -> Point {
        at * self.scale as f32 + self.origin.as_vec2()
    }

    /// Converts a position in the dungeon, in squares, to the nearest whole pixel of the canvas.
    pub fn nearest_pixel(&self, at: Point) -> IVec2 {
        (self.to_canvas(at) + 0.5).floor().as_ivec2()
    }

    /// Draws the one-square marker sprite called `name`, centred on `at` and `width` squares wide.
    pub fn draw_marker(&mut self, name: &str, at: Point, width: f32) {
        let sprite_scale = (width * self.scale as f32) as i32;
        self.draw_marker_posed(name, at, SpritePose::upright(sprite_scale));
    }

    /// Draws the marker sprite called `name` at its own size, centred on `at` and turned to
    /// `facing`.
    pub fn draw_marker_facing(&mut self, name: &str, at: Point, facing: Direction) {
        self.draw_marker_posed(name, at, SpritePose::upright(self.scale).facing(facing));
    }

    /// Draws the marker sprite called `name` centred on `at`, at the size and angle in `pose`.
    pub fn draw_marker_posed(&mut self, name: &str, at: Point, pose: SpritePose) {
        let stamp = sprites::marker_stamp(&self.view.art, name, pose);
        let centre = self.nearest_pixel(at);
        self.canvas.stamp(&stamp, centre);
    }

    /// Draws a short line of ink. Its ends and width are in squares.
    pub fn draw_line(&mut self, [from, to]: [Point; 2], width: f32) {
        let ends = [self.to_canvas(from), self.to_canvas(to)];
        self.canvas.draw_line(ends, width * self.scale as f32);
    }

    /// Returns the canvas's pixels that are inside some closed loops, whose points are in squares.
    pub fn pixels_inside(&self, rings: &[Vec<Point>]) -> PixelRuns {
        let rings_on_canvas = rings
            .iter()
            .map(|ring| ring.iter().map(|&at| self.to_canvas(at)).collect());
        PixelRuns::inside(rings_on_canvas, self.canvas.height())
    }
}
