//! The rows of a chunk as messages.

use bstr::ByteSlice;

use super::cell::{is_code, may_be_grouped, number_tag, with_decimal_point};
use super::head::{Head, NOT_UTF8};
use super::layout::Layout;
use super::rows::{Cell, Row, Rows, next_line};
use crate::format::interface::{Decoding, OnMalformed, Reading};
use crate::format::item::{Content, Item, Malformed, Warning, utf8};
use crate::format::table::is_formula;
use crate::format::{CSV, TSV};
use crate::value::{Document, FlatBuilder, Label, Spelling, Tag};

const MIXED: &str =
    "numbers are mixed with digits that have a leading zero: name with --text each column that holds codes";
const DECIMAL_COMMA: &str = "without --decimal-comma, a number with a comma is read as text";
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
    let marks_formulas = reading.output_format.is_some_and(|format| format == CSV || format == TSV);
    let mut decoder = CsvDecoder {
        text,
        columns: (0..layout.columns.as_ref().map_or(0, Vec::len)).map(|at| Column::new(&layout, at, reading)).collect(),
        cells: Cells { layout: &layout, builder: FlatBuilder::new(document), marks_formulas, findings: Vec::new() },
        reading,
        line: count_lines(&text[..start]),
    };
    decoder.rows(start, items, warnings);
    decoder.cells.builder.finish(document);
    decoder.line
}

struct Column {
    name: String,
    label: Label,
    is_text: bool,
    /// One bit for each [`Finding`] that this chunk has had in it.
    found: u8,
}

impl Column {
    fn new(layout: &Layout, position: usize, _: &Reading) -> Column {
        let key = layout.columns.as_ref().map(|names| names[position].as_str());
        let name = key.map_or_else(|| (position + 1).to_string(), String::from);
        let is_text = !layout.infers_types || layout.text_columns.contains(&name);
        Column { name, label: Label::new(key), is_text, found: 0 }
    }

    #[inline(always)]
    fn has(&self, finding: Finding) -> bool {
        self.found & finding as u8 != 0
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Finding {
    Number = 1,
    Code = 2,
    DecimalComma = 4,
}

struct CsvDecoder<'a> {
    text: &'a [u8],
    reading: &'a Reading,
    columns: Vec<Column>,
    cells: Cells<'a>,
    line: usize,
}

impl CsvDecoder<'_> {
    fn rows(&mut self, mut start: usize, items: &mut Vec<Item>, warnings: &mut Vec<Warning>) {
        let (text, layout) = (self.text, self.cells.layout);
        let (rows, is_utf8) = (Rows::new(text, layout), utf8(text).is_ok());
        let has_header = layout.columns.is_some();
        while start < text.len() {
            let mut width = 0;
            self.cells.builder.open(if has_header { Tag::Object } else { Tag::Array });
            let row = rows.row(
                start,
                #[inline(always)]
                |cell| {
                    if width == self.columns.len() && !has_header {
                        self.columns.push(Column::new(layout, width, self.reading));
                    }
                    if let Some(column) = self.columns.get_mut(width) {
                        self.cells.write(text, cell, column, width);
                    }
                    width += 1;
                },
            );
            let is_sound = row.bad_quote.is_none()
                && width <= self.columns.len()
                && self.cells.builder.position() < Document::MAX_LENGTH / 2
                && (is_utf8 || utf8(&text[start..row.end]).is_ok());
            if rows.is_blank(start, &row) {
                self.discard();
            } else if is_sound {
                for column in self.columns[width..].iter().filter(|_| has_header) {
                    self.cells.builder.json(&column.label, Tag::Null, b"null", 4);
                }
                if !self.cells.findings.is_empty() {
                    self.warn(warnings);
                }
                let content = Content::Message(self.cells.builder.close());
                items.push(Item { range: start..row.end, line: self.line, content });
            } else {
                self.discard();
                items.push(self.refuse(start, &row, width));
            }
            (start, self.line) = (row.next, self.line + row.lines);
        }
    }

    fn discard(&mut self) {
        self.cells.builder.discard();
        self.cells.findings.drain(..).for_each(|(position, finding)| self.columns[position].found &= !(finding as u8));
    }

    #[cold]
    fn warn(&mut self, warnings: &mut Vec<Warning>) {
        warnings.extend(self.cells.findings.drain(..).map(|(position, finding)| {
            let subject = Some(format!("in column {}", self.columns[position].name));
            match finding {
                Finding::DecimalComma => Warning::new(DECIMAL_COMMA, subject, self.line),
                _ => Warning { half: Some(finding == Finding::Code), ..Warning::new(MIXED, subject, self.line) },
            }
        }));
    }

