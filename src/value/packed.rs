//! Values as bytes of their own, which can cross threads, wait in a file, and outlive the chunk that they came from.
//!
//! Unpacking gives a value that no program can tell from the original, as far as it was demanded. A span takes its
//! nodes along, so that it is not parsed again. Bytes are only ever unpacked by the process that packed them.

use std::rc::Rc;
use std::sync::Arc;

use super::document::{Node, PADDING};
use super::{Demand, Document, Error, Kind, Object, Spelling, Tag, Value, descend};

const NULL: u8 = 0;
const FALSE: u8 = 1;
const TRUE: u8 = 2;
const INTEGER: u8 = 3;
const FLOAT: u8 = 4;
const STRING: u8 = 5;
const ARRAY: u8 = 6;
const OBJECT: u8 = 7;
const SPAN: u8 = 8;
/// Closes an array or an object.
const END: u8 = 9;
const ERROR: u8 = 10;

/// One whole value, to be shared between threads.
#[derive(Clone, Debug, PartialEq)]
pub struct Packed(Arc<[u8]>);

impl Packed {
    pub fn of(value: &Value) -> Packed {
        let mut bytes = Vec::new();
        pack(value, &Demand::WHOLE, &mut bytes);
        Packed(bytes.into())
    }

    pub fn unpack(&self) -> Value {
        unpack(&mut &self.0[..])
    }

    /// The same for all clones of this, and for nothing else while one of them lives.
    pub fn identity(&self) -> usize {
        self.0.as_ptr().addr()
    }
}

/// Whether `bytes` start with a [`Value::Raised`].
#[inline]
pub fn is_error(bytes: &[u8]) -> bool {
    bytes.first() == Some(&ERROR)
}

/// Appends the parts of `value` that are demanded.
#[inline]
pub fn pack(value: &Value, demand: &Demand, bytes: &mut Vec<u8>) {
    match value {
        Value::Bool(truth) => bytes.push(if *truth { TRUE } else { FALSE }),
        Value::Integer(integer) => put_word(INTEGER, *integer as u64, bytes),
        Value::Float(float) => put_word(FLOAT, float.to_bits(), bytes),
        Value::Short(_) | Value::String(_) => put_string(value.as_plain_bytes().unwrap_or_default(), bytes),
        Value::Span(tag, node, document) if tag.kind() < Kind::Array => {
            pack_scalar(value, *tag, *node, document, bytes)
        }
        Value::Span(..) | Value::Array(_) | Value::Object(_) => pack_container(value, demand, bytes),
        Value::Raised(error) => {
            bytes.push(ERROR);
            pack(&error.to_parts(), &Demand::WHOLE, bytes);
        }
        _ => bytes.push(NULL),
    }
}

#[inline(always)]
fn put_word(kind: u8, word: u64, bytes: &mut Vec<u8>) {
    let mut packed = [kind; 9];
    packed[1..].copy_from_slice(&word.to_le_bytes());
    bytes.extend_from_slice(&packed);
}

#[inline(always)]
fn put_string(text: &[u8], bytes: &mut Vec<u8>) {
    let mut head = [STRING; 5];
    head[1..].copy_from_slice(&(text.len() as u32).to_le_bytes());
    bytes.extend_from_slice(&head);
    bytes.extend_from_slice(text);
}

/// A scalar stays a span only if it would otherwise be written differently.
#[inline]
fn pack_scalar(value: &Value, tag: Tag, node: u32, document: &Document, bytes: &mut Vec<u8>) {
    let is_usual_fraction = |text: &[u8]| {
        let digits = text.strip_prefix(b"-").unwrap_or(text);
        text.len() <= 15
            && digits.iter().all(|&byte| byte <= b'9')
            && text.last() != Some(&b'0')
            && !digits.starts_with(b"0.0000")
    };
    match tag {
        _ if !document.spellings.is_empty() && !tag.is_key() => pack_span(document, node, bytes),
        Tag::Integer => put_word(INTEGER, document.integer_of(node) as u64, bytes),
        Tag::Number if is_usual_fraction(document.text_of(node)) => {
            put_word(FLOAT, value.as_f64().unwrap_or_default().to_bits(), bytes)
        }
        _ if let Some(text) = value.as_plain_bytes().filter(|text| !text.contains(&0x7F)) => put_string(text, bytes),
        Tag::Key | Tag::EscapedKey => {
            let key = Document::parse(&document.buffer[document.key_range_of(node)]).unwrap_or_default();
            pack_span(&key, 0, bytes)
        }
        _ => pack_span(document, node, bytes),
    }
}

