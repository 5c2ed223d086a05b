//! The rows of a chunk as messages.

use super::column::{Column, Notes};
use super::head::{Head, NOT_UTF8};
use super::layout::Layout;
use super::rows::{Cell, Row, Rows, is_blank, next_line};
use super::usual::UsualRows;
use crate::format::interface::{Decoding, OnMalformed, Reading};
use crate::format::item::{Content, Item, Malformed, Warning, utf8};
use crate::format::table::is_formula;
use crate::format::{CSV, TSV};
use crate::value::{Demand, FlatBuilder, Tag};

const NO_SUCH_COLUMN: &str = "--text names a column that the header does not have";

fn count_lines(text: &[u8]) -> usize {
    std::iter::successors(Some(0), |&start| next_line(text, start)).count() - 1
}

/// Fills the items and returns the number of line breaks.
pub fn read(
    usual_separator: u8,
    Decoding { reading, chunk, recovery, document, items, warnings, .. }: Decoding,
) -> usize {
    let text = &chunk.buffer[..chunk.length];
    let head = match chunk.layout.as_deref().map(Layout::from_json) {
        Some(Some(layout)) => Ok((layout.with_types(reading.options), 0)),
        Some(None) => Err(Malformed::whole("the layout of this row is damaged".into()).into()),
        None if !chunk.starts_input => Err(Content::Remainder),
        None => Head::read(text, usual_separator, reading.options)
            .map(|head| (head.layout, head.length))
            .map_err(|fault| Malformed { is_open: true, ..fault }.into()),
    };
    let (layout, start) = match head {
        Ok(head) => head,
        Err(content) => {
            recovery.abandon();
            items.push(Item { range: 0..text.len(), line: 0, content });
            return count_lines(text);
        }
    };
    if let Some(names) = layout.columns.as_ref().filter(|_| start > 0) {
        let unknown = layout.text_columns.iter().find(|name| !names.contains(name));
        warnings.extend(unknown.map(|name| Warning::new(NO_SUCH_COLUMN, Some(name.clone()), 0)));
    }
    // Hints look for what was meant in the first messages, so those stay whole.
    let demand = if chunk.starts_input { &Demand::WHOLE } else { &reading.demand };
    let is_read = |position: &usize| {
        layout.columns.as_ref().is_none_or(|names| demand.member(names[*position].as_bytes()).is_some())
    };
    let width = layout.columns.as_ref().map_or(layout.width.min(text.len() + 1), Vec::len);
    let columns = (0..width).filter(is_read).map(|position| Column::new(&layout, position)).collect();
    let (builder, notes) = (FlatBuilder::new(document), Notes { warnings, line: count_lines(&text[..start]) });
    let mut decoder = CsvDecoder { text, reading, layout: &layout, width, columns, builder, items, notes };
    decoder.rows(start);
    // Text that a spreadsheet would run is marked as having come from a cell, so that it is written as it was.
    let marks_formulas = reading.output_format.is_some_and(|format| format == CSV || format == TSV);
    let has_plain_keys = layout.has_distinct_columns() && decoder.columns.iter().all(|column| column.label.is_plain());
    decoder.builder.finish(document, has_plain_keys, marks_formulas.then_some(is_formula));
    decoder.notes.line
}

struct CsvDecoder<'a> {
    text: &'a [u8],
    reading: &'a Reading,
    layout: &'a Layout,
    width: usize,
    /// Those that the program reads.
    columns: Vec<Column>,
    builder: FlatBuilder,
    items: &'a mut Vec<Item>,
    notes: Notes<'a>,
}

