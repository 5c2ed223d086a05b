//! Validated JSON text with one node per value.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use bstr::ByteSlice;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::fault::{Fault, Flaw, check_utf8};
use super::number::parse_short_integer;
use super::repeated::Repeats;
use super::{Number, Spelling, Stops, Tag, Value};

/// One value. A member's key shares the node of its value, which halves the nodes to write and skip.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub start: u32,
    pub end: u32,
    /// The node after this one's last descendant.
    pub next: u32,
    /// The key's length between its quotes, or [`IRREGULAR_KEY`].
    pub key_length: u8,
    /// The distance from the key's closing quote to `start`.
    pub key_gap: u8,
    /// The number that a skim has given to its place in the message, or zero.
    pub place: u8,
    pub tag: Tag,
}

impl Node {
    /// Ends an open container, which has kept its parent in `next` so far, and returns that parent.
    /// `last_space` is the end of the latest white space.
    #[inline(always)]
    pub fn close(nodes: &mut [Node], container: u32, end: usize, last_space: usize) -> u32 {
        let (next, closed) = (nodes.len() as u32, &mut nodes[container as usize]);
        closed.end = end as u32;
        if last_space > closed.start as usize {
            // Each spaced tag follows its plain one.
            closed.tag = Tag::ALL[(closed.tag as usize + 1) % Tag::ALL.len()];
        }
        std::mem::replace(&mut closed.next, next)
    }

    /// Where the key of a member stands in `text`, quotes included.
    #[inline(always)]
    pub fn key_range(&self, text: &[u8]) -> Range<usize> {
        if self.key_length == IRREGULAR_KEY {
            return string_before(&text[..self.start as usize]).unwrap_or_default();
        }
        let closing_quote = self.start as usize - usize::from(self.key_gap);
        closing_quote - usize::from(self.key_length) - 1..closing_quote + 1
    }

    #[inline(always)]
    pub fn to_bytes(self) -> [u8; 16] {
        let rest = u32::from_le_bytes([self.key_length, self.key_gap, self.place, self.tag as u8]);
        let [start, end, next, rest] = [self.start, self.end, self.next, rest].map(u128::from);
        (start | end << 32 | next << 64 | rest << 96).to_le_bytes()
    }

    #[inline(always)]
    pub fn from_bytes(bytes: &[u8; 16]) -> Node {
        let bits = u128::from_le_bytes(*bytes);
        let [start, end, next] = [0, 32, 64].map(|shift| (bits >> shift) as u32);
        let tag = Tag::ALL[usize::from(bytes[15]) % Tag::ALL.len()];
        Node { start, end, next, key_length: bytes[12], key_gap: bytes[13], place: bytes[14], tag }
    }
}

/// Marks a key that has escapes or does not fit its node, and is found by reading backwards.
pub(super) const IRREGULAR_KEY: u8 = u8::MAX;

/// Zeros after the text. They let vector loads run past its end, and stop every scan there.
pub const PADDING: usize = 64;

/// Random access to a wide container, built on demand so that repeated look-ups are not quadratic.
#[derive(Default)]
pub(super) struct Directory {
    pub scans: u32,
    pub children: Vec<u32>,
    pub by_key: HashTable<u32>,
    pub hasher: RandomState,
}

#[derive(Default)]
pub struct Document {
    /// The text, then at least [`PADDING`] zeros, then anything.
    pub(super) buffer: Vec<u8>,
    pub(super) length: usize,
    pub(super) nodes: Vec<Node>,
    /// By offset in the text, ascending.
    pub(super) spellings: Vec<(usize, Spelling)>,
    pub(super) directories: RefCell<foldhash::HashMap<u32, Directory>>,
    pub(super) repeats: Repeats,
    /// Whether it is known that no key has an escape, and that no object has a key twice.
    pub(super) has_plain_keys: bool,
    /// Whether that is known, and also that every scalar is spelt as jq would write it.
    pub(super) is_canonical: bool,
    /// The same for all documents with plain keys whose places are numbered alike. Zero for any other.
    pub(super) numbering: u64,
    /// The bytes of skimmed containers that have had to be indexed in full after all.
    pub(super) indexed_again: Cell<usize>,
}

