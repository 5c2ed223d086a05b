//! Where the rows and cells of CSV text stand.
//!
//! The `csv` crates never report an unclosed quote, and take the rest of the input for one cell.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;
use fearless_simd::{Level, dispatch, prelude::*};

use super::blocks::for_each_block;
use super::layout::Layout;
use crate::format::item::Malformed;

#[derive(Clone, Debug)]
pub struct Cell {
    /// Its contents, without the quotes around them.
    pub range: Range<usize>,
    pub is_quoted: bool,
    /// Whether the contents stand for themselves, in CSV and in a JSON string.
    pub(super) is_plain: bool,
}

impl Cell {
    /// With its quotes.
    pub fn span(&self) -> Range<usize> {
        self.range.start - usize::from(self.is_quoted)..self.range.end + usize::from(self.is_quoted)
    }

    pub fn text<'a>(&self, source: &'a [u8]) -> Cow<'a, [u8]> {
        let contents = &source[self.range.clone()];
        if self.is_quoted && !self.is_plain { contents.replace("\"\"", "\"").into() } else { contents.into() }
    }
}

/// The cells of the row that starts at `start`, for those who change it in place.
pub fn cells(text: &[u8], start: usize, layout: &Layout) -> Vec<Cell> {
    let mut cells = Vec::new();
    Rows::new(text, layout).row(start, |cell| cells.push(cell));
    cells
}

/// A quote that is out of place, by its position.
#[derive(Clone, Copy)]
pub enum BadQuote {
    NeverClosed(usize),
    TextFollows(usize),
}

impl From<BadQuote> for Malformed {
    fn from(quote: BadQuote) -> Malformed {
        let (cause, position) = match quote {
            BadQuote::NeverClosed(position) => ("the quote that opens this cell is never closed", position),
            BadQuote::TextFollows(position) => ("text follows the quote that closes this cell", position),
        };
        let hint = Some("a cell that holds a quote is put in quotes, with each quote inside it doubled");
        Malformed { hint, ..Malformed::new(cause, position) }
    }
}

pub struct Row {
    /// Where its last cell ends, and where the next row starts.
    pub end: usize,
    pub next: usize,
    /// The line breaks in it, the last one included.
    pub lines: usize,
    pub bad_quote: Option<BadQuote>,
    /// Whether more text after the end of what was given could change it.
    pub is_open: bool,
}

pub struct Rows<'a> {
    text: &'a [u8],
    separator: u8,
    is_padded: bool,
    /// How many cells a row must have for reading to resume there after an unclosed quote.
    width: usize,
}

/// Goes through the stops from some position on.
struct Cursor<'a> {
    rows: &'a Rows<'a>,
    block: usize,
    bits: u64,
}

impl Cursor<'_> {
    #[inline(always)]
    fn next(&mut self) -> usize {
        while self.bits == 0 {
            self.block += 1;
            self.bits = self.rows.stops_of(self.block);
        }
        let stop = 64 * self.block + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        stop
    }
}

#[inline(always)]
fn first_stops<S: Simd>(simd: S, text: &[u8], start: usize, separator: u8) -> u64 {
    let mut stops = u64::MAX;
    for_each_block(
        simd,
        text,
        start,
        separator,
        #[inline(always)]
        |block| {
            stops = block.escaped | block.quotes | block.separators | u64::MAX << (block.length - 1) << 1;
            false
        },
    );
    stops
}

/// Whether a row holds nothing but separators, or nothing but white space.
#[inline(always)]
pub fn is_blank(row: &[u8], separator: u8) -> bool {
    row.iter().all(|&byte| byte == separator) || row.iter().all(|&byte| byte == b' ' || byte == b'\t')
}

