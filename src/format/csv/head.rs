//! The start of a CSV input: the lines to skip, the separator and the header.

use std::ops::Range;

use bstr::ByteSlice;

use super::layout::Layout;
use super::rows::{Cell, Rows, cells, is_blank, next_line};
use crate::format::item::{Malformed, utf8};
use crate::format::options::FormatOptions;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How many rows after a first one with a single filled cell are looked at, to tell a title from a header.
const TITLE_REACH: usize = 20;

pub const NOT_UTF8: &str = "name the file's encoding, as in --encoding windows-1252";

pub struct Head {
    pub layout: Layout,
    /// The header's row, without its line break. It is empty if there is none.
    pub header: Range<usize>,
    /// Where the rows start.
    pub length: usize,
    /// How far the text has been looked at.
    pub(super) reach: usize,
}

/// How much of an input is at hand.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Supply {
    Part,
    /// All that there is for now, and someone is waiting for the rows in it.
    Paused,
    Whole,
}

impl Head {
    /// Reads the start of a whole input. `usual_separator` is that of its format.
    pub fn read(text: &[u8], usual_separator: u8, options: &FormatOptions) -> Result<Head, Malformed> {
        let empty = || Head { layout: Layout::default(), header: 0..0, length: text.len(), reach: text.len() };
        Head::find(text, usual_separator, options, Supply::Whole).unwrap_or_else(|| Ok(empty()))
    }

    /// `None` if the text does not tell yet.
    pub(super) fn find(
        text: &[u8],
        usual_separator: u8,
        options: &FormatOptions,
        supply: Supply,
    ) -> Option<Result<Head, Malformed>> {
        let mut start = (0..options.skipped_lines).try_fold(0, |start, _| next_line(text, start))?;
        let mut named = options.delimiter;
        loop {
            let next = next_line(text, start).or((supply == Supply::Whole).then_some(text.len()))?;
            match text[start..next].trim_end_with(|character| matches!(character, '\r' | '\n')) {
                [b's', b'e', b'p', b'=', separator] | [b'"', b's', b'e', b'p', b'=', separator, b'"']
                    if separator.is_ascii() && *separator != b'"' =>
                {
                    named = named.or(Some(*separator))
                }
                _ if next == start => return None,
                line if line.iter().all(|byte| *byte == b' ' || SEPARATORS.contains(byte) || Some(*byte) == named) => {}
                _ => break,
            }
            start = next;
        }
        let (held, length) = separators_in_row(&text[start..]);
        let mut reach = length.map(|length| start + length).or((supply == Supply::Whole).then_some(text.len()))?;
        let usual = if options.has_decimal_comma && usual_separator == b',' { b';' } else { usual_separator };
        let separator = named.or(held.first().copied().filter(|_| held.len() == 1));
        let separator = separator.or([usual, usual_separator].into_iter().find(|usual| held.contains(usual)));
        let mut layout = Layout { separator: separator.unwrap_or(usual), infers_types: true, ..Layout::default() };
        let mut first_row = |layout: &Layout| {
            let mut cells = Vec::new();
            let row = Rows::new(text, layout).row(start, |cell| cells.push(cell));
            reach = reach.max(row.next);
            (!row.is_open || supply == Supply::Whole).then_some((row, cells))
        };
        layout.is_padded = options.reads_header;
        let (mut row, mut cells) = first_row(&layout)?;
        let follows_space = |cell: &Cell| text[cell.span().start - 1] == b' ' && !cell.range.is_empty();
        if layout.is_padded && (cells.len() < 2 || layout.separator == b' ' || !cells[1..].iter().all(follows_space)) {
            layout.is_padded = false;
            (row, cells) = first_row(&layout)?;
        }
        let refuse = |cause: &str, hint| Some(Err(Malformed { hint: Some(hint), ..Malformed::new(cause, start) }));
        if text[start..].starts_with(b"{\"") || text[start..].starts_with(b"[{\"") {
            return refuse("the first row is JSON", "try --from json");
        } else if text[start..row.end].contains(&0) {
            return refuse("the first row holds NUL bytes", "if this is UTF-16, give --encoding utf-16le or utf-16be");
        } else if separator.is_none() && !held.is_empty() {
            return refuse("the first row holds several kinds of separator", "name the right one with --delimiter");
        }
        let layout = Layout { width: cells.len(), ..layout }.with_types(options);
        if !options.reads_header {
            return Some(Ok(Head { layout, header: start..start, length: start, reach }));
        } else if let Some(quote) = row.bad_quote {
            return Some(Err(quote.into()));
        } else if let Err(fault) = utf8(&text[start..row.end]) {
            return Some(Err(Malformed { hint: Some(NOT_UTF8), ..fault.after(start) }));
        }
        if cells[1..].iter().all(|cell| cell.range.is_empty()) {
            for separator in SEPARATORS.into_iter().filter(|_| separator.is_none()).chain([layout.separator]) {
                let (widths, end) = filled_cells(text, row.next, separator, supply)?;
                // A lone column may well hold another kind of separator, but hardly as often in two rows running.
                let is_title = match separator == layout.separator {
                    true => widths.iter().any(|&filled| filled > 1),
                    false => widths.windows(2).any(|pair| pair[0] > 1 && pair[0] == pair[1]),
                };
                if is_title {
                    let hint = "pass over the lines before the header with --skip-lines N; if there is only one column, give a --delimiter that no cell holds";
                    return refuse("the first row looks like a title, since later rows fill more cells", hint);
                }
                reach = reach.max(end);
            }
        }
        let names = cells.iter().map(|cell| cell.text(text).to_str_lossy().into_owned());
        let layout = Layout { columns: Some(distinct(names.collect())), ..layout };
        Some(Ok(Head { layout, header: start..row.end, length: row.next, reach }))
    }
}

