//! One message and one result: which patcher to use, the check of its work, and the text between messages.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::compare::with_sorted_keys;
use super::draft::has_crlf;
use super::original::{Original, Placement, joined};
use super::provenance::is_edit;
use super::reads::ensure_no_read;
use super::sameness::{agree, is_same};
use super::{Options, cbor, csv, json, slip, toml, xml, yaml};
use crate::format::csv::Layout;
use crate::format::{self, Chunk, Content, Decoded, Encoding, Format, Reading, Recovery, decode};
use crate::value::print::Style;
use crate::value::{Error, Result, Value};

/// One per thread. It keeps its memory from one message to the next.
pub struct Editor {
    options: Options,
    reading: Reading,
    chunk: Chunk,
    decoded: Decoded,
    /// The layout of the last row of CSV, as JSON and parsed, so that it is not parsed for every row.
    layout: (String, Layout),
}

impl Editor {
    pub fn new(options: Options, reading: &Reading) -> Editor {
        let reading = Reading { keeps_spelling: false, max_message_size: usize::MAX, ..reading.clone() };
        let reading = Reading { on_malformed: Default::default(), ..reading };
        Editor { options, reading, chunk: Chunk::default(), decoded: Decoded::default(), layout: Default::default() }
    }

    /// Whether results are laid out afresh in a format that has comments between its messages, which must go too.
    pub fn scrubs(&self, format: &'static dyn Format) -> bool {
        self.options.is_afresh && [format::JSONC, format::YAML, format::XML].contains(&format)
    }

    fn encoding(&self, format: &'static dyn Format) -> Encoding {
        Encoding { format, options: self.reading.options, ..Encoding::default() }
    }

    /// The record of a row, patched if it has a `source`.
    fn row(&mut self, replaced: &Original, source: Option<&Original>, result: &Value) -> Result<Vec<u8>> {
        let (text, encoding) = (replaced.layout.as_deref().ok_or_else(slip)?, self.encoding(replaced.format));
        if self.layout.0 != text {
            self.layout = (text.into(), Layout::from_json(text).ok_or_else(slip)?);
        }
        match source {
            Some(source) => csv::patch(&source.text, &self.layout.1, encoding, &source.message, result),
            None => csv::afresh(&self.layout.1, encoding, result),
        }
    }

    fn sorted_if_asked(&self, result: &Value) -> Value {
        if self.options.style.sort_keys { with_sorted_keys(result.clone()) } else { result.clone() }
    }

