//! Writes a script macro that sets a dungeon up in Foundry VTT 13 or 14.
//!
//! The script is the dungeon's data as one JSON literal, followed by `macro.js`.

mod journal;
mod scene;
mod tokens;

use serde::Serialize;
use serde_json::{Value, json};

use super::{Document, Export};
use crate::view::FloorView;

/// The first stable build of version 13. Foundry refuses a file from a build later than its own,
/// and would migrate a file with no version as if it were older than version 10.
const CORE_VERSION: &str = "13.341";

/// What the script is given. It borrows the scenes, as `json!` would copy their megabytes of pictures.
#[derive(Serialize)]
struct MacroData<'a> {
    name: &'a str,
    pages: Vec<Value>,
    scenes: &'a [Value],
}

/// Adds a Foundry macro to `export`: one for the whole document if that fits the size limit, and
/// otherwise one for each floor.
pub fn write(document: &Document, export: &mut Export) {
    let floors = document.floors();
    let mut scenes = Vec::new();
    let mut picture_bytes = 0;
    for &floor in &floors {
        // Each scene is made to fit a macro of its own, in case the floors have to be split up.
        let bytes_without_scene = macro_file(document, &[floor], &[]).len();
        let (scene, picture) = scene::scene_with_picture(document, floor, bytes_without_scene);
        export.remark_if_shrunk(&format!("Floor {}", floor.number), &picture);
        picture_bytes += picture.bytes.len();
        scenes.push(scene);
    }

    // Making a macro takes several times its size in memory, so one that cannot fit is not tried.
    let fits = |bytes: usize| bytes <= document.order.size_limit || floors.len() == 1;
    if fits(picture_bytes)
        && let whole_macro = macro_file(document, &floors, &scenes)
        && fits(whole_macro.len())
    {
        let name = format!("{}-foundry.json", document.file_stem());
        export.add_file(name, whole_macro);
    } else {
        export.add_remark("It is over the upload limit, so each floor is a macro of its own.");
        for (floor, scene) in floors.into_iter().zip(scenes) {
            let name = format!("{}-foundry.json", document.floor_file_stem(floor));
            export.add_file(name, macro_file(document, &[floor], &[scene]));
        }
    }
    export.add_remark(
        "In Foundry, create a macro, right-click it, choose Import Data, and then execute it.",
    );
}

/// Returns the JSON file that Foundry imports as a macro. When it is run, the macro creates
/// `scenes` and a journal with the key to `floors`.
fn macro_file(document: &Document, floors: &[&FloorView], scenes: &[Value]) -> Vec<u8> {
    let name = match floors {
        [only_floor] => scene::scene_name(document, only_floor),
        _ => document.view.name.clone(),
    };
    let data = MacroData {
        name: &name,
        pages: journal::pages(document, floors),
        scenes,
    };
    let data = serde_json::to_string(&data).expect("the data is plain JSON");
    let mut file = json!({
        "name": format!("Set up {name}"),
        "type": "script",
        "scope": "global",
        "_stats": { "coreVersion": CORE_VERSION },
    });
    let script = format!("const dungeon = {data};\n{}", include_str!("macro.js"));
    drop(data);
    file["command"] = script.into();
    file.to_string().into_bytes()
}
