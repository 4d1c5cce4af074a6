//! Things to print. `module` and `tiles` say what is on each `page`, and `press` writes the file.

mod flow;
mod maps;
mod module;
mod page;
mod slices;
mod tiles;
mod writer;

use self::page::Page;
use super::{Document, Export};
use crate::model::run::Run;
use crate::output::render::Budget;
use crate::util::text;
use crate::view::View;

/// About 190 dots an inch in a room's picture.
const MODULE: Budget = Budget {
    scale: 50,
    megapixels: 6.0,
};
const TILES: Budget = Budget {
    scale: 100,
    megapixels: 2.0,
};

pub fn write_module(document: &Document, export: &mut Export) {
    let view = on_white(document.view.clone());
    let pages = module::pages(document, &view);
    if pages.iter().any(Page::lacks_letters) {
        export.remarks.push(
            "The PDF's font has Latin, Greek, Cyrillic and Hebrew only, so some letters print as boxes. The Markdown \
             export keeps them."
                .into(),
        );
    }
    print(
        document,
        format!("{}.pdf", document.stem()),
        &pages,
        MODULE,
        export,
    );
}

pub fn write_tiles(document: &Document, export: &mut Export) {
    let view = on_white(document.after(Run::of_every_room));
    let pages = tiles::pages(document, &view);
    print(
        document,
        format!("{}-tiles.pdf", document.stem()),
        &pages,
        TILES,
        export,
    );
    export.remarks.push(format!(
        "It has {}. Print at 100%, not \"fit to page\".",
        text::counted(pages.len(), "page")
    ));
}

/// So that a picture has no edge on the page, and takes less ink.
fn on_white(mut view: View) -> View {
    view.look.paper_colour = 0xFF_FFFF;
    view
}

fn print(document: &Document, name: String, pages: &[Page], budget: Budget, export: &mut Export) {
    let Document { order, view, .. } = document;
    let pdf = budget.shrink_to(order.size_limit, |budget| {
        (
            budget.scale,
            writer::print(&view.name, pages, order.style, budget),
        )
    });
    export.remark_on_scale(&name, &pdf);
    export.add(name, pdf.bytes);
}
