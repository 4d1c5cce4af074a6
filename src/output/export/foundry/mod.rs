//! One script macro for Foundry VTT 13 and 14. It is `macro.js`, after its data as one JSON literal.

mod journal;
mod scene;

use serde_json::{Value, json};

use super::{Document, Export};
use crate::view::FloorView;

/// Without it, Foundry would migrate the file as if it were older than version 10.
const CORE_VERSION: &str = "13.351";

pub fn write(document: &Document, export: &mut Export) {
    let floors = document.floors();
    let scene = |floor: &&FloorView| {
        let others = macro_file(document, &[floor], Vec::new()).len();
        scene::scene(document, floor, others)
    };
    let (scenes, pictures): (Vec<Value>, Vec<_>) = floors.iter().map(scene).unzip();
    for (floor, picture) in floors.iter().zip(&pictures) {
        export.remark_on_scale(&format!("Floor {}", floor.number), picture);
    }
    let whole = macro_file(document, &floors, scenes.clone());
    if whole.len() <= document.order.size_limit || floors.len() == 1 {
        export.add(format!("{}-foundry.json", document.stem()), whole);
    } else {
        export
            .remarks
            .push("It is over the upload limit, so each floor is a macro of its own.".into());
        for (floor, scene) in floors.iter().zip(scenes) {
            export.add(
                format!("{}-foundry.json", document.floor_stem(floor)),
                macro_file(document, &[floor], vec![scene]),
            );
        }
    }
    export.remarks.push(
        "In Foundry, create a macro, right-click it, choose Import Data, and then execute it."
            .into(),
    );
}

fn macro_file(document: &Document, floors: &[&FloorView], scenes: Vec<Value>) -> Vec<u8> {
    let name = if let [floor] = floors {
        scene::name(document, floor)
    } else {
        document.view.name.clone()
    };
    let data = json!({ "name": name, "pages": journal::pages(document, floors), "scenes": scenes });
    let file = json!({
        "name": format!("Set up {name}"),
        "type": "script",
        "scope": "global",
        "command": format!("const dungeon = {data};\n{}", include_str!("macro.js")),
        "_stats": { "coreVersion": CORE_VERSION },
    });
    file.to_string().into_bytes()
}
