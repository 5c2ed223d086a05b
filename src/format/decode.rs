//! From a chunk to its messages.

use std::rc::Rc;

use super::frame::{Chunk, Part};
use super::item::{Content, Item, Malformed, Step, Warning, count_lines};
use super::json::{self, Recovery};
use super::{Format, cbor, lines, toml, xml, yaml};
use crate::value::fault::line_and_column;
use crate::value::{Builder, Document, Value};

/// A target's own reader for the text of one message, used in place of ours.
pub type Transcoder = fn(Format, &[u8], &mut Builder) -> Result<(), String>;

#[derive(Clone)]
pub struct Reading {
    pub max_message_size: usize,
    /// The keys that lead to the array whose elements are all that the program sees.
    pub streamed_path: Option<Vec<String>>,
    /// Whether to record how YAML wrote its scalars, for writing YAML again.
    pub keeps_spelling: bool,
    pub keeps_line_ends: bool,
    pub transcoder: Option<Transcoder>,
}

impl Default for Reading {
    fn default() -> Reading {
        Reading {
            max_message_size: 1_000_000_000,
            streamed_path: None,
            keeps_spelling: false,
            keeps_line_ends: false,
            transcoder: None,
        }
    }
}

impl Reading {
    pub fn too_large(&self) -> String {
        format!("the message is larger than --max-message-size {}", self.max_message_size)
    }
}

/// A decoded chunk. It is reused for the next, along with its memory.
#[derive(Default)]
pub struct Decoded {
    pub document: Rc<Document>,
    pub items: Vec<Item>,
    pub warnings: Vec<Warning>,
    /// The lines, or for CBOR the items, in the chunk.
    pub lines: usize,
    /// Whether the chunk's buffer has been moved into the document, as it is for JSON and text.
    is_in_place: bool,
}

impl Decoded {
    /// The text that the ranges of the items refer to.
    pub fn source<'a>(&'a self, chunk: &'a Chunk) -> &'a [u8] {
        if self.is_in_place { self.document.text() } else { &chunk.buffer[..chunk.length] }
    }

    /// The line and column of a position in `item`, with lines counted as in [`Item::line`].
    pub fn locate(&self, chunk: &Chunk, item: &Item, position: usize) -> (usize, usize) {
        let source = self.source(chunk);
        let line_start = memchr::memrchr(b'\n', &source[..item.range.start]).map_or(0, |newline| newline + 1);
        let (line, column) = line_and_column(&source[line_start..], position.saturating_sub(line_start));
        (item.line + line - 1, column)
    }

    /// Gives the chunk its buffer back, unless values still refer to it.
    pub fn release(&mut self, chunk: &mut Chunk) {
        if std::mem::take(&mut self.is_in_place)
            && let Some(document) = Rc::get_mut(&mut self.document)
        {
            chunk.buffer = document.unload();
        }
    }
}

/// Decodes `chunk`. `recovery` says what the chunks before it left unfinished, and is brought up to date.
pub fn decode(format: Format, reading: &Reading, chunk: &mut Chunk, recovery: &mut Recovery, decoded: &mut Decoded) {
    let mut document = Rc::get_mut(&mut decoded.document).map(std::mem::take).unwrap_or_default();
    decoded.items.clear();
    decoded.warnings.clear();
    decoded.is_in_place = false;
    let whole = |content: Content| Item { range: chunk.source_range(), line: 0, content };
    let passed_over = match &chunk.part {
        _ if recovery.is_abandoned() => Some(whole(Content::Remainder)),
        Part::Remainder => Some(whole(Content::Remainder)),
        Part::Refused(cause) => Some(whole(Malformed { is_open: true, ..Malformed::whole(cause.clone()) }.into())),
        Part::Messages | Part::Fragment(_) => None,
    };
    if let Some(item) = passed_over {
        decoded.lines = match format {
            Format::Cbor => usize::from(matches!(item.content, Content::Malformed(_))),
            _ => count_lines(&chunk.buffer[item.range.clone()]),
        };
        decoded.items.push(item);
    } else if matches!(format, Format::Json | Format::Text) {
        document.load(std::mem::take(&mut chunk.buffer), chunk.length);
        decoded.is_in_place = true;
        decoded.lines = match format {
            Format::Json => json::read(&mut document, chunk, recovery, &mut decoded.items),
            _ => lines::read(&mut document, reading.keeps_line_ends, &mut decoded.items),
        };
    } else {
        transcode(format, reading, &chunk.buffer[..chunk.length], recovery, &mut document, decoded);
    }
    decoded.document = Rc::new(document);
    if chunk.length > reading.max_message_size {
        refuse_large_messages(format, reading, decoded);
    }
}

