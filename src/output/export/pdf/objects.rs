//! Holds a PDF file while it is written. Such a file is a list of numbered objects, such as pages,
//! fonts and pictures, which refer to each other by number.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::{Filter, Pdf, Ref, Settings, Stream};

/// These settings leave out the spaces that would only make the file easier to read as text.
pub const COMPACT: Settings = Settings { pretty: false };

/// The objects that have been written so far, and the numbers that have been given out.
pub struct PdfObjects {
    pub pdf: Pdf,
    next_id: Ref,
}

impl PdfObjects {
    pub fn new() -> Self {
        Self {
            pdf: Pdf::with_settings(COMPACT),
            next_id: Ref::new(1),
        }
    }

    /// Returns an unused number. Other objects can refer to it before its own object is written.
    pub fn new_id(&mut self) -> Ref {
        self.next_id.bump()
    }

    /// Writes `bytes` as a compressed stream, and returns the stream's number. `describe` can add
    /// entries to the stream's dictionary.
    pub fn add_stream(&mut self, bytes: &[u8], describe: impl FnOnce(&mut Stream)) -> Ref {
        let id = self.new_id();
        let compressed = deflate(bytes, Compression::default());
        let mut stream = self.pdf.stream(id, &compressed);
        stream.filter(Filter::FlateDecode);
        describe(&mut stream);
        id
    }
}

/// Compresses `bytes` in the way that a PDF calls `FlateDecode`.
pub fn deflate(bytes: &[u8], level: Compression) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), level);
    encoder
        .write_all(bytes)
        .and_then(|()| encoder.finish())
        .expect("memory can be written to")
}
