//! Breaks lines of emphasised text to a measure. All lengths are in points.

use crate::key::{Emphasis, Line};
use crate::render::Face;

const LEADING: f32 = 1.22;

/// Words in one face, and where they go: `y` is their baseline.
pub struct Run {
    pub x: f32,
    pub y: f32,
    pub face: Face,
    pub size: f32,
    pub text: String,
}

/// Text that flows down from `y = 0`, beside a picture at its top right if there is one.
pub struct Galley {
    pub runs: Vec<Run>,
    pub height: f32,
    width: f32,
    /// The width and height of the picture.
    obstacle: [f32; 2],
}

impl Galley {
    pub fn new(width: f32, obstacle: [f32; 2]) -> Self {
        Self { runs: Vec::new(), height: 0.0, width, obstacle }
    }

    pub fn space(&mut self, points: f32) {
        self.height += points;
    }

    /// Lines after the first start `hang` further in.
    pub fn paragraph(&mut self, line: &Line, size: f32, hang: f32) {
        let (mut x, mut right) = (0.0, self.new_line(size));
        for (emphasis, text) in &line.0 {
            let face = match emphasis {
                Emphasis::Plain => Face::Regular,
                Emphasis::Bold => Face::Bold,
                Emphasis::Italic => Face::Italic,
            };
            let drawable = |letter: char| match letter {
                '\'' => '’',
                _ if letter.is_whitespace() => ' ',
                _ if face.can_draw(letter) => letter,
                _ => '?',
            };
            let text: Vec<char> = text.chars().map(drawable).collect();
            // A word too long for any line is broken where it must be.
            for word in text.split_inclusive(|&letter| letter == ' ').flat_map(|word| word.chunks(24)) {
                let word: String = word.iter().collect();
                if x > hang && x + face.width(word.trim_end()) * size > right {
                    (x, right) = (hang, self.new_line(size));
                }
                let y = self.height - (LEADING - 1.0) * size;
                match self.runs.last_mut().filter(|run| (run.face, run.y) == (face, y)) {
                    Some(run) => run.text.push_str(&word),
                    None => self.runs.push(Run { x, y, face, size, text: word.clone() }),
                }
                x += face.width(&word) * size;
            }
        }
    }

    /// Moves down a line, and gives its right edge.
    fn new_line(&mut self, size: f32) -> f32 {
        let is_beside_picture = self.height < self.obstacle[1];
        self.height += size * LEADING;
        if is_beside_picture { self.width - self.obstacle[0] } else { self.width }
    }
}
