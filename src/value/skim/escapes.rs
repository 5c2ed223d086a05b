//! Where escapes are many, checking them a block at a time spares a skim a stop at each.

use fearless_simd::{prelude::*, u8x64};

use crate::value::stops::escapes_among;

/// Takes the stops off the valid escapes in `blocks`, whose first byte must not be escaped. The first escape of each
/// string keeps its stop, which shows that the string has any. So does one that is rare or runs past its block.
///
/// Returns whether jq might spell any of them otherwise.
#[inline(always)]
pub fn clear_stops<S: Simd>(simd: S, blocks: &[[u8; 64]], stops: &mut [[u8; 8]]) -> bool {
    let (mut is_escaped, mut awaits_first, mut respelt) = (0, 1, 0);
    for (bytes, stops) in blocks.iter().zip(stops) {
        let block = u8x64::from_slice(simd, bytes);
        let (backslashes, quotes) = (block.simd_eq(b'\\').to_bitmask(), block.simd_eq(b'"').to_bitmask());
        let escapes = escapes_among(backslashes & !is_escaped);
        let real_quotes = quotes & !(escapes << 1 | is_escaped);
        // A one that is added just after a quote carries on to the next escape or quote.
        let (firsts, carries_on) = (!(escapes | real_quotes)).overflowing_add(real_quotes << 1 | awaits_first);
        (is_escaped, awaits_first) = (escapes >> 63, u64::from(carries_on) | real_quotes >> 63);

        let letters = (block.simd_eq(b'n') | block.simd_eq(b'r') | block.simd_eq(b't')).to_bitmask();
        let hex = ((block - b'0').simd_lt(10) | ((block | 0x20) - b'a').simd_lt(6)).to_bitmask();
        let code_points = block.simd_eq(b'u').to_bitmask() & hex >> 1 & hex >> 2 & hex >> 3 & hex >> 4;
        let unusual = (block.simd_eq(b'/').to_bitmask() | code_points) >> 1;
        let cleared = escapes & !firsts & ((backslashes | quotes | letters) >> 1 | unusual);
        respelt |= cleared & unusual;
        *stops = (u64::from_le_bytes(*stops) & !(cleared | cleared << 1)).to_le_bytes();
    }
    respelt != 0
}
