//! Lines of text.

use bstr::ByteSlice;
use memchr::{memchr, memrchr};

use super::chunk::{Boundary, Chunk, Framer, Want};
use super::interface::{Decoding, Format, OnMalformed, Reading};
use super::item::{Content, Item, utf8};
use super::writer::Writer;
use crate::value::{Result, Value, lenient, print};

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
        if decoding.reading.is_lenient {
            replace_bad_bytes(decoding.chunk);
        }
        decoding.load_in_place();
        let Decoding { reading, document, items, .. } = decoding;
        let mut start = 0;
        while let Some(whole) = document.text()[start..].lines_with_terminator().next() {
            let bare = whole.strip_suffix(b"\r\n").filter(|_| !reading.is_lenient).or(whole.strip_suffix(b"\n"));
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

fn replace_bad_bytes(chunk: &mut Chunk) {
    let text = &chunk.buffer[..chunk.length];
    if utf8(text).is_err() {
        let mut replaced = Vec::with_capacity(text.len());
        for line in text.split_str("\n") {
            lenient::write_as_utf8(line, &mut replaced);
            replaced.push(b'\n');
        }
        (chunk.length, chunk.buffer) = (replaced.len() - 1, replaced);
    }
}

pub struct LineFramer {
    searched: usize,
    line_end: u8,
}

impl LineFramer {
    pub fn ending_with(line_end: u8) -> LineFramer {
        LineFramer { searched: 0, line_end }
    }
}

impl Default for LineFramer {
    fn default() -> LineFramer {
        LineFramer::ending_with(b'\n')
    }
}

impl Framer for LineFramer {
    fn boundary(&mut self, pending: &[u8], want: Want) -> Option<Boundary> {
        let start = std::mem::replace(&mut self.searched, pending.len());
        let newline = if want == Want::First {
            memchr(self.line_end, &pending[start..])
        } else {
            memrchr(self.line_end, &pending[start..])
        }?;
        self.searched = 0;
        Some(Boundary::at(start + newline + 1))
    }

    fn boundary_ahead(&self, window: &[u8]) -> Option<usize> {
        memchr(self.line_end, window).map(|newline| newline + 1)
    }

    fn forget(&mut self, _: &[u8]) -> usize {
        std::mem::take(&mut self.searched)
    }
}
