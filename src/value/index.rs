//! The one pass over JSON text that checks every byte and records where each value stands.

use std::fmt;
use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32};

use super::MAX_DEPTH;
use super::document::{Document, IRREGULAR_KEY, Node, Tag};
use super::string::count_characters;

/// Zeros after the text. They let vector loads run past its end, and stop every scan there.
pub const PADDING: usize = 64;

/// Why text is not JSON. No flaw quotes the text, since logs are often public.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Unfinished,
    ExpectedValue,
    ExpectedKey,
    ExpectedColon,
    ExpectedSeparator,
    TrailingComma,
    Comment,
    SingleQuote,
    BadNumber,
    BadEscape,
    ControlCharacter,
    UnclosedString,
    InvalidUtf8,
    TooDeep,
    ExtraText,
}

impl fmt::Display for Flaw {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Flaw::Unfinished => "the value is cut short",
            Flaw::ExpectedValue => "expected a JSON value",
            Flaw::ExpectedKey => "expected a key in double quotes",
            Flaw::ExpectedColon => "expected `:` after the key",
            Flaw::ExpectedSeparator => "expected `,` or the closing bracket",
            Flaw::TrailingComma => "JSON allows no trailing comma",
            Flaw::Comment => "JSON allows no comments",
            Flaw::SingleQuote => "JSON strings take double quotes, not single ones",
            Flaw::BadNumber => "invalid number",
            Flaw::BadEscape => "invalid escape in a string",
            Flaw::ControlCharacter => "unescaped control character in a string",
            Flaw::UnclosedString => "the string is not closed on its line",
            Flaw::InvalidUtf8 => "invalid UTF-8",
            Flaw::TooDeep => return write!(formatter, "nesting is deeper than the limit of {MAX_DEPTH}"),
            Flaw::ExtraText => "unexpected text after the value",
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Fault {
    pub position: usize,
    pub flaw: Flaw,
}

impl Fault {
    /// The flaw and its place, for the text in which it was found.
    pub fn describe(&self, text: &str) -> String {
        let (line, column) = line_and_column(text.as_bytes(), self.position);
        format!("{} at line {line}, column {column}", self.flaw)
    }
}

/// Both count from 1, and columns count characters.
pub fn line_and_column(text: &[u8], position: usize) -> (usize, usize) {
    let before = &text[..position.min(text.len())];
    let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
    (memchr::memchr_iter(b'\n', before).count() + 1, count_characters(&before[line_start..]) + 1)
}

/// A value that was found to be well formed.
#[derive(Clone, Copy)]
pub struct Indexed {
    pub node: u32,
    pub end: usize,
    /// The line breaks inside the value.
    pub newlines: usize,
}

impl Document {
    /// Indexes the value at `start`. UTF-8 is left to [`check_utf8`], which is faster on whole chunks.
    #[inline]
    pub fn index(&mut self, start: usize) -> Result<Indexed, Fault> {
        let first = self.nodes.len();
        let text = &self.buffer[..self.length + PADDING];
        let nodes = &mut self.nodes;
        dispatch!(Level::new(), simd => Indexer { simd, text, last_space: 0, newlines: 0 }.value(start, nodes)).map_err(
            |fault| {
                self.nodes.truncate(first);
                explain(self.text(), start, fault)
            },
        )
    }
}

/// Checks text that starts at `offset` in its document.
pub fn check_utf8(text: &[u8], offset: usize) -> Result<(), Fault> {
    match simdutf8::compat::from_utf8(text) {
        Ok(_) => Ok(()),
        Err(error) => Err(Fault { position: offset + error.valid_up_to(), flaw: Flaw::InvalidUtf8 }),
    }
}

/// The last string in valid JSON that ends outside any string, quotes included.
#[cold]
pub fn string_before(text: &[u8]) -> Option<Range<usize>> {
    let closing = memchr::memrchr(b'"', text)?;
    let escaped = |quote: usize| text[..quote].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
    let opening = memchr::memrchr_iter(b'"', &text[..closing]).find(|&quote| !escaped(quote))?;
    Some(opening..closing + 1)
}

#[inline(always)]
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

/// Sharpens a fault by looking around it, which the hot loop has no time for.
#[cold]
fn explain(text: &[u8], start: usize, Fault { position, flaw }: Fault) -> Fault {
    let between_tokens =
        matches!(flaw, Flaw::ExpectedValue | Flaw::ExpectedKey | Flaw::ExpectedColon | Flaw::ExpectedSeparator);
    let before = text[start..position.min(text.len())].trim_ascii_end();
    let unfinished = Fault { position: start + before.len(), flaw: Flaw::Unfinished };
    let flaw = match text.get(position..).unwrap_or_default() {
        [] => return unfinished,
        [b'\n', ..] | [b'\r', b'\n', ..] if flaw == Flaw::ControlCharacter => Flaw::UnclosedString,
        _ if !between_tokens => flaw,
        // A new record where the last one should have gone on. Naming the end of the last one also
        // gives the same report whether or not a chunk ended between the two.
        _ if matches!(flaw, Flaw::ExpectedSeparator | Flaw::ExpectedColon) && text[position - 1] == b'\n' => {
            return unfinished;
        }
        [b'/', b'/' | b'*', ..] => Flaw::Comment,
        [b'\'', ..] => Flaw::SingleQuote,
        [b']' | b'}', ..] if before.ends_with(b",") => Flaw::TrailingComma,
        _ => flaw,
    };
    Fault { position, flaw }
}

/// The key fields of the node that is about to be written.
#[derive(Clone, Copy, Default)]
struct Key {
    length: u16,
    gap: u8,
}

struct Indexer<'a, S> {
    simd: S,
    text: &'a [u8],
    /// The end of the latest white space, which tells each closing container whether it holds any.
    last_space: usize,
    newlines: usize,
}

