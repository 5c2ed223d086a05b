//! CSV 64 bytes at a time, with one bit for each byte.

use fearless_simd::{prelude::*, u8x64};

pub struct Block {
    /// Where it starts in the text, and how many of its bytes are a part of that.
    pub start: usize,
    pub length: usize,
    pub quotes: u64,
    pub separators: u64,
    pub feeds: u64,
    pub returns: u64,
    /// The bytes that JSON escapes, but for quotes.
    pub escaped: u64,
}

/// Shows the blocks of `text` from `start` on, until `visit` returns false.
#[inline(always)]
pub fn for_each_block<S: Simd>(
    simd: S,
    text: &[u8],
    mut start: usize,
    separator: u8,
    mut visit: impl FnMut(Block) -> bool,
) {
    let mut last = [b' '; 64];
    while start < text.len() {
        let length = (text.len() - start).min(64);
        let bytes = text[start..].first_chunk().unwrap_or_else(|| {
            last[..length].copy_from_slice(&text[start..]);
            &last
        });
        let (bytes, counted) = (u8x64::from_slice(simd, bytes), u64::MAX >> (64 - length));
        let block = Block {
            start,
            length,
            quotes: bytes.simd_eq(b'"').to_bitmask(),
            separators: bytes.simd_eq(separator).to_bitmask() & counted,
            feeds: bytes.simd_eq(b'\n').to_bitmask(),
            returns: bytes.simd_eq(b'\r').to_bitmask(),
            // Flipping bits makes the two others small too, and one comparison then finds them all.
            escaped: (bytes & 0xE0).min(bytes ^ b'\\').min(bytes ^ 0x7F).simd_eq(0).to_bitmask(),
        };
        if !visit(block) {
            return;
        }
        start += length;
    }
}

/// Follows the quotes for as long as each one opens or closes a cell, or is doubled inside one. Then the parity of
/// those before a byte says whether it is inside a cell.
#[derive(Default)]
pub struct Quotes {
    /// All ones inside quotes.
    inside: u64,
    /// One if the last byte was of this kind.
    follows_text: u64,
    follows_closing: u64,
    follows_return: u64,
}

pub struct Quoted {
    pub inside: u64,
    /// The second of each two quotes that stand for one.
    pub doubled: u64,
    /// The bytes that follow a CR outside quotes.
    pub after_returns: u64,
}

impl Quotes {
    /// `None` at a quote that is out of place, after which they cannot be followed this way.
    #[inline(always)]
    pub fn advance(&mut self, &Block { length, quotes, separators, feeds, returns, .. }: &Block) -> Option<Quoted> {
        let inside = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |bits, shift| bits ^ bits << shift) ^ self.inside;
        let counted = u64::MAX >> (64 - length);
        let follow =
            |bits: u64, carry: &mut u64| (bits << 1 | std::mem::replace(carry, bits >> (length - 1) & 1)) & counted;
        let others = !(quotes | separators | feeds | returns);
        let (after_text, after_closing) =
            (follow(others, &mut self.follows_text), follow(quotes & !inside, &mut self.follows_closing));
        let after_returns = follow(returns & !inside, &mut self.follows_return);
        self.inside = (inside >> (length - 1) & 1).wrapping_neg();
        let is_in_place = (quotes & inside & after_text) | (others & after_closing) == 0;
        is_in_place.then_some(Quoted { inside, doubled: quotes & after_closing, after_returns })
    }
}
