//! A closing bracket directly under its key. The specification and the parser forbid it, but people write it
//! and their other tools take it.

use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::format::item::Malformed;

/// Gives `read` the text with one more space on each line that starts with a closing bracket.
pub fn with_closers_indented(text: &str, read: impl FnOnce(&str) -> Result<(), Malformed>) -> Result<(), Malformed> {
    let lines = Vec::from_iter(text.split_inclusive('\n'));
    let mut moves = Vec::from_iter(lines.iter().map(|line| line.trim_start_matches(' ').starts_with([']', '}'])));
    // Only in a block scalar would the space be content, and only the parser can tell where those are.
    for (event, span) in Parser::new_from_str(&indented(&lines, &moves).0).map_while(Result::ok) {
        if matches!(event, Event::Scalar(_, ScalarStyle::Literal | ScalarStyle::Folded, ..)) {
            moves.iter_mut().take(span.end.line()).skip(span.start.line() - 1).for_each(|line| *line = false);
        }
    }
    let (indented, spaces) = indented(&lines, &moves);
    let original = |position: usize| position - spaces.partition_point(|&space| space < position);
    read(&indented).map_err(|malformed| Malformed { position: malformed.position.map(original), ..malformed })
}

/// With the positions of the new spaces.
fn indented(lines: &[&str], moves: &[bool]) -> (String, Vec<usize>) {
    let (mut text, mut spaces) = (String::new(), Vec::new());
    for (line, &is_moved) in lines.iter().zip(moves) {
        if is_moved {
            spaces.push(text.len());
            text.push(' ');
        }
        text += line;
    }
    (text, spaces)
}
