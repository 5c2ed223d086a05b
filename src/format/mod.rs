//! The formats: where their messages end, how they become values, and how values are written in them.
//!
//! A format is one implementation of [`Format`], listed in [`FORMATS`]. Reading has two halves: its [`Framer`]
//! cuts the input into chunks of whole messages, quickly and in sequence, and [`decode`] then turns a chunk
//! into values on any thread.

mod binary;
mod cbor;
mod characters;
mod chunk;
pub mod csv;
mod decode;
mod encode;
mod interface;
mod item;
mod json;
pub mod jsonc;
mod line_table;
mod lines;
pub mod msgpack;
mod options;
mod proto;
pub mod protobuf;
mod recovery;
pub mod table;
pub(crate) mod toml;
mod transcode;
mod writer;
pub mod xml;
pub(crate) mod yaml;

use std::path::Path;

pub use characters::{Bytes, Characters, as_utf8, may_need_converting};
pub use chunk::{Boundary, Bulk, Chunk, ChunkKind, Fragment, Framer, Want};
pub use decode::{Decoded, decode, decode_all, decode_all_with};
pub use encode::Encoding;
pub use interface::{
    ChooseBulk, Decoding, FindLabel, Format, JoinError, Joined, Joiner, OnMalformed, Reading, Transcoder, Unrolling,
};
pub use item::{Content, Item, Malformed, Warning, WarningFilter, count_lines};
pub use line_table::LineTable;
pub use options::FormatOptions;
pub use recovery::Recovery;
pub use writer::Writer;

pub const JSON: &dyn Format = &json::Json;
pub const YAML: &dyn Format = &yaml::Yaml;
pub const TOML: &dyn Format = &toml::Toml;
pub const CBOR: &dyn Format = &cbor::Cbor;
pub const XML: &dyn Format = &xml::Xml;
pub const JSONC: &dyn Format = &jsonc::Jsonc;
pub const CSV: &dyn Format = &csv::Csv::COMMAS;
pub const TSV: &dyn Format = &csv::Csv::TABS;
pub const MSGPACK: &dyn Format = &msgpack::MessagePack;
pub const PROTOBUF: &dyn Format = &protobuf::Protobuf;
pub const TABLE: &dyn Format = &table::Table;
/// What `-R` reads.
pub const TEXT: &dyn Format = &lines::Text;

/// Those that `--from` and `--to` can name.
pub const FORMATS: &[&dyn Format] = &[JSON, JSONC, YAML, TOML, XML, CSV, TSV, CBOR, MSGPACK, PROTOBUF, TABLE];

impl Default for &'static dyn Format {
    fn default() -> Self {
        JSON
    }
}

pub fn named(name: &str) -> Option<&'static dyn Format> {
    FORMATS.iter().copied().chain([TEXT]).find(|format| format.name() == name && format.is_readable())
}

/// By extension in any letter case, looking past that of an archive. Any other file is JSON.
pub fn of_file(path: &Path) -> &'static dyn Format {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = name.strip_suffix(".gz").or(name.strip_suffix(".zst")).unwrap_or(&name);
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let claimed = FORMATS.iter().find(|format| extension == "json" && format.claims(name, path));
    claimed
        .or_else(|| FORMATS.iter().find(|format| format.extensions().contains(&extension)))
        .copied()
        .unwrap_or_default()
}
