//! CSV and TSV. A row is one message.

mod blocks;
mod cell;
mod column;
mod framer;
mod head;
mod layout;
mod read;
mod rows;
mod usual;

use super::chunk::Framer;
use super::interface::{Decoding, Format, Joiner, Reading};
use super::options::FormatOptions;
use super::table::{self, Look};
use super::writer::Writer;
use crate::value::{Result, Value};
pub use head::{Head, separator_of_table};
pub use layout::Layout;
pub use rows::{Cell, cells};

pub struct Csv {
    extensions: &'static [&'static str],
    /// The one that its name stands for.
    pub separator: u8,
}

impl Csv {
    pub const COMMAS: Csv = Csv { extensions: &["csv"], separator: b',' };
    pub const TABS: Csv = Csv { extensions: &["tsv"], separator: b'\t' };

    fn look(&self, options: &FormatOptions) -> Look {
        Look::Separated(options.delimiter.filter(|_| self.separator == b',').unwrap_or(self.separator))
    }
}

impl Format for Csv {
    fn name(&self) -> &'static str {
        self.extensions[0]
    }

    fn extensions(&self) -> &'static [&'static str] {
        self.extensions
    }

    fn chunk_size(&self) -> usize {
        128 << 10
    }

    fn framer(&self, reading: &Reading) -> Box<dyn Framer> {
        Box::new(framer::CsvFramer::new(self.separator, reading.options))
    }

    fn decode(&self, decoding: Decoding) -> usize {
        read::read(self.separator, decoding)
    }

    fn encode(&self, value: &Value, writer: &mut Writer) -> Result<()> {
        table::write(value, self.look(writer.options), writer)
    }

    fn joiner(&self, options: &'static FormatOptions) -> Option<Box<dyn Joiner>> {
        Some(table::joiner(self.look(options), options))
    }
}
