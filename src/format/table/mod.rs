//! Results as rows under a header: CSV, TSV, and aligned columns for a person.
//!
//! Any thread flattens a result into rows, each with the names of its own cells. The joiner then gathers the
//! columns of all results, and puts each cell under its name.

mod aligned;
mod flatten;
mod joiner;
pub mod record;

use super::interface::{Decoding, Format, Joiner};
use super::options::FormatOptions;
use super::writer::Writer;
use crate::value::{Result, Value};
pub use aligned::is_dangerous;
pub use flatten::{is_formula, title_cell, write, write_cell};
pub use joiner::joiner;

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    /// CSV, with this separator.
    Separated(u8),
    Aligned,
}

pub struct Table;

impl Format for Table {
    fn name(&self) -> &'static str {
        "table"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &[]
    }

    fn is_readable(&self) -> bool {
        false
    }

    fn decode(&self, _: Decoding) -> usize {
        0
    }

    fn encode(&self, value: &Value, writer: &mut Writer) -> Result<()> {
        write(value, Look::Aligned, writer)
    }

    fn joiner(&self, options: &'static FormatOptions) -> Option<Box<dyn Joiner>> {
        Some(joiner(Look::Aligned, options))
    }
}
