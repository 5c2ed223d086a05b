//! The class of every byte, as four bits that are kept in four masks for each block of 64 bytes.
//!
//! Taking a mask out of a vector is the slow step, so there are four in place of one for each class.

use fearless_simd::{i8x64, prelude::*, u8x64};

/// A letter, a plus sign, or any other byte that has no class of its own.
pub const OTHER: u8 = 0;
pub const BACKSLASH: u8 = 1;
pub const CONTROL: u8 = 2;
/// A line feed or a carriage return.
pub const LINE_END: u8 = 3;
pub const QUOTE: u8 = 4;
pub const SPACE: u8 = 5;
pub const COMMA: u8 = 6;
pub const COLON: u8 = 7;
pub const OPEN_ARRAY: u8 = 8;
pub const OPEN_OBJECT: u8 = 9;
pub const CLOSE_ARRAY: u8 = 10;
pub const CLOSE_OBJECT: u8 = 11;
/// From 1 to 9.
pub const DIGIT: u8 = 12;
pub const ZERO: u8 = 13;
pub const DOT: u8 = 14;
pub const MINUS: u8 = 15;

/// Added to a byte, by its high half, so that the low halves of the special bytes all differ.
const OFFSETS: [u8; 16] = [12, 0, 0, 1, 0, 8, 0, 13, 0, 0, 0, 0, 0, 0, 0, 0];
/// The special byte that lands on each low half, and its class. None lands on 7 or 15.
const SPECIALS: [(u8, u8); 16] = [
    (b' ', SPACE),
    (b'0', ZERO),
    (b'"', QUOTE),
    (b'[', OPEN_ARRAY),
    (b'\\', BACKSLASH),
    (b']', CLOSE_ARRAY),
    (b'\n', LINE_END),
    (b' ', OTHER),
    (b'{', OPEN_OBJECT),
    (b'\r', LINE_END),
    (b'}', CLOSE_OBJECT),
    (b':', COLON),
    (b',', COMMA),
    (b'-', MINUS),
    (b'.', DOT),
    (b' ', OTHER),
];

/// The four masks of one block, from the lowest bit of the class to the highest.
#[derive(Clone, Copy)]
pub struct Classes(pub [u64; 4]);

impl Classes {
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, bytes: u8x64<S>) -> Classes {
        let table = |entry: fn(usize) -> u8| u8x64::from_fn(simd, |position| entry(position % 16));
        let slot = (bytes + table(|half| OFFSETS[half]).swizzle_dyn_within_blocks(bytes >> 4)) & 15;
        let [none, digit, control] = [OTHER, DIGIT, CONTROL].map(|class| u8x64::splat(simd, class << 4));
        let is_special = table(|slot| SPECIALS[slot].0).swizzle_dyn_within_blocks(slot).simd_eq(bytes);
        let class = is_special.select(table(|slot| SPECIALS[slot].1 << 4).swizzle_dyn_within_blocks(slot), none)
            | (bytes - b'0').simd_lt(10).select(digit, none)
            | bytes.simd_lt(b' ').select(control, none);
        let (twice, four_times) = (class + class, (class + class) + (class + class));
        Classes([top_bits(four_times + four_times), top_bits(four_times), top_bits(twice), top_bits(class)])
    }

    /// The bytes of one class.
    #[inline(always)]
    pub fn only(self, class: u8) -> u64 {
        self.pair(class) & self.bit(0, class)
    }

    /// The bytes of a class, or of the one that differs from it in the lowest bit.
    #[inline(always)]
    pub fn pair(self, class: u8) -> u64 {
        self.four(class) & self.bit(1, class)
    }

    /// The same for the two lowest bits.
    #[inline(always)]
    pub fn four(self, class: u8) -> u64 {
        self.bit(3, class) & self.bit(2, class)
    }

    #[inline(always)]
    fn bit(self, position: usize, class: u8) -> u64 {
        if class >> position & 1 == 1 { self.0[position] } else { !self.0[position] }
    }
}

#[inline(always)]
pub fn top_bits<S: Simd>(bytes: u8x64<S>) -> u64 {
    bytes.bitcast::<i8x64<S>>().simd_lt(0).to_bitmask()
}