/// The kinds of separator that the first row of `text` holds outside quotes, and its length if it ends.
fn separators_in_row(text: &[u8]) -> (Vec<u8>, Option<usize>) {
    let (mut held, mut is_inside, mut may_open) = (Vec::new(), false, true);
    for (position, &byte) in text.iter().enumerate() {
        match byte {
            b'"' if is_inside || may_open => (is_inside, may_open) = (!is_inside, true),
            _ if is_inside => {}
            b'\n' | b'\r' => return (held, Some(position + 1)),
            b' ' => {}
            _ => {
                may_open = SEPARATORS.contains(&byte);
                held.extend(Some(byte).filter(|byte| may_open && !held.contains(byte)));
            }
        }
    }
    (held, None)
}

/// How many cells each of the rows from `start` on fills, and where the last of them ends.
fn filled_cells(text: &[u8], mut start: usize, separator: u8, supply: Supply) -> Option<(Vec<usize>, usize)> {
    let (mut widths, mut end) = (Vec::new(), start);
    let rows = Rows::new(text, &Layout { separator, width: 1, ..Layout::default() });
    while widths.len() < TITLE_REACH && (start < text.len() || supply != Supply::Whole) {
        let mut filled = 0;
        let row = rows.row(start, |cell| filled += usize::from(!cell.range.is_empty()));
        match supply {
            Supply::Paused if row.is_open && !widths.is_empty() => break,
            Supply::Part | Supply::Paused if row.is_open => return None,
            _ => widths.extend((!is_blank(&text[start..row.end], separator)).then_some(filled)),
        }
        (start, end) = (row.next, row.next);
    }
    Some((widths, end))
}

/// An empty name becomes its column's number, and a repeated one gets a suffix that no other has.
fn distinct(names: Vec<String>) -> Vec<String> {
    let mut taken = foldhash::HashSet::from_iter(names.iter().cloned());
    let mut uses = foldhash::HashMap::<String, usize>::default();
    let mut name = |(position, written): (usize, String)| {
        let is_own = !written.is_empty();
        let name = if is_own { written } else { (position + 1).to_string() };
        let count = uses.entry(name.clone()).or_default();
        if (is_own && *count == 0) || taken.insert(name.clone()) {
            *count = 1;
            return name;
        }
        let mut suffix = *count.max(&mut 1) + 1;
        while !taken.insert(format!("{name}_{suffix}")) {
            suffix += 1;
        }
        *count = if is_own { suffix } else { *count };
        format!("{name}_{suffix}")
    };
    names.into_iter().enumerate().map(&mut name).collect()
}

/// The separator, if `text` starts as a table does: with a header of short names, and a row of as many cells.
pub fn separator_of_table(text: &[u8]) -> Option<u8> {
    let text = &text[..text.len().min(64 << 10)];
    let head = Head::read(text, b',', FormatOptions::USUAL).ok()?;
    let is_name = |name: &String| name.len() < 64 && !name.contains([':', '{', '[', '<', '=']);
    let has_names = head.layout.width > 1 && head.layout.columns.as_ref()?.iter().all(is_name);
    // From a pipe the header may come alone.
    let is_bare_header = head.length == text.len() && !text.contains(&b' ');
    let has_row = cells(text, head.length, &head.layout).len() == head.layout.width;
    (has_names && (has_row || is_bare_header)).then_some(head.layout.separator)
}
