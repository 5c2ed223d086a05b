//! The rows of all results under one header.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};

use bstr::ByteSlice;
use tempfile::SpooledTempFile;

use super::Look;
use super::aligned::{Alignment, shown};
use super::flatten::{colliding, title_cell};
use super::record::{self, END, NO_NAMES, RESULT, UNGUARDED};
use crate::format::interface::{JoinError, Joined, Joiner};
use crate::format::options::FormatOptions;

/// Results that wait for the last one go to a temporary file past this size.
const MEMORY: usize = 4 << 20;
const BLOCK: usize = 128 << 10;

pub fn joiner(look: Look, options: &'static FormatOptions) -> Box<dyn Joiner> {
    let mut columns = Columns { is_fixed: !options.columns.is_empty(), ..Columns::default() };
    options.columns.iter().for_each(|title| columns.add(title.as_bytes()));
    let (alignment, has_header, waiting, released) = Default::default();
    Box::new(TableJoiner { look, options, columns, alignment, has_header, waiting, released })
}

struct TableJoiner {
    look: Look,
    options: &'static FormatOptions,
    columns: Columns,
    alignment: Alignment,
    has_header: bool,
    /// The results that wait for the last one, each after its length.
    waiting: Option<BufWriter<SpooledTempFile>>,
    /// That file while it is read back, and a buffer for one result.
    released: Option<(BufReader<SpooledTempFile>, Vec<u8>)>,
}

#[derive(Default)]
struct Columns {
    /// Each title, with the name that a row first had for it.
    list: Vec<(Vec<u8>, Option<Vec<u8>>)>,
    by_title: foldhash::HashMap<Vec<u8>, usize>,
    /// Whether they were named beforehand.
    is_fixed: bool,
    /// The names of the last row, the column of each, and whether those are the first columns in their order.
    names: Option<Vec<u8>>,
    places: Vec<Option<usize>>,
    is_in_order: bool,
}

impl Columns {
    fn add(&mut self, title: &[u8]) {
        if !self.by_title.contains_key(title) {
            self.by_title.insert(title.to_vec(), self.list.len());
            self.list.push((title.to_vec(), None));
        }
    }

    /// Finds the places for a row with these names, which are most often those of the row before.
    #[inline]
    fn arrange(&mut self, names: &[u8]) -> Result<(), JoinError> {
        if self.names.as_deref() == Some(names) {
            return Ok(());
        }
        self.places.clear();
        for name in record::entries(names) {
            let title = record::title_of(name);
            if !self.is_fixed {
                self.add(&title);
            }
            let place = self.by_title.get(&title).copied();
            let first = place.map(|place| self.list[place].1.get_or_insert_with(|| name.to_vec()));
            if first.is_some_and(|first| record::path_of(first) != record::path_of(name)) {
                self.names = None;
                return Err(JoinError::Misfit(colliding(&title)));
            }
            self.places.push(place);
        }
        self.is_in_order = self.places.iter().enumerate().all(|(position, place)| *place == Some(position));
        self.names = Some(names.to_vec());
        Ok(())
    }

    /// The cells of a row that has just been arranged, one for each column.
    fn sorted<'a>(&self, cells: &'a [u8]) -> Vec<&'a [u8]> {
        let mut sorted = vec![&[][..]; self.list.len()];
        for (place, cell) in self.places.iter().zip(record::entries(cells)) {
            place.iter().for_each(|&place| sorted[place] = cell);
        }
        sorted
    }
}

impl TableJoiner {
    fn titles(&self) -> Vec<Vec<u8>> {
        let write = |(title, name): &(Vec<u8>, Option<Vec<u8>>)| match self.look {
            Look::Aligned => shown(&title.to_str_lossy()).into(),
            Look::Separated(separator) => {
                let is_guarded = name.as_ref().is_none_or(|name| name.first() != Some(&UNGUARDED));
                title_cell(title, separator, is_guarded && self.options.guards_formulas)
            }
        };
        self.columns.list.iter().map(write).collect()
    }

    fn write_header(&mut self, output: &mut Vec<u8>) {
        if !std::mem::replace(&mut self.has_header, true) && self.options.writes_header && !self.columns.list.is_empty()
        {
            self.write_cells(self.titles().iter().map(Vec::as_slice), output);
            if self.look == Look::Aligned {
                self.alignment.write_rule(output);
            }
        }
    }

