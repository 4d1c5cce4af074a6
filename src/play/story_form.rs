//! The story's form: its hook, its truth and its names, one to a line.

use itertools::Itertools;

use super::form::{Unsaved, stamp};
use crate::model::dungeon::{BadEdit, Dungeon, Edit, MAX_NAME, Name};
use crate::model::english;
use crate::util::text;

/// A field that a form leaves out is unchanged.
#[derive(Debug, Clone, Default)]
pub struct StoryText {
    pub hook: Option<String>,
    /// A dungeon with no story has none.
    pub truth: Option<String>,
    pub names: Option<String>,
}

/// "leader: Iron Jory Flint (Jory)"
fn line(
    Name {
        part, full, short, ..
    }: &Name,
) -> String {
    if short == full {
        format!("{part}: {full}")
    } else {
        format!("{part}: {full} ({short})")
    }
}

impl StoryText {
    pub fn of(dungeon: &Dungeon) -> Self {
        Self {
            hook: Some(text::tidy_line(&dungeon.hook)),
            truth: dungeon
                .story
                .as_ref()
                .map(|story| text::tidy_line(&story.truth)),
            names: Some(text::tidy_lines(
                &dungeon.story().names().iter().map(line).join("\n"),
            ))
            .filter(|names| !names.is_empty()),
        }
    }

    pub fn fields(&self) -> [&Option<String>; 3] {
        [&self.hook, &self.truth, &self.names]
    }

    pub fn stamps(&self) -> [u32; 3] {
        self.fields()
            .map(|field| stamp(field.as_deref().unwrap_or_default()))
    }

    /// Takes the fields that the user changed, unless someone else changed the same ones meanwhile.
    pub(super) fn edit(
        &self,
        dungeon: &Dungeon,
        opened: [u32; 3],
    ) -> Result<(Edit, Vec<Unsaved>), BadEdit> {
        let (now, mut unsaved) = (Self::of(dungeon).stamps(), Vec::new());
        let [hook, truth, names] = std::array::from_fn(|nth| {
            let typed = text::tidy_lines(self.fields()[nth].as_ref()?);
            if [opened[nth], now[nth]].contains(&stamp(&typed)) {
                None
            } else if opened[nth] == now[nth] {
                Some(typed)
            } else {
                let why = format!(
                    "{} changed by someone else while your form was open",
                    ["The job was", "The truth was", "The names were"][nth]
                );
                unsaved.push(Unsaved { why, typed });
                None
            }
        });
        let mut after = dungeon.clone();
        if let Some(hook) = hook {
            after.hook = english::names::link(dungeon, &text::tidy_line(&hook));
            if let Some(story) = &mut after.story {
                story.reward = english::money::read_reward(&hook);
            }
        }
        if let Some((story, truth)) = after.story.as_mut().zip(truth) {
            story.truth = english::names::link(dungeon, &text::tidy_line(&truth));
        }
        if let Some(names) = names {
            after.rename_all(&renamed(dungeon.story().names(), &names)?);
        }
        Ok((Edit::between(dungeon, &after, None), unsaved))
    }
}

/// A line that is left out changes nothing.
fn renamed(mut names: Vec<Name>, typed: &str) -> Result<Vec<Name>, BadEdit> {
    let parts: Vec<String> = names.iter().map(|name| name.part.clone()).collect();
    for typed in typed.lines().filter(|line| !line.is_empty()) {
        let found = typed.split_once(':').and_then(|(part, new)| {
            Some((
                names
                    .iter_mut()
                    .find(|name| text::is_same(&name.part, part))?,
                new.trim(),
            ))
        });
        let Some((name, new)) = found else {
            return Err(BadEdit::UnknownStoryPart {
                line: typed.to_owned(),
                parts,
            });
        };
        if line(name) == format!("{}: {new}", name.part) {
            continue;
        }
        let (full, short) = new
            .strip_suffix(')')
            .and_then(|new| new.rsplit_once('('))
            .map_or((new, new), |(full, short)| (full.trim(), short.trim()));
        // The brackets of a new name were most likely left as they were by mistake.
        let is_stale =
            short.is_empty() || short == name.short && full != name.full && !full.contains(short);
        if !text::is_name(full) || text::length(full).max(text::length(short)) > MAX_NAME {
            return Err(BadEdit::BadStoryName {
                part: name.part.clone(),
            });
        }
        (name.full, name.short) = (
            full.to_owned(),
            if is_stale { full } else { short }.to_owned(),
        );
    }
    Ok(names)
}
