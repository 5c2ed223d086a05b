//! Strings as bytes: the inline form for short ones, and JSON's escapes in both directions.

use bstr::{ByteSlice, ByteVec};

const SHORT_CAPACITY: usize = 14;

/// A string that fits inside a value. Most keys and words do, and so cost no allocation.
#[derive(Clone, Copy)]
pub struct Short {
    length: u8,
    bytes: [u8; SHORT_CAPACITY],
}

impl Short {
    #[inline]
    pub(super) fn new(text: &[u8]) -> Option<Short> {
        let mut bytes = [0; SHORT_CAPACITY];
        bytes.get_mut(..text.len())?.copy_from_slice(text);
        Some(Short { length: text.len() as u8, bytes })
    }

    #[inline]
    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.length)]
    }
}

/// Equality for keys. Overlapping words settle the short ones without a call to `memcmp`.
#[inline(always)]
pub(super) fn same_bytes(left: &[u8], right: &[u8]) -> bool {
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

#[inline]
pub fn count_characters(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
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

/// Without an early exit, so that it compiles to a few vector instructions.
#[inline(always)]
fn any_needs_escape(text: &[u8]) -> bool {
    text.iter().fold(false, |found, &byte| found | needs_escape(byte))
}

/// Writes a string in quotes, with jq's escapes.
pub(super) fn write_quoted(text: &[u8], output: &mut Vec<u8>) {
    output.reserve(text.len() + 2);
    output.push(b'"');
    let mut copied = 0;
    for (number, block) in text.chunks(16).enumerate() {
        if block.first_chunk::<16>().is_some_and(|whole| !any_needs_escape(whole)) {
            continue;
        }
        for (offset, &byte) in block.iter().enumerate().filter(|(_, byte)| needs_escape(**byte)) {
            let position = number * 16 + offset;
            output.extend_from_slice(&text[copied..position]);
            copied = position + 1;
            write_escape(byte, output);
        }
    }
    output.extend_from_slice(&text[copied..]);
    output.push(b'"');
}

/// [`write_quoted`] in copies of fixed size, which need no call.
#[inline]
pub(super) fn write_short(short: &Short, output: &mut Vec<u8>) {
    let length = usize::from(short.length);
    let mut block = [0; 16];
    block[..SHORT_CAPACITY].copy_from_slice(&short.bytes);
    let escapes = block.iter().map(|&byte| u8::from(needs_escape(byte))).sum::<u8>();
    // Each byte of padding is a zero, and so counted.
    if usize::from(escapes) != block.len() - length {
        return write_quoted(short.bytes(), output);
    }
    let end = output.len() + 1 + length;
    output.push(b'"');
    output.extend_from_slice(&block);
    output.truncate(end);
    output.push(b'"');
}

fn write_escape(byte: u8, output: &mut Vec<u8>) {
    let letter = match byte {
        b'"' | b'\\' => byte,
        0x08 => b'b',
        0x0C => b'f',
        b'\n' => b'n',
        b'\r' => b'r',
        b'\t' => b't',
        _ => return output.extend_from_slice(format!("\\u{byte:04x}").as_bytes()),
    };
    output.extend_from_slice(&[b'\\', letter]);
}
