//! The quick way to read a chunk that has no faults: by the gaps of earlier messages, and only what the program reads.

use super::read::indentation_of_last;
use crate::format::chunk::ChunkKind;
use crate::format::interface::{Decoding, OnMalformed};
use crate::format::item::{Content, Item};
use crate::format::recovery::Phase;
use crate::value::{Demand, Skimmed};

/// Fills the items and returns the number of line breaks, or `None` if the chunk must be read in full. The first of
/// an input always is, as hints look into it.
pub fn read(Decoding { reading, chunk, recovery, document, skimmer, items, .. }: &mut Decoding) -> Option<usize> {
    if chunk.starts_input || recovery.phase != Phase::Reading || chunk.length > reading.max_message_size {
        return None;
    }
    // `pass` writes blank lines too, which are no messages, and an unrolled input has marks of its own.
    if reading.on_malformed == OnMalformed::Pass || reading.unrolling.is_some() {
        return None;
    }
    let with_bulk = match &chunk.kind {
        // The first and the last may hold more than the bulk.
        ChunkKind::Fragment(fragment) if fragment.is_first || fragment.is_last => return None,
        ChunkKind::Fragment(fragment) => {
            let inside = |inner, key: &String| Demand::of_member(key.as_bytes(), inner);
            Some(
                reading.demand.clone().and(fragment.bulk.keys.iter().rfold(Demand::of_each(Demand::default()), inside)),
            )
        }
        _ => None,
    };
    let lines = skimmer.skim(document, with_bulk.as_ref().unwrap_or(&reading.demand))?;
    // Under `skip`, each line stands by itself.
    if reading.on_malformed != OnMalformed::Fail && lines.has_multi_line_message {
        return None;
    }
    items.extend(skimmer.messages.iter().map(|&Skimmed { node, line }| Item {
        range: document.range_of(node),
        line: line as usize,
        content: Content::Message(node),
    }));
    if with_bulk.is_some() {
        items.truncate(1);
        (items.first_mut()?.range, items.first_mut()?.line) = (chunk.source_range(), 0);
    } else {
        recovery.indentation = indentation_of_last(items, document.text(), chunk).or(recovery.indentation);
        recovery.is_log |= lines.has_one_line_message;
    }
    Some(lines.breaks)
}
