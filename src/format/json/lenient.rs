//! The values in a chunk as jq reads them: with its leniencies, and with no guess at how far a fault reaches.
//! It also reads what [`super::unroll`] has written.
//!
//! Nearly all chunks are strict JSON and are indexed where they stand. Any other is first written out as such.

use std::ops::Range;

use bstr::ByteSlice;

use super::diagnose;
use super::events::END_OF_RECORD;
use super::unroll::{END_OF_CAUSE, FAULT, IGNORED_FAULT};
use crate::format::chunk::{Chunk, ChunkKind};
use crate::format::interface::Decoding;
use crate::format::item::{BYTE_ORDER_MARK, Content, Item, Malformed, Warning, count_lines};
use crate::value::index::{Indexed, is_space};
use crate::value::lenient::{self, Refusal};
use crate::value::{Builder, Document, Stops};

/// Fills the items and returns the number of line breaks.
pub fn read(mut decoding: Decoding) -> usize {
    read_strict(&mut decoding).unwrap_or_else(|| {
        decoding.items.clear();
        decoding.chunk.buffer = decoding.document.unload();
        read_rewriting(decoding)
    })
}

/// The part of a value that came from the input: a fragment has brackets around it that did not.
#[inline(always)]
fn within(source: &Range<usize>, value: Range<usize>) -> Range<usize> {
    value.start.max(source.start)..value.end.min(source.end)
}

fn read_strict(Decoding { chunk, document, items, .. }: &mut Decoding) -> Option<usize> {
    simdutf8::basic::from_utf8(document.text()).ok()?;
    let (mut position, mut line, mut stops, source) = (0, 0, Stops::default(), chunk.source_range());
    while let Some(&byte) = document.text().get(position) {
        if is_space(byte) {
            (position, line) = (position + 1, line + usize::from(byte == b'\n'));
            continue;
        }
        let Indexed { node, end, newlines } = document.index(position, &mut stops).ok()?;
        items.push(Item { range: within(&source, position..end), line, content: Content::Message(node) });
        (position, line) = (end, line + newlines);
    }
    Some(line)
}

#[cold]
fn read_rewriting(Decoding { reading, chunk, recovery, document, items, warnings, .. }: Decoding) -> usize {
    let (text, source) = (&chunk.buffer[..chunk.length], chunk.source_range());
    let (mut builder, mut value_starts, mut end, mut line) = (Builder::default(), Vec::new(), 0, 0);
    while let Some(start) = text[end..].find_not_byteset(b" \t\r\n").map(|space| end + space) {
        line += count_lines(&text[end..start]);
        if text[start..].starts_with(BYTE_ORDER_MARK) {
            end = start + BYTE_ORDER_MARK.len();
            continue;
        }
        let value_start = builder.position();
        let (range, content) = if reading.unrolling.is_some() && matches!(text[start], FAULT | IGNORED_FAULT) {
            end = text[start..].find_byte(END_OF_RECORD).map_or(text.len(), |length| start + length);
            let (cause, record) = text[start + 1..end].split_once_str(&[END_OF_CAUSE]).unwrap_or_default();
            let (cause, range) = (cause.to_str_lossy().into_owned(), end - record.len()..end);
            if text[start] == FAULT {
                (range, Malformed::whole(cause).into())
            } else {
                warnings.push(Warning::new("--seq passes over what it cannot parse", Some(cause), line));
                (range, Content::Unparsed)
            }
        } else {
            match lenient::read(text, start, &mut builder) {
                Ok(value_end) => {
                    end = value_end;
                    match (!reading.is_lenient).then(|| Document::parse(&text[start..end]).err()).flatten() {
                        Some(fault) => (start..end, Malformed::whole(fault.flaw.to_string()).into()),
                        None => (within(&source, start..end), Content::Message(0)),
                    }
                }
                Err(refusal) => {
                    // A program that catches the error of `input` goes on at the next line, as in jq.
                    let line_end =
                        text[refusal.position..].find_byte(b'\n').map(|length| refusal.position + length + 1);
                    let line_end = line_end.filter(|_| !matches!(chunk.kind, ChunkKind::Fragment(_)));
                    if line_end.is_none() {
                        recovery.abandon();
                    }
                    end = line_end.unwrap_or(text.len());
                    (within(&source, start..end), explain(&refusal, chunk, start..end, items.is_empty()).into())
                }
            }
        };
        match content {
            Content::Message(_) => value_starts.push(value_start),
            _ => builder.truncate(value_start),
        }
        items.push(Item { range, line, content });
        line += count_lines(&text[start..end]);
    }
    let messages = items.iter_mut().filter(|item| matches!(item.content, Content::Message(_)));
    for (item, node) in messages.zip(builder.finish(document, &value_starts)) {
        item.content = node.map_or_else(|fault| Malformed::whole(fault.flaw.to_string()).into(), Content::Message);
    }
    line + count_lines(&text[end..])
}

/// The index has plainer words for a fault than jq, unless it stumbles earlier, over something that jq allows.
fn explain(refusal: &Refusal, chunk: &Chunk, Range { start, end }: Range<usize>, is_first: bool) -> Malformed {
    let (text, source) = (&chunk.buffer[..chunk.length], chunk.source_range());
    let fault = Document::parse(&text[start..end]).err().filter(|fault| start + fault.position + 1 >= refusal.position);
    let is_whole = !matches!(chunk.kind, ChunkKind::Fragment(_));
    let guess = fault
        .filter(|_| is_first && is_whole && chunk.starts_input)
        .and_then(|fault| diagnose::guess(text, fault.flaw));
    let (cause, position) = match fault {
        Some(fault) => (fault.flaw.to_string(), start + fault.position),
        None => (refusal.cause.into(), refusal.position),
    };
    Malformed {
        hint: guess.map(|guess| guess.hint),
        is_open: end == text.len(),
        ..Malformed::new(cause, position.clamp(source.start, source.end))
    }
}
