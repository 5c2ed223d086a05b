//! TOML 1.1. A file is one message.

pub mod read;
pub mod tree;
pub mod write;

use super::interface::{Decoding, Format};
use super::line_table::LineTable;
use super::options::FormatOptions;
use super::transcode::transcode;
use super::writer::Writer;
use crate::value::{Result, Value};

pub struct Toml;

impl Format for Toml {
    fn name(&self) -> &'static str {
        "toml"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["toml"]
    }

    fn decode(&self, decoding: Decoding) -> usize {
        transcode(decoding, |text, builder, _| read::read(text, builder))
    }

    fn encode(&self, value: &Value, writer: &mut Writer) -> Result<()> {
        write::write(value, writer)
    }

    fn holds_one_document(&self, _: &FormatOptions) -> bool {
        true
    }

    fn line_table(&self, text: &str) -> LineTable {
        read::parse(text).map(|tree| tree.line_table(text)).unwrap_or_default()
    }
}