impl Document {
    /// The most text that 32-bit offsets can address.
    pub const MAX_LENGTH: usize = u32::MAX as usize - 2 * PADDING;

    /// Reads exactly one JSON value, which becomes node 0.
    pub fn parse(text: &[u8]) -> Result<Document, Fault> {
        let mut buffer = Vec::with_capacity(text.len() + PADDING);
        buffer.extend_from_slice(text);
        let mut document = Document::default();
        document.load(buffer, text.len());
        let start = text.find_not_byteset(b" \t\r\n").unwrap_or(text.len());
        let end = document.index(start, &mut Stops::default())?.end;
        match text[end..].find_not_byteset(b" \t\r\n") {
            Some(extra) => Err(Fault { position: end + extra, flaw: Flaw::ExtraText }),
            None => check_utf8(text, 0).map(|()| document),
        }
    }

    /// An array of every value in `text`.
    pub fn slurp(text: &str) -> Result<Value, Fault> {
        let mut document = Document::default();
        document.load(text.into(), text.len());
        let (mut nodes, mut end, mut stops) = (Vec::new(), 0, Stops::default());
        while let Some(space) = text.as_bytes()[end..].find_not_byteset(b" \t\r\n") {
            let indexed = document.index(end + space, &mut stops)?;
            nodes.push(indexed.node);
            end = indexed.end;
        }
        let document = Rc::new(document);
        Ok(nodes.into_iter().map(|node| document.value(node)).collect())
    }

    /// Starts over on the first `length` bytes of `buffer`, keeping the memory of the nodes.
    pub fn load(&mut self, mut buffer: Vec<u8>, length: usize) {
        if buffer.len() < length + PADDING {
            buffer.resize(length + PADDING, 0);
        }
        buffer[length..length + PADDING].fill(0);
        (self.buffer, self.length) = (buffer, length);
        self.nodes.clear();
        // Growing a list copies it, while memory that is never touched costs nothing. So a new one gets ample room.
        if self.nodes.capacity() < length / 8 {
            self.nodes = Vec::new();
            let _ = self.nodes.try_reserve(length / 7);
        }
        self.spellings.clear();
        self.directories.get_mut().clear();
        (self.repeats, self.has_plain_keys, self.is_canonical, self.numbering) = Default::default();
    }

    /// Replaces the bytes at `positions`, which no value may include.
    pub fn overwrite(&mut self, positions: &[usize], byte: u8) {
        positions.iter().for_each(|&position| self.buffer[position] = byte);
    }

    /// Gives up the buffer for reuse. The document is empty until the next [`Document::load`].
    pub fn unload(&mut self) -> Vec<u8> {
        self.length = 0;
        std::mem::take(&mut self.buffer)
    }

