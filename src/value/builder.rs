//! How the other formats become documents: written out as JSON text, then indexed like any input.

use std::ops::Range;

use super::fault::Fault;
use super::number::write_float;
use super::string::write_quoted;
use super::{Document, Spelling, Stops, Tag, print};

/// Writes JSON token by token. Every value is followed by a comma, which a closing bracket replaces.
#[derive(Default)]
pub struct Builder {
    text: Vec<u8>,
    /// By offset in the text, ascending, as are the non-finite numbers.
    spellings: Vec<(usize, Spelling)>,
    non_finite: Vec<(usize, Tag)>,
}

impl Builder {
    /// Writes into the memory of `buffer`.
    pub fn new(mut buffer: Vec<u8>) -> Builder {
        buffer.clear();
        Builder { text: buffer, ..Builder::default() }
    }

    #[inline]
    pub fn position(&self) -> usize {
        self.text.len()
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Writes a value that is already JSON.
    #[inline]
    pub fn json(&mut self, text: impl AsRef<[u8]>) {
        self.text.extend_from_slice(text.as_ref());
        self.text.push(b',');
    }

    #[inline]
    pub fn integer(&mut self, integer: impl itoa::Integer) {
        self.json(itoa::Buffer::new().format(integer));
    }

    pub fn float(&mut self, float: f64) {
        if !float.is_finite() {
            self.non_finite.push((self.position(), if float.is_nan() { Tag::NotANumber } else { Tag::Infinity }));
        }
        write_float(float, &mut self.text);
        self.text.push(b',');
    }

    #[inline]
    pub fn string(&mut self, text: &str) {
        write_quoted(text.as_bytes(), &mut self.text);
        self.text.push(b',');
    }

    /// Writes the first `length` bytes of `source` as a string if they are ASCII that needs no escape, and says
    /// whether they are. It looks at a whole block at once, and so takes only short text with more bytes after it.
    #[inline(always)]
    pub fn try_short_string(&mut self, source: &[u8], length: usize) -> bool {
        let Some(block) = source.first_chunk::<32>().filter(|_| length <= 32) else { return false };
        let mut is_special = false;
        for (position, &byte) in block.iter().enumerate() {
            let needs_care = (byte.wrapping_sub(b' ') >= 0x5F) | (byte == b'"') | (byte == b'\\');
            is_special |= needs_care & ((position as u8) < length as u8);
        }
        if !is_special {
            let (end, mut quoted) = (self.text.len() + length + 3, [b'"'; 35]);
            quoted[1..33].copy_from_slice(block);
            self.text.extend_from_slice(&quoted);
            self.text.truncate(end);
            self.text[end - 2..end].copy_from_slice(b"\",");
        }
        !is_special
    }

    /// Makes a key of the string that was written last.
    #[inline(always)]
    pub fn turn_into_key(&mut self) {
        self.text.last_mut().into_iter().for_each(|comma| *comma = b':');
    }

    #[inline]
    pub fn key(&mut self, name: &str) {
        write_quoted(name.as_bytes(), &mut self.text);
        self.text.push(b':');
    }

    /// Writes a key and its colon that are JSON already.
    #[inline(always)]
    pub fn label(&mut self, json: &str) {
        self.text.extend_from_slice(json.as_bytes());
    }

    /// Writes a string whose contents `write` gives with their escapes.
    pub(super) fn quoted(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.text.push(b'"');
        write(&mut self.text);
        self.text.extend_from_slice(b"\",");
    }

    /// Makes a key of the string that was just written.
    pub(super) fn end_key(&mut self) {
        self.text.pop();
        self.text.push(b':');
    }

    #[inline]
    pub fn open(&mut self, bracket: u8) {
        self.text.push(bracket);
    }

    #[inline]
    pub fn close(&mut self, bracket: u8) {
        print::close(bracket, &mut self.text);
        self.text.push(b',');
    }

    /// Records how the next key or value was written.
    pub fn spell(&mut self, spelling: Spelling) {
        self.spellings.push((self.position(), spelling));
    }

    /// Takes back everything from `position` on.
    pub fn truncate(&mut self, position: usize) {
        self.text.truncate(position);
        self.spellings.truncate(self.spellings.partition_point(|(offset, _)| *offset < position));
        self.non_finite.truncate(self.non_finite.partition_point(|(offset, _)| *offset < position));
    }

    /// A copy of whole values or members, to be written again by [`Builder::append`].
    pub fn excerpt(&self, range: Range<usize>) -> Builder {
        let mut excerpt = Builder::default();
        excerpt.append_part(self, range);
        excerpt
    }

    pub fn append(&mut self, other: &Builder) {
        self.append_part(other, 0..other.position());
    }

    /// Writes whole values or members of `other`.
    pub fn append_part(&mut self, other: &Builder, range: Range<usize>) {
        fn moved<T: Clone>(
            marks: &[(usize, T)],
            range: Range<usize>,
            start: usize,
        ) -> impl Iterator<Item = (usize, T)> {
            let first = marks.partition_point(|(offset, _)| *offset < range.start);
            let inside = marks[first..].iter().take_while(move |(offset, _)| *offset < range.end);
            inside.map(move |(offset, mark)| (start + offset - range.start, mark.clone()))
        }
        self.spellings.extend(moved(&other.spellings, range.clone(), self.text.len()));
        self.non_finite.extend(moved(&other.non_finite, range.clone(), self.text.len()));
        // The comma after the last value may have become the bracket of its container.
        self.json(&other.text[range.start..range.end - 1]);
    }

    /// Moves the text into `document` and indexes the value at each of `starts`, which ascend.
    pub fn finish(self, document: &mut Document, starts: &[usize]) -> Vec<Result<u32, Fault>> {
        let length = self.text.len();
        document.load(self.text, length);
        document.spellings = self.spellings;
        let mut stops = Stops::default();
        let nodes = starts.iter().map(|&start| document.index(start, &mut stops).map(|indexed| indexed.node)).collect();
        for (offset, tag) in self.non_finite {
            if let Ok(node) = document.nodes.binary_search_by_key(&offset, |node| node.start as usize) {
                document.nodes[node].tag = tag;
            }
        }
        nodes
    }
}
