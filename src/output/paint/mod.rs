//! Paints a scene in colour, with textures, heights and light.
//!
//! Nothing is shaded by hand. Each pass writes the colour, slope and height of what it adds to a
//! `Surface`, and light comes last. A painting is made in three steps:
//!
//! 1. `Site` surveys the scene: how far each place is from a wall, and where dirt and moss gather.
//! 2. The scene is painted very small, for its heights alone, and `LightMaps` traces light over them.
//! 3. It is painted at full size and lit, a band of rows at a time, so that even a huge picture needs
//!    little memory. `Brushes::paint` gives the order of the passes.
//!
//! All variety comes from position (`Luck`, `textures`), so the bands agree with each other, and a
//! painting depends on its scene and nothing else. Lengths are in squares unless they say not.

mod field;
mod grain;
mod ground;
mod light;
mod masonry;
mod maths;
mod paving;
mod props;
mod relief;
mod rock;
mod sculpt;
mod shade;
mod site;
mod slab;
mod stairs;
mod surface;
mod terrain;
mod textures;
mod walls;

use glam::{IVec2, UVec2, Vec4};
use serde::Serialize;

use self::field::{Field, Lattice};
use self::light::LightMaps;
use self::maths::linear;
use self::props::Props;
use self::shade::Ambient;
use self::site::Site;
use self::surface::{PixelRect, Surface, Texel};
use crate::content::Art;
use crate::output::scene::Scene;
use crate::util::geometry::Point;

/// A band has about this many pixels, so that its surface stays in the processor's cache.
const PIXELS_PER_BAND: usize = 40_000;
/// Even the widest band has this many rows, or each stone would be set up too many times.
const FEWEST_ROWS_PER_BAND: usize = 24;
/// The finest lattice of light, in cells to a square.
const FINEST_LIGHT: f32 = 16.0;
/// A larger picture has a coarser lattice of light, so that it has no more cells than this.
const MAX_LIGHT_CELLS: f32 = 350_000.0;

/// How a painting is lit.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub enum Lighting {
    /// Each flame casts its light, in a dim ambient, and the picture's edges fade to darkness.
    Baked,
    /// The light is white and even, for a virtual tabletop that adds its own.
    Even,
}

/// A scene, and the part of it that is to be painted.
#[derive(Serialize)]
pub struct Painting {
    pub scene: Scene,
    #[serde(skip)]
    pub art: Art,
    pub lighting: Lighting,
    /// The number of pixels along one side of a square.
    pub scale: i32,
    /// The picture's top left pixel, counted from the dungeon's origin.
    pub corner: IVec2,
    /// The picture's width and height in pixels.
    pub size: UVec2,
}

/// Some whole rows of a finished painting.
pub struct Band {
    /// The number of its first row in the picture.
    pub top: usize,
    /// Its red, green and blue bytes.
    pub rgb: Vec<u8>,
}

impl Painting {
    /// Calls `read` with the painting's bands, from the top down, and returns what it returns. Each
    /// band is painted only when it is asked for.
    pub fn with_bands<T>(&self, read: impl FnOnce(&mut dyn Iterator<Item = Band>) -> T) -> T {
        let min = self.corner.as_vec2() / self.scale as f32;
        let max = min + self.size.as_vec2() / self.scale as f32;
        let affordable = (MAX_LIGHT_CELLS / (max - min).element_product()).sqrt();
        let light_scale = FINEST_LIGHT
            .min(affordable)
            .min(self.scale as f32 / 2.5)
            .floor()
            .max(1.0);

        let site = Site::new(
            &self.scene,
            Lattice::covering(min - 1.0, max + 1.0, (light_scale / 2.0).max(2.0)),
        );
        let props = Props::new(&self.art, &site);
        let heights = measure_heights(&site, &props, Lattice::covering(min, max, light_scale));
        let lamps = match self.lighting {
            Lighting::Baked => self.scene.lights.as_slice(),
            Lighting::Even => &[],
        };
        let mut maps = LightMaps::new(&site, &heights, lamps);
        if self.lighting == Lighting::Baked {
            maps.darken_edges();
        }
        drop(heights);

        let ambient = self.ambient();
        let mut brushes = Brushes::new(&site, &props, self.scale as f32);
        let padded_size = self
            .size
            .with_x(self.size.x.next_multiple_of(shade::LANES as u32));
        let mut bands = bands_of(self.corner, padded_size).map(|pixels| {
            let top = (pixels.rows.start - self.corner.y) as usize;
            brushes.paint(pixels);
            let rgb = shade::shade(&brushes.surface, &maps, ambient, self.size.x as usize);
            Band { top, rgb }
        });
        read(&mut bands)
    }

