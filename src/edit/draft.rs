//! The new text of a message while a patcher writes it, mostly by copying from the old.

use std::ops::Range;

use crate::format::{Encoding, Format, Writer};
use crate::value::{Document, Error, Result, print};

pub struct Draft<'a> {
    pub source: &'a str,
    pub text: String,
    has_crlf: bool,
}

impl<'a> Draft<'a> {
    pub fn new(source: &'a str) -> Draft<'a> {
        Draft { source, text: String::with_capacity(source.len() + 64), has_crlf: has_crlf(source.as_bytes()) }
    }

    pub fn copy(&mut self, range: Range<usize>) {
        self.text += &self.source[range];
    }

    /// Writes new text, with the line ends of the source.
    pub fn write(&mut self, text: &str) {
        match self.has_crlf {
            true => self.text += &text.replace("\r\n", "\n").replace('\n', "\r\n"),
            false => self.text += text,
        }
    }

    /// Guards each new container: shared parts let a small value be endlessly deep or long as text.
    pub fn check_size(&self, depth: usize) -> Result<()> {
        if self.text.len() > Document::MAX_LENGTH {
            return Err(Error::limit("the value's text is longer than the limit of 4 GB".into()));
        }
        print::check_depth(depth)
    }

    pub fn is_mid_line(&self) -> bool {
        !self.text.is_empty() && !self.text.ends_with('\n')
    }

    /// The white space that the line being written starts with.
    pub fn indentation(&self) -> String {
        indentation(&self.text, self.text.len()).into()
    }
}

/// The first line end speaks for all.
pub fn has_crlf(text: &[u8]) -> bool {
    memchr::memchr(b'\n', text).is_some_and(|newline| text[..newline].ends_with(b"\r"))
}

/// What a format's own writer makes of a value that has no old text.
pub fn afresh(format: &'static dyn Format, write: impl FnOnce(&mut Writer) -> Result<()>) -> Result<String> {
    let mut bytes = Vec::new();
    write(&mut Encoding { format, ..Encoding::default() }.writer(&mut bytes))?;
    Ok(String::from_utf8(bytes).unwrap_or_default())
}

pub fn line_start(text: &str, position: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..position]).map_or(0, |newline| newline + 1)
}

/// The start of the line after the one that `position` is in.
pub fn next_line(text: &str, position: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[position..]).map_or(text.len(), |newline| position + newline + 1)
}

/// The white space at the start of the line that `position` is in.
pub fn indentation(text: &str, position: usize) -> &str {
    let line = &text[line_start(text, position)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The text from its first line that is not blank.
pub fn without_blank_lines(text: &str) -> &str {
    &text[line_start(text, text.len() - text.trim_ascii_start().len())..]
}

pub fn ends_with_blank_line(text: &str) -> bool {
    text.strip_suffix('\n').is_some_and(|text| text.trim_end_matches([' ', '\t', '\r']).ends_with('\n'))
}

/// The integer `decimal` in the base of `old`, if that is written like `0xff`, `0o644` or `0b1`.
pub fn in_radix_of(old: &str, decimal: &str) -> Option<String> {
    let number: u64 = decimal.parse().ok()?;
    match old.get(..2)? {
        "0x" if old[2..].contains(char::is_lowercase) => Some(format!("{number:#x}")),
        "0x" => Some(format!("{number:#X}")),
        "0o" => Some(format!("{number:#o}")),
        "0b" => Some(format!("{number:#b}")),
        _ => None,
    }
}
