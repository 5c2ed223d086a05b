//! The usual row, found with no look at its bytes: it has all its cells, and none of them needs an escape in JSON.
//!
//! Any other row is left to [`super::rows`]. So is all that follows a quote out of place, which is how a test holds
//! the two equal.

use fearless_simd::{Level, dispatch, prelude::*};

use super::blocks::{Quotes, for_each_block};

/// Positions in the text, ascending.
#[derive(Default)]
struct Positions {
    /// The first `count` are real.
    list: Vec<u32>,
    count: usize,
    /// The first that is not behind the row which is being read.
    next: usize,
}

impl Positions {
    /// Writing whole batches, of which only a part counts, spares a branch that cannot be predicted.
    #[inline(always)]
    fn add<const BATCH: usize>(&mut self, start: usize, mut bits: u64) {
        if self.list.len() < self.count + 64 {
            self.list.resize(self.count + 1024, 0);
        }
        let slots = &mut self.list[self.count..self.count + 64];
        self.count += bits.count_ones() as usize;
        for batch in slots.chunks_exact_mut(BATCH) {
            for slot in batch {
                *slot = start as u32 + bits.trailing_zeros();
                bits &= bits.wrapping_sub(1);
            }
            if bits == 0 {
                return;
            }
        }
    }

    #[inline(always)]
    fn ahead(&self) -> &[u32] {
        &self.list[self.next..self.count]
    }

    fn pass(&mut self, position: usize) {
        self.next += self.ahead().iter().take_while(|&&own| (own as usize) < position).count();
    }
}

#[derive(Default)]
pub struct UsualRows {
    cell_ends: Positions,
    /// The ends of rows, and the bytes that make a row unusual.
    breaks: Positions,
}

impl UsualRows {
    /// For the rows from `start` on.
    pub fn new(text: &[u8], start: usize, separator: u8) -> UsualRows {
        let mut rows = UsualRows::default();
        rows.cell_ends.list.reserve(text.len().min(1 << 20) / 4);
        dispatch!(Level::new(), simd => rows.find(simd, text, start, separator));
        rows
    }

    #[inline(always)]
    fn find<S: Simd>(&mut self, simd: S, text: &[u8], start: usize, separator: u8) {
        let mut quotes = Quotes::default();
        for_each_block(
            simd,
            text,
            start,
            separator,
            #[inline(always)]
            |block| {
                let Some(quoted) = quotes.advance(&block) else { return false };
                let (separators, crlf) = (block.separators & !quoted.inside, block.feeds & quoted.after_returns);
                let row_ends = (block.feeds | block.returns) & !quoted.inside & !crlf;
                self.cell_ends.add::<8>(block.start, separators | row_ends);
                self.breaks.add::<2>(block.start, (block.escaped & !separators & !crlf) | quoted.doubled);
                true
            },
        );
    }

    /// The end of each cell of the next row, if that is a usual one of so many.
    #[inline(always)]
    pub fn take(&mut self, width: usize) -> Option<&[u32]> {
        let last = self.cell_ends.ahead().get(width.checked_sub(1)?)?;
        self.breaks.ahead().first().filter(|&end| end == last)?;
        (self.cell_ends.next, self.breaks.next) = (self.cell_ends.next + width, self.breaks.next + 1);
        Some(&self.cell_ends.list[self.cell_ends.next - width..self.cell_ends.next])
    }

    /// Moves on to the row at `start`, after one that was read in another way.
    pub fn pass(&mut self, start: usize) {
        self.cell_ends.pass(start);
        self.breaks.pass(start);
    }
}