    /// Returns the light that no lamp gives. It is bright enough to read every square by.
    fn ambient(&self) -> Ambient {
        match self.lighting {
            Lighting::Baked => {
                let colour = linear(self.scene.materials.ambient);
                Ambient {
                    fill: colour * colour.powf(0.3) * 0.55,
                    key: colour * 0.68,
                }
            }
            Lighting::Even => Ambient {
                fill: Vec4::splat(0.6),
                key: Vec4::splat(0.65),
            },
        }
    }
}

/// Cuts a picture with this top left pixel and size into bands.
fn bands_of(corner: IVec2, size: UVec2) -> impl Iterator<Item = PixelRect> {
    let end = corner + size.as_ivec2();
    let rows_per_band = (PIXELS_PER_BAND / size.x.max(1) as usize).max(FEWEST_ROWS_PER_BAND);
    (corner.y..end.y)
        .step_by(rows_per_band)
        .map(move |top| PixelRect {
            columns: corner.x..end.x,
            rows: top..end.y.min(top + rows_per_band as i32),
        })
}

/// Returns the height of what is at each cell of a lattice, by painting it with a pixel to a cell.
fn measure_heights(site: &Site, props: &Props, lattice: Lattice) -> Field<f32> {
    let mut brushes = Brushes::new(site, props, lattice.cells_per_square);
    let mut values = Vec::with_capacity(lattice.width * lattice.height);
    for pixels in bands_of(
        lattice.corner,
        UVec2::new(lattice.width as u32, lattice.height as u32),
    ) {
        brushes.paint(pixels);
        values.extend(brushes.surface.texels.iter().map(Texel::height));
    }
    Field { lattice, values }
}

/// Paints one band after another at one scale, in the same memory.
struct Brushes<'a> {
    site: &'a Site<'a>,
    props: &'a Props<'a>,
    surface: Surface,
    /// The value of [`Site::ground`] at each texel.
    ground: Vec<Vec4>,
    /// The distance from each texel to the nearest masonry.
    nearest_wall: Vec<f32>,
}

impl<'a> Brushes<'a> {
    fn new(site: &'a Site, props: &'a Props, scale: f32) -> Self {
        Self {
            site,
            props,
            surface: Surface::new(scale),
            ground: Vec::new(),
            nearest_wall: Vec::new(),
        }
    }

    /// Paints these pixels on the surface, from the bottom up, and leaves them unlit.
    fn paint(&mut self, pixels: PixelRect) {
        let Self {
            site,
            props,
            surface,
            ground,
            nearest_wall,
        } = self;
        let mortar = (site.colours.earth + site.colours.paving[1]) * 0.075;
        surface.reset(pixels, Texel::new(mortar, Point::ZERO, 0.0));
        ground::read_ground(site, surface, ground);

        paving::paint(site, surface);
        ground::paint_dirt(site, surface, ground);
        ground::paint_pebbles(site, surface);
        walls::paint_ledges(site, surface, nearest_wall);
        stairs::paint(site, surface);
        terrain::paint(site, surface);
        ground::paint_bedrock(site, surface, ground);
        walls::paint(site, surface, ground, nearest_wall);
        ground::paint_moss(site, surface, ground);

        props.paint(&props.flat, surface);
        if site.scene.has_grid {
            ground::paint_grid(surface, ground);
        }
        props.paint(&props.standing, surface);
    }
}
