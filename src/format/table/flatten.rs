//! One result as rows of cells.

use bstr::ByteSlice;

use super::Look;
use super::aligned::shown;
use super::record::{self, END, LIST_END, NO_NAMES, NUMBER, RESULT, STEP, UNGUARDED};
use crate::format::writer::Writer;
use crate::value::print::{self, Style};
use crate::value::{Error, Kind, Result, Value};

/// Whether a spreadsheet would run a cell with this text.
#[inline]
pub fn is_formula(text: &[u8]) -> bool {
    matches!(text.first(), Some(b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r'))
}

/// Whether the reader of CSV has marked this text as a cell's, which nothing has touched since.
fn is_untouched(text: &Value) -> bool {
    text.spelling().is_some_and(|spelling| spelling.plain.is_some())
}

pub fn colliding(title: &[u8]) -> String {
    format!("two paths would both be the column {}: rename one of their keys", Value::from(&*title.to_str_lossy()))
}

/// Writes text as a cell of CSV.
#[inline]
fn write_text(text: &[u8], separator: u8, is_guarded: bool, output: &mut Vec<u8>) {
    let is_special = |&byte: &u8| (byte == separator) | (byte == b'"') | (byte == b'\n') | (byte == b'\r');
    let is_quoted = text.iter().fold(false, |any, byte| any | is_special(byte));
    output.extend(is_quoted.then_some(b'"'));
    output.extend((is_guarded && is_formula(text)).then_some(b'\''));
    if !is_quoted {
        return output.extend_from_slice(text);
    }
    for part in text.split_inclusive(|&byte| byte == b'"') {
        output.extend_from_slice(part);
        output.extend(part.last().filter(|&&last| last == b'"'));
    }
    output.push(b'"');
}

/// The cell of a header.
pub fn title_cell(title: &[u8], separator: u8, is_guarded: bool) -> Vec<u8> {
    let mut cell = Vec::new();
    write_text(title, separator, is_guarded, &mut cell);
    // A reader would take any of these in a header for the separator, and a space for padding.
    let is_misread = title.starts_with(b" ") || title.find_byteset(b",;\t|").is_some();
    if is_misread && !cell.starts_with(b"\"") { [b"\"", &cell[..], b"\""].concat() } else { cell }
}

/// Writes any value as a cell of CSV.
#[inline]
pub fn write_cell(value: &Value, separator: u8, writer: &mut Writer) -> Result<()> {
    if let Some(text) = value.as_bytes() {
        let is_guarded = writer.options.guards_formulas && is_formula(&text) && !is_untouched(value);
        write_text(&text, separator, is_guarded, writer.output);
    } else if writer.has_decimal_comma && value.kind() == Kind::Number {
        write_text(&json_of(value, writer)?.replace(".", ","), separator, false, writer.output);
    } else if value.is_container() || (!value.is_null() && !b",;\t|".contains(&separator)) {
        write_text(&json_of(value, writer)?, separator, false, writer.output);
    } else if !value.is_null() {
        print::write(value, Style::default(), writer.output)?;
    }
    Ok(())
}

fn json_of(value: &Value, writer: &Writer) -> Result<Vec<u8>> {
    let mut json = Vec::new();
    print::write(value, Style { sort_keys: writer.style.sort_keys, ..Style::default() }, &mut json).and(Ok(json))
}

/// Writes a result for the joiner.
pub fn write(result: &Value, look: Look, writer: &mut Writer) -> Result<()> {
    writer.output.push(RESULT);
    let is_object = |value: Value| value.kind() == Kind::Object;
    match result.elements() {
        Some(mut rows) if result.elements().is_some_and(|mut rows| rows.all(is_object)) => {
            rows.try_for_each(|row| write_object(&row, look, writer))
        }
        None if result.kind() == Kind::Object => write_object(result, look, writer),
        elements => {
            writer.output.extend(NO_NAMES.iter().chain(&[LIST_END]));
            let lone = elements.is_none().then(|| result.clone());
            elements.into_iter().flatten().chain(lone).try_for_each(|value| write_entry(&value, look, writer))?;
            writer.output.push(LIST_END);
            Ok(())
        }
    }
}

#[inline]
fn write_entry(value: &Value, look: Look, writer: &mut Writer) -> Result<()> {
    match look {
        Look::Separated(separator) => write_cell(value, separator, writer)?,
        Look::Aligned if value.is_null() => {}
        Look::Aligned if let Some(text) = value.as_str() => writer.push(&shown(&text)),
        Look::Aligned => {
            writer.output.extend((value.kind() == Kind::Number).then_some(NUMBER));
            writer.push(&shown(&json_of(value, writer)?.to_str_lossy()));
        }
    }
    writer.output.push(END);
    Ok(())
}

fn write_object(object: &Value, look: Look, writer: &mut Writer) -> Result<()> {
    let start = writer.output.len();
    let mut row = Row { look, names: Vec::with_capacity(512), path: Vec::with_capacity(64), has_dotted_key: false };
    row.members(object, 0, writer)?;
    if row.has_dotted_key {
        let mut titles = foldhash::HashSet::default();
        if let Some(title) = record::entries(&row.names).map(record::title_of).find_map(|title| titles.replace(title)) {
            return Err(Error::new(colliding(&title)));
        }
    }
    // The names are known only now, and go before the cells.
    let (end, length) = (writer.output.len(), row.names.len() + 1);
    writer.output.resize(end + length + 1, LIST_END);
    writer.output.copy_within(start..end, start + length);
    writer.output[start..start + length - 1].copy_from_slice(&row.names);
    writer.output[start + length - 1] = LIST_END;
    Ok(())
}

struct Row {
    look: Look,
    names: Vec<u8>,
    /// The start of the next name: the keys that lead to the current object, each followed by [`STEP`].
    path: Vec<u8>,
    /// Two paths can have one title only if a key holds a dot.
    has_dotted_key: bool,
}

impl Row {
    fn members(&mut self, object: &Value, depth: usize, writer: &mut Writer) -> Result<()> {
        print::check_size(depth, writer.room.saturating_sub(self.names.len()), writer.output)?;
        let start = self.path.len();
        for (key, value) in writer.entries(object) {
            let name = key.as_bytes().unwrap_or_default();
            self.has_dotted_key |= name.contains(&b'.');
            self.path.extend((depth == 0 && is_formula(&name) && is_untouched(&key)).then_some(UNGUARDED));
            self.path.extend_from_slice(&name);
            let is_nested =
                value.kind() == Kind::Object && value.children().is_some_and(|mut all| all.next().is_some());
            let is_named = |column: &String| column.as_bytes() == record::title_of(&self.path);
            if !is_nested || writer.options.columns.iter().any(is_named) {
                self.names.extend_from_slice(&self.path);
                self.names.push(END);
                write_entry(&value, self.look, writer)?;
            }
            if is_nested {
                self.path.push(STEP);
                self.members(&value, depth + 1, writer)?;
            }
            self.path.truncate(start);
        }
        Ok(())
    }
}
