//! Text with emphasis but no markup, so that each medium can escape it in its own way.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Emphasis {
    Plain,
    Bold,
    Italic,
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

    pub fn then(self, more: Self) -> Self {
        more.0.into_iter().fold(self, |line, (emphasis, text)| line.with(emphasis, text))
    }

    pub fn joined(lines: impl IntoIterator<Item = Self>, joint: &str) -> Self {
        lines.into_iter().reduce(|all, line| all.plain(joint).then(line)).unwrap_or_default()
    }

    /// With all that is plain in italics.
    pub fn slanted(&self) -> Self {
        let slant = |emphasis| if emphasis == Emphasis::Plain { Emphasis::Italic } else { emphasis };
        Self(self.0.iter().map(|(emphasis, text)| (slant(*emphasis), text.clone())).collect())
    }

    pub fn length(&self) -> usize {
        self.0.iter().map(|(_, text)| text.chars().count()).sum()
    }

    /// As Markdown, on one line, with `escape` applied to every word of it.
    pub fn markdown(&self, escape: impl Fn(&str) -> String) -> String {
        let span = |(emphasis, text): &(Emphasis, String)| {
            let text = escape(&text.replace(char::is_control, " "));
            match emphasis {
                Emphasis::Plain => text,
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
        (!lines.is_empty()).then(|| Self { title: title.into(), lines })
    }
}

/// Puts a backslash before each of `special`, and keeps a line from opening a list.
pub fn backslashed(text: &str, special: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (index, letter) in text.char_indices() {
        let opens_list = match letter {
            '-' | '+' | '=' => text[..index].trim().is_empty(),
            '.' | ')' => index > 0 && text[..index].trim_start().bytes().all(|byte| byte.is_ascii_digit()),
            _ => false,
        };
        if opens_list || special.contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}
