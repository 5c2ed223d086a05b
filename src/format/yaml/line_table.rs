//! The line table of YAML, and so of JSON too.

use saphyr_parser::{Event, Parser};

use crate::format::LineTable;

struct Collection {
    number: usize,
    is_mapping: bool,
    /// The nodes that have been read in it, keys included, and the number of its last entry.
    count: usize,
    last: usize,
}

/// Only the documents that are collections count.
pub fn line_table(text: &str) -> LineTable {
    let (mut line_table, mut open, mut documents, mut document_line) = (LineTable::default(), Vec::new(), 0, 1);
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        if let Some(Collection { number, is_mapping, count, last }) = open.last_mut()
            && super::starts_node(&event)
        {
            match &event {
                _ if !*is_mapping => *last = line_table.add(*number, *count, span.start.line()),
                _ if *count % 2 == 1 => {}
                Event::Scalar(key, ..) => *last = line_table.add(*number, key, span.start.line()),
                // No path leads through a key that is an alias.
                _ => *last = usize::MAX,
            }
            *count += 1;
        }
        match event {
            Event::DocumentStart(_) if documents > 0 => document_line = span.start.line(),
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                let number = open.last().map(|around| around.last).unwrap_or_else(|| {
                    documents += 1;
                    line_table.add(LineTable::TOP, documents - 1, document_line)
                });
                open.push(Collection {
                    number,
                    is_mapping: matches!(event, Event::MappingStart(..)),
                    count: 0,
                    last: 0,
                });
            }
            Event::SequenceEnd | Event::MappingEnd => drop(open.pop()),
            _ => {}
        }
    }
    line_table
}
