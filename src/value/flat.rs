//! How rows of scalars become a document: text and nodes are written together, so the text needs no index.

use super::document::{IRREGULAR_KEY, Node};
use super::string::{quoted_length, write_quoted};
use super::{Document, Spelling, Tag, unescape};

/// Text up to these lengths is copied as one block of that size, which needs no call and no branch on its length.
const SHORT: usize = 16;
const LONG: usize = 64;
/// How much the text grows at a time, since it is cleared as it does.
const STEP: usize = 16 << 10;

/// What stands before each value of a column: a comma and, in an object, the key.
pub struct Label {
    /// Padded to at least [`LONG`].
    text: Vec<u8>,
    length: usize,
    /// All of its values' nodes that is known beforehand.
    node: Node,
}

const BLANK: Node = Node { start: 0, end: 0, next: 0, key_length: 0, key_gap: 0, place: 0, tag: Tag::Null };

impl Label {
    /// `None` for an element of an array.
    pub fn new(key: Option<&str>) -> Label {
        let (mut text, mut node) = (vec![b','], BLANK);
        if let Some(key) = key {
            write_quoted(key.as_bytes(), &mut text);
            text.push(b':');
            let is_regular = text.len() == key.len() + 4 && key.len() < IRREGULAR_KEY.into();
            (node.key_length, node.key_gap) = if is_regular { (key.len() as u8, 2) } else { (IRREGULAR_KEY, 0) };
        }
        let length = text.len();
        text.resize(length.max(LONG), 0);
        Label { text, length, node }
    }

    pub fn is_plain(&self) -> bool {
        self.node.key_length != IRREGULAR_KEY
    }

    /// The most that it takes up, with a value that is at most five bytes longer than its cell.
    pub fn room(&self) -> usize {
        self.length + 5
    }
}

pub struct FlatBuilder {
    /// The first `length` bytes count.
    text: Vec<u8>,
    length: usize,
    nodes: Vec<Node>,
}

/// Room for one row. Writing into it moves nothing but two counters, which can stay in registers.
pub struct FlatRow<'a> {
    text: &'a mut [u8],
    length: usize,
    nodes: &'a mut [Node],
    count: usize,
}

impl FlatBuilder {
    /// Writes into the memory of `document`.
    pub fn new(document: &mut Document) -> FlatBuilder {
        let (text, mut nodes) = (document.unload(), std::mem::take(&mut document.nodes));
        nodes.clear();
        FlatBuilder { text, length: 0, nodes }
    }

    /// The room that text needs which may have to be escaped.
    pub fn room_for(text: &[u8]) -> usize {
        quoted_length(text)
    }

    /// Adds an array or an object of so many values, and returns its node. `None` if the document is full.
    #[inline(always)]
    pub fn row(&mut self, tag: Tag, values: usize, room: usize, fill: impl FnOnce(&mut FlatRow)) -> Option<u32> {
        let (start, node, needed) = (self.length, self.nodes.len(), self.length + room + 2 * LONG);
        if needed > self.text.len() {
            self.text.resize(Some(needed + STEP).filter(|&length| length < Document::MAX_LENGTH)?, 0);
        }
        self.nodes.resize(node + 1 + values, BLANK);
        let mut row = FlatRow { text: &mut self.text, length: start, nodes: &mut self.nodes, count: node + 1 };
        fill(&mut row);
        // The opening bracket takes the place of the first comma.
        let (opener, last) = (if tag == Tag::Object { b'{' } else { b'[' }, row.length.max(start + 1));
        (row.text[start], row.text[last]) = (opener, opener + 2);
        row.nodes[node] = Node { start: start as u32, end: last as u32 + 1, next: row.count as u32, tag, ..BLANK };
        self.length = last + 1;
        Some(node as u32)
    }

    /// Says whether the labels are distinct and all [plain](Label::is_plain).
    /// Each key and string that `is_marked` picks is recorded as having been written without quotes.
    pub fn finish(self, document: &mut Document, has_plain_keys: bool, is_marked: Option<fn(&[u8]) -> bool>) {
        document.load(self.text, self.length);
        (document.nodes, document.has_plain_keys) = (self.nodes, has_plain_keys);
        let Some(is_marked) = is_marked else { return };
        let mut spellings = Vec::new();
        for (number, node) in (0..).zip(&document.nodes) {
            let key = (node.key_length > 0).then(|| document.key_range_of(number));
            let string = matches!(node.tag, Tag::String | Tag::EscapedString).then(|| document.range_of(number));
            for range in key.into_iter().chain(string) {
                let contents = &document.text()[range.start + 1..range.end - 1];
                if is_marked(contents) || (contents.starts_with(b"\\") && is_marked(&unescape(contents))) {
                    let plain = String::from_utf8(unescape(contents)).ok();
                    spellings.push((range.start, Spelling { plain, ..Spelling::default() }));
                }
            }
        }
        document.spellings = spellings;
    }
}

impl FlatRow<'_> {
    /// Copies the first `length` bytes of `source`.
    #[inline(always)]
    fn copy<const BLOCK: usize>(&mut self, source: &[u8], length: usize) {
        match source.first_chunk::<BLOCK>() {
            Some(block) if length <= BLOCK => self.text[self.length..self.length + BLOCK].copy_from_slice(block),
            _ => self.text[self.length..self.length + length].copy_from_slice(&source[..length]),
        }
        self.length += length;
    }

    /// Returns where the value starts.
    #[inline(always)]
    fn label(&mut self, label: &Label) -> usize {
        self.copy::<{ 2 * SHORT }>(&label.text, label.length);
        self.length
    }

    #[inline(always)]
    fn end(&mut self, label: &Label, start: usize, tag: Tag) {
        self.count += 1;
        let node = &mut self.nodes[self.count - 1];
        (node.start, node.end, node.next) = (start as u32, self.length as u32, self.count as u32);
        (node.key_length, node.key_gap, node.tag) = (label.node.key_length, label.node.key_gap, tag);
    }

    /// The first `length` bytes of `source` are the JSON of a scalar with this tag.
    #[inline(always)]
    pub fn json(&mut self, label: &Label, tag: Tag, source: &[u8], length: usize) {
        let start = self.label(label);
        self.copy::<SHORT>(source, length);
        self.end(label, start, tag);
    }

    /// The first `length` bytes of `source` are UTF-8 that needs no escape.
    #[inline(always)]
    pub fn plain_string(&mut self, label: &Label, source: &[u8], length: usize) {
        let start = self.label(label);
        self.text[start] = b'"';
        self.length += 1;
        self.copy::<LONG>(source, length);
        self.text[self.length] = b'"';
        self.length += 1;
        self.end(label, start, Tag::String);
    }

    /// `text` is UTF-8.
    #[inline(always)]
    pub fn string(&mut self, label: &Label, text: &[u8]) {
        let mut quoted = Vec::new();
        write_quoted(text, &mut quoted);
        self.json(
            label,
            if quoted.len() == text.len() + 2 { Tag::String } else { Tag::EscapedString },
            &quoted,
            quoted.len(),
        );
    }
}
