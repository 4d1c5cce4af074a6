//! The key as Markdown that GitHub and Obsidian both read.

use super::{Document, Export};
use crate::key::{Explained, Line, Section, backslashed};

/// Besides Markdown's own marks: HTML, entities, and Obsidian's tags, maths, highlights and comments.
fn escape(text: &str) -> String {
    backslashed(text, "\\`*_~|<>[]#&$%=^")
}

fn plain(text: &str) -> String {
    Line::of(text).markdown(escape)
}

fn section(section: &Section, heading: impl Fn(&str) -> String) -> String {
    let lines: Vec<String> = section.lines.iter().map(|line| format!("- {}", line.markdown(escape))).collect();
    if section.title.is_empty() {
        lines.join("\n")
    } else {
        format!("{}\n\n{}", heading(&plain(&section.title)), lines.join("\n"))
    }
}

pub fn write(document: &Document, export: &mut Export) {
    export.add(format!("{}.md", document.stem()), write_out(document).into_bytes());
    // The key shows its maps, so they travel with it.
    export.add_maps(document);
}

fn write_out(document: &Document) -> String {
    let mut blocks = vec![format!("# {}", plain(&document.view.name))];
    let front = document.front_matter();
    if let Some(front) = &front {
        blocks.extend([Line::default().italic(&front.summary).markdown(escape), plain(front.hook)]);
    }
    let picture = |floor| format!("![{}]({}.png)", plain(&document.view.describe(floor)), document.floor_stem(floor));
    let several = document.view.has_several_floors();
    blocks.extend((!several).then(|| picture(document.floors()[0])));
    blocks.extend(
        front.iter().flat_map(|front| &front.sections).map(|part| section(part, |title| format!("## {title}"))),
    );

    let mut explained = Explained::default();
    for floor in document.floors() {
        blocks.push(if several {
            format!("## Floor {}\n\n{}", floor.number, picture(floor))
        } else {
            "## Rooms".into()
        });
        for card in floor.rooms.iter().map(|room| document.card(room, &mut explained)) {
            blocks.push(format!("### {}. {}", card.number, plain(&card.name)));
            blocks.push(plain(&card.facts));
            blocks.push(
                card.read_aloud
                    .iter()
                    .map(|line| format!("> {}", line.markdown(escape)))
                    .collect::<Vec<_>>()
                    .join("\n>\n"),
            );
            blocks.extend(card.sections.iter().map(|part| section(part, |title| format!("**{title}**"))));
        }
    }
    blocks.extend(document.back_matter(explained).iter().map(|part| section(part, |title| format!("## {title}"))));
    blocks.push("---".into());
    blocks.extend(document.colophon().iter().map(|line| plain(line)));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}