impl CsvDecoder<'_> {
    fn rows(&mut self, mut start: usize) {
        let (text, layout, is_utf8) = (self.text, self.layout, simdutf8::basic::from_utf8(self.text).is_ok());
        let may_be_usual = is_utf8 && !layout.is_padded;
        let mut usual = if may_be_usual { UsualRows::new(text, start, layout.separator) } else { UsualRows::default() };
        let (rows, mut cells) = (Rows::new(text, layout), Vec::new());
        let labels = self.columns.iter().map(|column| column.label.room()).sum();
        loop {
            start = self.usual_rows(start, &mut usual, labels);
            if start == text.len() {
                return;
            }
            cells.clear();
            let row = rows.row(start, |cell| cells.push(cell));
            if !is_blank(&text[start..row.end], layout.separator) || row.bad_quote.is_some() {
                let content = self
                    .other_row(start, &row, &cells, is_utf8)
                    .map_or_else(|fault| self.refuse(start, &row, fault), Content::Message);
                self.items.push(Item { range: start..row.end, line: self.notes.line, content });
            }
            (start, self.notes.line) = (row.next, self.notes.line + row.lines);
            usual.pass(start);
        }
    }

    fn tag(&self) -> Tag {
        if self.layout.columns.is_some() { Tag::Object } else { Tag::Array }
    }

    /// Reads rows for as long as they are usual, and returns where the next starts.
    #[inline(never)]
    fn usual_rows(&mut self, mut start: usize, usual: &mut UsualRows, labels: usize) -> usize {
        let (text, layout, tag, count) = (self.text, self.layout, self.tag(), self.columns.len().min(self.width));
        while let Some(ends) = usual.take(self.width) {
            let end = ends[self.width - 1] as usize;
            if is_blank(&text[start..end], layout.separator) {
                break;
            }
            let node = self.builder.row(
                tag,
                count,
                labels + end - start,
                #[inline(always)]
                |row| {
                    for column in &mut self.columns[..count] {
                        let start = column.position.checked_sub(1).map_or(start, |before| ends[before] as usize + 1);
                        let quotes = usize::from(text[start] == b'"');
                        let range = start + quotes..ends[column.position] as usize - quotes;
                        column.write(
                            text,
                            &Cell { range, is_quoted: quotes == 1, is_plain: true },
                            layout,
                            row,
                            &mut self.notes,
                        );
                    }
                },
            );
            let Some(node) = node else { break };
            self.items.push(Item { range: start..end, line: self.notes.line, content: Content::Message(node) });
            self.notes.line += 1;
            start = end + 1 + usize::from(text[end..].starts_with(b"\r\n"));
        }
        start
    }

    fn other_row(&mut self, start: usize, row: &Row, cells: &[Cell], is_utf8: bool) -> Result<u32, Malformed> {
        let (text, layout, tag) = (self.text, self.layout, self.tag());
        if let Some(quote) = row.bad_quote {
            let mut fault = Malformed::from(quote);
            if let lines @ 2.. = 1 + count_lines(text[start..row.end].trim_ascii_end()) {
                fault.cause += &format!("; {lines} lines fail as this row");
            }
            return Err(fault);
        } else if !is_utf8 && let Err(fault) = utf8(&text[start..row.end]) {
            return Err(Malformed { hint: Some(NOT_UTF8), ..fault.after(start) });
        } else if tag == Tag::Object && cells.len() > self.width {
            let hint =
                "a cell that holds the separator needs quotes; if the header is on a later line, use --skip-lines N";
            let cause = format!("the row has {} cells, but the header has {}", cells.len(), self.width);
            return Err(Malformed { hint: Some(hint), ..Malformed::whole(cause) });
        }
        let count = if tag == Tag::Object { self.columns.len() } else { cells.len() };
        self.columns.extend((self.columns.len()..count).map(|position| Column::new(layout, position)));
        let columns = &mut self.columns[..count];
        let room = FlatBuilder::room_for(&text[start..row.end])
            + columns.iter().map(|column| column.label.room()).sum::<usize>();
        let node = self.builder.row(tag, count, room, |row| {
            for column in columns {
                match cells.get(column.position) {
                    Some(cell) => column.write(text, cell, layout, row, &mut self.notes),
                    None => column.write_null(row),
                }
            }
        });
        node.ok_or_else(|| {
            Malformed::whole("the row and those around it are larger than the limit of 4 GB as JSON".into())
        })
    }

    fn refuse(&self, start: usize, row: &Row, mut fault: Malformed) -> Content {
        // The lines inside a message are counted by their LFs, which is no use where CR alone ends them.
        fault.position.take_if(|position| {
            self.text[start..*position].windows(2).any(|pair| pair[0] == b'\r' && pair[1] != b'\n')
        });
        // A fault that takes other lines with it is never skipped quietly.
        if self.reading.on_malformed == OnMalformed::Skip && row.lines <= 1 { Content::Unparsed } else { fault.into() }
    }
}
