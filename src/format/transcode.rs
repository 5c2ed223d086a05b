//! How the formats other than JSON are decoded: written out as JSON, one message after another, and then indexed.

use super::interface::{Decoding, OnMalformed};
use super::item::{Content, Item, Malformed, Step, Warning, count_lines};
use crate::value::{Builder, Document};

/// `read` writes the message that its text starts with. Returns the number of lines, or of items.
pub(super) fn transcode(
    Decoding { format, reading, chunk, recovery, document, items, warnings, .. }: Decoding,
    mut read: impl FnMut(&[u8], &mut Builder, &mut Vec<Warning>) -> Step,
) -> usize {
    let (text, mut builder) = (&chunk.buffer[..chunk.length], Builder::new(document.unload()));
    let (mut start, mut line, mut value_starts) = (0, 0, Vec::new());
    // Empty text is read too, since an empty TOML file is still a table.
    while start < text.len() || text.is_empty() {
        let (rest, value_start, known_warnings) = (&text[start..], builder.position(), warnings.len());
        let Step { length, lead, mut outcome } = read(rest, &mut builder, warnings);
        if text.is_empty() && builder.position() == value_start {
            break;
        }
        let range = start..length.map_or(text.len(), |length| start + length);
        if let Some(transcoder) = reading.transcoder {
            builder.truncate(value_start);
            warnings.clear();
            outcome = transcoder(format, &text[range.clone()], &mut builder).map_err(Malformed::whole);
        }
        if builder.position() > Document::MAX_LENGTH {
            outcome = Err(Malformed::whole("the message is larger than the limit of 4 GB as JSON".into()));
        }
        warnings.iter_mut().skip(known_warnings).for_each(|warning| warning.line += line);
        match outcome {
            Ok(()) if builder.position() == value_start => {}
            Ok(()) => {
                value_starts.push(value_start);
                let line = line + count_lines(&rest[..lead]);
                items.push(Item { range: range.clone(), line, content: Content::Message(0) });
            }
            Err(malformed) => {
                builder.truncate(value_start);
                // A fault that takes the rest of the input with it is never skipped quietly.
                let content = match reading.on_malformed == OnMalformed::Skip && length.is_some() {
                    true => Content::Unparsed,
                    false => Malformed { is_open: length.is_none(), ..malformed.after(start) }.into(),
                };
                items.push(Item { range: range.clone(), line, content });
            }
        }
        if length.is_none() {
            recovery.abandon();
        }
        line += if format.is_binary() { 1 } else { count_lines(&text[range.clone()]) };
        start = range.end;
        if text.is_empty() {
            break;
        }
    }
    let messages = items.iter_mut().filter(|item| matches!(item.content, Content::Message(_)));
    for (item, node) in messages.zip(builder.finish(document, &value_starts)) {
        item.content = node.map_or_else(|fault| Malformed::whole(fault.flaw.to_string()).into(), Content::Message);
    }
    line
}
