//! Finding one string in another, for a part that is new on every call.

use fearless_simd::{Level, dispatch, prelude::*, u8x32};

use super::same_bytes;

const WIDTH: usize = 32;

/// Where `part` first stands in `text`. Both are UTF-8.
#[inline]
pub fn find_part(text: &[u8], part: &[u8]) -> Option<usize> {
    find_part_at(Level::new(), text, part)
}

/// [`find_part`] with the vectors of `level`.
#[inline]
pub fn find_part_at(level: Level, text: &[u8], part: &[u8]) -> Option<usize> {
    match (text.len().checked_sub(part.len())?, part) {
        (_, []) => Some(0),
        (..WIDTH, [first, ..]) => {
            text.windows(part.len()).position(|found| found[0] == *first && same_bytes(found, part))
        }
        _ => dispatch!(level, simd => find_by_vectors(simd, text, part)),
    }
}

/// The part is compared only where three of its bytes fit. `memmem` goes by two that are rare, which it takes time to
/// choose, and which often lie in one word and so fit wherever that word stands.
#[inline(always)]
fn find_by_vectors<S: Simd>(simd: S, text: &[u8], part: &[u8]) -> Option<usize> {
    // Whole alphabets share the first byte of a character, so its last says more.
    let end_of_character =
        |start: usize| start + part[start + 1..].iter().take_while(|&&byte| byte & 0xC0 == 0x80).count();
    let [first, middle, last] = [end_of_character(0), end_of_character(part.len() / 2), part.len() - 1];
    let (positions, mut start, mut compared) = (text.len() - last, 0, 0);
    let [firsts, middles, lasts] = [first, middle, last].map(|offset| &text[offset..][..positions]);
    let [first, middle, last] = [first, middle, last].map(|offset| part[offset]);
    loop {
        let end = start + WIDTH;
        let mut fits = (u8x32::from_slice(simd, &firsts[start..end]).simd_eq(first)
            & u8x32::from_slice(simd, &middles[start..end]).simd_eq(middle)
            & u8x32::from_slice(simd, &lasts[start..end]).simd_eq(last))
        .to_bitmask();
        while fits != 0 {
            std::hint::cold_path();
            let position = start + fits.trailing_zeros() as usize;
            if text[position..].starts_with(part) {
                return Some(position);
            } else if compared > 4 * position + 1024 {
                // Too many places fit, and `memmem` never needs more than linear time.
                return Some(position + memchr::memmem::find(&text[position..], part)?);
            }
            (fits, compared) = (fits & (fits - 1), compared + part.len());
        }
        if end + WIDTH <= positions {
            start = end;
        } else if end < positions {
            start = positions - WIDTH;
        } else {
            return None;
        }
    }
}
