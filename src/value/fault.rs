//! Where and why text is not JSON.

use std::fmt;

use super::MAX_DEPTH;
use super::string::count_characters;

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
    NotFinite,
    NoBreakSpace,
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
            Flaw::NotFinite => "JSON allows no NaN or Infinity",
            Flaw::NoBreakSpace => "a no-break space (U+00A0) is not white space to JSON",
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

/// Checks text that starts at `offset` in its document.
pub fn check_utf8(text: &[u8], offset: usize) -> Result<(), Fault> {
    match simdutf8::compat::from_utf8(text) {
        Ok(_) => Ok(()),
        Err(error) => Err(Fault { position: offset + error.valid_up_to(), flaw: Flaw::InvalidUtf8 }),
    }
}

/// Sharpens a fault by looking around it, which the hot loop has no time for.
#[cold]
pub(super) fn explain(text: &[u8], start: usize, Fault { position, flaw }: Fault) -> Fault {
    let between_tokens =
        matches!(flaw, Flaw::ExpectedValue | Flaw::ExpectedKey | Flaw::ExpectedColon | Flaw::ExpectedSeparator);
    let before = text[start..position.min(text.len())].trim_ascii_end();
    let unfinished = Fault { position: start + before.len(), flaw: Flaw::Unfinished };
    let flaw = match text.get(position..).unwrap_or_default() {
        [] => return unfinished,
        [b'\n', ..] | [b'\r', b'\n', ..] if flaw == Flaw::ControlCharacter => Flaw::UnclosedString,
        rest if matches!(flaw, Flaw::ExpectedValue | Flaw::BadNumber)
            && (rest.starts_with(b"NaN") || rest.starts_with(b"Infinity")) =>
        {
            Flaw::NotFinite
        }
        _ if !between_tokens => flaw,
        // A new record where the last one should have gone on. Naming the end of the last one also
        // gives the same report whether or not a chunk ended between the two.
        _ if matches!(flaw, Flaw::ExpectedSeparator | Flaw::ExpectedColon) && starts_record(text, position) => {
            return unfinished;
        }
        rest if rest[..rest.len().min(4)].utf8_chunks().next().is_some_and(|chunk| chunk.valid().is_empty()) => {
            Flaw::InvalidUtf8
        }
        [0xC2, 0xA0, ..] => Flaw::NoBreakSpace,
        [b'/', b'/' | b'*', ..] => Flaw::Comment,
        [b'\'', ..] => Flaw::SingleQuote,
        [b']' | b'}', ..] if before.ends_with(b",") => Flaw::TrailingComma,
        _ => flaw,
    };
    Fault { position, flaw }
}

/// Whether `position` is at the start of a line, or starts an indented record under another.
fn starts_record(text: &[u8], position: usize) -> bool {
    let (before, gap) = text[..position].split_at(text[..position].trim_ascii_end().len());
    let above = &before[memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1)..];
    let opens = |text: &[u8]| matches!(text.trim_ascii_start(), [b'{' | b'[', ..]);
    gap.ends_with(b"\n") || (gap.contains(&b'\n') && opens(above) && opens(&text[position..]))
}

#[inline(always)]
pub(super) fn fault<T>(position: usize, flaw: Flaw) -> Result<T, Fault> {
    std::hint::cold_path();
    Err(Fault { position, flaw })
}
