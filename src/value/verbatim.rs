//! JSON in the default style: compact, with untouched parts copied as they were written.

use std::ops::Range;
use std::rc::Rc;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use super::measure::{check_size, reserve_if_long};
use super::number::write_float;
use super::string::write_quoted;
use super::{Document, Kind, Quoting, Result, Tag, Value};

/// What a compact style writes otherwise than it stands.
pub(super) trait Respelling: Copy {
    /// Writes a scalar or a span, unless it needs no respelling.
    fn write(self, leaf: &Value, depth: usize, output: &mut Vec<u8>) -> Option<Result<()>>;
    /// Whether no part of a document needs any.
    fn copies(self, document: &Document) -> bool;
}

#[inline]
pub(super) fn write_compact(
    value: &Value,
    depth: usize,
    room: usize,
    output: &mut Vec<u8>,
    respelling: impl Respelling,
) -> Result<()> {
    write_in_line(value, depth, room, output, respelling)
}

/// [`write_compact`] for the loops over children, most of which then take no call.
#[inline(always)]
fn write_in_line(
    value: &Value,
    depth: usize,
    room: usize,
    output: &mut Vec<u8>,
    respelling: impl Respelling,
) -> Result<()> {
    if value.holds_values() {
        return write_built(value, depth, room, output, respelling);
    } else if let Some(written) = respelling.write(value, depth, output) {
        return written;
    }
    reserve_if_long(value, output)?;
    write_leaf(value, output);
    Ok(())
}

#[inline(never)]
fn write_built(
    value: &Value,
    depth: usize,
    room: usize,
    output: &mut Vec<u8>,
    respelling: impl Respelling,
) -> Result<()> {
    check_size(depth, room, output)?;
    match value {
        Value::Array(array) => {
            output.push(b'[');
            for element in &array.elements {
                write_in_line(element, depth + 1, room, output, respelling)?;
                output.push(b',');
            }
            close(b']', output);
        }
        Value::Object(object) => {
            output.push(b'{');
            let mut members = &object.members[..];
            while let [(key, member), rest @ ..] = members {
                if let Some((document, mut range)) = as_written(key, member)
                    && respelling.copies(document)
                {
                    // Members that still stand side by side are copied as one.
                    members = rest;
                    while let [(key, member), rest @ ..] = members
                        && let Some((same, next)) = as_written(key, member)
                        && Rc::ptr_eq(document, same)
                        && next.start == range.end + 1
                    {
                        (range.end, members) = (next.end, rest);
                    }
                    copy(document, range, output);
                    output.push(b',');
                    continue;
                }
                members = rest;
                match key {
                    Value::Null => continue,
                    Value::Short(name) if name.is_plain() => name.write_plain(*b"\":", output),
                    _ => write_in_line(key, depth + 1, room, output, respelling).map(|()| output.push(b':'))?,
                }
                write_in_line(member, depth + 1, room, output, respelling)?;
                output.push(b',');
            }
            close(b'}', output);
        }
        _ => write_leaf(value, output),
    }
    Ok(())
}

/// Where a member stands, if it is as its document has it and can be copied from there.
#[inline(always)]
fn as_written<'a>(key: &'a Value, member: &Value) -> Option<(&'a Rc<Document>, Range<usize>)> {
    let (Value::Span(Tag::Key, node, document), Value::Span(tag, same_node, same_document)) = (key, member) else {
        return None;
    };
    let own = document.node(*node);
    let is_untouched = node == same_node && Rc::ptr_eq(document, same_document) && !tag.is_key();
    (is_untouched && own.key_gap == 2 && !own.tag.is_spaced() && !document.hides_repeated_keys(*node))
        .then(|| (document, own.start as usize - usize::from(own.key_length) - 3..own.end as usize))
}

/// Ends a container whose every child was followed by a comma.
#[inline]
pub fn close(bracket: u8, output: &mut Vec<u8>) {
    match output.last_mut() {
        Some(last @ b',') => *last = bracket,
        _ => output.push(bracket),
    }
}

