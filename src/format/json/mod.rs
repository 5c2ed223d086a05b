//! JSON as a stream of values: one per line, pretty-printed, or run together.

mod diagnose;
mod framer;
mod read;
mod scanner;

pub use framer::JsonFramer;
pub use read::Recovery;
pub(super) use read::read;

/// Up to this length a line stands or falls whole, and a document is held in memory.
const LARGE: usize = 1 << 20;
