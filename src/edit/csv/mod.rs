//! Patching CSV and TSV. A row is patched on any thread, into the record that the writer of tables would make of
//! it. Which columns the whole has is known only at the end: see [`Table`] for a file, and [`Printed`] for `--to`.

mod file;
mod printed;

use std::borrow::Cow;

use bstr::ByteSlice;

use super::compare::{are_comparable, changes};
use super::sameness::is_same;
use super::slip;
use crate::format::csv::{Cell, Head, Layout, cells};
use crate::format::table::record::{self, END, LIST_END, NO_NAMES, RESULT, UNGUARDED};
use crate::format::table::{Look, write, write_cell};
use crate::format::{self, Encoding, Format, FormatOptions, Writer};
use crate::value::{Kind, Result, Spelling, Value};
pub use file::{Table, UNCHANGED};
pub use printed::{HEAD, KEPT, Printed};

pub fn is_csv(format: &'static dyn Format) -> bool {
    format == format::CSV || format == format::TSV
}

pub fn without_line_end(row: &[u8]) -> &[u8] {
    row.trim_end_with(|character| matches!(character, '\r' | '\n'))
}

/// The cells of the row that `text` starts with, each with all that stands between its separators.
fn split<'a>(text: &'a [u8], layout: &Layout) -> Vec<&'a [u8]> {
    let mut start = 0;
    let written = |cell: Cell| {
        let end = cell.span().end;
        let end = end + text[end..].iter().take_while(|&&byte| byte == b' ' && byte != layout.separator).count();
        &text[std::mem::replace(&mut start, end + 1)..end]
    };
    cells(text, 0, layout).into_iter().map(written).collect()
}

/// The spaces after the separator, where they are no part of a cell, and the cell.
fn unpadded<'a>(cell: &'a [u8], layout: &Layout) -> (&'a [u8], &'a [u8]) {
    cell.split_at(cell.iter().take_while(|&&byte| layout.is_padded && byte == b' ').count())
}

/// The row with its first cell quoted if that starts with spaces, which would pass for padding in another column.
fn movable<'a>(row: &'a [u8], layout: &Layout) -> Cow<'a, [u8]> {
    let first = (layout.is_padded && row.starts_with(b" ")).then(|| split(row, layout)[0]);
    first.map_or(row.into(), |first| [&quoted(first), &row[first.len()..]].concat().into())
}

fn is_quoted(cell: &[u8]) -> bool {
    cell.len() > 1 && cell.starts_with(b"\"") && cell.trim_ascii_end().ends_with(b"\"")
}

fn quoted(cell: &[u8]) -> Vec<u8> {
    if is_quoted(cell) { cell.into() } else { [b"\"", &cell.replace("\"", "\"\"")[..], b"\""].concat() }
}

/// A reader would pass over a row that shows nothing, so then its first cell gets quotes.
fn join(cells: &[impl AsRef<[u8]>], layout: &Layout) -> Vec<u8> {
    let first = cells.first().map_or(&[][..], |first| unpadded(first.as_ref(), layout).1);
    let mut row = first.to_vec();
    for cell in cells.iter().skip(1).map(AsRef::as_ref) {
        row.push(layout.separator);
        row.extend((layout.is_padded && cell.first().is_some_and(|&byte| byte != b' ')).then_some(b' '));
        row.extend_from_slice(cell);
    }
    if row.iter().all(|&byte| byte == layout.separator || byte == b' ' || byte == b'\t') {
        row.splice(..first.len(), quoted(first));
    }
    row
}

fn writer<'a>(layout: &Layout, encoding: Encoding, output: &'a mut Vec<u8>) -> Writer<'a> {
    let mut writer = encoding.writer(output);
    writer.has_decimal_comma = layout.has_decimal_comma;
    writer
}

/// A result that is laid out afresh, as a record.
pub fn afresh(layout: &Layout, encoding: Encoding, result: &Value) -> Result<Vec<u8>> {
    let mut record = Vec::new();
    write(result, Look::Separated(layout.separator), &mut writer(layout, encoding, &mut record)).and(Ok(record))
}

