//! Byte strings in a row, in one allocation: encoded results, packed values, the texts of messages.

use std::ops::Range;

/// What a record is, if it is a result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Truthy,
    /// `false` or `null`, which `-e` must know.
    Falsy,
    /// The start of a result that is too long for one record.
    Unfinished,
}

#[derive(Clone, Default)]
pub struct Records {
    /// What follows the last record is the next one, while it is being written.
    pub bytes: Vec<u8>,
    /// The end of each record, times four, plus its mark.
    pub(super) ends: Vec<u64>,
}

impl Records {
    #[inline]
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// The memory in use.
    #[inline]
    pub fn size(&self) -> usize {
        self.bytes.len() + 8 * self.ends.len()
    }

    /// Makes a record of what has been added to `bytes` since the last.
    #[inline]
    pub fn close(&mut self, mark: Mark) {
        self.ends.push((self.bytes.len() as u64) << 2 | mark as u64);
    }

    #[inline]
    pub fn push(&mut self, record: &[u8], mark: Mark) {
        self.bytes.extend_from_slice(record);
        self.close(mark);
    }

    /// Where the record at `position` starts, or would start.
    #[inline]
    pub fn start_of(&self, position: usize) -> usize {
        position.checked_sub(1).map_or(0, |before| (self.ends[before] >> 2) as usize)
    }

    #[inline]
    pub fn get(&self, position: usize) -> &[u8] {
        self.bytes_of(position..position + 1)
    }

    #[inline]
    pub fn bytes_of(&self, positions: Range<usize>) -> &[u8] {
        &self.bytes[self.start_of(positions.start)..self.start_of(positions.end)]
    }

    #[inline]
    pub fn mark_of(&self, position: usize) -> Mark {
        [Mark::Truthy, Mark::Falsy, Mark::Unfinished, Mark::Unfinished][self.ends[position] as usize & 3]
    }

    /// How many whole results there are among these records.
    pub fn results_in(&self, positions: Range<usize>) -> u64 {
        self.ends[positions].iter().filter(|&&end| end & Mark::Unfinished as u64 == 0).count() as u64
    }

    pub fn extend(&mut self, other: &Records, positions: Range<usize>) {
        let shift = ((self.bytes.len() as u64) << 2).wrapping_sub((other.start_of(positions.start) as u64) << 2);
        self.bytes.extend_from_slice(other.bytes_of(positions.clone()));
        self.ends.extend(other.ends[positions].iter().map(|end| end.wrapping_add(shift)));
    }

    /// Keeps the first `count` records, and no unfinished bytes.
    #[inline]
    pub fn truncate(&mut self, count: usize) {
        self.bytes.truncate(self.start_of(count));
        self.ends.truncate(count);
    }

    pub fn remove_first(&mut self, count: usize) {
        let length = self.start_of(count);
        self.bytes.drain(..length);
        self.ends.drain(..count);
        self.ends.iter_mut().for_each(|end| *end -= (length as u64) << 2);
    }
}

/// Appends a number to a record, for [`take_number`].
#[inline]
pub fn put_number(number: usize, record: &mut Vec<u8>) {
    record.extend_from_slice(&(number as u64).to_le_bytes());
}

#[inline]
pub fn take_number(record: &mut &[u8]) -> usize {
    record.split_off(..8).and_then(<[u8]>::first_chunk).map_or(0, |bytes| u64::from_le_bytes(*bytes) as usize)
}

/// Appends a field to a record, for [`take_field`].
#[inline]
pub fn put_field(field: &[u8], record: &mut Vec<u8>) {
    put_number(field.len(), record);
    record.extend_from_slice(field);
}

#[inline]
pub fn take_field<'a>(record: &mut &'a [u8]) -> &'a [u8] {
    let length = take_number(record);
    record.split_off(..length).unwrap_or_default()
}
