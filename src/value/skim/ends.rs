//! The first pass of a skim: it checks the UTF-8, and marks every byte at which a string could end.

use std::cell::Cell;

use fearless_simd::{i8x64, prelude::*, u8x32, u8x64};

use crate::value::Tag;
use crate::value::scalar::Scalars;

#[derive(Default)]
pub struct Ends {
    /// One bit per byte, set for quotes, backslashes and control characters.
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
        const BATCH: usize = 128;
        // The last whole block ends in padding, so it stops every scan and cuts no character.
        let blocks = text.as_chunks::<64>().0;
        self.stops.resize(blocks.len() + 1, [0; 8]);
        let (mut count, mut follows_foreign, mut greatest) = (0, 0, i8x64::splat(simd, 0));
        for (blocks, stops) in blocks.chunks(BATCH).zip(self.stops.chunks_mut(BATCH)) {
            self.foreign.resize(self.foreign.len().max(count + BATCH), [0; 64]);
            let (foreign, mut added) = (&mut self.foreign[count..count + BATCH], 0);
            for (bytes, stops) in blocks.iter().zip(stops) {
                let block = u8x64::from_slice(simd, bytes);
                // Flipping one bit moves the quote to just above the control characters.
                *stops = ((block ^ 2).simd_le(b' ') | block.simd_eq(b'\\')).to_bitmask().to_le_bytes();
                greatest = greatest.max(block.bitcast::<i8x64<S>>());
                let high = block.bitcast::<i8x64<S>>().simd_lt(0).to_bitmask();
                foreign[added % BATCH] = *bytes;
                added += usize::from(high | follows_foreign != 0);
                follows_foreign = high >> 63;
            }
            count += added;
            if follows_foreign == 0 {
                simdutf8::basic::from_utf8(self.foreign[..std::mem::take(&mut count)].as_flattened()).ok()?;
            }
        }
        // DEL is the one character that JSON may hold as it is and jq escapes.
        self.is_canonical.set(greatest.simd_eq(0x7F).to_bitmask() == 0);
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

impl Marked<'_> {
    /// The tag and the end of the scalar at `start`, if there is a valid one.
    #[inline(always)]
    pub fn scalar<S: Simd>(self, simd: S, start: usize) -> Option<(Tag, usize)> {
        let window = self.text.get(start..)?.first_chunk::<32>()?;
        if window[0] == b'"' {
            return Scanner { marked: self, start, non_digits: 0 }.string(start).ok();
        }
        let non_digits = (u8x32::from_slice(simd, window) - b'0').simd_ge(10).to_bitmask();
        let mut scanner = Scanner { marked: self, start, non_digits };
        if non_digits & 1 == 0 { scanner.number(start, false) } else { scanner.rarer_scalar(start) }.ok()
    }
}

struct Scanner<'a> {
    marked: Marked<'a>,
    /// Where the scalar starts, and a bit for each of its first bytes that is known to be no digit.
    start: usize,
    non_digits: u64,
}

impl Scalars for Scanner<'_> {
    #[inline(always)]
    fn text(&self) -> &[u8] {
        self.marked.text
    }

    #[inline(always)]
    fn stop_in_string(&mut self, mut start: usize) -> usize {
        while let Some(word) = self.marked.stops.get(start / 8..start / 8 + 8).and_then(<[u8]>::first_chunk) {
            let bits = u64::from_le_bytes(*word) >> (start % 8);
            if bits != 0 {
                return start + bits.trailing_zeros() as usize;
            }
            start += 56;
        }
        start
    }

    #[inline(always)]
    fn end_of_digits(&mut self, start: usize) -> usize {
        match self.non_digits.unbounded_shr((start - self.start) as u32) {
            0 => end_of_many_digits(self.marked.text, start),
            bits => start + bits.trailing_zeros() as usize,
        }
    }

    #[inline(always)]
    fn note_other_spelling(&mut self) {
        self.marked.is_canonical.set(false);
    }
}

#[cold]
fn end_of_many_digits(text: &[u8], start: usize) -> usize {
    start + text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count()
}