/// The record of `new`, in which each untouched cell is as `row` has it.
pub fn patch(row: &[u8], layout: &Layout, encoding: Encoding, old: &Value, new: &Value) -> Result<Vec<u8>> {
    if !are_comparable(old, new) {
        return afresh(layout, encoding, new);
    }
    let row = movable(row, layout);
    let (written, has_names) = (split(&row, layout), new.kind() == Kind::Object);
    let (mut names, mut cells) = (Vec::with_capacity(2 * row.len() + 64), Vec::with_capacity(row.len() + 16));
    names.push(RESULT);
    names.extend(if has_names { &[] } else { NO_NAMES });
    let mut is_rewritten = false;
    for change in changes(old, new).iter().filter(|change| !change.is_removal()) {
        if has_names && change.new.kind() == Kind::Object && change.new.count() > Some(0) {
            let member = crate::value::Object::from_distinct(vec![(change.key.clone(), change.new.clone())]);
            for (inner_names, inner_cells) in record::rows(&afresh(layout, encoding, &member.into())?[1..]) {
                names.extend(inner_names);
                cells.extend(inner_cells);
            }
            continue;
        }
        if let Some(name) = change.key.as_bytes() {
            let is_formula = format::table::is_formula(&name);
            names.extend((is_formula && change.origin().is_some() && !change.is_renamed).then_some(UNGUARDED));
            names.extend(name.iter().chain(&[END]));
        }
        let own = change.origin().map(|origin| written.get(origin).copied().unwrap_or_default());
        match own.filter(|_| is_same(&change.old, &change.new)) {
            Some(own) => cells.extend_from_slice(own),
            None => {
                let (padding, own_text) = unpadded(own.unwrap_or_default(), layout);
                let is_usual = || written.iter().all(|cell| is_quoted(unpadded(cell, layout).1));
                let cell = new_cell(&change.new, old, own_text, layout, encoding)?;
                let has_quotes = own.map_or_else(is_usual, |_| is_quoted(own_text))
                    || cell.contains(&layout.separator)
                    || !unpadded(&cell, layout).0.is_empty();
                cells.extend_from_slice(padding);
                cells.extend(if has_quotes { quoted(&cell) } else { cell });
                is_rewritten = true;
            }
        }
        cells.push(END);
    }
    // An unpaired quote in one cell of TSV could pair up with a new one in another.
    if is_rewritten && cells.contains(&b'"') {
        let entries = Vec::from_iter(record::entries(&cells));
        if split(&entries.join(&layout.separator), layout) != entries {
            return Err(slip());
        }
    }
    names.push(LIST_END);
    names.extend(cells.iter().chain(&[LIST_END]));
    Ok(names)
}

fn new_cell(new: &Value, message: &Value, old: &[u8], layout: &Layout, encoding: Encoding) -> Result<Vec<u8>> {
    let (mut cell, mut new) = (Vec::new(), new.clone());
    // Text that has only moved here from another cell is no more of a formula than it was.
    if let (Value::Span(tag, _, document), Value::Span(_, _, own), Some(text)) = (&new, message, new.as_str())
        && !tag.is_key()
        && std::rc::Rc::ptr_eq(document, own)
    {
        new = Value::from(&*text).with_spelling(Spelling { plain: Some(String::new()), ..Spelling::default() });
    }
    write_cell(&new, layout.separator, &mut writer(layout, encoding, &mut cell))?;
    match (new.kind(), old.trim_with(|character| character == '"')) {
        (Kind::Bool, b"TRUE" | b"FALSE") => cell.make_ascii_uppercase(),
        (Kind::Bool, b"True" | b"False") => cell[..1].make_ascii_uppercase(),
        _ => {}
    }
    Ok(cell)
}

/// How an input writes its header and ends its lines.
struct FileStyle {
    head: Head,
    header: Vec<u8>,
    line_end: &'static [u8],
}

impl FileStyle {
    /// `start` is the first chunk of the input.
    fn new(format: &'static dyn Format, options: &FormatOptions, start: &[u8]) -> Option<FileStyle> {
        let head = Head::read(start, if format == format::TSV { b'\t' } else { b',' }, options).ok()?;
        let row = &start[head.header.start..];
        let first_row = split(row, &head.layout).join(&head.layout.separator).len();
        let line_end = [&b"\r\n"[..], b"\r"].into_iter().find(|end| row[first_row.min(row.len())..].starts_with(end));
        Some(FileStyle { header: start[head.header.clone()].into(), line_end: line_end.unwrap_or(b"\n"), head })
    }

    fn separator(&self) -> u8 {
        self.head.layout.separator
    }

    fn columns(&self) -> &[String] {
        self.head.layout.columns.as_deref().unwrap_or_default()
    }

    /// A header in which each old column is written as it was. Each title comes with the cell to write if it is new.
    fn header_of(&self, titles: &[(&[u8], &[u8])]) -> Vec<u8> {
        let (layout, written) = (&self.head.layout, split(&self.header, &self.head.layout));
        let old = foldhash::HashMap::from_iter(self.columns().iter().map(String::as_bytes).zip(&written));
        // A name that was made up for an empty or a repeated one depends on the columns before it.
        let is_in_order = titles.iter().zip(self.columns()).all(|((title, _), column)| *title == column.as_bytes());
        let is_own =
            |title: &[u8], cell: &[u8]| is_in_order || [title, &quoted(title)].contains(&unpadded(cell, layout).1);
        let quotes_all = written.iter().all(|cell| is_quoted(unpadded(cell, layout).1));
        let cell = |&(title, new): &(&[u8], &[u8])| match old.get(title).filter(|cell| is_own(title, cell)) {
            Some(cell) => cell.to_vec(),
            None if quotes_all => quoted(new),
            None => new.into(),
        };
        join(&Vec::from_iter(titles.iter().map(cell)), layout)
    }
}
