//! JSON as a stream of values: one per line, pretty-printed, or run together.

mod by_line;
mod diagnose;
mod events;
mod framer;
mod lenient;
mod read;
mod scanner;
mod skim;
mod unroll;

use super::chunk::Framer;
use super::interface::{Decoding, Format, OnMalformed, Reading, Rewriter};
use super::line_table::LineTable;
use super::lines::LineFramer;
use super::writer::Writer;
use super::yaml;
use crate::value::{Result, Value, print};

/// Up to this length a line stands or falls whole, and a document is held in memory.
const LARGE: usize = 1 << 20;

pub struct Json;

impl Format for Json {
    fn name(&self) -> &'static str {
        "json"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["json", "ndjson", "jsonl"]
    }

    fn chunk_size(&self) -> usize {
        256 << 10
    }

    fn rewriter(&self, reading: &Reading) -> Option<Rewriter> {
        reading.unrolling.and(Some(unroll::unroll))
    }

    fn framer(&self, reading: &Reading) -> Box<dyn Framer> {
        match reading.on_malformed {
            _ if reading.unrolling.is_some() => Box::new(LineFramer::ending_with(events::END_OF_RECORD)),
            OnMalformed::Fail => Box::new(framer::JsonFramer::new(reading.choose_bulk.clone())),
            OnMalformed::Skip | OnMalformed::Pass => Box::new(LineFramer::default()),
        }
    }

    fn decode(&self, mut decoding: Decoding) -> usize {
        decoding.load_in_place();
        skim::read(&mut decoding).unwrap_or_else(|| match decoding.reading {
            Reading { is_lenient: true, .. } | Reading { unrolling: Some(_), .. } => lenient::read(decoding),
            Reading { on_malformed: OnMalformed::Fail, .. } => read::read(decoding),
            _ => by_line::read(decoding),
        })
    }

    fn encode(&self, value: &Value, writer: &mut Writer) -> Result<()> {
        writer.output.extend(writer.is_sequence.then_some(unroll::RECORD_SEPARATOR));
        print::write(value, writer.style, writer.output).map(|()| writer.output.extend(writer.terminator))
    }

    /// JSON is YAML too, and that parser knows its lines.
    fn line_table(&self, text: &str) -> LineTable {
        yaml::line_table(text)
    }
}
