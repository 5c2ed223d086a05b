//! Where strings and runs of digits end, found 64 bytes at a time ahead of the index.
//!
//! Searching from the start of each token makes every token wait for the one before it. With the ends
//! known beforehand, the processor works on several tokens at once, which halves the time of the index.

use fearless_simd::{Level, dispatch, mask8x64, prelude::*, u8x64, u32x8};

const CAPACITY: usize = 512;
/// A fault makes the index start again elsewhere, and what was found ahead is thrown away. So the stretch that is
/// scanned at a time starts short, and doubles up to this.
const LONGEST_STRETCH: usize = 8 << 10;

/// Follows quotes and backslashes from one block to the next.
#[derive(Clone, Copy, Default)]
pub struct Quoting {
    /// All ones inside a string.
    in_string: u64,
    /// One if the next byte is escaped.
    is_escaped: u64,
}

/// One bit per byte of a block.
pub struct Strings {
    /// From each opening quote up to, but not including, its closing quote.
    pub inside: u64,
    pub closing_quotes: u64,
    /// The backslashes that start an escape.
    pub escapes: u64,
}

/// The backslashes that start an escape: the first of each run, the third, and so on.
#[inline(always)]
pub(super) fn escapes_among(backslashes: u64) -> u64 {
    const EVEN: u64 = 0x5555_5555_5555_5555;
    // Adding one at the start of a run clears all of it.
    let even_runs = backslashes & !backslashes.wrapping_add(backslashes & !(backslashes << 1) & EVEN);
    backslashes & (even_runs ^ !EVEN)
}

impl Quoting {
    /// Only the first `length` bytes of the block count.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, block: u8x64<S>, length: usize) -> Strings {
        let backslashes = block.simd_eq(b'\\').to_bitmask();
        let escapes = if backslashes == 0 { 0 } else { escapes_among(backslashes & !self.is_escaped) };
        let escaped = escapes << 1 | self.is_escaped;
        // Each bit becomes the parity of the quotes up to it.
        let quotes = block.simd_eq(b'"').to_bitmask() & !escaped;
        let inside = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |bits, shift| bits ^ bits << shift) ^ self.in_string;
        self.in_string = (inside >> (length - 1) & 1).wrapping_neg();
        self.is_escaped = escapes >> (length - 1) & 1;
        Strings { inside, closing_quotes: quotes & !inside, escapes }
    }
}

/// The positions at which a scan of a token stops: in a string its closing quote, an escape or a control
/// character, and outside strings the first byte after digits.
pub struct Stops {
    positions: [u32; CAPACITY],
    count: usize,
    pub(super) cursor: usize,
    scanned: usize,
    stretch: usize,
    quoting: Quoting,
    follows_digit: u64,
    /// The end of the last value that was indexed, if what follows is in step with it.
    pub(super) resumes_at: Option<usize>,
}

impl Default for Stops {
    fn default() -> Stops {
        let (count, cursor, scanned, quoting, follows_digit, resumes_at) = Default::default();
        Stops { positions: [0; CAPACITY], count, cursor, scanned, stretch: 0, quoting, follows_digit, resumes_at }
    }
}

impl Stops {
    /// Gets ready for a value at `start`, keeping what has been found if nothing but space lies before it.
    #[inline]
    pub(super) fn seek(&mut self, text: &[u8], start: usize) {
        let gap = self.resumes_at.take().and_then(|end| text.get(end..start));
        if !gap.is_some_and(|gap| gap.iter().all(|&byte| byte <= b' ' || byte == b',')) {
            (self.count, self.cursor, self.scanned, self.quoting, self.follows_digit) =
                (0, 0, start, Quoting::default(), 0);
            self.stretch = 128;
        }
    }

    /// The caller holds the cursor, so that it can stay in a register.
    #[inline(always)]
    pub(super) fn next(&mut self, cursor: &mut usize, padded: &[u8]) -> usize {
        if *cursor >= self.count {
            self.refill(padded);
            *cursor = 0;
        }
        *cursor += 1;
        self.positions[(*cursor - 1) % CAPACITY] as usize
    }

    #[cold]
    #[inline(never)]
    fn refill(&mut self, padded: &[u8]) {
        dispatch!(Level::new(), simd => self.scan(simd, padded));
    }

    /// The padding is a control character to an open string and no digit, so every token finds a stop.
    #[inline(always)]
    fn scan<S: Simd>(&mut self, simd: S, padded: &[u8]) {
        let (mut count, mut start, mut quoting, mut follows_digit) =
            (0, self.scanned, self.quoting, self.follows_digit);
        let limit = start + self.stretch;
        self.stretch = LONGEST_STRETCH.min(2 * self.stretch);
        while (start < limit || count == 0)
            && let (Some(bytes), Some(slots)) =
                (padded.get(start..start + 64), self.positions[count..].first_chunk_mut())
        {
            let block = u8x64::from_slice(simd, bytes);
            let Strings { inside, closing_quotes, escapes } = quoting.advance(block, 64);
            let digits = (block - b'0').simd_lt(10).to_bitmask() & !inside;
            let in_strings = (escapes | block.simd_lt(b' ').to_bitmask()) & inside;
            let stops = closing_quotes | in_strings | ((digits << 1 | follows_digit) & !digits);
            follows_digit = digits >> 63;
            count += stops.count_ones() as usize;
            write_positions(simd, stops, start as u32, slots);
            start += 64;
        }
        (self.count, self.scanned, self.quoting, self.follows_digit) = (count, start, quoting, follows_digit);
    }
}

/// Writes `start` plus the position of each bit. Writing whole batches, of which the caller counts only the
/// real part, spares a branch that cannot be predicted.
#[inline(always)]
fn write_positions<S: Simd>(simd: S, bits: u64, start: u32, slots: &mut [u32; 72]) {
    // Processors with vectors of this width can gather the positions in one instruction.
    if S::u8s::LEN == 64 {
        let offsets = u8x64::from_fn(simd, |offset| offset as u8).compress(mask8x64::from_bitmask(simd, bits));
        let batches = slots.chunks_exact_mut(16).zip(offsets.as_slice().chunks_exact(16));
        for (number, (slots, offsets)) in batches.enumerate() {
            slots.iter_mut().zip(offsets).for_each(|(slot, &offset)| *slot = start + u32::from(offset));
            if bits.count_ones() as usize <= 16 * (number + 1) {
                return;
            }
        }
    }
    let (mut count, mut base) = (0, u32x8::splat(simd, start));
    for byte in bits.to_le_bytes() {
        (u32x8::from_slice(simd, &BIT_POSITIONS[usize::from(byte)]) + base).store_slice(&mut slots[count % 64..][..8]);
        (count, base) = (count + byte.count_ones() as usize, base + 8);
    }
}

/// For each byte, the positions of its bits.
static BIT_POSITIONS: [[u32; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        let (mut bits, mut count) = (byte as u32, 0);
        while bits != 0 {
            table[byte][count] = bits.trailing_zeros();
            (bits, count) = (bits & (bits - 1), count + 1);
        }
        byte += 1;
    }
    table
};
