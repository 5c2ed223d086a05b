//! TOML 1.1. A file is one message.

pub mod read;
pub mod tree;
pub mod write;

use super::interface::{Decoding, Format};
use super::options::FormatOptions;
use super::outline::Outline;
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

    fn outline(&self, text: &str) -> Outline {
        read::parse(text).map(|tree| tree.outline(text)).unwrap_or_default()
    }
}
