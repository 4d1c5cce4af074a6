//! The key as Markdown, with its maps and a close-up of each room.

use itertools::Itertools;

use super::{Document, Export, ExportFile};
use crate::model::dungeon::RoomNumber;
use crate::output::key::{Explained, Line, Section, backslashed};
use crate::output::render::{self, Budget};
use crate::view::{FloorView, RoomView};

const CLOSEUP: Budget = Budget {
    megapixels: 1.0,
    ..Budget::FULL_MAP
};

/// Besides Markdown's own marks: HTML, entities, and Obsidian's tags, maths, highlights and comments.
fn escape(text: &str) -> String {
    backslashed(text, "\\`*_~|<>[]#&$%=^")
}

fn plain(text: &str) -> String {
    Line::of(text).markdown(escape)
}

pub fn write(document: &Document, export: &mut Export) {
    export.add(
        format!("{}.md", document.stem()),
        write_out(document).into_bytes(),
    );
    // The key shows its pictures, so they travel with it.
    export.add_maps(document);
    let closeup = |room: &RoomView| {
        let draw = |budget| render::closeup(&document.view, room, budget);
        let picture = CLOSEUP.png_within(document.order.size_limit, document.order.style, draw);
        ExportFile {
            name: closeup_name(document, room),
            bytes: picture.bytes,
            description: Some(room.describe()),
        }
    };
    export.add_pictures(
        document.order,
        &format!("{}-rooms", document.stem()),
        document.rooms().count(),
        document.rooms().map(closeup),
    );
}

fn closeup_name(document: &Document, room: &RoomView) -> String {
    format!("{}-room-{}.png", document.stem(), room.number)
}

/// The address that GitHub gives a room's heading.
fn address(document: &Document, number: RoomNumber) -> String {
    let name = document
        .view
        .room(number)
        .map_or("", |room| room.name.trim())
        .to_lowercase()
        .replace(' ', "-");
    format!(
        "#{number}-{}",
        name.replace(
            |letter: char| !letter.is_alphanumeric() && !"-_".contains(letter),
            ""
        )
    )
}

fn line(document: &Document, line: &Line) -> String {
    // "![" would make a picture of a link.
    document
        .linked(line)
        .markdown_with_links(escape, |number| address(document, number))
        .replace("![", "\\![")
}

/// `marks` go on each side of its title.
fn section(document: &Document, section: &Section, [before, after]: [&str; 2]) -> String {
    let lines = section
        .lines
        .iter()
        .map(|one| format!("- {}", line(document, one)))
        .join("\n");
    if section.title.is_empty() {
        lines
    } else {
        format!("{before}{}{after}\n\n{lines}", plain(&section.title))
    }
}

fn map(document: &Document, floor: &FloorView) -> [String; 2] {
    let index = floor
        .rooms
        .iter()
        .map(|room| Line::default().room(room.number, format!("{} {}", room.number, room.name)));
    let picture = format!(
        "![{}]({}.png)",
        plain(&document.view.describe(floor)),
        document.floor_stem(floor)
    );
    [picture, line(document, &Line::joined(index, " · "))]
}

fn entry(document: &Document, room: &RoomView, explained: &mut Explained) -> Vec<String> {
    let card = document.card(room, explained);
    let mut blocks = vec![
        format!("### {}. {}", card.number, plain(&card.name)),
        plain(&card.facts),
        card.read_aloud
            .iter()
            .map(|line| format!("> {}", line.markdown(escape)))
            .join("\n>\n"),
        format!(
            "![A plan of room {}]({})",
            room.number,
            closeup_name(document, room)
        ),
    ];
    blocks.extend(
        card.sections
            .iter()
            .map(|part| section(document, part, ["**"; 2])),
    );
    blocks
}

fn write_out(document: &Document) -> String {
    let (front, several) = (document.front_matter(), document.view.has_several_floors());
    let mut blocks = vec![format!("# {}", plain(&document.view.name))];
    if let Some(front) = &front {
        blocks.extend([
            Line::default().italic(&front.summary).markdown(escape),
            plain(front.hook),
        ]);
    }
    blocks.extend(
        (!several)
            .then(|| map(document, document.floors()[0]))
            .into_iter()
            .flatten(),
    );
    blocks.extend(
        front
            .iter()
            .flat_map(|front| &front.sections)
            .map(|part| section(document, part, ["## ", ""])),
    );

    let mut explained = Explained::default();
    for floor in document.floors() {
        if several {
            blocks.extend(
                [format!("## Floor {}", floor.number)]
                    .into_iter()
                    .chain(map(document, floor)),
            );
        } else {
            blocks.push("## Rooms".into());
        }
        blocks.extend(
            floor
                .rooms
                .iter()
                .flat_map(|room| entry(document, room, &mut explained)),
        );
    }
    blocks.extend(
        document
            .other_furniture(explained)
            .map(|part| section(document, &part, ["## ", ""])),
    );
    for (title, entries) in [
        ("## Stat blocks", document.stat_blocks()),
        ("## Magic items", document.magic_items()),
    ] {
        blocks.extend((!entries.is_empty()).then(|| title.to_owned()));
        blocks.extend(
            entries
                .iter()
                .map(|part| section(document, part, ["### ", ""])),
        );
    }
    blocks.push("---".into());
    blocks.extend(document.colophon().iter().map(|line| plain(line)));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}
