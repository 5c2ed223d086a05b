//! Values as JSON text.

use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use bstr::ByteSlice;

use super::number::write_float;
use super::string::write_quoted;
use super::styled::Printer;
use super::{Document, Error, Kind, MAX_DEPTH, MAX_STRING_LENGTH, Result, Tag, Value};

/// How to lay out JSON. The default is compact, with untouched parts as they were written.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Style {
    pub pretty: bool,
    pub sort_keys: bool,
    pub color: bool,
    /// jq's own escapes and no repeated keys, as `tojson` gives.
    pub canonical: bool,
}

impl Style {
    pub const CANONICAL: Style = Style { pretty: false, sort_keys: false, color: false, canonical: true };

    pub fn is_colored(&self) -> bool {
        self.color
    }
}

#[inline]
pub fn write(value: &Value, style: Style, output: &mut Vec<u8>) -> Result<()> {
    let room = room(output);
    if style == Style::default() {
        return write_compact(value, 0, room, output);
    }
    Printer { style, output, room }.value(value, 0)
}

/// Appends a comma and one element of an array that stands at `depth`.
#[inline]
pub fn write_element(element: &Value, style: Style, depth: usize, output: &mut Vec<u8>) -> Result<()> {
    let (start, room) = (output.len(), room(output));
    output.push(b',');
    let written = if style == Style::default() {
        write_compact(element, depth + 1, room, output)
    } else {
        let mut printer = Printer { style, output, room };
        printer.new_line(depth + 1);
        printer.value(element, depth + 1)
    };
    written.inspect_err(|_| output.truncate(start))
}

/// Appends what follows the last of those elements.
pub fn write_end_of_array(style: Style, depth: usize, output: &mut Vec<u8>) {
    Printer { style, output, room: 0 }.new_line(depth);
    output.push(b']');
}

/// Appends what string interpolation makes of a value: a string itself, or else its JSON.
#[inline]
pub fn write_text(value: &Value, output: &mut Vec<u8>) -> Result<()> {
    let Some(text) = value.as_bytes() else { return write(value, Style::CANONICAL, output) };
    Value::reserve_text(output, text.len())?;
    output.extend_from_slice(&text);
    Ok(())
}

/// A value's JSON cut to `width` bytes, the way jq's error texts quote it.
pub fn abbreviated(value: &Value, width: usize) -> String {
    let mut text = Vec::new();
    // Running out of room is the expected end for a large value.
    let _ = Printer { style: Style::CANONICAL, output: &mut text, room: width }.value(value, 0);
    let text = text.to_str_lossy();
    if text.len() <= width {
        return text.into_owned();
    }
    let closer = match value.kind() {
        Kind::String => "\"",
        Kind::Array => "]",
        Kind::Object => "}",
        _ => "",
    };
    format!("{}...{closer}", &text[..text.floor_char_boundary(width - 3 - closer.len())])
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&abbreviated(self.untracked(), MAX_STRING_LENGTH))
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// How long `output` may become by one more value.
#[inline]
pub fn room(output: &[u8]) -> usize {
    output.len().saturating_add(u32::MAX as usize)
}

#[inline]
pub fn check_depth(depth: usize) -> Result<()> {
    if depth < MAX_DEPTH {
        Ok(())
    } else {
        Err(Error::limit(format!("the value's nesting is deeper than the limit of {MAX_DEPTH}")))
    }
}

/// Guards each container: shared parts let a small value be endlessly deep or long as text.
#[inline]
pub fn check_size(depth: usize, room: usize, output: &mut Vec<u8>) -> Result<()> {
    check_depth(depth)?;
    if output.len() > room {
        return Err(Error::limit("the value's text is longer than the limit of 4 GB".into()));
    }
    output.try_reserve(output.len() / 16).map_err(Error::out_of_memory)
}

#[inline]
fn write_compact(value: &Value, depth: usize, room: usize, output: &mut Vec<u8>) -> Result<()> {
    if value.holds_values() {
        return write_built(value, depth, room, output);
    }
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
        Tag::SpacedArray => write_spaced(document, node, false, output),
        Tag::SpacedObject => write_spaced(document, node, true, output),
        _ => copy(document, document.range_of(node), output),
    }
}

/// Writes a container with only the last value of each repeated key.
#[cold]
fn write_as_read(container: &Value, output: &mut Vec<u8>) {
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
