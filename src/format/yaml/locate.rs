//! Finding the line of a value, for findings in definition files.

use saphyr_parser::{Event, Parser};

use crate::value::Value;

/// The line of the key or element at `path` in a YAML or JSON document, or of its nearest ancestor.
pub fn locate(text: &str, path: &[Value]) -> usize {
    /// The number of nodes read in an open collection, and whether it is a mapping.
    struct Level(usize, bool);
    let (mut levels, mut matched, mut line) = (Vec::<Level>::new(), 0, 1);
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        let depth = levels.len();
        if let Some(Level(count, is_mapping)) = levels.last_mut().filter(|_| super::starts_node(&event)) {
            let is_entry = !*is_mapping || count.is_multiple_of(2);
            if is_entry && depth <= matched {
                break;
            }
            let key = match &event {
                _ if !*is_mapping => Some((*count).into()),
                Event::Scalar(text, ..) => Some(Value::from(&**text)),
                _ => None,
            };
            if is_entry && depth == matched + 1 && key.is_some() && key.as_ref() == path.get(matched) {
                (matched, line) = (depth, span.start.line());
            }
            *count += 1;
        }
        match event {
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                levels.push(Level(0, matches!(event, Event::MappingStart(..))))
            }
            Event::SequenceEnd | Event::MappingEnd => drop(levels.pop()),
            _ => {}
        }
    }
    line
}
