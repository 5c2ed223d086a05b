//! The one pass over JSON text that checks every byte and records where each value stands.

use super::document::{Document, IRREGULAR_KEY, Node, PADDING};
use super::fault::{Fault, Flaw, explain, fault};
use super::scalar::Scalars;
use super::stops::Stops;
use super::{MAX_DEPTH, Tag};

/// A value that was found to be well formed.
#[derive(Clone, Copy)]
pub struct Indexed {
    pub node: u32,
    pub end: usize,
    /// The line breaks inside the value.
    pub newlines: usize,
}

impl Document {
    /// Indexes the value at `start`. `stops` is best shared by all the values of a document, in order.
    /// UTF-8 is left to [`super::fault::check_utf8`], which is faster on whole chunks.
    #[inline(always)]
    pub fn index(&mut self, start: usize, stops: &mut Stops) -> Result<Indexed, Fault> {
        (self.has_plain_keys, self.is_canonical, self.numbering) = Default::default();
        let (first, text) = (self.nodes.len(), &self.buffer[..self.length + PADDING]);
        index_into(text, start, stops, &mut self.nodes).map_err(|fault| {
            self.nodes.truncate(first);
            explain(&text[..self.length], start, fault)
        })
    }
}

/// `text` ends in padding. After a fault, each container that was left open has a node that ends at zero.
#[inline(always)]
pub(super) fn index_into(
    text: &[u8],
    start: usize,
    stops: &mut Stops,
    nodes: &mut Vec<Node>,
) -> Result<Indexed, Fault> {
    stops.seek(text, start);
    let (node, mut indexer) =
        (nodes.len() as u32, Indexer { text, cursor: stops.cursor, stops, last_space: 0, newlines: 0 });
    let end = indexer.value(start, nodes)?;
    let Indexer { cursor, newlines, .. } = indexer;
    (stops.cursor, stops.resumes_at) = (cursor, Some(end));
    Ok(Indexed { node, end, newlines })
}

/// An array or object that has not been closed.
pub struct OpenContainer {
    pub start: usize,
    pub is_array: bool,
    /// Its key, if it is in an object.
    pub key: String,
}

impl Document {
    /// The containers that `text` breaks off in, outermost first.
    pub fn open_containers(text: &[u8]) -> Vec<OpenContainer> {
        let (mut document, mut stops) = (Document::default(), Stops::default());
        document.load(text.to_vec(), text.len());
        let start = text.len() - text.trim_ascii_start().len();
        let _ = index_into(&document.buffer, start, &mut stops, &mut document.nodes);
        let (document, mut is_in_object) = (std::rc::Rc::new(document), false);
        let open = (0..document.nodes.len() as u32).filter(|&node| document.node(node).end == 0).map(|node| {
            let (start, is_array) = (document.node(node).start as usize, document.node(node).tag == Tag::Array);
            let key = if is_in_object { document.key(node) } else { Default::default() };
            is_in_object = !is_array;
            OpenContainer { start, is_array, key: key.as_str().unwrap_or_default().into() }
        });
        open.collect()
    }
}

#[inline(always)]
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

/// What the node that is about to be written has from its container.
#[derive(Clone, Copy, Default)]
pub(super) struct Key {
    length: u8,
    gap: u8,
    pub place: u8,
}

impl Key {
    const IRREGULAR: Key = Key { length: IRREGULAR_KEY, gap: 0, place: 0 };

    /// For a key without escapes. `gap` is the distance from its closing quote to the value.
    #[inline(always)]
    pub fn new(length: usize, gap: usize) -> Key {
        Key { length: length.min(IRREGULAR_KEY.into()) as u8, gap: 0, place: 0 }.with_space(gap)
    }

    #[inline(always)]
    pub fn node(self, tag: Tag, start: usize, end: usize, next: u32) -> Node {
        Node {
            start: start as u32,
            end: end as u32,
            next,
            key_length: self.length,
            key_gap: self.gap,
            place: self.place,
            tag,
        }
    }

    #[inline(always)]
    fn with_space(self, space: usize) -> Key {
        u8::try_from(usize::from(self.gap) + space).map_or(Key::IRREGULAR, |gap| Key { gap, ..self })
    }
}

struct Indexer<'a> {
    text: &'a [u8],
    stops: &'a mut Stops,
    cursor: usize,
    /// The end of the latest white space, which tells each closing container whether it holds any.
    last_space: usize,
    newlines: usize,
}

