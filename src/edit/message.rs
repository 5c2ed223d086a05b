//! One message and one result: which patcher to use, the check of its work, and the text between messages.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;

use super::compare::{agree, is_same, with_sorted_keys};
use super::descent::{is_edit, path_of_part};
use super::draft::has_crlf;
use super::{Options, cbor, json, slip, toml, xml, yaml};
use crate::format::{self, Chunk, Content, Decoded, Encoding, Format, Reading, Recovery, decode};
use crate::value::print::Style;
use crate::value::{Error, Result, Value, path};

/// A message as it was read.
#[derive(Clone)]
pub struct Original<'a> {
    pub format: &'static dyn Format,
    /// With the end of its line, so that it can be taken out without a trace.
    pub text: Cow<'a, [u8]>,
    pub message: Value,
}

/// Where in a file a result goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// In place of the message that it was made from.
    Own,
    /// In place of another message.
    Instead,
    /// After another result.
    After,
}

impl<'a> Original<'a> {
    /// `range` is that of the item in `source`.
    pub fn new(format: &'static dyn Format, source: &'a [u8], mut range: Range<usize>, message: Value) -> Original<'a> {
        if !format.is_binary() && !source[range.clone()].ends_with(b"\n") {
            range.end += source[range.end..].iter().take_while(|byte| b" \t\r".contains(byte)).count();
            range.end += usize::from(source.get(range.end) == Some(&b'\n'));
        }
        Original { format, text: source[range].into(), message }
    }

    pub fn into_owned(self) -> Original<'static> {
        Original { text: self.text.into_owned().into(), ..self }
    }

    /// How much of the text goes if the message is dropped. YAML's `...` also parts the documents around it.
    pub fn removable(&self) -> usize {
        let last_line = self.text.trim_ascii_end().rfind_byte(b'\n').map_or(0, |newline| newline + 1);
        if self.format == format::YAML && self.text[last_line..].starts_with(b"...") {
            last_line
        } else {
            self.text.len()
        }
    }

    /// Whether it is a YAML document that starts with `---`.
    fn has_marker(text: &[u8]) -> bool {
        let is_content = |line: &&[u8]| !matches!(line.trim_ascii_start(), [] | [b'#' | b'%', ..]);
        let first = text.lines().map(|line| line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line)).find(is_content);
        first
            .and_then(|line| line.strip_prefix(b"---"))
            .is_some_and(|rest| rest.first().is_none_or(u8::is_ascii_whitespace))
    }

    pub fn has_directives(text: &[u8]) -> bool {
        text.lines()
            .find(|line| !matches!(line.trim_ascii_start(), [] | [b'#', ..]))
            .is_some_and(|line| line.starts_with(b"%"))
    }

    /// Writes kept text as the format's own writer would have written a result.
    pub fn print(&self, text: &[u8], output: &mut Vec<u8>) {
        if self.format == format::YAML && !Original::has_marker(text) {
            output.push(format::yaml::documents::DOCUMENT_START);
        }
        output.extend_from_slice(text);
        if !self.format.is_binary() && !text.is_empty() && !text.ends_with(b"\n") {
            output.extend_from_slice(self.line_end());
        }
    }

    fn line_end(&self) -> &'static [u8] {
        if has_crlf(&self.text) { b"\r\n" } else { b"\n" }
    }
}

/// One per thread. It keeps its memory from one message to the next.
pub struct Editor {
    options: Options,
    reading: Reading,
    chunk: Chunk,
    decoded: Decoded,
}

impl Editor {
    pub fn new(options: Options, reading: &Reading) -> Editor {
        let reading = Reading { keeps_spelling: false, max_message_size: usize::MAX, ..reading.clone() };
        let reading = Reading { on_malformed: Default::default(), ..reading };
        Editor { options, reading, chunk: Chunk::default(), decoded: Decoded::default() }
    }

    fn in_order(&self, result: &Value) -> Value {
        if self.options.style.sort_keys { with_sorted_keys(result.clone()) } else { result.clone() }
    }

