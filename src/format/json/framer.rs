//! Cutting JSON into chunks, mostly without reading it.
//!
//! No string holds a line break. So a break between the end of one value and the start of another is
//! certainly between messages, and is found by looking back from the end. Only text that goes on for a
//! megabyte without one is given to the [`Scanner`].

use bstr::ByteSlice;
use memchr::memrchr_iter;

use super::LARGE;
use super::scanner::{Scanner, is_boundary};
use crate::format::frame::{Cut, Fragment, Framer, Part, Want};
use crate::format::item::count_lines;
use crate::value::fault::Flaw;
use crate::value::{Document, Stops, Value};

/// How much of an unfinished value is parsed again each time a live input pauses.
const RECHECKED: usize = 16 << 10;

pub struct JsonFramer {
    streamed_path: Option<Vec<String>>,
    searched: usize,
    scanner: Option<Scanner>,
    /// The next fragment, while a document is being streamed.
    fragment: Option<Fragment>,
}

impl JsonFramer {
    pub fn new(streamed_path: Option<Vec<String>>) -> JsonFramer {
        JsonFramer { streamed_path, searched: 0, scanner: None, fragment: None }
    }

    fn last_boundary(&mut self, pending: &[u8]) -> Option<usize> {
        let start = std::mem::replace(&mut self.searched, pending.len().saturating_sub(1));
        memrchr_iter(b'\n', &pending[start..])
            .map(|newline| start + newline + 1)
            .find(|&line| is_boundary(pending, line))
    }

    fn scan(&mut self, pending: &[u8], want: Want) -> Option<Cut> {
        let path = self.streamed_path.clone().filter(|_| want != Want::First);
        let scanner = self.scanner.get_or_insert_with(|| Scanner::new(path));
        scanner.scan(pending, want == Want::First || self.fragment.is_some());
        if let Some(length) = scanner.between_lines.or(scanner.between_values) {
            let supersedes = scanner.supersedes;
            let fragment = self.fragment.take().map(|fragment| Fragment { is_last: true, supersedes, ..fragment });
            return Some(Cut {
                part: fragment.map_or(Part::Messages, Part::Fragment),
                is_mid_line: pending[length - 1] != b'\n',
                ..Cut::at(length)
            });
        }
        let ((comma, supersedes), path) =
            scanner.between_elements.filter(|_| want != Want::First).zip(self.streamed_path.as_ref())?;
        let keys = path.iter().map(|key| format!("{{{}:", Value::from(key.as_str())));
        let next_prefix = (String::from_iter(keys) + "[").into_bytes();
        let suffix = [&b"]"[..], &b"}".repeat(path.len())].concat();
        let first = || Fragment {
            is_first: true,
            is_multi_line: count_lines(pending[..comma].trim_ascii()) > 0,
            ..Fragment::default()
        };
        let fragment =
            Fragment { supersedes, suffix_length: suffix.len(), ..self.fragment.take().unwrap_or_else(first) };
        self.fragment = Some(Fragment {
            prefix_length: next_prefix.len(),
            is_multi_line: fragment.is_multi_line,
            ..Fragment::default()
        });
        Some(Cut { length: comma + 1, part: Part::Fragment(fragment), is_mid_line: true, suffix, next_prefix })
    }
}

impl Framer for JsonFramer {
    fn cut(&mut self, pending: &[u8], want: Want) -> Option<Cut> {
        let mut cut = None;
        if self.scanner.is_none() && self.fragment.is_none() && want != Want::First {
            let boundary = self.last_boundary(pending).unwrap_or(0);
            let length = boundary + if want == Want::Last { settled(&pending[boundary..]) } else { 0 };
            if length == 0 && pending.len() <= LARGE {
                return None;
            }
            cut = (length > 0).then(|| Cut::at(length));
        }
        let cut = cut.or_else(|| self.scan(pending, want))?;
        (self.searched, self.scanner) = (0, None);
        Some(cut)
    }

    fn forget(&mut self, pending: &[u8]) -> usize {
        self.fragment = None;
        self.scanner.as_mut().map_or(pending.len(), Scanner::forget)
    }

    fn finish(&mut self, _: &[u8]) -> Part {
        let supersedes = self.scanner.as_ref().is_some_and(|scanner| scanner.supersedes);
        self.fragment
            .take()
            .map_or(Part::Messages, |fragment| Part::Fragment(Fragment { is_last: true, supersedes, ..fragment }))
    }
}

/// The length of the whole lines that more input cannot change: all but an unfinished value.
fn settled(text: &[u8]) -> usize {
    let may_be_complete =
        text.len() < RECHECKED || !matches!(text.trim_ascii_end().last(), Some(b',' | b'[' | b'{' | b':'));
    if !text.ends_with(b"\n") || !may_be_complete {
        return 0;
    }
    let mut document = Document::default();
    document.load(text.to_vec(), text.len());
    let (mut position, mut settled, mut stops) = (0, 0, Stops::default());
    while let Some(space) = text[position..].find_not_byteset(b" \t\r\n") {
        let start = position + space;
        settled = text[position..start].rfind_byte(b'\n').map_or(settled, |newline| position + newline + 1);
        position = match document.index(start, &mut stops) {
            Ok(indexed) => indexed.end,
            Err(fault) if fault.flaw == Flaw::Unfinished && text[fault.position..].trim_ascii().is_empty() => {
                return settled;
            }
            Err(_) => start + text[start..].find_byte(b'\n').unwrap_or_default(),
        };
    }
    text.len()
}
