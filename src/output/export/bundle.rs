//! Packs files that are too large or too many for where they are going.

use std::io::{Cursor, Read, Write};
use std::iter::Peekable;

use flate2::Compression;
use flate2::read::GzEncoder;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Export, ExportFile, Order};

/// The most bytes that a zip adds for each file in it.
const ZIP_ENTRY_BYTES: usize = 500;

impl Export {
    /// Gzips each file of more than `size_limit` bytes, unless it is a picture, and tells the user.
    /// Text cannot be scaled down as a picture can, but it packs to a tenth of its size.
    pub(super) fn gzip_files_over(&mut self, size_limit: usize) {
        for file in &mut self.files {
            let is_picture = file.description.is_some();
            if is_picture || file.bytes.len() <= size_limit {
                continue;
            }
            self.remarks.push(format!(
                "{} is over the upload limit, so it comes gzipped: unpack it before use.",
                file.name
            ));
            file.name.push_str(".gz");
            file.bytes = gzip(&file.bytes);
        }
    }

    /// Adds the `count` close-ups of a key's rooms. If that would make more files than the order
    /// allows, they go into as few zips as the size limit permits, named after `zip_stem`.
    pub(super) fn add_closeups(
        &mut self,
        order: &Order,
        zip_stem: &str,
        count: usize,
        closeups: impl Iterator<Item = ExportFile>,
    ) {
        if self.files.len() + count <= order.most_files {
            self.files.extend(closeups);
            return;
        }
        let mut closeups = closeups.peekable();
        let mut zip_number = 1;
        while closeups.peek().is_some() {
            let name = if zip_number == 1 {
                format!("{zip_stem}.zip")
            } else {
                format!("{zip_stem}-{zip_number}.zip")
            };
            self.add_file(name, fill_zip(&mut closeups, order.size_limit));
            zip_number += 1;
        }
        self.add_remark("The rooms' close-ups are zipped: unpack them into the key's folder.");
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    GzEncoder::new(bytes, Compression::best())
        .read_to_end(&mut packed)
        .expect("memory can be read");
    packed
}

/// Returns a zip of as many of the next `files` as fit in `size_limit` bytes, and leaves the rest
/// in the iterator. It always takes the first file, however large, so that the caller progresses.
fn fill_zip(files: &mut Peekable<impl Iterator<Item = ExportFile>>, size_limit: usize) -> Vec<u8> {
    let size_in_zip = |file: &ExportFile| file.bytes.len() + ZIP_ENTRY_BYTES;
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut size = 0;
    while let Some(file) = files.next_if(|file| size == 0 || size + size_in_zip(file) <= size_limit)
    {
        size += size_in_zip(&file);
        zip.start_file(file.name, SimpleFileOptions::default())
            .expect("the files' names differ");
        zip.write_all(&file.bytes)
            .expect("memory can be written to");
    }
    zip.finish().expect("memory can be written to").into_inner()
}
