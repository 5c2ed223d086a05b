//! Columns that line up, for a person to read.

use std::borrow::Cow;

use bstr::ByteSlice;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::record::NUMBER;

const GAP: usize = 2;
/// A column is not cut narrower than this. Those that then do not fit are left out.
const NARROWEST: usize = 6;
/// Where nothing is cut, a longer cell sticks out of its column, rather than widen every row.
const WIDEST: usize = 120;

/// Whether a terminal would obey it rather than show it.
pub fn is_dangerous(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// One line, with control characters and changes of direction spelt as in JSON.
pub fn shown(text: &str) -> String {
    let mut spelt = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\r' | '\t' => spelt.extend(character.escape_default()),
            _ if is_dangerous(character) => spelt += &format!("\\u{:04x}", u32::from(character)),
            _ => spelt.push(character),
        }
    }
    spelt
}

/// A cell's text, and whether it is a number.
fn read(cell: &[u8]) -> (Cow<'_, str>, bool) {
    let number = cell.strip_prefix(&[NUMBER]);
    (number.unwrap_or(cell).to_str_lossy(), number.is_some())
}

#[derive(Clone, Copy, Default)]
struct Column {
    width: usize,
    has_number: bool,
    has_text: bool,
}

#[derive(Default)]
pub struct Alignment {
    columns: Vec<Column>,
    /// Whether cells are cut to the width of their columns, and whether some columns are left out.
    cuts: bool,
    hides: bool,
}

impl Alignment {
    pub fn measure(&mut self, position: usize, cell: &[u8], is_title: bool) {
        self.columns.resize(self.columns.len().max(position + 1), Column::default());
        let ((text, is_number), column) = (read(cell), &mut self.columns[position]);
        column.width = column.width.max(text.width());
        column.has_number |= is_number;
        column.has_text |= !is_number && !is_title && !text.is_empty();
    }

    /// Narrows the widest columns until a row fits the terminal, if there is one.
    pub fn fit(&mut self, terminal: Option<usize>) {
        let total = |columns: &[Column], most: usize| {
            columns.iter().map(|column| column.width.min(most) + GAP).sum::<usize>().saturating_sub(GAP)
        };
        let mut most = WIDEST;
        if let Some(mut room) = terminal {
            (self.cuts, self.hides) = (true, total(&self.columns, NARROWEST) > room);
            if self.hides {
                room = room.saturating_sub(GAP + 1);
                let fitting =
                    (1..self.columns.len()).take_while(|&count| total(&self.columns[..count], NARROWEST) <= room);
                self.columns.truncate(fitting.last().unwrap_or(1));
            }
            most = (1..=room).rfind(|&most| total(&self.columns, most) <= room).unwrap_or(1);
        }
        self.columns.iter_mut().for_each(|column| column.width = column.width.min(most));
    }

    pub fn write<'a>(&self, cells: impl Iterator<Item = &'a [u8]>, output: &mut Vec<u8>) {
        // Spaces are written only once text follows them, so that no line ends with any.
        let mut owed = 0;
        for (cell, column) in cells.chain(std::iter::repeat(&[][..])).zip(&self.columns) {
            let (mut text, _) = read(cell);
            if self.cuts && text.width() > column.width {
                let mut used = 1;
                let fits = |character: &char| {
                    used += character.width().unwrap_or(0);
                    used <= column.width
                };
                text = String::from_iter(text.chars().take_while(fits).chain(['…'])).into();
            }
            let padding = column.width.saturating_sub(text.width());
            let before = if column.has_number && !column.has_text { padding } else { 0 };
            owed += before;
            if !text.is_empty() {
                output.resize(output.len() + std::mem::take(&mut owed), b' ');
                output.extend_from_slice(text.as_bytes());
            }
            owed += padding - before + GAP;
        }
        if self.hides {
            output.resize(output.len() + owed, b' ');
            output.extend_from_slice("…".as_bytes());
        }
        output.push(b'\n');
    }

    /// The line under the header.
    pub fn write_rule(&self, output: &mut Vec<u8>) {
        let dashes = Vec::from_iter(self.columns.iter().map(|column| vec![b'-'; column.width]));
        self.write(dashes.iter().map(Vec::as_slice), output);
    }
}
