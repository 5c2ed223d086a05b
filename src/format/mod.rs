//! The formats: where their messages end, how they become values, and how values are written in them.
//!
//! Reading has two halves. A [`Framer`] cuts the input into chunks of whole messages, quickly and in
//! sequence. [`decode`] then turns a chunk into values, on any thread.

mod cbor;
mod decode;
mod encode;
mod frame;
mod item;
mod json;
mod lines;
mod toml;
mod xml;
mod yaml;

use std::path::Path;

use crate::value::{Builder, Value};
pub use decode::{Decoded, Reading, Transcoder, decode, decode_all};
pub use encode::Encoding;
pub use frame::{Chunk, Cut, Fragment, Framer, Part, Want};
pub use item::{Content, Item, Malformed, Warning};
pub use json::Recovery;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Json,
    Yaml,
    Toml,
    Cbor,
    Xml,
    /// Lines of text, each a string.
    Text,
}

impl Format {
    const NAMES: [(Format, &str); 6] = [
        (Format::Json, "json"),
        (Format::Yaml, "yaml"),
        (Format::Toml, "toml"),
        (Format::Cbor, "cbor"),
        (Format::Xml, "xml"),
        (Format::Text, "text"),
    ];

    pub fn name(self) -> &'static str {
        Format::NAMES[self as usize].1
    }

    pub fn from_name(name: &str) -> Option<Format> {
        Format::NAMES.iter().find(|(_, known)| *known == name).map(|(format, _)| *format)
    }

    /// By extension in any letter case, looking past that of an archive.
    pub fn of_file(path: &Path) -> Format {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let name = name.strip_suffix(".gz").or(name.strip_suffix(".zst")).unwrap_or(&name);
        match name.rsplit_once('.').map(|(_, extension)| extension) {
            Some("yaml" | "yml") => Format::Yaml,
            Some("toml") => Format::Toml,
            Some("cbor" | "cborseq") => Format::Cbor,
            Some("xml") => Format::Xml,
            _ => Format::Json,
        }
    }

    /// The line of the key or element at `path` in a document, or of its nearest ancestor.
    pub fn locate(self, text: &str, path: &[Value]) -> usize {
        if self == Format::Toml { toml::locate(text, path) } else { yaml::locate(text, path) }
    }

    /// The lines of one message's text that only lead up to it.
    pub fn lines_before_content(self, text: &[u8]) -> usize {
        let lead = match self {
            Format::Yaml => yaml::first_document(text).1,
            Format::Xml => xml::read(text, &mut Builder::default()).lead,
            _ => 0,
        };
        item::count_lines(&text[..lead])
    }

    /// How much to read for one chunk: about the same work in every format.
    pub fn chunk_size(self) -> usize {
        if self == Format::Json { 256 << 10 } else { 64 << 10 }
    }

    pub fn framer(self, reading: &Reading) -> Box<dyn Framer> {
        match self {
            Format::Json => Box::new(json::JsonFramer::new(reading.streamed_path.clone())),
            Format::Yaml => Box::new(yaml::YamlFramer::default()),
            Format::Cbor => Box::new(cbor::CborFramer::default()),
            Format::Text => Box::new(lines::LineFramer::default()),
            Format::Toml | Format::Xml => Box::new(frame::WholeInput),
        }
    }
}