impl<S: Simd> Indexer<'_, S> {
    /// A loop rather than recursion: an open container keeps its parent in `next` until it closes.
    #[inline(always)]
    fn value(mut self, mut position: usize, nodes: &mut Vec<Node>) -> Result<Indexed, Fault> {
        let first = nodes.len() as u32;
        let (mut depth, mut parent, mut closer) = (0, first, 0);
        let mut key = Key::default();
        loop {
            let start = position;
            let number = nodes.len() as u32;
            let node = |tag, end: usize, next| Node {
                start: start as u32,
                end: end as u32,
                next,
                key_length: key.length,
                key_gap: key.gap,
                tag,
            };
            let byte = self.text[position];
            if byte | 0x20 == b'{' {
                if depth == MAX_DEPTH {
                    return fault(position, Flaw::TooDeep);
                }
                nodes.push(node(if byte == b'{' { Tag::Object } else { Tag::Array }, 0, parent));
                (depth, parent, closer) = (depth + 1, number, byte + 2);
                position = self.skip_space(position + 1);
                if self.text[position] != closer {
                    if closer == b'}' {
                        (key, position) = self.key(position)?;
                    }
                    continue;
                }
            } else {
                let tag;
                (tag, position) = self.scalar(byte, position)?;
                nodes.push(node(tag, position, number + 1));
                if depth == 0 {
                    return self.lone_scalar(tag, first, position);
                }
            }
            loop {
                let byte = self.text[position];
                if byte == b',' {
                    position = self.skip_space(position + 1);
                    if closer == b'}' {
                        (key, position) = self.key(position)?;
                    }
                    break;
                } else if byte == closer {
                    position += 1;
                    let next = nodes.len() as u32;
                    let closed = &mut nodes[parent as usize];
                    parent = std::mem::replace(&mut closed.next, next);
                    closed.end = position as u32;
                    if self.last_space > closed.start as usize {
                        closed.tag = if closer == b'}' { Tag::SpacedObject } else { Tag::SpacedArray };
                    }
                    depth -= 1;
                    if depth == 0 {
                        return Ok(Indexed { node: first, end: position, newlines: self.newlines });
                    }
                    closer = if nodes[parent as usize].tag == Tag::Object { b'}' } else { b']' };
                } else if is_space(byte) {
                    position = self.skip_space(position);
                } else {
                    return fault(position, Flaw::ExpectedSeparator);
                }
            }
        }
    }

    /// No bracket follows a scalar that stands alone, so `01` and `truer` need a check of their own.
    #[inline(always)]
    fn lone_scalar(&self, tag: Tag, node: u32, end: usize) -> Result<Indexed, Fault> {
        let runs_on = self.text[end].is_ascii_alphanumeric() || matches!(self.text[end], b'.' | b'+' | b'-');
        match tag {
            Tag::Integer | Tag::Number if runs_on => fault(end, Flaw::BadNumber),
            Tag::Null | Tag::False | Tag::True if runs_on => fault(end, Flaw::ExtraText),
            _ => Ok(Indexed { node, end, newlines: 0 }),
        }
    }

    #[inline(always)]
    fn scalar(&self, first: u8, start: usize) -> Result<(Tag, usize), Fault> {
        if first == b'"' {
            let (closing, escaped) = self.string(start + 1)?;
            return Ok((if escaped { Tag::EscapedString } else { Tag::String }, closing + 1));
        }
        if first.is_ascii_digit() || first == b'-' {
            return self.number(start, first == b'-');
        }
        match &self.text[start..start + 5] {
            [b't', b'r', b'u', b'e', _] => Ok((Tag::True, start + 4)),
            [b'n', b'u', b'l', b'l', _] => Ok((Tag::Null, start + 4)),
            b"false" => Ok((Tag::False, start + 5)),
            _ => fault(start, Flaw::ExpectedValue),
        }
    }

    /// Reads a key and its colon, and returns the start of the value.
    #[inline(always)]
    fn key(&mut self, opening: usize) -> Result<(Key, usize), Fault> {
        if self.text[opening] != b'"' {
            return fault(opening, Flaw::ExpectedKey);
        }
        let (closing, escaped) = self.string(opening + 1)?;
        let mut colon = closing + 1;
        if self.text[colon] != b':' {
            colon = self.skip_space(colon);
            if self.text[colon] != b':' {
                return fault(colon, Flaw::ExpectedColon);
            }
        }
        let start = self.skip_space(colon + 1);
        let key = match (u16::try_from(closing - opening - 1), u8::try_from(start - closing)) {
            (Ok(length), Ok(gap)) if !escaped => Key { length, gap },
            _ => Key { length: IRREGULAR_KEY, gap: 0 },
        };
        Ok((key, start))
    }

    /// Returns the closing quote, and whether there were escapes before it.
    #[inline(always)]
    fn string(&self, mut position: usize) -> Result<(usize, bool), Fault> {
        let mut escaped = false;
        loop {
            let block = u8x32::from_slice(self.simd, &self.text[position..position + 32]);
            let stops = (block.simd_eq(b'"') | block.simd_eq(b'\\') | block.simd_lt(0x20)).to_bitmask();
            if stops == 0 {
                position += 32;
                continue;
            }
            position += stops.trailing_zeros() as usize;
            if self.text[position] == b'"' {
                return Ok((position, escaped));
            }
            escaped = true;
            position += match self.text[position..position + 6] {
                [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
                [b'\\', b'u', ref digits @ ..] if digits.iter().all(u8::is_ascii_hexdigit) => 6,
                [b'\\', ..] => return fault(position, Flaw::BadEscape),
                _ => return fault(position, Flaw::ControlCharacter),
            };
        }
    }

    #[inline(always)]
    fn number(&self, start: usize, negative: bool) -> Result<(Tag, usize), Fault> {
        let whole = start + usize::from(negative);
        let mut end = self.digits(whole)?;
        let zero = self.text[whole] == b'0';
        if zero & (end > whole + 1) {
            return fault(whole + 1, Flaw::BadNumber);
        }
        let mut tag = if (end - whole > 18) | (zero & negative) { Tag::Number } else { Tag::Integer };
        if self.text[end] == b'.' {
            (tag, end) = (Tag::Number, self.digits(end + 1)?);
        }
        if self.text[end] | 0x20 == b'e' {
            let signed = matches!(self.text[end + 1], b'+' | b'-');
            (tag, end) = (Tag::Number, self.digits(end + 1 + usize::from(signed))?);
        }
        Ok((tag, end))
    }

    /// The end of a run of at least one digit. A vector avoids a mispredicted branch per number.
    #[inline(always)]
    fn digits(&self, start: usize) -> Result<usize, Fault> {
        let mut end = start;
        loop {
            let block = u8x16::from_slice(self.simd, &self.text[end..end + 16]);
            let run = (block - b'0').simd_lt(10).to_bitmask().trailing_ones() as usize;
            end += run;
            if run < 16 {
                return if end > start { Ok(end) } else { fault(start, Flaw::BadNumber) };
            }
        }
    }

    #[inline(always)]
    fn skip_space(&mut self, mut position: usize) -> usize {
        while self.text[position] <= b' ' {
            match self.text[position] {
                b' ' | b'\t' | b'\r' => position += 1,
                b'\n' => {
                    self.newlines += 1;
                    let indent = u8x32::from_slice(self.simd, &self.text[position + 1..position + 33]);
                    position += 1 + indent.simd_eq(b' ').to_bitmask().trailing_ones() as usize;
                }
                _ => break,
            }
            self.last_space = position;
        }
        position
    }
}

#[inline(always)]
fn fault<T>(position: usize, flaw: Flaw) -> Result<T, Fault> {
    std::hint::cold_path();
    Err(Fault { position, flaw })
}
