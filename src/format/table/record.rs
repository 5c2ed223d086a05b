//! The form in which rows go from the workers to the joiner. Its marks are bytes that no UTF-8 has.
//!
//! A result is [`RESULT`] and then its rows. A row is its names, its cells, each ended by [`END`], and after
//! each of the two lists a [`LIST_END`]. A row that stands under no header has [`NO_NAMES`] for its names.

/// Tells a result from the text that `-r` writes.
pub const RESULT: u8 = 0xFB;
pub const LIST_END: u8 = 0xFF;
pub const END: u8 = 0xFE;
/// Stands between the keys of a nested path in a name.
pub const STEP: u8 = 0xFD;
pub const NO_NAMES: &[u8] = &[0xFC];
/// Starts a name that is written as it is, even if a spreadsheet would run it.
pub const UNGUARDED: u8 = 0xFA;
/// Starts a cell of an aligned table that is set to the right.
pub const NUMBER: u8 = 0xF9;

/// The names and the cells of each row.
#[inline]
pub fn rows(result: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut lists = ended_by(LIST_END, result);
    std::iter::from_fn(move || lists.next().zip(lists.next()))
}

#[inline]
pub fn entries(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    ended_by(END, list)
}

#[inline]
fn ended_by(mark: u8, text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    memchr::memchr_iter(mark, text).map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

/// The keys of a name, with steps between them.
pub fn path_of(name: &[u8]) -> &[u8] {
    name.strip_prefix(&[UNGUARDED]).unwrap_or(name)
}

/// A name as the header shows it.
pub fn title_of(name: &[u8]) -> Vec<u8> {
    path_of(name).iter().map(|&byte| if byte == STEP { b'.' } else { byte }).collect()
}
