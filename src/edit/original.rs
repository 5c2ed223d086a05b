//! A message as it stands in its input, and what it takes to put other text in its place.

use std::borrow::Cow;
use std::io::Write;
use std::ops::Range;

use bstr::ByteSlice;
use encoding_rs::{UTF_8, WINDOWS_1252};

use super::csv;
use super::draft::has_crlf;
use super::recoder::Recoder;
use crate::format::{self, Characters, Format};
use crate::value::Value;

/// Where in a file a result goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// In place of the message that it was made from.
    Own,
    /// In place of another message.
    Instead,
    /// After another result.
    After,
}

/// A message as it was read.
#[derive(Clone, Default)]
pub struct Original<'a> {
    pub format: &'static dyn Format,
    pub characters: Characters,
    /// What the start of its input says about reading it.
    pub layout: Option<Cow<'a, str>>,
    /// With the end of its line, so that it can be taken out without a trace.
    pub text: Cow<'a, [u8]>,
    pub message: Value,
}

impl<'a> Original<'a> {
    /// Widens the range of a message in `source` to take in the end of its line.
    pub fn extent(format: &'static dyn Format, source: &[u8], mut range: Range<usize>) -> Range<usize> {
        if csv::is_csv(format) {
            range.end += usize::from(source.get(range.end) == Some(&b'\r'));
        } else if format.is_binary() || source[range.clone()].ends_with(b"\n") {
            return range;
        } else {
            range.end += source[range.end..].iter().take_while(|byte| b" \t\r".contains(byte)).count();
        }
        range.start..range.end + usize::from(source.get(range.end) == Some(&b'\n'))
    }

    pub fn into_owned(self) -> Original<'static> {
        Original {
            text: self.text.into_owned().into(),
            layout: self.layout.map(|layout| layout.into_owned().into()),
            ..self
        }
    }

    /// How much of the text gives way to a result. A row leaves its line end.
    pub fn replaceable(&self) -> usize {
        if csv::is_csv(self.format) { csv::without_line_end(&self.text).len() } else { self.text.len() }
    }

    /// How much of the text goes if the message is dropped. YAML's `...` also parts the documents around it.
    pub fn removable(&self) -> usize {
        let last_line = self.text.trim_ascii_end().rfind_byte(b'\n').map_or(0, |newline| newline + 1);
        if self.format == format::YAML && self.text[last_line..].starts_with(b"...") {
            last_line
        } else {
            self.text.len()
        }
    }

    /// Whether it is a YAML document that starts with `---`.
    pub(super) fn has_marker(text: &[u8]) -> bool {
        let is_content = |line: &&[u8]| !matches!(line.trim_ascii_start(), [] | [b'#' | b'%', ..]);
        let first = text.lines().map(|line| line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line)).find(is_content);
        first
            .and_then(|line| line.strip_prefix(b"---"))
            .is_some_and(|rest| rest.first().is_none_or(u8::is_ascii_whitespace))
    }

    /// Whether it is a YAML document that starts with `%YAML` or `%TAG`.
    pub fn has_directives(text: &[u8]) -> bool {
        text.lines()
            .find(|line| !matches!(line.trim_ascii_start(), [] | [b'#', ..]))
            .is_some_and(|line| line.starts_with(b"%"))
    }

    /// Writes kept text as the format's own writer would have written a result.
    pub fn print(&self, text: &[u8], output: &mut Vec<u8>) {
        if csv::is_csv(self.format) {
            output.push(csv::KEPT);
            return output.extend_from_slice(text);
        } else if self.format == format::XML && self.characters.encoding != UTF_8 {
            return output.extend(self.in_own_encoding(text));
        } else if self.format == format::YAML && !Original::has_marker(text) {
            output.push(format::yaml::documents::DOCUMENT_START);
        }
        output.extend_from_slice(text);
        if !self.format.is_binary() && !text.is_empty() && !text.ends_with(b"\n") {
            output.extend_from_slice(self.line_end());
        }
    }

    /// The prolog of XML names its encoding, and must stay true.
    fn in_own_encoding(&self, text: &[u8]) -> Vec<u8> {
        let mark = if self.characters.has_mark { "\u{FEFF}" } else { "" };
        let recoder = Recoder::new(Vec::new(), self.characters.encoding, &[]);
        let recoded = recoder.and_then(|mut recoder| {
            recoder.write_all(&[mark.as_bytes(), text].concat()).and_then(|()| recoder.finish())
        });
        recoded.unwrap_or_else(|_| text.into())
    }

    /// XML with a reference for each new character that its encoding lacks.
    pub(super) fn with_references(&self, text: String) -> String {
        let encoding = self.characters.encoding;
        if encoding.output_encoding() == UTF_8 {
            return text;
        }
        // The library treats ISO-8859-1 as windows-1252, whose further characters a strict reader would not know.
        let is_lacking = |piece: &str| {
            let is_beyond = encoding == WINDOWS_1252 && piece > "\u{FF}" && !self.text.contains_str(piece);
            !piece.is_ascii() && (is_beyond || encoding.encode(piece).2)
        };
        let mut written = String::with_capacity(text.len());
        for character in text.chars() {
            match is_lacking(character.encode_utf8(&mut [0; 4])) {
                true => written += &format!("&#{};", u32::from(character)),
                false => written.push(character),
            }
        }
        written
    }

    /// An XML declaration, with its line end.
    pub(super) fn declaration(&self) -> Vec<u8> {
        let end = self.text.find("?>").filter(|_| self.format == format::XML && self.text.starts_with(b"<?xml "));
        end.map(|end| [&self.text[..end], b"?>\n"].concat()).unwrap_or_default()
    }

    fn line_end(&self) -> &'static [u8] {
        if has_crlf(&self.text) { b"\r\n" } else { b"\n" }
    }
}

/// `text` as it must be to stand where `replaced` stood, or after it.
pub fn joined(replaced: &Original, placement: Placement, text: &[u8]) -> Vec<u8> {
    let (is_after, is_open) = (placement == Placement::After, !replaced.text.ends_with(b"\n"));
    let mut joined = Vec::from(if is_after && is_open { replaced.line_end() } else { b"" });
    if replaced.format == format::YAML
        && (is_after || Original::has_marker(&replaced.text))
        && !Original::has_marker(text)
    {
        joined.extend([b"---", replaced.line_end()].concat());
    }
    joined.extend(text.strip_suffix(b"\n").map_or(text, |line| line.strip_suffix(b"\r").unwrap_or(line)));
    // What followed the message on its line still follows.
    let trail = &replaced.text[replaced.text.trim_ascii_end().len()..];
    joined.extend(if is_open { trail } else { replaced.line_end() });
    let end = &replaced.text[replaced.removable()..];
    joined.extend(if is_after || joined.ends_with(end) { b"" } else { end });
    joined
}
