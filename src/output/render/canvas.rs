//! The picture as palette indices, and the few ways of marking it.

use std::ops::Range;

use glam::{IVec2, UVec2};
use image::{GrayImage, Luma};

use super::stamp::{LANES, Stamp};
use crate::content::{FULL_INK, Material};
use crate::util::geometry::{Point, point};

pub struct Canvas(GrayImage);

impl Canvas {
    pub fn new(extent: UVec2) -> Self {
        const {
            assert!(
                Material::Paper.inked(0) == 0,
                "a zeroed canvas is blank paper"
            )
        };
        Self(GrayImage::new(extent.x, extent.y))
    }

    pub fn width(&self) -> u32 {
        self.0.width()
    }

    pub fn height(&self) -> u32 {
        self.0.height()
    }

    pub fn pixels(&self) -> &[u8] {
        &self.0
    }

    /// The part of a run of pixels that is on the canvas, and how many were lost from its start.
    pub fn row(&mut self, y: i32, columns: Range<i32>) -> (&mut [u8], usize) {
        let width = self.width() as i32;
        let (start, end) = (columns.start.max(0), columns.end.min(width));
        if y < 0 || y >= self.height() as i32 || start >= end {
            return (&mut [], 0);
        }
        let pixels: &mut [u8] = &mut self.0;
        (
            &mut pixels[(y * width) as usize..][start as usize..end as usize],
            (start - columns.start) as usize,
        )
    }

    pub fn fill_rect(&mut self, corner: IVec2, extent: IVec2, pixel: u8) {
        let rect = imageproc::rect::Rect::at(corner.x, corner.y)
            .of_size(extent.x.max(1) as u32, extent.y.max(1) as u32);
        imageproc::drawing::draw_filled_rect_mut(&mut self.0, rect, Luma([pixel]));
    }

    pub fn stamp(&mut self, stamp: &Stamp, at: IVec2) {
        self.blend(stamp, at, |old, new, through| {
            let old = old & through;
            (old | new) & 0xF0 | (old & 0x0F).max(new & 0x0F)
        });
    }

    /// Lifts ink, and turns whatever is well covered white: light lettering on a dark ground.
    pub fn stamp_in_white(&mut self, stamp: &Stamp, at: IVec2) {
        self.blend(stamp, at, |old, new, _| match (old & 0x0F, new & 0x0F) {
            (ink, lifted @ 10..) => Material::White.inked(ink.min(FULL_INK - lifted)),
            (ink, lifted) => old & 0xF0 | ink.min(FULL_INK - lifted),
        });
    }

    /// Rows are too short for the compiler's own vectorising to pay, so they are cut into lanes here.
    fn blend(&mut self, stamp: &Stamp, at: IVec2, blend: impl Fn(u8, u8, u8) -> u8) {
        let IVec2 { x: left, y: top } = at + stamp.offset;
        let width = stamp.width.max(1);
        for (y, (pixels, through)) in (top..).zip(
            stamp
                .pixels
                .chunks_exact(width)
                .zip(stamp.through.chunks_exact(width)),
        ) {
            let (row, lost) = self.row(y, left..left + width as i32);
            let (pixels, through) = (&pixels[lost..][..row.len()], &through[lost..][..row.len()]);
            let ((old, old_rest), (new, new_rest), (kept, kept_rest)) = (
                row.as_chunks_mut::<LANES>(),
                pixels.as_chunks::<LANES>(),
                through.as_chunks::<LANES>(),
            );
            for ((old, new), through) in old.iter_mut().zip(new).zip(kept) {
                *old = std::array::from_fn(|lane| blend(old[lane], new[lane], through[lane]));
            }
            for ((old, &new), &through) in old_rest.iter_mut().zip(new_rest).zip(kept_rest) {
                *old = blend(*old, new, through);
            }
        }
    }

    /// A smooth line of ink with round ends. It visits its whole bounding box, so keep slanted lines short.
    pub fn stroke(&mut self, [from, to]: [Point; 2], width: f32) {
        let reach = width / 2.0 + 0.5;
        let (first, last) = (
            (from.min(to) - reach).as_ivec2(),
            (from.max(to) + reach).as_ivec2(),
        );
        let line = to - from;
        let per_length = 1.0 / line.length_squared().max(1e-6);
        // Working in squared distances spares a root for each pixel; it is exact enough across one pixel of edge.
        let per_edge = f32::from(FULL_INK) / (2.0 * reach - 1.0).max(1.0);
        for y in first.y..=last.y {
            let (row, lost) = self.row(y, first.x..last.x + 1);
            for (x, pixel) in (first.x + lost as i32..).zip(row) {
                let at = point(x as f32, y as f32) + 0.5 - from;
                let off_line = at - line * (at.dot(line) * per_length).clamp(0.0, 1.0);
                let ink = ((reach * reach - off_line.length_squared()) * per_edge)
                    .clamp(0.0, FULL_INK.into()) as u8;
                *pixel = *pixel & 0xF0 | (*pixel & 0x0F).max(ink);
            }
        }
    }
}
