//! How rows of scalars become a document: text and nodes are written together, so the text needs no index.

use super::document::{IRREGULAR_KEY, Node};
use super::string::write_quoted;
use super::{Document, Spelling, Tag};

/// Text up to this length is copied as one block of this size, which needs no call.
const BLOCK: usize = 32;

/// What stands before each value of a column: a comma and, in an object, the key.
pub struct Label {
    /// Padded to at least a [`BLOCK`].
    text: Vec<u8>,
    length: usize,
    key_length: u16,
    key_gap: u8,
}

impl Label {
    /// `None` for an element of an array.
    pub fn new(key: Option<&str>) -> Label {
        let (mut text, mut key_length, mut key_gap) = (vec![b','], 0, 0);
        if let Some(key) = key {
            write_quoted(key.as_bytes(), &mut text);
            text.push(b':');
            let is_regular = text.len() == key.len() + 4 && key.len() < IRREGULAR_KEY.into();
            (key_length, key_gap) = if is_regular { (key.len() as u16, 2) } else { (IRREGULAR_KEY, 0) };
        }
        let length = text.len();
        text.resize(length.max(BLOCK), 0);
        Label { text, length, key_length, key_gap }
    }
}

pub struct FlatBuilder {
    text: Vec<u8>,
    nodes: Vec<Node>,
    spellings: Vec<(usize, Spelling)>,
    /// The node of the row that is open.
    row: usize,
}

impl FlatBuilder {
    /// Writes into the memory of `document`.
    pub fn new(document: &mut Document) -> FlatBuilder {
        let (mut text, mut nodes) = (document.unload(), std::mem::take(&mut document.nodes));
        text.clear();
        nodes.clear();
        FlatBuilder { text, nodes, spellings: Vec::new(), row: 0 }
    }

    #[inline(always)]
    pub fn position(&self) -> usize {
        self.text.len()
    }

    #[inline(always)]
    pub fn open(&mut self, tag: Tag) {
        self.row = self.nodes.len();
        self.nodes.push(Node { start: self.text.len() as u32, end: 0, next: 0, key_length: 0, key_gap: 0, tag });
    }

    /// Copies the first `length` bytes of `source`.
    #[inline(always)]
    fn copy(&mut self, source: &[u8], length: usize) {
        match source.first_chunk::<BLOCK>() {
            Some(block) if length <= BLOCK => {
                let end = self.text.len() + length;
                self.text.extend_from_slice(block);
                self.text.truncate(end);
            }
            _ => self.text.extend_from_slice(&source[..length]),
        }
    }

    #[inline(always)]
    fn value(&mut self, label: &Label, write: impl FnOnce(&mut Self) -> Tag) {
        self.copy(&label.text, label.length);
        let start = self.text.len() as u32;
        let tag = write(self);
        let (end, next) = (self.text.len() as u32, self.nodes.len() as u32 + 1);
        self.nodes.push(Node { start, end, next, key_length: label.key_length, key_gap: label.key_gap, tag });
    }

    /// The first `length` bytes of `source` are the JSON of a scalar with this tag.
    #[inline(always)]
    pub fn json(&mut self, label: &Label, tag: Tag, source: &[u8], length: usize) {
        self.value(label, |builder| {
            builder.copy(source, length);
            tag
        });
    }

    /// The first `length` bytes of `source` are UTF-8 that needs no escape.
    #[inline(always)]
    pub fn plain_string(&mut self, label: &Label, source: &[u8], length: usize) {
        self.value(label, |builder| {
            builder.text.push(b'"');
            builder.copy(source, length);
            builder.text.push(b'"');
            Tag::String
        });
    }

    /// `text` is UTF-8.
    pub fn string(&mut self, label: &Label, text: &[u8]) {
        self.value(label, |builder| {
            let start = builder.text.len();
            write_quoted(text, &mut builder.text);
            if builder.text.len() - start == text.len() + 2 { Tag::String } else { Tag::EscapedString }
        });
    }

    /// Records how the last value was written, or the key that `of_key` gave it.
    pub fn spell(&mut self, of_key: Option<&Label>, spelling: Spelling) {
        let start = self.nodes.last().map_or(0, |node| node.start as usize);
        self.spellings.push((start - of_key.map_or(0, |label| label.length - 1), spelling));
    }

    /// Ends the row, and returns its node.
    #[inline(always)]
    pub fn close(&mut self) -> u32 {
        let next = self.nodes.len() as u32;
        let row = &mut self.nodes[self.row];
        let opener = if row.tag == Tag::Object { b'{' } else { b'[' };
        match self.text.get_mut(row.start as usize) {
            Some(first_comma) => *first_comma = opener,
            None => self.text.push(opener),
        }
        self.text.push(opener + 2);
        (row.end, row.next) = (self.text.len() as u32, next);
        self.row as u32
    }

    /// Takes back the row that is open.
    pub fn discard(&mut self) {
        let start = self.nodes[self.row].start as usize;
        self.text.truncate(start);
        self.nodes.truncate(self.row);
        self.spellings.truncate(self.spellings.partition_point(|(offset, _)| *offset < start));
    }

    pub fn finish(self, document: &mut Document) {
        let length = self.text.len();
        document.load(self.text, length);
        (document.nodes, document.spellings) = (self.nodes, self.spellings);
    }
}
