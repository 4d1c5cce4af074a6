//! Reads the `path` of an emblem's layer, and turns its curves into short straight lines.

use serde::Deserialize;

use crate::util::geometry::{Point, outline, point};

/// A curve is drawn as this many straight lines.
const LINES_PER_CURVE: u8 = 10;
const SIDES_OF_ELLIPSE: i32 = 64;

/// One or more contours, written as in `0,-9 ~9,-9 9,0 | (0,20,5)`.
#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct EmblemPath(Vec<Contour>);

#[derive(Debug)]
enum Contour {
    Ellipse {
        centre: Point,
        radii: Point,
    },
    /// At least two nodes, of which the first is on the line.
    Nodes(Vec<PathNode>),
}

/// A point that a contour passes through or bends toward.
#[derive(Debug, Clone, Copy)]
struct PathNode {
    at: Point,
    /// The contour bends toward this point without touching it. It is written with a `~`.
    is_control: bool,
}

impl TryFrom<String> for EmblemPath {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let contours: Result<_, _> = text.split('|').map(parse_contour).collect();
        contours.map(Self)
    }
}

impl EmblemPath {
    /// Returns each contour as points to be joined by straight lines. An ellipse always ends where
    /// it began, and any other contour does so if `is_closed`.
    pub fn flattened(&self, is_closed: bool) -> Vec<Vec<Point>> {
        let mut contours = Vec::new();
        for contour in &self.0 {
            contours.push(match contour {
                Contour::Ellipse { centre, radii } => flatten_ellipse(*centre, *radii),
                Contour::Nodes(nodes) => flatten_nodes(nodes, is_closed),
            });
        }
        contours
    }
}

fn parse_contour(text: &str) -> Result<Contour, String> {
    let text = text.trim();
    if let Some(opened) = text.strip_prefix('(')
        && let Some(inside) = opened.strip_suffix(')')
    {
        let (centre, radii) = match parse_numbers(inside)?[..] {
            [x, y, radius] => (point(x, y), point(radius, radius)),
            [x, y, x_radius, y_radius] => (point(x, y), point(x_radius, y_radius)),
            _ => return Err(format!("\"{text}\" is not (x,y,r) or (x,y,rx,ry)")),
        };
        return Ok(Contour::Ellipse { centre, radii });
    }

    let mut nodes = Vec::new();
    for word in text.split_whitespace() {
        let [x, y] = parse_numbers(word.trim_start_matches('~'))?[..] else {
            return Err(format!("\"{word}\" is not x,y"));
        };
        nodes.push(PathNode {
            at: point(x, y),
            is_control: word.starts_with('~'),
        });
    }
    match nodes[..] {
        [first, .., last] if !first.is_control && !last.is_control => Ok(Contour::Nodes(nodes)),
        _ => Err(format!("\"{text}\" needs a point without ~ at each end")),
    }
}

/// Reads numbers that are separated by commas.
fn parse_numbers(text: &str) -> Result<Vec<f32>, String> {
    let mut numbers = Vec::new();
    for word in text.split(',') {
        let Ok(number) = word.parse() else {
            return Err(format!("\"{word}\" is not a number"));
        };
        numbers.push(number);
    }
    Ok(numbers)
}

fn flatten_ellipse(centre: Point, radii: Point) -> Vec<Point> {
    let unit_circle = outline::arc(Point::ZERO, 1.0, 0.0, 1.0, SIDES_OF_ELLIPSE);
    let mut points: Vec<Point> = unit_circle.map(|spoke| centre + spoke * radii).collect();
    points.push(points[0]);
    points
}

/// Returns points along a contour. Each control point makes a quadratic Bézier curve. Between two
/// control points in a row, the contour passes smoothly through their midpoint, as in a font.
fn flatten_nodes(nodes: &[PathNode], is_closed: bool) -> Vec<Point> {
    let mut points = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        if !node.is_control {
            points.push(node.at);
            continue;
        }
        // A control point is never the first or the last.
        let start = points[points.len() - 1];
        let next = nodes[index + 1];
        let end = if next.is_control {
            node.at.midpoint(next.at)
        } else {
            next.at
        };
        for step in 1..=LINES_PER_CURVE {
            let along = f32::from(step) / f32::from(LINES_PER_CURVE);
            let leaving = start.lerp(node.at, along);
            let arriving = node.at.lerp(end, along);
            points.push(leaving.lerp(arriving, along));
        }
    }
    if is_closed {
        points.push(points[0]);
    }
    points.dedup();
    points
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<EmblemPath, String> {
        EmblemPath::try_from(text.to_owned())
    }

    #[test]
    fn a_curve_bends_toward_its_control_point_without_touching_it() {
        let contours = parse("0,0 ~10,20 20,0").unwrap().flattened(false);
        assert_eq!(contours[0][5], point(10.0, 10.0));
        assert_eq!(contours[0].last(), Some(&point(20.0, 0.0)));
    }

    #[test]
    fn a_curve_passes_midway_between_two_control_points() {
        let contours = parse("0,0 ~0,8 ~8,8 8,0").unwrap().flattened(true);
        assert!(contours[0].contains(&point(4.0, 8.0)));
        assert_eq!(contours[0].last(), Some(&Point::ZERO));
    }

    #[test]
    fn a_faulty_path_is_refused_with_its_cause() {
        let faults = [
            ("0,0 1,x", "\"x\" is not a number"),
            ("0,0 1", "\"1\" is not x,y"),
            ("(1,2)", "\"(1,2)\" is not (x,y,r) or (x,y,rx,ry)"),
            (
                "0,0 ~1,1",
                "\"0,0 ~1,1\" needs a point without ~ at each end",
            ),
        ];
        for (text, message) in faults {
            assert_eq!(parse(text).unwrap_err(), message);
        }
    }
}
