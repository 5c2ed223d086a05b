//! A column gives its cells their types, and notices what its author may not have meant.

use super::cell::{boolean, is_code, may_be_grouped, number_tag, with_decimal_point};
use super::layout::Layout;
use super::rows::Cell;
use crate::format::item::Warning;
use crate::value::{FlatRow, Label, Tag};

const MIXED: &str = "without --text, digits are read as a number in some cells and as text where a zero leads";
const DECIMAL_COMMA: &str = "without --decimal-comma, a number with a comma is read as text";

#[derive(Clone, Copy, PartialEq)]
enum Finding {
    Number = 1,
    Code = 2,
    DecimalComma = 4,
}

pub struct Column {
    pub position: usize,
    name: String,
    pub label: Label,
    is_text: bool,
    /// One bit for each [`Finding`] that this chunk has had in it.
    found: u8,
}

/// Where the findings of a row go.
pub struct Notes<'a> {
    pub warnings: &'a mut Vec<Warning>,
    pub line: usize,
}

impl Column {
    pub fn new(layout: &Layout, position: usize) -> Column {
        let key = layout.columns.as_ref().map(|names| names[position].as_str());
        let name = key.map_or_else(|| (position + 1).to_string(), String::from);
        let is_text = !layout.infers_types || layout.text_columns.contains(&name);
        Column { position, name, label: Label::new(key), is_text, found: 0 }
    }

    #[inline(always)]
    pub fn write_null(&self, row: &mut FlatRow) {
        row.json(&self.label, Tag::Null, b"null            ", 4);
    }

    #[inline(always)]
    pub fn write(&mut self, text: &[u8], cell: &Cell, layout: &Layout, row: &mut FlatRow, notes: &mut Notes) {
        let (source, length) = (&text[cell.range.start..], cell.range.end - cell.range.start);
        if !cell.is_plain {
            return row.string(&self.label, &cell.text(text));
        } else if self.is_text {
            return row.plain_string(&self.label, source, length);
        } else if length == 0 {
            return self.write_null(row);
        } else if source[0].is_ascii_digit() | (source[0] == b'-') {
            match number_tag(source, length) {
                Some(tag) if !(layout.has_decimal_comma && may_be_grouped(&source[..length])) => {
                    self.note(Finding::Number, notes);
                    return row.json(&self.label, tag, source, length);
                }
                _ if cell.is_quoted || layout.separator != b',' || source[0] == b'0' => {
                    if let Some(number) = self.look_closer(&source[..length], layout, notes) {
                        return row.json(&self.label, Tag::Number, &number, number.len());
                    }
                }
                _ => {}
            }
        } else if let Some(truth) = boolean(source, length) {
            let (tag, json) = if truth { (Tag::True, b"true            ") } else { (Tag::False, b"false           ") };
            return row.json(&self.label, tag, json, length);
        }
        row.plain_string(&self.label, source, length);
    }

    /// For text that starts as a number does: its JSON, if it is one with a decimal comma and those count.
    #[inline(never)]
    fn look_closer(&mut self, text: &[u8], layout: &Layout, notes: &mut Notes) -> Option<Vec<u8>> {
        match with_decimal_point(text) {
            number @ Some(_) if layout.has_decimal_comma => return number,
            // Between commas, `"1,234"` is more likely a thousand.
            Some(number) if layout.separator != b',' || !may_be_grouped(&number) => {
                self.note(Finding::DecimalComma, notes)
            }
            None if is_code(text) => self.note(Finding::Code, notes),
            _ => {}
        }
        None
    }

    #[inline(always)]
    fn note(&mut self, finding: Finding, notes: &mut Notes) {
        if self.found & finding as u8 == 0 {
            self.note_first(finding, notes);
        }
    }

    #[cold]
    fn note_first(&mut self, finding: Finding, notes: &mut Notes) {
        self.found |= finding as u8;
        let subject = Some(format!("in column {}", self.name));
        notes.warnings.push(match finding {
            Finding::DecimalComma => Warning::new(DECIMAL_COMMA, subject, notes.line),
            _ => Warning { half: Some(finding == Finding::Code), ..Warning::new(MIXED, subject, notes.line) },
        });
    }
}
