//! A chunk on its way to a worker, with where it comes from.

use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;
use same_file::Handle;

use crate::format::{Chunk, Recovery};
use crate::stream::notice::Source;
use crate::stream::system;
use crate::value::PADDING;

pub const CUT_SHORT: &str = "the file was cut short while it was being read";

#[derive(Default)]
pub struct Job {
    pub chunk: Chunk,
    pub source: Arc<Source>,
    /// Where the chunk's source text starts in its input.
    pub offset: u64,
    /// The bytes that had been read from all inputs.
    pub progress: u64,
    /// Why the input could not be read beyond this chunk.
    pub trouble: Option<String>,
    /// The file and position of the chunk, if reading it is left to the worker.
    pub(super) unread: Option<(Arc<Handle>, u64)>,
    /// How things stand before this chunk and after it, once the one before it and this one are decoded.
    pub before: Arc<OnceLock<Standing>>,
    pub after: Arc<OnceLock<Standing>>,
}

#[derive(Clone, Copy, Default)]
pub struct Standing {
    pub recovery: Recovery,
    /// In this input.
    pub lines: usize,
    /// In all inputs, if the parsers are counting them.
    pub messages: usize,
    /// Whether its messages so far have been records on a line each.
    pub is_log: bool,
}

impl Job {
    pub(super) fn of_trouble(trouble: String) -> Job {
        let chunk = Chunk { starts_input: true, ..Chunk::default() };
        Job { chunk, trouble: Some(trouble), ..Job::default() }
    }

    /// Reads the chunk, if that is yet to do.
    pub fn load(&mut self) {
        let (Some((file, position)), chunk) = (self.unread.take(), &mut self.chunk) else { return };
        if chunk.buffer.capacity() < chunk.length + PADDING {
            // Growing the old buffer would copy it. Some more than is needed will do for the next chunks too.
            chunk.buffer = Vec::with_capacity(chunk.length + chunk.length / 8 + PADDING);
        }
        chunk.buffer.resize(chunk.buffer.len().max(chunk.length + PADDING), 0);
        let (length, cause) = match system::read_at(file.as_file(), &mut chunk.buffer[..chunk.length], position) {
            Ok(length) if length == chunk.length => return,
            Ok(length) => (length, CUT_SHORT.into()),
            Err(error) => (0, error.to_string()),
        };
        // Only whole lines are sure to be whole messages, and only in a format that has them on one.
        let lines = chunk.buffer[..length].rfind_byte(b'\n').map_or(0, |newline| newline + 1);
        let whole =
            self.source.format.framer(&Default::default()).boundary(&chunk.buffer[..lines], crate::format::Want::Last);
        chunk.length = whole.map_or(0, |boundary| boundary.length);
        self.trouble = Some(format!("cannot read {}: {cause}", self.source.name));
    }
}