    /// For `--to`: the kept text, if the result is an edit of the message and can be patched into it.
    pub fn printed<'a>(&mut self, original: &'a Original, result: &Value) -> Option<Cow<'a, [u8]>> {
        // A key that a program has seen must not get out with its shadowed twin.
        let has_twins =
            matches!(&original.message, Value::Span(_, node, document) if document.hides_repeated_keys(*node));
        let is_kept = !has_twins && (original.format == format::CBOR || is_edit(&original.message, result));
        if csv::is_csv(original.format) {
            // Under another header, the spaces that pad a cell would be a part of it.
            let row = is_kept.then(|| self.row(original, Some(original), &self.sorted_if_asked(result)).ok())?;
            return row.filter(|_| !self.layout.1.is_padded).map(Cow::Owned);
        }
        is_kept.then(|| self.patched(original, &self.sorted_if_asked(result)).ok())?
    }

    /// For `-i`: the text that `result` has in a file, where `replaced` stood or after it. `source` is the message that
    /// it was made from, if that is known.
    pub fn stored<'a>(
        &mut self,
        replaced: &Original,
        placement: Placement,
        source: Option<&'a Original>,
        result: &Value,
    ) -> Result<Cow<'a, [u8]>> {
        let format = replaced.format;
        if !self.options.is_forced {
            ensure_no_read(&source.unwrap_or(replaced).message, result)?;
        }
        if placement == Placement::After {
            self.encoding(format).refuse_second(result)?;
        }
        let is_afresh = self.options.is_afresh || (self.options.is_compact && format == format::JSON);
        let is_kept = |source: &&Original| {
            let can_move = || is_edit(&source.message, result) && !Original::has_directives(&source.text);
            !is_afresh && (placement == Placement::Own || format == format::CBOR || can_move())
        };
        let result = self.sorted_if_asked(result);
        let text = match source.filter(is_kept) {
            Some(row) if csv::is_csv(format) && placement == Placement::Own && is_same(&row.message, &result) => {
                return Ok([&[csv::UNCHANGED], csv::without_line_end(&row.text)].concat().into());
            }
            source if csv::is_csv(format) => return self.row(replaced, source, &result).map(Cow::Owned),
            Some(source) if placement == Placement::Own => return self.patched(source, &result),
            Some(source) => self.patched(source, &result)?,
            None => self.afresh(replaced, &result)?.into(),
        };
        Ok(if format.is_binary() { text } else { joined(replaced, placement, &text).into() })
    }

    /// In the format of `like`, and with its line ends.
    fn afresh(&self, like: &Original, result: &Value) -> Result<Vec<u8>> {
        let is_expanded = !self.options.is_compact && like.text.trim_ascii().contains(&b'\n');
        let style = Style { pretty: self.options.style.pretty || is_expanded, color: false, ..self.options.style };
        let mut text = encoded(Encoding { style, ..self.encoding(like.format) }, result)?;
        if like.format == format::XML {
            text = [like.declaration(), like.with_references(text.to_str_lossy().into()).into()].concat();
        }
        Ok(if !like.format.is_binary() && has_crlf(&like.text) { text.replace("\n", "\r\n") } else { text })
    }

    fn patched<'a>(&mut self, original: &'a Original, result: &Value) -> Result<Cow<'a, [u8]>> {
        if is_same(&original.message, result) {
            return Ok(Cow::Borrowed(&original.text));
        }
        if let Some(text) = self.by_excerpt(original, result) {
            return Ok(text.into());
        }
        let mut checked = self.checked(original, result, true);
        if checked.is_err() && original.format == format::YAML {
            checked = self.checked(original, result, false);
        }
        // If the format cannot hold the result at all, its writer can say where.
        checked.map(Cow::Owned).or_else(|error| encoded(self.encoding(original.format), result).and(Err(error)))
    }

    /// `None` if the document must be patched whole.
    fn by_excerpt(&mut self, original: &Original, result: &Value) -> Option<Vec<u8>> {
        let source = (original.format == format::YAML).then(|| simdutf8::basic::from_utf8(&original.text).ok())??;
        let excerpt = yaml::Excerpt::new(source, &original.message, result)?;
        let found = self.read(format::YAML, excerpt.text.as_bytes())?;
        // The aliases of an anchor may be among what is set aside.
        if !agree(&found, &excerpt.old) || yaml::has_anchors(&excerpt.text) {
            return None;
        }
        let part = Original { text: excerpt.text.as_bytes().into(), message: excerpt.old.clone(), ..original.clone() };
        let patched = self.checked(&part, &excerpt.new, true).ok()?;
        excerpt.restore(patched.to_str().ok()?).map(String::into_bytes)
    }

    /// Patches the text and reads it back. `has_blocks` says whether YAML may get new block scalars.
    fn checked(&mut self, original: &Original, result: &Value, has_blocks: bool) -> Result<Vec<u8>> {
        let format = original.format;
        let (text, wanted) = self.patch(original, result, has_blocks)?;
        let found = self.read(format, &text).ok_or_else(slip)?;
        // What the format makes of a value, such as text of a number in XML, is no slip.
        let encoding = self.encoding(format);
        let mut mapped = || encoded(encoding, &wanted).ok().and_then(|text| self.read(format, &text));
        let is_right = agree(&found, &wanted) || mapped().is_some_and(|mapped| agree(&found, &mapped));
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
            "xml" if self.reading.options.has_xml_names => {
                let text = original.with_references(xml::names::patch(source, message, result)?);
                return Ok((text.into(), xml::names::as_read(result)));
            }
            "xml" => original.with_references(xml::patch(source, message, result)?).into(),
            "json" | "jsonc" if let Some(Value::Span(_, root, document)) = as_span(self) => {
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

fn encoded(encoding: Encoding, value: &Value) -> Result<Vec<u8>> {
    if encoding.format == format::TEXT {
        let line = value.as_bytes().filter(|line| !line.contains(&b'\n'));
        return Ok(
            [&line.ok_or_else(|| Error::new("under -R, a result must be one line of text"))?[..], b"\n"].concat()
        );
    }
    encoding.write_alone(value)
}
