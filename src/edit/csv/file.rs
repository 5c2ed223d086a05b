//! The rows of a file that is being edited. They wait in a temporary file, since the last may add a column to all.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::ops::Range;

use foldhash::HashMap;
use tempfile::SpooledTempFile;

use super::{FileStyle, join, movable, split};
use crate::format::table::record::{self, NO_NAMES, RESULT, title_of};
use crate::format::table::title_cell;
use crate::format::{Format, FormatOptions};

/// Stands before the text of a row that has not changed. It is a byte that no UTF-8 has, and no record starts with.
pub const UNCHANGED: u8 = 0xF8;
const MEMORY: usize = 4 << 20;

pub struct Table {
    style: FileStyle,
    guards_formulas: bool,
    waiting: BufWriter<SpooledTempFile>,
    /// The columns that the file will have, as far as the results so far show.
    titles: Vec<Vec<u8>>,
    /// The names of the last row that was looked at.
    names: Vec<u8>,
    has_unchanged: bool,
}

impl Table {
    /// `start` is the first chunk of the file.
    pub fn new(format: &'static dyn Format, options: &FormatOptions, start: &[u8]) -> Option<Table> {
        let (style, waiting) = (FileStyle::new(format, options, start)?, BufWriter::new(SpooledTempFile::new(MEMORY)));
        let (titles, names, has_unchanged) = Default::default();
        Some(Table { style, guards_formulas: options.guards_formulas, waiting, titles, names, has_unchanged })
    }

    /// `range` is a row without its line end, or the empty range after one. `text` is a record, an unchanged row, or
    /// empty to remove the range.
    pub fn hold(&mut self, range: Range<u64>, text: &[u8]) -> io::Result<()> {
        if text.starts_with(&[UNCHANGED]) && !std::mem::replace(&mut self.has_unchanged, true) {
            self.add(self.style.columns().iter().map(|column| column.clone().into()).collect());
        }
        for (names, _) in record::rows(text.strip_prefix(&[RESULT]).unwrap_or_default()) {
            if names != NO_NAMES && names != self.names {
                self.add(record::entries(names).map(title_of).collect());
                self.names = names.into();
            }
        }
        [range.start, range.end, text.len() as u64]
            .iter()
            .try_for_each(|number| self.waiting.write_all(&number.to_le_bytes()))?;
        self.waiting.write_all(text)
    }

    /// A new column comes last, but one that only the rows so far have lost goes back to its place.
    fn add(&mut self, titles: Vec<Vec<u8>>) {
        let known = foldhash::HashSet::from_iter(self.titles.iter().cloned());
        let old = foldhash::HashSet::from_iter(self.style.columns().iter().map(String::as_bytes));
        for (position, title) in titles.iter().enumerate().filter(|(_, title)| !known.contains(*title)) {
            let after = |before: usize| self.titles.iter().rposition(|title| *title == titles[before]).map(|at| at + 1);
            let place = position.checked_sub(1).and_then(after).unwrap_or(0);
            self.titles.insert(if old.contains(&title[..]) { place } else { self.titles.len() }, title.clone());
        }
    }

    fn header(&self) -> Vec<u8> {
        let cell = |title: &Vec<u8>| title_cell(title, self.style.separator(), self.guards_formulas);
        let cells = Vec::from_iter(self.titles.iter().map(cell));
        self.style
            .header_of(&Vec::from_iter(self.titles.iter().zip(&cells).map(|(title, cell)| (&title[..], &cell[..]))))
    }

    /// Shows `splice` each range of the file that changes, in order, with its new text.
    pub fn replay(mut self, mut splice: impl FnMut(Range<u64>, &[u8]) -> io::Result<()>) -> io::Result<()> {
        let (style, layout) = (&self.style, &self.style.head.layout);
        let columns = Vec::from_iter(style.columns().iter().map(|column| column.as_bytes().to_vec()));
        let is_reshaped = !self.titles.is_empty() && self.titles != columns;
        if is_reshaped && columns.is_empty() {
            return Err(io::Error::other("it has no header, so a row must be an array and not an object"));
        } else if is_reshaped {
            splice(style.head.header.start as u64..style.head.header.end as u64, &self.header())?;
        }
        let by_title = HashMap::from_iter(self.titles.iter().enumerate().map(|(place, title)| (title, place)));
        let places_of = |titles: &[Vec<u8>]| Vec::from_iter(titles.iter().map(|title| by_title.get(title).copied()));
        let arranged = |cells: &mut dyn Iterator<Item = &[u8]>, places: &[Option<usize>]| {
            let mut row = vec![&[][..]; self.titles.len()];
            places.iter().zip(cells).for_each(|(place, cell)| place.iter().for_each(|&place| row[place] = cell));
            join(&row, layout)
        };
        let (old_places, mut last) = (places_of(&columns), (Vec::new(), Vec::new()));
        self.waiting.rewind()?;
        let (mut waiting, mut text) = (BufReader::new(self.waiting.get_mut()), Vec::new());
        while !waiting.fill_buf()?.is_empty() {
            let mut numbers = [[0; 8]; 3];
            waiting.read_exact(numbers.as_flattened_mut())?;
            let [start, end, length] = numbers.map(u64::from_le_bytes);
            text.resize(length as usize, 0);
            waiting.read_exact(&mut text)?;
            let rows = match text.split_first() {
                Some((&UNCHANGED, _)) if !is_reshaped => continue,
                Some((&UNCHANGED, row)) => {
                    vec![arranged(&mut split(&movable(row, layout), layout).into_iter(), &old_places)]
                }
                result => Vec::from_iter(record::rows(result.map_or(&[], |(_, rows)| rows)).map(|(names, cells)| {
                    if names == NO_NAMES {
                        return join(&Vec::from_iter(record::entries(cells)), layout);
                    } else if names != last.0 {
                        last = (names.into(), places_of(&Vec::from_iter(record::entries(names).map(title_of))));
                    }
                    arranged(&mut record::entries(cells), &last.1)
                })),
            };
            let lead = if start == end { style.line_end } else { b"" };
            splice(start..end, &[lead, &rows.join(style.line_end)].concat())?;
        }
        Ok(())
    }
}
