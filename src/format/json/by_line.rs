//! JSON among lines of other text, for `--malformed skip` and `pass`. Each line stands by itself.

use std::ops::Range;

use crate::format::interface::{Decoding, OnMalformed};
use crate::format::item::{BYTE_ORDER_MARK, Content, Item, Malformed};
use crate::value::fault::{Fault, check_utf8};
use crate::value::{Document, Stops};

/// Fills the items and returns the number of line breaks.
pub fn read(Decoding { reading, document, items, .. }: Decoding) -> usize {
    let (length, passes) = (document.text().len(), reading.on_malformed == OnMalformed::Pass);
    let breaks = Vec::from_iter(memchr::memchr_iter(b'\n', document.text()));
    // No value goes on past a zero, so none can reach into the next line.
    document.overwrite(&breaks, 0);
    let (mut start, mut stops) = (0, Stops::default());
    for (line, &end) in breaks.iter().chain([&length]).enumerate() {
        let (whole, first) = (start..length.min(end + 1), items.len());
        let is_valid = values(document, start..end, line, &mut stops, items);
        if !is_valid || (passes && items.len() == first && !whole.is_empty()) {
            items.truncate(first);
            items.push(match damaged_record(&document.text()[start..end]).filter(|_| passes) {
                Some(fault) => {
                    let content = Malformed::new(fault.flaw, start + fault.position).into();
                    Item { range: start..start + document.text()[start..end].trim_ascii_end().len(), line, content }
                }
                None => Item { range: whole, line, content: Content::Unparsed },
            });
        }
        start = end + 1;
    }
    document.overwrite(&breaks, b'\n');
    breaks.len()
}

/// Adds the values of one line, and returns whether it holds nothing else.
fn values(document: &mut Document, range: Range<usize>, line: usize, stops: &mut Stops, items: &mut Vec<Item>) -> bool {
    let mut position = range.start;
    loop {
        let rest = &document.text()[position..range.end];
        let rest = rest.strip_prefix(BYTE_ORDER_MARK).unwrap_or(rest);
        let Some(space) = rest.iter().position(|byte| !matches!(byte, b' ' | b'\t' | b'\r')) else {
            return check_utf8(&document.text()[range], 0).is_ok();
        };
        let start = range.end - rest.len() + space;
        let Ok(indexed) = document.index(start, stops) else { return false };
        items.push(Item { range: start..indexed.end, line, content: Content::Message(indexed.node) });
        position = indexed.end;
    }
}

/// What is wrong with a line that starts like a record. The program could not scrub it, so it must not be passed on.
fn damaged_record(line: &[u8]) -> Option<Fault> {
    let marks = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).iter().filter(|byte| !byte.is_ascii_whitespace());
    let is_record = marks.skip_while(|&&byte| byte == b'[').take(2).eq(b"{\"");
    is_record.then(|| Document::parse(line).err()).flatten()
}