    /// For `--to`: the kept text, if the result is an edit of the message and can be patched into it.
    pub fn printed<'a>(&mut self, original: &'a Original, result: &Value) -> Option<Cow<'a, [u8]>> {
        // A key that a program has seen must not get out with its shadowed twin.
        let has_twins =
            matches!(&original.message, Value::Span(_, node, document) if document.hides_repeated_keys(*node));
        let is_kept = !has_twins && (original.format == format::CBOR || is_edit(&original.message, result));
        is_kept.then(|| self.patched(original, &self.in_order(result)).ok())?
    }

    /// For `-i`: the text that `result` has in a file, where `slot` stood or after it. `source` is the message that
    /// it was made from, if that is known.
    pub fn stored<'a>(
        &mut self,
        slot: &Original,
        placement: Placement,
        source: Option<&'a Original>,
        result: &Value,
    ) -> Result<Cow<'a, [u8]>> {
        let format = slot.format;
        if !self.options.is_forced {
            ensure_no_read(&source.unwrap_or(slot).message, result)?;
        }
        if placement == Placement::After {
            Encoding { format, ..Encoding::default() }.refuse_second(result)?;
        }
        let is_afresh = self.options.is_afresh || (self.options.is_compact && format == format::JSON);
        let is_kept = |source: &&Original| {
            let can_move = || is_edit(&source.message, result) && !Original::has_directives(&source.text);
            !is_afresh && (placement == Placement::Own || format == format::CBOR || can_move())
        };
        let result = self.in_order(result);
        let text = match source.filter(is_kept) {
            Some(source) if placement == Placement::Own => return self.patched(source, &result),
            Some(source) => self.patched(source, &result)?,
            None => self.afresh(slot, &result)?.into(),
        };
        Ok(if format.is_binary() { text } else { joined(slot, placement, &text).into() })
    }

    /// In the format of `like`, and with its line ends.
    fn afresh(&self, like: &Original, result: &Value) -> Result<Vec<u8>> {
        let is_expanded = !self.options.is_compact && like.text.trim_ascii().contains(&b'\n');
        let style = Style { pretty: self.options.style.pretty || is_expanded, color: false, ..self.options.style };
        let text = encoded(like.format, style, result)?;
        Ok(if !like.format.is_binary() && has_crlf(&like.text) { text.replace("\n", "\r\n") } else { text })
    }

    fn patched<'a>(&mut self, original: &'a Original, result: &Value) -> Result<Cow<'a, [u8]>> {
        if is_same(&original.message, result) {
            return Ok(Cow::Borrowed(&original.text));
        }
        let mut checked = self.checked(original, result, true);
        if checked.is_err() && original.format == format::YAML {
            checked = self.checked(original, result, false);
        }
        // If the format cannot hold the result at all, its writer can say where.
        checked.map(Cow::Owned).or_else(|error| encoded(original.format, Style::default(), result).and(Err(error)))
    }

    fn checked(&mut self, original: &Original, result: &Value, has_blocks: bool) -> Result<Vec<u8>> {
        let format = original.format;
        let (text, wanted) = self.patch(original, result, has_blocks)?;
        let found = self.read(format, &text).ok_or_else(slip)?;
        // What the format makes of a value, such as text of a number in XML, is no slip.
        let mapped = || encoded(format, Style::default(), &wanted).ok().and_then(|text| self.read(format, &text));
        let is_right = agree(&found, &wanted) || { mapped }().is_some_and(|mapped| agree(&found, &mapped));
        if is_right { Ok(text) } else { Err(slip()) }
    }

    /// The new text, and the value that it is to have.
    fn patch(&mut self, original: &Original, result: &Value, has_blocks: bool) -> Result<(Vec<u8>, Value)> {
        let (format, message) = (original.format, &original.message);
        let as_span = |editor: &mut Editor| match message {
            Value::Span(..) => Some(message.clone()),
            _ => editor.read(format, &original.text),
        };
        if format == format::CBOR {
            return match as_span(self) {
                Some(Value::Span(_, root, document)) => {
                    Ok((cbor::patch(&original.text, &document, root, result)?, result.clone()))
                }
                _ => Ok((self.afresh(original, result)?, result.clone())),
            };
        }
        let source = simdutf8::basic::from_utf8(&original.text).map_err(|_| slip())?;
        let anchors = self.options.anchors;
        let text = match format.name() {
            "yaml" => return by_lines(source, |source| yaml::patch(source, message, result, anchors, has_blocks)),
            "toml" => return by_lines(source, |source| Ok((toml::patch(source, message, result)?, result.clone()))),
            "xml" => xml::patch(source, message, result)?.into(),
            "json" if let Some(Value::Span(_, root, document)) = as_span(self) => {
                json::patch(source, &document, root, result)?.into()
            }
            _ => joined(original, Placement::Own, &self.afresh(original, result)?),
        };
        Ok((text, result.clone()))
    }

    /// The one message that `text` holds.
    fn read(&mut self, format: &'static dyn Format, text: &[u8]) -> Option<Value> {
        let (chunk, decoded) = (&mut self.chunk, &mut self.decoded);
        decoded.release(chunk);
        chunk.buffer.clear();
        chunk.buffer.extend_from_slice(text);
        chunk.length = text.len();
        decode(format, &self.reading, chunk, &mut Recovery::default(), decoded);
        match &decoded.items[..] {
            [item] if let Content::Message(node) = item.content => Some(decoded.document.value(node)),
            _ => None,
        }
    }
}

