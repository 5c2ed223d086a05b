//! Strings as bytes: the inline form for short ones, and JSON's escapes in both directions.

use bstr::{ByteSlice, ByteVec};

const SHORT_CAPACITY: usize = 14;
/// Fills the rest of a short string with something that needs no escape.
const PADDING: u128 = u128::from_le_bytes([b' '; 16]);

/// A string that fits inside a value. Most keys and words do, and so cost no allocation.
#[derive(Clone, Copy)]
pub struct Short {
    length: u8,
    bytes: [u8; SHORT_CAPACITY],
}

impl Short {
    /// Overlapping loads keep this in registers, where a copy of variable length would go through memory.
    #[inline(always)]
    pub(super) fn new(text: &[u8]) -> Option<Short> {
        let length = text.len();
        let ends = |first: u64, last: u64, width: usize| u128::from(first) | u128::from(last) << (8 * (length - width));
        let word = match length {
            0 => 0,
            1..4 => {
                ends(u64::from(text[0]) | u64::from(text[length / 2]) << (8 * (length / 2)), text[length - 1].into(), 1)
            }
            4..8 => {
                ends(u32::from_le_bytes(*text.first_chunk()?).into(), u32::from_le_bytes(*text.last_chunk()?).into(), 4)
            }
            8..=SHORT_CAPACITY => {
                ends(u64::from_le_bytes(*text.first_chunk()?), u64::from_le_bytes(*text.last_chunk()?), 8)
            }
            _ => return None,
        };
        Some(Short { length: length as u8, bytes: *(word | PADDING << (8 * length)).to_le_bytes().first_chunk()? })
    }

    #[inline]
    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.length)]
    }
}

/// Equality for keys. Overlapping words settle the short ones without a call to `memcmp`.
#[inline(always)]
pub fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    fn same_ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
        (left.first_chunk::<N>() == right.first_chunk::<N>()) & (left.last_chunk::<N>() == right.last_chunk::<N>())
    }
    left.len() == right.len()
        && match left.len() {
            0..2 => left.first() == right.first(),
            2..4 => same_ends::<2>(left, right),
            4..8 => same_ends::<4>(left, right),
            8..=16 => same_ends::<8>(left, right),
            _ => left == right,
        }
}

/// The first byte settles most pairs without a call to `memcmp`.
#[inline(always)]
pub(super) fn compare_bytes(left: &[u8], right: &[u8]) -> std::cmp::Ordering {
    left.first().cmp(&right.first()).then_with(|| left.cmp(right))
}

#[inline]
pub fn count_characters(text: &[u8]) -> usize {
    // Sums that fit a byte let the compiler count a whole vector at a time.
    text.chunks(128).map(|block| usize::from(block.iter().map(|&byte| u8::from(byte & 0xC0 != 0x80)).sum::<u8>())).sum()
}

/// Where the character at `position` starts, or the end of the text.
pub(super) fn offset_of_character(text: &[u8], mut position: usize) -> usize {
    let mut start = 0;
    for count in text.as_chunks::<128>().0.iter().map(|block| count_characters(block)) {
        let Some(left) = position.checked_sub(count) else { break };
        (position, start) = (left, start + 128);
    }
    (start..text.len()).filter(|&offset| text[offset] & 0xC0 != 0x80).nth(position).unwrap_or(text.len())
}

/// Decodes the inside of a valid JSON string. A lone surrogate becomes U+FFFD.
pub fn unescape(mut text: &[u8]) -> Vec<u8> {
    let mut decoded = Vec::with_capacity(text.len());
    while let Some(backslash) = text.iter().take(8).position(|&byte| byte == b'\\').or_else(|| text.find_byte(b'\\')) {
        decoded.extend_from_slice(&text[..backslash]);
        text = &text[backslash..];
        if let Some(unit) = code_unit(text) {
            let pair = code_unit(&text[6..]).filter(|_| (0xD800..0xDC00).contains(&unit));
            let character = char::decode_utf16([unit].into_iter().chain(pair)).next().and_then(Result::ok);
            decoded.push_char(character.unwrap_or(char::REPLACEMENT_CHARACTER));
            text = &text[6 * character.map_or(1, char::len_utf16)..];
        } else {
            decoded.push(match text[1] {
                b'b' => 0x08,
                b'f' => 0x0C,
                b'n' => b'\n',
                b'r' => b'\r',
                b't' => b'\t',
                itself => itself,
            });
            text = &text[2..];
        }
    }
    decoded.extend_from_slice(text);
    decoded
}

fn code_unit(text: &[u8]) -> Option<u16> {
    let digits = text.strip_prefix(b"\\u")?.get(..4)?;
    digits.iter().try_fold(0, |unit, &digit| Some(unit * 16 + char::from(digit).to_digit(16)? as u16))
}

