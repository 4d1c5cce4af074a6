//! Recognises the headings of a stat block's sections, such as "Bonus Actions".

use crate::import::monsters::markup::SourceLine;
use crate::import::monsters::raw::RuleSection;
use crate::import::monsters::wording::{is_one_of, is_one_slip_from, without_brackets, words};
use crate::util::text::{capitalised, pattern};

const LONGEST_HEADING: usize = 100;
/// Each heading is in the singular, and matches with or without a final "s" and an "and".
const SECTIONS: &[(&str, RuleSection)] = &[
    ("trait", RuleSection::Traits),
    ("special trait", RuleSection::Traits),
    ("feature", RuleSection::Traits),
    ("abilitie", RuleSection::Traits),
    ("special abilitie", RuleSection::Traits),
    ("special feature", RuleSection::Traits),
    ("passive", RuleSection::Traits),
    ("passive trait", RuleSection::Traits),
    ("passive abilitie", RuleSection::Traits),
    ("traits feature", RuleSection::Traits),
    ("traits abilitie", RuleSection::Traits),
    ("traits action", RuleSection::Traits),
    ("features trait", RuleSection::Traits),
    ("action", RuleSection::Actions),
    ("action option", RuleSection::Actions),
    ("standard action", RuleSection::Actions),
    ("combat action", RuleSection::Actions),
    ("attacks action", RuleSection::Actions),
    ("actions attack", RuleSection::Actions),
    ("attack", RuleSection::Actions),
    ("bonus action", RuleSection::BonusActions),
    ("reaction", RuleSection::Reactions),
    ("legendary action", RuleSection::Legendary),
    ("mythic action", RuleSection::Mythic),
    ("villain action", RuleSection::Villain),
    ("lair action", RuleSection::Lair),
    ("regional effect", RuleSection::Regional),
];

pub struct SectionHeading {
    pub section: RuleSection,
    /// The form of the monster that the section is for: "Type 1", from "Actions for Type 1".
    pub form: Option<String>,
}

/// Reads a line as the heading of a section. A note in brackets may follow its name.
pub fn read_section(line: &SourceLine) -> Option<SectionHeading> {
    let is_marked = line.heading.is_some() || line.bold_lead.is_some();
    // Plain text may decorate a heading, as in "=== Actions ===".
    let undecorated = line
        .text
        .trim_start_matches(|sign: char| !sign.is_alphanumeric() && sign != '(');
    if line.text.len() > LONGEST_HEADING
        || !(is_marked || undecorated.starts_with(char::is_uppercase))
    {
        return None;
    }
    // In plain text, this is the last word of a wrapped sentence.
    if !is_marked && line.text.ends_with('.') {
        return None;
    }
    let title = without_brackets(&line.text);
    if let Some(section) = section_named(&title, line) {
        return Some(SectionHeading {
            section,
            form: None,
        });
    }
    let (name, form) = split_form(title.trim_end_matches([':', ' ']))?;
    Some(SectionHeading {
        section: section_named(name, line)?,
        form: Some(capitalised(form)),
    })
}

/// Divides "Actions for Type 1" or "Wolf Form Actions" into a section's name and a form.
fn split_form(title: &str) -> Option<(&str, &str)> {
    if !title.to_ascii_lowercase().contains("actions") {
        return None;
    }
    // A wrapped sentence may start "Actions in", so a form in lower case must be plainly one.
    let form_last = pattern!(
        r"(?x) ^(?i:((?:\w+\ )?(?:re)?actions)) (?:
            \ (?i:for|as|in|while(?:\ in)?) (?i:\ (?:the|an?|its))? | \ [–—-] )
            \ ( [A-Z][\w'’-]*(?:\ (?:[A-Z\d][\w'’-]*|or|and|of|&)){0,4} | [\w-]+\ (?:form|\d) )$"
    );
    if let Some(found) = form_last.captures(title) {
        return Some((found.get(1)?.as_str(), found.get(2)?.as_str()));
    }
    let form_first =
        pattern!(r"(?i)^([\w-]+ form|(?:phase|stage) \w+)[ :–—-]+((?:\w+ )?(?:re)?actions)$");
    let found = form_first.captures(title)?;
    Some((found.get(2)?.as_str(), found.get(1)?.as_str()))
}

/// Returns the section that a title names. The `line` is the one that it stands on.
fn section_named(title: &str, line: &SourceLine) -> Option<RuleSection> {
    // Small capitals come out of a PDF as "A CTIONS".
    let name: String = words(title).filter(|&word| word != "and").collect();
    let singular = name.strip_suffix(['s', 'S']).unwrap_or(&name);
    // In the singular, only a real heading is more likely a section's name than an action's.
    if singular == name
        && line.heading.is_none()
        && !is_one_of(&name, &["action", "reaction", "bonusaction"])
    {
        return None;
    }
    for &(usual, section) in SECTIONS {
        if !usual.starts_with(singular.chars().next()?.to_ascii_lowercase()) {
            continue;
        }
        let usual = usual.replace(' ', "");
        // "Trails" is no slip for "Traits", but no word is so near to "Actions".
        let may_have_slip = line.heading.is_some() && usual.ends_with("action");
        if usual.eq_ignore_ascii_case(singular)
            || (may_have_slip && is_one_slip_from(singular, &usual))
        {
            return Some(section);
        }
    }
    None
}
