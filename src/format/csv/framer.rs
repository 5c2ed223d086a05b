//! Where rows of CSV end. A line break may be inside quotes, so all the text before it has a say.

use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*};

use super::blocks::{Quotes, for_each_block};
use super::head::{Head, Supply};
use super::layout::Layout;
use super::rows::Rows;
use crate::format::chunk::{Boundary, ChunkKind, Framer, Want};
use crate::format::options::FormatOptions;

/// Up to this length, text without an end is gone through again whenever it grows. Past it, only when it has doubled.
const SHORT: usize = 1 << 20;

/// Each row repeats the header's names, however short it is. A chunk has no more rows than make this much of those.
const MOST_REPEATED: usize = 8 << 20;

pub struct CsvFramer {
    usual_separator: u8,
    options: &'static FormatOptions,
    phase: Phase,
    layout: Layout,
    most_rows: usize,
    scan: Scan,
    /// How much text there was when it was last gone through in vain.
    tried: usize,
}

#[derive(PartialEq)]
enum Phase {
    Head,
    /// They start after the head. The first chunk must reach this far, so that its reader finds the same head.
    Rows {
        start: usize,
        reach: usize,
    },
    /// Inside a row that is too large.
    Skipping {
        is_quoted: bool,
    },
    /// The head is at fault, and all the rest with it.
    Refused,
}

/// How far the quotes have been followed.
#[derive(Default)]
struct Scan {
    quotes: Quotes,
    scanned: usize,
    last_row_end: usize,
    /// Whether a quote was out of place, so that the rest must be read row by row.
    is_irregular: bool,
}

impl Scan {
    fn at(start: usize) -> Scan {
        Scan { scanned: start, last_row_end: start, ..Scan::default() }
    }

    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, text: &[u8], separator: u8) {
        for_each_block(
            simd,
            text,
            self.scanned,
            separator,
            #[inline(always)]
            |block| {
                let Some(quoted) = self.quotes.advance(&block) else { return false };
                // Only the byte after a CR shows whether the line break goes on.
                let (feeds, after_returns) = (block.feeds & !quoted.inside, quoted.after_returns & !block.feeds);
                let end = (64 - feeds.leading_zeros()).max(after_returns.checked_ilog2().unwrap_or(0));
                self.last_row_end =
                    if feeds | after_returns == 0 { self.last_row_end } else { block.start + end as usize };
                self.scanned += block.length;
                true
            },
        );
        self.is_irregular = self.scanned < text.len();
    }
}

impl CsvFramer {
    pub fn new(usual_separator: u8, options: &'static FormatOptions) -> CsvFramer {
        let (layout, scan) = Default::default();
        CsvFramer { usual_separator, options, phase: Phase::Head, layout, most_rows: usize::MAX, scan, tried: 0 }
    }

    fn is_worth_trying(&mut self, length: usize) -> bool {
        let is_worth = length < SHORT || length >= 2 * self.tried;
        self.tried = if is_worth { length } else { self.tried };
        is_worth
    }

    fn find_head(&mut self, pending: &[u8], supply: Supply) {
        match Head::find(pending, self.usual_separator, self.options, supply) {
            Some(Ok(Head { layout, length, reach, .. })) => {
                let names = layout.columns.iter().flatten().map(|name| name.len() + 32).sum::<usize>();
                self.most_rows = MOST_REPEATED.checked_div(names).map_or(usize::MAX, |rows| rows.max(1));
                (self.phase, self.layout, self.scan, self.tried) =
                    (Phase::Rows { start: length, reach }, layout, Scan::at(length), 0)
            }
            Some(Err(_)) => self.phase = Phase::Refused,
            None => {}
        }
    }

    fn last_row_end(&mut self, pending: &[u8]) -> usize {
        let (scan, separator) = (&mut self.scan, self.layout.separator);
        if !scan.is_irregular {
            dispatch!(Level::new(), simd => scan.advance(simd, pending, separator));
        }
        let start = self.scan.last_row_end;
        if self.scan.is_irregular && self.is_worth_trying(pending.len() - start) {
            let rows = Rows::new(&pending[start..], &self.layout);
            let next = |&start: &usize| Some(rows.row(start, drop)).filter(|row| !row.is_open).map(|row| row.next);
            self.scan.last_row_end += std::iter::successors(Some(0), next).last().unwrap_or(0);
        }
        self.scan.last_row_end
    }

    /// `text` is whole rows from `start` on.
    fn end_of_most_rows(&self, text: &[u8], start: usize, reach: usize) -> usize {
        let count = |line_end: u8| memchr::memchr_iter(line_end, text).count();
        if text.len() / 2 <= self.most_rows || count(b'\n').max(count(b'\r')) <= self.most_rows {
            return text.len();
        }
        let rows = Rows::new(text, &self.layout);
        let next = |&start: &usize| (start < text.len()).then(|| rows.row(start, drop).next);
        std::iter::successors(Some(start), next).skip(self.most_rows).find(|&end| end >= reach).unwrap_or(text.len())
    }
}

impl Framer for CsvFramer {
    fn boundary(&mut self, pending: &[u8], want: Want) -> Option<Boundary> {
        if self.phase == Phase::Head && self.is_worth_trying(pending.len()) {
            self.find_head(pending, if want == Want::Last { Supply::Paused } else { Supply::Part });
        }
        let length = match self.phase {
            Phase::Head => return None,
            Phase::Refused => return Some(Boundary::at(pending.len())),
            Phase::Rows { start, reach } => {
                let end = Some(self.last_row_end(pending)).filter(|&end| end >= reach.max(1))?;
                self.end_of_most_rows(&pending[..end], start, reach)
            }
            Phase::Skipping { mut is_quoted } => {
                let mut ends_row = |&position: &usize| {
                    is_quoted ^= pending[position] == b'"';
                    !is_quoted && pending[position] == b'\n'
                };
                memchr::memchr2_iter(b'"', b'\n', pending).find(&mut ends_row)? + 1
            }
        };
        (self.phase, self.scan, self.tried) = (Phase::Rows { start: 0, reach: 0 }, Scan::at(0), 0);
        Some(Boundary::at(length))
    }

    fn forget(&mut self, pending: &[u8]) -> usize {
        let is_odd = memchr::memchr_iter(b'"', pending).count() % 2 == 1;
        self.phase = match self.phase {
            Phase::Head | Phase::Refused => Phase::Refused,
            Phase::Rows { .. } => Phase::Skipping { is_quoted: is_odd },
            Phase::Skipping { is_quoted } => Phase::Skipping { is_quoted: is_quoted != is_odd },
        };
        pending.len()
    }

    fn may_swell(&self, pending: &[u8]) -> bool {
        pending.len() > 2 << 10 && (self.phase == Phase::Head || pending.len() / 2 > self.most_rows)
    }

    fn finish(&mut self, pending: &[u8]) -> ChunkKind {
        if self.phase == Phase::Head {
            self.find_head(pending, Supply::Whole);
        }
        ChunkKind::Messages
    }

    fn layout(&self) -> Option<Arc<str>> {
        (!matches!(self.phase, Phase::Head | Phase::Refused)).then(|| self.layout.to_json().into())
    }
}