#[inline(always)]
fn needs_escape(byte: u8) -> bool {
    (byte < 0x20) | (byte == b'"') | (byte == b'\\') | (byte == 0x7F)
}

/// [`needs_escape`] for eight bytes at once: subtracting borrows into the top bit of a byte that is too small.
#[inline(always)]
fn any_needs_escape(bytes: &[u8; 8]) -> bool {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let word = u64::from_le_bytes(*bytes);
    let is = |byte: u8| (word ^ (ONES * u64::from(byte))).wrapping_sub(ONES);
    (word.wrapping_sub(ONES * 0x20) | is(b'"') | is(b'\\') | is(0x7F)) & !word & (ONES * 0x80) != 0
}

/// No less than [`write_quoted`] writes between the quotes.
pub(super) fn quoted_length(text: &[u8]) -> usize {
    let added =
        |&byte: &u8| u8::from(needs_escape(byte)) + 4 * u8::from((byte < 0x20) & (byte != b'\n') | (byte == 0x7F));
    text.len() + text.chunks(32).map(|block| usize::from(block.iter().map(added).sum::<u8>())).sum::<usize>()
}

/// Writes a string in quotes, with jq's escapes.
pub(super) fn write_quoted(mut text: &[u8], output: &mut Vec<u8>) {
    if let Some(short) = Short::new(text).filter(Short::is_plain) {
        return short.write_plain(*b"\"", output);
    }
    output.reserve(text.len() + 2);
    output.push(b'"');
    loop {
        let clean = 8 * text.as_chunks().0.iter().take_while(|word| !any_needs_escape(word)).count();
        let Some(position) = text[clean..].iter().position(|&byte| needs_escape(byte)) else { break };
        output.extend_from_slice(&text[..clean + position]);
        write_escape(text[clean + position], output);
        text = &text[clean + position + 1..];
    }
    output.extend_from_slice(text);
    output.push(b'"');
}

/// [`write_quoted`] with an escape for every character outside ASCII.
pub(super) fn write_quoted_ascii(text: &[u8], output: &mut Vec<u8>) {
    let start = output.len();
    write_quoted(text, output);
    let Some(first) = output[start..].find_non_ascii_byte() else { return };
    for character in output.split_off(start + first).chars() {
        match character.is_ascii() {
            true => output.push(character as u8),
            false => character.encode_utf16(&mut [0; 2]).iter().for_each(|&unit| write_code_unit(unit, output)),
        }
    }
}

fn write_code_unit(unit: u16, output: &mut Vec<u8>) {
    let [first, second, third, fourth] =
        [12, 8, 4, 0].map(|shift| b"0123456789abcdef"[usize::from(unit >> shift & 0xF)]);
    output.extend_from_slice(&[b'\\', b'u', first, second, third, fourth]);
}

/// Whether the text of a JSON string may hold an escape that [`write_quoted`] would not have chosen.
#[inline]
pub(super) fn may_have_other_escapes(text: &[u8]) -> bool {
    // Without an early exit this runs a vector at a time.
    let is_other = |(&first, &second): (&u8, &u8)| (first == b'\\') & ((second == b'u') | (second == b'/'));
    text.iter().zip(&text[1..]).fold(false, |found, pair| found | is_other(pair))
}

impl Short {
    #[inline(always)]
    pub(super) fn is_plain(&self) -> bool {
        !(self.bytes.first_chunk().is_some_and(any_needs_escape)
            | self.bytes.last_chunk().is_some_and(any_needs_escape))
    }

    /// Writes a quote, the text and `end`. A copy of fixed size needs no call.
    #[inline(always)]
    pub(super) fn write_plain<const END: usize>(&self, end: [u8; END], output: &mut Vec<u8>) {
        let (start, length) = (output.len(), usize::from(self.length).min(SHORT_CAPACITY));
        output.extend_from_slice(&[b'"'; SHORT_CAPACITY + 3]);
        let place = &mut output[start + 1..][..SHORT_CAPACITY + 2];
        place[..SHORT_CAPACITY].copy_from_slice(&self.bytes);
        place[length..length + END].copy_from_slice(&end);
        output.truncate(start + 1 + length + END);
    }

    #[inline]
    pub(super) fn write_quoted(&self, output: &mut Vec<u8>) {
        if self.is_plain() { self.write_plain(*b"\"", output) } else { write_quoted(self.bytes(), output) }
    }
}

fn write_escape(byte: u8, output: &mut Vec<u8>) {
    let letter = match byte {
        b'"' | b'\\' => byte,
        0x08 => b'b',
        0x0C => b'f',
        b'\n' => b'n',
        b'\r' => b'r',
        b'\t' => b't',
        _ => return write_code_unit(byte.into(), output),
    };
    output.extend_from_slice(&[b'\\', letter]);
}
