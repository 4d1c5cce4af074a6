//! Keeps `docs/commands.md` true to the commands that the bot registers.

use serde_json::Value;

use crate::support::Bot;

fn options(of: &Value) -> &[Value] {
    of["options"].as_array().map_or(&[], Vec::as_slice)
}

fn entry(name: &str, command: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let row = |option: &Value| {
        let values = match (
            option["choices"]
                .as_array()
                .filter(|choices| !choices.is_empty()),
            option["type"].as_u64().unwrap(),
        ) {
            (Some(choices), _) => choices
                .iter()
                .map(|choice| format!("`{}`", text(&choice["value"])))
                .collect::<Vec<_>>()
                .join(", "),
            (_, 4) => format!(
                "{} to {}",
                option["min_value"].as_f64().unwrap(),
                option["max_value"].as_f64().unwrap()
            ),
            (_, 5) => "true or false".into(),
            (_, 6) => "a user".into(),
            (_, 11) => "a file".into(),
            _ if option["autocomplete"] == true => "text, with suggestions".into(),
            _ => format!("up to {} characters", option["max_length"]),
        };
        format!(
            "| `{}`{} | {values} | {} |\n",
            text(&option["name"]),
            if option["required"] == true {
                " (required)"
            } else {
                ""
            },
            text(&option["description"])
        )
    };
    let rows: String = options(command).iter().map(row).collect();
    let table = if rows.is_empty() {
        rows
    } else {
        format!("\n| Option | Values | Meaning |\n| --- | --- | --- |\n{rows}")
    };
    format!(
        "\n### /{name}\n\n{}.\n{table}",
        text(&command["description"])
    )
}

#[tokio::test]
async fn the_command_reference_lists_exactly_what_is_registered() {
    let bot = Bot::running().await;
    let mut expected = String::from("## In Discord\n");
    for command in bot.discord.world().commands.as_array().unwrap() {
        let name = command["name"].as_str().unwrap();
        match options(command) {
            subcommands @ [first, ..] if first["type"] == 1 => {
                expected.extend(
                    subcommands.iter().map(|sub| {
                        entry(&format!("{name} {}", sub["name"].as_str().unwrap()), sub)
                    }),
                );
            }
            _ => expected += &entry(name, command),
        }
    }
    let page = include_str!("../../docs/commands.md").replace("\r\n", "\n");
    assert!(
        page.contains(&format!("{expected}\n## ")),
        "docs/commands.md should hold:\n{expected}"
    );
}