    #[inline]
    pub fn text(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    /// The value of a node that [`Document::index`] returned.
    #[inline(always)]
    pub fn value(self: &Rc<Self>, node: u32) -> Value {
        match self.node(node).tag {
            tag if tag as u8 >= Tag::Integer as u8 && tag != Tag::Text => {
                Value::Span(tag.unskimmed(), node, self.clone())
            }
            Tag::Null => Value::Null,
            Tag::False => Value::Bool(false),
            Tag::True => Value::Bool(true),
            Tag::Text => Value::String(self.copy_of(node)),
            _ => Value::Float(self.non_finite(node)),
        }
    }

    // These two return what fits in a register. A call that returns a value would keep all values in memory.
    #[cold]
    fn copy_of(&self, node: u32) -> Rc<Vec<u8>> {
        Rc::new(self.text_of(node).to_vec())
    }

    #[cold]
    pub(super) fn non_finite(&self, node: u32) -> f64 {
        match (self.node(node).tag, self.text_of(node)) {
            (Tag::NotANumber, _) => f64::NAN,
            (_, [b'-', ..]) => f64::NEG_INFINITY,
            _ => f64::INFINITY,
        }
    }

    /// A node for a part of the text that the caller knows to be UTF-8.
    pub fn add_text(&mut self, range: Range<usize>) -> u32 {
        let (start, end, node) = (range.start as u32, range.end as u32, self.nodes.len() as u32);
        self.nodes.push(Node { start, end, next: node + 1, key_length: 0, key_gap: 0, place: 0, tag: Tag::Text });
        node
    }

    #[inline(always)]
    pub(super) fn key(self: &Rc<Self>, node: u32) -> Value {
        let regular = self.node(node).key_length != IRREGULAR_KEY;
        Value::Span(if regular { Tag::Key } else { Tag::EscapedKey }, node, self.clone())
    }

    #[inline]
    pub(super) fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    #[inline]
    pub fn range_of(&self, node: u32) -> Range<usize> {
        let node = self.node(node);
        node.start as usize..node.end as usize
    }

    #[inline]
    pub fn text_of(&self, node: u32) -> &[u8] {
        &self.buffer[self.range_of(node)]
    }

    /// The value of an [`Tag::Integer`].
    #[inline(always)]
    pub(super) fn integer_of(&self, node: u32) -> i64 {
        let range = self.range_of(node);
        parse_short_integer(&self.buffer[range.start..], range.len())
    }

    /// The value of a [`Tag::Number`].
    #[inline(always)]
    pub(super) fn number_of(&self, node: u32) -> Number {
        let range = self.range_of(node);
        Number::parse(&self.buffer[range.start..], range.len())
    }

    /// The text between a string's quotes.
    #[inline]
    pub(super) fn contents_of(&self, node: u32) -> &[u8] {
        let range = self.range_of(node);
        &self.buffer[range.start + 1..range.end - 1]
    }

    /// Where the key of a member stands, quotes included.
    #[inline(always)]
    pub fn key_range_of(&self, node: u32) -> Range<usize> {
        self.node(node).key_range(&self.buffer)
    }

    /// The text between the quotes of a member's key.
    #[inline(always)]
    pub fn key_of(&self, node: u32) -> &[u8] {
        let range = self.key_range_of(node);
        &self.buffer[range.start + 1..range.end - 1]
    }

    pub fn spelling_of(&self, node: u32, of_key: bool) -> Option<&Spelling> {
        if self.spellings.is_empty() {
            return None;
        }
        let start = if of_key { self.key_range_of(node) } else { self.range_of(node) }.start;
        let found = self.spellings.binary_search_by_key(&start, |(offset, _)| *offset);
        found.ok().map(|position| &self.spellings[position].1)
    }

    /// What tells the places in this document from those in any other, if it has any.
    #[inline]
    pub fn numbering(&self) -> Option<u64> {
        Some(self.numbering).filter(|&numbering| numbering != 0)
    }

    #[inline]
    pub fn place_of(&self, node: u32) -> u8 {
        self.node(node).place
    }

    /// `top` and every node inside it, each with its place and its tag.
    #[inline]
    pub fn places_in(&self, top: u32) -> impl Iterator<Item = (u32, u8, Tag)> {
        let nodes = &self.nodes[top as usize..self.node(top).next as usize];
        (top..).zip(nodes).map(|(number, node)| (number, node.place, node.tag))
    }

    /// The nodes directly inside a container, repeated keys and all.
    #[inline]
    pub fn children(&self, container: u32) -> impl Iterator<Item = u32> {
        let (mut child, end) = (container + 1, self.node(container).next);
        std::iter::from_fn(move || {
            let current = child;
            (current < end).then(|| {
                child = self.node(current).next;
                current
            })
        })
    }
}

/// The last string in valid JSON that ends outside any string, quotes included.
#[cold]
pub fn string_before(text: &[u8]) -> Option<Range<usize>> {
    let closing = memchr::memrchr(b'"', text)?;
    let escaped = |quote: usize| text[..quote].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
    let opening = memchr::memrchr_iter(b'"', &text[..closing]).find(|&quote| !escaped(quote))?;
    Some(opening..closing + 1)
}