/// Writes a scalar or a span.
#[inline(always)]
pub(super) fn write_leaf(value: &Value, output: &mut Vec<u8>) {
    match value {
        Value::Span(tag, node, document) if tag.is_key() => copy(document, document.key_range_of(*node), output),
        Value::Span(_, node, document) => write_node(document, *node, output),
        Value::Short(short) => short.write_quoted(output),
        Value::String(text) => write_quoted(text, output),
        Value::Integer(integer) => output.extend_from_slice(itoa::Buffer::new().format(*integer).as_bytes()),
        Value::Float(float) => write_float(*float, output),
        Value::Bool(true) => output.extend_from_slice(b"true"),
        Value::Bool(false) => output.extend_from_slice(b"false"),
        _ => output.extend_from_slice(b"null"),
    }
}

/// Copies a node of a document, less its white space.
#[inline(always)]
pub fn write_node(document: &Rc<Document>, node: u32, output: &mut Vec<u8>) {
    match document.node(node).tag {
        _ if document.hides_repeated_keys(node) => write_as_read(&document.value(node), output),
        tag if tag.is_spaced() => write_without_spaces(document, document.range_of(node), output),
        _ => copy(document, document.range_of(node), output),
    }
}

/// Writes a container with only the last value of each repeated key.
#[cold]
fn write_as_read(container: &Value, output: &mut Vec<u8>) {
    let container = &container.completed().unwrap_or_else(|| container.clone());
    let is_object = container.kind() == Kind::Object;
    output.push(if is_object { b'{' } else { b'[' });
    for (key, child) in container.entries().into_iter().flatten() {
        if is_object {
            write_leaf(&key, output);
            output.push(b':');
        }
        write_leaf(&child, output);
        output.push(b',');
    }
    close(if is_object { b'}' } else { b']' }, output);
}

fn write_without_spaces(document: &Document, range: Range<usize>, output: &mut Vec<u8>) {
    dispatch!(Level::new(), simd => copy_between_spaces(simd, document, range, output))
}

#[inline(always)]
fn copy_between_spaces<S: Simd>(simd: S, document: &Document, range: Range<usize>, output: &mut Vec<u8>) {
    let (mut quoting, mut kept_from) = (Quoting::default(), range.start);
    for start in range.clone().step_by(64) {
        let block = u8x64::from_slice(simd, &document.buffer[start..start + 64]);
        let counted = u64::MAX >> (64 - (range.end - start).min(64));
        let spaces = block.simd_le(b' ').to_bitmask() & !quoting.advance(block, 64).inside & counted;
        let (mut firsts, mut lasts) = (spaces & !(spaces << 1), spaces & !(spaces >> 1));
        while firsts != 0 {
            copy(document, kept_from..start + firsts.trailing_zeros() as usize, output);
            kept_from = start + lasts.trailing_zeros() as usize + 1;
            (firsts, lasts) = (firsts & (firsts - 1), lasts & lasts.wrapping_sub(1));
        }
    }
    copy(document, kept_from..range.end, output);
}

/// Most text is short: copying a block of this size and cutting it back is quicker than calling `memcpy`.
const BLOCK: usize = 48;

/// Appends the first `length` bytes of `padded`, which has at least a block's.
#[inline(always)]
fn copy_start(padded: &[u8], length: usize, output: &mut Vec<u8>) {
    if length > BLOCK {
        return output.extend_from_slice(&padded[..length]);
    }
    let end = output.len() + length;
    output.extend_from_slice(&padded[..BLOCK]);
    output.truncate(end);
}

#[inline(always)]
pub(super) fn copy(document: &Document, range: Range<usize>, output: &mut Vec<u8>) {
    copy_start(&document.buffer[range.start..], range.end - range.start, output);
}

/// Text that is written for every message, such as a key.
#[derive(Clone)]
pub struct Fixed {
    padded: Vec<u8>,
    length: usize,
}

impl Fixed {
    pub fn new(mut text: Vec<u8>) -> Fixed {
        let length = text.len();
        text.resize(length.max(BLOCK), 0);
        Fixed { padded: text, length }
    }

    #[inline(always)]
    pub fn write(&self, output: &mut Vec<u8>) {
        copy_start(&self.padded, self.length, output);
    }
}
