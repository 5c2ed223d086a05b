//! The quick way to read a chunk that has no faults: only what the program reads is indexed.

use crate::format::chunk::ChunkKind;
use crate::format::interface::{Decoding, OnMalformed};
use crate::format::item::{Content, Item};
use crate::format::recovery::Phase;
use crate::value::Demand;

/// Fills the items and returns the number of line breaks, or `None` if the chunk must be read in full. The first of
/// an input always is, as hints look into it.
pub fn read(Decoding { reading, chunk, recovery, document, items, .. }: &mut Decoding) -> Option<usize> {
    if chunk.starts_input || recovery.phase != Phase::Reading || chunk.length > reading.max_message_size {
        return None;
    }
    // `pass` writes blank lines too, which the masks do not see, and an unrolled input has marks of its own.
    if reading.on_malformed == OnMalformed::Pass || reading.unrolling.is_some() {
        return None;
    }
    let mut found = Vec::new();
    if let ChunkKind::Fragment(fragment) = &chunk.kind {
        // The first and the last may hold more than the bulk.
        let bulk = fragment
            .bulk
            .keys
            .iter()
            .rfold(Demand::of_each(Demand::default()), |inner, key| Demand::of_member(key.as_bytes(), inner));
        let demand = Some(reading.demand.clone().and(bulk)).filter(|_| !fragment.is_first && !fragment.is_last)?;
        let lines = document.skim(&demand, &mut found)?;
        items.push(Item { range: chunk.source_range(), line: 0, content: Content::Message(found.first()?.0) });
        return Some(lines);
    }
    let lines = document.skim(&reading.demand, &mut found)?;
    let item =
        |&(node, line): &(u32, usize)| Item { range: document.range_of(node), line, content: Content::Message(node) };
    items.extend(found.iter().map(item));
    if found.last().is_some_and(|&(_, line)| line > 0 || !chunk.starts_mid_line) {
        recovery.indentation = Some(0);
    }
    recovery.is_log |= !found.is_empty();
    Some(lines)
}
