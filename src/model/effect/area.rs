//! The shapes that an effect can fill.

use std::fmt;
use std::str::FromStr;

use strum::{Display, EnumString};

use super::notation::{BadNotation, parse_feet, saved_as_string};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum AreaShape {
    Cone,
    Cube,
    Cylinder,
    /// Everything within some distance of the source, which is not itself a target.
    Emanation,
    Line,
    Sphere,
}

/// An area, written "cone 15", or "line 90 by 10" for a line that is wider than a square.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct AreaOfEffect {
    pub shape: AreaShape,
    /// The length of a cone or a line, the side of a cube, or the radius of any other shape.
    pub feet: u16,
    /// The width of a line in feet, if it is wider than one square.
    pub width: Option<u16>,
}

saved_as_string!(AreaOfEffect);

impl AreaOfEffect {
    pub fn new(shape: AreaShape, feet: u16) -> Self {
        Self {
            shape,
            feet,
            width: None,
        }
    }

    /// Parses "cone 15" or "line 90 by 10". Returns `None` for anything else.
    fn parse(written: &str) -> Option<Self> {
        let (shape, size) = written.split_once(' ')?;
        let shape = shape.parse().ok()?;
        let Some((length, width)) = size.split_once(" by ") else {
            return Some(Self::new(shape, parse_feet(size)?));
        };
        Some(Self {
            shape,
            feet: parse_feet(length)?,
            width: Some(parse_feet(width)?),
        })
    }
}

impl fmt::Display for AreaOfEffect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.width {
            Some(width) => write!(f, "{} {} by {width}", self.shape, self.feet),
            None => write!(f, "{} {}", self.shape, self.feet),
        }
    }
}

impl FromStr for AreaOfEffect {
    type Err = BadNotation;

    fn from_str(written: &str) -> Result<Self, BadNotation> {
        Self::parse(written).ok_or_else(|| BadNotation::new(written, "an area such as \"cone 15\""))
    }
}
