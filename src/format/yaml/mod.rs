//! YAML streams: read by the 1.2 core schema, written so that 1.1 readers agree.

mod block;
pub mod brackets;
mod decoder;
pub mod documents;
mod line_table;
mod read;
pub mod scalar;
mod tag;
mod template;
pub mod write;

use saphyr_parser::Event;

use super::chunk::Framer;
use super::interface::{Decoding, Format, Joiner, Reading};
use super::line_table::LineTable;
use super::options::FormatOptions;
use super::transcode::transcode;
use super::writer::Writer;
use crate::value::{Result, Value};
pub(super) use line_table::line_table;

pub struct Yaml;

impl Format for Yaml {
    fn name(&self) -> &'static str {
        "yaml"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["yaml", "yml"]
    }

    fn framer(&self, _: &Reading) -> Box<dyn Framer> {
        Box::new(documents::YamlFramer::default())
    }

    fn decode(&self, decoding: Decoding) -> usize {
        let keeps_spelling = decoding.reading.keeps_spelling;
        transcode(decoding, |text, builder, warnings| read::read(text, keeps_spelling, builder, warnings))
    }

    fn encode(&self, value: &Value, writer: &mut Writer) -> Result<()> {
        writer.output.push(documents::DOCUMENT_START);
        write::write(value, writer)
    }

    fn joiner(&self, _: &'static FormatOptions) -> Option<Box<dyn Joiner>> {
        Some(Box::new(documents::YamlJoiner::default()))
    }

    fn line_table(&self, text: &str) -> LineTable {
        line_table(text)
    }

    fn lead(&self, text: &[u8]) -> usize {
        documents::first_document(text).1
    }
}

fn starts_node(event: &Event) -> bool {
    matches!(event, Event::Scalar(..) | Event::Alias(_) | Event::SequenceStart(..) | Event::MappingStart(..))
}
