//! From a chunk to its messages, in any format.

use std::rc::Rc;

use super::chunk::{Chunk, ChunkKind};
use super::interface::{Decoding, Format, Reading};
use super::item::{Content, Item, Malformed, Warning, WarningFilter, count_lines};
use super::recovery::Recovery;
use super::{JSON, jsonc};
use crate::value::fault::line_and_column;
use crate::value::{Document, Skimmer, Value};

/// A decoded chunk. It is reused for the next, along with its memory.
#[derive(Default)]
pub struct Decoded {
    pub document: Rc<Document>,
    skimmer: Skimmer,
    pub items: Vec<Item>,
    pub warnings: Vec<Warning>,
    /// The lines, or for a binary format the items, in the chunk.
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
        let line_start = memchr::memrchr2(b'\n', b'\r', &source[..item.range.start]).map_or(0, |newline| newline + 1);
        let (line, column) = line_and_column(&source[line_start..], position.saturating_sub(line_start));
        (item.line + line - 1, column)
    }

    pub fn messages(&self) -> usize {
        self.items.iter().filter(|item| matches!(item.content, Content::Message(_))).count()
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
pub fn decode(
    format: &'static dyn Format,
    reading: &Reading,
    chunk: &mut Chunk,
    recovery: &mut Recovery,
    decoded: &mut Decoded,
) {
    let mut document = Rc::get_mut(&mut decoded.document).map(std::mem::take).unwrap_or_default();
    let Decoded { skimmer, items, warnings, .. } = decoded;
    items.clear();
    warnings.clear();
    let passed_over = match &chunk.kind {
        _ if recovery.is_abandoned() => Some(Content::Remainder),
        _ if let Some(archive) = archive_at_start(chunk) => {
            recovery.abandon();
            Some(archive.into())
        }
        ChunkKind::Remainder => Some(Content::Remainder),
        ChunkKind::Refused(cause) => Some(Malformed { is_open: true, ..Malformed::whole(cause.clone()) }.into()),
        ChunkKind::Messages | ChunkKind::Fragment(_) => None,
    };
    let had_buffer = !chunk.buffer.is_empty();
    decoded.lines = match passed_over {
        Some(content) => {
            let (range, is_new) = (chunk.source_range(), matches!(content, Content::Malformed(_)));
            items.push(Item { range: range.clone(), line: 0, content });
            if format.is_binary() { usize::from(is_new) } else { count_lines(&chunk.buffer[range]) }
        }
        None => format.decode(Decoding {
            format,
            reading,
            chunk,
            recovery,
            document: &mut document,
            skimmer,
            items,
            warnings,
        }),
    };
    if format == JSON {
        jsonc::recommend(&mut decoded.items);
    }
    decoded.is_in_place = had_buffer && chunk.buffer.is_empty();
    decoded.document = Rc::new(document);
    if chunk.length > reading.max_message_size {
        refuse_large_messages(reading, chunk, decoded);
    }
}

/// An archive may hold stretches of plain text, which must not pass for messages.
fn archive_at_start(chunk: &Chunk) -> Option<Malformed> {
    let hint = match chunk.buffer[..chunk.length] {
        _ if !chunk.starts_input => return None,
        [0x1F, 0x8B, ..] => "this is gzip: give the file a name that ends in .gz, or pipe it through `gzip -d`",
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
            "this is zstd: give the file a name that ends in .zst, or pipe it through `zstd -d`"
        }
        [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => "this is xz: pipe it through `xz -d`",
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', b'&', b'S', b'Y', ..] => "this is bzip2: pipe it through `bzip2 -d`",
        [0x04, 0x22, 0x4D, 0x18, ..] => "this is LZ4: pipe it through `lz4 -d`",
        [b'P', b'K', 3, 4, ..] => "this is a zip file: read a member with `unzip -p FILE MEMBER`",
        ref text if text.get(257..262) == Some(b"ustar") && text[..100].contains(&0) => {
            "this is a tar file: read its members with `tar -xOf FILE`"
        }
        _ => return None,
    };
    Some(Malformed { hint: Some(hint), is_open: true, ..Malformed::whole("the input is an archive".into()) })
}

/// Every message of a small file, or the line and cause of its first fault.
pub fn decode_all(format: &'static dyn Format, bytes: Vec<u8>) -> Result<(Vec<Value>, Vec<Warning>), (usize, String)> {
    decode_all_with(format, &Reading::default(), bytes)
}

pub fn decode_all_with(
    format: &'static dyn Format,
    reading: &Reading,
    bytes: Vec<u8>,
) -> Result<(Vec<Value>, Vec<Warning>), (usize, String)> {
    let (mut chunk, mut decoded) =
        (Chunk { length: bytes.len(), buffer: bytes, starts_input: true, ..Chunk::default() }, Decoded::default());
    decode(format, reading, &mut chunk, &mut Recovery::default(), &mut decoded);
    let message = |item: &Item| match &item.content {
        Content::Message(node) => Some(Ok(decoded.document.value(*node))),
        Content::Malformed(fault) => {
            let (line, _) = decoded.locate(&chunk, item, fault.position.unwrap_or(item.range.start));
            let hint = fault.hint.filter(|_| format != JSON).map(|hint| format!("; {hint}"));
            Some(Err((line + 1, fault.cause.clone() + &hint.unwrap_or_default())))
        }
        Content::Remainder | Content::Unparsed => None,
    };
    let (messages, mut filter) =
        (decoded.items.iter().filter_map(message).collect::<Result<_, _>>()?, WarningFilter::default());
    decoded.warnings.retain(|warning| filter.is_news(warning));
    Ok((messages, decoded.warnings))
}

/// A document that streams, or would if it were larger, counts by element.
fn refuse_large_messages(reading: &Reading, chunk: &Chunk, decoded: &mut Decoded) {
    let bulk = match &chunk.kind {
        ChunkKind::Fragment(fragment) => Some((*fragment.bulk).clone()),
        _ => reading.choose_bulk.as_ref().filter(|_| decoded.is_in_place).and_then(|choose| choose(None)),
    };
    let document = &decoded.document;
    let fits_by_element = |node: u32| {
        let container = bulk.as_ref()?.keys.iter().try_fold(document.value(node), |value, key| value.get(key))?;
        let Value::Span(_, node, _) = container else { return None };
        let fits = |child: u32| document.range_of(child).len() <= reading.max_message_size;
        Some(container.is_container() && document.children(node).all(fits))
    };
    for item in decoded.items.iter_mut().filter(|item| item.range.len() > reading.max_message_size) {
        if let Content::Message(node) = item.content
            && fits_by_element(node) != Some(true)
        {
            item.content = Malformed::whole(reading.too_large()).into();
        }
    }
}