/// Every message of a small file, or the line and cause of its first fault.
pub fn decode_all(format: Format, bytes: Vec<u8>) -> Result<(Vec<Value>, Vec<Warning>), (usize, String)> {
    let (mut chunk, mut decoded) =
        (Chunk { length: bytes.len(), buffer: bytes, ..Chunk::default() }, Decoded::default());
    decode(format, &Reading::default(), &mut chunk, &mut Recovery::default(), &mut decoded);
    let message = |item: &Item| match &item.content {
        Content::Message(node) => Some(Ok(decoded.document.value(*node))),
        Content::Malformed(fault) => {
            let (line, _) = decoded.locate(&chunk, item, fault.position.unwrap_or(item.range.start));
            Some(Err((line + 1, fault.cause.clone())))
        }
        Content::Remainder => None,
    };
    Ok((decoded.items.iter().filter_map(message).collect::<Result<_, _>>()?, decoded.warnings))
}

/// YAML, TOML, CBOR and XML are written out as JSON and then indexed.
fn transcode(
    format: Format,
    reading: &Reading,
    text: &[u8],
    recovery: &mut Recovery,
    document: &mut Document,
    decoded: &mut Decoded,
) {
    let mut builder = Builder::new(document.unload());
    let (mut start, mut line, mut value_starts) = (0, 0, Vec::new());
    // An empty TOML file is still a table.
    while start < text.len() || (format == Format::Toml && decoded.items.is_empty()) {
        let (rest, value_start, known_warnings) = (&text[start..], builder.position(), decoded.warnings.len());
        let Step { length, lead, mut outcome } = match format {
            Format::Yaml => yaml::read(rest, reading.keeps_spelling, &mut builder, &mut decoded.warnings),
            Format::Toml => toml::read(rest, &mut builder),
            Format::Cbor => cbor::read(rest, &mut builder),
            _ => xml::read(rest, &mut builder),
        };
        let range = start..length.map_or(text.len(), |length| start + length);
        if let Some(transcoder) = reading.transcoder {
            builder.truncate(value_start);
            decoded.warnings.clear();
            outcome = transcoder(format, &text[range.clone()], &mut builder).map_err(Malformed::whole);
        }
        if builder.position() > Document::MAX_LENGTH {
            outcome = Err(Malformed::whole("the message is larger than the limit of 4 GB as JSON".into()));
        }
        decoded.warnings.iter_mut().skip(known_warnings).for_each(|warning| warning.line += line);
        match outcome {
            Ok(()) if builder.position() == value_start => {}
            Ok(()) => {
                value_starts.push(value_start);
                decoded.items.push(Item {
                    range: range.clone(),
                    line: line + count_lines(&rest[..lead]),
                    content: Content::Message(0),
                });
            }
            Err(malformed) => {
                builder.truncate(value_start);
                let position = malformed.position.map(|position| start + position);
                decoded.items.push(Item {
                    range: range.clone(),
                    line,
                    content: Malformed { position, is_open: length.is_none(), ..malformed }.into(),
                });
            }
        }
        if length.is_none() {
            recovery.abandon();
        }
        line += if format == Format::Cbor { 1 } else { count_lines(&text[range.clone()]) };
        start = range.end;
    }
    decoded.lines = line;
    let messages = decoded.items.iter_mut().filter(|item| matches!(item.content, Content::Message(_)));
    for (item, node) in messages.zip(builder.finish(document, &value_starts)) {
        item.content = node.map_or_else(|fault| Malformed::whole(fault.flaw.to_string()).into(), Content::Message);
    }
}

fn refuse_large_messages(format: Format, reading: &Reading, decoded: &mut Decoded) {
    let document = &decoded.document;
    let fits_by_element = |node: u32| {
        let path = reading.streamed_path.as_ref().filter(|_| format == Format::Json)?;
        let array = path.iter().try_fold(document.value(node), |value, key| value.get(key))?;
        let Value::Span(_, array_node, _) = array else { return None };
        array.elements()?;
        Some(document.children(array_node).all(|element| document.range_of(element).len() <= reading.max_message_size))
    };
    for item in decoded.items.iter_mut().filter(|item| item.range.len() > reading.max_message_size) {
        if let Content::Message(node) = item.content
            && fits_by_element(node) != Some(true)
        {
            item.content = Malformed::whole(reading.too_large()).into();
        }
    }
}
