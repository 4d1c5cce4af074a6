//! Text with emphasis but no markup, so that each medium can escape it in its own way.

use crate::model::dungeon::RoomNumber;
use crate::util::text::pattern;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Emphasis {
    Plain,
    Bold,
    Italic,
    /// Plain words that lead to a room's entry, where a medium has links.
    Room(RoomNumber),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Line(pub Vec<(Emphasis, String)>);

impl Line {
    pub fn of(text: impl Into<String>) -> Self {
        Self::default().plain(text)
    }

    fn with(mut self, emphasis: Emphasis, text: impl Into<String>) -> Self {
        let text = text.into();
        match self.0.last_mut() {
            Some((last, before)) if *last == emphasis => before.push_str(&text),
            _ if text.is_empty() => {}
            _ => self.0.push((emphasis, text)),
        }
        self
    }

    pub fn plain(self, text: impl Into<String>) -> Self {
        self.with(Emphasis::Plain, text)
    }

    pub fn bold(self, text: impl Into<String>) -> Self {
        self.with(Emphasis::Bold, text)
    }

    pub fn italic(self, text: impl Into<String>) -> Self {
        self.with(Emphasis::Italic, text)
    }

    pub fn room(self, number: RoomNumber, text: impl Into<String>) -> Self {
        self.with(Emphasis::Room(number), text)
    }

    /// With a link from each "room 7" too, and from none but the rooms that `is_there`.
    pub fn linked(&self, is_there: impl Fn(RoomNumber) -> bool) -> Self {
        let mut line = Self::default();
        for (emphasis, text) in &self.0 {
            let mut done = 0;
            for found in
                pattern!(r"\b[Rr]oom (\d+)\b").captures_iter(if *emphasis == Emphasis::Plain {
                    text
                } else {
                    ""
                })
            {
                if let Some((words, number)) = found
                    .get(0)
                    .zip(found[1].parse().ok().filter(|&number| is_there(number)))
                {
                    line = line
                        .plain(&text[done..words.start()])
                        .room(number, words.as_str());
                    done = words.end();
                }
            }
            let is_dead = matches!(*emphasis, Emphasis::Room(number) if !is_there(number));
            line = line.with(
                if is_dead { Emphasis::Plain } else { *emphasis },
                &text[done..],
            );
        }
        line
    }

    pub fn then(self, more: Self) -> Self {
        more.0
            .into_iter()
            .fold(self, |line, (emphasis, text)| line.with(emphasis, text))
    }

    pub fn joined(lines: impl IntoIterator<Item = Self>, joint: &str) -> Self {
        lines
            .into_iter()
            .reduce(|all, line| all.plain(joint).then(line))
            .unwrap_or_default()
    }

    pub fn length(&self) -> usize {
        self.0.iter().map(|(_, text)| text.chars().count()).sum()
    }

    /// As Markdown, on one line, with `escape` applied to every word of it.
    pub fn markdown(&self, escape: impl Fn(&str) -> String) -> String {
        let plain = |(emphasis, text): &(Emphasis, String)| {
            (
                if matches!(emphasis, Emphasis::Room(_)) {
                    Emphasis::Plain
                } else {
                    *emphasis
                },
                text.clone(),
            )
        };
        Self::default()
            .then(Self(self.0.iter().map(plain).collect()))
            .markdown_with_links(escape, |_| String::new())
    }

    pub fn markdown_with_links(
        &self,
        escape: impl Fn(&str) -> String,
        address: impl Fn(RoomNumber) -> String,
    ) -> String {
        let span = |(emphasis, text): &(Emphasis, String)| {
            let text = escape(&text.replace(char::is_control, " "));
            match emphasis {
                Emphasis::Plain => text,
                Emphasis::Room(number) => format!("[{text}]({})", address(*number)),
                Emphasis::Bold => format!("**{}**", text.trim()),
                Emphasis::Italic => format!("*{}*", text.trim()),
            }
        };
        self.0.iter().map(span).collect()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Section {
    /// Empty if its lines label themselves.
    pub title: String,
    pub lines: Vec<Line>,
}

impl Section {
    /// Nothing, if there is nothing to say.
    pub fn new(title: impl Into<String>, lines: impl IntoIterator<Item = Line>) -> Option<Self> {
        let lines: Vec<Line> = lines.into_iter().collect();
        (!lines.is_empty()).then(|| Self {
            title: title.into(),
            lines,
        })
    }
}

/// Puts a backslash before each of `special`, and keeps a line from opening a list.
pub fn backslashed(text: &str, special: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (index, letter) in text.char_indices() {
        let opens_list = match letter {
            '-' | '+' | '=' => text[..index].trim().is_empty(),
            '.' | ')' => {
                index > 0
                    && text[..index]
                        .trim_start()
                        .bytes()
                        .all(|byte| byte.is_ascii_digit())
            }
            _ => false,
        };
        if opens_list || special.contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}
