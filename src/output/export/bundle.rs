//! Packs files that are too large or too many for where they are going.

use std::io::{Cursor, Read, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Export, ExportFile, Order};

/// What a zip adds for each file, at the most.
const ZIP_ENTRY_BYTES: usize = 500;

impl Export {
    /// Text cannot be scaled down, but it packs to a tenth.
    pub(super) fn compressed_to(mut self, limit: usize) -> Self {
        for file in self
            .files
            .iter_mut()
            .filter(|file| file.bytes.len() > limit && file.description.is_none())
        {
            self.remarks.push(format!(
                "{} is over the upload limit, so it comes gzipped: unpack it before use.",
                file.name
            ));
            let mut packed = Vec::new();
            flate2::read::GzEncoder::new(file.bytes.as_slice(), flate2::Compression::best())
                .read_to_end(&mut packed)
                .expect("memory can be read");
            (file.name, file.bytes) = (format!("{}.gz", file.name), packed);
        }
        self
    }

    /// Adds `count` pictures: as they are if the order allows so many, and otherwise in as few zips as will do.
    pub(super) fn add_pictures(
        &mut self,
        order: &Order,
        stem: &str,
        count: usize,
        pictures: impl Iterator<Item = ExportFile>,
    ) {
        if self.files.len() + count <= order.most_files {
            return self.files.extend(pictures);
        }
        let (mut pictures, before) = (pictures.peekable(), self.files.len());
        while pictures.peek().is_some() {
            let (mut zip, mut size) = (ZipWriter::new(Cursor::new(Vec::new())), 0);
            while let Some(file) = pictures.next_if(|file| {
                size == 0 || size + file.bytes.len() + ZIP_ENTRY_BYTES <= order.size_limit
            }) {
                size += file.bytes.len() + ZIP_ENTRY_BYTES;
                zip.start_file(file.name, SimpleFileOptions::default())
                    .expect("its names differ");
                zip.write_all(&file.bytes)
                    .expect("memory can be written to");
            }
            let nth = self.files.len() - before + 1;
            let name = if nth == 1 {
                format!("{stem}.zip")
            } else {
                format!("{stem}-{nth}.zip")
            };
            self.add(
                name,
                zip.finish().expect("memory can be written to").into_inner(),
            );
        }
        self.remarks
            .push("The rooms' close-ups are zipped: unpack them into the key's folder.".into());
    }
}
