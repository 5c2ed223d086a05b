//! Editing: a result written as the text of its message, with only what the program changed.
//!
//! ```text
//! compare the result with the message -> patch the text -> read it again -> compare that with the result
//! ```
//!
//! So it works for any program, and a slip in a patcher fails the message instead of damaging a file.

mod cbor;
mod compare;
pub mod csv;
mod draft;
mod json;
mod lines;
mod list;
mod message;
mod original;
mod pairing;
mod provenance;
mod reads;
mod recoder;
mod replacement;
mod sameness;
mod toml;
mod xml;
mod yaml;

use crate::format::Format;
use crate::value::Error;
use crate::value::print::Style;
pub use message::Editor;
pub use original::{Original, Placement};
pub use provenance::traced_document;
pub use reads::one_of_several;
pub use recoder::Recoder;
pub use replacement::{Replacement, Target};

/// What becomes of the aliases of an anchored value that is edited.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Anchors {
    #[default]
    Refuse,
    Follow,
    Detach,
}

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub anchors: Anchors,
    /// Whether a result may replace its message even if it looks like a read.
    pub is_forced: bool,
    /// Whether every result is laid out afresh, without comments.
    pub is_afresh: bool,
    /// Whether JSON is laid out afresh on one line.
    pub is_compact: bool,
    pub style: Style,
}

/// Whether `--to` this format keeps the text of messages that are in it. JSON output stays one line per result.
pub fn keeps_printed_text(format: &dyn Format) -> bool {
    matches!(format.name(), "yaml" | "toml" | "xml" | "cbor" | "csv" | "tsv")
}

/// Any other format has no patcher, and writing it afresh would lose whatever JSON cannot say, in every message.
pub fn can_edit(format: &dyn Format) -> bool {
    keeps_printed_text(format) || matches!(format.name(), "json" | "jsonc" | "text")
}

/// The error for a patch that cannot be made, or that does not read back as the result.
fn slip() -> Error {
    Error::new(
        "the edit cannot be made in the text as it is laid out; --pretty writes the result afresh, without comments",
    )
}
