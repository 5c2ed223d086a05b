//! A closing bracket directly under its key. The specification and the parser forbid it, but people write it
//! and their other tools take it.

use crate::format::item::Malformed;

/// Whether a fault at `position` may be no more than that.
pub fn may_be_closer(text: &str, position: usize) -> bool {
    text[position..].starts_with([']', '}']) && text[..position].contains(['[', '{'])
}

/// Gives `read` the text with one more space on each line that starts with a closing bracket.
pub fn with_closers_indented(text: &str, read: impl FnOnce(&str) -> Result<(), Malformed>) -> Result<(), Malformed> {
    let (mut indented, mut spaces) = (String::with_capacity(text.len()), Vec::new());
    // In a block scalar the space would be content. The lines that are indented this far are in one.
    let (mut block, mut header) = (None, None);
    for line in text.split_inclusive('\n') {
        let indent = line.len() - line.trim_start_matches(' ').len();
        if !line.trim_ascii().is_empty() {
            block =
                header.take().map(|header: Header| header.content(indent)).or(block).filter(|&block| indent >= block);
            if block.is_none() {
                header = Header::in_line(line, indent);
                if line[indent..].starts_with([']', '}']) {
                    spaces.push(indented.len());
                    indented.push(' ');
                }
            }
        }
        indented += line;
    }
    let original = |position: usize| position - spaces.partition_point(|&space| space < position);
    read(&indented).map_err(|malformed| Malformed { position: malformed.position.map(original), ..malformed })
}

/// A line that ends with the `|` or `>` of a block scalar.
struct Header {
    /// How far the block must at least be indented.
    least: usize,
    /// Whether a digit says how far it is, so that its first line does not.
    has_digit: bool,
}

impl Header {
    fn in_line(line: &str, indent: usize) -> Option<Header> {
        let is_comment = |word: &&str| word.starts_with('#');
        let is_indicator = |word: &str| {
            word.strip_prefix(['|', '>'])
                .is_some_and(|rest| rest.bytes().all(|byte| matches!(byte, b'+' | b'-' | b'1'..=b'9')))
        };
        let words = Vec::from_iter(line.split_ascii_whitespace());
        let position =
            (0..words.len()).find(|&at| is_indicator(words[at]) && words.get(at + 1).is_none_or(is_comment))?;
        let has_owner = words[..position].iter().any(|word| word.ends_with(':') || matches!(*word, "-" | "?"));
        let has_digit = words[position].contains(|character: char| character.is_ascii_digit());
        (!is_comment(&words[0])).then_some(Header { least: if has_owner { indent + 1 } else { 0 }, has_digit })
    }

    /// The indentation of the block, given that of the next line.
    fn content(self, next: usize) -> usize {
        if self.has_digit { self.least } else { next.max(self.least) }
    }
}
