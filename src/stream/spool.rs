//! Records that have to wait. Past a size they go to a temporary file, which has no name and so cannot be left behind.

use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;

use super::records::{Mark, Records};
use super::system;

/// What is held in memory before a file is started, unless the owner says otherwise.
pub const SPOOL_MEMORY: usize = 2 << 20;
/// How much is written or read at a time.
pub const BLOCK_SIZE: usize = 128 << 10;

pub struct Spool {
    memory: usize,
    file: Option<File>,
    /// Where each block starts in the file, its bytes and its records.
    blocks: Vec<(u64, usize, usize)>,
    file_length: u64,
    /// The records after those in the file.
    last: Records,
}

impl Default for Spool {
    fn default() -> Spool {
        Spool::new(SPOOL_MEMORY)
    }
}

/// Words a failure of a temporary file for the user.
pub fn temporary_file_trouble(error: io::Error) -> String {
    format!("cannot write a temporary file in {}: {error}", std::env::temp_dir().display())
}

impl Spool {
    pub fn new(memory: usize) -> Spool {
        Spool { memory, file: None, blocks: Vec::new(), file_length: 0, last: Records::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty() && self.last.count() == 0
    }

    #[inline]
    pub fn push(&mut self, record: &[u8], mark: Mark) -> io::Result<()> {
        self.push_with(mark, |bytes| bytes.extend_from_slice(record))
    }

    #[inline]
    pub fn push_with(&mut self, mark: Mark, write: impl FnOnce(&mut Vec<u8>)) -> io::Result<()> {
        write(&mut self.last.bytes);
        self.last.close(mark);
        if self.last.size() > self.memory { self.spill() } else { Ok(()) }
    }

    pub fn extend(&mut self, records: &Records, positions: Range<usize>) -> io::Result<()> {
        if self.last.size() + records.bytes_of(positions.clone()).len() + 8 * positions.len() <= self.memory {
            self.last.extend(records, positions);
            return Ok(());
        }
        self.spill()?;
        self.write(records, positions)
    }

    /// Moves what is in memory to the file.
    fn spill(&mut self) -> io::Result<()> {
        let mut last = std::mem::take(&mut self.last);
        self.write(&last, 0..last.count())?;
        self.memory = self.memory.min(BLOCK_SIZE);
        if last.bytes.capacity() <= 4 * BLOCK_SIZE {
            last.truncate(0);
            self.last = last;
        }
        Ok(())
    }

    /// Lets go of all memory, for a spool that is complete.
    pub fn seal(&mut self) -> io::Result<()> {
        self.spill().map(|()| self.last = Records::default())
    }

    fn write(&mut self, records: &Records, Range { mut start, end }: Range<usize>) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(tempfile::tempfile()?),
        };
        while start < end {
            let first = records.start_of(start);
            let fitting = records.ends[start..end].partition_point(|&end| (end >> 2) as usize - first < 2 * BLOCK_SIZE);
            let block = start..start + fitting.clamp(1, BLOCK_SIZE / 4);
            let ends = records.ends[block.clone()].iter().map(|end| (end - ((first as u64) << 2)).to_le_bytes());
            let (bytes, ends) = (records.bytes_of(block.clone()), Vec::from_iter(ends));
            file.write_all(bytes)?;
            file.write_all(ends.as_flattened())?;
            self.blocks.push((self.file_length, bytes.len(), block.len()));
            self.file_length += (bytes.len() + 8 * block.len()) as u64;
            start = block.end;
        }
        Ok(())
    }

    /// The block of this number, read into `buffer` if it is in the file. `None` past the last.
    fn block<'a>(&'a self, number: usize, buffer: &'a mut Records) -> io::Result<Option<&'a Records>> {
        let Some((&(start, length, count), file)) = self.blocks.get(number).zip(self.file.as_ref()) else {
            return Ok((number == self.blocks.len()).then_some(&self.last));
        };
        buffer.bytes.resize(length + 8 * count, 0);
        if system::read_at(file, &mut buffer.bytes, start)? < buffer.bytes.len() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        buffer.ends.clear();
        buffer.ends.extend(buffer.bytes[length..].as_chunks().0.iter().map(|end| u64::from_le_bytes(*end)));
        Ok(Some(buffer))
    }

    /// Shows all records to `visit`, some at a time, until it returns false.
    pub fn for_each_block(&self, mut visit: impl FnMut(&Records) -> io::Result<bool>) -> io::Result<()> {
        let (mut buffer, mut number) = (Records::default(), 0);
        while let Some(block) = self.block(number, &mut buffer)?
            && visit(block)?
        {
            number += 1;
        }
        Ok(())
    }
}

/// A place in a spool, for reading it a record at a time.
pub struct Cursor {
    block: usize,
    buffer: Records,
    position: usize,
}

impl Cursor {
    pub fn new(spool: &Spool) -> io::Result<Cursor> {
        let mut buffer = Records::default();
        spool.block(0, &mut buffer)?;
        Ok(Cursor { block: 0, buffer, position: 0 })
    }

    /// `None` at the end.
    #[inline]
    pub fn record<'a>(&'a self, spool: &'a Spool) -> Option<&'a [u8]> {
        let records = if self.block < spool.blocks.len() { &self.buffer } else { &spool.last };
        (self.position < records.count()).then(|| records.get(self.position))
    }

    #[inline]
    pub fn advance(&mut self, spool: &Spool) -> io::Result<()> {
        self.position += 1;
        if self.block < spool.blocks.len() && self.position == self.buffer.count() {
            (self.block, self.position) = (self.block + 1, 0);
            spool.block(self.block, &mut self.buffer)?;
        }
        Ok(())
    }
}
