//! `--to csv` from CSV. If the first result is an edited row, the output has the separator, the header and the line
//! ends of its input.

use super::{FileStyle, is_quoted, quoted, split};
use crate::format::csv::cells;
use crate::format::table::record::{END, LIST_END, RESULT, entries, rows};
use crate::format::table::{Look, joiner};
use crate::format::{self, Encoding, JoinError, Joined, Joiner};

/// Stands before the first chunk of an input, which is no result.
pub const HEAD: u8 = 0xF7;
/// Stands before a record whose cells are written for the separator of its input.
pub const KEPT: u8 = 0xF6;

pub struct Printed {
    encoding: Encoding,
    /// The style of the input whose results are coming.
    input: Option<FileStyle>,
    /// The style that the output has taken over, if its first result was an edited row.
    output: Option<FileStyle>,
    input_separator: u8,
    table: Option<Box<dyn Joiner>>,
    has_written: bool,
}

impl Printed {
    pub fn new(encoding: Encoding) -> Printed {
        Printed { encoding, input: None, output: None, input_separator: b',', table: None, has_written: false }
    }

    fn usual_separator(&self) -> u8 {
        if self.encoding.format == format::TSV { b'\t' } else { self.encoding.options.delimiter.unwrap_or(b',') }
    }

    /// Gives the rows from `start` on the header and the line ends of the output's style.
    fn restyle(&mut self, start: usize, output: &mut Vec<u8>) {
        let Some(style) = self.output.as_ref().filter(|_| start < output.len()) else { return };
        let is_first = !std::mem::replace(&mut self.has_written, true);
        let mut is_header = is_first && self.encoding.options.writes_header && !style.header.is_empty();
        if !is_header && style.line_end == b"\n" {
            return;
        }
        let (text, layout) = (output.split_off(start), &style.head.layout);
        let mut rest = &text[..];
        while !rest.is_empty() {
            let row = split(rest, layout);
            let length = row.iter().map(|cell| cell.len() + 1).sum::<usize>() - 1;
            if std::mem::take(&mut is_header) {
                let titles = Vec::from_iter(cells(rest, 0, layout).iter().map(|cell| cell.text(rest)));
                output.extend(style.header_of(&Vec::from_iter(titles.iter().map(|title| &**title).zip(row))));
            } else {
                output.extend_from_slice(&rest[..length]);
            }
            output.extend_from_slice(style.line_end);
            rest = rest.get(length + 1..).unwrap_or_default();
        }
    }
}

/// The record with quotes around each cell that holds `separator`.
fn requoted(record: &[u8], separator: u8) -> Vec<u8> {
    let mut requoted = vec![RESULT];
    for (names, cells) in rows(&record[1..]) {
        requoted.extend(names.iter().chain(&[LIST_END]));
        for cell in entries(cells) {
            let needs_quotes = !is_quoted(cell) && cell.contains(&separator);
            requoted.extend(if needs_quotes { quoted(cell) } else { cell.into() }.iter().chain(&[END]));
        }
        requoted.push(LIST_END);
    }
    requoted
}

impl Joiner for Printed {
    fn join(&mut self, encoded: &[u8], output: &mut Vec<u8>) -> Result<Joined, JoinError> {
        if let Some(start) = encoded.strip_prefix(&[HEAD]) {
            self.input = FileStyle::new(self.encoding.format, self.encoding.options, start);
            self.input_separator = self.input.as_ref().map_or(b',', FileStyle::separator);
            return Ok(Joined::Waiting);
        }
        let (kept, start) = (encoded.strip_prefix(&[KEPT]), output.len());
        if self.table.is_none() && kept.is_some() {
            self.output = self.input.take();
        }
        let separator = self.output.as_ref().map_or(self.usual_separator(), FileStyle::separator);
        let has_same_separator =
            separator == if kept.is_some() { self.input_separator } else { self.usual_separator() };
        let table = self.table.get_or_insert_with(|| joiner(Look::Separated(separator), self.encoding.options));
        let record = kept.unwrap_or(encoded);
        let joined = if has_same_separator {
            table.join(record, output)
        } else {
            table.join(&requoted(record, separator), output)
        };
        self.restyle(start, output);
        joined
    }

    fn release(&mut self, output: &mut Vec<u8>) -> Result<bool, JoinError> {
        let (start, look) = (output.len(), Look::Separated(self.usual_separator()));
        let has_more = self.table.get_or_insert_with(|| joiner(look, self.encoding.options)).release(output);
        self.restyle(start, output);
        has_more
    }
}
