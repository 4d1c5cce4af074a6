//! Copies three font faces out of `typst-assets`, so that the binary need not embed the other nine
//! megabytes of that crate.

use std::path::PathBuf;

use ttf_parser::name_id::POST_SCRIPT_NAME;

fn main() -> std::io::Result<()> {
    let out_dir = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for face in ["Regular", "Bold", "Italic"] {
        let name = format!("LibertinusSerif-{face}");
        let font_file = typst_assets::fonts()
            .find(|font_file| has_postscript_name(font_file, &name))
            .unwrap_or_else(|| panic!("typst-assets has no {name}"));
        std::fs::write(out_dir.join(format!("{face}.otf")), font_file)?;
    }
    // Both folders are embedded by macros that cannot tell cargo about new files.
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-changed=migrations");
    Ok(())
}

/// Returns whether the font in `font_file` calls itself `name`. `typst-assets` gives its fonts as
/// bare bytes, so this is the only way to tell them apart.
fn has_postscript_name(font_file: &[u8], name: &str) -> bool {
    let Ok(face) = ttf_parser::Face::parse(font_file, 0) else {
        return false;
    };
    face.names()
        .into_iter()
        .filter(|entry| entry.name_id == POST_SCRIPT_NAME)
        .any(|entry| entry.to_string().as_deref() == Some(name))
}