    #[cold]
    fn refuse(&self, start: usize, row: &Row, width: usize) -> Item {
        let mut malformed = match (row.bad_quote, utf8(&self.text[start..row.end])) {
            (Some(quote), _) => quote.into(),
            (_, Err(fault)) => Malformed { hint: Some(NOT_UTF8), ..fault.after(start) },
            _ if width <= self.columns.len() => {
                Malformed::whole("the rows are larger than the limit of 2 GB as JSON".into())
            }
            _ => Malformed {
                hint: Some(
                    "a cell that holds the separator needs quotes; if the header is on a later line, use --skip-lines N",
                ),
                ..Malformed::whole(format!("the row has {width} cells, but the header has {}", self.columns.len()))
            },
        };
        // Columns are counted from the last LF, which is no use where lines end with CR.
        malformed.position.take_if(|_| self.text[..start].ends_with(b"\r"));
        let is_skipped = self.reading.on_malformed == OnMalformed::Skip && row.lines <= 1;
        let content = if is_skipped { Content::Unparsed } else { malformed.into() };
        Item { range: start..row.end, line: self.line, content }
    }
}

/// Gives cells their types.
struct Cells<'a> {
    layout: &'a Layout,
    builder: FlatBuilder,
    /// Whether text that a spreadsheet would run is marked as having come from a cell, so that it is written as it was.
    marks_formulas: bool,
    /// What the open row is the first to show, by column.
    findings: Vec<(usize, Finding)>,
}

impl Cells<'_> {
    #[inline(always)]
    fn write(&mut self, text: &[u8], cell: Cell, column: &mut Column, position: usize) {
        let (source, length) = (&text[cell.range.start..], cell.range.end - cell.range.start);
        let mut note = |finding: Finding, column: &mut Column| {
            if !column.has(finding) {
                column.found |= finding as u8;
                self.findings.push((position, finding));
            }
        };
        let contents = &source[..length];
        match contents.first() {
            _ if !cell.is_plain => self.builder.string(&column.label, &cell.text(text)),
            _ if column.is_text => self.builder.plain_string(&column.label, source, length),
            None => self.builder.json(&column.label, Tag::Null, b"null", 4),
            Some(b'0'..=b'9' | b'-') => match number_tag(source, length) {
                Some(tag) if !(self.layout.has_decimal_comma && may_be_grouped(contents)) => {
                    note(Finding::Number, column);
                    self.builder.json(&column.label, tag, source, length);
                }
                _ => {
                    let may_hold_comma = cell.is_quoted || self.layout.separator != b',';
                    match may_hold_comma.then(|| with_decimal_point(contents)).flatten() {
                        Some(number) if self.layout.has_decimal_comma => {
                            self.builder.json(&column.label, Tag::Number, &number, number.len())
                        }
                        number => {
                            // Between commas, `"1,234"` is more likely a thousand.
                            let groups = |number: &[u8]| self.layout.separator == b',' && may_be_grouped(number);
                            if number.is_some_and(|number| !groups(&number)) {
                                note(Finding::DecimalComma, column);
                            } else if is_code(contents) {
                                note(Finding::Code, column);
                            }
                            self.builder.plain_string(&column.label, source, length);
                        }
                    }
                }
            },
            Some(b't' | b'T') if contents.eq_ignore_ascii_case(b"true") => {
                self.builder.json(&column.label, Tag::True, b"true", 4)
            }
            Some(b'f' | b'F') if contents.eq_ignore_ascii_case(b"false") => {
                self.builder.json(&column.label, Tag::False, b"false", 5)
            }
            Some(_) => self.builder.plain_string(&column.label, source, length),
        }
        if self.marks_formulas {
            self.mark(contents, column);
        }
    }

    fn mark(&mut self, contents: &[u8], column: &Column) {
        let as_written = |text: &[u8]| Spelling { plain: Some(text.to_str_lossy().into()), ..Spelling::default() };
        if is_formula(column.name.as_bytes()) {
            self.builder.spell(Some(&column.label), as_written(column.name.as_bytes()));
        }
        if is_formula(contents) && (column.is_text || number_tag(contents, contents.len()).is_none()) {
            self.builder.spell(None, as_written(contents));
        }
    }
}