/// The start of the line after the one that `start` is in, if that one ends. LF, CRLF and CR each end a line.
pub fn next_line(text: &[u8], start: usize) -> Option<usize> {
    let end = start + memchr::memchr2(b'\n', b'\r', &text[start..])?;
    Some(end + 1 + usize::from(text[end..].starts_with(b"\r\n")))
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a [u8], &Layout { separator, is_padded, width, .. }: &Layout) -> Rows<'a> {
        Rows { text, separator, is_padded, width }
    }

    /// One bit for each byte of a block that ends a cell or that JSON escapes, and for all positions past the end.
    fn stops_of(&self, block: usize) -> u64 {
        dispatch!(Level::new(), simd => first_stops(simd, self.text, 64 * block, self.separator))
    }

    /// Shows the cells of the row at `start`. One with an unclosed quote takes the lines after it along, up to the
    /// next that starts a sound row of full width, since they may be the rest of that cell.
    pub fn row(&self, start: usize, visit: impl FnMut(Cell)) -> Row {
        let row = self.scan(start, visit);
        if matches!(row.bad_quote, Some(BadQuote::NeverClosed(_))) { self.resume(row) } else { row }
    }

    #[cold]
    fn resume(&self, mut row: Row) -> Row {
        while let Some(next) = next_line(self.text, row.next) {
            (row.next, row.lines) = (next, row.lines + 1);
            let mut width = 0;
            let candidate = self.scan(next, |_| width += 1);
            row.is_open |= candidate.is_open;
            if width == self.width
                && candidate.bad_quote.is_none()
                && !is_blank(&self.text[next..candidate.end], self.separator)
            {
                return Row { end: next, ..row };
            }
        }
        Row { end: self.text.len(), next: self.text.len(), is_open: true, ..row }
    }

    /// After an unclosed quote, the row is given as ending at that quote.
    #[inline(always)]
    fn scan(&self, mut start: usize, mut visit: impl FnMut(Cell)) -> Row {
        let (text, separator, block) = (self.text, self.separator, start / 64);
        let bits = self.stops_of(block) & u64::MAX << (start % 64);
        let mut cursor = Cursor { rows: self, block, bits };
        let byte_at = |position: usize| text.get(position).copied().unwrap_or(b'\n');
        let ends_cell = |position: usize| byte_at(position) == separator || matches!(byte_at(position), b'\n' | b'\r');
        let (mut lines, mut bad_quote) = (0, None);
        loop {
            let (mut stop, mut is_plain, mut closing) = (cursor.next(), true, None);
            if stop == start && byte_at(stop) == b'"' {
                let (lines_before, mut has_separator) = (lines, false);
                loop {
                    stop = cursor.next();
                    match text.get(stop) {
                        None => break,
                        Some(b'"') if byte_at(stop + 1) != b'"' => break,
                        Some(&byte) if byte == separator && byte != b'\t' => has_separator = true,
                        Some(&byte) => {
                            lines += usize::from(byte == b'\n' || (byte == b'\r' && byte_at(stop + 1) != b'\n'));
                            (is_plain, has_separator) = (false, has_separator || byte == separator);
                            if byte == b'"' {
                                cursor.next();
                            }
                        }
                    }
                }
                let after = (stop + 1..).find(|&after| ends_cell(after) || byte_at(after) != b' ').unwrap_or(stop);
                if stop >= text.len() || (lines > lines_before && !ends_cell(after)) {
                    let bad_quote = Some(BadQuote::NeverClosed(start));
                    return Row {
                        end: start,
                        next: start,
                        lines: lines_before,
                        bad_quote,
                        is_open: stop >= text.len(),
                    };
                }
                match ends_cell(after) {
                    true => closing = Some(stop),
                    // Many programs write TSV with no quoting at all, so there a quote may be a part of the text.
                    false if separator == b'\t' && !has_separator => is_plain = false,
                    false => bad_quote = bad_quote.or(Some(BadQuote::TextFollows(stop))),
                }
                stop = cursor.next();
            }
            while !ends_cell(stop) {
                (stop, is_plain) = (cursor.next(), false);
            }
            let range = closing.map_or(start..stop, |closing| start + 1..closing);
            visit(Cell { range, is_quoted: closing.is_some(), is_plain });
            start = stop + 1;
            match text.get(stop) {
                Some(&byte) if byte == separator && self.is_padded => {
                    start += text[start..].iter().take_while(|&&byte| byte == b' ').count()
                }
                Some(&byte) if byte == separator => {}
                None => return Row { end: stop, next: stop, lines, bad_quote, is_open: true },
                Some(&byte) => {
                    let is_open = byte == b'\r' && start == text.len();
                    let next = start + usize::from(byte == b'\r' && text.get(start) == Some(&b'\n'));
                    return Row { end: stop, next, lines: lines + 1, bad_quote, is_open };
                }
            }
        }
    }
}
