//! Values as JSON text.

use std::fmt;

use bstr::ByteVec;

pub use super::measure::{check_depth, check_size, room};
use super::number::is_round;
pub use super::style::{Indent, Palette, Style, respell_numbers_in_text};
use super::styled::Printer;
pub use super::verbatim::{Fixed, close, write_node};
use super::verbatim::{Respelling, write_compact};
use super::{Document, Kind, MAX_STRING_LENGTH, Result, Value};

#[inline]
pub fn write(value: &Value, style: Style, output: &mut Vec<u8>) -> Result<()> {
    write_at(value, &style, 0, output)
}

/// Writes a value that stands inside `depth` containers.
#[inline(always)]
pub fn write_at(value: &Value, style: &Style, depth: usize, output: &mut Vec<u8>) -> Result<()> {
    if style.is_verbatim() {
        write_compact(value, depth, room(output), output, Verbatim)
    } else if style.is_compact() {
        write_compact(value, depth, room(output), output, Canonical(style))
    } else if style.is_decorated() {
        Printer::<true>::new(style, output).value(value, depth)
    } else {
        Printer::<false>::new(style, output).value(value, depth)
    }
}

#[derive(Clone, Copy)]
struct Verbatim;

impl Respelling for Verbatim {
    #[inline(always)]
    fn write(self, _: &Value, _: usize, _: &mut Vec<u8>) -> Option<Result<()>> {
        None
    }

    #[inline(always)]
    fn copies(self, _: &Document) -> bool {
        true
    }
}

#[derive(Clone, Copy)]
struct Canonical<'a>(&'a Style);

impl Respelling for Canonical<'_> {
    #[inline(always)]
    fn write(self, leaf: &Value, depth: usize, output: &mut Vec<u8>) -> Option<Result<()>> {
        #[inline(never)]
        fn respell(leaf: &Value, style: &Style, depth: usize, output: &mut Vec<u8>) -> Result<()> {
            Printer::<false>::new(style, output).value(leaf, depth)
        }
        let may_differ = match leaf {
            Value::Span(_, _, document) => !document.is_canonical,
            Value::Integer(integer) => is_round(*integer),
            _ => false,
        };
        may_differ.then(|| respell(leaf, self.0, depth, output))
    }

    #[inline(always)]
    fn copies(self, document: &Document) -> bool {
        document.is_canonical
    }
}

/// Appends a comma and one element of an array that stands at `depth`.
#[inline]
pub fn write_element(element: &Value, style: Style, depth: usize, output: &mut Vec<u8>) -> Result<()> {
    let start = output.len();
    output.push(b',');
    write_new_line(&style, depth + 1, output);
    write_at(element, &style, depth + 1, output).inspect_err(|_| output.truncate(start))
}

/// Appends what follows the last of those elements.
pub fn write_end_of_array(style: Style, depth: usize, output: &mut Vec<u8>) {
    write_new_line(&style, depth, output);
    output.push(b']');
}

/// Starts a line inside `depth` containers, if the style has lines.
#[inline]
pub fn write_new_line(style: &Style, depth: usize, output: &mut Vec<u8>) {
    if style.pretty {
        Printer::<false>::new(style, output).new_line(depth);
    }
}

/// Appends what string interpolation makes of a value: a string itself, or else its JSON.
#[inline]
pub fn write_text(value: &Value, output: &mut Vec<u8>) -> Result<()> {
    let Some(text) = value.as_bytes() else { return write(value, Style::of_text(), output) };
    Value::reserve_text(output, text.len())?;
    output.extend_from_slice(&text);
    Ok(())
}

/// A value's JSON cut to `width` bytes, the way jq's error texts quote it.
pub fn abbreviated(value: &Value, width: usize) -> String {
    let mut text = Vec::with_capacity(64);
    // Running out of room is the expected end for a large value.
    let _ = Printer::<false>::for_quoting(&Style::of_text(), width, &mut text).value(value, 0);
    let text = text.into_string_lossy();
    if text.len() <= width {
        return text;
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