    fn write_cells<'a>(&self, cells: impl Iterator<Item = &'a [u8]>, output: &mut Vec<u8>) {
        let Look::Separated(separator) = self.look else { return self.alignment.write(cells, output) };
        let start = output.len();
        for cell in cells {
            output.extend_from_slice(cell);
            output.push(separator);
        }
        end_row(start, separator, output);
    }

    fn write(&mut self, encoded: &[u8], output: &mut Vec<u8>) -> Result<(), JoinError> {
        let Some(result) = encoded.strip_prefix(&[RESULT]) else {
            output.extend_from_slice(encoded);
            return Ok(());
        };
        for (names, cells) in record::rows(result) {
            if names != NO_NAMES {
                self.columns.arrange(names)?;
            }
            if !self.has_header && (names != NO_NAMES || self.columns.is_fixed) {
                self.write_header(output);
            }
            match self.look {
                _ if names == NO_NAMES => self.write_cells(record::entries(cells), output),
                Look::Separated(separator) if self.columns.is_in_order => {
                    let start = output.len();
                    output.extend(cells.iter().map(|&byte| if byte == END { separator } else { byte }));
                    output.resize(output.len() + self.columns.list.len() - self.columns.places.len(), separator);
                    end_row(start, separator, output);
                }
                _ => self.write_cells(self.columns.sorted(cells).into_iter(), output),
            }
        }
        Ok(())
    }

    /// Takes in the columns of a result, and returns whether any row of it has names.
    fn survey(&mut self, encoded: &[u8]) -> Result<bool, JoinError> {
        let mut has_names = false;
        for (names, cells) in record::rows(encoded.strip_prefix(&[RESULT]).unwrap_or_default()) {
            if names != NO_NAMES {
                self.columns.arrange(names)?;
                has_names = true;
            }
            for (position, cell) in record::entries(cells).enumerate().take_while(|_| self.look == Look::Aligned) {
                let place = if names == NO_NAMES { Some(position) } else { self.columns.places[position] };
                place.into_iter().for_each(|place| self.alignment.measure(place, cell, false));
            }
        }
        Ok(has_names)
    }

    fn start_release(&mut self, waiting: BufWriter<SpooledTempFile>) -> io::Result<()> {
        let mut file = waiting.into_inner()?;
        file.rewind()?;
        self.released = Some((BufReader::with_capacity(BLOCK, file), Vec::new()));
        for (position, title) in self.titles().iter().enumerate().filter(|_| self.options.writes_header) {
            self.alignment.measure(position, title, true);
        }
        self.alignment.fit(self.options.width);
        Ok(())
    }
}

/// Ends the row from `start` on, each cell of which is followed by a separator.
#[inline]
fn end_row(start: usize, separator: u8, output: &mut Vec<u8>) {
    output.truncate(start.max(output.len().saturating_sub(1)));
    // A reader would pass over a row that shows nothing, so its first cell gets quotes.
    if output[start..].iter().all(|&byte| byte == separator || byte == b' ' || byte == b'\t') {
        let first_end = start + output[start..].iter().take_while(|&&byte| byte != separator).count();
        output.insert(first_end, b'"');
        output.insert(start, b'"');
    }
    output.push(b'\n');
}

impl Joiner for TableJoiner {
    fn join(&mut self, encoded: &[u8], output: &mut Vec<u8>) -> Result<Joined, JoinError> {
        let may_add_columns = self.survey(encoded)? && !self.columns.is_fixed;
        if !may_add_columns && self.waiting.is_none() && self.look != Look::Aligned {
            return self.write(encoded, output).and(Ok(Joined::Written));
        }
        let waiting = self.waiting.get_or_insert_with(|| BufWriter::with_capacity(BLOCK, SpooledTempFile::new(MEMORY)));
        waiting.write_all(&encoded.len().to_le_bytes())?;
        waiting.write_all(encoded)?;
        Ok(Joined::Waiting)
    }

    fn release(&mut self, output: &mut Vec<u8>) -> Result<bool, JoinError> {
        if let Some(waiting) = self.waiting.take() {
            self.start_release(waiting)?;
        }
        if let Some((mut file, mut encoded)) = self.released.take()
            && !file.fill_buf()?.is_empty()
        {
            let mut length = [0; size_of::<usize>()];
            file.read_exact(&mut length)?;
            encoded.resize(usize::from_le_bytes(length), 0);
            file.read_exact(&mut encoded)?;
            self.write(&encoded, output)?;
            self.released = Some((file, encoded));
            return Ok(true);
        }
        if self.columns.is_fixed && self.look != Look::Aligned {
            self.write_header(output);
        }
        match self.columns.list.iter().find(|(_, name)| name.is_none()) {
            Some((title, _)) if self.columns.is_fixed && self.columns.names.is_some() => {
                Err(JoinError::Unmet(format!("--columns names {}, which no result has", title.to_str_lossy())))
            }
            _ => Ok(false),
        }
    }
}