impl Indexer<'_> {
    /// Returns the end of the value. A loop rather than recursion: an open container keeps its parent in
    /// `next` until it closes. White space is looked for only where nothing else fits.
    #[inline(always)]
    fn value(&mut self, mut position: usize, nodes: &mut Vec<Node>) -> Result<usize, Fault> {
        let (mut depth, mut parent, mut closer) = (0, 0, 0);
        let mut key = Key::default();
        loop {
            let (start, number, byte) = (position, nodes.len() as u32, self.text[position]);
            if byte | 0x20 == b'{' {
                if depth == MAX_DEPTH {
                    return fault(position, Flaw::TooDeep);
                }
                nodes.push(key.node(if byte == b'{' { Tag::Object } else { Tag::Array }, start, 0, parent));
                (depth, parent, closer) = (depth + 1, number, byte + 2);
                position = self.skip_space(position + 1);
                if self.text[position] != closer {
                    if closer == b'}' {
                        (key, position) = self.key(position)?;
                    }
                    continue;
                }
            } else {
                let tag;
                (tag, position) = match byte {
                    b'"' => self.string(start)?,
                    b'0'..=b'9' => self.number(start, false)?,
                    _ if is_space(byte) => {
                        position = self.skip_space(position);
                        key = key.with_space(position - start);
                        continue;
                    }
                    _ => self.rarer_scalar(start)?,
                };
                nodes.push(key.node(tag, start, position, number + 1));
                if depth == 0 {
                    return self.lone_scalar(tag, position);
                }
            }
            loop {
                let byte = self.text[position];
                if byte == b',' {
                    position += 1;
                    if closer == b'}' {
                        (key, position) = self.key(position)?;
                    }
                    break;
                } else if byte == closer {
                    position += 1;
                    parent = Node::close(nodes, parent, position, self.last_space);
                    depth -= 1;
                    if depth == 0 {
                        return Ok(position);
                    }
                    closer = if nodes[parent as usize].tag == Tag::Object { b'}' } else { b']' };
                } else if is_space(byte) {
                    position = self.skip_space(position);
                } else {
                    return fault(position, Flaw::ExpectedSeparator);
                }
            }
        }
    }

    /// No bracket follows a scalar that stands alone, so `1x` and `truer` need a check of their own.
    #[inline(always)]
    fn lone_scalar(&self, tag: Tag, end: usize) -> Result<usize, Fault> {
        let runs_on = self.text[end].is_ascii_alphanumeric() || matches!(self.text[end], b'.' | b'+' | b'-');
        match tag {
            Tag::Integer | Tag::Number if runs_on => fault(end, Flaw::BadNumber),
            Tag::Null | Tag::False | Tag::True if runs_on => fault(end, Flaw::ExtraText),
            _ => Ok(end),
        }
    }

    /// Reads a key and its colon, and returns the position after that.
    #[inline(always)]
    fn key(&mut self, mut opening: usize) -> Result<(Key, usize), Fault> {
        if self.text[opening] != b'"' {
            opening = self.skip_space(opening);
            if self.text[opening] != b'"' {
                return fault(opening, Flaw::ExpectedKey);
            }
        }
        let (tag, closing) = self.string(opening).map(|(tag, end)| (tag, end - 1))?;
        let key = if tag == Tag::String { Key::new(closing - opening - 1, 2) } else { Key::IRREGULAR };
        if self.text[closing + 1] == b':' {
            return Ok((key, closing + 2));
        }
        match self.skip_space(closing + 1) {
            colon if self.text[colon] == b':' => Ok((key.with_space(colon - closing - 1), colon + 1)),
            other => fault(other, Flaw::ExpectedColon),
        }
    }

    #[inline(always)]
    fn skip_space(&mut self, mut position: usize) -> usize {
        while self.text[position] <= b' ' {
            match self.text[position] {
                b' ' | b'\t' | b'\r' => position += 1,
                b'\n' => {
                    self.newlines += 1;
                    let indent = self.text[position + 1..].first_chunk().map_or(0, |bytes| u128::from_le_bytes(*bytes));
                    position += 1 + (indent ^ u128::from_le_bytes([b' '; 16])).trailing_zeros() as usize / 8;
                }
                _ => break,
            }
            self.last_space = position;
        }
        position
    }
}

/// The stops come in the order in which they are asked for, so where a scan starts does not matter.
impl Scalars for Indexer<'_> {
    #[inline(always)]
    fn text(&self) -> &[u8] {
        self.text
    }

    #[inline(always)]
    fn stop_in_string(&mut self, _: usize) -> usize {
        self.stops.next(&mut self.cursor, self.text)
    }

    #[inline(always)]
    fn end_of_digits(&mut self, _: usize) -> usize {
        self.stops.next(&mut self.cursor, self.text)
    }
}
