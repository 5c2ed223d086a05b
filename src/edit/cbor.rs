//! Patching CBOR. An untouched item is copied, and so keeps what JSON cannot say: byte strings, tags, keys that
//! are not text, and the widths of numbers.

use std::ops::Range;
use std::rc::Rc;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use ciborium_ll::{Decoder, Encoder, Header, tag};

use super::compare::{are_comparable, changes, changes_with_twins};
use super::provenance::is_edit;
use super::sameness::is_same;
use crate::format::{CBOR, Encoding};
use crate::value::{Document, Kind, Result, Value, descend, print};

const BREAK: u8 = 0xFF;

/// `source` is the item that `document` has as `root`.
pub fn patch(source: &[u8], document: &Rc<Document>, root: u32, result: &Value) -> Result<Vec<u8>> {
    let mut items = Vec::new();
    scan(source, &mut 0, 0..0, &mut items).ok_or_else(super::slip)?;
    let mut patcher = Patcher { source, document, root, items, output: Vec::with_capacity(source.len()) };
    match is_edit(&document.value(root), result) {
        true => patcher.item(root, result)?,
        false => patcher.write_new(result, 0)?,
    }
    Ok(patcher.output)
}

/// One for each node of the document, in the same order.
#[derive(Clone)]
struct Item {
    key: Range<usize>,
    /// With its tags.
    range: Range<usize>,
    last_tag: Option<u64>,
    header: Header,
    header_range: Range<usize>,
}

fn scan(source: &[u8], position: &mut usize, key: Range<usize>, items: &mut Vec<Item>) -> Option<()> {
    let (start, index, mut last_tag) = (*position, items.len(), None);
    let (header, header_range) = loop {
        let mut decoder = Decoder::from(source.get(*position..)?);
        let (header, header_start) = (decoder.pull().ok()?, *position);
        *position += decoder.offset();
        match header {
            Header::Tag(number) => last_tag = Some(number),
            header => break (header, header_start..*position),
        }
    };
    items.push(Item { key, range: start..start, last_tag, header, header_range });
    match header {
        Header::Bytes(Some(length)) | Header::Text(Some(length)) => *position += length,
        Header::Bytes(count @ None) | Header::Text(count @ None) | Header::Array(count) | Header::Map(count) => {
            let mut seen = 0;
            while count.map_or(source.get(*position) != Some(&BREAK), |count| seen < count) {
                let (key_start, known) = (*position, items.len());
                // Neither a key nor a piece of a string is a node.
                if !matches!(header, Header::Array(_)) {
                    scan(source, position, 0..0, items)?;
                    items.truncate(known);
                }
                if matches!(header, Header::Array(_) | Header::Map(_)) {
                    descend(|| scan(source, position, key_start..*position, items))?;
                }
                seen += 1;
            }
            *position += usize::from(count.is_none());
        }
        _ => {}
    }
    items[index].range.end = *position;
    Some(())
}

struct Patcher<'a> {
    source: &'a [u8],
    document: &'a Rc<Document>,
    root: u32,
    items: Vec<Item>,
    output: Vec<u8>,
}

impl Patcher<'_> {
    fn copy(&mut self, range: Range<usize>) {
        self.output.extend_from_slice(&self.source[range]);
    }

    fn push(&mut self, header: Header) {
        // Writing to memory cannot fail.
        let _ = Encoder::from(&mut self.output).push(header);
    }

    /// The bytes of the key, or else of the value, that `value` is a span of.
    fn bytes_of(&self, value: &Value, is_key: bool) -> Option<Range<usize>> {
        let Value::Span(tag, node, document) = value else { return None };
        let item = self.items.get(node.checked_sub(self.root)? as usize)?;
        let range = if is_key { &item.key } else { &item.range };
        (Rc::ptr_eq(document, self.document) && tag.is_key() == is_key).then(|| range.clone())
    }

    fn item(&mut self, node: u32, new: &Value) -> Result<()> {
        let (item, old) = (self.items[(node - self.root) as usize].clone(), self.document.value(node));
        if is_same(&old, new) {
            self.copy(item.range);
            return Ok(());
        }
        let is_bignum = matches!(item.last_tag, Some(tag::BIGPOS | tag::BIGNEG));
        if old.kind() != new.kind() || is_bignum || self.bytes_of(new, false).is_some() {
            return self.write_new(new, 0);
        }
        if !are_comparable(&old, new) {
            // A new value of the same type keeps the tags, and stays a byte string or a float.
            let bytes = new.as_bytes().map(|text| BASE64_URL_SAFE_NO_PAD.decode(text));
            match (item.header, bytes) {
                (Header::Bytes(_), Some(Err(_))) => self.write_afresh(new)?,
                (header, bytes) => {
                    self.copy(item.range.start..item.header_range.start);
                    match (header, bytes, new) {
                        (Header::Bytes(_), Some(Ok(bytes)), _) => {
                            self.push(Header::Bytes(Some(bytes.len())));
                            self.output.extend(bytes);
                        }
                        (Header::Float(_), _, &Value::Float(float)) => self.push(Header::Float(float)),
                        _ => self.write_afresh(new)?,
                    }
                }
            }
            return Ok(());
        }
        let (children, is_map) = (Vec::from_iter(self.document.children(node)), old.kind() == Kind::Object);
        let mut changes =
            if is_map { changes_with_twins(&old.members_as_written(), &old, new) } else { changes(&old, new) };
        changes.retain(|change| !change.is_removal());
        let is_open_ended = matches!(item.header, Header::Array(None) | Header::Map(None));
        if is_open_ended || changes.len() == children.len() {
            self.copy(item.range.start..item.header_range.end);
        } else {
            self.copy(item.range.start..item.header_range.start);
            self.push(if is_map { Header::Map(Some(changes.len())) } else { Header::Array(Some(changes.len())) });
        }
        for change in changes {
            match change.origin().map(|origin| children[origin]) {
                Some(child) if !change.is_renamed => self.copy(self.items[(child - self.root) as usize].key.clone()),
                _ if is_map => self.write_key(&change.key)?,
                _ => {}
            }
            match change.origin() {
                Some(origin) => descend(|| self.item(children[origin], &change.new))?,
                None => self.write_new(&change.new, 0)?,
            }
        }
        self.output.extend(is_open_ended.then_some(BREAK));
        Ok(())
    }

    fn write_key(&mut self, key: &Value) -> Result<()> {
        match self.bytes_of(key, true) {
            Some(range) => self.copy(range),
            None => self.write_afresh(key)?,
        }
        Ok(())
    }

    /// Writes a value that has no old item, though its parts may have.
    fn write_new(&mut self, value: &Value, depth: usize) -> Result<()> {
        if let Some(range) = self.bytes_of(value, false) {
            self.copy(range);
            return Ok(());
        }
        let Some(entries) = value.entries() else { return self.write_afresh(value) };
        print::check_size(depth, Document::MAX_LENGTH, &mut self.output)?;
        let is_map = value.kind() == Kind::Object;
        self.push(if is_map { Header::Map(value.count()) } else { Header::Array(value.count()) });
        for (key, child) in entries {
            if is_map {
                self.write_key(&key)?;
            }
            descend(|| self.write_new(&child, depth + 1))?;
        }
        Ok(())
    }

    fn write_afresh(&mut self, value: &Value) -> Result<()> {
        Encoding { format: CBOR, ..Encoding::default() }.write(value, &mut self.output)
    }
}
