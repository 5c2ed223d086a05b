//! Where rows of CSV end. A line break may be inside quotes, so all the text before it has a say.

use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use super::head::{Head, Supply};
use super::layout::Layout;
use super::rows::{Rows, blocks};
use crate::format::chunk::{Boundary, ChunkKind, Framer, Want};
use crate::format::options::FormatOptions;

/// Up to this length, text without an end is gone through again whenever it grows. Past it, only when it has doubled.
const SHORT: usize = 1 << 20;

pub struct CsvFramer {
    usual_separator: u8,
    options: &'static FormatOptions,
    phase: Phase,
    layout: Layout,
    quotes: Quotes,
    /// How much text there was when it was last gone through in vain.
    tried: usize,
}

#[derive(PartialEq)]
enum Phase {
    Head,
    /// The first chunk must reach this far, so that its reader finds the same head.
    Rows {
        reach: usize,
    },
    /// Inside a row that is too large.
    Skipping {
        is_quoted: bool,
    },
    /// The head is at fault, and all the rest with it.
    Refused,
}

/// Follows the quotes 64 bytes at a time, for as long as each one opens or closes a cell. Then the parity of those
/// before a line break says whether it ends a row.
#[derive(Default)]
struct Quotes {
    scanned: usize,
    last_row_end: usize,
    is_irregular: bool,
    /// All ones inside quotes.
    inside: u64,
    /// One if the last byte was of this kind.
    follows_text: u64,
    follows_closing: u64,
    follows_return: u64,
}

impl Quotes {
    fn at(start: usize) -> Quotes {
        Quotes { scanned: start, last_row_end: start, ..Quotes::default() }
    }

    #[inline(always)]
    fn scan<S: Simd>(&mut self, simd: S, text: &[u8], separator: u8) {
        for (bytes, length) in blocks(&text[self.scanned..]) {
            let block = u8x64::from_slice(simd, &bytes);
            let (quotes, separators) = (block.simd_eq(b'"').to_bitmask(), block.simd_eq(separator).to_bitmask());
            let (feeds, returns) = (block.simd_eq(b'\n').to_bitmask(), block.simd_eq(b'\r').to_bitmask());
            let inside = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |bits, shift| bits ^ bits << shift) ^ self.inside;
            let counted = u64::MAX >> (64 - length);
            let others = !(quotes | separators | feeds | returns) & counted;
            let follow = |bits: u64, carry: &mut u64| bits << 1 | std::mem::replace(carry, bits >> (length - 1) & 1);
            let opens_midway = quotes & inside & follow(others, &mut self.follows_text);
            if opens_midway | (others & follow(quotes & !inside, &mut self.follows_closing)) != 0 {
                return self.is_irregular = true;
            }
            // Only the byte after a CR shows whether the line break goes on.
            let after_returns = follow(returns & !inside, &mut self.follows_return) & !feeds & counted;
            if (feeds & !inside) | after_returns != 0 {
                let end = (64 - (feeds & !inside).leading_zeros()).max(after_returns.checked_ilog2().unwrap_or(0));
                self.last_row_end = self.scanned + end as usize;
            }
            self.inside = (inside >> (length - 1) & 1).wrapping_neg();
            self.scanned += length;
        }
    }
}

impl CsvFramer {
    pub fn new(usual_separator: u8, options: &'static FormatOptions) -> CsvFramer {
        let (layout, quotes) = Default::default();
        CsvFramer { usual_separator, options, phase: Phase::Head, layout, quotes, tried: 0 }
    }

    fn is_worth_trying(&mut self, length: usize) -> bool {
        let is_worth = length < SHORT || length >= 2 * self.tried;
        self.tried = if is_worth { length } else { self.tried };
        is_worth
    }

    fn find_head(&mut self, pending: &[u8], supply: Supply) {
        match Head::find(pending, self.usual_separator, self.options, supply) {
            Some(Ok(Head { layout, length, reach, .. })) => {
                (self.phase, self.layout, self.quotes, self.tried) =
                    (Phase::Rows { reach }, layout, Quotes::at(length), 0)
            }
            Some(Err(_)) => self.phase = Phase::Refused,
            None => {}
        }
    }

    fn last_row_end(&mut self, pending: &[u8]) -> usize {
        let (quotes, separator) = (&mut self.quotes, self.layout.separator);
        if !quotes.is_irregular {
            dispatch!(Level::new(), simd => quotes.scan(simd, pending, separator));
        }
        let start = self.quotes.last_row_end;
        if self.quotes.is_irregular && self.is_worth_trying(pending.len() - start) {
            let rows = Rows::new(&pending[start..], &self.layout);
            let next = |&start: &usize| Some(rows.row(start, drop)).filter(|row| !row.is_open).map(|row| row.next);
            self.quotes.last_row_end += std::iter::successors(Some(0), next).last().unwrap_or(0);
        }
        self.quotes.last_row_end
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
            Phase::Rows { reach } => Some(self.last_row_end(pending)).filter(|&end| end >= reach.max(1))?,
            Phase::Skipping { mut is_quoted } => {
                let mut ends_row = |&position: &usize| {
                    is_quoted ^= pending[position] == b'"';
                    !is_quoted && pending[position] == b'\n'
                };
                memchr::memchr2_iter(b'"', b'\n', pending).find(&mut ends_row)? + 1
            }
        };
        (self.phase, self.quotes, self.tried) = (Phase::Rows { reach: 0 }, Quotes::at(0), 0);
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