fn pack_container(value: &Value, demand: &Demand, bytes: &mut Vec<u8>) {
    let is_object = value.kind() == Kind::Object;
    // An array where an object is expected stays whole, for the error to show, and so does the reverse.
    let is_mistaken = if is_object { demand.expects_array } else { !demand.members.is_empty() };
    let each = match &demand.each {
        _ if demand.is_whole || demand.is_copied || is_mistaken => Some(&Demand::WHOLE),
        each => each.as_deref(),
    };
    if let Some(whole) = each.filter(|each| each.is_whole).and_then(|_| value.completed()) {
        return pack_container(&whole, &Demand::WHOLE, bytes);
    } else if let Value::Span(_, node, document) = value
        && each.is_some_and(|each| each.is_whole)
        && !document.hides_repeated_keys(*node)
    {
        return pack_span(document, *node, bytes);
    }
    bytes.push(if is_object { OBJECT } else { ARRAY });
    match each {
        Some(each) => descend(|| {
            for (key, child) in value.entries().into_iter().flatten() {
                if is_object {
                    pack(&key, each, bytes);
                }
                pack(&child, each, bytes);
            }
        }),
        None => {
            for (name, inner) in &demand.members {
                if let Some(member) = value.get(name) {
                    put_string(name, bytes);
                    pack(&member, inner, bytes);
                }
            }
        }
    }
    bytes.push(END);
}

fn pack_span(document: &Document, root: u32, bytes: &mut Vec<u8>) {
    let (range, nodes) = (document.range_of(root), &document.nodes[root as usize..document.node(root).next as usize]);
    put_word(SPAN, range.len() as u64 | (nodes.len() as u64) << 32, bytes);
    bytes.extend_from_slice(&document.buffer[range.clone()]);
    let (start, offset) = (bytes.len(), range.start as u32);
    bytes.resize(start + 16 * nodes.len(), 0);
    for (node, packed) in nodes.iter().zip(bytes[start..].as_chunks_mut::<16>().0) {
        *packed =
            Node { start: node.start - offset, end: node.end - offset, next: node.next - root, ..*node }.to_bytes();
    }
    let spellings = &document.spellings[document.spellings.partition_point(|(offset, _)| *offset < range.start)..];
    for (offset, Spelling { tag, plain, is_date }) in spellings.iter().take_while(|(offset, _)| *offset < range.end) {
        put_word(INTEGER, (offset - range.start) as u64, bytes);
        bytes.push(if *is_date { TRUE } else { FALSE });
        for text in [tag, plain] {
            pack(&text.as_deref().map_or(Value::Null, Value::from), &Demand::WHOLE, bytes);
        }
    }
    bytes.push(END);
}

#[inline(always)]
fn take<const N: usize>(bytes: &mut &[u8]) -> [u8; N] {
    bytes.split_off(..N).and_then(<[u8]>::first_chunk).copied().unwrap_or([END; N])
}

#[inline(always)]
fn has_more(bytes: &mut &[u8]) -> bool {
    let is_end = bytes.first().is_none_or(|&kind| kind == END);
    if is_end {
        bytes.split_off_first();
    }
    !is_end
}

/// Takes one value off the front of `bytes`.
#[inline]
pub fn unpack(bytes: &mut &[u8]) -> Value {
    match take::<1>(bytes)[0] {
        FALSE => Value::Bool(false),
        TRUE => Value::Bool(true),
        INTEGER => Value::Integer(i64::from_le_bytes(take(bytes))),
        FLOAT => Value::Float(f64::from_le_bytes(take(bytes))),
        STRING => {
            let length = u32::from_le_bytes(take(bytes)) as usize;
            Value::from_utf8(bytes.split_off(..length).unwrap_or_default())
        }
        kind @ (ARRAY | OBJECT) => descend(|| unpack_container(kind, bytes)),
        SPAN => unpack_span(bytes),
        ERROR => Value::Raised(Rc::new(Error::from_parts(&unpack(bytes)))),
        _ => Value::Null,
    }
}

fn unpack_container(kind: u8, bytes: &mut &[u8]) -> Value {
    if kind == ARRAY {
        return std::iter::from_fn(|| has_more(bytes).then(|| unpack(bytes))).collect();
    }
    // Most objects that were cut down have one or two members, and may be kept by the million.
    let mut members = Vec::with_capacity(2);
    while has_more(bytes) {
        members.push((unpack(bytes), unpack(bytes)));
    }
    Object::from_distinct(members).into()
}

fn unpack_span(bytes: &mut &[u8]) -> Value {
    let [length, count] = [0, 1].map(|_| u32::from_le_bytes(take(bytes)) as usize);
    let mut buffer = Vec::with_capacity(length + PADDING);
    buffer.extend_from_slice(bytes.split_off(..length).unwrap_or_default());
    buffer.extend_from_slice(&[0; PADDING]);
    let nodes = bytes.split_off(..16 * count).unwrap_or_default().as_chunks().0.iter().map(Node::from_bytes).collect();
    let mut document = Document { buffer, length, nodes, ..Document::default() };
    while has_more(bytes) {
        let [offset, is_date, tag, plain] = [(); 4].map(|()| unpack(bytes));
        let text = |text: Value| text.as_str().map(String::from);
        document
            .spellings
            .push((offset.as_count(), Spelling { tag: text(tag), plain: text(plain), is_date: is_date.is_truthy() }));
    }
    Rc::new(document).value(0)
}
