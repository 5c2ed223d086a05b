//! The first pass of a skim: it checks the UTF-8, and marks every byte at which a string could end.

use std::cell::Cell;

use fearless_simd::{i8x32, i8x64, prelude::*, u8x32, u8x64};

use super::escapes;
use crate::value::Tag;
use crate::value::scalar::Scalars;

/// How many bytes of a gap or a scalar one vector takes in.
pub const WINDOW: usize = 32;
/// The blocks that are marked in one go, and so are still in the cache for a second look.
const BATCH: usize = 128;
/// With more than three in a block, escapes are worth a pass of their own. Only the first half of each is counted.
const MANY_BACKSLASHES: u32 = 3 * BATCH as u32 / 2;

#[derive(Default)]
pub struct Ends {
    /// One bit per byte, set for quotes, backslashes and control characters, less the escapes that have been checked.
    stops: Vec<[u8; 8]>,
    /// The blocks that are not all ASCII, and each after one that ends in such a byte. Checking only these, side by
    /// side, spares a branch on each block that could not be predicted.
    foreign: Vec<[u8; 64]>,
    is_canonical: Cell<bool>,
}

impl Ends {
    /// `None` if `text`, which ends in padding, is not UTF-8.
    #[inline(always)]
    pub fn find<'a, S: Simd>(&'a mut self, simd: S, text: &'a [u8]) -> Option<Marked<'a>> {
        // The last whole block ends in padding, so it stops every scan and cuts no character.
        let blocks = text.as_chunks::<64>().0;
        self.stops.resize(blocks.len() + 1, [0; 8]);
        let (mut count, mut follows_foreign, mut greatest) = (0, 0, i8x32::splat(simd, 0));
        let (mut follows_backslash, mut has_other_spelling) = (false, false);
        for (blocks, stops) in blocks.chunks(BATCH).zip(self.stops.chunks_mut(BATCH)) {
            self.foreign.resize(self.foreign.len().max(count + BATCH), [0; 64]);
            let (foreign, mut added) = (&mut self.foreign[count..count + BATCH], 0);
            let mut backslashes = i8x32::splat(simd, 0);
            for (bytes, stops) in blocks.iter().zip(&mut *stops) {
                let block = u8x64::from_slice(simd, bytes);
                let is_backslash = block.simd_eq(b'\\');
                // Flipping one bit moves the quote to just above the control characters.
                *stops = ((block ^ 2).simd_le(b' ') | is_backslash).to_bitmask().to_le_bytes();
                backslashes -= is_backslash.select(i8x64::splat(simd, -1), i8x64::splat(simd, 0)).split().0;
                let signed = block.bitcast::<i8x64<S>>();
                greatest = greatest.max(signed.split().0.max(signed.split().1));
                let high = signed.simd_lt(0).to_bitmask();
                foreign[added % BATCH] = *bytes;
                added += usize::from(high | follows_foreign != 0);
                follows_foreign = high >> 63;
            }
            let backslashes: u32 = backslashes.as_slice().iter().map(|&count| u32::from(count as u8)).sum();
            if backslashes > MANY_BACKSLASHES && !follows_backslash {
                has_other_spelling |= escapes::clear_stops(simd, blocks, stops);
            }
            follows_backslash = blocks.as_flattened().ends_with(b"\\");
            count += added;
            if follows_foreign == 0 {
                simdutf8::basic::from_utf8(self.foreign[..std::mem::take(&mut count)].as_flattened()).ok()?;
            }
        }
        // DEL is the one character that JSON may hold as it is and jq escapes.
        self.is_canonical.set(greatest.simd_eq(0x7F).to_bitmask() == 0 && !has_other_spelling);
        Some(Marked { text, stops: self.stops.as_flattened(), is_canonical: &self.is_canonical })
    }
}

#[derive(Clone, Copy)]
pub struct Marked<'a> {
    pub text: &'a [u8],
    stops: &'a [u8],
    /// Whether no scalar so far is one that jq might spell otherwise.
    pub is_canonical: &'a Cell<bool>,
}

/// The bytes from a `position` that is not past the start of the padding.
#[inline(always)]
pub fn window(text: &[u8], position: usize) -> &[u8; WINDOW] {
    // Every position fits 32 bits, and saying so spares a check for overflow.
    let position = position as u32 as usize;
    &text[position..position + WINDOW].as_chunks().0[0]
}

impl Marked<'_> {
    /// The tag and the end of the scalar at `start`, if there is a valid one.
    #[inline(always)]
    pub fn scalar<S: Simd>(self, simd: S, start: usize) -> Option<(Tag, usize)> {
        let window = window(self.text, start);
        if window[0] == b'"' {
            return Scanner { marked: self, start, non_digits: 0 }.string(start).ok();
        }
        // Moved to the top of the signed bytes, the digits are found by one comparison.
        let moved = (u8x32::from_slice(simd, window) + (0x7F - b'9')).bitcast::<i8x32<S>>();
        let mut scanner = Scanner { marked: self, start, non_digits: !moved.simd_gt(0x7F - 10).to_bitmask() as u32 };
        if window[0].is_ascii_digit() { scanner.number(start, false) } else { scanner.rarer_scalar(start) }.ok()
    }

    /// The first quote, backslash or control character from `start` on. The padding is one.
    #[inline(always)]
    pub fn stop_from(self, mut start: usize) -> usize {
        loop {
            let bits = u64::from_le_bytes(self.stops[start / 8..start / 8 + 8].as_chunks().0[0]) >> (start % 8);
            if bits != 0 {
                return start + bits.trailing_zeros() as usize;
            }
            std::hint::cold_path();
            start += 56;
        }
    }
}

struct Scanner<'a> {
    marked: Marked<'a>,
    /// Where the scalar starts, and a bit for each of its first bytes that is known to be no digit.
    start: usize,
    non_digits: u32,
}

impl Scalars for Scanner<'_> {
    #[inline(always)]
    fn text(&self) -> &[u8] {
        self.marked.text
    }

    #[inline(always)]
    fn stop_in_string(&mut self, start: usize) -> usize {
        self.marked.stop_from(start)
    }

    #[inline(always)]
    fn end_of_digits(&mut self, start: usize) -> usize {
        let bits = self.non_digits.unbounded_shr((start - self.start) as u32);
        if bits != 0 {
            return start + bits.trailing_zeros() as usize;
        }
        std::hint::cold_path();
        start + self.marked.text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count()
    }

    #[inline(always)]
    fn note_other_spelling(&mut self) {
        self.marked.is_canonical.set(false);
    }
}