/// Lets `patch` count on a line break at the end of the text, and on no mark at its start.
fn by_lines(source: &str, patch: impl FnOnce(&str) -> Result<(String, Value)>) -> Result<(Vec<u8>, Value)> {
    let (mark, source) = source.split_at(source.len() - source.trim_start_matches('\u{FEFF}').len());
    let is_open = !source.is_empty() && !source.ends_with('\n');
    let line_end = if has_crlf(source.as_bytes()) { "\r\n" } else { "\n" };
    let (mut text, value) = if is_open { patch(&[source, line_end].concat()) } else { patch(source) }?;
    let last = std::iter::successors(Some(value.clone()), |value| value.children()?.last()).last();
    // The last line break of a block scalar is part of its value.
    let needs_line_end = last.and_then(|last| Some(last.as_str()?.ends_with('\n'))) == Some(true)
        && text.lines().next_back() != source.lines().next_back();
    if is_open && !needs_line_end && text.ends_with(line_end) {
        text.truncate(text.len() - line_end.len());
    }
    text.insert_str(0, mark);
    Ok((text.into(), value))
}

fn encoded(format: &'static dyn Format, style: Style, value: &Value) -> Result<Vec<u8>> {
    if format == format::TEXT {
        let line = value.as_bytes().filter(|line| !line.contains(&b'\n'));
        return Ok(
            [&line.ok_or_else(|| Error::new("under -R, a result must be one line of text"))?[..], b"\n"].concat()
        );
    }
    Encoding { format, style, ..Encoding::default() }.write_alone(value)
}

/// `text` as it must be to stand where `slot` stood, or after it.
fn joined(slot: &Original, placement: Placement, text: &[u8]) -> Vec<u8> {
    let (is_after, is_open) = (placement == Placement::After, !slot.text.ends_with(b"\n"));
    let mut joined = Vec::from(if is_after && is_open { slot.line_end() } else { b"" });
    if slot.format == format::YAML && (is_after || Original::has_marker(&slot.text)) && !Original::has_marker(text) {
        joined.extend([b"---", slot.line_end()].concat());
    }
    joined.extend(text.strip_suffix(b"\n").map_or(text, |line| line.strip_suffix(b"\r").unwrap_or(line)));
    // What followed the message on its line still follows.
    let trail = &slot.text[slot.text.trim_ascii_end().len()..];
    joined.extend(if is_open { trail } else { slot.line_end() });
    let end = &slot.text[slot.removable()..];
    joined.extend(if is_after || joined.ends_with(end) { b"" } else { end });
    joined
}

/// `-i .version` was most likely meant to read, or to assign, and not to leave a file with nothing but a version.
fn ensure_no_read(message: &Value, result: &Value) -> Result<()> {
    let part = message.is_container().then(|| path_of_part(message, result)).flatten();
    let (what, example) = match part {
        Some(part) if matches!(result, Value::Span(..)) => {
            ("only a part of its message", format!("{} = ...", path::display(&part)))
        }
        Some(part) => ("only a part of its message", format!("{} |= (...)", path::display(&part))),
        None if message.is_container() && !result.is_container() => (result.kind().name(), ".path = ...".into()),
        None => return Ok(()),
    };
    Err(Error::new(format!(
        "the result is {}{what}, and would replace all of it: to change a value, assign it, as in `{example}`; \
         to store this result, add --force",
        if what.contains(' ') || result.is_null() { "" } else { "a " }
    )))
}
