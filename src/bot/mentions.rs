//! Makes the commands that a reply names tappable.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::util::text::pattern;

/// The kind of option that is a subcommand.
const SUBCOMMAND: u64 = 1;

/// The id of each command that can be run, by its whole name: "room", or "campaign use".
#[derive(Default)]
pub struct CommandIds(BTreeMap<String, String>);

impl CommandIds {
    /// Reads the list of commands with which Discord answers their registration.
    pub fn of(registered: &Value) -> Self {
        let mut ids = BTreeMap::new();
        for command in registered.as_array().into_iter().flatten() {
            let (Some(name), Some(id)) = (command["name"].as_str(), command["id"].as_str()) else {
                continue;
            };
            let mut whole_names = Vec::new();
            for option in command["options"].as_array().into_iter().flatten() {
                if option["type"] == SUBCOMMAND
                    && let Some(subcommand) = option["name"].as_str()
                {
                    whole_names.push(format!("{name} {subcommand}"));
                }
            }
            // A command that has subcommands cannot be run by itself.
            if whole_names.is_empty() {
                whole_names.push(name.to_owned());
            }
            for whole_name in whole_names {
                ids.insert(whole_name, id.to_owned());
            }
        }
        Self(ids)
    }

    /// Returns Markdown in which each command, such as "/room", is written as Discord's mention of
    /// it. Code is left as it is, since a mention does not work there.
    pub fn mentioned_in(&self, markdown: &str) -> String {
        let mut pieces = Vec::new();
        for (index, piece) in markdown.split('`').enumerate() {
            let is_code = index % 2 == 1;
            pieces.push(if is_code {
                piece.to_owned()
            } else {
                self.mentioned_in_prose(piece)
            });
        }
        pieces.join("`")
    }

    fn mentioned_in_prose(&self, prose: &str) -> String {
        let command = pattern!(r"(^|[\s(])/([a-z-]+)( [a-z-]+)?");
        let replaced = command.replace_all(prose, |found: &regex_lite::Captures| {
            let before = &found[1];
            let name = &found[2];
            let next_word = found.get(3).map_or("", |word| word.as_str());
            if let Some(id) = self.0.get(&format!("{name}{next_word}")) {
                format!("{before}</{name}{next_word}:{id}>")
            } else if let Some(id) = self.0.get(name) {
                format!("{before}</{name}:{id}>{next_word}")
            } else {
                found[0].to_owned()
            }
        });
        replaced.into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_commands_outside_code_are_mentioned() {
        let ids = CommandIds::of(&serde_json::json!([
            { "name": "room", "id": "5", "options": [{ "name": "room", "type": 3 }] },
            { "name": "campaign", "id": "6", "options": [{ "name": "add-gm", "type": 1 }] },
        ]));
        assert_eq!(
            ids.mentioned_in(
                "/room and (/campaign add-gm), not /campaign, /rooms, a/room or `/room`."
            ),
            "</room:5> and (</campaign add-gm:6>), not /campaign, /rooms, a/room or `/room`."
        );
    }
}
