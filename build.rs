//! Takes three faces out of `typst-assets`, so that the binary does not embed the other nine megabytes.

use std::path::PathBuf;

fn main() -> std::io::Result<()> {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for face in ["Regular", "Bold", "Italic"] {
        let name = format!("LibertinusSerif-{face}");
        let is_named = |font: &&[u8]| {
            let names = ttf_parser::Face::parse(font, 0)
                .map(|face| face.names())
                .into_iter()
                .flatten();
            names
                .filter(|entry| entry.name_id == ttf_parser::name_id::POST_SCRIPT_NAME)
                .any(|entry| entry.to_string().as_ref() == Some(&name))
        };
        let font = typst_assets::fonts()
            .find(is_named)
            .unwrap_or_else(|| panic!("typst-assets has no {name}"));
        std::fs::write(out.join(format!("{face}.otf")), font)?;
    }
    // Both are embedded by macros that cannot tell cargo about new files.
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-changed=migrations");
    Ok(())
}
