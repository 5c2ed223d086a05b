//! Lines of text.

use bstr::ByteSlice;
use memchr::{memchr, memrchr};

use super::chunk::{Boundary, Framer, Want};
use super::interface::{Decoding, Format, OnMalformed, Reading};
use super::item::{Content, Item, utf8};
use super::writer::Writer;
use crate::value::{Result, Value, print};

/// Each line is a string.
pub struct Text;

impl Format for Text {
    fn name(&self) -> &'static str {
        "text"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &[]
    }

    fn framer(&self, _: &Reading) -> Box<dyn Framer> {
        Box::new(LineFramer::default())
    }

    fn decode(&self, mut decoding: Decoding) -> usize {
        decoding.load_in_place();
        let Decoding { reading, document, items, .. } = decoding;
        let mut start = 0;
        while let Some(whole) = document.text()[start..].lines_with_terminator().next() {
            let bare = whole.strip_suffix(b"\r\n").or(whole.strip_suffix(b"\n"));
            let range = start..start + whole.len();
            let content = match utf8(bare.filter(|_| !reading.keeps_line_ends).unwrap_or(whole)).map(str::len) {
                Ok(length) => Content::Message(document.add_text(start..start + length)),
                Err(_) if reading.on_malformed != OnMalformed::Fail => Content::Unparsed,
                Err(fault) => fault.after(start).into(),
            };
            start = range.end;
            items.push(Item { range, line: items.len(), content });
        }
        items.len() - usize::from(document.text().last().is_some_and(|&last| last != b'\n'))
    }

    fn encode(&self, value: &Value, writer: &mut Writer) -> Result<()> {
        print::write_text(value, writer.output).map(|()| writer.push("\n"))
    }
}

#[derive(Default)]
pub struct LineFramer {
    searched: usize,
}

impl Framer for LineFramer {
    fn boundary(&mut self, pending: &[u8], want: Want) -> Option<Boundary> {
        let start = std::mem::replace(&mut self.searched, pending.len());
        let newline =
            if want == Want::First { memchr(b'\n', &pending[start..]) } else { memrchr(b'\n', &pending[start..]) }?;
        self.searched = 0;
        Some(Boundary::at(start + newline + 1))
    }

    fn boundary_ahead(&self, window: &[u8]) -> Option<usize> {
        memchr(b'\n', window).map(|newline| newline + 1)
    }

    fn forget(&mut self, _: &[u8]) -> usize {
        std::mem::take(&mut self.searched)
    }
}
