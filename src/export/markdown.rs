//! The key as Markdown that GitHub and Obsidian both read.

use super::{Export, Job};
use crate::key::{Line, Section, backslashed};

/// Besides Markdown's own marks: HTML, entities, and Obsidian's tags, maths, highlights and comments.
fn escape(text: &str) -> String {
    backslashed(text, "\\`*_~|<>[]#&$%=^")
}

fn plain(text: &str) -> String {
    Line::of(text).markdown(escape)
}

fn section(section: &Section, heading: impl Fn(&str) -> String) -> String {
    let lines: Vec<String> = section.lines.iter().map(|line| format!("- {}", line.markdown(escape))).collect();
    format!("{}\n\n{}", heading(&plain(&section.title)), lines.join("\n"))
}

pub fn write(job: &Job, export: &mut Export) {
    export.add(format!("{}.md", job.stem()), document(job).into_bytes());
    // The key shows its maps, so they travel with it.
    export.add_maps(job);
}

fn document(job: &Job) -> String {
    let mut blocks = vec![format!("# {}", plain(&job.view.name))];
    let front = job.front_matter();
    if let Some(front) = &front {
        blocks.extend([Line::default().italic(&front.summary).markdown(escape), plain(front.hook)]);
    }
    let picture = |floor| format!("![{}]({}.png)", plain(&job.view.describe(floor)), job.floor_stem(floor));
    let several = job.view.has_several_floors();
    blocks.extend((!several).then(|| picture(job.floors[0])));
    blocks.extend(
        front.iter().flat_map(|front| &front.sections).map(|part| section(part, |title| format!("## {title}"))),
    );

    for floor in &job.floors {
        blocks.push(if several {
            format!("## Floor {}\n\n{}", floor.number, picture(floor))
        } else {
            "## Rooms".into()
        });
        for card in floor.rooms.iter().map(|room| job.card(room)) {
            blocks.push(format!("### {}. {}", card.number, plain(&card.name)));
            blocks.push(plain(&card.facts));
            blocks
                .push(card.read_aloud.lines().map(|line| format!("> {}", plain(line))).collect::<Vec<_>>().join("\n"));
            blocks.extend(card.sections.iter().map(|part| section(part, |title| format!("**{title}**"))));
        }
    }
    blocks.push("---".into());
    blocks.extend(job.colophon().iter().map(|line| plain(line)));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}
