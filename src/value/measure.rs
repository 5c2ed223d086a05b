//! How long a value is as JSON, and the limits on writing it. Shared parts let a small value be longer than the memory.

use super::string::quoted_length;
use super::{Error, MAX_DEPTH, MAX_STRING_LENGTH, Result, Value, budget};

/// Text that is this short without its escapes cannot matter with them.
const SHORT: usize = 4 << 10;
/// A string of this length is measured before it is written.
pub(super) const LONG: usize = 1 << 20;
/// Room for any computed number, and for most short strings.
const SCALAR: usize = 24;

impl Value {
    /// Makes room in a string being built for this value's JSON, or fails the message if there is none.
    #[inline]
    pub fn reserve_json(&self, text: &mut Vec<u8>) -> Result<()> {
        let mut length = 0;
        measure(self, 0, <[u8]>::len, &mut length)?;
        if length > SHORT {
            length = 0;
            measure(self, 0, quoted_length, &mut length)?;
            budget::claim(length)?;
        }
        // The printer asks for a little more than it has written.
        text.try_reserve(length + length / 8 + 2 * SCALAR).map_err(Error::out_of_memory)
    }
}

#[inline(always)]
fn measure(value: &Value, depth: usize, of_text: fn(&[u8]) -> usize, length: &mut usize) -> Result<()> {
    *length += match value {
        Value::Array(_) | Value::Object(_) => return measure_built(value, depth, of_text, length),
        Value::String(text) => of_text(text) + 3,
        Value::Span(tag, node, document) if tag.is_key() => document.key_range_of(*node).len() + 1,
        Value::Span(_, node, document) => document.range_of(*node).len() + 1,
        Value::Integer(0..10_000) | Value::Null | Value::Bool(_) => 6,
        _ => SCALAR,
    };
    Ok(())
}

fn measure_built(value: &Value, depth: usize, of_text: fn(&[u8]) -> usize, length: &mut usize) -> Result<()> {
    check_depth(depth)?;
    budget::step()?;
    *length += 3;
    let mut add = |part| {
        measure(part, depth + 1, of_text, length)?;
        // Scalars are counted generously, so only the text itself can tell whether it is just over the limit.
        if *length > 4 * MAX_STRING_LENGTH { Err(Error::string_too_long()) } else { Ok(()) }
    };
    match value {
        Value::Array(array) => array.elements.iter().try_for_each(add),
        Value::Object(object) => object.iter().try_for_each(|(key, member)| add(key).and_then(|()| add(member))),
        _ => Ok(()),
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
    budget::step()?;
    check_room(room, output)
}

#[inline]
pub(super) fn check_room(room: usize, output: &mut Vec<u8>) -> Result<()> {
    if output.len() > room {
        return Err(Error::limit("the value's text is longer than the limit of 4 GB".into()));
    }
    output.try_reserve(output.len() / 16).map_err(Error::out_of_memory)
}

/// Makes room for a string whose escapes could take more memory than there is.
#[inline(always)]
pub(super) fn reserve_if_long(value: &Value, output: &mut Vec<u8>) -> Result<()> {
    match value {
        Value::String(text) if text.len() > LONG => value.reserve_json(output),
        _ => Ok(()),
    }
}
