//! Lines of text.

use bstr::ByteSlice;
use memchr::{memchr, memrchr};

use super::frame::{Cut, Framer, Want};
use super::item::{Content, Item, Malformed, utf8};
use crate::value::Document;

#[derive(Default)]
pub struct LineFramer {
    searched: usize,
}

impl Framer for LineFramer {
    fn cut(&mut self, pending: &[u8], want: Want) -> Option<Cut> {
        let start = std::mem::replace(&mut self.searched, pending.len());
        let newline =
            if want == Want::First { memchr(b'\n', &pending[start..]) } else { memrchr(b'\n', &pending[start..]) }?;
        self.searched = 0;
        Some(Cut::at(start + newline + 1))
    }

    fn forget(&mut self, _: &[u8]) -> usize {
        std::mem::take(&mut self.searched)
    }
}

/// Fills `items` and returns the number of line breaks.
pub(super) fn read(document: &mut Document, keeps_line_ends: bool, items: &mut Vec<Item>) -> usize {
    let mut start = 0;
    while let Some(whole) = document.text()[start..].lines_with_terminator().next() {
        let line =
            whole.strip_suffix(b"\r\n").or(whole.strip_suffix(b"\n")).filter(|_| !keeps_line_ends).unwrap_or(whole);
        let range = start..start + whole.len();
        let content = match utf8(line).map(str::len) {
            Ok(length) => Content::Message(document.add_text(start..start + length)),
            Err(fault) => Malformed { position: fault.position.map(|position| start + position), ..fault }.into(),
        };
        start = range.end;
        items.push(Item { range, line: items.len(), content });
    }
    items.len() - usize::from(document.text().last().is_some_and(|&last| last != b'\n'))
}
