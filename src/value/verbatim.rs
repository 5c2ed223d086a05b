//! JSON in the default style: compact, with untouched parts copied as they were written.

use std::ops::Range;
use std::rc::Rc;

use super::measure::{check_size, reserve_if_long};
use super::number::write_float;
use super::string::write_quoted;
use super::{Document, Kind, Result, Tag, Value};

#[inline]
pub(super) fn write_compact(value: &Value, depth: usize, room: usize, output: &mut Vec<u8>) -> Result<()> {
    if value.holds_values() {
        return write_built(value, depth, room, output);
    }
    reserve_if_long(value, output)?;
    write_leaf(value, output);
    Ok(())
}

fn write_built(value: &Value, depth: usize, room: usize, output: &mut Vec<u8>) -> Result<()> {
    check_size(depth, room, output)?;
    match value {
        Value::Array(array) => {
            output.push(b'[');
            for element in &array.elements {
                write_compact(element, depth + 1, room, output)?;
                output.push(b',');
            }
            close(b']', output);
        }
        Value::Object(object) => {
            output.push(b'{');
            for (key, member) in object.iter() {
                reserve_if_long(key, output)?;
                write_leaf(key, output);
                output.push(b':');
                write_compact(member, depth + 1, room, output)?;
                output.push(b',');
            }
            close(b'}', output);
        }
        _ => write_leaf(value, output),
    }
    Ok(())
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
        Tag::SkimmedArray | Tag::SkimmedObject => document.write_skimmed(document.range_of(node), output),
        Tag::SpacedArray => write_spaced(document, node, false, output),
        Tag::SpacedObject => write_spaced(document, node, true, output),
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

fn write_spaced(document: &Rc<Document>, container: u32, is_object: bool, output: &mut Vec<u8>) {
    output.push(if is_object { b'{' } else { b'[' });
    for child in document.children(container) {
        if is_object {
            copy(document, document.key_range_of(child), output);
            output.push(b':');
        }
        write_node(document, child, output);
        output.push(b',');
    }
    close(if is_object { b'}' } else { b']' }, output);
}

/// Most spans are short: copying a fixed block and cutting it back is quicker than calling `memcpy`.
#[inline(always)]
pub(super) fn copy(document: &Document, range: Range<usize>, output: &mut Vec<u8>) {
    const BLOCK: usize = 32;
    let length = range.end - range.start;
    if length > BLOCK {
        return output.extend_from_slice(&document.buffer[range]);
    }
    let end = output.len() + length;
    output.extend_from_slice(&document.buffer[range.start..range.start + BLOCK]);
    output.truncate(end);
}
