//! Chunks of input, and the interface for cutting them.

use std::ops::Range;

/// Bytes of one input that can be decoded without those around them.
#[derive(Default)]
pub struct Chunk {
    /// The first `length` bytes count. The rest is kept so that it need not be cleared for the next read.
    pub buffer: Vec<u8>,
    pub length: usize,
    pub part: Part,
    pub starts_input: bool,
    pub starts_mid_line: bool,
    pub ends_mid_line: bool,
}

#[derive(Clone, Default)]
pub enum Part {
    #[default]
    Messages,
    Fragment(Fragment),
    /// The start of a message that fails for this reason without being decoded.
    Refused(String),
    /// More of that message.
    Remainder,
}

/// Some elements of a document that is too large to hold, in brackets that make them a document too.
/// Each fragment but the last is cut after a comma, which its suffix overwrites.
#[derive(Clone, Default)]
pub struct Fragment {
    pub is_first: bool,
    pub is_last: bool,
    /// It repeats a key on the streamed path, so the elements of earlier fragments no longer count.
    pub supersedes: bool,
    pub is_multi_line: bool,
    /// What the input had no part in: text before and after the elements.
    pub prefix_length: usize,
    pub suffix_length: usize,
}

impl Chunk {
    /// The part of the buffer that came from the input, less the comma that ends a fragment.
    pub fn source_range(&self) -> Range<usize> {
        match &self.part {
            Part::Fragment(fragment) => fragment.prefix_length..self.length - fragment.suffix_length,
            _ => 0..self.length,
        }
    }
}

impl Part {
    /// The text that is missing at the end of [`Chunk::source_range`].
    pub fn dropped_text(&self) -> &'static [u8] {
        if matches!(self, Part::Fragment(fragment) if !fragment.is_last) { b"," } else { b"" }
    }
}

/// Which end of a message is wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Want {
    /// A late one. More input is at hand, so the last message may wait for the next chunk.
    Late,
    /// The very last, since the input has paused and its reader is waiting for an answer.
    Last,
    /// The first, which ends a message that is being passed over.
    First,
}

#[derive(Default)]
pub struct Cut {
    pub length: usize,
    pub part: Part,
    pub is_mid_line: bool,
    /// To close this chunk with, and to open the next with.
    pub suffix: Vec<u8>,
    pub next_prefix: Vec<u8>,
}

impl Cut {
    pub fn at(length: usize) -> Cut {
        Cut { length, ..Cut::default() }
    }
}

/// Finds where messages end. `pending` starts at the last cut and only grows between cuts, so a framer
/// may remember how far it has looked.
pub trait Framer: Send {
    fn cut(&mut self, pending: &[u8], want: Want) -> Option<Cut>;

    /// Lets go of the start of a message that is too large, and says how many bytes that is.
    fn forget(&mut self, pending: &[u8]) -> usize;

    /// What the last bytes of the input are.
    fn finish(&mut self, _pending: &[u8]) -> Part {
        Part::Messages
    }
}

/// For formats that are read whole.
pub struct WholeInput;

impl Framer for WholeInput {
    fn cut(&mut self, _: &[u8], _: Want) -> Option<Cut> {
        None
    }

    fn forget(&mut self, pending: &[u8]) -> usize {
        pending.len()
    }
}
