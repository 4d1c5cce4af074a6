//! The story's form: its job, its truth and its names. It is merged as a room's form is.

use itertools::Itertools;

use super::room_form::hash_of;
use super::{FormField, Result, Unsaved, UnsavedCause};
use crate::model::dungeon::{BadEdit, Dungeon, Edit, MAX_NAME, Name};
use crate::model::english;
use crate::util::text;

/// The fields of the story's form. One that is `None` is not in the form, or is unchanged.
#[derive(Debug, Clone, Default)]
pub struct StoryText {
    /// The job that the party is given.
    pub hook: Option<String>,
    /// What is really going on.
    pub truth: Option<String>,
    /// The story's names, one to a line, as in "leader: Iron Jory Flint (Jory)".
    pub names: Option<String>,
}

impl StoryText {
    /// Returns the texts with which a dungeon's form opens. One with no story has only its job.
    pub fn of(dungeon: &Dungeon) -> Self {
        let names = dungeon.story().names().iter().map(name_line).join("\n");
        Self {
            hook: Some(text::tidy_line(&dungeon.hook)),
            truth: dungeon
                .story
                .as_ref()
                .map(|story| text::tidy_line(&story.truth)),
            names: (!names.is_empty()).then(|| text::tidy_lines(&names)),
        }
    }

    /// Returns the fields in the order of the form.
    pub fn fields(&self) -> [&Option<String>; 3] {
        [&self.hook, &self.truth, &self.names]
    }

    /// Returns the hashes for the id of a form that opens with these texts.
    pub fn hashes(&self) -> [u32; 3] {
        self.fields()
            .map(|field| hash_of(field.as_deref().unwrap_or_default()))
    }

    /// Returns only those of these typed fields that the GM has changed since the form `opened`.
    /// One that someone else has changed too, as `current` shows, goes to `unsaved` instead.
    pub(super) fn changes_since(
        &self,
        opened: [u32; 3],
        current: &Self,
        unsaved: &mut Vec<Unsaved>,
    ) -> Self {
        let current = current.hashes();
        let mut change_of = |index: usize, field: FormField| {
            let typed = text::tidy_lines(self.fields()[index].as_ref()?);
            if hash_of(&typed) == opened[index] || hash_of(&typed) == current[index] {
                return None;
            }
            if opened[index] != current[index] {
                let cause = UnsavedCause::ChangedByAnother;
                unsaved.push(Unsaved {
                    field,
                    cause,
                    typed,
                });
                return None;
            }
            Some(typed)
        };
        Self {
            hook: change_of(0, FormField::Hook),
            truth: change_of(1, FormField::Truth),
            names: change_of(2, FormField::Names),
        }
    }

    /// Returns the edit that gives a dungeon these fields. A new name reaches every text.
    pub(super) fn edit_of(&self, dungeon: &Dungeon) -> Result<Edit> {
        let mut after = dungeon.clone();
        if let Some(hook) = &self.hook {
            after.hook = english::names::link(dungeon, &text::tidy_line(hook));
            if let Some(story) = &mut after.story {
                story.reward = english::money::read_reward(hook);
            }
        }
        if let Some(truth) = &self.truth
            && let Some(story) = &mut after.story
        {
            story.truth = english::names::link(dungeon, &text::tidy_line(truth));
        }
        if let Some(lines) = &self.names {
            let mut names = dungeon.story().names();
            for line in lines.lines().filter(|line| !line.is_empty()) {
                apply_name_line(&mut names, line)?;
            }
            after.rename_all(&names);
        }
        Ok(Edit::between(dungeon, &after, None))
    }
}

/// Returns a name as the form shows it: "leader: Iron Jory Flint (Jory)".
fn name_line(name: &Name) -> String {
    let Name {
        part, full, short, ..
    } = name;
    if short == full {
        format!("{part}: {full}")
    } else {
        format!("{part}: {full} ({short})")
    }
}

/// Changes the one of `names` that a line of the form is about, to what the line says.
fn apply_name_line(names: &mut [Name], line: &str) -> Result<()> {
    if let Some((part, typed)) = line.split_once(':')
        && let Some(name) = names
            .iter_mut()
            .find(|name| text::is_same(&name.part, part))
    {
        return change_name(name, typed.trim());
    }
    let refusal = BadEdit::UnknownStoryPart {
        line: line.to_owned(),
        parts: names.iter().map(|name| name.part.clone()).collect(),
    };
    Err(refusal.into())
}

/// Gives a name the full form that was typed, and the short form in brackets after it. Without
/// brackets, the full form serves as both.
fn change_name(name: &mut Name, typed: &str) -> Result<()> {
    if name_line(name) == format!("{}: {typed}", name.part) {
        return Ok(());
    }
    let (full, mut short) = match typed
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once('('))
    {
        Some((full, short)) => (full.trim(), short.trim()),
        None => (typed, typed),
    };
    if !text::is_name(full) || text::length(full).max(text::length(short)) > MAX_NAME {
        let part = name.part.clone();
        return Err(BadEdit::BadStoryName { part }.into());
    }
    // An old short form beside an unrelated new name was most likely left there by mistake.
    let is_left_over = short == name.short && full != name.full && !full.contains(short);
    if short.is_empty() || is_left_over {
        short = full;
    }
    name.full = full.to_owned();
    name.short = short.to_owned();
    Ok(())
}
