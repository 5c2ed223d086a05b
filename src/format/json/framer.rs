//! Cutting JSON into chunks, mostly without reading it.
//!
//! No string holds a line break. So a break between the end of one value and the start of another is
//! certainly between messages, and is found by looking back from the end. Only text that goes on for a
//! megabyte without one is given to the [`Scanner`].

use std::sync::Arc;

use bstr::ByteSlice;
use memchr::{memchr_iter, memrchr_iter};

use super::LARGE;
use super::scanner::{Scanner, is_boundary};
use crate::format::chunk::{Boundary, Bulk, ChunkKind, Fragment, Framer, Want};
use crate::format::interface::ChooseBulk;
use crate::format::item::count_lines;
use crate::value::fault::Flaw;
use crate::value::{Document, Stops, Value};

/// How much of an unfinished value is parsed again each time a live input pauses.
const RECHECKED: usize = 16 << 10;

pub struct JsonFramer {
    choose_bulk: Option<ChooseBulk>,
    searched: usize,
    scanner: Option<Scanner>,
    /// The container that the scanner is looking for.
    bulk: Option<Arc<Bulk>>,
    /// The next fragment, while a document is being streamed.
    fragment: Option<Fragment>,
}

impl JsonFramer {
    pub fn new(choose_bulk: Option<ChooseBulk>) -> JsonFramer {
        JsonFramer { choose_bulk, searched: 0, scanner: None, bulk: None, fragment: None }
    }

    fn last_boundary(&mut self, pending: &[u8]) -> Option<usize> {
        // The last line is looked at again if it has shown nothing but its indentation.
        let indentation = pending.iter().rev().take(256).take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let start = std::mem::replace(&mut self.searched, pending.len().saturating_sub(indentation + 1));
        memrchr_iter(b'\n', &pending[start..])
            .map(|newline| start + newline + 1)
            .find(|&line| is_boundary(pending, line))
    }

    fn scan(&mut self, pending: &[u8], want: Want) -> Option<Boundary> {
        if self.scanner.is_none() && self.fragment.is_none() {
            let choose = self.choose_bulk.as_ref().filter(|_| want != Want::First);
            self.bulk = choose.and_then(|choose| choose(open_container(&pending[..LARGE]))).map(Arc::new);
        }
        let bulk = self.bulk.clone().filter(|_| want != Want::First);
        let scanner = self.scanner.get_or_insert_with(|| Scanner::new(bulk.clone()));
        scanner.scan(pending, want == Want::First || self.fragment.is_some());
        if let Some(length) = scanner.between_lines.or(scanner.between_values) {
            let is_mid_line = pending[length - 1] != b'\n';
            return Some(Boundary { kind: self.finish(pending), is_mid_line, ..Boundary::at(length) });
        }
        let (comma, bulk) = scanner.between_elements.zip(bulk)?;
        let [opener, closer] = if bulk.is_object { ["{", "}"] } else { ["[", "]"] };
        let keys = bulk.keys.iter().map(|key| format!("{{{}:", Value::from(key.as_str())));
        let next_prefix = (String::from_iter(keys) + opener).into_bytes();
        let suffix = [closer, &"}".repeat(bulk.keys.len())].concat().into_bytes();
        let first = || {
            let is_multi_line = count_lines(pending[..comma].trim_ascii()) > 0;
            Fragment { bulk, is_first: true, is_multi_line, ..Fragment::default() }
        };
        let fragment = Fragment { suffix_length: suffix.len(), ..self.fragment.take().unwrap_or_else(first) };
        self.fragment =
            Some(Fragment { is_first: false, prefix_length: next_prefix.len(), suffix_length: 0, ..fragment.clone() });
        Some(Boundary {
            length: comma + 1,
            kind: ChunkKind::Fragment(fragment),
            is_mid_line: true,
            suffix,
            next_prefix,
        })
    }
}

impl Framer for JsonFramer {
    fn boundary(&mut self, pending: &[u8], want: Want) -> Option<Boundary> {
        let mut found = None;
        if self.scanner.is_none() && self.fragment.is_none() && want != Want::First {
            let boundary = self.last_boundary(pending).unwrap_or(0);
            let length = boundary + if want == Want::Last { settled(&pending[boundary..]) } else { 0 };
            if length == 0 && pending.len() <= LARGE {
                return None;
            }
            found = (length > 0).then(|| Boundary::at(length));
        }
        let found = found.or_else(|| self.scan(pending, want))?;
        (self.searched, self.scanner) = (0, None);
        Some(found)
    }

    fn boundary_ahead(&self, window: &[u8]) -> Option<usize> {
        let mut lines = memchr_iter(b'\n', window).map(|newline| newline + 1);
        lines.find(|&line| is_boundary(window, line))
    }

    fn forget(&mut self, pending: &[u8]) -> usize {
        self.fragment = None;
        self.scanner.as_mut().map_or(pending.len(), Scanner::forget)
    }

    fn finish(&mut self, _: &[u8]) -> ChunkKind {
        let last = |fragment| ChunkKind::Fragment(Fragment { is_last: true, ..fragment });
        self.fragment.take().map_or(ChunkKind::Messages, last)
    }
}

/// The container that the start of a document breaks off in: the outermost array, unless an object around that
/// already holds more of the text in other members, as one keyed by ids does.
fn open_container(text: &[u8]) -> Option<Bulk> {
    let open = Document::open_containers(text);
    let is_bulk =
        |level: usize| open[level].is_array || open.get(level + 1).is_none_or(|inner| inner.start > text.len() / 2);
    let level = (0..open.len()).find(|&level| is_bulk(level))?;
    let keys = open[1..=level].iter().map(|container| container.key.clone()).collect();
    Some(Bulk { keys, is_object: !open[level].is_array })
}

/// The length of the whole lines that more input cannot change: all but an unfinished value.
fn settled(text: &[u8]) -> usize {
    let may_be_complete =
        text.len() < RECHECKED || !matches!(text.trim_ascii_end().last(), Some(b',' | b'[' | b'{' | b':'));
    // A whole value after a comma is a message unless a closing bracket comes next, so it has to wait for that.
    let mut lines = text.lines().rev().map(<[u8]>::trim_ascii_end).filter(|line| !line.is_empty());
    let may_be_element = lines.next().is_some_and(|last| Document::parse(last).is_ok())
        && lines.next().is_some_and(|before| before.ends_with(b","));
    if !text.ends_with(b"\n") || !may_be_complete || may_be_element {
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
