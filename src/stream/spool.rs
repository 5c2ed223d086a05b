//! Holding text back until its message is settled, and naming what could not be written.

use std::io::{self, Seek, Write};

use tempfile::SpooledTempFile;

/// Past this size, what is held back goes to a temporary file. That has no name, so it cannot be left behind.
const SPOOL_MEMORY: usize = 2 << 20;

pub fn spool() -> SpooledTempFile {
    SpooledTempFile::new(SPOOL_MEMORY)
}

/// What could not be written, and why.
pub type Written = Result<(), (&'static str, io::Error)>;

pub const OUTPUT: &str = "the output";
pub const REJECTS: &str = "the rejects";
pub const TEMPORARY: &str = "a temporary file";

pub fn writing<T>(what: &'static str, result: io::Result<T>) -> Written {
    result.map(drop).map_err(|error| (what, error))
}

pub fn copy(from: &mut SpooledTempFile, to: &mut impl Write) -> io::Result<u64> {
    from.rewind()?;
    io::copy(&mut io::BufReader::with_capacity(256 << 10, from), to)
}
