//! Chunks of input, and the interface for finding where they end.

use std::ops::Range;
use std::sync::Arc;

/// Bytes of one input that can be decoded without those around them.
#[derive(Default)]
pub struct Chunk {
    /// The first `length` bytes count. The rest is kept so that it need not be cleared for the next read.
    pub buffer: Vec<u8>,
    pub length: usize,
    pub kind: ChunkKind,
    pub starts_input: bool,
    /// The [`Framer::layout`] of its input, unless the chunk holds the text that says it.
    pub layout: Option<Arc<str>>,
    pub starts_mid_line: bool,
    pub ends_mid_line: bool,
}

#[derive(Clone, Default)]
pub enum ChunkKind {
    #[default]
    Messages,
    Fragment(Fragment),
    /// The start of a message that fails for this reason without being decoded.
    Refused(String),
    /// More of that message.
    Remainder,
}

/// The array or object that holds most of a large document.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bulk {
    /// The keys that lead to it from the top.
    pub keys: Vec<String>,
    pub is_object: bool,
}

/// Some of the [`Bulk`] of a document that is too large to hold, inside brackets that make it a document too.
/// Each fragment but the last ends at a comma, which the closing brackets overwrite.
#[derive(Clone, Default)]
pub struct Fragment {
    pub bulk: Arc<Bulk>,
    pub is_first: bool,
    pub is_last: bool,
    pub is_multi_line: bool,
    /// The lengths of the brackets and keys that were added before and after the input's own text.
    pub prefix_length: usize,
    pub suffix_length: usize,
}

impl Chunk {
    /// The part of the buffer that came from the input, less the comma that ends a fragment.
    pub fn source_range(&self) -> Range<usize> {
        match &self.kind {
            ChunkKind::Fragment(fragment) => fragment.prefix_length..self.length - fragment.suffix_length,
            _ => 0..self.length,
        }
    }

    /// The text that is missing at the end of [`Chunk::source_range`].
    pub fn dropped_text(&self) -> &'static [u8] {
        if matches!(&self.kind, ChunkKind::Fragment(fragment) if !fragment.is_last) { b"," } else { b"" }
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

/// Where a chunk ends.
#[derive(Default)]
pub struct Boundary {
    pub length: usize,
    pub kind: ChunkKind,
    pub is_mid_line: bool,
    /// To close this chunk with, and to open the next with.
    pub suffix: Vec<u8>,
    pub next_prefix: Vec<u8>,
}

impl Boundary {
    pub fn at(length: usize) -> Boundary {
        Boundary { length, ..Boundary::default() }
    }
}

/// Finds where messages end. `pending` starts at the last boundary and only grows until the next, so a
/// framer may remember how far it has looked.
pub trait Framer: Send {
    fn boundary(&mut self, pending: &[u8], want: Want) -> Option<Boundary>;

    /// A place between two messages in text from anywhere further on, if one can be told without the text
    /// before it. This lets each worker read its own range of a file. It is asked only right after a boundary.
    fn boundary_ahead(&self, _window: &[u8]) -> Option<usize> {
        None
    }

    /// Lets go of the start of a message that is too large, and says how many bytes that is.
    fn forget(&mut self, pending: &[u8]) -> usize;

    /// Whether `pending` could decode to so much that it should be cut even if it is all of a small input.
    fn may_swell(&self, _pending: &[u8]) -> bool {
        false
    }

    /// What the last bytes of the input are.
    fn finish(&mut self, _pending: &[u8]) -> ChunkKind {
        ChunkKind::Messages
    }

    /// What the start of the input says about reading the rest, as JSON. It is asked once, at the first boundary.
    fn layout(&self) -> Option<Arc<str>> {
        None
    }
}

/// For formats that are read whole.
pub struct WholeInput;

impl Framer for WholeInput {
    fn boundary(&mut self, _: &[u8], _: Want) -> Option<Boundary> {
        None
    }

    fn forget(&mut self, pending: &[u8]) -> usize {
        pending.len()
    }
}
