//! Values as bytes of their own, which can cross threads, wait in a file, and outlive the chunk that they came from.
//!
//! Unpacking gives a value that no program can tell from the original, as far as it was demanded. A span takes its
//! nodes along, so that it is not parsed again. Bytes are only ever unpacked by the process that packed them.

use std::rc::Rc;
use std::sync::Arc;

use super::document::{Node, PADDING};
use super::{Array, Demand, Document, Error, Kind, Object, Spelling, Tag, Value, descend, push_with};

const NULL: u8 = 0;
const FALSE: u8 = 1;
const TRUE: u8 = 2;
const INTEGER: u8 = 3;
const FLOAT: u8 = 4;
const STRING: u8 = 5;
const ARRAY: u8 = 6;
const OBJECT: u8 = 7;
const SPAN: u8 = 8;
/// Closes an array, and the spellings of a span. An object starts with the number of its members instead.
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

/// Appends an array of the values that `pack_elements` appends.
pub fn pack_array(bytes: &mut Vec<u8>, pack_elements: impl FnOnce(&mut Vec<u8>)) {
    bytes.push(ARRAY);
    pack_elements(bytes);
    bytes.push(END);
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
        _ if !document.spellings.is_empty() && !tag.is_key() => pack_span(document, node, true, bytes),
        Tag::Integer => put_word(INTEGER, document.integer_of(node) as u64, bytes),
        Tag::Number if is_usual_fraction(document.text_of(node)) => {
            put_word(FLOAT, value.as_f64().unwrap_or_default().to_bits(), bytes)
        }
        _ if let Some(text) = value.as_plain_bytes().filter(|text| document.is_canonical || !text.contains(&0x7F)) => {
            put_string(text, bytes)
        }
        Tag::Key | Tag::EscapedKey => {
            let key = Document::parse(&document.buffer[document.key_range_of(node)]).unwrap_or_default();
            pack_span(&key, 0, true, bytes)
        }
        _ => pack_span(document, node, true, bytes),
    }
}

fn pack_container(value: &Value, demand: &Demand, bytes: &mut Vec<u8>) {
    let is_object = value.kind() == Kind::Object;
    // An array where an object is expected stays whole, for the error to show, and so does the reverse.
    let is_mistaken = if is_object { demand.expects_array } else { !demand.members.is_empty() };
    let is_whole = demand.is_whole || is_mistaken;
    if let Some(whole) = is_whole.then(|| value.completed()).flatten() {
        return pack_container(&whole, &Demand::WHOLE, bytes);
    }
    let is_only_copied = demand.is_copied && !is_whole && demand.members.is_empty() && demand.each.is_none();
    let each = match &demand.each {
        _ if is_only_copied => Some(demand),
        _ if is_whole || demand.is_copied => Some(&Demand::WHOLE),
        each => each.as_deref(),
    };
    if let Value::Span(_, node, document) = value
        && (is_only_copied || each.is_some_and(|each| each.is_whole))
    {
        if !document.hides_repeated_keys(*node) {
            return pack_span(document, *node, !is_only_copied, bytes);
        } else if let Some(whole) = value.completed() {
            return pack_container(&whole, demand, bytes);
        }
    }
    let (start, mut count) = (bytes.len(), 0u32);
    bytes.extend_from_slice(if is_object { &[OBJECT; 5] } else { &[ARRAY] });
    match each {
        Some(each) => descend(|| {
            for (key, child) in value.entries().into_iter().flatten() {
                if is_object {
                    pack(&key, each, bytes);
                }
                pack(&child, each, bytes);
                count += 1;
            }
        }),
        None => {
            for (name, inner) in &demand.members {
                if let Some(member) = &value.get(name) {
                    put_string(name, bytes);
                    pack(member, inner, bytes);
                    count += 1;
                }
            }
        }
    }
    if is_object { bytes[start + 1..start + 5].copy_from_slice(&count.to_le_bytes()) } else { bytes.push(END) }
}

/// Without the nodes inside it, a container is unpacked as a skimmed one.
fn pack_span(document: &Document, root: u32, keeps_inner_nodes: bool, bytes: &mut Vec<u8>) {
    let (range, own) = (document.range_of(root), document.node(root));
    let nodes = match keeps_inner_nodes {
        true => &document.nodes[root as usize..own.next as usize],
        false => &[Node { next: root + 1, tag: own.tag.skimmed(), ..*own }],
    };
    put_word(SPAN, range.len() as u64 | (nodes.len() as u64) << 32, bytes);
    bytes.push(u8::from(document.has_plain_keys) | u8::from(document.is_canonical) << 1);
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
#[inline(always)]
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
        ARRAY => Value::Array(unpack_array(bytes)),
        OBJECT => Value::Object(unpack_object(bytes)),
        SPAN => unpack_span(bytes).value(0),
        ERROR => Value::Raised(unpack_error(bytes)),
        _ => Value::Null,
    }
}

fn unpack_error(bytes: &mut &[u8]) -> Rc<Error> {
    Rc::new(Error::from_parts(&unpack(bytes)))
}

fn unpack_array(bytes: &mut &[u8]) -> Rc<Array> {
    let mut elements = Vec::new();
    descend(|| {
        while has_more(bytes) {
            push_with(&mut elements, || unpack(bytes));
        }
    });
    Rc::new(elements.into())
}

fn unpack_object(bytes: &mut &[u8]) -> Rc<Object> {
    let count = u32::from_le_bytes(take(bytes)) as usize;
    let fill = |members: &mut [(Value, Value)]| {
        for (key, member) in members {
            key.fill(unpack(bytes));
            member.fill(unpack(bytes));
        }
    };
    descend(|| Object::filled(count, count, fill))
}

fn unpack_span(bytes: &mut &[u8]) -> Rc<Document> {
    let [length, count] = [0, 1].map(|_| u32::from_le_bytes(take(bytes)) as usize);
    let [flags] = take(bytes);
    let (has_plain_keys, is_canonical) = (flags & 1 != 0, flags & 2 != 0);
    let mut buffer = Vec::with_capacity(length + PADDING);
    buffer.extend_from_slice(bytes.split_off(..length).unwrap_or_default());
    buffer.extend_from_slice(&[0; PADDING]);
    let nodes = bytes.split_off(..16 * count).unwrap_or_default().as_chunks().0.iter().map(Node::from_bytes).collect();
    let mut document = Document { buffer, length, nodes, has_plain_keys, is_canonical, ..Document::default() };
    while has_more(bytes) {
        let [offset, is_date, tag, plain] = [(); 4].map(|()| unpack(bytes));
        let text = |text: Value| text.as_str().map(String::from);
        document
            .spellings
            .push((offset.as_count(), Spelling { tag: text(tag), plain: text(plain), is_date: is_date.is_truthy() }));
    }
    Rc::new(document)
}
